//! The board of a world without end, whose cells get their slots as they come into use.
//!
//! A *chunk* is eight cells side by side, and one row of the board's tables. It is *claimed* when a
//! write, a piece or a search first comes to one of its cells, and keeps its slots while anything
//! is there. The first row belongs to no chunk and is never written, so it can be read in place of
//! any chunk that is unclaimed.
//!
//! This file finds and claims chunks, `growth` makes room for them in the tables, and `reclaiming`
//! takes back the rows of empty ones. `occupancy` knows which chunks hold values, so that nothing
//! need go through the rest. `layers` prints and settles a layer.

mod growth;
mod layers;
mod occupancy;
mod reclaiming;

use std::ops::RangeInclusive;

use foldhash::HashMap;

pub(in crate::runtime) use growth::Relocations;
pub(crate) use occupancy::Table;

use super::geometry::{self, Cell, parts, pitch};
use super::{Slot, flag};
use crate::program::World;
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// A cell shifted right by this is the key of its chunk.
pub(crate) const CHUNK_SHIFT: i64 = 3;
pub(crate) const CHUNK_SLOTS: i64 = 1 << CHUNK_SHIFT;

/// How many slots the tables have before they first grow. Tests have small tables and a small
/// cache, so that small programs outgrow both.
const FIRST_SLOTS: i64 = if cfg!(test) { 2 * CHUNK_SLOTS } else { 128 * CHUNK_SLOTS };

/// The words at fixed addresses that only an endless world has. They follow those of `context`.
pub(crate) mod header {
    use crate::program::Program;
    use crate::runtime::{Addr, WORD_SIZE, context};

    /// The least and the greatest part of a cell that exists: two frozen words for each axis.
    pub const LIMITS: Addr = context::END;

    /// How many more chunks may be claimed before it is worth looking for empty ones.
    pub const CLAIMS_LEFT: Addr = LIMITS + 6 * WORD_SIZE;

    /// A direct-mapped cache of the chunks, which spares lowered code most calls. An entry is two
    /// words: the key of a chunk, and its first slot or 0. A zeroed entry is true of key 0 until
    /// that chunk is claimed, and no other key is looked for where that one is.
    pub const CACHE: Addr = CLAIMS_LEFT + WORD_SIZE;
    pub const CACHE_BITS: i64 = if cfg!(test) { 3 } else { 13 };
    /// 2 ** 64 over the golden ratio. The top bits of a key times this are the index of its entry.
    pub const CACHE_MULTIPLIER: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;

    /// For each layer and then for the fences, the address of a byte for each chunk, which is 1 if
    /// `occupancy` lists the chunk.
    pub const LISTED: Addr = CACHE + ((2 * WORD_SIZE) << CACHE_BITS);

    pub fn words(program: &Program) -> usize {
        ((LISTED - LIMITS) / WORD_SIZE) as usize + program.layers.len() + 1
    }
}

#[derive(Default)]
pub(crate) struct Chunks {
    /// The first slot of each claimed chunk, by its key.
    first_slots: HashMap<i64, u32>,
    /// The first slots of the rows that have been taken back.
    free: Vec<u32>,
    /// See [`growth`].
    growing: Vec<growth::GrowingTable>,
    /// For each [`Table`], the first slots of the chunks in which it may hold something.
    listed: Vec<Vec<u32>>,
}

impl Chunks {
    /// The slot of a cell whose chunk is claimed. It is kept out of the code for finite worlds.
    #[inline(never)]
    pub(super) fn slot(&self, cell: Cell) -> Option<Slot> {
        let first = self.first_slots.get(&(cell >> CHUNK_SHIFT))?;
        Some(Slot::from(*first) + (cell & (CHUNK_SLOTS - 1)))
    }
}

impl Runtime {
    /// Makes the board of an endless world, with no chunk claimed.
    pub(super) fn finish_endless_world(&mut self, world: &World) -> Fallible<()> {
        let board = &mut self.board;
        (board.wraps, board.is_endless) = (world.wraps, true);
        (board.stride, board.slots) = (CHUNK_SLOTS, FIRST_SLOTS);
        self.board.flags = self.slot_table(1)?;
        if self.schema.program.uses.fences {
            self.board.fences = self.slot_table(1)?;
        }
        self.publish_board(self.board.faces[0].corner)?;

        for (axis, given) in self.given_parts().into_iter().enumerate() {
            let [before, after] = world.endless_ends()[axis];
            let low = if before { i64::MIN } else { *given.start() };
            let high = if after { i64::MAX } else { *given.end() };
            self.heap.memory.set_words(header::LIMITS + 2 * axis as i64 * WORD_SIZE, &[low, high]);
        }
        self.set_word(header::CLAIMS_LEFT, reclaiming::FEWEST_CLAIMS);
        self.start_occupancy()?;
        self.note_board_tables();
        self.make_piece_tables()
    }

    /// The level, row and column parts of the cells that were declared or read.
    fn given_parts(&self) -> [RangeInclusive<i64>; 3] {
        let (first, pitch) = (self.board.faces[0], pitch(self.board.lattice));
        let corner = parts(first.corner & !(pitch - 1));
        let sizes = [self.board.faces.len() as i64, first.rows, first.columns * pitch];
        [0, 1, 2].map(|axis| corner[axis]..=corner[axis] + sizes[axis] - 1)
    }

    /// `cell in world.given`
    pub fn is_given(&self, cell: Cell) -> bool {
        self.given_parts().iter().zip(parts(cell)).all(|(given, part)| given.contains(&part))
    }

    /// The parts that the cells which exist have on one axis.
    fn limits(&self, axis: usize) -> RangeInclusive<i64> {
        let at = header::LIMITS + 2 * axis as i64 * WORD_SIZE;
        self.word(at)..=self.word(at + WORD_SIZE)
    }

    /// Lowering's `jump_unless_exists` is its twin.
    pub(in crate::runtime) fn exists(&self, cell: Cell) -> bool {
        parts(cell).iter().enumerate().all(|(axis, part)| self.limits(axis).contains(part))
    }

    /// Sees that a cell has a slot, so that [`Self::slot_with`] can tell whether it exists. A
    /// service calls this before it writes to a cell or puts a piece there. In a finite world it
    /// does nothing.
    #[inline]
    pub fn claim(&mut self, cell: Cell) -> Fallible<()> {
        let key = cell >> CHUNK_SHIFT;
        let is_cached = |at: Addr| self.word(at) == key && self.word(at + WORD_SIZE) != 0;
        if !self.board.is_endless || is_cached(cache_entry(key)) {
            return Ok(());
        }
        self.claim_chunk(cell).map(drop)
    }

    /// Claims each cell of a list.
    #[inline]
    pub fn claim_each(&mut self, cells: impl FnOnce(&Self) -> Fallible<Vec<Cell>>) -> Fallible<()> {
        if !self.board.is_endless {
            return Ok(());
        }
        cells(self)?.into_iter().try_for_each(|cell| self.claim(cell))
    }

    /// As [`Self::inside`], for a cell that may not have been claimed.
    #[inline]
    pub fn claim_inside(&mut self, cell: Cell) -> Fallible<Slot> {
        self.claim(cell)?;
        self.inside(cell)
    }

    /// The first slot of a cell's chunk, or 0 if that is unclaimed. The cache then has the answer.
    pub fn find_chunk(&mut self, cell: Cell) -> Slot {
        let first = self.board.chunks.slot(cell & -CHUNK_SLOTS).unwrap_or(0);
        let key = cell >> CHUNK_SHIFT;
        self.heap.memory.set_words(cache_entry(key), &[key, first]);
        first
    }

    /// The first slot of a cell's chunk, which is claimed if it has not been. Any table with an
    /// entry for each slot may move.
    pub fn claim_chunk(&mut self, cell: Cell) -> Fallible<Slot> {
        if let first @ 1.. = self.find_chunk(cell) {
            return Ok(first);
        }
        let [level, row, column] = parts(cell);
        geometry::checked_offset(level, row, column)?;
        let Chunks { first_slots, free, .. } = &mut self.board.chunks;
        let first = free.pop().map_or((first_slots.len() as i64 + 1) * CHUNK_SLOTS, Slot::from);
        self.set_word(header::CLAIMS_LEFT, self.word(header::CLAIMS_LEFT) - 1);
        if first == self.board.slots {
            self.grow_tables()?;
        }
        let (first_slots, key) = (&mut self.board.chunks.first_slots, cell >> CHUNK_SHIFT);
        self.heap.memory.charge_table::<(i64, u32)>(first_slots.len(), first_slots.capacity())?;
        first_slots.insert(key, first as u32);
        self.heap.memory.set_words(cache_entry(key), &[key, first]);

        let first_cell = key << CHUNK_SHIFT;
        self.set_word(self.board.row_table + first / CHUNK_SLOTS * WORD_SIZE, first_cell - first);
        // If both ends of a chunk exist, so does all of it.
        let is_whole = self.exists(first_cell) && self.exists(first_cell + CHUNK_SLOTS - 1);
        for place in 0..CHUNK_SLOTS {
            if is_whole || self.exists(first_cell + place) {
                let flags = flag::STANDABLE | flag::WALKABLE | flag::INSIDE;
                self.heap.memory.set_byte(self.board.flags + first + place, flags);
            }
        }
        Ok(first)
    }
}

/// Lowering's `chunk_slot` is its twin.
fn cache_entry(key: i64) -> Addr {
    let index = key.wrapping_mul(header::CACHE_MULTIPLIER) as u64 >> (64 - header::CACHE_BITS);
    header::CACHE + index as i64 * 2 * WORD_SIZE
}
