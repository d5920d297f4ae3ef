//! The commonest moves, spelt out in IR. They fall back on the runtime's stage where a seam is
//! near, or where the reason for a failure is wanted.

use super::cells::{Known, spotted};
use super::emit::{element, field};
use super::failure::OnFail;
use super::moves::Motion;
use super::value::Val;
use super::{Lowerer, Mode};
use crate::ir::{Label, Width, Word};
use crate::program::{KindId, Shape};
use crate::runtime::pieces::{kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::geometry::Dir;

pub(super) struct Mover {
    pub piece: Word,
    pub kind: KindId,
    pub pushes: bool,
}

/// A move that is being spelt out.
#[derive(Clone, Copy)]
struct Shortcut {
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
    /// Takes the shortcut, and has the runtime stage the move wherever that gives up.
    pub(super) fn move_or_stage(
        &mut self,
        Mover { piece, kind, pushes }: Mover,
        motion: Motion,
        operand: &Val,
        failure: &'static str,
        stage: impl FnOnce(&mut Self),
    ) {
        let is_silent = matches!(self.cx.on_fail, OnFail::Catch(..)) && self.mode != Mode::Trace;
        let cause = self.obstructed(failure);
        let shortcut = |l: &mut Self, refused, unsure| {
            let crowded = if pushes { unsure } else { refused };
            l.shortcut(Shortcut { piece, kind, refused, crowded, unsure }, motion, operand);
        };
        self.or_else(
            |l, unsure| match is_silent {
                true => l.or_fail(cause, |l, refused| shortcut(l, refused, unsure)),
                false => shortcut(l, unsure, unsure),
            },
            stage,
        );
    }

    pub(super) fn has_shortcut(&self, kind: KindId, motion: Motion, operand: &Val) -> bool {
        let (info, shape) = (&self.schema.kinds[kind.index()], &self.program[kind].shape);
        match (motion, info.shape) {
            (Motion::Face, ShapeKind::Picture) => false,
            (Motion::Turn | Motion::Face, _) => shape.turns_in_place(),
            (Motion::By | Motion::To, ShapeKind::Single) | (Motion::By, ShapeKind::Chain) => {
                info.shape == ShapeKind::Single || info.lookup == Lookup::Solid
            }
            (Motion::By, ShapeKind::Picture) => {
                let is_small = matches!(shape, Shape::Picture(picture) if picture.cells.len() <= 9);
                let is_fixed = operand.word().fixed().is_some() && self.is_unit(operand);
                is_small
                    && is_fixed
                    && shape.turns_in_place()
                    && !self.has_seams()
                    && info.lookup != Lookup::Scanned
            }
            _ => false,
        }
    }

    fn shortcut(&mut self, it: Shortcut, motion: Motion, operand: &Val) {
        let slot = self.load(field(it.piece, record::SLOT));
        self.jump_unless(slot, it.refused);
        let from = spotted(self.load(field(it.piece, record::AT)), slot, Known::Stand);
        let (shape, facing) =
            (self.schema.kinds[it.kind.index()].shape, field(it.piece, record::FACING));
        let off_board = if self.program[it.kind].falls_off { it.unsure } else { it.refused };
        let to = match motion {
            Motion::Face => return self.write(facing, operand.word()),
            Motion::Turn => {
                let turned = self.turned(&Val::of(self.load(facing)), operand.word());
                return self.write(facing, turned.word());
            }
            Motion::To => operand.clone(),
            _ if shape == ShapeKind::Picture => {
                return self.slide_picture(it, &from, slot, operand, off_board);
            }
            _ => {
                self.jump_if_at_seam(slot, it.unsure);
                self.jump_if_fenced(slot, operand.word(), it.refused);
                let to = self.shifted(&from, operand);
                self.wrapped(to)
            }
        };
        let to = self.spot(&to, Known::Stand, off_board);
        let new = self.require(&to, Known::Stand, off_board);
        if shape == ShapeKind::Chain {
            self.advance_chain(it, &to, new, operand.word());
        } else {
            self.relocate(it, slot, &to, new);
        }
    }

    /// Moves a piece of one cell.
    fn relocate(&mut self, it: Shortcut, old: Word, to: &Val, new: Word) {
        let lookup = self.schema.kinds[it.kind.index()].lookup;
        if lookup == Lookup::Solid {
            let other = self.load(self.solid_address(new));
            self.when(other, |l| l.jump_if(l.ne(other, it.piece), it.crowded));
        }
        self.jump_if_blocked(it.piece, it.kind, to, it.refused);
        if lookup == Lookup::Linked {
            self.relink(it, old, new);
        }
        if lookup == Lookup::Solid {
            self.write(self.solid_address(old), 0);
            self.write(self.solid_address(new), it.piece);
        }
        self.set_anchor(it.piece, to.word(), new);
    }

    /// Takes a piece out of the line on one slot, and puts it last in that on another.
    fn relink(&mut self, Shortcut { piece, kind, .. }: Shortcut, old: Word, new: Word) {
        let table = self.frozen(self.schema.kinds[kind.index()].header_at + kind_header::TABLE);
        let [old, new] = [old, new].map(|slot| element(table, slot, Width::U32));
        let [later, earlier] = [record::NEXT_ON_CELL, record::PREVIOUS_ON_CELL]
            .map(|word| self.load(field(piece, word)));
        let first = self.load(old);
        self.either(
            self.eq(first, piece),
            |l| l.write(old, later),
            |l| l.write(field(earlier, record::NEXT_ON_CELL), later),
        );
        self.write(field(self.select(later, later, first), record::PREVIOUS_ON_CELL), earlier);
        self.write(field(piece, record::NEXT_ON_CELL), 0);
        let first = self.load(new);
        self.either(
            first,
            |l| {
                let last = l.load(field(first, record::PREVIOUS_ON_CELL));
                l.write(field(last, record::NEXT_ON_CELL), piece);
                l.write(field(piece, record::PREVIOUS_ON_CELL), last);
                l.write(field(first, record::PREVIOUS_ON_CELL), piece);
            },
            |l| {
                l.write(field(piece, record::PREVIOUS_ON_CELL), piece);
                l.write(new, piece);
            },
        );
    }

    fn set_anchor(&mut self, piece: Word, cell: Word, slot: Word) {
        self.write(field(piece, record::AT), cell);
        self.write(field(piece, record::SLOT), slot);
    }

    /// Moves a solid chain.
    fn advance_chain(&mut self, it: Shortcut, head: &Val, slot: Word, dir: Word) {
        let chain = it.piece;
        let tail = self
            .load(self.link_address(chain, self.sub(self.load(field(chain, record::LENGTH)), 1)));
        self.when(self.load(self.solid_address(slot)), |l| {
            l.jump_if(l.ne(head.word(), tail), it.crowded)
        });
        self.jump_if_blocked(chain, it.kind, head, it.refused);
        let vacated = self.require(&Val::of(tail), Known::Stand, it.unsure);
        let link = self.link_address(chain, (-1).into());
        self.write(self.solid_address(vacated), 0);
        self.write(self.solid_address(slot), chain);
        self.write(link, head.word());
        self.write(field(chain, record::HEAD), link.index);
        self.write(field(chain, record::FACING), dir);
        self.set_anchor(chain, head.word(), slot);
    }

    /// Moves a picture that covers the same cells whichever way it faces. Only its leading cells
    /// can meet anything.
    fn slide_picture(&mut self, it: Shortcut, from: &Val, slot: Word, dir: &Val, off_board: Label) {
        let (info, step) = (&self.schema.kinds[it.kind.index()], dir.word().fixed().unwrap_or(0));
        let (form, solid) = (info.offsets_by_facing[0].clone(), info.lookup == Lookup::Solid);
        let at = |l: &Self, offset: Dir| l.slot_beyond(slot, &Val::of(offset));
        let leading: Vec<Dir> =
            form.iter().map(|cell| cell + step).filter(|cell| !form.contains(cell)).collect();
        for &offset in &leading {
            let cell = spotted(self.add(from.word(), offset), at(self, offset), Known::Table);
            self.require(&cell, Known::Stand, off_board);
        }
        for &offset in leading.iter().filter(|_| solid) {
            self.jump_if(self.load(self.solid_address(at(self, offset))), it.crowded);
        }
        for offset in form
            .iter()
            .map(|cell| cell + step)
            .filter(|_| self.program[it.kind].blocked.is_some())
            .collect::<Vec<_>>()
        {
            let cell = spotted(self.add(from.word(), offset), at(self, offset), Known::Stand);
            self.jump_if_blocked(it.piece, it.kind, &cell, it.refused);
        }
        if solid {
            for &offset in form.iter().filter(|cell| !form.contains(&(*cell - step))) {
                self.write(self.solid_address(at(self, offset)), 0);
            }
            leading
                .iter()
                .for_each(|offset| self.write(self.solid_address(at(self, *offset)), it.piece));
        }
        self.set_anchor(it.piece, self.add(from.word(), step), at(self, step));
    }
}
