//! A greedy register allocator: the VM registers with the highest spill weights choose first.
//!
//! Live ranges are never split, so a value has one location for as long as it is live, and no edge
//! needs a move.

use std::cmp::Reverse;

use super::live_ranges::{LiveRange, LiveRanges, Position};
use crate::engine::bridge::WORD_SIZE;
use crate::engine::vm::registers::VmReg;

/// A general-purpose register, by its number in the machine's encoding.
pub(super) type MachineReg = u8;

// These three are never allocated, so any template may use them as scratch.
pub(super) const RAX: MachineReg = 0;
pub(super) const RCX: MachineReg = 1;
pub(super) const RDX: MachineReg = 2;

/// `rsi`, `rdi`, and `r8` to `r15`.
pub(super) const ALLOCATABLE: [MachineReg; 10] = [6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// A service may overwrite this many of [`ALLOCATABLE`], from the first on.
pub(super) const CALLER_SAVED: usize = 6;

/// The VM register that each of [`ALLOCATABLE`] holds at some point, or [`Allocation::dummy`].
pub(super) type RegisterMap = [VmReg; ALLOCATABLE.len()];

/// Where the machine code finds the value of a VM register.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Location {
    Register(MachineReg),
    /// It stays in the VM's register file, at this offset in bytes.
    Spilled(i32),
    /// It is a constant that fits in an instruction.
    Immediate(i32),
}

pub(super) struct Allocation<'a> {
    live_ranges: &'a LiveRanges,
    constant: &'a dyn Fn(VmReg) -> Option<i64>,
    /// For each live range, an index into [`ALLOCATABLE`] if it has a machine register.
    assigned: Vec<Option<u8>>,
    /// The assigned ranges that [`Self::register_map`] has yet to reach, the earliest last.
    pending: Vec<usize>,
    /// The VM register that each machine register was last given to, and where its range ends.
    active: [(VmReg, Position); ALLOCATABLE.len()],
    /// A VM register that nothing reads. It marks the unused entries of a [`RegisterMap`], so that
    /// all entries can be loaded and stored alike.
    pub dummy: VmReg,
}

impl<'a> Allocation<'a> {
    /// `constant` gives the value of each VM register that cannot change while the code exists.
    pub fn new(
        live_ranges: &'a LiveRanges,
        dummy: VmReg,
        constant: &'a dyn Fn(VmReg) -> Option<i64>,
    ) -> Self {
        let ranges = &live_ranges.ranges;
        let mut candidates: Vec<_> = (0..ranges.len())
            .filter(|&it| ranges[it].use_weight > 0 && constant(live_ranges.register(it)).is_none())
            .map(|it| (Reverse(spill_weight(ranges[it])), it))
            .collect();
        candidates.sort_unstable();

        // For each position, a bit for each of `ALLOCATABLE` that is free there.
        let mut free_at = vec![(1u16 << ALLOCATABLE.len()) - 1; live_ranges.end as usize];
        let mut assigned = vec![None; ranges.len()];
        let mut pending = Vec::with_capacity(candidates.len());
        for (_, index) in candidates {
            let range = ranges[index];
            let positions = &mut free_at[range.first as usize..=range.last as usize];
            let free = positions.iter().fold(u16::MAX, |free, here| free & here);
            if free != 0 {
                // The callee-saved registers come last, and suit a value that outlives a call.
                let prefers_last = live_ranges.spans_service_call(range);
                let choice = if prefers_last { free.ilog2() } else { free.trailing_zeros() };
                positions.iter_mut().for_each(|free| *free &= !(1 << choice));
                assigned[index] = Some(choice as u8);
                pending.push(index);
            }
        }
        pending.sort_unstable_by_key(|&index| Reverse(ranges[index].first));
        Self { live_ranges, constant, assigned, pending, active: [(dummy, 0); _], dummy }
    }

    pub fn location(&self, reg: VmReg) -> Location {
        if let Some(choice) = self.live_ranges.index(reg).and_then(|index| self.assigned[index]) {
            return Location::Register(ALLOCATABLE[usize::from(choice)]);
        }
        let immediate = self.constant(reg).and_then(|value| value.try_into().ok());
        immediate.map_or(Location::Spilled(spill_offset(reg)), Location::Immediate)
    }

    pub fn constant(&self, reg: VmReg) -> Option<i64> {
        (self.constant)(reg)
    }

    /// The values that are in machine registers all the way from `from` to `to`. This is a sweep,
    /// so `from` must never be less than in an earlier call.
    pub fn register_map(&mut self, from: Position, to: Position) -> RegisterMap {
        let ranges = &self.live_ranges.ranges;
        while let Some(index) = self.pending.pop_if(|&mut index| ranges[index].first <= from) {
            let choice = self.assigned[index].expect("only assigned ranges are pending");
            self.active[usize::from(choice)] =
                (self.live_ranges.register(index), ranges[index].last);
        }
        self.active.map(|(reg, last)| if last >= to { reg } else { self.dummy })
    }
}

/// The offset in bytes of a register in the VM's register file.
pub(super) fn spill_offset(reg: VmReg) -> i32 {
    reg.0 as i32 * WORD_SIZE
}

/// The weight of a range's uses for each position that it occupies, as a fixed-point number.
fn spill_weight(range: LiveRange) -> u64 {
    const FRACTION_BITS: u32 = 8;
    /// Is added to every length, so that the shortest ranges do not outweigh all others.
    const LENGTH_BIAS: Position = 8;
    let length = range.last - range.first + LENGTH_BIAS;
    (u64::from(range.use_weight) << FRACTION_BITS) / u64::from(length)
}
