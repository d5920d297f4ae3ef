//! Arithmetic, comparisons, `in`, `is` and `??`.

use crate::builtins::{self, Builtin, Role};
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent};
use crate::diagnostic::Span;
use crate::program::{Block, Comparison, Expr, ExprKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn negation(&mut self, operand: &'a ast::Expr, span: Span) -> Expr {
        let operand = self.infer(operand).unwrapped();
        match (&operand.kind, &operand.ty) {
            (_, Type::Unknown) => operand,
            (ExprKind::Int(value), Type::Int) if *value != i64::MIN => Expr::int(-value, span),
            (_, Type::Int) => Expr::builtin(Builtin::Negate, vec![operand], Type::Int, span),
            (_, Type::Dir) => Expr::builtin(Builtin::DirNegate, vec![operand], Type::Dir, span),
            (_, ty) => {
                let mistake = error(
                    "type-mismatch",
                    span,
                    format!("{} has no opposite", self.program.describe_type(ty)),
                );
                self.refuse(match ty {
                    Type::Cell => {
                        mistake.help("to put cells in reverse order, write `by -c.row, -c.col`")
                    }
                    Type::Bool => mistake.help("write `not`"),
                    _ => mistake,
                })
            }
        }
    }

    pub(super) fn binary(
        &mut self,
        operator: ast::BinaryOperator,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        hint: &Type,
        span: Span,
    ) -> Expr {
        match operator {
            ast::BinaryOperator::And => {
                Expr::test(ExprKind::And(self.test(left).into(), self.test(right).into()), span)
            }
            ast::BinaryOperator::Or => {
                Expr::test(ExprKind::Or(self.test(left).into(), self.test(right).into()), span)
            }
            ast::BinaryOperator::In => self.membership(left, right, span),
            ast::BinaryOperator::NotIn => self.membership(left, right, span).negated(),
            ast::BinaryOperator::Fallback => self.fallback(left, right, hint, span),
            _ => {
                let left = self.value(left, hint);
                let right = self.value(right, &left.ty);
                self.operation(operator, left, right, span)
            }
        }
    }

    /// Applies an operator of arithmetic.
    pub(super) fn operation(
        &mut self,
        operator: ast::BinaryOperator,
        left: Expr,
        right: Expr,
        span: Span,
    ) -> Expr {
        let on_ints = match operator {
            ast::BinaryOperator::Add => Builtin::Add,
            ast::BinaryOperator::Subtract => Builtin::Subtract,
            ast::BinaryOperator::Multiply => Builtin::Multiply,
            ast::BinaryOperator::Divide => Builtin::Divide,
            ast::BinaryOperator::Remainder => Builtin::Remainder,
            _ => Builtin::Power,
        };
        let (left, right) = (left.unwrapped(), right.unwrapped());
        let operands = match (&left.ty, &right.ty) {
            (Type::Int, Type::Int) => {
                return Expr::builtin(on_ints, vec![left, right], Type::Int, span);
            }
            (Type::Unknown, _) | (_, Type::Unknown) => return self.unknown(span),
            (Type::Int, Type::Dir | Type::List(_) | Type::Text) if on_ints == Builtin::Multiply => {
                vec![right, left]
            }
            _ => vec![left, right],
        };
        let sign = on_ints.entry().name;
        match self.overload(builtins::lookup(Role::Infix, sign), operands, &[], span) {
            Ok((_, value)) => value,
            Err(operands) => {
                self.refuse(self.advisor().no_operator(sign, &operands[0], &operands[1], span))
            }
        }
    }

    /// Checks a chain such as `a < b <= c`, in which `b` is evaluated once.
    pub(super) fn comparisons(
        &mut self,
        first: &'a ast::Expr,
        links: &'a [(ast::Comparison, ast::Expr)],
    ) -> Expr {
        let mut left = self.infer(first);
        let mut tests = Vec::with_capacity(links.len());
        for (position, (comparison, right)) in links.iter().enumerate() {
            let (mut right, mut before) = (self.value(right, &left.ty), Vec::new());
            let comparison = translate(*comparison);
            if position + 1 == links.len() {
                let last = self.compare(comparison, left, right);
                return tests.into_iter().rev().fold(
                    last,
                    |later, (before, test): (Block, Expr)| {
                        let span = test.span.to(later.span);
                        Expr::test(ExprKind::And(test.into(), later.into()), span)
                            .preceded_by(before)
                    },
                );
            }
            right = self.evaluate_once(right, &mut before);
            tests.push((before, self.compare(comparison, left, right.clone())));
            left = right;
        }
        left
    }

    pub(super) fn compare(&mut self, comparison: Comparison, left: Expr, right: Expr) -> Expr {
        let span = left.span.to(right.span);
        if left.is_unknown() || right.is_unknown() {
            return self.unknown(span);
        }
        let (left, right) = match comparison {
            Comparison::Equal | Comparison::NotEqual if left.is_none() || right.is_none() => {
                let present = self.presence(if left.is_none() { right } else { left }, span);
                return if comparison == Comparison::Equal { present.negated() } else { present };
            }
            Comparison::Equal | Comparison::NotEqual => {
                self.require_data(&left.ty, "be compared", left.span);
                (left, right)
            }
            _ if matches!(left.ty.plain(), Type::Set(_) | Type::Map(..)) => {
                let help = "`all(x in b for x in a)` tells whether one holds the other";
                return self.refuse(
                    error("type-mismatch", span, "sets and maps have no order").help(help),
                );
            }
            _ => (self.definite(left, "be put in order"), self.definite(right, "be put in order")),
        };
        let joined = match (left.ty.plain(), right.ty.plain()) {
            (Type::Piece(Some(one)), Type::Piece(Some(other))) if one != other => None,
            _ => left.ty.join(&right.ty),
        };
        let Some(ty) = joined else {
            return self.refuse(self.advisor().incomparable(&left, &right));
        };
        let (left, right) = (self.convert(left, &ty), self.convert(right, &ty));
        Expr::test(ExprKind::Compare(comparison, left.into(), right.into()), span)
    }

    /// The test `value != none`.
    fn presence(&mut self, value: Expr, span: Span) -> Expr {
        if value.ty.is_optional() {
            return Expr { span, ..value.exists() };
        }
        let mistake = error(
            "not-optional",
            value.span,
            format!("this is {}, and never `none`", self.program.describe_type(&value.ty)),
        );
        self.refuse(match value.ty {
            Type::Piece(_) => mistake.help("`.placed` tells whether a piece is on the board"),
            Type::Cell => mistake.help("`c in world` tells whether a cell exists"),
            Type::Reach => {
                mistake.help("a search without a `goal` always has a result; test `c in REACH`")
            }
            _ => mistake,
        })
    }

    fn membership(&mut self, item: &'a ast::Expr, whole: &'a ast::Expr, span: Span) -> Expr {
        // The name of a tile may be ambiguous, so the collection is checked first to give it a
        // hint.
        if let Some((_, Entity::Tile(..))) = self.named_entity(item) {
            let whole = self.infer(whole);
            let item = self.value(item, &whole.ty);
            return self.contained(item, whole, span);
        }
        let item = self.infer(item);
        let hint = Type::list(item.ty.plain().clone());
        let whole = self.endless_world(whole).unwrap_or_else(|| self.value(whole, &hint));
        self.contained(item, whole, span)
    }

    pub(super) fn contained(&mut self, item: Expr, whole: Expr, span: Span) -> Expr {
        let mut whole = whole.unwrapped();
        let ty = match &whole.ty {
            _ if item.is_unknown() || whole.is_unknown() => return self.unknown(span),
            Type::Map(key, _) => Type::clone(key),
            ty => match ty.item() {
                Some(item) => item,
                None => return self.refuse(self.advisor().not_a_list(&whole)),
            },
        };
        if let (Type::Piece(None), Type::List(_), Type::Piece(Some(_))) =
            (item.ty.plain(), &whole.ty, &ty)
        {
            whole = self.convert(whole, &Type::list(Type::Piece(None)));
            return self.contained(item, whole, span);
        }
        self.require_data(&ty, "be compared", item.span);
        let item = self.coerce(item, &ty);
        Expr::test(ExprKind::In(item.into(), whole.into()), span)
    }

    fn fallback(
        &mut self,
        left: &'a ast::Expr,
        right: &'a ast::Expr,
        hint: &Type,
        span: Span,
    ) -> Expr {
        let left = self.value(left, hint);
        let right = self.value(right, left.ty.plain());
        if left.is_unknown() || right.is_unknown() {
            return self.unknown(span);
        }
        if !left.ty.is_optional() {
            let message =
                format!("this is {}, and never `none`", self.program.describe_type(&left.ty));
            let help = match left.kind {
                ExprKind::Builtin(Builtin::Add | Builtin::Subtract | Builtin::Multiply, _) => {
                    "arithmetic comes before `??`: write `a + (b ?? 0)`, or use `if let`"
                }
                _ => "leave out `??` and what follows it",
            };
            return self.refuse(error("not-optional", left.span, message).help(help));
        }
        let Some(ty) = left.ty.plain().join(&right.ty) else {
            return self.refuse(self.advisor().mismatch(&right, left.ty.plain()));
        };
        let (left, right) = (self.convert(left, &ty.clone().optional()), self.convert(right, &ty));
        Expr::new(ExprKind::Fallback(left.into(), right.into()), ty, span)
    }

    pub(super) fn is(
        &mut self,
        value: &'a ast::Expr,
        negated: bool,
        name: &'a ast::Name,
        span: Span,
    ) -> Expr {
        let value = self.infer(value);
        let test = self.is_a(value, name, span);
        if negated { test.negated() } else { test }
    }

    /// The test of whether a tile is of a variant, or a piece of a kind.
    pub(super) fn is_a(&mut self, value: Expr, name: &'a ast::Name, span: Span) -> Expr {
        match self.names.entity(&name.text) {
            Some(Entity::Tile(..)) => {
                let Some((tiles, variant)) = self.tile_named(name, &value.ty) else {
                    return self.unknown(span);
                };
                let tile = self.coerce(value, &Type::Tile(tiles));
                Expr::test(ExprKind::IsVariant(tile.into(), tiles, variant), span)
            }
            Some(entity @ Entity::Kind(kind)) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                let piece = self.piece(value);
                Expr::test(ExprKind::IsKind(piece.into(), kind), span)
            }
            Some(Entity::Unreadable) => self.unknown(span),
            None if self.scope.find(&name.text).is_none()
                && builtins::lookup(Role::Constant, &name.text.to_lowercase()).next().is_none() =>
            {
                self.unknown_name(name, Expected::Value)
            }
            _ => {
                let message = "`is` takes the name of a tile or of a kind of piece";
                let text = if name.text == "None" { "none" } else { &name.text };
                self.refuse(
                    error("type-mismatch", name.span, message)
                        .help(format!("compare with `== {text}` or `!= {text}`")),
                )
            }
        }
    }

    /// Requires a value to be a piece, and keeps what is known of its kind.
    pub(super) fn piece(&mut self, value: Expr) -> Expr {
        match value.ty.plain() {
            Type::Piece(_) => value.unwrapped(),
            _ => self.coerce(value, &Type::Piece(None)),
        }
    }
}

fn translate(comparison: ast::Comparison) -> Comparison {
    match comparison {
        ast::Comparison::Equal => Comparison::Equal,
        ast::Comparison::NotEqual => Comparison::NotEqual,
        ast::Comparison::Less => Comparison::Less,
        ast::Comparison::LessOrEqual => Comparison::LessOrEqual,
        ast::Comparison::Greater => Comparison::Greater,
        ast::Comparison::GreaterOrEqual => Comparison::GreaterOrEqual,
    }
}
