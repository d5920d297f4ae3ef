//! The order in which the entries of a set or a map lie. It is no part of the value, so a table
//! may be reordered while it is shared.
//!
//! Going through a table sorts it. Asking for its least or greatest key makes it a binary heap,
//! which later edits keep up, so that a set serves as a priority queue.

use std::cmp::Ordering;

use smallvec::SmallVec;

use super::tables::Table;
use super::{Handle, Heap, header};
use crate::runtime::{Addr, Fallible};

/// No more entries than this are read off a heap in order, and only one for so many that it has.
const MOST_RANKED: i64 = 32;
const ENTRIES_PER_RANKED: i64 = if cfg!(test) { 1 } else { 64 };

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Order {
    /// Ascending by key. A list counts as this too.
    Sorted,
    Unsorted,
    LeastFirst,
    GreatestFirst,
}

impl Order {
    /// The inverse of a cast to a number.
    #[inline]
    pub fn numbered(number: i64) -> Self {
        let orders = [Self::Sorted, Self::Unsorted, Self::LeastFirst, Self::GreatestFirst];
        orders[number as usize % orders.len()]
    }
}

impl Heap {
    #[inline]
    pub(super) fn order(&self, object: Handle) -> Order {
        Order::numbered(self.memory.u32_at(object + header::ORDER))
    }

    #[inline]
    pub(super) fn set_order(&mut self, object: Handle, order: Order) {
        self.memory.set_u32(object + header::ORDER, order as i64);
    }

    /// Sorts the entries by key.
    #[inline]
    pub fn put_in_order(&mut self, object: Handle) -> Fallible<()> {
        if self.order(object) != Order::Sorted {
            self.sort(object, self.layout(self.layout_id(object)).key)?;
            self.drop_index(object);
            self.set_order(object, Order::Sorted);
        }
        Ok(())
    }

    /// The address of the entry with the least or the greatest key. The table must not be empty.
    pub fn extreme_entry(&mut self, object: Handle, greatest: bool) -> Fallible<Addr> {
        let wanted = if greatest { Order::GreatestFirst } else { Order::LeastFirst };
        match self.order(object) {
            Order::Unsorted => {
                self.drop_index(object);
                self.set_order(object, wanted);
                let table = self.table(object);
                (0..table.length / 2).rev().for_each(|it| _ = self.sift_down(table, wanted, it));
            }
            order if order == wanted => {}
            // Both ends are in demand, or the table is sorted already.
            _ => {
                self.put_in_order(object)?;
                return Ok(self.item_at(object, if greatest { self.len(object) - 1 } else { 0 }));
            }
        }
        Ok(self.data(object))
    }

    /// The address of the entry that so many others come before. The first few are read off a heap,
    /// so that a loop which ends among them has not paid for a sort.
    pub fn entry_of_rank(&mut self, object: Handle, rank: i64) -> Fallible<Addr> {
        if rank >= MOST_RANKED.min(self.len(object) / ENTRIES_PER_RANKED) {
            self.put_in_order(object)?;
        }
        self.extreme_entry(object, false)?;
        let table = self.table(object);
        if self.order(object) == Order::Sorted {
            return Ok(table.entry_at(rank));
        }
        // The next in order is always a child of one that has been passed.
        let (mut position, mut waiting) = (0, SmallVec::<[i64; MOST_RANKED as usize]>::new());
        for _ in 0..rank {
            waiting.extend(2 * position + 1..table.length.min(2 * position + 3));
            let comes_first = |a: usize, b: usize| {
                self.outranks(table, Order::LeastFirst, waiting[a], waiting[b])
            };
            let least = (1..waiting.len()).fold(0, |a, b| if comes_first(a, b) { a } else { b });
            position = waiting.swap_remove(least);
        }
        Ok(table.entry_at(position))
    }

    /// Follows a new entry at a position of a table that was in this order, and gives where it ends
    /// up.
    #[inline]
    pub(super) fn reorder(&mut self, object: Handle, order: Order, position: i64) -> i64 {
        if let Order::Sorted | Order::Unsorted = order {
            self.set_order(object, Order::Unsorted);
            return position;
        }
        self.sift(self.table(object), order, position)
    }

    #[inline(never)]
    fn sift(&mut self, table: Table, order: Order, position: i64) -> i64 {
        let position = self.sift_up(table, order, position);
        self.sift_down(table, order, position)
    }

    fn sift_up(&mut self, table: Table, order: Order, mut position: i64) -> i64 {
        while position > 0 && self.outranks(table, order, position, (position - 1) / 2) {
            self.swap_entries(table, position, (position - 1) / 2);
            position = (position - 1) / 2;
        }
        position
    }

    fn sift_down(&mut self, table: Table, order: Order, mut position: i64) -> i64 {
        loop {
            let children = 2 * position + 1..table.length.min(2 * position + 3);
            let top = children.fold(position, |top, child| {
                if self.outranks(table, order, child, top) { child } else { top }
            });
            if top == position {
                return position;
            }
            self.swap_entries(table, position, top);
            position = top;
        }
    }

    /// Whether one entry belongs nearer the top of the heap than another.
    #[inline]
    fn outranks(&self, table: Table, order: Order, a: i64, b: i64) -> bool {
        let first = if order == Order::LeastFirst { Ordering::Less } else { Ordering::Greater };
        let (a, b) = (table.entry_at(a), table.entry_at(b));
        if self.layout(table.layout).has_plain_keys {
            return self.memory.words(a, table.key).cmp(self.memory.words(b, table.key)) == first;
        }
        self.compare_at(table.layout, table.key, a, b) == first
    }
}
