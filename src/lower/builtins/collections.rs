//! Built-ins that make or go through a whole list, set, map or text.

use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Structured, Word, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::lower::emit::edit_of;
use crate::lower::iteration::Pass;
use crate::program::{Expr, Type};
use crate::runtime::Style;
use crate::runtime::places::Edit;

impl Lowerer<'_> {
    /// `a + b` or `a - b`: a copy of `a`, to which the edit of `+=` or `-=` is made.
    pub(super) fn edited_copy(&mut self, operator: Builtin, values: &[Val], result: &Type) -> Word {
        let edit = edit_of(operator).expect("each operator on collections is an edit");
        let (words, layout) = (Val::joined(values).words, self.values.item_layout(result));
        self.ir.call_allocating_variadic("edited_copy", &words, move |rt, words| {
            if edit == Edit::Append {
                return rt.heap.concatenated(layout, words[0], words[1]);
            }
            let more = if edit == Edit::Delete { 0 } else { rt.heap.len(words[1]) };
            let copy = rt.heap.duplicate(layout, words[0], more)?;
            rt.edit(copy, edit, words[1]).map(|()| copy)
        })
    }

    pub(super) fn intersection(&mut self, set: Word, items: Word, result: &Type) -> Word {
        let layout = self.values.item_layout(result);
        let common = self.values.new_collection(layout);
        self.each_stored(items, result.item_type(), &mut |l, item| {
            let shared = l.values.find_entry(set, layout, &item);
            l.when(shared, |l| l.values.edit_one(common, layout, Edit::Insert, &item));
        });
        common
    }

    pub(super) fn tally(&mut self, items: &Expr, result: &Type) -> Val {
        let layout = self.values.item_layout(result);
        let growing = self.values.start_growing(layout);
        let map = growing.collection;
        self.each(items, Pass::LIGHT, &mut |l, item| {
            let args = [&[map], &item.words[..], &[Word::Const(0)]].concat();
            let entry = l.values.probe_or(map, layout, &item.words, true, |e| {
                e.ir()
                    .call_variadic("entry", &args, |rt, words| rt.heap.entry(words[0], &words[1..]))
            });
            let count = nth_word(entry, item.words.len());
            l.ir.store(count, l.ir.add(l.ir.load(count), 1));
        });
        self.values.finish_growing(growing)
    }

    pub(super) fn multiply_all(&mut self, numbers: &Expr) -> Val {
        let total = self.ir.variable(1);
        self.each(numbers, Pass::LIGHT, &mut |l, number| {
            let product = l.ir.checked(CheckedOp::Mul, total, number.word());
            l.ir.set(total, product);
        });
        Val::of(total)
    }

    pub(super) fn text_of(&self, value: &Val, ty: &Type) -> Word {
        let ty = ty.clone();
        self.ir.call_allocating_variadic("text", &value.words, move |rt, words| {
            rt.heap.text_of(&rt.show(&ty, words, Style::Output))
        })
    }

    /// The values are a collection of the type `ty`, and the text to put between its items.
    pub(super) fn join_as_text(&self, values: &[Val], ty: &Type) -> Word {
        let ty = ty.clone();
        self.ir.call_allocating_variadic("join", &Val::joined(values).words, move |rt, words| {
            let (list, between, mut text) = (words[0], rt.heap.string(words[1]), String::new());
            for (index, at) in rt.heap.ascending(list).enumerate() {
                let item: Vec<i64> = rt.heap.memory.words(at, rt.heap.width(list)).collect();
                text += if index > 0 { &between } else { "" };
                rt.write_shown(&mut text, ty.item_type(), &item, Style::Output);
                rt.heap.memory.afford(text.len())?;
            }
            rt.heap.text_of(&text)
        })
    }
}
