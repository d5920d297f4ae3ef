//! `repeat`, and the clauses that say when it ends.

use crate::check::Checker;
use crate::check::messages::error;
use crate::check::state::{Context, Entity, Exit};
use crate::diagnostic::Span;
use crate::program::{Expr, ExprKind, Likeness, Repeat, Type, Until};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(super) fn repeat(&mut self, source: &'a ast::Repeat, span: Span) -> Expr {
        // `repeat n times { f() }` reads as a body `n`, and a count that is a set.
        if let ast::Until::Times(ast::Expr { kind: ast::ExprKind::Set(_), .. }) = source.until {
            let message = "the count of a `repeat` comes after its body";
            let help = "write `repeat { ... } times N`";
            return self.refuse(error("count-before-body", source.body.span, message).help(help));
        }
        let context = Context { exit: Exit::Loop, ..self.catching() };
        let body = self.in_context(context, |checker| checker.block(&source.body));
        let (until, limit) = match &source.until {
            ast::Until::Failure => (Until::Failure, source.within.as_ref()),
            ast::Until::Stable => (Until::Stable, source.within.as_ref()),
            ast::Until::Condition(test) if self.is_repeated(test, &source.body) => {
                (Until::Repeated(self.likeness(source)), source.within.as_ref())
            }
            ast::Until::Condition(test) => (Until::Holds(self.test(test)), source.within.as_ref()),
            ast::Until::Times(count) => (Until::Times(self.likeness(source)), Some(count)),
        };
        self.refuse_stray_clauses(source, &until);
        let within = limit.map(|limit| self.expect(limit, &Type::Int));
        let may_run_out = within.is_some() && !matches!(until, Until::Failure | Until::Times(_));
        let ty = if may_run_out { Type::Int.optional() } else { Type::Int };
        Expr::new(ExprKind::Repeat(Repeat { body, until, within }.into()), ty, span)
    }

    /// Whether the test of an `until` is the word `repeated`, and the file has no value of that
    /// name. A local of the body counts: the test cannot see it, but it is surely what was meant.
    fn is_repeated(&self, test: &ast::Expr, body: &ast::Block) -> bool {
        const WORD: &str = "repeated";
        let declares_it = |statement: &ast::Statement| {
            matches!(&statement.kind, ast::StatementKind::Let { pattern: ast::Pattern::Name(name), .. }
                if name.text == WORD)
        };
        let mut own_fields = self.scope.piece.iter().flat_map(|kind| &self.program[*kind].fields);
        matches!(&test.kind, ast::ExprKind::Name(name) if name.text == WORD)
            && !own_fields.any(|field| field.name == WORD)
            && self.scope.find(WORD).is_none()
            && !matches!(self.names.entity(WORD), Some(Entity::Global(_) | Entity::Unreadable))
            && !body.statements.iter().any(declares_it)
    }

    fn refuse_stray_clauses(&mut self, source: &ast::Repeat, until: &Until) {
        if let (Until::Times(_), Some(limit)) = (until, &source.within) {
            let message = "a `repeat` cannot have both `times` and `within`";
            let help = "`times` is a limit already: keep the one that you mean";
            self.report(error("misplaced", limit.span, message).help(help));
        }
        let clauses = [("alike", &source.alike), ("adding", &source.adding)];
        if until.likeness().is_none()
            && let Some((word, [first, ..])) =
                clauses.into_iter().map(|(word, it)| (word, &it[..])).find(|(_, it)| !it.is_empty())
        {
            let message = format!("`{word}` is for a `repeat` that looks for a cycle");
            let help = format!(
                "write `repeat S times N {word} ...` or `repeat S until repeated {word} ...`"
            );
            self.report(error("misplaced", first.span, message).help(help));
        }
    }

    fn likeness(&mut self, source: &'a ast::Repeat) -> Likeness {
        Likeness {
            keys: source.alike.iter().map(|key| self.alike_key(key)).collect(),
            adding: source.adding.iter().map(|variable| self.counter(variable)).collect(),
        }
    }

    fn alike_key(&mut self, source: &'a ast::Expr) -> Expr {
        let key = self.operand(source, &Type::Unknown);
        let ty = match key.kind {
            ExprKind::Layer(layer) => self.program[layer].ty.clone(),
            _ => key.ty.clone(),
        };
        self.require_data(&ty, "be a key of `alike`", key.span);
        if self.program.holds_pieces(&ty, None) {
            let message = "a piece cannot be a key of `alike`, since it is itself wherever it goes";
            let help = "name what matters of it, such as its `.at`, its `.facing` or its `.number`";
            self.report(error("type-mismatch", key.span, message).help(help));
        }
        key
    }

    fn counter(&mut self, source: &'a ast::Expr) -> Expr {
        let counter = self.infer(source);
        let is_variable = match counter.kind {
            ExprKind::Local(local) => self.program[local].mutable,
            ExprKind::Global(global) => self.program[global].mutable,
            _ => false,
        };
        if counter.is_unknown() || is_variable && counter.ty == Type::Int {
            return counter;
        }
        let message = "`adding` takes the names of `var`s of type `int`";
        let help = "keep what adds up from lap to lap in a variable, such as `var score = 0`";
        self.refuse(error("type-mismatch", counter.span, message).help(help))
    }
}
