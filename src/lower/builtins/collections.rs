//! Built-ins that make or go through a whole list, set, map or text.

use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Structured, Word, nth_word};
use crate::lower::Lowerer;
use crate::lower::emit::{Growing, Loops, Val, edit_of};
use crate::lower::iteration::Pass;
use crate::program::{Aggregate, Expr, ExprKind, Type};
use crate::runtime::Style;
use crate::runtime::places::Edit;
use crate::runtime::schema::LayoutId;

/// Up to so many repetitions, a list is left to grow as it needs.
const FEW_REPETITIONS: i64 = 64;

/// Whether a list is joined from parts that are all made on the spot, as `[a] * n + [b]` is.
pub(super) fn is_made_in_parts(list: &Expr) -> bool {
    match &list.kind {
        ExprKind::Builtin(Builtin::Concat, parts) => parts.iter().all(is_made_in_parts),
        ExprKind::Builtin(Builtin::Repeated, it) => {
            matches!(&it[0].kind, ExprKind::Collection(items) if !items.is_empty())
        }
        ExprKind::Builtin(Builtin::Neighbors, _) => true,
        kind => matches!(kind, ExprKind::Collection(_) | ExprKind::Aggregate(Aggregate::List, _)),
    }
}

impl Lowerer<'_> {
    /// A list that [`is_made_in_parts`]. None of those is stored by itself.
    pub(super) fn join_parts(&mut self, list: &Expr) -> Val {
        let layout = self.values.item_layout(&list.ty);
        let growing = self.start_growing(layout);
        self.append_parts(growing, list);
        self.values.finish_growing(growing)
    }

    fn append_parts(&mut self, whole: Growing, list: &Expr) {
        match &list.kind {
            ExprKind::Builtin(Builtin::Concat, parts) => {
                parts.iter().for_each(|part| self.append_parts(whole, part))
            }
            ExprKind::Builtin(Builtin::Repeated, it)
                if let ExprKind::Collection(items) = &it[0].kind =>
            {
                let (items, times) = (self.values_of(items), self.word(&it[1]));
                self.at(list.span, |l| l.append_repeatedly(whole, &items, times));
            }
            _ => self.each(list, Pass::APPENDING, &mut |l, item| {
                l.values.grow(whole, Edit::Append, &item)
            }),
        }
    }

    fn append_repeatedly(&mut self, whole: Growing, items: &[Val], times: Word) {
        let count = items.len() as i64;
        // Reserving at once refuses a list that cannot fit before any memory is touched.
        self.when(self.ir.lt(FEW_REPETITIONS, times), |l| {
            l.ir.call_runtime("reserve", [whole.collection, times], move |rt, [list, times]| {
                rt.heap.reserve(list, times.saturating_mul(count))
            });
        });
        self.count_up(0, times, |l, _| {
            items.iter().for_each(|item| l.values.grow(whole, Edit::Append, item))
        });
    }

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

    /// The same where `b` is written out, and need not be made.
    pub(super) fn copy_with_items(
        &mut self,
        operator: Builtin,
        table: &Expr,
        items: &[Expr],
    ) -> Val {
        let edit = edit_of(operator).expect("each operator on collections is an edit");
        let (layout, table, items) =
            (self.values.item_layout(&table.ty), self.word(table), self.values_of(items));
        let more = if edit == Edit::Delete { 0 } else { items.len() as i64 };
        let copy = self.ir.call_allocating("duplicate", [table], move |rt, [table]| {
            rt.heap.duplicate(layout, table, more)
        });
        items.iter().for_each(|item| self.values.edit_one(copy, layout, edit, item));
        Val::of(copy)
    }

    /// The arguments are a set and a list.
    pub(super) fn intersection(&mut self, arguments: &[Expr]) -> Val {
        let (set, layout) = (self.word(&arguments[0]), self.values.item_layout(&arguments[0].ty));
        let common = self.start_growing(layout);
        self.each(&arguments[1], Pass::HEAVY, &mut |l, item| {
            let is_shared = l.values.has_key(set, layout, &item);
            l.when(is_shared, |l| l.values.grow(common, Edit::Insert, &item));
        });
        self.values.finish_growing(common)
    }

    /// The size of a set, if that is the intersection of two others. It is not made.
    pub fn count_in_common(&mut self, set: &Expr) -> Option<Word> {
        let ExprKind::Builtin(Builtin::Intersection, arguments) = &set.kind else { return None };
        if !matches!(&arguments[1].kind, ExprKind::ToList(it) if matches!(it.ty, Type::Set(_))) {
            return None;
        }
        let (set, layout) = (self.word(&arguments[0]), self.values.item_layout(&set.ty));
        let count = self.ir.variable(0);
        self.each(&arguments[1], Pass::HEAVY, &mut |l, item| {
            let is_shared = l.values.has_key(set, layout, &item);
            l.ir.increase(count, is_shared);
        });
        Some(count.into())
    }

    /// `join(texts)`, with nothing between them. Their list is not made.
    pub(super) fn run_together(&mut self, texts: &Expr) -> Val {
        let whole = self.start_growing(LayoutId::WORDS);
        self.each(texts, Pass::APPENDING, &mut |l, text| {
            l.each_stored(text.word(), &Type::Int, &mut |l, code| {
                l.values.grow(whole, Edit::Append, &code)
            });
        });
        self.values.finish_growing(whole)
    }

    pub(super) fn tally(&mut self, items: &Expr, result: &Type) -> Val {
        let layout = self.values.item_layout(result);
        let growing = self.start_growing(layout);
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

    pub(super) fn character_code(&mut self, text: Word) -> Word {
        self.when(self.ir.ne(self.values.length(text), 1), |l| {
            l.ir.trap("bad_character", &[text], |rt, text| rt.heap.not_one_character(text[0]));
        });
        self.ir.load(nth_word(self.values.data(text), 0))
    }

    pub(super) fn text_of(&self, value: &Val, ty: &Type) -> Word {
        let ty = ty.clone();
        self.ir.call_allocating_variadic("text", &value.words, move |rt, words| {
            rt.heap.text_of(&rt.show(&ty, words, Style::Output))
        })
    }

    /// The values are a collection of the type `ty`, and the text to put between its items.
    pub(super) fn join_as_text(&self, values: &[Val], ty: &Type) -> Word {
        if *ty == Type::list(Type::Text) {
            let args = [0, 1].map(|index| values[index].word());
            return self.ir.call_allocating("join", args, |rt, [texts, between]| {
                rt.heap.joined_texts(texts, between)
            });
        }
        let ty = ty.clone();
        self.ir.call_allocating_variadic("join", &Val::joined(values).words, move |rt, words| {
            let (list, between, mut text) = (words[0], rt.heap.string(words[1]), String::new());
            let mut item = Vec::new();
            for (index, at) in rt.heap.ascending(list).enumerate() {
                item.clear();
                item.extend(rt.heap.memory.words(at, rt.heap.width(list)));
                text += if index > 0 { &between } else { "" };
                rt.write_shown(&mut text, ty.item_type(), &item, Style::Output);
                rt.heap.memory.afford(text.len())?;
            }
            rt.heap.text_of(&text)
        })
    }
}
