//! Steps from cell to cell, through wraps, joins and fences.

use super::Lowerer;
use super::cells::{Known, spotted};
use super::emit::element;
use super::value::{Hint, Val};
use crate::ir::{CheckedOp, Label, Width, Word};
use crate::program::Lattice;
use crate::runtime::context;
use crate::runtime::world::{flag, geometry, has_plain_wraps};

impl Lowerer<'_> {
    /// Brings a cell back across the edges that wrap.
    pub(super) fn wrapped(&mut self, cell: Val) -> Val {
        if !self.wraps() {
            return cell;
        }
        let is_torus = self
            .world_is(|world| world.lattice == Lattice::Square && world.wraps[..2] == [true; 2]);
        let (result, slot) = (self.variable(cell.word()), self.register());
        if is_torus && !matches!(cell.hint, Hint::Cell(_)) {
            let [face, row, column] = self.parts(self.sub(cell.word(), self.first_cell()));
            let row = self.checked(CheckedOp::Rem, row, self.frozen(context::ROWS));
            let column = self.checked(CheckedOp::Rem, column, self.frozen(context::COLUMNS));
            let inside = self.add(self.mul(row, self.frozen(context::STRIDE)), column);
            self.set(result, self.add(self.offset([face, row, column]), self.first_cell()));
            self.set(
                slot,
                self.select(face, 0, self.add(inside, self.frozen(context::FIRST_SLOT))),
            );
            return spotted(result.into(), slot.into(), Known::Table);
        }
        self.or_else(
            |l, outside| l.require(&cell, Known::Inside, outside),
            |l| {
                let wrapped = l.act([cell.word()], |rt, [cell]| rt.board.wrap(cell));
                l.set(result, wrapped);
            },
        );
        Val::of(result)
    }

    /// Jumps if a step from a slot may cross a join, or else a wrap that is not plain.
    pub(super) fn jump_if_at_seam(&self, slot: Word, slow: Label) {
        if self.has_joins() || self.wraps() && !self.world_is(has_plain_wraps) {
            self.jump_if(self.and(self.flags(slot), flag::SEAM), slow);
        }
    }

    pub(super) fn jump_if_fenced(&self, slot: Word, dir: Word, cut: Label) {
        if !self.program.uses.fences {
            return;
        }
        let fences = self.load(element(self.frozen(context::FENCES), slot, Width::U8));
        let sides = geometry::sides(self.schema.lattice).iter().enumerate();
        let bit = sides.fold(Word::Const(0), |rest, (index, side)| {
            self.select(self.eq(dir, *side), 1 << index, rest)
        });
        self.jump_if(self.and(fences, bit), cut);
    }

    /// The cell that a step leads to and the heading there, or a jump if there is none to walk on.
    pub(super) fn step(&mut self, from: &Val, dir: &Val, cut: Label) -> (Val, Val) {
        if !self.has_seams() {
            let to = self.shifted(from, dir);
            return (self.spot(&to, Known::Walk, cut), dir.clone());
        }
        let (slot, heading) = (self.register(), self.variable(dir.word()));
        self.or_else(
            |l, slow| {
                let from = l.spot(from, Known::Walk, slow);
                let start = l.require(&from, Known::Walk, slow);
                l.jump_if_at_seam(start, slow);
                l.jump_if_fenced(start, dir.word(), cut);
                let to = l.shifted(&from, dir);
                let found = match to.hint {
                    Hint::Cell(beside) if l.world_is(has_plain_wraps) => {
                        l.across_wrap(beside.slot, cut)
                    }
                    _ if l.wraps() => l.require(&to, Known::Inside, slow),
                    _ => l.require(&to, Known::Walk, cut),
                };
                l.set(slot, found);
            },
            |l| {
                let found = l.act([from.word(), dir.word()], |rt, [from, dir]| {
                    let (_, slot, heading) = rt.step(from, dir).unwrap_or_default();
                    rt.return_extra(&[heading]);
                    slot
                });
                l.jump_unless(found, cut);
                l.set(slot, found);
                l.set(heading, l.reply(0));
            },
        );
        let heading =
            if self.has_joins() { self.as_long_as(dir, heading.into()) } else { dir.clone() };
        (self.cell_at(slot.into(), Known::Walk), heading)
    }

    /// The slot in the world that one in it, or just beside it, stands for.
    fn across_wrap(&mut self, beside: Word, cut: Label) -> Word {
        let slot = self.variable(beside);
        self.unless(self.is_known(beside, Known::Walk), |l| {
            l.set(slot, l.load(element(l.frozen(context::WRAPS), beside, Width::U32)));
            l.jump_unless(slot, cut);
        });
        slot.into()
    }
}
