//! The templates that load and store.
//!
//! A constant address is checked at compile time. Any other is proved to be in memory by `guards`,
//! or else is compared with the limit as it is at that moment.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::compile::{Compiler, asm};
use super::frame::ADDRESS_LIMIT;
use super::regalloc::{Location, MachineReg, RAX, RCX, RDX};
use crate::engine::vm::bytecode::MemOperand;
use crate::engine::vm::registers::VmReg;
use crate::ir::Width;

/// An offset from the base of memory, which is known to be below the limit.
#[derive(Clone, Copy)]
enum Address {
    Fixed(i32),
    /// `register * scale + displacement`.
    Scaled(MachineReg, Width, i32),
}

impl Address {
    const IN_RDX: Self = Self::Scaled(RDX, Width::U8, 0);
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
    fn address(&mut self, at: MemOperand, width: Width) -> Address {
        let offset = i64::from(at.offset);
        let scaled = |index: i64| index.wrapping_mul(width as i64).wrapping_add(offset);
        match (self.allocation.constant(at.base), self.allocation.constant(at.index)) {
            (Some(base), Some(index)) => self.fixed(base.wrapping_add(scaled(index))),
            (Some(table), None) => {
                let (start, index) = (table.wrapping_add(offset), self.in_register(at.index, RCX));
                match i32::try_from(start) {
                    Ok(small) if self.prove_index(start..start + 1, (at.index, index), width) => {
                        Address::Scaled(index, width, small)
                    }
                    _ => self.checked_sum(start, index, width),
                }
            }
            (None, Some(index)) => {
                let (field, pointer) = (scaled(index), self.in_register(at.base, RCX));
                match i32::try_from(field) {
                    Ok(small) if self.prove_field((at.base, pointer), small) => {
                        Address::Scaled(pointer, Width::U8, small)
                    }
                    _ => self.checked_sum(field, pointer, Width::U8),
                }
            }
            (None, None) => {
                let (base, index) =
                    (self.in_register(at.base, RAX), self.in_register(at.index, RCX));
                let is_proved = self.prove_element(at, [base, index], width);
                self.sum(base, index, width, at.offset);
                if is_proved { Address::IN_RDX } else { self.check_rdx() }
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

    /// Computes `constant + index * scale`, and checks it.
    fn checked_sum(&mut self, constant: i64, index: MachineReg, scale: Width) -> Address {
        asm!(self; mov rdx, QWORD constant);
        self.sum(RDX, index, scale, 0);
        self.check_rdx()
    }

    /// Puts `base + index * scale + offset` in `rdx`.
    fn sum(&mut self, base: MachineReg, index: MachineReg, scale: Width, offset: i32) {
        match scale {
            Width::U8 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 1 + offset]),
            Width::U32 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 4 + offset]),
            Width::I64 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 8 + offset]),
        }
    }

    /// Ends the run unless the address in `rdx` is in memory.
    fn check_rdx(&mut self) -> Address {
        asm!(self; cmp rdx, [rsp + ADDRESS_LIMIT]; jae =>self.outside_memory);
        Address::IN_RDX
    }
}
