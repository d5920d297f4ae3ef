//! The tests that go through the built program. They are one binary, since linking is slow.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests run the program")]

mod answers;
mod boards;
mod colors;
mod commands;
mod diagnostics;
mod editing;
mod erring;
mod fmt;
mod generating;
mod golden;
mod habits;
mod ir;
mod layers;
mod limits;
mod lsp;
mod manual;
mod parts;
mod placing;
mod playing;
mod processes;
mod reading;
mod released;
mod run;
mod saving;
mod shorthand;
mod steering;
mod stress;
mod support;
mod test;
mod toolchains;
mod trace;
mod unusual;
mod validating;
mod writing;
