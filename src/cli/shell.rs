//! Spells a command that the user is meant to paste into a shell.

use std::path::Path;

/// The width of the labels that commands are printed after, such as `Reproduce:   `.
const LABEL_WIDTH: usize = 13;

/// The command that gives rulesim these arguments.
pub(super) fn command(arguments: &[String]) -> String {
    if cfg!(windows) { windows_command(arguments) } else { line(arguments, for_posix) }
}

/// A path as an argument, which no command may take for a flag.
pub(super) fn path_argument(path: &Path) -> String {
    let looks_like_flag = path.as_os_str().as_encoded_bytes().starts_with(b"-");
    let path = if looks_like_flag { &Path::new(".").join(path) } else { path };
    path.to_string_lossy().into_owned()
}

/// One line that cmd and PowerShell read alike or, if there is none, a line for each.
fn windows_command(arguments: &[String]) -> String {
    /// What one of the two acts on even between double quotes.
    const ACTIVE: [char; 7] = ['%', '$', '`', '"', '“', '”', '„'];
    let cmd = line(arguments, for_cmd);
    if !arguments.iter().any(|word| word.contains(ACTIVE)) {
        return cmd;
    }
    let powershell = line(arguments, for_powershell);
    format!("in PowerShell: {powershell}\n{:LABEL_WIDTH$}in cmd:        {cmd}", "")
}

fn line(arguments: &[String], spell: fn(&str) -> String) -> String {
    arguments.iter().fold("rulesim".into(), |line, word| format!("{line} {}", spell(word)))
}

fn for_posix(word: &str) -> String {
    if is_plain(word) { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn for_powershell(word: &str) -> String {
    if is_plain_on_windows(word) {
        return word.into();
    }
    let doubled = |word: String, quote| word.replace(quote, &format!("{quote}{quote}"));
    format!("'{}'", ['\'', '‘', '’', '‚', '‛'].into_iter().fold(word.into(), doubled))
}

fn for_cmd(word: &str) -> String {
    if is_plain_on_windows(word) {
        return word.into();
    }
    // The program undoes these quotes itself. Backslashes escape only where they lead up to a quote.
    let with_escaped_end = |part: &str| [part, &part[part.trim_end_matches('\\').len()..]].concat();
    let parts: Vec<_> = word.split('"').map(with_escaped_end).collect();
    let quoted = format!("\"{}\"", parts.join("\\\""));
    if !word.contains(['"', '%']) {
        return quoted;
    }
    // cmd knows no escape between quotes, so the quotes are hidden from it too.
    "^\"%&|<>()".chars().fold(quoted, |word, special| word.replace(special, &format!("^{special}")))
}

fn is_plain(word: &str) -> bool {
    !word.is_empty() && word.chars().all(|it| it.is_alphanumeric() || "-_./=:+".contains(it))
}

fn is_plain_on_windows(word: &str) -> bool {
    // PowerShell cuts a flag such as `-Da.b` in two.
    let is_cut = word.starts_with('-') && !word.starts_with("--") && word.contains(['.', ':']);
    is_plain(&word.replace('\\', "/")) && !is_cut
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_stay_text_in_a_posix_shell() {
        assert_eq!(for_posix("풀이/a-1.py"), "풀이/a-1.py");
        assert_eq!(for_posix("a $(b);'.py"), r"'a $(b);'\''.py'");
        assert_eq!(for_posix(""), "''");
    }

    #[test]
    fn most_words_have_one_spelling_on_windows() {
        for (word, spelt) in [
            (r"C:\풀이\a-1.py", r"C:\풀이\a-1.py"),
            ("--input=a.in", "--input=a.in"),
            ("Tom's (1) & co.py", r#""Tom's (1) & co.py""#),
            ("python gen.py {seed}", r#""python gen.py {seed}""#),
            (r"새 폴더\", r#""새 폴더\\""#),
            ("-Da.b=1", r#""-Da.b=1""#),
        ] {
            assert_eq!(windows_command(&[word.into()]), format!("rulesim {spelt}"));
        }
    }

    #[test]
    fn the_others_are_spelt_for_each_shell() {
        for (word, powershell, cmd) in [
            ("$(a)’s.py", "'$(a)’’s.py'", r#""$(a)’s.py""#),
            ("%OS% & a^.py", "'%OS% & a^.py'", r#"^"^%OS^% ^& a^^.py^""#),
            (r#"py "a b\""#, r#"'py "a b\"'"#, r#"^"py \^"a b\\\^"^""#),
        ] {
            let lines = windows_command(&[word.into()]);
            let lines: Vec<_> = lines.lines().map(str::trim_start).collect();
            let powershell = format!("in PowerShell: rulesim {powershell}");
            assert_eq!(lines, [powershell, format!("in cmd:        rulesim {cmd}")]);
        }
    }
}
