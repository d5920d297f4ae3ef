//! Records moves that the run takes back: those of an `after`, and those of a plan's best way.
//!
//! They are found as steps are, but against a copy of the state of their own, so that the events
//! around them still add up to the state of the run.

use std::mem;

use super::Recorder;
use super::frames::{Frame, Treatment};
use super::notes::Notes;
use super::queries::BestWay;
use super::snapshot::Snapshot;
use crate::runtime::Runtime;
use crate::runtime::observer::Activity;
use crate::trace::event::{Binding, Call, Changes, Move, Note, WhatIf};

// The work of recording is counted in units of one cell that changes.
const MOVE_WORK: usize = 2_000;
const NOTE_WORK: usize = 100;
const PIECE_WORK: usize = 100;
/// Looking for changes takes this, and one more for so many words that have been written.
const LOOK_WORK: usize = 200;
const WORDS_PER_UNIT: usize = 16;
/// The most that one step keeps. The rest of a what-if is then a single move.
const MOST_WORK_IN_A_STEP: usize = 2_000_000;
/// The most that a trace spends on what-ifs which no aggregate has picked out, and which it may
/// therefore record only to drop.
const MOST_WORK_ON_TRIALS: usize = 500_000_000;

/// A what-if or a plan whose moves are being recorded.
pub(super) struct Imagining {
    /// The state as its moves so far have left it.
    state: Snapshot,
    before: Changes,
    moves: Vec<Move>,
    /// The notes of the step or the move that it is in, which are set aside meanwhile.
    outer_notes: Notes,
    /// How much work the step had taken when it began.
    work_before: usize,
    /// Whether its action has succeeded.
    is_supposed: bool,
}

impl Recorder {
    /// Rounds and cases may be very many, so the later ones go unexplained before the trace is cut.
    pub(super) fn has_room_to_explain(&self) -> bool {
        let is_one_of_many = self.frames.scope.in_round || self.sink.is_past_first_case();
        let is_crowded = is_one_of_many && self.sink.is_crowded();
        !is_crowded && self.step.work < MOST_WORK_IN_A_STEP
    }

    /// Whether to record the moves of an `after` that starts now.
    pub(super) fn wants_what_if(&mut self, after: &Activity, treatment: Treatment) -> bool {
        let scope = self.frames.scope;
        let is_wanted = matches!(treatment, Treatment::Step | Treatment::Noted)
            && self.is_explained()
            && !scope.is_hushed
            && self.has_room_to_explain()
            && (scope.example != 0 || self.work_on_trials < MOST_WORK_ON_TRIALS);
        match self.step.notes.trials(scope.example) {
            Some(trials) => trials.forget_latest(),
            None => return is_wanted && !self.step.notes.recurs(after.span, scope.example),
        }
        is_wanted
    }

    pub(super) fn start_imagining(&mut self) {
        let outer = self.imaginings.last().map(|outer| &outer.state).or(self.shown.as_ref());
        self.imaginings.push(Imagining {
            state: outer.expect("nothing is noted outside a case").clone(),
            before: Changes::default(),
            moves: Vec::new(),
            outer_notes: mem::replace(&mut self.step.notes, Notes::of_a_move()),
            work_before: self.step.work,
            is_supposed: false,
        });
    }

    pub(super) fn start_what_if(&mut self, rt: &Runtime) {
        self.start_imagining();
        self.innermost().before = self.imagined_changes(rt);
    }

    /// What has changed since the last move.
    fn imagined_changes(&mut self, rt: &Runtime) -> Changes {
        let written = self.writes.peek();
        let changes = self.innermost().state.update(rt, &written);
        let strips = changes.layers.iter().flat_map(|layer| &layer.strips);
        self.step.work += LOOK_WORK
            + self.writes.pending_words() / WORDS_PER_UNIT
            + strips.map(|strip| strip.values.len()).sum::<usize>()
            + changes.pieces.len() * PIECE_WORK;
        changes
    }

    pub(super) fn end_move(&mut self, rt: &Runtime, frame: Frame) {
        let changes = self.imagined_changes(rt);
        if changes.is_empty() {
            return self.note_fired(frame);
        }
        self.step.notes.close_and_hoist();
        let call = self.source_text.call(&frame.activity, frame.bindings);
        self.add_move(rt, call, self.frames.loops_in_what_if(), changes);
    }

    pub(super) fn end_plan_move(&mut self, rt: &Runtime, frame: Frame) {
        match frame.treatment {
            Treatment::Noted => self.step.notes.close_and_hoist(),
            _ => self.step.notes = Notes::of_a_move(),
        }
        self.step.notes.open_up_sole_rule();
        let changes = self.imagined_changes(rt);
        self.add_move(
            rt,
            self.source_text.call(&frame.activity, frame.bindings),
            Vec::new(),
            changes,
        );
    }

    /// The notes since the last move go with this one.
    fn add_move(&mut self, rt: &Runtime, call: Call, loops: Vec<Binding>, changes: Changes) {
        let notes = mem::replace(&mut self.step.notes, Notes::of_a_move());
        self.step.work += MOVE_WORK + notes.count() * NOTE_WORK + notes.cells();
        self.innermost().moves.push(Move { call, loops, notes: notes.finish(rt), changes });
    }

    /// The action of the innermost what-if has succeeded. Whatever no move has shown is its last.
    pub(super) fn suppose(&mut self, rt: &Runtime) {
        let Some(after) = self.frames.top().filter(|frame| frame.has_moves) else { return };
        let call = self.source_text.statement(after.activity.span);
        self.innermost().is_supposed = true;
        let changes = self.imagined_changes(rt);
        if !changes.is_empty() {
            let call = Call { name: "the rest of the what-if".into(), ..call };
            self.add_move(rt, call, Vec::new(), changes);
        }
    }

    /// `failure` is the reason for the latest failure, if nothing has succeeded since.
    pub(super) fn finish_what_if(&mut self, rt: &Runtime, after: &Frame, failure: Option<&str>) {
        let Some(it) = self.imaginings.pop() else { return };
        let notes = mem::replace(&mut self.step.notes, it.outer_notes);
        self.step.work += notes.count() * NOTE_WORK + notes.cells();
        let text = match failure.filter(|_| !it.is_supposed) {
            Some(reason) => format!("fails: {reason}"),
            None => format!("is {}", self.last_after_value),
        };
        let call = self.source_text.call(&after.activity, after.bindings.clone());
        let (before, moves, notes) = (it.before, it.moves, notes.finish(rt));
        let what_if = WhatIf { call, text, before, moves, notes };
        let example = self.frames.scope.example;
        if example == 0 {
            self.work_on_trials += it.state.size() + self.step.work - it.work_before;
        }
        match self.step.notes.trials(example) {
            Some(trials) => {
                trials.add(what_if);
                // Few of them are kept, so they do not use up the step's room.
                self.step.work = it.work_before;
            }
            None => self.step.notes.add(Note::WhatIf(what_if)),
        }
    }

    pub(super) fn finish_plan(&mut self, rt: &Runtime) -> BestWay {
        let Some(it) = self.imaginings.pop() else { return BestWay::default() };
        let notes = mem::replace(&mut self.step.notes, it.outer_notes);
        self.step.work += notes.count() * NOTE_WORK + notes.cells();
        BestWay { moves: it.moves, notes: notes.finish(rt) }
    }

    fn innermost(&mut self) -> &mut Imagining {
        self.imaginings.last_mut().expect("a move is made only in a what-if or a plan")
    }
}
