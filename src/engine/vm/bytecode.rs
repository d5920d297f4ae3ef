//! The VM's instructions, and the tables that hold what does not fit in one.

use std::ops::Range;

use super::registers::Slot;
use super::templates::Templates;
use crate::engine::tiering::RegionId;
use crate::ir::{FunctionId, Label, ServiceId, SiteId};

/// A place in the code. During translation a jump holds a stand-in, which is resolved at the end.
pub(crate) type Pc = u32;

/// Where there is a result, it is the first slot.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Instruction {
    Copy(Slot, Slot),
    Select(Slot, Slot, Slot, Slot),

    Add(Slot, Slot, Slot),
    Sub(Slot, Slot, Slot),
    Mul(Slot, Slot, Slot),
    MulHigh(Slot, Slot, Slot),
    And(Slot, Slot, Slot),
    Or(Slot, Slot, Slot),
    Xor(Slot, Slot, Slot),
    Shl(Slot, Slot, Slot),
    Shr(Slot, Slot, Slot),
    Min(Slot, Slot, Slot),
    Max(Slot, Slot, Slot),
    Eq(Slot, Slot, Slot),
    Ne(Slot, Slot, Slot),
    Lt(Slot, Slot, Slot),
    Le(Slot, Slot, Slot),
    Below(Slot, Slot, Slot),

    CheckedAdd(Slot, Slot, Slot, HostCallId),
    CheckedSub(Slot, Slot, Slot, HostCallId),
    CheckedMul(Slot, Slot, Slot, HostCallId),
    CheckedDiv(Slot, Slot, Slot, HostCallId),
    CheckedRem(Slot, Slot, Slot, HostCallId),

    LoadByte(Slot, Place),
    LoadHalf(Slot, Place),
    LoadFull(Slot, Place),
    LoadFixed(Slot, u32),
    StoreByte(Slot, Place),
    StoreHalf(Slot, Place),
    StoreFull(Slot, Place),
    StoreFixed(Slot, u32),

    Jump(Pc),
    JumpIfEq(Slot, Slot, Pc),
    JumpIfNe(Slot, Slot, Pc),
    JumpIfLt(Slot, Slot, Pc),
    JumpIfLe(Slot, Slot, Pc),
    JumpIfBelow(Slot, Slot, Pc),
    JumpUnlessBelow(Slot, Slot, Pc),
    /// Goes back to the head of a loop.
    Repeat(Pc, RegionId),
    PollAndRepeat(Pc, RegionId, SiteId),

    Host(Slot, HostCallId),
    Trap(HostCallId),
    Call(CallId),
    Return(Slots),
    /// Fills the slots of a group of frozen words, unless this run has done so.
    Thaw(ThawId),
    /// Stands in for the first instruction of a loop that has proved hot.
    EnterNative(RegionId),
}

/// An address whose width is the instruction's.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    pub base: Slot,
    pub index: Slot,
    pub offset: i32,
}

/// A stretch of [`Code::slot_lists`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Slots {
    pub start: u32,
    pub end: u32,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct HostCallId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct CallId(pub u32);

#[derive(Clone, Copy, Debug)]
pub(crate) struct ThawId(pub u32);

#[derive(Clone, Copy)]
pub(crate) struct HostCall {
    pub service: ServiceId,
    pub args: Slots,
    pub site: SiteId,
}

#[derive(Clone, Copy)]
pub(crate) struct Call {
    pub function: FunctionId,
    pub args: Slots,
    pub results: Slots,
    pub site: SiteId,
    /// The innermost loop or function around the call.
    pub region: RegionId,
}

#[derive(Default)]
pub(crate) struct Thaw {
    pub words: Vec<(Slot, u32)>,
    pub done: bool,
}

/// A function once it has been translated.
#[cfg_attr(
    not(target_arch = "x86_64"),
    expect(dead_code, reason = "only templates need all of it")
)]
pub(crate) struct Routine {
    pub start: Pc,
    pub end: Pc,
    pub region: RegionId,
    /// The slots that no other function uses.
    pub own_slots: Range<u32>,
    /// The slot of each of its registers.
    pub slots: Vec<Slot>,
    /// The slots that must be saved when it is entered again before it has returned. They are
    /// worked out when that first happens.
    pub kept: Option<Vec<Slot>>,
    /// Where each `Break` goes.
    pub exits: Vec<(Label, Pc)>,
    /// How many calls to it the VM is in the middle of.
    pub active: u32,
}

/// The bytecode of the functions that have been entered so far.
#[derive(Default)]
pub(crate) struct Code {
    pub instructions: Vec<Instruction>,
    pub routines: Vec<Option<Routine>>,
    pub slot_lists: Vec<Slot>,
    pub host_calls: Vec<HostCall>,
    pub calls: Vec<Call>,
    pub thaws: Vec<Thaw>,
    pub templates: Templates,
}

impl Code {
    pub fn new(functions: usize) -> Self {
        Self { routines: (0..functions).map(|_| None).collect(), ..Self::default() }
    }

    /// Changes one instruction, and gives the old one.
    pub fn replace(&mut self, pc: Pc, instruction: Instruction) -> Instruction {
        self.templates.forget(pc);
        std::mem::replace(&mut self.instructions[pc as usize], instruction)
    }

    /// Forgets the last run, however it ended.
    pub fn start_run(&mut self) {
        self.thaws.iter_mut().for_each(|thaw| thaw.done = false);
        self.routines.iter_mut().flatten().for_each(|routine| routine.active = 0);
    }

    #[inline]
    pub fn slots(&self, list: Slots) -> &[Slot] {
        &self.slot_lists[list.start as usize..list.end as usize]
    }

    pub fn routine(&self, function: FunctionId) -> &Routine {
        self.routines[function.0 as usize].as_ref().expect("the function has been entered")
    }

    pub fn routine_mut(&mut self, function: FunctionId) -> &mut Routine {
        self.routines[function.0 as usize].as_mut().expect("the function has been entered")
    }
}

impl Instruction {
    pub(super) fn forward_target(&mut self) -> Option<&mut Pc> {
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
