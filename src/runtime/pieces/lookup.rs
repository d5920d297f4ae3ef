//! The tables that say which pieces stand on a cell. Each kind's [`Lookup`] says which it is in.
//!
//! A kind that is not solid has a *line* on each slot: a linked list, to whose end each newcomer is
//! added. The last member's next is 0, and the first member's previous is the last. The members are
//! the pieces themselves if they have one cell, and otherwise their `covers`.

use super::{Piece, cover, kind_header, record};
use crate::ir::Width;
use crate::program::KindId;
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime, U32_SIZE, context};

/// The offsets of the words in which a member of a line has its neighbours.
#[derive(Clone, Copy)]
pub(super) struct Links {
    next: i64,
    previous: i64,
}

const PIECE_LINKS: Links = Links { next: record::NEXT_ON_CELL, previous: record::PREVIOUS_ON_CELL };
pub(super) const COVER_LINKS: Links = Links { next: cover::NEXT, previous: cover::PREVIOUS };

impl Runtime {
    pub(in crate::runtime) fn make_piece_tables(&mut self) -> Fallible<()> {
        let mut holders = Vec::new();
        if self.schema.kinds.iter().any(|kind| kind.lookup == Lookup::Solid) {
            holders.push(context::SOLIDS);
        }
        for kind in &self.schema.kinds {
            let has_table = match kind.lookup {
                Lookup::Never => false,
                Lookup::Solid => kind.shape == ShapeKind::Chain,
                Lookup::Linked | Lookup::Covers => true,
            };
            holders.extend(has_table.then_some(kind.header_at + kind_header::TABLE));
            holders.extend(kind.counts_lines.then_some(kind.header_at + kind_header::LINE_LENGTHS));
        }
        for holder in holders {
            let table = self.slot_table(U32_SIZE)?;
            self.set_word(holder, table);
        }
        Ok(())
    }

    /// The address of a slot's entry in the table of solid pieces.
    #[inline]
    pub(super) fn solid_at(&self, slot: Slot) -> Addr {
        self.word(context::SOLIDS) + slot * U32_SIZE
    }

    /// The address of a slot's entry in a kind's own table.
    #[inline]
    pub(super) fn entry_at(&self, kind: KindId, slot: Slot) -> Addr {
        self.word(self.kind_word(kind, kind_header::TABLE)) + slot * U32_SIZE
    }

    /// The first member of a kind's line on a slot, or 0.
    #[inline]
    pub(super) fn first_in_line(&self, kind: KindId, slot: Slot) -> Addr {
        self.heap.memory.u32_at(self.entry_at(kind, slot))
    }

    /// Adds the pieces of a kind that stand on a slot to `found`. A chain may come several times.
    #[inline]
    pub(super) fn find_pieces_on(&self, kind: KindId, slot: Slot, found: &mut Vec<Piece>) {
        match self.schema.kinds[kind.index()].lookup {
            Lookup::Never => unreachable!("a kind that is looked for has a table"),
            Lookup::Solid => {
                let is_of_kind = |piece: &Piece| *piece != 0 && self.kind_of(*piece) == kind;
                found.extend(Some(self.solid_on(slot)).filter(is_of_kind));
            }
            Lookup::Linked => {
                found.extend(self.linked(self.first_in_line(kind, slot), record::NEXT_ON_CELL))
            }
            Lookup::Covers => found.extend(self.covering(self.first_in_line(kind, slot))),
        }
    }

    #[inline]
    pub(super) fn set_timestamp(&mut self, piece: Piece) -> Fallible<()> {
        let now = self.tick();
        self.write_word(piece + record::TIMESTAMP, now)
    }

    #[inline]
    pub(super) fn tick(&mut self) -> i64 {
        let now = self.word(context::CLOCK) + 1;
        self.set_word(context::CLOCK, now);
        now
    }

    /// Takes a piece out of the table that says what stands on its cells.
    ///
    /// Lowering's `relink` is the twin of this and [`Self::set_down`] for `Lookup::Linked`, and its
    /// `relocate` for `Lookup::Solid`. They must change together.
    #[inline]
    pub(in crate::runtime) fn lift(&mut self, piece: Piece) -> Fallible<()> {
        match self.info(piece).lookup {
            Lookup::Never => Ok(()),
            Lookup::Solid => self.mark_solid(piece, 0),
            Lookup::Linked => {
                let slot = self.word(piece + record::SLOT);
                self.leave_line(self.kind_of(piece), slot, piece, PIECE_LINKS)
            }
            Lookup::Covers => self.lift_covers(piece),
        }
    }

    /// Enters a piece in the table for the cells that its record gives, as the last to arrive
    /// there. Its twin is lowering's `relink`: see [`Self::lift`].
    #[inline]
    pub(in crate::runtime) fn set_down(&mut self, piece: Piece) -> Fallible<()> {
        match self.info(piece).lookup {
            Lookup::Never => Ok(()),
            Lookup::Solid => self.mark_solid(piece, piece),
            Lookup::Linked => {
                let slot = self.word(piece + record::SLOT);
                self.join_line(self.kind_of(piece), slot, piece, PIECE_LINKS)
            }
            Lookup::Covers => {
                self.lay_covers(piece)?;
                self.set_timestamp(piece)
            }
        }
    }

    #[inline]
    pub(super) fn leave_line(
        &mut self,
        kind: KindId,
        slot: Slot,
        member: Addr,
        Links { next, previous }: Links,
    ) -> Fallible<()> {
        let entry = self.entry_at(kind, slot);
        let first = self.heap.memory.u32_at(entry);
        let (later, earlier) = (self.word(member + next), self.word(member + previous));
        if first == member {
            self.write_half(entry, later)?;
        } else {
            self.write_word(earlier + next, later)?;
        }
        self.write_word(if later == 0 { first } else { later } + previous, earlier)?;
        self.add_to_line_length(kind, slot, -1)
    }

    #[inline]
    pub(super) fn join_line(
        &mut self,
        kind: KindId,
        slot: Slot,
        member: Addr,
        Links { next, previous }: Links,
    ) -> Fallible<()> {
        let entry = self.entry_at(kind, slot);
        self.write_word(member + next, 0)?;
        match self.heap.memory.u32_at(entry) {
            0 => {
                self.write_word(member + previous, member)?;
                self.write_half(entry, member)?;
            }
            first => {
                let last = self.word(first + previous);
                self.write_word(last + next, member)?;
                self.write_word(member + previous, last)?;
                self.write_word(first + previous, member)?;
            }
        }
        self.add_to_line_length(kind, slot, 1)
    }

    #[inline]
    fn add_to_line_length(&mut self, kind: KindId, slot: Slot, change: i64) -> Fallible<()> {
        if !self.schema.kinds[kind.index()].counts_lines {
            return Ok(());
        }
        let at = self.word(self.kind_word(kind, kind_header::LINE_LENGTHS)) + slot * U32_SIZE;
        self.write_half(at, self.heap.memory.u32_at(at) + change)
    }

    /// Logs a piece's place in its lines, which restoring a snapshot may link in another way.
    pub(in crate::runtime) fn log_lines(&mut self, piece: Piece) -> Fallible<()> {
        match self.info(piece).lookup {
            _ if !self.is_placed(piece) => Ok(()),
            Lookup::Never | Lookup::Solid => Ok(()),
            Lookup::Linked => {
                let slot = self.word(piece + record::SLOT);
                self.log(self.entry_at(self.kind_of(piece), slot), Width::U32)
            }
            Lookup::Covers => self.log_covers(piece),
        }
    }

    /// A number that orders the pieces of one kind on one cell by when they arrived there. The
    /// kind must be one that `shows_arrivals`.
    pub(in crate::runtime) fn arrival_rank(&self, piece: Piece) -> i64 {
        let kind = self.kind_of(piece);
        if self.info(piece).lookup == Lookup::Linked {
            let first = self.first_in_line(kind, self.word(piece + record::SLOT));
            let line = self.linked(first, record::NEXT_ON_CELL);
            return line.take_while(|other| *other != piece).count() as i64;
        }
        let stamp = |piece: Piece| self.word(piece + record::TIMESTAMP);
        self.on_board(kind).filter(|other| stamp(*other) < stamp(piece)).count() as i64
    }

    /// Writes `occupant`, which is the piece or 0, on each of its slots in the table of solid
    /// pieces.
    fn mark_solid(&mut self, piece: Piece, occupant: Piece) -> Fallible<()> {
        if self.info(piece).shape == ShapeKind::Single {
            return self.write_half(self.solid_at(self.word(piece + record::SLOT)), occupant);
        }
        self.with_slots(piece, |rt, slots| {
            slots.iter().try_for_each(|slot| rt.write_half(rt.solid_at(*slot), occupant))
        })
    }

    /// Lends `work` the slots of a piece's cells, in their order.
    #[inline]
    pub(super) fn with_slots<T>(
        &mut self,
        piece: Piece,
        work: impl FnOnce(&mut Self, &[Slot]) -> T,
    ) -> T {
        let mut slots = std::mem::take(&mut self.pieces.scratch);
        slots.clear();
        self.each_cell(piece, |cell| slots.extend(self.board.slot(cell)));
        let result = work(self, &slots);
        self.pieces.scratch = slots;
        result
    }
}
