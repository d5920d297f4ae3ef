//! "Loops": `for` and `repeat`.

use std::collections::BTreeSet;

use super::Interpreter;
use super::errors::{Exit, Flow, failure_as};
use super::laps::{Laps, MOST_PASSES};
use super::state::Board;
use super::values::Value;
use crate::program::{Clauses, Expr, Repeat, Stmt, Until};

impl Interpreter<'_> {
    pub(super) fn for_loop(&mut self, clauses: &Clauses, body: &[Stmt], all: bool) -> Flow {
        let ending = self.each_binding(clauses, &mut |this| this.pass(body));
        if all { ending } else { ending.map_err(failure_as("uncaught-failure")) }
    }

    fn pass(&mut self, body: &[Stmt]) -> Flow {
        match self.block(body) {
            Err(Exit::Continue) => Ok(()),
            ending => ending,
        }
    }

    pub(super) fn repeat(&mut self, repeat: &Repeat) -> Flow<Value> {
        let limit = self.evaluate_if_given(repeat.within.as_ref())?.map(|limit| limit.int());
        let mut laps = match &repeat.until {
            Until::Times(likeness) if limit > Some(MOST_PASSES) => {
                Some(Laps::new(likeness, self.program.counters(repeat)))
            }
            _ => None,
        };
        let passes = self.passes(repeat, limit, laps.as_mut())?;
        laps.map_or(Ok(()), |laps| self.add_gains(laps))?;
        Ok(passes)
    }

    fn passes(
        &mut self,
        repeat: &Repeat,
        limit: Option<i64>,
        mut laps: Option<&mut Laps>,
    ) -> Flow<Value> {
        let named = repeat.until.likeness().into_iter().flat_map(|likeness| &likeness.adding);
        let adding: Vec<_> = named.filter_map(Expr::store).collect();
        let mut passes = 0_i64;
        let mut seen = BTreeSet::new();
        if let Until::Repeated(likeness) = &repeat.until {
            seen.insert(self.loop_state(likeness, &adding)?);
        }
        while limit.is_none_or(|limit| passes < limit) {
            self.spend(1)?;
            let before = self.state.board.clone();
            match self.attempt(|this| this.pass(&repeat.body)) {
                Ok(true) => passes += 1,
                Ok(false) => return Ok(passes.into()),
                Err(Exit::Break) => return Ok((passes + 1).into()),
                Err(exit) => return Err(exit),
            }
            match &repeat.until {
                Until::Holds(test) if self.scoped(|this| this.holds(test))? => {
                    return Ok(passes.into());
                }
                Until::Stable if looks_the_same(&before, &self.state.board) => {
                    return Ok((passes - 1).into());
                }
                Until::Repeated(likeness) if !seen.insert(self.loop_state(likeness, &adding)?) => {
                    return Ok(passes.into());
                }
                _ => {}
            }
            if let (Some(laps), Some(limit)) = (&mut laps, limit) {
                passes += self.skip_laps(laps, passes, limit - passes)?;
            }
        }
        Ok(match repeat.until {
            Until::Failure | Until::Times(_) => passes.into(),
            Until::Holds(_) | Until::Stable | Until::Repeated(_) => Value::None,
        })
    }
}

/// For `until stable`, variables do not count, nor removed pieces, nor the order of arrival.
fn looks_the_same(before: &Board, after: &Board) -> bool {
    let mut rosters = before.rosters.iter().zip(&after.rosters);
    before.layers == after.layers
        && before.fences == after.fences
        && rosters.all(|(before, after)| before.on_board().eq(after.on_board()))
}
