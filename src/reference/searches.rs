//! "Searches" and "Regions".

use std::collections::{BTreeMap, BTreeSet};

use super::Interpreter;
use super::cells::{Cell, Dir};
use super::errors::{Flow, require};
use super::frontier::Frontier;
use super::numbers::add;
use super::values::Value;
use crate::program::{Goal, LocalId, Regions, Search, Step, Way};

/// "A **state** is a cell with the values that are carried."
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    pub cell: Cell,
    pub carried: Vec<Value>,
}

/// What a search without a goal finds. Two are equal if all that they can tell is.
#[derive(Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Reach {
    /// Each once, the nearest first.
    pub cells: Vec<Cell>,
    /// The distance to each, and the preferred way.
    ways: BTreeMap<Cell, (i64, Vec<Cell>)>,
}

impl Reach {
    pub fn distance(&self, cell: Cell) -> Option<i64> {
        self.ways.get(&cell).map(|(distance, _)| *distance)
    }

    pub fn path(&self, cell: Cell) -> Option<Vec<Cell>> {
        self.ways.get(&cell).map(|(_, path)| path.clone())
    }

    pub fn depth(&self) -> i64 {
        self.ways.values().map(|(distance, _)| *distance).max().unwrap_or(0)
    }
}

/// A search that is under way.
struct Exploration<'p> {
    frontier: Frontier<Spot>,
    steps: &'p [Step],
    carry: Vec<LocalId>,
    /// The nodes that have been taken, in order.
    taken: Vec<usize>,
    /// Those that pass the goal, each after its keys.
    goals: Vec<(Vec<Value>, usize)>,
}

impl<'p> Exploration<'p> {
    fn new(starts: Vec<Spot>, steps: &'p [Step], carry: Vec<LocalId>, within: Option<i64>) -> Self {
        let frontier = Frontier::new(starts, within, steps.iter().any(|step| step.cost.is_some()));
        Self { frontier, steps, carry, taken: Vec::new(), goals: Vec::new() }
    }

    fn cell(&self, node: usize) -> Cell {
        self.frontier.nodes[node].state.cell
    }

    fn path(&self, node: usize) -> Vec<Cell> {
        self.frontier.path(node).iter().map(|spot| spot.cell).collect()
    }

    /// A best way is one to any of the goals whose keys are the least.
    fn route(&self) -> Option<Value> {
        let (least, end) = self.goals.iter().min_by_key(|(keys, _)| keys)?;
        let ends = self.goals.iter().filter(|(keys, _)| keys == least).map(|&(_, node)| node);
        let spots = self.frontier.on_best_ways(ends.collect());
        let cells: BTreeSet<Cell> = spots.iter().map(|spot| spot.cell).collect();
        let (path, cost) = (self.path(*end), self.frontier.nodes[*end].distance);
        let (end, length) = (self.cell(*end), path.len() - 1);
        Some(Value::compound([
            end.into(),
            length.into(),
            cost.into(),
            path.into(),
            Value::list_of(cells),
        ]))
    }
}

impl Interpreter<'_> {
    /// "The starts are found in their order, each cell with all its carried values."
    pub(super) fn starts(&mut self, search: &Search) -> Flow<Vec<Spot>> {
        let cells = self.evaluate(&search.from)?.cells();
        let carried = search.carry.iter().map(|(_, values)| self.evaluate(values));
        let carried: Vec<_> = carried.collect::<Flow<_>>()?;
        let mut starts = Vec::new();
        for cell in cells {
            require(self.world.exists(cell), "outside-world")?;
            starts
                .extend(self.product(&carried)?.into_iter().map(|carried| Spot { cell, carried }));
        }
        Ok(starts)
    }

    pub(super) fn search(&mut self, search: &Search) -> Flow<Value> {
        let within = self.evaluate_if_given(search.within.as_ref())?.map(|limit| limit.int());
        let starts = self.starts(search)?;
        let carry = search.carry.iter().map(|&(id, _)| id).collect();
        let mut exploration = Exploration::new(starts, &search.steps, carry, within);
        self.explore(&mut exploration, search.goal.as_ref())?;
        match search.goal {
            Some(_) => Ok(exploration.route().into()),
            None => self.reach(&exploration).map(Value::from),
        }
    }

    fn reach(&mut self, exploration: &Exploration) -> Flow<Reach> {
        let mut reach = Reach::default();
        for &node in &exploration.taken {
            let cell = exploration.cell(node);
            if reach.distance(cell).is_none() {
                let path = exploration.path(node);
                self.spend(path.len())?;
                reach.cells.push(cell);
                reach.ways.insert(cell, (exploration.frontier.nodes[node].distance, path));
            }
        }
        Ok(reach)
    }

    pub(super) fn regions(&mut self, regions: &Regions) -> Flow<Value> {
        let (mut found, mut held) = (Vec::new(), BTreeSet::new());
        for start in self.evaluate(&regions.from)?.cells() {
            require(self.world.exists(start), "outside-world")?;
            self.scoped(|this| {
                this.declare(regions.start, start.into());
                let passes =
                    |this: &mut Self| regions.filter.as_ref().map_or(Ok(true), |it| this.holds(it));
                if held.contains(&start) {
                    _ = this.skippable(passes)?;
                } else if passes(this)? {
                    let starts = vec![Spot { cell: start, carried: Vec::new() }];
                    let mut exploration =
                        Exploration::new(starts, &regions.steps, Vec::new(), None);
                    this.explore(&mut exploration, None)?;
                    let region = exploration.taken.iter().map(|&node| exploration.cell(node));
                    held.extend(region.clone());
                    found.push(Value::list_of(region));
                }
                Ok(())
            })?;
        }
        Ok(found.into())
    }

    fn explore(&mut self, exploration: &mut Exploration, goal: Option<&Goal>) -> Flow {
        while let Some(node) = exploration.frontier.take()? {
            self.spend(1)?;
            exploration.taken.push(node);
            let visit = |this: &mut Self| this.visit_spot(exploration, node, goal);
            let ending = self.scoped(|this| this.skippable(visit))?;
            exploration.frontier.note(node, ending);
        }
        Ok(())
    }

    fn visit_spot(
        &mut self,
        exploration: &mut Exploration,
        node: usize,
        goal: Option<&Goal>,
    ) -> Flow {
        let Spot { cell, carried } = exploration.frontier.nodes[node].state.clone();
        exploration.carry.iter().zip(&carried).for_each(|(&id, it)| self.declare(id, it.clone()));
        if let Some(goal) = goal {
            self.declare(goal.cell, cell.into());
            self.declare_if_named(goal.arrival, exploration.frontier.nodes[node].distance.into());
            if self.holds(&goal.when)? {
                exploration.goals.push((self.evaluate_all(&goal.by)?, node));
                exploration.frontier.found_goal(node);
            }
        }
        if !exploration.frontier.goes_on_from(node) {
            return Ok(());
        }
        for step in exploration.steps {
            self.declare_if_named(step.from, cell.into());
            for (to, heading) in self.targets(&step.way, cell)? {
                self.spend(1)?;
                let unchanged = Spot { cell: to, carried: carried.clone() };
                let is_idle = step.body.is_empty() && exploration.frontier.has_reached(&unchanged);
                let mut take = |this: &mut Self| {
                    this.scoped(|this| {
                        this.declare_if_named(step.to, to.into());
                        this.declare_if_named(step.heading, heading.into());
                        let Exploration { frontier, carry, .. } = exploration;
                        let so_far = frontier.nodes[node].distance;
                        if let Some((carried, distance)) =
                            this.take_step(step, carry, so_far, frontier.within)?
                        {
                            frontier.arrive(Spot { cell: to, carried }, distance, Some(node));
                        }
                        Ok(())
                    })
                };
                if is_idle {
                    _ = self.skippable(take)?;
                } else {
                    take(self)?;
                }
            }
        }
        Ok(())
    }

    /// The cells that a step may go to, each with the heading on arrival.
    pub(super) fn targets(&mut self, way: &Way, from: Cell) -> Flow<Vec<(Cell, Dir)>> {
        let dirs = match way {
            Way::Sides => self.world.sides(),
            Way::Via(dirs) => self.evaluate(dirs)?.dirs(),
            Way::In(cells) => {
                let cells = self.evaluate(cells)?.cells().into_iter();
                let existing = cells.filter(|&cell| self.world.exists(cell));
                return Ok(existing.map(|cell| (cell, Dir::HERE)).collect());
            }
            Way::Stay => return Ok(vec![(from, Dir::HERE)]),
        };
        Ok(dirs.into_iter().filter_map(|dir| self.next(from, dir)).collect())
    }

    /// What is carried after a step, and the distance there, unless the step is not taken.
    pub(super) fn take_step(
        &mut self,
        step: &Step,
        carry: &[LocalId],
        so_far: i64,
        within: Option<i64>,
    ) -> Flow<Option<(Vec<Value>, i64)>> {
        let passes = |this: &mut Self| step.when.as_ref().map_or(Ok(true), |it| this.holds(it));
        // `when` comes before `cost`, unless it can see the distance on arrival.
        if step.arrival.is_none() && !passes(self)? {
            return Ok(None);
        }
        let cost = self.evaluate_if_given(step.cost.as_ref())?.map_or(1, |cost| cost.int());
        require(cost >= 0, "negative-cost")?;
        let distance = add(so_far, cost)?;
        self.declare_if_named(step.arrival, distance.into());
        let passes_on_arrival = |this: &mut Self| Ok(step.arrival.is_none() || passes(this)?);
        if within.is_some_and(|limit| distance > limit) {
            return self.skippable(passes_on_arrival).map(|_| None);
        }
        if !passes_on_arrival(self)? {
            return Ok(None);
        }
        self.suppose(|this| {
            this.block(&step.body)?;
            Ok((carry.iter().map(|&id| this.local(id)).collect(), distance))
        })
    }
}
