//! Tests an `assume`, and says which items of the input a false one is about.

use super::roles::each_form;
use super::{failure, item_of, named_of};
use crate::diagnostic::Diagnostic;
use crate::ir::Word;
use crate::lower::{Lowerer, Mode};
use crate::program::{Build, Expr, FormKind, Named, Program, Resource, Setup, Target};
use crate::runtime::Runtime;

/// The most items of the input that a false assumption points at.
const ITEMS_SHOWN: usize = 2;

impl Lowerer<'_> {
    pub(super) fn assume(&mut self, step: &Setup, condition: &Expr, message: Option<&str>) {
        let effects = self.program.effects_of_expr(condition);
        // One that plays the rules would take as long as the run itself.
        if effects.supposes && self.mode != Mode::Generate {
            return;
        }
        let message = match message {
            Some(message) => format!("the input breaks the assumption that {message}"),
            None => "the input breaks an assumption".into(),
        };
        let error =
            Diagnostic::error("false-assumption", message).at(condition.span, "this does not hold");
        let items = items_read(self.program, step, effects.reads);
        self.labelled(|l, holds| {
            l.scoped(|l| l.branch(condition, true, holds));
            l.host([], move |rt, []| {
                let error = with_failed_action(rt, error.clone());
                rt.input.report_false_assumption(error, &items)
            });
        });
    }

    /// Leaves the cause with which the action of an `after` failed, or 0, for a false assumption
    /// to name. Only code that draws or validates tests an assumption that has an `after`.
    pub(in crate::lower) fn note_failed_action(&mut self, cause: Word) {
        if self.mode == Mode::Generate {
            self.act([cause], |rt, [cause]| rt.input.failed_action = cause);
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

/// The last few items before a step that give what it reads, by number and name.
fn items_read(program: &Program, step: &Setup, mut reads: Vec<Resource>) -> Vec<(usize, String)> {
    let earlier: Vec<&Setup> =
        program.setup.iter().take_while(|it| !std::ptr::eq(*it, step)).collect();
    for step in earlier.iter().rev() {
        if let Setup::Init(global, value) = step
            && reads.contains(&Resource::Global(*global))
        {
            reads.extend(program.effects_of_expr(value).reads);
        }
    }
    let items = earlier.into_iter().filter_map(item_of).filter_map(named_of).enumerate();
    let mut read: Vec<_> = items.filter(|(_, item)| gives_any(item, &reads)).collect();
    read.drain(..read.len().saturating_sub(ITEMS_SHOWN));
    read.into_iter().rev().map(|(index, item)| (index, item.name.clone())).collect()
}

fn gives_any(item: &Named, reads: &[Resource]) -> bool {
    let has_pieces = |kind| {
        reads
            .iter()
            .any(|it| matches!(*it, Resource::Pieces(of) | Resource::Field(of, _) if of == kind))
    };
    let mut gives =
        matches!(item.target, Target::Global(it) if reads.contains(&Resource::Global(it)));
    each_form(&item.form, &mut |form| {
        gives |= match &form.kind {
            FormKind::Record { build: Build::Piece(placement, _), .. } => {
                has_pieces(placement.kind)
            }
            FormKind::Grid(grid) => {
                reads.contains(&Resource::Layer(grid.layer))
                    || grid.placing.iter().any(|placing| has_pieces(placing.placement.kind))
            }
            _ => false,
        };
    });
    gives
}
