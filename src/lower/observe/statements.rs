//! Decides which activity each statement is, and so what can be a step of a trace.

use std::sync::Arc;

use super::{Entry, Watch};
use crate::diagnostic::Span;
use crate::ir::{Reg, Word};
use crate::lower::Lowerer;
use crate::lower::survey::{item_type, sources};
use crate::program::{
    Alternative, Body, Clauses, Expr, ExprKind, Node, Pattern, Resource, Stmt, StmtKind, Type,
};
use crate::runtime::observer::{Activity, Role, Signal};

impl Lowerer<'_> {
    /// Leaves their locals in scope.
    pub(in crate::lower) fn observe_statements(&mut self, block: &[Stmt]) {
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
        let entry = self.entry_of(role, "", self.cx.span, &[]);
        self.observed(Some(entry), |l| l.statements_in_scope(parts));
    }

    fn observe_compound(&mut self, stmt: &Stmt) {
        let role = match &stmt.kind {
            StmtKind::Require(condition) => {
                let entry = self.entry_of(Role::Statement, "", stmt.span, &[]);
                return self.observed(Some(entry), |l| l.require_with_reasons(condition));
            }
            StmtKind::Break | StmtKind::Continue => {
                (0..self.cx.watch.open).for_each(|_| self.signal(Signal::Succeed));
                None
            }
            StmtKind::Stop => {
                self.tell_variables();
                self.signal(Signal::Finish);
                None
            }
            StmtKind::If(..) | StmtKind::Try(..) => None,
            StmtKind::Together(_) => Some(Role::Together),
            _ if self.is_told_whole(stmt) => Some(Role::Statement),
            _ => Some(Role::Group),
        };
        let entry = role.map(|role| self.entry_of(role, "", stmt.span, &[]));
        self.observed(entry, |l| l.statement(stmt));
    }

    /// Whether a loop is one step, like a statement that writes many cells, rather than a
    /// sequence of rounds.
    fn is_told_whole(&self, repetition: &Stmt) -> bool {
        let mut calls_rule = false;
        Node::Stmt(repetition).walk(&mut |node| {
            calls_rule |= matches!(node, Node::Stmt(stmt) if self.calls_rule(stmt));
        });
        let over_cells = matches!(&repetition.kind, StmtKind::For { clauses, .. }
            if sources(clauses).take(1).all(|source| *item_type(&source.ty) == Type::Cell));
        let Watch { in_run, in_loop, .. } = self.cx.watch;
        !calls_rule && (!in_run || in_loop || over_cells)
    }

    fn calls_rule(&self, stmt: &Stmt) -> bool {
        matches!(&stmt.kind, StmtKind::Do(Expr { kind: ExprKind::Call(function, _), .. })
            if matches!(self.program[*function].body, Body::Rule(_) | Body::Priority(_)))
    }

    pub(in crate::lower) fn try_entry(&mut self) -> Option<Entry> {
        self.cx.watch.on.then(|| self.entry_of(Role::Group, "", self.cx.span, &[]))
    }

    pub(in crate::lower) fn alternative_entry(
        &mut self,
        alternative: &Alternative,
    ) -> Option<Entry> {
        let Alternative { name, clauses, span, .. } = alternative;
        self.cx.watch.on.then(|| self.entry_of(Role::Alternative, name, *span, &clauses.locals()))
    }

    /// A register for `for_entry` to count in.
    pub(in crate::lower) fn pass_counter(&self) -> Option<Reg> {
        self.cx.watch.on.then(|| self.variable(0))
    }

    /// A pass is known by the loop's variables, or if it has none by its number.
    pub(in crate::lower) fn for_entry(
        &mut self,
        clauses: &Clauses,
        counter: Option<Reg>,
    ) -> Option<Entry> {
        let (counter, span) = (counter?, self.cx.span);
        self.increase(counter, 1);
        let entry = self.entry_of(Role::Pass, "", span, &clauses.locals());
        Some(if entry.activity.bindings.is_empty() {
            numbered_pass(span, counter.into())
        } else {
            entry
        })
    }

    pub(in crate::lower) fn repeat_entry(&self, passes_before: Reg) -> Option<Entry> {
        self.cx.watch.on.then(|| numbered_pass(self.cx.span, self.add(passes_before, 1)))
    }
}

fn numbered_pass(span: Span, number: Word) -> Entry {
    let bindings = vec![("pass".into(), Type::Int)];
    let activity = Activity { role: Role::Pass, name: String::new(), span, bindings };
    Entry { activity: Arc::new(activity), words: vec![number] }
}

/// Whether there is nothing in some statements that a note could tell of. A `together` may run
/// them very often, and its parts are never steps.
fn only_assigns(block: &[Stmt]) -> bool {
    block.iter().all(|stmt| match &stmt.kind {
        StmtKind::Let(_, value) => !matches!(value.kind, ExprKind::Repeat(_)),
        StmtKind::Assign { .. } => true,
        StmtKind::For { body, .. } => only_assigns(body),
        StmtKind::If(_, then, otherwise) => only_assigns(then) && only_assigns(otherwise),
        _ => false,
    })
}

/// Whether it has no parts to tell of, and always goes on to the next.
fn is_simple(stmt: &Stmt) -> bool {
    match &stmt.kind {
        StmtKind::For { body, .. } => body.first().is_some_and(|first| first.span == stmt.span),
        StmtKind::Together(body) => only_assigns(body),
        StmtKind::Do(value) | StmtKind::Let(_, value) => !matches!(value.kind, ExprKind::Repeat(_)),
        StmtKind::Require(_)
        | StmtKind::If(..)
        | StmtKind::Try(..)
        | StmtKind::Break
        | StmtKind::Continue
        | StmtKind::Stop => false,
        _ => true,
    }
}
