//! Turns the signals of a run into events.
//!
//! A step's changes are found by comparing the state with a snapshot when the step ends, so the
//! recorder knows nothing of how any statement works.

mod frames;
mod notes;
mod reasons;
mod scene;
mod snapshot;
mod steps;
mod survey;
mod words;

use std::mem;

use super::event::{Changes, Event};
use super::tape::{Full, Tape};
use super::{Options, Traced};
use crate::diagnostic::{Diagnostic, Origin};
use crate::runtime::observer::{Observer, Role, Signal};
use crate::runtime::{Fallible, Runtime};
use frames::{Frame, Frames, Part};
use reasons::Facts;
use scene::Scenery;
use snapshot::Snapshot;
use steps::{Failure, Step};
use survey::Survey;
use words::{Listing, bindings, state_text, value_text};

pub(super) struct Recorder {
    tape: Tape,
    listing: Listing,
    why: bool,
    scenery: Scenery,
    frames: Frames,
    /// The state as the events so far have left it, while a case is running.
    shown: Option<Snapshot>,
    /// Whether the state may have changed in steps that were not shown.
    behind: bool,
    step: Step,
    facts: Facts,
    survey: Survey,
    /// The value of the latest `after`.
    supposed: String,
    failure: Option<Failure>,
    /// The first of the steps that are being taken back, and why they are.
    undoing: Option<(u64, String)>,
}

impl Observer for Recorder {
    fn observe(&mut self, rt: &Runtime, signal: Signal) -> Fallible<()> {
        match signal {
            Signal::Codes(layer, values) => self.scenery.learn_codes(rt, layer, values),
            Signal::Start => self.start(rt)?,
            Signal::Finish => self.finish(rt)?,
            Signal::Enter(..) if self.shown.is_none() || self.frames.is_hiding() => {
                self.frames.push_hidden()
            }
            Signal::Enter(activity, words) => self.enter(rt, activity, words)?,
            Signal::Succeed => self.succeed(rt)?,
            Signal::Fail => self.fail(rt)?,
            Signal::Variable(name, value) => {
                if let Some(shown) = &mut self.shown {
                    shown.set_local(name, state_text(rt, value));
                }
            }
            Signal::Outcome(value) if self.top_is(Role::After) => {
                self.supposed = value_text(rt, value);
            }
            _ if !self.wants_reasons() => {}
            Signal::Fact(span, value) => {
                self.facts.add(self.listing.code(span), value_text(rt, value))
            }
            Signal::ConditionFailed(span) => {
                self.failure = Some(self.facts.refutation(&self.listing, span).into());
            }
            Signal::Searched(walk) => self.survey.walk(rt, walk),
            Signal::Candidate(cell) => self.survey.nominate(cell, self.facts.take()),
            Signal::PlanStepped(states, step, words) => {
                self.survey.arrive(states, self.listing.call(step, bindings(rt, step, words)));
            }
            Signal::PlanBest(state) => self.survey.prefer(state),
            Signal::PlanReplayed(state) => {
                self.shown.iter().for_each(|shown| self.survey.imagine(rt, shown, state));
            }
            Signal::Outcome(value) => {
                if let Some(frame) = self.frames.top() {
                    let call = self.listing.call(&frame.activity, frame.bindings.clone());
                    self.step.notes.add(mem::take(&mut self.survey).note(rt, call, value));
                }
            }
        }
        Ok(())
    }

    fn wants_reasons(&self) -> bool {
        let Some(Frame { activity, part, .. }) = self.frames.top() else { return false };
        match (activity.role, part) {
            (Role::Query, Part::Step | Part::Noted) => self.step.explained,
            (Role::Query | Role::After, _) => false,
            _ => self.is_explaining(),
        }
    }

    fn states_to_replay(&self) -> Vec<usize> {
        if self.wants_reasons() { self.survey.states_to_replay() } else { Vec::new() }
    }
}

impl Recorder {
    pub fn new(tape: Tape, source: &str, options: &Options, multi: bool) -> Self {
        Self {
            tape,
            listing: Listing::new(source),
            why: options.why,
            scenery: Scenery::new(multi),
            frames: Frames::new(options.focus.clone()),
            shown: None,
            behind: false,
            step: Step::default(),
            facts: Facts::default(),
            survey: Survey::default(),
            supposed: String::new(),
            failure: None,
            undoing: None,
        }
    }

    /// Ends the trace of a run that is over.
    pub fn close(mut self, rt: &Runtime, error: Option<Diagnostic>) -> Traced {
        let error = error.filter(|_| !self.tape.has_halted());
        let event = error.as_ref().map(|error| {
            let mut labels = error.details().labels.iter();
            let label = labels.find(|label| label.origin == Origin::Rules);
            Event::Error {
                code: error.code().into(),
                message: error.message().into(),
                line: label.map(|label| self.listing.line(label.span)),
                within: self.frames.calls(&self.listing),
                loops: self.frames.loops(),
                changes: self.changes(rt),
            }
        });
        let mut traced = self.tape.close(event);
        traced.diagnostics.extend(error);
        traced
    }

    fn is_explaining(&self) -> bool {
        self.why && self.tape.is_rolling()
    }

    fn top_is(&self, role: Role) -> bool {
        self.frames.top().is_some_and(|frame| frame.activity.role == role)
    }

    fn changes(&mut self, rt: &Runtime) -> Changes {
        self.behind = false;
        self.shown.as_mut().map(|shown| shown.update(rt)).unwrap_or_default()
    }

    fn start(&mut self, rt: &Runtime) -> Result<(), Full> {
        let mut start = self.scenery.start(rt).map_err(|message| self.tape.cut(message))?;
        self.shown = Some(Snapshot::empty(rt));
        start.changes = self.changes(rt);
        self.tape.start(start)
    }

    fn finish(&mut self, rt: &Runtime) -> Result<(), Full> {
        while self.frames.top().is_some() {
            self.succeed(rt)?;
        }
        self.tell_undoing(rt)?;
        self.behind = true;
        self.catch_up(rt)?;
        self.shown = None;
        Ok(())
    }

    /// Tells what the steps that were not shown have changed.
    fn catch_up(&mut self, rt: &Runtime) -> Result<(), Full> {
        if self.tape.is_rolling() && (self.behind || !self.frames.cover_all()) {
            let changes = self.changes(rt);
            if !changes.is_empty() {
                self.tape.write(&Event::Skip { changes })?;
            }
        }
        Ok(())
    }

    /// Is called once the run carries on, since a failure is signalled before it is undone.
    fn tell_undoing(&mut self, rt: &Runtime) -> Result<(), Full> {
        let Some((first, text)) = self.undoing.take() else { return Ok(()) };
        if !self.tape.has_shown_a_step() {
            self.behind = true;
            return Ok(());
        }
        let (steps, changes) = ([first, self.tape.steps()], self.changes(rt));
        if changes.is_empty() {
            Ok(())
        } else {
            self.tape.write(&Event::Undo { steps, text, changes })
        }
    }
}
