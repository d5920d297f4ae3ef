//! Runs many passes of a loop at once, with vector instructions. Like the engines, it knows no grid.
//!
//! The loop goes through the *slots* of some rows, and its body reads and writes tables that have
//! an entry for each slot. A *strip* is a few of those rows, and each of its slots is a *lane*. The
//! body's IR is interpreted once for the whole strip, so each statement becomes a short loop over
//! 16-bit or 32-bit lanes, and each branch becomes a mask of the lanes that take it.
//!
//! This is speculation. Nothing is written until a strip is through, and the strip is left to the
//! ordinary loop if any lane calls, traps, leaves the loop, depends on another lane, or may outgrow
//! 32 bits. So every error and every rare event happens there, in the loop's own order.
//!
//! [`Kernel`] is a body, and [`Vectorizer`] decides how to run it. `walk` interprets it, on the
//! `values` of whole strips and on `windows` of the tables. `lanes` has the loops.

mod kernel;
mod lanes;
mod values;
mod walk;
mod windows;

pub(crate) use kernel::Kernel;

use lanes::Lane;
use values::Values;
use walk::Outcome;

/// A strip has about this many lanes, so that its values stay in the cache. The worlds of tests are
/// small, and must have several strips too.
const STRIP_LANES: i64 = if cfg!(test) { 16 } else { 3000 };
/// A loop over fewer slots than this is not worth trying.
pub(crate) const FEWEST_SLOTS: i64 = if cfg!(test) { 0 } else { 256 };
/// Nor is one whose rows are so long that a strip would take much memory.
const LONGEST_ROW: i64 = 1 << 13;
/// A loop goes through so many slots before it is first tried, since a first strip costs most.
const WARM_UP_SLOTS: i64 = if cfg!(test) { 0 } else { 6000 };
/// After each strip that does not pay, the wait doubles, up to this many slots.
const LONGEST_WAIT: i64 = if cfg!(test) { 1 } else { 1 << 24 };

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

/// Keeps the buffers of the lanes, and what each kernel's strips have come to so far.
#[derive(Default)]
pub(crate) struct Vectorizer {
    histories: Vec<History>,
    narrow: Values<i16>,
    wide: Values<i32>,
}

#[derive(Clone, Copy)]
struct History {
    needs_wide_lanes: bool,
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
        let cold = History { needs_wide_lanes: false, wait: WARM_UP_SLOTS, last_wait: 0 };
        self.histories.resize(self.histories.len().max(kernel.number + 1), cold);
        let Self { histories, narrow, wide } = self;
        let (history, mut done) = (&mut histories[kernel.number], 0);
        while done < rows.count && history.wait <= 0 {
            let count = (STRIP_LANES / rows.stride).clamp(1, rows.count - done);
            let strip = Rows { first_slot: rows.first_slot + done * rows.stride, count, ..rows };
            let outcome = match history.needs_wide_lanes {
                false => walk::run(kernel, narrow, memory, strip, inputs),
                true => walk::run(kernel, wide, memory, strip, inputs),
            };
            if let Outcome::Paid | Outcome::Wasteful = outcome {
                done += count;
            }
            match outcome {
                Outcome::Paid => history.last_wait = 0,
                Outcome::TooWide if !history.needs_wide_lanes => history.needs_wide_lanes = true,
                _ => {
                    history.wait =
                        (2 * history.last_wait).max(count * rows.stride).min(LONGEST_WAIT);
                    history.last_wait = history.wait;
                }
            }
        }
        let left = ((history.wait + rows.stride - 1) / rows.stride).clamp(0, rows.count - done);
        history.wait -= left * rows.stride;
        Progress { done, resume: done + left }
    }
}

/// The strip must be left to the ordinary loop.
struct Declined;

type Speculation<T> = Result<T, Declined>;

impl Rows {
    fn lanes(self) -> usize {
        (self.count * self.stride) as usize
    }

    /// Which lanes are slots of the loop.
    fn fill_mask<L: Lane>(self, mask: &mut [L]) {
        for row in mask.chunks_mut(self.stride as usize) {
            let (inside, padding) = row.split_at_mut(self.width as usize);
            inside.fill(L::wrap(1));
            padding.fill(L::wrap(0));
        }
    }
}
