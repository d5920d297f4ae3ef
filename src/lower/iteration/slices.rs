//! `take`, `drop` and `reversed`, which cost what they give and not what they leave out.

use super::Visit;
use super::pass::Pass;
use super::sequences::{Sequence, Storage};
use crate::builtins::Builtin;
use crate::ir::{Label, Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::{Loops, Val};
use crate::program::{Expr, ExprKind};
use crate::runtime::heap::EMPTY;

impl<'p> Lowerer<'p> {
    /// Where the items that a `take` or a `drop` leaves of a list start and end.
    pub fn kept_by(&self, cut: Builtin, count: Word, length: Word) -> [Word; 2] {
        let count = self.ir.min(self.ir.max(count, 0), length);
        if cut == Builtin::Take { [0.into(), count] } else { [count, length] }
    }

    /// Whether a list is stored already, or is cut from one that is.
    pub fn is_stored(&self, list: &Expr) -> bool {
        match &list.kind {
            ExprKind::Local(_) => {
                self.view_in(list).is_none() && self.written_out_in(list).is_none()
            }
            ExprKind::Global(_) | ExprKind::Field(..) | ExprKind::LayerAt(..) => true,
            ExprKind::Index(..) | ExprKind::Member(..) => true,
            ExprKind::Unwrap(inner) => self.is_stored(inner),
            ExprKind::Builtin(Builtin::Take | Builtin::Drop, it) => self.is_stored(&it[0]),
            _ => false,
        }
    }

    /// The value of a `take` or a `drop` of a stored list.
    pub fn cut(&mut self, cut: Builtin, arguments: &[Expr]) -> Val {
        let result = self.ir.variable(EMPTY);
        self.block(|l, empty| {
            let args = l.cut_bounds(cut, arguments, empty);
            let slice = l.ir.call_allocating("slice", args, |rt, [list, start, end]| {
                rt.heap.slice(list, start, end)
            });
            l.ir.set(result, slice);
        });
        Val::of(result)
    }

    /// The list that some cuts are made of, and where what they leave starts and ends. Nothing is
    /// made between one cut and the next, since that might copy most of the list.
    fn cut_bounds(&mut self, cut: Builtin, arguments: &[Expr], empty: Label) -> [Word; 3] {
        let count = self.word(&arguments[1]);
        self.ir.jump_unless(self.is_source_needed(cut, count), empty);
        let [list, from, to] = match &arguments[0].kind {
            ExprKind::Builtin(inner @ (Builtin::Take | Builtin::Drop), arguments) => {
                self.cut_bounds(*inner, arguments, empty)
            }
            _ => {
                let list = self.word(&arguments[0]);
                [list, 0.into(), self.values.length(list)]
            }
        };
        let [start, end] = self.kept_by(cut, count, self.ir.sub(to, from));
        [list, self.ir.add(from, start), self.ir.add(from, end)]
    }

    /// The same as a sequence, which makes no new list.
    pub(super) fn cut_sequence(
        &mut self,
        cut: Builtin,
        arguments: &[Expr],
        pass: Pass,
    ) -> Sequence {
        let count = self.word(&arguments[1]);
        let (data, length) = (self.ir.variable(0), self.ir.variable(0));
        let ty = arguments[0].ty.item_type().clone();
        self.when(self.is_source_needed(cut, count), |l| {
            let whole = l.stable_sequence(&arguments[0], pass);
            let [start, end] = l.kept_by(cut, count, whole.length);
            let part = l.slice(&whole, start, end);
            let Storage::Items { data: first, .. } = part.store else {
                unreachable!("it is stored")
            };
            l.ir.set(data, first);
            l.ir.set(length, part.length);
        });
        let store = Storage::Items { data: data.into(), ty, borrowed: true };
        Sequence { length: length.into(), store }
    }

    /// To take no items is not to look at the list, which might end in an error.
    fn is_source_needed(&self, cut: Builtin, count: Word) -> Word {
        if cut == Builtin::Take { self.ir.lt(0, count) } else { 1.into() }
    }

    pub(super) fn each_reversed(&mut self, list: &Expr, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let items = self.stable_sequence(list, pass);
        let last = self.ir.sub(items.length, 1);
        self.stride_up(0.into(), items.length, 1.into(), items.trips(), |l, index| {
            visit(l, l.item_of(&items, l.ir.sub(last, index)));
        });
    }
}
