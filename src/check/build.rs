//! Constructors for the nodes of typed code.

use crate::builtins::Builtin;
use crate::diagnostic::Span;
use crate::program::{
    Aggregate, Block, Clause, Clauses, Comprehension, Expr, ExprKind, Pattern, Stmt, StmtKind, Type,
};

/// The longest text literal, in bytes, that may be copied to each place that needs it.
pub(super) const MAX_COPIED_TEXT: usize = 256;

impl Expr {
    pub(super) fn new(kind: ExprKind, ty: Type, span: Span) -> Self {
        Self { kind, ty, span }
    }

    pub(super) fn int(value: i64, span: Span) -> Self {
        Self::new(ExprKind::Int(value), Type::Int, span)
    }

    pub(super) fn bool(value: bool, span: Span) -> Self {
        Self::new(ExprKind::Int(value.into()), Type::Bool, span)
    }

    pub(super) fn text(text: impl Into<String>, span: Span) -> Self {
        Self::new(ExprKind::Text(text.into()), Type::Text, span)
    }

    /// An expression of type `bool`.
    pub(super) fn test(kind: ExprKind, span: Span) -> Self {
        Self::new(kind, Type::Bool, span)
    }

    pub(super) fn builtin(builtin: Builtin, arguments: Vec<Self>, ty: Type, span: Span) -> Self {
        Self::new(ExprKind::Builtin(builtin, arguments), ty, span)
    }

    pub(super) fn range(low: Self, high: Self, inclusive: bool, span: Span) -> Self {
        Self::new(ExprKind::Range(low.into(), high.into(), inclusive), Type::list(Type::Int), span)
    }

    /// `[item for clauses]`
    pub(super) fn list_of(item: Self, list: Vec<Clause>, span: Span) -> Self {
        let ty = Type::list(item.ty.clone());
        let comprehension = Comprehension { item, clauses: Clauses { list, by: Vec::new() } };
        Self::new(ExprKind::Aggregate(Aggregate::List, comprehension.into()), ty, span)
    }

    /// `[self]`
    pub(super) fn singleton_list(self) -> Self {
        let (ty, span) = (Type::list(self.ty.clone()), self.span);
        Self::new(ExprKind::Collection(vec![self]), ty, span)
    }

    /// Wraps this in another expression that has the same span.
    pub(super) fn inside(self, ty: Type, outer: impl FnOnce(Box<Self>) -> ExprKind) -> Self {
        let span = self.span;
        Self::new(outer(self.into()), ty, span)
    }

    pub(super) fn negated(self) -> Self {
        self.inside(Type::Bool, ExprKind::Not)
    }

    /// The test of whether this optional has a value.
    pub(super) fn exists(self) -> Self {
        self.inside(Type::Bool, |value| ExprKind::Present(Pattern::Ignore, value))
    }

    /// Whether this is the word `none`.
    pub(super) fn is_none(&self) -> bool {
        matches!(self.kind, ExprKind::None)
    }

    /// This value as an optional, unless it is one already.
    pub(super) fn wrapped(self) -> Self {
        match self.ty.clone() {
            Type::Optional(_) | Type::Unknown => self,
            ty => self.inside(ty.optional(), ExprKind::Wrap),
        }
    }

    /// The value of this optional, for which `none` is a run-time error. Any other value is
    /// unchanged.
    pub(super) fn unwrapped(self) -> Self {
        match self.ty.clone() {
            Type::Optional(ty) if *ty != Type::Unknown => {
                self.inside(Type::clone(&ty), ExprKind::Unwrap)
            }
            _ => self,
        }
    }

    /// A block that runs the statements and then gives this value.
    pub(super) fn preceded_by(self, statements: Block) -> Self {
        if statements.is_empty() || self.is_unknown() {
            return self;
        }
        let ty = self.ty.clone();
        self.inside(ty, |value| ExprKind::Block(statements, value))
    }

    pub(super) fn is_unknown(&self) -> bool {
        self.ty == Type::Unknown
    }
}

impl Stmt {
    pub(super) fn new(kind: StmtKind, span: Span) -> Self {
        Self { kind, span }
    }
}

/// Joins expressions by an associative operation, in a tree that stays shallow.
pub(super) fn balanced(mut items: Vec<Expr>, join: &impl Fn(Expr, Expr) -> Expr) -> Option<Expr> {
    if items.len() < 2 {
        return items.pop();
    }
    let later = items.split_off(items.len().div_ceil(2));
    Some(join(balanced(items, join)?, balanced(later, join)?))
}

pub(super) fn any_of(tests: Vec<Expr>) -> Option<Expr> {
    balanced(tests, &|left, right| {
        let span = left.span.to(right.span);
        Expr::test(ExprKind::Or(left.into(), right.into()), span)
    })
}
