//! Failing, and undoing what failed. Nothing is logged unless a failure can follow a write.

use std::borrow::Cow;

use super::observe::Entry;
use super::statements::UNMET;
use super::survey::{is_worth_telling, operands};
use super::value::{Binding, Val};
use super::{Context, Lowerer};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Address, Label, Reg, Word};
use crate::program::{Effects, Expr, ExprKind, Resource, Stmt};
use crate::runtime::schema::Cause;
use crate::runtime::{Runtime, Style};

/// What a failure does.
#[derive(Clone, Copy, Default)]
pub(super) enum OnFail {
    #[default]
    Error,
    /// An error too, but one that `for all` would have passed on.
    ErrorInLoop,
    /// Puts the number of its cause in the register, and jumps.
    Catch(Label, Reg),
}

impl OnFail {
    fn help(self) -> &'static str {
        match self {
            Self::ErrorInLoop => {
                "to carry on, put `try` inside the loop; to fail the whole loop, write `for all`"
            }
            _ => "if it may fail, put `try` before it or before the rule that holds it",
        }
    }
}

/// What it takes to bring the state back.
struct Checkpoint {
    /// The `var`s that live in registers, and what they held.
    saved: Vec<(Binding, Val)>,
    marked: bool,
}

impl Lowerer<'_> {
    /// Numbers a reason for a failure or a `none` at this point.
    pub(super) fn cause(&mut self, text: impl Into<Cow<'static, str>>) -> Word {
        self.add_cause(text.into(), false)
    }

    /// The same, for a reason that the runtime's last obstacle completes.
    pub(super) fn obstructed(&mut self, text: &'static str) -> Word {
        self.add_cause(text.into(), true)
    }

    fn add_cause(&mut self, text: Cow<'static, str>, obstructed: bool) -> Word {
        self.schema.causes.push(Cause { span: self.cx.span, text, obstructed });
        Word::Const(self.schema.causes.len() as i64)
    }

    pub(super) fn fail(&mut self, cause: Word) {
        if let OnFail::Catch(label, register) = self.cx.on_fail {
            self.set(register, cause);
            return self.jump(label);
        }
        let (span, help) = (self.cx.span, self.cx.on_fail.help());
        self.trap(&[cause], move |rt, words| uncaught(rt, words[0], span, help));
    }

    /// `when` and `ensure`.
    pub(super) fn require_that(&mut self, condition: &Expr) {
        if let OnFail::Catch(..) = self.cx.on_fail {
            let cause = self.cause(UNMET);
            return self.or_fail(cause, |l, failed| l.branch(condition, false, failed));
        }
        match &condition.kind {
            ExprKind::And(a, b) if a.span.end <= b.span.start => {
                self.require_that(a);
                self.require_that(b);
            }
            _ => {
                self.or_else(|l, failed| l.branch(condition, false, failed), |l| l.unmet(condition))
            }
        }
    }

    /// The error for a false condition, which works its operands out again to show them.
    fn unmet(&mut self, condition: &Expr) {
        let mut shown = match &condition.kind {
            ExprKind::Not(inner) | ExprKind::Present(_, inner) => operands(inner),
            _ => operands(condition),
        };
        shown.retain(|operand| is_worth_telling(operand));
        let values: Vec<Val> = shown.iter().map(|operand| self.value(operand)).collect();
        let shown: Vec<_> =
            shown.iter().map(|operand| (operand.span, operand.ty.clone())).collect();
        let (span, help) = (condition.span, self.cx.on_fail.help());
        self.trap(&Val::joined(&values).words, move |rt, mut words| {
            let message = format!("{UNMET}, and nothing catches the failure");
            let mut error = Diagnostic::error("uncaught-failure", message).help(help);
            for (span, ty) in &shown {
                error = error.at(*span, format!("this is {}", rt.show(ty, words, Style::Source)));
                words = &words[rt.schema.width(ty)..];
            }
            if shown.is_empty() { error.at(span, "") } else { error }
        });
    }

    /// Goes on unless the code jumps to the label, and then fails.
    pub(super) fn or_fail<T>(
        &mut self,
        cause: Word,
        lower: impl FnOnce(&mut Self, Label) -> T,
    ) -> T {
        self.or_else(lower, |l| l.fail(cause))
    }

    /// Jumps to `fired` if the statements fire. If they fail it leaves no trace of them and goes
    /// on, with the cause in the register that it gives.
    pub(super) fn attempt(
        &mut self,
        body: &[Stmt],
        effects: &Effects,
        entry: Option<Entry>,
        fired: Label,
    ) -> Reg {
        let checkpoint =
            self.checkpoint(if effects.fails_after_write { &effects.writes } else { &[] });
        let cause = self.catching(checkpoint.marked, |l| {
            l.tentatively(&effects.writes, |l| l.observed(entry, |l| l.statements(body)));
            l.commit_down_to(l.cx.marks - u32::from(checkpoint.marked));
            l.jump(fired);
        });
        self.roll_back(&checkpoint);
        cause
    }

    /// Lowers code whose failure goes on after it, with its cause in the register.
    pub(super) fn catching(&mut self, marked: bool, lower: impl FnOnce(&mut Self)) -> Reg {
        let cause = self.register();
        self.labelled(|l, failed| {
            let (journaled, marks) = (l.cx.journaled || marked, l.cx.marks + u32::from(marked));
            l.within(
                Context { on_fail: OnFail::Catch(failed, cause), journaled, marks, ..l.cx },
                lower,
            );
        });
        cause
    }

    /// `value after action`
    pub(super) fn after(&mut self, value: &Expr, action: &[Stmt]) -> Val {
        let writes = self.program.effects_of(action).writes;
        let checkpoint = self.checkpoint(&writes);
        let result = self.merge(&value.ty);
        self.labelled(|l, done| {
            let cause = l.catching(checkpoint.marked, |l| {
                l.cx.outermost = false;
                l.tentatively(&writes, |l| {
                    l.scoped(|l| {
                        l.observe_statements(action);
                        let seen = l.value(value);
                        let seen = l.keep(&value.ty, seen);
                        l.give(&result, &seen);
                    })
                });
                l.note_failed_action(0.into());
                l.jump(done);
            });
            l.note_failed_action(cause.into());
            l.give(&result, &l.none(&value.ty, cause.into()));
        });
        self.roll_back(&checkpoint);
        result.val().borrowed(false)
    }

    /// Keeps what was done under the marks that a jump is about to leave.
    pub(super) fn commit_down_to(&mut self, marks: u32) {
        for _ in marks..self.cx.marks {
            self.act([], |rt, []| rt.commit());
        }
    }

    /// Writes one word of the state.
    pub(super) fn write(&mut self, address: Address, word: impl Into<Word>) {
        if self.cx.journaled {
            let width = address.width;
            self.host([self.address_word(address)], move |rt, [at]| rt.log(at, width));
        }
        self.store(address, word);
    }

    fn checkpoint(&mut self, writes: &[Resource]) -> Checkpoint {
        let mut checkpoint = Checkpoint { saved: Vec::new(), marked: false };
        for resource in writes {
            match *resource {
                Resource::Local(local) if self.shadow(*resource).is_none() => {
                    match self.scope.get(local) {
                        binding @ Binding::Registers(_) => {
                            checkpoint.saved.push((binding.clone(), self.read(binding)))
                        }
                        _ => checkpoint.marked = true,
                    }
                }
                _ => checkpoint.marked = true,
            }
        }
        if checkpoint.marked {
            self.act([], |rt, []| rt.mark());
        }
        checkpoint
    }

    fn roll_back(&mut self, checkpoint: &Checkpoint) {
        if checkpoint.marked {
            self.act([], |rt, []| rt.undo());
        }
        for (binding, value) in &checkpoint.saved {
            self.replace(binding, value);
        }
    }
}

fn uncaught(rt: &Runtime, cause: i64, span: Span, help: &str) -> Diagnostic {
    let cause = &rt.schema.causes[cause as usize - 1];
    let detail = if cause.obstructed { format!(": {}", rt.obstacle_text()) } else { String::new() };
    let mut error = Diagnostic::error("uncaught-failure", format!("{}{detail}", cause.text));
    error = error.at(cause.span, "this failed, and nothing catches it");
    if cause.span != span {
        error = error.at(span, "in this call");
    }
    error.help(rt.obstacle_help().filter(|_| cause.obstructed).unwrap_or(help.into()))
}
