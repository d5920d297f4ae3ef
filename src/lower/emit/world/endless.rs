//! Cells and steps in a world without end (`runtime::world::endless`).
//!
//! There a step adds to the cell and not to its slot, and the cell's parts say whether it exists.
//! Its slot is looked up only where one is needed. A cell that has a slot as its hint exists, and
//! its chunk is claimed.

use super::WorldEmitter;
use crate::ir::{Label, Structured, WORD_SIZE, Width, Word, element, field};
use crate::lower::emit::{Hint, Known, Val};
use crate::program::{LayerId, World};
use crate::runtime::Addr;
use crate::runtime::world::endless::{CHUNK_SHIFT, CHUNK_SLOTS, Table, header};

/// What a slot is wanted for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Access {
    /// To be read at once. If the cell's chunk is unclaimed, a blank slot stands in for its own.
    Peek,
    Claim,
}

impl WorldEmitter<'_> {
    /// The address of a table that has an entry for each slot, which is kept at `holder`. In an
    /// endless world it is good only until a chunk is next claimed.
    pub fn table(&self, holder: Addr) -> Word {
        match self.program.is_endless() {
            true => self.ir.load(field(holder, 0)),
            false => self.ir.frozen(holder),
        }
    }

    /// Like [`slot_or_jump`](Self::slot_or_jump), for a slot that is read at once and not kept. It
    /// claims nothing.
    pub fn slot_to_read(&mut self, cell: &Val, wanted: Known, otherwise: Label) -> Word {
        if !self.program.is_endless() || matches!(cell.hint, Hint::Cell(_)) {
            return self.slot_or_jump(cell, wanted, otherwise);
        }
        self.jump_unless_exists(cell.word(), otherwise);
        self.chunk_slot(cell.word(), Access::Peek)
    }

    /// `cell in world`, which jumps if it is false.
    pub fn jump_unless_inside(&mut self, cell: &Val, outside: Label) {
        if self.program.is_endless() {
            self.jump_unless_exists(cell.word(), outside);
        } else {
            self.slot_or_jump(cell, Known::Inside, outside);
        }
    }

    /// Tests a cell against each side that has an edge. `Runtime::exists` is its twin.
    pub(super) fn jump_unless_exists(&self, cell: Word, outside: Label) {
        let ends = self.program.world.as_ref().map(World::endless_ends).unwrap_or_default();
        for (axis, (part, [before, after])) in (0..).zip(self.unpack(cell).into_iter().zip(ends)) {
            let limit = |end: i64| self.ir.frozen(header::LIMITS + (2 * axis + end) * WORD_SIZE);
            if !before {
                self.ir.jump_if(self.ir.lt(part, limit(0)), outside);
            }
            if !after {
                self.ir.jump_if(self.ir.lt(limit(1), part), outside);
            }
        }
    }

    /// Looks a cell's slot up in the cache of chunks, and asks the runtime if it is not there.
    pub(super) fn chunk_slot(&mut self, cell: Word, access: Access) -> Word {
        let (ir, key) = (self.ir, self.ir.shr(cell, CHUNK_SHIFT));
        // An entry has two words, so its index is kept doubled.
        let hash = ir.shr(ir.mul(key, header::CACHE_MULTIPLIER), 63 - header::CACHE_BITS);
        let index = ir.and(hash, (2 << header::CACHE_BITS) - 2);
        let entry = element(header::CACHE.into(), index, Width::I64);
        let first = ir.variable(ir.load(entry.words_on(1)));
        let mut is_missed = ir.ne(ir.load(entry), key);
        if access == Access::Claim {
            is_missed = ir.or(is_missed, ir.eq(first, 0));
        }
        self.when(is_missed, |_| {
            let found = match access {
                Access::Peek => {
                    ir.call_infallible("find_chunk", [cell], |rt, [cell]| rt.find_chunk(cell))
                }
                Access::Claim => {
                    ir.call_runtime("claim_chunk", [cell], |rt, [cell]| rt.claim_chunk(cell))
                }
            };
            ir.set(first, found);
        });
        ir.add(first, ir.and(cell, CHUNK_SLOTS - 1))
    }

    /// The cell that a step leads to, or a jump if the step meets an edge or a fence.
    pub(super) fn endless_step(&mut self, from: &Val, dir: &Val, cut: Label) -> Val {
        if self.program.uses.fences {
            let slot = match from.hint {
                Hint::Cell(hint) => hint.slot,
                _ => self.chunk_slot(from.word(), Access::Peek),
            };
            self.jump_if_fenced(slot, dir.word(), cut);
        }
        let to = self.moved(from, dir);
        self.jump_unless_exists(to.word(), cut);
        to
    }

    /// Comes just before each write to a layer: see `Runtime::note_written`.
    pub fn note_written(&mut self, layer: LayerId, slot: Word) {
        if !self.program.is_endless() {
            return;
        }
        let flags = self.table(Table::from(layer).listed_at());
        let is_listed = self.ir.load(element(flags, self.ir.shr(slot, CHUNK_SHIFT), Width::U8));
        self.unless(is_listed, |e| {
            e.ir.call_runtime("note_written", [slot], move |rt, [slot]| {
                rt.note_written(layer, slot)
            });
        });
    }
}
