//! An interpreter for a declarative language of grid puzzles.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests read their data"))]

mod diagnostic;
mod limits;
mod text;

mod builtins;
mod program;

mod ir;

mod input;

mod runtime;

mod lower;

mod engine;

mod syntax;

mod check;

#[cfg(test)]
mod reference;

mod puzzle;

mod bundled;
mod report;

mod trace;

#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod system;

mod lsp;

#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod stress;

#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod cli;

#[cfg(test)]
mod fuzz;

pub use cli::main;
pub use diagnostic::Diagnostic;
pub use puzzle::{Answer, Puzzle};
