//! An interpreter for a declarative language of grid puzzles.

mod diagnostic;
mod text;

mod builtins;
mod program;

mod ir;

mod syntax;

pub use diagnostic::Diagnostic;
