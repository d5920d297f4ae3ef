//! Tells the observer what a search reached and chose, and the course that a plan found.

use std::sync::Arc;

use crate::ir::Word;
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Goal, Plan, PlanStep};
use crate::runtime::observer::{Role, Signal};
use crate::runtime::query::SnapshotScope;

impl Lowerer<'_> {
    pub fn observe_search(&mut self, record: Word) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_searched", [record], |rt, [record]| {
                rt.notify(Signal::Searched(record))
            });
        }
    }

    pub fn observe_ways(&mut self, record: Word) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_ways", [record], |rt, [record]| rt.signal_ways(record));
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

    /// A step of a plan has led to a state that is new, or now cheaper.
    pub fn observe_arrival(&mut self, plan: &Plan, step: &PlanStep, state: Word) {
        if !self.is_tracing() {
            return;
        }
        let mut locals = Vec::new();
        plan.each.iter().for_each(|(pattern, _)| pattern.list_locals(&mut locals));
        locals.extend(step.clauses.locals());
        let span =
            step.body.iter().map(|stmt| stmt.span).reduce(|a, b| a.to(b)).unwrap_or(step.span);
        let activity = self.activity(Role::Statement, "", span, &locals);
        self.ir.call_variadic(
            "signal_plan_stepped",
            &[&[state], &activity.words[..]].concat(),
            move |rt, words| {
                let states = [rt.plan_state(), words[0] as usize];
                rt.notify(Signal::PlanStepped(states, &activity.activity, &words[1..]))
            },
        );
    }

    /// A plan has judged a state to be the best so far. In a `weighted` plan that is the state
    /// which it is leaving, and otherwise the one that it has just come to.
    pub fn observe_best(&mut self, weighted: bool) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_plan_best", [], move |rt, []| {
                let state = weighted.then(|| rt.plan_state());
                rt.notify(Signal::PlanBest(state))
            });
        }
    }

    /// Before a plan is closed, goes through the states on the way to its best.
    pub fn observe_replay(&mut self, scope: &Arc<SnapshotScope>) {
        if self.is_tracing() {
            let scope = Arc::clone(scope);
            self.ir.call_runtime("signal_plan_replayed", [], move |rt, []| {
                let course = rt.observer.as_ref().map(|observer| observer.states_to_replay());
                course.into_iter().flatten().try_for_each(|state| {
                    rt.visit_plan_state(&scope, state)?;
                    rt.notify(Signal::PlanReplayed(state))
                })
            });
        }
    }
}
