//! `memo def`: a call asks the runtime for its result first, and a write outdates the results that
//! may depend on it.

use crate::ir::{Label, Structured, WORD_SIZE, Word, field, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Val};
use crate::program::{Expr, ExprKind, FunctionId, Resource, Stmt, StmtKind, Type};
use crate::runtime::memo::{ABSENT, Coordinate, MemoInfo, memo_header};

/// Lowers the call itself.
type Call<'a, 'p> = &'a dyn Fn(&mut Lowerer<'p>) -> Val;

impl<'p> Lowerer<'p> {
    /// The result of a call with these arguments. `call` makes the call, and is lowered to run only
    /// if the function does not remember the result.
    pub(super) fn recall_or(
        &mut self,
        id: FunctionId,
        arguments: &[Word],
        call: Call<'_, 'p>,
    ) -> Val {
        let Some(memo) = self.schema().memos.iter().position(|memo| memo.function == id) else {
            return call(self);
        };
        let work_out = |l: &mut Self| {
            let result = call(l);
            l.observe_memo(id, arguments, &result);
            result
        };
        self.observe_recall(id, |l| l.recall(memo, arguments, &work_out), call)
    }

    fn recall(&mut self, memo: usize, arguments: &[Word], call: Call<'_, 'p>) -> Val {
        let info = &self.schema().memos[memo];
        let (ty, is_dense) = (&self.program[info.function].result, !info.axes.is_empty());
        let by_key = |l: &mut Self| l.recall_by_key(memo, arguments, call);
        if self.is_by_slot(memo) {
            self.choose(
                ty,
                |l, outside| l.recall_by_slot(memo, arguments[0], outside, call),
                by_key,
            )
        } else if is_dense {
            self.choose(ty, |l, missing| l.dense_result(memo, arguments, missing), by_key)
        } else {
            by_key(self)
        }
    }

    /// Whether a memo keeps its results for the cells of the world in a table of the board. It must
    /// read a layer, or it might be called before there is a board.
    fn is_by_slot(&self, memo: usize) -> bool {
        let MemoInfo { function, reads, .. } = &self.schema().memos[memo];
        let (program, function) = (self.program, &self.program[*function]);
        matches!(function.params[..], [param] if program[param].ty == Type::Cell)
            && reads.iter().any(|read| matches!(read, Resource::Layer(_)))
            && !self.schema().has_handles(&function.result)
            && !program.is_endless()
    }

    /// An entry of the table has a stamp, and then the result. It jumps if the cell is not in the
    /// world.
    fn recall_by_slot(
        &mut self,
        memo: usize,
        cell: Word,
        outside: Label,
        call: Call<'_, 'p>,
    ) -> Val {
        let MemoInfo { function, header_at, .. } = self.schema().memos[memo];
        let (ty, slot) = (
            &self.program[function].result,
            self.world.slot_or_jump(&Val::of(cell), Known::Inside, outside),
        );
        let (width, layout) = (self.values.width(ty), self.values.layout_of(ty));
        let table = field(header_at, memo_header::BY_SLOT);
        self.unless(self.ir.load(table), |l| {
            let size = (1 + width as i64) * WORD_SIZE;
            l.ir.store(
                table,
                l.ir.call_runtime("slot_table", [], move |rt, []| rt.slot_table(size)),
            );
        });
        let stamp = self.values.item_address(self.ir.load(table), slot, 1 + width);
        // The stamp is twice the version plus this. Zero is no stamp at all.
        let (running, done) = (1, 2);
        let stamp_of = |l: &Self, state: i64| {
            l.ir.add(l.ir.shl(l.ir.load(field(header_at, memo_header::VERSION)), 1), state)
        };
        let found = self.ir.load(stamp);
        self.when(self.ir.ne(found, stamp_of(self, done)), |l| {
            l.when(l.ir.eq(found, stamp_of(l, running)), |l| {
                l.ir.trap("circular_call", &[cell], move |rt, cell| rt.circular_call(memo, cell));
            });
            l.ir.store(stamp, stamp_of(l, running));
            let result = call(l);
            l.values.store_value(stamp.words_on(1), layout, &result);
            l.ir.store(stamp, stamp_of(l, done));
        });
        self.values.load_value(stamp.words_on(1), width)
    }

    fn recall_by_key(&mut self, memo: usize, arguments: &[Word], call: Call<'_, 'p>) -> Val {
        let ty = &self.program[self.schema().memos[memo].function].result;
        let entry = |is_done: i64, result: &Val| {
            [arguments, &[Word::Const(is_done)], &result.words[..]].concat()
        };
        let result = self.choose(
            ty,
            |l, unknown| {
                let blank = entry(0, &l.values.zero(ty));
                let known = l.ir.register();
                l.or_else(
                    |l, unsure| l.ir.set(known, l.finished_entry(memo, arguments, unsure)),
                    |l| {
                        let found = l.ir.call_variadic("recall", &blank, move |rt, entry| {
                            rt.recall(memo, entry)
                        });
                        l.ir.jump_unless(found, unknown);
                        l.ir.set(known, found);
                    },
                );
                l.values.load_value(nth_word(known, arguments.len() + 1), l.values.width(ty))
            },
            |l| {
                let result = call(l);
                l.ir.call_variadic("remember", &entry(1, &result), move |rt, it| {
                    rt.remember(memo, it)
                });
                result
            },
        );
        // The next call may empty the table that holds it.
        self.values.retain(ty, result)
    }

    /// The entry of a call that has ended, or a jump if it is not quickly found.
    fn finished_entry(&mut self, memo: usize, arguments: &[Word], unsure: Label) -> Word {
        let MemoInfo { header_at, layout, .. } = self.schema().memos[memo];
        self.jump_if_outdated(memo, unsure);
        let table = self.ir.load(field(header_at, memo_header::TABLE));
        let entry = self.values.probe_or(table, layout, arguments, false, |_| 0.into());
        self.ir.jump_unless(entry, unsure);
        self.ir.jump_unless(self.ir.load(nth_word(entry, arguments.len())), unsure);
        entry
    }

    /// A result from the dense copy, or a jump. Its twin is the runtime's `store_element`.
    fn dense_result(&self, memo: usize, arguments: &[Word], missing: Label) -> Val {
        let MemoInfo { function, header_at, axes, .. } = &self.schema().memos[memo];
        let (ir, bounds) = (self.ir, field(*header_at, memo_header::AXES));
        self.jump_if_outdated(memo, missing);
        let place = axes.iter().enumerate().fold(Word::Const(0), |place, (index, axis)| {
            let value = match *axis {
                Coordinate::Whole(index) => arguments[index],
                Coordinate::Part(index, part) => self.world.unpack(arguments[index])[part],
            };
            let [least, length] = [0, 1].map(|word| ir.load(bounds.words_on(2 * index + word)));
            let offset = ir.sub(value, least);
            ir.jump_unless(ir.below(offset, length), missing);
            ir.add(ir.mul(place, length), offset)
        });
        let copy = ir.load(field(*header_at, memo_header::DENSE));
        let mut result = self.values.item(copy, place, &self.program[*function].result);
        ir.jump_unless(result.word(), missing);
        result.words[0] = ir.xor(result.word(), ABSENT);
        result
    }

    /// Jumps if the table holds the results for another version.
    fn jump_if_outdated(&self, memo: usize, outdated: Label) {
        let header = self.schema().memos[memo].header_at;
        let [held, wanted] = [memo_header::TABLE_VERSION, memo_header::VERSION]
            .map(|word| self.ir.load(field(header, word)));
        self.ir.jump_if(self.ir.ne(held, wanted), outdated);
    }

    /// Outdates the memos that read what a statement has just written by itself. The statements
    /// within it, and those of a rule that it calls, have seen to their own writes.
    pub(super) fn outdate_memos_after(&mut self, stmt: &Stmt) {
        let has_no_writes_of_its_own = match &stmt.kind {
            StmtKind::If(..) | StmtKind::For { .. } | StmtKind::Try(..) => true,
            StmtKind::Do(Expr { kind, .. }) | StmtKind::Let(_, Expr { kind, .. }) => {
                matches!(kind, ExprKind::Call(..) | ExprKind::Repeat(_))
            }
            _ => false,
        };
        if !has_no_writes_of_its_own && !self.schema().memos.is_empty() {
            let mut writes = self.program.effects_of(std::slice::from_ref(stmt)).writes;
            writes.retain(|write| !self.defers(*write));
            self.outdate_memos(|read| writes.contains(read));
        }
    }

    /// Gives a new version to each memo that reads something which has changed.
    pub fn outdate_memos(&mut self, has_changed: impl Fn(&Resource) -> bool) {
        self.give_new_versions(|memo| memo.reads.iter().any(&has_changed));
    }

    /// The same for every memo, also for one that reads nothing.
    pub fn outdate_all_memos(&mut self) {
        self.give_new_versions(|_| true);
    }

    fn give_new_versions(&mut self, is_outdated: impl Fn(&&MemoInfo) -> bool) {
        let outdated = self.schema().memos.iter().filter(is_outdated);
        for header in outdated.map(|memo| memo.header_at).collect::<Vec<_>>() {
            let last = field(header, memo_header::LAST_VERSION);
            let version = self.ir.add(self.ir.load(last), 1);
            self.ir.store(last, version);
            self.store_logged(field(header, memo_header::VERSION), version);
        }
    }
}
