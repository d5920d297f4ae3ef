//! Turns the signals of a run into events.
//!
//! A step's changes are found by comparing the state with a snapshot when the step ends, so the
//! recorder knows nothing of how any statement works.

mod frames;
mod notes;
mod reasons;
mod scene;
mod snapshot;
mod survey;
mod words;

use std::mem;
use std::sync::Arc;

use super::event::{Action, Attempt, Call, Changes, Event, Note, Reason};
use super::tape::{Full, Tape};
use super::{Options, Traced};
use crate::diagnostic::{Diagnostic, Origin};
use crate::runtime::observer::{Activity, Observer, Role, Signal};
use crate::runtime::{Fallible, Runtime};
use frames::{Frame, Frames, Part};
use notes::Notes;
use reasons::Facts;
use scene::Scenery;
use snapshot::Snapshot;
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

/// What is known so far of the step in progress.
#[derive(Default)]
struct Step {
    /// Whether its notes are wanted.
    explained: bool,
    /// Whether it has done anything that makes a statement worth a step.
    eventful: bool,
    alternative: Option<Call>,
    notes: Notes,
}

/// A failure on its way out through the open activities.
struct Failure {
    reason: Reason,
    /// Whether a note or an event gives it already.
    told: bool,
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
                self.shown
                    .iter_mut()
                    .for_each(|shown| shown.set_local(name, state_text(rt, value)));
            }
            Signal::Outcome(value) if self.top_is(Role::Supposition) => {
                self.supposed = value_text(rt, value);
            }
            _ if !self.wants_reasons() => {}
            Signal::Fact(span, value) => {
                self.facts.add(self.listing.code(span), value_text(rt, value))
            }
            Signal::Refuted(span) => {
                let reason = self.facts.refutation(&self.listing, span);
                self.failure = Some(Failure { reason, told: false });
            }
            Signal::Walked(walk) => self.survey.walk(rt, walk),
            Signal::Candidate(cell) => self.survey.nominate(cell, self.facts.take()),
            Signal::Arrived(states, step, words) => {
                self.survey.arrive(states, self.listing.call(step, bindings(rt, step, words)));
            }
            Signal::Best(state) => self.survey.prefer(state),
            Signal::Passed(state) => {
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
            (Role::Query | Role::Supposition, _) => false,
            _ => self.why && self.tape.is_rolling(),
        }
    }

    fn course(&self) -> Vec<usize> {
        if self.wants_reasons() { self.survey.course() } else { Vec::new() }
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
        let Some((first, text)) = self.undoing.take().filter(|_| self.tape.has_shown_a_step())
        else {
            return Ok(());
        };
        let (steps, changes) = ([first, self.tape.steps()], self.changes(rt));
        if changes.is_empty() {
            Ok(())
        } else {
            self.tape.write(&Event::Undo { steps, text, changes })
        }
    }

    fn enter(&mut self, rt: &Runtime, activity: &Arc<Activity>, words: &[i64]) -> Result<(), Full> {
        self.failure = None;
        self.tell_undoing(rt)?;
        let outer = self.frames.top().map(|frame| frame.part);
        let chosen = activity.role == Role::Alternative && outer == Some(Part::Step);
        let part = self.frames.part_for(activity).unwrap_or_else(|| {
            let has_room = chosen || !self.step.notes.is_full();
            let noted = self.step.explained && outer != Some(Part::Unnoted) && has_room;
            if noted { Part::Noted } else { Part::Unnoted }
        });
        if self.frames.cover_all() && matches!(part, Part::Open(_)) || part == Part::Step {
            self.catch_up(rt)?;
        }
        if part == Part::Step {
            let explained = self.why && self.tape.is_rolling();
            self.step = Step { explained, ..Step::default() };
        }
        if let Part::Step | Part::Noted = part {
            self.step.notes.open();
        }
        let wanted = match part {
            Part::Open(_) | Part::Noted => true,
            Part::Step | Part::Unnoted => (part == Part::Step || chosen) && self.tape.is_rolling(),
        };
        let bindings = if wanted { bindings(rt, activity, words) } else { Vec::new() };
        let (activity, steps_before) = (Arc::clone(activity), self.tape.steps());
        self.frames.push(Frame { activity, part, bindings, steps_before });
        Ok(())
    }

    fn succeed(&mut self, rt: &Runtime) -> Result<(), Full> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.failure = None;
        let role = frame.activity.role;
        let is_rule = matches!(role, Role::Rule | Role::Priority);
        let had_steps = self.tape.steps() > frame.steps_before;
        if role == Role::Supposition && had_steps {
            let code = self.listing.code(frame.activity.span);
            self.undoing = Some((frame.steps_before + 1, format!("`{code}` is {}", self.supposed)));
        }
        self.tell_undoing(rt)?;
        if let Part::Open(_) = frame.part {
            let is_step = role == Role::Action || is_rule && !had_steps;
            return if is_step && self.frames.cover_all() {
                self.tell_step(rt, frame)
            } else {
                Ok(())
            };
        }
        self.step.eventful |=
            matches!(role, Role::Action | Role::Query | Role::Supposition) || is_rule;
        if role == Role::Supposition && self.step.explained {
            self.step.notes.suppose();
        }
        if role == Role::Alternative && self.frames.top().is_some_and(|it| it.part == Part::Step) {
            self.step.alternative =
                Some(self.listing.call(&frame.activity, frame.bindings.clone()));
        }
        let has_note = is_rule || role == Role::Alternative;
        match frame.part {
            Part::Step if self.step.eventful => return self.tell_step(rt, frame),
            Part::Step => self.step = Step::default(),
            Part::Noted if has_note => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Fired(attempt));
            }
            Part::Noted => self.step.notes.dissolve(),
            _ if self.step.explained && (has_note || role == Role::Query) => self.step.notes.miss(),
            _ => {}
        }
        Ok(())
    }

    fn fail(&mut self, rt: &Runtime) -> Result<(), Full> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let Failure { reason, mut told } = match self.failure.take() {
            _ if frame.activity.role == Role::Priority => Failure {
                reason: reasons::no_alternative(&self.listing, &frame.activity),
                told: false,
            },
            Some(failure) => failure,
            None => Failure {
                reason: reasons::of_action(rt, &self.listing, &frame.activity),
                told: false,
            },
        };
        let has_note = !matches!(frame.activity.role, Role::Pass | Role::Group);
        self.step.eventful |= frame.activity.role == Role::Action;
        if let Part::Step | Part::Noted = frame.part {
            self.step.notes.undo();
            if told && has_note {
                self.step.notes.absorb_failure();
            }
        }
        if self.tape.steps() > frame.steps_before {
            self.undoing = Some((frame.steps_before + 1, reason.text.clone()));
        }
        match frame.part {
            Part::Open(_) if told || !has_note || !self.frames.cover_all() => {}
            Part::Open(_) | Part::Step => {
                told = true;
                let action = self.action(frame);
                if self.why && self.tape.is_rolling() {
                    self.tape.write(&Event::Failure { action, reason: reason.clone() })?;
                }
            }
            Part::Noted if has_note => {
                told = true;
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Failed { attempt, reason: reason.clone() });
            }
            Part::Noted => self.step.notes.dissolve(),
            Part::Unnoted if self.step.explained && has_note && !told => {
                self.step.notes.miss();
            }
            Part::Unnoted => {}
        }
        self.failure = Some(Failure { reason, told });
        Ok(())
    }

    fn attempt(&mut self, frame: Frame) -> Attempt {
        let call = self.listing.call(&frame.activity, frame.bindings);
        Attempt { call, notes: self.step.notes.close() }
    }

    fn tell_step(&mut self, rt: &Runtime, frame: Frame) -> Result<(), Full> {
        if !self.tape.is_rolling() {
            (self.step, self.behind) = (Step::default(), true);
            self.tape.skip_step();
            return Ok(());
        }
        let (alternative, changes) = (self.step.alternative.take(), self.changes(rt));
        let action = self.action(frame);
        self.tape.step(|step| Event::Step { step, action, alternative, changes })
    }

    /// Ends the step in progress, whose frame this was.
    fn action(&mut self, frame: Frame) -> Action {
        let is_rule = matches!(frame.activity.role, Role::Rule | Role::Priority);
        let caller = self.frames.top().filter(|_| is_rule);
        Action {
            call: self.listing.call(&frame.activity, frame.bindings),
            within: self.frames.calls(&self.listing),
            called_at: caller.map(|caller| self.listing.line(caller.activity.span)),
            loops: self.frames.loops(),
            notes: mem::take(&mut self.step).notes.finish(),
        }
    }
}
