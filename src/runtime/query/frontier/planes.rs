//! Finds the entry of a state, by the plane of what it carries and then by its slot.
//!
//! A plane is *dense* if it has a table with an entry for each slot, which lowered code reads by
//! itself. Tables are handed out only in proportion to the states that the search has met, so a
//! plane may start *sparse*, with a hash table, and become dense later.

use super::layout::plane::{COUNT, MAP, TABLE, VALUES};
use crate::runtime::heap::{EMPTY, Handle, Heap};
use crate::runtime::memory::{Memory, size_of_items};
use crate::runtime::query::slot_map::SlotMap;
use crate::runtime::schema::LayoutId;
use crate::runtime::world::{Board, Slot};
use crate::runtime::{Addr, Fallible, U32_SIZE};

/// The tables of a search may have this many entries, and so many more for each of its states, up
/// to a most.
const FREE_ENTRIES: i64 = if cfg!(test) { 0 } else { 1 << 20 };
const ENTRIES_PER_STATE: i64 = if cfg!(test) { 8 } else { 32 };
const MOST_ENTRIES: i64 = 16 << 20;
/// A plane that uses one slot in so many is given a table in any case.
const CROWDED: i64 = if cfg!(test) { 4 } else { 16 };
/// No more planes than this outlast their search.
const MOST_KEPT: usize = if cfg!(test) { 2 } else { 16 };
/// Above this, the base starts again. The rest of the range is more than there can be nodes.
const HIGHEST_BASE: i64 = if cfg!(test) { 1 << 10 } else { i32::MAX as i64 };

#[derive(Default)]
pub(in crate::runtime::query) struct Planes {
    /// An entry below this is left from an earlier search, so the tables need no clearing.
    pub base: i64,
    /// About how many states the search has met.
    pub states: i64,
    /// How many entries a table has. It is 0 in an endless world, where all planes are sparse.
    slots: i64,
    /// The set of the tuples of carried values. It is never sorted, so it is in the order of
    /// `records`.
    values: Handle,
    carried: Option<LayoutId>,
    /// The address of each plane, and the bytes that one takes.
    records: Vec<Addr>,
    record_size: usize,
    /// The addresses of the lines of the cache that are not empty.
    filled_lines: Vec<Addr>,
    /// The first `dense` belong to planes, and the others are spare.
    tables: Vec<Addr>,
    dense: usize,
}

impl Planes {
    /// `carried` is the layout of a set of the carried values, if there are any.
    pub(super) fn open(
        &mut self,
        heap: &mut Heap,
        board: &Board,
        carried: Option<LayoutId>,
    ) -> Fallible<()> {
        self.slots = if board.is_endless { 0 } else { board.slots };
        (self.base, self.states) = (self.base.max(1), 0);
        if carried != self.carried {
            self.free(heap);
            self.carried = carried;
        }
        if let (Some(layout), EMPTY) = (carried, self.values) {
            self.values = heap.create(layout, 0)?;
            heap.retain(self.values);
        }
        Ok(())
    }

    /// The one plane of a search that carries nothing.
    pub(super) fn only(&mut self, memory: &mut Memory) -> Fallible<Addr> {
        self.records.first().copied().map_or_else(|| self.add(memory, &[]), Ok)
    }

    fn free(&mut self, heap: &mut Heap) {
        heap.release(std::mem::replace(&mut self.values, EMPTY));
        let memory = &mut heap.memory;
        for plane in self.records.drain(..) {
            if memory.u32_at(plane + TABLE) == 0 {
                map_of(memory, plane).free(memory);
            }
            memory.free_block(plane, self.record_size);
        }
        self.filled_lines.drain(..).for_each(|line| memory.set_u32(line, 0));
        self.dense = 0;
    }

    /// Ends a search, which has set no entry to more than the base plus `span`. A few dense planes
    /// of plain values are kept, since the next search is likely to carry the same.
    pub(super) fn close(&mut self, heap: &mut Heap, span: i64) {
        let is_unfit = self.carried.is_some_and(|layout| !heap.layout(layout).is_plain);
        if is_unfit || self.records.len() > self.dense.min(MOST_KEPT) {
            self.free(heap);
        }
        let memory = &mut heap.memory;
        self.base += span + 1;
        if self.base > HIGHEST_BASE {
            self.base = 1;
            let size = self.table_size();
            self.tables.iter().for_each(|table| memory.bytes_mut(*table, size).fill(0));
        }
    }

    /// The plane of some carried values, which may be a new one. It is put in a line of the cache.
    pub(super) fn find(&mut self, heap: &mut Heap, line: Addr, carried: &[i64]) -> Fallible<Addr> {
        let index = if carried.is_empty() { 0 } else { heap.place_of(self.values, carried)? };
        let memory = &mut heap.memory;
        let plane = match self.records.get(index as usize) {
            Some(plane) => *plane,
            None => self.add(memory, carried)?,
        };
        if memory.u32_at(line) == 0 {
            memory.push(&mut self.filled_lines, line)?;
        }
        memory.set_u32(line, plane);
        Ok(plane)
    }

    /// Makes a plane. The first is always dense, unless the world is endless.
    fn add(&mut self, memory: &mut Memory, carried: &[i64]) -> Fallible<Addr> {
        self.record_size = VALUES as usize + size_of_val(carried);
        let (plane, table) = (memory.block(self.record_size)?, self.take_table(memory, 0)?);
        let map = if table.is_some() { 0 } else { SlotMap::new(memory, 0)?.at };
        memory.set_u32(plane + TABLE, table.unwrap_or(0));
        memory.set_u32(plane + MAP, map);
        memory.set_u32(plane + COUNT, 0);
        memory.set_words(plane + VALUES, carried);
        memory.push(&mut self.records, plane)?;
        Ok(plane)
    }

    /// The address of a state's entry, which is good until the next call.
    #[inline]
    pub fn entry(&mut self, memory: &mut Memory, plane: Addr, slot: Slot) -> Fallible<Addr> {
        match memory.u32_at(plane + TABLE) {
            0 => self.sparse_entry(memory, plane, slot),
            table => Ok(table + slot * U32_SIZE),
        }
    }

    fn sparse_entry(&mut self, memory: &mut Memory, plane: Addr, slot: Slot) -> Fallible<Addr> {
        let (mut map, count) = (map_of(memory, plane), memory.u32_at(plane + COUNT));
        if let Some(entry) = map.find(memory, slot) {
            return Ok(entry);
        }
        if SlotMap::is_full_with(count) {
            if let Some(table) = self.take_table(memory, count)? {
                map.drain(memory, |memory, slot, it| memory.set_u32(table + slot * U32_SIZE, it));
                memory.set_u32(plane + TABLE, table);
                return Ok(table + slot * U32_SIZE);
            }
            let larger = SlotMap::new(memory, count + 1)?;
            map.drain(memory, |memory, slot, entry| _ = larger.insert(memory, slot, entry));
            map = larger;
            memory.set_u32(plane + MAP, map.at);
        }
        memory.set_u32(plane + COUNT, count + 1);
        Ok(map.insert(memory, slot, 0))
    }

    /// A table for a plane that has `count` entries, if one is spare or is worth making.
    fn take_table(&mut self, memory: &mut Memory, count: i64) -> Fallible<Option<Addr>> {
        if self.dense == self.tables.len() {
            let allowance = MOST_ENTRIES.min(FREE_ENTRIES + ENTRIES_PER_STATE * self.states);
            let is_worthwhile = self.dense == 0
                || (self.dense as i64 + 1) * self.slots <= allowance
                || count * CROWDED >= self.slots;
            if self.slots == 0 || !is_worthwhile {
                return Ok(None);
            }
            let table = memory.zeroed(self.table_size())?;
            memory.push(&mut self.tables, table)?;
        }
        self.dense += 1;
        Ok(Some(self.tables[self.dense - 1]))
    }

    fn table_size(&self) -> usize {
        size_of_items(self.slots, size_of::<u32>())
    }
}

#[inline]
fn map_of(memory: &Memory, plane: Addr) -> SlotMap {
    SlotMap::at(memory.u32_at(plane + MAP), memory.u32_at(plane + COUNT))
}
