//! Refuses failures that would undo work unasked, that nothing catches, or that never come.

use super::calls::Deed;
use super::{Judge, forms};
use crate::check::declare::keyword;
use crate::check::error;
use crate::diagnostic::{Diagnostic, Span};
use crate::program::{
    Body, Expr, ExprKind, Generator, Node, Program, Repeat, Resource, Stmt, StmtKind, Until,
};

/// Statements that fire or fail as one.
struct Attempt<'p> {
    /// Locals from this offset on are its own, so writing them undoes nothing.
    start: u32,
    /// What may have run so far.
    done: Vec<&'p Stmt>,
    /// How many of those are known to write nothing.
    harmless: usize,
}

/// What becomes of a failure.
#[derive(Clone, Copy)]
enum Fate {
    Caught,
    EndsRun,
    BreaksLoop,
}

impl<'p> Judge<'p> {
    pub(super) fn refuse_doomed(&mut self) {
        let program = self.program;
        self.attempt(&program.run, Fate::EndsRun);
        for function in &program.functions {
            match &function.body {
                Body::Rule(body) => self.attempt(body, Fate::Caught),
                Body::Priority(alternatives) => {
                    alternatives.iter().for_each(|it| self.attempt(&it.body, Fate::Caught))
                }
                Body::Plan(plan) => {
                    plan.steps.iter().for_each(|step| self.attempt(&step.body, Fate::Caught))
                }
                Body::Def(_) | Body::Search(_) | Body::Regions(_) => {}
            }
        }
        for step in &program.setup {
            forms::generators(step, &mut |_, generator| {
                if let Generator::Paint(body) = generator {
                    self.attempt(body, Fate::Caught);
                }
            });
        }
        super::everything(program, &mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::Try(body, _), .. })
            | Node::Expr(Expr { kind: ExprKind::After(_, body), .. }) => {
                self.attempt(body, Fate::Caught);
            }
            Node::Expr(Expr { kind: ExprKind::Repeat(repeat), span, .. }) => {
                self.attempt(&repeat.body, Fate::Caught);
                self.refuse_endless(repeat, *span);
            }
            _ => {}
        });
    }

    fn attempt(&mut self, body: &'p [Stmt], fate: Fate) {
        let start = body.iter().map(|stmt| stmt.span.start).min().unwrap_or(0);
        self.follow(body, fate, &mut Attempt { start, done: Vec::new(), harmless: 0 });
    }

    fn follow(&mut self, block: &'p [Stmt], fate: Fate, attempt: &mut Attempt<'p>) {
        let outer = attempt.done.len();
        for stmt in block {
            match &stmt.kind {
                StmtKind::Require(_) if self.guards.contains(&stmt.span) => {
                    self.guard(stmt.span, fate, attempt)
                }
                StmtKind::If(_, then, otherwise) => {
                    self.follow(then, fate, attempt);
                    self.follow(otherwise, fate, attempt);
                }
                StmtKind::For { body, all: false, .. } => {
                    self.follow(body, Fate::BreaksLoop, attempt)
                }
                StmtKind::For { body, .. } | StmtKind::Together(body) | StmtKind::Try(_, body) => {
                    self.follow(body, fate, attempt)
                }
                _ => {}
            }
            attempt.record(stmt);
        }
        attempt.done.truncate(outer);
        attempt.harmless = attempt.harmless.min(outer);
    }

    fn guard(&mut self, span: Span, fate: Fate, attempt: &mut Attempt<'p>) {
        let uncaught =
            |message: &str, help: &str| error("uncaught-failure", span, message).help(help);
        self.found.extend(match fate {
            Fate::EndsRun => Some(uncaught(
                "nothing catches this `when`, so it could only end the run with an error",
                "write `if`, or put it in a `try` or a `repeat`; `ensure` says that it must hold",
            )),
            Fate::BreaksLoop => Some(uncaught(
                "a failure in the body of a `for` is an error",
                "skip an item with `for x in xs if CONDITION`, or write `for all` to fail as a whole",
            )),
            Fate::Caught => attempt.first_write(self.program).map(|write| {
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
                    || Deed::Stop.cause(node, self.deeds).is_some();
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

impl<'p> Attempt<'p> {
    /// Notes what the statements after this one come after.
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
        while let Some(&stmt) = self.done.get(self.harmless) {
            let is_own = |resource: &Resource| matches!(resource, Resource::Local(id) if program[*id].span.start >= self.start);
            if !program.effects_of(std::slice::from_ref(stmt)).writes.iter().all(is_own) {
                return Some(stmt.span);
            }
            self.harmless += 1;
        }
        None
    }
}
