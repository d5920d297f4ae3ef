//! Knows in which chunks each layer may hold more than its default, and likewise the fences.
//!
//! A write *lists* its chunk. Whatever goes through a list first unlists the chunks that have
//! become blank, so it costs what is in use now, and not all that has ever been. An unlisted chunk
//! holds the very words of the default. Unlisting is logged, since an undo may bring values back.

use super::{CHUNK_SLOTS, header};
use crate::program::LayerId;
use crate::runtime::memory::Memory;
use crate::runtime::schema::{LayerInfo, Schema, WordKind};
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// A table whose chunks are listed: that of a layer, or after those, that of the fences.
#[derive(Clone, Copy)]
pub(crate) struct Table(pub(in crate::runtime) u32);

impl From<LayerId> for Table {
    fn from(layer: LayerId) -> Self {
        Self(layer.0)
    }
}

impl Table {
    pub fn fences(schema: &Schema) -> Self {
        Self(schema.layers.len() as u32)
    }

    pub(super) fn all(schema: &Schema) -> impl Iterator<Item = Self> + use<> {
        (0..=Self::fences(schema).0).map(Self)
    }

    /// Its word of [`header::LISTED`].
    pub fn listed_at(self) -> Addr {
        header::LISTED + i64::from(self.0) * WORD_SIZE
    }

    /// The address of the byte that says whether the chunk of a slot is listed.
    fn flag_at(self, memory: &Memory, slot: Slot) -> Addr {
        memory.word(self.listed_at()) + slot / CHUNK_SLOTS
    }
}

impl Runtime {
    pub(super) fn start_occupancy(&mut self) -> Fallible<()> {
        for table in Table::all(&self.schema) {
            let flags = self.heap.memory.zeroed((self.board.slots / CHUNK_SLOTS) as usize)?;
            self.set_word(table.listed_at(), flags);
            self.board.chunks.listed.push(Vec::new());
        }
        Ok(())
    }

    /// Whatever writes a slot of a layer or of the fences must call this, with nothing between the
    /// two that goes through the cells in use. In a finite world it does nothing.
    #[inline]
    pub fn note_written(&mut self, table: impl Into<Table>, slot: Slot) -> Fallible<()> {
        if self.board.is_endless { self.list_chunk(table.into(), slot) } else { Ok(()) }
    }

    fn list_chunk(&mut self, table: Table, slot: Slot) -> Fallible<()> {
        let (chunks, memory) = (&mut self.board.chunks, &mut self.heap.memory);
        let flag = table.flag_at(memory, slot);
        if memory.byte(flag) == 0 {
            memory.push(&mut chunks.listed[table.0 as usize], (slot & -CHUNK_SLOTS) as u32)?;
            memory.set_byte(flag, 1);
        }
        Ok(())
    }

    /// Follows an undo that has gone back to before a chunk was unlisted. One that is still blank
    /// stays unlisted, though an undo to an outer mark may yet fill it.
    pub(in crate::runtime) fn relist(&mut self, table: Table, first: Slot) -> Fallible<()> {
        if self.is_blank(table, first) {
            self.log_listing(table, first)
        } else {
            self.list_chunk(table, first)
        }
    }

    /// The first slots of the listed chunks.
    pub fn listed_chunks(&self, table: Table) -> impl Iterator<Item = Slot> + '_ {
        self.board.chunks.listed[table.0 as usize].iter().map(|first| Slot::from(*first))
    }

    /// Unlists the blank chunks, and puts the others in reading order.
    pub(in crate::runtime) fn tidy_chunks(&mut self, table: Table) -> Fallible<()> {
        let mut listed = std::mem::take(&mut self.board.chunks.listed[table.0 as usize]);
        let mut logged = Ok(());
        listed.retain(|&first| {
            if logged.is_err() || !self.is_blank(table, first.into()) {
                return true;
            }
            logged = self.log_listing(table, first.into());
            let flag = table.flag_at(&self.heap.memory, first.into());
            self.heap.memory.set_byte(flag, 0);
            false
        });
        // Most are in order from the last time, which the stable sort makes use of.
        listed.sort_by_key(|first| self.cell_of((*first).into()));
        self.board.chunks.listed[table.0 as usize] = listed;
        logged
    }

    /// Puts the default on every cell, without logging it.
    pub(in crate::runtime) fn clear_chunks(&mut self, table: Table) {
        while let Some(first) = self.board.chunks.listed[table.0 as usize].pop() {
            let first = Slot::from(first);
            let (at, size) = self.chunk_bytes(table, first);
            match self.wide_layer(table) {
                None => self.heap.memory.bytes_mut(at, size).fill(0),
                Some(info) => self.write_default(info, first..first + CHUNK_SLOTS),
            }
            let flag = table.flag_at(&self.heap.memory, first);
            self.heap.memory.set_byte(flag, 0);
        }
    }

    /// The layer of a table whose blank chunks need not be all zeros: one that is not xor-encoded.
    pub(in crate::runtime) fn wide_layer(&self, table: Table) -> Option<LayerInfo> {
        self.schema.layers.get(table.0 as usize).filter(|info| !info.xor_encoded).copied()
    }

    /// The address and the size of a chunk's part of a table.
    pub(in crate::runtime) fn chunk_bytes(&self, table: Table, first: Slot) -> (Addr, usize) {
        let (base, size) = match self.schema.layers.get(table.0 as usize) {
            Some(info) => (self.word(info.base_at), info.size),
            None => (self.board.fences, 1),
        };
        (base + first * size, (CHUNK_SLOTS * size) as usize)
    }

    /// Whether a chunk holds the words of the default, but for the causes of its `none`s.
    fn is_blank(&self, table: Table, first: Slot) -> bool {
        let (at, size) = self.chunk_bytes(table, first);
        let mut words = self.heap.memory.words(at, size / size_of::<i64>());
        let Some(info) = self.wide_layer(table) else { return words.all(|word| word == 0) };
        let kinds = &self.heap.layout(info.layout).words;
        let default = self.heap.memory.words(info.default_at, kinds.len()).zip(kinds.iter());
        words.zip(default.cycle()).all(|(word, (default, kind))| match kind {
            WordKind::Tag => (word == 0) == (default == 0),
            _ => word == default,
        })
    }
}
