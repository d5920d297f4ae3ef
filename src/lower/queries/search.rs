//! Searches, and the plain breadth-first search for those whose state is just a cell and whose
//! steps all cost the same.

use super::frontier::Found;
use super::tables::SearchTables;
use crate::ir::{Structured, Width, Word, element, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Known, Order, Val};
use crate::lower::iteration::Pass;
use crate::program::Search;
use crate::runtime::query::search_record;

/// The weight of finding a start's slot and queueing it.
const START_WEIGHT: u32 = 20;

impl Lowerer<'_> {
    /// Whether a search needs the runtime's frontier.
    pub(super) fn needs_frontier(&self, search: &Search) -> bool {
        !search.carry.is_empty()
            || search.has_costs()
            || (search.goal.is_some() && self.program.uses.route_cells)
    }

    /// The result of a search with no goal.
    pub fn reach(&mut self, search: &Search) -> Val {
        let tables = if self.needs_frontier(search) {
            self.search_frontier(search).record
        } else {
            self.flood(search)
        };
        if self.program.uses.compared_reaches {
            self.ir.call_runtime("make_reach_comparable", [tables], |rt, [tables]| {
                rt.make_reach_comparable(tables)
            });
        }
        Val::of(tables)
    }

    /// A breadth-first search with no goal. Gives its record.
    fn flood(&mut self, search: &Search) -> Word {
        let (tables, _) = self.breadth_first(search);
        self.when(tables.tail, |l| {
            let last = l.ir.load(element(tables.queue(l.ir), l.ir.sub(tables.tail, 1), Width::U32));
            l.ir.store(
                field(tables.object, search_record::DEPTH),
                l.ir.sub(tables.stamp(l.ir, last), tables.base),
            );
        });
        self.ir.store(field_u32(tables.object, search_record::IS_FINISHED), 1);
        tables.object
    }

    /// The result of a search with a goal, whose members are `ROUTE_MEMBERS`. If the goal is not
    /// reached, it takes the exit.
    pub fn route(&mut self, search: &Search, name: &str, exit: IfNone) -> Val {
        let cause = self.cause(format!("`{name}` finds no way to its goal"));
        if self.needs_frontier(search) {
            let Found { end, route, .. } = self.search_frontier(search);
            self.unless(end, |l| l.exit_with_none(exit, cause));
            let end = self.world.cell_at(end, Known::Walkable).word();
            return Val::from_words([end].into_iter().chain(route));
        }
        let (tables, end) = self.breadth_first(search);
        self.unless(end, |l| l.exit_with_none(exit, cause));
        let length = self.ir.sub(tables.stamp(self.ir, end), tables.base);
        let path = match self.schema().keeps_paths {
            true => {
                self.ir.call_allocating("reach_path", [tables.object, end], |rt, [tables, end]| {
                    rt.reach_path(tables, end)
                })
            }
            false => 0.into(),
        };
        Val::from_words([
            self.world.cell_at(end, Known::Walkable).word(),
            length,
            length,
            path,
            0.into(),
        ])
    }

    /// Gives its tables, and the slot of the goal that it found or 0. A goal with `by` is chosen
    /// among all those at the least distance, so the queue is then read to the end of that
    /// distance.
    fn breadth_first(&mut self, search: &Search) -> (SearchTables, Word) {
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let tables = SearchTables::open(self.ir, self.program);
        let load_parents = |l: &Self| l.ir.load(field_u32(tables.object, search_record::PARENTS));
        let parents = self.schema().keeps_paths.then(|| load_parents(self));
        let enter = |l: &Self, slot: Word, stamp: Word, parent: Word| {
            tables.enqueue(l.ir, slot, stamp);
            if let Some(parents) = parents {
                let parents = if l.program.is_endless() { load_parents(l) } else { parents };
                l.ir.store(element(parents, slot, Width::U32), parent);
            }
        };
        self.each(&search.from, Pass::reading(START_WEIGHT), &mut |l, start| {
            let slot = l.at(search.from.span, |l| l.world.slot_or_error(&start, Known::Walkable));
            l.when(tables.is_unreached(l.ir, slot), |l| enter(l, slot, tables.base, 0.into()));
        });
        let (end, last_stamp) = (self.ir.variable(0), self.ir.variable(i64::MAX));
        let best = search
            .goal
            .as_ref()
            .filter(|goal| !goal.by.is_empty())
            .map(|goal| self.values.new_best(goal.by.iter().map(|key| &key.ty), Order::Least));
        self.each_queued(tables, |l, slot, done| {
            let (from, stamp) = (l.world.cell_at(slot, Known::Walkable), tables.stamp(l.ir, slot));
            let (distance, onward) = (l.ir.sub(stamp, tables.base), l.ir.add(stamp, 1));
            l.block(|l, next| {
                if let Some(goal) = &search.goal {
                    if best.is_some() {
                        l.ir.jump_if(l.ir.lt(last_stamp, stamp), done);
                    }
                    l.at_goal(goal, &from, distance, |l, keys, worse| {
                        if let Some(best) = &best {
                            l.values.update_best(best, &keys, worse);
                        }
                        l.ir.set(end, slot);
                        l.ir.set(last_stamp, stamp);
                        l.ir.jump(if best.is_some() { next } else { done });
                    });
                    if best.is_some() {
                        l.ir.jump_if(end, next);
                    }
                }
                if let Some(limit) = within {
                    l.ir.jump_unless(
                        l.ir.lt(distance, limit),
                        if search.goal.is_some() { next } else { done },
                    );
                }
                let is_new =
                    |l: &mut Self, to, seen| l.ir.jump_unless(tables.is_unreached(l.ir, to), seen);
                for step in &search.steps {
                    l.each_target(step, &from, &is_new, &mut |l, to, skip| {
                        if let Some(arrival) = step.arrival {
                            l.bind_fixed(arrival, Val::of(l.ir.add(distance, 1)));
                        }
                        l.test_step(step, skip);
                        l.run_step(step, skip);
                        enter(l, to, onward, slot);
                    });
                }
            });
        });
        self.ir.store(field_u32(tables.object, search_record::LENGTH), tables.tail);
        self.observe_search(tables.object);
        (tables, end.into())
    }
}
