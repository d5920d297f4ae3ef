//! Tracks the ranges that guards have proved for VM registers, so that later accesses through the
//! same register, or through it plus a constant, need no check of their own.
//!
//! The compiler walks the bytecode once, in order. A fact is kept only while the instruction that
//! proved it dominates the current one, and the register has not been written since.

use std::ops::Range;

use crate::engine::vm::bytecode::Pc;
use crate::engine::vm::registers::VmReg;

/// Past this many facts the oldest is dropped, so that a search through them takes constant time.
const MAX_FACTS: usize = 16;

#[derive(Default)]
pub(super) struct ValueRanges {
    /// At most one for each register, in the order in which they were proved.
    facts: Vec<Fact>,
}

struct Fact {
    reg: VmReg,
    range: Range<i64>,
    proved_at: Pc,
}

impl ValueRanges {
    pub fn of(&self, reg: VmReg) -> Option<Range<i64>> {
        self.facts.iter().find(|fact| fact.reg == reg).map(|fact| fact.range.clone())
    }

    pub fn learn(&mut self, reg: VmReg, range: Range<i64>, proved_at: Pc) {
        self.forget(reg);
        if self.facts.len() == MAX_FACTS {
            self.facts.remove(0);
        }
        self.facts.push(Fact { reg, range, proved_at });
    }

    /// Must be called whenever a register is written.
    pub fn forget(&mut self, reg: VmReg) {
        if let Some(index) = self.facts.iter().position(|fact| fact.reg == reg) {
            self.facts.remove(index);
        }
    }

    /// Must be called where a forward jump from `source` lands, since that skips whatever was
    /// proved after it.
    pub fn forget_since(&mut self, source: Pc) {
        while self.facts.pop_if(|fact| fact.proved_at >= source).is_some() {}
    }

    /// Must be called where the VM or a back edge can enter.
    pub fn forget_all(&mut self) {
        self.facts.clear();
    }
}
