//! The undo journal, which failure, `after` and `plan` share.
//!
//! It is written only while a mark is open. A collection that is older than the newest mark is
//! never changed in place, so undoing the write of a handle undoes all that was done through it.

use super::heap::{Handle, header};
use super::schema::{LayoutId, WordKind};
use super::{Addr, Fallible, Runtime};
use crate::ir::Width;

#[derive(Default)]
pub(super) struct Journal {
    entries: Vec<Entry>,
    marks: Vec<Mark>,
    /// How many marks a running `plan` has set aside. It restores the state by itself.
    suspended: usize,
}

#[derive(Clone, Copy)]
enum Entry {
    Plain(u32, Width, i64),
    /// Owns the old handle.
    Handle(u32, Handle),
    /// Owns an object that later entries write into.
    Keep(Handle),
}

#[derive(Clone, Copy)]
struct Mark {
    entries: usize,
    output: usize,
    epoch: i64,
}

impl Runtime {
    #[inline]
    pub fn journaling(&self) -> bool {
        self.journal.marks.len() > self.journal.suspended
    }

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
                Entry::Plain(at, Width::U32, old) => memory.set_half(at.into(), old),
                Entry::Plain(at, Width::I64, old) => memory.set_word(at.into(), old),
                Entry::Handle(at, old) => {
                    let new = memory.word(at.into());
                    memory.set_word(at.into(), old);
                    self.heap.release(new);
                }
                Entry::Keep(object) => self.heap.release(object),
            }
        }
    }

    /// Sets the open marks aside, and gives what [`Self::resume_journal`] needs.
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

    /// Notes what is at an address that is about to be written.
    #[inline(always)]
    pub fn log(&mut self, at: Addr, width: Width) -> Fallible<()> {
        if self.journaling() { self.log_plain(at, width) } else { Ok(()) }
    }

    fn log_plain(&mut self, at: Addr, width: Width) -> Fallible<()> {
        let old = match width {
            Width::U8 => self.heap.memory.byte(at),
            Width::U32 => self.heap.memory.half(at),
            Width::I64 => self.heap.memory.word(at),
        };
        self.record(Entry::Plain(at as u32, width, old))
    }

    /// Notes `count` values that are about to be written.
    pub fn log_values(&mut self, at: Addr, layout: LayoutId, count: i64) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        let width = self.heap.layout(layout).words.len();
        for index in 0..count as usize * width {
            let at = at + index as i64 * 8;
            if self.heap.layout(layout).words[index % width] == WordKind::Handle {
                self.heap.retain(self.word(at));
                self.record(Entry::Handle(at as u32, self.word(at)))?;
            } else {
                self.log(at, Width::I64)?;
            }
        }
        Ok(())
    }

    /// Notes bytes that hold no handles, from an address of a whole word.
    pub(super) fn log_bytes(&mut self, at: Addr, size: i64) -> Fallible<()> {
        self.log_values(at, LayoutId::WORDS, (size + 7) / 8)
    }

    /// Keeps a box alive for as long as the journal may write into it.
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
        self.heap.memory.set_half(at, value);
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

    /// Makes the collection whose handle is at `at` one that may be changed in place.
    #[inline]
    pub fn unshare(&mut self, at: Addr, layout: LayoutId, logged: bool) -> Fallible<Handle> {
        let object = self.word(at);
        let newest = self.journal.marks.last().map_or(0, |mark| mark.epoch);
        if self.heap.owners(object) == 1
            && (!self.journaling() || self.word(object + header::BIRTH) >= newest)
        {
            return Ok(object);
        }
        let mark = self.heap.pool_top();
        let copy = self.heap.duplicate(layout, object, 0)?;
        if logged {
            self.log_values(at, LayoutId::HANDLES, 1)?;
        }
        self.heap.overwrite(at, LayoutId::HANDLES, &[copy]);
        self.heap.release_to(mark);
        Ok(copy)
    }
}
