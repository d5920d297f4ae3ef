//! The bitmap that says which items a set has, if they are numbers or cells that lie close together.
//!
//! It answers `in`, and tells a new item from an old one, with no hashing and in little memory. So
//! such a set needs an index only once single items are taken out of it. The bitmap covers a
//! rectangle with room all round the items, and is dropped when one is added outside that.
//!
//! Lowered code tests a bit by itself, in `lower/emit/values/tables.rs`.

use super::bitmap::{Bounds, place};
use super::{Handle, Heap, header};
use crate::runtime::world::geometry::{PART_MASK, ROW_SHIFT};
use crate::runtime::{Addr, Fallible};

/// The offsets of the words before the bits, which are those of a [`Bounds`].
pub(crate) mod members_header {
    pub const CORNER: i64 = 0;
    pub const ROWS: i64 = 8;
    pub const COLUMNS: i64 = 16;
    pub const SIZE: i64 = 24;
}

/// A bitmap has at most so many bits for each item.
const SPARSEST: u64 = 512;

impl Heap {
    #[inline]
    fn members(&self, set: Handle) -> Option<Addr> {
        Some(self.memory.u32_at(set + header::MEMBERS)).filter(|at| *at != 0)
    }

    /// The address of the byte that has an item's bit, and the mask of that, if the bitmap covers it.
    #[inline]
    fn bit_of(&self, members: Addr, item: i64) -> Option<(Addr, i64)> {
        let [corner, rows, columns] = self.memory.array_of(members);
        let (row, column) = place(corner, item);
        (row < rows as u64 && column < columns as u64).then(|| {
            let bit = row as i64 * columns + column as i64;
            (members + members_header::SIZE + (bit >> 3), 1 << (bit & 7))
        })
    }

    /// Whether a set has an item, if it has a bitmap to tell that.
    #[inline]
    pub(super) fn is_member(&self, set: Handle, item: i64) -> Option<bool> {
        let bit = self.bit_of(self.members(set)?, item);
        Some(bit.is_some_and(|(at, mask)| self.memory.byte(at) & mask != 0))
    }

    /// Follows the adding or the taking out of a key, in any table.
    #[inline]
    pub(super) fn toggle_member(&mut self, table: Handle, key: &[i64]) {
        match self.members(table).map(|members| self.bit_of(members, key[0])) {
            Some(Some((at, mask))) => self.memory.set_byte(at, self.memory.byte(at) ^ mask),
            Some(None) => self.drop_members(table),
            None => {}
        }
    }

    /// Gives a set of single words a bitmap, unless it has one or its items lie too far apart.
    pub(super) fn build_members(&mut self, set: Handle) -> Fallible<()> {
        if self.members(set).is_some() || !self.layout_of(set).is_set_of_words() {
            return Ok(());
        }
        let (data, length) = (self.data(set), self.len(set) as usize);
        let tight = Bounds::of(self.memory.bytes(data, length * size_of::<i64>()).as_chunks().0);
        // With half as much again on each side, a set that spreads outgrows it ever more rarely.
        let (above, beside) = (tight.rows / 2, tight.columns / 2);
        let (rows, columns) = (tight.rows + 2 * above, tight.columns + 2 * beside);
        if columns > PART_MASK as u64 || rows.saturating_mul(columns) > SPARSEST * length as u64 {
            return Ok(());
        }
        let corner = tight.corner.wrapping_sub(((above << ROW_SHIFT) + beside) as i64);
        let size = size_of_members(rows as i64, columns as i64);
        let members = self.memory.block(size)?;
        self.memory.bytes_mut(members, size).fill(0);
        self.memory.set_words(members, &[corner, rows as i64, columns as i64]);
        self.memory.set_u32(set + header::MEMBERS, members);
        for at in (data..).step_by(size_of::<i64>()).take(length) {
            self.toggle_member(set, &[self.memory.word(at)]);
        }
        Ok(())
    }

    #[inline]
    pub(super) fn drop_members(&mut self, set: Handle) {
        if let Some(members) = self.members(set) {
            let [_, rows, columns] = self.memory.array_of(members);
            self.memory.free_block(members, size_of_members(rows, columns));
            self.memory.set_u32(set + header::MEMBERS, 0);
        }
    }
}

fn size_of_members(rows: i64, columns: i64) -> usize {
    (members_header::SIZE + (rows * columns + 7) / 8) as usize
}
