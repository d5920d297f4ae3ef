//! The templates that load and store, and the proofs that their addresses are in memory.
//!
//! Memory never shrinks, so whatever is below the limit at compile time stays below it. There are
//! three kinds of address:
//!
//! - A constant is checked at compile time.
//! - One register plus a constant gets a speculative *guard*: a comparison of the register with a
//!   bound that keeps the address in memory with room to spare. That proves a range for the
//!   register, which covers later accesses too. If a guard fails, the VM runs the instruction, with
//!   its exact check, and the block is compiled again.
//! - Any other address is computed, and compared with the limit as it is at that moment.

use std::ops::RangeInclusive;

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::ExitKind;
use super::compile::{Compiler, asm};
use super::frame::ADDRESS_LIMIT;
use super::regalloc::{Location, MachineReg, RAX, RCX, RDX};
use crate::engine::vm::bytecode::MemOperand;
use crate::engine::vm::registers::VmReg;
use crate::ir::Width;

/// A guard admits an index that is below the limit divided by this. Such an index is safe in any
/// table of words that starts in the lower half of memory, so one guard serves all the tables.
const INDEX_FRACTION: i64 = 16;
/// A guard on a pointer leaves out the limit divided by this, to make room for other offsets.
const POINTER_MARGIN_FRACTION: i64 = 64;

/// An offset from the base of memory, which is known to be below the limit.
#[derive(Clone, Copy)]
enum Address {
    Fixed(i32),
    /// `register * scale + displacement`.
    Scaled(MachineReg, Width, i32),
}

/// An instruction that has an [`Address`] between these two runs of tokens.
macro_rules! at {
    ($compiler:expr, $address:expr; [$($before:tt)*] [$($after:tt)*]) => {
        match $address {
            Address::Fixed(offset) => asm!($compiler; $($before)* [memory + offset] $($after)*),
            Address::Scaled(index, Width::U8, offset) => {
                asm!($compiler; $($before)* [memory + Rq(index) * 1 + offset] $($after)*)
            }
            Address::Scaled(index, Width::U32, offset) => {
                asm!($compiler; $($before)* [memory + Rq(index) * 4 + offset] $($after)*)
            }
            Address::Scaled(index, Width::I64, offset) => {
                asm!($compiler; $($before)* [memory + Rq(index) * 8 + offset] $($after)*)
            }
        }
    };
}

impl Compiler<'_> {
    pub fn load(&mut self, to: VmReg, at: MemOperand, width: Width) {
        let address = self.address(at, width);
        self.load_from(to, address, width);
    }

    pub fn load_fixed(&mut self, to: VmReg, address: u32) {
        let address = self.fixed(address.into());
        self.load_from(to, address, Width::I64);
    }

    pub fn store(&mut self, from: VmReg, at: MemOperand, width: Width) {
        let address = self.address(at, width);
        self.store_at(from, address, width);
    }

    pub fn store_fixed(&mut self, from: VmReg, address: u32) {
        let address = self.fixed(address.into());
        self.store_at(from, address, Width::I64);
    }

    fn load_from(&mut self, to: VmReg, address: Address, width: Width) {
        let register = self.result_register(to);
        match width {
            Width::U8 => at!(self, address; [movzx Rd(register), BYTE] []),
            Width::U32 => at!(self, address; [mov Rd(register),] []),
            Width::I64 => at!(self, address; [mov Rq(register),] []),
        }
        self.write_result(to, register);
    }

    fn store_at(&mut self, from: VmReg, address: Address, width: Width) {
        if let Location::Immediate(value) = self.allocation.location(from) {
            return match width {
                Width::U8 => at!(self, address; [mov BYTE] [, value as i8]),
                Width::U32 => at!(self, address; [mov DWORD] [, value]),
                Width::I64 => at!(self, address; [mov QWORD] [, value]),
            };
        }
        let register = self.in_register(from, RAX);
        match width {
            Width::U8 => at!(self, address; [mov] [, Rb(register)]),
            Width::U32 => at!(self, address; [mov] [, Rd(register)]),
            Width::I64 => at!(self, address; [mov] [, Rq(register)]),
        }
    }

    /// The result does not depend on `rax`, which is left for the value.
    fn address(&mut self, MemOperand { base, index, offset }: MemOperand, width: Width) -> Address {
        let limit = self.environment.address_limit;
        let scaled = |index: i64| index.wrapping_mul(width as i64).wrapping_add(offset.into());
        match (self.allocation.constant(base), self.allocation.constant(index)) {
            (Some(base), Some(index)) => self.fixed(base.wrapping_add(scaled(index))),
            (Some(table), None) => self.displaced(
                index,
                width,
                table.wrapping_add(offset.into()),
                limit / INDEX_FRACTION,
            ),
            (None, Some(index)) => self.displaced(
                base,
                Width::U8,
                scaled(index),
                limit - limit / POINTER_MARGIN_FRACTION,
            ),
            (None, None) => {
                let (base, index) = (self.in_register(base, RAX), self.in_register(index, RCX));
                self.checked_sum(base, index, width, offset)
            }
        }
    }

    fn fixed(&mut self, address: i64) -> Address {
        match address.try_into() {
            Ok(offset) if (0..self.environment.address_limit).contains(&address) => {
                Address::Fixed(offset)
            }
            _ => {
                asm!(self; mov rdx, QWORD address);
                self.check_rdx()
            }
        }
    }

    /// The address `reg * scale + constant`. The register is expected to be in `0..expected_end`.
    fn displaced(&mut self, reg: VmReg, scale: Width, constant: i64, expected_end: i64) -> Address {
        let register = self.in_register(reg, RCX);
        if let Ok(displacement) = i32::try_from(constant) {
            let safe = self.safe_range(scale, displacement);
            let is_safe = |known: RangeInclusive<_>| {
                safe.contains(known.start()) && safe.contains(known.end())
            };
            let address = Address::Scaled(register, scale, displacement);
            if self.value_ranges.of(reg).is_some_and(is_safe) {
                return address;
            }
            let end = expected_end.min(safe.end() + 1).min(i32::MAX.into());
            if end > 0 && safe.contains(&0) && !self.environment.failed_guards.contains(&self.pc) {
                let failed = self.side_exit(self.pc, ExitKind::FailedGuard);
                asm!(self; cmp Rq(register), end as i32; jae =>failed);
                self.value_ranges.learn(reg, 0..=end - 1, self.pc);
                return address;
            }
        }
        asm!(self; mov rdx, QWORD constant);
        self.checked_sum(RDX, register, scale, 0)
    }

    /// The values of `x` for which `x * scale + displacement` is in memory.
    fn safe_range(&self, scale: Width, displacement: i32) -> RangeInclusive<i64> {
        let (scale, displacement) = (scale as i64, i64::from(displacement));
        let last_address = self.environment.address_limit - 1;
        -displacement.div_euclid(scale)..=(last_address - displacement).div_euclid(scale)
    }

    /// Computes `base + index * scale + offset`, and checks it.
    fn checked_sum(
        &mut self,
        base: MachineReg,
        index: MachineReg,
        scale: Width,
        offset: i32,
    ) -> Address {
        match scale {
            Width::U8 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 1 + offset]),
            Width::U32 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 4 + offset]),
            Width::I64 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 8 + offset]),
        }
        self.check_rdx()
    }

    /// Ends the run unless the address in `rdx` is in memory.
    fn check_rdx(&mut self) -> Address {
        asm!(self; cmp rdx, [rsp + ADDRESS_LIMIT]; jae =>self.outside_memory);
        Address::Scaled(RDX, Width::U8, 0)
    }
}
