//! A diagnostic as text for a person. miette lays out its message, excerpts, help and call stack.

use std::fmt::{self, Display};

use miette::{GraphicalReportHandler, GraphicalTheme, LabeledSpan, Severity, SourceCode};

use super::excerpt::Excerpts;
use super::{Colors, Documents, printable, stack};
use crate::diagnostic::Diagnostic;

/// The whole report, ending in a new line.
pub(crate) fn text(diagnostic: &Diagnostic, documents: Documents, colors: Colors) -> String {
    let details = diagnostic.details();
    let report = Report {
        severity: if diagnostic.is_error() { Severity::Error } else { Severity::Warning },
        message: colors.bold(&printable(&details.message)),
        excerpts: Excerpts::new(&details.labels, documents),
        help: details.help.as_deref().map(printable),
    };
    // Lines are never wrapped, so that a message can be searched for and a path can be copied.
    let mut handler = GraphicalReportHandler::new_themed(theme(details.code, colors))
        .with_wrap_lines(false)
        .without_primary_span_start();
    if let Some(calls) = stack::describe(&details.stack, documents.rules) {
        handler = handler.with_footer(printable(&calls));
    }
    let mut text = String::new();
    handler.render_report(&mut text, &report).expect("every label lies in an excerpt");
    // miette indents the first line, which scripts expect to start with `error[` or `warning[`.
    text.trim_start().lines().flat_map(|line| [line.trim_end(), "\n"]).collect()
}

/// The severity and the code take the place of miette's icon, so that they share a line with the
/// message.
fn theme(code: &str, colors: Colors) -> GraphicalTheme {
    let mut theme = match colors {
        Colors::On => GraphicalTheme::unicode(),
        Colors::Off => GraphicalTheme::unicode_nocolor(),
    };
    theme.characters.error = format!("error[{code}]:");
    theme.characters.warning = format!("warning[{code}]:");
    theme
}

/// A diagnostic in the form that miette draws. All its texts are fit to print.
#[derive(Debug)]
struct Report {
    severity: Severity,
    message: String,
    excerpts: Excerpts,
    help: Option<String>,
}

impl miette::Diagnostic for Report {
    fn severity(&self) -> Option<Severity> {
        Some(self.severity)
    }

    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(&self.excerpts)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.excerpts.labels().iter().cloned()))
    }

    fn help(&self) -> Option<Box<dyn Display + '_>> {
        Some(Box::new(self.help.as_ref()?))
    }
}

impl std::error::Error for Report {}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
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
    fn each_label_is_drawn_once_and_the_first_comes_first() {
        let rules = "a\n".repeat(20);
        let diagnostic = Diagnostic::error("code", "message")
            .at(Span::new(30, 31), "first")
            .at_input(Span::new(0, 0), "third")
            .at(Span::new(0, 1), "second");
        let documents = Documents {
            rules: Some(Document { name: "rules", text: &rules }),
            input: Some(Document { name: "input", text: "" }),
        };
        let report = text(&diagnostic, documents, Colors::Off);
        let labels: Vec<_> = report.lines().filter_map(|line| line.split_once("╰── ")).collect();
        assert!(labels.iter().map(|it| it.1).eq(["first", "second", "third"]), "{report}");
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
