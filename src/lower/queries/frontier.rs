//! Searches that carry values or have costs. The runtime's frontier hands out their states in
//! batches, the cheapest first.

use std::cell::Cell;

use super::offers::{Frontier, Offer, Plane};
use crate::ir::{Label, Reg, Structured, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Best, Binding, Known, Loops, Order, TripCount, Val, extra_result};
use crate::program::{Goal, LocalId, Search, Step, Type};
use crate::runtime::query::layout::{FrontierOptions, header, offer, plane};

/// A search that is being lowered.
#[derive(Clone, Copy)]
struct Exploration<'a> {
    search: &'a Search,
    variables: &'a [(LocalId, Binding)],
    frontier: Frontier,
    within: Option<Word>,
    /// The address of the next offer of the batch, and that of the batch's end.
    next: Reg,
    batch_end: Reg,
    /// The slot of the best goal so far, or 0, and the cost and the length of the way to it.
    end: Reg,
    least: Reg,
    length: Reg,
}

impl Exploration<'_> {
    /// Whether a goal may be followed by another that matters.
    fn outlasts_goal(self) -> bool {
        let has_keys = |goal: &Goal| !goal.by.is_empty();
        self.frontier.options.keeps_ties || self.search.goal.as_ref().is_some_and(has_keys)
    }
}

/// The state that is being left.
struct Current {
    cell: Val,
    slot: Word,
    plane: Plane,
    node: Word,
    cost: Word,
    length: Word,
}

/// What a search has found.
pub(super) struct Found {
    /// It has one only if it has no goal, or is traced.
    pub record: Word,
    /// The slot of the goal, or 0.
    pub end: Word,
    /// The members of the route that follow its end.
    pub route: [Word; 4],
}

impl Lowerer<'_> {
    pub(super) fn search_frontier(&mut self, search: &Search) -> Found {
        let variables = self.carry_variables(search);
        let it = self.start_exploration(search, &variables);
        let goal = search.goal.as_ref().map(|goal| {
            (goal, self.values.new_best(goal.by.iter().map(|key| &key.ty), Order::Least))
        });
        let visit_next = |l: &mut Self, done| {
            let current = l.next_state(it, done);
            l.observe_state(search, current.node, current.plane.at);
            if let Some((goal, best)) = &goal {
                l.test_goal(it, &current, goal, best, done);
            }
            l.block(|l, settled| {
                // Without costs, a step from here would end beyond the goal or the limit.
                if !it.frontier.options.weighted {
                    if it.outlasts_goal() {
                        l.ir.jump_if(it.end, settled);
                    }
                    if let Some(limit) = it.within {
                        l.ir.jump_if(l.ir.le(limit, current.cost), settled);
                    }
                }
                search.steps.iter().for_each(|step| l.expand(it, &current, step));
            });
        };
        self.in_loop(&[], |l| {
            l.emit_loop(TripCount::Unbounded, |l, done| l.scoped(|l| visit_next(l, done)))
        });
        self.observe_route(search);
        let record = self.ir.call_allocating("finish_search", [it.next.into()], |rt, [taken]| {
            rt.finish_search(taken)
        });
        let [path, cells] = [0, 1].map(|word| extra_result(self.ir, word));
        self.observe_search(record);
        Found {
            record,
            end: it.end.into(),
            route: [it.length.into(), it.least.into(), path, cells],
        }
    }

    /// Opens a frontier, and offers it the starts.
    fn start_exploration<'a>(
        &mut self,
        search: &'a Search,
        variables: &'a [(LocalId, Binding)],
    ) -> Exploration<'a> {
        let carried = Type::Set(self.carried_type(search).into());
        let keeps_ties = search.goal.is_some() && self.program.uses.route_cells;
        let options = FrontierOptions {
            carried: (!search.carry.is_empty()).then(|| self.values.item_layout(&carried)),
            weighted: search.has_costs(),
            keeps_parents: keeps_ties || self.schema().keeps_paths,
            keeps_ties,
            gives_reach: search.goal.is_none() || self.is_tracing(),
        };
        let within = search.within.as_ref().map(|limit| self.word(limit));
        let at =
            self.ir.call_allocating("open_frontier", [], move |rt, []| rt.open_frontier(options));
        let frontier = self.opened_frontier(options, at);
        self.each_start(search, &|l, slot, carried| {
            let plane = l.plane_of(frontier, carried);
            let start = Offer { slot, plane, cost: 0.into(), length: 0.into(), parent: None };
            let entry = l.entry_of(frontier, plane, slot);
            l.block(|l, skip| l.offer(frontier, entry, start, skip));
        });
        let [next, batch_end, end, least, length] =
            [0, 0, 0, i64::MAX, 0].map(|first| self.ir.variable(first));
        Exploration { search, variables, frontier, within, next, batch_end, end, least, length }
    }

    /// Takes the cheapest state and binds what it carries, or jumps if there is none.
    fn next_state(&mut self, it: Exploration<'_>, done: Label) -> Current {
        let (ir, options) = (self.ir, it.frontier.options);
        self.when(ir.eq(it.next, it.batch_end), |_| {
            ir.set(it.next, ir.call_runtime("next_batch", [], |rt, []| rt.next_batch()));
            ir.jump_unless(it.next, done);
            ir.set(it.batch_end, extra_result(ir, 0));
        });
        let load = |offset| ir.load(field_u32(it.next, offset));
        let slot = load(offer::SLOT);
        let plane = it.frontier.only_plane.unwrap_or_else(|| self.plane_at(load(offer::PLANE)));
        let node = if options.has_nodes() { load(offer::NODE) } else { 0.into() };
        let [cost, length] = match options.weighted {
            true => [ir.load(field(it.next, offer::COST)), load(offer::LENGTH)],
            false => [ir.load(field_u32(it.frontier.at, header::DISTANCE)); 2],
        };
        ir.increase(it.next, options.offer_size());
        self.bind_carried(it.search, field(plane.at, plane::VALUES));
        Current { cell: self.world.cell_at(slot, Known::Walkable), slot, plane, node, cost, length }
    }

    /// Records the state if it is the best goal so far, or ties with that. It jumps to `done` once
    /// no later state can matter.
    fn test_goal(
        &mut self,
        it: Exploration<'_>,
        current: &Current,
        goal: &Goal,
        best: &Best,
        done: Label,
    ) {
        if it.outlasts_goal() {
            self.ir.jump_if(self.ir.lt(it.least, current.cost), done);
        }
        let note_goal = |l: &Self, better: bool| {
            if it.frontier.options.keeps_parents {
                l.ir.call_runtime("note_goal", [current.node], move |rt, [node]| {
                    rt.note_goal(node, better)
                });
            }
        };
        self.at_goal(goal, &current.cell, current.cost, |l, keys, onward| {
            l.or_else(
                |l, no_better| {
                    l.values.update_best(best, &keys, no_better);
                    note_goal(l, true);
                    l.ir.set(it.end, current.slot);
                    l.ir.set(it.least, current.cost);
                    l.ir.set(it.length, current.length);
                },
                |l| {
                    let ties = l.values.ties_with_best(best, &keys);
                    l.ir.jump_unless(ties, onward);
                    note_goal(l, false);
                },
            );
            if !it.outlasts_goal() {
                l.ir.jump(done);
            }
        });
    }

    /// Offers the frontier each state that a step leads to.
    fn expand(&mut self, it: Exploration<'_>, current: &Current, step: &Step) {
        let Exploration { frontier, search, .. } = it;
        let keeps_carried = self.program.effects_of(&step.body).writes.is_empty();
        // With costs or ties, a state that has been offered may yet be bettered. In an endless world,
        // looking for it costs more than most tests.
        let looks_first = keeps_carried
            && !(frontier.options.weighted || frontier.options.keeps_ties)
            && !self.program.is_endless();
        let known_entry = Cell::new(None);
        let is_new = |l: &mut Self, slot: Word, skip: Label| {
            if looks_first {
                let entry = l.entry_of(frontier, current.plane, slot);
                l.jump_if_offered(frontier, entry, skip);
                known_entry.set(Some(entry));
            }
        };
        self.each_target(step, &current.cell, &is_new, &mut |l, slot, skip| {
            let cost = l.admit_step(step, current.cost, it.within, skip);
            let plane = if keeps_carried {
                l.run_step(step, skip);
                current.plane
            } else {
                let carried = l.carry_through(search, it.variables, step, skip);
                l.plane_of(frontier, &carried)
            };
            let entry = known_entry.take().unwrap_or_else(|| l.entry_of(frontier, plane, slot));
            let (length, parent) = (l.ir.add(current.length, 1), Some(current.node));
            l.offer(frontier, entry, Offer { slot, plane, cost, length, parent }, skip);
        });
    }
}
