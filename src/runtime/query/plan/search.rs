//! The order in which a plan takes its states, which changes only what it costs.
//!
//! The result is defined breadth first, or by Dijkstra's algorithm if steps have costs, and that
//! keeps every state. A plan that may backtrack goes depth first if its states seldom recur, and
//! turns back to breadth first for good if it finds itself doing much work twice. Either change
//! starts again from the first state, and keeps the best so far. A plan with a goal and a bound goes
//! by A*. Out of order, ties are settled by [`precedes`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::PlanOptions;
use super::ancestors::Ancestors;
use super::best::{BestWay, precedes};
use super::guide::Guide;
use super::rounds::Rounds;
use super::stack::{Sample, Stack, Turn};
use super::states::{Edge, Extent, NodeId, START, States};
use crate::runtime::Fallible;
use crate::runtime::heap::Heap;
use crate::runtime::memory::Memory;

/// The choice that stands for the current state itself. Moves are numbered from 1.
pub(crate) const STAYING: i64 = 0;

/// Depth first is given up once a better way has been found to one state in so many, and to more
/// than a few.
const STATES_PER_REVISIT: u64 = 4;
const FEW_REVISITS: u64 = if cfg!(test) { 4 } else { 256 };

#[derive(Default)]
pub(super) struct Search {
    pub states: States,
    options: PlanOptions,
    /// The most that a way may cost.
    within: i64,
    /// The extent of the states when they held only the start.
    at_start: Extent,
    is_depth_first: bool,
    /// Whether it is breadth first only until it has a sample of its states.
    is_sampling: bool,
    /// Breadth first with costs, the priority queue: a cost, the number of the offer to break ties,
    /// and a node. An entry whose cost is no longer its node's is stale.
    waiting: BinaryHeap<Reverse<(i64, u32, NodeId)>>,
    stack: Stack,
    guide: Guide,
    /// Kept only by A* without costs.
    ancestors: Ancestors,
    rounds: Rounds,
    /// The node that steps are being tried from.
    current: NodeId,
    counts: Counts,
    best: BestWay,
}

/// What has happened since the search last started from the first state.
#[derive(Default)]
struct Counts {
    /// How many nodes have been current.
    work: u64,
    offers: u32,
    /// The offers of no better way to a known state. Depth first, only those from the current node.
    repeats: usize,
    /// The offers of a better way to a state that had been visited.
    revisits: u64,
}

impl Search {
    pub fn open(
        &mut self,
        heap: &mut Heap,
        options: PlanOptions,
        within: i64,
        start: &[u8],
    ) -> Fallible<()> {
        self.states.open(&mut heap.memory, start, options.staged)?;
        (self.options, self.at_start) = (options, self.states.extent(heap));
        self.best.set(None);
        self.is_depth_first = options.starts_depth_first();
        self.is_sampling = options.may_backtrack() && !self.is_depth_first;
        (self.within, self.rounds) = (within, Rounds::default());
        self.restart(heap);
        Ok(())
    }

    fn restart(&mut self, heap: &mut Heap) {
        self.forget(heap, self.at_start);
        self.waiting.clear();
        self.stack.clear();
        self.guide.clear();
        self.ancestors.clear();
        (self.current, self.counts) = (START, Counts::default());
    }

    fn forget(&mut self, heap: &mut Heap, extent: Extent) {
        self.best.copy_from(&self.states);
        self.states.truncate(heap, extent);
    }

    /// Says whether this is the best way to its state that is known.
    pub fn offer(
        &mut self,
        memory: &mut Memory,
        snapshot: &[u8],
        choice: i64,
        cost: i64,
    ) -> Fallible<bool> {
        let length = self.states.length(self.current) + 1;
        let edge = Edge { parent: self.current, length, cost, choice };
        if self.is_depth_first && !self.stack.lists_children() {
            return self.states.add_unlisted(memory, snapshot, edge).map(|()| true);
        }
        let node = match self.states.look_up(snapshot, length) {
            None => self.states.add_sought(memory, edge)?,
            Some(known) if !self.is_better(edge, self.states.edge(known)) => {
                self.counts.repeats += 1;
                return Ok(false);
            }
            // In these cases the node is sure to be still waiting for its visit.
            Some(known)
                if self.is_in_order()
                    || self.is_depth_first && self.states.edge(known).parent == self.current =>
            {
                self.states.reroute(known, edge);
                known
            }
            Some(known) => {
                self.counts.revisits += 1;
                self.states.supersede(known);
                self.states.add_sought(memory, edge)?
            }
        };
        if self.options.is_guided() {
            self.guide.push(memory, cost, cost, node)?;
            if !self.options.weighted {
                self.ancestors.push(memory, &self.states, self.current)?;
            }
        } else if self.options.weighted && !self.is_depth_first {
            memory.charge_heap(&self.waiting)?;
            self.counts.offers += 1;
            self.waiting.push(Reverse((cost, self.counts.offers, node)));
        }
        Ok(true)
    }

    fn is_better(&self, new: Edge, known: Edge) -> bool {
        if new.cost != known.cost || self.is_in_order() || !self.options.compares_ways() {
            new.cost < known.cost
        } else if self.options.weighted {
            precedes(self.states.way(new), self.states.way(known))
        } else {
            self.ancestors.precedes(&self.states, new, known)
        }
    }

    /// Whether it takes the states in the order that defines the result.
    fn is_in_order(&self) -> bool {
        !self.is_depth_first && !self.options.is_guided()
    }

    /// Makes another node the current one, unless the search is over.
    pub fn next(&mut self, heap: &mut Heap) -> Fallible<Option<NodeId>> {
        self.review_order(heap);
        self.current = match self.counts.work {
            0 => START,
            _ => match self.next_of_round(heap) {
                Some(node) => node,
                None if self.start_next_round(heap) => START,
                None => return Ok(None),
            },
        };
        if self.is_depth_first {
            let extent = self.states.extent(heap);
            self.stack.push(&mut heap.memory, extent, self.counts.work)?;
        }
        self.counts.work += 1;
        Ok(Some(self.current))
    }

    fn next_of_round(&mut self, heap: &mut Heap) -> Option<NodeId> {
        if self.is_depth_first {
            let repeats = std::mem::take(&mut self.counts.repeats);
            self.stack.close_offers(self.states.extent(heap), repeats);
            loop {
                match self.stack.turn(self.counts.work) {
                    Turn::Visit(node) => return Some(node),
                    Turn::Forget(extent) => self.forget(heap, extent),
                    Turn::Finish => return None,
                }
            }
        }
        if self.options.is_guided() {
            // Without costs, the states that are as far as the goal have been judged already.
            let last =
                self.best.cost().map(|cost| (cost, cost - i64::from(!self.options.weighted)));
            return self.guide.pop(&self.states, last);
        }
        if !self.options.weighted {
            return Some(self.current + 1).filter(|node| *node < self.states.count());
        }
        let mut waiting = std::iter::from_fn(|| self.waiting.pop());
        let next = waiting.find(|Reverse((cost, _, node))| *cost == self.states.cost(*node));
        next.map(|Reverse((.., node))| node)
    }

    fn start_next_round(&mut self, heap: &mut Heap) -> bool {
        if self.has_goal() || !self.rounds.start_next(self.counts.work) {
            return false;
        }
        if self.rounds.are_wasteful() {
            self.give_up_depth_first();
        }
        self.restart(heap);
        true
    }

    fn review_order(&mut self, heap: &mut Heap) {
        let Counts { work, repeats, revisits, .. } = self.counts;
        if self.is_sampling {
            let extent = self.states.extent(heap);
            let sample = Sample { nodes: extent.nodes as usize, bytes: extent.bytes(), repeats };
            self.is_sampling = !sample.is_full();
            if sample.is_full() && !sample.recurs_often() {
                self.is_depth_first = true;
                if self.options.has_rounds() {
                    self.rounds.start(Some(self.states.cost(self.current)));
                }
                self.restart(heap);
            }
        } else if self.is_depth_first
            && revisits > FEW_REVISITS + work / STATES_PER_REVISIT
            && !self.has_goal()
        {
            self.give_up_depth_first();
            self.restart(heap);
        }
    }

    fn give_up_depth_first(&mut self) {
        self.is_depth_first = false;
        self.rounds.start(None);
    }

    /// Whether it looks only for a goal, and has found one.
    fn has_goal(&self) -> bool {
        !self.options.has_objective && self.best.cost().is_some()
    }

    /// Whether to go on now with a way that will cost at least this much more than the current one.
    pub fn affords(&mut self, memory: &mut Memory, more: i64) -> Fallible<bool> {
        let cost = self.states.cost(self.current);
        let estimate = cost.saturating_add(more);
        if estimate > self.within {
            return Ok(false);
        }
        if self.options.is_guided() && !self.guide.is_due(estimate) {
            return self.guide.push(memory, estimate, cost, self.current).map(|()| false);
        }
        Ok(self.rounds.affords(estimate))
    }

    /// The last move of the way to a state that is judged. With costs that is the current state.
    fn edge_of(&self, choice: i64) -> Edge {
        let own = self.states.edge(self.current);
        match choice {
            STAYING => own,
            _ => Edge { parent: self.current, length: own.length + 1, cost: own.cost + 1, choice },
        }
    }

    pub fn wins_tie(&mut self, choice: i64) -> bool {
        let edge = self.edge_of(choice);
        match self.best.cost() {
            Some(cost) if cost == edge.cost && self.options.compares_ways() => {
                precedes(self.states.way(edge), self.best.copy_from(&self.states).iter().copied())
            }
            best => best.is_none_or(|cost| edge.cost < cost),
        }
    }

    pub fn may_win_tie(&self) -> bool {
        let least = self.states.cost(self.current) + i64::from(!self.options.weighted);
        (self.best.cost())
            .is_none_or(|cost| least < cost || least == cost && self.options.compares_ways())
    }

    /// Says whether no other state can be better.
    pub fn note_best(&mut self, choice: i64) -> bool {
        let edge = self.edge_of(choice);
        self.best.set(Some(edge));
        self.has_goal() && (self.is_in_order() || !self.options.compares_ways() || edge.length == 0)
    }

    pub fn best_choice(&mut self, moves: usize) -> i64 {
        let way = self.best.copy_from(&self.states);
        way[way.len() - 1 - moves].choice
    }
}
