//! Tests an `assume` or a `usually`, in the set-up or in play, and says what a false one is about.

use super::failure;
use crate::diagnostic::Diagnostic;
use crate::input::UNUSUAL;
use crate::ir::{Structured, Word};
use crate::lower::{Lowerer, Mode};
use crate::program::{Assumption, Setup};
use crate::runtime::Runtime;

const FALSE: &str = "this does not hold";

impl Lowerer<'_> {
    pub(super) fn assume_in_set_up(&mut self, step: &Setup, assumption: &Assumption) {
        let effects = self.program.effects_of_expr(&assumption.condition);
        // A run answers an unusual input like any other, and an assumption with an `after` or a plan
        // may take as long as the run itself.
        if self.mode != Mode::Generate && (assumption.is_convention || effects.undoes_writes) {
            return;
        }
        let error = breach_of(assumption).at(assumption.condition.span, FALSE);
        let items = self.program.items_read(step, effects.reads);
        self.unless_it_holds(assumption, |l| {
            l.ir.call_runtime("report_false_assumption", [], move |rt, []| {
                let error = with_failed_action(rt, error.clone());
                rt.input.report_false_assumption(error, &items)
            });
        });
    }

    /// A false `assume` ends the play even under `validate`, since the rules after it rely on it.
    pub fn assume_in_play(&mut self, assumption: &Assumption) {
        let error = breach_of(assumption);
        if !assumption.is_convention {
            self.unless_it_holds(assumption, |l| {
                l.trap_with_operands("false_assumption", &assumption.condition, error)
            });
        } else if self.mode == Mode::Generate {
            let error = error.at(assumption.condition.span, FALSE);
            self.unless_it_holds(assumption, |l| {
                l.ir.call_runtime("report_false_assumption", [], move |rt, []| {
                    rt.input.report_false_assumption(error.clone(), &[])
                });
            });
        }
    }

    /// Plays the game on an input that is being drawn or validated, if only that can test it. The
    /// play counts as one more step of the set-up.
    pub fn play_for_assumptions(&mut self) {
        if self.program.assumes_in_play(|_| true) {
            let step = self.program.setup.len();
            let plays =
                self.ir.call_infallible("begin_play", [], move |rt, []| rt.input.begin_play(step));
            self.when(plays, |l| l.statements(&l.program.run));
        }
    }

    fn unless_it_holds(&mut self, assumption: &Assumption, report: impl FnOnce(&mut Self)) {
        self.block(|l, holds| {
            l.scoped(|l| l.branch(&assumption.condition, true, holds));
            report(l);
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

fn breach_of(Assumption { message, is_convention, .. }: &Assumption) -> Diagnostic {
    let unusual = |text| Diagnostic::warning(UNUSUAL, format!("the input is unusual: {text}"));
    let invalid = |text| Diagnostic::error("false-assumption", format!("the input breaks {text}"));
    match (is_convention, message) {
        (true, Some(message)) => unusual(format!("in the judge's inputs, {message}")),
        (true, None) => unusual("it breaks a `usually` of the rules".into()),
        (false, Some(message)) => invalid(format!("the assumption that {message}")),
        (false, None) => invalid("an assumption".into()),
    }
}

fn with_failed_action(rt: &Runtime, error: Diagnostic) -> Diagnostic {
    if rt.input.failed_action == 0 {
        return error;
    }
    let (span, reason) = failure(rt, rt.input.failed_action);
    error.at(span, format!("the action of `after` fails here: {reason}"))
}
