//! A*: the queue of a plan that a bound guides to its goal.
//!
//! A node's estimate is its cost plus its bound. The bound is worked out only when the node is
//! visited, so a node first waits with its parent's estimate, and goes back if its own is greater.
//! Of equal estimates the cheaper goes first, so the ways to a node mostly arrive before its visit.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::states::{NodeId, States};
use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

#[derive(Default)]
pub(super) struct Guide {
    /// An estimate, a cost and a node.
    waiting: BinaryHeap<Reverse<(i64, i64, NodeId)>>,
    /// The estimate with which the current node was taken.
    estimate: i64,
}

impl Guide {
    pub fn clear(&mut self) {
        self.waiting.clear();
        self.estimate = 0;
    }

    /// Whether a node with this estimate may be visited before all that are waiting.
    pub fn is_due(&self, estimate: i64) -> bool {
        estimate <= self.estimate
    }

    pub fn push(
        &mut self,
        memory: &mut Memory,
        estimate: i64,
        cost: i64,
        node: NodeId,
    ) -> Fallible<()> {
        memory.charge_heap(&self.waiting)?;
        self.waiting.push(Reverse((estimate.max(self.estimate), cost, node)));
        Ok(())
    }

    /// The next node, unless its estimate and its cost come after `last`.
    pub fn pop(&mut self, states: &States, last: Option<(i64, i64)>) -> Option<NodeId> {
        let mut waiting = std::iter::from_fn(|| self.waiting.pop());
        let Reverse((estimate, cost, node)) =
            waiting.find(|Reverse((.., node))| !states.is_superseded(*node))?;
        self.estimate = estimate;
        last.is_none_or(|last| (estimate, cost) <= last).then_some(node)
    }
}
