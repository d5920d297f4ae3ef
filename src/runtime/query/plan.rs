//! The states that a plan has reached, each a snapshot.
//!
//! While a plan runs the journal is suspended, and a step is taken back by restoring a snapshot.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::snapshot::{Purpose, SnapshotScope};
use crate::runtime::heap::Handle;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Fallible, Runtime};

#[derive(Default)]
pub(super) struct Plan {
    /// The snapshots of all the nodes, end to end.
    snapshots: Vec<u8>,
    nodes: Vec<Node>,
    /// The indices of the nodes, by the hash of their states.
    known: HashTable<u32>,
    weighted: bool,
    /// With costs, the priority queue of nodes, by cost and then by index.
    waiting: BinaryHeap<Reverse<(i64, u32)>>,
    /// Without costs, nodes are expanded in order, and this many have been.
    taken: usize,
    /// The node that is being expanded.
    current: usize,
    /// One object for each distinct collection in the snapshots, so that equal ones have equal
    /// handles.
    interned: Handle,
    /// What `resume_journal` needs when the plan ends.
    suspended: usize,
}

struct Node {
    snapshot: Range<usize>,
    hash: u64,
    /// In a plan with `each`, how many items have been used. Equal states that differ in this have
    /// different steps ahead of them.
    each_index: i64,
    length: i64,
    cost: i64,
}

impl Runtime {
    fn plan(&mut self) -> &mut Plan {
        &mut self.queries.plans[self.queries.running - 1]
    }

    /// Starts a plan from the state as it is.
    pub fn open_plan(&mut self, scope: &SnapshotScope, weighted: bool) -> Fallible<()> {
        self.mark();
        self.log_scope(scope)?;
        let (suspended, interned) =
            (self.suspend_journal(), self.heap.create(LayoutId::INTERNED, 0)?);
        self.queries.running += 1;
        if self.queries.plans.len() < self.queries.running {
            self.queries.plans.push(Plan::default());
        }
        let plan = self.plan();
        (plan.weighted, plan.interned, plan.suspended, plan.taken) =
            (weighted, interned, suspended, 0);
        plan.snapshots.clear();
        plan.nodes.clear();
        plan.known.clear();
        plan.waiting.clear();
        self.offer_plan_state(scope, 0, 0, 0).map(drop)
    }

    /// Adds the present state to the frontier, and gives its number if it is new or is now cheaper.
    /// Otherwise it gives 0, the number of the start.
    pub fn offer_plan_state(
        &mut self,
        scope: &SnapshotScope,
        each_index: i64,
        length: i64,
        cost: i64,
    ) -> Fallible<i64> {
        let mut bytes = std::mem::take(&mut self.queries.scratch);
        bytes.clear();
        let purpose = Purpose::Restoring(self.plan().interned);
        self.snapshot(scope, purpose, &mut bytes)?;
        self.heap.memory.raise_charge(&mut self.queries.scratch_charge, bytes.len())?;
        let hash = FixedState::default().hash_one((each_index, &bytes));
        let (memory, plan) =
            (&mut self.heap.memory, &mut self.queries.plans[self.queries.running - 1]);
        let same = |index: &u32| {
            let node = &plan.nodes[*index as usize];
            node.hash == hash
                && node.each_index == each_index
                && plan.snapshots[node.snapshot.clone()] == bytes
        };
        let offered = match plan.known.find(hash, same).copied() {
            Some(index) if plan.weighted && cost < plan.nodes[index as usize].cost => {
                let node = &mut plan.nodes[index as usize];
                (node.length, node.cost) = (length, cost);
                Some(index)
            }
            Some(_) => None,
            None => {
                memory.reserve(&mut plan.snapshots, bytes.len())?;
                memory.reserve(&mut plan.nodes, 1)?;
                memory.charge_table::<u32>(plan.known.len(), plan.known.capacity())?;
                let (index, start) = (plan.nodes.len() as u32, plan.snapshots.len());
                plan.snapshots.extend_from_slice(&bytes);
                plan.nodes.push(Node {
                    snapshot: start..plan.snapshots.len(),
                    hash,
                    each_index,
                    length,
                    cost,
                });
                plan.known.insert_unique(hash, index, |index| plan.nodes[*index as usize].hash);
                Some(index)
            }
        };
        if let Some(index) = offered.filter(|_| plan.weighted) {
            memory.charge_heap(&plan.waiting)?;
            plan.waiting.push(Reverse((cost, index)));
        }
        self.queries.scratch = bytes;
        Ok(offered.map_or(0, i64::from))
    }

    /// Restores the nearest waiting state, if there is one. The extra results are its length and
    /// cost.
    pub fn next_plan_state(&mut self, scope: &SnapshotScope) -> Fallible<bool> {
        let plan = self.plan();
        plan.current = if plan.weighted {
            let mut waiting = std::iter::from_fn(|| plan.waiting.pop());
            let next =
                waiting.find(|Reverse((cost, index))| *cost == plan.nodes[*index as usize].cost);
            next.map_or(usize::MAX, |Reverse((_, index))| index as usize)
        } else {
            plan.taken += 1;
            plan.taken - 1
        };
        let Some(&Node { length, cost, .. }) = plan.nodes.get(plan.current) else {
            return Ok(false);
        };
        self.rewind_plan(scope)?;
        self.return_extra(&[length, cost]);
        Ok(true)
    }

    /// Takes back a step, by restoring the state that is being expanded.
    pub fn rewind_plan(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        let plan = self.plan();
        let (range, snapshots) =
            (plan.nodes[plan.current].snapshot.clone(), std::mem::take(&mut plan.snapshots));
        self.restore(scope, &snapshots[range])?;
        self.plan().snapshots = snapshots;
        Ok(())
    }

    /// The number of the state that the plan is taking steps from.
    pub fn plan_state(&mut self) -> usize {
        self.plan().current
    }

    pub fn visit_plan_state(&mut self, scope: &SnapshotScope, state: usize) -> Fallible<()> {
        self.plan().current = state;
        self.rewind_plan(scope)
    }

    /// Leaves the state exactly as the plan found it.
    pub fn close_plan(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        self.visit_plan_state(scope, 0)?;
        let suspended = self.plan().suspended;
        self.queries.running -= 1;
        self.resume_journal(suspended);
        self.undo();
        Ok(())
    }
}
