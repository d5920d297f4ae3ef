//! Turns what a generator has painted on a layer back into the symbols of its grid.

use std::collections::BTreeMap;

use super::grids::{GridArguments, GridRegion, GridSchema, SymbolMeaning};
use crate::diagnostic::Diagnostic;
use crate::input::placing_symbol;
use crate::program::KindId;
use crate::runtime::heap::Handle;
use crate::runtime::pieces::Piece;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    /// Forces the next grid of the input to be what is painted. Gives the pieces that the generator
    /// placed on it, in reading order.
    pub(super) fn force_painted_grid(
        &mut self,
        schema: &GridSchema,
        arguments: GridArguments,
        region: GridRegion,
    ) -> Fallible<Vec<Piece>> {
        let [levels, rows, columns] = region.extent();
        let mut unclaimed = self.unclaimed_pieces(schema, arguments)?;
        let (mut symbols, mut pieces) = (Vec::new(), Vec::new());
        for (row, column) in (0..levels * rows).flat_map(|r| (0..columns).map(move |c| (r, c))) {
            let cell = region.cell(row, column, 0);
            symbols.push(match unclaimed.remove(&cell) {
                Some((piece, placing)) => {
                    pieces.push(piece);
                    placing_symbol(placing)
                }
                None => {
                    let slot = self.claim_inside(cell)?;
                    self.symbol_at(schema, arguments, slot)?
                }
            });
        }
        self.input.force(symbols);
        Ok(pieces)
    }

    /// The pieces on the board that no part of the input has placed yet, by cell. Each comes with
    /// the index of the `placing` code that will stand for it.
    fn unclaimed_pieces(
        &self,
        schema: &GridSchema,
        arguments: GridArguments,
    ) -> Fallible<BTreeMap<Cell, (Piece, usize)>> {
        let (claimed, placings) = (self.input.noted_pieces(), &schema.grid.placings);
        let (mut found, mut names) = (BTreeMap::new(), Vec::new());
        let kinds = (0..self.schema.kinds.len() as u32).map(KindId);
        for piece in kinds.flat_map(|kind| self.on_board(kind)).filter(|it| !claimed.contains(it)) {
            let pose = self.pose(piece);
            let fits = |&index: &usize| {
                self.input.code_fits(piece, placings[index].choice)
                    && placings[index].name.as_ref().is_none_or(|name| !names.contains(&name))
            };
            let ground =
                self.inside(pose.at).and_then(|at| self.symbol_at(schema, arguments, at)).ok();
            // Where a kind has named pieces and others, the first to be placed take the names.
            // After that, the best code is one that keeps what is painted under the piece.
            let rank = |&index: &usize| {
                let kept = schema.grid.kept_under(index, arguments.limits);
                (placings[index].name.is_none(), kept != ground, kept.is_some())
            };
            let placing = (0..placings.len()).filter(fits).min_by_key(rank);
            let Some(placing) = placing else {
                let (name, piece) = (&schema.grid.spec.name, self.piece_text(piece));
                let message =
                    format!("`{name}` has no code for {piece}, which its generator placed");
                return Err(Diagnostic::error("cannot-draw", message));
            };
            names.extend(&placings[placing].name);
            found.insert(pose.at, (piece, placing));
        }
        Ok(found)
    }

    fn symbol_at(
        &self,
        schema: &GridSchema,
        arguments: GridArguments,
        slot: Slot,
    ) -> Fallible<i64> {
        let value = self.layer_value(schema.layer, slot);
        match schema.meaning {
            SymbolMeaning::Itself => Ok(value[0]),
            SymbolMeaning::Character => match self.heap.len(value[0]) {
                1 => Ok(self.heap.memory.word(self.heap.data(value[0]))),
                _ => Err(self.heap.not_one_character(value[0])),
            },
            SymbolMeaning::Index(first) => Ok(first + self.code_index(arguments.values, &value)?),
        }
    }

    /// Where a generated value stands in the list of those that have codes.
    pub fn code_index(&self, values: Handle, value: &[i64]) -> Fallible<i64> {
        let layout = self.heap.layout_id(values);
        let is_it = |&index: &i64| {
            let item = self.heap.memory.words(self.heap.item_at(values, index), value.len());
            self.heap.compare(layout, item, value.iter().copied()).is_eq()
        };
        (0..self.heap.len(values)).find(is_it).ok_or_else(|| {
            Diagnostic::error("cannot-draw", "the generator gave a value that has no code")
        })
    }
}
