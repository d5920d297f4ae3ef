//! Contracts corridors, so that backtracking moves from fork to fork.
//!
//! A node is in a corridor if it is no goal, shares its key with no other node, and has edges to and
//! from at most two others. A way that enters it from one of those can only leave by the other. It
//! need not be marked as taken, since the only ways to it lead through the forks at the corridor's
//! ends, which are.

use super::graph::{EdgeId, Graph, NodeId, SOURCE};

/// The nodes that one has edges to or from.
#[derive(Clone, Copy, Default)]
struct Neighbors {
    known: [Option<NodeId>; 2],
    has_more: bool,
}

impl Neighbors {
    fn add(&mut self, node: NodeId) {
        match self.known.iter_mut().find(|known| known.is_none_or(|known| known == node)) {
            Some(known) => *known = Some(node),
            None => self.has_more = true,
        }
    }
}

impl Graph {
    /// Leads each edge into a corridor on to its far end, or cuts it if that is a dead end.
    pub fn contract_corridors(&mut self, is_shared: impl Fn(u32) -> bool) {
        self.find_corridors(is_shared);
        for fork in self.ids() {
            if self.node(fork).is_in_corridor {
                continue;
            }
            for edge in self.node(fork).edges.clone() {
                if !self.node(self.target(edge)).is_in_corridor {
                    continue;
                }
                let (end, cost) = self.steps_of(fork, edge).fold((fork, 0), |(_, sum), step| {
                    (self.target(step), self.cost(step).saturating_add(sum))
                });
                self.targets[edge as usize] =
                    if self.node(end).is_in_corridor { fork } else { end };
                self.costs[edge as usize] = cost;
            }
        }
    }

    /// The original edges that an edge from a fork stands for, starting with itself.
    pub fn steps_of(&self, fork: NodeId, edge: EdgeId) -> impl Iterator<Item = EdgeId> {
        let onward = |&(from, edge): &(NodeId, EdgeId)| {
            let at = Some(self.original_target(edge)).filter(|at| self.node(*at).is_in_corridor)?;
            Some((at, self.exits(at).find(|&exit| self.target(exit) != from)?))
        };
        std::iter::successors(Some((fork, edge)), onward).map(|(_, edge)| edge)
    }

    fn find_corridors(&mut self, is_shared: impl Fn(u32) -> bool) {
        let mut neighbors = vec![Neighbors::default(); self.nodes.len()];
        for node in self.ids() {
            for next in self.successors(node) {
                neighbors[node as usize].add(next);
                neighbors[next as usize].add(node);
            }
        }
        for id in self.ids().filter(|&id| id != SOURCE) {
            let node = self.node(id);
            self.nodes[id as usize].is_in_corridor = node.goal.is_none()
                && !neighbors[id as usize].has_more
                && !is_shared(node.key)
                && !self.has_parallel_exits(id);
        }
    }

    /// Whether two exits lead to one node, given that they lead to at most two.
    fn has_parallel_exits(&self, node: NodeId) -> bool {
        let mut successors = self.successors(node);
        let [first, second, third] = std::array::from_fn(|_| successors.next());
        third.is_some() || second.is_some() && first == second
    }
}
