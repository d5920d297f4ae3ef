//! Plans: searches over whatever their steps change.
//!
//! The runtime packs that part of the state into a snapshot for each node, and restores one after
//! each step that fires, so the journal serves only for those that fail. It also chooses the order
//! of the nodes, so the same loop serves breadth first and depth first. That loop is here. `judge`
//! keeps the best state, `bound` prunes, and `replay` goes over the way that has won.

mod bound;
mod judge;
mod replay;

use std::sync::Arc;

use crate::ir::{CheckedOp, Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::context::IfNone;
use crate::lower::emit::{Best, Loops, Order, TripCount, Val, extra_result};
use crate::lower::iteration::Sequence;
use crate::program::{Function, Plan, PlanStep, Resource, Sense};
use crate::runtime::query::{PlanOptions, STAYING, SnapshotScope};

/// A plan that is being lowered.
struct Planning<'a> {
    plan: &'a Plan,
    scope: Arc<SnapshotScope>,
    /// With costs, a state is judged when it is left; without, as soon as it is reached.
    options: PlanOptions,
    /// The list with an item for each step, if the plan has one.
    each: Option<Sequence>,
    within: Option<Word>,
    best: Best,
    /// The length and the cost of the way to the best state.
    outcome: [Reg; 2],
}

impl Planning<'_> {
    /// The lengths that no way may exceed. With costs, `within` is not one.
    fn limits_on_length(&self) -> impl Iterator<Item = Word> + use<> {
        let within = self.within.filter(|_| !self.options.weighted);
        within.into_iter().chain(self.each.as_ref().map(|items| items.length))
    }
}

/// How a state was come to.
#[derive(Clone, Copy)]
struct Arrival {
    length: Word,
    cost: Word,
    /// The number of the move from the current state, or `STAYING` for that state itself.
    choice: Word,
}

impl Lowerer<'_> {
    /// The result of a plan: the length, the cost, the objective and the moves. If it finds none,
    /// it takes the exit.
    pub fn plan(&mut self, plan: &Plan, function: &Function, exit: IfNone) -> Val {
        let mut writes: Vec<_> =
            plan.steps.iter().flat_map(|step| self.program.effects_of(&step.body).writes).collect();
        writes.sort_unstable();
        writes.dedup();
        let it = self.open_plan(plan, function, &writes);
        let cx = Context { journaled: false, outermost: false, exits: None, ..self.cx };
        let moves = self.within(cx, |l| {
            l.block(|l, done| l.in_loop(&writes, |l| l.try_every_state(&it, done)));
            l.replay(&it, function, &writes)
        });
        let Planning { scope, best, outcome, .. } = it;
        self.ir.call_runtime("close_plan", [], move |rt, []| rt.close_plan(&scope));
        let cause = self.cause(format!("`{}` finds no way to its goal", function.name));
        self.unless(best.found, |l| l.exit_with_none(exit, cause));
        Val::joined([&Val::from_words(outcome), &self.values.read_variable(&best.keys), &moves])
    }

    fn open_plan<'a>(
        &mut self,
        plan: &'a Plan,
        function: &Function,
        writes: &[Resource],
    ) -> Planning<'a> {
        let mut trackable = self.program.written_by_cell(&function.body);
        trackable.retain(|layer| self.schema().layers[layer.index()].trackers_at.is_some());
        let scope = Arc::new(SnapshotScope { trackable, ..self.snapshot_scope(writes.iter()) });
        let gives_moves = self.program.wanted_moves(function).is_some();
        let options = PlanOptions {
            weighted: plan.steps.iter().any(|step| step.cost.is_some()),
            staged: plan.each.is_some(),
            has_objective: plan.objective.is_some(),
            has_within: plan.within.is_some(),
            has_bound: plan.bound.is_some(),
            is_replayed: gives_moves || plan.bound.is_some() || self.is_tracing(),
        };
        let each = plan.each.as_ref().map(|(_, items)| {
            let list = self.retained(items);
            self.stored_sequence(&list, items.ty.item_type())
        });
        let within = plan.within.as_ref().map(|limit| self.word(limit));
        let order = match plan.objective {
            Some((Sense::Maximize, _)) => Order::Greatest,
            _ => Order::Least,
        };
        let best = self.values.new_best(plan.objective.iter().map(|(_, key)| &key.ty), order);
        let outcome = [self.ir.variable(0), self.ir.variable(0)];
        let (opened, limit) = (Arc::clone(&scope), within.unwrap_or(i64::MAX.into()));
        self.ir.call_allocating("open_plan", [limit], move |rt, [limit]| {
            rt.open_plan(&opened, options, limit)
        });
        Planning { plan, scope, options, each, within, best, outcome }
    }

    fn try_every_state(&mut self, it: &Planning<'_>, done: Label) {
        let choice = STAYING.into();
        if !it.options.weighted {
            self.judge(it, Arrival { length: 0.into(), cost: 0.into(), choice }, done, None);
        }
        self.emit_loop(TripCount::Unbounded, |l, _| {
            let scope = Arc::clone(&it.scope);
            let more =
                l.ir.call_runtime("next_plan_state", [], move |rt, []| rt.next_plan_state(&scope));
            l.ir.jump_unless(more, done);
            let (length, cost) = (extra_result(l.ir, 0), extra_result(l.ir, 1));
            l.block(|l, next| {
                if it.options.weighted {
                    let at_goal = it.plan.objective.is_none().then_some(next);
                    l.judge(it, Arrival { length, cost, choice }, done, at_goal);
                }
                // No step can follow a state at a limit, so no clause is worked out.
                for limit in it.limits_on_length() {
                    l.ir.jump_unless(l.ir.lt(length, limit), next);
                }
                l.scoped(|l| {
                    l.bind_item_of_each(it, length);
                    l.prune(it, cost, next);
                    l.each_move(it, &mut |l, step, choice| {
                        l.try_step(it, step, Arrival { length, cost, choice }, done)
                    });
                });
            });
        });
    }

    /// Names the item of `each` that the move after so many is for.
    fn bind_item_of_each(&mut self, it: &Planning<'_>, length: Word) {
        if let (Some(items), Some((pattern, source))) = (&it.each, &it.plan.each) {
            self.bind_pattern(pattern, source.ty.item_type(), self.item_of(items, length));
        }
    }

    /// Lowers a pass for each move that may be tried from the present state, given its step and its
    /// number among them.
    fn each_move(&mut self, it: &Planning<'_>, pass: &mut dyn FnMut(&mut Self, &PlanStep, Word)) {
        let choice = self.ir.variable(STAYING);
        for step in &it.plan.steps {
            self.at(step.span, |l| {
                l.loop_over(&step.clauses, &step.body, u32::MAX, &mut |l, _| {
                    l.ir.increase(choice, 1);
                    pass(l, step, choice.into());
                })
            });
        }
    }

    /// `from` has the length and the cost of the current state, which is restored afterwards.
    fn try_step(&mut self, it: &Planning<'_>, step: &PlanStep, from: Arrival, done: Label) {
        let price = self.step_cost(step.cost.as_ref());
        let length = self.ir.add(from.length, 1);
        let to =
            Arrival { length, cost: self.ir.checked(CheckedOp::Add, from.cost, price), ..from };
        let effects = self.program.effects_of(&step.body);
        self.block(|l, untouched| {
            if it.options.has_rounds() {
                l.jump_unless_affordable(price, untouched);
            } else if let Some(limit) = it.within {
                l.ir.jump_if(l.ir.lt(limit, to.cost), untouched);
            }
            l.block(|l, fired| {
                l.attempt(&step.body, &effects, None, fired);
                l.ir.jump(untouched);
            });
            l.note_fired(step.span);
            l.block(|l, known| l.arrive(it, to, known, done));
            if effects.writes.is_empty() {
                return;
            }
            let scope = Arc::clone(&it.scope);
            l.ir.call_runtime("rewind_plan", [], move |rt, []| rt.rewind_plan(&scope));
        });
    }

    /// Offers the state that a step has led to, unless no step can follow it. It jumps if the state
    /// is known, and otherwise judges it if the plan has no costs.
    fn arrive(&mut self, it: &Planning<'_>, at: Arrival, known: Label, done: Label) {
        self.block(|l, is_last| {
            for limit in it.limits_on_length().filter(|_| !it.options.weighted) {
                l.ir.jump_if(l.ir.eq(at.length, limit), is_last);
            }
            let scope = Arc::clone(&it.scope);
            let is_new = l.ir.call_runtime(
                "offer_plan_state",
                [at.choice, at.cost],
                move |rt, [choice, cost]| rt.offer_plan_state(&scope, choice, cost),
            );
            l.ir.jump_unless(is_new, known);
        });
        if !it.options.weighted {
            self.judge(it, at, done, None);
        }
    }

    /// The parts of the state that a snapshot must hold, to cover these writes.
    pub fn snapshot_scope<'a>(&self, writes: impl Iterator<Item = &'a Resource>) -> SnapshotScope {
        let mut scope = SnapshotScope::default();
        for resource in writes {
            match *resource {
                Resource::Global(global) => scope.globals.push(global),
                Resource::Layer(layer) => scope.layers.push(layer),
                Resource::Pieces(kind) | Resource::Field(kind, _) => scope.kinds.push(kind),
                Resource::Topology => scope.fences = self.program.uses.fences,
                Resource::Local(_) | Resource::Output => {}
            }
        }
        scope.kinds.sort_unstable();
        scope.kinds.dedup();
        scope
    }
}
