//! The commonest ways to make an area, spelt out for a grid of squares that does not wrap.
//!
//! Their twins are in `runtime::world::area`, which takes the other cases and words the errors.

use super::WorldEmitter;
use crate::builtins::Builtin;
use crate::ir::{Label, Word};
use crate::lower::emit::Val;
use crate::runtime::world::geometry::{BIAS, COORDINATE_LIMIT, GUARD, pitch};

impl WorldEmitter<'_> {
    /// The area that `rect`, `intersection`, `.row` or `.col` makes of the words of its arguments, or
    /// a jump if only the runtime can tell.
    pub fn plain_area(&self, builtin: Builtin, words: &[Word], unsure: Label) -> Val {
        let (ir, zero, one) = (self.ir, Word::Const(0), Word::Const(1));
        if self.program.wraps() || pitch(self.lattice) > 1 {
            ir.jump(unsure);
            return Val::from_words([zero; 3]);
        }
        Val::from_words(match (builtin, words) {
            (Builtin::Rect, &[corner, rows, columns]) => {
                for side in [rows, columns] {
                    ir.jump_unless(ir.below(ir.sub(side, 1), COORDINATE_LIMIT), unsure);
                }
                let beyond = ir.add(corner, self.pack([zero, rows, columns]));
                ir.jump_if(ir.and(ir.add(beyond, BIAS), GUARD), unsure);
                [corner, rows, columns]
            }
            (Builtin::AreaRow, &[corner, rows, columns, number]) => {
                let row = ir.sub(self.renumbered(number), self.unpack(corner)[1]);
                ir.jump_unless(ir.below(row, rows), unsure);
                [ir.add(corner, self.pack([zero, row, zero])), one, columns]
            }
            (Builtin::AreaCol, &[corner, rows, columns, number]) => {
                let column = ir.sub(number, self.unpack(corner)[2]);
                ir.jump_unless(ir.below(column, columns), unsure);
                [ir.add(corner, column), rows, one]
            }
            _ => self.overlap(&words[..3], &words[3..], unsure),
        })
    }

    fn overlap(&self, a: &[Word], b: &[Word], unsure: Label) -> [Word; 3] {
        let (ir, from_a, from_b) = (self.ir, self.unpack(a[0]), self.unpack(b[0]));
        ir.jump_if(ir.ne(from_a[0], from_b[0]), unsure);
        let [(top, rows), (left, columns)] = [1, 2].map(|axis| {
            let start = ir.max(from_a[axis], from_b[axis]);
            let end = ir.min(ir.add(from_a[axis], a[axis]), ir.add(from_b[axis], b[axis]));
            (start, ir.sub(end, start))
        });
        let has_cells = ir.lt(0, ir.min(rows, columns));
        let [rows, columns] = [rows, columns].map(|side| ir.select(has_cells, side, 0));
        [self.pack([from_a[0], top, left]), rows, columns]
    }
}
