//! What `times` and `until repeated` compare, and which variables add up from lap to lap.

use super::{Expr, ExprKind, Node, Program, Repeat, Resource, Stmt, StmtKind, Type, Until};
use crate::builtins::Builtin;

/// What makes two states of a loop alike.
#[derive(Clone, Debug, Default)]
pub(crate) struct Likeness {
    /// The keys of `alike`, each a value or a whole layer. Without any, all that the loop writes is
    /// compared, but for its counters.
    pub keys: Vec<Expr>,
    /// The variables of `adding`, each an expression that reads a `var` of type `int`.
    pub adding: Vec<Expr>,
}

impl Until {
    pub fn likeness(&self) -> Option<&Likeness> {
        match self {
            Self::Repeated(likeness) | Self::Times(likeness) => Some(likeness),
            Self::Failure | Self::Holds(_) | Self::Stable => None,
        }
    }

    /// The expressions that are worked out between passes.
    pub fn operands(&self) -> impl Iterator<Item = &Expr> {
        let test = if let Self::Holds(test) = self { Some(test) } else { None };
        let named = self.likeness().into_iter().flat_map(|it| it.keys.iter().chain(&it.adding));
        test.into_iter().chain(named)
    }
}

impl Expr {
    /// The variable, field or layer that this very node reads, if it reads one.
    pub fn store(&self) -> Option<Resource> {
        match self.kind {
            ExprKind::Local(local) => Some(Resource::Local(local)),
            ExprKind::Global(global) => Some(Resource::Global(global)),
            ExprKind::Field(_, kind, field) => Some(Resource::Field(kind, field)),
            ExprKind::Layer(layer) | ExprKind::LayerAt(layer, _) => Some(Resource::Layer(layer)),
            _ => None,
        }
    }
}

impl Program {
    /// The variables that add up from lap to lap, and so are no part of the state that a loop
    /// compares: those of its `adding`, and with `times`, every tally.
    pub fn counters(&self, repeat: &Repeat) -> Vec<Resource> {
        let named = repeat.until.likeness().into_iter().flat_map(|likeness| &likeness.adding);
        let named: Vec<_> = named.filter_map(Expr::store).collect();
        let finds_tallies = matches!(repeat.until, Until::Times(_));
        let mut counters = self.effects_of(&repeat.body).writes;
        counters
            .retain(|it| named.contains(it) || finds_tallies && self.is_tally(*it, &repeat.body));
        counters
    }

    /// Whether this is an `int` variable that some code only adds to or subtracts from, and never
    /// looks at. Its value then has no bearing on what the code does.
    pub fn is_tally(&self, variable: Resource, code: &[Stmt]) -> bool {
        let does_more_than_add = |node: Node<'_>| match node {
            Node::Expr(expr) => expr.store() == Some(variable),
            Node::Stmt(Stmt { kind: StmtKind::Assign { place, operator, .. }, .. }) => {
                place.root.resource() == variable
                    && !matches!(operator, Some(Builtin::Add | Builtin::Subtract))
            }
            Node::Stmt(_) => false,
        };
        self.is_int_variable(variable) && !self.finds_with_blocked(code, does_more_than_add)
    }

    pub fn is_int_variable(&self, resource: Resource) -> bool {
        match resource {
            Resource::Local(local) => self[local].ty == Type::Int,
            Resource::Global(global) => self[global].ty == Type::Int,
            _ => false,
        }
    }

    /// Whether some code can learn a piece's number, as such or within a text.
    pub fn reads_piece_numbers(&self, code: &[Stmt]) -> bool {
        self.finds_with_blocked(code, |node| {
            let Node::Expr(Expr { kind, ty, .. }) = node else { return false };
            match kind {
                ExprKind::Builtin(Builtin::Number | Builtin::Board | Builtin::BoardOver, _) => true,
                ExprKind::Builtin(_, parts) | ExprKind::Format(parts) if *ty == Type::Text => {
                    parts.iter().any(|part| self.holds_pieces(&part.ty, None))
                }
                _ => false,
            }
        })
    }

    /// Like [`finds`](Self::finds), but it also looks in each `blocked`, which a move may run.
    fn finds_with_blocked(&self, code: &[Stmt], mut test: impl FnMut(Node<'_>) -> bool) -> bool {
        let tests = self.kinds.iter().filter_map(|kind| kind.blocked.as_ref());
        let blocked: Vec<_> =
            tests.map(|(_, it)| Stmt { kind: StmtKind::Do(it.clone()), span: it.span }).collect();
        self.finds(code, &mut test) || self.finds(&blocked, test)
    }
}
