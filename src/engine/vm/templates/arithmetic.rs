//! The templates for arithmetic and comparisons.

use dynasmrt::{DynasmApi, DynasmLabelApi};

use super::ExitKind;
use super::compile::{Compiler, asm};
use super::regalloc::{Location, MachineReg, RAX, RCX, RDX};
use crate::engine::reciprocal::Reciprocal;
use crate::engine::vm::bytecode::Instruction;
use crate::engine::vm::registers::VmReg;
use crate::ir::{BinaryOp, CheckedOp};

/// A two-operand instruction on a machine register and a VM register, wherever that is located.
macro_rules! with_operand {
    ($compiler:expr; $op:ident $register:expr, $reg:expr) => {
        match $compiler.allocation.location($reg) {
            Location::Register(other) => asm!($compiler; $op Rq($register), Rq(other)),
            Location::Spilled(offset) => {
                asm!($compiler; $op Rq($register), [vm_registers + offset])
            }
            Location::Immediate(small @ -128..=127) => {
                asm!($compiler; $op Rq($register), BYTE small as i8)
            }
            Location::Immediate(constant) => asm!($compiler; $op Rq($register), constant),
        }
    };
}

impl Compiler<'_> {
    pub fn arithmetic(&mut self, instruction: Instruction) {
        use Instruction::*;
        match instruction {
            Copy(to, from) => self.copy(to, from),
            Select(to, test, a, b) => {
                let (test, a) = (self.in_register(test, RDX), self.in_register(a, RCX));
                self.move_to(RAX, b);
                asm!(self; test Rq(test), Rq(test); cmovne rax, Rq(a));
                self.write_result(to, RAX);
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
                self.move_to(RAX, a);
                asm!(self; mul Rq(b));
                self.write_result(to, RDX);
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
    pub fn compare(&mut self, a: VmReg, b: VmReg) -> bool {
        let swapped = matches!(
            (self.allocation.location(a), self.allocation.location(b)),
            (Location::Immediate(_), _) | (Location::Spilled(_), Location::Register(_))
        );
        let (a, b) = if swapped { (b, a) } else { (a, b) };
        match (self.allocation.location(a), self.allocation.location(b)) {
            (_, Location::Immediate(0)) if self.has_just_masked(a) => return swapped,
            (Location::Spilled(a), Location::Immediate(b)) => {
                asm!(self; cmp QWORD [vm_registers + a], b);
                return swapped;
            }
            _ => {}
        }
        match (self.in_register(a, RCX), self.allocation.location(b)) {
            (a, Location::Immediate(0)) => asm!(self; test Rq(a), Rq(a)),
            (a, Location::Immediate(b)) => asm!(self; cmp Rq(a), b),
            (a, Location::Register(b)) => asm!(self; cmp Rq(a), Rq(b)),
            (a, Location::Spilled(b)) => asm!(self; cmp Rq(a), [vm_registers + b]),
        }
        swapped
    }

    /// Whether the only way here is from an `And` into this register, which leaves the flags just
    /// as a comparison of it with zero would.
    fn has_just_masked(&self, reg: VmReg) -> bool {
        let before = &self.code.instructions[self.span.start as usize..self.pc as usize];
        matches!(before.last(), Some(&Instruction::And(to, ..)) if to == reg)
            && self.label(self.pc).is_none()
    }

    fn binary(&mut self, op: BinaryOp, to: VmReg, mut a: VmReg, mut b: VmReg) {
        let mut register = self.result_register(to);
        let would_be_clobbered =
            |reg| self.allocation.location(reg) == Location::Register(register);
        let commutes = !matches!(op, BinaryOp::Sub | BinaryOp::Shl | BinaryOp::Shr);
        if commutes && (would_be_clobbered(b) || self.allocation.constant(a).is_some()) {
            (a, b) = (b, a);
        }
        if would_be_clobbered(b) {
            register = RAX;
        }
        // `lea` and `imul` take three operands, which saves a move.
        match (op, self.allocation.location(a), self.allocation.location(b)) {
            (BinaryOp::Add, Location::Register(a), Location::Register(b)) if a != register => {
                asm!(self; lea Rq(register), [Rq(a) + Rq(b) * 1]);
            }
            (BinaryOp::Add, Location::Register(a), Location::Immediate(b)) if a != register => {
                asm!(self; lea Rq(register), [Rq(a) + b]);
            }
            (BinaryOp::Sub, Location::Register(a), Location::Immediate(b @ 0..))
                if a != register =>
            {
                asm!(self; lea Rq(register), [Rq(a) + (-b)]);
            }
            (BinaryOp::Mul, Location::Register(a), Location::Immediate(b)) => {
                asm!(self; imul Rq(register), Rq(a), b);
            }
            _ => {
                self.move_to(register, a);
                self.apply(op, register, b);
            }
        }
        self.write_result(to, register);
    }

    /// Computes `a = a op b`. Addition, subtraction and multiplication set the overflow flag.
    fn apply(&mut self, op: BinaryOp, a: MachineReg, b: VmReg) {
        match (op, self.allocation.location(b)) {
            (BinaryOp::Add, _) => with_operand!(self; add a, b),
            (BinaryOp::Sub, _) => with_operand!(self; sub a, b),
            (BinaryOp::And, _) => with_operand!(self; and a, b),
            (BinaryOp::Or, _) => with_operand!(self; or a, b),
            (BinaryOp::Xor, _) => with_operand!(self; xor a, b),
            (BinaryOp::Shl, Location::Immediate(by)) => asm!(self; shl Rq(a), (by & 63) as i8),
            (BinaryOp::Shr, Location::Immediate(by)) => asm!(self; sar Rq(a), (by & 63) as i8),
            (BinaryOp::Shl | BinaryOp::Shr, _) => {
                self.move_to(RCX, b);
                if op == BinaryOp::Shl {
                    asm!(self; shl Rq(a), cl)
                } else {
                    asm!(self; sar Rq(a), cl)
                }
            }
            (BinaryOp::Mul, Location::Immediate(by)) => asm!(self; imul Rq(a), Rq(a), by),
            _ => match (op, self.in_register(b, RCX)) {
                (BinaryOp::Min, b) => asm!(self; cmp Rq(a), Rq(b); cmovg Rq(a), Rq(b)),
                (BinaryOp::Max, b) => asm!(self; cmp Rq(a), Rq(b); cmovl Rq(a), Rq(b)),
                (_, b) => asm!(self; imul Rq(a), Rq(b)),
            },
        }
    }

    fn comparison(&mut self, op: BinaryOp, to: VmReg, a: VmReg, b: VmReg) {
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
        let register = self.result_register(to);
        asm!(self; movzx Rd(register), al);
        self.write_result(to, register);
    }

    /// On overflow the VM runs the instruction again and traps. That reads only the operands, so
    /// the result may be computed in any register that holds neither, or in one that can be
    /// restored.
    fn checked(&mut self, op: BinaryOp, to: VmReg, mut a: VmReg, mut b: VmReg) {
        let mut register = self.result_register(to);
        let would_be_clobbered =
            |reg| self.allocation.location(reg) == Location::Register(register);
        if op != BinaryOp::Sub && would_be_clobbered(b) {
            (a, b) = (b, a);
        }
        let undo = |inverse| ExitKind::Overflow { inverse, clobbered: a, other: b };
        let kind = match (op, would_be_clobbered(a), would_be_clobbered(b)) {
            (_, false, false) => ExitKind::Plain,
            (BinaryOp::Add, true, false) => undo(BinaryOp::Sub),
            (BinaryOp::Sub, true, false) => undo(BinaryOp::Add),
            _ => {
                register = RAX;
                ExitKind::Plain
            }
        };
        let overflow = self.side_exit(self.pc, kind);
        self.move_to(register, a);
        self.apply(op, register, b);
        asm!(self; jo =>overflow);
        self.write_result(to, register);
    }

    fn divide(&mut self, op: CheckedOp, to: VmReg, a: VmReg, b: VmReg) {
        if let Location::Immediate(divisor @ 2..) = self.allocation.location(b) {
            return self.divide_by_constant(op, to, a, divisor);
        }
        let (slow_path, b) = (self.slow_path(), self.in_register(b, RCX));
        self.move_to(RAX, a);
        // The VM takes any divisor that is not positive. With a positive one, `idiv` has rounded up
        // exactly when the remainder is negative, so the remainder's sign gives the correction.
        asm!(self; test Rq(b), Rq(b); jle =>slow_path; cqo; idiv Rq(b));
        if op == CheckedOp::Div {
            asm!(self; sar rdx, 63; add rax, rdx);
        } else {
            asm!(self; mov rax, rdx; sar rdx, 63; and rdx, Rq(b); add rax, rdx);
        }
        self.write_result(to, RAX);
    }

    fn divide_by_constant(&mut self, op: CheckedOp, to: VmReg, a: VmReg, divisor: i32) {
        let Reciprocal { factor, shift } = Reciprocal::of(divisor.into());
        self.move_to(RAX, a);
        asm!(self
            ; cqo; mov rcx, rdx; xor rax, rcx
            ; mov rdx, QWORD factor; mul rdx; shr rdx, shift as i8; xor rdx, rcx
        );
        if op == CheckedOp::Div {
            return self.write_result(to, RDX);
        }
        self.move_to(RAX, a);
        asm!(self; imul rdx, rdx, divisor; sub rax, rdx);
        self.write_result(to, RAX);
    }
}
