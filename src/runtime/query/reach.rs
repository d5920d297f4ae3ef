//! What a search record tells of the cells that were reached, and how a frontier fills one.

use std::hint::select_unpredictable;

use foldhash::HashMap;

use super::frontier::Nodes;
use super::layout::offer;
use super::search_record::{
    ARRIVALS, BASE, DEPTH, IS_FINISHED, LENGTH, NODES, QUEUE, TABLE, parent_slot,
};
use crate::runtime::heap::{EMPTY, Handle, Heap, header};
use crate::runtime::memory::Memory;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime, U32_SIZE, WORD_SIZE};

/// The first state that a frontier has taken on each cell.
#[derive(Default)]
pub(super) struct Arrivals {
    pub record: Handle,
    /// The items of the record's [`ARRIVALS`]. Those past its length are left over.
    found: Vec<[i64; 2]>,
}

impl Arrivals {
    /// Adds the cell of each of some offers to the reach, unless it is there. No branch asks that,
    /// since a processor cannot guess the answer.
    #[inline]
    pub fn add(
        &mut self,
        memory: &mut Memory,
        offers: impl Iterator<Item = Addr>,
        cost: i64,
        keeps_nodes: bool,
    ) -> Fallible<()> {
        let [table, queue, base, before] =
            [TABLE, QUEUE, BASE, LENGTH].map(|field| memory.u32_at(self.record + field));
        let mut length = before;
        for at in offers {
            let slot = memory.u32_at(at + offer::SLOT);
            let node = if keeps_nodes { memory.u32_at(at + offer::NODE) } else { 0 };
            let stamp = memory.u32_at(table + slot * U32_SIZE);
            memory.lengthen(&mut self.found, length as usize + 1, [0; 2])?;
            self.found[length as usize] = [cost, node];
            // The queue has room for this, since some slots are no cell's.
            memory.set_u32(queue + length * U32_SIZE, slot);
            let is_new = stamp < base;
            memory.set_u32(
                table + slot * U32_SIZE,
                select_unpredictable(is_new, base + length, stamp),
            );
            length += i64::from(is_new);
        }
        if length > before {
            memory.set_u32(self.record + LENGTH, length);
            memory.set_word(self.record + DEPTH, cost);
        }
        Ok(())
    }

    /// Completes the record, with a copy of so many bytes of nodes. It then needs no frontier.
    pub fn finish(&self, heap: &mut Heap, nodes: Nodes, size: i64) -> Fallible<()> {
        let found = &self.found[..heap.memory.u32_at(self.record + LENGTH) as usize];
        let arrivals = heap.list_of(LayoutId::WORDS, found.as_flattened())?;
        let copy = if size == 0 { EMPTY } else { heap.create(LayoutId::WORDS, size / WORD_SIZE)? };
        heap.memory.copy(nodes.0, heap.data(copy), size as usize);
        for (field, list) in [(ARRIVALS, arrivals), (NODES, copy)] {
            heap.retain(list);
            heap.memory.set_u32(self.record + field, list);
        }
        heap.memory.set_u32(self.record + IS_FINISHED, 1);
        Ok(())
    }
}

/// The preferred ways of a search, as a tree of its states.
#[derive(Clone, Copy)]
pub(super) enum Tree {
    /// Each state is a slot, whose parent is in this record.
    Slots(Handle),
    Nodes(Nodes),
}

impl Tree {
    /// The states on the way to one, each with its slot, from that one back to a start.
    fn way_back(self, memory: &Memory, last: i64) -> impl Iterator<Item = (i64, Slot)> {
        let parent = move |&state: &i64| match self {
            Self::Slots(search) => parent_slot(memory, search, state),
            Self::Nodes(nodes) => nodes.parent(memory, state),
        };
        std::iter::successors(Some(last), parent).map(move |state| match self {
            Self::Slots(_) => (state, state),
            Self::Nodes(nodes) => (state, nodes.slot(memory, state)),
        })
    }
}

impl Runtime {
    /// The distance of a slot and the first state on it, if it was reached.
    fn arrival(&self, search: Handle, slot: Slot) -> Option<[i64; 2]> {
        let memory = &self.heap.memory;
        let entry = self.reach_stamp(search, slot) - memory.u32_at(search + BASE);
        (entry >= 0).then(|| match memory.u32_at(search + ARRIVALS) {
            EMPTY => [entry, slot],
            list => [0, 1].map(|word| memory.word(self.heap.item_at(list, 2 * entry + word))),
        })
    }

    fn tree(&self, search: Handle) -> Tree {
        match self.heap.memory.u32_at(search + NODES) {
            EMPTY => Tree::Slots(search),
            list => Tree::Nodes(Nodes(self.heap.data(list))),
        }
    }

    /// The distance of a slot, if it was reached.
    pub fn reach_distance(&self, search: Handle, slot: Slot) -> Option<i64> {
        self.arrival(search, slot).map(|[distance, _]| distance)
    }

    /// The slots that were reached, nearest first.
    pub fn reached_slots(&self, search: Handle) -> impl Iterator<Item = Slot> + '_ {
        let memory = &self.heap.memory;
        (0..memory.u32_at(search + LENGTH))
            .map(move |index| memory.u32_at(memory.u32_at(search + QUEUE) + index * U32_SIZE))
    }

    /// Gives a finished search its [`header::CANONICAL_FORM`]: each cell in order, with its
    /// distance and the path to it. Paths share their prefixes, so each distinct prefix is numbered
    /// and written only once, as in a trie, and the list is no longer than the search was.
    pub fn make_reach_comparable(&mut self, search: Handle) -> Fallible<()> {
        let (mut words, mut prefix_of_state, mut prefix_after_step) =
            (Vec::new(), HashMap::default(), HashMap::default());
        for slot in self.reached_slots(search) {
            let [distance, last] = self.arrival(search, slot).unwrap_or_default();
            let (mut prefix, mut rest) = (0, Vec::new());
            for (state, slot) in self.tree(search).way_back(&self.heap.memory, last) {
                if let Some(known) = prefix_of_state.get(&state) {
                    prefix = *known;
                    break;
                }
                rest.push((state, slot));
            }
            for (state, slot) in rest.into_iter().rev() {
                let (before, next) = (prefix, prefix_after_step.len() as i64 + 1);
                prefix = *prefix_after_step.entry((before, slot)).or_insert_with(|| {
                    words.extend([before, slot]);
                    next
                });
                prefix_of_state.insert(state, prefix);
            }
            words.extend([-prefix, distance]);
            // The two hash tables take several times the room of the words.
            self.heap.memory.afford(4 * size_of_val(&words[..]))?;
        }
        let canonical_form = self.heap.list_of(LayoutId::WORDS, &words)?;
        self.heap.overwrite(search + header::CANONICAL_FORM, LayoutId::HANDLES, &[canonical_form]);
        Ok(())
    }

    /// The cells of the preferred path to a slot that was reached.
    pub fn reach_path(&mut self, search: Handle, slot: Slot) -> Fallible<Handle> {
        let [_, state] = self.arrival(search, slot).unwrap_or_default();
        self.path_to(self.tree(search), state)
    }

    /// The cells of the preferred path to a state.
    pub(super) fn path_to(&mut self, tree: Tree, state: i64) -> Fallible<Handle> {
        let way_back = tree.way_back(&self.heap.memory, state);
        let mut cells: Vec<_> = way_back.map(|(_, slot)| self.cell_of(slot)).collect();
        cells.reverse();
        self.heap.afford_copy(cells.len() as i64)?;
        self.heap.list_of(LayoutId::WORDS, &cells)
    }
}
