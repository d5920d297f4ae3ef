//! "Rules" and "Priorities": statements, calls, and what catches a failure.

use std::mem;

use super::Interpreter;
use super::errors::{Exit, Flow, ensure, in_item, require};
use super::moves::MoveOperand;
use super::poses::Turning;
use super::values::Value;
use crate::limits::CALL_DEPTH;
use crate::program::{Alternative, Body, Expr, Function, Stmt, StmtKind, Type};

impl Interpreter<'_> {
    pub(super) fn block(&mut self, statements: &[Stmt]) -> Flow {
        self.scoped(|this| this.statements(statements))
    }

    /// Leaves the locals that the statements declare in scope.
    pub(super) fn statements(&mut self, statements: &[Stmt]) -> Flow {
        statements.iter().try_for_each(|statement| self.execute(statement))
    }

    fn execute(&mut self, statement: &Stmt) -> Flow {
        self.spend(1)?;
        match &statement.kind {
            StmtKind::Let(pattern, value) => {
                let value = self.evaluate(value)?;
                self.bind(pattern, value)
            }
            StmtKind::Assign { place, operator, value } => {
                let (location, value) = (self.locate(place)?, self.evaluate(value)?);
                self.assign(location, &place.ty, *operator, value)
            }
            StmtKind::Spread { layer, cells, values } => {
                let (cells, values) = (self.evaluate(cells)?, self.evaluate(values)?);
                self.spread(*layer, &cells.cells(), values.list())
            }
            StmtKind::Do(action) => self.evaluate(action).map(drop),
            StmtKind::Require(test, _) => ensure(self.holds(test)?),
            StmtKind::Read(_) => unreachable!("only `accept` reads an answer"),
            StmtKind::Assume(assumption) => self.assume(assumption),
            StmtKind::If(test, then, otherwise) => {
                let branch = if self.holds(test)? { then } else { otherwise };
                self.block(branch)
            }
            StmtKind::For { clauses, body, all } => self.for_loop(clauses, body, *all),
            StmtKind::Try(body, otherwise) => {
                let has_fired = self.attempt(|this| this.block(body))?;
                if has_fired { Ok(()) } else { self.block(otherwise) }
            }
            StmtKind::Together(body) => self.together(body),
            StmtKind::Break => Err(Exit::Break),
            StmtKind::Continue => Err(Exit::Continue),
            StmtKind::Stop => Err(Exit::Stop),
            StmtKind::Print(values) => self.print(values),
            StmtKind::MoveBy(piece, dir) => {
                let (piece, dir) = (self.evaluate(piece)?.piece(), self.evaluate(dir)?.dir());
                self.move_piece(piece, MoveOperand::By(dir))
            }
            StmtKind::MoveAll(pieces, dir) => {
                let (pieces, dir) = (self.evaluate(pieces)?, self.evaluate(dir)?.dir());
                self.move_all(pieces.list().iter().map(|piece| piece.piece()).collect(), dir)
            }
            StmtKind::MoveTo(piece, cell) => {
                let (piece, cell) = (self.evaluate(piece)?.piece(), self.evaluate(cell)?.cell());
                self.move_piece(piece, MoveOperand::To(cell))
            }
            StmtKind::Turn(piece, how) => {
                let (piece, turning) = (self.evaluate(piece)?.piece(), self.turning(how)?);
                self.turn_piece(piece, turning)
            }
            StmtKind::Remove(piece) => {
                let piece = self.evaluate(piece)?.piece();
                self.remove(piece)
            }
            StmtKind::RemoveEvery(kind) => {
                self.pieces_of(*kind)?.into_iter().try_for_each(|piece| self.remove(piece))
            }
            StmtKind::Fold { folding, layer, blank } => self.fold(*folding, *layer, *blank),
            StmtKind::Join([one, other]) => {
                let mut edge = |(area, side): &(Expr, Expr)| {
                    Ok((self.evaluate(area)?.area(), self.evaluate(side)?.dir()))
                };
                let edges = [edge(one)?, edge(other)?];
                self.world.join(edges)
            }
        }
    }

    fn turning(&mut self, how: &Expr) -> Flow<Turning> {
        let value = self.evaluate(how)?;
        Ok(if how.ty == Type::Dir {
            Turning::ToFace(value.dir())
        } else {
            Turning::By(self.world.rotation(value.turn()))
        })
    }

    /// A rule or a priority gives `Value::None`.
    pub(super) fn call(&mut self, function: &Function, arguments: Vec<Value>) -> Flow<Value> {
        // A `memo def` remembers nothing here, and the stack runs out long before its own limit.
        let depth = usize::from(!(function.is_memo && function.recursive));
        require(self.call_depth + depth <= CALL_DEPTH, "too-deep")?;
        self.require_stack()?;
        let memo_call = (depth == 0)
            .then(|| (function.name.clone(), arguments.clone(), self.state.board.clone()));
        if let Some(call) = &memo_call {
            require(self.memo_calls.insert(call.clone()), "too-deep")?;
        }
        let callers_locals = mem::take(&mut self.state.locals);
        self.call_depth += depth;
        function.params.iter().zip(arguments).for_each(|(&id, value)| self.declare(id, value));
        let result = match &function.body {
            Body::Def(value) => self.evaluate(value),
            Body::Rule(body) => self.block(body).map(|()| Value::None),
            Body::Priority(alternatives) => self.priority(alternatives).map(|()| Value::None),
            Body::Search(search) => match &search.ways {
                Some(ways) => self.all_ways(search, ways),
                None => self.search(search),
            },
            Body::Regions(regions) => self.regions(regions).map_err(in_item),
            Body::Plan(plan) => self.plan(plan, function),
        };
        self.call_depth -= depth;
        if let Some(call) = &memo_call {
            self.memo_calls.remove(call);
        }
        self.state.locals = callers_locals;
        result
    }

    /// "It fires the first that can, and fails if none can."
    fn priority(&mut self, alternatives: &[Alternative]) -> Flow {
        let mut has_fired = false;
        for Alternative { clauses, body, .. } in alternatives {
            self.each_binding(clauses, &mut |this| {
                has_fired = this.attempt(|this| this.block(body))?;
                if has_fired { Err(Exit::Break) } else { Ok(()) }
            })?;
            if has_fired {
                break;
            }
        }
        ensure(has_fired)
    }
}
