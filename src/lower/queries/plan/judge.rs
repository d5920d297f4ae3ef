//! Compares the states of a plan with the best so far.

use super::{Arrival, Planning};
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;

impl Lowerer<'_> {
    /// Makes the present state the best if it meets the goal and betters the objective. It jumps to
    /// `done` if that ends the search, and otherwise to any `at_goal` if the state meets the goal.
    pub(super) fn judge(
        &mut self,
        it: &Planning<'_>,
        at: Arrival,
        done: Label,
        at_goal: Option<Label>,
    ) {
        self.block(|l, passed_over| {
            l.scoped(|l| {
                if let Some(items) = &it.each {
                    l.ir.jump_if(l.ir.ne(at.length, items.length), passed_over);
                }
                if let Some(goal) = &it.plan.goal {
                    l.branch(goal, false, passed_over);
                    l.note_fired(goal.span);
                }
                let keys = it.plan.objective.as_ref().map(|(_, objective)| l.value(objective));
                let keys = keys.unwrap_or_default();
                l.when(it.best.found, |l| {
                    l.jump_unless_ahead(it, &keys, at_goal.unwrap_or(passed_over), |l| {
                        match it.options.may_backtrack() || it.options.is_guided() {
                            true => l.ir.call_infallible(
                                "wins_plan_tie",
                                [at.choice],
                                |rt, [choice]| rt.wins_plan_tie(choice),
                            ),
                            false => 0.into(),
                        }
                    })
                });
                l.values.set_best(&it.best, &keys);
                l.values.set_registers(&it.outcome, &Val::from_words([at.length, at.cost]));
                let is_over =
                    l.ir.call_infallible("note_plan_best", [at.choice], |rt, [choice]| {
                        rt.note_plan_best(choice)
                    });
                l.ir.jump_if(is_over, done);
                l.ir.jump(at_goal.unwrap_or(passed_over));
            });
        });
    }

    /// Jumps unless a value is better than the best so far, or is as good and `wins_tie`.
    pub(super) fn jump_unless_ahead(
        &mut self,
        it: &Planning<'_>,
        value: &Val,
        behind: Label,
        wins_tie: impl FnOnce(&mut Self) -> Word,
    ) {
        let ties = self.values.ties_with_best(&it.best, value);
        self.if_else(
            ties,
            |l| {
                let wins = wins_tie(l);
                l.ir.jump_unless(wins, behind);
            },
            |l| l.values.jump_unless_better(&it.best, value, behind),
        );
    }
}
