//! Tells whether an expression reads just the place that an assignment writes.

use super::{Expr, ExprKind, PathStep, Place, Root};

impl Place {
    /// Whether the expression is sure to give the value at this place, as the second `xs[i]` does
    /// in `xs[i] = xs[i] + [x]`.
    pub fn is_read_by(&self, expr: &Expr) -> bool {
        expr.ty == self.ty && reads(expr, &self.root, &self.path)
    }
}

fn reads(expr: &Expr, root: &Root, path: &[PathStep]) -> bool {
    match (path.split_last(), &expr.kind, root) {
        (Some((PathStep::Index(own), path)), ExprKind::Index(list, index), _) => {
            are_same(own, index) && reads(list, root, path)
        }
        (Some((PathStep::Member(own), path)), ExprKind::Member(whole, member), _) => {
            own == member && reads(whole, root, path)
        }
        (None, ExprKind::Local(local), Root::Local(own)) => own == local,
        (None, ExprKind::Global(global), Root::Global(own)) => own == global,
        (None, ExprKind::Field(piece, kind, field), Root::Field(own, own_kind, own_field)) => {
            (own_kind, own_field) == (kind, field) && are_same(own, piece)
        }
        (None, ExprKind::LayerAt(layer, cell), Root::Layer(own_layer, own)) => {
            own_layer == layer && are_same(own, cell)
        }
        _ => false,
    }
}

/// Whether two expressions are the same number or the same variable.
fn are_same(a: &Expr, b: &Expr) -> bool {
    match (&a.kind, &b.kind) {
        (ExprKind::Int(a), ExprKind::Int(b)) => a == b,
        (ExprKind::Local(a), ExprKind::Local(b)) => a == b,
        (ExprKind::Global(a), ExprKind::Global(b)) => a == b,
        (ExprKind::Unwrap(a), ExprKind::Unwrap(b)) => are_same(a, b),
        _ => false,
    }
}
