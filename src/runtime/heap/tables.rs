//! Sets and maps. Each is a list of entries with a hash `index`, which is built when
//! it is first needed. The entries are put in an [`Order`] only when something asks for one.
//!
//! Lowered code looks for short keys by itself, in `lower/emit/values/tables.rs`.

use std::cmp::Ordering;

use super::index::Probe;
use super::ordering::Order;
use super::{EMPTY, Handle, Heap, header};
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::{Addr, Fallible, WORD_SIZE};

/// A table this short is searched without an index.
pub(crate) const MOST_UNINDEXED: i64 = if cfg!(test) { 2 } else { 8 };
/// Indexing so many entries takes about as long as one search by bisection.
const ENTRIES_PER_BISECTION: i64 = if cfg!(test) { 2 } else { 8 };
/// A set that is filled as a list is keeps its repeats until it has this many items.
const MOST_UNCHECKED: i64 = if cfg!(test) { 4 } else { 1 << 16 };
/// A sorted set of fewer numbers than this is kept sorted as it is edited.
const SMALL_SET: i64 = if cfg!(test) { 5 } else { 128 };

/// The header of a set or a map, read once for a whole operation.
#[derive(Clone, Copy)]
pub(super) struct Table {
    pub length: i64,
    pub layout: LayoutId,
    /// The words of a key.
    pub key: usize,
    data: Addr,
    pub capacity: i64,
    order: Order,
    entry_size: i64,
    /// Whether keys are equal only if their words are.
    pub has_flat_keys: bool,
    /// Without an index, this counts the searches that have done without one.
    pub index: Addr,
    /// 0 if there is no index.
    pub buckets: i64,
}

impl Table {
    #[inline]
    pub fn lacks_index(self) -> bool {
        self.buckets == 0 && self.length > MOST_UNINDEXED
    }

    #[inline]
    pub fn entry_at(self, position: i64) -> Addr {
        self.data + position * self.entry_size
    }
}

impl Heap {
    #[inline(always)]
    pub(super) fn table(&self, object: Handle) -> Table {
        let [_, length, data, capacity, layout, order, index, buckets] = self.memory.halves(object);
        let order = Order::numbered(order);
        let id = LayoutId(layout as u32);
        let layout = self.layout(id);
        let (key, entry_size) = (layout.key, layout.words.len() as i64 * WORD_SIZE);
        let has_flat_keys = layout.has_flat_keys;
        Table {
            length,
            layout: id,
            key,
            data,
            capacity,
            order,
            entry_size,
            has_flat_keys,
            index,
            buckets,
        }
    }

    /// The address of the entry with this key.
    #[inline]
    pub fn find(&mut self, object: Handle, key: &[i64]) -> Fallible<Option<Addr>> {
        if self.lacks_key(object, key) {
            return Ok(None);
        }
        let table = self.table(object);
        if self.is_bisected(table) {
            self.memory.set_u32(object + header::INDEX, table.index + 1);
            return Ok(self.bisect(table, key));
        }
        let table = self.searchable(object)?;
        Ok(self.probe(table, key).position.map(|position| table.entry_at(position)))
    }

    /// Whether a set of single words has an item.
    pub fn contains(&mut self, set: Handle, item: i64) -> Fallible<bool> {
        let table = self.table(set);
        if table.lacks_index() && !self.is_bisected(table) {
            self.build_members(set)?;
        }
        self.is_member(set, item).map_or_else(|| Ok(self.find(set, &[item])?.is_some()), Ok)
    }

    /// Whether a bitmap says that a table has no such key.
    #[inline]
    fn lacks_key(&self, object: Handle, key: &[i64]) -> bool {
        matches!(*key, [item] if self.is_member(object, item) == Some(false))
    }

    /// Whether a table has been searched too seldom to have earned an index.
    #[inline]
    fn is_bisected(&self, table: Table) -> bool {
        table.lacks_index()
            && table.order == Order::Sorted
            && table.index * ENTRIES_PER_BISECTION < table.length
            && self.layout(table.layout).has_plain_keys
    }

    /// Finds an entry of a sorted table of plain keys, without an index.
    fn bisect(&self, table: Table, key: &[i64]) -> Option<Addr> {
        let (mut low, mut high) = (0, table.length);
        while low < high {
            let middle = (low + high) / 2;
            match self.memory.words(table.entry_at(middle), key.len()).cmp(key.iter().copied()) {
                Ordering::Less => low = middle + 1,
                Ordering::Equal => return Some(table.entry_at(middle)),
                Ordering::Greater => high = middle,
            }
        }
        None
    }

    /// The address of the entry that has the key of `entry`. If there is none, `entry` is added.
    /// The table must not be shared.
    #[inline]
    pub fn entry(&mut self, object: Handle, entry: &[i64]) -> Fallible<Addr> {
        let position = self.place_of(object, entry)?;
        Ok(self.item_at(object, position))
    }

    /// As [`Self::entry`], but gives a position. Until the table is put in an order or loses an
    /// entry, the positions count the entries as they were added.
    #[inline]
    pub fn place_of(&mut self, object: Handle, entry: &[i64]) -> Fallible<i64> {
        match *entry {
            // A set of numbers or of cells is the commonest table, and gets code of its own.
            [word] => self.find_or_add(object, &[word]),
            _ => self.find_or_add(object, entry),
        }
    }

    #[inline(always)]
    fn find_or_add(&mut self, object: Handle, entry: &[i64]) -> Fallible<i64> {
        let mut table = self.table(object);
        let key = &entry[..table.key];
        if !table.has_flat_keys {
            self.sort_within(table.layout, key)?;
        }
        let stays_sorted = table.order == Order::Sorted && self.follows_all(table, key);
        // Keys that come in ascending order need no index, nor those that a bitmap knows to be new.
        if !(stays_sorted || self.lacks_key(object, key)) || table.buckets > 0 {
            if table.lacks_index() {
                table = self.build_index(object)?;
            }
            match self.probe(table, key) {
                Probe { position: Some(found), .. } => return Ok(found),
                _ if table.buckets < 2 * (table.length + 1) => self.drop_index(object),
                Probe { bucket, .. } => {
                    self.memory.set_u32(table.bucket_at(bucket), table.length + 1);
                }
            }
        }
        self.toggle_member(object, key);
        if table.length < table.capacity && !self.layout(table.layout).has_handles {
            self.memory.set_words(table.entry_at(table.length), entry);
            self.memory.set_u32(object + header::LENGTH, table.length + 1);
        } else {
            self.push(object, entry)?;
        }
        Ok(if stays_sorted {
            table.length
        } else {
            self.reorder(object, table.order, table.length)
        })
    }

    /// Sorts the sets and maps in a key, which each comparison would otherwise sort a copy of.
    fn sort_within(&mut self, layout: LayoutId, key: &[i64]) -> Fallible<()> {
        for (index, &word) in key.iter().enumerate() {
            if self.layout(layout).words[index] == WordKind::Handle {
                self.put_in_order(self.comparable(word))?;
            }
        }
        Ok(())
    }

    /// Whether a key is sure to come after all those of a sorted table.
    #[inline]
    fn follows_all(&self, table: Table, key: &[i64]) -> bool {
        table.length == 0
            || self.layout(table.layout).has_plain_keys
                && self
                    .memory
                    .words(table.entry_at(table.length - 1), key.len())
                    .lt(key.iter().copied())
    }

    /// Adds an entry, or replaces the one with its key.
    #[inline]
    pub fn insert(&mut self, object: Handle, entry: &[i64]) -> Fallible<()> {
        if let Some(found) = self.search_small_set(object, entry) {
            return found.map(drop).or_else(|position| self.insert_at(object, position, entry[0]));
        }
        if let [item] = *entry {
            let table = self.table(object);
            if table.lacks_index()
                && !(table.order == Order::Sorted && self.follows_all(table, entry))
            {
                self.build_members(object)?;
            }
            if self.is_member(object, item) == Some(true) {
                return Ok(());
            }
        }
        let (position, layout) = (self.place_of(object, entry)?, self.layout_id(object));
        if entry.len() > self.layout(layout).key {
            self.overwrite(self.item_at(object, position), layout, entry);
        }
        Ok(())
    }

    /// Where an item is or belongs, if this is a short, sorted set of numbers with no index. Such a
    /// set is kept sorted, since it is often a state or a key, which is compared in that order.
    #[inline]
    fn search_small_set(&self, object: Handle, key: &[i64]) -> Option<Result<i64, i64>> {
        let (&[item], table) = (key, self.table(object)) else { return None };
        let is_kept_sorted = table.order == Order::Sorted && table.buckets == 0;
        let layout = self.layout(table.layout);
        if !(is_kept_sorted
            && table.length < SMALL_SET
            && layout.is_set_of_words()
            && layout.is_plain)
        {
            return None;
        }
        let items = self.memory.bytes(table.data, (table.length * WORD_SIZE) as usize);
        let found = items.as_chunks().0.binary_search_by_key(&item, |it| i64::from_le_bytes(*it));
        Some(found.map(|position| position as i64).map_err(|position| position as i64))
    }

    fn insert_at(&mut self, set: Handle, position: i64, item: i64) -> Fallible<()> {
        self.reserve(set, 1)?;
        let (at, length) = (self.item_at(set, position), self.len(set));
        self.memory.copy(at, at + WORD_SIZE, ((length - position) * WORD_SIZE) as usize);
        self.memory.set_word(at, item);
        self.toggle_member(set, &[item]);
        self.memory.set_u32(set + header::LENGTH, length + 1);
        Ok(())
    }

    fn delete_at(&mut self, set: Handle, position: i64) {
        let (at, length) = (self.item_at(set, position), self.len(set) - 1);
        self.toggle_member(set, &[self.memory.word(at)]);
        self.memory.copy(at + WORD_SIZE, at, ((length - position) * WORD_SIZE) as usize);
        self.memory.set_u32(set + header::LENGTH, length);
    }

    /// Takes out the entry with this key, if there is one. As a rule, the last takes its place.
    pub fn delete(&mut self, object: Handle, key: &[i64]) -> Fallible<()> {
        if let Some(found) = self.search_small_set(object, key) {
            found.into_iter().for_each(|position| self.delete_at(object, position));
            return Ok(());
        }
        if self.lacks_key(object, key) {
            return Ok(());
        }
        let table = self.searchable(object)?;
        let Probe { position: Some(position), bucket } = self.probe(table, key) else {
            return Ok(());
        };
        let (at, last) = (table.entry_at(position), table.length - 1);
        if table.buckets > 0 {
            self.empty_bucket(table, bucket);
        }
        self.toggle_member(object, key);
        self.each_handle(table.layout, at, 1, Self::release);
        self.memory.set_u32(object + header::LENGTH, last);
        if position != last {
            if table.buckets > 0 {
                self.memory.set_u32(table.bucket_at(self.bucket_of(table, last)), position + 1);
            }
            self.memory.copy(table.entry_at(last), at, table.entry_size as usize);
            self.reorder(object, table.order, position);
        }
        Ok(())
    }

    /// Takes out the entries whose keys are the items of a list. It goes through the whole table
    /// once, which is faster than [`Self::delete`] for more than a few of its entries.
    pub fn delete_all(&mut self, object: Handle, keys: Handle) -> Fallible<()> {
        let kept = match self.sieve(object, keys) {
            Some(kept) => kept,
            None => self.keep_others(object, keys)?,
        };
        self.memory.set_u32(object + header::LENGTH, kept);
        self.drop_index(object);
        self.drop_members(object);
        if self.order(object) != Order::Sorted {
            self.set_order(object, Order::Unsorted);
        }
        Ok(())
    }

    /// Moves the entries whose keys are not in a list to the front, and gives their number.
    fn keep_others(&mut self, object: Handle, keys: Handle) -> Fallible<i64> {
        let (table, keys) = (self.searchable(object)?, self.table(keys));
        let mut is_deleted = self.memory.scratch(table.length as usize)?;
        is_deleted.resize(table.length as usize, false);
        let mut key = vec![0; table.key];
        for position in 0..keys.length {
            let words = self.memory.words(keys.entry_at(position), table.key);
            key.iter_mut().zip(words).for_each(|(to, word)| *to = word);
            if let Some(found) = self.probe(table, &key).position {
                is_deleted[found as usize] = true;
            }
        }
        let mut kept = 0;
        for (position, is_deleted) in (0..).zip(is_deleted) {
            let at = table.entry_at(position);
            if is_deleted {
                self.each_handle(table.layout, at, 1, Self::release);
            } else {
                self.memory.copy(at, table.entry_at(kept), table.entry_size as usize);
                kept += 1;
            }
        }
        Ok(kept)
    }

    /// Makes room in a set of single words that is full, and is being filled as a list is. Its
    /// repeats go first, so that it takes little more memory than its distinct items need.
    pub fn extend_unchecked_set(&mut self, set: Handle) -> Fallible<()> {
        if self.len(set) >= MOST_UNCHECKED {
            self.drop_repeats(set)?;
        }
        self.reserve(set, self.len(set).max(MOST_UNINDEXED))
    }

    /// Ends the filling of such a set, and gives back the room that its repeats took.
    pub fn finish_unchecked_set(&mut self, set: Handle) -> Fallible<()> {
        self.drop_repeats(set)?;
        let needed = self.len(set).max(2 * MOST_UNINDEXED);
        if self.capacity(set) > 4 * needed { self.relocate(set, 0, needed) } else { Ok(()) }
    }

    /// Takes out all but the first `length` entries.
    pub fn truncate_table(&mut self, object: Handle, length: i64) {
        self.drop_members(object);
        let table = self.table(object);
        for last in (length..table.length).rev() {
            if table.buckets > 0 {
                self.empty_bucket(table, self.bucket_of(table, last));
            }
            self.each_handle(table.layout, table.entry_at(last), 1, Self::release);
            self.memory.set_u32(object + header::LENGTH, last);
        }
    }

    pub(super) fn swap_entries(&mut self, table: Table, a: i64, b: i64) {
        if table.buckets > 0 {
            let [of_a, of_b] = [a, b].map(|it| table.bucket_at(self.bucket_of(table, it)));
            self.memory.set_u32(of_a, b + 1);
            self.memory.set_u32(of_b, a + 1);
        }
        for offset in (0..table.entry_size).step_by(size_of::<i64>()) {
            let [a, b] = [a, b].map(|position| table.entry_at(position) + offset);
            let (of_a, of_b) = (self.memory.word(a), self.memory.word(b));
            self.memory.set_word(a, of_b);
            self.memory.set_word(b, of_a);
        }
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
}
