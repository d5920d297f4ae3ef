//! "Cycles": the state of a loop, and the laps of a `times` loop that is too long to run.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::errors::Flow;
use super::numbers::fitting;
use super::state::{Board, State};
use super::values::Value;
use crate::program::{Likeness, Resource};

/// Up to here `times` runs every pass, so that the engines' skipping is held to no skipping at all.
pub(super) const MOST_PASSES: i64 = 1000;

/// The board, and the locals or the keys.
pub(super) type LoopState = (Board, Vec<Value>);

/// What a `times` loop has seen so far.
pub(super) struct Laps<'p> {
    likeness: &'p Likeness,
    /// Each variable that adds up, with what it gains in the laps that were skipped.
    gains: Vec<(Resource, i128)>,
    /// The passes and the counters at each state. With the state go the length of the output and,
    /// if there are no keys, how many pieces were ever placed: no lap that adds to those is skipped.
    seen: BTreeMap<(LoopState, Vec<usize>), (i64, Vec<i64>)>,
}

impl<'p> Laps<'p> {
    pub fn new(likeness: &'p Likeness, counters: Vec<Resource>) -> Self {
        let gains = counters.into_iter().map(|counter| (counter, 0)).collect();
        Self { likeness, gains, seen: BTreeMap::new() }
    }
}

impl Interpreter<'_> {
    /// How many of the passes that are left can be skipped, in whole laps.
    pub(super) fn skip_laps(&mut self, laps: &mut Laps, passes: i64, left: i64) -> Flow<i64> {
        let counters: Vec<_> = laps.gains.iter().map(|&(counter, _)| counter).collect();
        let state = self.skippable(|this| this.loop_state(laps.likeness, &counters))?;
        let Ok(state) = state else { return Ok(0) };
        let placed = self.state.board.rosters.iter().map(|roster| roster.all.len());
        let placed = placed.filter(|_| laps.likeness.keys.is_empty());
        let lengths = placed.chain([self.output.len()]).collect();
        let counts: Vec<_> =
            counters.iter().map(|&it| variable(&mut self.state, it).int()).collect();
        let Some((start, earlier)) = laps.seen.insert((state, lengths), (passes, counts.clone()))
        else {
            return Ok(0);
        };
        laps.seen.clear();
        let whole_laps = left / (passes - start);
        for ((_, gain), (now, then)) in laps.gains.iter_mut().zip(counts.into_iter().zip(earlier)) {
            *gain += (i128::from(now) - i128::from(then)) * i128::from(whole_laps);
        }
        Ok(whole_laps * (passes - start))
    }

    /// "Each gets what the skipped laps would have added, when the loop ends."
    pub(super) fn add_gains(&mut self, laps: Laps) -> Flow {
        for (counter, gain) in laps.gains {
            let count = variable(&mut self.state, counter);
            *count = fitting(i128::from(count.int()) + gain)?.into();
        }
        Ok(())
    }

    /// What `times` and `until repeated` compare.
    pub(super) fn loop_state(
        &mut self,
        likeness: &Likeness,
        counters: &[Resource],
    ) -> Flow<LoopState> {
        self.spend(1 + self.state.locals.len())?;
        if likeness.keys.is_empty() {
            return Ok(self.whole_state(counters));
        }
        let keys = self.scoped(|this| this.evaluate_all(&likeness.keys))?;
        let layers = keys.iter().filter_map(|key| match key {
            Value::Layer(layer) => Some(self.state.board.layers[layer.index()].clone()),
            _ => None,
        });
        Ok((Board { layers: layers.collect(), ..Board::default() }, keys))
    }

    /// The board and the locals. "Removed pieces do not count, and the order of arrival does only
    /// if the file asks what is on a cell."
    fn whole_state(&self, counters: &[Resource]) -> LoopState {
        let mut state = self.state.clone();
        for (roster, kind) in state.board.rosters.iter_mut().zip(&self.program.kinds) {
            let roster = Rc::make_mut(roster);
            roster.all.retain(|piece| piece.body.is_some());
            roster.occupants.retain(|_, _| kind.looked_up);
        }
        for &counter in counters {
            *variable(&mut state, counter) = Value::None;
        }
        (state.board, state.locals.into_iter().map(|local| local.value).collect())
    }
}

fn variable(state: &mut State, counter: Resource) -> &mut Value {
    match counter {
        Resource::Global(id) => &mut Rc::make_mut(&mut state.board.variables)[id.index()],
        Resource::Local(id) => {
            let local = state.locals.iter_mut().rfind(|local| local.id == id);
            &mut local.expect("a counter is declared before its loop").value
        }
        _ => unreachable!("a counter is a variable"),
    }
}
