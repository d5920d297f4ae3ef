//! A diagnostic as text for a person: its message, excerpts, rule stack and help.

use std::fmt::Write;

use miette::{GraphicalReportHandler, GraphicalTheme};

use super::{Documents, excerpt, stack};
use crate::diagnostic::{Diagnostic, Origin};

/// Whether text may hold a terminal's colour codes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colors {
    On,
    Off,
}

impl Colors {
    pub fn bold(self, text: &str) -> String {
        self.paint("1", text)
    }

    pub fn red(self, text: &str) -> String {
        self.paint("1;31", text)
    }

    pub fn green(self, text: &str) -> String {
        self.paint("1;32", text)
    }

    pub fn yellow(self, text: &str) -> String {
        self.paint("1;33", text)
    }

    pub fn cyan(self, text: &str) -> String {
        self.paint("1;36", text)
    }

    fn paint(self, code: &str, text: &str) -> String {
        match self {
            Self::On => format!("\x1b[{code}m{text}\x1b[0m"),
            Self::Off => text.to_owned(),
        }
    }
}

/// The whole report, ending in a new line.
pub(crate) fn text(diagnostic: &Diagnostic, documents: Documents, colors: Colors) -> String {
    let details = diagnostic.details();
    let heading = if diagnostic.is_error() {
        colors.red(&format!("error[{}]", details.code))
    } else {
        colors.yellow(&format!("warning[{}]", details.code))
    };
    let mut report = format!("{heading}: {}\n", colors.bold(&printable(&details.message)));

    let theme = match colors {
        Colors::On => {
            GraphicalTheme { styles: miette::ThemeStyles::ansi(), ..GraphicalTheme::unicode() }
        }
        Colors::Off => GraphicalTheme::unicode_nocolor(),
    };
    let handler = GraphicalReportHandler::new_themed(theme).without_primary_span_start();
    let origins = match details.labels.first().map(|label| label.origin) {
        Some(Origin::Input) => [Origin::Input, Origin::Rules],
        _ => [Origin::Rules, Origin::Input],
    };
    for origin in origins {
        let labels: Vec<_> = details.labels.iter().filter(|label| label.origin == origin).collect();
        if let Some(document) = documents.get(origin) {
            report += &excerpt::draw(&handler, document, &labels);
        }
    }

    for entry in stack::fold(&details.stack) {
        _ = writeln!(report, "  {}", printable(&entry.describe(documents.rules)));
    }
    if let Some(help) = &details.help {
        let help = printable(help).replace('\n', "\n        ");
        _ = writeln!(report, "  {} {help}", colors.cyan("help:"));
    }
    report
}

/// Text from a file or a program, made unable to drive the terminal.
pub(crate) fn printable(text: &str) -> String {
    text.chars().map(printable_char).collect()
}

pub(super) fn printable_char(character: char) -> char {
    const CONTROL_PICTURES: u32 = 0x2400;
    match character {
        '\n' | '\t' => character,
        '\0'..' ' => char::from_u32(CONTROL_PICTURES + character as u32).unwrap_or(character),
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::super::Document;
    use super::*;
    use crate::diagnostic::Span;

    fn render(input: &str, start: usize, end: usize) -> String {
        let diagnostic =
            Diagnostic::error("code", "message").at_input(Span::new(start, end), "here");
        let input = Some(Document { name: "input", text: input });
        text(&diagnostic, Documents { rules: None, input }, Colors::Off)
    }

    #[test]
    fn a_label_far_along_a_line_gets_a_window() {
        let input = format!("{}x {}", "1 ".repeat(100_000), "1 ".repeat(100_000));
        let report = render(&input, 200_000, 200_001);
        assert!(report.contains("[input:1:200001]") && report.contains("1 x 1"), "{report}");
        assert!(report.len() < 600, "{report}");
    }

    #[test]
    fn columns_count_characters() {
        assert!(render("가나 x", 7, 8).contains("[input:1:4]"));
    }

    #[test]
    fn escape_codes_do_not_reach_the_terminal() {
        assert!(render("\x1b[2J", 0, 4).contains("␛[2J"));
    }

    #[test]
    fn every_span_is_drawn_with_its_label() {
        for input in ["", "\n\n", "a\r\n\t가 b\n\n\nc\nd\ne\u{200b}\n \n"] {
            for start in 0..input.len() + 2 {
                for end in start..input.len() + 2 {
                    let report = render(input, start, end);
                    assert!(report.contains("here"), "{start}..{end} of {input:?}:\n{report}");
                }
            }
        }
    }
}
