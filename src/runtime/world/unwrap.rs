//! The offsets of cells that may lie across a wrap.
//!
//! On a torus a cell is both a little way east of another and a long way west. That makes no
//! difference until the two are turned as one piece, so the piece is laid flat: each axis that wraps
//! is cut where the piece is least harmed, and offsets are measured without crossing the cut.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::HashSet;

use super::geometry::{Cell, offset, parts, pitch, sides};
use super::{Board, wrap};

/// Indices into what [`parts`] gives.
const ROW: usize = 1;
const COLUMN: usize = 2;

impl Board {
    /// Replaces each cell with its offset from the first. The cells are distinct.
    pub fn replace_with_offsets(&self, cells: &mut [Cell]) {
        if !self.wraps[wrap::ROWS] && !self.wraps[wrap::COLUMNS] {
            let first = cells[0];
            return cells.iter_mut().for_each(|cell| *cell -= first);
        }
        let mut offsets: Vec<[i64; 3]> = cells.iter().map(|cell| parts(cell - cells[0])).collect();
        let face = self.faces[0];
        let axes = [(ROW, face.rows), (COLUMN, face.columns * pitch(self.lattice))];
        for ((axis, size), wraps) in axes.into_iter().zip(self.wraps) {
            if wraps {
                let behind = self.cut_behind_first(cells, axis, size);
                for offset in &mut offsets {
                    offset[axis] = (offset[axis] + behind).rem_euclid(size) - behind;
                }
            }
        }
        for (cell, [level, row, column]) in cells.iter_mut().zip(offsets) {
            *cell = offset(level, row, column);
        }
    }

    /// Chooses where to cut an axis, and gives how many rows north, or columns west, of the first
    /// cell that is. The cut separates the fewest neighbouring cells. Ties go to the widest gap,
    /// and then to the nearest cut.
    fn cut_behind_first(&self, cells: &[Cell], axis: usize, size: i64) -> i64 {
        let position = |cell: Cell| parts(cell - cells[0])[axis].rem_euclid(size);
        let covered: HashSet<Cell> = cells.iter().copied().collect();
        // For each position that has a cell, how many pairs a cut just before it would part.
        let mut parted: BTreeMap<i64, usize> =
            cells.iter().map(|cell| (position(*cell), 0)).collect();
        for &cell in cells {
            for side in
                sides(self.lattice).iter().filter(|side| covered.contains(&self.wrap(cell + *side)))
            {
                for step in 1..=parts(*side)[axis] {
                    parted.entry((position(cell) + step) % size).and_modify(|pairs| *pairs += 1);
                }
            }
        }
        let previous = parted
            .keys()
            .next_back()
            .map(|last| last - size)
            .into_iter()
            .chain(parted.keys().copied());
        let cuts = parted.iter().zip(previous).map(|((&start, &pairs), previous)| {
            (pairs, Reverse(start - previous), (size - start) % size)
        });
        cuts.min().map_or(0, |(.., behind)| behind)
    }
}
