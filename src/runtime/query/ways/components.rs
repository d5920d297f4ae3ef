//! Parts a complete graph into components, and simplifies it for backtracking.
//!
//! The components are those of the graph of *keys*, in which all the nodes with one key count as
//! one. A cycle there is what it takes for a way to meet a key again.

use super::graph::{EdgeId, Graph, NodeId, SOURCE};
use crate::graph::each_component;
use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

/// About the most that the work on a graph holds for each node while it lasts.
const SCRATCH_PER_NODE: usize = 160;

#[derive(Clone, Copy, Default)]
struct Component {
    number: u32,
    leads_to_goal: bool,
}

/// The nodes with each key, as linked lists.
struct NodesByKey {
    first: Vec<Option<NodeId>>,
    next: Vec<Option<NodeId>>,
}

impl NodesByKey {
    fn new(graph: &Graph) -> Self {
        let mut first = vec![None; graph.keys];
        let next = graph.ids().map(|node| first[graph.node(node).key as usize].replace(node));
        Self { next: next.collect(), first }
    }

    fn with(&self, key: usize) -> impl Iterator<Item = NodeId> {
        std::iter::successors(self.first[key], |&node| self.next[node as usize])
    }
}

impl Graph {
    /// Gives each node its component. If there are cycles, it also cuts the edges that lead to no
    /// goal, and contracts corridors.
    pub fn simplify(&mut self, memory: &mut Memory) -> Fallible<()> {
        memory.afford(self.nodes.len().saturating_mul(SCRATCH_PER_NODE))?;
        let by_key = NodesByKey::new(self);
        let (components, has_cycles) = self.components_of_keys(&by_key);
        for node in &mut self.nodes {
            node.component = components[node.key as usize].number;
        }
        if has_cycles {
            memory.reserve(&mut self.original_targets, self.targets.len())?;
            self.original_targets.extend(&self.targets);
            for edge in self.costs.len()..self.targets.len() {
                let cost = self.cost(edge as EdgeId);
                memory.push(&mut self.costs, cost)?;
            }
            self.cut_useless_edges(&components);
            self.contract_corridors(|key| by_key.with(key as usize).nth(1).is_some());
        }
        Ok(())
    }

    /// The component of each key, and whether any has more keys than one.
    fn components_of_keys(&self, by_key: &NodesByKey) -> (Vec<Component>, bool) {
        let key_of = |node| self.node(node).key as usize;
        let successors = |key| by_key.with(key).flat_map(|node| self.successors(node)).map(key_of);
        let (mut components, mut has_cycles) = (vec![Component::default(); self.keys], false);
        each_component(self.keys, [key_of(SOURCE)], successors, |keys| {
            let leads_to_goal = keys.iter().any(|&key| {
                by_key.with(key).any(|node| self.node(node).goal.is_some())
                    || successors(key).any(|next| components[next].leads_to_goal)
            });
            let component = Component { number: keys[0] as u32, leads_to_goal };
            keys.iter().for_each(|&key| components[key] = component);
            has_cycles |= keys.len() > 1;
        });
        (components, has_cycles)
    }

    /// Where all goals have one key, a way that goes on from one can reach no other.
    fn cut_useless_edges(&mut self, components: &[Component]) {
        let mut goals = self.nodes.iter().filter(|node| node.goal.is_some()).map(|node| node.key);
        let only_goal = goals.next().filter(|first| goals.all(|key| key == *first));
        for node in self.ids() {
            let is_final = self.node(node).goal.is_some() && only_goal.is_some();
            for edge in self.node(node).edges.clone() {
                let onward = components[self.node(self.target(edge)).key as usize];
                if is_final || !onward.leads_to_goal {
                    self.targets[edge as usize] = node;
                }
            }
        }
    }
}
