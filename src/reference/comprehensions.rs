//! "Comprehensions": going through the bindings of a list of clauses, and the aggregates.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use super::Interpreter;
use super::cells::Dir;
use super::errors::{ErrorCode, Exit, Flow, in_item, require};
use super::numbers::add;
use super::pieces::PieceId;
use super::values::Value;
use crate::builtins::Builtin;
use crate::program::{Aggregate, Clause, Clauses, Comprehension, Expr, ExprKind, Pattern, Type};

/// Is called with the locals of each binding in scope, and with the items of its `for` clauses
/// that are pieces on the board.
type Visit<'v, 'a> = &'v mut dyn FnMut(&mut Interpreter<'a>, &[PieceId]) -> Flow;

impl<'a> Interpreter<'a> {
    /// The items of a list, for something that may not ask for them all. A range takes no room.
    pub(super) fn walk(&mut self, list: &Expr) -> Flow<Box<dyn Iterator<Item = Value>>> {
        if let Some(range) = self.evaluate_if_range(list)? {
            return Ok(Box::new(range.map(Value::Int)));
        }
        if let Some(cells) = self.evaluate_if_endless(list)? {
            return Ok(Box::new(cells.map(Value::from)));
        }
        let list = self.evaluate(list).map_err(|exit| {
            // An engine may make the items one by one, and so stop short of the error.
            if matches!(exit, Exit::ErrorInItem(_)) { Exit::Unspecified } else { exit }
        })?;
        Ok(Box::new((0..list.size()).map(move |index| list.list()[index].clone())))
    }

    /// Runs the body for each binding, in the order of `by` if there is one, until it breaks.
    pub(super) fn each_binding(
        &mut self,
        clauses: &Clauses,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let ending = if clauses.by.is_empty() {
            self.each_as_written(clauses, &mut |this, _| body(this))
        } else {
            self.each_by_keys(clauses, body)
        };
        if ending == Err(Exit::Break) { Ok(()) } else { ending }
    }

    /// "With `by`, all the clauses are worked out first."
    fn each_by_keys(&mut self, clauses: &Clauses, body: &mut dyn FnMut(&mut Self) -> Flow) -> Flow {
        let (outer, mut bindings) = (self.state.locals.len(), Vec::new());
        self.each_as_written(clauses, &mut |this, pieces| {
            let locals = this.state.locals[outer..].to_vec();
            bindings.push((this.evaluate_all(&clauses.by)?, locals, pieces.to_vec()));
            Ok(())
        })?;
        bindings.sort_by(|(keys, ..), (other_keys, ..)| keys.cmp(other_keys));
        for (_, locals, pieces) in bindings {
            if pieces.iter().all(|&id| self.roster(id.kind).is_on_board(id)) {
                self.scoped(|this| {
                    this.state.locals.extend(locals);
                    body(this)
                })?;
            }
        }
        Ok(())
    }

    fn each_as_written(&mut self, clauses: &Clauses, visit: Visit<'_, 'a>) -> Flow {
        self.scoped(|this| this.follow(&clauses.list, &[], visit)).map(drop)
    }

    /// Follows the clauses that are left, and says whether the nearest `for` is to go on.
    fn follow(
        &mut self,
        clauses: &[Clause],
        pieces: &[PieceId],
        visit: Visit<'_, 'a>,
    ) -> Flow<bool> {
        let Some((clause, rest)) = clauses.split_first() else {
            return visit(self, pieces).map(|()| true);
        };
        match clause {
            Clause::For(pattern, source) => {
                return self.follow_for(pattern, source, rest, pieces, visit).map(|()| true);
            }
            Clause::While(test) if !self.holds(test)? => return Ok(false),
            Clause::If(test) if !self.holds(test)? => return Ok(true),
            Clause::While(_) | Clause::If(_) => {}
            Clause::Let(pattern, value) => {
                let value = self.evaluate(value)?;
                self.bind(pattern, value)?;
            }
        }
        self.follow(rest, pieces, visit)
    }

    /// "The items are fixed when their `for` starts", but a piece that is removed is skipped.
    fn follow_for(
        &mut self,
        pattern: &Pattern,
        source: &Expr,
        rest: &[Clause],
        outer_pieces: &[PieceId],
        visit: Visit<'_, 'a>,
    ) -> Flow {
        let items = self.walk(source)?;
        let rosters_at_start = self.state.board.rosters.clone();
        for item in items {
            self.spend(1)?;
            let piece = piece_in_item(source, &item)
                .filter(|&id| rosters_at_start[id.kind.index()].is_on_board(id));
            if piece.is_some_and(|id| !self.roster(id.kind).is_on_board(id)) {
                continue;
            }
            let pieces = [outer_pieces, piece.as_slice()].concat();
            let goes_on = self.scoped(|this| {
                this.bind(pattern, item)?;
                this.follow(rest, &pieces, visit)
            })?;
            if !goes_on {
                break;
            }
        }
        Ok(())
    }

    pub(super) fn aggregate(&mut self, aggregate: Aggregate, of: &Comprehension) -> Flow<Value> {
        let has_keys = !of.clauses.by.is_empty();
        let is = |truth| move |item: &Value| item.bool() == truth;
        Ok(match aggregate {
            Aggregate::Count => self.total(of, 0, |count, _| add(count, 1))?.into(),
            Aggregate::Sum if of.item.ty == Type::Dir => {
                self.total(of, Dir::HERE, |sum, item| sum.plus(item.dir()).within_limits())?.into()
            }
            Aggregate::Sum => self.total(of, 0, |sum, item| add(sum, item.int()))?.into(),
            Aggregate::Min | Aggregate::First if has_keys => self.best(of, Ordering::is_lt)?,
            Aggregate::Max if has_keys => self.best(of, Ordering::is_gt)?,
            Aggregate::Last if has_keys => self.best(of, Ordering::is_ge)?,
            Aggregate::Min => self.items_by(Self::each_contender, of)?.into_iter().min().into(),
            Aggregate::Max => self.items_by(Self::each_contender, of)?.into_iter().max().into(),
            Aggregate::First => self.first_that(of, |_| true)?.into(),
            Aggregate::Last => self.items(of)?.pop().into(),
            Aggregate::Only => {
                let mut items = self.items(of)?;
                require(items.len() == 1, "not-one")?;
                items.remove(0)
            }
            Aggregate::Any => self.first_that(of, is(true))?.is_some().into(),
            Aggregate::All => self.first_that(of, is(false))?.is_none().into(),
            Aggregate::Sorted => {
                let mut items = self.items(of)?;
                if !has_keys {
                    items.sort();
                }
                items.into()
            }
            Aggregate::List => self.items(of).map_err(in_item)?.into(),
            Aggregate::Set => BTreeSet::from_iter(self.items(of)?).into(),
            Aggregate::Map => Value::map_of(&self.items(of)?),
        })
    }

    fn items(&mut self, of: &Comprehension) -> Flow<Vec<Value>> {
        self.items_by(Self::each_binding, of)
    }

    /// The item of each binding that `each` comes to.
    fn items_by(
        &mut self,
        each: impl FnOnce(&mut Self, &Clauses, &mut dyn FnMut(&mut Self) -> Flow) -> Flow,
        of: &Comprehension,
    ) -> Flow<Vec<Value>> {
        let mut items = Vec::new();
        each(self, &of.clauses, &mut |this| this.evaluate(&of.item).map(|it| items.push(it)))?;
        Ok(items)
    }

    /// Runs the body for each binding of a `min` or a `max`. Once there has been one, a closing `if`
    /// may be skipped for an item that would lose.
    fn each_contender(
        &mut self,
        clauses: &Clauses,
        body: &mut dyn FnMut(&mut Self) -> Flow,
    ) -> Flow {
        let Some((Clause::If(test), rest)) = clauses.list.split_last() else {
            return self.each_as_written(clauses, &mut |this, _| body(this));
        };
        let mut has_rival = false;
        let visit: Visit<'_, 'a> = &mut |this, _| {
            let passes = match has_rival {
                true => this.skippable(|this| this.holds(test))?.map_err(|_| Exit::Unspecified)?,
                false => this.holds(test)?,
            };
            has_rival |= passes;
            if passes { body(this) } else { Ok(()) }
        };
        self.scoped(|this| this.follow(rest, &[], visit)).map(drop)
    }

    /// Adds each item to a total. Order makes no difference, so any keys may be skipped.
    fn total<T: Copy>(
        &mut self,
        of: &Comprehension,
        mut total: T,
        plus: fn(T, Value) -> Flow<T>,
    ) -> Flow<T> {
        self.each_as_written(&of.clauses, &mut |this, _| {
            _ = this.skippable(|this| this.evaluate_all(&of.clauses.by))?;
            total = plus(total, this.evaluate(&of.item)?)?;
            Ok(())
        })?;
        Ok(total)
    }

    /// The first item that passes. Nothing after it is worked out.
    fn first_that(
        &mut self,
        of: &Comprehension,
        passes: impl Fn(&Value) -> bool,
    ) -> Flow<Option<Value>> {
        let mut found = None;
        self.each_binding(&of.clauses, &mut |this| {
            found = Some(this.evaluate(&of.item)?).filter(&passes);
            if found.is_some() { Err(Exit::Break) } else { Ok(()) }
        })?;
        Ok(found)
    }

    /// The item whose keys win. `wins` is told how an item's keys compare with the best so far.
    /// An item that loses may be skipped, and so may its keys after the one that it loses by.
    fn best(&mut self, of: &Comprehension, wins: fn(Ordering) -> bool) -> Flow<Value> {
        let mut best: Option<(Vec<Value>, Result<Value, ErrorCode>)> = None;
        self.each_contender(&of.clauses, &mut |this| {
            let mut keys = Vec::new();
            for key in &of.clauses.by {
                let so_far = best.as_ref().map(|(best, _)| keys[..].cmp(&best[..keys.len()]));
                if so_far.is_some_and(|order| order.is_ne() && !wins(order)) {
                    _ = this.skippable(|this| this.evaluate(key))?;
                } else {
                    keys.push(this.evaluate(key)?);
                }
            }
            let item = this.skippable(|this| this.evaluate(&of.item))?;
            if best.as_ref().is_none_or(|(best, _)| wins(keys.cmp(best))) {
                best = Some((keys, item));
            }
            Ok(())
        })?;
        best.map_or(Ok(Value::None), |(_, item)| item.map_err(Exit::Error))
    }
}

/// The piece that an item of a `for` is, directly or under `enumerate`.
fn piece_in_item(source: &Expr, item: &Value) -> Option<PieceId> {
    if let ExprKind::Builtin(Builtin::Enumerate, arguments) = &source.kind {
        return piece_in_item(&arguments[0], &item.members()[1]);
    }
    let is_piece = matches!(&source.ty, Type::List(item) if matches!(**item, Type::Piece(_)));
    is_piece.then(|| item.piece())
}
