//! Rank tables, which say how many of some keys are less than a number, or equal to it.
//!
//! One is a list of words: a header, and at first the keys as they came. If those lie
//! close together, the first question turns them into a running count for each value. Otherwise
//! they are scanned until that has cost as much as sorting them, and are then sorted.

use super::{Handle, Heap, header};
use crate::program::Comparison;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, WORD_SIZE};
use crate::vector::vectorized;

/// The words before the keys: how many times they have been scanned or else their form, and the
/// least key.
pub(crate) const RANKS_HEADER: i64 = 2;
const SORTED: i64 = -1;
/// Word `i` after the header is how many keys are at most the least plus `i`.
const CUMULATIVE: i64 = -2;

/// Keys are counted by value if they span at most so many values for each of them.
const SPARSEST: u64 = 4;

impl Heap {
    /// Puts a table of some keys in the word at `holder`. The next word counts the tables that have
    /// been there, and it gives that number.
    pub fn make_ranks(&mut self, holder: Addr, keys: Handle) -> Fallible<i64> {
        let mark = self.pool_top();
        let table = self.create(LayoutId::WORDS, RANKS_HEADER + self.len(keys))?;
        self.push_all(table, &[0; RANKS_HEADER as usize], RANKS_HEADER)?;
        self.append(table, keys, 0, self.len(keys))?;
        self.overwrite(holder, LayoutId::HANDLES, &[table]);
        self.release_to(mark);
        let number = self.memory.word(holder + WORD_SIZE) + 1;
        self.memory.set_word(holder + WORD_SIZE, number);
        Ok(number)
    }

    /// How many keys compare so with `bound`. There must be some.
    pub fn count_ranked(&mut self, table: Handle, how: Comparison, bound: i64) -> Fallible<i64> {
        if self.memory.word(self.data(table)) >= 0 {
            self.improve_ranks(table)?;
        }
        let [form, least] = self.memory.array_of(self.data(table));
        let words = self.ranked_words(table);
        let word = |bytes: &[u8; 8]| i64::from_le_bytes(*bytes);
        let all =
            if form == CUMULATIVE { words.last().map_or(0, word) } else { words.len() as i64 };
        let at_most = |bound: i64| match form {
            CUMULATIVE if bound < least => 0,
            CUMULATIVE => {
                let place = usize::try_from(bound.abs_diff(least)).ok();
                place.and_then(|place| words.get(place)).map_or(all, word)
            }
            SORTED => words.partition_point(|key| word(key) <= bound) as i64,
            _ => words.iter().filter(|key| word(key) <= bound).count() as i64,
        };
        let below = |bound: i64| bound.checked_sub(1).map_or(0, at_most);
        Ok(match how {
            Comparison::Less => below(bound),
            Comparison::LessOrEqual => at_most(bound),
            Comparison::Greater => all - at_most(bound),
            Comparison::GreaterOrEqual => all - below(bound),
            Comparison::Equal => at_most(bound) - below(bound),
            Comparison::NotEqual => all - at_most(bound) + below(bound),
        })
    }

    /// The words after the header.
    fn ranked_words(&self, table: Handle) -> &[[u8; 8]] {
        let size = (self.len(table) - RANKS_HEADER) * WORD_SIZE;
        self.memory.bytes(self.data(table) + RANKS_HEADER * WORD_SIZE, size as usize).as_chunks().0
    }

    /// Counts a scan of keys that are still as they came, or gives them a better form.
    fn improve_ranks(&mut self, table: Handle) -> Fallible<()> {
        let (scans, count) = (self.memory.word(self.data(table)), self.ranked_words(table).len());
        let keys = self.ranked_words(table).iter().map(|key| i64::from_le_bytes(*key));
        let widen = |(least, greatest): (i64, i64), key: i64| (least.min(key), greatest.max(key));
        let close = (scans == 0).then(|| {
            vectorized(
                #[inline(always)]
                || keys.clone().fold((i64::MAX, i64::MIN), widen),
            )
        });
        let close = close.filter(|(least, most)| most.abs_diff(*least) < SPARSEST * count as u64);
        let (head, words) = if let Some((least, greatest)) = close {
            let mut counts = self.memory.scratch((greatest - least) as usize + 1)?;
            counts.resize((greatest - least) as usize + 1, 0);
            keys.for_each(|key| counts[(key - least) as usize] += 1);
            (1..counts.len()).for_each(|value| counts[value] += counts[value - 1]);
            ([CUMULATIVE, least], counts)
        } else if scans >= count.ilog2().into() {
            let mut sorted = self.memory.scratch(count)?;
            sorted.extend(keys);
            sorted.sort_unstable();
            ([SORTED, 0], sorted)
        } else {
            self.memory.set_word(self.data(table), scans + 1);
            return Ok(());
        };
        self.memory.set_u32(table + header::LENGTH, 0);
        self.reserve(table, RANKS_HEADER + words.len() as i64)?;
        self.memory.set_u32(table + header::LENGTH, RANKS_HEADER + words.len() as i64);
        self.memory.set_words(self.data(table), &head);
        self.memory.set_words(self.data(table) + RANKS_HEADER * WORD_SIZE, &words);
        Ok(())
    }
}
