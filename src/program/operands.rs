//! Chooses the parts of a condition whose values explain why it is false.

use super::{Expr, ExprKind, Type};

impl Expr {
    /// The operands that are always evaluated, and that are written out in the file.
    pub fn operands(&self) -> Vec<&Expr> {
        let mut operands: Vec<&Expr> = match &self.kind {
            ExprKind::Unwrap(inner) => return inner.operands(),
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
        operands.retain(|it| it.span != self.span && it.span.to(self.span) == self.span);
        operands
    }

    /// Whether showing its value helps to explain a condition.
    pub fn is_worth_showing(&self) -> bool {
        // A list that is not in a variable may be too long to make, as `1..forever` is.
        let is_stored = matches!(self.kind, ExprKind::Local(_) | ExprKind::Global(_));
        match (&self.kind, &self.ty) {
            (ExprKind::Int(_) | ExprKind::Text(_) | ExprKind::None, _) => false,
            (_, Type::World | Type::Layer) => false,
            (_, Type::List(_) | Type::Area) => is_stored,
            _ => true,
        }
    }
}
