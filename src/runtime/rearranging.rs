//! The actions that move the values of a layer to other cells: `shift`, `rotate` and `flip`.

use std::ops::Range;

use smallvec::SmallVec;

use super::heap::Handle;
use super::memory::size_of_items;
use super::schema::LayerInfo;
use super::world::geometry::{self, Dir, Turn};
use super::world::{Area, Slot};
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, LayerId};

/// So many consecutive values are quicker to copy at once than one by one.
const LONG_RUN: usize = if cfg!(test) { 2 } else { 6 };

/// So few cells are quicker to compare with each other than to mark in a table.
const FEW_CELLS: usize = if cfg!(test) { 2 } else { 16 };

/// Where each value of an area goes: that of its corner to `corner`, and each other one from there
/// by `down` for each row and by `across` for each column, as if the area were a torus. All are
/// a row and a column, counted from the area's corner.
#[derive(Clone, Copy)]
struct Mapping {
    corner: [i64; 2],
    down: [i64; 2],
    across: [i64; 2],
}

impl Mapping {
    const IDENTITY: Self = Self { corner: [0, 0], down: [1, 0], across: [0, 1] };

    fn turning(area: Area, turn: Turn) -> Self {
        let (bottom, right) = (area.rows - 1, area.columns - 1);
        match turn.rem_euclid(4) {
            0 => Self::IDENTITY,
            1 => Self { corner: [0, bottom], down: [0, -1], across: [1, 0] },
            2 => Self { corner: [bottom, right], down: [-1, 0], across: [0, -1] },
            _ => Self { corner: [right, 0], down: [0, 1], across: [-1, 0] },
        }
    }

    #[inline]
    fn place(self, area: Area, row: i64, column: i64) -> (i64, i64) {
        let along = |axis: usize, size: i64| {
            let place = self.corner[axis] + row * self.down[axis] + column * self.across[axis];
            if place >= size { place - size } else { place }
        };
        (along(0, area.rows), along(1, area.columns))
    }
}

/// The row and column, counted from an area's corner, to which turning the area takes a cell.
pub(super) fn turned_place(area: Area, turn: Turn, row: i64, column: i64) -> (i64, i64) {
    Mapping::turning(area, turn).place(area, row, column)
}

impl Runtime {
    pub fn shift(&mut self, layer: LayerId, cells: Handle, by: i64) -> Fallible<()> {
        self.claim_each(|rt| Ok(rt.heap.contents(cells).collect()))?;
        let from = self.distinct_slots(self.heap.contents(cells))?;
        let (first, rest) =
            from.split_at(by.checked_rem_euclid(from.len() as i64).unwrap_or(0) as usize);
        let to: SmallVec<[Slot; FEW_CELLS]> = rest.iter().chain(first).copied().collect();
        self.permute(layer, &from, &to)
    }

    /// Moves the values of an area `by` times toward `dir`, as if the area were a torus.
    pub fn shift_area(&mut self, layer: LayerId, area: Area, dir: Dir, by: i64) -> Fallible<()> {
        let [0, down, across] = geometry::parts(dir) else {
            let message = format!("an area is flat, and cannot shift {}", self.dir_text(dir));
            return Err(Diagnostic::error("not-flat", message));
        };
        let moved = |step: i64, size: i64| (by % size * step).rem_euclid(size);
        let corner = [moved(down, area.rows.max(1)), moved(across, area.columns.max(1))];
        self.rearrange(&[layer], area, Mapping { corner, ..Mapping::IDENTITY })
    }

    /// Turns some layers within an area.
    pub fn rotate_layers(&mut self, layers: &[LayerId], area: Area, turn: Turn) -> Fallible<()> {
        self.check_rotation(area, turn)?;
        match self.first_slot_of_block(area) {
            Some(first) if turn % 2 != 0 => layers.iter().try_for_each(|layer| {
                self.turn_square(*layer, first, area.rows, turn.rem_euclid(4) == 1)
            }),
            _ => self.rearrange(layers, area, Mapping::turning(area, turn)),
        }
    }

    /// Gives a quarter turn to a square of slots.
    #[inline]
    fn turn_square(&mut self, layer: LayerId, first: Slot, side: i64, right: bool) -> Fallible<()> {
        let (size, stride) = (self.schema.layers[layer.index()].size, self.board.stride as usize);
        let block = self.block_for_writing(layer, first, [side; 2])?;
        let block = self.heap.memory.bytes_mut(block.start, (block.end - block.start) as usize);
        let width = size as usize / size_of::<i64>();
        if size == 1 {
            turn_square::<1>(block, side as usize, [stride, 1], right);
        }
        for word in 0..width {
            let block = &mut block[word * size_of::<i64>()..];
            turn_square::<8>(block, side as usize, [stride * width, width], right);
        }
        Ok(())
    }

    /// Logs a rectangle of slots, and gives the bytes from its first value to its last.
    #[inline(always)]
    fn block_for_writing(
        &mut self,
        layer: LayerId,
        first: Slot,
        [rows, columns]: [i64; 2],
    ) -> Fallible<Range<Addr>> {
        let stride = self.board.stride;
        if self.logs_writes() {
            let info = self.schema.layers[layer.index()];
            // Rows that lie close together are quicker to log with all that is between them.
            if info.size == 1 && 2 * columns >= stride && self.observer.is_none() {
                self.log_slots(info, first, (rows - 1) * stride + columns)?;
            } else {
                (0..rows)
                    .try_for_each(|row| self.log_slots(info, first + row * stride, columns))?;
            }
        }
        let LayerInfo { base_at, size, .. } = self.schema.layers[layer.index()];
        let start = self.word(base_at) + first * size;
        Ok(start..start + ((rows - 1) * stride + columns) * size)
    }

    pub fn flip(&mut self, layer: LayerId, area: Area, side: Dir) -> Fallible<()> {
        let same = Mapping::IDENTITY;
        let mapping = match geometry::side_index(Lattice::Square, side) {
            Some(0 | 2) => Mapping { corner: [area.rows - 1, 0], down: [-1, 0], ..same },
            Some(_) => Mapping { corner: [0, area.columns - 1], across: [0, -1], ..same },
            None => return Err(self.not_a_side(side)),
        };
        self.rearrange(&[layer], area, mapping)
    }

    #[inline(always)]
    pub(super) fn check_rotation(&self, area: Area, turn: Turn) -> Fallible<()> {
        if turn % 2 != 0 && area.rows != area.columns { Err(not_square(area)) } else { Ok(()) }
    }

    #[inline]
    fn rearrange(&mut self, layers: &[LayerId], area: Area, mapping: Mapping) -> Fallible<()> {
        let Some(first) = self.first_slot_of_block(area) else {
            return self.rearrange_cell_by_cell(layers, area, mapping);
        };
        if (area.rows, area.columns) == (1, 1) {
            return Ok(());
        }
        let mut layers = layers.iter();
        layers.try_for_each(|layer| self.rearrange_block(*layer, first, area, mapping))
    }

    /// The slot of an area's corner, if the slots of its cells are a rectangle too.
    #[inline(always)]
    fn first_slot_of_block(&self, area: Area) -> Option<Slot> {
        if self.board.is_endless || geometry::pitch(self.board.lattice) > 1 || area.rows == 0 {
            return None;
        }
        let face = self.board.faces.get(self.board.face_index(area.corner)?)?;
        let [_, row, column] = geometry::parts(area.corner - face.corner);
        let fits = |start: i64, length: i64, whole: i64| 0 <= start && start + length <= whole;
        let is_inside = fits(row, area.rows, face.rows) && fits(column, area.columns, face.columns);
        if is_inside { self.board.slot(area.corner) } else { None }
    }

    fn rearrange_block(
        &mut self,
        layer: LayerId,
        first: Slot,
        area: Area,
        mapping: Mapping,
    ) -> Fallible<()> {
        let (info, stride) = (self.schema.layers[layer.index()], self.board.stride);
        let block = self.block_for_writing(layer, first, [area.rows, area.columns])?;
        let memory = &mut self.heap.memory;
        // Rows that reach from edge to edge have only padding between them, which can move with them.
        if self.board.faces.len() == 1
            && area.columns == self.board.faces[0].columns
            && let Mapping { corner: [down, 0], down: [1, 0], across: [0, 1] } = mapping
        {
            let row = (stride * info.size) as usize;
            memory
                .bytes_mut(block.start, area.rows as usize * row)
                .rotate_right(down as usize * row);
            return Ok(());
        }
        let needed = size_of_items(area.rows * area.columns, info.size.min(8) as usize);
        memory.lengthen(&mut self.layer_scratch, needed, 0)?;
        let block = memory.bytes_mut(block.start, (block.end - block.start) as usize);
        let copy = &mut self.layer_scratch[..needed];
        if info.size == 1 {
            rearrange::<1>(block, copy, area, [stride, 1], mapping);
        } else {
            let width = info.size / size_of::<i64>() as i64;
            for word in (0..info.size as usize).step_by(size_of::<i64>()) {
                rearrange::<8>(&mut block[word..], copy, area, [stride * width, width], mapping);
            }
        }
        Ok(())
    }

    fn rearrange_cell_by_cell(
        &mut self,
        layers: &[LayerId],
        area: Area,
        mapping: Mapping,
    ) -> Fallible<()> {
        // Three vectors are needed: the source slots, the target slots and the values.
        self.heap.memory.afford(size_of_items(area.rows * area.columns, 3 * size_of::<Slot>()))?;
        self.claim_each(|rt| rt.area_cells(area))?;
        let from = self.distinct_slots(self.area_cells(area)?.into_iter())?;
        let places =
            (0..area.rows).flat_map(|row| (0..area.columns).map(move |column| (row, column)));
        let places = places.map(|(row, column)| mapping.place(area, row, column));
        let to: Vec<Slot> =
            places.map(|(row, column)| from[(row * area.columns + column) as usize]).collect();
        layers.iter().try_for_each(|layer| self.permute(*layer, &from, &to))
    }

    /// Logs the values on so many consecutive slots, which are about to be written.
    #[inline]
    pub(super) fn log_slots(&mut self, info: LayerInfo, first: Slot, count: i64) -> Fallible<()> {
        let at = self.word(info.base_at) + first * info.size;
        match info.xor_encoded {
            true => self.log_bytes(at, count * info.size),
            false => self.log_values(at, info.layout, count),
        }
    }

    /// Moves the value on each slot of `from` to the corresponding slot of `to`. The two lists hold
    /// the same slots, so no reference count changes.
    pub(super) fn permute(&mut self, layer: LayerId, from: &[Slot], to: &[Slot]) -> Fallible<()> {
        let info = self.schema.layers[layer.index()];
        if self.board.is_endless {
            to.iter().try_for_each(|slot| self.note_written(layer, *slot))?;
        }
        if info.xor_encoded && self.observer.is_none() {
            let table = self.word(info.base_at);
            self.log_words(to.iter().map(|slot| (table + slot * info.size) & -WORD_SIZE))?;
        } else if self.logs_writes() {
            to.iter().try_for_each(|slot| self.log_slots(info, *slot, 1))?;
        }
        let memory = &mut self.heap.memory;
        let needed = from.len() * info.size.min(8) as usize;
        memory.lengthen(&mut self.layer_scratch, needed, 0)?;
        let table = memory.word(info.base_at);
        let table = memory.bytes_mut(table, (self.board.slots * info.size) as usize);
        let (copy, width) = (&mut self.layer_scratch, info.size as usize / size_of::<i64>());
        if info.size == 1 {
            permute::<1>(table, copy, 1, from, to);
        }
        for word in 0..width {
            permute::<8>(&mut table[word * size_of::<i64>()..], copy, width, from, to);
        }
        Ok(())
    }

    /// The slots of the cells. It is an error if one is outside the world, or comes twice.
    pub(super) fn distinct_slots(
        &self,
        cells: impl ExactSizeIterator<Item = i64>,
    ) -> Fallible<Vec<Slot>> {
        /// A table of the slots in between is used if there are at most this many for each cell.
        const SPREAD: usize = 256;
        let mut slots = self.heap.memory.scratch(cells.len())?;
        let (mut low, mut high, plain) = (Slot::MAX, 0, self.board.plain_face());
        for cell in cells {
            let slot = match plain.and_then(|face| face.slot(cell)) {
                Some(slot) => slot,
                None => self.inside(cell)?,
            };
            (low, high) = (low.min(slot), high.max(slot));
            slots.push(slot);
        }
        let between = (high - low.min(high)) as usize + 1;
        let repeated = if slots.len() <= FEW_CELLS {
            (1..slots.len()).find(|it| slots[..*it].contains(&slots[*it])).map(|it| &slots[it])
        } else if between <= slots.len() * SPREAD {
            let mut seen = vec![false; between];
            slots.iter().find(|slot| std::mem::replace(&mut seen[(*slot - low) as usize], true))
        } else {
            // A few cells that lie far apart should not cost what lies between them.
            let mut seen = foldhash::HashSet::default();
            slots.iter().find(|slot| !seen.insert(**slot))
        };
        let Some(&slot) = repeated else { return Ok(slots) };
        let message = format!("{} is among the cells twice", self.cell_text(self.cell_of(slot)));
        Err(Diagnostic::error("repeated-cell", message))
    }
}

#[cold]
fn not_square(Area { rows, columns, .. }: Area) -> Diagnostic {
    let message = format!("an area of {rows} x {columns} cannot take a quarter turn");
    Diagnostic::error("not-square", message).help("only a square can")
}

/// Rearranges items of `N` bytes, by way of a copy. `steps` lead to the next row and column.
#[inline]
fn rearrange<const N: usize>(
    block: &mut [u8],
    copy: &mut [u8],
    area: Area,
    steps: [i64; 2],
    mapping: Mapping,
) {
    let (block, copy) = (block.as_chunks_mut::<N>().0, copy.as_chunks_mut::<N>().0);
    let (index, columns) =
        (|(row, column)| row * steps[0] + column * steps[1], area.columns as usize);
    for row in 0..area.rows {
        let (mut from, items) = (index((row, 0)), &mut copy[row as usize * columns..][..columns]);
        if steps[1] == 1 && columns >= LONG_RUN {
            items.copy_from_slice(&block[from as usize..][..columns]);
            continue;
        }
        for item in items {
            *item = block[from as usize];
            from += steps[1];
        }
    }
    // A row lands as one run, or as two if it is shifted across the area's edge.
    let step = index((mapping.across[0], mapping.across[1]));
    let seam =
        if mapping.across == [0, 1] { columns - mapping.corner[1] as usize } else { columns };
    for row in 0..area.rows {
        let (first, second) = copy[row as usize * columns..][..columns].split_at(seam);
        for (column, run) in [(0, first), (seam as i64, second)] {
            let mut to = index(mapping.place(area, row, column));
            if step == 1 && run.len() >= LONG_RUN {
                block[to as usize..][..run.len()].copy_from_slice(run);
                continue;
            }
            for item in run {
                block[to as usize] = *item;
                to += step;
            }
        }
    }
}

/// Turns a square of items of `N` bytes where it lies, four items at a time. `steps` lead to the
/// next row and column.
#[inline]
fn turn_square<const N: usize>(block: &mut [u8], side: usize, steps: [usize; 2], right: bool) {
    // To turn left is to turn right with the rows and the columns exchanged.
    let [down, across] = if right { steps } else { [steps[1], steps[0]] };
    let (block, last) = (block.as_chunks_mut::<N>().0, side - 1);
    for row in 0..side / 2 {
        let (mut a, mut c) = (row * down, (last - row) * across);
        for _ in 0..side.div_ceil(2) {
            let [b, d] = [a, c].map(|place| last * (down + across) - place);
            (block[c], block[b], block[d], block[a]) = (block[a], block[c], block[b], block[d]);
            (a, c) = (a + across, c + down);
        }
    }
}

/// Permutes items of `N` bytes, by way of a copy. A slot has `width` of them, and the first moves.
fn permute<const N: usize>(
    table: &mut [u8],
    copy: &mut [u8],
    width: usize,
    from: &[Slot],
    to: &[Slot],
) {
    let (table, copy) = (table.as_chunks_mut::<N>().0, copy.as_chunks_mut::<N>().0);
    copy.iter_mut().zip(from).for_each(|(item, slot)| *item = table[*slot as usize * width]);
    copy.iter().zip(to).for_each(|(item, slot)| table[*slot as usize * width] = *item);
}
