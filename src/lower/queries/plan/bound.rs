//! The `bound` of a plan: pruning by it, and holding it to the result.

use super::Planning;
use crate::builtins::FOREVER;
use crate::diagnostic::Diagnostic;
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::Bound;
use crate::runtime::{Runtime, Style};

impl Lowerer<'_> {
    /// Jumps if the bound shows that no step need be tried from the present state, which was
    /// reached at this cost.
    pub(super) fn prune(&mut self, it: &Planning<'_>, cost: Word, pruned: Label) {
        let Some(bound) = &it.plan.bound else { return };
        if !it.options.has_objective {
            let to_come = self.bound_value(bound, cost).word();
            self.ir.jump_unless(self.ir.lt(to_come, FOREVER), pruned);
            return self.jump_unless_affordable(to_come, pruned);
        }
        self.when(it.best.found, |l| {
            let value = l.bound_value(bound, cost);
            l.jump_unless_ahead(it, &value, pruned, |l| {
                l.ir.call_infallible("may_win_plan_tie", [], |rt, []| rt.may_win_plan_tie())
            });
        });
    }

    /// Jumps if this much more is more than the search allows, for now or for good.
    pub(super) fn jump_unless_affordable(&mut self, more: Word, too_dear: Label) {
        let affords =
            self.ir.call_runtime("plan_affords", [more], |rt, [more]| rt.plan_affords(more));
        self.ir.jump_unless(affords, too_dear);
    }

    /// Ends the run if the present state, which lies on the best way at this cost, has a bound that
    /// is worse than where that way ends.
    pub(super) fn verify_bound(&mut self, it: &Planning<'_>, cost: Word) {
        let Some(bound) = &it.plan.bound else { return };
        let value = self.bound_value(bound, cost);
        let has_objective = it.options.has_objective;
        let truth = match has_objective {
            true => self.values.read_variable(&it.best.keys),
            false => Val::of(self.ir.sub(it.outcome[1], cost)),
        };
        let (ty, width) = (bound.value.ty.clone(), value.words.len());
        let report = move |rt: &Runtime, words: &[i64]| {
            let [value, truth] = [0, width].map(|at| rt.show(&ty, &words[at..], Style::Source));
            wrong_bound(&value, &truth, has_objective)
        };
        self.or_else(
            |l, wrong| match has_objective {
                true => l.jump_unless_ahead(it, &value, wrong, |_| 1.into()),
                false => l.ir.jump_if(l.ir.lt(truth.word(), value.word()), wrong),
            },
            |l| {
                let words = Val::joined([&value, &truth]).words;
                l.at(bound.value.span, |l| l.ir.trap("wrong_bound", &words, report))
            },
        );
    }

    fn bound_value(&mut self, bound: &Bound, cost: Word) -> Val {
        self.scoped(|l| {
            if let Some(arrival) = bound.arrival {
                l.bind(arrival, Val::of(cost));
            }
            l.value(&bound.value)
        })
    }
}

fn wrong_bound(value: &str, truth: &str, has_objective: bool) -> Diagnostic {
    let (fact, help) = match has_objective {
        true => (
            format!("that leads to {truth}"),
            "a bound is the best that the whole value could yet become, so it may err only on the hopeful side",
        ),
        false => (
            format!("from which the goal costs only {truth}"),
            "a bound is the least that the goal could still cost, so it may be too low but never too high",
        ),
    };
    Diagnostic::error("wrong-bound", format!("the bound is {value} in a state {fact}")).help(help)
}
