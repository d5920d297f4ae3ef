//! Finds the cells that a value stands for, so that a note can point at them.

use std::collections::BTreeMap;

use super::describe::cell;
use crate::builtins::FOREVER;
use crate::program::Type;
use crate::runtime::Runtime;
use crate::runtime::observer::Value;
use crate::runtime::world::Area;
use crate::runtime::world::geometry::Cell;
use crate::trace::event::{self, Strip};

/// Whether values of this type may stand for cells.
pub(super) fn has_cells(rt: &Runtime, ty: &Type) -> bool {
    match ty {
        Type::Cell | Type::Area | Type::Piece(_) => true,
        Type::List(inner) | Type::Set(inner) | Type::Optional(inner) => {
            matches!(**inner, Type::Cell | Type::Area | Type::Piece(_))
        }
        Type::Tuple(_) | Type::Record(_) => {
            rt.schema.members(ty).iter().any(|it| has_cells(rt, it))
        }
        _ => false,
    }
}

/// Adds the cells of a value to a list. It gives up once that has more than `most`.
pub(super) fn list_cells(rt: &Runtime, value: Value, most: usize, cells: &mut Vec<Cell>) {
    let Value { ty, mut words } = value;
    match ty {
        _ if cells.len() > most || !has_cells(rt, ty) => {}
        Type::Cell => cells.push(words[0]),
        Type::Piece(_) => rt.each_cell(words[0], |covered| cells.push(covered)),
        Type::Area => {
            let area = Area::from_words(words);
            let places = (0..area.rows).flat_map(|row| (0..area.columns).map(move |it| (row, it)));
            let all = places.map(|(row, column)| area.cell(rt.board.lattice, row, column));
            cells.extend(all.take(most + 1));
        }
        Type::Optional(ty) if words[0] == 0 => {
            list_cells(rt, Value { ty, words: &words[1..] }, most, cells)
        }
        Type::List(ty) | Type::Set(ty) => {
            let width = rt.schema.width(ty);
            let items: Vec<i64> = rt.heap.contents(words[0]).take((most + 1) * width).collect();
            items.chunks(width).for_each(|words| list_cells(rt, Value { ty, words }, most, cells));
        }
        _ => {
            for ty in &rt.schema.members(ty) {
                list_cells(rt, Value { ty, words }, most, cells);
                words = &words[rt.schema.width(ty)..];
            }
        }
    }
}

/// The cell as a trace names it, if it is in the world or beside it.
pub(super) fn drawn_cell(rt: &Runtime, at: Cell) -> Option<event::Cell> {
    if rt.board.is_endless {
        return Some(cell(rt, at));
    }
    let (face, origin) =
        (rt.board.faces[rt.board.face_index(at)?], rt.schema.program.world.as_ref()?.origin);
    let is_near = |place: i32, count: i64| (origin - 1..=origin + count).contains(&place.into());
    Some(cell(rt, at)).filter(|it| is_near(it.row, face.rows) && is_near(it.column, face.columns))
}

/// A number for each of some cells. If they become too many, it has none.
pub(super) struct CellValues {
    values: BTreeMap<Cell, i64>,
    /// How many it may have, which is 0 once it has had more.
    most: usize,
}

impl CellValues {
    pub fn new(most: usize) -> Self {
        Self { values: BTreeMap::new(), most }
    }

    /// Gives the cells of a value this number, which `merge` joins to any that they have.
    pub fn add(&mut self, rt: &Runtime, place: Value, number: i64, merge: fn(i64, i64) -> i64) {
        if self.most == 0 {
            return;
        }
        let mut cells = Vec::new();
        list_cells(rt, place, self.most, &mut cells);
        for at in cells {
            self.values.entry(at).and_modify(|old| *old = merge(*old, number)).or_insert(number);
        }
        if self.values.len() > self.most {
            *self = Self::new(0);
        }
    }

    pub fn strips(&self, rt: &Runtime) -> Vec<Strip> {
        let mut strips = Vec::new();
        for (&at, &number) in &self.values {
            let value = match number {
                FOREVER => event::Value::Text("forever".into()),
                _ => event::Value::number(number),
            };
            drawn_cell(rt, at)
                .into_iter()
                .for_each(|at| Strip::append(&mut strips, at, value.clone()));
        }
        strips
    }
}
