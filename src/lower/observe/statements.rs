//! Decides which activity each statement is, and so what can be a step of a trace.

use std::sync::Arc;

use super::activities::ActivityStart;
use crate::diagnostic::Span;
use crate::ir::{Reg, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::context::Watch;
use crate::program::{
    Alternative, Body, Clauses, Expr, ExprKind, Node, Pattern, Resource, Stmt, StmtKind, Type,
};
use crate::runtime::observer::{Activity, Role, Signal};

impl Lowerer<'_> {
    /// Lowers statements, each as an activity if they are watched. Their locals stay in scope.
    pub fn observe_statements(&mut self, block: &[Stmt]) {
        if !self.cx.watch.on {
            return self.statements_in_scope(block);
        }
        // The checker may spell one statement out as several, which all have its span.
        for parts in block.chunk_by(|a, b| a.span == b.span && is_simple(a) && is_simple(b)) {
            self.at(parts[0].span, |l| match parts {
                [only] if !is_simple(only) => l.observe_compound(only),
                _ => l.observe_simple(parts),
            });
        }
    }

    fn observe_simple(&mut self, parts: &[Stmt]) {
        let in_run = self.cx.watch.in_run;
        let is_shown = |written: &Resource| in_run || !matches!(written, Resource::Local(_));
        let declares_variable = |stmt: &Stmt| match stmt.kind {
            StmtKind::Let(Pattern::Local(local), _) => self.program[local].mutable,
            _ => false,
        };
        let acts = self.program.effects_of(parts).writes.iter().any(is_shown)
            || in_run && parts.iter().any(declares_variable);
        let role = match parts.iter().any(|stmt| self.calls_rule(stmt)) {
            true => Role::Group,
            false if acts => Role::Action,
            false => Role::Statement,
        };
        let activity = self.activity(role, "", self.ir.span(), &[]);
        let depth = self.locals.depth();
        self.observed(Some(activity), |l| {
            l.statements_in_scope(parts);
            l.observe_declarations(depth);
        });
    }

    fn observe_compound(&mut self, stmt: &Stmt) {
        let role = match &stmt.kind {
            StmtKind::Require(condition, _) => {
                let activity = self.activity(Role::Statement, "", stmt.span, &[]);
                return self.observed(Some(activity), |l| l.require_with_reasons(condition));
            }
            StmtKind::Break | StmtKind::Continue => {
                (0..self.cx.watch.open).for_each(|_| self.signal(Signal::Succeed));
                None
            }
            StmtKind::Stop => {
                self.signal_variables();
                self.signal(Signal::Finish);
                None
            }
            StmtKind::If(..) | StmtKind::Try(..) => None,
            StmtKind::Together(_) => Some(Role::Together),
            _ => Some(self.role_of_loop(stmt)),
        };
        let activity = role.map(|role| self.activity(role, "", stmt.span, &[]));
        self.observed(activity, |l| l.statement(stmt));
    }

    /// A trace shows some loops as one step, as it does a statement that writes many cells. Any other
    /// is shown as a sequence of rounds.
    fn role_of_loop(&self, repetition: &Stmt) -> Role {
        let mut calls_rule = false;
        Node::Stmt(repetition).walk(&mut |node| {
            calls_rule |= matches!(node, Node::Stmt(stmt) if self.calls_rule(stmt));
        });
        let over_cells = matches!(&repetition.kind, StmtKind::For { clauses, .. }
            if clauses.sources().take(1).all(|source| *source.ty.item_type() == Type::Cell));
        let Watch { in_run, in_loop, .. } = self.cx.watch;
        match (calls_rule, over_cells) {
            (false, true) => Role::Statement,
            (false, false) if !in_run || in_loop => Role::Loop,
            _ => Role::Group,
        }
    }

    fn calls_rule(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Do(Expr { kind: ExprKind::Call(function, _), .. })
            if matches!(self.program[*function].body, Body::Rule(_) | Body::Priority(_)))
    }

    pub fn try_activity(&mut self) -> Option<ActivityStart> {
        self.cx.watch.on.then(|| self.activity(Role::Group, "", self.ir.span(), &[]))
    }

    pub fn alternative_activity(&mut self, alternative: &Alternative) -> Option<ActivityStart> {
        let Alternative { name, clauses, span, .. } = alternative;
        self.cx.watch.on.then(|| self.activity(Role::Alternative, name, *span, &clauses.locals()))
    }

    /// A register in which [`for_activity`](Self::for_activity) counts the passes, if they are
    /// watched.
    pub fn pass_counter(&self) -> Option<Reg> {
        self.cx.watch.on.then(|| self.ir.variable(0))
    }

    /// Lowers a `for`. If it has several sources, as in `for turn in 1..K for p in Player`, a round
    /// is an item of the first, and takes many passes.
    pub fn counting_rounds(&mut self, clauses: &Clauses, lower: impl FnOnce(&mut Self)) {
        let mut sources = clauses.sources();
        let first = sources.next().filter(|_| sources.next().is_some() && clauses.by.is_empty());
        let rounds = first.filter(|_| self.cx.watch.on).map(|it| (it.span, self.ir.variable(0)));
        self.watching(Watch { rounds, ..self.cx.watch }, lower);
    }

    /// Comes at each item of a source.
    pub fn count_round(&mut self, source: &Expr) {
        if let Some((_, rounds)) = self.cx.watch.rounds.filter(|it| it.0 == source.span) {
            self.ir.increase(rounds, 1);
        }
    }

    /// A pass is known by the loop's variables, or if it has none by its number.
    pub fn for_activity(
        &mut self,
        clauses: &Clauses,
        counter: Option<Reg>,
    ) -> Option<ActivityStart> {
        let (counter, span) = (counter?, self.ir.span());
        self.ir.increase(counter, 1);
        let mut activity = self.activity(Role::Pass, "", span, &clauses.locals());
        if activity.activity.bindings.is_empty() {
            return Some(numbered_pass(span, counter.into()));
        }
        activity.words.push(self.cx.watch.rounds.map_or(counter, |it| it.1).into());
        Some(activity)
    }

    /// The step in which a loop's counters get what its skipped laps add.
    pub fn gain_activity(&mut self) -> Option<ActivityStart> {
        let (name, span) = ("add up the skipped laps", self.ir.span());
        self.cx.watch.on.then(|| self.activity(Role::Action, name, span, &[]))
    }

    pub fn repeat_activity(&self, passes_before: Reg) -> Option<ActivityStart> {
        self.cx.watch.on.then(|| numbered_pass(self.ir.span(), self.ir.add(passes_before, 1)))
    }
}

fn numbered_pass(span: Span, number: Word) -> ActivityStart {
    let bindings = vec![("pass".into(), Type::Int)];
    let activity = Activity { role: Role::Pass, name: String::new(), span, bindings };
    ActivityStart { activity: Arc::new(activity), words: vec![number] }
}

/// Whether some statements only assign, so that nothing in them can fail or be noted. A `together`
/// may run them very often, and its parts are never steps, so they are then not watched.
fn only_assigns(block: &[Stmt]) -> bool {
    block.iter().all(|stmt| match &stmt.kind {
        StmtKind::Let(_, value) => !matches!(value.kind, ExprKind::Repeat(_)),
        StmtKind::Assign { .. } => true,
        StmtKind::For { body, .. } => only_assigns(body),
        StmtKind::If(_, then, otherwise) => only_assigns(then) && only_assigns(otherwise),
        _ => false,
    })
}

/// Whether a statement has no parts that a trace shows, and always goes on to the next.
fn is_simple(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::For { body, .. } => body.first().is_some_and(|first| first.span == stmt.span),
        StmtKind::Together(body) => only_assigns(body),
        StmtKind::Do(value) | StmtKind::Let(_, value) => !matches!(value.kind, ExprKind::Repeat(_)),
        StmtKind::Require(..)
        | StmtKind::If(..)
        | StmtKind::Try(..)
        | StmtKind::Break
        | StmtKind::Continue
        | StmtKind::Stop => false,
        _ => true,
    }
}
