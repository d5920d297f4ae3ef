//! Finds where a run's time goes, by rule and by line.
//!
//! `instrument` has the code of a run keep its current [`Place`] where another thread can see it.
//! Whoever has a clock calls [`Profile::sample`] at short intervals, and `table` sums the samples up.

mod instrument;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use crate::ir;
use crate::lower::{Lowered, Mode};
use crate::program::{FunctionId, Program};
use crate::puzzle::Puzzle;

/// What some time is spent on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Task {
    Compiling,
    Input,
    SetUp,
    Run,
    /// A rule, a `def` or a query, without those that it calls.
    Function(FunctionId),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Place {
    task: Task,
    /// Counts from 0.
    line: Option<usize>,
}

impl From<Task> for Place {
    fn from(task: Task) -> Self {
        Self { task, line: None }
    }
}

pub(crate) struct Profile {
    program: Arc<Program>,
    source: String,
    places: Vec<Place>,
    /// The index of the place where the run is.
    current: Arc<AtomicUsize>,
    times: Mutex<BTreeMap<Place, Duration>>,
}

/// The code for a profiled run of a puzzle, which was compiled from `source`, and its profile.
pub(crate) fn lower(puzzle: &Puzzle, source: &str) -> (Lowered, Profile) {
    let mut lowered = puzzle.lower_unoptimized(Mode::Profile);
    let profile = Profile::attach(&mut lowered, source);
    ir::optimize(&mut lowered.module.functions);
    (lowered, profile)
}

impl Profile {
    fn attach(lowered: &mut Lowered, source: &str) -> Self {
        let current = Arc::default();
        let places = instrument::instrument(lowered, source, &current);
        let program = Arc::clone(&lowered.schema.program);
        Self { program, source: source.into(), places, current, times: Mutex::default() }
    }

    /// Puts the time since the last sample down to the place where the run is now.
    pub fn sample(&self, time: Duration) {
        self.add(self.places[self.current.load(Ordering::Relaxed)], time);
    }

    /// Counts time that was spent before the run.
    pub fn add_task(&self, task: Task, time: Duration) {
        self.add(task.into(), time);
    }

    fn add(&self, place: Place, time: Duration) {
        *self.times().entry(place).or_default() += time;
    }

    fn times(&self) -> MutexGuard<'_, BTreeMap<Place, Duration>> {
        self.times.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
