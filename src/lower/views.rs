//! Lists that a loop yields without storing them: regions, placements and runs.
//!
//! One is stored only if the pass does more than count it, index it or go through it, and then in
//! a list that each pass reuses for as long as nothing else keeps it.

use super::Lowerer;
use super::emit::{field, half};
use super::lists::Sequence;
use super::value::{Binding, Hint, Val};
use crate::ir::{Reg, Word};
use crate::program::{Expr, ExprKind};
use crate::runtime::heap::{EMPTY, header};
use crate::runtime::schema::{LayoutId, WordKind};

#[derive(Clone)]
pub(super) struct View {
    items: Sequence,
    shelf: Shelf,
    /// Whether this pass has stored it.
    stored: Reg,
}

/// Holds the list that is reused. Its items hold no collections.
#[derive(Clone, Copy)]
pub(super) struct Shelf {
    at: Word,
    layout: LayoutId,
}

impl Lowerer<'_> {
    pub(super) fn shelf(&mut self, layout: LayoutId) -> Shelf {
        let Binding::Boxed { at, .. } = self.mutable(&[WordKind::Handle], &Val::of(EMPTY)) else {
            unreachable!("a list is boxed")
        };
        Shelf { at, layout }
    }

    /// A value that only `stored` and `view_in` can read.
    pub(super) fn view(&mut self, items: Sequence, shelf: Shelf) -> Val {
        self.views.push(View { items, shelf, stored: self.variable(0) });
        Val::default().hinted(Hint::View(self.views.len() - 1))
    }

    /// The items of a local that is bound to a view.
    pub(super) fn view_in(&self, list: &Expr) -> Option<Sequence> {
        let ExprKind::Local(local) = list.kind else { return None };
        let Binding::Fixed(Val { hint: Hint::View(view), .. }) = self.scope.get(local) else {
            return None;
        };
        Some(self.views[*view].items.clone())
    }

    /// A value as any code can read it.
    pub(super) fn stored(&mut self, value: Val) -> Val {
        let Hint::View(view) = value.hint else { return value };
        let View { items, shelf, stored } = self.views[view].clone();
        self.unless(stored, |l| {
            let data = l.make_room(shelf, items.length);
            l.count_up(0, items.length, |l, index| {
                let item = l.item_of(&items, index);
                l.store_value(l.item_address(data, index, item.words.len()), shelf.layout, &item);
            });
            l.set(stored, 1);
        });
        Val::of(self.load(field(shelf.at, 0)))
    }

    /// Leaves on the shelf a list of this length that nothing else keeps, and gives its data.
    fn make_room(&mut self, Shelf { at, layout }: Shelf, length: Word) -> Word {
        let list = self.load(field(at, 0));
        let [owners, capacity] =
            [header::OWNERS, header::CAPACITY].map(|word| self.load(half(list, word)));
        self.when(self.or(self.ne(owners, 1), self.lt(capacity, length)), |l| {
            l.host([at, length], move |rt, [at, length]| {
                let mark = rt.heap.pool_top();
                let list = rt.heap.create(layout, length)?;
                rt.heap.overwrite(at, LayoutId::HANDLES, &[list]);
                rt.heap.release_to(mark);
                Ok(())
            });
        });
        let list = self.load(field(at, 0));
        self.store(half(list, header::LENGTH), length);
        self.data(list)
    }
}
