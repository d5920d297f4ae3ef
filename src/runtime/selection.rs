//! Finds the cells on which a layer holds certain values, many slots at a time.

use std::ops::Range;

use super::heap::{Handle, header};
use super::schema::LayoutId;
use super::world::{Slot, flag};
use super::{Fallible, Runtime, WORD_SIZE};
use crate::program::LayerId;

pub(crate) const SLOTS_PER_MASK: i64 = i64::BITS as i64;
/// Multiplying by this gathers the lowest bits of a word's bytes in its top byte.
const GATHER_BITS: u64 = 0x0102_0408_1020_4080;

/// So many consecutive values from `low` on. They wrap, and the count is unsigned, so a count of -1
/// is every value but the one before `low`.
#[derive(Clone, Copy)]
pub(crate) struct Wanted<T> {
    pub low: T,
    pub count: T,
}

impl Runtime {
    /// How many cells of a finite world of squares or cubes hold a wanted value.
    pub fn count_selected(&self, layer: LayerId, wanted: Wanted<i64>) -> i64 {
        let mask = |first| self.select(layer, first..self.board.slots, wanted);
        self.mask_starts().map(|first| i64::from(mask(first).count_ones())).sum()
    }

    /// Those cells, as a list or a set.
    pub fn selected_cells(
        &mut self,
        layer: LayerId,
        wanted: Wanted<i64>,
        layout: LayoutId,
    ) -> Fallible<Handle> {
        let mut masks = self.heap.memory.scratch(self.mask_starts().count())?;
        masks.extend(self.mask_starts().map(|it| self.select(layer, it..self.board.slots, wanted)));
        let count = masks.iter().map(|mask| i64::from(mask.count_ones())).sum();
        let cells = self.heap.create(layout, count)?;
        self.heap.memory.set_u32(cells + header::LENGTH, count);
        let (mut at, stride) = (self.heap.data(cells), self.board.stride);
        // A slot plus `to_cell` is its cell, up to the slot `row_end`.
        let (mut row_end, mut to_cell) = (0, 0);
        for (first, mut mask) in self.mask_starts().zip(masks) {
            while mask != 0 {
                let slot = first + i64::from(mask.trailing_zeros());
                if slot >= row_end {
                    (row_end, to_cell) = (slot - slot % stride + stride, self.cell_of(slot) - slot);
                }
                self.set_word(at, slot + to_cell);
                (at, mask) = (at + WORD_SIZE, mask & mask.wrapping_sub(1));
            }
        }
        Ok(cells)
    }

    fn mask_starts(&self) -> impl Iterator<Item = Slot> + use<> {
        (0..self.board.slots).step_by(SLOTS_PER_MASK as usize)
    }

    /// A bit for each of the first [`SLOTS_PER_MASK`] of some slots, which is set if the slot is in
    /// the world and an xor-encoded layer holds a wanted value there.
    pub fn select(&self, layer: LayerId, slots: Range<Slot>, wanted: Wanted<i64>) -> i64 {
        let (info, memory) = (&self.schema.layers[layer.index()], &self.heap.memory);
        let count = (slots.end.min(self.board.slots) - slots.start).clamp(0, SLOTS_PER_MASK);
        let (count, default) = (count as usize, self.word(info.default_at));
        let first = self.word(info.base_at) + slots.start * info.size;
        let flags = memory.bytes(self.board.flags + slots.start, count);
        let is_inside = |flags: &u8| flags & flag::INSIDE as u8 != 0;
        let mut hits = [0_u8; SLOTS_PER_MASK as usize];
        let lanes = hits.iter_mut().zip(flags);
        if info.size == 1 {
            // The values are bytes, so the same test can be made of bytes.
            let (low, most) = (wanted.low as u8, (wanted.count - 1) as u8);
            for ((hit, flags), raw) in lanes.zip(memory.bytes(first, count)) {
                *hit =
                    u8::from(((raw ^ default as u8).wrapping_sub(low) <= most) & is_inside(flags));
            }
        } else {
            for ((hit, flags), raw) in lanes.zip(memory.words(first, count)) {
                let is_wanted =
                    ((raw ^ default).wrapping_sub(wanted.low) as u64) < wanted.count as u64;
                *hit = u8::from(is_wanted & is_inside(flags));
            }
        }
        let bytes = hits.as_chunks().0.iter().rev().map(|eight| u64::from_le_bytes(*eight));
        bytes.fold(0, |mask, eight| mask << 8 | eight.wrapping_mul(GATHER_BITS) >> 56) as i64
    }
}
