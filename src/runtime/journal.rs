//! The undo journal, which failure, `after` and `plan` share.
//!
//! A mark is a savepoint, and writes are logged only while one is open. A collection that is older
//! than the newest mark is copied before it is changed, so restoring the handle of a collection
//! undoes every change to its items, and those need no entries of their own.

use super::heap::{Handle, Heap, SHORT_LIST, header};
use super::schema::{LayoutId, WordKind};
use super::world::Slot;
use super::world::endless::{Relocations, Table};
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::ir::Width;

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    marks: Vec<Mark>,
    /// How many of the marks are suspended by a running plan, which restores the state from its own
    /// snapshots.
    suspended: usize,
}

#[derive(Clone, Copy)]
enum Entry {
    /// An address, and the value that it held.
    Plain(u32, Width, i64),
    /// An address, and the handle that it held. The entry owns a reference to that collection.
    Handle(u32, Handle),
    /// A reference to an object, which must stay alive because later entries point into it.
    Keep(Handle),
    /// The first slot of a chunk of an endless world, which was listed as in use.
    Listed(Table, u32),
}

#[derive(Clone, Copy)]
struct Mark {
    /// The lengths of the journal and of the output when the mark was opened.
    entries: usize,
    output: usize,
    /// Collections of this epoch or later were made since the mark was opened.
    epoch: i64,
}

impl Runtime {
    #[inline]
    pub fn journaling(&self) -> bool {
        self.journal.marks.len() > self.journal.suspended
    }

    /// Opens a savepoint, which `commit` or `undo` must close.
    #[inline]
    pub fn mark(&mut self) {
        self.heap.epoch += 1;
        let (entries, output) = (self.journal.entries.len(), self.output.len());
        self.journal.marks.push(Mark { entries, output, epoch: self.heap.epoch });
    }

    /// Closes the newest mark, and keeps what was done since.
    #[inline]
    pub fn commit(&mut self) {
        let Some(mark) = self.journal.marks.pop() else { return };
        if !self.journaling() {
            for entry in self.journal.entries.drain(mark.entries..) {
                if let Entry::Handle(_, object) | Entry::Keep(object) = entry {
                    self.heap.release(object);
                }
            }
        }
    }

    /// Closes the newest mark, and takes back what was done since.
    #[inline]
    pub fn undo(&mut self) {
        let Some(mark) = self.journal.marks.pop() else { return };
        self.output.truncate(mark.output);
        for entry in self.journal.entries.drain(mark.entries..).rev() {
            let memory = &mut self.heap.memory;
            match entry {
                Entry::Plain(at, Width::U8, old) => memory.set_byte(at.into(), old),
                Entry::Plain(at, Width::U32, old) => memory.set_u32(at.into(), old),
                Entry::Plain(at, Width::I64, old) => memory.set_word(at.into(), old),
                Entry::Handle(at, old) => {
                    let new = memory.word(at.into());
                    memory.set_word(at.into(), old);
                    self.heap.release(new);
                }
                Entry::Keep(object) => self.heap.release(object),
                Entry::Listed(table, first) => self.board.chunks.list(memory, table, first.into()),
            }
        }
    }

    /// Stops logging for the marks that are open now, and gives what [`Self::resume_journal`]
    /// needs.
    pub(super) fn suspend_journal(&mut self) -> usize {
        std::mem::replace(&mut self.journal.suspended, self.journal.marks.len())
    }

    pub(super) fn resume_journal(&mut self, suspended: usize) {
        self.journal.suspended = suspended;
    }

    #[inline]
    fn record(&mut self, entry: Entry) -> Fallible<()> {
        if self.journaling() {
            self.heap.memory.reserve(&mut self.journal.entries, 1)?;
            self.journal.entries.push(entry);
        }
        Ok(())
    }

    /// Logs what is at an address that is about to be written.
    #[inline(always)]
    pub fn log(&mut self, at: Addr, width: Width) -> Fallible<()> {
        if self.journaling() { self.log_plain(at, width) } else { Ok(()) }
    }

    fn log_plain(&mut self, at: Addr, width: Width) -> Fallible<()> {
        let old = match width {
            Width::U8 => self.heap.memory.byte(at),
            Width::U32 => self.heap.memory.u32_at(at),
            Width::I64 => self.heap.memory.word(at),
        };
        self.record(Entry::Plain(at as u32, width, old))
    }

    /// Logs `count` consecutive values that are about to be written.
    pub fn log_values(&mut self, at: Addr, layout: LayoutId, count: i64) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        let width = self.heap.layout(layout).words.len();
        for index in 0..count as usize * width {
            let at = at + index as i64 * WORD_SIZE;
            if self.heap.layout(layout).words[index % width] == WordKind::Handle {
                self.heap.retain(self.word(at));
                self.record(Entry::Handle(at as u32, self.word(at)))?;
            } else {
                self.log(at, Width::I64)?;
            }
        }
        Ok(())
    }

    /// Logs bytes that hold no handles, rounded up to whole words.
    pub(super) fn log_bytes(&mut self, at: Addr, size: i64) -> Fallible<()> {
        self.log_values(at, LayoutId::WORDS, (size + WORD_SIZE - 1) / WORD_SIZE)
    }

    /// Logs that a chunk is listed as in use, before it is unlisted.
    pub(super) fn log_listing(&mut self, table: Table, first: Slot) -> Fallible<()> {
        self.record(Entry::Listed(table, first as u32))
    }

    /// Follows the tables of an endless world, which have moved.
    pub(super) fn relocate_journal(&mut self, relocations: &Relocations) {
        for entry in &mut self.journal.entries {
            if let Entry::Plain(at, ..) | Entry::Handle(at, _) = entry {
                *at = relocations.apply((*at).into()) as u32;
            }
        }
    }

    /// Keeps a heap object that holds a variable alive for as long as an undo may write into it.
    pub fn log_box(&mut self, object: Handle) -> Fallible<()> {
        if self.journaling() {
            self.heap.retain(object);
        }
        self.record(Entry::Keep(object))
    }

    #[inline(always)]
    pub(super) fn write_word(&mut self, at: Addr, value: i64) -> Fallible<()> {
        self.log(at, Width::I64)?;
        self.set_word(at, value);
        Ok(())
    }

    #[inline(always)]
    pub(super) fn write_half(&mut self, at: Addr, value: i64) -> Fallible<()> {
        self.log(at, Width::U32)?;
        self.heap.memory.set_u32(at, value);
        Ok(())
    }

    #[inline]
    pub(super) fn write_byte(&mut self, at: Addr, value: i64) -> Fallible<()> {
        self.log(at, Width::U8)?;
        self.heap.memory.set_byte(at, value);
        Ok(())
    }

    pub fn write_value(&mut self, at: Addr, layout: LayoutId, words: &[i64]) -> Fallible<()> {
        self.log_values(at, layout, 1)?;
        self.heap.overwrite(at, layout, words);
        Ok(())
    }

    /// Copy on write: gives a collection that may be changed in place, equal to the one whose
    /// handle is at `at`. If that is shared, or older than the newest mark, a copy takes its place.
    #[inline]
    pub fn unshare(&mut self, at: Addr, layout: LayoutId, logged: bool) -> Fallible<Handle> {
        let object = self.word(at);
        if self.make_writable(object) {
            return Ok(object);
        }
        self.replace_collection(at, logged, |heap| heap.duplicate(layout, object, 0))
    }

    /// Drops the first item of the list whose handle is at `at`, without copying the others.
    pub fn drop_first(&mut self, at: Addr, logged: bool) -> Fallible<()> {
        let list = self.word(at);
        if self.heap.len(list) > SHORT_LIST && self.make_writable(list) {
            self.heap.advance(list, 1);
            return Ok(());
        }
        self.replace_collection(at, logged, |heap| heap.tail(list)).map(drop)
    }

    /// Whether a collection may be changed in place. A tail is first given its items, if it can be.
    #[inline]
    fn make_writable(&mut self, object: Handle) -> bool {
        let newest = self.journal.marks.last().map_or(0, |mark| mark.epoch);
        (self.heap.owners(object) == 1
            || self.heap.take_over(object) && self.heap.owners(object) == 1)
            && (!self.journaling() || self.word(object + header::EPOCH) >= newest)
    }

    /// Puts the temporary that `make` gives in the place of the collection at `at`.
    fn replace_collection(
        &mut self,
        at: Addr,
        logged: bool,
        make: impl FnOnce(&mut Heap) -> Fallible<Handle>,
    ) -> Fallible<Handle> {
        let mark = self.heap.pool_top();
        let new = make(&mut self.heap)?;
        if logged {
            self.log_values(at, LayoutId::HANDLES, 1)?;
        }
        self.heap.overwrite(at, LayoutId::HANDLES, &[new]);
        self.heap.release_to(mark);
        Ok(new)
    }
}
