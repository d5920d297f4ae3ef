//! Runs another program within limits of time, memory and output, and leaves none of its processes
//! behind.

mod meter;
mod stack;

pub(super) use stack::{JAVA_STACK_FLAG, LINKED_STACK, NODE_STACK_FLAG, enlarge_stack};

use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use meter::Meter;

use super::execution::{Finished, KEPT_STDERR, ResourceLimits, StderrPolicy, Termination};
use super::exit::Exit;
use crate::system::files;
use crate::system::native::ProcessTree;
use crate::system::watchdog;

/// How often a program is measured. Most runs end before the first sample, which on Windows has to
/// list every thread of the system.
const SAMPLE_INTERVAL: Duration = Duration::from_millis(100);
/// The most that one interval counts for. After a longer one, rulesim was itself stopped or starved,
/// and the program may only have been waiting for its output to be read.
const LONGEST_INTERVAL: Duration = Duration::from_millis(200);
/// How long the pipes may stay open once every process of the tree has been sent a kill.
const CLOSING_TIME: Duration = Duration::from_secs(10);
const CLOSING_TIME_IF_INTERRUPTED: Duration = Duration::from_secs(2);

pub(super) fn run(mut command: Command, limits: ResourceLimits) -> io::Result<Finished> {
    command.stdout(Stdio::piped());
    command.stderr(if limits.errors == StderrPolicy::Discard {
        Stdio::null()
    } else {
        Stdio::piped()
    });
    let start = Instant::now();
    let mut tree = ProcessTree::spawn(&mut command, limits.time)?;
    let stdout = tree.root.stdout.take().expect("it was piped");
    let stderr = tree.root.stderr.take();
    let running = Arc::new(Mutex::new(Running::new(tree, limits, start)));
    let watched = Arc::clone(&running);
    let collect = || {
        let errors = stderr.map(|pipe| in_background(move || drain(pipe, limits.errors)));
        let output = in_background(move || files::read_up_to(stdout, 0, limits.output))?;
        let output = receive(&output, &running).unwrap_or(Ok(Vec::new()));
        // Output past the limit is never read, so the process may be blocked on the pipe. It is
        // killed, and however it then exits, the verdict is too much output.
        if !output.as_ref().is_ok_and(|output| output.len() <= limits.output) {
            lock(&running).end(Termination::TooMuchOutput);
        }
        let status = wait(&running)?;
        let errors = errors.transpose()?.and_then(|errors| receive(&errors, &running));
        let running = lock(&running);
        Ok(Finished {
            termination: running.termination(status),
            output: output?,
            errors: errors.unwrap_or_default(),
            time: running.meter.time(),
            memory: running.meter.peak_memory(),
            read_stdin: false,
            read_input: false,
            variables: Vec::new(),
        })
    };
    let enforce = move || {
        lock(&watched).enforce();
        Ok(())
    };
    watchdog::watch(enforce, collect)
}

/// Reads a pipe on a thread of its own, which can be left behind if the pipe is never closed.
fn in_background<T: Send + 'static>(
    read: impl FnOnce() -> T + Send + 'static,
) -> io::Result<Receiver<T>> {
    let (sender, receiver) = mpsc::channel();
    thread::Builder::new().spawn(move || sender.send(read()))?;
    Ok(receiver)
}

/// Waits for what a pipe held, unless a runaway process keeps it open.
fn receive<T>(pipe: &Receiver<T>, running: &Mutex<Running>) -> Option<T> {
    loop {
        let pause = lock(running).sample_memory();
        match pipe.recv_timeout(pause) {
            Err(RecvTimeoutError::Timeout) if !lock(running).is_runaway => {}
            received => return received.ok(),
        }
    }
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

/// Polls until the root has exited, spinning at first, since a process that has closed its output
/// nearly always exits within microseconds. A blocking wait would hold the lock, and keep the
/// watchdog from killing a process that does not.
fn wait(running: &Mutex<Running>) -> io::Result<ExitStatus> {
    const SPIN_TIME: Duration = Duration::from_micros(200);
    const LONGEST_SLEEP: Duration = Duration::from_millis(5);
    let start = Instant::now();
    loop {
        let status = lock(running).try_wait()?;
        match status {
            Some(status) => return Ok(status),
            None if start.elapsed() < SPIN_TIME => thread::yield_now(),
            None => thread::sleep((start.elapsed() / 4).min(LONGEST_SLEEP)),
        }
    }
}

fn lock(running: &Mutex<Running>) -> MutexGuard<'_, Running> {
    running.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A run under way, which is shared with the watchdog. No method blocks.
struct Running {
    tree: ProcessTree,
    limits: ResourceLimits,
    meter: Meter,
    start: Instant,
    last_sample: Instant,
    /// How the root exited, once it has.
    status: Option<ExitStatus>,
    /// Why rulesim has killed the tree, if it has.
    killed_for: Option<Termination>,
    /// How long the run has gone on since the root exited.
    closing: Duration,
    /// Whether that has been too long, so that some process must have escaped the kill.
    is_runaway: bool,
}

impl Running {
    fn new(tree: ProcessTree, limits: ResourceLimits, start: Instant) -> Self {
        let (meter, last_sample, closing) = (Meter::default(), Instant::now(), Duration::ZERO);
        let (status, killed_for, is_runaway) = (None, None, false);
        Self { tree, limits, meter, start, last_sample, status, killed_for, closing, is_runaway }
    }

    /// Measures the memory if that is wanted, and says how long to wait before the next time. At its
    /// exit, a Unix process is known to have been small only beside rulesim itself.
    fn sample_memory(&mut self) -> Duration {
        const SHORTEST_PAUSE: Duration = Duration::from_micros(200);
        const SAMPLES_IN_AGE: u32 = 16;
        if !(cfg!(unix) && self.limits.measures_memory && self.status.is_none()) {
            return SAMPLE_INTERVAL;
        }
        self.meter.record_memory(self.tree.usage().memory);
        (self.start.elapsed() / SAMPLES_IN_AGE).clamp(SHORTEST_PAUSE, SAMPLE_INTERVAL)
    }

    /// Kills the tree if the user has interrupted, or it has passed a limit.
    fn enforce(&mut self) {
        let is_interrupted = watchdog::interrupted();
        if is_interrupted {
            self.end(Termination::Interrupted);
        }
        if self.last_sample.elapsed() < SAMPLE_INTERVAL {
            return;
        }
        let interval = self.last_sample.elapsed().min(LONGEST_INTERVAL);
        self.last_sample = Instant::now();
        if let Ok(None) = self.try_wait() {
            self.meter.record(self.tree.usage(), interval, self.start.elapsed());
            if let Some(excess) = self.meter.excess(self.limits) {
                self.end(excess);
            }
            return;
        }
        self.closing += interval;
        let allowed = if is_interrupted { CLOSING_TIME_IF_INTERRUPTED } else { CLOSING_TIME };
        self.is_runaway = self.closing >= allowed;
    }

    /// When the root exits the others are killed, since they might hold the pipes open.
    fn try_wait(&mut self) -> io::Result<Option<ExitStatus>> {
        if self.status.is_none()
            && let Some((status, usage)) = self.tree.try_wait()?
        {
            self.tree.kill();
            self.meter.record(usage, Duration::ZERO, self.start.elapsed());
            self.status = Some(status);
            if Exit::from(status).is_console_interrupt() {
                watchdog::interrupt();
            }
        }
        Ok(self.status)
    }

    fn end(&mut self, reason: Termination) {
        // Once the root has been reaped, its number may be another process's.
        if self.killed_for.is_none() && self.status.is_none() {
            self.tree.kill();
        }
        self.killed_for.get_or_insert(reason);
    }

    fn termination(&self, status: ExitStatus) -> Termination {
        // The signal may have reached the program too, so whatever it did then is not held against it.
        if watchdog::interrupted() {
            return Termination::Interrupted;
        }
        self.killed_for
            .or(self.is_runaway.then_some(Termination::Runaway))
            .or(self.meter.excess(self.limits))
            .unwrap_or(Termination::Exited(status.into()))
    }
}
