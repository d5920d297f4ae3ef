//! Looks for an input on which a solution and the rules disagree, and makes it small.
//!
//! `toolchain` first builds the `solution`. Then the `search`, the place to start reading, has a
//! `pool` of threads go through the inputs of the `schedule`, whose draws `steering` chooses. Each
//! thread's `tester` runs the rules and, through `process`, the solution. A `fault` goes first to
//! `triage`, which may put it down to the solution's `habits`, such as the form of its `output`. If
//! it stands, it goes to `shrink`, and then to `watching` for its first difference. `marking`
//! runs a solution on a fixed set of tests instead.
//!
//! Whatever leads to a run of the solution is `async`, since in a browser that happens in another
//! worker. The program blocks instead.

mod execution;
mod exit;
mod fault;
#[cfg(feature = "cli")]
mod generator;
mod habits;
#[cfg(feature = "cli")]
mod marking;
mod notes;
mod novelty;
mod output;
mod pool;
#[cfg(feature = "cli")]
mod process;
mod schedule;
mod search;
mod shrink;
mod solution;
mod steering;
mod tally;
mod tester;
#[cfg(feature = "cli")]
mod toolchain;
mod triage;
mod verdict;
mod watching;

pub(crate) use fault::{Fault, Finding, Run};
#[cfg(feature = "cli")]
pub(crate) use marking::{Mark, Test, Verdict};
#[cfg(feature = "cli")]
pub(crate) use novelty::{Novelty, Profile, WORK_PER_BYTE};
pub(crate) use output::{Answers, Reading};
pub(crate) use schedule::{Given, Origin, Schedule, Tried};
pub(crate) use shrink::Shrinking;
pub(crate) use solution::Solution;
#[cfg(test)]
pub(crate) use tally::without_case_number;
#[cfg(feature = "cli")]
pub(crate) use toolchain::{adopt, build, is_source, proper_file_name};
pub(crate) use triage::READS_CASE_COUNT;

use std::sync::Arc;
use std::time::Duration;

use pool::WorkerPool;
use search::Search;
use serde::Serialize;

use crate::diagnostic::Diagnostic;
use crate::difference::Difference;
use crate::lower::Lowered;
use crate::puzzle::Settings;
use crate::trace::Subject;

pub(crate) struct Stress<'a> {
    pub subject: Subject<'a>,
    /// The puzzle, lowered with coverage probes.
    pub lowered: &'a Lowered,
    pub settings: Settings,
    pub solution: &'a Solution,
    /// How much CPU time one run of the solution may take.
    pub time_limit: Duration,
    /// How many bytes it may hold.
    pub memory_limit: usize,
    pub schedule: Schedule,
    /// Whether a counterexample's first difference is sought.
    pub watches: bool,
    /// How many threads test inputs.
    pub jobs: usize,
    /// Is told of each step of the work.
    pub progress: &'a (dyn Fn(Stage) + Sync),
}

#[derive(Clone, Copy, Serialize)]
#[serde(tag = "stage", rename_all = "camelCase")]
pub(crate) enum Stage {
    /// Inputs are counted from 1. `done` is the share of the search that is over.
    Searching {
        input: usize,
        done: f64,
    },
    /// Other inputs are tried, to tell a mistake from a habit.
    Diagnosing,
    Shrinking {
        bytes: usize,
    },
    /// The shrunk input is run once more.
    Confirming,
    /// The first difference is sought.
    Watching,
}

pub(crate) struct Conclusion {
    /// The inputs on which the solution and the rules agreed, before any on which they did not.
    pub tried: Tried,
    /// Whether each probe fired on any input.
    pub fired: Vec<bool>,
    /// The most CPU time that the solution took over a right answer.
    pub slowest: Duration,
    /// How the answer was found in the solution's output.
    pub reading: Reading,
    /// What the user should know of how the solution was run and read.
    notes: Vec<String>,
    pub ending: Ending,
}

pub(crate) enum Ending {
    NoDifference,
    /// Every answer was right, but the solution ran out of time on this large input.
    TooSlow(Finding, Origin),
    Counterexample(Counterexample),
}

impl Ending {
    pub fn finding(&self) -> Option<&Finding> {
        match self {
            Self::NoDifference => None,
            Self::TooSlow(finding, _) => Some(finding),
            Self::Counterexample(example) => Some(&example.finding),
        }
    }
}

pub(crate) struct Counterexample {
    pub finding: Finding,
    /// Where the input came from, before it was shrunk.
    pub origin: Origin,
    /// The length of that input, if shrinking has changed it.
    pub shrunk_from: Option<usize>,
    pub shrinking: Shrinking,
    /// Whether the solution failed in the same way when it was run on this input again.
    pub repeats: bool,
    /// An error in the rules that shrinking met on the way, with the text that led to it.
    pub stray_error: Option<(Diagnostic, String)>,
    /// Where the solution's state first leaves that of the rules, if that is known.
    pub first_difference: Option<Box<Difference>>,
}

/// An interruption ends the work early, with what has been found so far.
impl Stress<'_> {
    #[cfg(feature = "cli")]
    pub fn run(&self) -> Result<Conclusion, Diagnostic> {
        std::thread::scope(|scope| {
            let pool = WorkerPool::start(scope, self)?;
            crate::platform::block_on(Search::new(self, &pool).run())
        })
    }

    #[cfg(playground)]
    pub async fn run(&self) -> Result<Conclusion, Diagnostic> {
        Search::new(self, &WorkerPool::new(self)).run().await
    }
}

/// The text of an input, shared between the threads and the runs that use it.
type Text = Arc<String>;
