//! Makes and subtracts whole sets of numbers or cells with a bit for each item, in place of hashing.
//!
//! A word is read as a row and a column, so that cells which lie close together have bits that do.
//! Numbers fall in one long row. Items that are too far apart are left to `tables`.

use super::ordering::Order;
use super::{Handle, Heap, header};
use crate::runtime::world::geometry::{PART_MASK, ROW_SHIFT};
use crate::runtime::{Fallible, WORD_SIZE};
use crate::vector::vectorized;

/// The bitmap has no more bits than this. It is small enough not to count toward the memory limit.
const MOST_BITS: u64 = 1 << 24;
/// A cell may lie this many columns west of the one that comes first in reading order.
const WESTERN_ROOM: i64 = 1 << 12;
/// So few items are quicker to compare with each other.
const FEW_ITEMS: i64 = if cfg!(test) { 1 } else { 5 };

/// Reading a bitmap off is quicker than sorting if it has at most so many words for each item.
const SPARSEST: usize = if cfg!(test) { 1 } else { 8 };
const WORD_BITS: u64 = u64::BITS as u64;

/// All its bits are clear between two operations.
#[derive(Default)]
pub(super) struct Bitmap(Vec<u64>);

/// The rectangle of words that the bitmap stands for.
#[derive(Clone, Copy)]
struct Window {
    corner: i64,
    rows: u64,
    /// It has two to this power of columns.
    row_shift: u32,
}

/// The least rectangle that holds some words.
pub(super) struct Bounds {
    pub corner: i64,
    pub rows: u64,
    pub columns: u64,
}

impl Bounds {
    /// There must be some words.
    pub fn of(words: &[[u8; 8]]) -> Self {
        let words = words.iter().map(|word| i64::from_le_bytes(*word));
        let (origin, greatest, west, east) = vectorized(
            #[inline(always)]
            || {
                let (mut least, mut greatest, mut west, mut east) =
                    (i64::MAX, i64::MIN, u32::MAX, 0);
                for word in words.clone() {
                    (least, greatest) = (least.min(word), greatest.max(word));
                }
                let origin = least.saturating_sub(WESTERN_ROOM);
                for word in words {
                    let column = place(origin, word).1 as u32;
                    (west, east) = (west.min(column), east.max(column));
                }
                (origin, greatest, west, east)
            },
        );
        let (rows, columns) = (place(origin, greatest).0 + 1, u64::from(east - west + 1));
        Self { corner: origin + i64::from(west), rows, columns }
    }
}

impl Window {
    /// One that holds some words, unless it would be too large.
    fn around(words: &[[u8; 8]]) -> Option<Self> {
        let Bounds { corner, rows, columns } = Bounds::of(words);
        let row_shift = columns.next_power_of_two().ilog2();
        (rows <= MOST_BITS >> row_shift).then_some(Self { corner, rows, row_shift })
    }

    /// How many words of the bitmap it takes.
    fn words(self) -> usize {
        (self.rows << self.row_shift).div_ceil(WORD_BITS) as usize
    }

    #[inline]
    fn holds(self, word: i64) -> bool {
        let (row, column) = place(self.corner, word);
        row < self.rows && column >> self.row_shift == 0
    }

    /// Which word of the bitmap has the bit of an item that it holds, and the mask of that bit.
    #[inline]
    fn bit(self, item: i64) -> (usize, u64) {
        let (row, column) = place(self.corner, item);
        let bit = row << self.row_shift | column;
        ((bit / WORD_BITS) as usize, 1 << (bit % WORD_BITS))
    }

    #[inline]
    fn item(self, bit: u64) -> i64 {
        let (row, column) = (bit >> self.row_shift, bit & ((1 << self.row_shift) - 1));
        self.corner.wrapping_add((row << ROW_SHIFT | column) as i64)
    }
}

/// The row and the column of a word, counted from another.
#[inline]
pub(super) fn place(origin: i64, word: i64) -> (u64, u64) {
    let offset = word.wrapping_sub(origin) as u64;
    (offset >> ROW_SHIFT, offset & PART_MASK as u64)
}

impl Bitmap {
    fn covering(&mut self, window: Window) -> &mut [u64] {
        if self.0.len() < window.words() {
            self.0 = vec![0; window.words().next_power_of_two()];
        }
        &mut self.0[..window.words()]
    }
}

impl Heap {
    /// The window of a set of single words, if a bitmap will serve for it.
    fn window(&self, set: Handle) -> Option<Window> {
        let is_worthwhile = self.len(set) > FEW_ITEMS && self.layout_of(set).is_set_of_words();
        let size = self.size(set) * size_of::<i64>();
        is_worthwhile
            .then(|| Window::around(self.memory.bytes(self.data(set), size).as_chunks().0))?
    }

    fn size(&self, set: Handle) -> usize {
        self.len(set) as usize
    }

    /// Makes a set of single words valid again, after items have been appended to it as to a list.
    pub fn drop_repeats(&mut self, set: Handle) -> Fallible<()> {
        self.drop_index(set);
        self.drop_members(set);
        if self.layout_of(set).has_plain_keys && self.contents(set).is_sorted_by(|a, b| a < b) {
            self.set_order(set, Order::Sorted);
            return Ok(());
        }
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
        let bits = self.bitmap.covering(window);
        let items = self.memory.bytes_mut(data, size).as_chunks_mut().0;
        let (kept, order) = if are_numbers && bits.len() <= SPARSEST * items.len() {
            (sort_distinct(items, window, bits), Order::Sorted)
        } else {
            (keep_distinct(items, window, bits), Order::Unsorted)
        };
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
        let kept = retain(self.memory.bytes_mut(data, size).as_chunks_mut().0, |item| {
            let (word, mask) = window.bit(item);
            bits[word] & mask == 0
        });
        for key in self.memory.words(keys, count).filter(|key| window.holds(*key)) {
            bits[window.bit(key).0] = 0;
        }
        Some(kept as i64)
    }
}

/// Puts the distinct items at the front in ascending order, and gives their number.
fn sort_distinct(items: &mut [[u8; 8]], window: Window, bits: &mut [u64]) -> usize {
    for item in &*items {
        let (word, mask) = window.bit(i64::from_le_bytes(*item));
        bits[word] |= mask;
    }
    let mut kept = 0;
    for (first, word) in (0..).step_by(WORD_BITS as usize).zip(bits) {
        let mut left = std::mem::take(word);
        while left != 0 {
            items[kept] = window.item(first + u64::from(left.trailing_zeros())).to_le_bytes();
            (kept, left) = (kept + 1, left & (left - 1));
        }
    }
    kept
}

/// The same in the order in which they come, which costs nothing for the bits between them.
fn keep_distinct(items: &mut [[u8; 8]], window: Window, bits: &mut [u64]) -> usize {
    let kept = retain(items, |item| {
        let (word, mask) = window.bit(item);
        let is_new = bits[word] & mask == 0;
        bits[word] |= mask;
        is_new
    });
    items[..kept].iter().for_each(|item| bits[window.bit(i64::from_le_bytes(*item)).0] = 0);
    kept
}

/// Moves the words that pass a test to the front, with no branch on it, and gives their number.
#[inline]
fn retain(words: &mut [[u8; 8]], mut passes: impl FnMut(i64) -> bool) -> usize {
    let mut kept = 0;
    for index in 0..words.len() {
        let word = words[index];
        words[kept] = word;
        kept += usize::from(passes(i64::from_le_bytes(word)));
    }
    kept
}
