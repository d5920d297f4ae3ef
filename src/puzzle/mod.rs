//! Compiles a rules file and runs it on an input. This is all of the public API.

use crate::diagnostic::Diagnostic;
use crate::{check, syntax};

/// A rules file that has been checked, and can be run on any number of inputs.
#[derive(Debug)]
#[non_exhaustive]
pub struct Puzzle {
    warnings: Vec<Diagnostic>,
}

impl Puzzle {
    /// Checks the text of a rules file. If it has errors, they are given with its warnings.
    pub fn compile(source: &str) -> Result<Self, Vec<Diagnostic>> {
        let syntax::Parsed { file, mut diagnostics, .. } = syntax::parse(source);
        if diagnostics.is_empty() {
            diagnostics = check::check(&file).diagnostics;
        }
        if diagnostics.iter().any(Diagnostic::is_error) {
            return Err(diagnostics);
        }
        Ok(Self { warnings: diagnostics })
    }

    /// What is doubtful in the rules file, though it does not stop it from running.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }
}
