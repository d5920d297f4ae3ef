//! The templates that load and store. Each checks its address first.

use dynasmrt::DynasmApi;

use super::homes::Register;
use super::paste::{Paster, RAX, RCX, RDX, asm};
use crate::engine::vm::bytecode::Place;
use crate::engine::vm::registers::Slot;
use crate::ir::Width;

/// An address that is known to be in memory.
enum Address {
    Fixed(i32),
    InRdx,
}

/// An instruction that has an [`Address`] between these two runs of tokens.
macro_rules! at {
    ($paster:expr, $address:expr; [$($before:tt)*] [$($after:tt)*]) => {
        match $address {
            Address::Fixed(offset) => asm!($paster; $($before)* [memory + offset] $($after)*),
            Address::InRdx => asm!($paster; $($before)* [memory + rdx] $($after)*),
        }
    };
}

impl Paster<'_> {
    pub fn load(&mut self, to: Slot, at: Place, width: Width) {
        let address = self.address(at, width);
        self.load_from(to, address, width);
    }

    pub fn load_fixed(&mut self, to: Slot, address: u32) {
        let address = self.fixed(address.into());
        self.load_from(to, address, Width::I64);
    }

    pub fn store(&mut self, from: Slot, at: Place, width: Width) {
        let address = self.address(at, width);
        self.store_at(from, address, width);
    }

    pub fn store_fixed(&mut self, from: Slot, address: u32) {
        let address = self.fixed(address.into());
        self.store_at(from, address, Width::I64);
    }

    fn load_from(&mut self, to: Slot, address: Address, width: Width) {
        let register = self.register_for(to);
        match width {
            Width::U8 => at!(self, address; [movzx Rd(register), BYTE] []),
            Width::U32 => at!(self, address; [mov Rd(register),] []),
            Width::I64 => at!(self, address; [mov Rq(register),] []),
        }
        self.keep(to, register);
    }

    fn store_at(&mut self, from: Slot, address: Address, width: Width) {
        let register = self.in_register(from, RAX);
        match width {
            Width::U8 => at!(self, address; [mov] [, Rb(register)]),
            Width::U32 => at!(self, address; [mov] [, Rd(register)]),
            Width::I64 => at!(self, address; [mov] [, Rq(register)]),
        }
    }

    fn address(&mut self, Place { base, index, offset }: Place, width: Width) -> Address {
        let scaled = |index: i64| index.wrapping_mul(width as i64).wrapping_add(offset.into());
        match (self.homes.constant(base), self.homes.constant(index)) {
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
            Ok(offset) if self.is_in_memory(address) => Address::Fixed(offset),
            _ => {
                asm!(self; mov rdx, QWORD address);
                self.check_address();
                Address::InRdx
            }
        }
    }

    /// Puts `index * scale + constant` in `rdx`.
    fn displace(&mut self, index: Slot, scale: Width, constant: i64) {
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
    fn sum(&mut self, base: Register, index: Register, scale: Width, offset: i32) {
        match scale {
            Width::U8 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 1 + offset]),
            Width::U32 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 4 + offset]),
            Width::I64 => asm!(self; lea rdx, [Rq(base) + Rq(index) * 8 + offset]),
        }
    }
}
