//! The templates that compute a word, and the moves between slots and registers that all need.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::homes::{Home, Register};
use super::paste::{Paster, RAX, RCX, RDX, asm};
use crate::engine::reciprocal;
use crate::engine::vm::bytecode::Instruction;
use crate::engine::vm::registers::Slot;
use crate::ir::{BinaryOp, CheckedOp};

/// An arithmetic instruction on a register and a slot, wherever that is.
macro_rules! with_slot {
    ($paster:expr; $op:ident $register:expr, $slot:expr) => {
        match $paster.homes.of($slot) {
            Home::Register(other) => asm!($paster; $op Rq($register), Rq(other)),
            Home::Memory(offset) => asm!($paster; $op Rq($register), [slots + offset]),
            Home::Immediate(small @ -128..=127) => asm!($paster; $op Rq($register), BYTE small as i8),
            Home::Immediate(constant) => asm!($paster; $op Rq($register), constant),
        }
    };
}

impl Paster<'_> {
    pub fn arithmetic(&mut self, instruction: Instruction) {
        use Instruction::*;
        match instruction {
            Copy(to, from) => {
                let register = self.in_register(from, self.register_for(to));
                self.keep(to, register);
            }
            Select(to, test, a, b) => {
                let (test, a) = (self.in_register(test, RDX), self.in_register(a, RCX));
                self.fetch(RAX, b);
                asm!(self; test Rq(test), Rq(test); cmovne rax, Rq(a));
                self.keep(to, RAX);
            }
            Add(to, a, b) => self.binary(BinaryOp::Add, to, a, b),
            Sub(to, a, b) => self.binary(BinaryOp::Sub, to, a, b),
            Mul(to, a, b) => self.binary(BinaryOp::Mul, to, a, b),
            And(to, a, b) => self.binary(BinaryOp::And, to, a, b),
            Or(to, a, b) => self.binary(BinaryOp::Or, to, a, b),
            Xor(to, a, b) => self.binary(BinaryOp::Xor, to, a, b),
            Shl(to, a, b) => self.binary(BinaryOp::Shl, to, a, b),
            Shr(to, a, b) => self.binary(BinaryOp::Shr, to, a, b),
            Min(to, a, b) => self.binary(BinaryOp::Min, to, a, b),
            Max(to, a, b) => self.binary(BinaryOp::Max, to, a, b),
            MulHigh(to, a, b) => {
                let b = self.in_register(b, RCX);
                self.fetch(RAX, a);
                asm!(self; mul Rq(b));
                self.keep(to, RDX);
            }
            Eq(to, a, b) => self.comparison(BinaryOp::Eq, to, a, b),
            Ne(to, a, b) => self.comparison(BinaryOp::Ne, to, a, b),
            Lt(to, a, b) => self.comparison(BinaryOp::Lt, to, a, b),
            Le(to, a, b) => self.comparison(BinaryOp::Le, to, a, b),
            Below(to, a, b) => self.comparison(BinaryOp::Below, to, a, b),
            CheckedAdd(to, a, b, _) => self.checked(BinaryOp::Add, to, a, b),
            CheckedSub(to, a, b, _) => self.checked(BinaryOp::Sub, to, a, b),
            CheckedMul(to, a, b, _) => self.checked(BinaryOp::Mul, to, a, b),
            CheckedDiv(to, a, b, _) => self.divide(CheckedOp::Div, to, a, b),
            CheckedRem(to, a, b, _) => self.divide(CheckedOp::Rem, to, a, b),
            _ => unreachable!("{instruction:?} computes no word"),
        }
    }

    /// Sets the flags, and says whether that was by comparing `b` with `a` instead.
    pub fn compare(&mut self, a: Slot, b: Slot) -> bool {
        let swapped = matches!(
            (self.homes.of(a), self.homes.of(b)),
            (Home::Immediate(_), _) | (Home::Memory(_), Home::Register(_))
        );
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        match (self.in_register(a, RCX), self.homes.of(b)) {
            (a, Home::Immediate(0)) => asm!(self; test Rq(a), Rq(a)),
            (a, Home::Immediate(b)) => asm!(self; cmp Rq(a), b),
            (a, Home::Register(b)) => asm!(self; cmp Rq(a), Rq(b)),
            (a, Home::Memory(b)) => asm!(self; cmp Rq(a), [slots + b]),
        }
        swapped
    }

    /// The slot's register, or else `scratch` once the slot has been fetched into it.
    pub fn in_register(&mut self, slot: Slot, scratch: Register) -> Register {
        if let Home::Register(register) = self.homes.of(slot) {
            return register;
        }
        self.fetch(scratch, slot);
        scratch
    }

    /// Where to make a value for the slot.
    pub fn register_for(&self, slot: Slot) -> Register {
        if let Home::Register(register) = self.homes.of(slot) { register } else { RAX }
    }

    pub fn keep(&mut self, slot: Slot, register: Register) {
        match self.homes.of(slot) {
            Home::Register(own) if own == register => {}
            Home::Register(own) => asm!(self; mov Rq(own), Rq(register)),
            Home::Memory(offset) => asm!(self; mov [slots + offset], Rq(register)),
            Home::Immediate(_) => unreachable!("a constant is not written"),
        }
    }

    /// Leaves the flags as they are.
    fn fetch(&mut self, register: Register, slot: Slot) {
        match self.homes.of(slot) {
            Home::Register(own) if own == register => {}
            Home::Register(own) => asm!(self; mov Rq(register), Rq(own)),
            Home::Memory(offset) => asm!(self; mov Rq(register), [slots + offset]),
            Home::Immediate(natural @ 0..) => asm!(self; mov Rd(register), natural),
            Home::Immediate(negative) => asm!(self; mov Rq(register), negative),
        }
    }

    fn binary(&mut self, op: BinaryOp, to: Slot, mut a: Slot, mut b: Slot) {
        let mut register = self.register_for(to);
        let is_in_the_way = |slot| self.homes.of(slot) == Home::Register(register);
        let commutes = !matches!(op, BinaryOp::Sub | BinaryOp::Shl | BinaryOp::Shr);
        if commutes && (is_in_the_way(b) || self.homes.constant(a).is_some()) {
            (a, b) = (b, a);
        }
        if is_in_the_way(b) {
            register = RAX;
        }
        if let (BinaryOp::Add, Home::Register(a), Home::Immediate(b)) =
            (op, self.homes.of(a), self.homes.of(b))
            && a != register
        {
            asm!(self; lea Rq(register), [Rq(a) + b]);
        } else {
            self.fetch(register, a);
            self.apply(op, register, b);
        }
        self.keep(to, register);
    }

    fn apply(&mut self, op: BinaryOp, a: Register, b: Slot) {
        match (op, self.homes.of(b)) {
            (BinaryOp::Add, _) => with_slot!(self; add a, b),
            (BinaryOp::Sub, _) => with_slot!(self; sub a, b),
            (BinaryOp::And, _) => with_slot!(self; and a, b),
            (BinaryOp::Or, _) => with_slot!(self; or a, b),
            (BinaryOp::Xor, _) => with_slot!(self; xor a, b),
            (BinaryOp::Shl, Home::Immediate(by)) => asm!(self; shl Rq(a), (by & 63) as i8),
            (BinaryOp::Shr, Home::Immediate(by)) => asm!(self; sar Rq(a), (by & 63) as i8),
            (BinaryOp::Shl | BinaryOp::Shr, _) => {
                self.fetch(RCX, b);
                if op == BinaryOp::Shl {
                    asm!(self; shl Rq(a), cl)
                } else {
                    asm!(self; sar Rq(a), cl)
                }
            }
            (BinaryOp::Mul, Home::Immediate(by)) => asm!(self; imul Rq(a), Rq(a), by),
            _ => match (op, self.in_register(b, RCX)) {
                (BinaryOp::Min, b) => asm!(self; cmp Rq(a), Rq(b); cmovg Rq(a), Rq(b)),
                (BinaryOp::Max, b) => asm!(self; cmp Rq(a), Rq(b); cmovl Rq(a), Rq(b)),
                (_, b) => asm!(self; imul Rq(a), Rq(b)),
            },
        }
    }

    fn comparison(&mut self, op: BinaryOp, to: Slot, a: Slot, b: Slot) {
        asm!(self; xor eax, eax);
        match (op, self.compare(a, b)) {
            (BinaryOp::Eq, _) => asm!(self; sete al),
            (BinaryOp::Ne, _) => asm!(self; setne al),
            (BinaryOp::Lt, false) => asm!(self; setl al),
            (BinaryOp::Lt, true) => asm!(self; setg al),
            (BinaryOp::Le, false) => asm!(self; setle al),
            (BinaryOp::Le, true) => asm!(self; setge al),
            (_, false) => asm!(self; setb al),
            (_, true) => asm!(self; seta al),
        }
        self.keep(to, RAX);
    }

    fn checked(&mut self, op: BinaryOp, to: Slot, a: Slot, b: Slot) {
        let vm = self.detour();
        self.fetch(RAX, a);
        self.apply(op, RAX, b);
        asm!(self; jo =>vm);
        self.keep(to, RAX);
    }

    fn divide(&mut self, op: CheckedOp, to: Slot, a: Slot, b: Slot) {
        if let Home::Immediate(divisor @ 2..) = self.homes.of(b) {
            return self.divide_by_constant(op, to, a, divisor);
        }
        let (vm, b) = (self.detour(), self.in_register(b, RCX));
        self.fetch(RAX, a);
        // Dividing by a positive number leaves a negative remainder just where it rounded up.
        asm!(self; test Rq(b), Rq(b); jle =>vm; cqo; idiv Rq(b));
        if op == CheckedOp::Div {
            asm!(self; sar rdx, 63; add rax, rdx);
        } else {
            asm!(self; mov rax, rdx; sar rdx, 63; and rdx, Rq(b); add rax, rdx);
        }
        self.keep(to, RAX);
    }

    fn divide_by_constant(&mut self, op: CheckedOp, to: Slot, a: Slot, divisor: i32) {
        let (factor, shift) = reciprocal(divisor.into());
        self.fetch(RAX, a);
        asm!(self
            ; cqo; mov rcx, rdx; xor rax, rcx
            ; mov rdx, QWORD factor; mul rdx; shr rdx, shift as i8; xor rdx, rcx
        );
        if op == CheckedOp::Div {
            return self.keep(to, RDX);
        }
        self.fetch(RAX, a);
        asm!(self; imul rdx, rdx, divisor; sub rax, rdx);
        self.keep(to, RAX);
    }
}
