//! The linear memory, its allocator, and the budget that bounds a run.

use std::collections::BinaryHeap;
use std::ops::Range;

use super::{Addr, Fallible};
use crate::diagnostic::Diagnostic;
use crate::platform::ZeroedBuffer;

/// Addresses are kept in 32 bits. Where `usize` has no more, no allocation may be over half of that.
const MOST_ADDRESSABLE: usize = if usize::BITS > 32 { u32::MAX } else { u32::MAX / 2 } as usize;
const SMALLEST_BLOCK: usize = 32;

pub(crate) struct Memory {
    /// All zero from `top` on.
    bytes: ZeroedBuffer,
    top: usize,
    /// The first free block of each power of two. Each holds the address of the next.
    free: [u32; 64],
    limit: usize,
    /// What the run's own vectors have taken besides.
    charged: usize,
}

/// What one buffer outside the linear memory has been charged: the most that it has held.
#[derive(Default)]
pub(crate) struct Charge(usize);

impl Memory {
    pub fn new(limit: usize) -> Self {
        let bytes = ZeroedBuffer::new(limit.min(MOST_ADDRESSABLE));
        Self { bytes, top: 0, free: [0; 64], limit, charged: 0 }
    }

    /// Forgets everything, and sets the first `reserved` bytes aside.
    pub fn reset(&mut self, reserved: Addr) -> Fallible<()> {
        self.bytes[..self.top].fill(0);
        (self.top, self.free, self.charged) = (0, [0; 64], 0);
        self.zeroed(reserved as usize).map(drop)
    }

    /// Zeroed bytes that are never given back.
    pub fn zeroed(&mut self, size: usize) -> Fallible<Addr> {
        self.afford(size)?;
        let (start, end) = (self.top, self.top + size.next_multiple_of(8));
        if end > MOST_ADDRESSABLE {
            return Err(self.exhausted());
        }
        // Machine code checks every address as if a whole word were read there.
        let needed = end + size_of::<i64>();
        if needed > self.bytes.len() {
            self.bytes.grow(start, needed, self.limit.min(MOST_ADDRESSABLE)).ok_or_else(refused)?;
        }
        self.top = end;
        Ok(start as Addr)
    }

    /// The size of the block that [`Self::block`] gives for `size` bytes.
    #[inline]
    pub fn block_size(size: usize) -> usize {
        size.clamp(SMALLEST_BLOCK, MOST_ADDRESSABLE).next_power_of_two()
    }

    /// At least `size` bytes of any content, to be given back with [`Self::free_block`].
    #[inline]
    pub fn block(&mut self, size: usize) -> Fallible<Addr> {
        let size = Self::block_size(size);
        let class = size.trailing_zeros() as usize;
        match Addr::from(self.free[class]) {
            0 => self.zeroed(size),
            block => {
                self.free[class] = self.u32_at(block) as u32;
                Ok(block)
            }
        }
    }

    #[inline]
    pub fn free_block(&mut self, block: Addr, size: usize) {
        let class = Self::block_size(size).trailing_zeros() as usize;
        #[cfg(test)] // A use after free then gives a wrong answer at once.
        self.bytes_mut(block, size).fill(0xa5);
        self.set_u32(block, self.free[class].into());
        self.free[class] = block as u32;
    }

    /// Whether `size` more bytes are within the limit.
    #[inline]
    pub fn afford(&self, size: usize) -> Fallible<()> {
        if (self.top + self.charged).saturating_add(size) > self.limit {
            return Err(self.exhausted());
        }
        Ok(())
    }

    /// How many more bytes are within the limit.
    pub fn room(&self) -> usize {
        self.limit.saturating_sub(self.top + self.charged)
    }

    /// Counts bytes that are kept outside the linear memory for as long as the run lasts.
    pub fn charge(&mut self, size: usize) -> Fallible<()> {
        self.afford(size)?;
        self.charged += size;
        Ok(())
    }

    /// Counts a buffer that is used again and again, and now holds `size` bytes.
    #[inline]
    pub fn raise_charge(&mut self, charge: &mut Charge, size: usize) -> Fallible<()> {
        if size > charge.0 {
            self.charge(size - charge.0)?;
            charge.0 = size;
        }
        Ok(())
    }

    pub fn refund(&mut self, charge: &mut Charge) {
        self.charged -= std::mem::take(charge).0;
    }

    /// Counts the doubling of a heap of `T`, if one more item will bring that about.
    #[inline]
    pub fn charge_heap<T>(&mut self, heap: &BinaryHeap<T>) -> Fallible<()> {
        if heap.len() < heap.capacity() { Ok(()) } else { self.charge(heap.len() * size_of::<T>()) }
    }

    /// The same for a hash table, which has spare buckets, and holds both tables while it grows.
    #[inline]
    pub fn charge_table<T>(&mut self, length: usize, capacity: usize) -> Fallible<()> {
        if length < capacity { Ok(()) } else { self.charge(length * 2 * size_of::<T>()) }
    }

    /// Makes room in a vector that lasts as long as the run, within the limit.
    #[inline]
    pub fn reserve<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Fallible<()> {
        if vector.capacity() - vector.len() < more { self.grow(vector, more) } else { Ok(()) }
    }

    /// Adds an item to such a vector.
    #[inline]
    pub fn push<T>(&mut self, vector: &mut Vec<T>, item: T) -> Fallible<()> {
        self.reserve(vector, 1).map(|()| vector.push(item))
    }

    /// Pads such a vector to at least this length.
    #[inline]
    pub fn lengthen<T: Clone>(
        &mut self,
        vector: &mut Vec<T>,
        length: usize,
        padding: T,
    ) -> Fallible<()> {
        if length > vector.len() {
            self.reserve(vector, length - vector.len())?;
            vector.resize(length, padding);
        }
        Ok(())
    }

    /// An empty vector for passing use, if there is memory for `count` items in it.
    pub fn scratch<T>(&self, count: usize) -> Fallible<Vec<T>> {
        self.afford(count.saturating_mul(size_of::<T>()))?;
        let mut vector = Vec::new();
        vector.try_reserve_exact(count).map_err(|_| refused())?;
        Ok(vector)
    }

    #[cold]
    fn grow<T>(&mut self, vector: &mut Vec<T>, more: usize) -> Fallible<()> {
        let (before, more) = (vector.capacity(), more.max(vector.len() / 2).max(64));
        self.afford(more.saturating_mul(size_of::<T>()))?;
        vector.try_reserve_exact(more).map_err(|_| refused())?;
        self.charged += (vector.capacity() - before) * size_of::<T>();
        Ok(())
    }

    #[cold]
    fn exhausted(&self) -> Diagnostic {
        let limit = self.limit.min(MOST_ADDRESSABLE);
        let limit = match limit >> 20 {
            0 => format!("{limit} bytes"),
            mebibytes => format!("{mebibytes} MiB"),
        };
        Diagnostic::error("memory-limit", format!("the run needs more than {limit} of memory"))
            .help("if it is meant to be this large, raise the limit with `--max-memory`")
    }

    #[inline]
    pub fn all_mut(&mut self) -> &mut [u8] {
        &mut self.bytes
    }

    #[inline]
    pub fn bytes(&self, at: Addr, size: usize) -> &[u8] {
        &self.bytes[at as usize..at as usize + size]
    }

    #[inline]
    pub fn bytes_mut(&mut self, at: Addr, size: usize) -> &mut [u8] {
        &mut self.bytes[at as usize..at as usize + size]
    }

    #[inline]
    pub fn copy(&mut self, from: Addr, to: Addr, size: usize) {
        self.bytes.copy_within(from as usize..from as usize + size, to as usize);
    }

    #[inline]
    pub fn byte(&self, at: Addr) -> i64 {
        self.bytes[at as usize].into()
    }

    #[inline]
    pub fn set_byte(&mut self, at: Addr, value: i64) {
        self.bytes[at as usize] = value as u8;
    }

    #[inline]
    pub fn u32_at(&self, at: Addr) -> i64 {
        u32::from_le_bytes(self.array(at)).into()
    }

    #[inline]
    pub fn set_u32(&mut self, at: Addr, value: i64) {
        self.set_array(at, (value as u32).to_le_bytes());
    }

    #[inline]
    pub fn word(&self, at: Addr) -> i64 {
        i64::from_le_bytes(self.array(at))
    }

    #[inline]
    pub fn set_word(&mut self, at: Addr, value: i64) {
        self.set_array(at, value.to_le_bytes());
    }

    #[inline]
    pub fn words(
        &self,
        at: Addr,
        count: usize,
    ) -> impl DoubleEndedIterator<Item = i64> + ExactSizeIterator + Clone + '_ {
        self.bytes(at, count * 8).as_chunks().0.iter().map(|word| i64::from_le_bytes(*word))
    }

    #[inline]
    pub fn set_words(&mut self, at: Addr, words: &[i64]) {
        for (to, word) in
            self.bytes_mut(at, words.len() * 8).as_chunks_mut().0.iter_mut().zip(words)
        {
            *to = word.to_le_bytes();
        }
    }

    /// So many consecutive words, with one test of their bounds.
    #[inline]
    pub fn array_of<const N: usize>(&self, at: Addr) -> [i64; N] {
        let words = self.bytes(at, N * size_of::<i64>()).as_chunks().0;
        std::array::from_fn(|index| i64::from_le_bytes(words[index]))
    }

    /// The same for fields of 32 bits.
    #[inline]
    pub fn halves<const N: usize>(&self, at: Addr) -> [i64; N] {
        let halves = self.bytes(at, N * size_of::<u32>()).as_chunks().0;
        std::array::from_fn(|index| u32::from_le_bytes(halves[index]).into())
    }

    /// This and its twin avoid `copy_from_slice`, which is a call in a build without LTO.
    #[inline]
    fn array<const N: usize>(&self, at: Addr) -> [u8; N] {
        *self.bytes[byte_range::<N>(at)].as_array().expect("the range has N bytes")
    }

    #[inline]
    fn set_array<const N: usize>(&mut self, at: Addr, array: [u8; N]) {
        *array_at(&mut self.bytes, at) = array;
    }
}

/// Some bytes of [`Memory::all_mut`], for a loop that should not look the memory up at each access.
#[inline(always)]
pub(super) fn array_at<const N: usize>(memory: &mut [u8], at: Addr) -> &mut [u8; N] {
    memory[byte_range::<N>(at)].as_mut_array().expect("the range has N bytes")
}

/// Since the end of this cannot overflow, its bounds take one test and not two.
#[inline(always)]
fn byte_range<const N: usize>(at: Addr) -> Range<usize> {
    debug_assert!(u32::try_from(at).is_ok());
    let start = at as u32 as usize;
    start..start + N
}

/// The size of `count` items, to be held to the limit. It saturates: where `usize` has 32 bits, a
/// cast or a product could turn a size that no limit allows into a small one.
#[inline]
pub(super) fn size_of_items(count: i64, item_size: usize) -> usize {
    usize::try_from(count).unwrap_or(usize::MAX).saturating_mul(item_size)
}

#[cold]
fn refused() -> Diagnostic {
    Diagnostic::error("memory-limit", "the system has no more memory for this run")
}
