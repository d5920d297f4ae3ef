//! What is particular to reading a solution's answer.

use std::sync::Arc;

use super::Reader;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{FormSpec, messages};

impl Reader {
    /// Reads as leniently as a run does, but a value past its limits is an error.
    pub fn of_answer(text: Arc<String>) -> Self {
        Self { is_answer: true, ..Self::new(text, false) }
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
