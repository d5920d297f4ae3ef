//! Goes through the cells of a rigid piece in IR, in a world where nothing wraps or is joined.

use crate::ir::{Structured, WORD_SIZE, Width, Word, element, field};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Loops, Val};
use crate::program::{KindId, Lattice, Type};
use crate::runtime::pieces::record;
use crate::runtime::schema::ShapeKind;
use crate::runtime::world::geometry::{ROW_SHIFT, sides};

/// The offsets of a piece's cells from its anchor.
#[derive(Clone, Copy)]
pub(super) enum Form {
    Rect {
        rows: Word,
        columns: Word,
    },
    /// Those at `data`, each turned by `spin`.
    Listed {
        data: Word,
        length: Word,
        spin: Word,
    },
}

impl Lowerer<'_> {
    /// The kind of a piece of this type, if [`each_rigid_cell`](Self::each_rigid_cell) serves it.
    pub fn kind_with_form(&self, piece: &Type) -> Option<KindId> {
        let Type::Piece(Some(kind)) = *piece else { return None };
        let shape = self.schema().kinds[kind.index()].shape;
        let is_flat = !self.program.wraps() && !self.program.has_joins();
        (is_flat && !matches!(shape, ShapeKind::Single | ShapeKind::Chain)).then_some(kind)
    }

    /// The items of `piece.cells`. The piece must stay where it is meanwhile.
    pub fn each_rigid_cell(
        &mut self,
        piece: Word,
        kind: KindId,
        visit: impl FnOnce(&mut Self, Val),
    ) {
        let [at, slot] = [record::AT, record::SLOT].map(|word| self.ir.load(field(piece, word)));
        self.when(slot, |l| {
            let (form, slot) = (l.form(piece, kind), (!l.program.is_endless()).then_some(slot));
            l.each_offset(form, |l, offset| {
                visit(l, l.at_offset((at, slot), offset, Known::Standable))
            });
        });
    }

    pub(super) fn form(&mut self, piece: Word, kind: KindId) -> Form {
        let (info, ir) = (&self.schema().kinds[kind.index()], self.ir);
        let load = |word: i64| ir.load(field(piece, word));
        match info.shape {
            ShapeKind::Rect => {
                let [_, rows, columns] = self.world.unpack(load(record::FORM));
                let is_swapped = ir.and(load(record::SPIN), 1);
                Form::Rect {
                    rows: ir.select(is_swapped, columns, rows),
                    columns: ir.select(is_swapped, rows, columns),
                }
            }
            ShapeKind::Picture => {
                let length = info.offsets_by_facing[0].len() as i64;
                let all: Vec<Val> =
                    info.offsets_by_facing.iter().flatten().map(|it| Val::of(*it)).collect();
                let all = self.values.collection(&Type::list(Type::Dir), &all);
                let (facing, sides) = (load(record::FACING), (0..).zip(sides(Lattice::Square)));
                let start = sides.skip(1).fold(Word::Const(0), |rest, (index, side)| {
                    ir.select(ir.eq(facing, *side), index * length * WORD_SIZE, rest)
                });
                let data = ir.add(self.values.data(all.word()), start);
                Form::Listed { data, length: length.into(), spin: 0.into() }
            }
            _ => {
                let (list, spin) = (load(record::FORM), load(record::SPIN));
                Form::Listed {
                    data: self.values.data(list),
                    length: self.values.length(list),
                    spin,
                }
            }
        }
    }

    /// The twin of `Runtime::each_offset`.
    pub(super) fn each_offset(&mut self, form: Form, visit: impl FnOnce(&mut Self, Word)) {
        match form {
            Form::Rect { rows, columns } => self.count_up(0, rows, |l, row| {
                let start = l.ir.shl(row, ROW_SHIFT);
                l.count_up(0, columns, |l, column| visit(l, l.ir.add(start, column)))
            }),
            Form::Listed { data, length, spin } => self.count_up(0, length, |l, index| {
                let offset = l.ir.variable(l.ir.load(element(data, index, Width::I64)));
                l.when(spin, |l| l.ir.set(offset, l.world.turned(&Val::of(offset), spin).word()));
                visit(l, offset.into())
            }),
        }
    }

    /// The cell at an offset from an anchor. If that comes with a slot, so does the cell.
    pub(super) fn at_offset(
        &self,
        (anchor, slot): (Word, Option<Word>),
        offset: Word,
        known: Known,
    ) -> Val {
        let cell = self.ir.add(anchor, offset);
        match slot {
            Some(slot) => Val::cell(cell, self.world.slot_beyond(slot, &Val::of(offset)), known),
            None => Val::of(cell),
        }
    }
}
