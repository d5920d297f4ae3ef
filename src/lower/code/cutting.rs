//! Cutting a list where it lies: `take from`, and assignments such as `xs = drop(xs, 1)`.

use super::places::Target;
use crate::builtins::Builtin;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Expr, Place};
use crate::runtime::heap::EMPTY;
use crate::runtime::journal::Intent;
use crate::runtime::pieces::Obstacle;
use crate::runtime::schema::LayoutId;

impl Lowerer<'_> {
    /// Removes the first item of a list, and gives it.
    pub(super) fn take_from(&mut self, place: &Place) -> Val {
        let target = self.at(place.span, |l| l.target(place));
        let list = self.list_at(&target);
        let length = self.values.length(list);
        self.unless(length, |l| {
            l.ir.call_infallible("obstruct", [], |rt, []| rt.obstruct(Obstacle::EmptyList));
            let cause = l.obstacle_cause("nothing can be taken");
            l.fail(cause);
        });
        let ty = target.ty.item_type();
        let first = self.values.item(self.values.data(list), 0.into(), ty);
        let first = self.values.retain(ty, first);
        self.keep(&target, [1.into(), length], length);
        first
    }

    /// `list = take(list, count)` or `list = drop(list, count)`
    pub(super) fn cut_in_place(&mut self, target: &Target, cut: Builtin, count: &Expr) {
        let count = self.word(count);
        let list = self.list_at(target);
        let length = self.values.length(list);
        self.keep(target, self.kept_by(cut, count, length), length);
    }

    /// Keeps the items from `start` up to `end` of the list at a target, which has this length.
    fn keep(&mut self, target: &Target, [start, end]: [Word; 2], length: Word) {
        let layout = self.values.item_layout(&target.ty);
        self.log_change(target, &[start, end, length], move |words| match *words {
            [start, end, length] if 2 * (end - start) >= length => Intent::Keep(layout, start, end),
            // It costs less to copy the items that stay than to log those that go.
            _ => Intent::Overwrite(LayoutId::HANDLES),
        });
        let at = self.resolve(target);
        self.ir.call_runtime(
            "keep",
            [self.ir.address_of(at), start, end],
            |rt, [at, start, end]| rt.keep(at, start, end),
        );
    }

    /// Reads the list at a target without writing anything. A missing entry of a map is empty.
    fn list_at(&mut self, target: &Target) -> Word {
        let root = self.root_address(target);
        if target.projections.is_empty() {
            return self.ir.load(root);
        }
        let projections = target.projections.clone();
        let args = [&[self.ir.address_of(root)], &target.keys.words[..]].concat();
        self.ir.call_variadic("place_for_reading", &args, move |rt, words| {
            let at = rt.place_for_reading(words[0], &projections, &words[1..])?;
            Ok(at.map_or(EMPTY, |at| rt.word(at)))
        })
    }
}
