//! Searches that carry values or have costs, which use the runtime's frontier.

use crate::ir::{CheckedOp, Label, Width, Word};
use crate::lower::Lowerer;
use crate::lower::aggregates::Order;
use crate::lower::cells::Known;
use crate::lower::control::Length;
use crate::lower::emit::{element, field};
use crate::lower::pass::Pass;
use crate::lower::value::Val;
use crate::program::{Expr, LocalId, Search, Step, Type};
use crate::runtime::query::FrontierOptions;

/// The state that is being left.
#[derive(Clone, Copy)]
struct Current {
    walk: Word,
    cost: Word,
    within: Option<Word>,
    /// Whether the step leaves what is carried as it is.
    keeps_plane: bool,
}

/// The slots that have a node with the current carried values.
#[derive(Clone, Copy)]
struct Seen {
    /// Their entries in it are `base` or more. It is 0 where only the runtime can tell.
    table: Word,
    base: Word,
}

impl Lowerer<'_> {
    /// Gives the walk, the slot of the goal that it found or 0, and the cost of that.
    pub(super) fn explore(&mut self, search: &Search) -> (Word, Word, Word) {
        let carried = Type::Tuple(
            search.carry.iter().map(|(local, _)| self.program[*local].ty.clone()).collect(),
        );
        let exploration = FrontierOptions {
            carried: (!search.carry.is_empty())
                .then(|| self.schema.item_layout(&Type::Set(carried.clone().into()))),
            weighted: search.steps.iter().any(|step| step.cost.is_some()),
            keeps_ties: search.goal.is_some() && self.program.uses.route_cells,
            gives_reach: search.goal.is_none() || self.is_tracing(),
        };
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let walk = self.make([], move |rt, []| rt.open_frontier(exploration));
        let base = self.reply(0);
        self.each(&search.from, Pass::HEAVY, &mut |l, start| {
            let slot = l.at(search.from.span, |l| l.require_or_error(&start, Known::Walk));
            l.offer_starts(&search.carry, &Val::from_words([walk, slot, 0.into()]));
        });
        let (end, least) = (self.variable(0), self.variable(i64::MAX));
        let goal = search.goal.as_ref().map(|goal| (goal, self.best(&goal.by, Order::Least)));
        self.repeating(&[], |l| {
            l.looped(Length::Unbounded, |l, done| {
                let slot = l.host([walk], |rt, [walk]| rt.next_state(walk));
                l.jump_unless(slot, done);
                let [cost, values, table] = [0, 1, 2].map(|word| l.reply(word));
                let values =
                    l.load_value(field(values, 0), l.schema.width(&carried)).borrowed(false);
                let from = l.cell_at(slot, Known::Walk);
                l.scoped(|l| {
                    for (index, (local, _)) in search.carry.iter().enumerate() {
                        l.fix(*local, l.member(&carried, &values, index).1);
                    }
                    if let Some((goal, best)) = &goal {
                        l.jump_if(l.lt(least, cost), done);
                        l.at_goal(goal, &from, cost, |l, keys, onward| {
                            l.or_else(
                                |l, no_better| {
                                    l.improve(best, &keys, no_better);
                                    l.act([walk], |rt, [walk]| rt.note_goal(walk, true));
                                    l.set(end, slot);
                                    l.set(least, cost);
                                },
                                |l| {
                                    let ties = l.ties_with(best, &keys);
                                    l.jump_unless(ties, onward);
                                    l.act([walk], |rt, [walk]| rt.note_goal(walk, false));
                                },
                            );
                            if goal.by.is_empty() && !exploration.keeps_ties {
                                l.jump(done);
                            }
                        });
                    }
                    // Without costs, a step from here would end beyond the goal or the limit.
                    let is_at_limit = within.map_or(0.into(), |limit| l.le(limit, cost));
                    let is_settled =
                        if exploration.weighted { 0.into() } else { l.or(end, is_at_limit) };
                    l.unless(is_settled, |l| {
                        for step in &search.steps {
                            let keeps_plane = l.program.effects_of(&step.body).writes.is_empty();
                            // With costs or ties, a state that has been seen may yet be bettered.
                            let is_final =
                                keeps_plane && !exploration.weighted && !exploration.keeps_ties;
                            let seen =
                                Seen { table: if is_final { table } else { 0.into() }, base };
                            let current = Current { walk, cost, within, keeps_plane };
                            l.each_target(
                                step,
                                &from,
                                &|l, to, skip| l.jump_if_seen(seen, to, skip),
                                &mut |l, to, skip| l.offer_step(search, step, current, to, skip),
                            );
                        }
                    });
                });
            })
        });
        self.observe_walk(walk);
        (walk, end.into(), least.into())
    }

    fn jump_if_seen(&mut self, Seen { table, base }: Seen, slot: Word, seen: Label) {
        self.when(table, |l| {
            l.jump_unless(l.lt(l.load(element(table, slot, Width::U32)), base), seen);
        });
    }

    /// Offers a start with each combination of the values that the rest of `carry` start as.
    fn offer_starts(&mut self, carry: &[(LocalId, Expr)], arguments: &Val) {
        let Some(((local, values), rest)) = carry.split_first() else {
            return self.offer_state(arguments);
        };
        self.each(values, Pass::HEAVY, &mut |l, value| {
            l.scoped(|l| {
                l.fix(*local, value.clone());
                l.offer_starts(rest, &Val::joined([arguments, &value]));
            });
        });
    }

    /// The arguments are the walk, the slot, the cost and what is carried.
    fn offer_state(&mut self, arguments: &Val) {
        self.host_all(&arguments.words, |rt, words| {
            rt.offer_state(words[0], words[1], words[2], &words[3..])
        });
    }

    fn offer_step(
        &mut self,
        search: &Search,
        step: &Step,
        current: Current,
        to: Word,
        skip: Label,
    ) {
        if step.arrival.is_none() {
            self.test_step(step, skip);
        }
        let cost = self.step_cost(step.cost.as_ref());
        let total = self.checked(CheckedOp::Add, current.cost, cost);
        if let Some(limit) = current.within {
            self.jump_if(self.lt(limit, total), skip);
        }
        if let Some(arrival) = step.arrival {
            self.fix(arrival, Val::of(total));
            self.test_step(step, skip);
        }
        if current.keeps_plane {
            self.run_step(step, skip);
            self.host([current.walk, to, total], |rt, [walk, slot, cost]| {
                rt.offer_step(walk, slot, cost)
            });
            return;
        }
        for (local, _) in &search.carry {
            self.bind(*local, self.read(self.scope.get(*local)));
        }
        self.run_step(step, skip);
        let mut arguments = vec![Val::from_words([current.walk, to, total])];
        arguments.extend(search.carry.iter().map(|(local, _)| self.read(self.scope.get(*local))));
        self.offer_state(&Val::joined(&arguments));
    }
}
