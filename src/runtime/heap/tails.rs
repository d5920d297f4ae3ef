//! Dropping the first item of a list in constant time.
//!
//! A list that may be changed in place just starts one item later in its block. Any other is
//! replaced by its *tail*: a header that borrows the items, and holds a reference to their lender.
//! A tail that comes to hold the only reference takes the block over, and is then a plain list.

use super::{BORROWS, Handle, Heap, header};
use crate::runtime::Fallible;

/// A list of no more items than this is copied, since that costs no more than borrowing. Those
/// with inline items are among them.
pub(in crate::runtime) const SHORT_LIST: i64 = 4;

impl Heap {
    /// Drops the first items of a list, which must not be shared or short.
    pub fn advance(&mut self, list: Handle, count: i64) {
        self.each_handle(self.layout_id(list), self.data(list), count, Self::release);
        self.memory.set_u32(list + header::DATA, self.item_at(list, count));
        for field in [header::LENGTH, header::CAPACITY] {
            self.memory.set_u32(list + field, self.memory.u32_at(list + field) - count);
        }
    }

    /// All the items of a list but the first, as a temporary.
    pub fn tail(&mut self, list: Handle) -> Fallible<Handle> {
        let length = self.len(list);
        if length <= SHORT_LIST {
            return self.slice(list, 1, length);
        }
        let lender = self.lender(list).unwrap_or(list);
        let tail = self.create(self.layout_id(list), 0)?;
        self.retain(lender);
        self.memory.set_word(tail + header::LENDER, lender);
        self.memory.set_u32(tail + header::OWNERS, self.owners(tail) | BORROWS);
        self.memory.set_u32(tail + header::DATA, self.item_at(list, 1));
        self.memory.set_u32(tail + header::LENGTH, length - 1);
        Ok(tail)
    }

    /// If this is a tail and nothing else refers to its lender, gives it the lender's block. Says
    /// whether it did.
    pub fn take_over(&mut self, tail: Handle) -> bool {
        let Some(lender) = self.lender(tail).filter(|it| self.owners(*it) == 1) else {
            return false;
        };
        self.advance(lender, self.len(lender) - self.len(tail));
        self.memory.set_u32(tail + header::OWNERS, self.owners(tail) & !BORROWS);
        self.memory.set_u32(tail + header::CAPACITY, self.memory.u32_at(lender + header::CAPACITY));
        for field in [header::BLOCK, header::BLOCK_SIZE] {
            self.memory.set_word(tail + field, self.memory.word(lender + field));
        }
        self.memory.free_block(lender, header::SIZE);
        true
    }

    /// The list whose items this one borrows, if it is a tail.
    #[inline]
    pub(super) fn lender(&self, list: Handle) -> Option<Handle> {
        (self.owners(list) & BORROWS != 0).then(|| self.memory.word(list + header::LENDER))
    }

    /// Whether items have been dropped from the front of the block of a list that is no tail.
    pub(super) fn has_crept(&self, list: Handle) -> bool {
        !self.is_inline(list) && self.data(list) != self.memory.word(list + header::BLOCK)
    }
}
