//! The baseline compiler, for x86-64: it emits a short template of machine code for each bytecode
//! instruction.
//!
//! That takes a fraction of the time that Cranelift does, and most runs end before Cranelift would
//! pay. The code keeps the busiest of the VM's registers in machine registers. It leaves calls and
//! every rare case to the VM, by way of a [`SideExit`].

#![allow(unsafe_code)]
#![expect(clippy::useless_conversion, reason = "`dynasm!` converts every register")]

mod arithmetic;
mod compile;
mod control;
mod frame;
mod guards;
mod live_ranges;
mod memory;
mod moves;
mod operands;
mod regalloc;
mod value_ranges;

use std::ops::Range;
use std::ptr::from_ref;
use std::rc::Rc;

use memmap2::{Mmap, MmapMut};

use super::bytecode::Pc;
use super::registers::VmReg;
use crate::engine::bridge::{Bridge, WORD_SIZE};
use crate::engine::tiering::RegionId;
use crate::engine::{Engine, Halt, Run};
use crate::ir::{BinaryOp, Host, ServiceId};
use compile::{Assembled, Environment};
use frame::{EntryState, HALTED, OUTSIDE_MEMORY, Prologue};
use live_ranges::LiveRanges;
use regalloc::{Allocation, RegisterMap};

/// All the machine code that the baseline compiler has made for one engine.
#[derive(Default)]
pub(crate) struct BaselineCode {
    /// An invalidated block leaves a gap, so that the others keep their indices.
    blocks: Vec<Option<CodeBlock>>,
    /// For each bytecode instruction, the entry there, if there is one.
    entries: Vec<Option<EntryId>>,
    /// The instructions whose guards have failed though memory had not grown.
    failed_guards: Vec<Pc>,
    bridge: Rc<Bridge>,
}

/// The machine code of one function, or of one outermost loop of the entry function.
struct CodeBlock {
    span: Range<Pc>,
    /// It starts with the [`Prologue`].
    code: Mmap,
    entries: Vec<Entry>,
    exits: Vec<SideExit>,
    /// The limit on addresses that its guards were derived from.
    address_limit: u64,
}

/// A place where the VM can hand over to a code block.
struct Entry {
    pc: Pc,
    /// Where the machine code for that instruction starts.
    offset: usize,
    /// What must be loaded into the machine registers first.
    registers: RegisterMap,
}

/// A place where a code block hands back to the VM.
struct SideExit {
    /// The instruction that the VM runs next.
    pc: Pc,
    /// Where the machine registers must be written back to first.
    registers: RegisterMap,
    kind: ExitKind,
}

/// What else must be done before the VM goes on from a side exit.
#[derive(Clone, Copy)]
enum ExitKind {
    /// Nothing.
    Plain,
    /// The instruction's guard has failed, so the block must be compiled again.
    FailedGuard,
    /// Checked arithmetic has overflowed in the place of its first operand, whose value is put back
    /// by `clobbered = inverse(clobbered, other)`.
    Overflow { inverse: BinaryOp, clobbered: VmReg, other: VmReg },
}

#[derive(Clone, Copy)]
struct EntryId {
    block: u32,
    entry: u32,
}

impl BaselineCode {
    #[inline]
    pub fn has_entry(&self, pc: Pc) -> bool {
        matches!(self.entries.get(pc as usize), Some(Some(_)))
    }

    /// Whether some block was compiled from this instruction.
    pub fn covers(&self, pc: Pc) -> bool {
        self.blocks.iter().flatten().any(|block| block.span.contains(&pc))
    }

    /// Drops the block that was compiled from this instruction, if there is one.
    pub fn invalidate(&mut self, pc: Pc) {
        for block in &mut self.blocks {
            if let Some(CodeBlock { span, .. }) = block.take_if(|block| block.span.contains(&pc)) {
                self.entries[span.start as usize..span.end as usize].fill(None);
            }
        }
    }

    /// Drops a block so that it is compiled again: with a higher limit if memory has grown, and
    /// otherwise without the guard that has failed.
    #[cold]
    fn deoptimize(&mut self, block: u32, guard: Pc) {
        if self.block(block).address_limit == self.bridge.address_limit.get() {
            self.failed_guards.push(guard);
        }
        self.invalidate(guard);
    }

    fn block(&self, index: u32) -> &CodeBlock {
        self.blocks[index as usize].as_ref().expect("an invalidated block has no entries")
    }

    fn add(&mut self, block: CodeBlock) {
        self.entries.resize(self.entries.len().max(block.span.end as usize), None);
        for (index, entry) in block.entries.iter().enumerate() {
            let id = EntryId { block: self.blocks.len() as u32, entry: index as u32 };
            self.entries[entry.pc as usize] = Some(id);
        }
        self.blocks.push(Some(block));
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Compiles a region that the VM is in. Gives `None` if the region is too large, or if the
    /// system has no executable memory to give.
    #[cold]
    pub(in crate::engine) fn compile_baseline(&mut self, id: RegionId) -> Option<()> {
        let Engine { module, runs_once, code, registers, tiering, .. } = &mut *self.engine;
        let dummy = VmReg(registers.reserve(1).start);
        // The code reaches the VM's registers by 32-bit displacements, and this is the last.
        i32::try_from(dummy.0).ok()?.checked_mul(WORD_SIZE)?;
        let region = tiering.region(id);
        let (span, function) = (region.span.clone(), code.function(region.function));

        // A loop that Cranelift has compiled reads and writes the same registers as its bytecode.
        let patched = &code.instructions[span.start as usize..span.end as usize];
        let instructions: Vec<_> = patched.iter().map(|&it| tiering.unpatched(it)).collect();
        let live_ranges = LiveRanges::of(&instructions, &span, function, code)?;
        let constant = |reg: VmReg| {
            let is_constant = if function.own_registers.contains(&reg.0) {
                // An outermost loop of an entry function that runs once is never started again,
                // so a register that it does not write keeps the value that it has now.
                *runs_once && region.as_loop.is_some() && !live_ranges.is_written(reg)
            } else {
                // The other registers hold constants and frozen words.
                *runs_once || registers.is_constant(reg)
            };
            is_constant.then(|| registers[reg])
        };
        let allocation = Allocation::new(&live_ranges, dummy, &constant);
        code.baseline.bridge.sync_memory(self.host.memory());
        let address_limit = code.baseline.bridge.address_limit.get();
        let environment = Environment {
            call_service: (frame::call_service::<H> as *const ()).expose_provenance(),
            service: &|id: ServiceId| from_ref(&module.services[id.0 as usize]).expose_provenance(),
            address_limit: address_limit.try_into().ok()?,
            failed_guards: &code.baseline.failed_guards,
        };
        let Assembled { bytes, entries, exits } =
            compile::compile(code, span.clone(), allocation, environment)?;

        let mut pages = MmapMut::map_anon(bytes.len()).ok()?;
        pages.copy_from_slice(&bytes);
        let pages = pages.make_exec().ok()?;
        code.baseline.add(CodeBlock { span, code: pages, entries, exits, address_limit });
        Some(())
    }

    /// Runs baseline code from `pc`, if it has an entry there, and gives the instruction that the
    /// VM must run next.
    #[inline]
    pub(super) fn enter_baseline(&mut self, pc: Pc) -> Result<Pc, Halt> {
        let Engine { code, registers, .. } = &mut *self.engine;
        let Some(&Some(id)) = code.baseline.entries.get(pc as usize) else {
            return Ok(pc);
        };
        let block = code.baseline.block(id.block);
        let (prologue, entry) = (block.code.as_ptr(), &block.entries[id.entry as usize]);
        let start = prologue.wrapping_add(entry.offset);
        let bridge = Rc::clone(&code.baseline.bridge);
        let mut state = EntryState {
            machine_registers: entry.registers.map(|reg| registers[reg]),
            vm_registers: registers.masked().0.as_mut_ptr(),
            stop: self.stop,
            bridge: &bridge,
        };
        let exit = bridge.enter(self, |memory| {
            // SAFETY: a block begins with a `Prologue`, and `start` is one of its entries. It
            // touches only VM registers that exist, and the services that it calls cannot reach
            // the engine. It keeps each address below the limit that goes with `memory`.
            let exit = unsafe {
                std::mem::transmute::<*const u8, Prologue>(prologue)(&mut state, start, memory)
            };
            (exit != HALTED).then_some(exit)
        })?;
        if exit == OUTSIDE_MEMORY {
            return Err(Halt::outside_memory());
        }

        let Engine { code, registers, .. } = &mut *self.engine;
        let exit = &code.baseline.block(id.block).exits[exit as usize];
        for (&reg, value) in exit.registers.iter().zip(state.machine_registers) {
            registers[reg] = value;
        }
        let pc = exit.pc;
        match exit.kind {
            ExitKind::Plain => {}
            ExitKind::FailedGuard => code.baseline.deoptimize(id.block, pc),
            ExitKind::Overflow { inverse, clobbered, other } => {
                registers[clobbered] = inverse.apply(registers[clobbered], registers[other]);
            }
        }
        Ok(pc)
    }
}
