//! The VM's instructions, and the tables that hold what does not fit in one.

use std::ops::Range;

use super::registers::VmReg;
use super::templates::BaselineCode;
use crate::engine::tiering::RegionId;
use crate::ir::{FunctionId, Label, ServiceId, SiteId};

/// An index into [`Code::instructions`].
pub(crate) type Pc = u32;

/// Where there is a result, it goes to the first register. Arithmetic means what the IR's operation
/// of the same name does.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Copy(VmReg, VmReg),
    /// The result, the condition, and the values for true and for false.
    Select(VmReg, VmReg, VmReg, VmReg),

    Add(VmReg, VmReg, VmReg),
    Sub(VmReg, VmReg, VmReg),
    Mul(VmReg, VmReg, VmReg),
    MulHigh(VmReg, VmReg, VmReg),
    And(VmReg, VmReg, VmReg),
    Or(VmReg, VmReg, VmReg),
    Xor(VmReg, VmReg, VmReg),
    Shl(VmReg, VmReg, VmReg),
    Shr(VmReg, VmReg, VmReg),
    Min(VmReg, VmReg, VmReg),
    Max(VmReg, VmReg, VmReg),
    Eq(VmReg, VmReg, VmReg),
    Ne(VmReg, VmReg, VmReg),
    Lt(VmReg, VmReg, VmReg),
    Le(VmReg, VmReg, VmReg),
    Below(VmReg, VmReg, VmReg),

    // Each of these names the trap to call on overflow or a zero divisor.
    CheckedAdd(VmReg, VmReg, VmReg, ServiceCallId),
    CheckedSub(VmReg, VmReg, VmReg, ServiceCallId),
    CheckedMul(VmReg, VmReg, VmReg, ServiceCallId),
    CheckedDiv(VmReg, VmReg, VmReg, ServiceCallId),
    CheckedRem(VmReg, VmReg, VmReg, ServiceCallId),

    LoadU8(VmReg, MemOperand),
    LoadU32(VmReg, MemOperand),
    LoadI64(VmReg, MemOperand),
    /// Loads the word at a constant address.
    LoadFixed(VmReg, u32),
    StoreU8(VmReg, MemOperand),
    StoreU32(VmReg, MemOperand),
    StoreI64(VmReg, MemOperand),
    /// Stores a word at a constant address.
    StoreFixed(VmReg, u32),

    // These all jump forward.
    Jump(Pc),
    JumpIfEq(VmReg, VmReg, Pc),
    JumpIfNe(VmReg, VmReg, Pc),
    JumpIfLt(VmReg, VmReg, Pc),
    JumpIfLe(VmReg, VmReg, Pc),
    JumpIfBelow(VmReg, VmReg, Pc),
    JumpUnlessBelow(VmReg, VmReg, Pc),
    /// A loop's back edge, where the VM looks at its fuel.
    JumpBack(Pc, RegionId),
    /// A back edge that also looks at the stop flag.
    PollAndJumpBack(Pc, RegionId, SiteId),

    CallService(VmReg, ServiceCallId),
    /// Calls a service that always ends in an error.
    Trap(ServiceCallId),
    Call(CallId),
    Return(RegList),
    /// Loads a group of frozen words into their registers, unless this run has done so.
    LoadFrozen(FrozenGroupId),
    /// Is patched over the first instruction of a loop that has been chosen for Cranelift.
    EnterJit(RegionId),
}

/// The address `base + index * width + offset`, where the instruction gives the width.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MemOperand {
    pub base: VmReg,
    pub index: VmReg,
    pub offset: i32,
}

/// A range of [`Code::register_lists`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct RegList {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct ServiceCallId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct FrozenGroupId(pub u32);

#[derive(Clone, Copy)]
pub(crate) struct ServiceCall {
    pub service: ServiceId,
    pub args: RegList,
    pub site: SiteId,
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub function: FunctionId,
    pub args: RegList,
    pub results: RegList,
    pub site: SiteId,
    /// The innermost loop or function around the call.
    pub region: RegionId,
}

/// The frozen words that one function, or one outermost loop of the entry function, reads.
#[derive(Default)]
pub(crate) struct FrozenGroup {
    /// Each word's register and address.
    pub words: Vec<(VmReg, u32)>,
    pub is_loaded: bool,
}

/// A function once it has been translated.
pub(crate) struct BytecodeFunction {
    pub start: Pc,
    /// Where its cold arms start: the branches that end in a trap, which come after all the rest.
    pub cold_start: Pc,
    pub end: Pc,
    pub region: RegionId,
    /// The registers that no other function uses: one for each of the IR's, and a last one that
    /// takes the results which nothing wants.
    pub own_registers: Range<u32>,
    /// The VM's register for each of the IR's.
    pub registers: Vec<VmReg>,
    /// For each of its own registers, the last place that reads it. A read in a cold arm counts as
    /// being at the branch that leads there.
    pub last_reads: Vec<Pc>,
    /// The registers that a recursive call must save. They are worked out at the first such call.
    pub live_across_calls: Option<Vec<VmReg>>,
    /// Where a `Break` to each label goes.
    pub break_targets: Vec<(Label, Pc)>,
    /// How many calls to it the VM is in the middle of.
    pub activations: u32,
}

/// The bytecode of the functions that have been entered so far.
#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    /// By `FunctionId`. A function is translated when it is first entered.
    pub functions: Vec<Option<BytecodeFunction>>,
    pub register_lists: Vec<VmReg>,
    pub service_calls: Vec<ServiceCall>,
    pub calls: Vec<Call>,
    pub frozen_groups: Vec<FrozenGroup>,
    pub baseline: BaselineCode,
}

impl Code {
    pub fn new(functions: usize) -> Self {
        Self { functions: (0..functions).map(|_| None).collect(), ..Self::default() }
    }

    /// Replaces one instruction, and gives the old one. Baseline code made from it is dropped.
    pub fn patch(&mut self, pc: Pc, instruction: Instruction) -> Instruction {
        self.baseline.invalidate(pc);
        std::mem::replace(&mut self.instructions[pc as usize], instruction)
    }

    /// Forgets the last run, however it ended.
    pub fn start_run(&mut self) {
        self.frozen_groups.iter_mut().for_each(|group| group.is_loaded = false);
        self.functions.iter_mut().flatten().for_each(|function| function.activations = 0);
    }

    #[inline]
    pub fn list(&self, list: RegList) -> &[VmReg] {
        &self.register_lists[list.start as usize..list.end as usize]
    }

    pub fn function(&self, function: FunctionId) -> &BytecodeFunction {
        self.functions[function.0 as usize].as_ref().expect("the function has been entered")
    }

    pub fn function_mut(&mut self, function: FunctionId) -> &mut BytecodeFunction {
        self.functions[function.0 as usize].as_mut().expect("the function has been entered")
    }
}

impl Instruction {
    pub(super) fn forward_target_mut(&mut self) -> Option<&mut Pc> {
        match self {
            Self::Jump(target)
            | Self::JumpIfEq(.., target)
            | Self::JumpIfNe(.., target)
            | Self::JumpIfLt(.., target)
            | Self::JumpIfLe(.., target)
            | Self::JumpIfBelow(.., target)
            | Self::JumpUnlessBelow(.., target) => Some(target),
            _ => None,
        }
    }
}
