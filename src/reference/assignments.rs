//! "Variables and functions": assigning to a variable, a field or a cell, or to a part of one.

use std::iter;
use std::rc::Rc;

use super::Interpreter;
use super::cells::Cell;
use super::errors::{Exit, Flow, ensure, require};
use super::lists::checked_index;
use super::pieces::PieceId;
use super::values::Value;
use crate::builtins::Builtin;
use crate::program::{GlobalId, LayerId, PathStep, Place, Root, Type};

/// A place whose cell, piece, indices and keys have been worked out.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Location {
    whole: Whole,
    path: Vec<Part>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Whole {
    /// An index into the locals of the present call.
    Local(usize),
    Global(GlobalId),
    Field(PieceId, usize),
    Layer(LayerId, Cell),
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Part {
    Index(i64),
    Key(Value),
    Member(usize),
}

impl Location {
    /// Whether the other is this place or a part of it.
    pub fn holds(&self, other: &Self) -> bool {
        self.whole == other.whole && other.path.starts_with(&self.path)
    }
}

impl Interpreter<'_> {
    pub(super) fn locate(&mut self, place: &Place) -> Flow<Location> {
        let whole = match &place.root {
            Root::Local(id) => Whole::Local(self.local_index(*id)),
            Root::Global(id) => Whole::Global(*id),
            Root::Field(piece, _, field) => Whole::Field(self.evaluate(piece)?.piece(), *field),
            Root::Layer(layer, cell) => {
                let cell = self.evaluate(cell)?.cell();
                self.locate_cell(*layer, cell)?.whole
            }
        };
        let mut path = Vec::new();
        for step in &place.path {
            match step {
                PathStep::Index(index) => path.push(Part::Index(self.evaluate(index)?.int())),
                PathStep::Key(key) => path.push(Part::Key(self.evaluate(key)?)),
                PathStep::Member(member) => path.push(Part::Member(*member)),
                PathStep::Present => {}
            }
        }
        Ok(Location { whole, path })
    }

    fn locate_cell(&self, layer: LayerId, cell: Cell) -> Flow<Location> {
        require(self.world.contains(cell), "outside-world")?;
        Ok(Location { whole: Whole::Layer(layer, cell), path: Vec::new() })
    }

    /// Assigns to a place of this type: at once, or when the enclosing `together` ends.
    pub(super) fn assign(
        &mut self,
        location: Location,
        ty: &Type,
        operator: Option<Builtin>,
        value: Value,
    ) -> Flow {
        let before = self.load(&location, ty);
        let is_deferred = match location.whole {
            Whole::Local(index) if self.state.locals[index].is_inside_together => false,
            _ => self.state.pending.is_some(),
        };
        if is_deferred {
            return self.write_later(location, before, operator, value);
        }
        let value = self.combine(before?, operator, value)?;
        self.store(&location, value)
    }

    /// What a place holds after `= value`, `+= value` or the like.
    pub(super) fn combine(
        &mut self,
        before: Value,
        operator: Option<Builtin>,
        value: Value,
    ) -> Flow<Value> {
        match operator {
            Some(operator) => self.apply(operator, &[before.unwrapped()?, value]),
            None => Ok(value),
        }
    }

    /// `take from list`
    pub(super) fn take_from(&mut self, place: &Place) -> Flow<Value> {
        let location = self.locate(place)?;
        for (depth, part) in location.path.iter().enumerate() {
            if let Part::Key(key) = part {
                let map = Location { path: location.path[..depth].to_vec(), ..location };
                ensure(self.load(&map, &place.ty)?.map().contains_key(key))?;
            }
        }
        let list = self.load(&location, &place.ty)?;
        let (first, rest) = list.list().split_first().ok_or(Exit::Failure)?;
        self.spend(rest.len())?;
        self.store(&location, Value::list_of(rest.iter().cloned()))?;
        Ok(first.clone())
    }

    /// `layer[cells] = values`
    pub(super) fn spread(&mut self, layer: LayerId, cells: &[Cell], values: &[Value]) -> Flow {
        let locations = cells.iter().map(|&cell| self.locate_cell(layer, cell));
        let locations: Vec<_> = locations.collect::<Flow<_>>()?;
        require(values.len() <= cells.len(), "too-many-values")?;
        let padding = iter::repeat(self.backgrounds[layer.index()].default.clone());
        for (location, value) in locations.into_iter().zip(values.iter().cloned().chain(padding)) {
            self.assign(location, &self.program[layer].ty, None, value)?;
        }
        Ok(())
    }

    /// What a place holds. A missing entry of a map counts as zero or empty.
    fn load(&self, location: &Location, ty: &Type) -> Flow<Value> {
        let mut value = match location.whole {
            Whole::Local(index) => self.state.locals[index].value.clone(),
            Whole::Global(id) => self.global(id),
            Whole::Field(piece, field) => self.piece(piece).fields[field].clone(),
            Whole::Layer(layer, cell) => self.read_layer(layer, cell)?,
        };
        for (depth, part) in location.path.iter().enumerate() {
            value = match part {
                Part::Index(index) => value.list()[checked_index(*index, value.size())?].clone(),
                Part::Member(member) => value.members()[*member].clone(),
                Part::Key(key) => match (value.map().get(key), location.path.get(depth + 1)) {
                    (Some(entry), _) => entry.clone(),
                    (None, None) => Value::zero(self.program, ty),
                    (None, Some(Part::Key(_))) => Value::Map(Rc::default()),
                    (None, Some(Part::Index(_))) => Value::List(Rc::default()),
                    (None, Some(Part::Member(_))) => return Err(Exit::Error("missing-key")),
                },
            };
        }
        Ok(value)
    }

    /// Writes to a place that `load` has found to be there.
    pub(super) fn store(&mut self, location: &Location, value: Value) -> Flow {
        let mut on_cell = Value::None;
        let mut slot = match location.whole {
            Whole::Local(index) => &mut self.state.locals[index].value,
            Whole::Global(id) => self.global_mut(id),
            Whole::Field(piece, field) => &mut self.piece_mut(piece).fields[field],
            Whole::Layer(layer, cell) => {
                on_cell = self.read_layer(layer, cell)?;
                &mut on_cell
            }
        };
        for part in &location.path {
            slot = match (slot, part) {
                (Value::List(items), Part::Index(index)) => {
                    &mut Rc::make_mut(items)[*index as usize]
                }
                (Value::Compound(members), Part::Member(member)) => {
                    &mut Rc::make_mut(members)[*member]
                }
                // A new entry is either replaced below, or is a map that the next key goes into.
                (Value::Map(entries), Part::Key(key)) => {
                    Rc::make_mut(entries).entry(key.clone()).or_insert(Value::Map(Rc::default()))
                }
                (whole, _) => unreachable!("{whole:?} has no such part"),
            };
        }
        *slot = value;
        match location.whole {
            Whole::Layer(layer, cell) => self.write_layer(layer, cell, on_cell),
            _ => Ok(()),
        }
    }
}
