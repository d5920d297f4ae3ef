//! What is particular to reading a solution's answer.

use std::sync::Arc;

use super::Reader;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{FormSpec, messages};

impl Reader {
    /// Reads as a judge that compares words does: strictly, but with any layout of those in lines. The
    /// first breach is an error.
    pub fn of_answer(text: Arc<String>) -> Self {
        Self { is_answer: true, ..Self::new(text, true) }
    }

    pub(super) fn breach_in_answer(breach: Diagnostic) -> Result<(), Diagnostic> {
        const OF_LAYOUT: [&str; 4] =
            ["blank-line", "indented-line", "line-too-short", "line-too-long"];
        if OF_LAYOUT.contains(&breach.code()) { Ok(()) } else { Err(breach) }
    }

    /// Refuses a word that goes on past the end of a declared line.
    pub(super) fn refuse_run_on(&self) -> Result<(), Diagnostic> {
        if !self.is_answer
            || !self.layout.is_mid_line()
            || self.scanner.is_done()
            || !self.scanner.gap().is_empty()
        {
            return Ok(());
        }
        let rest = self.scanner.token(false, &[]);
        let span = Span::new(self.scanner.at, self.scanner.at + rest.len());
        let message = format!("a line should end before {}", messages::quoted(rest));
        Err(Diagnostic::error("run-on", message).at_input(span, "here"))
    }

    /// Takes the `#t` that starts the answer to a case.
    pub fn read_case_number(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        self.enter_value(spec, 0)?;
        let token = self.scanner.token(false, &[]);
        if token == spec.name {
            self.scanner.advance(token.len());
            return Ok(());
        }
        let message = format!("expected `{}`, found {}", spec.name, messages::quoted(token));
        let span = Span::new(self.scanner.at, self.scanner.at + token.len());
        Err(Diagnostic::error("missing-text", message).at_input(span, "here"))
    }
}
