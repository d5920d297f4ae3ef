//! Turns the signals of a run into events.
//!
//! A step's changes are found by comparing the state with a `snapshot` when the step ends, so the
//! recorder knows nothing of how any statement works. Only the parts that `writes` lists are
//! compared.
//!
//! [`Recorder::observe`] dispatches each signal. `frames` decides which activities are steps, and
//! `steps` follows each from its start to its end. `notes`, `reasons` and `queries` gather what
//! explains a step, `start` describes a case, `cycles` tells of a loop that comes round, and
//! `describe` puts code and values into words. `what_ifs` records moves that are taken back, and
//! `trials` picks among those of a loop. `values` chooses the `aggregates` and `memos` to explain,
//! whose cells `places` finds.

mod aggregates;
mod cycles;
mod describe;
mod frames;
mod historian;
mod memos;
mod notes;
mod places;
mod queries;
mod reasons;
mod snapshot;
mod start;
mod steps;
mod trials;
mod values;
mod what_ifs;
mod writes;

pub(super) use historian::Historian;

use std::mem;

use super::event::{Changes, Event};
use super::sink::{EventSink, SinkClosed};
use super::{Options, Traced};
use crate::diagnostic::{Diagnostic, Origin};
use crate::puzzle::Settings;
use crate::runtime::observer::{Observer, Role, Signal, Topic, Value};
use crate::runtime::{Fallible, Runtime};
use aggregates::AggregateLog;
use describe::{SourceText, bindings, value_text};
use frames::{Frame, Frames, Treatment};
use queries::{BestWay, QueryLog};
use reasons::Facts;
use snapshot::Snapshot;
use start::StartBuilder;
use steps::{Failure, Step};
use what_ifs::Imagining;
use writes::{WriteLog, Written};

pub(super) struct Recorder {
    sink: EventSink,
    source_text: SourceText,
    why: bool,
    start_builder: StartBuilder,
    frames: Frames,
    /// The state as the events so far have left it, while a case is running.
    shown: Option<Snapshot>,
    writes: WriteLog,
    /// Whether the state may have changed in steps that were not shown.
    has_unshown_changes: bool,
    step: Step,
    facts: Facts,
    query_log: QueryLog,
    /// The aggregates that are being explained, and the what-ifs and plans that are being recorded.
    /// The innermost of each is last.
    aggregates: Vec<AggregateLog>,
    imaginings: Vec<Imagining>,
    /// How much has been spent on what-ifs that may not be kept.
    work_on_trials: usize,
    /// The value of the latest `after`.
    last_after_value: String,
    /// The failure that is on its way out through the open activities.
    failure: Option<Failure>,
    /// The number of the first of the steps that are being taken back, and the reason.
    undoing: Option<(u64, String)>,
}

impl Observer for Recorder {
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()> {
        match signal {
            Signal::Codes(layer, values) => self.start_builder.learn_codes(rt, layer, values),
            Signal::Start => self.start(rt)?,
            Signal::Finish => self.finish(rt)?,
            Signal::Enter(activity, words)
                if activity.role.replays_plan() && self.wants_reasons() =>
            {
                self.enter(rt, activity, words)?
            }
            Signal::Enter(..) if self.shown.is_none() || self.frames.is_hiding() => {
                self.frames.push_hidden()
            }
            Signal::Enter(activity, words) => self.enter(rt, activity, words)?,
            Signal::Succeed => self.succeed(rt)?,
            Signal::Fail => self.fail(rt)?,
            Signal::Write(at, size) => self.writes.add(at, size),
            Signal::Undone(position) => self.writes.rewind(rt, position),
            Signal::Relocated(moved) => self.writes.relocate(moved),
            Signal::Variable(name, value, at) => {
                if let Some(shown) = &mut self.shown {
                    let is_written = at.is_none_or(|at| self.writes.is_pending(at));
                    shown.set_local(rt, name, value, at, is_written);
                }
            }
            Signal::Outcome(value) if self.top_is(Role::After) => {
                self.last_after_value = value_text(rt, value);
            }
            Signal::Cycle(cycle) => self.cycle(rt, cycle)?,
            Signal::Hush(is_hushed) => self.frames.scope.is_hushed = is_hushed,
            Signal::Arguments(used, words) => self
                .aggregates
                .last_mut()
                .into_iter()
                .for_each(|it| it.arguments = bindings(rt, used, words)),
            Signal::Item(locals, amount) => self
                .aggregates
                .last_mut()
                .into_iter()
                .for_each(|it| it.add_item(rt, locals, amount)),
            Signal::Total(total) => {
                self.note_aggregate(|it, log| log.total(rt, &it.source_text, total))
            }
            Signal::Chose(choice) => {
                self.note_aggregate(|it, log| log.choice(rt, &it.source_text, choice))
            }
            Signal::Remembered(memo, arguments, result) => {
                self.note_memo(rt, memo, arguments, result)
            }
            Signal::Supposed => self.suppose(rt),
            Signal::Trials | Signal::Kept(_) if self.frames.is_hiding() || !self.is_explained() => {
            }
            Signal::Trials => self.step.notes.begin_trials(self.frames.scope.example),
            Signal::Kept(variable) => {
                let trials = self.step.notes.trials(self.frames.scope.example);
                trials.into_iter().for_each(|trials| trials.keep(variable));
            }
            _ if !self.wants_reasons() => {}
            Signal::Fact(span, value) => {
                self.facts.add(self.source_text.code(span), value_text(rt, value))
            }
            Signal::ConditionFailed(span) => {
                self.failure =
                    Some(self.facts.explain_false_condition(&self.source_text, span).into());
            }
            Signal::Searched(search) => self.query_log.add_search(rt, search),
            Signal::Walked(cells) => self.query_log.add_ways(cells),
            Signal::Candidate(cell) => self.query_log.add_candidate(cell, self.facts.take()),
            Signal::Carried(carried, states) => self.query_log.add_route(rt, carried, states),
            Signal::Outcome(value) => self.note_query(rt, value),
        }
        Ok(())
    }

    fn wants_reasons(&self) -> bool {
        let Some(Frame { activity, treatment, .. }) = self.frames.top() else { return false };
        match (activity.role, treatment) {
            (Role::Query, Treatment::Step | Treatment::Noted) => self.is_explained(),
            (Role::Query | Role::After, _) => false,
            _ => self.is_explaining(),
        }
    }

    fn wants(&mut self, topic: Topic) -> bool {
        self.wants_topic(topic)
    }

    fn before_mark(&mut self, is_outermost: bool) -> usize {
        // A plan sets aside the marks around it, which may yet be undone.
        if is_outermost && !self.frames.is_hiding() && !self.frames.scope.in_query {
            self.writes.forget_compared();
        }
        self.writes.position()
    }
}

impl Recorder {
    pub fn new(sink: EventSink, source: &str, options: &Options, settings: Settings) -> Self {
        Self {
            sink,
            source_text: SourceText::new(source),
            why: options.why,
            start_builder: StartBuilder::new(settings),
            frames: Frames::new(options.focus.clone()),
            shown: None,
            writes: WriteLog::default(),
            has_unshown_changes: false,
            step: Step::default(),
            facts: Facts::default(),
            query_log: QueryLog::default(),
            aggregates: Vec::new(),
            imaginings: Vec::new(),
            work_on_trials: 0,
            last_after_value: String::new(),
            failure: None,
            undoing: None,
        }
    }

    /// Ends the trace of a run that is over.
    pub fn close(mut self, rt: &Runtime, error: Option<Diagnostic>) -> Traced {
        let error = error.filter(|_| !self.sink.has_halted());
        let event = error.as_ref().map(|error| {
            let mut labels = error.details().labels.iter();
            let label = labels.find(|label| label.origin == Origin::Rules);
            Event::Error {
                code: error.code().into(),
                message: error.message().into(),
                line: label.map(|label| self.source_text.line(label.span)),
                within: self.frames.calls(&self.source_text),
                loops: self.frames.loops(),
                changes: self.changes(rt),
            }
        });
        let mut traced = self.sink.close(event);
        traced.diagnostics.extend(error);
        traced
    }

    fn is_explaining(&self) -> bool {
        self.why && self.sink.is_recording()
    }

    fn top_is(&self, role: Role) -> bool {
        self.frames.top().is_some_and(|frame| frame.activity.role == role)
    }

    fn note_query(&mut self, rt: &Runtime, result: Value) {
        let Some(query) = self.frames.top() else { return };
        let call = self.source_text.call(&query.activity, query.bindings.clone());
        let best_way = if query.has_moves { self.finish_plan(rt) } else { BestWay::default() };
        self.step.notes.add(mem::take(&mut self.query_log).note(rt, call, result, best_way));
    }

    fn changes(&mut self, rt: &Runtime) -> Changes {
        self.has_unshown_changes = false;
        let written = self.writes.take(rt);
        self.shown.as_mut().map(|shown| shown.update(rt, &written)).unwrap_or_default()
    }

    fn start(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        let mut start = self.start_builder.start(rt).map_err(|message| self.sink.cut(message))?;
        (self.writes, self.has_unshown_changes) = (WriteLog::default(), false);
        start.changes = self.shown.insert(Snapshot::empty(rt)).update(rt, &Written::everything());
        self.sink.start(start)
    }

    fn finish(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        while self.frames.top().is_some() {
            self.succeed(rt)?;
        }
        self.write_undo(rt)?;
        self.has_unshown_changes = true;
        self.write_skipped_changes(rt)?;
        (self.shown, self.step) = (None, Step::default());
        Ok(())
    }

    /// Writes what has changed outside the steps that are shown.
    fn write_skipped_changes(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        if self.sink.is_recording()
            && (self.has_unshown_changes || !self.frames.steps_cover_all_changes())
        {
            let changes = self.changes(rt);
            if !changes.is_empty() {
                self.sink.write(&Event::Skip { changes })?;
            }
        }
        Ok(())
    }

    /// Writes the pending undo, if there is one. This waits until the run carries on, since a
    /// failure is signalled before its changes are undone.
    fn write_undo(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        let Some((first, text)) = self.undoing.take() else { return Ok(()) };
        if !self.sink.has_shown_a_step() {
            self.has_unshown_changes = true;
            return Ok(());
        }
        let (steps, changes) = ([first, self.sink.steps()], self.changes(rt));
        if changes.is_empty() {
            Ok(())
        } else {
            self.sink.write(&Event::Undo { steps, text, changes })
        }
    }
}
