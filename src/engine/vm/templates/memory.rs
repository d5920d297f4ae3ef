//! The templates that load and store. Each checks its address first.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::compile::{Compiler, asm};
use super::frame::ADDRESS_LIMIT;
use super::regalloc::{MachineReg, RAX, RCX, RDX};
use crate::engine::vm::bytecode::MemOperand;
use crate::engine::vm::registers::VmReg;
use crate::ir::Width;

/// An address that is known to be in memory.
enum Address {
    /// A constant that was checked at compile time.
    Fixed(i32),
    /// The value of `rdx`, which has just been checked.
    InRdx,
}

/// An instruction that has an [`Address`] between these two runs of tokens.
macro_rules! at {
    ($compiler:expr, $address:expr; [$($before:tt)*] [$($after:tt)*]) => {
        match $address {
            Address::Fixed(offset) => asm!($compiler; $($before)* [memory + offset] $($after)*),
            Address::InRdx => asm!($compiler; $($before)* [memory + rdx] $($after)*),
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
        let register = self.in_register(from, RAX);
        match width {
            Width::U8 => at!(self, address; [mov] [, Rb(register)]),
            Width::U32 => at!(self, address; [mov] [, Rd(register)]),
            Width::I64 => at!(self, address; [mov] [, Rq(register)]),
        }
    }

    fn address(&mut self, MemOperand { base, index, offset }: MemOperand, width: Width) -> Address {
        let scaled = |index: i64| index.wrapping_mul(width as i64).wrapping_add(offset.into());
        match (self.allocation.constant(base), self.allocation.constant(index)) {
            (Some(base), Some(index)) => return self.fixed(base.wrapping_add(scaled(index))),
            (Some(base), None) => self.displace(index, width, base.wrapping_add(offset.into())),
            (None, Some(index)) => self.displace(base, Width::U8, scaled(index)),
            (None, None) => {
                let (base, index) = (self.in_register(base, RAX), self.in_register(index, RCX));
                self.sum(base, index, width, offset);
            }
        }
        self.check_address();
        Address::InRdx
    }

    fn fixed(&mut self, address: i64) -> Address {
        match address.try_into() {
            Ok(offset) if (address as u64) < self.environment.address_limit => {
                Address::Fixed(offset)
            }
            _ => {
                asm!(self; mov rdx, QWORD address);
                self.check_address();
                Address::InRdx
            }
        }
    }

    /// Ends the run unless the address in `rdx` is in memory.
    fn check_address(&mut self) {
        asm!(self; cmp rdx, [rsp + ADDRESS_LIMIT]; jae =>self.outside_memory);
    }

    /// Puts `index * scale + constant` in `rdx`.
    fn displace(&mut self, index: VmReg, scale: Width, constant: i64) {
        let index = self.in_register(index, RCX);
        match (i32::try_from(constant), scale) {
            (Ok(offset), Width::U8) => asm!(self; lea rdx, [Rq(index) + offset]),
            (Ok(offset), Width::U32) => asm!(self; lea rdx, [Rq(index) * 4 + offset]),
            (Ok(offset), Width::I64) => asm!(self; lea rdx, [Rq(index) * 8 + offset]),
            (Err(_), _) => {
                asm!(self; mov rdx, QWORD constant);
                self.sum(RDX, index, scale, 0);
            }
        }
    }

    /// Puts `base + index * scale + offset` in `rdx`.
    fn sum(&mut self, base: MachineReg, index: MachineReg, scale: Width, offset: i32) {
        match scale {
            Width::U8 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 1 + offset]),
            Width::U32 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 4 + offset]),
            Width::I64 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 8 + offset]),
        }
    }
}
