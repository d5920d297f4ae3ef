//! Statements, and the actions that have a value.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Context, Exit, Pure};
use crate::diagnostic::Span;
use crate::program::{Block, Expr, ExprKind, Pattern, Stmt, StmtKind, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(in crate::check) fn block(&mut self, block: &'a ast::Block) -> Block {
        let mut out = Vec::with_capacity(block.statements.len());
        self.tasks.depth += 1;
        self.scoped(block.span, |checker| {
            block.statements.iter().for_each(|statement| checker.statement(statement, &mut out));
        });
        self.tasks.depth -= 1;
        out
    }

    /// Appends to `out` the statements that one becomes.
    pub(super) fn statement(&mut self, statement: &'a ast::Statement, out: &mut Block) {
        let span = statement.span;
        let kind = match &statement.kind {
            ast::StatementKind::Let { mutable, pattern, ty, value } => {
                self.local(pattern, ty.as_ref(), value, *mutable, out)
            }
            ast::StatementKind::Assign { target, operator, value } => {
                return self.assignment(target, *operator, value, span, out);
            }
            ast::StatementKind::When(condition) => {
                self.guards.insert(span);
                self.requirement(condition, None, span)
            }
            ast::StatementKind::Ensure(condition, message) => {
                self.requirement(condition, message.as_ref(), span)
            }
            ast::StatementKind::Answer(lines) => return self.answer(lines, span, out),
            ast::StatementKind::Assume(source) => self.assume_statement(source, span),
            ast::StatementKind::Try { body, otherwise } => {
                let body = self.in_context(self.catching(), |checker| checker.block(body));
                StmtKind::Try(
                    body,
                    otherwise.as_ref().map(|block| self.block(block)).unwrap_or_default(),
                )
            }
            ast::StatementKind::For { all, clauses, body } => {
                self.for_loop(clauses, body, *all, span)
            }
            ast::StatementKind::Together(body) => {
                let exit = Exit::Barred("`together`");
                let context = Context { exit, may_read_answer: false, ..self.scope.context };
                StmtKind::Together(self.in_context(context, |checker| checker.block(body)))
            }
            ast::StatementKind::MoveBy { piece, steps } => {
                return self.move_by(piece, steps, span, out);
            }
            ast::StatementKind::MoveTo { piece, cell } => StmtKind::MoveTo(
                self.acted_on(piece, "move a piece", span),
                self.expect(cell, &Type::Cell),
            ),
            ast::StatementKind::Turn { piece, to } => self.turn(piece, to, span),
            ast::StatementKind::Remove(pieces) => self.remove(pieces, span),
            ast::StatementKind::RemoveEvery(name) => {
                self.forbid_if_pure("remove pieces", span);
                let Some(kind) = self.kind_named(name) else { return };
                StmtKind::RemoveEvery(kind)
            }
            ast::StatementKind::Print(values) => self.print(values, span),
            ast::StatementKind::Break => self.jump(StmtKind::Break, "break", span),
            ast::StatementKind::Continue => self.jump(StmtKind::Continue, "continue", span),
            ast::StatementKind::Stop => {
                self.forbid_if_pure("`stop` the run", span);
                StmtKind::Stop
            }
            ast::StatementKind::Expr(source) => match &source.kind {
                ast::ExprKind::If(choice) => self.if_statement(choice),
                ast::ExprKind::Match { subject, arms } => {
                    return self.match_statement(subject, arms, out);
                }
                ast::ExprKind::Block(block) => return out.extend(self.block(block)),
                ast::ExprKind::EmptyBraces => return,
                _ => StmtKind::Do(
                    self.action(source, out).unwrap_or_else(|| self.call_statement(source)),
                ),
            },
        };
        out.push(Stmt::new(kind, span));
    }

    fn local(
        &mut self,
        pattern: &'a ast::Pattern,
        ty: Option<&'a ast::Type>,
        source: &'a ast::Expr,
        mutable: bool,
        out: &mut Block,
    ) -> StmtKind {
        let value = match ty.map(|ty| self.annotation(ty)) {
            Some(ty) => {
                let value = self.right_side(source, &ty, out);
                Expr { ty: ty.clone(), ..self.coerce(value, &ty) }
            }
            None if pattern.has_parts() => self.right_side(source, &Type::Unknown, out),
            None => self.action(source, out).unwrap_or_else(|| self.infer(source)),
        };
        let (pattern, value) = self.binding(pattern, value, mutable);
        StmtKind::Let(pattern, value)
    }

    /// Declares the names of a `let`'s pattern, and converts the value to what the pattern takes
    /// apart.
    pub(super) fn binding(
        &mut self,
        pattern: &'a ast::Pattern,
        value: Expr,
        mutable: bool,
    ) -> (Pattern, Expr) {
        let value = match pattern {
            ast::Pattern::Tuple(..) => value.unwrapped(),
            ast::Pattern::List(..) if value.ty.plain().item().is_some() => self.listed(value),
            ast::Pattern::Name(name) => {
                self.close_type(value, name, if mutable { "var" } else { "let" })
            }
            ast::Pattern::Ignore(_) | ast::Pattern::List(..) => value,
        };
        (self.pattern(pattern, &value.ty, mutable), value)
    }

    /// Checks the right side of an `=`. If that is an action, it is carried out in `before`, and
    /// the expression reads its result.
    pub(in crate::check) fn right_side(
        &mut self,
        source: &'a ast::Expr,
        hint: &Type,
        before: &mut Block,
    ) -> Expr {
        match self.action(source, before) {
            Some(action) => self.evaluate_once(action, before),
            None => self.value(source, hint),
        }
    }

    /// Checks a `repeat`, a `place`, a `push` or a `take from`. For anything else it does nothing,
    /// and gives `None`.
    fn action(&mut self, source: &'a ast::Expr, before: &mut Block) -> Option<Expr> {
        let span = source.span;
        Some(match &source.kind {
            ast::ExprKind::Repeat(repeat) => self.repeat(repeat, span),
            ast::ExprKind::Place(place) => {
                self.forbid_if_pure("place a piece", span);
                self.place(place, span)
            }
            ast::ExprKind::TakeFrom(list) => self.take_from(list, span, before),
            ast::ExprKind::Push { piece, by } => self.push(piece, by, span),
            _ => return None,
        })
    }

    fn call_statement(&mut self, source: &'a ast::Expr) -> Expr {
        let call = self.expression(source, &Type::Unknown);
        match (&call.ty, &call.kind) {
            (Type::Unknown, _) => {}
            (Type::Unit, ExprKind::Call(id, _)) => self
                .forbid_if_pure(&format!("call the rule `{}`", self.program[*id].name), call.span),
            (Type::Unit, _) => self.forbid_if_pure("change the board", call.span),
            _ => self.report(self.advisor().unused_value(source, &call)),
        }
        call
    }

    /// Checks a `when` or an `ensure`.
    fn requirement(
        &mut self,
        condition: &'a ast::Condition,
        message: Option<&ast::Expr>,
        span: Span,
    ) -> StmtKind {
        let help = "choose between values with `if ... else ...`, and give `none` where there is no answer";
        self.forbid_failure_if_pure(span, help);
        let help =
            "say in quotes what must hold, with no `{...}`: the values compared are shown too";
        let message = message.and_then(|message| self.plain_text(message, help));
        StmtKind::Require(self.condition(condition), message)
    }

    /// Refuses what may fail, in pure code where nothing would catch that.
    pub(super) fn forbid_failure_if_pure(&mut self, span: Span, help: &str) {
        if self.scope.context.pure.is_some_and(|pure| !pure.may_fail) {
            self.report(
                error("impure", span, "working out a value cannot fail, as a rule can").help(help),
            );
        }
    }

    /// The present context, with failures caught.
    pub(super) fn catching(&self) -> Context {
        let context = self.scope.context;
        let pure = context.pure.map(|pure| Pure { may_fail: true, ..pure });
        Context { pure, may_read_answer: false, ..context }
    }

    fn for_loop(
        &mut self,
        clauses: &'a ast::Clauses,
        body: &'a ast::Block,
        all: bool,
        span: Span,
    ) -> StmtKind {
        self.scoped(span, |checker| {
            let clauses = checker.clauses(clauses);
            let context = Context { exit: Exit::Loop, ..checker.scope.context };
            StmtKind::For {
                clauses,
                body: checker.in_context(context, |checker| checker.block(body)),
                all,
            }
        })
    }

    fn jump(&mut self, jump: StmtKind, word: &str, span: Span) -> StmtKind {
        match self.scope.context.exit {
            Exit::Loop => {}
            Exit::Nothing => {
                let help = "`when` ends a rule by failing it, and `stop` ends the run";
                self.report(
                    error(
                        "misplaced",
                        span,
                        format!("`{word}` is not inside a `for` or a `repeat`"),
                    )
                    .help(help),
                );
            }
            Exit::Barred(what) => {
                self.report(error("misplaced", span, format!("`{word}` cannot leave {what}")))
            }
        }
        jump
    }

    fn print(&mut self, sources: &'a [ast::Expr], span: Span) -> StmtKind {
        self.forbid_if_pure("print", span);
        let values = sources.iter().map(|source| {
            let value = self.operand(source, &Type::Unknown);
            if let ExprKind::Layer(id) = value.kind {
                self.require_data(&self.program[id].ty.clone(), "be printed", value.span);
            }
            self.definite(value, "be printed")
        });
        StmtKind::Print(values.collect())
    }
}
