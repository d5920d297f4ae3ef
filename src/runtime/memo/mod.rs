//! The results that each `memo def` remembers.
//!
//! A memo has a *version*, which stands for the state of all that it reads. A write to any of that
//! gives it a version that it has never had, and the journal undoes that along with the write. Its
//! table holds the results for one version, and is emptied when it is asked in another. One that
//! takes just a cell may have a table of the board instead, which lowered code keeps. One whose
//! arguments are a few numbers that lie close together has a `dense` copy of its table as well.

mod dense;

pub(crate) use dense::{ABSENT, Coordinate};

use super::heap::{EMPTY, Handle};
use super::query::SnapshotScope;
use super::schema::LayoutId;
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::diagnostic::Diagnostic;
use crate::program::{FunctionId, Resource};

/// The offsets of the words that each memo has, from [`MemoInfo::header_at`].
pub(crate) mod memo_header {
    pub const VERSION: i64 = 0;
    /// The highest version so far. Nothing undoes it.
    pub const LAST_VERSION: i64 = 8;
    /// The handle of the table, and the version that its results are for.
    pub const TABLE: i64 = 16;
    pub const TABLE_VERSION: i64 = 24;
    /// The address of its table of the board, if it has one yet.
    pub const BY_SLOT: i64 = 32;
    /// How long the table must be before its dense copy is next laid out.
    pub const NEXT_LAYOUT: i64 = 40;
    /// The address and the size of that copy, and for each axis its least value and its length.
    /// All are 0 while there is none.
    pub const DENSE: i64 = 48;
    pub const DENSE_SIZE: i64 = 56;
    pub const AXES: i64 = 64;
    pub const WORDS: usize = 8 + 2 * super::dense::MOST_AXES;
}

#[derive(Debug)]
pub(crate) struct MemoInfo {
    pub function: FunctionId,
    pub header_at: Addr,
    /// An entry of its table has the arguments as its key. Then comes a word that is 0 while the
    /// call is running, and then the result.
    pub layout: LayoutId,
    /// The parts of the state on which its results depend.
    pub reads: Vec<Resource>,
    /// The axes of its dense copy. There are none if it can have no such copy.
    pub axes: Vec<Coordinate>,
}

impl Runtime {
    /// The table of the memo with this index, for the state as it is.
    #[inline]
    fn memo_table(&mut self, memo: usize) -> Fallible<Handle> {
        let MemoInfo { header_at: at, layout, .. } = self.schema.memos[memo];
        let (table, version) =
            (self.word(at + memo_header::TABLE), self.word(at + memo_header::VERSION));
        if table != EMPTY && version == self.word(at + memo_header::TABLE_VERSION) {
            return Ok(table);
        }
        let table = self.heap.renew(at + memo_header::TABLE, layout, 0)?;
        self.set_word(at + memo_header::TABLE_VERSION, version);
        self.set_word(at + memo_header::NEXT_LAYOUT, 0);
        self.drop_dense(at);
        Ok(table)
    }

    /// Takes the entry of a call that is about to start, and gives the address of that in the
    /// table if its result is known. Otherwise it notes that the call is running, and gives 0.
    pub fn recall(&mut self, memo: usize, entry: &[i64]) -> Fallible<Addr> {
        let table = self.memo_table(memo)?;
        let (known, index) = (self.heap.len(table), self.heap.place_of(table, entry)?);
        if index == known {
            return Ok(0);
        }
        let key = self.heap.layout(self.heap.layout_id(table)).key as i64;
        let found = self.heap.item_at(table, index);
        if self.word(found + key * WORD_SIZE) == 0 {
            return Err(self.circular_call(memo, entry));
        }
        Ok(found)
    }

    /// Takes the entry of a call that has ended.
    pub fn remember(&mut self, memo: usize, entry: &[i64]) -> Fallible<()> {
        let table = self.memo_table(memo)?;
        self.heap.insert(table, entry)?;
        self.copy_to_dense(memo, table, entry)
    }

    /// A call has led to itself with nothing changed, so it could only go on for ever.
    #[cold]
    pub fn circular_call(&self, memo: usize, mut words: &[i64]) -> Diagnostic {
        let program = &self.schema.program;
        let function = &program[self.schema.memos[memo].function];
        let arguments = function.params.iter().map(|param| {
            let ty = &program[*param].ty;
            let (own, rest) = words.split_at(self.schema.width(ty));
            words = rest;
            self.show(ty, own, super::Style::Source)
        });
        let call = format!("{}({})", function.name, arguments.collect::<Vec<_>>().join(", "));
        Diagnostic::error("too-deep", format!("`{call}` needs its own result, so it never ends"))
            .help("each call must come nearer to an end; where ways can go round, use a `search`")
    }

    /// Gives a new version to each memo that reads any of a snapshot which is being restored. Its
    /// twin for other writes is lowering's `outdate_memos`.
    #[inline]
    pub(super) fn outdate_memos(&mut self, scope: &SnapshotScope) {
        let is_restored = |read: &Resource| match read {
            Resource::Global(global) => scope.globals.contains(global),
            Resource::Layer(layer) => scope.layers.contains(layer),
            Resource::Pieces(kind) | Resource::Field(kind, _) => scope.kinds.contains(kind),
            Resource::Topology => scope.fences,
            Resource::Local(_) | Resource::Output => false,
        };
        for memo in self.schema.memos.iter().filter(|memo| memo.reads.iter().any(is_restored)) {
            let memory = &mut self.heap.memory;
            let version = memory.word(memo.header_at + memo_header::LAST_VERSION) + 1;
            memory.set_word(memo.header_at + memo_header::LAST_VERSION, version);
            memory.set_word(memo.header_at + memo_header::VERSION, version);
        }
    }
}
