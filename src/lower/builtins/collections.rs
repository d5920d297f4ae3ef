//! Built-ins that make or go through a whole list, set, map or text.

use crate::builtins::Builtin;
use crate::ir::{CheckedOp, Word};
use crate::lower::Lowerer;
use crate::lower::assign::edit_of;
use crate::lower::emit::field;
use crate::lower::pass::Pass;
use crate::lower::survey::item_type;
use crate::lower::value::Val;
use crate::program::{Expr, Type};
use crate::runtime::places::Edit;
use crate::runtime::{Fallible, Runtime, Style};

impl Lowerer<'_> {
    pub(super) fn combine(&mut self, builtin: Builtin, values: &[Val], result: &Type) -> Word {
        let (words, layout) = (Val::joined(values).words, self.schema.item_layout(result));
        if let Some(edit) = edit_of(builtin) {
            return self.make_all(&words, move |rt, words| {
                let more = if edit == Edit::Delete { 0 } else { rt.heap.len(words[1]) };
                let copy = rt.heap.duplicate(layout, words[0], more)?;
                rt.edit(copy, edit, words[1]).map(|()| copy)
            });
        }
        if builtin == Builtin::Intersection {
            let common = self.new_collection(layout);
            self.each_stored(words[1], item_type(result), &mut |l, item| {
                let shared = l.find_entry(words[0], &item);
                l.when(shared, |l| l.edit_one(common, layout, Edit::Insert, &item));
            });
            return common;
        }
        let make: fn(&mut Runtime, &[i64]) -> Fallible<i64> = match builtin {
            Builtin::Reversed => |rt, words| rt.heap.reversed(words[0]),
            Builtin::Without => |rt, words| rt.heap.without(words[0], words[1]),
            Builtin::Transposed => |rt, words| rt.heap.transposed(words[0]),
            _ => |rt, words| rt.heap.repeated(words[0], words[1]),
        };
        self.make_all(&words, make)
    }

    pub(super) fn tally(&mut self, items: &Expr, result: &Type) -> Val {
        let layout = self.schema.item_layout(result);
        let map = self.new_collection(layout);
        self.each(items, Pass::LIGHT, &mut |l, item| {
            let args = [&[map], &item.words[..], &[Word::Const(0)]].concat();
            let entry = l.host_all(&args, |rt, words| rt.heap.entry(words[0], &words[1..]));
            let count = field(entry, item.words.len() as i64 * 8);
            l.store(count, l.add(l.load(count), 1));
        });
        Val::of(map)
    }

    pub(super) fn multiply_all(&mut self, numbers: &Expr) -> Val {
        let total = self.variable(1);
        self.each(numbers, Pass::LIGHT, &mut |l, number| {
            let product = l.checked(CheckedOp::Mul, total, number.word());
            l.set(total, product);
        });
        Val::of(total)
    }

    pub(super) fn text(&mut self, builtin: Builtin, values: &[Val], subject: &Type) -> Word {
        let (words, ty) = (Val::joined(values).words, subject.clone());
        match builtin {
            Builtin::ToText => self.make_all(&words, move |rt, words| {
                rt.heap.text_of(&rt.show(&ty, words, Style::Output))
            }),
            Builtin::Join => self.make_all(&words, move |rt, words| {
                let (list, between, mut text) = (words[0], rt.heap.string(words[1]), String::new());
                for (index, at) in rt.heap.ascending(list).enumerate() {
                    let item: Vec<i64> = rt.heap.memory.words(at, rt.heap.width(list)).collect();
                    text += if index > 0 { &between } else { "" };
                    rt.write_shown(&mut text, item_type(&ty), &item, Style::Output);
                    rt.heap.memory.afford(text.len())?;
                }
                rt.heap.text_of(&text)
            }),
            Builtin::Split => self.make_all(&words, |rt, words| rt.heap.split(words[0], words[1])),
            Builtin::Numbers => self.make_all(&words, |rt, words| rt.heap.numbers(words[0])),
            Builtin::Ord => self.host_all(&words, |rt, words| rt.heap.character_code(words[0])),
            _ => self.character(words[0]).word(),
        }
    }
}
