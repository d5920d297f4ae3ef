//! The way to the best state so far, and which of two ways wins a tie.

use std::cmp::Ordering;

use super::states::{Edge, States};

/// It lies in the tree of states, until that is about to lose nodes.
#[derive(Default)]
pub(super) struct BestWay {
    last: Option<Edge>,
    /// The whole way from its end, once it has been copied out of the tree. Until then it is empty.
    copy: Vec<Edge>,
}

impl BestWay {
    pub fn set(&mut self, last: Option<Edge>) {
        self.last = last;
        self.copy.clear();
    }

    /// There is none until a state has qualified.
    pub fn cost(&self) -> Option<i64> {
        self.last.map(|last| last.cost)
    }

    /// Its moves from the last to the first. After this it no longer depends on the tree.
    pub fn copy_from(&mut self, states: &States) -> &[Edge] {
        if let Some(last) = self.last.filter(|_| self.copy.is_empty()) {
            self.copy.extend(states.way(last));
        }
        &self.copy
    }
}

/// Whether Dijkstra's algorithm would find one way before another. Both are given from their ends.
/// It takes the start first, and other states by cost, and then in the order of their parents and of
/// the moves from those. So the last costs that differ decide, or else the lengths, or else the
/// first choices that differ.
pub(super) fn precedes(way: impl Iterator<Item = Edge>, other: impl Iterator<Item = Edge>) -> bool {
    let mut order = Ordering::Equal;
    for (own, other) in way.zip(other) {
        if own.cost != other.cost {
            return own.cost < other.cost;
        }
        order = (own.length, own.choice).cmp(&(other.length, other.choice)).then(order);
    }
    order.is_lt()
}
