//! Rectangles of cells.

use super::geometry::{self, Cell, Dir, EAST, NORTH, SOUTH, coordinates, offset, parts};
use super::wrap;
use crate::diagnostic::Diagnostic;
use crate::input::Limits;
use crate::program::Lattice;
use crate::runtime::heap::Handle;
use crate::runtime::{Fallible, Runtime};

/// A rectangle, from its north-west corner. Its far corner has valid coordinates too, and an empty
/// area has both 0 rows and 0 columns.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub corner: Cell,
    pub rows: i64,
    pub columns: i64,
}

impl Area {
    /// How many words an area takes as a value: its corner, its rows and its columns.
    pub const WORDS: usize = 3;

    pub fn new(lattice: Lattice, corner: Cell, rows: i64, columns: i64) -> Fallible<Self> {
        if rows <= 0 || columns <= 0 {
            return Ok(Self { corner, rows: 0, columns: 0 });
        }
        let [face, row, column] = coordinates(lattice, corner);
        geometry::cell(lattice, face, row.saturating_add(rows), column.saturating_add(columns))?;
        Ok(Self { corner, rows, columns })
    }

    pub fn from_words(words: &[i64]) -> Self {
        Self { corner: words[0], rows: words[1], columns: words[2] }
    }

    pub fn words(self) -> [i64; 3] {
        [self.corner, self.rows, self.columns]
    }

    pub fn shifted(self, by: Dir) -> Self {
        Self { corner: self.corner + by, ..self }
    }

    /// The cell so many rows and columns from the corner, not yet wrapped.
    #[inline]
    pub fn cell(self, lattice: Lattice, row: i64, column: i64) -> Cell {
        let Lattice::Hex { east_parity } = lattice else {
            return self.corner + offset(0, row, column);
        };
        let shift = i64::from((parts(self.corner)[1] + row) & 1 == east_parity);
        (self.corner & !1) + offset(0, row, 2 * column + shift)
    }

    pub fn intersection(self, lattice: Lattice, other: Self) -> Fallible<Self> {
        let (a, b) = (coordinates(lattice, self.corner), coordinates(lattice, other.corner));
        let (top, left) = (a[1].max(b[1]), a[2].max(b[2]));
        let rows = if a[0] == b[0] { (a[1] + self.rows).min(b[1] + other.rows) - top } else { 0 };
        let columns = (a[2] + self.columns).min(b[2] + other.columns) - left;
        Self::new(lattice, geometry::cell(lattice, a[0], top, left)?, rows, columns)
    }
}

impl Runtime {
    /// The cells of an area in reading order, each wrapped into the world.
    pub fn area_cells(&self, area: Area) -> Fallible<Vec<Cell>> {
        let count = usize::try_from(area.rows * area.columns).unwrap_or(usize::MAX);
        let mut cells = self.heap.memory.scratch(count)?;
        for row in 0..area.rows {
            let in_row = (0..area.columns).map(|column| area.cell(self.board.lattice, row, column));
            cells.extend(in_row.map(|cell| self.board.wrap(cell)));
        }
        Ok(cells)
    }

    /// The row and column of a cell counted from an area's corner, if the area holds the cell.
    pub fn place_in_area(&self, area: Area, cell: Cell) -> Option<(i64, i64)> {
        let board = &self.board;
        let (at, corner) =
            (coordinates(board.lattice, cell), coordinates(board.lattice, area.corner));
        let (mut row, mut column) = (at[1] - corner[1], at[2] - corner[2]);
        if board.wraps[wrap::ROWS] {
            row = row.rem_euclid(board.faces[0].rows);
        }
        if board.wraps[wrap::COLUMNS] {
            column = column.rem_euclid(board.faces[0].columns);
        }
        let within = (0..area.rows).contains(&row) && (0..area.columns).contains(&column);
        (within && at[0] == corner[0]).then_some((row, column))
    }

    pub fn bounds(&self, cells: Handle) -> Fallible<Area> {
        match self.bounding_box(cells)? {
            (_, 0) => {
                Err(Diagnostic::error("no-cells", "there are no cells to take the bounds of"))
            }
            (area, 1) => Ok(area),
            _ => Err(several_faces()),
        }
    }

    /// The smallest box that holds some cells: its first level or face, and how many it has.
    pub fn bounding_box(&self, cells: Handle) -> Fallible<(Area, i64)> {
        let lattice = self.schema.lattice;
        let mut cells = self.heap.contents(cells).map(|cell| coordinates(lattice, cell));
        let Some(first) = cells.next() else { return Ok((Area::default(), 0)) };
        let (low, high) = cells.fold((first, first), |(low, high), cell| {
            (
                std::array::from_fn(|i| low[i].min(cell[i])),
                std::array::from_fn(|i| high[i].max(cell[i])),
            )
        });
        let [levels, rows, columns] = [0, 1, 2].map(|axis| high[axis] - low[axis] + 1);
        let corner = geometry::cell(lattice, low[0], low[1], low[2])?;
        Ok((Area::new(lattice, corner, rows, columns)?, levels))
    }

    pub fn edge(&self, area: Area, side: Dir) -> Fallible<Area> {
        let (row, column) = (
            Area { rows: area.rows.min(1), ..area },
            Area { columns: area.columns.min(1), ..area },
        );
        let east = EAST * geometry::pitch(self.schema.lattice);
        let edge = match side {
            NORTH => row,
            SOUTH => row.shifted(SOUTH * (area.rows - 1)),
            _ if side == -east => column,
            _ if side == east => column.shifted(east * (area.columns - 1)),
            _ => return Err(self.not_a_side(side)),
        };
        Ok(Area { corner: self.board.wrap(edge.corner), ..edge })
    }

    /// `area.row(row)`
    pub fn area_row(&self, area: Area, row: i64) -> Fallible<Area> {
        let corner = area.cell(self.board.lattice, self.line_of(area, wrap::ROWS, row)?, 0);
        Ok(Area { corner: self.board.wrap(corner), rows: 1, ..area })
    }

    /// `area.col(column)`
    pub fn area_column(&self, area: Area, column: i64) -> Fallible<Area> {
        let corner = area.cell(self.board.lattice, 0, self.line_of(area, wrap::COLUMNS, column)?);
        Ok(Area { corner: self.board.wrap(corner), columns: 1, ..area })
    }

    /// How far from an area's corner the row or the column with this number lies.
    fn line_of(&self, area: Area, axis: usize, number: i64) -> Fallible<i64> {
        let ([_, top, left], [_, rows, columns]) =
            (self.numbers_of(area.corner), self.axes_of(area, 1));
        // There may be no world yet, unless it wraps.
        let torus = self.board.faces.first().filter(|_| self.board.wraps[axis]);
        let (name, first, covered, sign, period) = match axis {
            wrap::ROWS => {
                ("row", top, rows, self.schema.program.row_sign(), torus.map(|it| it.rows))
            }
            _ => ("column", left, columns, 1, torus.map(|it| it.columns)),
        };
        let line = match period {
            Some(period) => ((number % period - first) * sign).rem_euclid(period),
            None => number.saturating_sub(first).saturating_mul(sign),
        };
        let Limits { low, high } = covered;
        if (0..=high - low).contains(&line) {
            return Ok(line);
        }
        let help = match covered.is_empty() {
            true => "it is empty".to_owned(),
            false => format!("it covers the {name}s {low} to {high}, as the world numbers them"),
        };
        let message = format!("this area has no {name} {number}");
        Err(Diagnostic::error("index-out-of-range", message).help(help))
    }

    pub fn beyond(&self, area: Area, side: Dir) -> Fallible<Area> {
        let edge = self.edge(area, side)?;
        Area::new(self.schema.lattice, self.board.wrap(edge.corner + side), edge.rows, edge.columns)
    }
}

pub(super) fn several_faces() -> Diagnostic {
    Diagnostic::error("several-faces", "the cells lie on more than one face")
}
