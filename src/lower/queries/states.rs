//! The starts, the carried values and the distances of searches whose states the runtime keeps.

use crate::ir::{Address, CheckedOp, Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Known, Val};
use crate::lower::iteration::Pass;
use crate::program::{Expr, LocalId, Search, Step, Type};

impl Lowerer<'_> {
    /// Goes through the starts, each a slot and what is carried there.
    pub(super) fn each_start(&mut self, search: &Search, visit: &dyn Fn(&mut Self, Word, &Val)) {
        self.each(&search.from, Pass::HEAVY, &mut |l, start| {
            let slot = l.at(search.from.span, |l| l.world.slot_or_error(&start, Known::Walkable));
            l.each_carried(&search.carry, &Val::default(), &|l, carried| visit(l, slot, carried));
        });
    }

    /// Goes through each combination of the first values of `carry`, joined on to `chosen`.
    fn each_carried(
        &mut self,
        carry: &[(LocalId, Expr)],
        chosen: &Val,
        visit: &dyn Fn(&mut Self, &Val),
    ) {
        let Some(((local, values), rest)) = carry.split_first() else { return visit(self, chosen) };
        self.each(values, Pass::HEAVY, &mut |l, value| {
            l.scoped(|l| {
                l.bind_fixed(*local, value.clone());
                l.each_carried(rest, &Val::joined([chosen, &value]), visit);
            });
        });
    }

    /// Binds what is carried to the values at an address, and gives how many words those are.
    pub(super) fn bind_carried(&mut self, search: &Search, at: Address) -> usize {
        let carried = self.carried_type(search);
        let width = self.values.width(&carried);
        let values = self.values.load_value(at, width).borrowed(false);
        for (index, (local, _)) in search.carry.iter().enumerate() {
            self.bind_fixed(*local, self.values.member(&carried, &values, index).1);
        }
        width
    }

    pub(super) fn carried_type(&self, search: &Search) -> Type {
        Type::Tuple(search.carry.iter().map(|(local, _)| self.program[*local].ty.clone()).collect())
    }

    /// Gives the cost of the way that ends in a step, or jumps if the step is barred or too costly.
    pub(super) fn admit_step(
        &mut self,
        step: &Step,
        so_far: Word,
        within: Option<Word>,
        skip: Label,
    ) -> Word {
        // A `when` that reads the total cost must wait for it.
        if step.arrival.is_none() {
            self.test_step(step, skip);
        }
        let cost = self.step_cost(step.cost.as_ref());
        let total = self.ir.checked(CheckedOp::Add, so_far, cost);
        if let Some(limit) = within {
            self.ir.jump_if(self.ir.lt(limit, total), skip);
        }
        if let Some(arrival) = step.arrival {
            self.bind_fixed(arrival, Val::of(total));
            self.test_step(step, skip);
        }
        total
    }

    /// A variable for each carried value that holds a collection, in which steps change it. These are
    /// made before the search's loop, so that no step has to make one.
    pub(super) fn carry_variables(&mut self, search: &Search) -> Vec<(LocalId, Binding)> {
        let mut locals: Vec<_> = search.carry.iter().map(|(local, _)| *local).collect();
        locals.retain(|it| {
            self.program[*it].mutable && self.schema().has_handles(&self.program[*it].ty)
        });
        locals
            .into_iter()
            .map(|it| (it, self.values.zeroed_variable(&self.program[it].ty)))
            .collect()
    }

    /// Runs a step's body on copies of what is carried, and gives those as it leaves them.
    pub(super) fn carry_through(
        &mut self,
        search: &Search,
        variables: &[(LocalId, Binding)],
        step: &Step,
        skip: Label,
    ) -> Val {
        for (local, _) in &search.carry {
            let value = self.values.read_variable(self.locals.get(*local));
            if let Some((_, variable)) = variables.iter().find(|(own, _)| own == local) {
                self.values.write_if_changed(variable, &value);
                self.bind_variable(*local, variable.clone());
            } else {
                self.bind(*local, value);
            }
        }
        self.run_step(step, skip);
        let carried: Vec<Val> = search
            .carry
            .iter()
            .map(|(local, _)| self.values.read_variable(self.locals.get(*local)))
            .collect();
        Val::joined(&carried)
    }
}
