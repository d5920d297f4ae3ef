//! Tells the observer what a search reached and chose, and the course that a plan found.

use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::emit::Val;
use crate::program::{Goal, Plan, PlanStep, Search};
use crate::runtime::observer::{Activity, Role, Signal};

impl Lowerer<'_> {
    pub fn observe_search(&mut self, record: Word) {
        if self.is_tracing() {
            self.ir.call_runtime("signal_searched", [record], |rt, [record]| {
                rt.notify(Signal::Searched(record))
            });
        }
    }

    /// A search with a frontier is about to leave the state of this node, which lies in this plane.
    pub fn observe_state(&mut self, search: &Search, node: Word, plane: Word) {
        if self.carried(search).is_some() && search.goal.is_some() {
            self.ir.call_runtime("note_plane", [node, plane], |rt, [node, plane]| {
                rt.note_plane(node, plane)
            });
        }
    }

    /// Such a search has taken its last state.
    pub fn observe_route(&mut self, search: &Search) {
        if let Some(carried) = self.carried(search) {
            self.ir.call_runtime("signal_route", [], move |rt, []| rt.signal_route(&carried));
        }
    }

    pub fn observe_ways(&mut self, search: &Search) {
        if self.is_tracing() {
            let carried = self.carried(search);
            self.ir.call_runtime("signal_ways", [], move |rt, []| rt.signal_ways(carried.as_ref()));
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

    /// Lowers one of the moves of a plan's best way.
    pub fn observe_move(&mut self, plan: &Plan, step: &PlanStep, make: impl FnOnce(&mut Self)) {
        if !self.is_tracing() {
            return make(self);
        }
        let mut locals = Vec::new();
        plan.each.iter().for_each(|(pattern, _)| pattern.list_locals(&mut locals));
        locals.extend(step.clauses.locals());
        let span =
            step.body.iter().map(|stmt| stmt.span).reduce(|a, b| a.to(b)).unwrap_or(step.span);
        let activity = self.activity(Role::PlanMove, "", span, &locals);
        self.within(Context { explains: true, ..self.cx }, |l| l.observed(Some(activity), make));
    }

    /// Works out a plan's objective again, once its best way has been gone over, if it `found` one.
    pub fn observe_objective(&mut self, plan: &Plan, found: Word) {
        let Some((_, objective)) = plan.objective.as_ref().filter(|_| self.is_tracing()) else {
            return;
        };
        self.block(|l, end| {
            l.ir.jump_unless(found, end);
            l.ir.jump_unless(
                l.ir.call_infallible("wants_reasons", [], |rt, []| rt.wants_reasons()),
                end,
            );
            l.scoped(|l| {
                // The objective may use what the goal binds.
                plan.goal.iter().for_each(|goal| l.branch(goal, false, end));
                let activity = l.activity(Role::Objective, "", objective.span, &[]);
                l.within(Context { explains: true, ..l.cx }, |l| {
                    l.observed(Some(activity), |l| l.value(objective))
                });
            });
        });
    }

    /// The names and the types of what a search carries, if a trace may show that along its route.
    fn carried(&self, search: &Search) -> Option<Activity> {
        (self.is_tracing() && !search.carry.is_empty()).then(|| Activity {
            role: Role::Query,
            name: String::new(),
            span: search.from.span,
            bindings: self.named_types(search.carry.iter().map(|(local, _)| *local)),
        })
    }
}
