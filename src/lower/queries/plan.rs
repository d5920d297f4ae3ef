//! Plans: searches over whatever their steps change.
//!
//! The runtime packs that part of the state into a snapshot for each node, and restores one before
//! each step is tried, so the journal is not used.

use std::sync::Arc;

use crate::ir::{CheckedOp, Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::context::IfNone;
use crate::lower::emit::{Best, Loops, Order, TripCount, Val, extra_result};
use crate::lower::iteration::Sequence;
use crate::program::{Function, Plan, PlanStep, Resource, Sense};
use crate::runtime::query::SnapshotScope;

/// A plan that is being lowered.
struct Planning<'a> {
    plan: &'a Plan,
    scope: Arc<SnapshotScope>,
    /// With costs, a state is judged when it is left; without, as soon as it is reached.
    weighted: bool,
    /// The list with an item for each step, if the plan has one.
    each: Option<Sequence>,
    within: Option<Word>,
    best: Best,
    /// The length and the cost of the way to the best state.
    outcome: [Reg; 2],
    done: Label,
}

impl Lowerer<'_> {
    /// The result of a plan: the length, the cost and the objective. If it finds none, it takes the
    /// exit.
    pub fn plan(&mut self, plan: &Plan, function: &Function, exit: IfNone) -> Val {
        let mut writes: Vec<_> =
            plan.steps.iter().flat_map(|step| self.program.effects_of(&step.body).writes).collect();
        writes.sort_unstable();
        writes.dedup();
        let scope = Arc::new(self.snapshot_scope(writes.iter()));
        let weighted = plan.steps.iter().any(|step| step.cost.is_some());
        let each = plan.each.as_ref().map(|(_, items)| {
            let list = self.retained(items);
            self.stored_sequence(&list, items.ty.item_type())
        });
        let within = plan.within.as_ref().map(|limit| self.word(limit));
        let (keys, order) = match &plan.objective {
            Some((Sense::Maximize, objective)) => {
                (std::slice::from_ref(objective), Order::Greatest)
            }
            Some((Sense::Minimize, objective)) => (std::slice::from_ref(objective), Order::Least),
            None => (&[][..], Order::Least),
        };
        let (best, outcome) = (
            self.values.new_best(keys.iter().map(|key| &key.ty), order),
            [self.ir.variable(0), self.ir.variable(0)],
        );
        let opened = Arc::clone(&scope);
        self.ir.call_allocating("open_plan", [], move |rt, []| rt.open_plan(&opened, weighted));
        let cx = Context { journaled: false, outermost: false, exits: None, ..self.cx };
        let Planning { best, scope, .. } = self.block(|l, done| {
            let planning = Planning { plan, scope, weighted, each, within, best, outcome, done };
            l.within(cx, |l| l.in_loop(&writes, |l| l.try_every_state(&planning)));
            planning
        });
        self.observe_replay(&scope);
        self.ir.call_runtime("close_plan", [], move |rt, []| rt.close_plan(&scope));
        let cause = self.cause(format!("`{}` finds no way to its goal", function.name));
        self.unless(best.found, |l| l.exit_with_none(exit, cause));
        Val::joined([&Val::from_words(outcome), &self.values.read_variable(&best.keys)])
    }

    fn try_every_state(&mut self, it: &Planning<'_>) {
        if !it.weighted {
            self.judge(it, 0.into(), 0.into());
        }
        self.emit_loop(TripCount::Unbounded, |l, _| {
            let scope = Arc::clone(&it.scope);
            let more =
                l.ir.call_runtime("next_plan_state", [], move |rt, []| rt.next_plan_state(&scope));
            l.ir.jump_unless(more, it.done);
            let (length, cost) = (extra_result(l.ir, 0), extra_result(l.ir, 1));
            if it.weighted {
                l.judge(it, length, cost);
            }
            l.block(|l, next| {
                // Without costs, no step can follow a state at the limit, so no clause is worked
                // out.
                if let Some(limit) = it.within.filter(|_| !it.weighted) {
                    l.ir.jump_unless(l.ir.lt(length, limit), next);
                }
                l.scoped(|l| {
                    if let (Some(items), Some((pattern, source))) = (&it.each, &it.plan.each) {
                        l.ir.jump_unless(l.ir.lt(length, items.length), next);
                        l.bind_pattern(pattern, source.ty.item_type(), l.item_of(items, length));
                    }
                    for step in &it.plan.steps {
                        l.at(step.span, |l| {
                            l.loop_over(&step.clauses, &step.body, u32::MAX, &mut |l, _| {
                                l.try_step(it, step, length, cost)
                            })
                        });
                    }
                });
            });
        });
    }

    /// `length` and `cost` are those of the way to the current state, which is restored afterwards.
    fn try_step(&mut self, it: &Planning<'_>, step: &PlanStep, length: Word, cost: Word) {
        let price = self.step_cost(step.cost.as_ref());
        let (length, cost) = (self.ir.add(length, 1), self.ir.checked(CheckedOp::Add, cost, price));
        let leaves_trace = self.program.effects_of(&step.body).fails_after_write;
        self.block(|l, untouched| {
            if let Some(limit) = it.within {
                l.ir.jump_if(l.ir.lt(limit, cost), untouched);
            }
            l.block(|l, taken| {
                l.catching(false, |l| {
                    l.statements(&step.body);
                    l.note_fired(step.span);
                    l.arrive(it, step, length, cost, taken);
                    l.ir.jump(taken);
                });
                if !leaves_trace {
                    l.ir.jump(untouched);
                }
            });
            let scope = Arc::clone(&it.scope);
            l.ir.call_runtime("rewind_plan", [], move |rt, []| rt.rewind_plan(&scope));
        });
    }

    /// Keeps the state that a step has led to, unless no step can follow it. It jumps if the state
    /// has been seen, and otherwise judges it if the plan has no costs.
    fn arrive(
        &mut self,
        it: &Planning<'_>,
        step: &PlanStep,
        length: Word,
        cost: Word,
        known: Label,
    ) {
        self.block(|l, is_last| {
            let limits = it.within.into_iter().chain(it.each.as_ref().map(|items| items.length));
            // A trace goes back over the best course, so it needs the last state too.
            limits
                .filter(|_| !it.weighted && !l.is_tracing())
                .for_each(|limit| l.ir.jump_if(l.ir.eq(length, limit), is_last));
            let (scope, stage) =
                (Arc::clone(&it.scope), if it.each.is_some() { length } else { 0.into() });
            let state = l.ir.call_runtime(
                "offer_plan_state",
                [stage, length, cost],
                move |rt, [stage, length, cost]| rt.offer_plan_state(&scope, stage, length, cost),
            );
            l.ir.jump_unless(state, known);
            l.observe_arrival(it.plan, step, state);
        });
        if !it.weighted {
            self.judge(it, length, cost);
        }
    }

    /// Makes the current state the best if it meets the goal and betters the objective.
    fn judge(&mut self, it: &Planning<'_>, length: Word, cost: Word) {
        self.block(|l, passed_over| {
            l.scoped(|l| {
                if let Some(items) = &it.each {
                    l.ir.jump_if(l.ir.ne(length, items.length), passed_over);
                }
                if let Some(goal) = &it.plan.goal {
                    l.branch(goal, false, passed_over);
                    l.note_fired(goal.span);
                }
                let keys = it.plan.objective.as_ref().map(|(_, objective)| l.value(objective));
                l.values.update_best(&it.best, &keys.unwrap_or_default(), passed_over);
                l.observe_best(it.weighted);
                l.values.set_registers(&it.outcome, &Val::from_words([length, cost]));
                if it.plan.objective.is_none() {
                    l.ir.jump(it.done);
                }
            });
        });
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
