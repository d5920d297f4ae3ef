//! The commonest moves, spelt out in IR so that they need no call.
//!
//! Each is the twin of a case of `Runtime::stage` and `Runtime::perform`, on which it falls back
//! near a seam, or where the reason for a failure is wanted.

use super::moves::{Guard, Motion};
use crate::ir::{Address, Label, Structured, Word, field};
use crate::lower::context::{Context, OnFail};
use crate::lower::emit::{Hint, Known, Val};
use crate::lower::{Lowerer, Mode};
use crate::program::KindId;
use crate::runtime::pieces::{kind_header, record};
use crate::runtime::schema::{Lookup, ShapeKind};

pub(super) struct Mover {
    pub piece: Word,
    pub kind: KindId,
    /// Whether a solid piece in the way is pushed, and so is no reason to fail.
    pub pushes: bool,
}

/// A move that is being spelt out, and its exits.
#[derive(Clone, Copy)]
pub(super) struct FastMove {
    pub piece: Word,
    pub kind: KindId,
    /// Where to go if the move is sure to fail.
    pub refused: Label,
    /// Where to go if a solid piece is in the way.
    pub crowded: Label,
    /// Where to go if it leaves the board.
    pub off_board: Label,
    /// Where to go if only the runtime can tell.
    pub unsure: Label,
}

impl<'p> Lowerer<'p> {
    /// Whether a move may fail with no record of what was in its way. Only the runtime makes one,
    /// and an error or a trace would show it.
    pub fn fails_silently(&self) -> bool {
        matches!(self.cx.on_fail, OnFail::Catch(..)) && self.mode != Mode::Trace
    }

    /// Tries the `fast` code, and falls back on `stage` wherever that cannot tell.
    pub(super) fn fast_or_staged(
        &mut self,
        Mover { piece, kind, pushes }: Mover,
        failure: &'static str,
        fast: impl FnOnce(&mut Self, FastMove),
        stage: impl FnOnce(&mut Self),
    ) {
        let is_silent = self.fails_silently();
        let cause = self.obstacle_cause(failure);
        let fast_move = |l: &mut Self, refused, unsure| {
            let crowded = if pushes { unsure } else { refused };
            let off_board = if l.program[kind].falls_off { unsure } else { refused };
            fast(l, FastMove { piece, kind, refused, crowded, off_board, unsure });
        };
        self.or_else(
            |l, unsure| match is_silent {
                true => l.or_fail(cause, |l, refused| fast_move(l, refused, unsure)),
                false => fast_move(l, unsure, unsure),
            },
            stage,
        );
    }

    pub(super) fn has_fast_move(&self, kind: KindId, motion: Motion) -> bool {
        let info = &self.schema().kinds[kind.index()];
        match (motion, info.shape) {
            (Motion::Face, ShapeKind::Picture) => false,
            (Motion::Turn | Motion::Face, _) => self.program[kind].shape.turns_in_place(),
            (Motion::By | Motion::To, ShapeKind::Single) => true,
            (Motion::By, ShapeKind::Chain) => info.lookup == Lookup::Solid,
            (Motion::By, _) => self.can_slide(kind),
            _ => false,
        }
    }

    pub(super) fn fast_move(
        &mut self,
        it: FastMove,
        motion: Motion,
        operand: &Val,
        guard: Option<Guard<'_, 'p>>,
    ) {
        let slot = self.ir.load(field(it.piece, record::SLOT));
        self.ir.jump_unless(slot, it.refused);
        let from = Val::cell(self.ir.load(field(it.piece, record::AT)), slot, Known::Standable);
        let (shape, facing) =
            (self.schema().kinds[it.kind.index()].shape, field(it.piece, record::FACING));
        let to = match motion {
            Motion::Face => return self.store_logged(facing, operand.word()),
            Motion::Turn => {
                let turned = self.world.turned(&Val::of(self.ir.load(facing)), operand.word());
                return self.store_logged(facing, turned.word());
            }
            Motion::To => operand.clone(),
            _ if !matches!(shape, ShapeKind::Single | ShapeKind::Chain) => {
                return self.slide(it, &from, slot, operand);
            }
            _ => {
                self.jump_unless_plain_step(it, slot, operand);
                let to = self.world.shifted(&from, operand);
                self.across_wraps(it, to)
            }
        };
        let (to, new) = self.standing_room(it, &to);
        if shape == ShapeKind::Chain {
            self.advance_chain(it, &to, new, operand.word());
        } else {
            self.relocate(it, [slot, new], &to, guard);
        }
    }

    /// Takes an exit if a step from a slot may meet a join or a fence.
    pub(super) fn jump_unless_plain_step(&self, it: FastMove, slot: Word, dir: &Val) {
        self.world.jump_if_at_seam(slot, it.unsure);
        self.world.jump_if_fenced(slot, dir.word(), it.refused);
    }

    /// Brings the end of a step back across the edges that wrap. One that crosses none keeps its
    /// slot.
    pub(super) fn across_wraps(&mut self, it: FastMove, to: Val) -> Val {
        if !self.program.wraps() || !matches!(to.hint, Hint::Cell(_)) {
            return self.world.wrapped(to);
        }
        let (cell, slot) = (self.ir.variable(to.word()), self.ir.register());
        self.or_else(
            |l, beyond| l.ir.set(slot, l.world.slot_or_jump(&to, Known::Inside, beyond)),
            |l| {
                let wrapped = l.world.wrapped(Val::of(to.word()));
                l.ir.set(slot, l.standing_room(it, &wrapped).1);
                l.ir.set(cell, wrapped.word());
            },
        );
        Val::cell(cell.into(), slot.into(), Known::Standable)
    }

    /// A cell and its slot, or an exit if no piece can stand there.
    pub(super) fn standing_room(&mut self, it: FastMove, cell: &Val) -> (Val, Word) {
        let cell = self.world.with_slot(cell, Known::Standable, it.off_board);
        let slot = self.world.slot_or_jump(&cell, Known::Standable, it.off_board);
        (cell, slot)
    }

    /// Jumps if a solid piece other than this one is on a slot.
    pub(super) fn jump_if_taken(&mut self, slot: Word, piece: Word, taken: Label) {
        let other = self.ir.load(self.world.solid_address(slot));
        self.when(other, |l| l.ir.jump_if(l.ir.ne(other, piece), taken));
    }

    /// Moves a piece of one cell.
    fn relocate(
        &mut self,
        it: FastMove,
        [old, new]: [Word; 2],
        to: &Val,
        guard: Option<Guard<'_, 'p>>,
    ) {
        let lookup = self.schema().kinds[it.kind.index()].lookup;
        if lookup == Lookup::Solid {
            self.jump_if_taken(new, it.piece, it.crowded);
        }
        self.jump_if_blocked(it.piece, it.kind, to, it.refused);
        if let Some(Guard { mover, before, .. }) = guard {
            self.within(Context { arrival: Some((mover, [to.word(), new])), ..self.cx }, before);
        }
        if lookup == Lookup::Linked {
            self.relink(it.piece, it.kind, old, new);
        }
        let mut writes = anchor_writes(it.piece, to.word(), new).to_vec();
        if lookup == Lookup::Solid {
            writes.extend([(old, 0.into()), (new, it.piece)].map(|it| self.solid_write(it)));
        }
        self.store_all_logged(&writes);
    }

    /// Takes a piece out of the line on one slot, and puts it last in that of another. This is the
    /// twin of `Runtime::lift` and `Runtime::set_down`. One that is alone on both keeps its links.
    pub(super) fn relink(&mut self, piece: Word, kind: KindId, old: Word, new: Word) {
        if self.schema().kinds[kind.index()].counts_lines {
            for (slot, change) in [(old, -1), (new, 1)] {
                let length = self.kind_entry(kind, kind_header::LINE_LENGTHS, slot);
                self.store_logged(length, self.ir.add(self.ir.load(length), change));
            }
        }
        let [old, new] = [old, new].map(|slot| self.kind_entry(kind, kind_header::TABLE, slot));
        let next = |piece: Word| field(piece, record::NEXT_ON_CELL);
        let previous = |piece: Word| field(piece, record::PREVIOUS_ON_CELL);
        let earlier = self.ir.load(previous(piece));
        self.if_else(
            self.ir.eq(earlier, piece),
            |l| l.store_logged(old, 0),
            |l| {
                let (first, later) = (l.ir.load(old), l.ir.load(next(piece)));
                l.if_else(
                    l.ir.eq(first, piece),
                    |l| l.store_logged(old, later),
                    |l| l.store_logged(next(earlier), later),
                );
                l.store_all_logged(&[
                    (previous(l.ir.select(later, later, first)), earlier),
                    (next(piece), 0.into()),
                    (previous(piece), piece),
                ]);
            },
        );
        let first = self.ir.load(new);
        self.if_else(
            first,
            |l| {
                let last = l.ir.load(previous(first));
                l.store_all_logged(&[
                    (next(last), piece),
                    (previous(piece), last),
                    (previous(first), piece),
                ]);
            },
            |l| l.store_logged(new, piece),
        );
    }

    /// The write that puts a solid piece, or 0, on a slot.
    pub(super) fn solid_write(&self, (slot, occupant): (Word, Word)) -> (Address, Word) {
        (self.world.solid_address(slot), occupant)
    }

    /// Moves a solid chain one step. Its head may enter the cell that its tail is leaving.
    fn advance_chain(&mut self, it: FastMove, head: &Val, slot: Word, dir: Word) {
        let (chain, ring) = (it.piece, self.world.ring(it.piece));
        let last = self.ir.sub(self.ir.load(field(chain, record::LENGTH)), 1);
        let tail = self.ir.load(self.world.link_address(ring, last));
        self.when(self.ir.load(self.world.solid_address(slot)), |l| {
            l.ir.jump_if(l.ir.ne(head.word(), tail), it.crowded)
        });
        self.jump_if_blocked(chain, it.kind, head, it.refused);
        let vacated = self.world.slot_or_jump(&Val::of(tail), Known::Standable, it.unsure);
        let link = self.world.link_address(ring, (-1).into());
        self.ir.store(self.kind_entry(it.kind, kind_header::TABLE, slot), link.index);
        let [at, on_slot] = anchor_writes(chain, head.word(), slot);
        self.store_all_logged(&[
            self.solid_write((vacated, 0.into())),
            self.solid_write((slot, chain)),
            (link, head.word()),
            (field(chain, record::HEAD), link.index),
            (field(chain, record::FACING), dir),
            at,
            on_slot,
        ]);
    }
}

/// The writes that give a piece a new anchor.
pub(super) fn anchor_writes(piece: Word, cell: Word, slot: Word) -> [(Address, Word); 2] {
    [(field(piece, record::AT), cell), (field(piece, record::SLOT), slot)]
}
