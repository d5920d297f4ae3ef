//! "Cells and directions": arithmetic and turns, which take no account of edges, joins or fences.

use std::ops::Neg;

use super::errors::{Exit, Flow, require};
use super::world::World;
use crate::program::Lattice;

/// Its coordinates are those that a program sees, but for `World::renumbered`. In a flat world,
/// `level` counts the faces from 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Cell {
    pub level: i64,
    pub row: i64,
    pub col: i64,
}

/// On a hex grid, `col` counts half columns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Dir {
    pub level: i64,
    pub row: i64,
    pub col: i64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    Straight,
    Right,
    Around,
    Left,
}

/// How many times something is turned right: by quarters, or on a hex grid by sixths.
pub(super) type Rotation = i64;

/// How far from zero a row or a column is sure to be allowed.
const MAX_COORDINATE: u64 = 4_000_000;

/// The manual gives no limit for levels, so a run that goes past this one is unspecified.
const MAX_LEVEL: u64 = 1_000;

impl Dir {
    pub const HERE: Self = Self::flat(0, 0);
    pub const NORTH: Self = Self::flat(-1, 0);
    pub const NORTH_EAST: Self = Self::flat(-1, 1);
    pub const SOUTH_EAST: Self = Self::flat(1, 1);
    pub const UP: Self = Self { level: 1, row: 0, col: 0 };

    pub const fn flat(row: i64, col: i64) -> Self {
        Self { level: 0, row, col }
    }

    pub fn plus(self, other: Self) -> Self {
        Self {
            level: self.level + other.level,
            row: self.row + other.row,
            col: self.col + other.col,
        }
    }

    pub fn times(self, factor: i64) -> Self {
        let [level, row, col] =
            [self.level, self.row, self.col].map(|length| length.saturating_mul(factor));
        Self { level, row, col }
    }

    /// The offset itself, unless it passes the limit on rows and columns. "A little further may go
    /// unreported", which is taken to mean up to twice as far.
    pub fn within_limits(self) -> Flow<Self> {
        let length = self.row.unsigned_abs().max(self.col.unsigned_abs());
        require(length <= 2 * MAX_COORDINATE, "too-far")?;
        if length > MAX_COORDINATE || self.level.unsigned_abs() > MAX_LEVEL {
            return Err(Exit::Unspecified);
        }
        Ok(self)
    }
}

impl Neg for Dir {
    type Output = Self;

    fn neg(self) -> Self {
        self.times(-1)
    }
}

impl World {
    pub fn is_hex(&self) -> bool {
        matches!(self.lattice, Lattice::Hex { .. })
    }

    pub fn is_cubic(&self) -> bool {
        self.lattice == Lattice::Cubic
    }

    pub fn east(&self) -> Dir {
        Dir::flat(0, if self.is_hex() { 2 } else { 1 })
    }

    /// The sides that lie on one level, clockwise.
    pub fn flat_sides(&self) -> Vec<Dir> {
        self.all_rotations(if self.is_hex() { Dir::NORTH_EAST } else { Dir::NORTH })
    }

    pub fn sides(&self) -> Vec<Dir> {
        let vertical: &[Dir] = if self.is_cubic() { &[Dir::UP, -Dir::UP] } else { &[] };
        [&self.flat_sides(), vertical].concat()
    }

    pub fn diagonals(&self) -> Vec<Dir> {
        self.all_rotations(Dir::NORTH_EAST)
    }

    pub fn compass(&self) -> Vec<Dir> {
        let pairs = self.flat_sides().into_iter().zip(self.diagonals());
        pairs.flat_map(|(side, diagonal)| [side, diagonal]).collect()
    }

    pub fn touching_dirs(&self) -> Vec<Dir> {
        let around = |level: Dir| {
            let beside = self.compass().into_iter().map(move |flat| level.plus(flat));
            std::iter::once(level).chain(beside)
        };
        match self.lattice {
            Lattice::Square => self.compass(),
            Lattice::Hex { .. } => self.sides(),
            Lattice::Cubic => {
                [Dir::HERE, Dir::UP, -Dir::UP].into_iter().flat_map(around).skip(1).collect()
            }
        }
    }

    fn all_rotations(&self, first: Dir) -> Vec<Dir> {
        (0..self.full_turn()).map(|rotation| self.turned(first, rotation)).collect()
    }

    fn full_turn(&self) -> Rotation {
        if self.is_hex() { 6 } else { 4 }
    }

    pub fn rotation(&self, turn: Turn) -> Rotation {
        match turn {
            Turn::Straight => 0,
            Turn::Right => 1,
            Turn::Around => self.full_turn() / 2,
            Turn::Left => self.full_turn() - 1,
        }
    }

    pub fn turned(&self, dir: Dir, rotation: Rotation) -> Dir {
        (0..rotation.rem_euclid(self.full_turn())).fold(dir, |Dir { level, row, col }, _| {
            if self.is_hex() {
                Dir { level, row: (row + col) / 2, col: (col - 3 * row) / 2 }
            } else {
                Dir { level, row: col, col: -row }
            }
        })
    }

    /// The rotation that takes one direction to another. It is an error if none does.
    pub fn rotation_between(&self, from: Dir, to: Dir) -> Flow<Rotation> {
        let mut rotations = 0..self.full_turn();
        rotations.find(|&it| self.turned(from, it) == to).ok_or(Exit::Error("not-a-side"))
    }

    /// Where the cell lies, in the units of a direction.
    pub fn position(&self, Cell { level, row, col }: Cell) -> Dir {
        Dir { level, row, col: col * self.east().col + self.half_columns_east(row) }
    }

    /// How far a row of a hex grid is shifted.
    fn half_columns_east(&self, row: i64) -> i64 {
        match self.lattice {
            Lattice::Hex { east_parity } => i64::from(row.rem_euclid(2) == east_parity),
            Lattice::Square | Lattice::Cubic => 0,
        }
    }

    /// `cell + dir`
    pub fn add(&self, cell: Cell, dir: Dir) -> Cell {
        self.wrapped(self.add_unwrapped(cell, dir))
    }

    pub fn add_unwrapped(&self, cell: Cell, dir: Dir) -> Cell {
        let Dir { level, row, col } = self.position(cell).plus(dir);
        Cell { level, row, col: (col - self.half_columns_east(row)) / self.east().col }
    }

    /// `to - from`, which takes no account of wraps.
    pub fn offset(&self, from: Cell, to: Cell) -> Dir {
        self.position(to).plus(-self.position(from))
    }

    /// The cell as a program gets it: wrapped, and within the limit on rows and columns.
    pub fn checked_cell(&self, cell: Cell) -> Flow<Cell> {
        let cell = self.wrapped(cell);
        let level = cell.level.saturating_sub(self.first_level());
        Dir { level, row: cell.row, col: cell.col }.within_limits()?;
        Ok(cell)
    }

    pub fn toward(&self, from: Cell, to: Cell) -> Dir {
        let Dir { level, row, col } = self.offset(from, to);
        let level = if self.is_cubic() { level.signum() } else { 0 };
        Dir { level, row: row.signum(), col: col.signum() }
    }

    pub fn distance(&self, from: Cell, to: Cell) -> Flow<i64> {
        let [levels, rows, cols] = self.separation(from, to)?;
        // Each step to another row of a hex grid also covers half a column.
        Ok(if self.is_hex() { rows + (cols - rows).max(0) / 2 } else { levels + rows + cols })
    }

    pub fn squared_distance(&self, from: Cell, to: Cell) -> Flow<i64> {
        Ok(self.separation(from, to)?.iter().map(|length| length * length).sum())
    }

    /// How many levels, rows and columns lie between two cells.
    fn separation(&self, from: Cell, to: Cell) -> Flow<[i64; 3]> {
        let Dir { level, row, col } = self.offset(from, to);
        if self.is_cubic() {
            return Ok([level, row, col].map(i64::abs));
        }
        require(level == 0 || self.faces.len() == 1, "several-faces")?;
        Ok([0, row, col].map(i64::abs))
    }
}
