//! Chooses the cells that a figure shows. The player makes room for all that the run ever uses,
//! whereas a figure is cropped to its one moment.

use std::fmt::Display;
use std::ops::RangeInclusive;

use super::moment::Moment;
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_FIGURE_CELLS, MAX_FIGURE_MARKS};
use crate::trace::event::{Cell, Layer, Role, World};
use crate::trace::text::{Board, Extent};

/// Of a wider margin, only the part that holds something is drawn.
const WIDEST_MARGIN: u32 = 2;
/// The most levels, rows and columns of an endless world, without the empty cells round them.
const WINDOW: [i32; 3] = [16, 198, 198];

pub(super) struct View<'a> {
    pub world: &'a World,
    /// One for each face, in order.
    pub extents: Vec<Extent>,
    pub warning: Option<Diagnostic>,
}

impl<'a> View<'a> {
    pub fn of(moment: &'a Moment) -> Result<Self, Diagnostic> {
        let board = moment.shown();
        let no_board = || Diagnostic::error("no-board", "the world has no cells to draw");
        let world = board.start.world.as_ref().ok_or_else(no_board)?;
        let stops =
            moment.route.iter().flat_map(|it| &it.paths).flat_map(|it| &it.stops).map(|it| it.cell);
        let pieces = board.pieces.values().flat_map(|piece| piece.cells.iter().copied());
        let mut used: Vec<Cell> = stops.chain(pieces).collect();
        let placed = used.len() + board.fences.len();
        let extents = if board.is_endless() {
            used.extend(board.filled_cells());
            let focus = moment.route.as_ref().and(used.first().copied()).or(moment.focus);
            endless_extents(board, world, &used, focus)
        } else {
            used.extend((0..board.start.layers.len()).flat_map(|layer| board.used_beyond(layer)));
            bounded_extents(board, world, &used)
        };
        let length = |it: &RangeInclusive<i32>| i128::from(*it.end()) - i128::from(*it.start()) + 1;
        match extents.iter().map(|it| length(&it.rows) * length(&it.columns)).sum::<i128>() {
            ..=0 => return Err(no_board()),
            cells if cells > MAX_FIGURE_CELLS.into() => return Err(too_large(cells)),
            _ => {}
        }
        let mut view = Self { world, extents, warning: None };
        let values = view.painted_values(board);
        // A grid of squares is drawn by its lines, but each hexagon is a shape.
        let grid = match world.lattice {
            "hex" => view.cells().count(),
            _ => view
                .extents
                .iter()
                .map(|it| (length(&it.rows) + length(&it.columns)) as usize)
                .sum(),
        };
        let marks = placed + values + grid;
        if marks > MAX_FIGURE_MARKS {
            let size = format!("the board has {marks} things to draw");
            return Err(over_the_limit(size, MAX_FIGURE_MARKS));
        }
        let may_be_filled =
            moment.step == 0 && !(board.start.layers.is_empty() && board.start.kinds.is_empty());
        if placed + values == 0 && may_be_filled {
            let warning = Diagnostic::warning("empty-figure", "the board is empty at the start");
            view.warning = Some(warning.help("if `run` fills it, draw a later `--step`"));
        } else if board.is_endless() && !used.iter().all(|cell| view.shows(*cell)) {
            let [levels, rows, _] = WINDOW;
            let message = format!(
                "the cells in use span over {rows} rows or columns, or {levels} levels; \
                 only those round the latest change are drawn"
            );
            view.warning = Some(Diagnostic::warning("figure-cropped", message));
        }
        Ok(view)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        self.extents.iter().flat_map(|Extent { face, rows, columns }| {
            let row =
                move |row| columns.clone().map(move |column| Cell { face: *face, row, column });
            rows.clone().flat_map(row)
        })
    }

    /// How many values in view are not left blank.
    fn painted_values(&self, board: &Board) -> usize {
        let count = |(index, layer): (usize, &Layer)| {
            let is_tinted = layer
                .looks
                .iter()
                .any(|it| it.role == Some(Role::Ground) && it.look.color.is_some());
            let values = self.cells().filter_map(|cell| board.value(index, cell));
            values.filter(|value| is_tinted || !layer.is_ground(value)).count()
        };
        board.start.layers.iter().enumerate().map(count).sum()
    }

    pub fn shows(&self, cell: Cell) -> bool {
        let extent = self.extents.get((cell.face - self.extents[0].face) as usize);
        extent.is_some_and(|it| it.rows.contains(&cell.row) && it.columns.contains(&cell.column))
    }
}

fn bounded_extents(board: &Board, world: &World, used: &[Cell]) -> Vec<Extent> {
    let margin = world.margin.min(WIDEST_MARGIN) as i32;
    let corners = board.extents(std::iter::empty()).into_iter().flat_map(|it| {
        let Extent { face, rows, columns } = it;
        [
            Cell { face, row: rows.start() - margin, column: columns.start() - margin },
            Cell { face, row: rows.end() + margin, column: columns.end() + margin },
        ]
    });
    board.extents(corners.chain(used.iter().copied()))
}

/// An empty row or column shows that the world goes on.
fn endless_extents(
    board: &Board,
    world: &World,
    used: &[Cell],
    focus: Option<Cell>,
) -> Vec<Extent> {
    let widened = |span: RangeInclusive<i32>, sides: [&str; 2]| {
        let [before, after] = sides.map(|side| i32::from(world.endless.contains(&side)));
        span.start() - before..=span.end() + after
    };
    // Where the latest change has left nothing, it need not be in view.
    let nearest = |focus: Cell| {
        let distance = |it: &&Cell| {
            let parts = [(it.face, focus.face), (it.row, focus.row), (it.column, focus.column)];
            parts.iter().map(|(a, b)| u64::from(a.abs_diff(*b))).sum::<u64>()
        };
        used.iter().min_by_key(distance).copied()
    };
    let window = board.window(used, focus.and_then(nearest), WINDOW).into_iter();
    window
        .map(|Extent { face, rows, columns }| Extent {
            face,
            rows: widened(rows, ["north", "south"]),
            columns: widened(columns, ["west", "east"]),
        })
        .collect()
}

pub(super) fn too_large(cells: impl Display) -> Diagnostic {
    over_the_limit(format!("the board has {cells} cells"), MAX_FIGURE_CELLS)
}

fn over_the_limit(size: String, limit: impl Display) -> Diagnostic {
    let message = format!("{size}, and a figure shows at most {limit}");
    Diagnostic::error("figure-too-large", message)
        .help("draw a smaller input, or look at this one with `rulesim replay`")
}
