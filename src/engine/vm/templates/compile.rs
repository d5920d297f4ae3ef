//! Walks a region's bytecode once, emits each instruction's template, and records the entries and
//! side exits.

use std::ops::Range;

use dynasmrt::x64::X64Relocation;
use dynasmrt::{DynamicLabel, DynasmApi, DynasmLabelApi, VecAssembler};

use super::frame::MAX_SERVICE_ARGS;
use super::live_ranges::{Position, read_position};
use super::regalloc::Allocation;
use super::value_ranges::ValueRanges;
use super::{Entry, ExitKind, SideExit};
use crate::engine::vm::bytecode::{Code, Instruction, Pc};
use crate::ir::{BinaryOp, ServiceId, Width};

// Estimates of the code's size, which spare the assembler from growing its buffer.
const PROLOGUE_BYTES: usize = 256;
const BYTES_PER_INSTRUCTION: usize = 16;

/// `dynasm!`, with names for the two machine registers that have a fixed use.
macro_rules! asm {
    ($compiler:expr; $($code:tt)*) => {
        dynasmrt::dynasm!($compiler.out
            ; .arch x64
            ; .alias vm_registers, rbx; .alias memory, rbp
            ; $($code)*
        )
    };
}

pub(super) use asm;

/// The facts about the engine that are compiled into the code.
pub(super) struct Environment<'a> {
    /// The address of the callback that runs a service.
    pub call_service: usize,
    /// Gives the address of a service.
    pub service: &'a dyn Fn(ServiceId) -> usize,
    /// The limit on addresses as it is now. Whenever the code runs, it is at least this.
    pub address_limit: i64,
    /// The instructions whose guards have failed before, and which now get an exact check.
    pub failed_guards: &'a [Pc],
}

/// A code block that has yet to be copied to executable memory.
pub(super) struct Assembled {
    pub bytes: Vec<u8>,
    pub entries: Vec<Entry>,
    pub exits: Vec<SideExit>,
}

pub(super) struct Compiler<'a> {
    pub out: VecAssembler<X64Relocation>,
    pub allocation: Allocation<'a>,
    pub value_ranges: ValueRanges,
    pub code: &'a Code,
    pub environment: Environment<'a>,
    pub span: Range<Pc>,
    /// The instruction that is being compiled.
    pub pc: Pc,
    /// Returns to Rust, with the index of a side exit in `eax`.
    pub epilogue: DynamicLabel,
    /// Returns `HALTED`.
    pub halted: DynamicLabel,
    /// Returns `OUTSIDE_MEMORY`.
    pub outside_memory: DynamicLabel,
    /// For each instruction of the span, how it is jumped to, if it is.
    targets: Vec<Option<JumpTarget>>,
    entries: Vec<Entry>,
    exits: Vec<SideExit>,
    /// The side exits whose stubs go after the last instruction, each with its index in `exits`.
    exit_stubs: Vec<(DynamicLabel, u32)>,
}

#[derive(Clone, Copy)]
struct JumpTarget {
    label: DynamicLabel,
    /// The first instruction that jumps here.
    first_source: Pc,
    /// Whether the VM may come here too, and should be able to enter.
    is_entry: bool,
}

pub(super) fn compile(
    code: &Code,
    span: Range<Pc>,
    allocation: Allocation,
    environment: Environment,
) -> Option<Assembled> {
    let (bytes, jumps) = (PROLOGUE_BYTES + span.len() * BYTES_PER_INSTRUCTION, span.len() / 2);
    let mut out = VecAssembler::new_with_capacity(0, bytes, 0, 0, jumps, 0, jumps);
    let targets = jump_targets(code, &span, &mut out);
    let mut compiler = Compiler {
        epilogue: out.new_dynamic_label(),
        halted: out.new_dynamic_label(),
        outside_memory: out.new_dynamic_label(),
        out,
        allocation,
        code,
        environment,
        pc: span.start,
        span,
        targets,
        value_ranges: ValueRanges::default(),
        entries: Vec::new(),
        exits: Vec::new(),
        exit_stubs: Vec::new(),
    };
    compiler.prologue_and_epilogue();
    compiler.body();
    let Compiler { out, entries, exits, .. } = compiler;
    Some(Assembled { bytes: out.finalize().ok()?, entries, exits })
}

fn jump_targets(
    code: &Code,
    span: &Range<Pc>,
    out: &mut VecAssembler<X64Relocation>,
) -> Vec<Option<JumpTarget>> {
    let mut targets = vec![None; span.len()];
    // After a loop that Cranelift has run, the VM goes on wherever that loop has jumped to.
    let mut follows_jit_loop = false;
    for pc in span.clone() {
        let instruction = code.instructions[pc as usize];
        follows_jit_loop |= matches!(instruction, Instruction::EnterJit(_));
        let head = instruction.backward_target();
        if let Some(to) = head.or(instruction.forward_target()).filter(|to| span.contains(to)) {
            let target = targets[(to - span.start) as usize].get_or_insert_with(|| JumpTarget {
                label: out.new_dynamic_label(),
                first_source: pc,
                is_entry: false,
            });
            target.is_entry |= head.is_some() || follows_jit_loop;
        }
    }
    targets
}

impl Compiler<'_> {
    fn body(&mut self) {
        // The VM can enter at the start, at some targets, and after an instruction that it runs.
        let mut wants_entry = true;
        while self.pc < self.span.end {
            let instruction = self.code.instructions[self.pc as usize];
            if let Some(target) = self.targets[(self.pc - self.span.start) as usize] {
                asm!(self; =>target.label);
                self.value_ranges.forget_since(target.first_source);
                wants_entry |= target.is_entry;
            }
            if self.is_left_to_vm(instruction) {
                let exit = self.add_exit(self.pc, ExitKind::Plain);
                self.leave_by(exit);
                wants_entry = true;
            } else {
                if std::mem::take(&mut wants_entry) {
                    self.add_entry();
                }
                self.instruction(instruction);
                self.update_value_ranges(instruction);
            }
            self.pc += 1;
        }
        // The last instruction never falls through.
        asm!(self; ud2);
        for (label, exit) in std::mem::take(&mut self.exit_stubs) {
            asm!(self; =>label);
            self.leave_by(exit);
        }
    }

    fn is_left_to_vm(&self, instruction: Instruction) -> bool {
        use Instruction::*;
        match instruction {
            CallService(_, call) => {
                let args = self.code.service_calls[call.0 as usize].args;
                self.code.list(args).len() > MAX_SERVICE_ARGS
            }
            _ => matches!(instruction, Trap(_) | Call(_) | Return(_) | LoadFrozen(_) | EnterJit(_)),
        }
    }

    fn instruction(&mut self, instruction: Instruction) {
        use Instruction::*;
        match instruction {
            LoadU8(to, at) => self.load(to, at, Width::U8),
            LoadU32(to, at) => self.load(to, at, Width::U32),
            LoadI64(to, at) => self.load(to, at, Width::I64),
            LoadFixed(to, address) => self.load_fixed(to, address),
            StoreU8(from, at) => self.store(from, at, Width::U8),
            StoreU32(from, at) => self.store(from, at, Width::U32),
            StoreI64(from, at) => self.store(from, at, Width::I64),
            StoreFixed(from, address) => self.store_fixed(from, address),

            Jump(target) => self.jump(target),
            JumpIfEq(a, b, target) => self.branch(BinaryOp::Eq, true, a, b, target),
            JumpIfNe(a, b, target) => self.branch(BinaryOp::Eq, false, a, b, target),
            JumpIfLt(a, b, target) => self.branch(BinaryOp::Lt, true, a, b, target),
            JumpIfLe(a, b, target) => self.branch(BinaryOp::Le, true, a, b, target),
            JumpIfBelow(a, b, target) => self.branch(BinaryOp::Below, true, a, b, target),
            JumpUnlessBelow(a, b, target) => self.branch(BinaryOp::Below, false, a, b, target),
            JumpBack(head, _) => self.back_edge(head, false),
            PollAndJumpBack(head, ..) => self.back_edge(head, true),
            CallService(to, call) => {
                self.call_service(to, self.code.service_calls[call.0 as usize]);
            }
            _ => self.arithmetic(instruction),
        }
    }

    /// The label of an instruction that is in this block and is jumped to.
    pub fn label(&self, pc: Pc) -> Option<DynamicLabel> {
        let target = self.targets.get(pc.checked_sub(self.span.start)? as usize)?;
        target.map(|target| target.label)
    }

    /// The position at which the current instruction reads its operands.
    pub fn position(&self) -> Position {
        read_position((self.pc - self.span.start) as usize)
    }

    /// A label that resumes the VM at `pc`, with the registers as they were before the current
    /// instruction.
    pub fn side_exit(&mut self, pc: Pc, kind: ExitKind) -> DynamicLabel {
        let (label, exit) = (self.out.new_dynamic_label(), self.add_exit(pc, kind));
        self.exit_stubs.push((label, exit));
        label
    }

    /// A side exit that leaves the current instruction to the VM.
    pub fn slow_path(&mut self) -> DynamicLabel {
        self.side_exit(self.pc, ExitKind::Plain)
    }

    fn add_entry(&mut self) {
        self.value_ranges.forget_all();
        let registers = self.allocation.register_map(self.position(), self.position());
        self.entries.push(Entry { pc: self.pc, offset: self.out.offset().0, registers });
    }

    fn add_exit(&mut self, pc: Pc, kind: ExitKind) -> u32 {
        let registers = self.allocation.register_map(self.position(), self.position());
        self.exits.push(SideExit { pc, registers, kind });
        self.exits.len() as u32 - 1
    }

    fn leave_by(&mut self, exit: u32) {
        asm!(self; mov eax, exit as i32; jmp =>self.epilogue);
    }
}
