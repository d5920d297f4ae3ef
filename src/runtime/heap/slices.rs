//! Cutting and extending a list at either end, at a cost that does not depend on its length.
//!
//! A list that may be changed in place has room before and after its items, and only moves its
//! ends. Any other gives a *slice*: a header that borrows a run of the items of a hidden list, its
//! *store*. Items are added to a store only beyond the ends of all its slices, so none of them can
//! tell. A slice that comes to hold the only reference takes the block over, and is then a plain
//! list again.

use super::{BORROWS, EMPTY, Handle, Heap, header};
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, WORD_SIZE};

/// A list of no more items than this is copied, since that costs no more than borrowing. Those
/// with inline items are among them. Tests have short lists, and must reach the slices too.
const SHORT_LIST: i64 = if cfg!(test) { 3 } else { 32 };

impl Heap {
    /// Keeps the items from `start` up to `end` of a list, which must not be shared.
    pub fn keep(&mut self, list: Handle, start: i64, end: i64) {
        let (layout, data, first) =
            (self.layout_id(list), self.data(list), self.item_at(list, start));
        self.each_handle(layout, data, start, Self::release);
        self.each_handle(layout, self.item_at(list, end), self.len(list) - end, Self::release);
        if self.is_inline(list) {
            self.memory.copy(first, data, (self.item_at(list, end) - first) as usize);
        } else {
            self.memory.set_u32(list + header::DATA, first);
            self.memory.set_u32(list + header::CAPACITY, self.capacity(list) - start);
        }
        self.memory.set_u32(list + header::LENGTH, end - start);
    }

    /// Puts the items of another list before those of one that is not shared.
    pub fn prepend(&mut self, list: Handle, from: Handle) -> Fallible<()> {
        let count = self.len(from);
        let at = self.open_in_front(list, count)?;
        self.memory.copy(self.data(from), at, (self.item_at(list, count) - at) as usize);
        self.each_handle(self.layout_id(list), at, count, Self::retain);
        Ok(())
    }

    /// The same for `count` items, whose words these are.
    pub fn push_all_in_front(&mut self, list: Handle, words: &[i64], count: i64) -> Fallible<()> {
        let at = self.open_in_front(list, count)?;
        self.memory.set_words(at, words);
        self.each_handle(self.layout_id(list), at, count, Self::retain);
        Ok(())
    }

    /// Makes a list start `count` items earlier, and gives their address for the caller to fill.
    fn open_in_front(&mut self, list: Handle, count: i64) -> Fallible<Addr> {
        let length = self.len(list) + count;
        if self.room_in_front(list) < count {
            // Room on both sides keeps a double-ended queue from moving again soon.
            self.relocate(list, count + length / 2, self.len(list) + length / 2)?;
        }
        let first = self.item_at(list, -count);
        self.memory.set_u32(list + header::DATA, first);
        self.memory.set_u32(list + header::CAPACITY, self.capacity(list) + count);
        self.memory.set_u32(list + header::LENGTH, length);
        Ok(first)
    }

    /// How many items fit before the first of a list that is no slice.
    pub(super) fn room_in_front(&self, list: Handle) -> i64 {
        if self.is_inline(list) {
            return 0;
        }
        self.items_between(list, self.memory.word(list + header::BLOCK), self.data(list))
    }

    fn items_between(&self, list: Handle, from: Addr, to: Addr) -> i64 {
        (to - from).checked_div(self.width(list) as i64 * WORD_SIZE).unwrap_or(0)
    }

    /// The items from `start` up to `end`, as far as there are any.
    pub fn slice(&mut self, list: Handle, start: i64, end: i64) -> Fallible<Handle> {
        let (start, end) = (start.max(0), end.min(self.len(list)));
        if start >= end {
            return Ok(EMPTY);
        }
        // A slice keeps all of its store alive, so it must be most of it.
        let (length, whole) = (end - start, self.len(self.store(list).unwrap_or(list)));
        if length > SHORT_LIST && 2 * length >= whole {
            let store = self.share(list)?;
            return self.borrow(store, self.item_at(list, start), length);
        }
        let copy = self.create(self.layout_id(list), length)?;
        self.append(copy, list, start, length)?;
        Ok(copy)
    }

    /// One list after the other. The shorter is added to the store of the longer, if it can be.
    pub fn concatenated(&mut self, layout: LayoutId, a: Handle, b: Handle) -> Fallible<Handle> {
        let length = self.len(a) + self.len(b);
        let (long, short) = if self.len(a) >= self.len(b) { (a, b) } else { (b, a) };
        let (count, is_long) = (self.len(short), self.len(long) > SHORT_LIST);
        if is_long {
            self.take_over(long);
            let store = self.store(long).unwrap_or(long);
            let end = |list| self.item_at(list, self.len(list));
            if long == a && end(a) == end(store) && self.len(store) + count <= self.capacity(store)
            {
                let store = self.share(a)?;
                self.append(store, b, 0, count)?;
                return self.borrow(store, self.data(a), length);
            }
            if long == b && self.data(b) == self.data(store) && count <= self.room_in_front(store) {
                let store = self.share(b)?;
                self.prepend(store, a)?;
                return self.borrow(store, self.data(store), length);
            }
        }
        if is_long && long != a {
            let copy = self.create(layout, 0)?;
            self.prepend(copy, b)?;
            return self.prepend(copy, a).map(|()| copy);
        }
        let copy = self.duplicate(layout, a, self.len(b))?;
        self.append(copy, b, 0, self.len(b)).map(|()| copy)
    }

    /// The store of a long list, which becomes a slice of a new one unless it is a slice already.
    fn share(&mut self, list: Handle) -> Fallible<Handle> {
        if let Some(store) = self.store(list) {
            return Ok(store);
        }
        let store = self.memory.block(header::SIZE)?;
        self.memory.copy(list, store, header::SIZE);
        self.memory.set_u32(store + header::OWNERS, 0);
        self.lend(store, list);
        Ok(store)
    }

    /// A temporary slice.
    fn borrow(&mut self, store: Handle, first: Addr, length: i64) -> Fallible<Handle> {
        let slice = self.create(self.layout_id(store), 0)?;
        self.lend(store, slice);
        self.memory.set_u32(slice + header::DATA, first);
        self.memory.set_u32(slice + header::LENGTH, length);
        Ok(slice)
    }

    fn lend(&mut self, store: Handle, slice: Handle) {
        self.retain(store);
        self.memory.set_word(slice + header::STORE, store);
        self.memory.set_u32(slice + header::OWNERS, self.owners(slice) | BORROWS);
    }

    /// If this is a slice and nothing else refers to its store, gives it the store's block.
    pub fn take_over(&mut self, slice: Handle) {
        let Some(store) = self.store(slice).filter(|it| self.owners(*it) == 1) else { return };
        let start = self.items_between(store, self.data(store), self.data(slice));
        self.keep(store, start, start + self.len(slice));
        self.memory.set_u32(slice + header::OWNERS, self.owners(slice) & !BORROWS);
        self.memory.set_u32(slice + header::CAPACITY, self.capacity(store));
        for field in [header::BLOCK, header::BLOCK_SIZE] {
            self.memory.set_word(slice + field, self.memory.word(store + field));
        }
        self.memory.free_block(store, header::SIZE);
    }

    /// The list whose items this one borrows, if it is a slice.
    #[inline]
    pub(super) fn store(&self, list: Handle) -> Option<Handle> {
        (self.owners(list) & BORROWS != 0).then(|| self.memory.word(list + header::STORE))
    }
}
