//! A diagnostic as JSON, for editors and scripts.

use serde::Serialize;

use super::{Document, Documents};
use crate::diagnostic::{Diagnostic, Span};

/// One object on one line, without a line break.
pub(crate) fn json(diagnostic: &Diagnostic, file: &str, documents: Documents) -> String {
    let details = diagnostic.details();
    let labels = details.labels.iter().filter_map(|label| {
        Some(Label::new(documents.get(label.origin)?, label.span, &label.text))
    });
    let report = Report {
        file,
        severity: if diagnostic.is_error() { "error" } else { "warning" },
        code: details.code,
        message: &details.message,
        labels: labels.collect(),
        help: details.help.as_deref(),
    };
    serde_json::to_string(&report).expect("a report holds only text and numbers")
}

#[derive(Serialize)]
struct Report<'a> {
    file: &'a str,
    severity: &'a str,
    code: &'a str,
    message: &'a str,
    labels: Vec<Label<'a>>,
    help: Option<&'a str>,
}

#[derive(Serialize)]
struct Label<'a> {
    start: Place,
    end: Place,
    text: &'a str,
}

/// Both count from 1.
#[derive(Serialize)]
struct Place {
    line: usize,
    column: usize,
}

impl<'a> Label<'a> {
    fn new(document: Document, span: Span, text: &'a str) -> Self {
        let place = |offset| {
            let position = document.position(offset);
            Place { line: position.line + 1, column: position.column + 1 }
        };
        let range = document.visible(span.range());
        Self { start: place(range.start), end: place(range.end), text }
    }
}
