//! Finds the cells on which a layer holds certain values, many slots at a time.

use std::ops::Range;

use super::Runtime;
use super::world::{Slot, flag};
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
