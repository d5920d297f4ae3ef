//! An interpreter for a declarative language of grid puzzles.
//!
//! # Features
//!
//! All three are on by default.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `cli` | the `rulesim` program, with its bundled puzzles |
//! | `templates` | the baseline compiler, on x86-64 |
//! | `cranelift` | the optimising compiler |
//!
//! With any of them, a [`Puzzle`] is compiled and run on a thread of its own, under a time limit.
//! With none, the library uses no thread, clock, file or memory mapping, and builds for
//! `wasm32-unknown-unknown`. It then gives the same answers on its VM alone, on the caller's stack
//! and with no time limit.
#![cfg_attr(test, allow(clippy::disallowed_methods, reason = "tests read their data"))]
#![cfg_attr(
    not(feature = "cli"),
    allow(
        dead_code,
        unused_imports,
        reason = "tracing, profiles, reports, drawn inputs and the editor's analysis are built for every \
                  platform, though only the commands call them; a build with `cli` finds dead code"
    )
)]

mod diagnostic;
mod graph;
mod limits;
mod text;

mod platform;

mod builtins;
mod program;

mod ir;

mod vector;

mod input;

mod runtime;

mod lower;

mod engine;

mod syntax;

mod check;

#[cfg(test)]
mod reference;

mod puzzle;

#[cfg(any(feature = "cli", playground))]
mod bundled;
mod report;

mod profile;
mod trace;

mod difference;

#[cfg(any(feature = "cli", playground))]
#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod system;

mod lsp;

#[cfg(any(feature = "cli", playground))]
#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod stress;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod judge;

#[cfg(feature = "cli")]
mod package;

#[cfg(feature = "cli")]
#[allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "outside the core")]
mod cli;

#[cfg(playground)]
mod playground;

#[cfg(any(fuzzing, all(test, feature = "cli")))]
mod fuzz;

#[cfg(feature = "cli")]
pub use cli::main;
pub use diagnostic::Diagnostic;
#[cfg(fuzzing)]
pub use fuzz::guided as fuzzing;
pub use puzzle::{Answer, Puzzle};
