//! "Order" under "Searches": how searches, regions and plans all go through their states.

use std::collections::{BTreeMap, BTreeSet};
use std::iter;

use super::errors::{ErrorCode, Exit, Flow, require};
use super::numbers::add;

/// A state, and the best ways to it that are known.
pub(super) struct Node<S> {
    pub state: S,
    pub distance: i64,
    /// The node that the preferred way comes from. A start has none.
    parent: Option<usize>,
    /// Every node from which a step arrives here at this distance.
    predecessors: Vec<usize>,
}

pub(super) struct Frontier<S> {
    /// In the order in which they were found. A shorter way to a state makes a new node.
    pub nodes: Vec<Node<S>>,
    best_nodes: BTreeMap<S, usize>,
    /// The distance and the index of each node that is yet to be taken.
    waiting: BTreeSet<(i64, usize)>,
    pub within: Option<i64>,
    has_costs: bool,
    /// The distance of the nearest goal, once one is found.
    goal_distance: Option<i64>,
    /// The first error, and the distance of the state that it was met at.
    error: Option<(i64, ErrorCode)>,
}

impl<S: Clone + Ord> Frontier<S> {
    pub fn new(starts: impl IntoIterator<Item = S>, within: Option<i64>, has_costs: bool) -> Self {
        let mut frontier = Self {
            nodes: Vec::new(),
            best_nodes: BTreeMap::new(),
            waiting: BTreeSet::new(),
            within,
            has_costs,
            goal_distance: None,
            error: None,
        };
        starts.into_iter().for_each(|start| frontier.arrive(start, 0, None));
        frontier
    }

    /// "States are taken by distance, and those as near in the order in which they were found."
    /// None is taken that lies further than a goal.
    pub fn take(&mut self) -> Flow<Option<usize>> {
        let next = self.waiting.pop_first();
        if let Some(goal) = self.goal_distance {
            return Ok(next.filter(|&(distance, _)| distance == goal).map(|(_, node)| node));
        }
        // An engine may see a goal as soon as a step arrives at it, and skip what is left. So an
        // error is certain only when no goal has turned up within one step of it.
        match self.error {
            Some((met_at, code)) if next.is_none_or(|(distance, _)| distance - met_at > 1) => {
                Err(Exit::Error(code))
            }
            _ => Ok(next.map(|(_, node)| node)),
        }
    }

    /// Notes how the work on a node has ended.
    pub fn note(&mut self, node: usize, ending: Result<(), ErrorCode>) {
        self.error = self.error.or(ending.err().map(|code| (self.nodes[node].distance, code)));
    }

    pub fn found_goal(&mut self, node: usize) {
        self.goal_distance = Some(self.nodes[node].distance);
    }

    /// Whether the steps from a node are to be tried. Any may cost nothing, if steps have costs.
    pub fn goes_on_from(&self, node: usize) -> bool {
        let is_short_of = |limit| self.nodes[node].distance < limit;
        self.has_costs || [self.within, self.goal_distance].into_iter().flatten().all(is_short_of)
    }

    /// Whether a step that costs 1 could find nothing new by arriving at this state.
    pub fn has_reached(&self, state: &S) -> bool {
        !self.has_costs && self.best_nodes.contains_key(state)
    }

    /// The distance after a step of this cost.
    pub fn distance_after(&self, node: usize, cost: i64) -> Flow<i64> {
        require(cost >= 0, "negative-cost")?;
        add(self.nodes[node].distance, cost)
    }

    pub fn is_within(&self, distance: i64) -> bool {
        self.within.is_none_or(|limit| distance <= limit)
    }

    pub fn arrive(&mut self, state: S, distance: i64, from: Option<usize>) {
        if let Some(&known) = self.best_nodes.get(&state) {
            let node = &mut self.nodes[known];
            if node.distance == distance {
                node.predecessors.extend(from);
            }
            if node.distance <= distance {
                return;
            }
            self.waiting.remove(&(node.distance, known));
        }
        self.best_nodes.insert(state.clone(), self.nodes.len());
        self.waiting.insert((distance, self.nodes.len()));
        self.nodes.push(Node { state, distance, parent: from, predecessors: Vec::from_iter(from) });
    }

    /// The nodes of the preferred way to a node, both ends included.
    pub fn way(&self, node: usize) -> Vec<usize> {
        let mut way: Vec<_> = iter::successors(Some(node), |&it| self.nodes[it].parent).collect();
        way.reverse();
        way
    }

    /// The states of that way.
    pub fn path(&self, node: usize) -> Vec<&S> {
        self.way(node).into_iter().map(|node| &self.nodes[node].state).collect()
    }

    /// The states that lie on any shortest way to one of these nodes.
    pub fn on_best_ways(&self, mut ends: Vec<usize>) -> Vec<&S> {
        let mut seen = BTreeSet::new();
        while let Some(node) = ends.pop() {
            if seen.insert(node) {
                ends.extend(&self.nodes[node].predecessors);
            }
        }
        seen.into_iter().map(|node| &self.nodes[node].state).collect()
    }
}
