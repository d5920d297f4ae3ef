//! The record of one search, whose tables then serve as its reach.
//!
//! It is a heap object, counted like a collection, and is kept for the next search when nothing
//! refers to it. Its table is never cleared: each search numbers its entries from a higher base, so
//! a search costs only what it visits. The constants here are the offsets of its fields.

use foldhash::HashMap;

use super::frontier::Frontier;

use crate::runtime::heap::{Handle, header};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Fallible, Runtime, U32_SIZE};

/// How many cells were reached. This field and the next four are 32 bits each.
pub(crate) const LENGTH: i64 = header::LENGTH;
/// The address of the slots of those cells in the order in which they were reached, 32 bits each.
pub(crate) const QUEUE: i64 = header::DATA;
/// The address of 32 bits for each slot: `BASE` plus its distance, or less if it was not reached.
pub(crate) const TABLE: i64 = header::CAPACITY;
/// The address of 32 bits for each slot: the slot that it was reached from, or 0 for a start.
pub(crate) const PARENTS: i64 = header::INDEX;
pub(crate) const BASE: i64 = header::BUCKETS;
/// The greatest distance that was reached.
pub(crate) const DEPTH: i64 = 32;
/// Whether the search used a frontier. The table then holds indices into the queue in place of
/// distances, and `PARENTS` is unused.
pub(crate) const USES_FRONTIER: i64 = 40;
/// One more than the index of its frontier, or 0 if it has never had one.
pub(super) const FRONTIER: i64 = 48;

impl Runtime {
    /// A temporary search record that has reached nothing, with its tables if they are asked for.
    #[inline]
    pub fn open_search(&mut self, tables: bool) -> Fallible<Handle> {
        let memory = &mut self.heap.memory;
        let search = match self.heap.spare_searches.pop() {
            Some(search) => search,
            None => memory.zeroed(header::SIZE)?,
        };
        memory.set_u32(search + header::LAYOUT, LayoutId::SEARCH.0.into());
        let mut base = memory.u32_at(search + BASE) + memory.u32_at(search + LENGTH) + 1;
        // The other half of the range is more than there can be slots.
        if base > (u32::MAX / 2).into() {
            let table = memory.u32_at(search + TABLE);
            memory
                .bytes_mut(
                    table,
                    if table == 0 { 0 } else { self.board.slots as usize * size_of::<u32>() },
                )
                .fill(0);
            base = 1;
        }
        memory.set_u32(search + BASE, base);
        memory.set_u32(search + LENGTH, 0);
        memory.set_words(search + DEPTH, &[0, 0]);
        if tables && memory.u32_at(search + TABLE) == 0 {
            for field in [TABLE, QUEUE, PARENTS] {
                if field != PARENTS || self.schema.keeps_paths {
                    let table = self.slot_table(U32_SIZE)?;
                    self.heap.memory.set_u32(search + field, table);
                    self.grow_with_world(search + field, U32_SIZE);
                }
            }
        }
        self.heap.add_temporary(search)?;
        Ok(search)
    }

    /// A slot's entry in the table less the base, if the slot was reached.
    #[inline]
    pub(super) fn table_entry(&self, search: Handle, slot: Slot) -> Option<i64> {
        let memory = &self.heap.memory;
        Some(
            memory.u32_at(memory.u32_at(search + TABLE) + slot * U32_SIZE)
                - memory.u32_at(search + BASE),
        )
        .filter(|entry| *entry >= 0)
    }

    /// The distance of a slot, if it was reached.
    pub fn reach_distance(&self, search: Handle, slot: Slot) -> Option<i64> {
        let entry = self.table_entry(search, slot)?;
        Some(self.used_frontier(search).map_or(entry, |it| it.cost(it.first_node(entry))))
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
            let (mut prefix, mut rest) = (0, Vec::new());
            for (node, slot) in self.path_back(search, self.first_state(search, slot).0) {
                if let Some(known) = prefix_of_state.get(&node) {
                    prefix = *known;
                    break;
                }
                rest.push((node, slot));
            }
            for (node, slot) in rest.into_iter().rev() {
                let (before, next) = (prefix, prefix_after_step.len() as i64 + 1);
                prefix = *prefix_after_step.entry((before, slot)).or_insert_with(|| {
                    words.extend([before, slot]);
                    next
                });
                prefix_of_state.insert(node, prefix);
            }
            words.extend([-prefix, self.reach_distance(search, slot).unwrap_or_default()]);
            // The two hash tables take several times the room of the words.
            self.heap.memory.afford(4 * size_of_val(&words[..]))?;
        }
        let canonical_form = self.heap.list_of(LayoutId::WORDS, &words)?;
        self.heap.overwrite(search + header::CANONICAL_FORM, LayoutId::HANDLES, &[canonical_form]);
        Ok(())
    }

    fn used_frontier(&self, search: Handle) -> Option<&Frontier> {
        (self.word(search + USES_FRONTIER) != 0).then(|| self.frontier(search))
    }

    /// The first state on a slot that was reached, and how many steps lead to it. A state is a node
    /// of the frontier, or the slot itself in a search that has none.
    fn first_state(&self, search: Handle, slot: Slot) -> (u32, i64) {
        let entry = self.table_entry(search, slot).unwrap_or_default();
        match self.used_frontier(search) {
            Some(it) => (it.first_node(entry), it.length(it.first_node(entry))),
            None => (slot as u32, entry),
        }
    }

    /// The states on the preferred path to one, each with its slot, from that one back to a start.
    fn path_back(&self, search: Handle, last: u32) -> impl Iterator<Item = (u32, Slot)> {
        let (frontier, memory) = (self.used_frontier(search), &self.heap.memory);
        let parents = memory.u32_at(search + PARENTS);
        let parent = move |&state: &u32| match frontier {
            Some(it) => it.parent(state),
            None => Some(memory.u32_at(parents + Slot::from(state) * U32_SIZE) as u32)
                .filter(|slot| *slot != 0),
        };
        let states = std::iter::successors(Some(last), parent);
        states.map(move |state| (state, frontier.map_or(state.into(), |it| it.slot(state))))
    }

    /// The cells of the preferred path to a slot that was reached.
    pub fn reach_path(&mut self, search: Handle, slot: Slot) -> Fallible<Handle> {
        let (state, length) = self.first_state(search, slot);
        self.path_to(search, state, length)
    }

    /// The cells of the preferred path to a state, which has `length` steps.
    pub(super) fn path_to(&mut self, search: Handle, state: u32, length: i64) -> Fallible<Handle> {
        self.heap.afford_copy(length)?;
        let mut cells: Vec<Cell> =
            self.path_back(search, state).map(|(_, slot)| self.cell_of(slot)).collect();
        cells.reverse();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }
}
