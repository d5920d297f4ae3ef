//! The frontier of a search that carries values, has costs, or must know all its best paths. With
//! costs this is Dijkstra's algorithm, and without them a breadth-first search.
//!
//! A state is a slot and a plane, which is the number of one distinct tuple of carried values. Each
//! state that has been offered has a [`Node`].

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::search_record;
use crate::diagnostic::Diagnostic;
use crate::runtime::heap::Handle;
use crate::runtime::memory::{Memory, size_of_items};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime, U32_SIZE};

/// Each plane gets a table by slot, until those tables have this many entries in all. Later planes
/// share a hash table, as do all in an endless world.
const DENSE_ENTRIES: i64 = 16 << 20;
const NO_NODE: u32 = u32::MAX;

/// What a search needs of its frontier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontierOptions {
    /// The layout of a set of the carried values, if there are any.
    pub carried: Option<LayoutId>,
    /// Whether steps have costs.
    pub weighted: bool,
    /// Whether every best path to a state is kept, and not only the preferred one.
    pub keeps_ties: bool,
    /// Whether the result is a reach, so that the search record's own tables must be filled.
    pub gives_reach: bool,
}

#[derive(Clone, Copy)]
struct Node {
    slot: u32,
    plane: u32,
    parent: u32,
    /// The number of steps from a start.
    length: u32,
}

#[derive(Default)]
pub(super) struct Frontier {
    options: Option<FrontierOptions>,
    nodes: Vec<Node>,
    /// With costs, the least known cost of each node.
    costs: Vec<i64>,
    /// With costs, the priority queue: a cost, the number of the offer to break ties, and a node.
    /// An entry whose cost is no longer its node's is stale.
    waiting: BinaryHeap<Reverse<(i64, u32, u32)>>,
    offers: u32,
    /// Without costs, nodes are expanded in the order in which they were made, and this is the
    /// next.
    cursor: usize,
    /// The node that is being expanded, or `NO_NODE` while the starts are offered.
    current: u32,
    /// The set of the tuples of carried values. It is never sorted, so an index into it is a plane.
    values: Handle,
    /// For each dense plane, the address of 32 bits for each slot: `base` plus the number of its
    /// node. A smaller entry is left from an earlier search, so the tables need no clearing.
    tables: Vec<Addr>,
    base: u32,
    /// The node of each plane and slot, for the planes that have no table.
    sparse: HashMap<(u32, u32), u32>,
    /// A node, another parent of it, and the cost by that parent.
    ties: Vec<(u32, u32, i64)>,
    /// The nodes of the best goals so far.
    goals: Vec<u32>,
    /// For each cell of the reach in order, the first node that was expanded on it.
    firsts: Vec<u32>,
}

impl Frontier {
    #[inline]
    fn is_weighted(&self) -> bool {
        self.options.is_some_and(|it| it.weighted)
    }

    #[inline]
    pub(super) fn cost(&self, node: u32) -> i64 {
        self.costs.get(node as usize).copied().unwrap_or(self.nodes[node as usize].length.into())
    }

    /// The node of a state. If it has none, the state is entered under the next node's number, and
    /// the caller must push that node.
    #[inline(always)]
    fn find(&mut self, memory: &mut Memory, plane: u32, slot: Slot) -> Fallible<Option<u32>> {
        let next = self.nodes.len() as u32;
        let Some(table) = self.tables.get(plane as usize) else {
            memory.charge_table::<((u32, u32), u32)>(self.sparse.len(), self.sparse.capacity())?;
            return Ok(Some(*self.sparse.entry((plane, slot as u32)).or_insert(next))
                .filter(|node| *node != next));
        };
        let known = (memory.u32_at(table + slot * U32_SIZE) as u32).checked_sub(self.base);
        if known.is_none() {
            memory.set_u32(table + slot * U32_SIZE, (self.base + next).into());
        }
        Ok(known)
    }

    /// Relaxes the edge from the current node to a state.
    #[inline]
    fn offer(&mut self, memory: &mut Memory, plane: u32, slot: Slot, cost: i64) -> Fallible<()> {
        let length = self.nodes.get(self.current as usize).map_or(0, |parent| parent.length + 1);
        let new = Node { slot: slot as u32, plane, parent: self.current, length };
        let node = match self.find(memory, plane, slot)? {
            None => {
                memory.reserve(&mut self.nodes, 1)?;
                self.nodes.push(new);
                if !self.is_weighted() {
                    return Ok(());
                }
                memory.reserve(&mut self.costs, 1)?;
                self.costs.push(cost);
                self.nodes.len() as u32 - 1
            }
            Some(node) if cost < self.cost(node) => {
                (self.nodes[node as usize], self.costs[node as usize]) = (new, cost);
                node
            }
            Some(node) => {
                let keeps_ties = self.options.is_some_and(|it| it.keeps_ties);
                if keeps_ties && cost == self.cost(node) && self.current != NO_NODE {
                    memory.reserve(&mut self.ties, 1)?;
                    self.ties.push((node, self.current, cost));
                }
                return Ok(());
            }
        };
        memory.charge_heap(&self.waiting)?;
        self.offers += 1;
        self.waiting.push(Reverse((cost, self.offers, node)));
        Ok(())
    }

    #[inline]
    fn next(&mut self) -> Option<u32> {
        if !self.is_weighted() {
            self.cursor += 1;
            return (self.cursor <= self.nodes.len()).then_some(self.cursor as u32 - 1);
        }
        loop {
            let Reverse((cost, _, node)) = self.waiting.pop()?;
            if cost == self.costs[node as usize] {
                return Some(node);
            }
        }
    }

    /// The node by which the preferred path reaches this one, unless this is a start.
    pub(super) fn parent(&self, node: u32) -> Option<u32> {
        Some(self.nodes[node as usize].parent).filter(|parent| *parent != NO_NODE)
    }

    pub(super) fn slot(&self, node: u32) -> Slot {
        self.nodes[node as usize].slot.into()
    }

    pub(super) fn length(&self, node: u32) -> i64 {
        self.nodes[node as usize].length.into()
    }

    /// The first node on the cell that has this index in the reach.
    pub(super) fn first_node(&self, index: i64) -> u32 {
        self.firsts[index as usize]
    }
}

impl Runtime {
    #[inline]
    pub(super) fn frontier_index(&self, search: Handle) -> usize {
        self.word(search + search_record::FRONTIER) as usize - 1
    }

    pub(super) fn frontier(&self, search: Handle) -> &Frontier {
        &self.queries.frontiers[self.frontier_index(search)]
    }

    /// Starts a search with an empty frontier, and gives its record as a temporary. The extra
    /// result is the `base` of its tables.
    pub fn open_frontier(&mut self, options: FrontierOptions) -> Fallible<Handle> {
        let search = self.open_search(options.gives_reach)?;
        if self.word(search + search_record::FRONTIER) == 0 {
            self.heap.memory.reserve(&mut self.queries.frontiers, 1)?;
            self.queries.frontiers.push(Frontier { base: 1, ..Frontier::default() });
            self.set_word(search + search_record::FRONTIER, self.queries.frontiers.len() as i64);
        }
        self.set_word(search + search_record::USES_FRONTIER, 1);
        let values = options.carried.map_or(Ok(0), |layout| self.heap.create(layout, 0))?;
        let index = self.frontier_index(search);
        let it = &mut self.queries.frontiers[index];
        it.base += it.nodes.len() as u32;
        if it.base > u32::MAX / 2 {
            it.base = 1;
            for table in &it.tables {
                self.heap
                    .memory
                    .bytes_mut(*table, self.board.slots as usize * size_of::<u32>())
                    .fill(0);
            }
        }
        (it.options, it.values, it.current, it.cursor, it.offers) =
            (Some(options), values, NO_NODE, 0, 0);
        it.nodes.clear();
        it.costs.clear();
        it.waiting.clear();
        it.sparse.clear();
        it.ties.clear();
        it.goals.clear();
        it.firsts.clear();
        let base = it.base.into();
        self.return_extra(&[base]);
        Ok(search)
    }

    /// Offers a state that follows the current one and carries the same values.
    #[inline]
    pub fn offer_step(&mut self, search: Handle, slot: Slot, cost: i64) -> Fallible<()> {
        let index = self.frontier_index(search);
        let it = &mut self.queries.frontiers[index];
        it.offer(&mut self.heap.memory, it.nodes[it.current as usize].plane, slot, cost)
    }

    /// Offers a start, or a state that follows the current one.
    #[inline]
    pub fn offer_state(
        &mut self,
        search: Handle,
        slot: Slot,
        cost: i64,
        carried: &[i64],
    ) -> Fallible<()> {
        let index = self.frontier_index(search);
        let plane = self.plane_of(index, carried)?;
        self.queries.frontiers[index].offer(&mut self.heap.memory, plane, slot, cost)
    }

    /// The number of a state, for a search that takes its states in an order of its own. They are
    /// numbered from 0, as they are first met.
    #[inline]
    pub(super) fn number_state(
        &mut self,
        search: Handle,
        slot: Slot,
        carried: &[i64],
    ) -> Fallible<u32> {
        let index = self.frontier_index(search);
        let plane = self.plane_of(index, carried)?;
        let (it, memory) = (&mut self.queries.frontiers[index], &mut self.heap.memory);
        if let Some(node) = it.find(memory, plane, slot)? {
            return Ok(node);
        }
        memory
            .push(&mut it.nodes, Node { slot: slot as u32, plane, parent: NO_NODE, length: 0 })?;
        Ok(it.nodes.len() as u32 - 1)
    }

    /// The slot of the state with this number, and the address of what it carries.
    pub(super) fn numbered_state(&self, search: Handle, node: u32) -> [i64; 2] {
        let it = self.frontier(search);
        [it.slot(node), self.heap.item_at(it.values, it.nodes[node as usize].plane.into())]
    }

    /// The plane of some carried values in the frontier with this index. It may be a new one.
    #[inline(always)]
    fn plane_of(&mut self, index: usize, carried: &[i64]) -> Fallible<u32> {
        let it = &mut self.queries.frontiers[index];
        let plane = if carried.is_empty() { 0 } else { self.heap.place_of(it.values, carried)? };
        let is_dense = plane * self.board.slots < DENSE_ENTRIES && !self.board.is_endless;
        if plane == it.tables.len() as i64 && is_dense {
            self.heap.memory.reserve(&mut it.tables, 1)?;
            it.tables
                .push(self.heap.memory.zeroed(size_of_items(self.board.slots, size_of::<u32>()))?);
        }
        Ok(plane as u32)
    }

    /// Makes the nearest waiting state the current one, and gives its slot, or 0 if there is none.
    /// The extra results are its cost, the address of what it carries, and its plane's table or 0.
    #[inline]
    pub fn next_state(&mut self, search: Handle) -> Fallible<Slot> {
        let index = self.frontier_index(search);
        let it = &mut self.queries.frontiers[index];
        let Some(node) = it.next() else { return Ok(0) };
        it.current = node;
        let (Node { slot, plane, .. }, cost) = (it.nodes[node as usize], it.cost(node));
        let table = it.tables.get(plane as usize).copied().unwrap_or(0);
        let (slot, carried) = (Slot::from(slot), self.heap.item_at(it.values, plane.into()));
        if it.options.is_some_and(|it| it.gives_reach) && self.table_entry(search, slot).is_none() {
            let (memory, firsts) =
                (&mut self.heap.memory, &mut self.queries.frontiers[index].firsts);
            let place = firsts.len() as i64;
            memory.reserve(firsts, 1)?;
            firsts.push(node);
            memory.set_u32(
                memory.u32_at(search + search_record::TABLE) + slot * U32_SIZE,
                memory.u32_at(search + search_record::BASE) + place,
            );
            memory.set_u32(memory.u32_at(search + search_record::QUEUE) + place * U32_SIZE, slot);
            memory.set_u32(search + search_record::LENGTH, place + 1);
            memory.set_word(search + search_record::DEPTH, cost);
        }
        self.return_extra(&[cost, carried, table]);
        Ok(slot)
    }

    /// Notes that the current state is a goal: `better` than all so far, or else as good as the
    /// best.
    pub fn note_goal(&mut self, search: Handle, better: bool) {
        let index = self.frontier_index(search);
        let it = &mut self.queries.frontiers[index];
        if better {
            it.goals.clear();
        }
        it.goals.push(it.current);
    }

    /// Leaves the route to the best goal as extra results: its length, its path and its cells. The
    /// last two are 0 if the program never uses them.
    pub fn return_route(&mut self, search: Handle) -> Fallible<()> {
        let (it, uses) = (self.frontier(search), self.schema.program.uses);
        let (goal, length) = (it.goals[0], it.length(it.goals[0]));
        let path = if self.schema.keeps_paths { self.path_to(search, goal, length)? } else { 0 };
        let cells = if uses.route_cells { self.best_cells(search)? } else { 0 };
        self.return_extra(&[length, path, cells]);
        Ok(())
    }

    /// The cells on any best path to any best goal, in reading order.
    fn best_cells(&mut self, search: Handle) -> Fallible<Handle> {
        let it = self.frontier(search);
        // Each node may give a cell and each tie a reference, and either may wait on the stack.
        self.heap.memory.afford((it.nodes.len() + it.ties.len()) * size_of::<(i64, u32)>())?;
        let mut ties: Vec<_> =
            it.ties.iter().filter(|(node, _, cost)| *cost == it.cost(*node)).collect();
        ties.sort_unstable();
        let (mut seen, mut stack, mut cells) =
            (vec![false; it.nodes.len()], it.goals.clone(), Vec::new());
        while let Some(node) = stack.pop() {
            if node != NO_NODE && !std::mem::replace(&mut seen[node as usize], true) {
                cells.push(self.cell_of(it.slot(node)));
                stack.push(it.nodes[node as usize].parent);
                let own = &ties[ties.partition_point(|tie| tie.0 < node)..];
                stack.extend(own.iter().take_while(|tie| tie.0 == node).map(|tie| tie.1));
            }
        }
        cells.sort_unstable();
        cells.dedup();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }

    pub fn negative_cost(cost: i64) -> Diagnostic {
        Diagnostic::error("negative-cost", format!("a step cannot cost {cost}"))
            .help("the cheapest way can be found only where no cost is below zero")
    }
}
