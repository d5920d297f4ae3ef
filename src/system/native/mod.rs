//! What the standard library does not offer: the CPU time of a thread or a tree of processes, the
//! limits that children inherit, signals, and the short names of files. `unix` and `windows`
//! offer the same items.
//!
//! This is the only `unsafe` outside the engine. Each block is one call on the system for which no
//! established crate has a safe form.
#![allow(unsafe_code)]

#[cfg(target_os = "macos")]
mod macos;
#[cfg(all(unix, not(target_os = "macos")))]
mod procfs;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
pub(crate) use unix::{ProcessTree, ThreadClock, catch_interrupts, path_for_tools};
#[cfg(windows)]
pub(crate) use windows::{ProcessTree, ThreadClock, catch_interrupts, path_for_tools};

use std::time::Duration;

/// What a process and those that it has started have used so far.
#[derive(Clone, Copy, Default)]
pub(crate) struct Usage {
    /// The user and system time of all of them.
    pub time: Duration,
    /// The resident bytes of the largest. A sum would count the pages that they share many times.
    pub memory: usize,
    /// Whether any of their threads is running, or is waiting only for a core or the disk.
    pub is_runnable: bool,
}

impl Usage {
    fn include(&mut self, process: Self) {
        self.time += process.time;
        self.memory = self.memory.max(process.memory);
        self.is_runnable |= process.is_runnable;
    }
}
