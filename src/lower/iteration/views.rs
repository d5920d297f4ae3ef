//! Views: the lists that a loop yields without storing them, such as regions, placements and runs.
//!
//! A view is *materialised* only if the pass does more than count it, index it or go through it. It
//! is then stored in a buffer that each pass reuses, for as long as nothing else keeps that list.

use super::sequences::Sequence;
use crate::ir::{Reg, Structured, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Hint, Loops, Val, ViewId};
use crate::program::{Expr, ExprKind, Type};
use crate::runtime::heap::{EMPTY, header};
use crate::runtime::schema::{LayoutId, WordKind};

#[derive(Clone)]
pub(super) struct View {
    items: Sequence,
    buffer: ViewBuffer,
    /// Whether this pass has materialised it.
    stored: Reg,
}

/// A variable that holds the list which is reused. Its items hold no collections.
#[derive(Clone, Copy)]
pub(in crate::lower) struct ViewBuffer {
    at: Word,
    layout: LayoutId,
}

impl Lowerer<'_> {
    /// It must be made before the loop that yields the views.
    pub fn view_buffer(&mut self, layout: LayoutId) -> ViewBuffer {
        let Binding::Boxed { at, .. } =
            self.values.new_variable(&[WordKind::Handle], &Val::of(EMPTY))
        else {
            unreachable!("a list is boxed")
        };
        ViewBuffer { at, layout }
    }

    /// A value with no words, which only `materialize` and `view_in` can read.
    pub fn view(&mut self, items: Sequence, buffer: ViewBuffer) -> Val {
        let id = ViewId(self.iteration.views.len());
        self.iteration.views.push(View { items, buffer, stored: self.ir.variable(0) });
        Val::default().hinted(Hint::View(id))
    }

    /// The items of a local that is bound to a view.
    pub(super) fn view_in(&self, list: &Expr) -> Option<Sequence> {
        let ExprKind::Local(local) = list.kind else { return None };
        let Binding::Fixed(Val { hint: Hint::View(view), .. }) = self.locals.get(local) else {
            return None;
        };
        Some(self.iteration.views[view.0].items.clone())
    }

    /// The items of a list, which may be a view.
    pub fn items_of_list(&self, list: &Val, ty: &Type) -> Sequence {
        match list.hint {
            Hint::View(view) => self.iteration.views[view.0].items.clone(),
            _ => self.stored_sequence(list, ty),
        }
    }

    /// Stores a list that has no words, so that any code can read it. Any other value is given back
    /// as it is.
    pub fn materialize(&mut self, value: Val) -> Val {
        if let Hint::WrittenOut(index) = value.hint {
            let list = &self.iteration.written_out[index];
            return self.values.collection(&list.ty, &list.items);
        }
        let Hint::View(view) = value.hint else { return value };
        let View { items, buffer, stored } = self.iteration.views[view.0].clone();
        self.unless(stored, |l| {
            let data = l.make_room(buffer, items.length);
            l.count_up(0, items.length, |l, index| {
                let item = l.item_of(&items, index);
                l.values.store_value(
                    l.values.item_address(data, index, item.words.len()),
                    buffer.layout,
                    &item,
                );
            });
            l.ir.set(stored, 1);
        });
        Val::of(self.ir.load(field(buffer.at, 0)))
    }

    /// Leaves in the buffer a list of this length that nothing else keeps, and gives its data.
    fn make_room(&mut self, ViewBuffer { at, layout }: ViewBuffer, length: Word) -> Word {
        let list = self.ir.load(field(at, 0));
        let [owners, capacity] =
            [header::OWNERS, header::CAPACITY].map(|word| self.ir.load(field_u32(list, word)));
        self.when(self.ir.or(self.ir.ne(owners, 1), self.ir.lt(capacity, length)), |l| {
            l.ir.call_runtime("renew_view_buffer", [at, length], move |rt, [at, length]| {
                rt.heap.renew(at, layout, length).map(drop)
            });
        });
        let list = self.ir.load(field(at, 0));
        self.ir.store(field_u32(list, header::LENGTH), length);
        self.values.data(list)
    }
}
