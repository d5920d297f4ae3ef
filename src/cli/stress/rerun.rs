//! Spells out the present command again, for the user to paste into a shell.

use crate::cli::shell;

/// The command with this flag set to this value, in place of any value that it had, and with a
/// switch added.
pub(super) fn with(switch: Option<&str>, flag: &str, value: &str) -> String {
    let words = wild::args_os().skip(1).map(|word| word.to_string_lossy().into_owned());
    shell::command(&set_flag(words.collect(), switch, flag, value))
}

fn set_flag(mut words: Vec<String>, switch: Option<&str>, flag: &str, value: &str) -> Vec<String> {
    let command =
        words.split_off(words.iter().position(|word| word == "--").unwrap_or(words.len()));
    while let Some(at) = words.iter().position(|word| word == flag) {
        words.drain(at..words.len().min(at + 2));
    }
    words.retain(|word| !word.starts_with(&format!("{flag}=")));
    words.extend(switch.into_iter().chain([flag, value]).map(String::from));
    [words, command].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flag_is_replaced_before_the_command_and_left_alone_in_it() {
        let words = "stress --seed 1 p --seed=2 -- mine --seed 3".split(' ').map(String::from);
        let changed = set_flag(words.collect(), Some("--multi"), "--seed", "9");
        assert_eq!(changed.join(" "), "stress p --multi --seed 9 -- mine --seed 3");
    }
}
