//! Layers: making them, reading and writing a slot, and letting all their values fall.

use std::hint::select_unpredictable;
use std::ops::Range;

use super::heap::Handle;
use super::schema::LayerInfo;
use super::world::geometry::Dir;
use super::world::{Lane, Slot};
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::program::LayerId;

impl Runtime {
    /// Makes a layer that holds `default` everywhere.
    pub fn make_layer(&mut self, layer: LayerId, default: &[i64]) -> Fallible<()> {
        let info = self.schema.layers[layer.index()];
        let base = self.slot_table(info.size)?;
        self.set_word(info.base_at, base);
        if info.shadowed {
            let tables = [self.slot_table(info.size)?, self.slot_table(info.words())?];
            self.heap.memory.set_words(info.shadow_at, &tables);
        }
        self.heap.overwrite(info.default_at, info.layout, default);
        self.fill_with_default(info, 0..self.board.slots);
        Ok(())
    }

    /// Puts a layer's default on slots that are still zeroed.
    pub(super) fn fill_with_default(&mut self, info: LayerInfo, slots: Range<Slot>) {
        let width = self.heap.layout(info.layout).words.len();
        if !info.xor_encoded && self.heap.memory.words(info.default_at, width).any(|it| it != 0) {
            self.write_default(info, slots);
        }
    }

    /// Puts the default on slots of a layer that is not xor-encoded, without logging it.
    pub(super) fn write_default(&mut self, info: LayerInfo, slots: Range<Slot>) {
        let (base, width) = (self.word(info.base_at), self.heap.layout(info.layout).words.len());
        let default: Vec<i64> = self.heap.memory.words(info.default_at, width).collect();
        slots.for_each(|slot| self.heap.overwrite(base + slot * info.size, info.layout, &default));
    }

    /// The words of the value on a slot.
    pub fn layer_value(&self, layer: LayerId, slot: Slot) -> Vec<i64> {
        let info = self.schema.layers[layer.index()];
        let at = self.word(info.base_at) + slot * info.size;
        match info.xor_encoded {
            true => vec![self.xor_encoded_value(layer, slot)],
            false => self.heap.memory.words(at, info.size as usize / size_of::<i64>()).collect(),
        }
    }

    /// The value on a slot of an xor-encoded layer.
    #[inline]
    pub fn xor_encoded_value(&self, layer: LayerId, slot: Slot) -> i64 {
        let info = &self.schema.layers[layer.index()];
        self.raw(self.word(info.base_at) + slot * info.size, info.size) ^ self.word(info.default_at)
    }

    #[inline]
    pub fn set_layer_value(&mut self, layer: LayerId, slot: Slot, words: &[i64]) -> Fallible<()> {
        self.note_written(layer, slot)?;
        let info = self.schema.layers[layer.index()];
        let at = self.word(info.base_at) + slot * info.size;
        match info.xor_encoded {
            true => self.write_raw(at, info.size, words[0] ^ self.word(info.default_at)),
            false => self.write_value(at, info.layout, words),
        }
    }

    /// The byte or the first word of a slot, as it is stored.
    #[inline]
    pub(super) fn raw(&self, at: Addr, size: i64) -> i64 {
        if size == 1 { self.heap.memory.byte(at) } else { self.word(at) }
    }

    #[inline]
    fn write_raw(&mut self, at: Addr, size: i64, raw: i64) -> Fallible<()> {
        if size == 1 { self.write_byte(at, raw) } else { self.write_word(at, raw) }
    }

    /// Lets the values of a layer fall in a direction, up to the edge or a value that is `fixed`.
    pub fn settle(&mut self, layer: LayerId, toward: Dir, fixed: Handle) -> Fallible<()> {
        if self.board.is_endless {
            return self.settle_endless(layer, toward, fixed);
        }
        let info = self.schema.layers[layer.index()];
        let (base, words) =
            (self.word(info.base_at), (info.size as usize).div_ceil(size_of::<i64>()));
        let lanes = self.lanes(-toward).map_err(|error| match error.code() {
            "not-a-side" => self.not_a_side(toward),
            _ => error,
        })?;
        if info.xor_encoded {
            return self.settle_flat(info, &lanes, fixed);
        }
        // What follows is the twin of `settle_bytes`, for any layout.
        let holds = |rt: &Self, slot: Slot, value: Addr| {
            let [own, other] =
                [base + slot * info.size, value].map(|at| rt.heap.memory.words(at, words));
            rt.heap.equal(info.layout, own, other)
        };
        for lane in lanes.iter() {
            let mut free = lane.first;
            for slot in (0..lane.length).map(|index| lane.first + index * lane.step) {
                if (0..self.heap.len(fixed))
                    .any(|it| holds(self, slot, self.heap.item_at(fixed, it)))
                {
                    free = slot + lane.step;
                } else if !holds(self, slot, info.default_at) {
                    if slot != free {
                        self.permute(layer, &[slot, free], &[free, slot])?;
                    }
                    free += lane.step;
                }
            }
        }
        Ok(())
    }

    /// Settles an xor-encoded layer. If writes are logged it settles a copy, and writes what differs.
    fn settle_flat(&mut self, info: LayerInfo, lanes: &[Lane], fixed: Handle) -> Fallible<()> {
        let (base, default) = (self.word(info.base_at), self.word(info.default_at));
        let fixed: Vec<i64> = self.heap.contents(fixed).map(|value| value ^ default).collect();
        let size = ((self.board.slots * info.size) as usize).next_multiple_of(size_of::<i64>());
        let settle = if info.size == 1 { settle_bytes::<1> } else { settle_bytes::<8> };
        if !self.logs_writes() {
            settle(self.heap.memory.bytes_mut(base, size), lanes, &fixed);
            return Ok(());
        }
        let copy = self.heap.memory.block(size)?;
        self.heap.memory.copy(base, copy, size);
        settle(self.heap.memory.bytes_mut(copy, size), lanes, &fixed);
        self.copy_changes(copy, base, size)?;
        self.heap.memory.free_block(copy, size);
        Ok(())
    }

    /// Copies flat words, and logs those that change.
    pub(super) fn copy_changes(&mut self, from: Addr, to: Addr, size: usize) -> Fallible<()> {
        let (words, mut next) = (size.div_ceil(size_of::<i64>()), 0);
        loop {
            let [new, old] = [from, to]
                .map(|at| self.heap.memory.words(at + next as i64 * WORD_SIZE, words - next));
            let Some(same) = new.zip(old).position(|(new, old)| new != old) else { return Ok(()) };
            let offset = (next + same) as i64 * WORD_SIZE;
            self.write_word(to + offset, self.word(from + offset))?;
            next += same + 1;
        }
    }
}

/// The fast path of [`Runtime::settle`], for an xor-encoded layer. Each value
/// has `N` bytes, and zero is the empty one. The loop in `settle` is its twin.
fn settle_bytes<const N: usize>(bytes: &mut [u8], lanes: &[Lane], fixed: &[i64]) {
    let slots = bytes.as_chunks_mut::<N>().0;
    let stored =
        |value: &i64| *value.to_le_bytes().first_chunk::<N>().expect("a word is the widest");
    match fixed {
        [] => settle_lanes(slots, lanes, |_| false),
        [one] => settle_lanes(slots, lanes, |value| value == stored(one)),
        _ => settle_lanes(slots, lanes, |value| fixed.iter().any(|it| value == stored(it))),
    }
}

/// It has no branch on the values, which a processor could not guess.
#[inline(always)]
fn settle_lanes<const N: usize>(
    slots: &mut [[u8; N]],
    lanes: &[Lane],
    is_fixed: impl Fn([u8; N]) -> bool,
) {
    for lane in lanes {
        let (mut slot, mut free) = (lane.first, lane.first);
        for _ in 0..lane.length {
            let value = std::mem::replace(&mut slots[slot as usize], [0; N]);
            let stays = is_fixed(value);
            free = select_unpredictable(stays, slot, free);
            slots[free as usize] = value;
            free += select_unpredictable(stays | (value != [0; N]), lane.step, 0);
            slot += lane.step;
        }
    }
}
