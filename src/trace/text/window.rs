//! Chooses which part of an endless world is drawn.

use std::ops::RangeInclusive;

use super::board::{Board, Extent};
use crate::trace::event::Cell;

/// The most levels, rows and columns of a drawing.
pub(super) type WindowSize = [i32; 3];

impl Board {
    /// The levels of the smallest box that holds the given area and these cells. If that is
    /// larger than `size`, it holds only the ones near `focus`, or else near the first cell.
    pub fn window(&self, cells: &[Cell], focus: Option<Cell>, size: WindowSize) -> Vec<Extent> {
        let given = self.extents(std::iter::empty()).into_iter().flat_map(|it| {
            let corner =
                |row: &i32, column: &i32| Cell { face: it.face, row: *row, column: *column };
            [corner(it.rows.start(), it.columns.start()), corner(it.rows.end(), it.columns.end())]
        });
        let mut all: Vec<Cell> = cells.iter().copied().chain(given).collect();
        let Some(focus) = focus.or(all.first().copied()) else { return Vec::new() };
        let span = |cells: &[Cell], place: fn(&Cell) -> i32| -> RangeInclusive<i32> {
            let (centre, places) = (place(&focus), cells.iter().map(place));
            places.clone().fold(centre, i32::min)..=places.fold(centre, i32::max)
        };
        let axes: [fn(&Cell) -> i32; 3] = [|it| it.face, |it| it.row, |it| it.column];
        for (place, longest) in axes.into_iter().zip(size) {
            let (first, last) = span(&all, place).into_inner();
            let start = (place(&focus) - longest / 2).min(last - longest + 1).max(first);
            all.retain(|cell| (start..start + longest).contains(&place(cell)));
        }
        let [faces, rows, columns] = axes.map(|place| span(&all, place));
        faces.map(|face| Extent { face, rows: rows.clone(), columns: columns.clone() }).collect()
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
