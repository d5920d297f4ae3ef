//! Code whose writes may be taken back: an attempt that fails, and `after`.
//!
//! Writes to memory are logged in the runtime's journal, and variables in registers are saved in
//! other registers, as is what a few plain assignments overwrite. Neither is done unless the
//! checker's effects say that it can be needed.

use crate::ir::{Address, Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Context;
use crate::lower::emit::journal::{self, Mark};
use crate::lower::emit::{Binding, Val, pool_top, release_to};
use crate::lower::observe::ActivityStart;
use crate::program::{Effects, Expr, Resource, Root, Stmt, StmtKind};

/// What it takes to bring the state back.
struct Checkpoint {
    /// The `var`s that live in registers, and what they held.
    saved: Vec<(Binding, Val)>,
    /// The mark of the journal that it opened, if any.
    mark: Option<Mark>,
    /// Where a trace's log of writes stood at that mark.
    traced: Option<Word>,
}

impl Lowerer<'_> {
    /// Runs statements with these effects, and jumps to `fired` if they succeed. If they fail it
    /// undoes them and goes on, with the cause in the register that it gives.
    pub fn attempt(
        &mut self,
        body: &[Stmt],
        effects: &Effects,
        activity: Option<ActivityStart>,
        fired: Label,
    ) -> Reg {
        let needs_undo = effects.fails_after_write && !self.fails_only_by_guard(body);
        let checkpoint = self.checkpoint(if needs_undo { &effects.writes } else { &[] });
        let (temporaries, retained) = (pool_top(self.ir), self.values.retained());
        let cause = self.catching(checkpoint.mark.is_some(), |l| {
            l.with_undone_writes(&effects.writes, |l| l.observed(activity, |l| l.statements(body)));
            l.commit_down_to(l.cx.marks - u32::from(checkpoint.mark.is_some()));
            l.ir.jump(fired);
        });
        // A collection that is still retained would have to be copied to undo a change to it.
        if checkpoint.mark.is_some() && self.values.retained() != retained {
            release_to(self.ir, temporaries);
        }
        self.roll_back(&checkpoint);
        cause
    }

    /// Whether a failure here ends the run, and nothing will show what code with these effects has
    /// left behind.
    pub(super) fn needs_no_undo(&self, effects: &Effects) -> bool {
        self.cx.is_failure_fatal()
            && !self.are_passes_watched()
            && !effects.writes.contains(&Resource::Output)
    }

    /// Like [`attempt`](Self::attempt), where a failure leads on to one that ends the run.
    pub(super) fn attempt_as_last_resort(&mut self, body: &[Stmt], fired: Label) {
        self.catching(false, |l| {
            l.cx.is_last_resort = true;
            l.statements(body);
            l.ir.jump(fired);
        });
    }

    /// `value after action`
    pub fn after(&mut self, value: &Expr, action: &[Stmt]) -> Val {
        let writes = self.program.effects_of(action).writes;
        self.loans.before_supposing(&writes);
        if self.is_plain_action(action, &writes) {
            return self.after_plain_action(value, action, &writes);
        }
        let checkpoint = self.checkpoint(&writes);
        let result = self.values.phi(&value.ty);
        self.block(|l, done| {
            let cause = l.catching(checkpoint.mark.is_some(), |l| {
                l.cx.outermost = false;
                l.with_undone_writes(&writes, |l| {
                    l.scoped(|l| {
                        l.observe_statements(action);
                        l.observe_supposed();
                        let seen = l.retained(value);
                        l.values.set_phi(&result, &seen);
                    })
                });
                l.note_failed_action(0.into());
                l.ir.jump(done);
            });
            l.note_failed_action(cause.into());
            l.values.set_phi(&result, &l.values.none(&value.ty, cause.into()));
        });
        self.roll_back(&checkpoint);
        result.val().borrowed(false)
    }

    /// Whether an action only assigns flat values to cells, fields and globals, and nothing else
    /// need know of that. Most that backtrack do no more.
    fn is_plain_action(&self, action: &[Stmt], writes: &[Resource]) -> bool {
        let is_plain = |stmt: &Stmt| {
            matches!(&stmt.kind, StmtKind::Assign { place, .. } if place.path.is_empty()
                && !matches!(place.root, Root::Local(_))
                && !self.schema().has_handles(&place.ty))
        };
        let mut memo_reads = self.schema().memos.iter().flat_map(|memo| &memo.reads);
        action.iter().all(is_plain)
            && !self.are_passes_watched()
            && !self.program.is_endless()
            && self.cx.together.is_none()
            && !memo_reads.any(|read| writes.contains(read))
    }

    /// Such an action cannot fail, and what it overwrites is kept in registers and not in the journal.
    fn after_plain_action(&mut self, value: &Expr, action: &[Stmt], writes: &[Resource]) -> Val {
        self.within(Context { outermost: false, ..self.cx }, |l| {
            l.with_undone_writes(writes, |l| {
                let overwritten: Vec<_> =
                    action.iter().flat_map(|stmt| l.assign_unlogged(stmt)).collect();
                let seen = l.retained(value);
                overwritten.into_iter().rev().for_each(|(at, old)| l.ir.store(at, old));
                seen
            })
        })
    }

    /// Closes the marks of the journal that a jump is about to leave, and keeps their writes.
    pub(super) fn commit_down_to(&mut self, marks: u32) {
        let left = self.marks.iter().take(self.cx.marks as usize).skip(marks as usize);
        left.rev().for_each(|mark| mark.commit(self.ir));
    }

    /// Writes one word of the state, and logs it if it may have to be undone.
    pub fn store_logged(&mut self, address: Address, word: impl Into<Word>) {
        self.store_all_logged(&[(address, word.into())]);
    }

    /// The same for several words, in order. It takes less code to log them at once.
    pub fn store_all_logged(&mut self, writes: &[(Address, Word)]) {
        if self.cx.journaled && !writes.is_empty() {
            journal::log(self.ir, writes.iter().map(|write| write.0));
        }
        for &(address, word) in writes {
            self.observe_write(address);
            self.ir.store(address, word);
        }
    }

    fn checkpoint(&mut self, writes: &[Resource]) -> Checkpoint {
        let (mut saved, mut needs_mark) = (Vec::new(), false);
        for resource in writes {
            match *resource {
                Resource::Local(local) if !self.defers(*resource) => match self.locals.get(local) {
                    binding @ Binding::Registers(_) => {
                        saved.push((binding.clone(), self.values.read_variable(binding)));
                    }
                    _ => needs_mark = true,
                },
                _ => needs_mark = true,
            }
        }
        let traced = if needs_mark { self.observe_mark() } else { None };
        Checkpoint { saved, mark: needs_mark.then(|| self.open_mark()), traced }
    }

    /// Opens a mark for code whose context will count it.
    pub fn open_mark(&mut self) -> Mark {
        let mark = Mark::open(self.ir, self.cx.journaled);
        self.marks.truncate(self.cx.marks as usize);
        self.marks.push(mark);
        mark
    }

    fn roll_back(&mut self, checkpoint: &Checkpoint) {
        if let Some(mark) = checkpoint.mark {
            mark.undo(self.ir);
            self.observe_undo(checkpoint.traced);
        }
        for (binding, value) in &checkpoint.saved {
            self.values.write_variable(binding, value);
        }
    }
}
