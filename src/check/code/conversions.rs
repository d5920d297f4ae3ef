//! Makes the implicit conversions explicit in the typed code.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::messages::error;
use crate::check::types::item_of;
use crate::program::{
    Aggregate, Clause, Clauses, Comprehension, Expr, ExprKind, KindId, Pattern, Stmt, StmtKind,
    Type,
};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Checks an expression where a value of this type is needed.
    pub(in crate::check) fn expect(&mut self, source: &'a ast::Expr, ty: &Type) -> Expr {
        let value = self.value(source, ty);
        self.coerce(value, ty)
    }

    /// Converts a value to a type, or reports that it cannot be.
    pub(in crate::check) fn coerce(&mut self, value: Expr, ty: &Type) -> Expr {
        if value.ty.fits(ty) {
            return self.convert(value, ty);
        }
        self.refuse(self.advisor().mismatch(&value, ty))
    }

    /// Converts a value whose type is known to fit `ty`.
    pub(in crate::check) fn convert(&mut self, value: Expr, ty: &Type) -> Expr {
        if value.ty == *ty || value.is_unknown() || *ty == Type::Unknown {
            return value;
        }
        let value = match self.convert_parts(value, ty) {
            Ok(converted) => return converted,
            Err(value) => value,
        };
        let span = value.span;
        match (value.ty.clone(), ty) {
            (Type::Optional(from), Type::Optional(_)) => {
                let (local, inner) = self.temporary(Type::clone(&from), span);
                let body = self.convert(inner, ty).into();
                value.inside(ty.clone(), |subject| ExprKind::Chain { subject, local, body })
            }
            (Type::Optional(from), _) => {
                self.convert(value.inside(Type::clone(&from), ExprKind::Unwrap), ty)
            }
            (_, Type::Optional(to)) => self.convert(value, to).wrapped(),
            (Type::Piece(None), Type::Piece(Some(kind))) => self.narrow(value, *kind),
            (Type::Piece(_), _) => recast(value, ty.clone()),
            (Type::Tuple(members), _) => {
                let (locals, reads): (Vec<_>, _) =
                    members.iter().map(|member| self.temporary(member.clone(), span)).unzip();
                let pattern = Pattern::Tuple(locals.into_iter().map(Pattern::Local).collect());
                let rebuilt = Expr::new(ExprKind::Compound(reads), value.ty.clone(), span);
                self.convert(rebuilt, ty)
                    .preceded_by(vec![Stmt::new(StmtKind::Let(pattern, value), span)])
            }
            (Type::List(_), _) | (_, Type::Set(_) | Type::Map(..)) => {
                let list = self.listed(value);
                let mut comprehension = self.each_of(list);
                comprehension.item = self.convert(comprehension.item, &item_of(ty));
                let aggregate = match ty {
                    Type::Set(_) => Aggregate::Set,
                    Type::Map(..) => Aggregate::Map,
                    _ => Aggregate::List,
                };
                Expr::new(ExprKind::Aggregate(aggregate, comprehension.into()), ty.clone(), span)
            }
            _ => {
                let list = self.listed(value);
                self.convert(list, ty)
            }
        }
    }

    /// Converts a literal, a comprehension or the like by converting its parts, so that nothing is
    /// built twice. Any other value is given back as the error.
    fn convert_parts(&mut self, value: Expr, ty: &Type) -> Result<Expr, Expr> {
        let Expr { kind, ty: from, span } = value;
        let alike = std::mem::discriminant(&from) == std::mem::discriminant(ty);
        let kind = match (kind, ty) {
            (kind @ ExprKind::NoMatch(_), _) | (kind @ ExprKind::None, Type::Optional(_)) => kind,
            (ExprKind::Wrap(inner), _) => return Ok(self.convert(*inner, ty)),
            (ExprKind::If(condition, then, otherwise), _) if from.has_hole() => {
                let (then, otherwise) = (self.convert(*then, ty), self.convert(*otherwise, ty));
                ExprKind::If(condition, then.into(), otherwise.into())
            }
            (ExprKind::Block(statements, last), _) if from.has_hole() => {
                ExprKind::Block(statements, self.convert(*last, ty).into())
            }
            (ExprKind::Compound(members), Type::Tuple(types)) => {
                let members = members.into_iter().zip(types.iter());
                ExprKind::Compound(members.map(|(member, ty)| self.convert(member, ty)).collect())
            }
            (ExprKind::Collection(items), Type::List(_) | Type::Set(_) | Type::Map(..))
                if alike || items.is_empty() =>
            {
                let ty = item_of(ty);
                ExprKind::Collection(
                    items.into_iter().map(|item| self.convert(item, &ty)).collect(),
                )
            }
            (
                ExprKind::Aggregate(
                    aggregate @ (Aggregate::List | Aggregate::Set | Aggregate::Map),
                    mut comprehension,
                ),
                _,
            ) if alike => {
                comprehension.item = self.convert(comprehension.item, &item_of(ty));
                ExprKind::Aggregate(aggregate, comprehension)
            }
            (ExprKind::Builtin(builtin @ (Builtin::Concat | Builtin::Repeated), arguments), _)
                if alike =>
            {
                let converted = arguments.into_iter().map(|argument| match argument.ty {
                    Type::List(_) => self.convert(argument, ty),
                    _ => argument,
                });
                ExprKind::Builtin(builtin, converted.collect())
            }
            (kind, _) => return Err(Expr::new(kind, from, span)),
        };
        Ok(Expr::new(kind, ty.clone(), span))
    }

    /// Casts a piece of any kind to this kind. If it is of another, that is a run-time error.
    fn narrow(&mut self, piece: Expr, kind: KindId) -> Expr {
        let (span, ty, mut before) = (piece.span, Type::Piece(Some(kind)), Vec::new());
        let piece = self.evaluate_once(piece, &mut before);
        let test = Expr::test(ExprKind::IsKind(piece.clone().into(), kind), span);
        let other = Expr::new(ExprKind::None, ty.clone().optional(), span);
        let narrowed = recast(piece, ty.clone()).wrapped();
        let choice = ExprKind::If(test.into(), narrowed.into(), other.into());
        Expr::new(choice, ty.optional(), span).unwrapped().preceded_by(before)
    }

    /// The items of anything that a loop can go through, as a list.
    pub(in crate::check) fn listed(&mut self, value: Expr) -> Expr {
        let value = value.unwrapped();
        match (&value.ty, value.ty.item()) {
            (Type::List(_) | Type::Unknown, _) => value,
            (_, Some(item)) => value.inside(Type::list(item), ExprKind::ToList),
            (_, None) => self.refuse(self.advisor().not_a_list(&value)),
        }
    }

    /// The comprehension `x for x in list`.
    pub(in crate::check) fn each_of(&mut self, list: Expr) -> Comprehension {
        let (local, item) = self.temporary(item_of(&list.ty), list.span);
        let list = vec![Clause::For(Pattern::Local(local), list)];
        Comprehension { item, clauses: Clauses { list, by: Vec::new() } }
    }

    /// Checks a list of `item`s, for which a single one may stand.
    pub(in crate::check) fn one_or_many(&mut self, source: &'a ast::Expr, item: Type) -> Expr {
        let list = Type::list(item.clone());
        let value = self.value(source, &list);
        if *value.ty.plain() == item {
            value.unwrapped().singleton_list()
        } else {
            self.coerce(value, &list)
        }
    }

    /// Unwraps every optional in a value, so that it can be ordered, printed or be a key. `usage`
    /// says which, and completes "`none` cannot ...".
    pub(in crate::check) fn definite(&mut self, value: Expr, usage: &str) -> Expr {
        if matches!(value.ty, Type::Int | Type::Cell | Type::Text) {
            return value;
        }
        if value.ty == Type::Unknown.optional() {
            return self.refuse(error(
                "type-mismatch",
                value.span,
                format!("`none` cannot {usage}"),
            ));
        }
        self.require_data(&value.ty, usage, value.span);
        let ty = match value.ty.definite() {
            Type::World => Type::list(Type::Cell),
            ty => ty,
        };
        self.convert(value, &ty)
    }

    /// Makes a condition of a bool, or of an optional, which then holds if it has a value. An
    /// optional number or collection is refused, since 0 or empty might be meant as false.
    pub(in crate::check) fn truth(&mut self, value: Expr) -> Expr {
        // `true after ACTION` can only ask whether the action would fire.
        let asks_if_fires = matches!(&value.kind, ExprKind::After(asked, _)
            if matches!(&asked.kind, ExprKind::Wrap(truth) if matches!(truth.kind, ExprKind::Int(1))));
        match (&value.ty, value.ty.plain()) {
            _ if asks_if_fires => value.exists(),
            (Type::Unknown, _) | (_, Type::Bool) => value.unwrapped(),
            (
                Type::Optional(_),
                Type::Piece(_)
                | Type::Cell
                | Type::Route
                | Type::Outcome(..)
                | Type::Area
                | Type::Dir
                | Type::Record(_)
                | Type::Tuple(_),
            ) => value.exists(),
            _ => self.refuse(self.advisor().not_a_condition(&value)),
        }
    }
}

/// Changes only the static type of a piece, by wrapping it in an empty block.
fn recast(piece: Expr, ty: Type) -> Expr {
    piece.inside(ty, |piece| ExprKind::Block(Vec::new(), piece))
}
