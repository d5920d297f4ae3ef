//! Spells the words of a command that the user is meant to paste into a shell.

use std::path::Path;

pub(super) fn quoted(word: &str) -> String {
    let is_plain = |character: char| {
        character.is_alphanumeric()
            || "-_./=:+".contains(character)
            || std::path::is_separator(character)
    };
    if !word.is_empty() && word.chars().all(is_plain) {
        word.into()
    } else if cfg!(windows) {
        // PowerShell expands nothing between single quotes.
        format!("'{}'", word.replace('\'', "''"))
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

/// A path as an argument, which no command may take for a flag.
pub(super) fn path_argument(path: &Path) -> String {
    let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if looks_like_flag { &Path::new(".").join(path) } else { path };
    quoted(&path.to_string_lossy())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_text() {
        assert_eq!(quoted("풀이/a-1.py"), "풀이/a-1.py");
        assert_eq!(quoted("a $(b);.py"), "'a $(b);.py'");
        assert_eq!(quoted(""), "''");
    }
}
