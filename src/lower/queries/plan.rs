//! Plans: searches over whatever their steps change.

use std::sync::Arc;

use crate::ir::{CheckedOp, Label, Reg, Word};
use crate::lower::aggregates::{Best, Order};
use crate::lower::control::Length;
use crate::lower::lists::Sequence;
use crate::lower::optionals::IfNone;
use crate::lower::survey::item_type;
use crate::lower::value::Val;
use crate::lower::{Context, Lowerer};
use crate::program::{Function, Plan, PlanStep, Sense};
use crate::runtime::query::SnapshotScope;

/// A plan that is being lowered.
struct Planning<'a> {
    plan: &'a Plan,
    scope: Arc<SnapshotScope>,
    /// With costs, a state is judged when it is left; without, as soon as it is reached.
    weighted: bool,
    each: Option<Sequence>,
    within: Option<Word>,
    best: Best,
    /// The length and the cost of the way to the best state.
    outcome: [Reg; 2],
    done: Label,
}

impl Lowerer<'_> {
    pub(in crate::lower) fn plan(&mut self, plan: &Plan, function: &Function, exit: IfNone) -> Val {
        let mut writes: Vec<_> =
            plan.steps.iter().flat_map(|step| self.program.effects_of(&step.body).writes).collect();
        writes.sort_unstable();
        writes.dedup();
        let scope = Arc::new(self.snapshot_scope(writes.iter()));
        let weighted = plan.steps.iter().any(|step| step.cost.is_some());
        let each = plan.each.as_ref().map(|(_, items)| {
            let list = self.value(items);
            let list = self.keep(&items.ty, list);
            self.stored_sequence(&list, item_type(&items.ty))
        });
        let within = plan.within.as_ref().map(|limit| self.word(limit));
        let (keys, order) = match &plan.objective {
            Some((Sense::Maximize, objective)) => {
                (std::slice::from_ref(objective), Order::Greatest)
            }
            Some((Sense::Minimize, objective)) => (std::slice::from_ref(objective), Order::Least),
            None => (&[][..], Order::Least),
        };
        let (best, outcome) = (self.best(keys, order), [self.variable(0), self.variable(0)]);
        let opened = Arc::clone(&scope);
        self.make([], move |rt, []| rt.open_plan(&opened, weighted));
        let cx = Context { journaled: false, outermost: false, exits: None, ..self.cx };
        let Planning { best, scope, .. } = self.labelled(|l, done| {
            let planning = Planning { plan, scope, weighted, each, within, best, outcome, done };
            l.within(cx, |l| l.repeating(&writes, |l| l.try_every_state(&planning)));
            planning
        });
        self.observe_course(&scope);
        self.host([], move |rt, []| rt.close_plan(&scope));
        let cause = self.cause(format!("`{}` finds no way to its goal", function.name));
        self.unless(best.found, |l| l.absent(exit, cause));
        Val::joined([&Val::from_words(outcome), &self.read(&best.keys)])
    }

    fn try_every_state(&mut self, it: &Planning<'_>) {
        if !it.weighted {
            self.judge(it, 0.into(), 0.into());
        }
        self.looped(Length::Unbounded, |l, _| {
            let scope = Arc::clone(&it.scope);
            let more = l.host([], move |rt, []| rt.next_plan_state(&scope));
            l.jump_unless(more, it.done);
            let (length, cost) = (l.reply(0), l.reply(1));
            if it.weighted {
                l.judge(it, length, cost);
            }
            l.labelled(|l, next| {
                // Without costs, no step can follow a state at the limit, so no clause is worked out.
                if let Some(limit) = it.within.filter(|_| !it.weighted) {
                    l.jump_unless(l.lt(length, limit), next);
                }
                l.scoped(|l| {
                    if let (Some(items), Some((pattern, source))) = (&it.each, &it.plan.each) {
                        l.jump_unless(l.lt(length, items.length), next);
                        l.bind_pattern(pattern, item_type(&source.ty), l.item_of(items, length));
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

    fn try_step(&mut self, it: &Planning<'_>, step: &PlanStep, length: Word, cost: Word) {
        let price = self.step_cost(step.cost.as_ref());
        let (length, cost) = (self.add(length, 1), self.checked(CheckedOp::Add, cost, price));
        let leaves_trace = self.program.effects_of(&step.body).fails_after_write;
        self.labelled(|l, untouched| {
            if let Some(limit) = it.within {
                l.jump_if(l.lt(limit, cost), untouched);
            }
            l.labelled(|l, taken| {
                l.catching(false, |l| {
                    l.statements(&step.body);
                    l.arrive(it, step, length, cost, taken);
                    l.jump(taken);
                });
                if !leaves_trace {
                    l.jump(untouched);
                }
            });
            let scope = Arc::clone(&it.scope);
            l.host([], move |rt, []| rt.rewind_plan(&scope));
        });
    }

    /// Keeps the state for later, unless no step can follow it, and judges it unless it is known.
    fn arrive(
        &mut self,
        it: &Planning<'_>,
        step: &PlanStep,
        length: Word,
        cost: Word,
        known: Label,
    ) {
        self.labelled(|l, is_last| {
            let limits = it.within.into_iter().chain(it.each.as_ref().map(|items| items.length));
            // A trace goes back over the best course, so it needs the last state too.
            limits
                .filter(|_| !it.weighted && !l.is_tracing())
                .for_each(|limit| l.jump_if(l.eq(length, limit), is_last));
            let (scope, stage) =
                (Arc::clone(&it.scope), if it.each.is_some() { length } else { 0.into() });
            let state = l.host([stage, length, cost], move |rt, [stage, length, cost]| {
                rt.offer_plan_state(&scope, stage, length, cost)
            });
            l.jump_unless(state, known);
            l.observe_arrival(it.plan, step, state);
        });
        if !it.weighted {
            self.judge(it, length, cost);
        }
    }

    fn judge(&mut self, it: &Planning<'_>, length: Word, cost: Word) {
        self.labelled(|l, passed_over| {
            l.scoped(|l| {
                if let Some(items) = &it.each {
                    l.jump_if(l.ne(length, items.length), passed_over);
                }
                if let Some(goal) = &it.plan.goal {
                    l.branch(goal, false, passed_over);
                }
                let keys = it.plan.objective.as_ref().map(|(_, objective)| l.value(objective));
                l.improve(&it.best, &keys.unwrap_or_default(), passed_over);
                l.observe_best(it.weighted);
                l.set_all(&it.outcome, &Val::from_words([length, cost]));
                if it.plan.objective.is_none() {
                    l.jump(it.done);
                }
            });
        });
    }
}
