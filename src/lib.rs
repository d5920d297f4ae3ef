//! An interpreter for a declarative language of grid puzzles.

mod diagnostic;

mod ir;

pub use diagnostic::Diagnostic;
