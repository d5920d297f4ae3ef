//! Moves values between their locations and the machine registers that a template works in.

use dynasmrt::DynasmApi;

use super::compile::{Compiler, asm};
use super::regalloc::{Location, MachineReg, RAX};
use crate::engine::vm::registers::VmReg;

impl Compiler<'_> {
    /// A machine register that holds the value: its own, or else `scratch` after a move.
    pub fn in_register(&mut self, reg: VmReg, scratch: MachineReg) -> MachineReg {
        if let Location::Register(register) = self.allocation.location(reg) {
            return register;
        }
        self.move_to(scratch, reg);
        scratch
    }

    /// The machine register in which to compute a new value for `reg`.
    pub fn result_register(&self, reg: VmReg) -> MachineReg {
        if let Location::Register(register) = self.allocation.location(reg) {
            register
        } else {
            RAX
        }
    }

    /// Moves a new value for `reg` from the machine register to its location.
    pub fn write_result(&mut self, reg: VmReg, register: MachineReg) {
        match self.allocation.location(reg) {
            Location::Register(own) if own == register => {}
            Location::Register(own) => asm!(self; mov Rq(own), Rq(register)),
            Location::Spilled(offset) => asm!(self; mov [vm_registers + offset], Rq(register)),
            Location::Immediate(_) => unreachable!("a constant is not written"),
        }
    }

    pub fn copy(&mut self, to: VmReg, from: VmReg) {
        if let (Location::Spilled(offset), Location::Immediate(value)) =
            (self.allocation.location(to), self.allocation.location(from))
        {
            return asm!(self; mov QWORD [vm_registers + offset], value);
        }
        let register = self.in_register(from, self.result_register(to));
        self.write_result(to, register);
    }

    /// Leaves the flags as they are.
    pub fn move_to(&mut self, register: MachineReg, reg: VmReg) {
        match self.allocation.location(reg) {
            Location::Register(own) if own == register => {}
            Location::Register(own) => asm!(self; mov Rq(register), Rq(own)),
            Location::Spilled(offset) => asm!(self; mov Rq(register), [vm_registers + offset]),
            Location::Immediate(natural @ 0..) => asm!(self; mov Rd(register), natural),
            Location::Immediate(negative) => asm!(self; mov Rq(register), negative),
        }
    }
}
