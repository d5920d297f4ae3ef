//! A growable array in the linear memory, to which lowered code appends without a call.

use std::ops::Range;

use super::layout::buffer::{END, LIMIT, START};
use super::layout::offer;
use crate::runtime::memory::{Memory, size_of_items};
use crate::runtime::{Addr, Fallible};

const LARGEST_ITEM: i64 = offer::SIZE;
const FIRST_SIZE: usize = if cfg!(test) { 32 } else { 512 };

/// The address of the fields of `layout::buffer`.
#[derive(Clone, Copy)]
pub(super) struct Buffer(pub Addr);

impl Buffer {
    /// Gives it its first block.
    pub fn allocate(self, memory: &mut Memory) -> Fallible<()> {
        let block = memory.block(FIRST_SIZE)?;
        self.set_block(memory, block, FIRST_SIZE, 0);
        Ok(())
    }

    /// Where its items lie.
    #[inline]
    pub fn contents(self, memory: &Memory) -> Range<Addr> {
        memory.u32_at(self.0 + START)..memory.u32_at(self.0 + END)
    }

    #[inline]
    pub fn clear(self, memory: &mut Memory) {
        memory.set_u32(self.0 + END, memory.u32_at(self.0 + START));
    }

    /// Its twin is `push_item` in the lowering.
    #[inline]
    pub fn push(self, memory: &mut Memory, item: &[i64]) -> Fallible<()> {
        let at = memory.u32_at(self.0 + END);
        let end = at + size_of_val(item) as i64;
        memory.set_words(at, item);
        memory.set_u32(self.0 + END, end);
        if end > memory.u32_at(self.0 + LIMIT) { self.grow(memory) } else { Ok(()) }
    }

    #[inline]
    pub fn swap(self, memory: &mut Memory, other: Self) {
        for field in [START, END, LIMIT] {
            let (own, others) = (memory.u32_at(self.0 + field), memory.u32_at(other.0 + field));
            memory.set_u32(self.0 + field, others);
            memory.set_u32(other.0 + field, own);
        }
    }

    /// Moves it to a block of twice the size.
    #[cold]
    pub fn grow(self, memory: &mut Memory) -> Fallible<()> {
        let Range { start, end } = self.contents(memory);
        let size = memory.u32_at(self.0 + LIMIT) + LARGEST_ITEM - start;
        let block = memory.block(size_of_items(size, 2))?;
        memory.copy(start, block, (end - start) as usize);
        memory.free_block(start, size as usize);
        self.set_block(memory, block, size_of_items(size, 2), end - start);
        Ok(())
    }

    fn set_block(self, memory: &mut Memory, block: Addr, size: usize, used: i64) {
        memory.set_u32(self.0 + START, block);
        memory.set_u32(self.0 + END, block + used);
        memory.set_u32(self.0 + LIMIT, block + size as i64 - LARGEST_ITEM);
    }
}
