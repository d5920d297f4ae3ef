//! The slots that an instruction reads and writes, and where it may go next.

use crate::engine::vm::bytecode::Instruction::{self, *};
use crate::engine::vm::bytecode::{Code, Pc};
use crate::engine::vm::registers::Slot;

impl Instruction {
    #[inline]
    pub(super) fn each_read(self, code: &Code, read: impl FnMut(Slot)) {
        let slots: &[Slot] = match self {
            Copy(_, a) | StoreFixed(a, _) => &[a],
            Select(_, test, a, b) => &[test, a, b],
            Add(_, a, b) | Sub(_, a, b) | Mul(_, a, b) | MulHigh(_, a, b) => &[a, b],
            And(_, a, b) | Or(_, a, b) | Xor(_, a, b) | Shl(_, a, b) | Shr(_, a, b) => &[a, b],
            Min(_, a, b) | Max(_, a, b) | Eq(_, a, b) | Ne(_, a, b) => &[a, b],
            Lt(_, a, b) | Le(_, a, b) | Below(_, a, b) => &[a, b],
            CheckedAdd(_, a, b, _) | CheckedSub(_, a, b, _) | CheckedMul(_, a, b, _) => &[a, b],
            CheckedDiv(_, a, b, _) | CheckedRem(_, a, b, _) => &[a, b],
            LoadByte(_, at) | LoadHalf(_, at) | LoadFull(_, at) => &[at.base, at.index],
            StoreByte(a, at) | StoreHalf(a, at) | StoreFull(a, at) => &[a, at.base, at.index],
            JumpIfEq(a, b, _) | JumpIfNe(a, b, _) | JumpIfLt(a, b, _) => &[a, b],
            JumpIfLe(a, b, _) | JumpIfBelow(a, b, _) | JumpUnlessBelow(a, b, _) => &[a, b],
            Host(_, call) | Trap(call) => code.slots(code.host_calls[call.0 as usize].args),
            Call(call) => code.slots(code.calls[call.0 as usize].args),
            Return(results) => code.slots(results),
            LoadFixed(..) | Jump(_) | Repeat(..) | PollAndRepeat(..) => &[],
            Thaw(_) | EnterNative(_) => &[],
        };
        slots.iter().copied().for_each(read);
    }

    #[inline]
    pub(super) fn each_write(self, code: &Code, write: impl FnMut(Slot)) {
        let slots: &[Slot] = match self {
            Copy(to, _) | Select(to, ..) | Host(to, _) => &[to],
            Add(to, ..) | Sub(to, ..) | Mul(to, ..) | MulHigh(to, ..) | And(to, ..) => &[to],
            Or(to, ..) | Xor(to, ..) | Shl(to, ..) | Shr(to, ..) | Min(to, ..) => &[to],
            Max(to, ..) | Eq(to, ..) | Ne(to, ..) | Lt(to, ..) | Le(to, ..) | Below(to, ..) => {
                &[to]
            }
            CheckedAdd(to, ..) | CheckedSub(to, ..) | CheckedMul(to, ..) => &[to],
            CheckedDiv(to, ..) | CheckedRem(to, ..) => &[to],
            LoadByte(to, _) | LoadHalf(to, _) | LoadFull(to, _) | LoadFixed(to, _) => &[to],
            Call(call) => code.slots(code.calls[call.0 as usize].results),
            StoreByte(..) | StoreHalf(..) | StoreFull(..) | StoreFixed(..) => &[],
            Jump(_) | JumpIfEq(..) | JumpIfNe(..) | JumpIfLt(..) | JumpIfLe(..) => &[],
            JumpIfBelow(..) | JumpUnlessBelow(..) | Repeat(..) | PollAndRepeat(..) => &[],
            Trap(_) | Return(_) | Thaw(_) | EnterNative(_) => &[],
        };
        slots.iter().copied().for_each(write);
    }

    /// Where it may jump forward to.
    pub(super) fn jumps_to(mut self) -> Option<Pc> {
        self.forward_target().copied()
    }

    /// The head of the loop that it goes back to.
    pub(super) fn repeats(self) -> Option<Pc> {
        if let Repeat(head, _) | PollAndRepeat(head, ..) = self { Some(head) } else { None }
    }

    pub(super) fn falls_through(self) -> bool {
        !matches!(self, Jump(_) | Repeat(..) | PollAndRepeat(..) | Trap(_) | Return(_))
    }
}
