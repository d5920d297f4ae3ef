//! Goes along the ways of a graph, depth first and without recursion.
//!
//! What can follow a step into another component does not depend on the way so far, since none of
//! that can be met again. So the node that such a step leads to is made a *root*: the ways from it
//! are tallied once, and the tally is reused. Within a component this is backtracking, and where
//! there are no cycles it is dynamic programming.

use std::ops::Range;

use super::graph::{EdgeId, Graph, NodeId, SOURCE};
use crate::runtime::Fallible;
use crate::runtime::heap::Heap;
use crate::runtime::memory::Memory;

/// How many moves [`Walk::advance`] makes before it lets the caller look at the time limit.
pub(super) const MOVES_PER_PAUSE: i64 = 1 << 16;

/// What is made of the ways. `way` always starts at the source.
pub(super) trait Tally {
    /// Starts on the ways from a root, whose frame will have this index. Roots nest.
    fn open_root(&mut self, memory: &mut Memory, depth: usize) -> Fallible<()>;

    /// Takes in a way that ends at a goal.
    fn add_way(&mut self, heap: &mut Heap, way: &mut [Frame], goal: u32) -> Fallible<()>;

    /// Takes in all the ways that go on from `way` by an edge to a closed root.
    fn add_ways_through(
        &mut self,
        heap: &mut Heap,
        graph: &Graph,
        way: &mut [Frame],
        edge: EdgeId,
    ) -> Fallible<()>;

    /// Ends the innermost root, and keeps its result.
    fn close_root(&mut self, memory: &mut Memory, root: NodeId) -> Fallible<()>;

    fn is_closed(&self, root: NodeId) -> bool;

    /// Opens, tallies and closes a root whose edges all lead to closed roots, or to itself.
    fn add_lone_root(&mut self, heap: &mut Heap, graph: &Graph, root: NodeId) -> Fallible<()> {
        let way = &mut [Frame::default()];
        self.open_root(&mut heap.memory, 0)?;
        if let Some(goal) = graph.node(root).goal {
            self.add_way(heap, way, goal)?;
        }
        for edge in graph.node(root).edges.clone().filter(|edge| graph.target(*edge) != root) {
            self.add_ways_through(heap, graph, way, edge)?;
        }
        self.close_root(&mut heap.memory, root)
    }
}

/// One node of the way that is being tried.
#[derive(Default)]
pub(super) struct Frame {
    /// The edge that led to it.
    pub edge: EdgeId,
    /// The cost of the way from its root. It saturates.
    pub distance: u64,
    /// Is false at first, and is the tally's to use.
    pub is_saved: bool,
    node: NodeId,
    key: u32,
    component: u32,
    untried: Range<EdgeId>,
}

pub(super) enum Progress {
    /// This node must be expanded first.
    Needs(NodeId),
    Paused,
    Done,
}

#[derive(Default)]
pub(super) struct Walk {
    way: Vec<Frame>,
    /// Whether each key is on the way. All are false between walks.
    pub is_taken: Vec<bool>,
    /// Whether no two nodes share a key, and the survey has met no cycle longer than one edge.
    pub is_acyclic: bool,
    /// While that holds, the nodes that the survey has left, each after all that it leads to.
    postorder: Vec<NodeId>,
}

impl Walk {
    pub fn reset(&mut self, has_unique_keys: bool) {
        self.is_acyclic = has_unique_keys;
        self.postorder.clear();
    }

    /// Goes along ways only as far as they lead to nodes that are not expanded, and gives the next
    /// such node. `expanded` is the last that it gave, or at first the source.
    ///
    /// This gathers most graphs whole, and yet expands no node that no way reaches. Such a node's
    /// steps might end in an error, or lead on to new states for ever.
    #[inline]
    pub fn survey(
        &mut self,
        memory: &mut Memory,
        graph: &Graph,
        expanded: NodeId,
    ) -> Fallible<Option<NodeId>> {
        self.enter(memory, graph, expanded, 0, 0)?;
        while let Some(last) = self.way.last_mut() {
            for next in last.untried.by_ref().map(|edge| graph.target(edge)) {
                let node = graph.node(next);
                if self.is_taken[node.key as usize] {
                    self.is_acyclic &= next == last.node;
                } else if !node.is_expanded {
                    return Ok(Some(next));
                }
            }
            if self.is_acyclic {
                memory.push(&mut self.postorder, last.node)?;
            }
            self.is_taken[last.key as usize] = false;
            self.way.pop();
        }
        Ok(None)
    }

    /// Tallies an acyclic graph, in which every node is a root.
    pub fn tally_backwards(
        &self,
        heap: &mut Heap,
        graph: &Graph,
        tally: &mut impl Tally,
    ) -> Fallible<()> {
        self.postorder.iter().try_for_each(|root| tally.add_lone_root(heap, graph, *root))
    }

    /// Makes the source the first root.
    pub fn start(
        &mut self,
        memory: &mut Memory,
        graph: &Graph,
        tally: &mut impl Tally,
    ) -> Fallible<()> {
        tally.open_root(memory, 0)?;
        self.enter(memory, graph, SOURCE, 0, 0)
    }

    /// Goes on through all the ways, for a while.
    pub fn advance(
        &mut self,
        heap: &mut Heap,
        graph: &Graph,
        tally: &mut impl Tally,
    ) -> Fallible<Progress> {
        for _ in 0..MOVES_PER_PAUSE {
            let Some(last) = self.way.last_mut() else { return Ok(Progress::Done) };
            let is_free =
                |edge: &EdgeId| !self.is_taken[graph.node(graph.target(*edge)).key as usize];
            let Some(edge) = last.untried.find(is_free) else {
                let (node, component) = (last.node, last.component);
                self.is_taken[last.key as usize] = false;
                self.way.pop();
                if self.way.last().is_none_or(|before| before.component != component) {
                    tally.close_root(&mut heap.memory, node)?;
                }
                continue;
            };
            let next = graph.target(edge);
            let node = graph.node(next);
            let distance = if !node.is_expanded {
                last.untried.start = edge;
                return Ok(Progress::Needs(next));
            } else if node.component == last.component {
                last.distance.saturating_add(graph.cost(edge))
            } else if tally.is_closed(next) {
                tally.add_ways_through(heap, graph, &mut self.way, edge)?;
                continue;
            } else {
                // The edge is tried again once its root is closed.
                last.untried.start = edge;
                tally.open_root(&mut heap.memory, self.way.len())?;
                0
            };
            self.enter(&mut heap.memory, graph, next, edge, distance)?;
            if let Some(goal) = node.goal {
                tally.add_way(heap, &mut self.way, goal)?;
            }
        }
        Ok(Progress::Paused)
    }

    #[inline]
    fn enter(
        &mut self,
        memory: &mut Memory,
        graph: &Graph,
        node: NodeId,
        edge: EdgeId,
        distance: u64,
    ) -> Fallible<()> {
        let entered = graph.node(node);
        let (key, component, untried) = (entered.key, entered.component, entered.edges.clone());
        self.is_taken[key as usize] = true;
        let frame = Frame { edge, distance, is_saved: false, node, key, component, untried };
        memory.push(&mut self.way, frame)
    }
}
