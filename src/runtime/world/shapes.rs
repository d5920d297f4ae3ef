//! Shapes as values: the offsets of their cells from the corner of their bounds, ascending.

use super::geometry::{Cell, Dir, Turn, full_turn, offset, parts, turned};
use crate::program::Lattice;
use crate::runtime::heap::Handle;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Fallible, Runtime};

/// The shape that some cells make.
pub(crate) fn shape_of(cells: impl Iterator<Item = Cell>) -> Vec<Dir> {
    let (mut top, mut left) = (i64::MAX, i64::MAX);
    let flattened = cells.map(parts).map(|[_, row, column]| {
        (top, left) = (top.min(row), left.min(column));
        offset(0, row, column)
    });
    let mut shape: Vec<Dir> = flattened.collect();
    shape.iter_mut().for_each(|cell| *cell -= offset(0, top, left));
    shape.sort_unstable();
    shape.dedup();
    shape
}

impl Runtime {
    /// The shape of a list of cells or offsets, mirrored if asked and then turned.
    pub fn shape(&mut self, cells: Handle, mirrored: bool, turn: Turn) -> Fallible<Handle> {
        self.heap.afford_copy(self.heap.len(cells))?;
        let shape = self.transformed(cells, mirrored, turn);
        self.heap.list_of(LayoutId::WORDS, &shape)
    }

    /// The distinct turns of a shape, and if asked those of its mirror image.
    pub fn symmetries(&mut self, shape: Handle, mirrors: bool) -> Fallible<Handle> {
        let mut forms: Vec<Vec<Dir>> = Vec::new();
        let turns = full_turn(Lattice::Square);
        for index in 0..if mirrors { 2 * turns } else { turns } {
            self.heap.afford_copy(self.heap.len(shape) * (forms.len() as i64 + 1))?;
            let form = self.transformed(shape, index >= turns, index % turns);
            if !forms.contains(&form) {
                forms.push(form);
            }
        }
        let forms = forms.iter().map(|form| self.heap.list_of(LayoutId::WORDS, form));
        let forms = forms.collect::<Fallible<Vec<Handle>>>()?;
        self.heap.list_of(LayoutId::HANDLES, &forms)
    }

    /// The rows and columns of a shape's bounds.
    pub fn shape_size(&self, shape: Handle) -> [i64; 2] {
        [1, 2].map(|part| {
            self.heap.contents(shape).map(|cell| parts(cell)[part] + 1).max().unwrap_or(0)
        })
    }

    /// The cells that a shape covers when the corner of its bounds is on `corner`.
    pub fn stamp(&mut self, shape: Handle, corner: Cell) -> Fallible<Handle> {
        let [rows, columns] = self.shape_size(shape);
        super::Area::new(Lattice::Square, corner, rows, columns)?;
        self.heap.afford_copy(self.heap.len(shape))?;
        let cells: Vec<Cell> =
            self.heap.contents(shape).map(|cell| self.cell_at_offset(corner, cell)).collect();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }

    fn transformed(&self, cells: Handle, mirrored: bool, turn: Turn) -> Vec<Dir> {
        shape_of(self.heap.contents(cells).map(move |cell| {
            let [_, row, column] = parts(cell);
            turned(Lattice::Square, offset(0, row, if mirrored { -column } else { column }), turn)
        }))
    }
}
