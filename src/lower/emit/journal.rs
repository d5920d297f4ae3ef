//! Marks and plain entries of the undo journal, which need no call on the runtime.
//!
//! `runtime::journal` gives the layout. Its `log_plain` is the twin of [`log`].

use super::Builder;
use crate::ir::{Address, Structured, Width, Word, element, field};
use crate::runtime::context::{JOURNAL, JOURNAL_END, JOURNAL_MARK, JOURNAL_OWNS, JOURNAL_TOP};
use crate::runtime::journal::{ENTRY_WORDS, Kind};

/// An open savepoint. Exactly one of [`commit`](Self::commit) and [`undo`](Self::undo) must run.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Mark {
    pub position: Word,
    /// The position of the mark around it, or 0.
    outer: Word,
    /// Whether there is sure to be one.
    is_nested: bool,
}

impl Mark {
    pub fn open(ir: &Builder, is_nested: bool) -> Self {
        let [position, outer] = [JOURNAL_TOP, JOURNAL_MARK].map(|at| ir.load(field(at, 0)));
        ir.store(field(JOURNAL_MARK, 0), position);
        Self { position, outer, is_nested }
    }

    /// Keeps what was done since. Only an outer mark has any more use for the entries.
    pub fn commit(self, mut ir: &Builder) {
        ir.store(field(JOURNAL_MARK, 0), self.outer);
        if self.is_nested {
            return;
        }
        ir.unless(self.outer, |ir| {
            ir.when(ir.load(field(JOURNAL_OWNS, 0)), |ir| {
                ir.call_infallible("commit", [self.position], |rt, [mark]| rt.commit_to(mark));
            });
            ir.store(field(JOURNAL_TOP, 0), self.position);
        });
    }

    pub fn undo(self, mut ir: &Builder) {
        ir.store(field(JOURNAL_MARK, 0), self.outer);
        ir.when(ir.ne(ir.load(field(JOURNAL_TOP, 0)), self.position), |ir| {
            ir.call_runtime("undo", [self.position], |rt, [mark]| rt.undo_to(mark));
        });
    }
}

/// Logs what is at some addresses that are about to be written. A mark must be open.
pub(in crate::lower) fn log(mut ir: &Builder, addresses: impl ExactSizeIterator<Item = Address>) {
    let (count, top) = (addresses.len() as i64, ir.load(field(JOURNAL_TOP, 0)));
    let new_top = ir.add(top, count * ENTRY_WORDS);
    ir.when(ir.lt(ir.load(field(JOURNAL_END, 0)), new_top), |ir| {
        ir.call_runtime("grow_journal", [], move |rt, []| rt.grow_journal(count));
    });
    let mut entry = element(ir.load(field(JOURNAL, 0)), top, Width::I64);
    for address in addresses {
        ir.store(entry, ir.add(ir.address_of(address), Kind::plain(address.width).tag()));
        ir.store(entry.words_on(1), ir.load(address));
        entry = entry.words_on(ENTRY_WORDS as usize);
    }
    ir.store(field(JOURNAL_TOP, 0), new_top);
}
