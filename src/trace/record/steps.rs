//! Makes steps, failures and notes of activities, as they start and end.

use std::mem;
use std::sync::Arc;

use super::frames::{Frame, Part};
use super::notes::Notes;
use super::words::bindings;
use super::{Recorder, reasons};
use crate::runtime::Runtime;
use crate::runtime::observer::{Activity, Role};
use crate::trace::event::{Action, Attempt, Call, Event, Note, Reason};
use crate::trace::tape::Full;

/// What is known so far of the step in progress.
#[derive(Default)]
pub(super) struct Step {
    /// Whether its notes are wanted.
    pub explained: bool,
    pub notes: Notes,
    /// Whether it has done or tried anything that makes a statement worth a step.
    eventful: bool,
    alternative: Option<Call>,
}

/// A failure on its way out through the open activities.
pub(super) struct Failure {
    reason: Reason,
    /// Whether a note or an event gives it already.
    told: bool,
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self { reason, told: false }
    }
}

impl Recorder {
    pub(super) fn enter(
        &mut self,
        rt: &Runtime,
        activity: &Arc<Activity>,
        words: &[i64],
    ) -> Result<(), Full> {
        self.failure = None;
        self.tell_undoing(rt)?;
        let heads_step = self.would_head_step(activity);
        let part = self.frames.part_for(activity).unwrap_or_else(|| self.part_in_step(heads_step));
        let is_shown = match part {
            Part::Open(_) if !self.frames.cover_all() => true,
            Part::Open(_) => {
                self.catch_up(rt)?;
                true
            }
            Part::Step => {
                self.catch_up(rt)?;
                self.step = Step { explained: self.is_explaining(), ..Step::default() };
                self.step.notes.open();
                self.tape.is_rolling()
            }
            Part::Noted => {
                self.step.notes.open();
                activity.role != Role::Pass
            }
            Part::Unnoted => heads_step && self.tape.is_rolling(),
        };
        let bindings = if is_shown { bindings(rt, activity, words) } else { Vec::new() };
        let (activity, steps_before) = (Arc::clone(activity), self.tape.steps());
        self.frames.push(Frame { activity, part, bindings, steps_before });
        Ok(())
    }

    /// Whether this is an alternative of the priority that is the step in progress.
    fn would_head_step(&self, activity: &Activity) -> bool {
        activity.role == Role::Alternative
            && self.frames.top().is_some_and(|outer| outer.part == Part::Step)
    }

    fn part_in_step(&self, heads_step: bool) -> Part {
        let is_wanted = self.step.explained
            && self.frames.top().is_some_and(|outer| outer.part != Part::Unnoted);
        if is_wanted && (heads_step || !self.step.notes.is_full()) {
            Part::Noted
        } else {
            Part::Unnoted
        }
    }

    pub(super) fn succeed(&mut self, rt: &Runtime) -> Result<(), Full> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.failure = None;
        let (role, had_steps) = (frame.activity.role, self.tape.steps() > frame.steps_before);
        if role == Role::After && had_steps {
            let code = self.listing.code(frame.activity.span);
            self.undoing = Some((frame.steps_before + 1, format!("`{code}` is {}", self.supposed)));
        }
        self.tell_undoing(rt)?;
        match frame.part {
            // A rule that is looked into, and is found to do nothing, has still fired.
            Part::Open(_)
                if self.frames.cover_all()
                    && (role == Role::Action || role.is_rule() && !had_steps) =>
            {
                self.tell_step(rt, frame)
            }
            Part::Open(_) => Ok(()),
            Part::Step => {
                self.account_for(&frame);
                if self.step.eventful {
                    return self.tell_step(rt, frame);
                }
                self.step = Step::default();
                Ok(())
            }
            Part::Noted | Part::Unnoted => {
                self.account_for(&frame);
                self.note_fired(frame);
                Ok(())
            }
        }
    }

    /// Adds to the step in progress what it means that an activity in it has succeeded.
    fn account_for(&mut self, Frame { activity, bindings, .. }: &Frame) {
        let role = activity.role;
        self.step.eventful |=
            role.is_rule() || matches!(role, Role::Action | Role::Query | Role::After);
        if role == Role::After && self.step.explained {
            self.step.notes.suppose();
        }
        if self.would_head_step(activity) {
            self.step.alternative = Some(self.listing.call(activity, bindings.clone()));
        }
    }

    fn note_fired(&mut self, frame: Frame) {
        let role = frame.activity.role;
        let has_note = role.is_rule() || role == Role::Alternative;
        match frame.part {
            Part::Noted if has_note => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Fired(attempt));
            }
            Part::Noted => self.step.notes.dissolve(),
            _ if self.step.explained && (has_note || role == Role::Query) => self.step.notes.miss(),
            _ => {}
        }
    }

    pub(super) fn fail(&mut self, rt: &Runtime) -> Result<(), Full> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let (role, listing) = (frame.activity.role, &self.listing);
        let mut failure = match self.failure.take() {
            _ if role == Role::Priority => reasons::no_alternative(listing, &frame.activity).into(),
            Some(failure) => failure,
            None => reasons::of_action(rt, listing, &frame.activity).into(),
        };
        self.step.eventful |= role == Role::Action;
        if self.tape.steps() > frame.steps_before {
            self.undoing = Some((frame.steps_before + 1, failure.reason.text.clone()));
        }
        failure.told |= self.tell_failure(frame, &failure)?;
        self.failure = Some(failure);
        Ok(())
    }

    /// Says whether it has made an event or a note of it.
    fn tell_failure(
        &mut self,
        frame: Frame,
        Failure { reason, told }: &Failure,
    ) -> Result<bool, Full> {
        let is_named = !matches!(frame.activity.role, Role::Pass | Role::Group);
        let is_news = is_named && !told;
        if let Part::Step | Part::Noted = frame.part {
            self.step.notes.undo();
            if is_named && *told {
                self.step.notes.absorb_failure();
            }
        }
        match frame.part {
            Part::Open(_) if !is_news || !self.frames.cover_all() => return Ok(false),
            Part::Open(_) | Part::Step if self.is_explaining() => {
                let action = self.action(frame);
                self.tape.write(&Event::Failure { action, reason: reason.clone() })?;
            }
            Part::Open(_) | Part::Step => self.step = Step::default(),
            Part::Noted if is_named => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Failed { attempt, reason: reason.clone() });
            }
            Part::Noted => {
                self.step.notes.dissolve();
                return Ok(false);
            }
            Part::Unnoted => {
                if is_news && self.step.explained {
                    self.step.notes.miss();
                }
                return Ok(false);
            }
        }
        Ok(true)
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
        let caller = self.frames.top().filter(|_| frame.activity.role.is_rule());
        Action {
            call: self.listing.call(&frame.activity, frame.bindings),
            within: self.frames.calls(&self.listing),
            called_at: caller.map(|caller| self.listing.line(caller.activity.span)),
            loops: self.frames.loops(),
            notes: mem::take(&mut self.step).notes.finish(),
        }
    }
}
