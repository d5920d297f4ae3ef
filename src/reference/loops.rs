//! "Loops": `for` and `repeat`.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Interpreter;
use super::errors::{Exit, Flow, failure_as};
use super::state::Board;
use super::values::Value;
use crate::program::{Clauses, Expr, ExprKind, Likeness, Repeat, Stmt, Until};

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
        let mut seen = BTreeSet::new();
        if let Until::Repeated(likeness) = &repeat.until {
            seen.insert(self.loop_state(likeness)?);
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
                Until::Repeated(likeness) if !seen.insert(self.loop_state(likeness)?) => {
                    return Ok(passes.into());
                }
                // `times` means that every pass is run. An engine skips laps only to save time.
                _ => {}
            }
        }
        Ok(match repeat.until {
            Until::Failure | Until::Times(_) => passes.into(),
            Until::Holds(_) | Until::Stable | Until::Repeated(_) => Value::None,
        })
    }

    /// What `until repeated` compares.
    fn loop_state(&mut self, likeness: &Likeness) -> Flow<(Board, Vec<Value>)> {
        self.spend(1 + self.state.locals.len())?;
        if likeness.keys.is_empty() {
            return Ok(self.whole_state(&likeness.adding));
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
    fn whole_state(&self, adding: &[Expr]) -> (Board, Vec<Value>) {
        let mut state = self.state.clone();
        for (roster, kind) in state.board.rosters.iter_mut().zip(&self.program.kinds) {
            let roster = Rc::make_mut(roster);
            roster.all.retain(|piece| piece.body.is_some());
            roster.occupants.retain(|_, _| kind.looked_up);
        }
        for counter in adding {
            match counter.kind {
                ExprKind::Local(id) => state.locals[self.local_index(id)].value = Value::None,
                ExprKind::Global(id) => {
                    Rc::make_mut(&mut state.board.variables)[id.index()] = Value::None
                }
                _ => unreachable!("`adding` names variables"),
            }
        }
        (state.board, state.locals.into_iter().map(|local| local.value).collect())
    }
}

/// For `until stable`, variables do not count, nor removed pieces, nor the order of arrival.
fn looks_the_same(before: &Board, after: &Board) -> bool {
    let mut rosters = before.rosters.iter().zip(&after.rosters);
    before.layers == after.layers
        && before.fences == after.fences
        && rosters.all(|(before, after)| before.on_board().eq(after.on_board()))
}
