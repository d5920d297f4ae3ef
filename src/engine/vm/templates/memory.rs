//! The templates that load and store.

use dynasmrt::DynasmApi;

use super::homes::Register;
use super::paste::{MEMORY, Paster, RAX, RCX, RDX, asm};
use crate::engine::vm::bytecode::Place;
use crate::engine::vm::registers::Slot;
use crate::ir::Width;

/// An address in the machine's terms. It does not rest on `rax`.
struct Address {
    base: Register,
    scaled: Option<(Register, Width)>,
    offset: i32,
}

/// An instruction that has an [`Address`] between these two runs of tokens.
macro_rules! at {
    ($paster:expr, $address:expr; [$($before:tt)*] [$($after:tt)*]) => {{
        let Address { base, scaled, offset } = $address;
        match scaled {
            None => asm!($paster; $($before)* [Rq(base) + offset] $($after)*),
            Some((index, Width::Byte)) => {
                asm!($paster; $($before)* [Rq(base) + Rq(index) * 1 + offset] $($after)*)
            }
            Some((index, Width::Half)) => {
                asm!($paster; $($before)* [Rq(base) + Rq(index) * 4 + offset] $($after)*)
            }
            Some((index, Width::Full)) => {
                asm!($paster; $($before)* [Rq(base) + Rq(index) * 8 + offset] $($after)*)
            }
        }
    }};
}

impl Paster<'_> {
    pub fn load(&mut self, to: Slot, at: Place, width: Width) {
        let address = self.address(at, width);
        self.load_from(to, address, width);
    }

    pub fn load_fixed(&mut self, to: Slot, address: u32) {
        let address = self.displaced(None, address.into());
        self.load_from(to, address, Width::Full);
    }

    pub fn store(&mut self, from: Slot, at: Place, width: Width) {
        let address = self.address(at, width);
        self.store_at(from, address, width);
    }

    pub fn store_fixed(&mut self, from: Slot, address: u32) {
        let address = self.displaced(None, address.into());
        self.store_at(from, address, Width::Full);
    }

    fn load_from(&mut self, to: Slot, address: Address, width: Width) {
        let register = self.register_for(to);
        match width {
            Width::Byte => at!(self, address; [movzx Rd(register), BYTE] []),
            Width::Half => at!(self, address; [mov Rd(register),] []),
            Width::Full => at!(self, address; [mov Rq(register),] []),
        }
        self.keep(to, register);
    }

    fn store_at(&mut self, from: Slot, address: Address, width: Width) {
        let register = self.in_register(from, RAX);
        match width {
            Width::Byte => at!(self, address; [mov] [, Rb(register)]),
            Width::Half => at!(self, address; [mov] [, Rd(register)]),
            Width::Full => at!(self, address; [mov] [, Rq(register)]),
        }
    }

    fn address(&mut self, Place { base, index, offset }: Place, width: Width) -> Address {
        let (variable, fixed) = match (self.homes.constant(base), self.homes.constant(index)) {
            (None, None) => {
                let (base, index) = (self.in_register(base, RAX), self.in_register(index, RCX));
                asm!(self; lea rdx, [memory + Rq(base) * 1]);
                return Address { base: RDX, scaled: Some((index, width)), offset };
            }
            (Some(base), None) => (Some((index, width)), base),
            (None, Some(index)) => (Some((base, Width::Byte)), index.wrapping_mul(width as i64)),
            (Some(base), Some(index)) => {
                (None, base.wrapping_add(index.wrapping_mul(width as i64)))
            }
        };
        let scaled = variable.map(|(slot, scale)| (self.in_register(slot, RCX), scale));
        self.displaced(scaled, fixed.wrapping_add(offset.into()))
    }

    fn displaced(&mut self, scaled: Option<(Register, Width)>, fixed: i64) -> Address {
        if let Ok(offset) = fixed.try_into() {
            return Address { base: MEMORY, scaled, offset };
        }
        asm!(self; mov rdx, QWORD fixed; add rdx, memory);
        Address { base: RDX, scaled, offset: 0 }
    }
}
