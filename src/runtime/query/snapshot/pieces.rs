//! The pieces' part of a snapshot.

use super::{Purpose, Values, put, take};
use crate::program::KindId;
use crate::runtime::pieces::{Piece, kind_header, record};
use crate::runtime::schema::{KindInfo, LayoutId, ShapeKind};
use crate::runtime::{Fallible, Runtime, WORD_SIZE};

/// Marks the end of a piece's cells in a snapshot.
const NO_CELL: i64 = i64::MIN;

/// How many words a record has up to its link to the next.
const RECORD_HEAD: usize = (record::NEXT / WORD_SIZE) as usize + 1;

/// The words of a record that say what its piece is, besides its shape and its fields.
const POSE: [i64; 5] = [record::SLOT, record::NUMBER, record::AT, record::FACING, record::SPIN];

/// How many words a snapshot has before the fields of a piece that is no chain, and has no rank.
fn pose_words(shape: ShapeKind) -> usize {
    POSE.len() + usize::from(matches!(shape, ShapeKind::Rect | ShapeKind::Cells))
}

#[inline]
fn put_all<const N: usize>(out: &mut Vec<u8>, words: [i64; N]) {
    out.reserve(size_of_val(&words));
    for word in words {
        put(out, word);
    }
}

impl Runtime {
    pub(super) fn save_pieces(
        &mut self,
        kinds: &[KindId],
        purpose: Purpose,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        for &kind in kinds {
            let kind_at = self.schema.kinds[kind.index()].header_at;
            if purpose == Purpose::Comparing {
                self.save_seen_pieces(kind, out)?;
            } else {
                put(out, self.word(kind_at + kind_header::USED));
                put(out, self.word(kind_at + kind_header::HIGHEST_NUMBER));
                for index in 0..self.records_used(kind) {
                    self.save_piece(self.record_at(kind, index), purpose, out)?;
                }
            }
        }
        Ok(())
    }

    /// Appends what a rule can observe of a kind's pieces. The spin is left out, as the cells
    /// already show it.
    fn save_seen_pieces(&mut self, kind: KindId, out: &mut Vec<u8>) -> Fallible<()> {
        let KindInfo { shape, header_at, fields_start, layout, .. } =
            self.schema.kinds[kind.index()];
        let has_fields = !self.heap.layout(layout).words.is_empty();
        put(out, self.word(header_at + kind_header::COUNT));
        let mut piece = self.word(header_at + kind_header::FIRST);
        while piece != 0 {
            let words: [i64; RECORD_HEAD] = self.heap.memory.array_of(piece);
            let word = |offset: i64| words[(offset / WORD_SIZE) as usize];
            put_all(out, [word(record::NUMBER), word(record::AT), word(record::FACING)]);
            if shape != ShapeKind::Single {
                self.each_cell(piece, |cell| put(out, cell));
                put(out, NO_CELL);
            }
            if has_fields {
                let fields = Values::one(piece + fields_start, layout, header_at);
                self.save_values(fields, Purpose::Comparing, out)?;
            }
            piece = word(record::NEXT);
        }
        Ok(())
    }

    /// Appends all that it takes to restore a piece.
    fn save_piece(&mut self, piece: Piece, purpose: Purpose, out: &mut Vec<u8>) -> Fallible<()> {
        let info = &self.schema.kinds[self.kind_of(piece).index()];
        let (shape, ranked, kind_at) = (info.shape, info.shows_arrivals, info.header_at);
        let fields = Values::one(piece + info.fields_start, info.layout, kind_at);
        let placed = self.is_placed(piece);
        put_all(
            out,
            POSE.map(|word| if placed || word != record::AT { self.word(piece + word) } else { 0 }),
        );
        if ranked {
            put(out, if placed { self.arrival_rank(piece) } else { 0 });
        }
        match shape {
            ShapeKind::Single | ShapeKind::Picture => {}
            ShapeKind::Rect => put(out, self.word(piece + record::FORM)),
            ShapeKind::Cells => {
                let form =
                    Values::one(piece + record::FORM, LayoutId::HANDLES, kind_at + WORD_SIZE);
                self.save_values(form, purpose, out)?
            }
            ShapeKind::Chain => {
                put(out, if placed { self.chain_length(piece) } else { 0 });
                self.each_cell(piece, |cell| put(out, cell));
            }
        }
        self.save_values(fields, purpose, out)
    }

    /// Only the pieces that stand otherwise are lifted and set down again, unless their order of
    /// arrival shows or some are chains.
    pub(super) fn load_pieces(&mut self, kinds: &[KindId], bytes: &mut &[u8]) -> Fallible<()> {
        let mut infos = kinds.iter().map(|kind| &self.schema.kinds[kind.index()]);
        let keeps_still = infos.all(|it| !it.shows_arrivals && it.shape != ShapeKind::Chain);
        let mut ahead = *bytes;
        for &kind in kinds {
            self.lift_kind(kind, keeps_still.then_some(&mut ahead))?;
        }
        kinds.iter().try_for_each(|kind| self.load_kind(*kind, bytes, keeps_still))
    }

    /// Takes a kind's pieces out of the tables. Given its part of a snapshot, it leaves those that
    /// stand as they do there.
    fn lift_kind(&mut self, kind: KindId, mut bytes: Option<&mut &[u8]>) -> Fallible<()> {
        let info = &self.schema.kinds[kind.index()];
        let words = pose_words(info.shape) + self.heap.layout(info.layout).words.len();
        let (shape, size) = (info.shape, words * size_of::<i64>());
        let saved = bytes.as_mut().and_then(|bytes| {
            let [used, _highest_number] = [take(bytes), take(bytes)];
            bytes.split_off(..used as usize * size)
        });
        let mut saved = saved.unwrap_or_default().chunks_exact(size);
        for index in 0..self.records_used(kind) {
            let piece = self.record_at(kind, index);
            let stays = saved.next().is_some_and(|it| self.stands_as_saved(piece, shape, it));
            if !stays && self.is_placed(piece) {
                self.lift(piece)?;
            }
        }
        Ok(())
    }

    /// Whether a piece has the pose and the form with which some bytes start.
    #[inline]
    fn stands_as_saved(&self, piece: Piece, shape: ShapeKind, bytes: &[u8]) -> bool {
        let saved = &bytes.as_chunks().0[..pose_words(shape)];
        let is_same =
            |(word, saved): (&i64, &[u8; 8])| self.word(piece + word) == i64::from_le_bytes(*saved);
        POSE.iter().zip(saved).all(is_same)
            && [record::FORM].iter().zip(&saved[POSE.len()..]).all(is_same)
    }

    /// With `keeps_still`, the pieces that stand as they should have not been lifted.
    fn load_kind(&mut self, kind: KindId, bytes: &mut &[u8], keeps_still: bool) -> Fallible<()> {
        let info = &self.schema.kinds[kind.index()];
        let (kind_at, shape, fields, layout) =
            (info.header_at, info.shape, info.fields_start, info.layout);
        let ranked = info.shows_arrivals;
        let used = take(bytes);
        let used_before = self.word(kind_at + kind_header::USED);
        let mut same_piece_list = used == used_before;
        self.set_word(kind_at + kind_header::USED, used);
        self.set_word(kind_at + kind_header::HIGHEST_NUMBER, take(bytes));
        let mut latecomers = Vec::new();
        for index in 0..used as usize {
            let piece = self.record_at(kind, index);
            if keeps_still
                && index < used_before as usize
                && self.stands_as_saved(piece, shape, bytes)
            {
                *bytes = &bytes[pose_words(shape) * size_of::<i64>()..];
                self.load_values(piece + fields, layout, 1, bytes);
                continue;
            }
            let was_placed = self.is_placed(piece);
            POSE.into_iter().for_each(|word| self.set_word(piece + word, take(bytes)));
            same_piece_list &= was_placed == self.is_placed(piece);
            let rank = if ranked { take(bytes) } else { 0 };
            match shape {
                ShapeKind::Single | ShapeKind::Picture => {}
                ShapeKind::Rect => self.set_word(piece + record::FORM, take(bytes)),
                ShapeKind::Cells => {
                    self.load_values(piece + record::FORM, LayoutId::HANDLES, 1, bytes)
                }
                ShapeKind::Chain => {
                    let cells: Vec<i64> = (0..take(bytes)).map(|_| take(bytes)).collect();
                    self.lay_chain(piece, &cells)?;
                }
            }
            self.load_values(piece + fields, layout, 1, bytes);
            match rank {
                _ if !self.is_placed(piece) => {}
                0 => self.set_down(piece)?,
                _ => latecomers.push((rank, piece)),
            }
        }
        latecomers.sort_unstable();
        latecomers.into_iter().try_for_each(|(_, piece)| self.set_down(piece))?;
        if same_piece_list { Ok(()) } else { self.rebuild_piece_list(kind) }
    }

    /// Their part of [`Self::log_scope`].
    pub(super) fn log_pieces(&mut self, kinds: &[KindId]) -> Fallible<()> {
        for &kind in kinds {
            let info = &self.schema.kinds[kind.index()];
            let (kind_at, shape, fields, layout) =
                (info.header_at, info.shape, info.fields_start, info.layout);
            self.log_bytes(kind_at, kind_header::TABLE)?;
            self.set_word(kind_at + kind_header::FREE, 0);
            for index in 0..self.records_used(kind) {
                let piece = self.record_at(kind, index);
                self.log_lines(piece)?;
                self.log_values(piece + fields, layout, 1)?;
                self.log_bytes(
                    piece,
                    if shape == ShapeKind::Cells { record::FORM } else { fields },
                )?;
                match shape {
                    ShapeKind::Cells => {
                        self.log_values(piece + record::FORM, LayoutId::HANDLES, 1)?
                    }
                    ShapeKind::Chain => self.log_ring(piece)?,
                    _ => {}
                }
            }
        }
        Ok(())
    }
}
