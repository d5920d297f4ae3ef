//! The commonest moves, spelt out in IR so that they need no call.
//!
//! Each is the twin of a case of `Runtime::stage` and `Runtime::perform`, on which it falls back
//! near a seam, or where the reason for a failure is wanted.

use super::moves::Motion;
use crate::ir::{Label, Structured, Width, Word, element, field};
use crate::lower::context::OnFail;
use crate::lower::emit::{Known, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::{KindId, Shape};
use crate::runtime::pieces::{kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::geometry::Dir;

/// A picture with more cells than this is left to the runtime, since the code grows with each.
const LARGEST_PICTURE: usize = 9;

pub(super) struct Mover {
    pub piece: Word,
    pub kind: KindId,
    /// Whether a solid piece in the way is pushed, and so is no reason to fail.
    pub pushes: bool,
}

/// A move that is being spelt out, and its exits.
#[derive(Clone, Copy)]
struct FastMove {
    piece: Word,
    kind: KindId,
    /// Where to go if the move is sure to fail.
    refused: Label,
    /// Where to go if a solid piece is in the way.
    crowded: Label,
    /// Where to go if only the runtime can tell.
    unsure: Label,
}

impl Lowerer<'_> {
    /// Tries the fast move, and falls back on `stage` wherever that cannot tell.
    pub(super) fn move_or_stage(
        &mut self,
        Mover { piece, kind, pushes }: Mover,
        motion: Motion,
        operand: &Val,
        failure: &'static str,
        stage: impl FnOnce(&mut Self),
    ) {
        // Only the runtime records what was in the way, which an error or a trace would show.
        let is_silent = matches!(self.cx.on_fail, OnFail::Catch(..)) && self.mode != Mode::Trace;
        let cause = self.obstacle_cause(failure);
        let fast_move = |l: &mut Self, refused, unsure| {
            let crowded = if pushes { unsure } else { refused };
            l.fast_move(FastMove { piece, kind, refused, crowded, unsure }, motion, operand);
        };
        self.or_else(
            |l, unsure| match is_silent {
                true => l.or_fail(cause, |l, refused| fast_move(l, refused, unsure)),
                false => fast_move(l, unsure, unsure),
            },
            stage,
        );
    }

    pub(super) fn has_fast_move(&self, kind: KindId, motion: Motion, operand: &Val) -> bool {
        let (info, shape) = (&self.schema().kinds[kind.index()], &self.program[kind].shape);
        match (motion, info.shape) {
            (Motion::Face, ShapeKind::Picture) => false,
            (Motion::Turn | Motion::Face, _) => shape.turns_in_place(),
            (Motion::By | Motion::To, ShapeKind::Single) | (Motion::By, ShapeKind::Chain) => {
                info.shape == ShapeKind::Single || info.lookup == Lookup::Solid
            }
            (Motion::By, ShapeKind::Picture) => {
                let is_small = matches!(shape, Shape::Picture(picture) if picture.cells.len() <= LARGEST_PICTURE);
                let is_fixed = operand.word().as_const().is_some() && self.world.is_unit(operand);
                is_small
                    && is_fixed
                    && shape.turns_in_place()
                    && !self.program.has_seams()
                    && !self.program.is_endless()
                    && info.lookup != Lookup::Scanned
            }
            _ => false,
        }
    }

    fn fast_move(&mut self, it: FastMove, motion: Motion, operand: &Val) {
        let slot = self.ir.load(field(it.piece, record::SLOT));
        self.ir.jump_unless(slot, it.refused);
        let from = Val::cell(self.ir.load(field(it.piece, record::AT)), slot, Known::Standable);
        let (shape, facing) =
            (self.schema().kinds[it.kind.index()].shape, field(it.piece, record::FACING));
        let off_board = if self.program[it.kind].falls_off { it.unsure } else { it.refused };
        let to = match motion {
            Motion::Face => return self.store_logged(facing, operand.word()),
            Motion::Turn => {
                let turned = self.world.turned(&Val::of(self.ir.load(facing)), operand.word());
                return self.store_logged(facing, turned.word());
            }
            Motion::To => operand.clone(),
            _ if shape == ShapeKind::Picture => {
                return self.slide_picture(it, &from, slot, operand, off_board);
            }
            _ => {
                self.world.jump_if_at_seam(slot, it.unsure);
                self.world.jump_if_fenced(slot, operand.word(), it.refused);
                let to = self.world.shifted(&from, operand);
                self.world.wrapped(to)
            }
        };
        let to = self.world.with_slot(&to, Known::Standable, off_board);
        let new = self.world.slot_or_jump(&to, Known::Standable, off_board);
        if shape == ShapeKind::Chain {
            self.advance_chain(it, &to, new, operand.word());
        } else {
            self.relocate(it, slot, &to, new);
        }
    }

    /// Moves a piece of one cell.
    fn relocate(&mut self, it: FastMove, old: Word, to: &Val, new: Word) {
        let lookup = self.schema().kinds[it.kind.index()].lookup;
        if lookup == Lookup::Solid {
            let other = self.ir.load(self.world.solid_address(new));
            self.when(other, |l| l.ir.jump_if(l.ir.ne(other, it.piece), it.crowded));
        }
        self.jump_if_blocked(it.piece, it.kind, to, it.refused);
        if lookup == Lookup::Linked {
            self.relink(it, old, new);
        }
        if lookup == Lookup::Solid {
            self.store_logged(self.world.solid_address(old), 0);
            self.store_logged(self.world.solid_address(new), it.piece);
        }
        self.set_anchor(it.piece, to.word(), new);
    }

    /// Takes a piece out of the list of those on one slot, and puts it last in that of another.
    /// This is the twin of `Runtime::lift` and `Runtime::set_down`.
    fn relink(&mut self, FastMove { piece, kind, .. }: FastMove, old: Word, new: Word) {
        let table =
            self.world.table(self.schema().kinds[kind.index()].header_at + kind_header::TABLE);
        let [old, new] = [old, new].map(|slot| element(table, slot, Width::U32));
        let [later, earlier] = [record::NEXT_ON_CELL, record::PREVIOUS_ON_CELL]
            .map(|word| self.ir.load(field(piece, word)));
        let first = self.ir.load(old);
        self.if_else(
            self.ir.eq(first, piece),
            |l| l.store_logged(old, later),
            |l| l.store_logged(field(earlier, record::NEXT_ON_CELL), later),
        );
        self.store_logged(
            field(self.ir.select(later, later, first), record::PREVIOUS_ON_CELL),
            earlier,
        );
        self.store_logged(field(piece, record::NEXT_ON_CELL), 0);
        let first = self.ir.load(new);
        self.if_else(
            first,
            |l| {
                let last = l.ir.load(field(first, record::PREVIOUS_ON_CELL));
                l.store_logged(field(last, record::NEXT_ON_CELL), piece);
                l.store_logged(field(piece, record::PREVIOUS_ON_CELL), last);
                l.store_logged(field(first, record::PREVIOUS_ON_CELL), piece);
            },
            |l| {
                l.store_logged(field(piece, record::PREVIOUS_ON_CELL), piece);
                l.store_logged(new, piece);
            },
        );
    }

    fn set_anchor(&mut self, piece: Word, cell: Word, slot: Word) {
        self.store_logged(field(piece, record::AT), cell);
        self.store_logged(field(piece, record::SLOT), slot);
    }

    /// Moves a solid chain one step. Its head may enter the cell that its tail is leaving.
    fn advance_chain(&mut self, it: FastMove, head: &Val, slot: Word, dir: Word) {
        let chain = it.piece;
        let tail = self.ir.load(
            self.world
                .link_address(chain, self.ir.sub(self.ir.load(field(chain, record::LENGTH)), 1)),
        );
        self.when(self.ir.load(self.world.solid_address(slot)), |l| {
            l.ir.jump_if(l.ir.ne(head.word(), tail), it.crowded)
        });
        self.jump_if_blocked(chain, it.kind, head, it.refused);
        let vacated = self.world.slot_or_jump(&Val::of(tail), Known::Standable, it.unsure);
        let link = self.world.link_address(chain, (-1).into());
        self.store_logged(self.world.solid_address(vacated), 0);
        self.store_logged(self.world.solid_address(slot), chain);
        self.store_logged(link, head.word());
        self.store_logged(field(chain, record::HEAD), link.index);
        self.store_logged(field(chain, record::FACING), dir);
        self.set_anchor(chain, head.word(), slot);
    }

    /// Moves a picture that covers the same cells whichever way it faces. Only the cells that it
    /// newly enters can meet an edge or a solid piece.
    fn slide_picture(&mut self, it: FastMove, from: &Val, slot: Word, dir: &Val, off_board: Label) {
        let (info, step) =
            (&self.schema().kinds[it.kind.index()], dir.word().as_const().unwrap_or(0));
        let (form, solid) = (info.offsets_by_facing[0].clone(), info.lookup == Lookup::Solid);
        let at = |l: &Self, offset: Dir| l.world.slot_beyond(slot, &Val::of(offset));
        let leading: Vec<Dir> =
            form.iter().map(|cell| cell + step).filter(|cell| !form.contains(cell)).collect();
        for &offset in &leading {
            let cell =
                Val::cell(self.ir.add(from.word(), offset), at(self, offset), Known::InTables);
            self.world.slot_or_jump(&cell, Known::Standable, off_board);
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
        if solid {
            for &offset in form.iter().filter(|cell| !form.contains(&(*cell - step))) {
                self.store_logged(self.world.solid_address(at(self, offset)), 0);
            }
            leading.iter().for_each(|offset| {
                self.store_logged(self.world.solid_address(at(self, *offset)), it.piece)
            });
        }
        self.set_anchor(it.piece, self.ir.add(from.word(), step), at(self, step));
    }
}
