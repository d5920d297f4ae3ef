//! Steps from cell to cell, through wraps, joins and fences.
//!
//! The common cases are spelt out here. Their twin, `Runtime::step`, is the slow path for the rest.

use super::WorldEmitter;
use crate::ir::{CheckedOp, Label, Structured, Width, Word, element};
use crate::lower::emit::{Hint, Known, Val, extra_result};
use crate::program::Lattice;
use crate::runtime::context;
use crate::runtime::world::geometry::{self};
use crate::runtime::world::{flag, has_plain_wraps};

impl WorldEmitter<'_> {
    /// `cell + dir`, which follows wraps but takes no notice of joins or fences.
    pub fn moved(&mut self, cell: &Val, dir: &Val) -> Val {
        let sum = self.shifted(cell, dir);
        self.wrapped(sum)
    }

    /// Brings a cell back across the edges that wrap.
    pub fn wrapped(&mut self, cell: Val) -> Val {
        if !self.program.wraps() {
            return cell;
        }
        let is_torus = self
            .program
            .world_is(|world| world.lattice == Lattice::Square && world.wraps[..2] == [true; 2]);
        let (result, slot) = (self.ir.variable(cell.word()), self.ir.register());
        if is_torus && !matches!(cell.hint, Hint::Cell(_)) {
            let [face, row, column] = self.unpack(self.ir.sub(cell.word(), self.first_cell()));
            let row = self.ir.checked(CheckedOp::Rem, row, self.ir.frozen(context::ROWS));
            let column = self.ir.checked(CheckedOp::Rem, column, self.ir.frozen(context::COLUMNS));
            let inside = self.ir.add(self.ir.mul(row, self.ir.frozen(context::STRIDE)), column);
            self.ir.set(result, self.ir.add(self.pack([face, row, column]), self.first_cell()));
            self.ir.set(
                slot,
                self.ir.select(face, 0, self.ir.add(inside, self.ir.frozen(context::FIRST_SLOT))),
            );
            return Val::cell(result.into(), slot.into(), Known::InTables);
        }
        let keeps_slot = matches!(cell.hint, Hint::Cell(_)) && !self.program.is_endless();
        self.or_else(
            |e, outside| match keeps_slot {
                true => e.ir.set(slot, e.slot_or_jump(&cell, Known::Inside, outside)),
                false => e.jump_unless_inside(&cell, outside),
            },
            |e| {
                let wrapped = e.ir.call_infallible("wrap", [cell.word()], |rt, [cell]| {
                    let wrapped = rt.board.wrap(cell);
                    rt.return_extra(&[rt.board.slot(wrapped).unwrap_or(0)]);
                    wrapped
                });
                e.ir.set(result, wrapped);
                e.ir.set(slot, extra_result(e.ir, 0));
            },
        );
        if keeps_slot {
            Val::cell(result.into(), slot.into(), Known::InTables)
        } else {
            Val::of(result)
        }
    }

    /// Jumps if a step from a slot may cross a join, or a wrap that `context::WRAPS` does not
    /// cover.
    pub fn jump_if_at_seam(&self, slot: Word, slow: Label) {
        if self.program.has_joins()
            || self.program.wraps() && !self.program.world_is(has_plain_wraps)
        {
            self.ir.jump_if(self.ir.and(self.flags(slot), flag::SEAM), slow);
        }
    }

    pub fn jump_if_fenced(&self, slot: Word, dir: Word, cut: Label) {
        if !self.program.uses.fences {
            return;
        }
        let fences = self.ir.load(element(self.table(context::FENCES), slot, Width::U8));
        let sides = geometry::sides(self.lattice).iter().enumerate();
        let bit = sides.fold(Word::Const(0), |rest, (index, side)| {
            self.ir.select(self.ir.eq(dir, *side), 1 << index, rest)
        });
        self.ir.jump_if(self.ir.and(fences, bit), cut);
    }

    /// The cell that a step leads to, and the heading there, which a join may have turned. It jumps
    /// if the step meets an edge or a fence.
    pub fn step(&mut self, from: &Val, dir: &Val, cut: Label) -> (Val, Val) {
        if self.program.is_endless() {
            return (self.endless_step(from, dir, cut), dir.clone());
        }
        if !self.program.has_seams() {
            let to = self.shifted(from, dir);
            return (self.with_slot(&to, Known::Walkable, cut), dir.clone());
        }
        let (slot, heading) = (self.ir.register(), self.ir.variable(dir.word()));
        self.or_else(
            |e, slow| {
                let from = e.with_slot(from, Known::Walkable, slow);
                let start = e.slot_or_jump(&from, Known::Walkable, slow);
                e.jump_if_at_seam(start, slow);
                e.jump_if_fenced(start, dir.word(), cut);
                let to = e.shifted(&from, dir);
                let found = match to.hint {
                    Hint::Cell(beside) if e.program.world_is(has_plain_wraps) => {
                        e.across_wrap(beside.slot, cut)
                    }
                    _ if e.program.wraps() => e.slot_or_jump(&to, Known::Inside, slow),
                    _ => e.slot_or_jump(&to, Known::Walkable, cut),
                };
                e.ir.set(slot, found);
            },
            |e| {
                let found =
                    e.ir.call_infallible("step", [from.word(), dir.word()], |rt, [from, dir]| {
                        let (_, slot, heading) = rt.step(from, dir).unwrap_or_default();
                        rt.return_extra(&[heading]);
                        slot
                    });
                e.ir.jump_unless(found, cut);
                e.ir.set(slot, found);
                e.ir.set(heading, extra_result(e.ir, 0));
            },
        );
        let heading = if self.program.has_joins() {
            self.unit_like(dir, heading.into())
        } else {
            dir.clone()
        };
        (self.cell_at(slot.into(), Known::Walkable), heading)
    }

    /// The slot that a step has come to, brought back into the world if it lies just across a wrap.
    fn across_wrap(&mut self, beside: Word, cut: Label) -> Word {
        let slot = self.ir.variable(beside);
        self.unless(self.slot_is(beside, Known::Walkable), |e| {
            e.ir.set(slot, e.ir.load(element(e.ir.frozen(context::WRAPS), beside, Width::U32)));
            e.ir.jump_unless(slot, cut);
        });
        slot.into()
    }
}
