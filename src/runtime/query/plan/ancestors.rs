//! Finds where two ways of one length part, in time that grows as the logarithm of that length.
//!
//! Besides its parent, each node has a skew-binary *jump pointer* to an earlier ancestor. How far
//! that goes back depends only on the node's depth, so two ways can be climbed side by side.

use super::states::{Edge, NodeId, START, States};
use crate::runtime::Fallible;
use crate::runtime::memory::Memory;

/// It serves a tree that only grows, and whose nodes keep their parents.
#[derive(Default)]
pub(super) struct Ancestors {
    jumps: Vec<NodeId>,
}

impl Ancestors {
    /// Leaves only the start.
    pub fn clear(&mut self) {
        self.jumps.clear();
        self.jumps.push(START);
    }

    /// Takes in the next node, which is a child of this one.
    pub fn push(&mut self, memory: &mut Memory, states: &States, parent: NodeId) -> Fallible<()> {
        let once = self.jump(parent);
        let twice = self.jump(once);
        let [near, middle, far] = [parent, once, twice].map(|node| states.length(node));
        memory.push(&mut self.jumps, if near - middle == middle - far { twice } else { parent })
    }

    fn jump(&self, node: NodeId) -> NodeId {
        self.jumps[node as usize]
    }

    /// What [`precedes`](super::best::precedes) gives for two ways of one length that have no
    /// costs: the first choices that differ decide.
    pub fn precedes(&self, states: &States, mut own: Edge, mut other: Edge) -> bool {
        while own.parent != other.parent {
            let parents = [own.parent, other.parent];
            let jumps = parents.map(|node| self.jump(node));
            if jumps[0] == jumps[1] {
                [own, other] = parents.map(|node| states.edge(node));
            } else {
                // The choices are still to be found, so only the parents matter.
                [own.parent, other.parent] = jumps;
            }
        }
        own.choice < other.choice
    }
}
