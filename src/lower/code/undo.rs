//! Code whose writes may be taken back: an attempt that fails, and `after`.
//!
//! Writes to memory are logged in the runtime's journal, and variables in registers are saved in
//! other registers. Neither is done unless the checker's effects say that it can be needed.

use crate::ir::{Address, Label, Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Val};
use crate::lower::observe::ActivityStart;
use crate::program::{Effects, Expr, Resource, Stmt};

/// What it takes to bring the state back.
struct Checkpoint {
    /// The `var`s that live in registers, and what they held.
    saved: Vec<(Binding, Val)>,
    /// Whether it opened a mark of the journal.
    marked: bool,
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
        let checkpoint =
            self.checkpoint(if effects.fails_after_write { &effects.writes } else { &[] });
        let cause = self.catching(checkpoint.marked, |l| {
            l.with_undone_writes(&effects.writes, |l| l.observed(activity, |l| l.statements(body)));
            l.commit_down_to(l.cx.marks - u32::from(checkpoint.marked));
            l.ir.jump(fired);
        });
        self.roll_back(&checkpoint);
        cause
    }

    /// `value after action`
    pub fn after(&mut self, value: &Expr, action: &[Stmt]) -> Val {
        let writes = self.program.effects_of(action).writes;
        let checkpoint = self.checkpoint(&writes);
        let result = self.values.phi(&value.ty);
        self.block(|l, done| {
            let cause = l.catching(checkpoint.marked, |l| {
                l.cx.outermost = false;
                l.with_undone_writes(&writes, |l| {
                    l.scoped(|l| {
                        l.observe_statements(action);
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

    /// Closes the marks of the journal that a jump is about to leave, and keeps their writes.
    pub(super) fn commit_down_to(&mut self, marks: u32) {
        for _ in marks..self.cx.marks {
            self.ir.call_infallible("commit", [], |rt, []| rt.commit());
        }
    }

    /// Writes one word of the state, and logs it if it may have to be undone.
    pub fn store_logged(&mut self, address: Address, word: impl Into<Word>) {
        if self.cx.journaled {
            let width = address.width;
            self.ir.call_runtime("log", [self.ir.address_of(address)], move |rt, [at]| {
                rt.log(at, width)
            });
        }
        self.ir.store(address, word);
    }

    fn checkpoint(&mut self, writes: &[Resource]) -> Checkpoint {
        let mut checkpoint = Checkpoint { saved: Vec::new(), marked: false };
        for resource in writes {
            match *resource {
                Resource::Local(local) if !self.defers(*resource) => match self.locals.get(local) {
                    binding @ Binding::Registers(_) => {
                        checkpoint.saved.push((binding.clone(), self.values.read_variable(binding)))
                    }
                    _ => checkpoint.marked = true,
                },
                _ => checkpoint.marked = true,
            }
        }
        if checkpoint.marked {
            self.ir.call_infallible("mark", [], |rt, []| rt.mark());
        }
        checkpoint
    }

    fn roll_back(&mut self, checkpoint: &Checkpoint) {
        if checkpoint.marked {
            self.ir.call_infallible("undo", [], |rt, []| rt.undo());
        }
        for (binding, value) in &checkpoint.saved {
            self.values.write_variable(binding, value);
        }
    }
}
