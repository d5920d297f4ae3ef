//! The templates for jumps, branches and back edges.

use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi};

use super::ExitKind;
use super::compile::{Compiler, asm};
use super::frame::STOP;
use super::regalloc::{Location, MachineReg, RAX};
use crate::engine::vm::bytecode::{Instruction, Pc};
use crate::engine::vm::registers::VmReg;
use crate::ir::BinaryOp;

impl Compiler<'_> {
    pub fn jump(&mut self, target: Pc) {
        let target = self.label_or_exit(target);
        asm!(self; jmp =>target);
    }

    /// Jumps if the comparison gives `truth`. A jump over a single copy becomes a conditional move.
    pub fn branch(&mut self, op: BinaryOp, truth: bool, a: VmReg, b: VmReg, target: Pc) {
        if let (Some(a), Some(b)) = (self.allocation.constant(a), self.allocation.constant(b)) {
            if (op.apply(a, b) != 0) == truth {
                self.jump(target);
            }
            return;
        }
        let (swapped, skipped) = (self.compare(a, b), self.skipped_copy(target));
        let skipped = skipped.map(|(to, from)| (to, self.in_register(from, RAX)));
        macro_rules! jump_or_move {
            ($jump:ident, $move_otherwise:ident) => {
                if let Some((to, from)) = skipped {
                    asm!(self; $move_otherwise Rq(to), Rq(from));
                    self.pc += 1;
                } else {
                    let target = self.label_or_exit(target);
                    asm!(self; $jump =>target);
                }
            };
        }
        match (op, truth, swapped) {
            (BinaryOp::Eq, true, _) => jump_or_move!(je, cmovne),
            (BinaryOp::Eq, false, _) => jump_or_move!(jne, cmove),
            (BinaryOp::Lt, _, false) => jump_or_move!(jl, cmovge),
            (BinaryOp::Lt, _, true) => jump_or_move!(jg, cmovle),
            (BinaryOp::Le, _, false) => jump_or_move!(jle, cmovg),
            (BinaryOp::Le, _, true) => jump_or_move!(jge, cmovl),
            (_, true, false) => jump_or_move!(jb, cmovae),
            (_, true, true) => jump_or_move!(ja, cmovbe),
            (_, false, false) => jump_or_move!(jae, cmovb),
            (_, false, true) => jump_or_move!(jbe, cmova),
        }
    }

    /// Goes back to the head of a loop. The VM takes over if the loop `polls` and the stop flag is
    /// raised.
    pub fn back_edge(&mut self, head: Pc, polls: bool) {
        if !polls {
            return self.jump(head);
        }
        let (head, stopped) = (self.label_or_exit(head), self.slow_path());
        asm!(self; mov rax, [rsp + STOP]; cmp BYTE [rax], 0; je =>head; jmp =>stopped);
    }

    /// Where to jump so as to go on at `target`, in this block or else on the VM.
    fn label_or_exit(&mut self, target: Pc) -> DynamicLabel {
        self.label(target).unwrap_or_else(|| self.side_exit(target, ExitKind::Plain))
    }

    /// If all that a jump to `target` skips is one copy into a machine register, gives the copy's
    /// destination and source, and notes that the destination may be written.
    fn skipped_copy(&mut self, target: Pc) -> Option<(MachineReg, VmReg)> {
        let next = self.pc + 1;
        if target == next + 1
            && target < self.span.end
            && self.label(next).is_none()
            && let Instruction::Copy(to, from) = self.code.instructions[next as usize]
            && let Location::Register(register) = self.allocation.location(to)
        {
            self.value_ranges.forget(to);
            return Some((register, from));
        }
        None
    }
}
