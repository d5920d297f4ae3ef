//! The registers that an instruction reads and writes, and where it may go next.

use crate::engine::vm::bytecode::Instruction::{self, *};
use crate::engine::vm::bytecode::{Code, MemOperand, Pc};
use crate::engine::vm::registers::VmReg;

impl Instruction {
    #[inline]
    pub(super) fn each_read(self, code: &Code, read: impl FnMut(VmReg)) {
        let registers: &[VmReg] = match self {
            Copy(_, a) | StoreFixed(a, _) => &[a],
            Select(_, test, a, b) => &[test, a, b],
            Add(_, a, b) | Sub(_, a, b) | Mul(_, a, b) | MulHigh(_, a, b) => &[a, b],
            And(_, a, b) | Or(_, a, b) | Xor(_, a, b) | Shl(_, a, b) | Shr(_, a, b) => &[a, b],
            Min(_, a, b) | Max(_, a, b) | Eq(_, a, b) | Ne(_, a, b) => &[a, b],
            Lt(_, a, b) | Le(_, a, b) | Below(_, a, b) => &[a, b],
            CheckedAdd(_, a, b, _) | CheckedSub(_, a, b, _) | CheckedMul(_, a, b, _) => &[a, b],
            CheckedDiv(_, a, b, _) | CheckedRem(_, a, b, _) => &[a, b],
            LoadU8(_, at) | LoadU32(_, at) | LoadI64(_, at) => &[at.base, at.index],
            StoreU8(a, at) | StoreU32(a, at) | StoreI64(a, at) => &[a, at.base, at.index],
            JumpIfEq(a, b, _) | JumpIfNe(a, b, _) | JumpIfLt(a, b, _) => &[a, b],
            JumpIfLe(a, b, _) | JumpIfBelow(a, b, _) | JumpUnlessBelow(a, b, _) => &[a, b],
            CallService(_, call) | Trap(call) => {
                code.list(code.service_calls[call.0 as usize].args)
            }
            Call(call) => code.list(code.calls[call.0 as usize].args),
            Return(results) => code.list(results),
            LoadFixed(..) | Jump(_) | JumpBack(..) | PollAndJumpBack(..) => &[],
            LoadFrozen(_) | EnterJit(_) => &[],
        };
        registers.iter().copied().for_each(read);
    }

    #[inline]
    pub(super) fn each_write(self, code: &Code, write: impl FnMut(VmReg)) {
        let registers: &[VmReg] = match self {
            Copy(to, _) | Select(to, ..) | CallService(to, _) => &[to],
            Add(to, ..) | Sub(to, ..) | Mul(to, ..) | MulHigh(to, ..) | And(to, ..) => &[to],
            Or(to, ..) | Xor(to, ..) | Shl(to, ..) | Shr(to, ..) | Min(to, ..) => &[to],
            Max(to, ..) | Eq(to, ..) | Ne(to, ..) | Lt(to, ..) | Le(to, ..) | Below(to, ..) => {
                &[to]
            }
            CheckedAdd(to, ..) | CheckedSub(to, ..) | CheckedMul(to, ..) => &[to],
            CheckedDiv(to, ..) | CheckedRem(to, ..) => &[to],
            LoadU8(to, _) | LoadU32(to, _) | LoadI64(to, _) | LoadFixed(to, _) => &[to],
            Call(call) => code.list(code.calls[call.0 as usize].results),
            StoreU8(..) | StoreU32(..) | StoreI64(..) | StoreFixed(..) => &[],
            Jump(_) | JumpIfEq(..) | JumpIfNe(..) | JumpIfLt(..) | JumpIfLe(..) => &[],
            JumpIfBelow(..) | JumpUnlessBelow(..) | JumpBack(..) | PollAndJumpBack(..) => &[],
            Trap(_) | Return(_) | LoadFrozen(_) | EnterJit(_) => &[],
        };
        registers.iter().copied().for_each(write);
    }

    pub(super) fn memory_operand(self) -> Option<MemOperand> {
        match self {
            LoadU8(_, at) | LoadU32(_, at) | LoadI64(_, at) => Some(at),
            StoreU8(_, at) | StoreU32(_, at) | StoreI64(_, at) => Some(at),
            _ => None,
        }
    }

    /// Where it may jump forward to.
    pub(super) fn forward_target(mut self) -> Option<Pc> {
        self.forward_target_mut().copied()
    }

    /// The head of the loop that it goes back to.
    pub(super) fn backward_target(self) -> Option<Pc> {
        if let JumpBack(head, _) | PollAndJumpBack(head, ..) = self { Some(head) } else { None }
    }

    pub(super) fn falls_through(self) -> bool {
        !matches!(self, Jump(_) | JumpBack(..) | PollAndJumpBack(..) | Trap(_) | Return(_))
    }
}
