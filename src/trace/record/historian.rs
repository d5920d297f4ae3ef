//! Turns the signals of a run into a [`History`] for each case.

use std::mem;
use std::sync::Arc;

use super::Recorder;
use super::describe::bindings;
use super::snapshot::Snapshot;
use super::start::StartBuilder;
use super::writes::Written;
use crate::puzzle::Settings;
use crate::runtime::observer::{Activity, Observer, Role, Signal, Topic};
use crate::runtime::{Fallible, Runtime};
use crate::trace::history::{Activation, History, Time, Update};
use crate::trace::sink::SinkClosed;

/// How much work a brief and a full history may take. An activity counts as one, and so do so many
/// slots that are compared, or cells that have changed.
const BRIEF_BUDGET: usize = 12_000;
const FULL_BUDGET: usize = 200_000;
const SLOTS_PER_UNIT: usize = 100;
const CHANGES_PER_UNIT: usize = 2;
/// A larger world has no history.
const MOST_SLOTS: i64 = 20_000;

pub(in crate::trace) struct Historian {
    /// Follows the run as the default replay does, to number the steps of a full history.
    replay: Option<Recorder>,
    start_builder: StartBuilder,
    histories: Vec<History>,
    /// The state as the updates have left it, while a case is running.
    snapshot: Option<Snapshot>,
    may_have_changed: bool,
    /// The length of the output at the last update.
    printed: usize,
    /// The indices of the activations that have not ended, the outermost first.
    open: Vec<usize>,
    /// How many activities are running whose parts the history does not have.
    hidden: usize,
    now: Time,
    budget: usize,
}

impl Observer for Historian {
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()> {
        self.follow(rt, signal)?;
        self.replay.as_mut().map_or(Ok(()), |replay| replay.observe(rt, signal))
    }

    fn wants_reasons(&self) -> bool {
        false
    }

    fn wants(&mut self, _: Topic) -> bool {
        false
    }

    fn before_mark(&mut self, is_outermost: bool) -> usize {
        self.replay.as_mut().map_or(0, |replay| replay.before_mark(is_outermost))
    }
}

impl Historian {
    pub fn new(settings: Settings, replay: Option<Recorder>) -> Self {
        Self {
            budget: if replay.is_some() { FULL_BUDGET } else { BRIEF_BUDGET },
            replay,
            start_builder: StartBuilder::new(settings),
            histories: Vec::new(),
            snapshot: None,
            may_have_changed: false,
            printed: 0,
            open: Vec::new(),
            hidden: 0,
            now: 0,
        }
    }

    pub fn finish(self) -> Vec<History> {
        self.histories
    }

    fn follow(&mut self, rt: &Runtime, signal: Signal) -> Result<(), SinkClosed> {
        match signal {
            Signal::Start => return self.start(rt),
            _ if self.snapshot.is_none() => {}
            Signal::Enter(..) if self.is_hiding() => self.hidden += 1,
            Signal::Succeed | Signal::Fail if self.hidden > 0 => self.hidden -= 1,
            Signal::Enter(activity, words) => self.enter(rt, activity, words),
            Signal::Succeed => self.succeed(rt),
            Signal::Fail => self.fail(),
            Signal::Write(..) | Signal::Undone(_) => self.may_have_changed = true,
            Signal::Variable(name, value, at) => {
                self.snapshot.iter_mut().for_each(|it| it.set_local(rt, name, value, at, true));
                self.may_have_changed = true;
            }
            Signal::Cycle(cycle) if cycle.skipped_laps > 0 && !self.is_hiding() => self.budget = 0,
            Signal::Finish => {
                while !self.open.is_empty() {
                    self.succeed(rt);
                }
                self.now += 1;
                self.update(rt);
                (self.snapshot, self.hidden, self.history().is_complete) = (None, 0, true);
            }
            _ => {}
        }
        if self.budget == 0 { Err(SinkClosed) } else { Ok(()) }
    }

    fn history(&mut self) -> &mut History {
        self.histories.last_mut().expect("a case has started")
    }

    fn start(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        if rt.board.slots > MOST_SLOTS {
            return Err(SinkClosed);
        }
        let start = self.start_builder.start(rt).map_err(|_| SinkClosed)?;
        let (activations, updates) = (Vec::new(), Vec::new());
        self.histories.push(History {
            start,
            activations,
            updates,
            searches: Vec::new(),
            is_complete: false,
        });
        (self.snapshot, self.may_have_changed, self.now) = (Some(Snapshot::empty(rt)), true, 0);
        self.update(rt);
        Ok(())
    }

    /// Whether the innermost activity is a single statement, which has no parts in a history.
    fn is_hiding(&self) -> bool {
        let innermost = self.histories.last().zip(self.open.last());
        innermost.is_some_and(|(history, index)| {
            let role = history.activations[*index].activity.role;
            !role.is_rule() && !matches!(role, Role::Alternative | Role::Pass | Role::Group)
        })
    }

    fn enter(&mut self, rt: &Runtime, activity: &Arc<Activity>, words: &[i64]) {
        self.now += 1;
        self.update(rt);
        self.budget = self.budget.saturating_sub(1);
        let (parent, index) = (self.open.last().copied(), self.history().activations.len());
        let outer_round = parent.and_then(|it| self.history().activations[it].round);
        let replay = self.replay.as_ref();
        let activation = Activation {
            activity: Arc::clone(activity),
            parent,
            round: outer_round.or((activity.role == Role::Pass).then_some(index)),
            start: self.now,
            end: None,
            has_failed: false,
            pass: words.last().filter(|_| activity.role == Role::Pass).map(|it| *it as u64),
            call: replay.map(|it| it.source_text.call(activity, bindings(rt, activity, words))),
            steps_before: replay.map_or(0, |replay| replay.sink.steps()),
        };
        self.history().activations.push(activation);
        self.open.push(index);
    }

    fn succeed(&mut self, rt: &Runtime) {
        self.now += 1;
        self.update(rt);
        if let Some(index) = self.open.pop() {
            self.history().activations[index].end = Some(self.now);
        }
    }

    /// Drops what the activity changed. The next update finds the undoing, and so repeats values
    /// that the earlier ones give already.
    fn fail(&mut self) {
        let Some(index) = self.open.pop() else { return };
        self.now += 1;
        let now = self.now;
        let History { activations, updates, .. } = self.history();
        let activation = &mut activations[index];
        (activation.end, activation.has_failed) = (Some(now), true);
        updates.truncate(updates.partition_point(|update| update.time <= activation.start));
    }

    fn update(&mut self, rt: &Runtime) {
        self.may_have_changed |=
            mem::replace(&mut self.printed, rt.output.len()) != rt.output.len();
        let Some(snapshot) = self.snapshot.as_mut().filter(|_| self.may_have_changed) else {
            return;
        };
        let changes = snapshot.update(rt, &Written::everything());
        self.may_have_changed = false;
        let strips =
            changes.layers.iter().flat_map(|layer| &layer.strips).map(|it| it.values.len());
        let changed: usize = strips.chain(changes.pieces.iter().map(|it| it.cells.len())).sum();
        let work = rt.board.slots as usize / SLOTS_PER_UNIT + changed / CHANGES_PER_UNIT;
        self.budget = self.budget.saturating_sub(work);
        if !changes.is_empty() {
            let update = Update { time: self.now, activation: self.open.last().copied(), changes };
            self.history().updates.push(update);
        }
    }
}
