//! "Plans": a search whose states are whole boards.

use super::Interpreter;
use super::errors::Flow;
use super::frontier::Frontier;
use super::state::Board;
use super::values::Value;
use crate::program::{Plan, PlanStep, Sense};

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    /// How many items of `each` have had their step. It stays 0 in a plan without `each`.
    stage: usize,
    board: Board,
}

/// A plan that is being worked out.
struct Planning<'p> {
    plan: &'p Plan,
    /// The list that `each` goes through.
    items: Option<Value>,
    frontier: Frontier<Position>,
    /// The best node so far, and its value if there is an objective.
    best: Option<(usize, Value)>,
}

impl Interpreter<'_> {
    pub(super) fn plan(&mut self, plan: &Plan) -> Flow<Value> {
        let items = self.evaluate_if_given(plan.each.as_ref().map(|(_, items)| items))?;
        let within = self.evaluate_if_given(plan.within.as_ref())?.map(|limit| limit.int());
        let start = Position { stage: 0, board: self.state.board.clone() };
        let has_costs = plan.steps.iter().any(|step| step.cost.is_some());
        let frontier = Frontier::new([start], within, has_costs);
        let mut planning = Planning { plan, items, frontier, best: None };
        while !planning.is_over()
            && let Some(node) = planning.frontier.take()?
        {
            let visit = |this: &mut Self| this.visit_position(&mut planning, node);
            let ending = self.skippable(|this| this.suppose(visit).map(drop))?;
            planning.frontier.note(node, ending);
        }
        let Planning { frontier, best, .. } = planning;
        let outcome = best.map(|(node, best)| {
            let (length, cost) = (frontier.path(node).len() - 1, frontier.nodes[node].distance);
            Value::compound([length.into(), cost.into(), best])
        });
        Ok(outcome.into())
    }

    fn visit_position(&mut self, planning: &mut Planning, node: usize) -> Flow {
        let Position { stage, board } = planning.frontier.nodes[node].state.clone();
        self.state.board = board;
        let next_stage = match planning.plan.each.as_ref().zip(planning.items.as_ref()) {
            None => self.judge(planning, node).map(|()| stage)?,
            Some((_, items)) if stage == items.size() => return self.judge(planning, node),
            Some(((pattern, _), items)) => {
                self.bind(pattern, items.list()[stage].clone()).map(|()| stage + 1)?
            }
        };
        if planning.is_over() || !planning.frontier.goes_on_from(node) {
            return Ok(());
        }
        planning.plan.steps.iter().try_for_each(|step| {
            self.each_binding(&step.clauses, &mut |this| {
                this.try_move(&mut planning.frontier, node, step, next_stage)
            })
        })
    }

    /// "Of states that are as good, the first found wins."
    fn judge(&mut self, planning: &mut Planning, node: usize) -> Flow {
        let Plan { goal, objective, .. } = planning.plan;
        if !goal.as_ref().map_or(Ok(true), |goal| self.holds(goal))? {
            return Ok(());
        }
        let value = self.evaluate_if_given(objective.as_ref().map(|(_, value)| value))?.into();
        let is_better = planning.best.as_ref().is_none_or(|(_, best)| match objective {
            Some((Sense::Maximize, _)) => value > *best,
            Some((Sense::Minimize, _)) => value < *best,
            None => false,
        });
        if is_better {
            planning.best = Some((node, value));
        }
        Ok(())
    }

    fn try_move(
        &mut self,
        frontier: &mut Frontier<Position>,
        node: usize,
        step: &PlanStep,
        stage: usize,
    ) -> Flow {
        let cost = self.evaluate_if_given(step.cost.as_ref())?.map_or(1, |cost| cost.int());
        let distance = frontier.distance_after(node, cost)?;
        if !frontier.is_within(distance) {
            return Ok(());
        }
        let moved =
            self.suppose(|this| this.block(&step.body).map(|()| this.state.board.clone()))?;
        if let Some(board) = moved {
            // Keeping a board, and comparing it with others, is work in proportion to its size.
            let pieces: usize = board.rosters.iter().map(|roster| roster.all.len()).sum();
            self.spend(1 + self.world.cell_count() as usize + pieces)?;
            frontier.arrive(Position { stage, board }, distance, Some(node));
        }
        Ok(())
    }
}

impl Planning<'_> {
    /// With no objective, the first state that passes the goal ends the plan.
    fn is_over(&self) -> bool {
        self.plan.objective.is_none() && self.best.is_some()
    }
}
