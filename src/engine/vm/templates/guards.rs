//! Bounds-check elimination: proves that an address is in memory from the ranges of its registers.
//!
//! Memory never shrinks, so whatever is below the limit at compile time stays below it. A *guard*
//! compares a register with constant bounds that keep an address in memory with room to spare. The
//! range that it proves then covers later accesses too. A guard is speculative: if it fails, the VM
//! runs the instruction with its own exact check, and the block is compiled again without it.

use std::ops::Range;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::ExitKind;
use super::compile::{Compiler, asm};
use super::regalloc::{Location, MachineReg};
use crate::engine::vm::bytecode::{Instruction, MemOperand};
use crate::engine::vm::registers::VmReg;
use crate::ir::Width;

/// An index is expected to be below the limit divided by this. Such an index is safe in any table
/// of words that starts in the lower half of memory, so one guard serves all those tables.
const INDEX_FRACTION: i64 = 16;
/// A pointer is expected to leave the limit divided by this free above it, for other offsets.
const MARGIN_FRACTION: i64 = 64;
/// A table is expected to start no lower than this, which leaves room for small negative offsets.
const LOWEST_TABLE: i64 = 64;

/// Guarding both a table and an index pays only if so many more accesses use the same two.
const MIN_REUSES: usize = 2;
/// How many instructions ahead to look for those accesses.
const LOOKAHEAD: usize = 48;

/// Each method that proves something may emit guards, which overwrite `rdx`. It is given the
/// machine registers that hold its VM registers, and says whether the proof has succeeded.
impl Compiler<'_> {
    /// Proves that `pointer + offset` is in memory.
    pub fn prove_field(&mut self, pointer: (VmReg, MachineReg), offset: i32) -> bool {
        let (limit, offset) = (self.environment.address_limit, i64::from(offset));
        let safe = self.safe_indices(offset..offset + 1, Width::U8);
        self.prove_within(pointer, safe, 0..limit - limit / MARGIN_FRACTION)
    }

    /// Proves that `start + index * scale` is in memory, for every start in the range.
    pub fn prove_index(
        &mut self,
        starts: Range<i64>,
        index: (VmReg, MachineReg),
        scale: Width,
    ) -> bool {
        let safe = self.safe_indices(starts, scale);
        self.prove_within(index, safe, 0..self.environment.address_limit / INDEX_FRACTION)
    }

    /// Proves that an address with a variable base and index is in memory, where that is cheaper
    /// than checking it.
    pub fn prove_element(
        &mut self,
        at: MemOperand,
        [base, index]: [MachineReg; 2],
        scale: Width,
    ) -> bool {
        let limit = self.environment.address_limit;
        let tables = LOWEST_TABLE..limit / 2 - limit / MARGIN_FRACTION;
        let is_table = self.is_known_within(at.base, &tables)
            || self.is_reused(at) && self.guard((at.base, base), tables.clone());
        let offset = i64::from(at.offset);
        is_table
            && self.prove_index(
                tables.start + offset..tables.end + offset,
                (at.index, index),
                scale,
            )
    }

    /// Forgets the range of the register that an instruction has written, unless the instruction
    /// adds a constant to a register of known range.
    pub fn update_value_ranges(&mut self, instruction: Instruction) {
        let sum = match instruction {
            Instruction::Copy(_, from) => self.value_ranges.of(from),
            Instruction::Add(_, a, b) => {
                self.range_of_sum(a, b, 1).or_else(|| self.range_of_sum(b, a, 1))
            }
            Instruction::Sub(_, a, b) => self.range_of_sum(a, b, -1),
            _ => None,
        };
        instruction.each_write(self.code, |to| match &sum {
            Some(range) => self.value_ranges.learn(to, range.clone(), self.pc),
            None => self.value_ranges.forget(to),
        });
    }

    /// The range of `reg + sign * constant`.
    fn range_of_sum(&self, reg: VmReg, constant: VmReg, sign: i64) -> Option<Range<i64>> {
        let range = self.value_ranges.of(reg)?;
        let Location::Immediate(constant) = self.allocation.location(constant) else { return None };
        let step = sign * i64::from(constant);
        Some(range.start.checked_add(step)?..range.end.checked_add(step)?)
    }

    /// The values of `x` for which `start + x * scale` is in memory, for every start in the range.
    fn safe_indices(&self, starts: Range<i64>, scale: Width) -> Range<i64> {
        let (last_address, last_start) = (self.environment.address_limit - 1, starts.end - 1);
        let last = (last_address - last_start).div_euclid(scale as i64);
        -starts.start.div_euclid(scale as i64)..last + 1
    }

    /// If the register is not yet known to be in `safe`, guards that it is in `expected` as well.
    fn prove_within(
        &mut self,
        value: (VmReg, MachineReg),
        safe: Range<i64>,
        expected: Range<i64>,
    ) -> bool {
        self.is_known_within(value.0, &safe)
            || self.guard(value, expected.start.max(safe.start)..expected.end.min(safe.end))
    }

    fn is_known_within(&self, reg: VmReg, range: &Range<i64>) -> bool {
        let known = self.value_ranges.of(reg);
        known.is_some_and(|known| range.start <= known.start && known.end <= range.end)
    }

    /// Leaves the block unless the register is in the range, or in as much of it as an
    /// instruction's immediates can express. It emits nothing if this instruction's guard has
    /// failed before.
    fn guard(&mut self, (reg, register): (VmReg, MachineReg), range: Range<i64>) -> bool {
        let range = range.start..range.end.min(i32::MAX.into());
        if range.start < 0 || range.is_empty() || self.environment.failed_guards.contains(&self.pc)
        {
            return false;
        }
        let (start, length) = (range.start as i32, (range.end - range.start) as i32);
        let failed = self.side_exit(self.pc, ExitKind::FailedGuard);
        if start == 0 {
            asm!(self; cmp Rq(register), length; jae =>failed);
        } else {
            asm!(self; lea rdx, [Rq(register) + (-start)]; cmp rdx, length; jae =>failed);
        }
        self.value_ranges.learn(reg, range, self.pc);
        true
    }

    fn is_reused(&self, at: MemOperand) -> bool {
        let rest = &self.code.instructions[self.pc as usize + 1..self.span.end as usize];
        let accesses = rest.iter().take(LOOKAHEAD).filter_map(|it| it.memory_operand());
        accesses.filter(|it| it.base == at.base && it.index == at.index).count() >= MIN_REUSES
    }
}
