//! Holds every way of running a program to the reference interpreter.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::program::Case;
use crate::engine::Tier;
use crate::input::Source;
use crate::lower::Mode;
use crate::profile;
use crate::puzzle::tests::{described, record_first_steps};
use crate::puzzle::{Puzzle, Runner, Runs, Settings};
use crate::reference::{self, Halt};

const FUEL: u64 = 100_000;
/// Far more than a program needs that the reference finishes on its fuel.
const MEMORY_LIMIT: usize = 64 << 20;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Way(Mode, Tier);

pub(super) const WAYS: [Way; 6] = [
    Way(Mode::Run, Tier::Vm),
    Way(Mode::Trace, Tier::Vm),
    Way(Mode::Profile, Tier::Vm),
    Way(Mode::Run, Tier::Templates),
    Way(Mode::Run, Tier::Jit),
    Way(Mode::Run, Tier::Eager { uses_jit: true }),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Outcome {
    Output(String),
    /// The code of the diagnostic.
    Error(String),
    Panic(String),
}

pub(super) enum Verdict {
    /// It does not check, for this reason.
    Refused(String),
    /// The reference ran out of fuel, or the manual does not say what happens.
    Skipped,
    Agreed(Outcome),
    Disagreed(Disagreement),
}

pub(super) struct Disagreement {
    pub way: Way,
    pub expected: Outcome,
    pub actual: Outcome,
}

/// Lets another thread end a run that takes too long, which then counts as a disagreement.
#[derive(Default)]
pub(super) struct Stopwatch {
    stop: Arc<AtomicBool>,
    started: Mutex<Option<Instant>>,
}

impl Stopwatch {
    /// Tells the present run to stop if it has had its time, and gives how long it has taken.
    pub fn stop_after(&self, patience: Duration) -> Duration {
        let started = self.started.lock().unwrap();
        let elapsed = started.map_or(Duration::ZERO, |start| start.elapsed());
        self.stop.store(elapsed > patience, Ordering::Relaxed);
        elapsed
    }

    fn time<T>(&self, work: impl FnOnce() -> T) -> Result<T, Outcome> {
        *self.started.lock().unwrap() = Some(Instant::now());
        self.stop.store(false, Ordering::Relaxed);
        let result = panic::catch_unwind(AssertUnwindSafe(work));
        *self.started.lock().unwrap() = None;
        result.map_err(|payload| {
            let message = (payload.downcast_ref::<String>().map(String::as_str))
                .or_else(|| payload.downcast_ref::<&str>().copied());
            Outcome::Panic(message.unwrap_or_default().into())
        })
    }
}

/// Stops at the first of the ways that disagrees.
pub(super) fn judge(case: &Case, ways: &[Way], stopwatch: &Stopwatch) -> Verdict {
    let puzzle = match stopwatch.time(|| Puzzle::check(&case.source)) {
        Ok(Ok(puzzle)) => puzzle,
        Ok(Err(diagnostics)) => {
            let mut errors = diagnostics.iter().filter(|diagnostic| diagnostic.is_error());
            let error = errors.next().expect("a file is refused for an error");
            return Verdict::Refused(described(error, &case.source));
        }
        Err(actual) => {
            let expected = Outcome::Error("no panic in the checker".into());
            return Verdict::Disagreed(Disagreement { way: ways[0], expected, actual });
        }
    };
    let expected = match stopwatch.time(|| reference::run(puzzle.program(), &case.input, FUEL)) {
        Ok(Ok(output)) => Outcome::Output(output),
        Ok(Err(Halt::Error(code))) => Outcome::Error(code.into()),
        Ok(Err(Halt::OutOfFuel | Halt::Unspecified)) => return Verdict::Skipped,
        Err(panic) => panic,
    };
    let (mut fast, mut traced, mut profiled) = (None, None, None);
    for &way @ Way(mode, tier) in ways {
        let ran = stopwatch.time(|| {
            let lowered = match mode {
                Mode::Trace => {
                    let Case { source, input, .. } = case;
                    record_first_steps(&puzzle, source, input, MEMORY_LIMIT, &stopwatch.stop);
                    traced.insert(puzzle.lower(mode))
                }
                Mode::Profile => profiled.insert(profile::lower(&puzzle, &case.source).0),
                _ => fast.get_or_insert_with(|| puzzle.lower(mode)),
            };
            let settings = Settings { tier, memory_limit: MEMORY_LIMIT, ..Settings::default() };
            let mut runner = Runner::new(&puzzle, lowered, settings, Runs::One);
            runner.stop = Arc::clone(&stopwatch.stop);
            match runner.run(Source::reading(Arc::new(case.input.clone()))) {
                Ok(()) => Outcome::Output(runner.runtime.output),
                Err(error) => Outcome::Error(error.code().into()),
            }
        });
        let actual = ran.unwrap_or_else(|panic| panic);
        if actual != expected || matches!(actual, Outcome::Panic(_)) {
            return Verdict::Disagreed(Disagreement { way, expected, actual });
        }
    }
    Verdict::Agreed(expected)
}
