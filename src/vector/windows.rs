//! The parts of the tables that a strip works on, copied into lanes and written back at its end.

use std::ops;

use super::lanes::{self, Lane};
use super::values::{NodeId, Number, Place, Values};
use super::{Declined, Rows, Speculation};
use crate::ir::{Range, Width};

/// A pass may reach this many rows from its own.
const REACH_ROWS: i64 = 12;

/// One field of the entries of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Column {
    pub table: i64,
    /// The size of an entry, and where the field starts in it, in bytes.
    pub entry_size: i64,
    pub field: i64,
    pub width: Width,
}

/// Positions count slots from the strip's first.
struct Window {
    column: Column,
    /// Where position 0 is.
    origin: Place,
    loaded: ops::Range<i64>,
    range: Range,
    is_written: bool,
    /// The nodes that stand for its lanes, each with the position of its first.
    views: Vec<(i64, NodeId)>,
}

pub(super) struct Windows<'m> {
    memory: &'m mut [u8],
    strip: Rows,
    windows: Vec<Window>,
    /// The addresses that every lane has read alike.
    uniform_reads: Vec<i64>,
}

impl<'m> Windows<'m> {
    pub fn new(memory: &'m mut [u8], strip: Rows) -> Self {
        Self { memory, strip, windows: Vec::new(), uniform_reads: Vec::new() }
    }

    pub fn load_uniform(&mut self, at: i64, width: Width) -> Speculation<i64> {
        let (mut word, size) = ([0; size_of::<i64>()], width as usize);
        word[..size].copy_from_slice(bytes(self.memory, at, size as i64)?);
        self.uniform_reads.push(at);
        Ok(i64::from_le_bytes(word))
    }

    /// The field of the slot that lies `shift` after each lane's own.
    pub fn load<L: Lane>(
        &mut self,
        values: &mut Values<L>,
        column: Column,
        shift: i64,
    ) -> Speculation<Number> {
        let window = self.cover(values, column, shift)?;
        if let Some(value) = window.range.constant() {
            return Ok(Number::Uniform(value));
        }
        let known = window.views.iter().find(|view| view.0 == shift).map(|view| view.1);
        Ok(Number::Varying(known.unwrap_or_else(|| {
            let view = values.given(window.place(shift), window.range);
            window.views.push((shift, view));
            view
        })))
    }

    pub fn store<L: Lane>(
        &mut self,
        values: &mut Values<L>,
        (column, shift): (Column, i64),
        mask: NodeId,
        number: Number,
    ) -> Speculation<()> {
        let (window, range) = (self.cover(values, column, shift)?, values.range(number));
        let node = values.exact(number).ok_or(Declined)?;
        if !values.fits(window.range) || !range.is_within(Range::loaded(column.width)) {
            return Err(Declined);
        }
        window.views.drain(..).try_for_each(|(_, view)| values.detach(view))?;
        [mask, node].into_iter().try_for_each(|it| values.evaluate(it))?;
        values.write(window.place(shift), values.lanes, |values, to| {
            lanes::blend(to, values.of(mask), values.of(node));
        });
        (window.range, window.is_written) = (window.range.union(range), true);
        Ok(())
    }

    /// Writes the windows back, unless a lane may have read what another has written. Where the
    /// passes are unordered, that does no harm.
    pub fn commit<L: Lane>(self, values: &Values<L>, is_unordered: bool) -> Speculation<()> {
        let Self { memory, strip, mut windows, uniform_reads } = self;
        windows.retain(|window| window.is_written);
        for Window { column: Column { table, entry_size, .. }, loaded, .. } in &windows {
            let is_in_table = |at: &i64| (*table..table + strip.slots * entry_size).contains(at);
            let has_one_shift = loaded.end - loaded.start == strip.lanes() as i64;
            if uniform_reads.iter().any(is_in_table) || !(is_unordered || has_one_shift) {
                return Err(Declined);
            }
        }
        for window in &windows {
            let (positions, step) = (in_table(strip, window.loaded.clone()), window.column.step());
            let from = values.read(window.place(positions.start), length(&positions));
            let to = window.column.bytes(memory, strip, &positions)?;
            match window.column.width {
                Width::U8 => lanes::store::<L, 1>(to.as_chunks_mut().0, step, from),
                Width::U32 => lanes::store::<L, 4>(to.as_chunks_mut().0, step, from),
                Width::I64 => lanes::store::<L, 8>(to.as_chunks_mut().0, step, from),
            }
        }
        Ok(())
    }

    /// The window of a column, with the lanes at this shift loaded.
    fn cover<L: Lane>(
        &mut self,
        values: &mut Values<L>,
        column: Column,
        shift: i64,
    ) -> Speculation<&mut Window> {
        let (strip, lanes) = (self.strip, self.strip.lanes() as i64);
        let reach = REACH_ROWS * (strip.stride + 1);
        if !(-reach..=reach).contains(&shift) {
            return Err(Declined);
        }
        let known = self.windows.iter().position(|window| window.column == column);
        if known.is_none() {
            let buffer = values.new_buffer((lanes + 2 * reach) as usize)?;
            self.windows.push(Window {
                column,
                origin: Place { start: reach as usize, ..buffer },
                loaded: shift..shift,
                range: Range::only(0),
                is_written: false,
                views: Vec::new(),
            });
        }
        let index = known.unwrap_or(self.windows.len() - 1);
        let window = &mut self.windows[index];
        let ops::Range { start, end } = window.loaded;
        for missing in [shift..start, end..shift + lanes].into_iter().filter(|it| !it.is_empty()) {
            // Only lanes that are masked out can lie beyond the table. They read zeros.
            let present = in_table(strip, missing.clone());
            let from = column.bytes(self.memory, strip, &present)?;
            let range = values.write(window.place(missing.start), length(&missing), |_, to| {
                let skipped = (present.start - missing.start).clamp(0, to.len() as i64);
                let (before, rest) = to.split_at_mut(skipped as usize);
                let (to, after) = rest.split_at_mut(length(&present));
                [before, after].into_iter().for_each(|beyond| beyond.fill(L::default()));
                match column.width {
                    Width::U8 => lanes::load::<L, 1>(to, from.as_chunks().0, column.step()),
                    Width::U32 => lanes::load::<L, 4>(to, from.as_chunks().0, column.step()),
                    Width::I64 => lanes::load::<L, 8>(to, from.as_chunks().0, column.step()),
                }
            });
            window.range = window.range.union(range);
        }
        window.loaded = start.min(shift)..end.max(shift + lanes);
        Ok(window)
    }
}

impl Window {
    fn place(&self, position: i64) -> Place {
        Place { start: (self.origin.start as i64 + position) as usize, ..self.origin }
    }
}

impl Column {
    /// How many fields of its width an entry holds.
    fn step(self) -> usize {
        self.entry_size as usize / self.width as usize
    }

    /// The bytes from its field at the first of some positions to the end of the last entry.
    fn bytes<'m>(
        self,
        memory: &'m mut [u8],
        strip: Rows,
        positions: &ops::Range<i64>,
    ) -> Speculation<&'m mut [u8]> {
        let first = self.table + (strip.first_slot + positions.start) * self.entry_size;
        let size = length(positions) as i64 * self.entry_size;
        bytes(memory, first + self.field, (size - self.field).max(0))
    }
}

/// The positions at which the tables have an entry.
fn in_table(strip: Rows, positions: ops::Range<i64>) -> ops::Range<i64> {
    let clamp = |position: i64| position.clamp(-strip.first_slot, strip.slots - strip.first_slot);
    clamp(positions.start)..clamp(positions.end)
}

fn length(positions: &ops::Range<i64>) -> usize {
    (positions.end - positions.start) as usize
}

fn bytes(memory: &mut [u8], at: i64, size: i64) -> Speculation<&mut [u8]> {
    let rest = usize::try_from(at).ok().and_then(|at| memory.get_mut(at..));
    rest.and_then(|rest| rest.get_mut(..size as usize)).ok_or(Declined)
}
