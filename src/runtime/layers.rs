//! Layers, and the bulk actions on them.

use std::ops::Range;

use super::heap::Handle;
use super::memory::size_of_items;
use super::schema::LayerInfo;
use super::world::geometry::{self, Dir, Turn};
use super::world::{Area, Lane, Slot};
use super::{Addr, Fallible, Runtime};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, LayerId};

impl Runtime {
    /// Makes a layer that holds `default` everywhere.
    pub fn make_layer(&mut self, layer: LayerId, default: &[i64]) -> Fallible<()> {
        let info = self.schema.layers[layer.index()];
        let base = self.slot_table(info.size)?;
        self.set_word(info.base_at, base);
        if info.shadowed {
            let tables = [self.slot_table(info.size)?, self.slot_table(1)?];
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

    /// Moves the value on each slot of `from` to the corresponding slot of `to`. The two lists hold
    /// the same slots, so no reference count changes.
    pub(super) fn permute(&mut self, layer: LayerId, from: &[Slot], to: &[Slot]) -> Fallible<()> {
        let info = self.schema.layers[layer.index()];
        if self.board.is_endless {
            to.iter().try_for_each(|slot| self.note_written(layer, *slot))?;
        }
        let mut values = self.heap.memory.scratch(from.len())?;
        for word in (0..info.size).step_by(size_of::<i64>()) {
            let base = self.word(info.base_at) + word;
            values.clear();
            values.extend(from.iter().map(|slot| self.raw(base + slot * info.size, info.size)));
            for (slot, value) in to.iter().zip(&values) {
                self.write_raw(base + slot * info.size, info.size, *value)?;
            }
        }
        Ok(())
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
        if info.xor_encoded && !self.journaling() {
            let default = self.word(info.default_at);
            let fixed: Vec<i64> = self.heap.contents(fixed).map(|value| value ^ default).collect();
            let bytes = self.heap.memory.bytes_mut(base, (self.board.slots * info.size) as usize);
            match info.size {
                1 => settle_bytes::<1>(bytes, &lanes, &fixed),
                _ => settle_bytes::<8>(bytes, &lanes, &fixed),
            }
            return Ok(());
        }
        // What follows is the twin of `settle_bytes`, for any layout and through the journal.
        let holds = |rt: &Self, slot: Slot, value: Addr| match info.xor_encoded {
            true => {
                rt.raw(base + slot * info.size, info.size) ^ rt.word(info.default_at)
                    == rt.word(value)
            }
            false => rt.heap.compare_at(info.layout, words, base + slot * info.size, value).is_eq(),
        };
        for lane in lanes.iter() {
            let mut free = lane.first;
            for slot in (0..lane.length).map(|index| lane.first + index * lane.step) {
                if self.heap.ascending(fixed).any(|value| holds(self, slot, value)) {
                    free = slot + lane.step;
                } else if !holds(self, slot, info.default_at) {
                    for word in (0..info.size).step_by(size_of::<i64>()).filter(|_| slot != free) {
                        let [a, b] = [slot, free].map(|slot| base + slot * info.size + word);
                        let (falling, empty) = (self.raw(a, info.size), self.raw(b, info.size));
                        self.write_raw(b, info.size, falling)?;
                        self.write_raw(a, info.size, empty)?;
                    }
                    free += lane.step;
                }
            }
        }
        Ok(())
    }

    pub fn shift(&mut self, layer: LayerId, cells: Handle, by: i64) -> Fallible<()> {
        self.claim_each(|rt| Ok(rt.heap.contents(cells).collect()))?;
        let from = self.distinct_slots(self.heap.contents(cells))?;
        let mut to = from.clone();
        to.rotate_left(by.checked_rem_euclid(from.len() as i64).unwrap_or(0) as usize);
        self.permute(layer, &from, &to)
    }

    /// Moves the values of an area `by` times toward `dir`, as if the area were a torus.
    pub fn shift_area(&mut self, layer: LayerId, area: Area, dir: Dir, by: i64) -> Fallible<()> {
        let [0, down, across] = geometry::parts(dir) else {
            let message = format!("an area is flat, and cannot shift {}", self.dir_text(dir));
            return Err(Diagnostic::error("not-flat", message));
        };
        let moved = |place: i64, step: i64, size: i64| (place + by % size * step).rem_euclid(size);
        self.rearrange(&[layer], area, |row, column| {
            (moved(row, down, area.rows), moved(column, across, area.columns))
        })
    }

    /// Turns some layers within an area.
    pub fn rotate_layers(&mut self, layers: &[LayerId], area: Area, turn: Turn) -> Fallible<()> {
        self.check_rotation(area, turn)?;
        self.rearrange(layers, area, |row, column| turned_place(area, turn, row, column))
    }

    pub fn flip(&mut self, layer: LayerId, area: Area, side: Dir) -> Fallible<()> {
        match geometry::side_index(Lattice::Square, side) {
            Some(0 | 2) => {
                self.rearrange(&[layer], area, |row, column| (area.rows - 1 - row, column))
            }
            Some(_) => {
                self.rearrange(&[layer], area, |row, column| (row, area.columns - 1 - column))
            }
            None => Err(self.not_a_side(side)),
        }
    }

    pub(super) fn check_rotation(&self, area: Area, turn: Turn) -> Fallible<()> {
        if turn % 2 != 0 && area.rows != area.columns {
            let (rows, columns) = (area.rows, area.columns);
            let message = format!("an area of {rows} x {columns} cannot take a quarter turn");
            return Err(Diagnostic::error("not-square", message).help("only a square can"));
        }
        Ok(())
    }

    /// Moves each value of an area to the row and column that `place` gives, on each of the layers.
    fn rearrange(
        &mut self,
        layers: &[LayerId],
        area: Area,
        place: impl Fn(i64, i64) -> (i64, i64),
    ) -> Fallible<()> {
        // Three vectors are needed: the source slots, the target slots and the values.
        self.heap.memory.afford(size_of_items(area.rows * area.columns, 3 * size_of::<Slot>()))?;
        self.claim_each(|rt| rt.area_cells(area))?;
        let from = self.distinct_slots(self.area_cells(area)?.into_iter())?;
        let places =
            (0..area.rows).flat_map(|row| (0..area.columns).map(move |column| (row, column)));
        let places = places.map(|(row, column)| place(row, column));
        let to: Vec<Slot> =
            places.map(|(row, column)| from[(row * area.columns + column) as usize]).collect();
        layers.iter().try_for_each(|layer| self.permute(*layer, &from, &to))
    }

    /// The slots of the cells. It is an error if one is outside the world, or comes twice.
    pub(super) fn distinct_slots(
        &self,
        cells: impl ExactSizeIterator<Item = i64>,
    ) -> Fallible<Vec<Slot>> {
        let mut slots = self.heap.memory.scratch(cells.len())?;
        for cell in cells {
            slots.push(self.inside(cell)?);
        }
        let (low, high) = (slots.iter().min().unwrap_or(&0), slots.iter().max().unwrap_or(&0));
        const BITS: usize = u64::BITS as usize;
        let mut seen = vec![0_u64; (high - low) as usize / BITS + 1];
        for slot in &slots {
            let index = (slot - low) as usize;
            let (word, bit) = (&mut seen[index / BITS], 1 << (index % BITS));
            if *word & bit != 0 {
                let message =
                    format!("{} is among the cells twice", self.cell_text(self.cell_of(*slot)));
                return Err(Diagnostic::error("repeated-cell", message));
            }
            *word |= bit;
        }
        Ok(slots)
    }
}

/// The row and column, counted from an area's corner, to which turning the area takes a cell.
pub(super) fn turned_place(area: Area, turn: Turn, row: i64, column: i64) -> (i64, i64) {
    let (bottom, right) = (area.rows - 1, area.columns - 1);
    match turn.rem_euclid(4) {
        0 => (row, column),
        1 => (column, bottom - row),
        2 => (bottom - row, right - column),
        _ => (right - column, row),
    }
}

/// The fast path of [`Runtime::settle`], for an xor-encoded layer with nothing to log. Each value
/// has `N` bytes, and zero is the empty one. The loop in `settle` is its twin.
fn settle_bytes<const N: usize>(bytes: &mut [u8], lanes: &[Lane], fixed: &[i64]) {
    let slots = bytes.as_chunks_mut::<N>().0;
    for lane in lanes {
        let (mut slot, mut free) = (lane.first, lane.first);
        for _ in 0..lane.length {
            let value = slots[slot as usize];
            if fixed.iter().any(|fixed| fixed.to_le_bytes()[..N] == value) {
                free = slot + lane.step;
            } else {
                slots[slot as usize] = [0; N];
                slots[free as usize] = value;
                free += if value == [0; N] { 0 } else { lane.step };
            }
            slot += lane.step;
        }
    }
}
