//! Runs a tape on a strip: copies the windows into lanes, runs the steps on one chunk of lanes after
//! another, and writes the windows back.

use std::mem::take;
use std::ops;

use super::graph::{Entry, Formula, Limit, Window, bitwise_range};
use super::lanes::{self, Lane};
use super::tape::{Operand, Tape};
use super::{Column, Rows};
use crate::ir::{Range, Width};

/// The buffers of a chunk of this many bytes stay in the nearest cache.
const CHUNK_SIZE: usize = if cfg!(test) { 12 } else { 2048 };
/// The lanes of each mask are counted on one strip in this many.
const COUNTING_INTERVAL: u64 = 32;

/// Why a strip has not been done.
pub(super) enum Setback {
    Declined,
    MoreTrips,
    /// A column has outgrown its bounds. These hold for all of them.
    OutOfBounds(Vec<(Column, Range)>),
}

#[derive(Default)]
pub(super) struct Buffers<L> {
    all_lanes: Vec<L>,
    /// Each starts at its least shift from the strip's first slot.
    windows: Vec<Vec<L>>,
    chunks: Vec<Vec<L>>,
    /// What the strip adds to each input.
    gains: Vec<i64>,
}

impl<L: Lane> Buffers<L> {
    const CHUNK: usize = CHUNK_SIZE / size_of::<L>();

    pub fn execute(
        &mut self,
        tape: &mut Tape,
        memory: &mut [u8],
        strip: Rows,
        inputs: &mut [i64],
    ) -> Result<(), Setback> {
        if !tape.has_room_for(inputs) {
            return Err(Setback::Declined);
        }
        self.load_windows(tape.windows(), memory, strip)?;
        self.prepare(tape, strip, inputs.len());
        let counts = tape.strips.is_multiple_of(COUNTING_INTERVAL);
        let statements = lanes::vectorized(
            #[inline(always)]
            || {
                let mut statements = tape.common_statements * strip.count * strip.width;
                for start in (0..strip.lanes()).step_by(Self::CHUNK) {
                    let chunk = start..strip.lanes().min(start + Self::CHUNK);
                    statements += self.run_steps(tape, chunk, counts)?;
                }
                Ok(statements)
            },
        )?;
        if counts {
            tape.density = 256 * statements / strip.lanes() as i64;
        }
        tape.strips += 1;
        inputs.iter_mut().zip(&self.gains).for_each(|(input, gain)| *input += gain);
        for (window, lanes) in tape.windows().iter().zip(&self.windows).filter(|it| it.0.writes > 0)
        {
            let (present, bytes) = window.part_in_table(memory, strip)?;
            let (from, step) = (&lanes[present], window.column.step());
            match window.column.width {
                Width::U8 => lanes::store::<L, 1>(bytes.as_chunks_mut().0, step, from),
                Width::U32 => lanes::store::<L, 4>(bytes.as_chunks_mut().0, step, from),
                Width::I64 => lanes::store::<L, 8>(bytes.as_chunks_mut().0, step, from),
            }
        }
        Ok(())
    }

    fn load_windows(
        &mut self,
        windows: &[Window],
        memory: &mut [u8],
        strip: Rows,
    ) -> Result<(), Setback> {
        self.windows.resize_with(self.windows.len().max(windows.len()), Vec::new);
        let mut bounds = Vec::with_capacity(windows.len());
        for (window, lanes) in windows.iter().zip(&mut self.windows) {
            lanes.resize(lanes.len().max(window.length(strip)), L::default());
            // Only lanes that are masked out can lie beyond the table. They read zeros.
            let (present, bytes) = window.part_in_table(memory, strip)?;
            lanes[..present.start].fill(L::default());
            lanes[present.end..window.length(strip)].fill(L::default());
            let (to, step) = (&mut lanes[present], window.column.step());
            let clamps = !window.expected.is_within(L::RANGE);
            let range = match window.column.width {
                Width::U8 => lanes::load::<L, 1>(to, bytes.as_chunks().0, step, clamps),
                Width::U32 => lanes::load::<L, 4>(to, bytes.as_chunks().0, step, clamps),
                Width::I64 => lanes::load::<L, 8>(to, bytes.as_chunks().0, step, clamps),
            };
            bounds.push((window.column, bitwise_range(range.union(window.expected))));
        }
        let is_as_expected = windows.iter().zip(&bounds).all(|(it, found)| it.expected == found.1);
        if is_as_expected { Ok(()) } else { Err(Setback::OutOfBounds(bounds)) }
    }

    fn prepare(&mut self, tape: &Tape, strip: Rows, inputs: usize) {
        self.all_lanes.clear();
        self.all_lanes.resize(strip.lanes(), L::wrap(1));
        for row in self.all_lanes.chunks_mut(strip.stride as usize) {
            row[strip.width as usize..].fill(L::default());
        }
        self.chunks
            .resize_with(self.chunks.len().max(tape.buffers), || vec![L::default(); Self::CHUNK]);
        self.chunks.iter_mut().zip(&tape.constants).for_each(|(to, it)| to.fill(L::wrap(*it)));
        self.gains.clear();
        self.gains.resize(inputs, 0);
    }

    /// If it `counts`, it gives how many statements the lanes of the steps' masks stand for.
    #[inline(always)]
    fn run_steps(
        &mut self,
        tape: &Tape,
        chunk: ops::Range<usize>,
        counts: bool,
    ) -> Result<i64, Setback> {
        let mut statements = 0;
        for step in &tape.steps {
            // What the step writes is taken out meanwhile. It is none of its operands.
            let (mut own, lanes) = match step.formula {
                Formula::Store(entry, _) | Formula::AddTo(entry, _) => {
                    (take(&mut self.windows[entry.window]), place(entry, tape, &chunk))
                }
                _ => (take(&mut self.chunks[step.buffer]), 0..chunk.len()),
            };
            let to = &mut own[lanes];
            let from = Sources {
                all_lanes: &self.all_lanes,
                windows: &self.windows,
                chunks: &self.chunks,
                tape,
                chunk: &chunk,
            };
            let mut limit = None;
            match step.formula {
                Formula::AllLanes | Formula::Splat(_) => unreachable!("these need no step"),
                Formula::Load(entry, _) => to.copy_from_slice(from.of(Operand::Window(entry))),
                Formula::Binary(op, [a, b]) => lanes::binary(op, to, from.of(a), from.of(b)),
                Formula::Quotient(a, divisor) => lanes::divide(to, from.of(a), divisor),
                Formula::Select([test, a, b]) => {
                    lanes::select(to, from.of(test), from.of(a), from.of(b))
                }
                Formula::Restrict([mask, test], truth) => {
                    lanes::restrict(to, from.of(mask), from.of(test), truth)
                }
                Formula::Store(_, [mask, value]) => lanes::blend(to, from.of(mask), from.of(value)),
                Formula::AddTo(_, [mask, value]) => {
                    lanes::add_masked(to, from.of(mask), from.of(value))
                }
                Formula::Sum(input, [mask, value]) => {
                    self.gains[input] += lanes::masked_sum(from.of(mask), from.of(value));
                }
                Formula::Forbid(mask, why) => limit = lanes::any(from.of(mask)).then_some(why),
            }
            if counts && step.statements > 0 {
                statements += step.statements * lanes::masked_sum(to, to);
            }
            match step.formula {
                Formula::Store(entry, _) | Formula::AddTo(entry, _) => {
                    self.windows[entry.window] = own
                }
                _ => self.chunks[step.buffer] = own,
            }
            match limit {
                Some(Limit::Event) => return Err(Setback::Declined),
                Some(Limit::Trips) => return Err(Setback::MoreTrips),
                None => {}
            }
        }
        Ok(statements)
    }
}

/// The lanes that the steps read in one chunk.
struct Sources<'a, L> {
    all_lanes: &'a [L],
    windows: &'a [Vec<L>],
    chunks: &'a [Vec<L>],
    tape: &'a Tape,
    chunk: &'a ops::Range<usize>,
}

impl<L> Sources<'_, L> {
    #[inline(always)]
    fn of(&self, operand: Operand) -> &[L] {
        match operand {
            Operand::AllLanes => &self.all_lanes[self.chunk.clone()],
            Operand::Buffer(buffer) => &self.chunks[buffer][..self.chunk.len()],
            Operand::Window(entry) => {
                &self.windows[entry.window][place(entry, self.tape, self.chunk)]
            }
        }
    }
}

/// Where the entries of a chunk's lanes are in their window.
#[inline(always)]
fn place(entry: Entry, tape: &Tape, chunk: &ops::Range<usize>) -> ops::Range<usize> {
    let offset = (entry.shift - tape.windows()[entry.window].shifts.start()) as usize;
    chunk.start + offset..chunk.end + offset
}

impl Window {
    fn length(&self, strip: Rows) -> usize {
        strip.lanes() + (self.shifts.end() - self.shifts.start()) as usize
    }

    /// The lanes for which the table has an entry, and the bytes from the field of the first on.
    fn part_in_table<'m>(
        &self,
        memory: &'m mut [u8],
        strip: Rows,
    ) -> Result<(ops::Range<usize>, &'m mut [u8]), Setback> {
        let Column { table, entry_size, field, .. } = self.column;
        let first = strip.first_slot + self.shifts.start();
        let lane = |slot: i64| (slot - first).clamp(0, self.length(strip) as i64);
        let [start, end] = [lane(0), lane(strip.slots)];
        let [from, to] = [start, end].map(|lane| table + (first + lane).max(0) * entry_size);
        let bytes = memory.get_mut((from + field).min(to) as usize..to as usize);
        Ok((start as usize..end as usize, bytes.ok_or(Setback::Declined)?))
    }
}

impl Column {
    /// How many fields of its width an entry holds.
    fn step(self) -> usize {
        self.entry_size as usize / self.width as usize
    }
}
