//! Snapshots: the part of the state that some code can change, as bytes that are equal when the
//! states are.

use crate::program::{GlobalId, KindId, LayerId};
use crate::runtime::heap::{Handle, header};
use crate::runtime::pieces::{Piece, kind_header, record};
use crate::runtime::schema::{KindInfo, LayoutId, PLAIN_NONE, ShapeKind, WordKind};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// What a snapshot covers.
#[derive(Clone, Debug, Default)]
pub(crate) struct SnapshotScope {
    pub globals: Vec<GlobalId>,
    pub layers: Vec<LayerId>,
    /// Those of the layers of which a plan may hold only its footprint.
    pub trackable: Vec<LayerId>,
    pub kinds: Vec<KindId>,
    pub fences: bool,
}

/// What a snapshot is taken for, which decides how it holds collections.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    /// For a plan. A collection is held as its handle, interned in this set.
    Restoring(Handle),
    /// For `until stable`, `until repeated` and `times`. A collection is held item by item, and
    /// removed pieces and the order of arrival are left out.
    Comparing,
}

/// Values of one type that lie side by side.
#[derive(Clone, Copy)]
pub(super) struct Values {
    pub at: Addr,
    pub layout: LayoutId,
    pub count: i64,
    /// A fixed address of the variable, the layer or the kind that they belong to. It stands for
    /// their type when collections are interned.
    pub owner: Addr,
}

impl Values {
    fn one(at: Addr, layout: LayoutId, owner: Addr) -> Self {
        Self { at, layout, count: 1, owner }
    }
}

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
pub(super) fn put(out: &mut Vec<u8>, word: i64) {
    out.extend_from_slice(&word.to_le_bytes());
}

#[inline]
fn put_all<const N: usize>(out: &mut Vec<u8>, words: [i64; N]) {
    out.reserve(size_of_val(&words));
    for word in words {
        put(out, word);
    }
}

#[inline]
pub(super) fn take(bytes: &mut &[u8]) -> i64 {
    let Some((word, rest)) = bytes.split_first_chunk() else { return 0 };
    *bytes = rest;
    i64::from_le_bytes(*word)
}

impl Runtime {
    /// The address and size of a table without its first and last rows, which are padding that
    /// nothing writes.
    #[inline]
    fn used_part(&self, table: Addr, size: i64) -> (Addr, usize) {
        let padding = self.board.stride;
        (table + padding * size, ((self.board.slots - 2 * padding) * size) as usize)
    }

    /// The address and the size of each part of a scope, if states are equal just when those bytes
    /// are, and no plan keeps a footprint of them.
    pub(super) fn plain_spans(&self, scope: &SnapshotScope) -> Option<Vec<(Addr, usize)>> {
        if !scope.kinds.is_empty() || scope.fences || self.board.is_endless {
            return None;
        }
        let globals = scope.globals.iter().map(|global| {
            let global = self.schema.globals[global.index()];
            let layout = self.heap.layout(global.layout);
            layout.is_plain.then_some((global.at, layout.words.len() * size_of::<i64>()))
        });
        let layers = scope.layers.iter().map(|layer| {
            let info = self.schema.layers[layer.index()];
            (info.xor_encoded && !self.is_tracked(info))
                .then(|| self.used_part(self.word(info.base_at), info.size))
        });
        globals.chain(layers).collect()
    }

    /// Appends the state within `scope` to `out`. [`Self::restore`] reads it in the same order.
    pub(super) fn snapshot(
        &mut self,
        scope: &SnapshotScope,
        purpose: Purpose,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        for global in &scope.globals {
            let global = self.schema.globals[global.index()];
            self.save_values(Values::one(global.at, global.layout, global.at), purpose, out)?;
        }
        let is_endless = self.board.is_endless;
        if is_endless {
            self.save_chunks(scope, purpose, out)?;
        }
        for layer in scope.layers.iter().filter(|_| !is_endless) {
            let info = self.schema.layers[layer.index()];
            let base = self.word(info.base_at);
            if purpose != Purpose::Comparing && self.is_tracked(info) {
                continue;
            }
            if info.xor_encoded {
                let (at, size) = self.used_part(base, info.size);
                out.extend_from_slice(self.heap.memory.bytes(at, size));
            } else {
                let (layout, count) = (info.layout, self.board.slots);
                self.save_values(
                    Values { at: base, layout, count, owner: info.base_at },
                    purpose,
                    out,
                )?;
            }
        }
        if scope.fences && !is_endless {
            out.extend_from_slice(
                self.heap.memory.bytes(self.board.fences, self.board.slots as usize),
            );
        }
        for &kind in &scope.kinds {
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

    /// Appends one value, as [`Purpose::Comparing`] holds it.
    #[inline]
    pub(super) fn save_value(
        &mut self,
        at: Addr,
        layout: LayoutId,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        self.save_values(Values::one(at, layout, at), Purpose::Comparing, out)
    }

    #[inline]
    pub(super) fn save_values(
        &mut self,
        values: Values,
        purpose: Purpose,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        let layout = self.heap.layout(values.layout);
        if !layout.words.iter().all(|word| matches!(word, WordKind::Plain | WordKind::Piece)) {
            return self.save_mixed_values(values, purpose, out);
        }
        match values.count as usize * layout.words.len() {
            0 => {}
            1 => put(out, self.word(values.at)),
            words => {
                out.extend_from_slice(self.heap.memory.bytes(values.at, words * size_of::<i64>()))
            }
        }
        Ok(())
    }

    fn save_mixed_values(
        &mut self,
        values: Values,
        purpose: Purpose,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        let Values { at, layout, count, owner } = values;
        let width = self.heap.layout(layout).words.len();
        for index in 0..count as usize * width {
            let word = self.word(at + index as i64 * WORD_SIZE);
            match (self.heap.layout(layout).words[index % width], purpose) {
                (WordKind::Plain | WordKind::Piece, _) => put(out, word),
                (WordKind::Tag, _) => put(out, if word == 0 { 0 } else { PLAIN_NONE }),
                (WordKind::Handle, Purpose::Restoring(known)) => {
                    let type_key = owner << 32 | (index % width) as i64;
                    put(out, self.heap.intern(known, type_key, word)?)
                }
                (WordKind::Handle, Purpose::Comparing) => {
                    let object = self.heap.comparable(word);
                    self.heap.memory.afford(out.len())?;
                    self.heap.put_in_order(object)?;
                    let (at, layout, count) = (
                        self.heap.data(object),
                        self.heap.layout_id(object),
                        self.heap.len(object),
                    );
                    put(out, count);
                    self.save_values(Values { at, layout, count, owner }, purpose, out)?;
                }
            }
        }
        Ok(())
    }

    /// Brings back a snapshot, without logging it in the journal, and gives the bytes that follow it.
    pub(super) fn restore<'a>(
        &mut self,
        scope: &SnapshotScope,
        mut bytes: &'a [u8],
    ) -> Fallible<&'a [u8]> {
        let bytes = &mut bytes;
        self.outdate_memos(scope);
        for global in &scope.globals {
            let global = self.schema.globals[global.index()];
            self.load_values(global.at, global.layout, 1, bytes);
        }
        let is_endless = self.board.is_endless;
        if is_endless {
            self.load_chunks(scope, bytes)?;
        }
        for layer in scope.layers.iter().filter(|_| !is_endless) {
            let info = self.schema.layers[layer.index()];
            let base = self.word(info.base_at);
            if self.is_tracked(info) {
                continue;
            }
            if info.xor_encoded {
                self.load_bytes(self.used_part(base, info.size), bytes);
            } else {
                self.load_values(base, info.layout, self.board.slots, bytes);
            }
        }
        if scope.fences && !is_endless {
            self.load_bytes((self.board.fences, self.board.slots as usize), bytes);
        }
        let mut kinds = scope.kinds.iter().map(|kind| &self.schema.kinds[kind.index()]);
        let keeps_still = kinds.all(|it| !it.shows_arrivals && it.shape != ShapeKind::Chain);
        let mut ahead = *bytes;
        for &kind in &scope.kinds {
            self.lift_kind(kind, keeps_still.then_some(&mut ahead))?;
        }
        scope.kinds.iter().try_for_each(|kind| self.load_kind(*kind, bytes, keeps_still))?;
        Ok(*bytes)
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
    fn stands_as_saved(&self, piece: Piece, shape: ShapeKind, mut bytes: &[u8]) -> bool {
        let words = POSE.into_iter().chain([record::FORM]).take(pose_words(shape));
        words.fold(true, |all, word| all & (self.word(piece + word) == take(&mut bytes)))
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

    #[inline]
    pub(super) fn load_bytes(&mut self, (at, size): (Addr, usize), bytes: &mut &[u8]) {
        let (own, rest) = bytes.split_at(size);
        self.heap.memory.bytes_mut(at, size).copy_from_slice(own);
        *bytes = rest;
    }

    #[inline]
    pub(super) fn load_values(
        &mut self,
        at: Addr,
        layout: LayoutId,
        count: i64,
        bytes: &mut &[u8],
    ) {
        let (width, has_handles) =
            (self.heap.layout(layout).words.len(), self.heap.layout(layout).has_handles);
        for index in 0..count as usize * width {
            let (at, word) = (at + index as i64 * WORD_SIZE, take(bytes));
            if has_handles && self.heap.layout(layout).words[index % width] == WordKind::Handle {
                self.heap.retain(word);
                self.heap.release(self.word(at));
            }
            self.set_word(at, word);
        }
    }

    /// Logs the state within `scope` before a plan starts. Restoring a snapshot gives an equal
    /// state, but perhaps with other handles and links, and older entries of the journal rely on
    /// the exact words. Undoing this log when the plan ends puts those back.
    pub(super) fn log_scope(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        for global in &scope.globals {
            let global = self.schema.globals[global.index()];
            self.log_values(global.at, global.layout, 1)?;
        }
        if self.board.is_endless {
            self.log_chunks(scope)?;
        }
        for layer in &scope.layers {
            let info = self.schema.layers[layer.index()];
            if !info.xor_encoded && !self.board.is_endless {
                self.log_values(self.word(info.base_at), info.layout, self.board.slots)?;
            }
        }
        for &kind in &scope.kinds {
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

    /// Whether the state differs from the snapshot in a list, which is then brought up to date.
    pub fn has_changed(&mut self, scope: &SnapshotScope, list: Handle) -> Fallible<bool> {
        let mut bytes = std::mem::take(&mut self.queries.scratch);
        bytes.clear();
        // `snapshot` tests the buffer against the limit, so it must not be charged as well.
        self.heap.memory.refund(&mut self.queries.scratch_charge);
        self.snapshot(scope, Purpose::Comparing, &mut bytes)?;
        self.heap.memory.raise_charge(&mut self.queries.scratch_charge, bytes.len())?;
        bytes.resize(bytes.len().next_multiple_of(size_of::<i64>()), 0);
        let changed = self
            .heap
            .memory
            .bytes(self.heap.data(list), self.heap.len(list) as usize * size_of::<i64>())
            != bytes;
        if changed {
            self.heap.memory.set_u32(list + header::LENGTH, 0);
            self.heap.reserve(list, bytes.len() as i64 / WORD_SIZE)?;
            self.heap.memory.bytes_mut(self.heap.data(list), bytes.len()).copy_from_slice(&bytes);
            self.heap.memory.set_u32(list + header::LENGTH, bytes.len() as i64 / WORD_SIZE);
        }
        self.queries.scratch = bytes;
        Ok(changed)
    }
}
