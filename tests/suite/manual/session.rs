//! Replays the terminal sessions that a page shows. No shell is involved, so they run anywhere.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use similar::TextDiff;

use crate::support::{Ran, Scratch, rulesim};

/// Whether an example is right, or else what is wrong with it.
pub type Held = Result<(), String>;

/// Stands for any text within a line, and alone on a line for any lines.
const ELLIPSIS: &str = "...";

pub fn replay(mut folder: PathBuf, session: &str) -> Held {
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let held = pipeline(&mut folder, &words(command)).and_then(|(output, errors)| {
            // A terminal shows the two streams in the order written, which a pipe does not keep.
            shows(shown, &format!("{errors}{output}"))
                .or_else(|_| shows(shown, &(output + &errors)))
        });
        held.map_err(|fault| format!("$ {command}\n{fault}"))?;
    }
    Ok(())
}

pub fn is_installed(program: &str) -> bool {
    Command::new(program).arg("--version").output().is_ok_and(|output| output.status.success())
}

/// Holds each `rulesim` command of a script to its `--help`.
pub fn uses_real_flags(scratch: &Scratch, script: &str) -> Held {
    for line in script.lines() {
        let words = words(line);
        let mut ours = (words.iter().map(String::as_str))
            .skip_while(|word| *word == "$")
            .take_while(|word| !["--", "|", "&&", ";"].contains(word));
        let (Some("rulesim"), Some(command)) = (ours.next(), ours.next()) else { continue };
        let help = scratch.run(&[command, "--help"]);
        let is_known = |flag: &str| help.stdout.contains(flag.split('=').next().unwrap_or(flag));
        if help.code != Some(0) || !ours.filter(|word| word.starts_with("--")).all(is_known) {
            return Err(format!("no such command or flag: {line}"));
        }
    }
    Ok(())
}

/// Holds what was printed to what the page shows.
pub fn shows(shown: &str, printed: &str) -> Held {
    fn lines(text: &str) -> Vec<&str> {
        text.trim_end().lines().map(str::trim_end).collect()
    }
    // The pages show paths as Unix writes them.
    let slashed = |text: &str| text.replace(std::path::MAIN_SEPARATOR, "/");
    if lines_match(&lines(&slashed(shown)), &lines(&slashed(printed))) {
        return Ok(());
    }
    let diff = TextDiff::from_lines(shown, printed);
    Err(format!("\n{}", diff.unified_diff().header("shown", "printed")))
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([any, rest @ ..], _) if any.trim() == ELLIPSIS => {
            (0..=printed.len()).any(|skipped| lines_match(rest, &printed[skipped..]))
        }
        ([line, rest @ ..], [other, others @ ..]) => {
            line_matches(line, other) && lines_match(rest, others)
        }
        _ => shown.is_empty() && printed.is_empty(),
    }
}

fn line_matches(shown: &str, printed: &str) -> bool {
    let Some((head, tail)) = shown.split_once(ELLIPSIS) else { return shown == printed };
    printed.strip_prefix(head).is_some_and(|rest| {
        (0..=rest.len()).filter_map(|at| rest.get(at..)).any(|rest| line_matches(tail, rest))
    })
}

/// The output and the errors of a line of commands, joined by `|`.
fn pipeline(folder: &mut PathBuf, words: &[String]) -> Result<(String, String), String> {
    let (mut errors, mut piped) = (String::new(), String::new());
    for command in words.split(|word| word == "|") {
        let mut command: Vec<_> = command.iter().map(String::as_str).collect();
        let mut redirection = |sign: &str| {
            let at = command.iter().position(|word| *word == sign)?;
            command.drain(at..at + 2).next_back()
        };
        let (source, target) = (redirection("<"), redirection(">"));
        let read = |file: &str| {
            fs::read_to_string(folder.join(file)).map_err(|error| format!("{file}: {error}"))
        };
        let input = source.map_or(Ok(piped), read)?;
        piped = match command[..] {
            ["rulesim", ref args @ ..] => {
                let ran = Ran::of(rulesim().current_dir(&folder).args(args).write_stdin(input));
                errors += &ran.stderr;
                ran.stdout
            }
            ["cat", file] => read(file)?,
            ["echo", ref text @ ..] => text.join(" ") + "\n",
            ["cd", path] => {
                folder.push(path);
                String::new()
            }
            _ => {
                return Err("a session runs rulesim, cat, echo and cd; fence others as `sh`".into());
            }
        };
        if let Some(file) = target {
            fs::write(folder.join(file), std::mem::take(&mut piped)).unwrap();
        }
    }
    Ok((piped, errors))
}

/// Splits a command at the spaces outside quotes, and drops its comment.
fn words(command: &str) -> Vec<String> {
    let (mut words, mut quote) = (vec![String::new()], None);
    for character in command.chars() {
        let word = words.last_mut().unwrap();
        match (character, quote) {
            ('"' | '\'', None) => quote = Some(character),
            _ if quote == Some(character) => quote = None,
            ('#', None) if word.is_empty() => break,
            (' ', None) => words.push(String::new()),
            _ => word.push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

#[test]
fn only_an_ellipsis_excuses_a_difference() {
    for shown in ["a 12 ms\nb\nc", "a ... ms\n...\nc", "...\nb\n...", "a 12 ms\n...\nb\nc\n"] {
        assert_eq!(shows(shown, "a 12 ms\nb\nc\n"), Ok(()), "{shown}");
    }
    for shown in ["", "a 12 ms\nb", "a ... s2\n...", "...\nb", "a 12 ms\nb\nc\nd"] {
        assert!(shows(shown, "a 12 ms\nb\nc\n").is_err(), "{shown}");
    }
}
