//! What the commands and `stress` share of the operating system: files, threads and the clock.

pub(crate) mod files;
pub(crate) mod watchdog;

use std::{io, thread};

use crate::diagnostic::Diagnostic;

/// Parsing, checking, lowering and compiled code all recurse on the native stack. Only the pages
/// that are touched cost memory.
const STACK_SIZE: usize = 256 << 20;

/// Every thread that compiles or runs a puzzle starts from this.
pub(crate) fn worker() -> thread::Builder {
    thread::Builder::new().stack_size(STACK_SIZE)
}

pub(crate) fn cannot_start_thread(error: &io::Error) -> Diagnostic {
    Diagnostic::error("cannot-start", format!("cannot start a thread: {error}"))
        .help("a limit on this process's memory or threads may be too tight")
}
