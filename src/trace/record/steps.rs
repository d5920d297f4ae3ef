//! Makes steps, failures and notes of activities, as they start and end.

use std::mem;
use std::sync::Arc;

use super::describe::bindings;
use super::frames::{Frame, Treatment};
use super::notes::Notes;
use super::{Recorder, reasons};
use crate::runtime::Runtime;
use crate::runtime::observer::{Activity, Role};
use crate::trace::event::{Action, Attempt, Call, Event, Note, Reason};
use crate::trace::sink::SinkClosed;

/// What is known so far of the step in progress.
#[derive(Default)]
pub(super) struct Step {
    /// Whether its notes are wanted.
    pub explained: bool,
    pub notes: Notes,
    /// Whether it has done or tried an action, a rule or a query. A statement that has not is no
    /// step.
    eventful: bool,
    /// If the step is a priority, the alternative that fired.
    alternative: Option<Call>,
}

/// A failure on its way out through the open activities.
pub(super) struct Failure {
    reason: Reason,
    /// Whether a note or an event gives the reason already.
    reported: bool,
}

impl From<Reason> for Failure {
    fn from(reason: Reason) -> Self {
        Self { reason, reported: false }
    }
}

impl Recorder {
    pub(super) fn enter(
        &mut self,
        rt: &Runtime,
        activity: &Arc<Activity>,
        words: &[i64],
    ) -> Result<(), SinkClosed> {
        self.failure = None;
        self.write_undo(rt)?;
        let is_alternative = self.is_alternative_of_step(activity);
        let treatment = self
            .frames
            .treatment_for(activity)
            .unwrap_or_else(|| self.treatment_in_step(is_alternative));
        let is_shown = match treatment {
            Treatment::Open(_) if !self.frames.steps_cover_all_changes() => true,
            Treatment::Open(_) => {
                self.write_skipped_changes(rt)?;
                true
            }
            Treatment::Step => {
                self.write_skipped_changes(rt)?;
                self.step = Step { explained: self.is_explaining(), ..Step::default() };
                self.step.notes.open();
                self.sink.is_recording()
            }
            Treatment::Noted => {
                self.step.notes.open();
                activity.role != Role::Pass
            }
            Treatment::Unnoted => is_alternative && self.sink.is_recording(),
        };
        let bindings = if is_shown { bindings(rt, activity, words) } else { Vec::new() };
        let pass = words.last().filter(|_| activity.role == Role::Pass).map(|it| *it as u64);
        let (activity, steps_before) = (Arc::clone(activity), self.sink.steps());
        self.frames.push(Frame { activity, treatment, bindings, steps_before, pass });
        Ok(())
    }

    /// Whether this is an alternative of the priority that is the step in progress.
    fn is_alternative_of_step(&self, activity: &Activity) -> bool {
        activity.role == Role::Alternative
            && self.frames.top().is_some_and(|outer| outer.treatment == Treatment::Step)
    }

    fn treatment_in_step(&self, is_alternative: bool) -> Treatment {
        let is_wanted = self.step.explained
            && self.frames.top().is_some_and(|outer| outer.treatment != Treatment::Unnoted);
        if is_wanted && (is_alternative || !self.step.notes.is_full()) {
            Treatment::Noted
        } else {
            Treatment::Unnoted
        }
    }

    pub(super) fn succeed(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        self.failure = None;
        let (role, had_steps) = (frame.activity.role, self.sink.steps() > frame.steps_before);
        if role == Role::After && had_steps {
            let code = self.source_text.code(frame.activity.span);
            self.undoing =
                Some((frame.steps_before + 1, format!("`{code}` is {}", self.last_after_value)));
        }
        self.write_undo(rt)?;
        match frame.treatment {
            // A rule that is opened and turns out to have no steps has still fired, so it is a step
            // itself.
            Treatment::Open(_)
                if self.frames.steps_cover_all_changes()
                    && (role == Role::Action || role.is_rule() && !had_steps) =>
            {
                self.write_step(rt, frame)
            }
            Treatment::Open(_) => Ok(()),
            Treatment::Step => {
                self.account_for(&frame);
                if self.step.eventful {
                    return self.write_step(rt, frame);
                }
                self.step = Step::default();
                Ok(())
            }
            Treatment::Noted | Treatment::Unnoted => {
                self.account_for(&frame);
                self.note_fired(frame);
                Ok(())
            }
        }
    }

    /// Updates the step in progress, now that it or an activity in it has succeeded.
    fn account_for(&mut self, Frame { activity, bindings, .. }: &Frame) {
        let role = activity.role;
        self.step.eventful |=
            role.is_rule() || matches!(role, Role::Action | Role::Query | Role::After);
        if role == Role::After && self.step.explained {
            self.step.notes.count_after();
        }
        if self.is_alternative_of_step(activity) {
            self.step.alternative = Some(self.source_text.call(activity, bindings.clone()));
        }
    }

    fn note_fired(&mut self, frame: Frame) {
        let role = frame.activity.role;
        let has_note = role.is_rule() || role == Role::Alternative;
        match frame.treatment {
            Treatment::Noted if has_note => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Fired(attempt));
            }
            Treatment::Noted => self.step.notes.close_and_hoist(),
            _ if self.step.explained && (has_note || role == Role::Query) => {
                self.step.notes.count_dropped()
            }
            _ => {}
        }
    }

    pub(super) fn fail(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let (role, source_text) = (frame.activity.role, &self.source_text);
        let mut failure = match self.failure.take() {
            _ if role == Role::Priority => {
                reasons::no_alternative(source_text, &frame.activity).into()
            }
            Some(failure) => failure,
            None => reasons::of_action(rt, source_text, &frame.activity).into(),
        };
        self.step.eventful |= role == Role::Action;
        if self.sink.steps() > frame.steps_before {
            self.undoing = Some((frame.steps_before + 1, failure.reason.text.clone()));
        }
        failure.reported |= self.report_failure(frame, &failure)?;
        self.failure = Some(failure);
        Ok(())
    }

    /// Makes an event or a note of an activity's failure if it is to be shown, and says whether it
    /// is now accounted for.
    fn report_failure(
        &mut self,
        frame: Frame,
        Failure { reason, reported }: &Failure,
    ) -> Result<bool, SinkClosed> {
        let is_named = !matches!(frame.activity.role, Role::Pass | Role::Group);
        let is_unreported = is_named && !reported;
        if let Treatment::Step | Treatment::Noted = frame.treatment {
            self.step.notes.undo();
            if is_named && *reported {
                self.step.notes.absorb_failure();
            }
        }
        match frame.treatment {
            Treatment::Open(_) if !is_unreported || !self.frames.steps_cover_all_changes() => {
                return Ok(false);
            }
            Treatment::Open(_) | Treatment::Step if self.is_explaining() => {
                let action = self.action(frame);
                self.sink.write(&Event::Failure { action, reason: reason.clone() })?;
            }
            Treatment::Open(_) | Treatment::Step => self.step = Step::default(),
            Treatment::Noted if is_named => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Failed { attempt, reason: reason.clone() });
            }
            Treatment::Noted => {
                self.step.notes.close_and_hoist();
                return Ok(false);
            }
            Treatment::Unnoted => {
                if is_unreported && self.step.explained {
                    self.step.notes.count_dropped();
                }
                return Ok(false);
            }
        }
        Ok(true)
    }

    fn attempt(&mut self, frame: Frame) -> Attempt {
        let call = self.source_text.call(&frame.activity, frame.bindings);
        Attempt { call, notes: self.step.notes.close() }
    }

    fn write_step(&mut self, rt: &Runtime, frame: Frame) -> Result<(), SinkClosed> {
        if !self.sink.is_recording() {
            (self.step, self.has_unshown_changes) = (Step::default(), true);
            self.sink.skip_step();
            return Ok(());
        }
        let (alternative, changes) = (self.step.alternative.take(), self.changes(rt));
        let action = self.action(frame);
        self.sink.step(|step| Event::Step { step, action, alternative, changes })
    }

    /// Ends the step in progress, and describes it from its frame and its notes.
    fn action(&mut self, frame: Frame) -> Action {
        let caller = self.frames.top().filter(|_| frame.activity.role.is_rule());
        Action {
            call: self.source_text.call(&frame.activity, frame.bindings),
            within: self.frames.calls(&self.source_text),
            called_at: caller.map(|caller| self.source_text.line(caller.activity.span)),
            loops: self.frames.loops(),
            round: self.frames.round(),
            notes: mem::take(&mut self.step).notes.finish(),
        }
    }
}
