//! Typed searches, regions and plans.

use super::{Block, Clauses, Expr, Function, LocalId, Pattern, Program, Type};
use crate::diagnostic::Span;

/// Gives what its `ways` say. Without those, it gives an optional `Route` if it has a goal, and else
/// a `Reach`.
#[derive(Debug)]
pub(crate) struct Search {
    /// A list of cells.
    pub from: Expr,
    /// Each carried variable, and the list of the values that it starts with.
    pub carry: Vec<(LocalId, Expr)>,
    pub steps: Vec<Step>,
    pub goal: Option<Goal>,
    pub within: Option<Expr>,
    pub ways: Option<AllWays>,
}

impl Search {
    pub fn has_costs(&self) -> bool {
        self.steps.iter().any(|step| step.cost.is_some())
    }

    /// Whether what can follow a state depends on the distance at which it is reached.
    pub fn tracks_distance(&self) -> bool {
        self.within.is_some()
            || self.steps.iter().any(|step| step.arrival.is_some())
            || self.goal.as_ref().is_some_and(|goal| goal.arrival.is_some())
            || self.ways.as_ref().is_some_and(|ways| ways.distinct.arrival.is_some())
    }
}

/// Makes a search one over all ways, and not only the shortest.
#[derive(Debug)]
pub(crate) struct AllWays {
    pub result: WaysResult,
    pub distinct: Distinct,
    /// That of the line which says the result.
    pub span: Span,
}

#[derive(Debug)]
pub(crate) enum WaysResult {
    /// Gives an int.
    Count { modulus: Option<Expr> },
    /// Gives an optional `Route`.
    Longest,
}

impl WaysResult {
    pub fn modulus(&self) -> Option<&Expr> {
        match self {
            Self::Count { modulus } => modulus.as_ref(),
            Self::Longest => None,
        }
    }
}

/// No two states of a way agree in all the keys, of which there is at least one.
#[derive(Debug)]
pub(crate) struct Distinct {
    pub cell: LocalId,
    pub arrival: Option<LocalId>,
    pub by: Vec<Expr>,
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
#[derive(Debug, Default)]
pub(crate) struct Plan {
    /// A pattern and a list.
    pub each: Option<(Pattern, Expr)>,
    pub steps: Vec<PlanStep>,
    pub goal: Option<Expr>,
    pub objective: Option<(Sense, Expr)>,
    /// Bounds the number of steps, or in a plan with costs the cost.
    pub within: Option<Expr>,
    pub bound: Option<Bound>,
}

/// A promise about all that the steps from a state lead to: the best value of the objective, or
/// without one the least cost that is still to pay. It sees the item of `each`.
#[derive(Debug)]
pub(crate) struct Bound {
    /// `at t`: the cost so far.
    pub arrival: Option<LocalId>,
    pub value: Expr,
}

/// It does not print.
#[derive(Debug)]
pub(crate) struct PlanStep {
    pub clauses: Clauses,
    /// Is evaluated before the body. If the plan's result has moves, every step has one, and they
    /// are of one type.
    pub label: Option<Expr>,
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

impl Program {
    /// The type of the moves of a plan, if the file asks for moves of that type. Otherwise no label
    /// is evaluated, and any moves that the result has are empty.
    pub fn wanted_moves(&self, plan: &Function) -> Option<&Type> {
        let Type::Outcome(_, moves) = plan.result.plain() else { return None };
        self.move_lists.iter().find(|list| *list == &**moves)
    }
}
