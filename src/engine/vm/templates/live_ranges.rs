//! Finds the interval of a code block in which each VM register is live, and weighs its uses.
//!
//! The bytecode is structured, so one backward pass is enough: whatever is live across a back edge
//! is live at the loop's head, and its range is extended over the whole loop.

use std::ops::Range;

use crate::engine::vm::bytecode::{Code, Instruction, Pc};
use crate::engine::vm::registers::VmReg;

/// A function whose live sets would take more words than this is left to the other tiers.
const MAX_LIVE_SET_WORDS: usize = 1 << 20;
const WORD_BITS: usize = u64::BITS as usize;

/// A use inside a loop weighs this many times as much as one just outside it.
const LOOP_WEIGHT: u32 = 4;
/// Loops that are nested deeper than this add no more weight.
const MAX_WEIGHTED_DEPTH: usize = 8;
/// A write weighs this many times as much as a read.
const WRITE_WEIGHT: u32 = 2;

/// A point in the block. Each instruction has two: it reads at the first and writes at the second.
pub(super) type Position = u32;

/// The position at which the block's instruction of this index reads.
pub(super) fn read_position(index: usize) -> Position {
    2 * index as Position
}

/// An interval without holes. Both ends are included.
#[derive(Clone, Copy)]
pub(super) struct LiveRange {
    pub first: Position,
    pub last: Position,
    /// The sum of the weights of its reads and writes.
    pub use_weight: u32,
    is_written: bool,
}

pub(super) struct LiveRanges {
    /// One for each of the function's own registers.
    pub ranges: Vec<LiveRange>,
    /// The position after the block's last.
    pub end: Position,
    own_registers: Range<u32>,
    /// Where services are called, in order.
    service_calls: Vec<Position>,
}

impl LiveRanges {
    /// `rest` has the instructions from the start of the span to the end of its function, since
    /// what follows the span decides what is live at its exits.
    pub fn of(
        rest: &[Instruction],
        span: &Range<Pc>,
        own: &Range<u32>,
        code: &Code,
    ) -> Option<Self> {
        let index_of = |pc: Pc| (pc - span.start) as usize;
        let unused = LiveRange { first: Position::MAX, last: 0, use_weight: 0, is_written: false };
        let mut this = Self {
            ranges: vec![unused; own.len()],
            end: read_position(span.len()),
            own_registers: own.clone(),
            service_calls: Vec::new(),
        };

        // Each target of a forward jump has a bit set in `live_in`, which starts at `set_at[target]`.
        let set_words = own.len().div_ceil(WORD_BITS);
        let mut set_at = vec![None; rest.len() + 1];
        let mut words = 0;
        for target in rest.iter().filter_map(|instruction| instruction.forward_target()) {
            set_at[index_of(target)].get_or_insert_with(|| {
                words += set_words;
                words - set_words
            });
        }
        let mut live_in = (words <= MAX_LIVE_SET_WORDS).then(|| vec![0u64; words])?;
        let mut live = vec![0u64; set_words];
        // The loops around this point, each as the indices of its head and its last back edge.
        let mut loops: Vec<(usize, usize)> = Vec::new();

        for (index, &instruction) in rest.iter().enumerate().rev() {
            let (inside, position) = (index < span.len(), read_position(index));
            if inside
                && let Some(head) =
                    instruction.backward_target().and_then(|head| head.checked_sub(span.start))
                && loops.iter().all(|open| open.0 != head as usize)
            {
                loops.push((head as usize, index));
            }
            if !instruction.falls_through() {
                live.fill(0);
            }
            if let Some(target) = instruction.forward_target() {
                let at_target = &live_in[set_at[index_of(target)]?..][..set_words];
                live.iter_mut().zip(at_target).for_each(|(bits, more)| *bits |= more);
                if inside && target >= span.end {
                    this.extend_all(at_target, position, position);
                }
            }
            let weight = LOOP_WEIGHT.pow(loops.len().min(MAX_WEIGHTED_DEPTH) as u32);
            instruction.each_write(code, |reg| {
                let Some(reg) = this.index(reg) else { return };
                live[reg / WORD_BITS] &= !(1 << (reg % WORD_BITS));
                if inside {
                    this.ranges[reg].is_written = true;
                    this.ranges[reg].add_use(position + 1, WRITE_WEIGHT * weight);
                }
            });
            instruction.each_read(code, |reg| {
                let Some(reg) = this.index(reg) else { return };
                live[reg / WORD_BITS] |= 1 << (reg % WORD_BITS);
                if inside {
                    this.ranges[reg].add_use(position, weight);
                }
            });
            if inside && matches!(instruction, Instruction::CallService(..)) {
                this.service_calls.push(position);
            }
            if let Some(set) = set_at[index] {
                live_in[set..][..set_words].copy_from_slice(&live);
            }
            if let Some((_, back_edge)) = loops.pop_if(|open| open.0 == index) {
                this.extend_all(&live, position, read_position(back_edge) + 1);
            }
        }
        this.extend_all(&live, 0, 0);
        this.service_calls.reverse();
        Some(this)
    }

    /// The index in `ranges` of one of the function's own registers.
    pub fn index(&self, reg: VmReg) -> Option<usize> {
        self.own_registers.contains(&reg.0).then(|| (reg.0 - self.own_registers.start) as usize)
    }

    pub fn register(&self, index: usize) -> VmReg {
        VmReg(self.own_registers.start + index as u32)
    }

    pub fn is_written(&self, reg: VmReg) -> bool {
        self.index(reg).is_some_and(|index| self.ranges[index].is_written)
    }

    pub fn spans_service_call(&self, range: LiveRange) -> bool {
        let next = self.service_calls.partition_point(|&call| call < range.first);
        self.service_calls.get(next).is_some_and(|&call| call < range.last)
    }

    /// Extends the range of each register in the bit set to cover `first..=last`.
    fn extend_all(&mut self, set: &[u64], first: Position, last: Position) {
        for (word, mut bits) in set.iter().copied().enumerate() {
            while bits != 0 {
                self.ranges[word * WORD_BITS + bits.trailing_zeros() as usize].extend(first, last);
                bits &= bits - 1;
            }
        }
    }
}

impl LiveRange {
    fn add_use(&mut self, position: Position, weight: u32) {
        self.extend(position, position);
        self.use_weight = self.use_weight.saturating_add(weight);
    }

    fn extend(&mut self, first: Position, last: Position) {
        self.first = self.first.min(first);
        self.last = self.last.max(last);
    }
}
