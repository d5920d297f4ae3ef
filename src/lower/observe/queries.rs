//! Tells the observer what a search reached and chose, and the course that a plan found.

use crate::ir::Word;
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Goal, Plan, PlanStep};
use crate::runtime::observer::{Role, Signal};

impl Lowerer<'_> {
    pub fn observe_search(&mut self, record: Word) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_searched", [record], |rt, [record]| {
                rt.notify(Signal::Searched(record))
            });
        }
    }

    pub fn observe_ways(&mut self) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_ways", [], |rt, []| rt.signal_ways());
        }
    }

    /// A search has come to a goal that is as near as any, and has these keys.
    pub fn observe_goal(&mut self, goal: &Goal, cell: &Val, keys: &[Val]) {
        if self.is_tracing() && !keys.is_empty() {
            for (key, value) in goal.by.iter().zip(keys) {
                self.signal_fact(key.span, &key.ty, value);
            }
            self.ir.call_runtime("signal_candidate", [cell.word()], |rt, [cell]| {
                rt.notify(Signal::Candidate(cell))
            });
        }
    }

    /// A plan has made one of the moves of its best way.
    pub fn observe_move(&mut self, plan: &Plan, step: &PlanStep) {
        if !self.is_tracing() {
            return;
        }
        let mut locals = Vec::new();
        plan.each.iter().for_each(|(pattern, _)| pattern.list_locals(&mut locals));
        locals.extend(step.clauses.locals());
        let span =
            step.body.iter().map(|stmt| stmt.span).reduce(|a, b| a.to(b)).unwrap_or(step.span);
        let activity = self.activity(Role::Statement, "", span, &locals);
        self.ir.call_variadic("signal_plan_moved", &activity.words, move |rt, words| {
            rt.notify(Signal::PlanMoved(&activity.activity, words))
        });
    }
}
