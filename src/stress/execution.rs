//! The limits of one run of another program, and how that run went.

use std::time::Duration;

use super::exit::Exit;

/// How many bytes of standard error are kept.
pub(super) const KEPT_STDERR: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct ResourceLimits {
    /// The CPU time of the program and all that it starts. It also sets how long they may be idle.
    pub time: Duration,
    /// Resident bytes of any one process.
    pub memory: usize,
    /// Bytes of standard output.
    pub output: usize,
    pub errors: StderrPolicy,
    /// Whether even a short run is sampled, so that its memory can be reported.
    pub measures_memory: bool,
}

/// What becomes of standard error. Keeping it costs a thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum StderrPolicy {
    Discard,
    KeepStart,
    KeepEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Termination {
    Exited(Exit),
    /// It used up its CPU time or, if `Finished::time` is under the limit, was idle for too long.
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
    /// It has ended, but a process that left its group holds its output open.
    #[cfg_attr(playground, allow(dead_code, reason = "a worker starts no process"))]
    Runaway,
    Interrupted,
}

pub(super) struct Finished {
    pub termination: Termination,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    /// The CPU time of the program and all that it started, or the wall-clock time if that is less.
    pub time: Duration,
    /// The most resident bytes that any of its processes was seen to have.
    pub memory: usize,
    /// Whether it read any of standard input. Only `Solution::run` finds this out, and the next.
    pub read_stdin: bool,
    /// Whether it read the input by any means: standard input, a file or an argument.
    pub read_input: bool,
    /// The report of its variables, if it was watched.
    pub variables: Vec<u8>,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.termination == Termination::Exited(Exit::SUCCESS)
    }
}
