//! A hash table from slots to 32 bits, in the linear memory. It stands in for a table with an entry
//! for each slot where few of those would be used.

use crate::runtime::memory::{Memory, size_of_items};
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, U32_SIZE};

/// 2 ** 64 over the golden ratio. The high bits of its product with a word are a good hash of that.
pub(crate) const HASH_MULTIPLIER: i64 = 0x9e37_79b9_7f4a_7c15_u64 as i64;

/// A bucket is a slot and its value. Both are 0 in an empty one.
const BUCKET_SIZE: Addr = 2 * U32_SIZE;

/// It uses linear probing. Its owner keeps its address and the count that it was made for.
#[derive(Clone, Copy)]
pub(super) struct SlotMap {
    pub at: Addr,
    buckets: i64,
}

impl SlotMap {
    /// An empty map with room for `count` slots.
    pub fn new(memory: &mut Memory, count: i64) -> Fallible<Self> {
        let size = Self::at(0, count).size();
        let at = memory.block(size)?;
        memory.bytes_mut(at, size).fill(0);
        Ok(Self::at(at, count))
    }

    /// The map at an address, which was made for `count` slots or for a count that needs as many
    /// buckets.
    #[inline]
    pub fn at(at: Addr, count: i64) -> Self {
        Self { at, buckets: ((count + count / 2 + 1) as u64).next_power_of_two().max(4) as i64 }
    }

    /// Whether a map that was made for `count` slots is too small for one more.
    #[inline]
    pub fn is_full_with(count: i64) -> bool {
        Self::at(0, count).buckets < Self::at(0, count + 1).buckets
    }

    /// The address of a slot's value, if it has one.
    #[inline]
    pub fn find(self, memory: &Memory, slot: Slot) -> Option<Addr> {
        let bucket = self.probe(memory, slot);
        (memory.u32_at(bucket) == slot).then_some(bucket + U32_SIZE)
    }

    /// A slot's value, or 0 if it has none.
    #[inline]
    pub fn get(self, memory: &Memory, slot: Slot) -> i64 {
        memory.u32_at(self.probe(memory, slot) + U32_SIZE)
    }

    /// Gives the address of the value. There must be room.
    #[inline]
    pub fn insert(self, memory: &mut Memory, slot: Slot, value: i64) -> Addr {
        let bucket = self.probe(memory, slot);
        memory.set_u32(bucket, slot);
        memory.set_u32(bucket + U32_SIZE, value);
        bucket + U32_SIZE
    }

    /// Hands over each slot with its value, and frees the map.
    pub fn drain(self, memory: &mut Memory, mut take: impl FnMut(&mut Memory, Slot, i64)) {
        for bucket in (0..self.buckets).map(|index| self.at + index * BUCKET_SIZE) {
            let (slot, value) = (memory.u32_at(bucket), memory.u32_at(bucket + U32_SIZE));
            if slot != 0 {
                take(memory, slot, value);
            }
        }
        self.free(memory);
    }

    pub fn free(self, memory: &mut Memory) {
        memory.free_block(self.at, self.size());
    }

    fn size(self) -> usize {
        size_of_items(self.buckets, BUCKET_SIZE as usize)
    }

    /// The bucket that holds a slot, or else the empty one where it belongs.
    #[inline]
    fn probe(self, memory: &Memory, slot: Slot) -> Addr {
        let mut index = slot.wrapping_mul(HASH_MULTIPLIER) >> (i64::BITS - self.buckets.ilog2());
        loop {
            let bucket = self.at + (index & (self.buckets - 1)) * BUCKET_SIZE;
            let held = memory.u32_at(bucket);
            if held == slot || held == 0 {
                return bucket;
            }
            index += 1;
        }
    }
}
