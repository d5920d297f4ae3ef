//! The tables that say which pieces stand on a cell. Each kind's [`Lookup`] says which it is in.

use super::{Piece, kind_header, record};
use crate::program::KindId;
use crate::runtime::heap::Handle;
use crate::runtime::schema::{LayoutId, Lookup, ShapeKind};
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Addr, Fallible, Runtime, U32_SIZE, context};

impl Runtime {
    pub(in crate::runtime) fn make_piece_tables(&mut self) -> Fallible<()> {
        if self.schema.kinds.iter().any(|kind| kind.lookup == Lookup::Solid) {
            let table = self.slot_table(U32_SIZE)?;
            self.set_word(context::SOLIDS, table);
        }
        for kind in 0..self.schema.kinds.len() {
            if self.schema.kinds[kind].lookup == Lookup::Linked {
                let table = self.slot_table(U32_SIZE)?;
                self.set_word(self.schema.kinds[kind].header_at + kind_header::TABLE, table);
            }
        }
        Ok(())
    }

    /// For a kind with `Lookup::Scanned`: its pieces that cover a cell, in order of arrival.
    pub fn scan_pieces(&mut self, kind: KindId, cell: Cell) -> Fallible<Handle> {
        let covers = |piece: &Piece| {
            let mut found = false;
            self.each_cell(*piece, |covered| found |= covered == cell);
            found
        };
        let mut pieces: Vec<Piece> = self.on_board(kind).filter(covers).collect();
        pieces.sort_by_key(|piece| self.word(piece + record::TIMESTAMP));
        self.heap.list_of(LayoutId::PIECES, &pieces)
    }

    /// The address of a slot's entry in the table of solid pieces.
    #[inline]
    pub(super) fn solid_at(&self, slot: Slot) -> Addr {
        self.word(context::SOLIDS) + slot * U32_SIZE
    }

    #[inline]
    pub(super) fn set_timestamp(&mut self, piece: Piece) -> Fallible<()> {
        let now = self.word(context::CLOCK) + 1;
        self.set_word(context::CLOCK, now);
        self.write_word(piece + record::TIMESTAMP, now)
    }

    /// Takes a piece out of the table that says what stands on its cells.
    ///
    /// Lowering's `relink` is the twin of this and [`Self::set_down`] for `Lookup::Linked`, and its
    /// `relocate` for `Lookup::Solid`. They must change together.
    #[inline]
    pub(in crate::runtime) fn lift(&mut self, piece: Piece) -> Fallible<()> {
        match self.info(piece).lookup {
            Lookup::Never | Lookup::Scanned => Ok(()),
            Lookup::Solid => self.mark_solid(piece, 0),
            Lookup::Linked => {
                let entry = self.first_on_slot(piece);
                let first = self.heap.memory.u32_at(entry);
                let (later, earlier) = (
                    self.word(piece + record::NEXT_ON_CELL),
                    self.word(piece + record::PREVIOUS_ON_CELL),
                );
                if first == piece {
                    self.write_half(entry, later)?;
                } else {
                    self.write_word(earlier + record::NEXT_ON_CELL, later)?;
                }
                self.write_word(
                    if later == 0 { first } else { later } + record::PREVIOUS_ON_CELL,
                    earlier,
                )
            }
        }
    }

    /// Enters a piece in the table for the cells that its record gives, as the last to arrive
    /// there. Its twin is lowering's `relink`: see [`Self::lift`].
    #[inline]
    pub(in crate::runtime) fn set_down(&mut self, piece: Piece) -> Fallible<()> {
        match self.info(piece).lookup {
            Lookup::Never => Ok(()),
            Lookup::Scanned => self.set_timestamp(piece),
            Lookup::Solid => self.mark_solid(piece, piece),
            Lookup::Linked => {
                let entry = self.first_on_slot(piece);
                self.write_word(piece + record::NEXT_ON_CELL, 0)?;
                match self.heap.memory.u32_at(entry) {
                    0 => {
                        self.write_word(piece + record::PREVIOUS_ON_CELL, piece)?;
                        self.write_half(entry, piece)
                    }
                    first => {
                        let last = self.word(first + record::PREVIOUS_ON_CELL);
                        self.write_word(last + record::NEXT_ON_CELL, piece)?;
                        self.write_word(piece + record::PREVIOUS_ON_CELL, last)?;
                        self.write_word(first + record::PREVIOUS_ON_CELL, piece)
                    }
                }
            }
        }
    }

    /// A number that orders the pieces of one kind on one cell by when they arrived there.
    pub(in crate::runtime) fn arrival_rank(&self, piece: Piece) -> i64 {
        match self.info(piece).lookup {
            Lookup::Never | Lookup::Solid => 0,
            Lookup::Linked => {
                let first = self.heap.memory.u32_at(self.first_on_slot(piece));
                let line = self.linked(first, record::NEXT_ON_CELL);
                line.take_while(|other| *other != piece).count() as i64
            }
            Lookup::Scanned => {
                let stamp = |piece: Piece| self.word(piece + record::TIMESTAMP);
                let others = self.on_board(self.kind_of(piece));
                others.filter(|other| stamp(*other) < stamp(piece)).count() as i64
            }
        }
    }

    /// The address of the head of the list of the pieces that share a piece's slot and kind.
    #[inline]
    fn first_on_slot(&self, piece: Piece) -> Addr {
        self.word(self.info(piece).header_at + kind_header::TABLE)
            + self.word(piece + record::SLOT) * U32_SIZE
    }

    /// Writes `occupant`, which is the piece or 0, on each of its slots in the table of solid
    /// pieces.
    fn mark_solid(&mut self, piece: Piece, occupant: Piece) -> Fallible<()> {
        if self.info(piece).shape == ShapeKind::Single {
            return self.write_half(self.solid_at(self.word(piece + record::SLOT)), occupant);
        }
        let mut slots = std::mem::take(&mut self.pieces.scratch);
        slots.clear();
        self.each_cell(piece, |cell| slots.extend(self.board.slot(cell)));
        let done =
            slots.iter().try_for_each(|slot| self.write_half(self.solid_at(*slot), occupant));
        self.pieces.scratch = slots;
        done
    }
}
