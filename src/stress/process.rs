//! Runs another program within limits of time, memory and output, and leaves none of its processes
//! behind.

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fs, thread};

use process_wrap::std::{ChildWrapper, CommandWrap};

use crate::diagnostic::Diagnostic;
use crate::system::files;
use crate::system::watchdog::{self, Grace};

/// How many bytes of standard error are kept.
const KEPT_STDERR: usize = 64 << 10;

#[derive(Clone, Copy)]
pub(super) struct ResourceLimits {
    pub time: Duration,
    /// Bytes in use by the first process. It is enforced only on Linux.
    pub memory: usize,
    /// Bytes of standard output.
    pub output: usize,
    pub errors: StderrPolicy,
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
    Exited(ExitStatus),
    TimedOut,
    OutOfMemory,
    TooMuchOutput,
    Interrupted,
}

pub(super) struct Finished {
    pub termination: Termination,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
    pub time: Duration,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        matches!(self.termination, Termination::Exited(status) if status.success())
    }
}

pub(super) fn run(mut command: Command, limits: ResourceLimits) -> io::Result<Finished> {
    command.stdout(Stdio::piped());
    command.stderr(if limits.errors == StderrPolicy::Discard {
        Stdio::null()
    } else {
        Stdio::piped()
    });
    let start = Instant::now();
    let mut child = spawn_group(command)?;
    let stdout = child.stdout().take().expect("it was piped");
    let stderr = child.stderr().take();
    let group = Arc::new(Group(Mutex::new(State { child, termination: None })));
    let (watched, grace) = (Arc::clone(&group), Grace::default());
    let check = move || {
        watched.enforce(limits, start);
        let is_overdue = start.elapsed() >= limits.time || watchdog::interrupted();
        if is_overdue && grace.is_over() { Err(runaway()) } else { Ok(()) }
    };
    let collect = || {
        let keep = |pipe| thread::Builder::new().spawn(move || drain(pipe, limits.errors));
        let errors = stderr.map(keep).transpose();
        let output = files::read_up_to(stdout, 0, limits.output);
        // Output past the limit is never read, so the process may be blocked on the pipe. It is
        // killed, and however it then exits, the verdict is too much output.
        let too_much_output = !output.as_ref().is_ok_and(|output| output.len() <= limits.output);
        if too_much_output {
            group.end(Termination::TooMuchOutput);
        }
        let termination = group.wait();
        Ok(Finished {
            termination: if too_much_output { Termination::TooMuchOutput } else { termination },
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
fn drain(mut pipe: impl Read, keep: StderrPolicy) -> Vec<u8> {
    let mut kept = Vec::new();
    while pipe.by_ref().take(KEPT_STDERR as u64).read_to_end(&mut kept).is_ok_and(|read| read > 0) {
        match keep {
            StderrPolicy::KeepEnd => drop(kept.drain(..kept.len().saturating_sub(KEPT_STDERR))),
            _ => kept.truncate(KEPT_STDERR),
        }
    }
    kept
}

/// A process and all that it starts, shared with the watchdog. The lock is never held for long.
struct Group(Mutex<State>);

struct State {
    child: Box<dyn ChildWrapper>,
    /// Once this is set, every process of the group has been sent a kill.
    termination: Option<Termination>,
}

impl Group {
    /// Ends the group if the user has interrupted, or it has passed a limit.
    fn enforce(&self, limits: ResourceLimits, start: Instant) {
        if self.termination().is_some() {
            return;
        }
        let first = self.state().child.id();
        if watchdog::interrupted() {
            self.end(Termination::Interrupted);
        } else if start.elapsed() >= limits.time {
            self.end(Termination::TimedOut);
        } else if memory_in_use(first).is_some_and(|used| used > limits.memory) {
            self.end(Termination::OutOfMemory);
        }
    }

    /// How the group ended, or `None` while its first process still runs. When that one exits the
    /// others are killed, since they might hold the pipes open.
    fn termination(&self) -> Option<Termination> {
        let mut state = self.state();
        if state.termination.is_none()
            && let Ok(Some(status)) = state.child.inner_mut().try_wait()
        {
            state.termination = Some(Termination::Exited(status));
            // This fails if nothing is left to kill, as is usual.
            _ = state.child.start_kill();
        }
        state.termination
    }

    fn end(&self, termination: Termination) {
        let mut state = self.state();
        if state.termination.is_none() {
            state.termination = Some(termination);
            _ = state.child.start_kill();
            _ = state.child.inner_mut().wait();
        }
    }

    /// Polls until the group has ended, spinning at first, since a process that has closed its
    /// output nearly always exits within microseconds. A blocking wait would hold the lock, and
    /// keep the watchdog from killing a process that does not.
    fn wait(&self) -> Termination {
        const SPIN_TIME: Duration = Duration::from_micros(200);
        const LONGEST_SLEEP: Duration = Duration::from_millis(5);
        let start = Instant::now();
        loop {
            match self.termination() {
                Some(termination) => return termination,
                None if start.elapsed() < SPIN_TIME => thread::yield_now(),
                None => thread::sleep((start.elapsed() / 4).min(LONGEST_SLEEP)),
            }
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The resident memory of a process, which only Linux tells. It is limited because a solution with
/// a runaway search can fill the machine well within its time.
fn memory_in_use(process: u32) -> Option<usize> {
    let status = fs::read_to_string(format!("/proc/{process}/status")).ok()?;
    let amount = status.lines().find_map(|line| line.strip_prefix("VmRSS:"))?;
    amount.trim().strip_suffix(" kB")?.parse::<usize>().ok()?.checked_mul(1024)
}

/// How a process ended, as the rest of a sentence whose subject is the process.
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
