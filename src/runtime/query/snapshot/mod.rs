//! Snapshots: the part of the state that some code can change, as bytes that are equal when the
//! states are.

mod pieces;

use crate::program::{GlobalId, KindId, LayerId};
use crate::runtime::heap::{Handle, header};
use crate::runtime::schema::{LayoutId, PLAIN_NONE, WordKind};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// A collection of no more words than this is short. Tests have short lists, and must intern some.
const SHORT_COLLECTION: usize = if cfg!(test) { 3 } else { 32 };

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
    /// For a plan. A collection is held as its handle, interned in this set, unless it is a
    /// short one of a global.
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

#[inline]
pub(super) fn put(out: &mut Vec<u8>, word: i64) {
    out.extend_from_slice(&word.to_le_bytes());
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
            if global.layout != LayoutId::HANDLES {
                self.save_values(Values::one(global.at, global.layout, global.at), purpose, out)?;
            }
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
        self.save_pieces(&scope.kinds, purpose, out)?;
        // These come last, so that their lengths do not move the rest out of line with other snapshots.
        for global in &scope.globals {
            let global = self.schema.globals[global.index()];
            if global.layout == LayoutId::HANDLES {
                self.save_collection(global.at, purpose, out)?;
            }
        }
        Ok(())
    }

    /// Appends the collection of a global. A plan holds a short one item by item, since to intern it
    /// would cost more. Its first word is then negative, as no handle is.
    fn save_collection(&mut self, at: Addr, purpose: Purpose, out: &mut Vec<u8>) -> Fallible<()> {
        let object = self.word(at);
        let (layout, length) = (self.heap.layout_id(object), self.heap.len(object));
        let words = length as usize * self.heap.width(object);
        let is_short = self.heap.layout(layout).is_plain && (1..=SHORT_COLLECTION).contains(&words);
        if purpose == Purpose::Comparing || !is_short || layout == LayoutId::SEARCH {
            return self.save_values(Values::one(at, LayoutId::HANDLES, at), purpose, out);
        }
        self.heap.put_in_order(object)?;
        put(out, !(i64::from(layout.0) << u32::BITS | length));
        out.extend_from_slice(
            self.heap.memory.bytes(self.heap.data(object), words * size_of::<i64>()),
        );
        Ok(())
    }

    fn load_collection(&mut self, at: Addr, bytes: &mut &[u8]) -> Fallible<()> {
        let first = take(bytes);
        if first >= 0 {
            self.heap.overwrite(at, LayoutId::HANDLES, &[first]);
            return Ok(());
        }
        let (layout, length) = (LayoutId((!first >> u32::BITS) as u32), i64::from(!first as u32));
        let size = length as usize * self.heap.layout(layout).words.len() * size_of::<i64>();
        let old = self.word(at);
        if self.heap.len(old) == length
            && self.heap.memory.bytes(self.heap.data(old), size) == &bytes[..size]
        {
            *bytes = &bytes[size..];
            return Ok(());
        }
        let new = self.heap.renew(at, layout, length)?;
        self.heap.memory.set_u32(new + header::LENGTH, length);
        self.load_bytes((self.heap.data(new), size), bytes);
        Ok(())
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
            if global.layout != LayoutId::HANDLES {
                self.load_values(global.at, global.layout, 1, bytes);
            }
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
        self.load_pieces(&scope.kinds, bytes)?;
        for global in &scope.globals {
            let global = self.schema.globals[global.index()];
            if global.layout == LayoutId::HANDLES {
                self.load_collection(global.at, bytes)?;
            }
        }
        Ok(*bytes)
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
        self.log_pieces(&scope.kinds)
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
