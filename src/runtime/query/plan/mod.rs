//! The services of a plan. Lowered code asks for a state, tries every step from it, and offers the
//! states that they lead to. Which state comes next, and which are kept, is decided here.
//!
//! While a plan runs the journal is suspended, and a step is taken back by restoring a snapshot.
//! `states` keeps the snapshots, which `delta` packs. `search` chooses between breadth first and
//! depth first, for which it has a `stack`, and `rounds` limits the cost that it looks as far as.
//! `guide` is the queue of A*, whose ties `ancestors` settles, and `best` holds the way to the
//! winner so far. Of a large layer, a snapshot may hold only the plan's `footprint`.

mod ancestors;
mod best;
mod delta;
mod footprint;
mod guide;
mod options;
mod rounds;
mod search;
mod stack;
mod states;

pub(crate) use options::PlanOptions;
pub(crate) use search::STAYING;

use super::snapshot::{Purpose, SnapshotScope};
use crate::runtime::heap::Heap;
use crate::runtime::memory::Charge;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, Runtime};
use search::Search;

/// How many buffers may hold a whole snapshot: the two here, and two in `states`.
const BUFFERS: usize = 4;

#[derive(Default)]
pub(super) struct Plan {
    search: Search,
    /// The snapshot of the state that steps are being tried from, and of the one that is offered.
    current: Vec<u8>,
    offered: Vec<u8>,
    buffers_charge: Charge,
    footprint: footprint::Footprint,
    /// The address and the size of each part of its state, if a snapshot is just a copy of those.
    spans: Option<Vec<(Addr, usize)>>,
}

impl Runtime {
    #[inline]
    fn plan_and_heap(&mut self) -> (&mut Plan, &mut Heap) {
        (&mut self.queries.plans[self.queries.running - 1], &mut self.heap)
    }

    #[inline]
    fn plan(&mut self) -> &mut Plan {
        self.plan_and_heap().0
    }

    /// Starts a plan from the state as it is. No way may cost more than `within`.
    pub fn open_plan(
        &mut self,
        scope: &SnapshotScope,
        options: PlanOptions,
        within: i64,
    ) -> Fallible<()> {
        self.suspend_journal(|rt| rt.log_scope(scope))?;
        let interned = self.heap.create(LayoutId::INTERNED, 0)?;
        self.queries.running += 1;
        if self.queries.plans.len() < self.queries.running {
            self.queries.plans.push(Plan::default());
        }
        self.plan().search.states.interned = interned;
        self.open_footprint(scope);
        self.plan().spans = self.plain_spans(scope);
        self.snapshot_offer(scope)?;
        let (plan, heap) = self.plan_and_heap();
        plan.search.open(heap, options, within, &plan.offered)
    }

    /// Leaves the present state in `Plan::offered`, padded to whole words.
    #[inline]
    fn snapshot_offer(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        let (plan, heap) = self.plan_and_heap();
        plan.offered.clear();
        if let Some(spans) = &plan.spans {
            for &(at, size) in spans {
                plan.offered.extend_from_slice(heap.memory.bytes(at, size));
            }
        } else {
            let (mut bytes, interned) =
                (std::mem::take(&mut plan.offered), plan.search.states.interned);
            self.snapshot(scope, Purpose::Restoring(interned), &mut bytes)?;
            self.save_footprint(&mut bytes);
            self.plan().offered = bytes;
        }
        let (plan, heap) = self.plan_and_heap();
        plan.offered.resize(plan.offered.len().next_multiple_of(size_of::<i64>()), 0);
        heap.memory
            .raise_charge(&mut plan.buffers_charge, plan.offered.len().saturating_mul(BUFFERS))
    }

    /// Offers the present state, which a move has led to at this total cost. `choice` numbers the
    /// move among all that are tried from the current state. Says whether no better way is known.
    pub fn offer_plan_state(
        &mut self,
        scope: &SnapshotScope,
        choice: i64,
        cost: i64,
    ) -> Fallible<bool> {
        self.snapshot_offer(scope)?;
        let (plan, heap) = self.plan_and_heap();
        plan.search.offer(&mut heap.memory, &plan.offered, choice, cost)
    }

    /// Restores the next state to try steps from, if there is one. The extra results are the length
    /// and the cost of the way to it.
    pub fn next_plan_state(&mut self, scope: &SnapshotScope) -> Fallible<bool> {
        let (plan, heap) = self.plan_and_heap();
        let Some(node) = plan.search.next(heap)? else { return Ok(false) };
        let states = &plan.search.states;
        states.load(node, &mut plan.current);
        let way = [states.length(node).into(), states.cost(node)];
        self.rewind_plan(scope)?;
        self.return_extra(&way);
        Ok(true)
    }

    /// Takes back a step, by restoring the current state.
    pub fn rewind_plan(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        let (plan, heap) = self.plan_and_heap();
        if let Some(spans) = &plan.spans {
            let mut rest = &plan.current[..];
            for &(at, size) in spans {
                let part = rest.split_off(..size).expect("the snapshot has every span");
                heap.memory.bytes_mut(at, size).copy_from_slice(part);
            }
            self.outdate_memos(scope);
            return Ok(());
        }
        let current = std::mem::take(&mut self.plan().current);
        let rest = self.restore(scope, &current)?;
        self.restore_footprint(rest);
        self.plan().current = current;
        Ok(())
    }

    /// Whether to go on with a way that will cost at least this much more than the current one.
    pub fn plan_affords(&mut self, more: i64) -> Fallible<bool> {
        let (plan, heap) = self.plan_and_heap();
        plan.search.affords(&mut heap.memory, more)
    }

    /// Whether the state after a move wins a tie with the best so far. The `choice` may be
    /// [`STAYING`].
    pub fn wins_plan_tie(&mut self, choice: i64) -> bool {
        self.plan().search.wins_tie(choice)
    }

    /// Whether any state that the current one leads to could win such a tie.
    pub fn may_win_plan_tie(&mut self) -> bool {
        self.plan().search.may_win_tie()
    }

    /// Makes the state after a move the best so far. Says whether that ends the search.
    pub fn note_plan_best(&mut self, choice: i64) -> bool {
        self.plan().search.note_best(choice)
    }

    /// Restores the state that the plan started in.
    pub fn restore_plan_start(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        let plan = self.plan();
        plan.search.states.load(states::START, &mut plan.current);
        self.rewind_plan(scope)
    }

    /// The choice that the way to the best state makes after so many moves.
    pub fn best_plan_choice(&mut self, moves: i64) -> i64 {
        self.plan().search.best_choice(moves as usize)
    }

    /// Leaves the state exactly as the plan found it.
    pub fn close_plan(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        self.restore_plan_start(scope)?;
        self.close_footprint();
        self.queries.running -= 1;
        self.resume_journal()
    }
}
