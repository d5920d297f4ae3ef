//! "Areas" in `docs/builtins.md`: rectangles of cells.

use super::Interpreter;
use super::cells::{Cell, Dir};
use super::errors::{Exit, Flow, require};
use super::world::World;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Area {
    pub corner: Cell,
    pub rows: i64,
    pub cols: i64,
}

impl Area {
    /// An area with no cells has neither rows nor columns.
    pub fn new(corner: Cell, rows: i64, cols: i64) -> Self {
        let (rows, cols) = if rows > 0 && cols > 0 { (rows, cols) } else { (0, 0) };
        Self { corner, rows, cols }
    }

    /// `rect(corner, rows, cols)`
    pub fn within_limits(self) -> Flow<Self> {
        Dir::flat(self.rows, self.cols).within_limits().map(|_| self)
    }

    pub fn cell_count(self) -> i64 {
        self.rows.saturating_mul(self.cols)
    }

    /// The row and the column of each cell, counted from the corner, in reading order.
    pub fn places(self) -> impl Iterator<Item = (i64, i64)> {
        (0..self.rows).flat_map(move |row| (0..self.cols).map(move |col| (row, col)))
    }

    pub fn bounds(cells: &[Cell]) -> Flow<Self> {
        let &first = cells.first().ok_or(Exit::Error("no-cells"))?;
        require(cells.iter().all(|cell| cell.level == first.level), "several-faces")?;
        let extreme = |choose: fn(i64, i64) -> i64| {
            cells.iter().fold(first, |so_far, cell| Cell {
                row: choose(so_far.row, cell.row),
                col: choose(so_far.col, cell.col),
                ..first
            })
        };
        let (corner, last) = (extreme(i64::min), extreme(i64::max));
        Ok(Self::new(corner, last.row - corner.row + 1, last.col - corner.col + 1))
    }

    pub fn intersection(self, other: Self) -> Self {
        let (one, two) = (self.corner, other.corner);
        let corner = Cell { row: one.row.max(two.row), col: one.col.max(two.col), ..one };
        let rows = (one.row + self.rows).min(two.row + other.rows) - corner.row;
        let cols = (one.col + self.cols).min(two.col + other.cols) - corner.col;
        Self::new(corner, if one.level == two.level { rows } else { 0 }, cols)
    }
}

impl World {
    /// The cell so many rows and columns from another.
    pub fn cell_from(&self, corner: Cell, (rows, cols): (i64, i64)) -> Cell {
        self.wrapped(Cell { row: corner.row + rows, col: corner.col + cols, ..corner })
    }

    pub fn cells_of(&self, area: Area) -> Vec<Cell> {
        area.places().map(|place| self.cell_from(area.corner, place)).collect()
    }

    /// `cell in area`
    pub fn is_in_area(&self, cell: Cell, area: Area) -> bool {
        // As seen from the first cell of the world, an offset wraps to one that is not negative.
        let first = self.faces.first().map_or(cell, |face| face.corner);
        let start = Cell { level: cell.level, ..first };
        let seen = self.cell_from(start, (cell.row - area.corner.row, cell.col - area.corner.col));
        cell.level == area.corner.level
            && (0..area.rows).contains(&(seen.row - start.row))
            && (0..area.cols).contains(&(seen.col - start.col))
    }

    /// One of the four sides of a rectangle, as a step of one row or one column.
    pub fn side_of_area(&self, side: Dir) -> Flow<(i64, i64)> {
        let sides = [Dir::NORTH, self.east(), -Dir::NORTH, -self.east()];
        require(sides.contains(&side), "not-a-side")?;
        Ok((side.row, side.col.signum()))
    }

    pub fn edge(&self, area: Area, side: Dir) -> Flow<Area> {
        let (south, east) = self.side_of_area(side)?;
        let row = if south > 0 { area.rows - 1 } else { 0 };
        let col = if east > 0 { area.cols - 1 } else { 0 };
        let (rows, cols) = if south == 0 { (area.rows, 1) } else { (1, area.cols) };
        Ok(Area::new(self.cell_from(area.corner, (row, col)), rows, cols))
    }

    pub fn row_of(&self, area: Area, row: i64) -> Flow<Area> {
        let corner = self.wrapped(Cell { row: self.renumbered(row), ..area.corner });
        self.line_of(area, Area::new(corner, 1, area.cols))
    }

    pub fn col_of(&self, area: Area, col: i64) -> Flow<Area> {
        let corner = self.wrapped(Cell { col, ..area.corner });
        self.line_of(area, Area::new(corner, area.rows, 1))
    }

    fn line_of(&self, area: Area, line: Area) -> Flow<Area> {
        let is_near = self.checked_cell(line.corner).is_ok();
        require(is_near && self.is_in_area(line.corner, area), "index-out-of-range").map(|()| line)
    }

    pub fn beyond(&self, area: Area, side: Dir) -> Flow<Area> {
        let edge = self.edge(area, side)?;
        Ok(Area { corner: self.cell_from(edge.corner, self.side_of_area(side)?), ..edge })
    }
}

impl Interpreter<'_> {
    pub(super) fn list_area(&mut self, area: Area) -> Flow<Vec<Cell>> {
        self.spend(area.cell_count())?;
        Ok(self.world.cells_of(area))
    }

    pub(super) fn ring(&mut self, area: Area) -> Flow<Vec<Cell>> {
        if area.rows <= 1 || area.cols <= 1 {
            return self.list_area(area);
        }
        self.spend(2 * (area.rows + area.cols))?;
        let (bottom, right) = (area.rows - 1, area.cols - 1);
        let places = (0..right)
            .map(|col| (0, col))
            .chain((0..bottom).map(|row| (row, right)))
            .chain((1..=right).rev().map(|col| (bottom, col)))
            .chain((1..=bottom).rev().map(|row| (row, 0)));
        Ok(places.map(|place| self.world.cell_from(area.corner, place)).collect())
    }

    /// `squares` with a stride of 1, and `blocks` with a stride of their size.
    pub(super) fn squares(&mut self, size: i64, stride: i64) -> Flow<Vec<Area>> {
        require(size > 0, "bad-size")?;
        self.rectangles(size, size, stride)
    }

    /// The rectangles of a size that lie on one face without wrapping, in reading order.
    pub(super) fn rectangles(&mut self, rows: i64, cols: i64, stride: i64) -> Flow<Vec<Area>> {
        self.spend(self.world.cell_count())?;
        let mut found = Vec::new();
        for face in &self.world.faces {
            for (row, col) in face.places() {
                let fits = rows <= face.rows - row && cols <= face.cols - col;
                if fits && row % stride == 0 && col % stride == 0 {
                    found.push(Area::new(
                        self.world.cell_from(face.corner, (row, col)),
                        rows,
                        cols,
                    ));
                }
            }
        }
        Ok(found)
    }
}
