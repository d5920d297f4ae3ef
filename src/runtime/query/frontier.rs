//! The frontier of a search that carries values, has costs, or must know all its best ways.
//!
//! A state is a slot and a plane, which is the number of one distinct set of carried values.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use foldhash::HashMap;

use super::search_record;
use crate::diagnostic::Diagnostic;
use crate::runtime::heap::Handle;
use crate::runtime::memory::Memory;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// Planes get tables until those have this many entries in all. Later ones share a hash table.
const DENSE_ENTRIES: i64 = 16 << 20;
const NO_NODE: u32 = u32::MAX;

/// What a search needs of its frontier.
#[derive(Clone, Copy, Debug)]
pub(crate) struct FrontierOptions {
    /// The layout of a set of the carried values, if there are any.
    pub carried: Option<LayoutId>,
    pub weighted: bool,
    /// Whether every best way to a state is kept, and not only the preferred one.
    pub keeps_ties: bool,
    pub gives_reach: bool,
}

#[derive(Clone, Copy)]
struct Node {
    slot: u32,
    plane: u32,
    parent: u32,
    length: u32,
}

#[derive(Default)]
pub(super) struct Frontier {
    exploration: Option<FrontierOptions>,
    nodes: Vec<Node>,
    /// With costs: that of each node, and the nodes in waiting by cost and then by age.
    costs: Vec<i64>,
    waiting: BinaryHeap<Reverse<(i64, u32, u32)>>,
    offers: u32,
    /// Without: the next node.
    cursor: usize,
    current: u32,
    /// The set of carried values. It is never put in order, so a value keeps its place.
    values: Handle,
    /// For each dense plane, 32 bits a slot: `base` plus the number of its node, or less.
    tables: Vec<Addr>,
    base: u32,
    sparse: HashMap<(u32, u32), u32>,
    /// A node, another parent of it, and the cost by that parent.
    ties: Vec<(u32, u32, i64)>,
    goals: Vec<u32>,
    /// The first node on each cell of the reach.
    firsts: Vec<u32>,
}

impl Frontier {
    fn is_weighted(&self) -> bool {
        self.exploration.is_some_and(|it| it.weighted)
    }

    #[inline]
    fn cost(&self, node: u32) -> i64 {
        self.costs.get(node as usize).copied().unwrap_or(self.nodes[node as usize].length.into())
    }

    /// The node of a state. If it has none, it is given the next number.
    #[inline]
    fn find(&mut self, memory: &mut Memory, plane: u32, slot: Slot) -> Fallible<Option<u32>> {
        let next = self.nodes.len() as u32;
        let Some(table) = self.tables.get(plane as usize) else {
            memory.charge_table::<((u32, u32), u32)>(self.sparse.len(), self.sparse.capacity())?;
            return Ok(Some(*self.sparse.entry((plane, slot as u32)).or_insert(next))
                .filter(|node| *node != next));
        };
        let known = (memory.half(table + slot * 4) as u32).checked_sub(self.base);
        if known.is_none() {
            memory.set_half(table + slot * 4, (self.base + next).into());
        }
        Ok(known)
    }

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
                let keeps_ties = self.exploration.is_some_and(|it| it.keeps_ties);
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

    fn lineage(&self, node: u32) -> impl Iterator<Item = u32> + '_ {
        let parent = |node: &u32| {
            Some(self.nodes[*node as usize].parent).filter(|parent| *parent != NO_NODE)
        };
        std::iter::successors(Some(node), parent)
    }
}

impl Runtime {
    #[inline]
    fn frontier_index(&self, walk: Handle) -> usize {
        self.word(walk + search_record::FRONTIER) as usize - 1
    }

    fn frontier(&self, walk: Handle) -> &Frontier {
        &self.queries.frontiers[self.frontier_index(walk)]
    }

    /// A temporary walk with an empty frontier. Replies with the base of its tables.
    pub fn open_frontier(&mut self, exploration: FrontierOptions) -> Fallible<Handle> {
        let walk = self.open_search(exploration.gives_reach)?;
        if self.word(walk + search_record::FRONTIER) == 0 {
            self.heap.memory.reserve(&mut self.queries.frontiers, 1)?;
            self.queries.frontiers.push(Frontier { base: 1, ..Frontier::default() });
            self.set_word(walk + search_record::FRONTIER, self.queries.frontiers.len() as i64);
        }
        self.set_word(walk + search_record::USES_FRONTIER, 1);
        let values = exploration.carried.map_or(Ok(0), |layout| self.heap.create(layout, 0))?;
        let index = self.frontier_index(walk);
        let it = &mut self.queries.frontiers[index];
        it.base += it.nodes.len() as u32;
        if it.base > u32::MAX / 2 {
            it.base = 1;
            for table in &it.tables {
                self.heap.memory.bytes_mut(*table, self.board.slots as usize * 4).fill(0);
            }
        }
        (it.exploration, it.values, it.current, it.cursor, it.offers) =
            (Some(exploration), values, NO_NODE, 0, 0);
        it.nodes.clear();
        it.costs.clear();
        it.waiting.clear();
        it.sparse.clear();
        it.ties.clear();
        it.goals.clear();
        it.firsts.clear();
        let base = it.base.into();
        self.return_extra(&[base]);
        Ok(walk)
    }

    /// Offers a state that follows the current one and carries the same values.
    #[inline]
    pub fn offer_step(&mut self, walk: Handle, slot: Slot, cost: i64) -> Fallible<()> {
        let index = self.frontier_index(walk);
        let it = &mut self.queries.frontiers[index];
        it.offer(&mut self.heap.memory, it.nodes[it.current as usize].plane, slot, cost)
    }

    /// Offers a start, or a state that follows the current one.
    #[inline]
    pub fn offer_state(
        &mut self,
        walk: Handle,
        slot: Slot,
        cost: i64,
        carried: &[i64],
    ) -> Fallible<()> {
        let index = self.frontier_index(walk);
        let it = &mut self.queries.frontiers[index];
        let plane = if carried.is_empty() { 0 } else { self.heap.place_of(it.values, carried)? };
        if plane == it.tables.len() as i64 && plane * self.board.slots < DENSE_ENTRIES {
            self.heap.memory.reserve(&mut it.tables, 1)?;
            it.tables.push(self.heap.memory.zeroed(self.board.slots as usize * 4)?);
        }
        it.offer(&mut self.heap.memory, plane as u32, slot, cost)
    }

    /// Makes the nearest state in waiting the current one, and gives its slot, or 0 if there is
    /// none. Replies with its cost, the address of what it carries, and its plane's table or 0.
    #[inline]
    pub fn next_state(&mut self, walk: Handle) -> Fallible<Slot> {
        let index = self.frontier_index(walk);
        let it = &mut self.queries.frontiers[index];
        let Some(node) = it.next() else { return Ok(0) };
        it.current = node;
        let (Node { slot, plane, .. }, cost) = (it.nodes[node as usize], it.cost(node));
        let table = it.tables.get(plane as usize).copied().unwrap_or(0);
        let (slot, carried) = (Slot::from(slot), self.heap.item_at(it.values, plane.into()));
        if it.exploration.is_some_and(|it| it.gives_reach) && self.walk_entry(walk, slot).is_none()
        {
            let (memory, firsts) =
                (&mut self.heap.memory, &mut self.queries.frontiers[index].firsts);
            let place = firsts.len() as i64;
            memory.reserve(firsts, 1)?;
            firsts.push(node);
            memory.set_half(
                memory.half(walk + search_record::TABLE) + slot * 4,
                memory.half(walk + search_record::BASE) + place,
            );
            memory.set_half(memory.half(walk + search_record::QUEUE) + place * 4, slot);
            memory.set_half(walk + search_record::LENGTH, place + 1);
            memory.set_word(walk + search_record::DEPTH, cost);
        }
        self.return_extra(&[cost, carried, table]);
        Ok(slot)
    }

    /// Notes that the current state is a goal: the best so far, or as good as the best.
    pub fn note_goal(&mut self, walk: Handle, better: bool) {
        let index = self.frontier_index(walk);
        let it = &mut self.queries.frontiers[index];
        if better {
            it.goals.clear();
        }
        it.goals.push(it.current);
    }

    /// Replies with the length of the way to the best goal, and if they are used anywhere its
    /// path and its cells.
    pub fn return_route(&mut self, walk: Handle) -> Fallible<()> {
        let (it, uses) = (self.frontier(walk), self.schema.program.uses);
        let (goal, length) = (it.goals[0], it.nodes[it.goals[0] as usize].length.into());
        let path = if self.schema.keeps_paths { self.path_to_node(walk, goal)? } else { 0 };
        let cells = if uses.route_cells { self.best_cells(walk)? } else { 0 };
        self.return_extra(&[length, path, cells]);
        Ok(())
    }

    pub(super) fn explored_distance(&self, walk: Handle, place: i64) -> i64 {
        self.frontier(walk).cost(self.frontier(walk).firsts[place as usize])
    }

    /// The nodes and their slots, from the cell at this place in the reach back to its start.
    pub(super) fn explored_way_back(
        &self,
        walk: Handle,
        place: i64,
    ) -> impl Iterator<Item = (i64, Slot)> {
        let it = self.frontier(walk);
        let nodes = it.lineage(it.firsts[place as usize]);
        nodes.map(|node| (node.into(), it.nodes[node as usize].slot.into()))
    }

    fn path_to_node(&mut self, walk: Handle, node: u32) -> Fallible<Handle> {
        let it = self.frontier(walk);
        self.heap.afford_copy(it.nodes[node as usize].length.into())?;
        let mut cells: Vec<i64> = it
            .lineage(node)
            .map(|node| self.cell_of(it.nodes[node as usize].slot.into()))
            .collect();
        cells.reverse();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }

    /// The cells on any best way to any best goal, in reading order.
    fn best_cells(&mut self, walk: Handle) -> Fallible<Handle> {
        let it = self.frontier(walk);
        // Each node may give a cell and each tie a reference, and either may wait on the stack.
        self.heap.memory.afford((it.nodes.len() + it.ties.len()) * size_of::<(i64, u32)>())?;
        let mut ties: Vec<_> =
            it.ties.iter().filter(|(node, _, cost)| *cost == it.cost(*node)).collect();
        ties.sort_unstable();
        let (mut seen, mut stack, mut cells) =
            (vec![false; it.nodes.len()], it.goals.clone(), Vec::new());
        while let Some(node) = stack.pop() {
            if node != NO_NODE && !std::mem::replace(&mut seen[node as usize], true) {
                cells.push(self.cell_of(it.nodes[node as usize].slot.into()));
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
