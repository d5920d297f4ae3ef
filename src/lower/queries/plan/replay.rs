//! Makes the moves of a plan's best way again, once the search is over.
//!
//! The search notes only the number of each move. Whatever else is wanted of the best way is worked
//! out here: its labels, its moves for a trace, and whether the bound holds along it.

use std::sync::Arc;

use super::Planning;
use crate::ir::{Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, TripCount, Val};
use crate::program::{Function, PlanStep, Resource, Type};
use crate::runtime::heap::EMPTY;
use crate::runtime::places::Edit;
use crate::runtime::schema::LayoutId;

/// The list that the labels go into, and the layout of its items.
type Labels = (Word, LayoutId);

impl Lowerer<'_> {
    /// Gives the moves of the plan's result, which may have none. `writes` are those of its steps.
    pub(super) fn replay(
        &mut self,
        it: &Planning<'_>,
        plan: &Function,
        writes: &[Resource],
    ) -> Val {
        let labels = self.program.wanted_moves(plan).map(|list| {
            let layout = self.values.item_layout(list);
            (self.values.new_collection(layout), layout)
        });
        if it.options.is_replayed {
            self.in_loop(writes, |l| l.make_best_moves(it, labels));
            self.observe_objective(it.plan, it.best.found.into());
        }
        match plan.result.plain() {
            Type::Outcome(_, moves) if **moves == Type::Unit => Val::default(),
            _ => Val::of(labels.map_or(EMPTY.into(), |(list, _)| list)),
        }
    }

    fn make_best_moves(&mut self, it: &Planning<'_>, labels: Option<Labels>) {
        let scope = Arc::clone(&it.scope);
        self.ir.call_runtime("restore_plan_start", [], move |rt, []| rt.restore_plan_start(&scope));
        let cost = self.ir.variable(0);
        self.stride_up(
            0.into(),
            it.outcome[0].into(),
            1.into(),
            TripCount::Unbounded,
            |l, length| {
                let best = l.ir.call_infallible("best_plan_choice", [length], |rt, [length]| {
                    rt.best_plan_choice(length)
                });
                l.block(|l, made| {
                    l.scoped(|l| {
                        l.bind_item_of_each(it, length);
                        l.verify_bound(it, cost.into());
                        l.each_move(it, &mut |l, step, choice| {
                            l.when(l.ir.eq(choice, best), |l| {
                                l.make_move(it, step, cost, labels);
                                l.ir.jump(made);
                            })
                        });
                    })
                });
            },
        );
    }

    /// Makes a move that is known not to fail, and adds what it costs to `cost`.
    fn make_move(&mut self, it: &Planning<'_>, step: &PlanStep, cost: Reg, labels: Option<Labels>) {
        let price = self.step_cost(step.cost.as_ref());
        self.ir.increase(cost, price);
        if let Some(((list, layout), label)) = labels.zip(step.label.as_ref()) {
            let label = self.value(label);
            self.values.edit_one(list, layout, Edit::Append, &label);
        }
        self.observe_move(it.plan, step, |l| _ = l.catching(false, |l| l.statements(&step.body)));
    }
}
