//! `take from`, which removes the first item of a list that can be assigned, and gives it.

use crate::check::Checker;
use crate::check::messages::error;
use crate::diagnostic::Span;
use crate::program::{Block, Expr, ExprKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn take_from(
        &mut self,
        source: &'a ast::Expr,
        span: Span,
        before: &mut Block,
    ) -> Expr {
        let list = self.target(source).unwrapped();
        let item = match &list.ty {
            Type::List(item) => Type::clone(item),
            Type::Unknown => return list,
            other => {
                let message = format!(
                    "`take from` needs a list, and this is {}",
                    self.program.describe_type(other)
                );
                let help = "keep the items in a list: `var supply = [item for item in ITEMS]`";
                return self.refuse(error("type-mismatch", list.span, message).help(help));
            }
        };
        let help = "`take from` fails if the list is empty, so put it in a `try` or a `repeat`";
        self.forbid_failure_if_pure(span, help);
        match self.assignable(list, before) {
            Some(place) => Expr::new(ExprKind::TakeFrom(place.into()), item, span),
            None => self.unknown(span),
        }
    }
}
