//! Declares locals and temporaries, and tracks the context that code is checked in.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::build::MAX_COPIED_TEXT;
use crate::check::messages::error;
use crate::check::state::{Context, PureKind, Referent};
use crate::diagnostic::Span;
use crate::program::{Block, Expr, ExprKind, LocalId, Pattern, Stmt, StmtKind, Type, Variable};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    /// Runs `code`, and then takes the locals that it declared out of scope. For the editor,
    /// `region` is where they can be named.
    pub(in crate::check) fn scoped<T>(
        &mut self,
        region: Span,
        code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = self.scope.locals().len();
        let result = code(self);
        self.mentions.add_scope(&self.scope.locals()[outer..], region);
        self.scope.truncate(outer);
        result
    }

    pub(in crate::check) fn in_context<T>(
        &mut self,
        context: Context,
        code: impl FnOnce(&mut Self) -> T,
    ) -> T {
        let outer = std::mem::replace(&mut self.scope.context, context);
        let result = code(self);
        self.scope.context = outer;
        result
    }

    /// The id that the next local will get.
    pub(in crate::check) fn next_local(&self) -> LocalId {
        LocalId(self.program.locals.len() as u32)
    }

    /// Makes a local without bringing it into scope.
    pub(in crate::check) fn new_local(
        &mut self,
        name: &ast::Name,
        ty: Type,
        mutable: bool,
    ) -> LocalId {
        let id = self.next_local();
        self.program.locals.push(Variable {
            name: name.text.clone(),
            ty,
            mutable,
            span: name.span,
        });
        self.mentions.add(name.span, Referent::Local(id));
        id
    }

    /// Makes a local and brings it into scope.
    pub(in crate::check) fn bind(
        &mut self,
        name: &'a ast::Name,
        ty: Type,
        mutable: bool,
    ) -> LocalId {
        let id = self.new_local(name, ty, mutable);
        if name.text != "_" {
            self.scope.push(&name.text, id);
        }
        id
    }

    /// A local with no name, and an expression that reads it.
    pub(in crate::check) fn temporary(&mut self, ty: Type, span: Span) -> (LocalId, Expr) {
        let id = self.next_local();
        self.program.locals.push(Variable { name: String::new(), ty, mutable: false, span });
        (id, self.read_local(id, span))
    }

    pub(in crate::check) fn read_local(&self, id: LocalId, span: Span) -> Expr {
        Expr::new(ExprKind::Local(id), self.program[id].ty.clone(), span)
    }

    /// Whether an expression may be evaluated any number of times: it is a short literal, or a name
    /// whose value never changes.
    pub(in crate::check) fn is_copyable(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Int(_) | ExprKind::None => true,
            ExprKind::Text(text) => text.len() <= MAX_COPIED_TEXT,
            ExprKind::Builtin(Builtin::Board, _) => false,
            ExprKind::Builtin(_, arguments) => arguments.is_empty(),
            ExprKind::Local(id) => !self.program[*id].mutable,
            ExprKind::Global(id) => !self.program[*id].mutable,
            _ => false,
        }
    }

    /// Adds to `before` a `let` of a temporary for the value, and gives an expression that reads it
    /// and may be copied. A value that may be copied already is given back as it is.
    pub(in crate::check) fn evaluate_once(&mut self, value: Expr, before: &mut Block) -> Expr {
        if self.is_copyable(&value) {
            return value;
        }
        let (id, read) = self.temporary(value.ty.clone(), value.span);
        before.push(Stmt::new(StmtKind::Let(Pattern::Local(id), value), read.span));
        read
    }

    /// Refuses an action if the code is pure. `action` completes the sentence "a `def` cannot ...".
    pub(in crate::check) fn forbid_if_pure(&mut self, action: &str, span: Span) {
        let Some(pure) = self.scope.context.pure else { return };
        let (owner, help) = match pure.owner {
            PureKind::Def => (
                "a `def`",
                "a `def` only works out a value; make this a `rule`, or ask what would happen with `VALUE after ACTION`",
            ),
            PureKind::Value => ("a block that gives a value", "do this in a statement of its own"),
            PureKind::SearchStep => (
                "a step of a search",
                "a step changes only what the search carries; a `plan` can search over changes to the board",
            ),
        };
        self.report(error("impure", span, format!("{owner} cannot {action}")).help(help));
    }
}
