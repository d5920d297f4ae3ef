//! Runs many passes of a loop at once, with vector instructions. Like the engines, it knows no grid.
//!
//! The loop goes through the *slots* of some rows, and its body, a [`Kernel`], reads and writes
//! tables that have an entry for each slot. A *strip* is a few of those rows, and each of its slots
//! is a *lane*. `trace` follows all the body's paths at once, and turns its branches into masks. That
//! gives a `graph` of formulas, from which `tape` makes a list of short loops over lanes of 8, 16 or 32
//! bits. `execute` runs those on a strip, and `lanes` has the loops.
//!
//! This is speculation. A tape holds only while the values that it was made for are the same, and
//! while the tables keep within bounds that rule overflow out; else another is made. Nothing is
//! written until a strip is through, and the strip is left to the ordinary loop if any lane calls,
//! traps or leaves the loop. So every error and every rare event happens there, in its own order.

mod execute;
mod graph;
mod kernel;
mod lanes;
mod tape;
mod trace;

pub(crate) use kernel::Kernel;
pub(crate) use lanes::vectorized;

use crate::ir::{Range, Width};
use execute::{Buffers, Setback};
use tape::Tape;

/// A strip has about this many lanes, so that its part of the tables stays in the cache. The worlds
/// of tests are small, and must have several strips too.
const STRIP_LANES: i64 = if cfg!(test) { 16 } else { 8192 };
/// A loop over fewer slots than this is not worth trying.
pub(crate) const FEWEST_SLOTS: i64 = if cfg!(test) { 0 } else { 256 };
/// Nor is one whose rows are so long that a strip would take much memory.
const LONGEST_ROW: i64 = 1 << 13;
/// A loop goes through so many slots before it is first tried, since a tape takes time to make.
const WARM_UP_SLOTS: i64 = if cfg!(test) { 0 } else { 12_000 };
/// After each strip that does not pay, the wait doubles, up to this many slots.
const LONGEST_WAIT: i64 = if cfg!(test) { 1 } else { 1 << 24 };
/// How many tapes may be made for one strip.
const ATTEMPTS: usize = 4;

/// The slots that a loop goes through: the first `width` of each of so many rows.
#[derive(Clone, Copy)]
pub(crate) struct Rows {
    pub first_slot: i64,
    pub count: i64,
    pub width: i64,
    pub stride: i64,
    /// How many entries each table has.
    pub slots: i64,
}

/// How far a loop has got: so many rows are `done`, and the ordinary loop must do those up to
/// `resume`.
pub(crate) struct Progress {
    pub done: i64,
    pub resume: i64,
}

/// One field of the entries of a table.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Column {
    table: i64,
    /// The size of an entry, and where the field starts in it, in bytes.
    entry_size: i64,
    field: i64,
    width: Width,
}

/// What earlier strips have shown that a kernel's tape must allow for.
struct Expectations {
    /// Bounds on the values of each column.
    bounds: Vec<(Column, Range)>,
    /// The most passes of an inner loop that lanes leave at different times.
    trips: u32,
}

/// The strip, or some of its lanes, must be left to the ordinary loop.
struct Declined;

type Speculation<T> = Result<T, Declined>;

/// Keeps each kernel's tape, and the buffers of the lanes.
#[derive(Default)]
pub(crate) struct Vectorizer {
    histories: Vec<History>,
    buffers: (Buffers<i8>, Buffers<i16>, Buffers<i32>),
}

struct History {
    tape: Option<Tape>,
    expectations: Expectations,
    /// How many more slots are left to the ordinary loop, and how many were the last time.
    wait: i64,
    last_wait: i64,
}

impl Vectorizer {
    /// Runs strips for as long as that works and pays. `inputs` are the values of the kernel's
    /// [`inputs`](Kernel::inputs), and those that it adds to are brought up to date.
    pub fn run(
        &mut self,
        kernel: &Kernel,
        memory: &mut [u8],
        rows: Rows,
        inputs: &mut [i64],
    ) -> Progress {
        if rows.stride > LONGEST_ROW || rows.width <= 0 {
            return Progress { done: 0, resume: rows.count };
        }
        self.histories.resize_with(self.histories.len().max(kernel.number + 1), History::cold);
        let mut done = 0;
        while done < rows.count && self.histories[kernel.number].wait <= 0 {
            let count = (STRIP_LANES / rows.stride).clamp(1, rows.count - done);
            let strip = Rows { first_slot: rows.first_slot + done * rows.stride, count, ..rows };
            let has_paid = self.run_strip(kernel, memory, strip, inputs);
            done += if has_paid.is_ok() { count } else { 0 };
            let history = &mut self.histories[kernel.number];
            history.wait = match has_paid {
                Ok(true) => 0,
                _ => (2 * history.last_wait).max(count * rows.stride).min(LONGEST_WAIT),
            };
            history.last_wait = history.wait;
        }
        let wait = &mut self.histories[kernel.number].wait;
        let left = ((*wait + rows.stride - 1) / rows.stride).clamp(0, rows.count - done);
        *wait -= left * rows.stride;
        Progress { done, resume: done + left }
    }

    /// Says whether that was faster than the ordinary loop would have been.
    fn run_strip(
        &mut self,
        kernel: &Kernel,
        memory: &mut [u8],
        strip: Rows,
        inputs: &mut [i64],
    ) -> Speculation<bool> {
        let History { tape, expectations, .. } = &mut self.histories[kernel.number];
        // Nothing says that the next strip will not need a new tape too, if the last did.
        let is_churning = tape.as_ref().is_some_and(|tape| tape.strips <= 1);
        let mut overhead = 0;
        for _ in 0..ATTEMPTS {
            let current = match tape.take().filter(|tape| tape.holds(memory, strip, inputs)) {
                Some(current) => tape.insert(current),
                None => {
                    let new = Tape::of(trace::trace(kernel, memory, inputs, expectations)?, strip)?;
                    overhead += if is_churning { new.cost_of_making() } else { 0 };
                    tape.insert(new)
                }
            };
            let outcome = match current.lane_size() {
                1 => self.buffers.0.execute(current, memory, strip, inputs),
                2 => self.buffers.1.execute(current, memory, strip, inputs),
                _ => self.buffers.2.execute(current, memory, strip, inputs),
            };
            match outcome {
                Ok(()) => return Ok(current.saving(strip) > overhead),
                Err(Setback::Declined) => break,
                Err(Setback::MoreTrips) => {
                    expectations.trips = expectations.trips.saturating_mul(2)
                }
                Err(Setback::OutOfBounds(bounds)) => expectations.bounds = bounds,
            }
            *tape = None;
        }
        Err(Declined)
    }
}

impl History {
    fn cold() -> Self {
        let expectations = Expectations { bounds: Vec::new(), trips: 2 };
        Self { tape: None, expectations, wait: WARM_UP_SLOTS, last_wait: 0 }
    }
}

impl Rows {
    fn lanes(self) -> usize {
        (self.count * self.stride) as usize
    }
}

/// Loads what the IR would, if the address is in memory.
fn load(memory: &[u8], at: i64, width: Width) -> Option<i64> {
    let (mut word, size) = ([0; size_of::<i64>()], width as usize);
    word[..size].copy_from_slice(memory.get(usize::try_from(at).ok()?..)?.get(..size)?);
    Some(i64::from_le_bytes(word))
}
