//! Makes and subtracts whole sets of numbers or cells with a bit for each item, in place of hashing.
//!
//! A word is read as a row and a column, so that cells which lie close together have bits that do.
//! Numbers fall in one long row. Items that are too far apart are left to `tables`.

use super::ordering::Order;
use super::{Handle, Heap, header};
use crate::runtime::world::geometry::{PART_MASK, ROW_SHIFT};
use crate::runtime::{Fallible, WORD_SIZE};

/// The bitmap has no more bits than this. It is small enough not to count toward the memory limit.
const MOST_BITS: u64 = 1 << 24;
/// A cell may lie this many columns west of the one that comes first in reading order.
const WESTERN_ROOM: i64 = 1 << 12;
/// So few items are quicker to compare with each other.
const FEW_ITEMS: i64 = if cfg!(test) { 1 } else { 5 };

/// All its bits are clear between two operations.
#[derive(Default)]
pub(super) struct Bitmap(Vec<u64>);

/// The rectangle of words that the bitmap stands for.
#[derive(Clone, Copy)]
struct Window {
    corner: i64,
    rows: u64,
    columns: u64,
}

impl Window {
    /// The least that holds some words, unless it would be too large.
    fn around(words: impl Iterator<Item = i64> + Clone) -> Option<Self> {
        let origin = words.clone().min()?.checked_sub(WESTERN_ROOM)?;
        let (mut bottom, mut west, mut east) = (0, u64::MAX, 0);
        for word in words {
            let (row, column) = place(origin, word);
            (bottom, west, east) = (bottom.max(row), west.min(column), east.max(column));
        }
        let (rows, columns) = (bottom + 1, east - west + 1);
        let corner = origin + west as i64;
        (rows.saturating_mul(columns) <= MOST_BITS).then_some(Self { corner, rows, columns })
    }

    #[inline]
    fn holds(self, word: i64) -> bool {
        let (row, column) = place(self.corner, word);
        row < self.rows && column < self.columns
    }

    /// Which word of the bitmap has the bit of an item that it holds, and the mask of that bit.
    #[inline]
    fn bit(self, item: i64) -> (usize, u64) {
        let (row, column) = place(self.corner, item);
        let bit = row * self.columns + column;
        ((bit / u64::from(u64::BITS)) as usize, 1 << (bit % u64::from(u64::BITS)))
    }
}

/// The row and the column of a word, counted from another.
#[inline]
fn place(origin: i64, word: i64) -> (u64, u64) {
    let offset = word.wrapping_sub(origin) as u64;
    (offset >> ROW_SHIFT, offset & PART_MASK as u64)
}

impl Bitmap {
    fn covering(&mut self, window: Window) -> &mut [u64] {
        let words = (window.rows * window.columns).div_ceil(u64::BITS.into()) as usize;
        if self.0.len() < words {
            self.0 = vec![0; words.next_power_of_two()];
        }
        &mut self.0
    }
}

impl Heap {
    /// The window of a set of single words, if a bitmap will serve for it.
    fn window(&self, set: Handle) -> Option<Window> {
        let is_worthwhile = self.len(set) > FEW_ITEMS && self.layout_of(set).is_set_of_words();
        is_worthwhile.then(|| Window::around(self.memory.words(self.data(set), self.size(set))))?
    }

    fn size(&self, set: Handle) -> usize {
        self.len(set) as usize
    }

    /// Makes a set of single words valid again, after items have been appended to it as to a list.
    pub fn drop_repeats(&mut self, set: Handle) -> Fallible<()> {
        self.drop_index(set);
        let Some(window) = self.window(set) else {
            let (data, length) = (self.data(set), self.len(set));
            self.memory.set_u32(set + header::LENGTH, 0);
            self.set_order(set, Order::Sorted);
            return (0..length).try_for_each(|index| {
                self.place_of(set, &[self.memory.word(data + index * WORD_SIZE)]).map(drop)
            });
        };
        let (data, size) = (self.data(set), self.size(set) * size_of::<i64>());
        let are_numbers = self.layout_of(set).has_plain_keys;
        let (bits, items) = (self.bitmap.covering(window), self.memory.bytes_mut(data, size));
        let kept = retain(items, |item| {
            let (word, mask) = window.bit(item);
            let is_new = bits[word] & mask == 0;
            bits[word] |= mask;
            is_new
        });
        self.memory.words(data, kept).for_each(|item| bits[window.bit(item).0] = 0);
        let is_sorted = are_numbers && self.memory.words(data, kept).is_sorted();
        let order = if is_sorted { Order::Sorted } else { Order::Unsorted };
        self.memory.set_u32(set + header::LENGTH, kept as i64);
        self.set_order(set, order);
        Ok(())
    }

    /// Takes the items of a list out of a set, and gives how many are left. The set's header is not
    /// told. It gives `None` and does nothing if a bitmap will not serve.
    pub(super) fn sieve(&mut self, set: Handle, list: Handle) -> Option<i64> {
        let window = self.window(set)?;
        let (data, size) = (self.data(set), self.size(set) * size_of::<i64>());
        let (keys, count) = (self.data(list), self.size(list));
        let bits = self.bitmap.covering(window);
        for key in self.memory.words(keys, count).filter(|key| window.holds(*key)) {
            let (word, mask) = window.bit(key);
            bits[word] |= mask;
        }
        let kept = retain(self.memory.bytes_mut(data, size), |item| {
            let (word, mask) = window.bit(item);
            bits[word] & mask == 0
        });
        for key in self.memory.words(keys, count).filter(|key| window.holds(*key)) {
            bits[window.bit(key).0] = 0;
        }
        Some(kept as i64)
    }
}

/// Moves the words that pass a test to the front, with no branch on it, and gives their number.
#[inline]
fn retain(bytes: &mut [u8], mut passes: impl FnMut(i64) -> bool) -> usize {
    let (words, mut kept) = (bytes.as_chunks_mut().0, 0);
    for index in 0..words.len() {
        let word = words[index];
        words[kept] = word;
        kept += usize::from(passes(i64::from_le_bytes(word)));
    }
    kept
}
