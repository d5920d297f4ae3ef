//! A run as data, for comparing with a solution: every activity, and the state after each.
//!
//! Unlike a trace it has no depth and no notes, and it keeps nothing that was undone.

use std::any::Any;
use std::ops::RangeBounds;
use std::sync::Arc;

use super::event::{Call, Cell, Changes, Start};
use super::record::{Historian, Recorder};
use super::searches::searches;
use super::sink::EventSink;
use super::{JsonLines, Options, Subject};
use crate::diagnostic::Diagnostic;
use crate::lower::Lowered;
use crate::program::Body;
use crate::puzzle::{Runner, Runs, Settings};
use crate::runtime::observer::{Activity, Role};

/// A clock that ticks whenever an activity starts or ends. The input's state is that at time 0.
pub(crate) type Time = u32;

/// One case, or one part of a case.
pub(crate) struct History {
    pub start: Start,
    /// In the order in which they started.
    pub activations: Vec<Activation>,
    /// In the order of time.
    pub updates: Vec<Update>,
    /// Of a run that has one case and no rounds, each search that is made just once.
    pub searches: Vec<Reach>,
    /// Whether it goes up to the end of `run`. It stops at a limit, or where laps are skipped.
    pub is_complete: bool,
}

/// One execution of an activity.
pub(crate) struct Activation {
    pub activity: Arc<Activity>,
    /// The index of the one that it is a part of.
    pub parent: Option<usize>,
    /// The index of the pass of the outermost loop that it is in, or is.
    pub round: Option<usize>,
    pub start: Time,
    /// `None` if the history stops before it ends.
    pub end: Option<Time>,
    pub has_failed: bool,
    /// If it is a pass of a loop, the number of its round.
    pub pass: Option<u64>,
    /// Its name, its arguments and its lines, in a full history.
    pub call: Option<Call>,
    /// How many steps the default replay has shown before it, in a full history.
    pub steps_before: u64,
}

pub(crate) struct Reach {
    pub call: Call,
    /// The step of the default replay that makes it, or 0 for the set-up.
    pub step: u64,
    pub distances: Vec<(Cell, i64)>,
    pub has_found_goal: bool,
}

pub(crate) struct Update {
    pub time: Time,
    /// The index of the activation that made the changes, unless the input did.
    pub activation: Option<usize>,
    pub changes: Changes,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Enough to learn from: a short run, without the fields that only a report needs.
    Brief,
    Full,
}

/// Makes a runner of code that is lowered for a trace, has `run` run it, and gives the history of
/// each case that it came to.
pub(crate) fn histories(
    subject: Subject,
    lowered: &Lowered,
    settings: Settings,
    detail: Detail,
    run: impl Fn(&mut Runner) -> Result<(), Diagnostic>,
) -> Vec<History> {
    let replay = (detail == Detail::Full).then(|| {
        let options = Options { why: false, ..Options::replay() };
        let sink = EventSink::new(Box::new(JsonLines), subject, &options);
        Recorder::new(sink, subject.source, &options, settings)
    });
    let mut runner = Runner::new(subject.puzzle, lowered, settings, Runs::One);
    runner.runtime.observer = Some(Box::new(Historian::new(settings, replay)));
    // An error leaves the last history incomplete, which is all that a reader needs to know.
    _ = run(&mut runner);
    let historian = runner.runtime.observer.take().map(|observer| observer as Box<dyn Any>);
    let historian = historian.and_then(|any| any.downcast::<Historian>().ok());
    let mut histories = historian.expect("a run keeps its observer").finish();
    let mut functions = subject.puzzle.program().functions.iter();
    if let [only] = &mut histories[..]
        && only.is_complete
        && only.rounds().next().is_none()
        && functions.any(|it| matches!(it.body, Body::Search(_)))
    {
        only.searches = searches(subject, lowered, settings, run);
    }
    histories
}

impl Activation {
    /// Whether it is a rule or a statement, and not just something that holds those.
    pub fn is_named(&self) -> bool {
        !matches!(self.activity.role, Role::Pass | Role::Group | Role::Alternative)
    }
}

impl History {
    /// The number that a trace gives the first row and the first column.
    pub fn origin(&self) -> i32 {
        self.start.world.as_ref().map_or(0, |world| world.origin as i32)
    }

    /// An activation and those that it is a part of, the innermost first.
    pub fn lineage(&self, index: usize) -> impl Iterator<Item = &Activation> {
        let indices = std::iter::successors(Some(index), |it| self.activations[*it].parent);
        indices.map(|it| &self.activations[it])
    }

    /// The rule or statement of `run` that an activation is in.
    pub fn step_of(&self, index: usize) -> Option<&Activation> {
        self.lineage(index).filter(|it| it.is_named()).last()
    }

    pub fn round_of(&self, index: usize) -> Option<&Activation> {
        self.activations[index].round.map(|round| &self.activations[round])
    }

    /// The passes of the outermost loops, each after its index.
    pub fn rounds(&self) -> impl Iterator<Item = (usize, &Activation)> {
        self.activations.iter().enumerate().filter(|(index, it)| it.round == Some(*index))
    }

    /// How many rounds start within some times.
    pub fn rounds_in(&self, times: impl RangeBounds<Time>) -> usize {
        self.rounds().filter(|(_, it)| times.contains(&it.start)).count()
    }

    /// The index of the activation that changed the state at a time.
    pub fn writer_at(&self, time: Time) -> Option<usize> {
        let found = self.updates.binary_search_by_key(&time, |update| update.time);
        self.updates[found.ok()?].activation
    }
}
