//! Writes the machine code of a sheet: its frame, its jumps and doors, and its calls on services.

use std::mem::offset_of;
use std::ops::Range;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};

use super::homes::{Home, Homes, REGISTERS, Register, VOLATILE, offset};
use super::lifetimes::{Moment, reading};
use super::{Crossing, Door, HALTED, OUTSIDE_MEMORY};
use crate::engine::bridge::Bridge;
use crate::engine::vm::bytecode::{Code, HostCall, Instruction, Pc};
use crate::engine::vm::registers::Slot;
use crate::ir::{BinaryOp, Width};

/// These hold no slot, so any template may use them.
pub(super) const RAX: Register = 0;
pub(super) const RCX: Register = 1;
pub(super) const RDX: Register = 2;

/// The frame holds the `Crossing`'s address, two of its fields, a copy of the bridge's limit on
/// addresses, and a buffer for services.
const CROSSING: i32 = 0;
const STOP: i32 = 8;
const BRIDGE: i32 = 16;
const ADDRESS_LIMIT: i32 = 24;
const BUFFER: i32 = 32;
/// A service with more is called by the VM. The number is odd, to keep the stack aligned.
const MAX_ARGS: usize = 31;
const FRAME: i32 = BUFFER + 8 * MAX_ARGS as i32;

macro_rules! asm {
    ($paster:expr; $($code:tt)*) => {
        dynasmrt::dynasm!($paster.out
            ; .arch x64
            ; .alias slots, rbx; .alias memory, rbp; .alias fuel, r15
            ; $($code)*
        )
    };
}

pub(super) use asm;

/// The function that calls a service, and the bridge, which knows where the services are.
pub(super) struct Services<'a> {
    pub serve: usize,
    pub bridge: &'a Bridge,
}

pub(super) struct Paster<'a> {
    pub out: VecAssembler<X64Relocation>,
    pub homes: Homes<'a>,
    code: &'a Code,
    services: Services<'a>,
    span: Range<Pc>,
    pc: Pc,
    /// One for each instruction that is jumped to.
    labels: Vec<Option<DynamicLabel>>,
    doors: Vec<Door>,
    /// Leaves by the door that is in `eax`.
    leave: DynamicLabel,
    halted: DynamicLabel,
    outside_memory: DynamicLabel,
    /// The ways out that are still to be written, each with its door.
    detours: Vec<(DynamicLabel, u32)>,
}

pub(super) fn paste(
    code: &Code,
    span: Range<Pc>,
    homes: Homes,
    services: Services,
) -> Option<(Vec<u8>, Vec<Door>)> {
    let size = span.len();
    let mut out = VecAssembler::new_with_capacity(0, 256 + size * 16, 0, 0, size / 2, 0, size / 2);
    let mut labels = vec![None; size];
    for instruction in &code.instructions[span.start as usize..span.end as usize] {
        let target = instruction.jumps_to().or(instruction.repeats());
        if let Some(target) = target.filter(|target| span.contains(target)) {
            labels[(target - span.start) as usize].get_or_insert_with(|| out.new_dynamic_label());
        }
    }
    let [leave, halted, outside_memory] = [(); 3].map(|()| out.new_dynamic_label());
    let (doors, detours, pc) = (Vec::with_capacity(size / 2), Vec::new(), span.start);
    let mut paster = Paster {
        out,
        homes,
        code,
        services,
        span,
        pc,
        labels,
        doors,
        leave,
        halted,
        outside_memory,
        detours,
    };
    paster.frame();
    paster.body();
    Some((paster.out.finalize().ok()?, paster.doors))
}

impl Paster<'_> {
    /// The `Entry`, and the way back out of it.
    fn frame(&mut self) {
        macro_rules! field {
            ($name:ident) => {
                offset_of!(Crossing, $name) as i32
            };
        }
        let held = || REGISTERS.into_iter().zip((field!(held)..).step_by(8));
        asm!(self
            ; push rbx; push rbp; push r12; push r13; push r14; push r15; sub rsp, FRAME
            ; mov rax, rdi; mov rdx, rsi; mov [rsp + CROSSING], rax
            ; mov rcx, [rax + field!(stop)]; mov [rsp + STOP], rcx
            ; mov rcx, [rax + field!(bridge)]; mov [rsp + BRIDGE], rcx
            ; mov slots, [rax + field!(slots)]; mov memory, [rax + field!(memory)]
            ; mov fuel, [rax + field!(fuel)]
        );
        self.copy_address_limit();
        for (register, at) in held() {
            asm!(self; mov Rq(register), [rax + at]);
        }
        asm!(self
            ; jmp rdx
            ; =>self.outside_memory; mov eax, OUTSIDE_MEMORY as i32; jmp =>self.leave
            ; =>self.halted; mov eax, HALTED as i32
            ; =>self.leave; mov rcx, [rsp + CROSSING]; mov [rcx + field!(fuel)], fuel
        );
        for (register, at) in held() {
            asm!(self; mov [rcx + at], Rq(register));
        }
        asm!(self; add rsp, FRAME; pop r15; pop r14; pop r13; pop r12; pop rbp; pop rbx; ret);
    }

    /// Overwrites `rcx`.
    fn copy_address_limit(&mut self) {
        let limit = offset_of!(Bridge, address_limit) as i32;
        asm!(self; mov rcx, [rsp + BRIDGE]; mov rcx, [rcx + limit]; mov [rsp + ADDRESS_LIMIT], rcx);
    }

    /// Whether a constant address is sure to be in memory whenever this code runs.
    pub fn is_in_memory(&self, address: i64) -> bool {
        (address as u64) < self.services.bridge.address_limit.get()
    }

    /// Ends the run unless the address in `rdx` is in memory.
    pub fn check_address(&mut self) {
        asm!(self; cmp rdx, [rsp + ADDRESS_LIMIT]; jae =>self.outside_memory);
    }

    fn body(&mut self) {
        let mut is_entrance = true;
        while self.pc < self.span.end {
            let pc = self.pc;
            let instruction = self.code.instructions[pc as usize];
            let is_for_vm = self.is_for_vm(instruction);
            if let Some(label) = self.label(pc) {
                asm!(self; =>label);
                is_entrance = true;
            }
            if is_entrance && !is_for_vm {
                self.door(pc, self.out.offset().0 as u32);
            }
            is_entrance = is_for_vm;
            if is_for_vm {
                self.hand_over()
            } else {
                self.instruction(instruction)
            }
            self.pc += 1;
        }
        asm!(self; ud2);
        for (label, door) in std::mem::take(&mut self.detours) {
            asm!(self; =>label; mov eax, door as i32; jmp =>self.leave);
        }
    }

    fn is_for_vm(&self, instruction: Instruction) -> bool {
        use Instruction::*;
        match instruction {
            Host(_, call) => {
                self.code.slots(self.code.host_calls[call.0 as usize].args).len() > MAX_ARGS
            }
            _ => matches!(instruction, Trap(_) | Call(_) | Return(_) | Thaw(_) | EnterNative(_)),
        }
    }

    fn instruction(&mut self, instruction: Instruction) {
        use Instruction::*;
        match instruction {
            LoadByte(to, at) => self.load(to, at, Width::U8),
            LoadHalf(to, at) => self.load(to, at, Width::U32),
            LoadFull(to, at) => self.load(to, at, Width::I64),
            LoadFixed(to, address) => self.load_fixed(to, address),
            StoreByte(from, at) => self.store(from, at, Width::U8),
            StoreHalf(from, at) => self.store(from, at, Width::U32),
            StoreFull(from, at) => self.store(from, at, Width::I64),
            StoreFixed(from, address) => self.store_fixed(from, address),

            Jump(target) => self.jump(target),
            JumpIfEq(a, b, target) => self.branch(BinaryOp::Eq, true, a, b, target),
            JumpIfNe(a, b, target) => self.branch(BinaryOp::Eq, false, a, b, target),
            JumpIfLt(a, b, target) => self.branch(BinaryOp::Lt, true, a, b, target),
            JumpIfLe(a, b, target) => self.branch(BinaryOp::Le, true, a, b, target),
            JumpIfBelow(a, b, target) => self.branch(BinaryOp::Below, true, a, b, target),
            JumpUnlessBelow(a, b, target) => self.branch(BinaryOp::Below, false, a, b, target),
            Repeat(head, _) => self.repeat(head, false),
            PollAndRepeat(head, ..) => self.repeat(head, true),
            Host(to, call) => self.serve(to, self.code.host_calls[call.0 as usize]),
            _ => self.arithmetic(instruction),
        }
    }

    fn label(&self, pc: Pc) -> Option<DynamicLabel> {
        *self.labels.get(pc.checked_sub(self.span.start)? as usize)?
    }

    fn now(&self) -> Moment {
        reading((self.pc - self.span.start) as usize)
    }

    /// A door between `pc` and the registers as they are before this instruction.
    fn door(&mut self, pc: Pc, offset: u32) -> u32 {
        let residents = self.homes.residents(self.now(), self.now());
        self.doors.push(Door { pc, offset, residents });
        self.doors.len() as u32 - 1
    }

    /// Where to jump so as to go on at `target`, in this sheet or else on the VM.
    fn way_to(&mut self, target: Pc) -> DynamicLabel {
        self.label(target).unwrap_or_else(|| self.detour_to(target))
    }

    fn detour_to(&mut self, pc: Pc) -> DynamicLabel {
        let detour = (self.out.new_dynamic_label(), self.door(pc, 0));
        self.detours.push(detour);
        detour.0
    }

    /// A way to leave this instruction to the VM, so long as it has written no slot.
    pub fn detour(&mut self) -> DynamicLabel {
        self.detour_to(self.pc)
    }

    fn hand_over(&mut self) {
        let door = self.door(self.pc, 0);
        asm!(self; mov eax, door as i32; jmp =>self.leave);
    }

    fn jump(&mut self, target: Pc) {
        let target = self.way_to(target);
        asm!(self; jmp =>target);
    }

    fn branch(&mut self, op: BinaryOp, truth: bool, a: Slot, b: Slot, target: Pc) {
        if let (Some(a), Some(b)) = (self.homes.constant(a), self.homes.constant(b)) {
            if (op.apply(a, b) != 0) == truth {
                self.jump(target);
            }
            return;
        }
        let (swapped, skipped) = (self.compare(a, b), self.lone_copy_before(target));
        let skipped = skipped.map(|(to, from)| (to, self.in_register(from, RAX)));
        macro_rules! finish {
            ($jump:ident, $move_otherwise:ident) => {
                if let Some((to, from)) = skipped {
                    asm!(self; $move_otherwise Rq(to), Rq(from));
                    self.pc += 1;
                } else {
                    let target = self.way_to(target);
                    asm!(self; $jump =>target);
                }
            };
        }
        match (op, truth, swapped) {
            (BinaryOp::Eq, true, _) => finish!(je, cmovne),
            (BinaryOp::Eq, false, _) => finish!(jne, cmove),
            (BinaryOp::Lt, _, false) => finish!(jl, cmovge),
            (BinaryOp::Lt, _, true) => finish!(jg, cmovle),
            (BinaryOp::Le, _, false) => finish!(jle, cmovg),
            (BinaryOp::Le, _, true) => finish!(jge, cmovl),
            (_, true, false) => finish!(jb, cmovae),
            (_, true, true) => finish!(ja, cmovbe),
            (_, false, false) => finish!(jae, cmovb),
            (_, false, true) => finish!(jbe, cmova),
        }
    }

    /// The register and the source of the one copy that a jump skips. That needs no branch.
    fn lone_copy_before(&self, target: Pc) -> Option<(Register, Slot)> {
        let next = self.pc + 1;
        if target == next + 1
            && target < self.span.end
            && self.label(next).is_none()
            && let Instruction::Copy(to, from) = self.code.instructions[next as usize]
            && let Home::Register(to) = self.homes.of(to)
        {
            return Some((to, from));
        }
        None
    }

    fn repeat(&mut self, head: Pc, polls: bool) {
        // A pass burns fuel for half of its instructions, which is near enough.
        let charge = (1 + (self.pc - head) / 2).min(i8::MAX as Pc) as i8;
        let (head, vm) = (self.way_to(head), self.detour());
        if polls {
            asm!(self; mov rax, [rsp + STOP]; cmp BYTE [rax], 0; jne =>vm);
        }
        asm!(self; sub fuel, BYTE charge; jns =>head; jmp =>vm);
    }

    fn serve(&mut self, to: Slot, HostCall { service, args, site }: HostCall) {
        let args = self.code.slots(args);
        for (&arg, at) in args.iter().zip((BUFFER..).step_by(8)) {
            let register = self.in_register(arg, RAX);
            asm!(self; mov [rsp + at], Rq(register));
        }
        let (residents, spare) =
            (self.homes.residents(self.now(), self.now() + 1), self.homes.spare);
        let saved = REGISTERS.into_iter().zip(residents).take(VOLATILE).filter(|it| it.1 != spare);
        for (register, slot) in saved.clone() {
            asm!(self; mov [slots + offset(slot)], Rq(register));
        }
        let service = self.services.bridge.services[service.0 as usize];
        asm!(self
            ; mov rdi, [rsp + BRIDGE]; lea rsi, [rsp + BUFFER]; mov rdx, QWORD service as i64
            ; mov ecx, args.len() as i32; mov r8d, site.0 as i32
            ; mov rax, QWORD self.services.serve as i64; call rax
            ; test rax, rax; jz =>self.halted; mov memory, rax
        );
        self.copy_address_limit();
        for (register, slot) in saved {
            asm!(self; mov Rq(register), [slots + offset(slot)]);
        }
        let register = self.register_for(to);
        asm!(self; mov Rq(register), [rsp + BUFFER]);
        self.keep(to, register);
    }
}
