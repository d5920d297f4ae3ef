//! `memo def`: a call asks the runtime for its result first, and a write outdates the results that
//! may depend on it.

use crate::ir::{Word, field};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Expr, ExprKind, FunctionId, Resource, Stmt, StmtKind};
use crate::runtime::memo::memo_header;

impl Lowerer<'_> {
    /// The result of a call with these arguments. `call` makes the call, and is lowered to run only
    /// if the function does not remember the result.
    pub(super) fn recall_or(
        &mut self,
        id: FunctionId,
        arguments: &[Word],
        call: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let Some(memo) = self.schema().memos.iter().position(|memo| memo.function == id) else {
            return call(self);
        };
        let ty = &self.program[id].result;
        let entry = |is_done: i64, result: &Val| {
            [arguments, &[Word::Const(is_done)], &result.words[..]].concat()
        };
        let result = self.choose(
            ty,
            |l, unknown| {
                let blank = entry(0, &l.values.zero(ty));
                let at = l.ir.call_variadic("recall", &blank, move |rt, it| rt.recall(memo, it));
                l.ir.jump_unless(at, unknown);
                l.values.load_value(field(at, 0), l.values.width(ty))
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
        let outdated = self.schema().memos.iter().filter(|it| it.reads.iter().any(&has_changed));
        for header in outdated.map(|memo| memo.header_at).collect::<Vec<_>>() {
            let last = field(header, memo_header::LAST_VERSION);
            let version = self.ir.add(self.ir.load(last), 1);
            self.ir.store(last, version);
            self.store_logged(field(header, memo_header::VERSION), version);
        }
    }

    /// Empties every memo's table, also of one that reads nothing.
    pub(super) fn forget_memos(&mut self) {
        for header in self.schema().memos.iter().map(|memo| memo.header_at).collect::<Vec<_>>() {
            self.ir.store(field(header, memo_header::TABLE_VERSION), -1);
        }
    }
}
