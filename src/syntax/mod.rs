//! From the text of a rules file to its tree, with syntax errors in a person's words.

pub(crate) mod ast;

use crate::diagnostic::{Diagnostic, Span};

/// All that a text says, as far as it could be read.
#[derive(Debug, Default)]
pub(crate) struct Parsed {
    /// Holds an error node for each part that could not be read.
    pub file: ast::File,
    /// Every comment in order, from its `#` to the end of its line.
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a rules file. Spans are byte offsets into `text`, and the depth of the tree is bounded.
pub(crate) fn parse(_text: &str) -> Parsed {
    todo!("the parser")
}
