//! The cost model: estimates how large code becomes, which decides what is inlined and unrolled.
//!
//! The unit is a *weight*: about one for each node of the typed program, counting inlined calls.

use std::cell::Cell;

use super::{Body, Clause, Expr, ExprKind, FunctionId, Node, Program, Stmt, StmtKind, Type};
use crate::builtins::Builtin;

/// A function that weighs no more than this is copied to each of its callers.
const SMALL_FUNCTION: u32 = 50;
/// Fusing a function with a loop over its result saves storing a list, so it is worth a larger
/// copy.
const FUSED_FUNCTION: u32 = 3 * SMALL_FUNCTION;
/// A recursive function that weighs no more than this may have its first calls inlined.
const PEELED_FUNCTION: u32 = 6 * SMALL_FUNCTION;
pub(crate) const DEEPEST_INLINING: usize = 12;

/// The weight of a call that is not inlined, of a move, and of a loop's own counting.
const CALL: u32 = 3;
const MOVE: u32 = 10;
const LOOP: u32 = 10;
/// What the weight of a loop's body is multiplied by if the loop may be unrolled.
const UNROLLING: u32 = 4;
/// What the weight of a query or a priority is multiplied by, for the loops that it becomes.
const QUERY: u32 = 5;

pub(crate) struct CostModel<'p> {
    program: &'p Program,
    /// Whether only `def`s are inlined. A trace needs that, to show each rule in one place.
    inlines_only_defs: bool,
    /// The weight of each function's body, once it is known.
    bodies: Vec<Cell<Option<u32>>>,
    /// How many bodies are being weighed, one inside another.
    depth: Cell<usize>,
}

impl<'p> CostModel<'p> {
    pub fn new(program: &'p Program, inlines_only_defs: bool) -> Self {
        let bodies = vec![Cell::new(None); program.functions.len()];
        Self { program, inlines_only_defs, bodies, depth: Cell::new(0) }
    }

    pub fn weight(&self, node: Node<'_>) -> u32 {
        let mut inner: u32 = 0;
        node.children(&mut |child| inner = inner.saturating_add(self.weight(child)));
        let own = match node {
            Node::Stmt(Stmt { kind: StmtKind::For { clauses, .. }, .. }) => {
                return looped(inner, &clauses.list);
            }
            Node::Stmt(Stmt {
                kind: StmtKind::MoveBy(..) | StmtKind::MoveAll(..) | StmtKind::MoveTo(..),
                ..
            }) => MOVE,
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

    pub fn weight_of_block(&self, block: &[Stmt]) -> u32 {
        block.iter().fold(0, |sum, stmt| sum.saturating_add(self.weight(Node::Stmt(stmt))))
    }

    /// The weight of some clauses and the body that follows them.
    pub fn weight_of_clauses(&self, clauses: &[Clause], body: u32) -> u32 {
        let own = clauses.iter().map(|clause| self.weight(Node::Expr(clause.expr())));
        looped(own.fold(body, u32::saturating_add), clauses)
    }

    /// The weight of a call, which is that of the function's body if it is inlined.
    pub fn inlined_weight(&self, id: FunctionId) -> u32 {
        if self.is_worth_inlining(id) { self.body_weight(id) } else { CALL }
    }

    pub fn is_worth_inlining(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        !function.recursive
            && !function.is_memo
            && (!self.inlines_only_defs || matches!(function.body, Body::Def(_)))
            && (function.callers <= 1 || self.body_weight(id) <= SMALL_FUNCTION)
    }

    /// Whether a function is small, and calls itself in just one place and from no loop. Each call
    /// then leads to at most one more, so inlining the first few spares most short recursions any.
    pub fn is_worth_peeling(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        if !function.recursive
            || function.is_memo
            || self.inlines_only_defs
            || function.callers != 2
        {
            return false;
        }
        let (mut calls_itself, mut is_from_loop) = (false, false);
        let mut look = |node: Node<'_>| {
            calls_itself |= is_call_of(node, id);
            if let Node::Stmt(Stmt { kind: StmtKind::For { .. }, .. })
            | Node::Expr(Expr {
                kind: ExprKind::Aggregate(..) | ExprKind::Repeat(_), ..
            }) = node
            {
                node.walk(&mut |inner| is_from_loop |= is_call_of(inner, id));
            }
        };
        function.body.children(&mut |child| child.walk(&mut look));
        let is_straight = match &function.body {
            Body::Priority(alternatives) => {
                alternatives.iter().all(|it| it.clauses.list.is_empty())
            }
            body => matches!(body, Body::Def(_) | Body::Rule(_)),
        };
        calls_itself && !is_from_loop && is_straight && self.body_weight(id) <= PEELED_FUNCTION
    }

    /// Whether a loop over a function's result should be lowered inside the function.
    pub fn is_worth_fusing(&self, id: FunctionId) -> bool {
        let function = &self.program[id];
        let is_small = matches!(function.body, Body::Def(_))
            && !function.recursive
            && !function.is_memo
            && self.body_weight(id) <= FUSED_FUNCTION;
        matches!(function.result, Type::List(_)) && (self.is_worth_inlining(id) || is_small)
    }

    /// A body that lies deeper than inlining can go counts as too large.
    fn body_weight(&self, id: FunctionId) -> u32 {
        let (known, depth) = (&self.bodies[id.index()], self.depth.get());
        if known.get().is_none() && depth < DEEPEST_INLINING {
            self.depth.set(depth + 1);
            let (body, mut weight) = (&self.program[id].body, 0_u32);
            body.children(&mut |node| weight = weight.saturating_add(self.weight(node)));
            let factor = if matches!(body, Body::Def(_) | Body::Rule(_)) { 1 } else { QUERY };
            known.set(Some(weight.saturating_mul(factor)));
            self.depth.set(depth);
        }
        known.get().unwrap_or(u32::MAX)
    }
}

fn is_call_of(node: Node<'_>, id: FunctionId) -> bool {
    matches!(node, Node::Expr(Expr { kind: ExprKind::Call(callee, _), .. }) if *callee == id)
}

/// The weight of a body once it is inside the loops of these clauses.
fn looped(weight: u32, clauses: &[Clause]) -> u32 {
    clauses.iter().fold(weight, |weight, clause| match clause {
        Clause::For(_, source) if is_short(source) => weight.saturating_mul(UNROLLING),
        Clause::For(..) => weight.saturating_add(LOOP),
        _ => weight,
    })
}

/// Whether the source of a loop has only a few items, whatever the state.
pub(super) fn is_short(source: &Expr) -> bool {
    use Builtin::{Compass, Diagonals, Neighbors, Sides, Touching};
    matches!(
        source.kind,
        ExprKind::Collection(_)
            | ExprKind::Builtin(Sides | Diagonals | Compass | Touching | Neighbors, _)
    )
}
