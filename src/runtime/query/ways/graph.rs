//! The states of a search over all ways, and the steps between them.

use std::ops::Range;

use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

pub(super) type NodeId = u32;
pub(super) type EdgeId = u32;

/// A node that is no state. It has an edge to each start, and a key of its own.
pub(super) const SOURCE: NodeId = 0;

#[derive(Clone, Default)]
pub(super) struct Node {
    /// The number of its keys. A way holds at most one node with each.
    pub key: u32,
    /// A way that has left a component never comes back to it.
    pub component: u32,
    /// If it is a goal, the number of the keys of the goal's `by`.
    pub goal: Option<u32>,
    /// In the order in which they are tried.
    pub edges: Range<EdgeId>,
    /// Whether `goal` and `edges` have been worked out.
    pub is_expanded: bool,
    /// Whether the edges that led to it now lead past it, to the end of its corridor.
    pub is_in_corridor: bool,
}

#[derive(Default)]
pub(super) struct Graph {
    pub nodes: Vec<Node>,
    /// How many different keys the nodes have.
    pub keys: usize,
    /// Where each edge leads. An edge is cut by leading it back to its own node, which no way can
    /// repeat.
    pub targets: Vec<NodeId>,
    /// What each edge costs. Until corridors are contracted, it is empty unless steps have
    /// costs that matter.
    pub costs: Vec<u64>,
    /// What `targets` held before any edge was cut or contracted. It is empty until then.
    pub original_targets: Vec<NodeId>,
}

impl Graph {
    /// Leaves only the source, with no edges yet.
    pub fn reset(&mut self) {
        self.nodes.clear();
        self.nodes.push(Node { is_expanded: true, ..Node::default() });
        self.keys = 1;
        self.targets.clear();
        self.costs.clear();
        self.original_targets.clear();
    }

    #[inline]
    pub fn node(&self, node: NodeId) -> &Node {
        &self.nodes[node as usize]
    }

    pub fn ids(&self) -> Range<NodeId> {
        0..self.nodes.len() as NodeId
    }

    #[inline]
    pub fn target(&self, edge: EdgeId) -> NodeId {
        self.targets[edge as usize]
    }

    /// Where the step that made an edge leads.
    pub fn original_target(&self, edge: EdgeId) -> NodeId {
        self.original_targets.get(edge as usize).copied().unwrap_or(self.target(edge))
    }

    #[inline]
    pub fn cost(&self, edge: EdgeId) -> u64 {
        let is_step = || edge >= self.node(SOURCE).edges.end;
        self.costs.get(edge as usize).copied().unwrap_or_else(|| is_step().into())
    }

    /// The edges from a node that a way might take: those that lead to another key.
    pub fn exits(&self, node: NodeId) -> impl Iterator<Item = EdgeId> {
        let Node { key, edges, .. } = self.node(node);
        edges.clone().filter(move |&edge| self.node(self.target(edge)).key != *key)
    }

    /// Where its exits lead.
    pub fn successors(&self, node: NodeId) -> impl Iterator<Item = NodeId> {
        self.exits(node).map(|edge| self.target(edge))
    }

    /// Whether every node that a way might come to has been expanded.
    pub fn is_complete(&self) -> bool {
        self.ids().flat_map(|node| self.successors(node)).all(|next| self.node(next).is_expanded)
    }

    /// Adds a node whose key is its own number, until it is given another.
    #[inline]
    pub fn add_node(&mut self, memory: &mut Memory) -> Fallible<NodeId> {
        let node = self.ids().end;
        memory.push(&mut self.nodes, Node { key: node, ..Node::default() })?;
        Ok(node)
    }

    /// Makes a node the one that [`add_edge`](Self::add_edge) adds to.
    #[inline]
    pub fn start_expanding(&mut self, node: NodeId, goal: Option<u32>) {
        let (node, first) = (&mut self.nodes[node as usize], self.targets.len() as EdgeId);
        (node.edges, node.goal, node.is_expanded) = (first..first, goal, true);
    }

    /// Adds an edge from the node that is being expanded.
    #[inline]
    pub fn add_edge(
        &mut self,
        memory: &mut Memory,
        [from, to]: [NodeId; 2],
        cost: Option<u64>,
    ) -> Fallible<()> {
        self.nodes[from as usize].edges.end += 1;
        memory.push(&mut self.targets, to)?;
        cost.map_or(Ok(()), |cost| memory.push(&mut self.costs, cost))
    }
}
