//! Questions about typed code that decide how it is lowered.

use super::Lowerer;
use crate::builtins::Builtin;
use crate::program::{Clause, Clauses, Expr, ExprKind, Node, Stmt, StmtKind, Type};

const LOOP: u32 = 10;
/// What a loop's size is multiplied by if it may be unrolled.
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
}

fn looped(weight: u32, clauses: &[Clause]) -> u32 {
    use Builtin::{Compass, Diagonals, Neighbors, Sides};
    clauses.iter().fold(weight, |weight, clause| match clause {
        Clause::For(_, source) => match source.kind {
            ExprKind::Collection(_)
            | ExprKind::Builtin(Sides | Diagonals | Compass | Neighbors, _) => {
                weight.saturating_mul(UNROLLING)
            }
            _ => weight.saturating_add(LOOP),
        },
        _ => weight,
    })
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

/// The parts of an expression that are always worked out, and that the file spells out.
pub(super) fn operands(expr: &Expr) -> Vec<&Expr> {
    let mut operands: Vec<&Expr> = match &expr.kind {
        ExprKind::Unwrap(inner) => return operands(inner),
        ExprKind::Compare(_, a, b) | ExprKind::In(a, b) | ExprKind::Index(a, b) => vec![a, b],
        ExprKind::Call(_, arguments) | ExprKind::Builtin(_, arguments) => {
            arguments.iter().collect()
        }
        ExprKind::IsVariant(only, ..)
        | ExprKind::IsKind(only, _)
        | ExprKind::LayerAt(_, only)
        | ExprKind::PieceAt(_, only)
        | ExprKind::Field(only, ..) => vec![only],
        _ => Vec::new(),
    };
    operands.retain(|it| it.span != expr.span && it.span.to(expr.span) == expr.span);
    operands
}

/// Whether the value of an operand helps to explain a condition.
pub(super) fn is_worth_telling(operand: &Expr) -> bool {
    // A list may never have been made whole: `1..forever` cannot be.
    let is_stored = matches!(operand.kind, ExprKind::Local(_) | ExprKind::Global(_));
    match (&operand.kind, &operand.ty) {
        (ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::None, _) => false,
        (_, Type::World | Type::Layer) => false,
        (_, Type::List(_) | Type::Area) => is_stored,
        _ => true,
    }
}
