//! Failure: a statement that cannot be done jumps to whatever catches it, or else ends the run.

use std::borrow::Cow;

use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Label, Reg, Structured, Word};
use crate::lower::context::UNMET;
use crate::lower::context::{Context, OnFail};
use crate::lower::emit::Val;
use crate::lower::{Lowerer, Mode};
use crate::program::{Expr, ExprKind};
use crate::runtime::schema::Cause;
use crate::runtime::{Runtime, Style};

const UNCAUGHT: &str = "uncaught-failure";

impl Lowerer<'_> {
    /// Numbers a reason for a failure or a `none` at the current span.
    pub fn cause(&mut self, text: impl Into<Cow<'static, str>>) -> Word {
        self.add_cause(text.into(), false)
    }

    /// Like [`cause`](Self::cause), for a move. The runtime's last obstacle completes the reason.
    pub fn obstacle_cause(&mut self, text: &'static str) -> Word {
        self.add_cause(text.into(), true)
    }

    fn add_cause(&mut self, text: Cow<'static, str>, obstructed: bool) -> Word {
        self.values.number_cause(Cause { span: self.ir.span(), text, obstructed })
    }

    pub fn fail(&mut self, cause: Word) {
        if let OnFail::Catch(label, register) = self.cx.on_fail {
            self.ir.set(register, cause);
            return self.ir.jump(label);
        }
        let (span, help) = (self.ir.span(), help_for(self.cx.on_fail));
        let label = if self.mode == Mode::Accept {
            "this fails"
        } else {
            "this failed, and nothing catches it"
        };
        self.ir.trap("uncaught_failure", &[cause], move |rt, words| {
            uncaught(rt, words[0], span, label, help)
        });
    }

    /// Fails, for the runtime's last obstacle, if the word is 0.
    pub fn fail_unless(&mut self, fits: Word, failure: &'static str) {
        let cause = self.obstacle_cause(failure);
        self.unless(fits, |l| l.fail(cause));
    }

    /// Lowers code that fails, for this cause, by jumping to its label.
    pub fn or_fail<T>(&mut self, cause: Word, lower: impl FnOnce(&mut Self, Label) -> T) -> T {
        self.or_else(lower, |l| l.fail(cause))
    }

    /// Lowers code whose failure is caught, and goes on after it with the cause in the register
    /// that this gives. Nothing is undone here. `marked` says that the caller has just opened a
    /// mark of the journal, so that the code logs its writes.
    pub fn catching(&mut self, marked: bool, lower: impl FnOnce(&mut Self)) -> Reg {
        let cause = self.ir.register();
        self.block(|l, failed| {
            let (journaled, marks) = (l.cx.journaled || marked, l.cx.marks + u32::from(marked));
            let on_fail = OnFail::Catch(failed, cause);
            l.within(Context { on_fail, is_last_resort: false, journaled, marks, ..l.cx }, lower);
        });
        cause
    }

    /// `when` and `ensure`. `message` says what must hold.
    pub(super) fn require_condition(&mut self, condition: &Expr, message: Option<&str>) {
        let unmet = message.map_or(UNMET.into(), |it| format!("it does not hold that {it}").into());
        if let OnFail::Catch(..) = self.cx.on_fail {
            let cause = self.cause(unmet);
            return self.or_fail(cause, |l, failed| l.branch(condition, false, failed));
        }
        match &condition.kind {
            // The error names only the false part. The halves of `a < b < c` overlap, and stay
            // whole.
            ExprKind::And(a, b) if a.span.end <= b.span.start => {
                self.require_condition(a, message);
                self.require_condition(b, message);
            }
            _ => self.or_else(
                |l, failed| l.branch(condition, false, failed),
                |l| l.unmet(condition, unmet),
            ),
        }
    }

    fn unmet(&mut self, condition: &Expr, unmet: Cow<str>) {
        // A failure in `accept` is the verdict on an answer, and no oversight in the rules.
        let error = if self.mode == Mode::Accept {
            Diagnostic::error(UNCAUGHT, unmet).at(condition.span, "")
        } else {
            let message = format!("{unmet}, and nothing catches the failure");
            Diagnostic::error(UNCAUGHT, message).help(help_for(self.cx.on_fail))
        };
        self.trap_with_operands("uncaught_failure", condition, error);
    }

    /// Ends the run with the error for a false condition, whose operands it works out again to show.
    pub fn trap_with_operands(&mut self, name: &'static str, condition: &Expr, error: Diagnostic) {
        let mut shown = match &condition.kind {
            ExprKind::Not(inner) | ExprKind::Present(_, inner) => inner.operands(),
            _ => condition.operands(),
        };
        shown.retain(|operand| operand.is_worth_showing());
        let values: Vec<Val> = shown.iter().map(|operand| self.value(operand)).collect();
        let shown: Vec<_> =
            shown.iter().map(|operand| (operand.span, operand.ty.clone())).collect();
        let span = condition.span;
        self.ir.trap(name, &Val::joined(&values).words, move |rt, mut words| {
            let mut error = error.clone();
            for (span, ty) in &shown {
                error = error.at(*span, format!("this is {}", rt.show(ty, words, Style::Source)));
                words = &words[rt.schema.width(ty)..];
            }
            if error.details().labels.is_empty() { error.at(span, "") } else { error }
        });
    }
}

fn help_for(on_fail: OnFail) -> &'static str {
    match on_fail {
        OnFail::ErrorInLoop => {
            "to carry on, put `try` inside the loop; to fail the whole loop, write `for all`"
        }
        _ => "if it may fail, put `try` before it or before the rule that holds it",
    }
}

fn uncaught(rt: &Runtime, cause: i64, span: Span, label: &str, help: &str) -> Diagnostic {
    let cause = rt.schema.cause(cause);
    let detail = if cause.obstructed { format!(": {}", rt.obstacle_text()) } else { String::new() };
    let mut error = Diagnostic::error(UNCAUGHT, format!("{}{detail}", cause.text));
    error = error.at(cause.span, label);
    if cause.span != span {
        error = error.at(span, "in this call");
    }
    error.help(rt.obstacle_help().filter(|_| cause.obstructed).unwrap_or(help.into()))
}
