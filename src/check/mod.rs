//! From the tree of a rules file to its typed program, with every mistake that can be seen early.
//!
//! `declare` gives each top-level name an id, `code` and `declarations` type what the names stand
//! for, each when `demand` first needs it, and `analysis` judges the program as a whole.

mod advice;
mod analysis;
mod build;
mod code;
mod declarations;
mod declare;
mod demand;
mod index;
mod inference;
mod scope;
#[cfg(test)]
mod tests;
mod types;

use foldhash::{HashMap, HashSet};

pub(crate) use self::analysis::reads_of_step;
use self::declarations::Inputs;
use self::declare::{Declared, Sources};
use self::demand::Tasks;
use self::index::Notes;
pub(crate) use self::index::{Index, Symbol, SymbolKind};
use self::inference::Inference;
use self::scope::Scope;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_CHECK_ERRORS;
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
    passes(file, false)
}

/// Checks a file, and records what each name in it stands for.
pub(crate) fn check_for_editor(file: &ast::File) -> Checked {
    passes(file, true)
}

fn passes(file: &ast::File, indexed: bool) -> Checked {
    let mut inference = Inference::default();
    loop {
        let notes = indexed.then(Notes::default);
        let mut checker = Checker { inference, notes, ..Checker::default() };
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
    diagnostics: Vec<Diagnostic>,
    names: HashMap<&'a str, Declared<'a>>,
    sources: Sources<'a>,
    inputs: Inputs<'a>,
    tasks: Tasks,
    inference: Inference,
    scope: Scope<'a>,
    /// The steps of set-up other than the input's, in the order of the file.
    setup: Vec<Setup>,
    /// The statements that say `when` rather than `ensure`.
    guards: HashSet<Span>,
    /// Whether a syntax error has left a part of the file unread.
    incomplete: bool,
    /// Whether that part may have declared names that nothing else tells of.
    names_missing: bool,
    /// The unknown names that have been reported, so that each is reported once.
    unknown: HashSet<&'a str>,
    /// Whether the lack of a world has been reported.
    world_missed: bool,
    /// The first expression that could not be given a type.
    untyped: Option<Span>,
    notes: Option<Notes>,
}

impl Checker<'_> {
    fn finish(mut self) -> Checked {
        let mut sound = !self.incomplete && !self.diagnostics.iter().any(Diagnostic::is_error);
        if let Some(span) = self.untyped.filter(|_| sound) {
            self.report(advice::needs_type(span));
            sound = false;
        }
        let index = self.index();
        if sound {
            let input = self.inputs.into_steps();
            let declared = self.sources.functions.len();
            let parts = analysis::Parts { input, setup: self.setup, guards: self.guards, declared };
            let found = analysis::analyze(&mut self.program, parts);
            self.diagnostics.extend(found);
        }
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by_key(|found| {
            (!found.is_error(), found.details().labels.first().map(|label| label.span))
        });
        diagnostics.dedup();
        diagnostics.truncate(MAX_CHECK_ERRORS);
        Checked { program: self.program, diagnostics, index }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    /// Reports a mistake, and gives an expression to stand in its place.
    fn refuse(&mut self, diagnostic: Diagnostic) -> Expr {
        let span = diagnostic.details().labels.first().map(|label| label.span);
        self.report(diagnostic);
        self.unknown(span.unwrap_or_default())
    }

    /// Stands for an expression that holds a mistake. It fits everywhere, so nothing more is said.
    fn unknown(&mut self, span: Span) -> Expr {
        self.untyped.get_or_insert(span);
        Expr::new(ExprKind::None, Type::Unknown, span)
    }
}

/// An error with one bare label.
fn error(code: &'static str, span: Span, message: impl Into<String>) -> Diagnostic {
    Diagnostic::error(code, message).at(span, "")
}
