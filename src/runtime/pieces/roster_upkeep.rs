//! Which pieces there are: listing, numbering, removing, and reusing records.

use super::{Obstacle, Piece, kind_header, record};
use crate::program::KindId;
use crate::runtime::heap::Handle;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, Runtime};

impl Runtime {
    #[inline]
    fn roster_at(&self, kind: KindId, word: i64) -> Addr {
        self.schema.kinds[kind.index()].header_at + word
    }

    pub(super) fn linked(&self, first: Piece, link: i64) -> impl Iterator<Item = Piece> + '_ {
        let present = |piece: Piece| (piece != 0).then_some(piece);
        std::iter::successors(present(first), move |piece| present(self.word(piece + link)))
    }

    /// The pieces of a kind that are on the board, by number.
    pub fn on_board(&self, kind: KindId) -> impl Iterator<Item = Piece> + '_ {
        self.linked(self.word(self.roster_at(kind, kind_header::FIRST)), record::NEXT)
    }

    /// The records that have been taken, whatever has become of their pieces.
    pub fn records(&self, kind: KindId) -> &[Piece] {
        &self.pieces.records[kind.index()]
            [..self.word(self.roster_at(kind, kind_header::USED)) as usize]
    }

    pub fn all_pieces(&mut self, kind: KindId) -> Fallible<Handle> {
        let mut pieces = self.records(kind).to_vec();
        pieces.sort_by_key(|piece| self.word(piece + record::NUMBER));
        self.heap.list_of(LayoutId::PIECES, &pieces)
    }

    /// The record that the next piece of a kind will have.
    #[inline]
    pub(super) fn spare_record(&mut self, kind: KindId) -> Fallible<Piece> {
        let free = self.word(self.roster_at(kind, kind_header::FREE));
        if free != 0 {
            return Ok(free);
        }
        let used = self.word(self.roster_at(kind, kind_header::USED)) as usize;
        let records = &mut self.pieces.records[kind.index()];
        if used == records.len() {
            let piece = self.heap.memory.zeroed(self.schema.kinds[kind.index()].size)?;
            self.heap.memory.set_word(piece + record::KIND, kind.0.into());
            self.heap.memory.reserve(records, 1)?;
            records.push(piece);
        }
        Ok(records[used])
    }

    /// Takes the spare record, and puts its piece last in the roster.
    #[inline]
    pub(super) fn enrol(&mut self, piece: Piece) -> Fallible<()> {
        let roster = self.info(piece).header_at;
        if self.word(roster + kind_header::FREE) == piece {
            self.write_word(roster + kind_header::FREE, self.word(piece + record::PREVIOUS))?;
        } else {
            self.write_word(roster + kind_header::USED, self.word(roster + kind_header::USED) + 1)?;
        }
        self.write_word(roster + kind_header::HIGHEST_NUMBER, self.word(piece + record::NUMBER))?;
        self.append_to_roster(roster, piece)
    }

    #[inline]
    fn append_to_roster(&mut self, roster: Addr, piece: Piece) -> Fallible<()> {
        let last = self.word(roster + kind_header::LAST);
        self.write_word(
            if last == 0 { roster + kind_header::FIRST } else { last + record::NEXT },
            piece,
        )?;
        self.write_word(piece + record::PREVIOUS, last)?;
        self.write_word(piece + record::NEXT, 0)?;
        self.write_word(roster + kind_header::LAST, piece)?;
        self.write_word(roster + kind_header::COUNT, self.word(roster + kind_header::COUNT) + 1)
    }

    /// Lists the pieces on the board anew, after their numbers or their records were rewritten.
    pub fn rebuild_roster(&mut self, kind: KindId) -> Fallible<()> {
        let mut pieces = self.records(kind).to_vec();
        pieces.retain(|piece| self.is_placed(*piece));
        pieces.sort_by_key(|piece| self.word(piece + record::NUMBER));
        let roster = self.roster_at(kind, 0);
        for word in [kind_header::FIRST, kind_header::LAST, kind_header::COUNT] {
            self.write_word(roster + word, 0)?;
        }
        pieces.into_iter().try_for_each(|piece| self.append_to_roster(roster, piece))
    }

    /// Whether it was on the board.
    #[inline]
    pub fn remove(&mut self, piece: Piece) -> Fallible<bool> {
        if !self.is_placed(piece) {
            return Ok(self.obstruct(Obstacle::Removed(piece)));
        }
        self.lift(piece)?;
        self.strike_off(piece)?;
        Ok(true)
    }

    pub fn remove_every(&mut self, kind: KindId) -> Fallible<()> {
        while let piece @ 1.. = self.word(self.roster_at(kind, kind_header::FIRST)) {
            self.remove(piece)?;
        }
        Ok(())
    }

    /// Removes a piece that has been lifted.
    #[inline]
    pub(super) fn strike_off(&mut self, piece: Piece) -> Fallible<()> {
        let roster = self.info(piece).header_at;
        let (next, previous) =
            (self.word(piece + record::NEXT), self.word(piece + record::PREVIOUS));
        let forward =
            if previous == 0 { roster + kind_header::FIRST } else { previous + record::NEXT };
        let backward = if next == 0 { roster + kind_header::LAST } else { next + record::PREVIOUS };
        self.write_word(forward, next)?;
        self.write_word(backward, previous)?;
        self.write_word(roster + kind_header::COUNT, self.word(roster + kind_header::COUNT) - 1)?;
        self.write_word(piece + record::PREVIOUS, self.word(roster + kind_header::REMOVED))?;
        self.write_word(roster + kind_header::REMOVED, piece)?;
        self.write_word(piece + record::SLOT, 0)?;
        self.tick(piece)
    }

    /// Frees the records of removed pieces, at a point where nothing can refer to them.
    pub fn recycle(&mut self, kind: KindId) {
        let (grave, free) =
            (self.roster_at(kind, kind_header::REMOVED), self.roster_at(kind, kind_header::FREE));
        if let Some(last) = self.linked(self.word(grave), record::PREVIOUS).last() {
            self.set_word(last + record::PREVIOUS, self.word(free));
            self.set_word(free, self.word(grave));
            self.set_word(grave, 0);
        }
    }
}
