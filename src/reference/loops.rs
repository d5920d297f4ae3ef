//! "Loops": `for` and `repeat`.

use super::Interpreter;
use super::errors::{Exit, Flow, failure_as};
use super::state::Board;
use super::values::Value;
use crate::program::{Clauses, Repeat, Stmt, Until};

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
        let mut passes = 0_i64;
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
                Until::Failure | Until::Holds(_) | Until::Stable => {}
            }
        }
        Ok(match repeat.until {
            Until::Failure => passes.into(),
            Until::Holds(_) | Until::Stable => Value::None,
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
