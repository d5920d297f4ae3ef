//! The locals in sight, and what the code at hand is allowed to do.

use super::index::Referent;
use super::{Checker, error};
use crate::diagnostic::Span;
use crate::program::{
    Block, Expr, ExprKind, KindId, LocalId, Pattern, Stmt, StmtKind, Type, Variable,
};
use crate::syntax::ast;

/// The bytes of a text that may be copied to each place that needs it.
pub(super) const MAX_COPIED_TEXT: usize = 256;

#[derive(Default)]
pub(super) struct Scope<'a> {
    /// The innermost last.
    pub locals: Vec<(&'a str, LocalId)>,
    /// The piece whose fields can be named bare.
    pub piece: Option<KindId>,
    /// Whether its `number` can be too, as it can in `blocked`.
    pub sees_number: bool,
    pub context: Context,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Context {
    pub pure: Option<Pure>,
    pub exit: Exit,
    pub generating: bool,
}

/// Code that may change nothing but its own variables.
#[derive(Clone, Copy)]
pub(super) struct Pure {
    pub owner: Owner,
    /// Locals from this one on are its own.
    pub first_local: LocalId,
    /// Whether something within it would catch a failure here.
    pub may_fail: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Owner {
    Def,
    Value,
    SearchStep,
}

/// What a `break` would have to leave.
#[derive(Clone, Copy, Default)]
pub(super) enum Exit {
    #[default]
    Nothing,
    Loop,
    Barred(&'static str),
}

impl<'a> Checker<'a> {
    /// Forgets the locals that `code` declares. They can be named within `region`.
    pub(super) fn scoped<T>(&mut self, region: Span, code: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.locals.len();
        let result = code(self);
        if let Some(notes) = &mut self.notes {
            notes.regions.extend(self.scope.locals[outer..].iter().map(|&(_, id)| (id, region)));
        }
        self.scope.locals.truncate(outer);
        result
    }

    pub(super) fn in_context<T>(
        &mut self,
        context: Context,
        code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope.context, context);
        let result = code(self);
        self.scope.context = outer;
        result
    }

    pub(super) fn next_local(&self) -> LocalId {
        LocalId(self.program.locals.len() as u32)
    }

    pub(super) fn find_local(&self, name: &str) -> Option<LocalId> {
        self.scope.locals.iter().rev().find(|(known, _)| *known == name).map(|&(_, id)| id)
    }

    /// Makes a local that is not yet in sight.
    pub(super) fn new_local(&mut self, name: &ast::Name, ty: Type, mutable: bool) -> LocalId {
        let id = self.next_local();
        self.program.locals.push(Variable {
            name: name.text.clone(),
            ty,
            mutable,
            span: name.span,
        });
        self.note(name.span, Referent::Local(id));
        id
    }

    pub(super) fn bind(&mut self, name: &'a ast::Name, ty: Type, mutable: bool) -> LocalId {
        let id = self.new_local(name, ty, mutable);
        if name.text != "_" {
            self.scope.locals.push((&name.text, id));
        }
        id
    }

    /// A local with no name, and an expression that reads it.
    pub(super) fn temporary(&mut self, ty: Type, span: Span) -> (LocalId, Expr) {
        let id = self.next_local();
        self.program.locals.push(Variable { name: String::new(), ty, mutable: false, span });
        (id, self.read_local(id, span))
    }

    pub(super) fn read_local(&self, id: LocalId, span: Span) -> Expr {
        Expr::new(ExprKind::Local(id), self.program[id].ty.clone(), span)
    }

    /// Whether an expression is a short literal or a name whose value never changes.
    pub(super) fn is_fixed(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::None => true,
            ExprKind::Text(text) => text.len() <= MAX_COPIED_TEXT,
            ExprKind::Builtin(_, arguments) => arguments.is_empty(),
            ExprKind::Local(id) => !self.program[*id].mutable,
            ExprKind::Global(id) => !self.program[*id].mutable,
            _ => false,
        }
    }

    /// Works a value out once, in `before`, and gives an expression that may be copied.
    pub(super) fn hold(&mut self, value: Expr, before: &mut Block) -> Expr {
        if self.is_fixed(&value) {
            return value;
        }
        let (id, read) = self.temporary(value.ty.clone(), value.span);
        before.push(Stmt::new(StmtKind::Let(Pattern::Local(id), value), read.span));
        read
    }

    /// Declares the names of a pattern that takes a value of this type apart.
    pub(super) fn pattern(
        &mut self,
        pattern: &'a ast::Pattern,
        ty: &Type,
        mutable: bool,
    ) -> Pattern {
        match pattern {
            ast::Pattern::Ignore(_) => Pattern::Ignore,
            ast::Pattern::Name(name) => Pattern::Local(self.bind(name, ty.clone(), mutable)),
            ast::Pattern::Tuple(members, span) => {
                let types = self.parts(ty, members.len(), *span);
                let members = members.iter().zip(&types);
                Pattern::Tuple(
                    members.map(|(member, ty)| self.pattern(member, ty, mutable)).collect(),
                )
            }
            ast::Pattern::List(items, span) => {
                let ty = self.item_to_name(ty, *span);
                let items = items.iter().map(|item| self.pattern(item, &ty, mutable));
                Pattern::List(items.collect(), *span)
            }
        }
    }

    /// The type of each part of a list pattern.
    fn item_to_name(&mut self, ty: &Type, span: Span) -> Type {
        let help = match ty {
            Type::List(item) => return Type::clone(item),
            Type::Unknown => return Type::Unknown,
            Type::Tuple(_) | Type::Record(_) => "name its parts in parentheses: `(a, b)`",
            _ if ty.plain().item().is_some() => {
                "give it one name, and then write `let [a, b] = NAME`"
            }
            _ => "give it one name",
        };
        let message =
            format!("square brackets take a list apart, and this is {}", self.describe(ty));
        self.report(error("pattern-mismatch", span, message).help(help));
        Type::Unknown
    }

    /// The types of the `count` members of a tuple or a record.
    pub(super) fn parts(&mut self, ty: &Type, count: usize, span: Span) -> Vec<Type> {
        let types: Vec<Type> = match ty {
            Type::Tuple(members) => members.to_vec(),
            Type::Record(id) => {
                self.record_fields(*id, span).iter().map(|slot| slot.ty.clone()).collect()
            }
            _ => Vec::new(),
        };
        if types.len() == count {
            return types;
        }
        if *ty != Type::Unknown {
            let message = format!("{} cannot be taken apart into {count} names", self.describe(ty));
            let help = match ty {
                Type::Cell | Type::Dir => "give it one name, and read its `.row` and `.col`".into(),
                Type::List(_) => "name its items in square brackets: `[a, b]`".into(),
                _ if types.is_empty() => "only a tuple or a record has parts".into(),
                _ => {
                    format!("it has {} parts; write `_` for one that you do not need", types.len())
                }
            };
            self.report(error("pattern-mismatch", span, message).help(help));
        }
        vec![Type::Unknown; count]
    }

    /// Refuses an action in code that may only compute.
    pub(super) fn acts(&mut self, action: &str, span: Span) {
        let Some(pure) = self.scope.context.pure else { return };
        let (owner, help) = match pure.owner {
            Owner::Def => (
                "a `def`",
                "a `def` only works out a value; make this a `rule`, or ask what would happen with `VALUE after ACTION`",
            ),
            Owner::Value => ("a block that gives a value", "do this in a statement of its own"),
            Owner::SearchStep => (
                "a step of a search",
                "a step changes only what the search carries; a `plan` can search over changes to the board",
            ),
        };
        self.report(error("impure", span, format!("{owner} cannot {action}")).help(help));
    }
}
