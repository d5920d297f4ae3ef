//! Doubles the tables of an endless world when its chunks have filled them.
//!
//! A table grows by moving, so its address is no frozen word there: lowered code loads it anew
//! after anything that may claim a chunk. The old table is left as it was, and may still be read.

use super::{CHUNK_SLOTS, Table};
use crate::runtime::memory::size_of_items;
use crate::runtime::observer::Signal;
use crate::runtime::pieces::kind_header;
use crate::runtime::{Addr, Fallible, Runtime, U32_SIZE, WORD_SIZE, context};

/// A table with an entry for each slot or chunk.
#[derive(Clone, Copy)]
pub(super) struct GrowingTable {
    /// Where its address is kept, in 32 bits or a word. That is 0 until the table is made.
    holder: Addr,
    /// Its bytes for each chunk.
    chunk_size: i64,
}

/// Where each table lay, its size, and where it lies now; ascending.
pub(in crate::runtime) struct Relocations(Vec<(Addr, i64, Addr)>);

impl Relocations {
    /// Where the byte that lay at an address lies now.
    pub fn apply(&self, at: Addr) -> Addr {
        match self.0[..self.0.partition_point(|(old, ..)| *old <= at)].last() {
            Some(&(old, size, new)) if at < old + size => at - old + new,
            _ => at,
        }
    }
}

impl Runtime {
    /// Has a table of [`Self::slot_table`] grow with an endless world. Its address is kept at
    /// `holder`, and it has `size` bytes for each slot.
    pub fn grow_with_world(&mut self, holder: Addr, size: i64) {
        if self.board.is_endless {
            self.board.chunks.growing.push(GrowingTable { holder, chunk_size: size * CHUNK_SLOTS });
        }
    }

    /// Notes that the address of such a table is now kept at another holder.
    pub fn move_growing_table(&mut self, from: Addr, to: Addr) {
        if let Some(table) = self.board.chunks.growing.iter_mut().rfind(|it| it.holder == from) {
            table.holder = to;
        }
    }

    /// Notes all the tables but those of searches.
    pub(super) fn note_board_tables(&mut self) {
        let schema = &self.schema;
        let board = [(context::FLAGS, 1), (context::FENCES, 1), (context::SOLIDS, U32_SIZE)];
        let kinds = schema.kinds.iter().flat_map(|it| {
            [kind_header::TABLE, kind_header::LINE_LENGTHS]
                .map(|word| (it.header_at + word, U32_SIZE))
        });
        let layers = schema.layers.iter().map(|it| (it.base_at, it.size));
        let by_slot = board.into_iter().chain(kinds).chain(layers);
        let listed = Table::all(schema).map(|table| (table.listed_at(), 1));
        self.board.chunks.growing = (by_slot.map(|(holder, size)| (holder, size * CHUNK_SLOTS)))
            .chain(listed)
            .chain([(context::ROW_TABLE, WORD_SIZE)])
            .map(|(holder, chunk_size)| GrowingTable { holder, chunk_size })
            .collect();
    }

    #[cold]
    pub(super) fn grow_tables(&mut self) -> Fallible<()> {
        let (slots, memory) = (self.board.slots, &mut self.heap.memory);
        let mut moves = Vec::new();
        let sizes = self.board.chunks.growing.iter().map(|&GrowingTable { holder, chunk_size }| {
            (holder, memory.u32_at(holder), size_of_items(slots / CHUNK_SLOTS, chunk_size as usize))
        });
        let made: Vec<_> = sizes.filter(|(_, old, _)| *old != 0).collect();
        // The limit is tested once for all, so that a trace of the error finds the tables whole.
        memory.afford(made.iter().fold(0, |sum, it| it.2.saturating_mul(2).saturating_add(sum)))?;
        for (holder, old, size) in made {
            let new = memory.zeroed(2 * size)?;
            memory.copy(old, new, size);
            memory.set_u32(holder, new);
            moves.push((old, size as i64, new));
        }
        moves.sort_unstable();
        let relocations = Relocations(moves);
        self.relocate_journal(&relocations);
        self.relocate_pending_writes(&relocations);

        self.board.slots = 2 * slots;
        [self.board.flags, self.board.fences, self.board.row_table] =
            [context::FLAGS, context::FENCES, context::ROW_TABLE].map(|at| self.word(at));
        for layer in 0..self.schema.layers.len() {
            let info = self.schema.layers[layer];
            if self.word(info.base_at) != 0 {
                self.fill_with_default(info, slots..2 * slots);
            }
        }
        self.notify(Signal::Relocated(&|at| relocations.apply(at)))
    }
}
