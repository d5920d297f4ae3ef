//! Finds over which stretch of a sheet each slot matters, and how busy it is there.
//!
//! One walk backward is enough, since the bytecode is structured: whatever is wanted after going
//! round a loop again is wanted at its head, and so is kept through the whole loop.

use std::ops::Range;

use crate::engine::vm::bytecode::{Code, Instruction, Pc};
use crate::engine::vm::registers::Slot;

/// A function whose sets of live slots would take more words than this is left to the other engines.
const MAX_WORDS: usize = 1 << 20;

/// Counts from the start of the sheet. An instruction reads at one moment and writes at the next.
pub(super) type Moment = u32;

pub(super) fn reading(index: usize) -> Moment {
    2 * index as Moment
}

#[derive(Clone, Copy)]
pub(super) struct Lifetime {
    pub first: Moment,
    pub last: Moment,
    /// What a register would save, going by how deep in loops each use is.
    pub worth: u32,
    is_written: bool,
}

pub(super) struct Lifetimes {
    /// One for each of the function's own slots.
    pub all: Vec<Lifetime>,
    pub first_slot: u32,
    /// When services are called, in order.
    pub services: Vec<Moment>,
    pub end: Moment,
}

impl Lifetimes {
    /// Takes the instructions from the start of the span to the end of its function.
    pub fn of(
        rest: &[Instruction],
        span: &Range<Pc>,
        own: &Range<u32>,
        code: &Code,
    ) -> Option<Self> {
        let index_of = |pc: Pc| (pc - span.start) as usize;
        let own_index = |slot: Slot| own.contains(&slot.0).then(|| (slot.0 - own.start) as usize);
        let unused = Lifetime { first: Moment::MAX, last: 0, worth: 0, is_written: false };
        let mut this = Self {
            all: vec![unused; own.len()],
            first_slot: own.start,
            services: Vec::new(),
            end: reading(span.len()),
        };

        let width = own.len().div_ceil(64);
        let mut set_at = vec![None; rest.len() + 1];
        let mut words = 0;
        for target in rest.iter().filter_map(|instruction| instruction.jumps_to()) {
            set_at[index_of(target)].get_or_insert_with(|| {
                words += width;
                words - width
            });
        }
        let mut sets = (words <= MAX_WORDS).then(|| vec![0u64; words])?;
        let mut live = vec![0u64; width];
        // The loops around this point, each as its head and its end.
        let mut loops: Vec<(usize, usize)> = Vec::new();

        for (index, &instruction) in rest.iter().enumerate().rev() {
            let (inside, now) = (index < span.len(), reading(index));
            if inside
                && let Some(head) =
                    instruction.repeats().and_then(|head| head.checked_sub(span.start))
                && loops.iter().all(|open| open.0 != head as usize)
            {
                loops.push((head as usize, index));
            }
            if !instruction.falls_through() {
                live.fill(0);
            }
            if let Some(target) = instruction.jumps_to() {
                let wanted = &sets[set_at[index_of(target)]?..][..width];
                live.iter_mut().zip(wanted).for_each(|(bits, more)| *bits |= more);
                if inside && target >= span.end {
                    this.keep_all(wanted, now, now);
                }
            }
            let worth = 1 << (2 * loops.len().min(8));
            instruction.each_write(code, |slot| {
                let Some(slot) = own_index(slot) else { return };
                live[slot / 64] &= !(1 << (slot % 64));
                if inside {
                    this.all[slot].is_written = true;
                    this.all[slot].note(now + 1, 2 * worth);
                }
            });
            instruction.each_read(code, |slot| {
                let Some(slot) = own_index(slot) else { return };
                live[slot / 64] |= 1 << (slot % 64);
                if inside {
                    this.all[slot].note(now, worth);
                }
            });
            if inside && matches!(instruction, Instruction::Host(..)) {
                this.services.push(now);
            }
            if let Some(set) = set_at[index] {
                sets[set..][..width].copy_from_slice(&live);
            }
            if let Some((_, end)) = loops.pop_if(|open| open.0 == index) {
                this.keep_all(&live, now, reading(end) + 1);
            }
        }
        this.keep_all(&live, 0, 0);
        this.services.reverse();
        Some(this)
    }

    pub fn is_written(&self, slot: Slot) -> bool {
        self.all[(slot.0 - self.first_slot) as usize].is_written
    }

    fn keep_all(&mut self, set: &[u64], first: Moment, last: Moment) {
        for (word, mut bits) in set.iter().copied().enumerate() {
            while bits != 0 {
                let lifetime = &mut self.all[word * 64 + bits.trailing_zeros() as usize];
                lifetime.note(first, 0);
                lifetime.note(last, 0);
                bits &= bits - 1;
            }
        }
    }
}

impl Lifetime {
    fn note(&mut self, moment: Moment, worth: u32) {
        self.first = self.first.min(moment);
        self.last = self.last.max(moment);
        self.worth = self.worth.saturating_add(worth);
    }
}
