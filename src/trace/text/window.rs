//! Chooses which part of an endless world is drawn.

use std::ops::RangeInclusive;

use super::board::{Board, Extent};
use crate::trace::event::Cell;

/// The most levels, rows and columns of a drawing.
pub(super) type WindowSize = [i32; 3];

impl Board {
    /// The levels of the smallest box that holds the given area and these cells. A side that is
    /// longer than `size` allows is cut to the part round `focus`, or else round the first cell.
    pub fn window(&self, cells: &[Cell], focus: Option<Cell>, size: WindowSize) -> Vec<Extent> {
        let given = self.extents(std::iter::empty()).into_iter().flat_map(|it| {
            let corner =
                |row: &i32, column: &i32| Cell { face: it.face, row: *row, column: *column };
            [corner(it.rows.start(), it.columns.start()), corner(it.rows.end(), it.columns.end())]
        });
        let all: Vec<Cell> = cells.iter().copied().chain(given).collect();
        let Some(focus) = focus.or(all.first().copied()) else { return Vec::new() };
        let side = |place: fn(&Cell) -> i32, longest: i32| -> RangeInclusive<i32> {
            let (centre, places) = (place(&focus), all.iter().map(place));
            let (first, last) =
                (places.clone().fold(centre, i32::min), places.fold(centre, i32::max));
            let start = (centre - longest / 2).min(last - longest + 1).max(first);
            start..=last.min(start + longest - 1)
        };
        let (rows, columns) = (side(|it| it.row, size[1]), side(|it| it.column, size[2]));
        let extent = |face| Extent { face, rows: rows.clone(), columns: columns.clone() };
        side(|it| it.face, size[0]).map(extent).collect()
    }
}

/// A line that says how many of the cells a window leaves out, if it leaves out any.
pub(super) fn left_out(window: &[Extent], cells: &[Cell]) -> Option<String> {
    let is_drawn = |cell: &Cell| {
        window.iter().any(|it| {
            it.face == cell.face && it.rows.contains(&cell.row) && it.columns.contains(&cell.column)
        })
    };
    let mut hidden: Vec<&Cell> = cells.iter().filter(|cell| !is_drawn(cell)).collect();
    hidden.sort_unstable();
    hidden.dedup();
    match hidden.len() {
        0 => None,
        1 => Some("and 1 cell further out".into()),
        count => Some(format!("and {count} cells further out")),
    }
}
