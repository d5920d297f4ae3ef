//! Collects the diagnostics, and holds back those that would only repeat or follow from another.

use foldhash::HashSet;

use crate::check::messages::needs_type;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_CHECK_ERRORS;

#[derive(Default)]
pub(in crate::check) struct Errors<'a> {
    diagnostics: Vec<Diagnostic>,
    has_syntax_error: bool,
    names_may_be_missing: bool,
    /// The unknown names that have been reported, so that each is reported once.
    unknown_names: HashSet<&'a str>,
    missing_world_reported: bool,
    /// The first expression that could not be given a type.
    first_untyped: Option<Span>,
}

impl<'a> Errors<'a> {
    pub fn report(&mut self, diagnostic: Diagnostic) {
        self.diagnostics.push(diagnostic);
    }

    pub fn count(&self) -> usize {
        self.diagnostics.len()
    }

    pub fn note_syntax_error(&mut self) {
        self.has_syntax_error = true;
    }

    /// Whether a syntax error has left a part of the file unread.
    pub fn has_syntax_error(&self) -> bool {
        self.has_syntax_error
    }

    pub fn note_missing_names(&mut self) {
        self.names_may_be_missing = true;
    }

    /// Whether an unread part of the file may declare names, or the world, that the checker lacks.
    pub fn names_may_be_missing(&self) -> bool {
        self.names_may_be_missing
    }

    pub fn note_untyped(&mut self, span: Span) {
        self.first_untyped.get_or_insert(span);
    }

    /// Is true at most once for each name, and never if a syntax error may explain it.
    pub fn should_report_unknown(&mut self, name: &'a str) -> bool {
        !self.names_may_be_missing
            && self.diagnostics.len() < MAX_CHECK_ERRORS
            && self.unknown_names.insert(name)
    }

    /// Is true at most once, and never if a syntax error may explain it.
    pub fn should_report_missing_world(&mut self) -> bool {
        !self.names_may_be_missing && !std::mem::replace(&mut self.missing_world_reported, true)
    }

    /// Says whether the whole file has been typed without an error. An expression that has no type
    /// is reported here, if no other error accounts for it.
    pub fn finish_typing(&mut self) -> bool {
        if self.has_syntax_error || self.diagnostics.iter().any(Diagnostic::is_error) {
            return false;
        }
        self.diagnostics.extend(self.first_untyped.map(needs_type));
        self.first_untyped.is_none()
    }

    /// The errors and then the warnings, each in the order of the file.
    pub fn into_sorted(self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics;
        diagnostics.sort_by_key(|found| {
            (!found.is_error(), found.details().labels.first().map(|label| label.span))
        });
        diagnostics.dedup();
        diagnostics.truncate(MAX_CHECK_ERRORS);
        diagnostics
    }
}
