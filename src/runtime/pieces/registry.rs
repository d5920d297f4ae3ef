//! Which pieces exist: the list of each kind, their numbers, removal, and the reuse of records.

use super::{Obstacle, Piece, kind_header, record};
use crate::program::KindId;
use crate::runtime::heap::Handle;
use crate::runtime::memory::size_of_items;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

impl Runtime {
    #[inline]
    pub(super) fn kind_word(&self, kind: KindId, word: i64) -> Addr {
        self.schema.kinds[kind.index()].header_at + word
    }

    /// The members of a linked list, following the word of each at offset `link`.
    pub(super) fn linked(&self, first: Piece, link: i64) -> impl Iterator<Item = Piece> + '_ {
        let present = |piece: Piece| (piece != 0).then_some(piece);
        std::iter::successors(present(first), move |piece| present(self.word(piece + link)))
    }

    /// The pieces of a kind that are on the board, by number.
    pub fn on_board(&self, kind: KindId) -> impl Iterator<Item = Piece> + '_ {
        self.linked(self.word(self.kind_word(kind, kind_header::FIRST)), record::NEXT)
    }

    /// Every record of a kind that has been given out, whether or not its piece is still on the
    /// board.
    pub fn records(&self, kind: KindId) -> impl Iterator<Item = Piece> + '_ {
        let table = self.word(self.kind_word(kind, kind_header::RECORDS));
        self.heap.memory.words(table, self.records_used(kind))
    }

    #[inline]
    pub fn records_used(&self, kind: KindId) -> usize {
        self.word(self.kind_word(kind, kind_header::USED)) as usize
    }

    /// The record of a kind that has this index.
    #[inline]
    pub fn record_at(&self, kind: KindId, index: usize) -> Piece {
        self.word(self.word(self.kind_word(kind, kind_header::RECORDS)) + index as i64 * WORD_SIZE)
    }

    pub fn all_pieces(&mut self, kind: KindId) -> Fallible<Handle> {
        let pieces: Vec<Piece> = self.records(kind).collect();
        self.heap.list_of(LayoutId::PIECES, &pieces)
    }

    /// Puts the records of a kind in order of number, after the input has given the numbers.
    pub fn sort_records(&mut self, kind: KindId) {
        let mut pieces: Vec<Piece> = self.records(kind).collect();
        pieces.sort_by_key(|piece| self.word(piece + record::NUMBER));
        let table = self.word(self.kind_word(kind, kind_header::RECORDS));
        self.heap.memory.set_words(table, &pieces);
    }

    /// The record that the next piece of a kind will have.
    #[inline]
    pub(super) fn spare_record(&mut self, kind: KindId) -> Fallible<Piece> {
        let free = self.word(self.kind_word(kind, kind_header::FREE));
        if free != 0 {
            return Ok(free);
        }
        let used = self.word(self.kind_word(kind, kind_header::USED));
        if used == self.word(self.kind_word(kind, kind_header::RECORD_COUNT)) {
            self.make_record(kind)?;
        }
        Ok(self.record_at(kind, used as usize))
    }

    fn make_record(&mut self, kind: KindId) -> Fallible<()> {
        let [table_at, count_at] = [kind_header::RECORDS, kind_header::RECORD_COUNT]
            .map(|word| self.kind_word(kind, word));
        let (count, memory) = (self.word(count_at), &mut self.heap.memory);
        // The table is full at each power of two. Lowered code may go on reading the old one.
        if count.count_ones() <= 1 {
            let table = memory.zeroed(size_of_items((2 * count).max(1), size_of::<Piece>()))?;
            memory.copy(memory.word(table_at), table, count as usize * size_of::<Piece>());
            memory.set_word(table_at, table);
        }
        let piece = memory.zeroed(self.schema.kinds[kind.index()].size)?;
        memory.set_word(piece + record::KIND, kind.0.into());
        memory.set_word(memory.word(table_at) + count * WORD_SIZE, piece);
        memory.set_word(count_at, count + 1);
        Ok(())
    }

    /// Claims the spare record, and puts its piece last in the list of its kind.
    #[inline]
    pub(super) fn register(&mut self, piece: Piece) -> Fallible<()> {
        let kind_at = self.info(piece).header_at;
        if self.word(kind_at + kind_header::FREE) == piece {
            self.write_word(kind_at + kind_header::FREE, self.word(piece + record::PREVIOUS))?;
        } else {
            self.write_word(
                kind_at + kind_header::USED,
                self.word(kind_at + kind_header::USED) + 1,
            )?;
        }
        self.write_word(kind_at + kind_header::HIGHEST_NUMBER, self.word(piece + record::NUMBER))?;
        self.append_to_piece_list(kind_at, piece)
    }

    #[inline]
    fn append_to_piece_list(&mut self, kind_at: Addr, piece: Piece) -> Fallible<()> {
        let last = self.word(kind_at + kind_header::LAST);
        self.write_word(
            if last == 0 { kind_at + kind_header::FIRST } else { last + record::NEXT },
            piece,
        )?;
        self.write_word(piece + record::PREVIOUS, last)?;
        self.write_word(piece + record::NEXT, 0)?;
        self.write_word(kind_at + kind_header::LAST, piece)?;
        self.write_word(kind_at + kind_header::COUNT, self.word(kind_at + kind_header::COUNT) + 1)
    }

    /// Lists the pieces on the board anew, after their numbers or their records were rewritten.
    pub fn rebuild_piece_list(&mut self, kind: KindId) -> Fallible<()> {
        let mut pieces = std::mem::take(&mut self.pieces.scratch);
        pieces.clear();
        pieces.extend(self.records(kind).filter(|it| self.is_placed(*it)));
        pieces.sort_by_key(|piece| self.word(piece + record::NUMBER));
        let kind_at = self.kind_word(kind, 0);
        for word in [kind_header::FIRST, kind_header::LAST, kind_header::COUNT] {
            self.write_word(kind_at + word, 0)?;
        }
        pieces.iter().try_for_each(|piece| self.append_to_piece_list(kind_at, *piece))?;
        self.pieces.scratch = pieces;
        Ok(())
    }

    /// Removes a piece. Gives `false` if it was removed already.
    #[inline]
    pub fn remove(&mut self, piece: Piece) -> Fallible<bool> {
        if !self.is_placed(piece) {
            return Ok(self.obstruct(Obstacle::Removed(piece)));
        }
        self.lift(piece)?;
        self.unregister(piece)?;
        Ok(true)
    }

    pub fn remove_every(&mut self, kind: KindId) -> Fallible<()> {
        while let piece @ 1.. = self.word(self.kind_word(kind, kind_header::FIRST)) {
            self.remove(piece)?;
        }
        Ok(())
    }

    /// Moves a piece from the list of its kind to that of the removed. It must be out of the
    /// tables.
    #[inline]
    pub fn unregister(&mut self, piece: Piece) -> Fallible<()> {
        let kind_at = self.info(piece).header_at;
        let (next, previous) =
            (self.word(piece + record::NEXT), self.word(piece + record::PREVIOUS));
        let forward =
            if previous == 0 { kind_at + kind_header::FIRST } else { previous + record::NEXT };
        let backward =
            if next == 0 { kind_at + kind_header::LAST } else { next + record::PREVIOUS };
        self.write_word(forward, next)?;
        self.write_word(backward, previous)?;
        self.write_word(kind_at + kind_header::COUNT, self.word(kind_at + kind_header::COUNT) - 1)?;
        self.write_word(piece + record::PREVIOUS, self.word(kind_at + kind_header::REMOVED))?;
        self.write_word(kind_at + kind_header::REMOVED, piece)?;
        self.write_word(piece + record::SLOT, 0)?;
        self.set_timestamp(piece)
    }

    /// Frees the records of removed pieces. Call it only where nothing can refer to them.
    pub fn recycle(&mut self, kind: KindId) {
        let (grave, free) =
            (self.kind_word(kind, kind_header::REMOVED), self.kind_word(kind, kind_header::FREE));
        if let Some(last) = self.linked(self.word(grave), record::PREVIOUS).last() {
            self.set_word(last + record::PREVIOUS, self.word(free));
            self.set_word(free, self.word(grave));
            self.set_word(grave, 0);
        }
    }
}
