//! "Expressions", "Optionals" and "`after`". Operands are worked out from left to right.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use super::Interpreter;
use super::errors::{Exit, Flow};
use super::lists::checked_index;
use super::shapes::Shape;
use super::text::characters;
use super::values::Value;
use crate::builtins::Builtin;
use crate::program::{self, Comparison, Expr, ExprKind, KindId, Type};

impl Interpreter<'_> {
    pub(super) fn evaluate(&mut self, expr: &Expr) -> Flow<Value> {
        self.spend(1)?;
        match &expr.kind {
            ExprKind::Int(number) => Ok(literal(*number, &expr.ty)),
            ExprKind::Text(text) => Ok(text.as_str().into()),
            ExprKind::Format(parts) => self.format(parts, "").map(Value::from),
            ExprKind::Shape(cells) => Ok(Shape::new(cells.iter().copied()).into()),
            ExprKind::None => Ok(Value::None),
            ExprKind::Local(id) => Ok(self.local(*id)),
            ExprKind::Global(id) => Ok(self.global(*id)),
            ExprKind::Layer(layer) => Ok(Value::Layer(*layer)),
            ExprKind::LayerAt(layer, cell) => {
                self.with(cell, |this, cell| this.read_layer(*layer, cell.cell()))
            }

            ExprKind::Wrap(value) => self.evaluate(value),
            ExprKind::Unwrap(optional) => self.with(optional, |_, value| value.unwrapped()),
            ExprKind::Present(pattern, optional) => self.with(optional, |this, value| {
                if value == Value::None {
                    Ok(false)
                } else {
                    this.bind(pattern, value).map(|()| true)
                }
            }),
            ExprKind::Chain { subject, local, body } => self.with(subject, |this, subject| {
                if subject == Value::None {
                    return Ok(subject);
                }
                this.declare(*local, subject);
                this.evaluate(body)
            }),
            ExprKind::Fallback(optional, fallback) => self.with(optional, |this, value| {
                if value == Value::None { this.evaluate(fallback) } else { Ok(value) }
            }),
            ExprKind::ToList(collection) => self.with(collection, |this, it| this.list_items(&it)),

            ExprKind::Not(test) => self.with(test, |_, truth| Ok(!truth.bool())),
            ExprKind::And(left, right) => {
                self.with(left, |this, left| Ok(left.bool() && this.holds(right)?))
            }
            ExprKind::Or(left, right) => {
                self.with(left, |this, left| Ok(left.bool() || this.holds(right)?))
            }
            ExprKind::Compare(comparison, left, right) => self
                .with(left, |this, left| Ok(compare(*comparison, &left, &this.evaluate(right)?))),
            ExprKind::In(item, whole) => self.with(item, |this, item| this.is_in(&item, whole)),
            ExprKind::Range(..) => self.list_range(expr),
            ExprKind::If(test, then, otherwise) => self
                .with(test, |this, test| this.evaluate(if test.bool() { then } else { otherwise })),
            ExprKind::Block(statements, value) => {
                self.statements(statements).and_then(|()| self.evaluate(value))
            }
            ExprKind::NoMatch(subject) => self.evaluate(subject).and(Err(Exit::Error("no-match"))),

            ExprKind::Compound(members) => self.evaluate_all(members).map(Value::compound),
            ExprKind::Member(whole, member) => {
                self.with(whole, |_, whole| Ok(whole.members()[*member].clone()))
            }
            ExprKind::Collection(items) => {
                self.evaluate_all(items).map(|items| collection(items, &expr.ty))
            }
            ExprKind::Index(whole, index) => {
                self.with(whole, |this, whole| item_at(&whole, &this.evaluate(index)?))
            }
            ExprKind::Aggregate(aggregate, comprehension) => {
                self.aggregate(*aggregate, comprehension)
            }

            ExprKind::IsVariant(tile, tiles, name) => self.with(tile, |this, tile| {
                Ok(this.program[*tiles].variants[*name].places.contains(&tile.tile()))
            }),
            ExprKind::TileValue(tile, tiles) => {
                self.with(tile, |this, tile| this.tile_value(*tiles, tile.tile()))
            }
            ExprKind::MakeTile(tiles, name, value) => {
                self.with(value, |this, value| this.make_tile(*tiles, *name, &value))
            }

            ExprKind::Pieces(kind) => self.pieces_of(*kind).map(Value::from),
            ExprKind::AllPieces(kind) => {
                let ids = self.roster(*kind).all.iter().map(|piece| piece.id);
                let all = Value::list_of(ids.filter(|id| !self.being_placed.contains(id)));
                self.spend(all.size()).map(|()| all)
            }
            ExprKind::PiecesOn(kind, cell) => {
                self.with(cell, |this, cell| Ok(this.pieces_on(*kind, cell.cell()).to_vec()))
            }
            ExprKind::PieceAt(kind, cell) => self
                .with(cell, |this, cell| Ok(this.pieces_on(*kind, cell.cell()).first().copied())),
            ExprKind::IsKind(piece, kind) => self.with(piece, |_, it| Ok(it.piece().kind == *kind)),
            ExprKind::Field(piece, _, field) => {
                self.with(piece, |this, piece| Ok(this.piece(piece.piece()).fields[*field].clone()))
            }
            ExprKind::Mark(piece, kind, mark) => self.with(piece, |this, piece| {
                Ok(this.cells_of_piece(piece.piece()).get(this.marked(*kind, *mark)).copied())
            }),

            ExprKind::Call(function, arguments) => {
                let function = &self.program[*function];
                self.evaluate_all(arguments).and_then(|arguments| self.call(function, arguments))
            }
            ExprKind::Builtin(Builtin::Given, _) if expr.ty == Type::World => Ok(Value::World),
            ExprKind::Builtin(builtin, arguments) => self.builtin(*builtin, arguments),
            ExprKind::After(value, action) => self
                .suppose(|this| this.statements(action).and_then(|()| this.evaluate(value)))
                .map(Value::from),

            ExprKind::Place(placement) => self.place(placement).map(Value::from),
            ExprKind::TakeFrom(list) => self.take_from(list),
            ExprKind::Push(piece, dir) => self.with(piece, |this, piece| {
                let dir = this.evaluate(dir)?.dir();
                this.push(piece.piece(), dir)
            }),
            ExprKind::Repeat(repeat) => self.repeat(repeat),
        }
    }

    /// Works out an operand, and then a value from it.
    fn with<T: Into<Value>>(
        &mut self,
        operand: &Expr,
        then: impl FnOnce(&mut Self, Value) -> Flow<T>,
    ) -> Flow<Value> {
        let operand = self.evaluate(operand)?;
        then(self, operand).map(T::into)
    }

    pub(super) fn holds(&mut self, test: &Expr) -> Flow<bool> {
        Ok(self.evaluate(test)?.bool())
    }

    pub(super) fn evaluate_all(&mut self, exprs: &[Expr]) -> Flow<Vec<Value>> {
        let mut values = Vec::with_capacity(exprs.len());
        for expr in exprs {
            values.push(self.evaluate(expr)?);
        }
        Ok(values)
    }

    pub(super) fn evaluate_if_given(&mut self, expr: Option<&Expr>) -> Flow<Option<Value>> {
        expr.map(|expr| self.evaluate(expr)).transpose()
    }

    /// The numbers of a list that is written as a range, which "takes no room".
    pub(super) fn evaluate_if_range(&mut self, list: &Expr) -> Flow<Option<RangeInclusive<i64>>> {
        let ExprKind::Range(low, high, is_inclusive) = &list.kind else { return Ok(None) };
        let (low, high) = (self.evaluate(low)?.int(), self.evaluate(high)?.int());
        let last = if *is_inclusive { Some(high) } else { high.checked_sub(1) };
        Ok(Some(last.map_or(RangeInclusive::new(1, 0), |last| low..=last)))
    }

    fn list_range(&mut self, range: &Expr) -> Flow<Value> {
        let numbers = self.evaluate_if_range(range)?.expect("this is a range");
        self.spend(numbers.size_hint().0)?;
        Ok(Value::list_of(numbers))
    }

    /// "Wherever a list is wanted, a set, an area, `world` or a reach will do."
    fn list_items(&mut self, collection: &Value) -> Flow<Value> {
        let list = match collection {
            Value::Area(area) => return self.list_area(**area).map(Value::from),
            Value::World => self.world.cells().into(),
            Value::Reach(reach) => reach.cells.clone().into(),
            Value::Set(items) => Value::list_of(items.iter().cloned()),
            Value::Map(entries) => Value::list_of(
                entries.iter().map(|(key, value)| Value::compound([key.clone(), value.clone()])),
            ),
            text => characters(text.text()).into(),
        };
        self.spend(list.size()).map(|()| list)
    }

    fn is_in(&mut self, item: &Value, whole: &Expr) -> Flow<bool> {
        if let Some(range) = self.evaluate_if_range(whole)? {
            return Ok(range.contains(&item.int()));
        }
        if let Type::List(_) = whole.ty {
            return Ok(self.position_in(whole, |_| Ok(item.clone()))?.is_some());
        }
        Ok(match self.evaluate(whole)? {
            Value::Set(items) => items.contains(item),
            Value::Map(entries) => entries.contains_key(item),
            Value::Area(area) => self.world.is_in_area(item.cell(), *area),
            Value::World if matches!(whole.kind, ExprKind::Builtin(Builtin::World, _)) => {
                self.world.contains(item.cell())
            }
            Value::World => self.world.is_given(item.cell()),
            Value::Reach(reach) => reach.distance(item.cell()).is_some(),
            text => text.text().contains(item.text()),
        })
    }

    /// The index of a mark's cell among those of its piece.
    fn marked(&self, kind: KindId, mark: usize) -> usize {
        let program::Shape::Picture(picture) = &self.program[kind].shape else {
            unreachable!("only a picture has marks")
        };
        picture.marks[mark].1
    }
}

/// The typed program spells a bool and a tile as a number too.
fn literal(number: i64, ty: &Type) -> Value {
    match ty {
        Type::Bool => Value::Bool(number != 0),
        Type::Tile(tiles) => Value::Tile(*tiles, number as u32),
        _ => Value::Int(number),
    }
}

fn collection(items: Vec<Value>, ty: &Type) -> Value {
    match ty {
        Type::Set(_) => BTreeSet::from_iter(items).into(),
        Type::Map(..) => Value::map_of(&items),
        _ => items.into(),
    }
}

fn compare(comparison: Comparison, left: &Value, right: &Value) -> bool {
    match comparison {
        Comparison::Equal => left == right,
        Comparison::NotEqual => left != right,
        Comparison::Less => left < right,
        Comparison::LessOrEqual => left <= right,
        Comparison::Greater => left > right,
        Comparison::GreaterOrEqual => left >= right,
    }
}

fn item_at(whole: &Value, index: &Value) -> Flow<Value> {
    match whole {
        Value::Map(entries) => Ok(entries.get(index).cloned().into()),
        Value::Text(text) => item_at(&characters(text).into(), index),
        list => Ok(list.list()[checked_index(index.int(), list.size())?].clone()),
    }
}
