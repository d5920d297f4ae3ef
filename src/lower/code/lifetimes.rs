//! Releases the collections that a statement has retained as soon as no local can name them.
//!
//! Any temporary lasts until the end of the enclosing pass or call. That is harmless for a new
//! collection, but one that a variable holds as well would be copied by the next write to it.

use crate::ir::Structured;
use crate::lower::Lowerer;
use crate::lower::emit::Loops;
use crate::program::{ExprKind, LocalId, Node, Root, Stmt, StmtKind};

impl Lowerer<'_> {
    /// Lowers a block whose locals end with it.
    pub(super) fn statements_with_releases(&mut self, mut block: &[Stmt]) {
        while !block.is_empty() {
            let (group, rest) = block.split_at(self.self_contained_length(block));
            let retained = self.values.retained();
            let (body, ()) = self.capture(|l| l.statements_in_scope(group));
            if self.values.retained() == retained || rest.is_empty() && !self.cx.journaled {
                self.ir.append(body);
            } else {
                self.releasing(body);
            }
            block = rest;
        }
    }

    /// How many of the first statements it takes to include every use of the collections that
    /// they bind, and to part no move from its guard.
    fn self_contained_length(&self, block: &[Stmt]) -> usize {
        let (mut length, mut index) = (self.idiom_length(block).max(1), 0);
        while index < length {
            if self.starts_with_guarded_move(&block[index..]) {
                length = length.max(index + 2);
            }
            let mut bound = block[index].bound_locals();
            bound.retain(|local| self.schema().has_handles(&self.program[*local].ty));
            if !bound.is_empty() {
                let last_use = block[length..].iter().rposition(|stmt| uses_any(stmt, &bound));
                length += last_use.map_or(0, |last| last + 1);
            }
            index += 1;
        }
        length
    }
}

fn uses_any(stmt: &Stmt, locals: &[LocalId]) -> bool {
    let mut found = false;
    Node::Stmt(stmt).walk(&mut |node| {
        let root = match node {
            Node::Stmt(Stmt { kind: StmtKind::Assign { place, .. }, .. }) => &place.root,
            Node::Stmt(_) => return,
            Node::Expr(expr) => match &expr.kind {
                ExprKind::Local(local) => &Root::Local(*local),
                ExprKind::TakeFrom(place) => &place.root,
                _ => return,
            },
        };
        found |= matches!(root, Root::Local(local) if locals.contains(local));
    });
    found
}
