//! Searches whose state is just a cell, and whose steps all cost the same.

use crate::ir::{Label, Reg, Width, Word};
use crate::lower::Lowerer;
use crate::lower::aggregates::Order;
use crate::lower::cells::Known;
use crate::lower::control::Length;
use crate::lower::emit::{element, field, half};
use crate::lower::optionals::IfNone;
use crate::lower::pass::Pass;
use crate::lower::value::Val;
use crate::program::{Goal, Search};
use crate::runtime::query::search_record;

/// The tables of a walk, and the end of its queue.
#[derive(Clone, Copy)]
pub(super) struct Walk {
    pub object: Word,
    pub table: Word,
    pub queue: Word,
    pub base: Word,
    pub tail: Reg,
}

impl Lowerer<'_> {
    /// Whether a search needs the runtime's frontier.
    pub(super) fn needs_frontier(&self, search: &Search) -> bool {
        !search.carry.is_empty()
            || search.steps.iter().any(|step| step.cost.is_some())
            || (search.goal.is_some() && self.program.uses.route_cells)
    }

    pub(in crate::lower) fn reach(&mut self, search: &Search) -> Val {
        let walk =
            if self.needs_frontier(search) { self.explore(search).0 } else { self.flood(search) };
        if self.program.uses.compared_reaches {
            self.host([walk], |rt, [walk]| rt.make_reach_comparable(walk));
        }
        Val::of(walk)
    }

    /// A search with no goal. Gives its walk.
    fn flood(&mut self, search: &Search) -> Word {
        let (walk, _) = self.breadth_first(search);
        self.when(walk.tail, |l| {
            let last = l.load(element(walk.queue, l.sub(walk.tail, 1), Width::U32));
            l.store(
                field(walk.object, search_record::DEPTH),
                l.sub(l.stamp(walk, last), walk.base),
            );
        });
        walk.object
    }

    pub(in crate::lower) fn route(&mut self, search: &Search, name: &str, exit: IfNone) -> Val {
        let cause = self.cause(format!("`{name}` finds no way to its goal"));
        if self.needs_frontier(search) {
            let (walk, end, cost) = self.explore(search);
            self.unless(end, |l| l.absent(exit, cause));
            self.make([walk], |rt, [walk]| rt.return_route(walk));
            let [length, path, cells] = [0, 1, 2].map(|word| self.reply(word));
            return Val::from_words([
                self.cell_at(end, Known::Walk).word(),
                length,
                cost,
                path,
                cells,
            ]);
        }
        let (walk, end) = self.breadth_first(search);
        self.unless(end, |l| l.absent(exit, cause));
        let length = self.sub(self.stamp(walk, end), walk.base);
        let path = match self.schema.keeps_paths {
            true => self.make([walk.object, end], |rt, [walk, end]| rt.reach_path(walk, end)),
            false => 0.into(),
        };
        Val::from_words([self.cell_at(end, Known::Walk).word(), length, length, path, 0.into()])
    }

    pub(super) fn open_search(&mut self) -> Walk {
        let object = self.make([], |rt, []| rt.open_search(true));
        let [table, queue, base] =
            [search_record::TABLE, search_record::QUEUE, search_record::BASE]
                .map(|word| self.load(half(object, word)));
        Walk { object, table, queue, base, tail: self.variable(0) }
    }

    pub(super) fn stamp(&self, walk: Walk, slot: Word) -> Word {
        self.load(element(walk.table, slot, Width::U32))
    }

    pub(super) fn enqueue(&self, walk: Walk, slot: Word, stamp: Word) {
        self.store(element(walk.table, slot, Width::U32), stamp);
        self.store(element(walk.queue, walk.tail, Width::U32), slot);
        self.increase(walk.tail, 1);
    }

    /// Goes through the queue as it grows. The label ends that.
    pub(super) fn each_queued(&mut self, walk: Walk, visit: impl FnOnce(&mut Self, Word, Label)) {
        let head = self.variable(0);
        self.repeating(&[], |l| {
            l.looped(Length::Bounded, |l, done| {
                l.jump_unless(l.lt(head, walk.tail), done);
                let slot = l.load(element(walk.queue, head, Width::U32));
                l.increase(head, 1);
                visit(l, slot, done);
            })
        });
    }

    /// Gives the walk, and the slot of the goal that it found or 0.
    fn breadth_first(&mut self, search: &Search) -> (Walk, Word) {
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let walk = self.open_search();
        let parents =
            self.schema.keeps_paths.then(|| self.load(half(walk.object, search_record::PARENTS)));
        let enter = |l: &Self, slot: Word, stamp: Word, parent: Word| {
            l.enqueue(walk, slot, stamp);
            if let Some(parents) = parents {
                l.store(element(parents, slot, Width::U32), parent);
            }
        };
        self.each(&search.from, Pass::reading(20), &mut |l, start| {
            let slot = l.at(search.from.span, |l| l.require_or_error(&start, Known::Walk));
            l.when(l.lt(l.stamp(walk, slot), walk.base), |l| enter(l, slot, walk.base, 0.into()));
        });
        let (end, last_stamp) = (self.variable(0), self.variable(i64::MAX));
        let best = search
            .goal
            .as_ref()
            .filter(|goal| !goal.by.is_empty())
            .map(|goal| self.best(&goal.by, Order::Least));
        self.each_queued(walk, |l, slot, done| {
            let (from, stamp) = (l.cell_at(slot, Known::Walk), l.stamp(walk, slot));
            let (distance, onward) = (l.sub(stamp, walk.base), l.add(stamp, 1));
            l.labelled(|l, next| {
                if let Some(goal) = &search.goal {
                    if best.is_some() {
                        l.jump_if(l.lt(last_stamp, stamp), done);
                    }
                    l.at_goal(goal, &from, distance, |l, keys, worse| {
                        if let Some(best) = &best {
                            l.improve(best, &keys, worse);
                        }
                        l.set(end, slot);
                        l.set(last_stamp, stamp);
                        l.jump(if best.is_some() { next } else { done });
                    });
                    if best.is_some() {
                        l.jump_if(end, next);
                    }
                }
                if let Some(limit) = within {
                    l.jump_unless(
                        l.lt(distance, limit),
                        if search.goal.is_some() { next } else { done },
                    );
                }
                let is_new = |l: &mut Self, to, seen| {
                    l.jump_unless(l.lt(l.stamp(walk, to), walk.base), seen)
                };
                for step in &search.steps {
                    l.each_target(step, &from, &is_new, &mut |l, to, skip| {
                        if let Some(arrival) = step.arrival {
                            l.fix(arrival, Val::of(l.add(distance, 1)));
                        }
                        l.test_step(step, skip);
                        l.run_step(step, skip);
                        enter(l, to, onward, slot);
                    });
                }
            });
        });
        self.store(half(walk.object, search_record::LENGTH), walk.tail);
        self.observe_walk(walk.object);
        (walk, end.into())
    }

    /// Lowers what happens if a cell is a goal, given its keys and a label that goes on.
    pub(super) fn at_goal(
        &mut self,
        goal: &Goal,
        cell: &Val,
        distance: Word,
        found: impl FnOnce(&mut Self, Val, Label),
    ) {
        self.labelled(|l, onward| {
            l.scoped(|l| {
                l.fix(goal.cell, cell.clone());
                if let Some(arrival) = goal.arrival {
                    l.fix(arrival, Val::of(distance));
                }
                l.branch(&goal.when, false, onward);
                let keys = l.arguments(&goal.by, false);
                l.observe_goal(goal, cell, &keys);
                found(l, Val::joined(&keys), onward);
            });
        });
    }
}
