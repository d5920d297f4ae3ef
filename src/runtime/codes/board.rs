//! `board()`: a layer with the pieces on it, as text. Its twin for a trace is `trace/text/codes.rs`.

use super::ValueCodes;
use crate::program::{LayerId, Type};
use crate::runtime::heap::Handle;
use crate::runtime::world::geometry::{self, Cell};
use crate::runtime::{Fallible, Runtime, Style};

impl Runtime {
    /// `coded` lists the values of the layer's grid, if that is a `grid of codes`.
    pub fn board_text(&self, layer: Option<LayerId>, coded: Option<Handle>) -> Fallible<String> {
        let program = &self.schema.program;
        let codes = layer.map_or_else(ValueCodes::default, |it| self.value_codes(it, coded));
        let all = program.kinds_of(&Type::Piece(None)).flat_map(|kind| self.on_board(kind));
        let mut pieces: Vec<_> = all.map(|piece| (self.piece_codes(piece), piece)).collect();
        pieces.sort_by_key(|(codes, _)| codes.rank);
        let (mut covered, mut tops) = (Vec::new(), foldhash::HashMap::default());
        for (codes, piece) in &pieces {
            let first = covered.len();
            self.each_cell(*piece, |cell| {
                tops.entry(cell).or_insert((codes, covered.len() - first));
                covered.push(cell);
            });
        }

        let faces = self.printed_cells(layer, covered)?;
        let code = |cell: &Cell, is_packed| {
            let value = layer.map(|layer| {
                let words = self.layer_value(layer, self.board.slot(*cell).unwrap_or(0));
                self.show(&program[layer].ty, &words, Style::Long)
            });
            codes.cell(value.as_deref(), tops.get(cell).copied(), is_packed)
        };
        let is_packed = codes.packs(faces.iter().flatten().flatten().map(|it| code(it, true)));
        let mut text = String::new();
        for face in &faces {
            text += if text.is_empty() { "" } else { "\n" };
            for row in face {
                let row: Vec<_> = row.iter().map(|cell| code(cell, is_packed)).collect();
                text += &row.join(if is_packed { "" } else { " " });
                text.push('\n');
                self.heap.memory.afford(text.len())?;
            }
        }
        text.pop();
        Ok(text)
    }

    /// The rows of each face or level. An endless world has those of the smallest box that holds the
    /// given cells, those in use and the `covered` ones.
    fn printed_cells(
        &self,
        layer: Option<LayerId>,
        covered: Vec<Cell>,
    ) -> Fallible<Vec<Vec<Vec<Cell>>>> {
        let lattice = self.board.lattice;
        if !self.board.is_endless {
            let cells: i64 = self.board.faces.iter().map(|face| face.rows * face.columns).sum();
            self.heap.memory.afford(cells as usize * size_of::<Cell>())?;
            let faces = self.board.faces.iter().map(|face| {
                let row = |row| (0..face.columns).map(|it| face.cell(lattice, row, it)).collect();
                (0..face.rows).map(row).collect()
            });
            return Ok(faces.collect());
        }
        let used = layer.into_iter().flat_map(|layer| self.used_slots(layer));
        let cells = used.map(|slot| self.cell_of(slot)).chain(covered);
        let remedy = "print the cells themselves in place of the board";
        let [levels, rows, columns] = self.enclosing_box(cells, size_of::<Cell>(), remedy)?;
        let row = |level, row| {
            columns.clone().map(|it| geometry::cell(lattice, level, row, it)).collect()
        };
        levels.map(|level| rows.clone().map(|it| row(level, it)).collect()).collect()
    }
}
