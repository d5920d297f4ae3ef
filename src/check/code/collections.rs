//! Tuples, lists, sets, maps and ranges that are written out.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::types::AS_KEY;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_CHARACTER_RANGE;
use crate::program::{Expr, ExprKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn tuple(&mut self, members: &'a [ast::Expr], hint: &Type, span: Span) -> Expr {
        let hints: &[Type] = if let Type::Tuple(hints) = hint.plain() { hints } else { &[] };
        let members = members.iter().enumerate();
        let members = members
            .map(|(position, member)| {
                self.value(member, hints.get(position).unwrap_or(&Type::Unknown))
            })
            .collect();
        self.compound(members, span)
    }

    pub(super) fn compound(&mut self, members: Vec<Expr>, span: Span) -> Expr {
        if members.iter().any(Expr::is_unknown) {
            return self.unknown(span);
        }
        let ty = Type::Tuple(members.iter().map(|member| member.ty.clone()).collect());
        Expr::new(ExprKind::Compound(members), ty, span)
    }

    pub(super) fn list(&mut self, items: &'a [ast::Expr], hint: &Type, span: Span) -> Expr {
        if items.is_empty() && matches!(hint.plain(), Type::List(_)) {
            return Expr::new(ExprKind::Collection(Vec::new()), hint.plain().clone(), span);
        }
        let items = self.values_of_one_type(items, &item_hint(hint));
        self.collection(items, Type::list, span)
    }

    pub(super) fn set(&mut self, items: &'a [ast::Expr], hint: &Type, span: Span) -> Expr {
        if items.is_empty() && matches!(hint.plain(), Type::Set(_) | Type::Map(..)) {
            return Expr::new(ExprKind::Collection(Vec::new()), hint.plain().clone(), span);
        }
        let items = self.values_of_one_type(items, &item_hint(hint));
        let items = items.into_iter().map(|item| self.definite(item, AS_KEY)).collect();
        self.collection(items, |item| Type::Set(item.into()), span)
    }

    pub(super) fn map(
        &mut self,
        entries: &'a [(ast::Expr, ast::Expr)],
        hint: &Type,
        span: Span,
    ) -> Expr {
        let entries = entries.iter().map(|(key, value)| self.entry(key, value, hint)).collect();
        self.collection(entries, map_of, span)
    }

    /// Checks one entry of a map, as a (key, value) tuple. `hint` is for the whole map.
    pub(super) fn entry(&mut self, key: &'a ast::Expr, value: &'a ast::Expr, hint: &Type) -> Expr {
        let (key_hint, value_hint) = match hint.plain() {
            Type::Map(key, value) => (&**key, &**value),
            _ => (&Type::Unknown, &Type::Unknown),
        };
        let key = self.value(key, key_hint);
        let (key, value) = (self.definite(key, AS_KEY), self.value(value, value_hint));
        let span = key.span.to(value.span);
        self.compound(vec![key, value], span)
    }

    /// Checks values that should have one type. Without a hint, the first one's type is the hint
    /// for the others.
    pub(in crate::check) fn values_of_one_type(
        &mut self,
        sources: impl IntoIterator<Item = &'a ast::Expr>,
        hint: &Type,
    ) -> Vec<Expr> {
        let mut values: Vec<Expr> = Vec::new();
        for source in sources {
            let first = values.first().filter(|_| *hint == Type::Unknown);
            let value = self.value(source, first.map_or(hint, |first| &first.ty));
            values.push(value);
        }
        values
    }

    /// Makes a collection of the items. `of` gives its type from theirs.
    pub(in crate::check) fn collection(
        &mut self,
        items: Vec<Expr>,
        of: fn(Type) -> Type,
        span: Span,
    ) -> Expr {
        match self.unify(items, "items") {
            Some((items, item)) => Expr::new(ExprKind::Collection(items), of(item), span),
            None => self.unknown(span),
        }
    }

    /// Converts values to the join of their types, and gives that too. `None` means that there is
    /// an error. `what` names the values in its message.
    pub(in crate::check) fn unify(
        &mut self,
        values: Vec<Expr>,
        what: &str,
    ) -> Option<(Vec<Expr>, Type)> {
        if values.iter().any(Expr::is_unknown) {
            return None;
        }
        let mut ty = Type::Unknown;
        for value in &values {
            let Some(joined) = ty.join(&value.ty) else {
                let mistake =
                    Diagnostic::error("type-mismatch", format!("these {what} are not of one type"))
                        .at(
                            value.span,
                            format!("this is {}", self.program.describe_type(&value.ty)),
                        )
                        .at(
                            values[0].span,
                            format!("this is {}", self.program.describe_type(&values[0].ty)),
                        );
                self.report(match what {
                    "items" => mistake
                        .help("a tuple `(a, b)` or a record can hold values of different types"),
                    _ => mistake,
                });
                return None;
            };
            ty = joined;
        }
        Some((values.into_iter().map(|value| self.convert(value, &ty)).collect(), ty))
    }

    pub(in crate::check) fn range(
        &mut self,
        low: &'a ast::Expr,
        high: &'a ast::Expr,
        inclusive: bool,
        span: Span,
    ) -> Expr {
        let low = self.infer(low).unwrapped();
        if low.ty != Type::Text {
            let low = self.coerce(low, &Type::Int);
            let hint = if low.is_unknown() { Type::Unknown } else { Type::Int };
            return Expr::range(low, self.expect(high, &hint), inclusive, span);
        }
        let high = self.expect(high, &Type::Text);
        let mut ends = [0; 2];
        for (end, value) in ends.iter_mut().zip([&low, &high]) {
            let Some(ExprKind::Text(text)) =
                self.constant(value, "an end of a range of characters").map(|text| text.kind)
            else {
                return self.unknown(span);
            };
            let Ok(character) = text.parse::<char>() else {
                return self.refuse(error(
                    "bad-range",
                    value.span,
                    "an end of this range must be one character",
                ));
            };
            *end = u32::from(character);
        }
        let numbers = ends[0]..ends[1] + u32::from(inclusive);
        if numbers.len() > MAX_CHARACTER_RANGE {
            let message = format!("a range can hold at most {MAX_CHARACTER_RANGE} characters");
            return self.refuse(
                error("limit", span, message).help("compare instead: `LOW <= character <= HIGH`"),
            );
        }
        let characters =
            numbers.filter_map(char::from_u32).map(|character| Expr::text(character, span));
        Expr::new(ExprKind::Collection(characters.collect()), Type::list(Type::Text), span)
    }
}

/// What a hint for a collection says of its items.
pub(super) fn item_hint(hint: &Type) -> Type {
    match hint.plain() {
        Type::List(item) | Type::Set(item) => Type::clone(item),
        tile @ Type::Tile(_) => tile.clone(),
        _ => Type::Unknown,
    }
}

/// The type of a map with such (key, value) tuples.
pub(super) fn map_of(entry: Type) -> Type {
    match &entry {
        Type::Tuple(pair) => Type::Map(pair[0].clone().into(), pair[1].clone().into()),
        _ => Type::Unknown,
    }
}
