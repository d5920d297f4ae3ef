//! Finding the pieces of several cells that are not solid.
//!
//! Such a piece has a [`cover`] for each of its cells, which stands for it in the line on that
//! cell's slot. A rigid piece joins all its lines at once, so they are in order of arrival. A chain
//! that steps becomes the latest arrival on all its cells, yet only its ends change lines. So the
//! chains in a line are put in order when they are read.

use super::lookup::COVER_LINKS;
use super::{Piece, record};
use crate::ir::Width;
use crate::runtime::heap::Handle;
use crate::runtime::schema::{LayoutId, ShapeKind};
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// The offsets of the words of a cover.
pub(crate) mod cover {
    pub const PIECE: i64 = 0;
    /// The slot in whose line it is. It is 0 where a rigid piece reaches round a small world to a
    /// cell that it covers already.
    pub const SLOT: i64 = 8;
    pub const NEXT: i64 = 16;
    pub const PREVIOUS: i64 = 24;
    pub const SIZE: i64 = 32;
}

impl Runtime {
    /// The pieces whose covers are in the line that starts with this one.
    pub(super) fn covering(&self, first: Addr) -> impl Iterator<Item = Piece> + '_ {
        self.linked(first, cover::NEXT).map(|at| self.word(at + cover::PIECE))
    }

    /// The chain that arrived first of those in a line, which must not be empty.
    pub fn earliest_chain(&self, first: Addr) -> Piece {
        self.covering(first).min_by_key(|chain| self.word(chain + record::TIMESTAMP)).unwrap_or(0)
    }

    /// The chains in a line, in order of arrival.
    pub fn chains_in_line(&mut self, first: Addr) -> Fallible<Handle> {
        let mut chains = std::mem::take(&mut self.pieces.scratch);
        chains.clear();
        chains.extend(self.covering(first));
        chains.sort_unstable_by_key(|chain| self.word(chain + record::TIMESTAMP));
        chains.dedup();
        let list = self.heap.list_of(LayoutId::PIECES, &chains);
        self.pieces.scratch = chains;
        list
    }

    fn cover_count(&self, piece: Piece) -> i64 {
        match self.info(piece).shape {
            ShapeKind::Chain => self.chain_length(piece),
            _ => self.word(piece + record::COVER_COUNT),
        }
    }

    /// The cover for the cell that has this index among a piece's cells.
    #[inline]
    fn cover_at(&self, piece: Piece, index: i64) -> Addr {
        match self.info(piece).shape {
            ShapeKind::Chain => self.ring_end(piece) + self.ring_place(piece, index) * cover::SIZE,
            _ => self.word(piece + record::COVERS) + index * cover::SIZE,
        }
    }

    pub(super) fn lift_covers(&mut self, piece: Piece) -> Fallible<()> {
        (0..self.cover_count(piece)).try_for_each(|index| self.lift_cover(piece, index))
    }

    #[inline]
    pub(super) fn lift_cover(&mut self, piece: Piece, index: i64) -> Fallible<()> {
        let at = self.cover_at(piece, index);
        match self.word(at + cover::SLOT) {
            0 => Ok(()),
            slot => self.leave_line(self.kind_of(piece), slot, at, COVER_LINKS),
        }
    }

    pub(super) fn lay_covers(&mut self, piece: Piece) -> Fallible<()> {
        self.with_slots(piece, |rt, slots| {
            if rt.info(piece).shape != ShapeKind::Chain {
                rt.provide_covers(piece, slots.len())?;
            }
            (0..).zip(slots).try_for_each(|(index, slot)| rt.lay_cover(piece, index, *slot))
        })
    }

    #[inline]
    pub(super) fn lay_cover(&mut self, piece: Piece, index: i64, slot: Slot) -> Fallible<()> {
        let (at, kind) = (self.cover_at(piece, index), self.kind_of(piece));
        if self.info(piece).shape != ShapeKind::Chain
            && let first @ 1.. = self.first_in_line(kind, slot)
            && self.word(self.word(first + cover::PREVIOUS) + cover::PIECE) == piece
        {
            return self.write_word(at + cover::SLOT, 0);
        }
        // A block only ever serves one record, so this word needs no undoing.
        self.set_word(at + cover::PIECE, piece);
        self.write_word(at + cover::SLOT, slot)?;
        self.join_line(kind, slot, at, COVER_LINKS)
    }

    /// Gives a rigid piece so many covers.
    fn provide_covers(&mut self, piece: Piece, count: usize) -> Fallible<()> {
        if self.word(piece + record::COVER_COUNT) == count as i64 {
            return Ok(());
        }
        let block = self.block_for(piece, count.next_power_of_two(), cover::SIZE)?;
        self.write_word(piece + record::COVERS, block)?;
        self.write_word(piece + record::COVER_COUNT, count as i64)
    }

    /// Logs the covers that a piece is using, and where their lines start.
    pub(super) fn log_covers(&mut self, piece: Piece) -> Fallible<()> {
        for index in 0..self.cover_count(piece) {
            let at = self.cover_at(piece, index);
            self.log_bytes(at, cover::SIZE)?;
            self.log(self.entry_at(self.kind_of(piece), self.word(at + cover::SLOT)), Width::U32)?;
        }
        Ok(())
    }
}
