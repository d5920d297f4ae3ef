//! Ordering, equality and hashing of values, from their layouts alone.

use std::cmp::Ordering;

use super::ordering::Order;
use super::{Handle, Heap, header};
use crate::runtime::pieces::record;
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::{Addr, Fallible};

/// Lists up to this long are sorted by insertion. The commonest sort is of up to eight directions.
const INSERTION_SORT_LIMIT: i64 = 8;
/// A plain key of so many words is quicker to carry through a sort than to look up each time.
const CARRIED_WORDS: usize = 3;
/// No more keys than this are carried, since that takes memory.
const MOST_CARRIED: i64 = 1 << 18;

impl Heap {
    /// Compares two values word by word, as far as the shorter goes.
    #[inline]
    pub fn compare(
        &self,
        layout: LayoutId,
        a: impl Iterator<Item = i64>,
        b: impl Iterator<Item = i64>,
    ) -> Ordering {
        for ((a, b), kind) in a.zip(b).zip(&self.layout(layout).words) {
            if a == b {
                continue;
            }
            let order = match kind {
                WordKind::Plain => a.cmp(&b),
                WordKind::Tag => (a == 0).cmp(&(b == 0)),
                WordKind::Piece => self.piece_rank(a).cmp(&self.piece_rank(b)),
                WordKind::Handle => self.compare_objects(a, b),
            };
            if order.is_ne() {
                return order;
            }
        }
        Ordering::Equal
    }

    /// Compares the first `words` words at two addresses.
    #[inline]
    pub fn compare_at(&self, layout: LayoutId, words: usize, a: Addr, b: Addr) -> Ordering {
        self.compare(layout, self.memory.words(a, words), self.memory.words(b, words))
    }

    /// Its twin is lowering's `ranking_words`.
    fn piece_rank(&self, piece: i64) -> (i64, i64, i64) {
        (self.memory.word(piece + record::KIND), self.memory.word(piece + record::NUMBER), piece)
    }

    /// The collection by whose items an object compares: itself, or the canonical form of a reach.
    #[inline]
    pub fn comparable(&self, object: Handle) -> Handle {
        match self.layout_id(object) {
            LayoutId::SEARCH => self.memory.word(object + header::CANONICAL_FORM),
            _ => object,
        }
    }

    /// Compares two collections lexicographically.
    pub fn compare_objects(&self, a: Handle, b: Handle) -> Ordering {
        let (a, b) = (self.comparable(a), self.comparable(b));
        let (layout, width) = (self.layout_id(a), self.width(a));
        if self.is_plain_and_sorted(a) && self.is_plain_and_sorted(b) {
            return self.contents(a).cmp(self.contents(b));
        }
        let items = self.ascending(a).zip(self.ascending(b));
        let mut orders = items.map(|(a, b)| self.compare_at(layout, width, a, b));
        orders.find(|order| order.is_ne()).unwrap_or_else(|| self.len(a).cmp(&self.len(b)))
    }

    /// Whether [`Self::compare`] would give a tie, which takes less to tell. The words may be those
    /// of several values, end to end.
    #[inline]
    pub fn equal(
        &self,
        layout: LayoutId,
        a: impl Iterator<Item = i64>,
        b: impl Iterator<Item = i64>,
    ) -> bool {
        a.zip(b).zip(self.layout(layout).words.iter().cycle()).all(|((a, b), kind)| match kind {
            _ if a == b => true,
            WordKind::Plain | WordKind::Piece => false,
            WordKind::Tag => (a == 0) == (b == 0),
            WordKind::Handle => self.objects_equal(a, b),
        })
    }

    pub fn objects_equal(&self, a: Handle, b: Handle) -> bool {
        let (a, b) = (self.comparable(a), self.comparable(b));
        match self.len(a) == self.len(b) {
            true if self.is_plain_and_sorted(a) && self.is_plain_and_sorted(b) => {
                self.contents(a).zip(self.contents(b)).all(|(a, b)| a == b)
            }
            true if self.order(a) == Order::Sorted && self.order(b) == Order::Sorted => {
                self.equal(self.layout_id(a), self.contents(a), self.contents(b))
            }
            true => self.compare_objects(a, b).is_eq(),
            false => false,
        }
    }

    /// Whether a collection compares as the run of its words does.
    #[inline]
    fn is_plain_and_sorted(&self, object: Handle) -> bool {
        self.layout_of(object).is_plain && self.order(object) == Order::Sorted
    }

    /// The addresses of the items of a list in its own order, or of a set or a map by key.
    pub fn ascending(&self, object: Handle) -> impl Iterator<Item = Addr> + '_ {
        let key = self.layout(self.layout_id(object)).key;
        let shuffled = self.order(object) != Order::Sorted;
        let order = shuffled.then(|| self.order_by(object, key));
        (0..self.len(object)).map(move |index| {
            self.item_at(object, order.as_ref().map_or(index, |order| order[index as usize].into()))
        })
    }

    /// The indices of the items, sorted stably by their first `key` words.
    fn order_by(&self, object: Handle, key: usize) -> Vec<u32> {
        let (layout, data, size) =
            (self.layout_id(object), self.data(object), self.width(object) * size_of::<i64>());
        let at = |index: &u32| data + i64::from(*index) * size as i64;
        let indices = 0..self.len(object) as u32;
        let is_plain = self.layout(layout).words[..key].iter().all(|kind| *kind == WordKind::Plain);
        if is_plain && let Some(order) = self.order_by_packed_keys(object, key) {
            return order;
        }
        if is_plain && key <= CARRIED_WORDS && self.len(object) <= MOST_CARRIED {
            let with_key = |index: u32| {
                let mut words = self.memory.words(at(&index), key);
                (std::array::from_fn(|_| words.next().unwrap_or(0)), index)
            };
            let mut order: Vec<([i64; CARRIED_WORDS], u32)> = indices.map(with_key).collect();
            order.sort_by_key(|it| it.0);
            return order.iter().map(|it| it.1).collect();
        }
        let mut order: Vec<u32> = indices.collect();
        if is_plain {
            let keys = |index: &u32| self.memory.words(at(index), key);
            order.sort_by(|a, b| keys(a).cmp(keys(b)));
        } else {
            order.sort_by(|a, b| self.compare_at(layout, key, at(a), at(b)));
        }
        order
    }

    /// The same for plain keys, if each fits in one number together with its index.
    fn order_by_packed_keys(&self, object: Handle, key: usize) -> Option<Vec<u32>> {
        let (length, width) = (self.len(object), self.width(object));
        if length > MOST_CARRIED {
            return None;
        }
        let bits = |span: u64| u64::BITS - span.leading_zeros();
        let index_bits = bits(length as u64);
        let (mut packed, mut used): (Vec<u64>, _) = ((0..length as u64).collect(), index_bits);
        let words =
            self.memory.bytes(self.data(object), length as usize * width * size_of::<i64>());
        for word in (0..key).rev() {
            let items = words.as_chunks().0.chunks_exact(width);
            let column = items.map(|item| i64::from_le_bytes(item[word]));
            let widen = |(least, most): (i64, i64), it: i64| (least.min(it), most.max(it));
            let (least, most) = column.clone().fold((i64::MAX, i64::MIN), widen);
            let shift = used;
            used += bits(most.abs_diff(least));
            if used >= u64::BITS {
                return None;
            }
            packed.iter_mut().zip(column).for_each(|(all, it)| *all |= it.abs_diff(least) << shift);
        }
        // A table that was sorted before it last grew is mostly in order, of which this makes use.
        packed.sort();
        Some(packed.iter().map(|it| (it & ((1 << index_bits) - 1)) as u32).collect())
    }

    /// Sorts in place by the first `key` words, keeping ties in their order.
    pub fn sort(&mut self, object: Handle, key: usize) -> Fallible<()> {
        let (width, data) = (self.width(object), self.data(object));
        let kinds = &self.layout(self.layout_id(object)).words[..key];
        let is_plain = kinds.iter().all(|kind| *kind == WordKind::Plain);
        if is_plain && key > 0 && self.len(object) <= INSERTION_SORT_LIMIT {
            self.insertion_sort(object, key);
            return Ok(());
        }
        let mut words = self.memory.scratch(self.contents(object).len())?;
        if is_plain && (width, key) == (1, 1) {
            words.extend(self.contents(object));
            words.sort_unstable();
        } else {
            // A stable sort of the indices takes as much room again as they do.
            let indices = self.len(object) as usize * size_of::<u32>();
            self.memory.afford(words.capacity() * size_of::<i64>() + 2 * indices)?;
            for index in self.order_by(object, key) {
                words.extend(self.memory.words(self.item_at(object, index.into()), width));
            }
        }
        self.memory.set_words(data, &words);
        Ok(())
    }

    /// Sorts items by their first `key` words, which are plain, without allocating.
    fn insertion_sort(&mut self, object: Handle, key: usize) {
        let (width, length) = (self.width(object), self.len(object) as usize);
        let bytes = self.memory.bytes_mut(self.data(object), length * width * size_of::<i64>());
        let words = bytes.as_chunks_mut::<8>().0;
        let precedes = |words: &[[u8; 8]], a: usize, b: usize| {
            let differing = (0..key).find(|word| words[a + word] != words[b + word]);
            differing.is_some_and(|word| {
                i64::from_le_bytes(words[a + word]) < i64::from_le_bytes(words[b + word])
            })
        };
        for next in 1..length {
            let mut at = next * width;
            while at > 0 && precedes(words, at, at - width) {
                (at..at + width).for_each(|word| words.swap(word, word - width));
                at -= width;
            }
        }
    }

    /// Equal values have equal hashes.
    #[inline]
    pub fn hash(&self, layout: LayoutId, words: impl Iterator<Item = i64>) -> u64 {
        words.zip(&self.layout(layout).words).fold(0, |hash, (word, kind)| {
            let word = match kind {
                WordKind::Plain | WordKind::Piece => word as u64,
                WordKind::Tag => u64::from(word == 0),
                WordKind::Handle => self.hash_object(word),
            };
            mix(hash, word)
        })
    }

    fn hash_object(&self, object: Handle) -> u64 {
        let object = self.comparable(object);
        let (layout, width) = (self.layout_id(object), self.width(object));
        if self.layout(layout).is_plain && self.layout(layout).key == 0 {
            return self.contents(object).fold(0, |hash, word| mix(hash, word as u64));
        }
        if self.layout(layout).is_set_of_words() {
            return self.contents(object).fold(0, |sum, it| sum.wrapping_add(mix(0, it as u64)));
        }
        let hashes = (0..self.len(object))
            .map(|index| self.hash(layout, self.memory.words(self.item_at(object, index), width)));
        // The entries of a set or a map may lie in any order, so their hashes are added up.
        if self.layout(layout).key == 0 {
            hashes.fold(0, mix)
        } else {
            hashes.fold(0, u64::wrapping_add)
        }
    }
}

/// The fractional digits of pi and of the golden ratio.
pub(crate) const HASH_SEED: u64 = 0x243f_6a88_85a3_08d3;
pub(crate) const HASH_FACTOR: u64 = 0x9e37_79b9_7f4a_7c15;

/// A folded multiply.
#[inline]
pub(super) fn mix(hash: u64, word: u64) -> u64 {
    let product = u128::from(hash.rotate_left(23) ^ word ^ HASH_SEED) * u128::from(HASH_FACTOR);
    product as u64 ^ (product >> 64) as u64
}
