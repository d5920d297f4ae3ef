//! Decides which values are explained, and gathers the notes on them.
//!
//! A choice by keys, by what-ifs or by searches is explained wherever notes are taken. A *plain*
//! aggregate, which is mere arithmetic, is so only near the answer: there are too many elsewhere.

use super::Recorder;
use super::aggregates::AggregateLog;
use super::frames::Treatment;
use super::memos::MemoLog;
use crate::runtime::Runtime;
use crate::runtime::observer::{Activity, Role, Topic, Value};
use crate::trace::event::{Finding, Note};

/// The most examples and recomputed results of one step, together.
const MOST_EXAMPLES: usize = 60;
/// The most cells that one note points at, and the same in a loop that is told pass by pass.
const MOST_CELLS: usize = 250_000;
const MOST_CELLS_IN_A_ROUND: usize = 400;

impl Recorder {
    pub(super) fn wants_topic(&mut self, topic: Topic) -> bool {
        if self.frames.scope.is_hushed || !self.takes_notes_on_values() {
            return false;
        }
        let (scope, is_near_answer) = (self.frames.scope, self.is_near_answer());
        match topic {
            Topic::Aggregate(site) => {
                let notes = &mut self.step.notes;
                if site.is_plain && !is_near_answer || !notes.has_room_for_findings() {
                    return false;
                }
                // What a loop works out for each of its items is no explanation of the whole.
                if site.is_plain && notes.recurs(site.span, scope.example) {
                    notes.drop_findings(site.span, &self.source_text);
                    return false;
                }
                self.aggregates.push(AggregateLog::new(site, self.most_cells()));
                true
            }
            Topic::Recomputation if !is_near_answer || scope.example == 0 => false,
            Topic::Example | Topic::Recomputation => {
                self.step.examples += 1;
                self.step.examples <= MOST_EXAMPLES
            }
        }
    }

    /// Ends the innermost aggregate that is wanted.
    pub(super) fn note_aggregate(&mut self, finish: impl FnOnce(&Self, AggregateLog) -> Finding) {
        if let Some(log) = self.aggregates.pop() {
            let finding = finish(self, log);
            self.step.notes.add(Note::Aggregate(finding));
        }
    }

    pub(super) fn note_memo(
        &mut self,
        rt: &Runtime,
        memo: &Activity,
        words: &[i64],
        result: Value,
    ) {
        if !self.takes_notes_on_values() || !self.is_near_answer() {
            return;
        }
        let (most_cells, logs) = (self.most_cells(), &mut self.step.notes.memos);
        let index = logs.iter().position(|log| log.call.name == memo.name).unwrap_or_else(|| {
            logs.push(MemoLog::new(&self.source_text, memo, most_cells));
            logs.len() - 1
        });
        logs[index].add(rt, memo, words, result);
    }

    /// Between steps, notes are taken for the next.
    fn takes_notes_on_values(&self) -> bool {
        if self.shown.is_none() || self.frames.is_hiding() || !self.has_room_to_explain() {
            return false;
        }
        match self.frames.top().map(|frame| frame.treatment) {
            None | Some(Treatment::Open(_)) => {
                self.is_explaining() && self.frames.steps_cover_all_changes()
            }
            Some(Treatment::Unnoted) => false,
            Some(_) => self.is_explained(),
        }
    }

    /// Whether the code that runs now is a step's own, is in no loop, or is being shown already.
    fn is_near_answer(&self) -> bool {
        let (Some(top), scope) = (self.frames.top(), self.frames.scope) else { return true };
        match (top.activity.role, top.treatment) {
            (Role::Example | Role::SetUp | Role::Objective, _) => true,
            (Role::After, _) => top.has_moves,
            (Role::Action | Role::Statement, Treatment::Open(_) | Treatment::Step) => true,
            (Role::Action | Role::Statement, _) => !scope.in_pass && !scope.is_imagined,
            _ => false,
        }
    }

    fn most_cells(&self) -> usize {
        if self.frames.scope.in_round { MOST_CELLS_IN_A_ROUND } else { MOST_CELLS }
    }
}
