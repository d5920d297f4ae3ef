//! Logs a change inside a collection as its inverse, which costs what the change does, however
//! much the collection holds.
//!
//! An inverse names its place by the path from a variable, and is carried out as an assignment is.
//! It is thus right wherever the items have moved to meanwhile, and whatever has come to share
//! them. Once a mark has logged as many entries as the collection has items, a copy is as cheap, so
//! the whole of it is logged, and after that none of its changes.

use std::sync::Arc;

use super::{ENTRY_WORDS, Kind};
use crate::runtime::context::{JOURNAL_MARK, JOURNAL_TOP};
use crate::runtime::heap::{EMPTY, Handle, header};
use crate::runtime::places::{Edit, Path, Projection};
use crate::runtime::schema::{LayoutId, WordKind};
use crate::runtime::world::endless::Relocations;
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// What is about to be done at the end of a path.
#[derive(Clone, Copy)]
pub(crate) enum Intent<'a> {
    /// The value there, which has this layout, is replaced.
    Overwrite(LayoutId),
    /// The collection there, whose items have this layout, is edited with one item.
    EditOne(LayoutId, Edit, &'a [i64]),
    /// The same with all the items of another collection.
    EditAll(LayoutId, Edit, Handle),
    /// The list there keeps only the items from one index up to another.
    Keep(LayoutId, i64, i64),
}

/// What takes a change back. Those that need items or a value have them in [`Log::words`].
#[derive(Clone, Copy)]
enum Inverse {
    Overwrite,
    Edit(Edit),
    KeepFirst(i64),
    KeepLast(i64),
}

struct Record {
    root: Addr,
    path: Path,
    /// How much of the path leads to the place.
    depth: usize,
    layout: LayoutId,
    inverse: Inverse,
    /// Where its parts of [`Log::words`] and [`Log::held`] start.
    words: usize,
    held: usize,
}

#[derive(Default)]
pub(super) struct Log {
    records: Vec<Record>,
    /// For each record, the keys of its path and then its operand.
    words: Vec<i64>,
    /// A reference to each collection among `words`.
    held: Vec<Handle>,
}

impl Log {
    pub fn relocate(&mut self, relocations: &Relocations) {
        self.records.iter_mut().for_each(|record| record.root = relocations.apply(record.root));
    }
}

/// A place that is about to change, or the map that lacks an entry on the way to it.
#[derive(Clone, Copy)]
struct Place<'a> {
    root: Addr,
    path: &'a Path,
    keys: &'a [i64],
    depth: usize,
}

impl Runtime {
    /// Logs a change that is about to be made to a part of the value at `root`. If the path leads
    /// nowhere, the change will end in an error, and nothing is logged. If the value `is_lent`, other
    /// code may hold its collections without owning them, so they are logged whole and stay intact.
    pub fn log_change(
        &mut self,
        root: Addr,
        path: &Path,
        keys: &[i64],
        intent: Intent,
        is_lent: bool,
    ) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        // The first collection on the path, and the items of all that a copy of it would copy.
        let (mut outermost, mut size) = (None, 0);
        let (mut at, mut rest, mut missing) = (root, keys, None);
        for (depth, projection) in path.iter().enumerate() {
            let key = rest.split_off(..self.key_width(projection)).unwrap_or_default();
            let (Projection::Index(layout) | Projection::Key(layout, ..)) = projection else {
                at += projection.offset().unwrap_or(0);
                continue;
            };
            let collection = self.word(at);
            outermost.get_or_insert((at, *layout));
            size += self.heap.len(collection);
            if let Projection::Index(_) = projection {
                let Ok(item) = self.heap.checked_item_at(collection, key[0]) else { return Ok(()) };
                at = item;
            } else if let Some(entry) = self.heap.find(collection, key)? {
                at = entry + key.len() as i64 * WORD_SIZE;
            } else {
                missing = Some((depth, *layout, key));
                break;
            }
        }
        match (intent, missing) {
            (Intent::Overwrite(_), _) | (_, Some(_)) => {}
            (
                Intent::EditOne(layout, ..)
                | Intent::EditAll(layout, ..)
                | Intent::Keep(layout, ..),
                _,
            ) => {
                outermost.get_or_insert((at, layout));
                size += self.heap.len(self.word(at));
            }
        }
        let size = if is_lent { 0 } else { size };
        match (outermost, intent) {
            (None, Intent::Overwrite(layout)) => return self.log_values(at, layout, 1),
            (Some((whole, layout)), _) if self.log_whole(whole, layout, size)? => return Ok(()),
            _ => {}
        }
        let place = Place { root, path, keys, depth: path.len() };
        match missing {
            Some((depth, layout, key)) => self.log_deletion(Place { depth, ..place }, layout, key),
            None => self.log_inverse(place, at, intent),
        }
    }

    /// Says whether the newest mark has logged the handle at `at`, and so needs no change to that
    /// collection. It logs it now if it has as many entries as a copy would have items.
    fn log_whole(&mut self, at: Addr, layout: LayoutId, size: i64) -> Fallible<bool> {
        let since_mark = self.word(JOURNAL_MARK)..self.word(JOURNAL_TOP);
        let position = self.heap.memory.u32_at(self.word(at) + header::LOGGED_AT);
        let is_recent = since_mark.contains(&position);
        if is_recent
            && matches!(self.journal_entry(position), (Kind::Handle, logged, _) if logged == at)
        {
            return Ok(true);
        }
        // Entries from before it was last copied or exchanged do not pay for another copy.
        let start = if is_recent { position } else { since_mark.start };
        if (since_mark.end - start) / ENTRY_WORDS < size {
            return Ok(false);
        }
        self.log_values(at, LayoutId::HANDLES, 1)?;
        let copy = self.unshare(at, layout)?;
        self.heap.memory.set_u32(copy + header::LOGGED_AT, since_mark.end);
        Ok(true)
    }

    /// `at` is the address of the place.
    fn log_inverse(&mut self, place: Place, at: Addr, intent: Intent) -> Fallible<()> {
        let (layout, edit) = match intent {
            Intent::Overwrite(layout) => {
                return self.log_items(place, layout, Inverse::Overwrite, at, 1);
            }
            Intent::Keep(layout, start, end) => {
                let (list, heap) = (self.word(at), &self.heap);
                let (first, after, length) =
                    (heap.data(list), heap.item_at(list, end), heap.len(list));
                self.log_items(place, layout, Inverse::Edit(Edit::Append), after, length - end)?;
                return self.log_items(place, layout, Inverse::Edit(Edit::Prepend), first, start);
            }
            Intent::EditOne(layout, edit, _) | Intent::EditAll(layout, edit, _) => (layout, edit),
        };
        let collection = self.word(at);
        let length = self.heap.len(collection);
        match (edit, intent) {
            (Edit::Append, _) => self.add_record(place, layout, Inverse::KeepFirst(length)),
            (Edit::Prepend, _) => self.add_record(place, layout, Inverse::KeepLast(length)),
            (_, Intent::EditOne(.., item)) => self.log_entry(place, layout, collection, edit, item),
            (_, Intent::EditAll(.., items)) => self
                .each_item(items, |rt, item| rt.log_entry(place, layout, collection, edit, item)),
            _ => unreachable!("it is an edit"),
        }
    }

    /// Logs the entry of a set or a map that an item is about to add, replace or delete.
    fn log_entry(
        &mut self,
        place: Place,
        layout: LayoutId,
        table: Handle,
        edit: Edit,
        item: &[i64],
    ) -> Fallible<()> {
        let key = &item[..self.heap.layout(layout).key];
        match (self.heap.find(table, key)?, edit) {
            (None, Edit::Insert) => self.log_deletion(place, layout, key),
            (None, _) => Ok(()),
            (Some(entry), _) => {
                self.log_items(place, layout, Inverse::Edit(Edit::Insert), entry, 1)
            }
        }
    }

    fn log_deletion(&mut self, place: Place, layout: LayoutId, key: &[i64]) -> Fallible<()> {
        self.add_record(place, layout, Inverse::Edit(Edit::Delete))?;
        key.iter().enumerate().try_for_each(|(index, word)| {
            self.keep_word(*word, self.heap.layout(layout).words[index])
        })
    }

    /// Logs an inverse whose operand is the `count` items at an address, if there are any.
    fn log_items(
        &mut self,
        place: Place,
        layout: LayoutId,
        inverse: Inverse,
        at: Addr,
        count: i64,
    ) -> Fallible<()> {
        if count == 0 {
            return Ok(());
        }
        self.add_record(place, layout, inverse)?;
        let width = self.heap.layout(layout).words.len();
        for index in 0..count as usize * width {
            let word = self.word(at + index as i64 * WORD_SIZE);
            self.keep_word(word, self.heap.layout(layout).words[index % width])?;
        }
        // Words alone cannot tell how many items there are, if an item has none.
        self.keep_word(count, WordKind::Plain)
    }

    fn add_record(&mut self, place: Place, layout: LayoutId, inverse: Inverse) -> Fallible<()> {
        let (Place { root, path, keys, depth }, log) = (place, &mut self.journal.edits);
        let (words, held) = (log.words.len(), log.held.len());
        let record = Record { root, path: Arc::clone(path), depth, layout, inverse, words, held };
        self.heap.memory.push(&mut log.records, record)?;
        let mut keys = keys.iter();
        for projection in &path[..depth] {
            for (index, key) in keys.by_ref().take(self.key_width(projection)).enumerate() {
                self.keep_word(*key, projection.key_kinds(&self.schema.layouts)[index])?;
            }
        }
        self.record(Kind::Edit, 0, 0)
    }

    /// Adds a word to the newest record.
    #[inline]
    fn keep_word(&mut self, word: i64, kind: WordKind) -> Fallible<()> {
        let log = &mut self.journal.edits;
        if kind == WordKind::Handle && word != EMPTY {
            self.heap.memory.push(&mut log.held, word)?;
            self.heap.retain(word);
        }
        self.heap.memory.push(&mut log.words, word)
    }

    /// Carries out the newest record, and drops it.
    pub(super) fn undo_edit(&mut self) -> Fallible<()> {
        let log = std::mem::take(&mut self.journal.edits);
        let record = log.records.last().expect("each entry has its record");
        let undone = self.carry_out(record, &log.words[record.words..]);
        self.journal.edits = log;
        self.forget_edit();
        undone
    }

    /// A record that an inner mark has left may no longer fit its collection, where the outer one
    /// does not log changes: it has logged the collection whole, or the variable is its own. Such a
    /// collection is about to be dropped, so the record is passed over.
    fn carry_out(&mut self, record: &Record, words: &[i64]) -> Fallible<()> {
        let (path, layout) = (&record.path[..record.depth], record.layout);
        let at = match self.place_for_writing(record.root, path, words) {
            Err(error) if matches!(error.code(), "index-out-of-range" | "missing-key") => {
                return Ok(());
            }
            at => at?,
        };
        let operand = &words[path.iter().map(|projection| self.key_width(projection)).sum()..];
        let (&count, items) = operand.split_last().unwrap_or((&0, &[]));
        if let Inverse::Overwrite = record.inverse {
            self.heap.overwrite(at, layout, items);
            return Ok(());
        }
        let object = self.unshare(at, layout)?;
        let length = self.heap.len(object);
        match record.inverse {
            Inverse::KeepFirst(kept) | Inverse::KeepLast(kept) if kept > length => {}
            Inverse::KeepFirst(kept) => self.heap.keep(object, 0, kept),
            Inverse::KeepLast(kept) => self.heap.keep(object, length - kept, length),
            Inverse::Edit(Edit::Append) => self.heap.push_all(object, items, count)?,
            Inverse::Edit(Edit::Prepend) => self.heap.push_all_in_front(object, items, count)?,
            Inverse::Edit(Edit::Insert) => self.heap.insert(object, items)?,
            Inverse::Edit(Edit::Delete) => self.heap.delete(object, operand)?,
            Inverse::Overwrite => {}
        }
        Ok(())
    }

    /// Drops the newest record.
    pub(super) fn forget_edit(&mut self) {
        let log = &mut self.journal.edits;
        let record = log.records.pop().expect("each entry has its record");
        log.words.truncate(record.words);
        log.held.drain(record.held..).for_each(|object| self.heap.release(object));
    }
}
