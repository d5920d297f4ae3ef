//! Asks about pieces, and places them.

use crate::ir::{Structured, Word, field};
use crate::lower::Lowerer;
use crate::lower::context::IfNone;
use crate::lower::emit::{Known, Val};
use crate::program::{KindId, Lattice, Placement, Resource, Shape};
use crate::runtime::pieces::{Position, record};
use crate::runtime::world::geometry::sides;

impl Lowerer<'_> {
    /// `piece.at`, which is `none` once the piece has been removed.
    pub fn anchor(&mut self, piece: Word, exit: IfNone) -> Val {
        let (slot, cause) =
            (self.ir.load(field(piece, record::SLOT)), self.cause("the piece has been removed"));
        self.unless(slot, |l| {
            l.exit_with_none_because(exit, cause, &Val::of(piece), |rt, piece| {
                format!("{} has been removed", rt.piece_text(piece[0]))
            })
        });
        Val::cell(self.ir.load(field(piece, record::AT)), slot, Known::Standable)
    }

    /// The cell of a picture's mark.
    pub fn mark(&mut self, piece: Word, anchor: Word, kind: KindId, mark: usize) -> Val {
        let Shape::Picture(picture) = &self.program[kind].shape else {
            unreachable!("only a picture has marks")
        };
        let index = picture.marks[mark].1;
        if self.program.wraps() || self.program.has_joins() {
            return Val::of(self.ir.call_infallible("marked_cell", [piece], move |rt, [piece]| {
                rt.marked_cell(piece, index)
            }));
        }
        let (facing, forms) = (
            self.ir.load(field(piece, record::FACING)),
            &self.schema().kinds[kind.index()].offsets_by_facing,
        );
        let others = sides(Lattice::Square).iter().zip(forms).skip(1);
        let offset = others.fold(forms[0][index].into(), |rest: Word, (side, form)| {
            self.ir.select(self.ir.eq(facing, *side), form[index], rest)
        });
        Val::of(self.ir.add(anchor, offset))
    }

    /// Places a piece and gives it, or fails. Without `tested`, its `blocked` is left for the
    /// caller.
    pub fn place(&mut self, placement: &Placement, tested: bool) -> Word {
        let (kind, declared) = (placement.kind, &self.program[placement.kind]);
        let at = self.word(&placement.at);
        let facing = placement.facing.as_ref().map(|facing| self.word(facing));
        let fields = Val::joined(&self.values_of(&placement.fields));
        if matches!(declared.shape, Shape::Single) && !(tested && declared.blocked.is_some()) {
            let facing = facing.unwrap_or(sides(self.world.lattice())[0].into());
            let args = [&[at, facing], &fields.words[..]].concat();
            let piece = self.ir.call_variadic("place_single", &args, move |rt, words| {
                rt.place_single(kind, words[0], words[1], &words[2..])
            });
            self.fail_unless(piece, "the piece cannot be placed");
            return piece;
        }
        let piece = self.ir.call_variadic("draft_piece", &fields.words, move |rt, fields| {
            rt.draft_piece(kind, fields)
        });
        // `blocked` may hand the draft to a `memo def`, which has seen others in the same record.
        self.outdate_memos(|read| *read == Resource::Pieces(kind));
        let [rows, columns] = match &declared.shape {
            Shape::Rect(rows, columns) => self.scoped(|l| {
                l.bind_fixed(declared.this, Val::of(piece));
                [rows, columns].map(|side| l.word(side))
            }),
            _ => [0.into(); 2],
        };
        let position: fn([i64; 3]) -> Position = match declared.shape {
            Shape::Single | Shape::Picture(_) => |[cell, ..]| Position::At(cell),
            Shape::Rect(..) => |[corner, rows, columns]| Position::Rect { corner, rows, columns },
            Shape::Cells | Shape::Chain => |[cells, ..]| Position::Along(cells),
        };
        let (faces, kinds) = (facing.is_some(), if tested { vec![kind] } else { Vec::new() });
        let args = [piece, at, rows, columns, facing.unwrap_or(0.into())];
        self.stage_and_perform(
            "the piece cannot be placed",
            &kinds,
            args,
            move |rt, [piece, at, rows, columns, facing]| {
                rt.stage_placement(piece, position([at, rows, columns]), faces.then_some(facing))
            },
        );
        piece
    }
}
