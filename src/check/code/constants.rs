//! Works out the values that must be known before any input is read.

use crate::builtins::{Builtin, FOREVER};
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::Task;
use crate::program::{Code, Expr, ExprKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Folds an expression to a literal, a built-in constant, or a range or list of those, if it
    /// can.
    pub(in crate::check) fn fold(&mut self, expr: &Expr) -> Option<Expr> {
        let kind = match &expr.kind {
            ExprKind::Int(_) | ExprKind::Text(_) => expr.kind.clone(),
            ExprKind::Global(id) => {
                self.demand(Task::Global(*id), expr.span);
                self.sources.constants.get(id)?.kind.clone()
            }
            ExprKind::Builtin(
                Builtin::Case | Builtin::Part | Builtin::World | Builtin::Given | Builtin::Board,
                _,
            ) => return None,
            ExprKind::Builtin(Builtin::Forever, _) => ExprKind::Int(FOREVER),
            ExprKind::Builtin(_, arguments) if arguments.is_empty() => expr.kind.clone(),
            ExprKind::Builtin(builtin, arguments) => {
                ExprKind::Int(self.arithmetic(*builtin, arguments)?)
            }
            ExprKind::Range(low, high, inclusive) => {
                ExprKind::Range(self.fold(low)?.into(), self.fold(high)?.into(), *inclusive)
            }
            ExprKind::Collection(items) if matches!(&expr.ty, Type::List(item) if !matches!(**item, Type::List(_))) => {
                ExprKind::Collection(
                    items.iter().map(|item| self.fold(item)).collect::<Option<_>>()?,
                )
            }
            _ => return None,
        };
        Some(Expr::new(kind, expr.ty.clone(), expr.span))
    }

    pub(in crate::check) fn fold_int(&mut self, expr: &Expr) -> Option<i64> {
        match self.fold(expr)?.kind {
            ExprKind::Int(value) => Some(value),
            _ => None,
        }
    }

    /// The text of a literal that holds no value in braces.
    pub(in crate::check) fn plain_text(
        &mut self,
        source: &ast::Expr,
        help: &str,
    ) -> Option<String> {
        let ast::ExprKind::Text(text) = &source.kind else {
            self.report(error("not-constant", source.span, "expected plain text").help(help));
            return None;
        };
        Some(text.clone())
    }

    fn arithmetic(&mut self, builtin: Builtin, arguments: &[Expr]) -> Option<i64> {
        let operation: fn(i64, i64) -> Option<i64> = match builtin {
            Builtin::Negate => return self.fold_int(&arguments[0])?.checked_neg(),
            Builtin::Add => i64::checked_add,
            Builtin::Subtract => i64::checked_sub,
            Builtin::Multiply => i64::checked_mul,
            Builtin::Divide => |a, b| (b > 0).then(|| a.div_euclid(b)),
            Builtin::Power => |a, b| a.checked_pow(b.try_into().ok()?),
            _ => return None,
        };
        operation(self.fold_int(&arguments[0])?, self.fold_int(&arguments[1])?)
    }

    /// Folds a value, and refuses one that is not constant. `what` names it in the message.
    pub(in crate::check) fn constant(&mut self, value: &Expr, what: &str) -> Option<Expr> {
        let folded = self.fold(value);
        if folded.is_none() && !value.is_unknown() {
            let help = "write it out; it is needed before the input is read";
            self.report(
                error("not-constant", value.span, format!("{what} must be a constant")).help(help),
            );
        }
        folded
    }

    pub(in crate::check) fn constant_int(
        &mut self,
        source: &'a ast::Expr,
        what: &str,
        limits: std::ops::RangeInclusive<i64>,
    ) -> Option<i64> {
        let value = self.expect(source, &Type::Int);
        match self.constant(&value, what)?.kind {
            ExprKind::Int(value) if limits.contains(&value) => Some(value),
            _ => {
                let message = format!("{what} must be from {} to {}", limits.start(), limits.end());
                self.report(error("limit", source.span, message));
                None
            }
        }
    }

    /// Checks a code, which is a constant number or text that stands for something in the input.
    pub(in crate::check) fn code(&mut self, source: &'a ast::Expr) -> Option<Code> {
        let value = self.infer(source);
        match (self.constant(&value, "a code")?.kind, &value.ty) {
            (ExprKind::Int(number), Type::Int) => return Some(Code::Int(number)),
            (ExprKind::Text(text), _) if text.is_empty() => {
                self.report(error("bad-code", value.span, "a code cannot be empty"));
            }
            (ExprKind::Text(text), _) => return Some(Code::Text(text)),
            _ => {
                let message = format!(
                    "a code is a number or quoted text, not {}",
                    self.program.describe_type(&value.ty)
                );
                self.report(error("bad-code", value.span, message));
            }
        }
        None
    }

    /// Checks a constant side of a square cell, and gives it in quarter turns clockwise from north.
    pub(in crate::check) fn constant_side(&mut self, source: &'a ast::Expr) -> Option<u8> {
        let value = self.expect(source, &Type::Dir);
        let side = self.constant(&value, "this direction")?;
        let found = side_number(&side);
        if found.is_none() {
            self.report(error(
                "bad-direction",
                value.span,
                "expected `north`, `east`, `south` or `west`",
            ));
        }
        found
    }
}

fn side_number(side: &Expr) -> Option<u8> {
    match side.kind {
        ExprKind::Builtin(Builtin::North, _) => Some(0),
        ExprKind::Builtin(Builtin::East, _) => Some(1),
        ExprKind::Builtin(Builtin::South, _) => Some(2),
        ExprKind::Builtin(Builtin::West, _) => Some(3),
        _ => None,
    }
}
