//! Runs another program within limits of time, memory and output, and leaves none of its processes behind.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::diagnostic::Diagnostic;
use crate::system::files;
use crate::system::watchdog::{self, Grace};

/// How much is kept of standard error.
const KEPT_ERRORS: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub time: Duration,
    /// Bytes in use by the first process, where the system tells.
    pub memory: usize,
    /// Bytes of standard output.
    pub output: usize,
    pub errors: Errors,
}

/// What becomes of standard error. Keeping it costs a thread.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Errors {
    Discard,
    KeepStart,
    KeepEnd,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Ending {
    Exited(ExitStatus),
    TimedOut,
    OutOfMemory,
    Flooded,
    Interrupted,
}

pub(super) struct Finished {
    pub ending: Ending,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub time: Duration,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.ending, Ending::Exited(status) if status.success())
    }
}

pub(super) fn run(mut command: Command, bounds: Bounds) -> io::Result<Finished> {
    command.stdout(Stdio::piped());
    command.stderr(if bounds.errors == Errors::Discard { Stdio::null() } else { Stdio::piped() });
    let start = Instant::now();
    let mut child = spawn_group(command)?;
    let stdout = child.stdout().take().expect("it was piped");
    let stderr = child.stderr().take();
    let group = Arc::new(Group(Mutex::new(State { child, ending: None })));
    let (watched, grace) = (Arc::clone(&group), Grace::default());
    let check = move || {
        watched.enforce(bounds, start);
        let is_overdue = start.elapsed() >= bounds.time || watchdog::interrupted();
        if is_overdue && grace.is_over() { Err(runaway()) } else { Ok(()) }
    };
    let collect = || {
        let keep = |pipe| thread::Builder::new().spawn(move || drain(pipe, bounds.errors));
        let errors = stderr.map(keep).transpose();
        let output = files::read_up_to(stdout, 0, bounds.output);
        // What is printed past the limit is never read, so the verdict must not hang on the exit.
        let flooded = !output.as_ref().is_ok_and(|output| output.len() <= bounds.output);
        if flooded {
            group.end(Ending::Flooded);
        }
        let ending = group.wait();
        Ok(Finished {
            ending: if flooded { Ending::Flooded } else { ending },
            errors: errors?.and_then(|thread| thread.join().ok()).unwrap_or_default(),
            output: output?,
            time: start.elapsed(),
        })
    };
    watchdog::watch(check, collect)
}

fn runaway() -> Diagnostic {
    let message = "a program has started a process that outlives it, and holds its output open";
    Diagnostic::error("runaway-process", message)
        .help("that process left its group, as a daemon does, so it is still running")
}

fn spawn_group(command: Command) -> io::Result<Box<dyn ChildWrapper>> {
    let mut command = CommandWrap::from(command);
    #[cfg(unix)]
    command.wrap(process_wrap::std::ProcessGroup::leader());
    #[cfg(windows)]
    command.wrap(process_wrap::std::JobObject);
    command.spawn()
}

/// Reads to the end, so that the writer never blocks, and keeps a bounded part.
fn drain(mut pipe: impl Read, keep: Errors) -> Vec<u8> {
    let mut kept = Vec::new();
    while pipe.by_ref().take(KEPT_ERRORS as u64).read_to_end(&mut kept).is_ok_and(|read| read > 0) {
        match keep {
            Errors::KeepEnd => drop(kept.drain(..kept.len().saturating_sub(KEPT_ERRORS))),
            _ => kept.truncate(KEPT_ERRORS),
        }
    }
    kept
}

/// A process with all that it starts, shared with the watchdog. The lock is never held for long.
struct Group(Mutex<State>);

struct State {
    child: Box<dyn ChildWrapper>,
    /// Once this is known, every process of the group has been told to die.
    ending: Option<Ending>,
}

impl Group {
    /// Ends the group if the user has interrupted, or it has passed a limit.
    fn enforce(&self, bounds: Bounds, start: Instant) {
        if self.ending().is_some() {
            return;
        }
        let first = self.state().child.id();
        if watchdog::interrupted() {
            self.end(Ending::Interrupted);
        } else if start.elapsed() >= bounds.time {
            self.end(Ending::TimedOut);
        } else if memory_in_use(first).is_some_and(|used| used > bounds.memory) {
            self.end(Ending::OutOfMemory);
        }
    }

    /// `None` while the first process still runs. Its end is the end of the others too, which
    /// might otherwise hold the pipes open.
    fn ending(&self) -> Option<Ending> {
        let mut state = self.state();
        if state.ending.is_none()
            && let Ok(Some(status)) = state.child.inner_mut().try_wait()
        {
            state.ending = Some(Ending::Exited(status));
            // This fails if nothing is left to kill, as is usual.
            _ = state.child.start_kill();
        }
        state.ending
    }

    fn end(&self, ending: Ending) {
        let mut state = self.state();
        if state.ending.is_none() {
            state.ending = Some(ending);
            _ = state.child.start_kill();
            _ = state.child.inner_mut().wait();
        }
    }

    /// A process that has closed its output is nearly always microseconds from its end. To block
    /// on it would take the lock from the watchdog, which must be able to kill one that is not.
    fn wait(&self) -> Ending {
        const PATIENCE: Duration = Duration::from_micros(200);
        let start = Instant::now();
        loop {
            match self.ending() {
                Some(ending) => return ending,
                None if start.elapsed() < PATIENCE => thread::yield_now(),
                None => thread::sleep(start.elapsed().min(100 * PATIENCE) / 4),
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// A search that forgets where it has been can fill the machine well within its time. Only Linux
/// has this file.
fn memory_in_use(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    amount.trim().strip_suffix(" kB")?.parse::<usize>().ok()?.checked_mul(1024)
}

/// How a process ended, to follow "it".
pub(super) fn describe(status: ExitStatus) -> String {
    #[cfg(unix)]
    if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
        let meaning = match signal {
            4 | 5 => " (an illegal instruction)",
            6 => " (an abort, as from a failed assertion or an uncaught exception)",
            8 => " (an arithmetic error, such as a division by zero)",
            9 => " (killed from outside, perhaps for want of memory)",
            11 => " (a segmentation fault: a bad index or pointer, or too deep a recursion)",
            _ => "",
        };
        return format!("died of signal {signal}{meaning}");
    }
    match status.code() {
        // Windows reports a fault as a code with the top bits set, known by its hexadecimal.
        Some(code) if code < 0 => format!("exited with code {code:#X}"),
        Some(code) => format!("exited with code {code}"),
        None => format!("ended with {status}"),
    }
}
