//! Sets and maps. Each is a list of entries with an open-addressing hash index, and is sorted by
//! key only when something iterates over it.

use super::{EMPTY, Handle, Heap, header};
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::{Addr, Fallible, U32_SIZE, WORD_SIZE};

/// A table this short is searched without an index.
const MOST_UNINDEXED: i64 = 6;
/// An index is built with at least this many buckets for each entry, and is dropped, to be
/// built larger, once it is half full.
const BUCKETS_PER_ENTRY: usize = 3;

impl Heap {
    /// The address of the entry with this key.
    #[inline]
    pub fn find(&mut self, table: Handle, key: &[i64]) -> Fallible<Option<Addr>> {
        Ok(self.position(table, key)?.map(|index| self.item_at(table, index)))
    }

    /// The address of the entry that has the key of `entry`. If there is none, `entry` is added.
    /// The table must not be shared.
    pub fn entry(&mut self, table: Handle, entry: &[i64]) -> Fallible<Addr> {
        let index = self.place_of(table, entry)?;
        Ok(self.item_at(table, index))
    }

    /// As [`Self::entry`], but gives an index, which is valid until the table is sorted or loses an
    /// entry.
    #[inline]
    pub fn place_of(&mut self, table: Handle, entry: &[i64]) -> Fallible<i64> {
        let key = &entry[..self.layout(self.layout_id(table)).key];
        if let Some(found) = self.position(table, key)? {
            return Ok(found);
        }
        let index = self.len(table);
        self.push(table, entry)?;
        self.memory.set_u32(table + header::UNSORTED, (index > 0).into());
        match self.buckets(table) {
            0 => {}
            buckets if buckets < 2 * (index + 1) => self.drop_index(table),
            _ => self.add_to_index(table, index),
        }
        Ok(index)
    }

    /// Adds an entry, or replaces the one with its key.
    pub fn insert(&mut self, table: Handle, entry: &[i64]) -> Fallible<()> {
        let (at, layout) = (self.entry(table, entry)?, self.layout_id(table));
        if entry.len() > self.layout(layout).key {
            self.overwrite(at, layout, entry);
        }
        Ok(())
    }

    /// Takes out the entry with this key, if there is one. The last entry takes its place.
    pub fn delete(&mut self, table: Handle, key: &[i64]) -> Fallible<()> {
        let Some(index) = self.position(table, key)? else { return Ok(()) };
        let (last, indexed) = (self.len(table) - 1, self.buckets(table) > 0);
        if indexed {
            self.remove_from_index(table, index);
            if index != last {
                let bucket = self.bucket_of(table, last);
                self.set_bucket(table, bucket, index + 1);
            }
        }
        self.each_handle(self.layout_id(table), self.item_at(table, index), 1, Self::release);
        self.memory.copy(
            self.item_at(table, last),
            self.item_at(table, index),
            self.width(table) * size_of::<i64>(),
        );
        self.memory.set_u32(table + header::LENGTH, last);
        if index != last {
            self.memory.set_u32(table + header::UNSORTED, 1);
        }
        Ok(())
    }

    /// Takes out all but the first `length` entries.
    pub fn truncate_table(&mut self, table: Handle, length: i64) {
        for last in (length..self.len(table)).rev() {
            if self.buckets(table) > 0 {
                self.remove_from_index(table, last);
            }
            self.each_handle(self.layout_id(table), self.item_at(table, last), 1, Self::release);
            self.memory.set_u32(table + header::LENGTH, last);
        }
    }

    /// Sorts the entries by key. This does not change the table's value, so it may be shared.
    #[inline]
    pub fn put_in_order(&mut self, table: Handle) -> Fallible<()> {
        if self.memory.u32_at(table + header::UNSORTED) != 0 {
            self.sort(table, self.layout(self.layout_id(table)).key)?;
            self.drop_index(table);
            self.memory.set_u32(table + header::UNSORTED, 0);
        }
        Ok(())
    }

    /// The object in the set `known` that equals `object`, which is added if there is none. Only
    /// objects with the same `type_key` are compared, since those of different types may look
    /// alike.
    pub fn intern(&mut self, known: Handle, type_key: i64, object: Handle) -> Fallible<Handle> {
        if self.len(object) == 0 && self.layout_id(object) != LayoutId::SEARCH {
            return Ok(EMPTY);
        }
        let entry = self.entry(known, &[type_key, object])?;
        Ok(self.memory.word(entry + WORD_SIZE))
    }

    #[inline]
    fn position(&mut self, table: Handle, key: &[i64]) -> Fallible<Option<i64>> {
        let (layout, length) = (self.layout_id(table), self.len(table));
        if length > MOST_UNINDEXED && self.buckets(table) == 0 {
            self.build_index(table)?;
        }
        let (data, size) = (self.data(table), self.width(table) as i64 * WORD_SIZE);
        let is_word = matches!((key, &self.layout(layout).words[..]), ([_], [WordKind::Plain, ..]));
        let matches = |index: &i64| {
            if is_word {
                return self.memory.word(data + index * size) == key[0];
            }
            let entry = self.memory.words(data + index * size, key.len());
            self.compare(layout, entry, key.iter().copied()).is_eq()
        };
        if self.buckets(table) == 0 {
            return Ok((0..length).find(matches));
        }
        let home = self.hash(layout, key.iter().copied());
        let entries = self.probe(table, home).map(|bucket| self.bucket(table, bucket) - 1);
        Ok(entries.take_while(|index| *index >= 0).find(matches))
    }

    fn build_index(&mut self, table: Handle) -> Fallible<()> {
        let buckets = (self.len(table) as usize * BUCKETS_PER_ENTRY).next_power_of_two();
        let index = self.memory.block(buckets * size_of::<u32>())?;
        self.memory.bytes_mut(index, buckets * size_of::<u32>()).fill(0);
        self.memory.set_u32(table + header::INDEX, index);
        self.memory.set_u32(table + header::BUCKETS, buckets as i64);
        (0..self.len(table)).for_each(|entry| self.add_to_index(table, entry));
        Ok(())
    }

    #[inline]
    pub(super) fn drop_index(&mut self, table: Handle) {
        let buckets = self.buckets(table);
        if buckets != 0 {
            self.memory.free_block(
                self.memory.u32_at(table + header::INDEX),
                buckets as usize * size_of::<u32>(),
            );
            self.memory.set_u32(table + header::BUCKETS, 0);
        }
    }

    fn add_to_index(&mut self, table: Handle, index: i64) {
        let bucket = self.find_bucket(table, index, 0);
        self.set_bucket(table, bucket, index + 1);
    }

    /// Empties an entry's bucket, and shifts later buckets back so that no probe sequence has a
    /// gap.
    fn remove_from_index(&mut self, table: Handle, index: i64) {
        let mask = self.buckets(table) - 1;
        let mut gap = self.bucket_of(table, index);
        for bucket in self.probe(table, gap as u64 + 1) {
            let held = self.bucket(table, bucket);
            if held == 0 {
                break;
            }
            let home = self.entry_hash(table, held - 1) as i64 & mask;
            if (bucket - home) & mask >= (bucket - gap) & mask {
                self.set_bucket(table, gap, held);
                gap = bucket;
            }
        }
        self.set_bucket(table, gap, 0);
    }

    fn bucket_of(&self, table: Handle, index: i64) -> i64 {
        self.find_bucket(table, index, index + 1)
    }

    /// The first bucket that holds `held`, in the probe sequence of the entry at `index`.
    fn find_bucket(&self, table: Handle, index: i64, held: i64) -> i64 {
        let mut buckets = self.probe(table, self.entry_hash(table, index));
        buckets.find(|bucket| self.bucket(table, *bucket) == held).unwrap_or_default()
    }

    fn entry_hash(&self, table: Handle, index: i64) -> u64 {
        let layout = self.layout_id(table);
        self.hash(layout, self.memory.words(self.item_at(table, index), self.layout(layout).key))
    }

    /// The buckets in the order of linear probing from `home`.
    #[inline]
    fn probe(&self, table: Handle, home: u64) -> impl Iterator<Item = i64> + use<> {
        let buckets = self.buckets(table);
        (0..buckets).map(move |step| (home as i64).wrapping_add(step) & (buckets - 1))
    }

    #[inline]
    fn buckets(&self, table: Handle) -> i64 {
        self.memory.u32_at(table + header::BUCKETS)
    }

    /// The index of the entry in a bucket plus one, or 0 if the bucket is empty.
    #[inline]
    fn bucket(&self, table: Handle, bucket: i64) -> i64 {
        self.memory.u32_at(self.memory.u32_at(table + header::INDEX) + bucket * U32_SIZE)
    }

    fn set_bucket(&mut self, table: Handle, bucket: i64, held: i64) {
        self.memory.set_u32(self.memory.u32_at(table + header::INDEX) + bucket * U32_SIZE, held);
    }
}
