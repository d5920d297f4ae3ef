//! The undo journal, which failure, `after` and `plan` share.
//!
//! A *mark* is a savepoint: a position in the journal. Writes are logged only while one is open.
//! The journal lies in the linear memory, so lowered code opens marks and logs plain words by
//! itself (`lower/emit/journal.rs`). An entry is two words: an address with a [`Kind`] above it,
//! and what the address held. No entry points into a collection, whose changes are in `edits`.

mod edits;

pub(crate) use edits::Intent;

use foldhash::HashSet;

use super::context::{JOURNAL, JOURNAL_MARK, JOURNAL_OWNS, JOURNAL_TOP};
use super::heap::{EMPTY, Handle, header};
use super::memory::{self, Memory, size_of_items};
use super::schema::{LayerInfo, LayoutId, WordKind};
use super::world::Slot;
use super::world::endless::{Relocations, Table};
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::ir::Width;
use crate::program::LayerId;

/// A position counts words. The first entry's is not 0, which stands for no mark.
pub(super) const FIRST_POSITION: i64 = ENTRY_WORDS;
pub(crate) const ENTRY_WORDS: i64 = 2;
const ENTRY_SIZE: usize = ENTRY_WORDS as usize * size_of::<i64>();
const SMALLEST_JOURNAL: usize = 1024;

#[derive(Default)]
pub(super) struct Journal {
    edits: edits::Log,
    /// For each running plan, the mark that it opened and the one outside that.
    plans: Vec<[i64; 2]>,
}

/// What an entry undoes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Kind {
    Word,
    Half,
    Byte,
    /// The write of a handle. The entry owns a reference to the old collection.
    Handle,
    /// Nothing. The entry keeps an object alive, because later entries point into it.
    Keep,
    /// The exchange of two variables' handles. It holds the address of the second.
    Exchange,
    /// The newest change of a collection in `edits`.
    Edit,
    /// The unlisting of a chunk of an endless world. It holds the chunk's first slot, and its table.
    Unlisting,
    /// Printing. It holds the length of the output.
    Output,
}

impl Kind {
    const ALL: [Self; 9] = {
        use Kind::*;
        [Word, Half, Byte, Handle, Keep, Exchange, Edit, Unlisting, Output]
    };

    /// The kind of a write that holds no handle.
    pub fn plain(width: Width) -> Self {
        match width {
            Width::I64 => Self::Word,
            Width::U32 => Self::Half,
            Width::U8 => Self::Byte,
        }
    }

    /// What is added to an address to make the first word of an entry.
    pub const fn tag(self) -> i64 {
        (self as i64) << u32::BITS
    }
}

impl Runtime {
    #[inline]
    pub fn journaling(&self) -> bool {
        self.word(JOURNAL_MARK) != 0
    }

    /// Opens a mark for a plan, has `log_start` log the state, and then stops logging. The plan
    /// restores its states from snapshots until [`Self::resume_journal`].
    pub(super) fn suspend_journal(
        &mut self,
        log_start: impl FnOnce(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let mark = self.word(JOURNAL_TOP);
        self.journal.plans.push([mark, self.word(JOURNAL_MARK)]);
        self.set_word(JOURNAL_MARK, mark);
        log_start(self)?;
        self.set_word(JOURNAL_MARK, 0);
        Ok(())
    }

    /// Brings back what the innermost plan logged at its start.
    pub(super) fn resume_journal(&mut self) -> Fallible<()> {
        let [mark, outer] = self.journal.plans.pop().expect("a plan is running");
        self.set_word(JOURNAL_MARK, outer);
        self.undo_to(mark)
    }

    /// Takes back what was done since a mark, which has just been closed.
    #[inline]
    pub fn undo_to(&mut self, mark: i64) -> Fallible<()> {
        let mut unlisted = Vec::new();
        let mut position = self.undo_plain(self.word(JOURNAL_TOP), mark);
        while position > mark {
            position -= ENTRY_WORDS;
            let (kind, at, old) = self.journal_entry(position);
            let memory = &mut self.heap.memory;
            match kind {
                Kind::Word | Kind::Half | Kind::Byte => unreachable!("these have been undone"),
                Kind::Handle => {
                    let new = memory.word(at);
                    memory.set_word(at, old);
                    self.heap.release(new);
                }
                Kind::Keep => self.heap.release(old),
                Kind::Exchange => {
                    let [first, second] = [at, old].map(|at| memory.word(at));
                    memory.set_word(at, second);
                    memory.set_word(old, first);
                }
                Kind::Edit => self.undo_edit()?,
                Kind::Unlisting => unlisted.push((Table(old as u32), at)),
                Kind::Output => self.output.truncate(old as usize),
            }
            position = self.undo_plain(position, mark);
        }
        self.truncate_journal(mark);
        unlisted.into_iter().try_for_each(|(table, first)| self.relist(table, first))
    }

    /// Undoes the entries before a position, back to the mark or to one that is no plain write, and
    /// gives the position that it has come to.
    #[inline(always)]
    fn undo_plain(&mut self, mut position: i64, mark: i64) -> i64 {
        let (journal, memory) = (self.word(JOURNAL), self.heap.memory.all_mut());
        while position > mark {
            let entry = journal + (position - ENTRY_WORDS) * WORD_SIZE;
            let head = i64::from_le_bytes(*memory::array_at(memory, entry));
            let old = i64::from_le_bytes(*memory::array_at(memory, entry + WORD_SIZE));
            let (at, tag) = (i64::from(head as u32), head & -1 << u32::BITS);
            if tag == Kind::Word.tag() {
                *memory::array_at(memory, at) = old.to_le_bytes();
            } else if tag == Kind::Half.tag() {
                *memory::array_at(memory, at) = (old as u32).to_le_bytes();
            } else if tag == Kind::Byte.tag() {
                *memory::array_at(memory, at) = [old as u8];
            } else {
                break;
            }
            position -= ENTRY_WORDS;
        }
        position
    }

    /// Whether any of some layers differs from what it was at an open mark. They must hold only
    /// flat words, and have been written slot by slot.
    pub fn has_changed_since(&self, mark: i64, layers: &[LayerId]) -> Fallible<bool> {
        let top = self.word(JOURNAL_TOP);
        self.heap.memory.afford(size_of_items(top - mark, size_of::<Addr>()))?;
        let mut seen = HashSet::default();
        Ok((mark..top).step_by(ENTRY_WORDS as usize).any(|position| {
            let (kind, at, old) = self.journal_entry(position);
            let holds = |layer: &LayerId| {
                let LayerInfo { base_at, size, .. } = self.schema.layers[layer.index()];
                (0..self.board.slots * size).contains(&(at - self.word(base_at)))
            };
            let differs = match kind {
                Kind::Word => self.word(at) != old,
                Kind::Byte => self.heap.memory.byte(at) != i64::from(old as u8),
                _ => return false,
            };
            // Only the first entry for a place has what it held at the mark.
            layers.iter().any(holds) && seen.insert(at) && differs
        }))
    }

    /// Drops the entries since the outermost mark, which has just been closed, and keeps their
    /// writes.
    pub fn commit_to(&mut self, mark: i64) {
        for position in (mark..self.word(JOURNAL_TOP)).step_by(ENTRY_WORDS as usize) {
            match self.journal_entry(position) {
                (Kind::Handle | Kind::Keep, _, object) => self.heap.release(object),
                (Kind::Edit, ..) => self.forget_edit(),
                _ => {}
            }
        }
        self.truncate_journal(mark);
    }

    #[inline]
    fn truncate_journal(&mut self, mark: i64) {
        self.set_word(JOURNAL_TOP, mark);
        if mark == FIRST_POSITION {
            self.set_word(JOURNAL_OWNS, 0);
        }
    }

    #[inline]
    fn journal_entry(&self, position: i64) -> (Kind, Addr, i64) {
        let [head, old] = self.heap.memory.array_of(self.word(JOURNAL) + position * WORD_SIZE);
        (Kind::ALL[(head >> u32::BITS) as usize], (head as u32).into(), old)
    }

    /// Makes room for so many more entries.
    #[cold]
    pub fn grow_journal(&mut self, entries: i64) -> Fallible<()> {
        let [old, top, end] = self.heap.memory.array_of(JOURNAL);
        let needed = size_of_items(top / ENTRY_WORDS + entries, ENTRY_SIZE);
        let memory = &mut self.heap.memory;
        let new = memory.block(needed.max(SMALLEST_JOURNAL))?;
        if end > 0 {
            memory.copy(old, new, top as usize * size_of::<i64>());
            memory.free_block(old, end as usize * size_of::<i64>());
        }
        let size = Memory::block_size(needed.max(SMALLEST_JOURNAL));
        memory.set_words(JOURNAL, &[new, top, size as i64 / WORD_SIZE]);
        Ok(())
    }

    /// Adds so many entries, which the caller must fill, and gives the address of the first.
    #[inline(always)]
    fn add_entries(&mut self, count: i64) -> Fallible<Addr> {
        let [_, top, end] = self.heap.memory.array_of(JOURNAL);
        if top + count * ENTRY_WORDS > end {
            self.grow_journal(count)?;
        }
        self.set_word(JOURNAL_TOP, top + count * ENTRY_WORDS);
        Ok(self.word(JOURNAL) + top * WORD_SIZE)
    }

    /// A mark must be open.
    #[inline]
    fn record(&mut self, kind: Kind, at: Addr, old: i64) -> Fallible<()> {
        let entry = self.add_entries(1)?;
        self.heap.memory.set_words(entry, &[at + kind.tag(), old]);
        if matches!(kind, Kind::Handle | Kind::Keep | Kind::Edit) {
            self.set_word(JOURNAL_OWNS, 1);
        }
        Ok(())
    }

    /// Logs what is at an address that is about to be written.
    #[inline(always)]
    pub fn log(&mut self, at: Addr, width: Width) -> Fallible<()> {
        self.signal_write(at, width as i64)?;
        if self.journaling() { self.log_plain(at, width) } else { Ok(()) }
    }

    fn log_plain(&mut self, at: Addr, width: Width) -> Fallible<()> {
        // Only so many bytes of the word are put back.
        self.record(Kind::plain(width), at, self.word(at))
    }

    /// Logs `count` consecutive values that are about to be written.
    pub fn log_values(&mut self, at: Addr, layout: LayoutId, count: i64) -> Fallible<()> {
        let width = self.heap.layout(layout).words.len();
        let size = count * width as i64 * WORD_SIZE;
        if !self.heap.layout(layout).has_handles || !self.journaling() {
            return self.log_bytes(at, size);
        }
        self.signal_write(at, size)?;
        for index in 0..count as usize * width {
            let at = at + index as i64 * WORD_SIZE;
            if self.heap.layout(layout).words[index % width] == WordKind::Handle {
                self.heap.retain(self.word(at));
                self.record(Kind::Handle, at, self.word(at))?;
            } else {
                self.log_plain(at, Width::I64)?;
            }
        }
        Ok(())
    }

    /// Logs the aligned words that hold these bytes, among which there is no handle.
    #[inline]
    pub(super) fn log_bytes(&mut self, at: Addr, size: i64) -> Fallible<()> {
        self.signal_write(at, size)?;
        let first = at & -WORD_SIZE;
        let words = (at + size - first + WORD_SIZE - 1) / WORD_SIZE;
        self.log_words((0..words as u32).map(|index| first + i64::from(index) * WORD_SIZE))
    }

    /// Logs the words at some addresses, none of which holds a handle. No observer is told.
    #[inline]
    pub(super) fn log_words(
        &mut self,
        places: impl ExactSizeIterator<Item = Addr>,
    ) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        let mut entry = self.add_entries(places.len() as i64)?;
        let memory = self.heap.memory.all_mut();
        for at in places {
            let old = *memory::array_at::<8>(memory, at);
            let [head, rest] = memory::array_at::<ENTRY_SIZE>(memory, entry).as_chunks_mut().0
            else {
                unreachable!("an entry is two words")
            };
            (*head, *rest) = ((at + Kind::Word.tag()).to_le_bytes(), old);
            entry += ENTRY_SIZE as i64;
        }
        Ok(())
    }

    /// Logs that a chunk is listed as in use, before it is unlisted.
    pub(super) fn log_listing(&mut self, table: Table, first: Slot) -> Fallible<()> {
        if self.journaling() { self.record(Kind::Unlisting, first, table.0.into()) } else { Ok(()) }
    }

    /// Logs the length of the output, before something is printed.
    pub fn log_output(&mut self) -> Fallible<()> {
        let length = self.output.len() as i64;
        if self.journaling() { self.record(Kind::Output, 0, length) } else { Ok(()) }
    }

    /// Logs that the handles at two addresses change places. Writes to either must be logged for as
    /// long as this entry may be undone.
    pub fn log_exchange(&mut self, first: Addr, second: Addr) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        // An entry that has logged one of them whole does not stand for its changes from here on.
        for collection in [first, second].map(|at| self.word(at)) {
            if collection != EMPTY {
                self.heap.memory.set_u32(collection + header::LOGGED_AT, self.word(JOURNAL_TOP));
            }
        }
        self.record(Kind::Exchange, first, second)
    }

    /// Keeps a heap object that holds a variable alive for as long as an undo may write into it.
    pub fn log_box(&mut self, object: Handle) -> Fallible<()> {
        if !self.journaling() {
            return Ok(());
        }
        self.heap.retain(object);
        self.record(Kind::Keep, 0, object)
    }

    /// Follows the tables of an endless world, which have moved.
    pub(super) fn relocate_journal(&mut self, relocations: &Relocations) {
        for position in (FIRST_POSITION..self.word(JOURNAL_TOP)).step_by(ENTRY_WORDS as usize) {
            if let (kind @ (Kind::Word | Kind::Half | Kind::Byte | Kind::Handle), at, _) =
                self.journal_entry(position)
            {
                let entry = self.word(JOURNAL) + position * WORD_SIZE;
                self.set_word(entry, relocations.apply(at) + kind.tag());
            }
        }
        self.journal.edits.relocate(relocations);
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
}
