//! The one register file that all functions share.
//!
//! Each function owns fixed slots in it, and so does each constant and each frozen word. So every
//! operand is a slot, and a call sets up nothing but its arguments.

use std::ops::{Index, IndexMut, Range};

use foldhash::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Slot(pub u32);

#[derive(Default)]
pub(crate) struct Registers {
    /// Its length is a power of two.
    words: Vec<i64>,
    used: u32,
    constants: HashMap<i64, Slot>,
    frozen: HashMap<u32, Slot>,
}

/// A view in which a mask takes the place of a bounds check. No slot is changed by the mask.
pub(super) struct Masked<'a>(pub &'a mut [i64]);

impl Registers {
    pub(super) fn reserve(&mut self, count: u32) -> Range<u32> {
        let start = self.used;
        self.used += count;
        self.words.resize((self.used as usize).next_power_of_two(), 0);
        start..self.used
    }

    pub(super) fn constant(&mut self, value: i64) -> Slot {
        if let Some(&slot) = self.constants.get(&value) {
            return slot;
        }
        let slot = Slot(self.reserve(1).start);
        self[slot] = value;
        self.constants.insert(value, slot);
        slot
    }

    #[cfg(target_arch = "x86_64")]
    pub(super) fn is_constant(&self, slot: Slot) -> bool {
        self.constants.get(&self[slot]) == Some(&slot)
    }

    /// The slot for a copy of the frozen word at this address.
    pub(super) fn frozen(&mut self, address: u32) -> Slot {
        if let Some(&slot) = self.frozen.get(&address) {
            return slot;
        }
        let slot = Slot(self.reserve(1).start);
        self.frozen.insert(address, slot);
        slot
    }

    #[inline(always)]
    pub(super) fn masked(&mut self) -> Masked<'_> {
        assert!(!self.words.is_empty());
        Masked(&mut self.words)
    }
}

impl Index<Slot> for Registers {
    type Output = i64;

    fn index(&self, slot: Slot) -> &i64 {
        &self.words[slot.0 as usize]
    }
}

impl IndexMut<Slot> for Registers {
    fn index_mut(&mut self, slot: Slot) -> &mut i64 {
        &mut self.words[slot.0 as usize]
    }
}

impl Index<Slot> for Masked<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, slot: Slot) -> &i64 {
        &self.0[slot.0 as usize & (self.0.len() - 1)]
    }
}

impl IndexMut<Slot> for Masked<'_> {
    #[inline(always)]
    fn index_mut(&mut self, slot: Slot) -> &mut i64 {
        &mut self.0[slot.0 as usize & (self.0.len() - 1)]
    }
}
