//! Questions about typed code that decide how it is lowered.

use super::Lowerer;
use crate::program::{
    Clause, Clauses, Expr, ExprKind, FunctionId, KindId, Node, Stmt, StmtKind, Type,
};

/// What a loop's size is multiplied by for each `for` in it, any of which may be unrolled.
const UNROLLING: u32 = 4;

impl<'p> Lowerer<'p> {
    /// Roughly how much IR a node becomes.
    pub(super) fn weight(&self, node: Node<'_>) -> u32 {
        let mut inner: u32 = 0;
        node.children(&mut |child| inner = inner.saturating_add(self.weight(child)));
        let own = match node {
            Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) => {
                return looped(inner, &clauses.list);
            }
            Node::Stmt(Stmt { kind: StmtKind::MoveBy(..) | StmtKind::MoveTo(..), .. }) => 10,
            Node::Expr(Expr { kind: ExprKind::Aggregate(_, it), .. }) => {
                return looped(inner, &it.clauses.list);
            }
            Node::Expr(Expr { kind: ExprKind::Call(function, _), .. }) => {
                self.inlined_weight(*function)
            }
            _ => 1,
        };
        inner.saturating_add(own)
    }

    pub(super) fn weight_of_block(&self, block: &[Stmt]) -> u32 {
        block.iter().fold(0, |sum, stmt| sum.saturating_add(self.weight(Node::Stmt(stmt))))
    }

    /// The weight of some clauses and the body that follows them.
    pub(super) fn weight_of_clauses(&self, clauses: &[Clause], body: u32) -> u32 {
        let own = clauses.iter().map(|clause| self.weight(Node::Expr(clause_expr(clause))));
        looped(own.fold(body, u32::saturating_add), clauses)
    }

    /// Whether the test holds of any node of the statements, or of a function that they lead to.
    pub(super) fn finds(&self, block: &[Stmt], mut test: impl FnMut(Node<'_>) -> bool) -> bool {
        let (mut found, mut callees) = (false, Vec::<FunctionId>::new());
        let mut visit = |node: Node<'_>, callees: &mut Vec<FunctionId>| {
            found |= test(node);
            if let Node::Expr(Expr { kind: ExprKind::Call(function, _), .. }) = node
                && !callees.contains(function)
            {
                callees.push(*function);
            }
        };
        block.iter().for_each(|stmt| Node::Stmt(stmt).walk(&mut |node| visit(node, &mut callees)));
        let mut done = 0;
        while let Some(&function) = callees.get(done) {
            self.program[function]
                .body
                .children(&mut |child| child.walk(&mut |node| visit(node, &mut callees)));
            done += 1;
        }
        found
    }

    /// Whether a value of the type can hold a piece of this kind, or with `None` of any.
    pub(super) fn holds_pieces(&self, ty: &Type, kind: Option<KindId>) -> bool {
        match ty {
            Type::Piece(own) => own.is_none() || kind.is_none() || *own == kind,
            Type::List(inner) | Type::Set(inner) | Type::Optional(inner) => {
                self.holds_pieces(inner, kind)
            }
            Type::Map(key, value) => self.holds_pieces(key, kind) || self.holds_pieces(value, kind),
            _ => self.schema.members(ty).iter().any(|member| self.holds_pieces(member, kind)),
        }
    }
}

fn looped(weight: u32, clauses: &[Clause]) -> u32 {
    let loops = clauses.iter().filter(|clause| matches!(clause, Clause::For(..)));
    loops.fold(weight, |weight, _| weight.saturating_mul(UNROLLING))
}

fn clause_expr(clause: &Clause) -> &Expr {
    match clause {
        Clause::For(_, expr) | Clause::While(expr) | Clause::If(expr) | Clause::Let(_, expr) => {
            expr
        }
    }
}

/// The type of the items of a list or a set.
pub(super) fn item_type(collection: &Type) -> &Type {
    match collection {
        Type::List(item) | Type::Set(item) => item,
        _ => &Type::Int,
    }
}

/// The sources of the `for`s among some clauses.
pub(super) fn sources(clauses: &Clauses) -> impl Iterator<Item = &Expr> {
    clauses.list.iter().filter(|clause| matches!(clause, Clause::For(..))).map(clause_expr)
}
