//! The steps of pictures, rectangles and pieces of `shape cells`, spelt out in IR for a world
//! without seams. Like the rest of `fast_moves`, they fall back on the runtime.

use super::fast_moves::{FastMove, anchor_writes};
use super::forms::Form;
use crate::ir::{Label, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Val};
use crate::program::{KindId, Shape};
use crate::runtime::schema::Lookup;
use crate::runtime::world::geometry::Dir;

/// A picture with more cells than this is moved by loops, since unrolled code grows with each.
const LARGEST_UNROLLED: usize = 9;

impl Lowerer<'_> {
    pub(super) fn can_slide(&self, kind: KindId) -> bool {
        !self.program.has_seams() && self.schema().kinds[kind.index()].lookup != Lookup::Covers
    }

    /// Moves a piece by a direction. `from` is its anchor, on `slot`.
    pub(super) fn slide(&mut self, it: FastMove, from: &Val, slot: Word, dir: &Val) {
        let shape = &self.program[it.kind].shape;
        let is_small =
            matches!(shape, Shape::Picture(picture) if picture.cells.len() <= LARGEST_UNROLLED);
        let is_fixed = dir.word().as_const().is_some() && self.world.is_unit(dir);
        if is_small && is_fixed && shape.turns_in_place() && !self.program.is_endless() {
            self.slide_picture(it, from, slot, dir);
        } else {
            self.slide_form(it, from, slot, dir);
        }
    }

    /// Moves a picture that covers the same cells whichever way it faces. Only the cells that it
    /// newly enters can meet an edge or a solid piece.
    fn slide_picture(&mut self, it: FastMove, from: &Val, slot: Word, dir: &Val) {
        let (info, step) =
            (&self.schema().kinds[it.kind.index()], dir.word().as_const().unwrap_or(0));
        let (form, solid) = (info.offsets_by_facing[0].clone(), info.lookup == Lookup::Solid);
        let at = |l: &Self, offset: Dir| l.world.slot_beyond(slot, &Val::of(offset));
        let leading: Vec<Dir> =
            form.iter().map(|cell| cell + step).filter(|cell| !form.contains(cell)).collect();
        for &offset in &leading {
            let cell =
                Val::cell(self.ir.add(from.word(), offset), at(self, offset), Known::InTables);
            self.world.slot_or_jump(&cell, Known::Standable, it.off_board);
        }
        for &offset in leading.iter().filter(|_| solid) {
            self.ir.jump_if(self.ir.load(self.world.solid_address(at(self, offset))), it.crowded);
        }
        if self.program[it.kind].blocked.is_some() {
            for offset in form.iter().map(|cell| cell + step) {
                let cell =
                    Val::cell(self.ir.add(from.word(), offset), at(self, offset), Known::Standable);
                self.jump_if_blocked(it.piece, it.kind, &cell, it.refused);
            }
        }
        let mut writes =
            anchor_writes(it.piece, self.ir.add(from.word(), step), at(self, step)).to_vec();
        if solid {
            let trailing = form.iter().filter(|cell| !form.contains(&(*cell - step)));
            let left = trailing.map(|offset| (at(self, *offset), 0.into()));
            let entered = leading.iter().map(|offset| (at(self, *offset), it.piece));
            writes.extend(left.chain(entered).map(|it| self.solid_write(it)));
        }
        self.store_all_logged(&writes);
    }

    /// Moves a piece by going through all its cells.
    fn slide_form(&mut self, it: FastMove, from: &Val, slot: Word, dir: &Val) {
        let (form, declared) = (self.form(it.piece, it.kind), &self.program[it.kind]);
        let (anchor, is_finite) =
            (self.ir.add(from.word(), dir.word()), !self.program.is_endless());
        let beside =
            (is_finite && self.world.is_unit(dir)).then(|| self.world.slot_beyond(slot, dir));
        // A piece that falls off does so whatever stands in its way.
        let crowded = if declared.falls_off { it.unsure } else { it.crowded };
        self.each_offset(form, |l, offset| {
            let cell = l.at_offset((anchor, beside), offset, Known::InTables);
            let slot = l.world.slot_or_jump(&cell, Known::Standable, it.off_board);
            if declared.solid {
                l.jump_if_taken(slot, it.piece, crowded);
            }
        });
        let new = beside.unwrap_or_else(|| {
            self.world.slot_or_jump(&Val::of(anchor), Known::Standable, it.unsure)
        });
        let [before, after] =
            [(from.word(), slot), (anchor, new)].map(|(at, slot)| (at, is_finite.then_some(slot)));
        if declared.blocked.is_some() {
            self.each_standable(form, after, it.unsure, |l, cell, _| {
                l.jump_if_blocked(it.piece, it.kind, cell, it.refused)
            });
        }
        if declared.solid {
            for (anchor, occupant) in [(before, 0.into()), (after, it.piece)] {
                self.each_standable(form, anchor, it.unsure, |l, _, slot| {
                    l.store_logged(l.world.solid_address(slot), occupant)
                });
            }
        }
        self.store_all_logged(&anchor_writes(it.piece, anchor, new));
    }

    /// Visits the cells of a form and their slots. A piece must be able to stand on them all, so
    /// that the jump to `never` is not taken.
    fn each_standable(
        &mut self,
        form: Form,
        anchor: (Word, Option<Word>),
        never: Label,
        visit: impl FnOnce(&mut Self, &Val, Word),
    ) {
        self.each_offset(form, |l, offset| {
            let cell = l.at_offset(anchor, offset, Known::Standable);
            let slot = l.world.slot_or_jump(&cell, Known::Standable, never);
            visit(l, &Val::cell(cell.word(), slot, Known::Standable), slot);
        });
    }
}
