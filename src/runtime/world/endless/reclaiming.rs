//! Takes back the rows of the chunks that hold nothing any more, so that pieces can travel through
//! an endless world for ever in the same memory.
//!
//! It is mark and sweep. A slot then stands for another cell, so lowered code asks for this only
//! where it holds no slot, and has no mark of the journal open.

use super::{CHUNK_SHIFT, CHUNK_SLOTS, Table, cache_entry, header};
use crate::program::KindId;
use crate::runtime::pieces::record;
use crate::runtime::world::Slot;
use crate::runtime::{Fallible, Runtime, WORD_SIZE};

/// At least so many chunks are claimed between two sweeps, and at least as many as the last one
/// cost. So a claim takes constant time on average.
pub(super) const FEWEST_CLAIMS: i64 = if cfg!(test) { 1 } else { 4096 };

impl Runtime {
    pub fn reclaim_chunks(&mut self) -> Fallible<()> {
        // A reach may still be asked about its slots.
        if self.has_search_records() {
            self.set_word(header::CLAIMS_LEFT, i64::MAX);
            return Ok(());
        }
        let (is_used, marks) = self.used_chunks()?;
        let (chunks, memory) = (&mut self.board.chunks, &mut self.heap.memory);
        let is_kept = |first: u32| is_used[first as usize >> CHUNK_SHIFT];
        // By slot, since the order of a hash table would differ from run to run.
        for first in (CHUNK_SLOTS..self.board.slots).step_by(CHUNK_SLOTS as usize) {
            let offset = memory.word(self.board.row_table + first / CHUNK_SLOTS * WORD_SIZE);
            let key = (first + offset) >> CHUNK_SHIFT;
            if !is_kept(first as u32) && chunks.first_slots.get(&key) == Some(&(first as u32)) {
                chunks.first_slots.remove(&key);
                memory.set_words(cache_entry(key), &[key, 0]);
                memory.bytes_mut(self.board.flags + first, CHUNK_SLOTS as usize).fill(0);
                memory.push(&mut chunks.free, first as u32)?;
            }
        }
        let cost = if cfg!(test) { 0 } else { marks.max(is_used.len() as i64 / 4) };
        self.set_word(header::CLAIMS_LEFT, cost.max(FEWEST_CLAIMS));
        Ok(())
    }

    /// Whether each row of the tables holds a value, a fence or a piece, and how many it has marked.
    fn used_chunks(&mut self) -> Fallible<(Vec<bool>, i64)> {
        let rows = (self.board.slots / CHUNK_SLOTS) as usize;
        let (mut is_used, mut marks) = (self.heap.memory.scratch(rows)?, 0);
        is_used.resize(rows, false);
        let mut mark = |slot: Slot| {
            is_used[(slot / CHUNK_SLOTS) as usize] = true;
            marks += 1;
        };
        for table in Table::all(&self.schema) {
            self.tidy_chunks(table)?;
            self.listed_chunks(table).for_each(&mut mark);
        }
        for kind in (0..self.schema.kinds.len() as u32).map(KindId) {
            for piece in self.on_board(kind) {
                mark(self.word(piece + record::SLOT));
                self.each_cell(piece, |cell| self.board.slot(cell).into_iter().for_each(&mut mark));
            }
        }
        Ok((is_used, marks))
    }
}
