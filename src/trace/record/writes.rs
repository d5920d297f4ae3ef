//! Which parts of the state have been written since the last step, so that only those are compared.
//!
//! A traced run signals each write before it is made. An undo signals none: it puts back only what
//! was written since its mark, so those words count as written again. A plan's snapshots likewise
//! bring back only what its moves have written.

use std::ops::Range;

use crate::ir::WORD_SIZE;
use crate::runtime::{Addr, Runtime};

#[derive(Default)]
pub(super) struct WriteLog {
    /// The index in memory of each word that has been written.
    words: Vec<u32>,
    /// How many of `words` earlier steps have compared. They are kept while an undo may follow. The
    /// others are *pending*, and each is listed once.
    compared: usize,
    /// A bit for each word of memory, which says whether it is pending.
    pending: Vec<u64>,
    /// The least length that an undo has cut the output to since the last step.
    output_cut: Option<usize>,
}

/// The parts of the state that may have changed.
pub(super) struct Written {
    /// Ascending, and apart from each other.
    ranges: Vec<Range<Addr>>,
    /// The output has not changed before this offset, though more may have been added.
    pub output_start: usize,
}

impl WriteLog {
    pub fn add(&mut self, at: Addr, size: i64) {
        (word_at(at)..word_at(at + size + WORD_SIZE - 1)).for_each(|word| self.add_word(word));
    }

    fn add_word(&mut self, word: u32) {
        let (index, bit) = bit_of(word);
        if index >= self.pending.len() {
            self.pending.resize(index + 1, 0);
        }
        if self.pending[index] & bit == 0 {
            self.pending[index] |= bit;
            self.words.push(word);
        }
    }

    pub fn is_pending(&self, at: Addr) -> bool {
        let (index, bit) = bit_of(word_at(at));
        self.pending.get(index).is_some_and(|bits| bits & bit != 0)
    }

    pub fn pending_words(&self) -> usize {
        self.words.len() - self.compared
    }

    /// Drops what has been compared, once no undo can bring it back.
    pub fn forget_compared(&mut self) {
        self.words.drain(..std::mem::take(&mut self.compared));
    }

    /// The point to [`rewind`](Self::rewind) to if what follows is undone.
    pub fn position(&self) -> usize {
        self.compared
    }

    /// Makes pending again all that has been compared since a position.
    pub fn rewind(&mut self, rt: &Runtime, position: usize) {
        let undone: Vec<u32> = self.words.drain(position..self.compared).collect();
        self.compared = position;
        undone.into_iter().for_each(|word| self.add_word(word));
        self.output_cut = Some(self.output_cut.unwrap_or(usize::MAX).min(rt.output.len()));
    }

    /// Follows the tables of an endless world, which have moved.
    pub fn relocate(&mut self, moved: &dyn Fn(Addr) -> Addr) {
        let moved = |word: u32| word_at(moved(address_of(word)));
        let pending = self.words.split_off(self.compared);
        self.words.iter_mut().for_each(|word| *word = moved(*word));
        self.pending.clear();
        pending.into_iter().for_each(|word| self.add_word(moved(word)));
    }

    /// What is pending.
    pub fn peek(&mut self) -> Written {
        let words = &mut self.words[self.compared..];
        words.sort_unstable();
        let runs = words.chunk_by(|a, b| a + 1 == *b);
        let ranges = runs.map(|run| address_of(run[0])..address_of(run[0] + run.len() as u32));
        Written { ranges: ranges.collect(), output_start: self.output_cut.unwrap_or(usize::MAX) }
    }

    /// Gives what is pending, which from now on counts as compared.
    pub fn take(&mut self, rt: &Runtime) -> Written {
        let written = self.peek();
        self.words[self.compared..].iter().for_each(|word| self.pending[bit_of(*word).0] = 0);
        (self.compared, self.output_cut) = (self.words.len(), None);
        if !rt.journaling() {
            self.forget_compared();
        }
        written
    }
}

impl Written {
    pub fn everything() -> Self {
        Self { ranges: std::iter::once(0..Addr::MAX).collect(), output_start: 0 }
    }

    /// The written parts of some bytes, in ascending order.
    pub fn within(&self, bytes: Range<Addr>) -> impl Iterator<Item = Range<Addr>> {
        let later = &self.ranges[self.ranges.partition_point(|range| range.end <= bytes.start)..];
        let parts = later.iter().map(move |it| it.start.max(bytes.start)..it.end.min(bytes.end));
        parts.take_while(|part| !part.is_empty())
    }

    /// Whether the variable at an address has been written. A write to any part of one is signalled
    /// for its first word.
    pub fn has_variable(&self, at: Addr) -> bool {
        self.within(at..at + WORD_SIZE).next().is_some()
    }

    /// The indices of the written entries of a table that has `count` of `size` bytes each, in
    /// ascending order. One may come more than once.
    pub fn entries(&self, table: Addr, size: i64, count: i64) -> impl Iterator<Item = i64> {
        let parts = self.within(table..table + size * count);
        parts.flat_map(move |part| (part.start - table) / size..=(part.end - 1 - table) / size)
    }
}

fn word_at(at: Addr) -> u32 {
    (at / WORD_SIZE) as u32
}

fn address_of(word: u32) -> Addr {
    Addr::from(word) * WORD_SIZE
}

/// Where a word's bit lies in [`WriteLog::pending`]: an index and a mask.
fn bit_of(word: u32) -> (usize, u64) {
    ((word / u64::BITS) as usize, 1 << (word % u64::BITS))
}
