//! Makes steps, failures and notes of activities, as they start and end.

use std::mem;
use std::sync::Arc;

use super::describe::bindings;
use super::frames::{Frame, Treatment};
use super::notes::Notes;
use super::trials::put_off_what_ifs;
use super::{Recorder, reasons};
use crate::runtime::Runtime;
use crate::runtime::observer::{Activity, Role};
use crate::trace::event::{Action, Attempt, Call, Event, Note, Reason};
use crate::trace::sink::SinkClosed;

/// What is known so far of the step in progress. Between steps, it holds the notes that wait for the
/// next: those of conditions, and of statements that are no steps.
#[derive(Default)]
pub(super) struct Step {
    /// Whether its notes are wanted.
    pub explained: bool,
    pub notes: Notes,
    /// How many of its first notes were waiting for it.
    inherited: usize,
    /// How much it has spent on moves, and how many examples it has asked for.
    pub work: usize,
    pub examples: usize,
    /// Whether it has done or tried an action, a rule or a query. A statement that has not is no
    /// step.
    eventful: bool,
    /// If the step is a priority, the alternative that fired.
    alternative: Option<Call>,
}

impl Step {
    fn inheriting(notes: Vec<Note>) -> Self {
        Self { inherited: notes.len(), notes: Notes::starting_with(notes), ..Self::default() }
    }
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
        let (role, notes_before) = (activity.role, self.step.notes.own_count());
        if role.replays_plan() && self.frames.begin_moves() {
            self.start_imagining();
        }
        let treatment = self.treatment_of(activity, is_alternative);
        let is_shown = match treatment {
            Treatment::Open(_) if !self.frames.steps_cover_all_changes() => true,
            Treatment::Open(_) => {
                self.write_skipped_changes(rt)?;
                true
            }
            Treatment::Step => {
                self.write_skipped_changes(rt)?;
                let waiting = Step::inheriting(self.step.notes.take(rt));
                self.step = Step { explained: self.is_explaining(), ..waiting };
                self.sink.is_recording()
            }
            Treatment::Noted | Treatment::Move => {
                self.step.notes.open();
                !matches!(role, Role::Pass | Role::After)
            }
            Treatment::OpenToMoves => role == Role::Pass,
            Treatment::Unnoted => {
                role == Role::PlanMove || is_alternative && self.sink.is_recording()
            }
        };
        let has_moves = role == Role::After && self.wants_what_if(activity, treatment);
        if has_moves {
            self.start_what_if(rt);
        }
        self.frames.push(Frame {
            activity: Arc::clone(activity),
            treatment,
            bindings: if is_shown || has_moves {
                bindings(rt, activity, words)
            } else {
                Vec::new()
            },
            steps_before: self.sink.steps(),
            pass: words.last().filter(|_| role == Role::Pass).map(|number| *number as u64),
            has_moves,
            notes_before,
        });
        Ok(())
    }

    fn treatment_of(&self, activity: &Activity, is_alternative: bool) -> Treatment {
        match activity.role {
            Role::Example | Role::SetUp => Treatment::Noted,
            Role::PlanMove | Role::Objective if self.has_room_to_explain() => Treatment::Noted,
            Role::PlanMove | Role::Objective => Treatment::Unnoted,
            _ => match self.frames.treatment_in_what_if(activity) {
                Some(treatment) if self.has_room_to_explain() => treatment,
                Some(_) => Treatment::Unnoted,
                None => (self.frames.treatment_for(activity))
                    .unwrap_or_else(|| self.treatment_in_step(is_alternative)),
            },
        }
    }

    /// Whether the notes of the step or the example in progress are wanted.
    pub(super) fn is_explained(&self) -> bool {
        self.step.explained || self.frames.scope.example != 0
    }

    /// Whether this is an alternative of the priority that is the step in progress.
    fn is_alternative_of_step(&self, activity: &Activity) -> bool {
        activity.role == Role::Alternative
            && self.frames.top().is_some_and(|outer| outer.treatment == Treatment::Step)
    }

    fn treatment_in_step(&self, is_alternative: bool) -> Treatment {
        let is_wanted = self.is_explained()
            && !self.frames.scope.is_hushed
            && self.frames.top().is_some_and(|outer| outer.treatment != Treatment::Unnoted);
        if is_wanted && (is_alternative || !self.step.notes.is_full()) {
            Treatment::Noted
        } else {
            Treatment::Unnoted
        }
    }

    pub(super) fn succeed(&mut self, rt: &Runtime) -> Result<(), SinkClosed> {
        let Some(frame) = self.frames.pop() else { return Ok(()) };
        let failure = self.failure.take();
        if frame.activity.role == Role::After && frame.has_moves {
            self.finish_what_if(rt, &frame, failure.as_ref().map(|it| it.reason.text.as_str()));
        }
        self.drop_waiting_notes(rt, &frame);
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
                self.step.explained = false;
                Ok(())
            }
            _ if role == Role::SetUp => self.write_set_up(rt, frame),
            _ if role == Role::PlanMove => {
                self.end_plan_move(rt, frame);
                Ok(())
            }
            Treatment::OpenToMoves => Ok(()),
            Treatment::Move => {
                self.end_move(rt, frame);
                Ok(())
            }
            Treatment::Noted | Treatment::Unnoted => {
                self.account_for(&frame);
                self.note_fired(frame);
                Ok(())
            }
        }
    }

    /// Notes do not wait beyond the end of the pass or the what-if that they were taken in.
    fn drop_waiting_notes(&mut self, rt: &Runtime, frame: &Frame) {
        if let (Role::Pass | Role::After, Treatment::Open(_)) =
            (frame.activity.role, frame.treatment)
        {
            let mut notes = self.step.notes.take(rt);
            notes.truncate(if self.sink.steps() > frame.steps_before {
                0
            } else {
                frame.notes_before
            });
            self.step = Step::inheriting(notes);
        }
    }

    fn write_set_up(&mut self, rt: &Runtime, frame: Frame) -> Result<(), SinkClosed> {
        self.step.notes.close_and_hoist();
        let notes = mem::take(&mut self.step).notes.finish(rt);
        let call = self.source_text.statement(frame.activity.span);
        if notes.is_empty() {
            Ok(())
        } else {
            self.sink.write(&Event::Setup(Attempt { call, notes }))
        }
    }

    /// Updates the step in progress, now that it or an activity in it has succeeded.
    fn account_for(&mut self, Frame { activity, bindings, .. }: &Frame) {
        // An example repeats what has been accounted for.
        if self.frames.scope.example != 0 {
            return;
        }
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

    pub(super) fn note_fired(&mut self, frame: Frame) {
        let role = frame.activity.role;
        let has_note = role.is_rule() || role == Role::Alternative;
        match frame.treatment {
            Treatment::Noted | Treatment::Move if has_note => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Fired(attempt));
            }
            Treatment::Noted | Treatment::Move => self.step.notes.close_and_hoist(),
            _ if has_note || role == Role::Query => self.count_dropped(),
            _ => {}
        }
    }

    /// Counts a note that there was no room for. What is hushed was not meant to have one.
    fn count_dropped(&mut self) {
        if self.is_explained() && !self.frames.scope.is_hushed {
            self.step.notes.count_dropped();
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
        self.step.eventful |= role == Role::Action && self.frames.scope.example == 0;
        if self.sink.steps() > frame.steps_before {
            self.undoing = Some((frame.steps_before + 1, failure.reason.text.clone()));
        }
        self.drop_waiting_notes(rt, &frame);
        failure.reported |= self.report_failure(rt, frame, &failure)?;
        self.failure = Some(failure);
        Ok(())
    }

    /// Makes an event or a note of an activity's failure if it is to be shown, and says whether it
    /// is now accounted for.
    fn report_failure(
        &mut self,
        rt: &Runtime,
        frame: Frame,
        Failure { reason, reported }: &Failure,
    ) -> Result<bool, SinkClosed> {
        let is_named = !matches!(frame.activity.role, Role::Pass | Role::Group);
        let is_unreported = is_named && !reported;
        if let Treatment::Step | Treatment::Noted | Treatment::Move = frame.treatment {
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
                let action = self.action(rt, frame);
                self.sink.write(&Event::Failure { action, reason: reason.clone() })?;
            }
            Treatment::Open(_) | Treatment::Step => self.step = Step::default(),
            Treatment::OpenToMoves => return Ok(false),
            Treatment::Noted | Treatment::Move if is_named => {
                let attempt = self.attempt(frame);
                self.step.notes.add(Note::Failed { attempt, reason: reason.clone() });
            }
            Treatment::Noted | Treatment::Move => {
                self.step.notes.close_and_hoist();
                return Ok(false);
            }
            Treatment::Unnoted => {
                if is_unreported {
                    self.count_dropped();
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
        let inherited = self.step.inherited;
        let mut action = self.action(rt, frame);
        if self.frames.scope.in_round && changes.is_empty() {
            self.step = Step::inheriting(put_off_what_ifs(&mut action.notes, inherited));
        }
        self.sink.step(|step| Event::Step { step, action, alternative, changes })
    }

    /// Ends the step in progress, and describes it from its frame and its notes.
    fn action(&mut self, rt: &Runtime, frame: Frame) -> Action {
        let caller = self.frames.top().filter(|_| frame.activity.role.is_rule());
        Action {
            call: self.source_text.call(&frame.activity, frame.bindings),
            within: self.frames.calls(&self.source_text),
            called_at: caller.map(|caller| self.source_text.line(caller.activity.span)),
            loops: self.frames.loops(),
            round: self.frames.round(),
            notes: mem::take(&mut self.step).notes.finish(rt),
        }
    }
}
