//! "Worlds" and "Faces and joins": which cells there are, and where a step leads.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir, Rotation};
use super::errors::{Flow, require};
use crate::program::{self, Lattice, YAxis};

/// How far beyond an open edge a piece may stand.
const OPEN_DEPTH: i64 = 64;

/// Where a step leads across an edge that a join has cut off from its neighbour.
pub(super) const NOWHERE: Cell = Cell { level: i32::MIN as i64, row: 0, col: 0 };

#[derive(Clone, Default)]
pub(super) struct World {
    pub lattice: Lattice,
    pub origin: i64,
    pub y_axis: Option<YAxis>,
    /// Whether the rows wrap, the columns, and the levels.
    pub wraps: [bool; 3],
    margin: i64,
    /// Whether the north, east, south and west edge are open.
    open: [bool; 4],
    /// Whether the cells go on for ever to the north, east, south and west, and up and down.
    pub endless: [bool; 6],
    /// The faces or the levels, in order. There are none until the world has been sized.
    pub faces: Vec<Area>,
    /// The steps, each from a cell to one side, that joins have changed.
    pub seams: BTreeMap<(Cell, Dir), Arrival>,
}

/// The end of a step, and how much the seams on the way have turned the traveller.
#[derive(Clone, Copy)]
pub(super) struct Arrival {
    pub cell: Cell,
    pub rotation: Rotation,
}

impl World {
    pub fn new(declared: &program::World) -> Self {
        let program::World { lattice, origin, y_axis, wraps, margin, open, endless, .. } =
            *declared;
        Self {
            lattice,
            origin,
            y_axis,
            wraps,
            margin: margin.into(),
            open,
            endless,
            ..Self::default()
        }
    }

    pub fn first_level(&self) -> i64 {
        let declared = if self.is_cubic() { self.origin } else { 0 };
        self.faces.first().map_or(declared, |face| face.corner.level)
    }

    /// A `Cell` or a `Dir` counts its rows southward. This gives the number that a program has for
    /// such a row, or the other way round.
    pub fn renumbered(&self, row: i64) -> i64 {
        if self.y_axis == Some(YAxis::Up) { row.saturating_neg() } else { row }
    }

    pub fn add_face(&mut self, rows: i64, cols: i64) -> Flow<Area> {
        let tears_hexagons = self.is_hex() && self.wraps[0] && rows % 2 != 0;
        require(rows > 0 && cols > 0 && !tears_hexagons, "world-size")?;
        let level = self.first_level() + self.faces.len() as i64;
        let top = self.renumbered(self.origin).min(self.renumbered(self.origin + rows - 1));
        let face = Area::new(Cell { level, row: top, col: self.origin }, rows, cols);
        self.faces.push(face);
        Ok(face)
    }

    pub fn wrapped(&self, cell: Cell) -> Cell {
        let Some(face) = self.faces.first() else { return cell };
        let wrap = |axis: usize, coordinate: i64, first: i64, size: i64| {
            if self.wraps[axis] {
                first + (coordinate % size - first).rem_euclid(size)
            } else {
                coordinate
            }
        };
        Cell {
            row: wrap(0, cell.row, face.corner.row, face.rows),
            col: wrap(1, cell.col, face.corner.col, face.cols),
            level: wrap(2, cell.level, self.origin, self.faces.len() as i64),
        }
    }

    pub fn cell_count(&self) -> i64 {
        self.faces.iter().map(|face| face.cell_count()).sum()
    }

    /// Its given cells in reading order.
    pub fn cells(&self) -> Vec<Cell> {
        self.faces.iter().flat_map(|&face| self.cells_of(face)).collect()
    }

    pub fn is_endless(&self) -> bool {
        self.endless.contains(&true)
    }

    /// `cell in world.given`
    pub fn is_given(&self, cell: Cell) -> bool {
        let face = usize::try_from(cell.level - self.first_level()).ok();
        face.and_then(|face| self.faces.get(face)).is_some_and(|face| {
            (0..face.rows).contains(&(cell.row - face.corner.row))
                && (0..face.cols).contains(&(cell.col - face.corner.col))
        })
    }

    /// `cell in world`
    pub fn contains(&self, cell: Cell) -> bool {
        self.is_given(self.toward_given(cell))
    }

    /// Brings a cell that lies beyond an endless side back to that side of the given ones.
    fn toward_given(&self, cell: Cell) -> Cell {
        let (Some(first), Some(last)) = (self.faces.first(), self.faces.last()) else {
            return cell;
        };
        let [north, east, south, west, up, down] = self.endless;
        let back =
            |number: i64, (low, before): (i64, bool), (high, after): (i64, bool)| match number {
                _ if before && number < low => low,
                _ if after && number > high => high,
                _ => number,
            };
        let Cell { level, row, col } = first.corner;
        Cell {
            level: back(cell.level, (level, down), (last.corner.level, up)),
            row: back(cell.row, (row, north), (row + first.rows - 1, south)),
            col: back(cell.col, (col, west), (col + first.cols - 1, east)),
        }
    }

    /// Whether a step may enter the cell: it is in the world or its margin.
    pub fn exists(&self, cell: Cell) -> bool {
        self.is_near(cell, [self.margin; 4])
    }

    /// Whether a piece may stand on the cell: it exists, or lies beyond an open edge.
    pub fn holds_pieces(&self, cell: Cell) -> bool {
        let depth = |is_open| if is_open { self.margin.max(OPEN_DEPTH) } else { self.margin };
        self.is_near(cell, self.open.map(depth))
    }

    /// Whether the cell lies no further than this beyond each edge.
    fn is_near(&self, cell: Cell, [north, east, south, west]: [i64; 4]) -> bool {
        let cell = self.toward_given(cell);
        let (level, levels) = (cell.level - self.first_level(), self.faces.len() as i64);
        let vertical = if self.is_cubic() { self.margin } else { 0 };
        let face = self.faces[level.clamp(0, levels - 1) as usize];
        (-vertical..levels + vertical).contains(&level)
            && (-north..face.rows + south).contains(&(cell.row - face.corner.row))
            && (-west..face.cols + east).contains(&(cell.col - face.corner.col))
    }

    pub fn has_seams(&self) -> bool {
        !self.seams.is_empty()
    }

    /// Where a step leads, across wraps and joins and whatever the fences. It may be outside.
    pub fn step(&self, from: Cell, dir: Dir) -> Arrival {
        let seam = self.seams.get(&(from, dir)).copied();
        seam.unwrap_or_else(|| Arrival { cell: self.add(from, dir), rotation: 0 })
    }

    /// The cell and the side from which a step would be taken back.
    fn way_back(&self, from: Cell, dir: Dir) -> (Cell, Dir) {
        let arrival = self.step(from, dir);
        (arrival.cell, -self.turned(dir, arrival.rotation))
    }

    /// Faces are drawn as seen from outside, so going clockwise along one edge is going
    /// anticlockwise along the other.
    pub fn join(&mut self, [(one, side), (other, other_side)]: [(Area, Dir); 2]) -> Flow {
        let edge = self.clockwise_edge(one, side)?;
        let other_edge = self.clockwise_edge(other, other_side)?;
        require(edge.len() == other_edge.len(), "join-lengths")?;
        require(edge.iter().chain(&other_edge).all(|&it| self.contains(it)), "outside-world")?;
        let rotation = self.rotation_between(side, -other_side)?;
        for (&cell, &other_cell) in edge.iter().zip(other_edge.iter().rev()) {
            self.cut_off_neighbor(cell, side);
            self.cut_off_neighbor(other_cell, other_side);
            self.seams.insert((cell, side), Arrival { cell: other_cell, rotation });
            self.seams.insert((other_cell, other_side), Arrival { cell, rotation: -rotation });
        }
        Ok(())
    }

    /// A join "replaces whatever lay across" an edge, so the old neighbour no longer leads back.
    pub fn cut_off_neighbor(&mut self, cell: Cell, side: Dir) {
        let (neighbor, back) = self.way_back(cell, side);
        if self.contains(neighbor) {
            self.seams.insert((neighbor, back), Arrival { cell: NOWHERE, rotation: 0 });
        }
    }

    fn clockwise_edge(&self, area: Area, side: Dir) -> Flow<Vec<Cell>> {
        let mut cells = self.cells_of(self.edge(area, side)?);
        if self.turned(side, 1) < Dir::HERE {
            cells.reverse();
        }
        Ok(cells)
    }
}

impl Interpreter<'_> {
    pub(super) fn is_fenced(&self, from: Cell, dir: Dir) -> bool {
        self.state.board.fences.contains(&(from, dir))
    }

    /// `cell.next(dir)`, with the heading on arrival.
    pub(super) fn next(&self, from: Cell, dir: Dir) -> Option<(Cell, Dir)> {
        let Arrival { cell, rotation } = self.world.step(from, dir);
        let is_open = !self.is_fenced(from, dir) && self.world.exists(cell);
        is_open.then(|| (cell, self.world.turned(dir, rotation)))
    }

    pub(super) fn neighbors(&self, cell: Cell, dirs: &[Dir]) -> Vec<Cell> {
        dirs.iter().filter_map(|&dir| Some(self.next(cell, dir)?.0)).collect()
    }

    /// `fence` and `unfence`.
    pub(super) fn set_fence(&mut self, cell: Cell, side: Dir, is_up: bool) -> Flow {
        require(self.world.exists(cell), "outside-world")?;
        require(self.world.sides().contains(&side), "not-a-side")?;
        let fences = Rc::make_mut(&mut self.state.board.fences);
        for way in [(cell, side), self.world.way_back(cell, side)] {
            if is_up {
                fences.insert(way);
            } else {
                fences.remove(&way);
            }
        }
        Ok(())
    }
}
