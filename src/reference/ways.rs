//! "All ways": every way is gone along, one after another.

use std::collections::BTreeSet;

use super::Interpreter;
use super::cells::Cell;
use super::errors::{ErrorCode, Exit, Flow, require};
use super::numbers::fitting;
use super::searches::Spot;
use super::values::Value;
use crate::program::{AllWays, LocalId, Search, WaysResult};

/// A state that a way has come to.
struct Arrival {
    spot: Spot,
    /// What the way has cost so far.
    distance: i128,
    /// What the way may not repeat.
    keys: Vec<Value>,
}

/// A way that ends at a goal.
struct Ending {
    cost: i128,
    /// The keys of the goal's `by`.
    keys: Vec<Value>,
    path: Vec<Cell>,
}

/// A search over all ways that is under way.
struct Enumeration<'p> {
    search: &'p Search,
    ways: &'p AllWays,
    carry: Vec<LocalId>,
    within: Option<i64>,
    way: Vec<Arrival>,
    /// In the order of the ways.
    endings: Vec<Ending>,
    /// An engine may work out the states in any order, so any of their errors may end the run.
    error: Option<ErrorCode>,
}

impl Enumeration<'_> {
    /// The distance as a step or a goal sees it. If none does, it may be of any size.
    fn visible(&self, distance: i128) -> i64 {
        if self.search.tracks_distance() { distance as i64 } else { 0 }
    }

    /// "The longest, then the least by `by`, then the first."
    fn longest(&self) -> Flow<Option<Value>> {
        let best = self.endings.iter().min_by_key(|it| (-it.cost, &it.keys));
        let Some(Ending { cost, path, .. }) = best else { return Ok(None) };
        let cells: BTreeSet<Cell> = path.iter().copied().collect();
        Ok(Some(Value::compound([
            path[path.len() - 1].into(),
            (path.len() - 1).into(),
            fitting(*cost)?.into(),
            path.clone().into(),
            Value::list_of(cells),
        ])))
    }
}

impl Interpreter<'_> {
    pub(super) fn all_ways(&mut self, search: &Search, ways: &AllWays) -> Flow<Value> {
        let within = self.evaluate_if_given(search.within.as_ref())?.map(|limit| limit.int());
        let modulus = self.evaluate_if_given(ways.result.modulus())?.map(|modulus| modulus.int());
        require(modulus.is_none_or(|modulus| modulus > 0), "bad-modulus")?;
        let carry = search.carry.iter().map(|&(id, _)| id).collect();
        let (way, endings) = (Vec::new(), Vec::new());
        let mut it = Enumeration { search, ways, carry, within, way, endings, error: None };
        let mut seen = BTreeSet::new();
        for start in self.starts(search)? {
            if seen.insert(start.clone()) {
                self.go_to(&mut it, start, 0)?;
            }
        }
        if let Some(code) = it.error {
            return Err(Exit::Error(code));
        }
        let count = it.endings.len() as i64;
        match ways.result {
            WaysResult::Count { .. } => Ok(modulus.map_or(count, |it| count % it).into()),
            WaysResult::Longest => it.longest().map(Value::from),
        }
    }

    /// Goes along all the ways that begin with the way so far and then this state.
    fn go_to(&mut self, it: &mut Enumeration, spot: Spot, distance: i128) -> Flow {
        self.require_stack()?;
        self.spend(it.way.len() + 1)?;
        let depth = it.way.len();
        let onward =
            self.scoped(|this| this.skippable(|this| this.arrive_on_way(it, spot, distance)))?;
        it.error = it.error.or(onward.as_ref().err().copied());
        for (next, cost) in onward.unwrap_or_default() {
            self.go_to(it, next, distance + i128::from(cost))?;
        }
        it.way.truncate(depth);
        Ok(())
    }

    /// Adds a state to the way, unless it repeats something. Gives the steps on from it, each with
    /// its cost.
    fn arrive_on_way(
        &mut self,
        it: &mut Enumeration,
        spot: Spot,
        distance: i128,
    ) -> Flow<Vec<(Spot, i64)>> {
        let (cell, seen_distance, distinct) = (spot.cell, it.visible(distance), &it.ways.distinct);
        it.carry.iter().zip(&spot.carried).for_each(|(&id, value)| self.declare(id, value.clone()));
        self.declare(distinct.cell, cell.into());
        self.declare_if_named(distinct.arrival, seen_distance.into());
        let keys = self.evaluate_all(&distinct.by)?;
        if it.way.iter().any(|earlier| earlier.keys == keys) {
            return Ok(Vec::new());
        }
        it.way.push(Arrival { spot, distance, keys });
        self.note_ending(it)?;
        let mut onward = Vec::new();
        if !it.search.has_costs() && it.within.is_some_and(|limit| seen_distance >= limit) {
            return Ok(onward);
        }
        for step in &it.search.steps {
            self.declare_if_named(step.from, cell.into());
            for (to, heading) in self.targets(&step.way, cell)? {
                self.spend(1)?;
                let taken = self.scoped(|this| {
                    this.declare_if_named(step.to, to.into());
                    this.declare_if_named(step.heading, heading.into());
                    this.take_step(step, &it.carry, seen_distance, it.within)
                })?;
                if let Some((carried, distance)) = taken {
                    onward.push((Spot { cell: to, carried }, distance - seen_distance));
                }
            }
        }
        Ok(onward)
    }

    /// Keeps the way so far if it ends at a goal. "With no goal, every state is one."
    fn note_ending(&mut self, it: &mut Enumeration) -> Flow {
        let last = &it.way[it.way.len() - 1];
        let mut keys = Vec::new();
        if let Some(goal) = &it.search.goal {
            self.declare(goal.cell, last.spot.cell.into());
            self.declare_if_named(goal.arrival, it.visible(last.distance).into());
            if !self.holds(&goal.when)? {
                return Ok(());
            }
            keys = self.evaluate_all(&goal.by)?;
        }
        let path = it.way.iter().map(|arrival| arrival.spot.cell).collect();
        it.endings.push(Ending { cost: last.distance, keys, path });
        Ok(())
    }
}
