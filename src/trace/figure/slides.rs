//! Tells a step of a route that slides over cells from one that leaps, as through a portal.

use std::collections::BTreeSet;

use super::layout::CELL;
use super::picture::{Picture, distance};
use super::svg::Point;
use crate::trace::event::{Cell, LayerSort, Role};

/// The cells between the ends of a step, if it can be taken to pass over them. The trace gives
/// only the ends, so it must run straight, meet no wall and have no seam to go round by.
pub(super) fn slid_over(picture: &Picture, [from, to]: [Cell; 2]) -> Option<Vec<Cell>> {
    let (world, board) = (picture.view.world, picture.board);
    if from.face != to.face || !world.wraps.is_empty() || !world.joins.is_empty() {
        return None;
    }
    // On a hex grid, columns are counted along an axis that leans with the rows.
    let lean = |row: i32| match world.east_rows {
        Some("odd") => row.div_euclid(2),
        Some(_) => (row + 1).div_euclid(2),
        None => 0,
    };
    let (down, across) =
        (to.row - from.row, to.column - lean(to.row) - from.column + lean(from.row));
    let is_diagonal = down == -across || down == across && world.east_rows.is_none();
    let is_wall = |cell| {
        board.start.layers.iter().enumerate().any(|(index, layer)| {
            let mut walls =
                layer.looks.iter().filter(|it| it.role.is_some_and(|it| it != Role::Ground));
            walls.any(|wall| wall.value.as_ref() == board.value(index, cell))
        })
    };
    let between = (1..down.abs().max(across.abs())).map(|count| {
        let row = from.row + count * down.signum();
        let column = from.column - lean(from.row) + count * across.signum() + lean(row);
        Cell { row, column, ..from }
    });
    // The two ends of a portal have a tile that the cells between them lack.
    let is_portal = board.start.layers.iter().enumerate().any(|(index, layer)| {
        let tile = board
            .value(index, from)
            .filter(|it| layer.sort == LayerSort::Tiles && !layer.is_ground(it));
        tile.is_some()
            && tile == board.value(index, to)
            && between.clone().all(|it| board.value(index, it) != tile)
    });
    let is_straight = down == 0 || across == 0 || is_diagonal;
    (is_straight && !is_portal && !between.clone().any(is_wall)).then(|| between.collect())
}

/// Notes the edges between cells that a straight step crosses, and says whether all are new.
pub(super) fn tread(trodden: &mut BTreeSet<[i64; 2]>, from: Point, to: Point) -> bool {
    let longest = (to[0] - from[0]).abs().max((to[1] - from[1]).abs());
    let is_square = longest % CELL == 0.0;
    let count = (if is_square { longest } else { distance(from, to) } / CELL).round().max(1.0);
    let (before, shares) = (trodden.len(), (0..count as usize).map(|it| (it as f64 + 0.5) / count));
    trodden
        .extend(shares.map(|it| [0, 1].map(|i| (from[i] + (to[i] - from[i]) * it).round() as i64)));
    trodden.len() == before + count as usize
}
