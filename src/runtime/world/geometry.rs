//! Cells and directions as words.
//!
//! Both are `face * 2**48 + row * 2**24 + column` with signed parts, so adding a direction is one
//! addition and cells compare in reading order. In three dimensions the face is the level. On a
//! hex grid the column counts half cells, so that a direction is the same offset from every cell.

use crate::diagnostic::Diagnostic;
use crate::program::Lattice;
use crate::runtime::Fallible;

pub(crate) type Cell = i64;
pub(crate) type Dir = i64;
/// Steps clockwise: quarters, or sixths on a hex grid.
pub(crate) type Turn = i64;

pub(crate) const ROW_SHIFT: i64 = 24;
pub(crate) const FACE_SHIFT: i64 = 48;
pub(crate) const PART_MASK: i64 = (1 << ROW_SHIFT) - 1;

/// A valid coordinate uses only half of the range of its bits, so an overflow can be caught before
/// it carries into the next part: a word is out of range if adding `BIAS` sets a bit of `GUARD`.
pub(crate) const BIAS: i64 = offset(FACE_LIMIT, COORDINATE_LIMIT, COORDINATE_LIMIT);
pub(crate) const GUARD: i64 = BIAS << 1;
/// Rows and columns lie in `-COORDINATE_LIMIT..COORDINATE_LIMIT`, and faces likewise within
/// `FACE_LIMIT`.
pub(crate) const COORDINATE_LIMIT: i64 = 1 << 22;
pub(crate) const FACE_LIMIT: i64 = 1 << 14;

pub(crate) const NORTH: Dir = offset(0, -1, 0);
pub(crate) const EAST: Dir = offset(0, 0, 1);
pub(crate) const SOUTH: Dir = -NORTH;
pub(crate) const WEST: Dir = -EAST;
pub(crate) const UP: Dir = offset(1, 0, 0);

pub(crate) const DIAGONALS: [Dir; 4] = [NORTH + EAST, SOUTH + EAST, SOUTH + WEST, NORTH + WEST];
pub(crate) const COMPASS: [Dir; 8] =
    [NORTH, DIAGONALS[0], EAST, DIAGONALS[1], SOUTH, DIAGONALS[2], WEST, DIAGONALS[3]];

pub(crate) fn sides(lattice: Lattice) -> &'static [Dir] {
    const HEX: [Dir; 6] =
        [DIAGONALS[0], 2 * EAST, DIAGONALS[1], DIAGONALS[2], 2 * WEST, DIAGONALS[3]];
    match lattice {
        Lattice::Square => &[NORTH, EAST, SOUTH, WEST],
        Lattice::Cubic => &[NORTH, EAST, SOUTH, WEST, UP, -UP],
        Lattice::Hex { .. } => &HEX,
    }
}

/// The directions to the cells that share a side or a corner with one.
pub(crate) fn touching(lattice: Lattice) -> &'static [Dir] {
    const CUBE: [Dir; 26] = {
        let (mut dirs, mut index) = ([UP; 26], 0);
        dirs[17] = -UP;
        while index < COMPASS.len() {
            let flat = COMPASS[index];
            (dirs[index], dirs[9 + index], dirs[18 + index]) = (flat, flat + UP, flat - UP);
            index += 1;
        }
        dirs
    };
    match lattice {
        Lattice::Square => &COMPASS,
        Lattice::Cubic => &CUBE,
        Lattice::Hex { .. } => sides(lattice),
    }
}

/// The index of a direction in [`sides`].
#[inline]
pub(crate) fn side_index(lattice: Lattice, dir: Dir) -> Option<usize> {
    sides(lattice).iter().position(|side| *side == dir)
}

/// The difference between the column parts of two cells that are side by side in a row.
pub(crate) fn pitch(lattice: Lattice) -> i64 {
    if let Lattice::Hex { .. } = lattice { 2 } else { 1 }
}

/// The steps in a whole turn.
pub(crate) fn full_turn(lattice: Lattice) -> Turn {
    if let Lattice::Hex { .. } = lattice { 6 } else { 4 }
}

/// Packs a face, a row and a column part into a word. [`parts`] is its inverse.
#[inline]
pub(crate) const fn offset(face: i64, row: i64, column: i64) -> i64 {
    (face << FACE_SHIFT) + (row << ROW_SHIFT) + column
}

/// The face, row and column parts.
#[inline]
pub(crate) fn parts(word: i64) -> [i64; 3] {
    let biased = word.wrapping_add(offset(0, 2 * COORDINATE_LIMIT, 2 * COORDINATE_LIMIT));
    let part = |shift: i64| (biased >> shift & PART_MASK) - 2 * COORDINATE_LIMIT;
    [biased >> FACE_SHIFT, part(ROW_SHIFT), part(0)]
}

pub(crate) fn checked_offset(face: i64, row: i64, column: i64) -> Fallible<i64> {
    let near = |part: i64, reach: i64| (-reach..reach).contains(&part);
    if near(face, FACE_LIMIT) && near(row, COORDINATE_LIMIT) && near(column, COORDINATE_LIMIT) {
        return Ok(offset(face, row, column));
    }
    Err(too_far())
}

/// A cell or a direction, plus a direction.
pub(crate) fn sum(from: i64, dir: Dir) -> Fallible<i64> {
    let (a, b) = (parts(from), parts(dir));
    checked_offset(a[0] + b[0], a[1] + b[1], a[2] + b[2])
}

pub(crate) fn too_far() -> Diagnostic {
    Diagnostic::error("too-far", "this is too far away to be a cell or a direction").help(
        "rows and columns stay within 4,000,000 of zero, and levels within 16,000; \
         use ints for larger coordinates",
    )
}

/// The cell in a row and a column as the user counts them.
pub(crate) fn cell(lattice: Lattice, face: i64, row: i64, column: i64) -> Fallible<Cell> {
    let column = match lattice {
        Lattice::Hex { east_parity } => {
            column.saturating_mul(2) | i64::from(row & 1 == east_parity)
        }
        _ => column,
    };
    checked_offset(face, row, column)
}

/// The face, row and column of a cell as the user counts them.
pub(crate) fn coordinates(lattice: Lattice, cell: Cell) -> [i64; 3] {
    let [face, row, column] = parts(cell);
    [face, row, column >> (pitch(lattice) - 1)]
}

#[inline]
pub(crate) fn turned(lattice: Lattice, dir: Dir, turn: Turn) -> Dir {
    if turn == 0 {
        return dir;
    }
    let [face, mut row, mut column] = parts(dir);
    for _ in 0..turn.rem_euclid(full_turn(lattice)) {
        (row, column) = match lattice {
            Lattice::Hex { .. } => ((row + column) / 2, (column - 3 * row) / 2),
            _ => (column, -row),
        };
    }
    offset(face, row, column)
}

/// The turn that takes one direction to another.
pub(crate) fn turn_between(lattice: Lattice, from: Dir, to: Dir) -> Option<Turn> {
    (0..full_turn(lattice)).find(|turn| turned(lattice, from, *turn) == to)
}

pub(crate) fn dir_name(lattice: Lattice, dir: Dir) -> Option<&'static str> {
    Some(match parts(dir) {
        [0, 0, 0] => "here",
        [0, -1, 0] => "north",
        [0, -1, 1] => "north_east",
        [0, 1, 1] => "south_east",
        [0, 1, 0] => "south",
        [0, 1, -1] => "south_west",
        [0, -1, -1] => "north_west",
        [0, 0, column] if column == pitch(lattice) => "east",
        [0, 0, column] if column == -pitch(lattice) => "west",
        [1, 0, 0] => "up",
        [-1, 0, 0] => "down",
        _ => return None,
    })
}
