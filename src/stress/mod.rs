//! Looks for an input on which a solution and the rules disagree, and makes it small.
//!
//! `toolchain` first builds the `solution`. Then [`Stress::run`], the place to start reading, has a
//! `pool` of threads go through the inputs of the `schedule`. Each thread's `tester` runs the rules
//! and, through `process`, the solution. The first `fault` that it finds goes to `shrink`.

mod fault;
mod generator;
mod java;
mod pool;
mod process;
mod progress;
mod schedule;
mod shrink;
mod solution;
mod tester;
mod toolchain;

pub(crate) use fault::{Fault, Finding};
pub(crate) use schedule::{Given, Origin, Schedule, Tried};
pub(crate) use shrink::Shrinking;
pub(crate) use solution::Solution;
pub(crate) use toolchain::build;

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use pool::WorkerPool;
use progress::Progress;
use tester::Verdict;

use crate::diagnostic::Diagnostic;
use crate::lower::Lowered;
use crate::puzzle::{Puzzle, Settings};

pub(crate) struct Stress<'a> {
    pub puzzle: &'a Puzzle,
    /// The puzzle, lowered with coverage probes.
    pub lowered: &'a Lowered,
    pub settings: Settings,
    pub solution: &'a Solution,
    /// How long one run of the solution may take.
    pub time_limit: Duration,
    pub schedule: Schedule,
    /// How many threads test inputs.
    pub jobs: usize,
}

pub(crate) struct Conclusion {
    /// The inputs on which the solution and the rules agreed, before any on which they did not.
    pub tried: Tried,
    /// Whether each probe fired on any input.
    pub fired: Vec<bool>,
    pub counterexample: Option<Counterexample>,
}

pub(crate) struct Counterexample {
    pub finding: Finding,
    /// Where the input came from, before it was shrunk.
    pub origin: Origin,
    pub shrinking: Shrinking,
    /// Whether the solution failed in the same way when it was run on this input again.
    pub repeats: bool,
    /// An error in the rules that shrinking met on the way, with the text that led to it.
    pub stray_error: Option<(Diagnostic, String)>,
}

impl Stress<'_> {
    /// An interruption ends the work early, with what has been found so far.
    pub fn run(&self) -> Result<Conclusion, Diagnostic> {
        Progress::during(|progress| self.search(progress))
    }

    fn search(&self, progress: &Progress) -> Result<Conclusion, Diagnostic> {
        thread::scope(|scope| {
            let pool = WorkerPool::start(scope, self)?;
            let start = Instant::now();
            let search = pool.run_until_failure(move |tester, index| {
                let Some(origin) = self.schedule.origin(index, start.elapsed()) else {
                    return Ok(Verdict::Untested);
                };
                progress.searching(index, self.schedule.done(index, start.elapsed()));
                tester.search(&origin)
            })?;
            let origin = |index| self.schedule.origin(index, Duration::ZERO);
            let counterexample = match search.finding.zip(origin(search.passed)) {
                Some(found) => {
                    Some(shrink::minimize(self, &pool, progress, found, search.slowest)?)
                }
                None => None,
            };
            let tried = (0..search.passed).filter_map(origin).collect();
            Ok(Conclusion { tried, fired: search.fired, counterexample })
        })
    }
}

/// The text of an input, shared between the threads and the runs that use it.
type Text = Arc<String>;
