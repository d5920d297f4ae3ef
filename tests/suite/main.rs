//! The tests that go through the built program. They are one binary, since linking is slow.
#![allow(clippy::disallowed_methods, clippy::disallowed_types, reason = "tests run the program")]

mod diagnostics;
mod fmt;
mod generating;
mod golden;
mod lsp;
mod manual;
mod reading;
mod saving;
mod support;
mod trace;
