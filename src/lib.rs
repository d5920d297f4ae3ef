//! An interpreter for a declarative language of grid puzzles.

mod diagnostic;
mod limits;
mod text;

mod builtins;
mod program;

mod ir;

mod engine;

mod syntax;

mod puzzle;

mod bundled;
mod report;

mod system;

mod cli;

pub use cli::main;
pub use diagnostic::Diagnostic;
pub use puzzle::Puzzle;
