//! Writes one layer after each step as the input would, and nothing else, to compare with a
//! solution's own prints.

use super::board::Board;
use super::window::{WindowSize, left_out};
use crate::trace::Writer;
use crate::trace::event::{Cell, Event};

/// The most of an endless world that is written after one step.
const WINDOW: WindowSize = [40, 1000, 1000];

pub(in crate::trace) struct LayerCodes {
    layer: usize,
    board: Board,
}

impl LayerCodes {
    pub fn new(layer: usize) -> Self {
        Self { layer, board: Board::default() }
    }

    /// Writes the layer, with an empty line after each face.
    fn draw(&self, out: &mut String) {
        let layer = &self.board.start.layers[self.layer];
        let beyond: Vec<Cell> = self.board.used_beyond(self.layer).collect();
        let extents = match self.board.is_endless() {
            true => self.board.window(&beyond, None, WINDOW),
            false => self.board.extents(std::iter::empty()),
        };
        let remark = left_out(&extents, &beyond);
        for extent in extents {
            for row in extent.rows {
                let cells =
                    extent.columns.clone().map(|column| Cell { face: extent.face, row, column });
                let values = cells.filter_map(|cell| self.board.value(self.layer, cell));
                let codes: Vec<_> = values.map(|value| layer.code(value)).collect();
                let packed = layer.packed && codes.iter().all(|code| code.chars().count() == 1);
                *out += &codes.join(if packed { "" } else { " " });
                out.push('\n');
            }
            out.push('\n');
        }
        out.extend(remark.map(|remark| remark + "\n\n"));
    }
}

impl Writer for LayerCodes {
    fn write(&mut self, event: &Event, out: &mut String) {
        match event {
            Event::Start(start) => {
                self.board = Board::empty(start);
                self.board.apply(&start.changes);
            }
            Event::Skip { changes } => self.board.apply(changes),
            Event::Step { changes, .. } => {
                self.board.apply(changes);
                self.draw(out);
            }
            _ => {}
        }
    }
}
