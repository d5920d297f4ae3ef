//! An interpreter for a declarative language of grid puzzles.

mod diagnostic;

mod ir;

mod syntax;

pub use diagnostic::Diagnostic;
