//! The states that a plan holds. They are the nodes of a tree, and a hash table lists those that
//! are worth recognising. The newest nodes can be forgotten again.

use std::hash::BuildHasher;
use std::num::NonZeroU32;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::delta;
use crate::runtime::Fallible;
use crate::runtime::heap::{Handle, Heap};
use crate::runtime::memory::Memory;

pub(super) type NodeId = u32;

/// The node of the state that the plan starts in.
pub(super) const START: NodeId = 0;

/// About how many bytes an interned collection takes.
const INTERNED_SIZE: usize = 128;

/// The last move of a way.
#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    pub parent: NodeId,
    /// The length and the cost of the whole way. The length is 0 for the way to `START`.
    pub length: u32,
    pub cost: i64,
    /// The number of the move among all that are tried from the parent.
    pub choice: i64,
}

struct Node {
    edge: Edge,
    /// Where its snapshot starts. It ends where the next node's starts.
    offset: usize,
    /// The hash of a node that has been listed, whose snapshot is packed.
    hash: Option<NonZeroU32>,
    /// Whether another node has a better way to its state.
    is_superseded: bool,
}

/// How much the states held at some time.
#[derive(Clone, Copy, Default)]
pub(super) struct Extent {
    pub nodes: NodeId,
    snapshots: usize,
    interned: i64,
}

impl Extent {
    pub fn bytes(self) -> usize {
        self.nodes as usize * size_of::<Node>()
            + self.snapshots
            + self.interned as usize * INTERNED_SIZE
    }
}

#[derive(Default)]
pub(super) struct States {
    /// One object for each distinct collection in the snapshots, so that equal ones have equal
    /// handles.
    pub interned: Handle,
    nodes: Vec<Node>,
    /// The snapshots of all the nodes, end to end.
    snapshots: Vec<u8>,
    listed: HashTable<NodeId>,
    /// Whether equal states differ unless their ways are as long.
    staged: bool,
    /// The snapshot of `START`, padded with zeros to the length of the longest since.
    base: Vec<u8>,
    /// The snapshot that was last looked up, packed, and its hash.
    sought: Vec<u8>,
    sought_hash: Option<NonZeroU32>,
}

/// The table wants entropy in the high bits too.
fn widened(hash: NonZeroU32) -> u64 {
    u64::from(hash.get()) << 32 | u64::from(hash.get())
}

impl States {
    /// Forgets everything, and starts again from this snapshot.
    pub fn open(&mut self, memory: &mut Memory, start: &[u8], staged: bool) -> Fallible<()> {
        self.nodes.clear();
        self.snapshots.clear();
        self.listed.clear();
        self.staged = staged;
        start.clone_into(&mut self.base);
        self.look_up(start, 0);
        self.add_sought(memory, Edge::default()).map(drop)
    }

    pub fn count(&self) -> NodeId {
        self.nodes.len() as NodeId
    }

    pub fn edge(&self, node: NodeId) -> Edge {
        self.nodes[node as usize].edge
    }

    pub fn length(&self, node: NodeId) -> u32 {
        self.edge(node).length
    }

    pub fn cost(&self, node: NodeId) -> i64 {
        self.edge(node).cost
    }

    /// The moves of a way, from this last one back to the first.
    pub fn way(&self, last: Edge) -> impl Iterator<Item = Edge> {
        std::iter::successors(Some(last), |edge| Some(self.edge(edge.parent)))
            .take(last.length as usize)
    }

    /// Gives a node another way, which it may have only if it has no children.
    pub fn reroute(&mut self, node: NodeId, edge: Edge) {
        self.nodes[node as usize].edge = edge;
    }

    fn snapshot(&self, node: NodeId) -> &[u8] {
        let end = self.nodes.get(node as usize + 1).map_or(self.snapshots.len(), |it| it.offset);
        &self.snapshots[self.nodes[node as usize].offset..end]
    }

    pub fn load(&self, node: NodeId, out: &mut Vec<u8>) {
        match self.nodes[node as usize].hash {
            Some(_) => delta::unpack(&self.base, self.snapshot(node), out),
            None => self.snapshot(node).clone_into(out),
        }
    }

    /// The listed node of a state that a way of this length has led to.
    pub fn look_up(&mut self, snapshot: &[u8], length: u32) -> Option<NodeId> {
        if self.base.len() < snapshot.len() {
            self.base.resize(snapshot.len(), 0);
        }
        delta::pack(&self.base, snapshot, &mut self.sought);
        let stage = if self.staged { length } else { 0 };
        let hash = FixedState::default().hash_one((stage, &self.sought)) as u32;
        let hash = NonZeroU32::new(hash).unwrap_or(NonZeroU32::MIN);
        self.sought_hash = Some(hash);
        let is_same = |node: &NodeId| {
            self.nodes[*node as usize].hash == Some(hash)
                && (!self.staged || self.length(*node) == length)
                && self.snapshot(*node) == self.sought
        };
        self.listed.find(widened(hash), is_same).copied()
    }

    /// Adds and lists a node for the state that was last looked up.
    pub fn add_sought(&mut self, memory: &mut Memory, edge: Edge) -> Fallible<NodeId> {
        let (node, sought) = (self.count(), std::mem::take(&mut self.sought));
        self.add_unlisted(memory, &sought, edge)?;
        (self.sought, self.nodes[node as usize].hash) = (sought, self.sought_hash);
        let (before, nodes) = (self.listed.allocation_size(), &self.nodes);
        let hash_of = |node: &NodeId| nodes[*node as usize].hash.map_or(0, widened);
        self.listed.insert_unique(hash_of(&node), node, hash_of);
        memory.charge(self.listed.allocation_size().saturating_sub(before))?;
        Ok(node)
    }

    pub fn add_unlisted(
        &mut self,
        memory: &mut Memory,
        snapshot: &[u8],
        edge: Edge,
    ) -> Fallible<()> {
        memory.reserve(&mut self.snapshots, snapshot.len())?;
        memory.reserve(&mut self.nodes, 1)?;
        self.nodes.push(Node {
            edge,
            offset: self.snapshots.len(),
            hash: None,
            is_superseded: false,
        });
        self.snapshots.extend_from_slice(snapshot);
        Ok(())
    }

    /// Makes way for a better node of the same state.
    pub fn supersede(&mut self, node: NodeId) {
        self.unlist(node);
        self.nodes[node as usize].is_superseded = true;
    }

    pub fn is_superseded(&self, node: NodeId) -> bool {
        self.nodes[node as usize].is_superseded
    }

    fn unlist(&mut self, node: NodeId) {
        if let Some(hash) = self.nodes[node as usize].hash
            && let Ok(entry) = self.listed.find_entry(widened(hash), |other| *other == node)
        {
            entry.remove();
        }
    }

    pub fn extent(&self, heap: &Heap) -> Extent {
        let interned = heap.len(self.interned);
        Extent { nodes: self.count(), snapshots: self.snapshots.len(), interned }
    }

    /// Forgets all that has been added since it had this extent.
    pub fn truncate(&mut self, heap: &mut Heap, extent: Extent) {
        (extent.nodes..self.count()).for_each(|node| self.unlist(node));
        self.nodes.truncate(extent.nodes as usize);
        self.snapshots.truncate(extent.snapshots);
        heap.truncate_table(self.interned, extent.interned);
    }
}
