//! Refuses a `when` that would undo earlier changes or that nothing catches, and a `repeat` that
//! can never end.

use super::call_graph::RestrictedAction;
use super::{Analyzer, traversal};
use crate::check::messages::{error, keyword};
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Body, Expr, ExprKind, Generator, Node, Program, Repeat, Resource, Stmt, StmtKind, Until,
};

/// A block that succeeds or is undone as a whole, while it is being checked.
struct Transaction<'p> {
    /// Where the block starts in the file. Locals declared after that are its own, so a write to
    /// one need not be undone.
    start: u32,
    /// The statements that may have run before the one being checked.
    done: Vec<&'p Stmt>,
    /// How many of those, from the first, are known to write nothing but its own locals.
    read_only: usize,
}

/// What becomes of a failure.
#[derive(Clone, Copy)]
enum OnFailure {
    /// The transaction is undone, and the run goes on.
    Caught,
    EndsRun,
    /// It is in the body of a plain `for`, where a failure is an error.
    BreaksLoop,
}

impl<'p> Analyzer<'p> {
    pub(super) fn check_failures(&mut self) {
        let program = self.program;
        self.check_transaction(&program.run, OnFailure::EndsRun);
        program.accept.iter().for_each(|body| self.check_transaction(body, OnFailure::EndsRun));
        for function in &program.functions {
            match &function.body {
                Body::Rule(body) => self.check_transaction(body, OnFailure::Caught),
                Body::Priority(alternatives) => alternatives
                    .iter()
                    .for_each(|it| self.check_transaction(&it.body, OnFailure::Caught)),
                Body::Plan(plan) => plan
                    .steps
                    .iter()
                    .for_each(|step| self.check_transaction(&step.body, OnFailure::Caught)),
                Body::Def(_) | Body::Search(_) | Body::Regions(_) => {}
            }
        }
        for step in &program.setup {
            traversal::generators(step, &mut |_, generator| {
                if let Generator::Paint(body) = generator {
                    self.check_transaction(body, OnFailure::Caught);
                }
            });
        }
        traversal::everything(program, &mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Try(body, _), .. })
            | Node::Expr(Expr { kind: ExprKind::After(_, body), .. }) => {
                self.check_transaction(body, OnFailure::Caught);
            }
            Node::Expr(Expr { kind: ExprKind::Repeat(repeat), span, .. }) => {
                self.check_transaction(&repeat.body, OnFailure::Caught);
                self.refuse_endless(repeat, *span);
            }
            _ => {}
        });
    }

    fn check_transaction(&mut self, body: &'p [Stmt], on_failure: OnFailure) {
        let start = body.iter().map(|stmt| stmt.span.start).min().unwrap_or(0);
        self.check_block(
            body,
            on_failure,
            &mut Transaction { start, done: Vec::new(), read_only: 0 },
        );
    }

    fn check_block(
        &mut self,
        block: &'p [Stmt],
        on_failure: OnFailure,
        transaction: &mut Transaction<'p>,
    ) {
        let outer = transaction.done.len();
        for stmt in block {
            match &stmt.kind {
                StmtKind::Require(..) if self.guards.contains(&stmt.span) => {
                    self.check_guard(stmt.span, on_failure, transaction)
                }
                StmtKind::If(_, then, otherwise) => {
                    self.check_block(then, on_failure, transaction);
                    self.check_block(otherwise, on_failure, transaction);
                }
                StmtKind::For { body, all: false, .. } => {
                    self.check_block(body, OnFailure::BreaksLoop, transaction)
                }
                StmtKind::For { body, .. } | StmtKind::Together(body) | StmtKind::Try(_, body) => {
                    self.check_block(body, on_failure, transaction)
                }
                _ => {}
            }
            transaction.record(stmt);
        }
        transaction.done.truncate(outer);
        transaction.read_only = transaction.read_only.min(outer);
    }

    fn check_guard(
        &mut self,
        span: Span,
        on_failure: OnFailure,
        transaction: &mut Transaction<'p>,
    ) {
        let uncaught =
            |message: &str, help: &str| error("uncaught-failure", span, message).help(help);
        self.found.extend(match on_failure {
            OnFailure::EndsRun => Some(uncaught(
                "nothing catches this `when`, so it could only end the run with an error",
                "write `if`, or put it in a `try` or a `repeat`; `ensure` says that it must hold",
            )),
            OnFailure::BreaksLoop => Some(uncaught(
                "a failure in the body of a `for` is an error",
                "skip an item with `for x in xs if CONDITION`, or write `for all` to fail as a whole",
            )),
            OnFailure::Caught => transaction.first_write(self.program).map(|write| {
                Diagnostic::error("when-after-write", "this `when` comes after a change, which it would undo")
                    .at(span, "if this fails")
                    .at(write, "this is undone")
                    .help("move the `when` up, or write `ensure` if you mean the undo, or `if` to keep the change")
            }),
        });
    }

    fn refuse_endless(&mut self, repeat: &'p Repeat, span: Span) {
        if !matches!(repeat.until, Until::Failure) || repeat.within.is_some() {
            return;
        }
        let mut ends = false;
        for stmt in &repeat.body {
            Node::Stmt(stmt).walk(&mut |node| {
                ends |= matches!(node, Node::Stmt(Stmt { kind: StmtKind::Break, .. }))
                    || RestrictedAction::Stop.site(node, self.actions).is_some();
            });
        }
        if !ends && !self.program.effects_of(&repeat.body).may_fail {
            let help = "give it a `when` or a `break`, or write `repeat ... until CONDITION` or `repeat until stable ...`";
            self.found.push(
                error(
                    "endless",
                    keyword(span, "repeat"),
                    "this `repeat` never ends, since its body cannot fail",
                )
                .help(help),
            );
        }
    }
}

impl<'p> Transaction<'p> {
    /// Adds a statement to those that may have run, leaving out the branches of an `if` that jump
    /// away.
    fn record(&mut self, stmt: &'p Stmt) {
        let StmtKind::If(_, then, otherwise) = &stmt.kind else { return self.done.push(stmt) };
        for branch in [then, otherwise] {
            if !matches!(
                branch.last(),
                Some(Stmt { kind: StmtKind::Break | StmtKind::Continue | StmtKind::Stop, .. })
            ) {
                branch.iter().for_each(|stmt| self.record(stmt));
            }
        }
    }

    fn first_write(&mut self, program: &Program) -> Option<Span> {
        while let Some(&stmt) = self.done.get(self.read_only) {
            let is_own = |resource: &Resource| matches!(resource, Resource::Local(id) if program[*id].span.start >= self.start);
            if !program.effects_of(std::slice::from_ref(stmt)).writes.iter().all(is_own) {
                return Some(stmt.span);
            }
            self.read_only += 1;
        }
        None
    }
}
