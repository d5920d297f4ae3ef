//! A copy of a memo's results as an array, for the box that its arguments lie in.
//!
//! Dynamic programming asks for the neighbours of a state many times over. In a large hash table
//! each of those misses the cache, and in an array they lie side by side. The copy is only a short
//! cut: whatever it lacks is looked for in the table. An element is just a result, whose first
//! word is stored xor [`ABSENT`].

use smallvec::SmallVec;

use super::memo_header::{AXES, DENSE, DENSE_SIZE, NEXT_LAYOUT};
use crate::program::{Program, Type};
use crate::runtime::heap::Handle;
use crate::runtime::memory::size_of_items;
use crate::runtime::world::geometry::parts;
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// What the first word of a zeroed element reads as. A result that starts so is left to the table.
pub(crate) const ABSENT: i64 = i64::MIN;
pub(super) const MOST_AXES: usize = 5;
/// A table with fewer entries is quick enough.
const FEWEST_ENTRIES: i64 = if cfg!(test) { 2 } else { 1024 };
/// The copy has at most so many elements for each entry.
const SPARSEST: i64 = 8;
/// It takes at most this fraction of the memory that is left, which the run may have better use for.
const ROOM_FRACTION: usize = 16;

/// What an axis stands for: the argument with this index, or one part of it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Coordinate {
    Whole(usize),
    /// Its row if the second number is 1, and its column if that is 2.
    Part(usize, usize),
}

impl Coordinate {
    /// The axes for some parameters, or none if one of them has no place on an axis.
    pub fn of<'a>(program: &Program, params: impl Iterator<Item = &'a Type>) -> Vec<Self> {
        let axes = params.enumerate().map(|(index, ty)| match ty {
            Type::Int | Type::Bool | Type::Tile(_) => Some(vec![Self::Whole(index)]),
            Type::Cell | Type::Dir if program.is_flat() => {
                Some(vec![Self::Part(index, 1), Self::Part(index, 2)])
            }
            _ => None,
        });
        let mut axes = axes.collect::<Option<Vec<_>>>().unwrap_or_default().concat();
        // The last axes change fastest, and a call most often asks about the cells around its own.
        axes.sort_by_key(|axis| matches!(axis, Self::Part(..)));
        if axes.len() <= MOST_AXES { axes } else { Vec::new() }
    }

    fn value(self, entry: &[i64]) -> i64 {
        match self {
            Self::Whole(index) => entry[index],
            Self::Part(index, part) => parts(entry[index])[part],
        }
    }
}

impl Runtime {
    /// Follows the end of a call, whose entry is now in the table.
    pub(super) fn copy_to_dense(
        &mut self,
        memo: usize,
        table: Handle,
        entry: &[i64],
    ) -> Fallible<()> {
        let (info, length) = (&self.schema.memos[memo], self.heap.len(table));
        if info.axes.is_empty() || length < FEWEST_ENTRIES {
            return Ok(());
        }
        if length >= self.word(info.header_at + NEXT_LAYOUT) {
            self.set_word(info.header_at + NEXT_LAYOUT, 2 * length);
            self.lay_out_dense(memo, table)?;
        }
        self.store_element(memo, entry);
        Ok(())
    }

    pub(super) fn drop_dense(&mut self, header: Addr) {
        let [block, size] = self.heap.memory.array_of(header + DENSE);
        if block != 0 {
            self.heap.memory.free_block(block, size as usize);
            self.heap.memory.set_words(header + DENSE, &[0; 2 + 2 * MOST_AXES]);
        }
    }

    /// Makes a new copy, if the keys have outgrown the old one and fill enough of their box.
    fn lay_out_dense(&mut self, memo: usize, table: Handle) -> Fallible<()> {
        let (info, length) = (&self.schema.memos[memo], self.heap.len(table));
        let (header, mut bounds) = (info.header_at, vec![(i64::MAX, i64::MIN); info.axes.len()]);
        for index in 0..length {
            let entry = self.memo_entry(table, index);
            for ((least, greatest), axis) in bounds.iter_mut().zip(&info.axes) {
                let value = axis.value(&entry);
                (*least, *greatest) = (value.min(*least), value.max(*greatest));
            }
        }
        let span =
            |(least, greatest): &(i64, i64)| greatest.saturating_sub(*least).saturating_add(1);
        let volume = bounds.iter().map(span).fold(1, i64::saturating_mul);
        let axes: Vec<i64> = bounds.iter().flat_map(|it| [it.0, span(it)]).collect();
        let element = self.heap.width(table) - self.heap.layout(info.layout).key - 1;
        let size = size_of_items(volume, element * size_of::<i64>());
        if volume > SPARSEST * length
            || size > self.heap.memory.room() / ROOM_FRACTION
            || self.heap.memory.words(header + AXES, axes.len()).eq(axes.iter().copied())
        {
            return Ok(());
        }
        self.drop_dense(header);
        let block = self.heap.memory.block(size)?;
        self.heap.memory.bytes_mut(block, size).fill(0);
        self.set_word(header + DENSE, block);
        self.set_word(header + DENSE_SIZE, size as i64);
        self.heap.memory.set_words(header + AXES, &axes);
        (0..length).for_each(|index| self.store_element(memo, &self.memo_entry(table, index)));
        Ok(())
    }

    fn memo_entry(&self, table: Handle, index: i64) -> SmallVec<[i64; 8]> {
        self.heap.memory.words(self.heap.item_at(table, index), self.heap.width(table)).collect()
    }

    /// Copies an entry's result, if it has one and lies in the box. Lowering's `dense_result` finds
    /// it in the same way.
    fn store_element(&mut self, memo: usize, entry: &[i64]) {
        let (info, mut place) = (&self.schema.memos[memo], 0);
        for (at, axis) in (info.header_at + AXES..).step_by(2 * size_of::<i64>()).zip(&info.axes) {
            let [least, length] = self.heap.memory.array_of(at);
            let offset = axis.value(entry).wrapping_sub(least);
            if !(0..length).contains(&offset) {
                return;
            }
            place = place * length + offset;
        }
        let (is_done, result) = entry[self.heap.layout(info.layout).key..].split_at(1);
        if is_done != [0] {
            let at = self.word(info.header_at + DENSE) + place * result.len() as i64 * WORD_SIZE;
            self.heap.memory.set_words(at, result);
            self.set_word(at, result[0] ^ ABSENT);
        }
    }
}
