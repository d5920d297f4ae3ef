//! Searches that carry values or have costs. The runtime's frontier keeps their states, and hands
//! them out cheapest first.

use crate::ir::{Label, Reg, Structured, Width, Word, element};
use crate::lower::Lowerer;
use crate::lower::emit::{Best, Known, Loops, Order, TripCount, Val, extra_result};
use crate::program::{Goal, Search, Step, Type};
use crate::runtime::query::FrontierOptions;

/// A search that is being lowered.
#[derive(Clone, Copy)]
struct Frontier<'a> {
    search: &'a Search,
    options: FrontierOptions,
    record: Word,
    /// An entry of a table of seen slots counts only if it is at least this.
    base: Word,
    within: Option<Word>,
    /// The slot of the best goal so far, or 0, and its cost.
    end: Reg,
    least: Reg,
}

/// The state that is being left.
struct Current {
    cell: Val,
    slot: Word,
    cost: Word,
    /// The table of the slots that have been seen with the same carried values. It is 0 where only
    /// the runtime can tell.
    seen: Word,
}

impl Lowerer<'_> {
    /// Gives its record, the slot of the goal that it found or 0, and the cost of that.
    pub(super) fn search_frontier(&mut self, search: &Search) -> (Word, Word, Word) {
        let it = self.open_frontier(search, &self.carried_type(search));
        let goal = search.goal.as_ref().map(|goal| {
            (goal, self.values.new_best(goal.by.iter().map(|key| &key.ty), Order::Least))
        });
        let visit_next = |l: &mut Self, done| {
            let current = l.next_state(it, done);
            if let Some((goal, best)) = &goal {
                l.test_goal(it, &current, goal, best, done);
            }
            // Without costs, a step from here would end beyond the goal or the limit.
            let is_at_limit = it.within.map_or(0.into(), |limit| l.ir.le(limit, current.cost));
            let is_settled =
                if it.options.weighted { 0.into() } else { l.ir.or(it.end, is_at_limit) };
            l.unless(is_settled, |l| {
                search.steps.iter().for_each(|step| l.expand(it, &current, step))
            });
        };
        self.in_loop(&[], |l| {
            l.emit_loop(TripCount::Unbounded, |l, done| l.scoped(|l| visit_next(l, done)))
        });
        self.observe_search(it.record);
        (it.record, it.end.into(), it.least.into())
    }

    /// Makes a frontier that holds the starts.
    fn open_frontier<'a>(&mut self, search: &'a Search, carried: &Type) -> Frontier<'a> {
        let options = FrontierOptions {
            carried: (!search.carry.is_empty())
                .then(|| self.values.item_layout(&Type::Set(carried.clone().into()))),
            weighted: search.has_costs(),
            keeps_ties: search.goal.is_some() && self.program.uses.route_cells,
            gives_reach: search.goal.is_none() || self.is_tracing(),
        };
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let record =
            self.ir.call_allocating("open_frontier", [], move |rt, []| rt.open_frontier(options));
        let base = extra_result(self.ir, 0);
        self.each_start(search, &|l, slot, carried| {
            l.offer_state(&Val::joined([&Val::from_words([record, slot, 0.into()]), carried]))
        });
        let (end, least) = (self.ir.variable(0), self.ir.variable(i64::MAX));
        Frontier { search, options, record, base, within, end, least }
    }

    /// Takes the cheapest state and binds what it carries, or jumps if there is none.
    fn next_state(&mut self, it: Frontier<'_>, done: Label) -> Current {
        let slot =
            self.ir.call_runtime("next_state", [it.record], |rt, [record]| rt.next_state(record));
        self.ir.jump_unless(slot, done);
        let [cost, values, seen] = [0, 1, 2].map(|word| extra_result(self.ir, word));
        self.bind_carried(it.search, values);
        Current { cell: self.world.cell_at(slot, Known::Walkable), slot, cost, seen }
    }

    /// Records the state if it is the best goal so far, or ties with that. It jumps to `done` once
    /// no later state can matter.
    fn test_goal(
        &mut self,
        it: Frontier<'_>,
        current: &Current,
        goal: &Goal,
        best: &Best,
        done: Label,
    ) {
        self.ir.jump_if(self.ir.lt(it.least, current.cost), done);
        self.at_goal(goal, &current.cell, current.cost, |l, keys, onward| {
            l.or_else(
                |l, no_better| {
                    l.values.update_best(best, &keys, no_better);
                    l.ir.call_infallible("note_goal", [it.record], |rt, [record]| {
                        rt.note_goal(record, true)
                    });
                    l.ir.set(it.end, current.slot);
                    l.ir.set(it.least, current.cost);
                },
                |l| {
                    let ties = l.values.ties_with_best(best, &keys);
                    l.ir.jump_unless(ties, onward);
                    l.ir.call_infallible("note_goal", [it.record], |rt, [record]| {
                        rt.note_goal(record, false)
                    });
                },
            );
            if goal.by.is_empty() && !it.options.keeps_ties {
                l.ir.jump(done);
            }
        });
    }

    /// Offers the frontier each state that a step leads to.
    fn expand(&mut self, it: Frontier<'_>, current: &Current, step: &Step) {
        let keeps_carried = self.program.effects_of(&step.body).writes.is_empty();
        // With costs or ties, a state that has been seen may yet be bettered.
        let is_final = keeps_carried && !it.options.weighted && !it.options.keeps_ties;
        let seen = if is_final { current.seen } else { 0.into() };
        let is_new = |l: &mut Self, to: Word, skip: Label| {
            l.when(seen, |l| {
                l.ir.jump_unless(l.ir.lt(l.ir.load(element(seen, to, Width::U32)), it.base), skip)
            });
        };
        self.each_target(step, &current.cell, &is_new, &mut |l, to, skip| {
            let total = l.admit_step(step, current.cost, it.within, skip);
            if keeps_carried {
                l.run_step(step, skip);
                l.ir.call_runtime(
                    "offer_step",
                    [it.record, to, total],
                    |rt, [record, slot, cost]| rt.offer_step(record, slot, cost),
                );
            } else {
                let carried = l.carry_through(it.search, step, skip);
                l.offer_state(&Val::joined([&Val::from_words([it.record, to, total]), &carried]));
            }
        });
    }

    /// The arguments are the walk, the slot, the cost and what is carried.
    fn offer_state(&mut self, arguments: &Val) {
        self.ir.call_variadic("offer_state", &arguments.words, |rt, words| {
            rt.offer_state(words[0], words[1], words[2], &words[3..])
        });
    }
}
