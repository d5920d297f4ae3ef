//! Gives registers to the slots that gain most by them. A slot keeps its home for all its lifetime.

use std::cmp::Reverse;

use super::lifetimes::{Lifetime, Lifetimes, Moment};
use crate::engine::vm::registers::Slot;

/// A register, by its number in the machine's encoding.
pub(super) type Register = u8;

/// Those that slots may have: `rsi`, `rdi`, and `r8` to `r14`.
pub(super) const REGISTERS: [Register; 9] = [6, 7, 8, 9, 10, 11, 12, 13, 14];

/// A service may overwrite this many of them, from the first on.
pub(super) const VOLATILE: usize = 6;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Home {
    Register(Register),
    /// So many bytes into the VM's slots.
    Memory(i32),
    Immediate(i32),
}

pub(super) struct Homes<'a> {
    lifetimes: &'a Lifetimes,
    constant: &'a dyn Fn(Slot) -> Option<i64>,
    /// For each of the function's own slots, an index into `REGISTERS`.
    places: Vec<Option<u8>>,
    /// The own slots with registers whose lifetimes have yet to begin, the earliest last.
    coming: Vec<usize>,
    /// The latest slot to move into each register, and the end of its lifetime.
    tenants: [(Slot, Moment); REGISTERS.len()],
    /// Stands for no slot, and takes what is written to it.
    pub spare: Slot,
}

impl<'a> Homes<'a> {
    pub fn assign(
        lifetimes: &'a Lifetimes,
        spare: Slot,
        constant: &'a dyn Fn(Slot) -> Option<i64>,
    ) -> Self {
        let all = &lifetimes.all;
        let slot = |index: usize| Slot(lifetimes.first_slot + index as u32);
        let density = |it: Lifetime| (u64::from(it.worth) << 8) / u64::from(it.last - it.first + 8);
        let wanting =
            (0..all.len()).filter(|&it| all[it].worth > 0 && constant(slot(it)).is_none());
        let mut wanting: Vec<_> = wanting.map(|it| (Reverse(density(all[it])), it)).collect();
        wanting.sort_unstable();

        // For each moment, a bit for each register that is taken.
        let mut taken = vec![0u16; lifetimes.end as usize];
        let mut places = vec![None; all.len()];
        let mut coming = Vec::with_capacity(wanting.len());
        for (_, index) in wanting {
            let Lifetime { first, last, .. } = all[index];
            let moments = &mut taken[first as usize..=last as usize];
            let free = !moments.iter().fold(!0 << REGISTERS.len(), |bits, more| bits | more);
            if free != 0 {
                let next_service = lifetimes.services.partition_point(|&at| at < first);
                let outlasts = lifetimes.services.get(next_service).is_some_and(|&at| at < last);
                let place = if outlasts { free.ilog2() } else { free.trailing_zeros() };
                moments.iter_mut().for_each(|bits| *bits |= 1 << place);
                places[index] = Some(place as u8);
                coming.push(index);
            }
        }
        coming.sort_unstable_by_key(|&index| Reverse(all[index].first));
        Self { lifetimes, constant, places, coming, tenants: [(spare, 0); _], spare }
    }

    pub fn of(&self, slot: Slot) -> Home {
        let place = self.places.get(slot.0.wrapping_sub(self.lifetimes.first_slot) as usize);
        if let Some(&Some(place)) = place {
            return Home::Register(REGISTERS[usize::from(place)]);
        }
        let immediate = self.constant(slot).and_then(|value| value.try_into().ok());
        immediate.map_or(Home::Memory(offset(slot)), Home::Immediate)
    }

    pub fn constant(&self, slot: Slot) -> Option<i64> {
        (self.constant)(slot)
    }

    /// Who has had each register since `now`, and keeps it up to `until`. `now` must never go back.
    pub fn residents(&mut self, now: Moment, until: Moment) -> [Slot; REGISTERS.len()] {
        let Lifetimes { all, first_slot, .. } = self.lifetimes;
        while let Some(index) = self.coming.pop_if(|&mut index| all[index].first <= now) {
            let place = self.places[index].expect("only slots with registers are coming");
            self.tenants[usize::from(place)] = (Slot(first_slot + index as u32), all[index].last);
        }
        self.tenants.map(|(slot, last)| if last >= until { slot } else { self.spare })
    }
}

pub(super) fn offset(slot: Slot) -> i32 {
    slot.0 as i32 * 8
}
