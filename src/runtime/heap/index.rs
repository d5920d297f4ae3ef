//! The hash index of a set or a map, by open addressing.

use super::compare::mix;
use super::tables::Table;
use super::{Handle, Heap, header};
use crate::runtime::{Addr, Fallible, U32_SIZE};

/// An index is built with at least this many buckets for each entry, and is dropped, to be
/// built larger, once it is half full.
const BUCKETS_PER_ENTRY: usize = 3;
const FEWEST_BUCKETS: usize = if cfg!(test) { 1 } else { 128 };

/// Where a search for a key ends: at its entry's position, if any, and at a bucket, if any.
pub(super) struct Probe {
    pub position: Option<i64>,
    pub bucket: i64,
}

impl Table {
    /// The address of a bucket, which holds the position of an entry plus one, or 0.
    #[inline]
    pub fn bucket_at(self, bucket: i64) -> Addr {
        self.index + (bucket & (self.buckets - 1)) * U32_SIZE
    }
}

impl Heap {
    /// The table, with an index if it needs one.
    #[inline(always)]
    pub(super) fn searchable(&mut self, object: Handle) -> Fallible<Table> {
        let table = self.table(object);
        if table.lacks_index() { self.build_index(object) } else { Ok(table) }
    }

    #[inline(always)]
    pub(super) fn probe(&self, table: Table, key: &[i64]) -> Probe {
        let stored = |at: Addr| self.memory.words(at, key.len());
        let wanted = || key.iter().copied();
        match (key, table.has_flat_keys) {
            (&[word], true) => {
                self.probe_by(table, || mix(0, word as u64), |at| self.memory.word(at) == word)
            }
            (_, true) => self.probe_by(table, || flat_hash(wanted()), |at| stored(at).eq(wanted())),
            (_, false) => self.probe_by(
                table,
                || self.hash(table.layout, wanted()),
                |at| self.equal(table.layout, stored(at), wanted()),
            ),
        }
    }

    /// Linear probing. It ends, since an index is never full.
    #[inline(always)]
    fn probe_by(
        &self,
        table: Table,
        hash: impl FnOnce() -> u64,
        matches: impl Fn(Addr) -> bool,
    ) -> Probe {
        if table.buckets == 0 {
            let position = (0..table.length).find(|position| matches(table.entry_at(*position)));
            return Probe { position, bucket: 0 };
        }
        let mut bucket = hash() as i64 & (table.buckets - 1);
        loop {
            match self.memory.u32_at(table.bucket_at(bucket)) {
                0 => return Probe { position: None, bucket },
                held if matches(table.entry_at(held - 1)) => {
                    return Probe { position: Some(held - 1), bucket };
                }
                _ => bucket += 1,
            }
        }
    }

    pub(super) fn build_index(&mut self, object: Handle) -> Fallible<Table> {
        let Table { length, capacity, .. } = self.table(object);
        // A table that was given room in advance is likely to fill it.
        let buckets = (length as usize * BUCKETS_PER_ENTRY).max(2 * capacity as usize);
        let buckets = buckets.max(FEWEST_BUCKETS).next_power_of_two();
        let index = self.memory.block(buckets * size_of::<u32>())?;
        self.memory.bytes_mut(index, buckets * size_of::<u32>()).fill(0);
        self.memory.set_u32(object + header::INDEX, index);
        self.memory.set_u32(object + header::BUCKETS, buckets as i64);
        let table = self.table(object);
        for position in 0..table.length {
            let bucket = self.find_bucket(table, position, 0);
            self.memory.set_u32(table.bucket_at(bucket), position + 1);
        }
        Ok(table)
    }

    #[inline]
    pub(super) fn drop_index(&mut self, object: Handle) {
        let buckets = self.memory.u32_at(object + header::BUCKETS);
        if buckets != 0 {
            let index = self.memory.u32_at(object + header::INDEX);
            self.memory.free_block(index, buckets as usize * size_of::<u32>());
            self.memory.set_u32(object + header::INDEX, 0);
            self.memory.set_u32(object + header::BUCKETS, 0);
        }
    }

    /// Empties a bucket, and shifts later ones back so that no probe sequence has a gap.
    pub(super) fn empty_bucket(&mut self, table: Table, mut gap: i64) {
        let mask = table.buckets - 1;
        for bucket in gap + 1.. {
            let held = self.memory.u32_at(table.bucket_at(bucket));
            if held == 0 {
                break;
            }
            if (bucket - self.home(table, held - 1)) & mask >= (bucket - gap) & mask {
                self.memory.set_u32(table.bucket_at(gap), held);
                gap = bucket;
            }
        }
        self.memory.set_u32(table.bucket_at(gap), 0);
    }

    #[inline]
    pub(super) fn bucket_of(&self, table: Table, position: i64) -> i64 {
        self.find_bucket(table, position, position + 1)
    }

    /// The first bucket that holds `held`, in the probe sequence of an entry.
    #[inline(always)]
    fn find_bucket(&self, table: Table, position: i64, held: i64) -> i64 {
        let mut bucket = self.home(table, position);
        while self.memory.u32_at(table.bucket_at(bucket)) != held {
            bucket += 1;
        }
        bucket
    }

    /// The bucket at which the probe sequence of an entry starts.
    #[inline(always)]
    fn home(&self, table: Table, position: i64) -> i64 {
        let at = table.entry_at(position);
        let hash = match (table.key, table.has_flat_keys) {
            (1, true) => mix(0, self.memory.word(at) as u64),
            (words, true) => flat_hash(self.memory.words(at, words)),
            (words, false) => self.hash(table.layout, self.memory.words(at, words)),
        };
        hash as i64 & (table.buckets - 1)
    }
}

#[inline]
fn flat_hash(words: impl Iterator<Item = i64>) -> u64 {
    words.fold(0, |hash, word| mix(0, hash ^ word as u64))
}
