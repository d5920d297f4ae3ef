//! "Shapes" in `docs/builtins.md`: arrangements of cells that lie nowhere.

use std::collections::BTreeSet;

use super::Interpreter;
use super::cells::{Cell, Dir, Rotation};
use super::errors::Flow;

/// The row and the column of each cell, counted from the north-west corner of its bounds.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape(pub BTreeSet<(i64, i64)>);

impl Shape {
    pub fn new(places: impl Iterator<Item = (i64, i64)> + Clone) -> Self {
        let top = places.clone().map(|(row, _)| row).min().unwrap_or(0);
        let left = places.clone().map(|(_, col)| col).min().unwrap_or(0);
        Self(places.map(|(row, col)| (row - top, col - left)).collect())
    }

    pub fn of_cells(cells: &[Cell]) -> Self {
        Self::new(cells.iter().map(|cell| (cell.row, cell.col)))
    }

    pub fn rows(&self) -> i64 {
        self.0.iter().map(|(row, _)| row + 1).max().unwrap_or(0)
    }

    pub fn cols(&self) -> i64 {
        self.0.iter().map(|(_, col)| col + 1).max().unwrap_or(0)
    }

    pub fn turned(&self, rotation: Rotation) -> Self {
        let right = |shape: Self, _| Self::new(shape.0.iter().map(|&(row, col)| (col, -row)));
        (0..rotation).fold(self.clone(), right)
    }

    pub fn mirrored(&self) -> Self {
        Self::new(self.0.iter().map(|&(row, col)| (row, -col)))
    }

    /// The distinct turns of each of the shapes, clockwise.
    pub fn rotations(shapes: &[Self]) -> Vec<Self> {
        let mut distinct = Vec::new();
        for turned in shapes.iter().flat_map(|shape| (0..4).map(|it| shape.turned(it))) {
            if !distinct.contains(&turned) {
                distinct.push(turned);
            }
        }
        distinct
    }
}

impl Interpreter<'_> {
    /// Its cells cross seams as those of a piece do.
    pub(super) fn stamp(&mut self, shape: &Shape, corner: Cell) -> Flow<Vec<Cell>> {
        self.spend(shape.0.len())?;
        let offsets = shape.0.iter().map(|&(row, col)| Dir::flat(row, col));
        let cells = offsets.map(|offset| self.world.reach_out(corner, offset).cell);
        cells.map(|cell| self.world.checked_cell(cell)).collect()
    }

    pub(super) fn placements(&mut self, shape: &Shape) -> Flow<Vec<Vec<Cell>>> {
        let bounds = self.rectangles(shape.rows(), shape.cols(), 1)?;
        self.spend(bounds.len() * shape.0.len())?;
        let lay =
            |corner| shape.0.iter().map(|&place| self.world.cell_from(corner, place)).collect();
        Ok(bounds.iter().map(|area| lay(area.corner)).collect())
    }
}
