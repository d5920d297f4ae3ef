//! Finds the interval of a code block in which each VM register is live, and weighs its uses.
//!
//! The bytecode is structured, so one backward pass is enough: whatever is live across a back edge
//! is live at the loop's head, and its range is extended over the whole loop.

use std::ops::Range;

use crate::engine::vm::bytecode::{BytecodeFunction, Code, Instruction, Pc};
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
    /// `instructions` are those of the span, as they were translated.
    pub fn of(
        instructions: &[Instruction],
        span: &Range<Pc>,
        function: &BytecodeFunction,
        code: &Code,
    ) -> Option<Self> {
        let own = &function.own_registers;
        let index_of = |pc: Pc| (pc - span.start) as usize;
        let unused = LiveRange { first: Position::MAX, last: 0, use_weight: 0, is_written: false };
        let mut this = Self {
            ranges: vec![unused; own.len()],
            end: read_position(span.len()),
            own_registers: own.clone(),
            service_calls: Vec::new(),
        };

        // `live_in` holds one set of registers for each target of a forward jump, starting at
        // `set_at[target]`.
        let set_words = own.len().div_ceil(WORD_BITS);
        let mut set_at = vec![None; span.len()];
        let mut words = 0;
        let targets = instructions.iter().filter_map(|instruction| instruction.forward_target());
        for target in targets.filter(|target| span.contains(target)) {
            set_at[index_of(target)].get_or_insert_with(|| {
                words += set_words;
                words - set_words
            });
        }
        let mut live_in = (words <= MAX_LIVE_SET_WORDS).then(|| vec![0u64; words])?;
        let mut live = vec![0u64; set_words];
        let live_out = this.live_out(instructions, span.end, function, code);
        // The loops around this point, each as the indices of its head and its last back edge.
        let mut loops: Vec<(usize, usize)> = Vec::new();
        let mut weight = 1;

        for (index, &instruction) in instructions.iter().enumerate().rev() {
            let position = read_position(index);
            if let Some(head) =
                instruction.backward_target().and_then(|head| head.checked_sub(span.start))
                && loops.iter().all(|open| open.0 != head as usize)
            {
                loops.push((head as usize, index));
                weight = use_weight(loops.len());
            }
            if !instruction.falls_through() {
                live.fill(0);
            }
            match instruction.forward_target() {
                None => {}
                Some(target) if target < span.end => {
                    let at_target = &live_in[set_at[index_of(target)]?..][..set_words];
                    live.iter_mut().zip(at_target).for_each(|(bits, more)| *bits |= more);
                }
                Some(target) if target < function.cold_start => {
                    live_out.iter().for_each(|&reg| this.keep_for_exit(reg, position, &mut live));
                }
                Some(cold_arm) => {
                    for reg in this.cold_arm_inputs(cold_arm..function.end, code) {
                        this.keep_for_exit(reg, position, &mut live);
                    }
                }
            }
            instruction.each_write(code, |reg| {
                let Some(reg) = this.index(reg) else { return };
                live[reg / WORD_BITS] &= !(1 << (reg % WORD_BITS));
                this.ranges[reg].add_use(position + 1, WRITE_WEIGHT * weight);
            });
            instruction.each_read(code, |reg| {
                let Some(reg) = this.index(reg) else { return };
                live[reg / WORD_BITS] |= 1 << (reg % WORD_BITS);
                this.ranges[reg].add_use(position, weight);
            });
            if matches!(instruction, Instruction::CallService(..)) {
                this.service_calls.push(position);
            }
            if let Some(set) = set_at[index] {
                live_in[set..][..set_words].copy_from_slice(&live);
            }
            if let Some((_, back_edge)) = loops.pop_if(|open| open.0 == index) {
                this.extend_all(&live, position, read_position(back_edge) + 1);
                weight = use_weight(loops.len());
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

    /// Marks the registers that the instructions write, and gives those of them that are read
    /// further on in the function. The VM's copy of any other register is never out of date.
    fn live_out(
        &mut self,
        instructions: &[Instruction],
        end: Pc,
        function: &BytecodeFunction,
        code: &Code,
    ) -> Vec<usize> {
        let mut live_out = Vec::new();
        for instruction in instructions {
            instruction.each_write(code, |reg| {
                if let Some(reg) = self.index(reg)
                    && !std::mem::replace(&mut self.ranges[reg].is_written, true)
                    && function.last_reads[reg] >= end
                {
                    live_out.push(reg);
                }
            });
        }
        live_out
    }

    /// The registers that the first cold arm in `rest` reads before it writes them. An unreachable
    /// jump to the end of the function finds no arm there.
    fn cold_arm_inputs(&self, rest: Range<Pc>, code: &Code) -> Vec<usize> {
        let rest = &code.instructions[rest.start as usize..rest.end as usize];
        let arm = rest.split_inclusive(|it| !it.falls_through()).next().unwrap_or_default();
        let mut inputs = Vec::new();
        for instruction in arm.iter().rev() {
            instruction.each_write(code, |reg| inputs.retain(|&it| Some(it) != self.index(reg)));
            instruction.each_read(code, |reg| inputs.extend(self.index(reg)));
        }
        inputs
    }

    /// Makes a register live at a jump out of the block.
    fn keep_for_exit(&mut self, reg: usize, position: Position, live: &mut [u64]) {
        live[reg / WORD_BITS] |= 1 << (reg % WORD_BITS);
        self.ranges[reg].extend(position, position);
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

/// The weight of a read that is inside so many loops.
fn use_weight(depth: usize) -> u32 {
    LOOP_WEIGHT.pow(depth.min(MAX_WEIGHTED_DEPTH) as u32)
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
