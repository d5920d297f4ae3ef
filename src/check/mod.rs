//! From the syntax tree of a rules file to its typed program, with every mistake that can be found
//! without running it. All sugar is spelt out here.
//!
//! The phases are, in order:
//!
//! 1. `declare` gives each top-level name an id, and resolves the types that are written out.
//! 2. `declarations` types each declaration, and `code` the statements and expressions in it. They
//!    go through `demand`, which checks a declaration as soon as another needs it.
//! 3. `analysis` checks the typed program as a whole, and puts its set-up in order.
//!
//! The first two are methods of [`Checker`], since they call each other as the syntax nests. Start
//! with `code/expressions.rs`. No other module knows the checker: `state` has the tables that it
//! keeps, `advice` and `index` read those to write messages and to serve the editor, and `types`,
//! `build` and `messages` are plain functions.

mod advice;
mod analysis;
mod build;
mod code;
mod declarations;
mod declare;
mod demand;
mod index;
mod messages;
mod state;
#[cfg(test)]
mod tests;
mod types;

use foldhash::HashSet;

use self::advice::{Advisor, Expected};
pub(crate) use self::analysis::reads_of_step;
pub(crate) use self::index::{Index, Symbol, SymbolKind};
use self::index::{IndexBuilder, Mentions};
use self::state::{Errors, Inference, Inputs, Names, Scope, Sources, Tasks};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{Expr, ExprKind, Program, Setup, Type};
use crate::syntax::ast;

#[derive(Debug)]
pub(crate) struct Checked {
    /// Is fit to run only if neither parsing nor checking found an error.
    pub program: Program,
    pub diagnostics: Vec<Diagnostic>,
    /// Is empty unless [`check_for_editor`] made it.
    pub index: Index,
}

pub(crate) fn check(file: &ast::File) -> Checked {
    run_passes(file, false, None)
}

/// Checks a file as if the limits and assumptions of this group of its `tests` were the input's.
pub(crate) fn check_for_group(file: &ast::File, group: usize) -> Checked {
    run_passes(file, false, Some(group))
}

/// Checks a file, and records what each name in it stands for.
pub(crate) fn check_for_editor(file: &ast::File) -> Checked {
    run_passes(file, true, None)
}

/// Checks the file again for as long as [`Inference`] has open types to settle.
fn run_passes(file: &ast::File, wants_index: bool, group: Option<usize>) -> Checked {
    let mut inference = Inference::default();
    loop {
        let mentions = Mentions::new(wants_index);
        let mut checker = Checker { inference, mentions, group, ..Checker::default() };
        checker.declare(file);
        checker.define(file);
        if !checker.inference.needs_another_pass() {
            return checker.finish();
        }
        inference = checker.inference.next_pass();
    }
}

#[derive(Default)]
struct Checker<'a> {
    program: Program,
    /// The steps of set-up other than the input's, in the order in which they were checked.
    setup: Vec<Setup>,
    /// The statements that say `when` rather than `ensure`, which the program does not tell apart.
    guards: HashSet<Span>,
    /// The first `board()` that names no layer. Its layer is known only once the input is complete.
    bare_board: Option<Span>,
    /// The group of tests whose limits and assumptions are to hold.
    group: Option<usize>,
    errors: Errors<'a>,
    names: Names<'a>,
    sources: Sources<'a>,
    inputs: Inputs<'a>,
    scope: Scope<'a>,
    tasks: Tasks,
    inference: Inference,
    mentions: Mentions,
}

impl<'a> Checker<'a> {
    fn finish(self) -> Checked {
        // Only the first layer can be the board's without having been read from a grid.
        let first_layer = self.program.layers.first().zip(self.bare_board);
        let unprintable =
            first_layer.and_then(|(it, span)| self.not_data(&it.ty, "be printed", span));
        let Self { mut program, mut errors, names, sources, setup, guards, .. } = self;
        let index = IndexBuilder { program: &program, names: &names, sources: &sources }
            .build(self.mentions);
        if errors.finish_typing() {
            let (input, declared) = (self.inputs.into_steps(), sources.functions.len());
            let found =
                analysis::analyze(&mut program, analysis::Parts { input, setup, guards, declared });
            let unprintable =
                unprintable.filter(|_| program.board_layer().is_some_and(|it| it.index() == 0));
            found.into_iter().chain(unprintable).for_each(|diagnostic| errors.report(diagnostic));
        }
        Checked { program, diagnostics: errors.into_sorted(), index }
    }

    fn advisor(&self) -> Advisor<'_> {
        let Self { program, names, sources, inputs, scope, .. } = self;
        Advisor { program, names, sources, inputs, scope }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.errors.report(diagnostic);
    }

    /// Reports a mistake, and gives an expression to stand in its place.
    fn refuse(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.details().labels.first().map(|label| label.span);
        self.report(diagnostic);
        self.unknown(span.unwrap_or_default())
    }

    /// The stand-in for an expression that has a mistake. Its type fits everywhere, so one mistake
    /// does not cause further errors.
    fn unknown(&mut self, span: Span) -> Expr {
        self.errors.note_untyped(span);
        Expr::new(ExprKind::None, Type::Unknown, span)
    }

    /// Reports a name that stands for nothing of the expected sort.
    fn report_unknown(&mut self, name: &'a ast::Name, expected: Expected) {
        if self.errors.should_report_unknown(&name.text) {
            self.report(self.advisor().unknown_name(name, expected));
        }
    }

    /// As [`Self::report_unknown`], and gives an expression to stand in the name's place.
    fn unknown_name(&mut self, name: &'a ast::Name, expected: Expected) -> Expr {
        self.report_unknown(name, expected);
        self.unknown(name.span)
    }
}
