//! The one register file that all functions share.
//!
//! Each function owns a fixed range of it, and each constant and each frozen word has a register
//! too. So every operand is a register, and a call sets up nothing but its arguments.

use std::ops::{Index, IndexMut, Range};

use foldhash::HashMap;

/// An index into the [`RegisterFile`]. The IR's `Reg`, by contrast, is local to its function.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct VmReg(pub u32);

#[derive(Default)]
pub(crate) struct RegisterFile {
    /// Its length is a power of two.
    words: Vec<i64>,
    used: u32,
    /// By value.
    constants: HashMap<i64, VmReg>,
    /// By address.
    frozen: HashMap<u32, VmReg>,
}

/// A view that masks each index with the length less one, which spares the dispatch loop its bounds
/// checks. Every register is below the length, so the mask never changes an index.
pub(super) struct MaskedRegisters<'a>(pub &'a mut [i64]);

impl RegisterFile {
    pub(super) fn reserve(&mut self, count: u32) -> Range<u32> {
        let start = self.used;
        self.used += count;
        self.words.resize((self.used as usize).next_power_of_two(), 0);
        start..self.used
    }

    pub(super) fn constant(&mut self, value: i64) -> VmReg {
        if let Some(&reg) = self.constants.get(&value) {
            return reg;
        }
        let reg = VmReg(self.reserve(1).start);
        self[reg] = value;
        self.constants.insert(value, reg);
        reg
    }

    pub(super) fn is_constant(&self, reg: VmReg) -> bool {
        self.constants.get(&self[reg]) == Some(&reg)
    }

    /// The register that caches the frozen word at this address.
    pub(super) fn frozen(&mut self, address: u32) -> VmReg {
        if let Some(&reg) = self.frozen.get(&address) {
            return reg;
        }
        let reg = VmReg(self.reserve(1).start);
        self.frozen.insert(address, reg);
        reg
    }

    #[inline(always)]
    pub(super) fn masked(&mut self) -> MaskedRegisters<'_> {
        assert!(!self.words.is_empty());
        MaskedRegisters(&mut self.words)
    }
}

impl Index<VmReg> for RegisterFile {
    type Output = i64;

    fn index(&self, reg: VmReg) -> &i64 {
        &self.words[reg.0 as usize]
    }
}

impl IndexMut<VmReg> for RegisterFile {
    fn index_mut(&mut self, reg: VmReg) -> &mut i64 {
        &mut self.words[reg.0 as usize]
    }
}

impl Index<VmReg> for MaskedRegisters<'_> {
    type Output = i64;

    #[inline(always)]
    fn index(&self, reg: VmReg) -> &i64 {
        &self.0[reg.0 as usize & (self.0.len() - 1)]
    }
}

impl IndexMut<VmReg> for MaskedRegisters<'_> {
    #[inline(always)]
    fn index_mut(&mut self, reg: VmReg) -> &mut i64 {
        &mut self.0[reg.0 as usize & (self.0.len() - 1)]
    }
}
