//! The record of one search, whose tables then serve as its reach.
//!
//! It is a heap object, counted like a collection, and is kept for the next search when nothing
//! refers to it. Its table is never cleared: each search numbers its entries from a higher base, so
//! a search costs only what it visits. The constants here are the offsets of its fields, which have
//! 32 bits but for `DEPTH`.
//!
//! Where many reaches are kept, a new search takes the tables of a small one. That is left
//! *compact*, with hash tables in proportion to what it reached.

use super::slot_map::SlotMap;
use crate::runtime::heap::{Handle, header};
use crate::runtime::memory::{Memory, size_of_items};
use crate::runtime::schema::LayoutId;
use crate::runtime::world::Slot;
use crate::runtime::{Fallible, Runtime, U32_SIZE};

/// How many cells were reached.
pub(crate) const LENGTH: i64 = header::LENGTH;
/// The address of the slots of those cells in the order in which they were reached, 32 bits each.
/// It changes when the record is made compact.
pub(crate) const QUEUE: i64 = header::DATA;
/// The address of a *stamp* for each slot: `BASE` plus its distance, or less if it was not reached.
/// It is 0 in a compact record.
pub(crate) const TABLE: i64 = header::CAPACITY;
/// The address of 32 bits for each slot: the slot that it was reached from, or 0 for a start. In a
/// compact record it is a `SlotMap`.
pub(crate) const PARENTS: i64 = header::INDEX;
pub(crate) const BASE: i64 = header::BUCKETS;
/// The greatest distance that was reached.
pub(crate) const DEPTH: i64 = 32;
/// If the search used a frontier, a list of two words for each cell: its distance and its first
/// node. A stamp then holds an index into this in place of a distance, and `PARENTS` is unused.
pub(crate) const ARRIVALS: i64 = 40;
/// A list of the words of that frontier's nodes, if the program asks for paths.
pub(super) const NODES: i64 = 44;
/// In a compact record, the address of a `SlotMap` of the stamps.
const STAMPS: i64 = 48;
/// Whether the search has ended and left a reach. Until then its code holds on to its tables.
pub(crate) const IS_FINISHED: i64 = 52;

/// No record is made compact until so many have tables, with so many slots among them.
const FEW_TABLES: usize = if cfg!(test) { 1 } else { 4 };
const FEW_SLOTS: i64 = if cfg!(test) { 0 } else { 1 << 18 };
/// A reach keeps its tables if it has used one slot in so many.
const CROWDED: i64 = if cfg!(test) { 1 } else { 8 };
/// How many of the records that last got tables are asked to give them up.
const CANDIDATES: usize = 8;

impl Runtime {
    /// A temporary search record that has reached nothing.
    #[inline]
    pub fn open_search(&mut self) -> Fallible<Handle> {
        let search = match self.spare_search() {
            Some(search) => search,
            None => self.new_search()?,
        };
        let memory = &mut self.heap.memory;
        let mut base = memory.u32_at(search + BASE) + memory.u32_at(search + LENGTH) + 1;
        // The other half of the range is more than there can be slots.
        if base > (u32::MAX / 2).into() {
            let size = self.board.slots as usize * size_of::<u32>();
            memory.bytes_mut(memory.u32_at(search + TABLE), size).fill(0);
            base = 1;
        }
        memory.set_u32(search + BASE, base);
        memory.set_u32(search + LENGTH, 0);
        // These are the fields from `DEPTH` to `IS_FINISHED`.
        memory.set_words(search + DEPTH, &[0; 3]);
        self.heap.add_temporary(search)?;
        Ok(search)
    }

    /// Whether any search has left a record in this run.
    pub(in crate::runtime) fn has_search_records(&self) -> bool {
        !self.queries.table_holders.is_empty()
    }

    /// A record with tables that nothing refers to. Compact ones are freed on the way.
    #[inline]
    fn spare_search(&mut self) -> Option<Handle> {
        loop {
            let search = self.heap.spare_searches.pop()?;
            for list in [ARRIVALS, NODES] {
                self.heap.release(self.heap.memory.u32_at(search + list));
            }
            if self.heap.memory.u32_at(search + TABLE) != 0 {
                return Some(search);
            }
            free_compact(&mut self.heap.memory, search);
        }
    }

    /// A record with the tables of a small reach, or else with new ones.
    fn new_search(&mut self) -> Fallible<Handle> {
        let search = self.heap.memory.block(header::SIZE)?;
        self.heap.memory.bytes_mut(search, header::SIZE).fill(0);
        self.heap.memory.set_u32(search + header::LAYOUT, LayoutId::SEARCH.0.into());
        let tables = [TABLE, QUEUE, PARENTS].into_iter();
        let tables = tables.take(if self.schema.keeps_paths { 3 } else { 2 });
        if let Some(donor) = self.take_donor() {
            tables.for_each(|field| self.move_growing_table(donor + field, search + field));
            for field in [TABLE, QUEUE, PARENTS, BASE, LENGTH] {
                self.heap.memory.copy(donor + field, search + field, size_of::<u32>());
            }
            make_compact(&mut self.heap.memory, donor)?;
        } else {
            for field in tables {
                let table = self.slot_table(U32_SIZE)?;
                self.heap.memory.set_u32(search + field, table);
                self.grow_with_world(search + field, U32_SIZE);
            }
        }
        self.heap.memory.push(&mut self.queries.table_holders, search)?;
        Ok(search)
    }

    /// A reach that is to give up its tables. The latest go first, so that those which last longest,
    /// such as the top-level ones, stay quick to ask.
    fn take_donor(&mut self) -> Option<Handle> {
        let (holders, memory) = (&mut self.queries.table_holders, &self.heap.memory);
        // The tables of an endless world may be small now, but they all grow with it.
        let are_small =
            holders.len() as i64 * self.board.slots < FEW_SLOTS && !self.board.is_endless;
        if holders.len() < FEW_TABLES || are_small {
            return None;
        }
        let is_small = |search: Handle| {
            memory.u32_at(search + IS_FINISHED) != 0
                && memory.u32_at(search + LENGTH) * CROWDED < self.board.slots
        };
        let place = (0..holders.len()).rev().take(CANDIDATES).find(|it| is_small(holders[*it]))?;
        Some(holders.remove(place))
    }

    /// A slot's stamp, whether or not the record is compact.
    #[inline]
    pub fn reach_stamp(&self, search: Handle, slot: Slot) -> i64 {
        let memory = &self.heap.memory;
        match memory.u32_at(search + TABLE) {
            0 => map_at(memory, search, STAMPS).get(memory, slot),
            table => memory.u32_at(table + slot * U32_SIZE),
        }
    }
}

/// The slot from which a search without a frontier reached this one, unless this is a start.
pub(super) fn parent_slot(memory: &Memory, search: Handle, slot: Slot) -> Option<Slot> {
    let parent = match memory.u32_at(search + TABLE) {
        0 => map_at(memory, search, PARENTS).get(memory, slot),
        _ => memory.u32_at(memory.u32_at(search + PARENTS) + slot * U32_SIZE),
    };
    (parent != 0).then_some(parent)
}

/// The map that a field of a compact record points to.
#[inline]
fn map_at(memory: &Memory, search: Handle, field: i64) -> SlotMap {
    SlotMap::at(memory.u32_at(search + field), memory.u32_at(search + LENGTH))
}

/// Replaces a record's tables by copies of the entries that it has used.
fn make_compact(memory: &mut Memory, search: Handle) -> Fallible<()> {
    let [length, queue, table, parents, arrivals] =
        [LENGTH, QUEUE, TABLE, PARENTS, ARRIVALS].map(|field| memory.u32_at(search + field));
    let mut copy_to_map = |table| -> Fallible<_> {
        let map = SlotMap::new(memory, length)?;
        for index in 0..length {
            let slot = memory.u32_at(queue + index * U32_SIZE);
            map.insert(memory, slot, memory.u32_at(table + slot * U32_SIZE));
        }
        Ok(map.at)
    };
    let stamps = copy_to_map(table)?;
    let parents = if parents != 0 && arrivals == 0 { copy_to_map(parents)? } else { 0 };
    let size = size_of_items(length, size_of::<u32>());
    let slots = memory.block(size)?;
    memory.copy(queue, slots, size);
    for (field, value) in [(TABLE, 0), (STAMPS, stamps), (PARENTS, parents), (QUEUE, slots)] {
        memory.set_u32(search + field, value);
    }
    Ok(())
}

fn free_compact(memory: &mut Memory, search: Handle) {
    for map in [STAMPS, PARENTS].map(|field| map_at(memory, search, field)) {
        if map.at != 0 {
            map.free(memory);
        }
    }
    let size = size_of_items(memory.u32_at(search + LENGTH), size_of::<u32>());
    memory.free_block(memory.u32_at(search + QUEUE), size);
    memory.free_block(search, header::SIZE);
}
