//! One drawing of the board, and the order in which its parts are painted. Its twins are
//! `player/picture.js` and `paint` in `player/stage.js`.

use super::layout::{CELL, Layout, Panel};
use super::moment::Moment;
use super::pen::Pen;
use super::routes::Found;
use super::style::{self, LayerStyle};
use super::svg::{Canvas, Point};
use super::view::View;
use super::{legend, paint_cells, paint_pieces, paint_route, paint_world};
use crate::trace::Board;
use crate::trace::event::{Cell, Piece};
use crate::trace::text::Extent;

// In pixels. A board that would be longer is scaled down, as far as the smallest cell.
const LONGEST_SIDE: f64 = 960.0;
const SMALLEST_CELL: f64 = 6.0;
const PADDING: f64 = 6.0;
const ABOVE_LEGEND: f64 = 14.0;
/// Between faces that are not joined, there is room for a name and the numbers of the columns.
const BETWEEN_FACES: f64 = 58.0;

pub(super) struct Picture<'a> {
    pub board: &'a Board,
    pub view: &'a View<'a>,
    pub layout: Layout,
    pub styles: Vec<LayerStyle<'a>>,
    /// Those in view, in the order that they are painted.
    pub pieces: Vec<&'a Piece>,
    pub route: Option<&'a Found>,
    /// The units of the drawing to a pixel of the figure. What must stay legible on a large board
    /// grows by it.
    pub pixel: f64,
}

impl Picture<'_> {
    pub fn centre(&self, cell: Cell) -> Point {
        self.layout.centre(cell)
    }

    /// The rows and columns of a panel that are in the world.
    pub fn inner(&self, panel: &Panel) -> Extent {
        let (world, face) = (self.view.world, panel.extent.face);
        if self.board.is_endless() {
            return panel.extent.clone();
        }
        let span = |count: i64| world.origin as i32..=(world.origin + count - 1) as i32;
        let size = &world.faces[face as usize];
        Extent { face, rows: span(size.rows), columns: span(size.columns) }
    }
}

pub(super) fn distance([x1, y1]: Point, [x2, y2]: Point) -> f64 {
    ((x2 - x1).powi(2) + (y2 - y1).powi(2)).sqrt()
}

/// Whether two points are at most so many cells apart.
pub(super) fn within(a: Point, b: Point, cells: f64) -> bool {
    distance(a, b) <= CELL * (cells + 0.01)
}

pub(super) fn svg(moment: &Moment, view: &View, title: &str) -> String {
    let [width, height] = Layout::new(view, BETWEEN_FACES).bounds().size();
    let cell = (CELL * LONGEST_SIDE / width.max(height)).clamp(SMALLEST_CELL, CELL);
    // A multiple of three pixels makes the scale a short decimal.
    let scale = (cell / 3.0).round() * 3.0 / CELL;
    let board = moment.shown();
    let mut pieces: Vec<_> = board.pieces.values().collect();
    pieces.retain(|piece| view.shows(piece.at) && piece.cells.iter().all(|it| view.shows(*it)));
    pieces.sort_by_key(|piece| {
        let kind = board.start.kinds.iter().position(|kind| kind.name == piece.name.kind);
        (std::cmp::Reverse(piece.cells.len()), piece.name.number, kind)
    });
    let picture = Picture {
        board,
        view,
        layout: Layout::new(view, BETWEEN_FACES / scale),
        styles: style::styles(&board.start.layers, &moment.ranges),
        pieces,
        route: moment.route.as_ref(),
        pixel: 1.0 / scale,
    };

    let mut drawing = Canvas::default();
    let mut pen = Pen { canvas: &mut drawing, size: CELL, is_hex: view.world.lattice == "hex" };
    for paint in [paint_cells::paint, paint_world::paint, paint_pieces::paint, paint_route::paint] {
        paint(&picture, &mut pen);
    }

    let [width, height] = drawing.bounds.size().map(|length| length * scale);
    let legend = legend::draw(&picture, width);
    let legend_width = legend.bounds.size()[0];
    let left = |own: f64| PADDING + (width.max(legend_width) - own) / 2.0;
    let mut page = Canvas::default();
    page.place("board", &drawing, [left(width), PADDING], scale);
    page.place("legend", &legend, [left(legend_width), PADDING + height + ABOVE_LEGEND], 1.0);
    page.document(title, PADDING)
}
