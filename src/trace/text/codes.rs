//! Writes the board or one layer after each step as the input would, and nothing else, to compare
//! with a solution's own prints. The twin of `--board` for a rules file is `runtime/codes/board.rs`.

use foldhash::HashMap;

use super::board::{Board, Extent};
use super::window::{WindowSize, left_out};
use crate::runtime::codes::{PieceCodes, ValueCodes};
use crate::trace::Writer;
use crate::trace::event::{Cell, Event, Layer, Value};

/// The most of an endless world that is written after one step.
const WINDOW: WindowSize = [40, 1000, 1000];

pub(in crate::trace) struct LayerCodes {
    /// There is none only in a file that has no layer.
    layer: Option<usize>,
    has_pieces: bool,
    board: Board,
}

impl LayerCodes {
    pub fn new(layer: usize) -> Self {
        Self { layer: Some(layer), has_pieces: false, board: Board::default() }
    }

    pub fn with_pieces(layer: Option<usize>) -> Self {
        Self { layer, has_pieces: true, board: Board::default() }
    }

    /// Writes the grid, with an empty line after each face.
    fn draw(&self, out: &mut String) {
        let (board, tops) = (&self.board, self.tops());
        let mut used: Vec<Cell> = self.layer.iter().flat_map(|it| board.used_beyond(*it)).collect();
        let extents = if board.is_endless() {
            let pieces = board.pieces.values().filter(|_| self.has_pieces);
            used.extend(pieces.flat_map(|piece| &piece.cells));
            board.window(&used, None, WINDOW)
        } else {
            board.extents(std::iter::empty())
        };
        let (layer, bare) = (self.layer.map(|it| &board.start.layers[it]), ValueCodes::default());
        let codes = layer.map_or(&bare, |layer| &layer.codes);
        let value = |cell| self.layer.and_then(|layer| board.value(layer, cell));
        let code = |cell, is_packed| {
            let value = value(cell).map(Value::to_string);
            codes.cell(value.as_deref(), tops.get(&cell).copied(), is_packed)
        };
        let cells = extents.iter().flat_map(rows).flatten();
        let is_packed = self.has_pieces && codes.packs(cells.map(|cell| code(cell, true)));
        for extent in &extents {
            for row in rows(extent) {
                *out += &match layer.filter(|_| !self.has_pieces) {
                    Some(layer) => layer.row(row.filter_map(value)),
                    None => {
                        let row: Vec<_> = row.map(|cell| code(cell, is_packed)).collect();
                        row.join(if is_packed { "" } else { " " })
                    }
                };
                out.push('\n');
            }
            out.push('\n');
        }
        out.extend(left_out(&extents, &used).map(|remark| remark + "\n\n"));
    }

    /// The piece that is shown on each cell that has any, and which of its cells that is.
    fn tops(&self) -> HashMap<Cell, (&PieceCodes, usize)> {
        let mut pieces: Vec<_> = self.board.pieces.values().filter(|_| self.has_pieces).collect();
        pieces.sort_by_key(|piece| piece.look.codes.rank);
        let mut tops = HashMap::default();
        for piece in pieces {
            for (index, cell) in piece.cells.iter().enumerate() {
                tops.entry(*cell).or_insert((&piece.look.codes, index));
            }
        }
        tops
    }
}

fn rows(
    Extent { face, rows, columns }: &Extent,
) -> impl Iterator<Item = impl Iterator<Item = Cell>> {
    rows.clone()
        .map(move |row| columns.clone().map(move |column| Cell { face: *face, row, column }))
}

impl Layer {
    /// One row of the layer alone.
    fn row<'a>(&self, values: impl Iterator<Item = &'a Value>) -> String {
        let codes: Vec<_> = values.map(|value| self.code(value)).collect();
        let is_packed = self.packed && codes.iter().all(|code| code.chars().count() == 1);
        codes.join(if is_packed { "" } else { " " })
    }
}

impl Writer for LayerCodes {
    fn write(&mut self, event: &Event, out: &mut String) {
        match event {
            Event::Start(start) => {
                self.board = Board::empty(start);
                self.board.apply(&start.changes);
            }
            Event::Skip { changes } | Event::Undo { changes, .. } => self.board.apply(changes),
            Event::Step { changes, .. } => {
                self.board.apply(changes);
                self.draw(out);
            }
            _ => {}
        }
    }
}
