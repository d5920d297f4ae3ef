//! "Plans": a search whose states are whole boards.

use std::collections::BTreeMap;

use super::Interpreter;
use super::errors::{Exit, Flow};
use super::frontier::Frontier;
use super::state::Board;
use super::values::Value;
use crate::program::{Bound, Function, Plan, PlanStep, Sense};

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
    /// If the plan gives its moves, the label of the step that led to each node but the start.
    labels: Option<BTreeMap<usize, Value>>,
    /// The value of `bound` at each node that steps were tried from. Nothing is pruned here.
    bounds: BTreeMap<usize, Value>,
}

impl Interpreter<'_> {
    pub(super) fn plan(&mut self, plan: &Plan, function: &Function) -> Flow<Value> {
        let items = self.evaluate_if_given(plan.each.as_ref().map(|(_, items)| items))?;
        let within = self.evaluate_if_given(plan.within.as_ref())?.map(|limit| limit.int());
        let start = Position { stage: 0, board: self.state.board.clone() };
        let has_costs = plan.steps.iter().any(|step| step.cost.is_some());
        let frontier = Frontier::new([start], within, has_costs);
        let labels = self.program.wanted_moves(function).map(|_| BTreeMap::new());
        let mut planning =
            Planning { plan, items, frontier, best: None, labels, bounds: BTreeMap::new() };
        let mut first_error = None;
        while !planning.is_over()
            && let Some(node) = planning.frontier.take()?
        {
            let visit = |this: &mut Self| this.visit_position(&mut planning, node);
            let ending = self.skippable(|this| this.suppose(visit).map(drop))?;
            if planning.may_go_in_any_order() {
                first_error = first_error.or(ending.err());
            } else {
                planning.frontier.note(node, ending);
            }
        }
        let skips_nothing =
            plan.bound.is_none() && (plan.objective.is_some() || planning.best.is_none());
        match first_error {
            Some(code) if skips_nothing => Err(Exit::Error(code)),
            _ => planning.outcome(),
        }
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
        if let Some(Bound { arrival, value }) = &planning.plan.bound {
            self.declare_if_named(*arrival, planning.frontier.nodes[node].distance.into());
            let bound = self.skippable(|this| this.evaluate(value))?;
            planning.bounds.extend(bound.map(|bound| (node, bound)));
        }
        planning.plan.steps.iter().try_for_each(|step| {
            self.each_binding(&step.clauses, &mut |this| {
                this.try_move(planning, node, step, next_stage)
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
        if objective.is_none() {
            planning.frontier.found_goal(node);
        }
        Ok(())
    }

    fn try_move(
        &mut self,
        Planning { frontier, labels, .. }: &mut Planning,
        node: usize,
        step: &PlanStep,
        stage: usize,
    ) -> Flow {
        let cost = self.evaluate_if_given(step.cost.as_ref())?.map_or(1, |cost| cost.int());
        let distance = frontier.distance_after(node, cost)?;
        if !frontier.is_within(distance) {
            return Ok(());
        }
        let label = step.label.as_ref().filter(|_| labels.is_some());
        let label = self.skippable(|this| this.evaluate_if_given(label))?.ok().flatten();
        let moved =
            self.suppose(|this| this.block(&step.body).map(|()| this.state.board.clone()))?;
        if let Some(board) = moved {
            // Keeping a board, and comparing it with others, is work in proportion to its size.
            let pieces: usize = board.rosters.iter().map(|roster| roster.all.len()).sum();
            self.spend(1 + self.world.cell_count() as usize + pieces)?;
            // If the state is no nearer for this, the next node's own label replaces this one.
            if let Some((labels, label)) = labels.as_mut().zip(label) {
                labels.insert(frontier.nodes.len(), label);
            }
            frontier.arrive(Position { stage, board }, distance, Some(node));
        }
        Ok(())
    }
}

impl Planning<'_> {
    /// Whether an engine may take the states in another order, and so meet other errors first.
    fn may_go_in_any_order(&self) -> bool {
        let Plan { each, bound, objective, within, .. } = self.plan;
        each.is_some() || bound.is_some() || objective.is_some() && within.is_some()
    }

    /// With no objective, the first state that passes the goal ends the plan. If the order is open,
    /// the states that are as near are still visited, for the errors that they may hold.
    fn is_over(&self) -> bool {
        self.plan.objective.is_none() && self.best.is_some() && !self.may_go_in_any_order()
    }

    fn outcome(&self) -> Flow<Value> {
        let Some((end, best)) = &self.best else { return Ok(None::<Value>.into()) };
        let (way, cost) = (self.frontier.way(*end), self.frontier.nodes[*end].distance);
        let is_wrong = |node: &usize| {
            self.bounds.get(node).is_some_and(|bound| match self.plan.objective {
                Some((Sense::Maximize, _)) => best > bound,
                Some((Sense::Minimize, _)) => best < bound,
                None => cost - self.frontier.nodes[*node].distance < bound.int(),
            })
        };
        // A bound that is wrong on the winning way may hide that way, or may be reported.
        if way[..way.len() - 1].iter().any(is_wrong) {
            return Err(Exit::Unspecified);
        }
        let label = |node| self.labels.as_ref()?.get(node).cloned();
        let moves = Value::list_of(way[1..].iter().filter_map(label));
        Ok(Some(Value::compound([(way.len() - 1).into(), cost.into(), best.clone(), moves])).into())
    }
}
