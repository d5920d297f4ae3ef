//! Refuses a `by` key that is the same for every item, since it would silently order nothing.

use super::call_graph::RestrictedAction;
use super::{Analyzer, traversal};
use crate::check::messages::error;
use crate::program::{
    Body, Clauses, Distinct, Expr, ExprKind, LocalId, Node, Search, Stmt, StmtKind,
};

const FOR_CLAUSES: &str = "`by` sorts the items; for a stride write `for i in 0..9 if i % 3 == 0`, and to count down, `reversed(0..9)`";
const FOR_GOAL: &str = "`by` chooses among goals that are as near, as in `by c.row, c.col`";
const FOR_DISTINCT: &str = "`by` says what a way may not repeat, as in `distinct c by letter[c]`";

impl<'p> Analyzer<'p> {
    pub(super) fn refuse_constant_keys(&mut self) {
        let program = self.program;
        traversal::everything(program, &mut |node| match node {
            Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) => self.keys_of(clauses),
            Node::Expr(Expr { kind: ExprKind::Aggregate(_, it), .. }) => self.keys_of(&it.clauses),
            _ => {}
        });
        for function in &program.functions {
            match &function.body {
                Body::Priority(list) => list.iter().for_each(|it| self.keys_of(&it.clauses)),
                Body::Plan(plan) => plan.steps.iter().for_each(|it| self.keys_of(&it.clauses)),
                Body::Search(search) => self.keys_of_search(search),
                Body::Def(_) | Body::Rule(_) | Body::Regions(_) => {}
            }
        }
    }

    fn keys_of(&mut self, clauses: &'p Clauses) {
        if !clauses.by.is_empty() {
            self.refuse_unless_used(&clauses.by, &clauses.locals(), FOR_CLAUSES);
        }
    }

    fn keys_of_search(&mut self, search: &'p Search) {
        let locals = |cell: LocalId, arrival: Option<LocalId>| -> Vec<LocalId> {
            search.carry.iter().map(|(local, _)| *local).chain([cell]).chain(arrival).collect()
        };
        if let Some(goal) = &search.goal {
            self.refuse_unless_used(&goal.by, &locals(goal.cell, goal.arrival), FOR_GOAL);
        }
        if let Some(Distinct { cell, arrival, by }) = search.ways.as_ref().map(|it| &it.distinct) {
            self.refuse_unless_used(by, &locals(*cell, *arrival), FOR_DISTINCT);
        }
    }

    fn refuse_unless_used(&mut self, keys: &'p [Expr], locals: &[LocalId], help: &str) {
        for key in keys {
            let mut varies = self.find_action(RestrictedAction::Pick, Node::Expr(key)).is_some();
            Node::Expr(key).walk(&mut |node| {
                varies |= matches!(node, Node::Expr(Expr { kind: ExprKind::Local(local), .. })
                    if locals.contains(local));
            });
            if !varies {
                let message = "this key is the same for every item, so it orders nothing";
                self.found.push(error("constant-key", key.span, message).help(help));
            }
        }
    }
}
