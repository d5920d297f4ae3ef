//! The best ways to a goal, which are followed back through the parents of the nodes.

use super::Frontier;
use super::layout::{node, plane};
use crate::runtime::heap::Handle;
use crate::runtime::memory::Memory;
use crate::runtime::observer::{Activity, Signal};
use crate::runtime::query::reach::Tree;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// The address of the nodes of a search.
#[derive(Clone, Copy)]
pub(in crate::runtime::query) struct Nodes(pub Addr);

impl Nodes {
    #[inline]
    pub fn cost(self, memory: &Memory, node: i64) -> i64 {
        memory.word(self.0 + node + node::COST)
    }

    pub fn slot(self, memory: &Memory, node: i64) -> Slot {
        memory.u32_at(self.0 + node + node::SLOT)
    }

    /// The node by which the preferred way reaches this one, unless this is a start.
    pub fn parent(self, memory: &Memory, node: i64) -> Option<i64> {
        Some(memory.u32_at(self.0 + node + node::PARENT)).filter(|parent| *parent != node::NONE)
    }
}

/// A way to a node that cost as much as the best one when it was found.
#[derive(Clone, Copy)]
pub(super) struct Tie {
    node: u32,
    parent: u32,
    cost: i64,
}

impl Runtime {
    /// Notes that a node is a goal: `better` than all so far, or else as good as the best.
    pub fn note_goal(&mut self, node: i64, better: bool) -> Fallible<()> {
        let goals = &mut self.queries.frontiers.innermost_mut().goals;
        if better {
            goals.clear();
        }
        self.heap.memory.push(goals, node)
    }

    pub fn note_tie(&mut self, node: i64, parent: i64, cost: i64) -> Fallible<()> {
        let tie = Tie { node: node as u32, parent: parent as u32, cost };
        self.heap.memory.push(&mut self.queries.frontiers.innermost_mut().ties, tie)
    }

    /// Notes the plane of a node, for [`signal_route`](Self::signal_route).
    pub fn note_plane(&mut self, node: i64, plane: Addr) -> Fallible<()> {
        let planes = &mut self.queries.frontiers.innermost_mut().node_planes;
        let index = (node / node::SIZE) as usize;
        while planes.len() <= index {
            self.heap.memory.push(planes, 0)?;
        }
        planes[index] = plane as u32;
        Ok(())
    }

    /// Tells the observer the states along the route to the best goal, if there is one.
    pub fn signal_route(&mut self, carried: &Activity) -> Fallible<()> {
        let (it, memory) = (self.queries.frontiers.innermost(), &self.heap.memory);
        let Some(&goal) = it.goals.first().filter(|_| self.wants_reasons()) else { return Ok(()) };
        let nodes = it.nodes(memory);
        let state = |node: i64| {
            let plane = Addr::from(it.node_planes[(node / node::SIZE) as usize]);
            (nodes.cost(memory, node), plane + plane::VALUES)
        };
        let way_back = std::iter::successors(Some(goal), |node| nodes.parent(memory, *node));
        let mut states: Vec<_> = way_back.map(state).collect();
        states.reverse();
        self.notify(Signal::Carried(carried, &states))
    }

    /// The path and the cells of the route to the best goal. Each is 0 if the program never uses it,
    /// or if no goal has been noted.
    pub(super) fn route_lists(&mut self) -> Fallible<[Handle; 2]> {
        let it = self.queries.frontiers.innermost();
        let Some(&goal) = it.goals.first() else { return Ok([0; 2]) };
        let (nodes, keeps_ties) = (it.nodes(&self.heap.memory), it.options.keeps_ties);
        let path =
            if self.schema.keeps_paths { self.path_to(Tree::Nodes(nodes), goal)? } else { 0 };
        let cells = if keeps_ties { self.best_cells()? } else { 0 };
        Ok([path, cells])
    }

    /// The cells on any best way to any best goal, in reading order.
    fn best_cells(&mut self) -> Fallible<Handle> {
        let (it, memory) = (self.queries.frontiers.innermost_mut(), &self.heap.memory);
        let slots = it.slots_on_best_ways(memory)?;
        let mut cells: Vec<_> = slots.into_iter().map(|slot| self.cell_of(slot)).collect();
        cells.sort_unstable();
        cells.dedup();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }
}

impl Frontier {
    fn slots_on_best_ways(&mut self, memory: &Memory) -> Fallible<Vec<Slot>> {
        let (nodes, count) = (self.nodes(memory), (self.nodes_size(memory) / node::SIZE) as usize);
        // Each node may give a slot, and each node and tie may wait on the stack.
        memory.afford((2 * count + self.ties.len()) * size_of::<i64>())?;
        self.ties.retain(|tie| tie.cost == nodes.cost(memory, tie.node.into()));
        self.ties.sort_unstable_by_key(|tie| tie.node);
        let (mut seen, mut stack, mut slots) = (vec![false; count], self.goals.clone(), Vec::new());
        while let Some(node) = stack.pop() {
            if !std::mem::replace(&mut seen[(node / node::SIZE) as usize], true) {
                slots.push(nodes.slot(memory, node));
                stack.extend(nodes.parent(memory, node));
                let later = &self.ties[self.ties.partition_point(|tie| tie.node < node as u32)..];
                let own = later.iter().take_while(|tie| tie.node == node as u32);
                stack.extend(own.map(|tie| i64::from(tie.parent)));
            }
        }
        Ok(slots)
    }
}
