//! `assume` and `usually`, at the top level and as statements.

use crate::check::Checker;
use crate::check::messages::{error, keyword};
use crate::diagnostic::Span;
use crate::program::{Assumption, StmtKind};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(in crate::check) fn assumption(&mut self, source: &'a ast::Assumption) -> Assumption {
        let condition = self.test(&source.condition);
        let help = "say in quotes what is assumed, with no `{...}`; join two conditions with `and`";
        let message = source.message.as_ref().and_then(|message| self.plain_text(message, help));
        Assumption { condition, message, is_convention: source.is_convention }
    }

    /// Pure code may be skipped or worked out once for many uses, so it cannot hold a guarantee.
    pub(super) fn assume_statement(&mut self, source: &'a ast::Assumption, span: Span) -> StmtKind {
        let word = if source.is_convention { "usually" } else { "assume" };
        let message = if self.scope.context.generating {
            Some((
                format!("`{word}` in a generator would say nothing of an input from a file"),
                "write `ensure` to draw again, or state the guarantee at the top level",
            ))
        } else {
            self.scope.context.pure.map(|_| {
                (
                    format!("`{word}` cannot stand in code that only works out a value"),
                    "state it in the rule that uses the value, in `run`, or at the top level",
                )
            })
        };
        if let Some((message, help)) = message {
            self.report(error("misplaced", keyword(span, word), message).help(help));
        }
        StmtKind::Assume(self.assumption(source).into())
    }
}
