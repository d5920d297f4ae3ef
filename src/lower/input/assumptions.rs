//! Tests an `assume` or a `usually`, and says which items of the input a false one is about.

use super::failure;
use crate::diagnostic::Diagnostic;
use crate::input::UNUSUAL;
use crate::ir::{Structured, Word};
use crate::lower::{Lowerer, Mode};
use crate::program::{Expr, Setup};
use crate::runtime::Runtime;

impl Lowerer<'_> {
    pub(super) fn assume(&mut self, step: &Setup, condition: &Expr, message: Option<&str>) {
        let effects = self.program.effects_of_expr(condition);
        // An assumption with an `after` or a plan may take as long as the run itself.
        if effects.undoes_writes && self.mode != Mode::Generate {
            return;
        }
        let message = match message {
            Some(message) => format!("the input breaks the assumption that {message}"),
            None => "the input breaks an assumption".into(),
        };
        self.report_unless(step, condition, Diagnostic::error("false-assumption", message));
    }

    /// A run answers an unusual input like any other, so it tests no convention.
    pub(super) fn convention(&mut self, step: &Setup, condition: &Expr, message: Option<&str>) {
        if self.mode != Mode::Generate {
            return;
        }
        let message = match message {
            Some(message) => format!("the input is unusual: in the judge's inputs, {message}"),
            None => "the input is unusual: it breaks a `usually` of the rules".into(),
        };
        self.report_unless(step, condition, Diagnostic::warning(UNUSUAL, message));
    }

    fn report_unless(&mut self, step: &Setup, condition: &Expr, error: Diagnostic) {
        let error = error.at(condition.span, "this does not hold");
        let items = self.program.items_read(step, self.program.effects_of_expr(condition).reads);
        self.block(|l, holds| {
            l.scoped(|l| l.branch(condition, true, holds));
            l.ir.call_runtime("report_false_assumption", [], move |rt, []| {
                let error = with_failed_action(rt, error.clone());
                rt.input.report_false_assumption(error, &items)
            });
        });
    }

    /// Records the cause with which the action of an `after` failed, or 0, for a false assumption
    /// to name. Only code that draws or validates tests an assumption that has an `after`.
    pub fn note_failed_action(&mut self, cause: Word) {
        if self.mode == Mode::Generate {
            self.ir.call_infallible("note_failed_action", [cause], |rt, [cause]| {
                rt.input.failed_action = cause
            });
        }
    }
}

fn with_failed_action(rt: &Runtime, error: Diagnostic) -> Diagnostic {
    if rt.input.failed_action == 0 {
        return error;
    }
    let (span, reason) = failure(rt, rt.input.failed_action);
    error.at(span, format!("the action of `after` fails here: {reason}"))
}
