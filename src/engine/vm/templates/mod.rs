//! Speeds the VM up on x86-64 by pasting a few machine instructions for each of its own.
//!
//! That takes a fraction of the time that Cranelift does, and most runs end before Cranelift would
//! pay. The code keeps the busiest slots in registers. Whatever is rare it leaves to the VM, by way
//! of a [`Door`].

#![allow(unsafe_code)]
#![expect(clippy::useless_conversion, reason = "`dynasm!` converts every register")]

mod arithmetic;
mod homes;
mod lifetimes;
mod memory;
mod operands;
mod paste;

use std::ops::Range;
use std::sync::atomic::AtomicBool;

use memmap2::{Mmap, MmapMut};

use super::bytecode::{Instruction, Pc};
use super::registers::Slot;
use crate::engine::bridge::{self, Bridge};
use crate::engine::tiering::RegionId;
use crate::engine::{Engine, Halt, Run};
use crate::ir::{Host, Service};
use homes::{Homes, REGISTERS};
use lifetimes::Lifetimes;

/// The machine code of the stretches of bytecode that have proved warm.
#[derive(Default)]
pub(crate) struct Templates {
    /// Each is known by its place here, so one that is forgotten leaves a gap.
    sheets: Vec<Option<Sheet>>,
    /// For each instruction, the sheet that can be entered there, and by which door.
    entrances: Vec<Option<(u32, u32)>>,
}

/// The code of one function, or of one outermost loop of the entry function.
struct Sheet {
    span: Range<Pc>,
    code: Mmap,
    doors: Vec<Door>,
}

/// A way into a sheet or out of it.
struct Door {
    pc: Pc,
    /// Where in the code an entrance leads.
    offset: u32,
    /// The slot whose value each register holds there.
    residents: [Slot; REGISTERS.len()],
}

/// What a sheet takes from Rust. It hands back the first two.
#[repr(C)]
struct Crossing<'a> {
    held: [i64; REGISTERS.len()],
    fuel: i64,
    slots: *mut i64,
    memory: *mut u8,
    stop: &'a AtomicBool,
    bridge: &'a Bridge,
}

/// Takes where to start, and gives the door that it left by, [`HALTED`] or [`OUTSIDE_MEMORY`].
type Entry = unsafe extern "sysv64" fn(&mut Crossing, *const u8) -> u32;

const HALTED: u32 = u32::MAX;
const OUTSIDE_MEMORY: u32 = u32::MAX - 1;

impl Templates {
    #[inline]
    pub fn open_at(&self, pc: Pc) -> bool {
        matches!(self.entrances.get(pc as usize), Some(Some(_)))
    }

    pub fn cover(&self, pc: Pc) -> bool {
        self.sheets.iter().flatten().any(|sheet| sheet.span.contains(&pc))
    }

    /// Drops the sheet that has this instruction, if one does.
    pub fn forget(&mut self, pc: Pc) {
        for sheet in &mut self.sheets {
            if let Some(Sheet { span, .. }) = sheet.take_if(|sheet| sheet.span.contains(&pc)) {
                self.entrances[span.start as usize..span.end as usize].fill(None);
            }
        }
    }

    fn sheet(&self, index: u32) -> &Sheet {
        self.sheets[index as usize].as_ref().expect("only a sheet that is kept has entrances")
    }

    fn add(&mut self, sheet: Sheet) {
        self.entrances.resize(self.entrances.len().max(sheet.span.end as usize), None);
        for (index, door) in sheet.doors.iter().enumerate().filter(|(_, door)| door.offset > 0) {
            self.entrances[door.pc as usize] = Some((self.sheets.len() as u32, index as u32));
        }
        self.sheets.push(Some(sheet));
    }
}

impl<H: Host> Engine<'_, H> {
    /// Makes a sheet of a region that the VM is in. Gives `None` where that cannot be done.
    #[cold]
    pub(in crate::engine) fn paste(&mut self, id: RegionId) -> Option<()> {
        let spare = Slot(self.registers.reserve(1).start);
        i32::try_from(u64::from(spare.0) * 8).ok()?;
        let region = self.tiering.region(id);
        let (span, routine) = (region.span.clone(), self.code.routine(region.function));

        // What a compiled loop reads and writes is what its bytecode does.
        let mut rest = self.code.instructions[span.start as usize..routine.end as usize].to_vec();
        for instruction in &mut rest {
            while let Instruction::EnterNative(compiled) = *instruction {
                *instruction = self.tiering.displaced(compiled);
            }
        }
        let lifetimes = Lifetimes::of(&rest, &span, &routine.own_slots, &self.code)?;
        let constant = |slot: Slot| {
            // Such a loop is never started again, so what it does not write stays as it is.
            let is_steady = if routine.own_slots.contains(&slot.0) {
                self.runs_once && region.as_loop.is_some() && !lifetimes.is_written(slot)
            } else {
                self.runs_once || self.registers.is_constant(slot)
            };
            is_steady.then(|| self.registers[slot])
        };
        let homes = Homes::assign(&lifetimes, spare, &constant);
        let services = paste::Services {
            serve: (serve::<H> as *const ()).expose_provenance(),
            bridge: &self.jit.bridge,
        };
        let (bytes, doors) = paste::paste(&self.code, span.clone(), homes, services)?;

        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        self.code.templates.add(Sheet { span, code: code.make_exec().ok()?, doors });
        Some(())
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Lets a sheet take over, if one can here, and gives the instruction that the VM must do next.
    #[inline]
    pub(super) fn hurry(&mut self, pc: Pc) -> Result<Pc, Halt> {
        let Engine { code, registers, tiering, .. } = &mut *self.engine;
        let Some(&Some((index, door))) = code.templates.entrances.get(pc as usize) else {
            return Ok(pc);
        };
        let sheet = code.templates.sheet(index);
        let (entry, door) = (sheet.code.as_ptr(), &sheet.doors[door as usize]);
        let start = entry.wrapping_add(door.offset as usize);
        let (held, fuel) = (door.residents.map(|slot| registers[slot]), tiering.hurried_fuel());
        let (slots, stop) = (registers.masked().0.as_mut_ptr(), self.stop);
        let (exit, held, fuel) = self.across_bridge(|bridge, memory| {
            let mut crossing = Crossing { held, fuel, slots, memory, stop, bridge };
            // SAFETY: a sheet begins with an `Entry`, and `start` is one of its entrances. It touches
            // only slots that there are, and the services that it calls cannot reach the engine.
            // It checks each address against the limit that goes with `memory`.
            let exit =
                unsafe { std::mem::transmute::<*const u8, Entry>(entry)(&mut crossing, start) };
            (exit != HALTED).then_some((exit, crossing.held, crossing.fuel))
        })?;
        if exit == OUTSIDE_MEMORY {
            return Err(Halt::outside_memory());
        }

        let Engine { code, registers, tiering, .. } = &mut *self.engine;
        let door = &code.templates.sheet(index).doors[exit as usize];
        for (&slot, value) in door.residents.iter().zip(held) {
            registers[slot] = value;
        }
        tiering.set_hurried_fuel(fuel);
        Ok(door.pc)
    }
}

/// [`bridge::serve`], by the calling convention that sheets use on every system.
unsafe extern "sysv64" fn serve<H: Host>(
    bridge: &Bridge,
    buffer: *mut i64,
    service: &Service<H>,
    args: u32,
    site: u32,
) -> *mut u8 {
    // SAFETY: a sheet calls this just as compiled code calls that.
    unsafe { bridge::serve(bridge, buffer, service, args, site) }
}
