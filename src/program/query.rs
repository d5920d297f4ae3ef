//! Typed searches, regions and plans.

use super::{Block, Clauses, Expr, LocalId, Pattern};
use crate::diagnostic::Span;

/// Gives an optional `Route` if it has a goal, and else a `Reach`.
#[derive(Debug)]
pub(crate) struct Search {
    /// A list of cells.
    pub from: Expr,
    /// Each carried variable, and the list of the values that it starts with.
    pub carry: Vec<(LocalId, Expr)>,
    pub steps: Vec<Step>,
    pub goal: Option<Goal>,
    pub within: Option<Expr>,
}

#[derive(Debug)]
pub(crate) struct Step {
    pub from: Option<LocalId>,
    pub to: Option<LocalId>,
    pub way: Way,
    /// `by d`, for `Way::Sides` and `Way::Via`: the heading on arrival.
    pub heading: Option<LocalId>,
    /// `at t`: the distance on arrival, or in a search with costs the cost. `cost` does not see it.
    pub arrival: Option<LocalId>,
    pub when: Option<Expr>,
    /// Is evaluated only if `when` holds, unless the step has an `at`.
    pub cost: Option<Expr>,
    /// Writes only carried variables and its own locals. If it fails, the step is not taken.
    pub body: Block,
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum Way {
    Sides,
    /// A list of directions.
    Via(Expr),
    /// A list of cells.
    In(Expr),
    Stay,
}

#[derive(Debug)]
pub(crate) struct Goal {
    pub cell: LocalId,
    pub arrival: Option<LocalId>,
    pub when: Expr,
    pub by: Vec<Expr>,
}

/// Gives a list of lists of cells. Its steps have no cost and no body.
#[derive(Debug)]
pub(crate) struct Regions {
    pub start: LocalId,
    /// A list of cells.
    pub from: Expr,
    pub filter: Option<Expr>,
    pub steps: Vec<Step>,
}

/// Gives an optional `Outcome`. It has a goal, an objective or both.
#[derive(Debug)]
pub(crate) struct Plan {
    /// A pattern and a list.
    pub each: Option<(Pattern, Expr)>,
    pub steps: Vec<PlanStep>,
    pub goal: Option<Expr>,
    pub objective: Option<(Sense, Expr)>,
    /// Bounds the number of steps, or in a plan with costs the cost.
    pub within: Option<Expr>,
}

/// It does not print.
#[derive(Debug)]
pub(crate) struct PlanStep {
    pub clauses: Clauses,
    /// Is evaluated before the body.
    pub cost: Option<Expr>,
    pub body: Block,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sense {
    Maximize,
    Minimize,
}
