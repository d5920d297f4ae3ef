//! The coordinates of cells as a rules file numbers them, and as text. They differ from those of
//! `geometry`, whose rows always run south, in a world with `y up`.

use super::Area;
use super::geometry::{self, Cell};
use crate::input::Limits;
use crate::program::{Lattice, World};
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    /// The face or level, the row and the column of a cell.
    pub fn numbers_of(&self, cell: Cell) -> [i64; 3] {
        let [face, row, column] = geometry::coordinates(self.schema.lattice, cell);
        [face, row * self.schema.program.row_sign(), column]
    }

    /// The inverse of [`Self::numbers_of`].
    pub fn numbered_cell(&self, [face, row, column]: [i64; 3]) -> Fallible<Cell> {
        let row = row.saturating_mul(self.schema.program.row_sign());
        geometry::cell(self.schema.lattice, face, row, column)
    }

    /// The numbers of the levels, rows and columns of so many levels, from an area upward.
    pub fn axes_of(&self, area: Area, levels: i64) -> [Limits; 3] {
        let [face, top, left] = self.numbers_of(area.corner);
        let lowest = if self.schema.program.row_sign() > 0 { top } else { top + 1 - area.rows };
        [(face, levels), (lowest, area.rows), (left, area.columns)]
            .map(|(first, count)| Limits::counted(first, count))
    }

    /// The coordinates of a cell, in the order in which `print` writes them.
    pub fn coordinates_text(&self, cell: Cell, between: &str) -> String {
        let [level, row, column] = self.numbers_of(cell);
        match (self.schema.lattice, self.schema.program.prints_points()) {
            (Lattice::Cubic, false) => format!("{level}{between}{row}{between}{column}"),
            (Lattice::Cubic, true) => format!("{column}{between}{row}{between}{level}"),
            (_, false) => format!("{row}{between}{column}"),
            (_, true) => format!("{column}{between}{row}"),
        }
    }

    /// A cell as a message or a trace names it.
    pub fn cell_text(&self, cell: Cell) -> String {
        let [z, y, x] = self.numbers_of(cell);
        let coordinates = match (self.schema.program.names_points(), self.schema.lattice) {
            (true, Lattice::Cubic) => format!("x: {x}, y: {y}, z: {z}"),
            (true, _) => format!("x: {x}, y: {y}"),
            (false, _) => self.coordinates_text(cell, ", "),
        };
        self.with_face(&coordinates, cell)
    }

    /// The coordinates in brackets, and the name of the cell's face if there are several.
    pub fn with_face(&self, coordinates: &str, cell: Cell) -> String {
        match self.board.face_index(cell).and_then(|face| self.board.face_names.get(face)) {
            Some(name) if self.board.faces.len() > 1 => format!("({coordinates}) on {name}"),
            _ => format!("({coordinates})"),
        }
    }

    /// Says how far the coordinates run on a face, or in three dimensions in the whole world.
    pub(super) fn extent_text(&self, face: Area) -> String {
        let is_cubic = self.schema.lattice == Lattice::Cubic;
        let axes = self.axes_of(
            if is_cubic { self.board.faces[0] } else { face },
            self.board.faces.len() as i64,
        );
        let [levels, rows, columns] = axes.map(|Limits { low, high }| format!("{low} to {high}"));
        match (self.schema.program.names_points(), is_cubic) {
            (true, true) => format!("x runs from {columns}, y from {rows} and z from {levels}"),
            (true, false) => format!("x runs from {columns} and y from {rows}"),
            (false, true) => {
                format!("the levels are {levels}, the rows {rows} and the columns {columns}")
            }
            (false, false) => format!("the rows are {rows} and the columns {columns}"),
        }
    }

    /// For the levels, the rows and the columns: whether their numbers go on downward, and upward.
    pub fn endless_numbers(&self) -> [[bool; 2]; 3] {
        let program = &self.schema.program;
        let mut ends = program.world.as_ref().map(World::endless_ends).unwrap_or_default();
        if program.row_sign() < 0 {
            ends[1].reverse();
        }
        ends
    }

    /// Says where the edges of an endless world are.
    pub(super) fn endless_extent_text(&self) -> String {
        let names = match self.schema.program.names_points() {
            true => ["values of z", "values of y", "values of x"],
            false => ["levels", "rows", "columns"],
        };
        let given = self.axes_of(self.board.faces[0], self.board.faces.len() as i64);
        let edge = |axis: usize| {
            let (name, Limits { low, high }) = (names[axis], given[axis]);
            match self.endless_numbers()[axis] {
                [true, true] => None,
                [true, false] => Some(format!("the {name} end at {high}")),
                [false, true] => Some(format!("the {name} start at {low}")),
                [false, false] => Some(format!("the {name} are {low} to {high}")),
            }
        };
        let first = usize::from(self.schema.lattice != Lattice::Cubic);
        let edges: Vec<String> = (first..names.len()).filter_map(edge).collect();
        if edges.is_empty() { "this world has no levels".into() } else { edges.join(" and ") }
    }
}
