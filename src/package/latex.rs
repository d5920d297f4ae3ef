//! Writes a user's text as LaTeX that shows it, and does nothing else.

/// Prose in which `code` stands between backticks.
pub(super) fn prose(text: &str) -> String {
    let parts: Vec<_> = text.split('`').collect();
    let is_code = |index: usize| index % 2 == 1 && index + 1 < parts.len();
    let shown = parts.iter().enumerate().map(|(index, part)| match is_code(index) {
        true => code(part),
        false if index % 2 == 1 => escaped(&format!("`{part}")),
        false => escaped(part),
    });
    shown.collect()
}

pub(super) fn code(text: &str) -> String {
    let words: Vec<_> = text.split_whitespace().collect();
    format!("\\texttt{{{}}}", escaped(&words.join(" ")))
}

pub(super) fn escaped(text: &str) -> String {
    let mut latex = String::new();
    for character in text.chars() {
        match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => latex.extend(['\\', character]),
            '\\' => latex += "\\textbackslash{}",
            '^' => latex += "\\textasciicircum{}",
            '~' => latex += "\\textasciitilde{}",
            '<' => latex += "\\textless{}",
            '>' => latex += "\\textgreater{}",
            '|' => latex += "\\textbar{}",
            // After `\\` or `\item`, a bracket would open an argument.
            '[' => latex += "{[}",
            '`' => latex += "\\textasciigrave{}",
            '\n' => latex.push('\n'),
            _ if character.is_control() => latex.push(' '),
            _ => latex.push(character),
        }
    }
    latex
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn commands_stay_text() {
        assert_eq!(
            prose(r"\input{x} 5% ^^5c"),
            r"\textbackslash{}input\{x\} 5\% \textasciicircum{}\textasciicircum{}5c"
        );
        assert_eq!(prose("a `#_` b `c"), r"a \texttt{\#\_} b \textasciigrave{}c");
    }
}
