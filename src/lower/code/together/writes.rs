//! The writes inside a `together`. Additions add up, and other writes to one place must agree.

use super::Shadow;
use crate::builtins::Builtin;
use crate::ir::{
    Address, CheckedOp, Structured, WORD_SIZE, Width, Word, element, field, field_u32, nth_word,
};
use crate::lower::Lowerer;
use crate::lower::code::assign::Change;
use crate::lower::code::places::{PAST_TAG, Target};
use crate::lower::context::IfNone;
use crate::lower::emit::{Val, edit_of, journal};
use crate::program::{LayerId, Resource, Type};
use crate::runtime::heap::header;
use crate::runtime::places::Edit;
use crate::runtime::together::{Assignment, Update, mark_of};

/// Where the words of a target wait in a shadow, each xor `default`. `mark` is where it is noted how
/// the first has been written, so that a clash is found.
struct ShadowPlace {
    at: Address,
    mark: Option<Address>,
    default: Word,
}

impl Lowerer<'_> {
    pub(in crate::lower::code) fn defer_change(&mut self, target: &Target, change: Change) {
        if let (Type::Optional(inner), Some(_)) = (&target.ty, change.operator) {
            let before = self.value_before(target);
            self.unwrap(&before, IfNone::Error(self.ir.location()));
            let projections = [&target.projections[..], &[PAST_TAG]].concat();
            let present =
                Target { projections, keys: target.keys.clone(), ty: (**inner).clone(), ..*target };
            return self.defer_change(&present, change);
        }
        let shadow = self.shadow(target.resource).unwrap_or(Shadow::Listed);
        let edit = change.operator.and_then(edit_of);
        let (update, operand) = match (change.operator, edit) {
            (Some(Builtin::Add | Builtin::DirAdd | Builtin::CellAdd), _) => {
                (Update::Add, change.value)
            }
            (Some(Builtin::Subtract | Builtin::DirSubtract | Builtin::CellRetreat), _) => {
                (Update::Add, Val::of(self.ir.checked(CheckedOp::Sub, 0, change.value.word())))
            }
            (_, Some(edit)) => {
                (Update::Edit(edit, self.values.item_layout(&target.ty)), change.value)
            }
            _ => (Update::Set, self.changed_value(&target.ty, change, |l| l.value_before(target))),
        };
        match (shadow, target.resource) {
            (Shadow::Word(at), _) => {
                let word = ShadowPlace {
                    at: field(at, 0),
                    mark: Some(nth_word(at, 1)),
                    default: 0.into(),
                };
                self.write_shadow(word, target, update, &operand);
            }
            (Shadow::Layer { marks }, Resource::Layer(layer)) => {
                let place = self.place_in_shadow(layer, target, marks);
                self.write_shadow(place, target, update, &operand);
            }
            _ => self.list_write(target, shadow, update, &operand),
        }
    }

    /// An assignment such as `s = s + [x]`, to a target that is in no collection.
    pub(in crate::lower::code) fn defer_edited_value(
        &mut self,
        target: &Target,
        edit: Edit,
        items: &Val,
    ) {
        let update = Update::SetEdited(edit, self.values.item_layout(&target.ty));
        self.list_write(target, Shadow::Listed, update, items);
    }

    fn place_in_shadow(&self, layer: LayerId, target: &Target, marks: bool) -> ShadowPlace {
        let info = self.schema().layers[layer.index()];
        let word = (target.offset().unwrap_or(0) / WORD_SIZE) as usize;
        let base = self.ir.frozen(info.shadow_at);
        let mark = marks.then(|| {
            let first = self.ir.mul(target.holder, info.words());
            let mark = element(self.ir.frozen(info.shadow_at + WORD_SIZE), first, Width::U8);
            Address { offset: word as i32, ..mark }
        });
        ShadowPlace {
            at: Address { base, ..self.layer_address(layer, target.holder) }.words_on(word),
            mark,
            default: if info.xor_encoded {
                self.xor_with_default(layer, 0.into())
            } else {
                0.into()
            },
        }
    }

    fn write_shadow(&mut self, place: ShadowPlace, target: &Target, update: Update, operand: &Val) {
        let ShadowPlace { at, mark, default } = place;
        let stored = self.values.load_value(at, operand.words.len());
        let old = Val::from_words(stored.words.iter().map(|word| self.ir.xor(*word, default)));
        if let Some(first) = mark {
            self.mark_written(first, target, update, [&old, operand]);
        }
        for (index, (&old, &operand)) in old.words.iter().zip(&operand.words).enumerate() {
            let new = match update {
                Update::Add => self.ir.checked(CheckedOp::Add, old, operand),
                _ => operand,
            };
            self.store_logged(at.words_on(index), self.ir.xor(new, default));
        }
    }

    /// Notes how each word of a target is written. It is an error if that clashes with an earlier
    /// write, which has left the old value.
    fn mark_written(
        &mut self,
        first: Address,
        target: &Target,
        update: Update,
        [old, new]: [&Val; 2],
    ) {
        let (resource, how) = (target.resource, mark_of(update, target.projections.len()));
        for word in 0..new.words.len() as i32 {
            let mark = Address { offset: first.offset + word, ..first };
            let before = self.ir.load(mark);
            self.when(before, |l| {
                l.when(l.ir.ne(before, how), |l| {
                    l.ir.trap("mixed_writes", &[target.holder, before], move |rt, words| {
                        rt.clash_of_marks(resource, words[0], [words[1], how])
                    });
                });
                if update == Update::Set && word == 0 {
                    let ty = target.ty.clone();
                    let same = l.values.equal(&l.values.word_kinds(&ty), old, new);
                    let args = Val::joined([&Val::of(target.holder), old, new]).words;
                    let depth = target.projections.len();
                    l.unless(same, |l| {
                        l.ir.trap("disagreement", &args, move |rt, words| {
                            let (old, new) = words[1..].split_at(words.len() / 2);
                            rt.disagreement(&rt.part_text(resource, words[0], depth), &ty, old, new)
                        });
                    });
                }
            });
            self.store_logged(mark, how);
        }
    }

    /// Adds a write to the runtime's list, or to its layer's.
    fn list_write(&mut self, target: &Target, shadow: Shadow, update: Update, operand: &Val) {
        let xor_encoded = match target.resource {
            Resource::Layer(layer) if self.schema().layers[layer.index()].xor_encoded => {
                Some(layer)
            }
            _ => None,
        };
        let (root, logged) = match shadow {
            Shadow::Spilled(at) => (at.into(), false),
            _ if xor_encoded.is_some() => (target.holder, true),
            _ => {
                let (at, logged) = (self.root_address(target), self.prepare_to_log(target));
                // The write is made outside the `together`, where a mark may be open.
                (self.ir.address_of(at), logged || !matches!(target.resource, Resource::Local(_)))
            }
        };
        let mut kinds = Vec::new();
        for projection in &target.projections {
            kinds.extend(projection.key_kinds(&self.schema().layouts));
        }
        kinds.extend(self.values.word_kinds(&target.ty));
        let assignment = Assignment {
            resource: target.resource,
            projections: target.projections[..].into(),
            update,
            ty: target.ty.clone(),
            value: self.values.layout_of(&target.ty),
            operands: self.values.layout_of_words(kinds),
            xor_encoded,
            logged,
            is_lent: self.loans.includes(target.resource),
            span: self.ir.span(),
        };
        let assignment = self.values.add_assignment(assignment);
        if let Shadow::LayerWrites(holder) = shadow {
            let (list, layout) = (self.ir.load(field(holder, 0)), self.layout_of_write());
            if self.cx.journaled {
                journal::log(self.ir, [field_u32(list, header::LENGTH)].into_iter());
            }
            let write = [target.holder, operand.word(), i64::from(assignment.0).into()];
            return self.values.edit_one(list, layout, Edit::Append, &Val::from_words(write));
        }
        let args = [&[root, target.holder], &target.keys.words[..], &operand.words[..]].concat();
        self.ir.call_variadic("write_later", &args, move |rt, words| {
            rt.write_later(assignment, [words[0], words[1]], &words[2..])
        });
    }

    /// What a target held at the start of the `together`. For a missing entry of a map that is
    /// zero.
    fn value_before(&mut self, target: &Target) -> Val {
        let width = self.values.width(&target.ty);
        match target.resource {
            Resource::Local(local) if target.offset().is_some() => {
                return self
                    .values
                    .read_variable(self.locals.get(local))
                    .part((target.offset().unwrap_or(0) / WORD_SIZE) as usize, width);
            }
            Resource::Layer(layer) if self.schema().layers[layer.index()].xor_encoded => {
                return self.layer_value(layer, target.holder);
            }
            _ => {}
        }
        let (root, projections) = (self.root_address(target), target.projections.clone());
        if let Some(offset) = target.offset() {
            return self.values.load_value(root.words_on((offset / WORD_SIZE) as usize), width);
        }
        let args = [&[self.ir.address_of(root)], &target.keys.words[..]].concat();
        let at = self.ir.call_variadic("place_for_reading", &args, move |rt, words| {
            Ok(rt.place_for_reading(words[0], &projections, &words[1..])?.unwrap_or(0))
        });
        let value = self.values.phi(&target.ty);
        self.if_else(
            at,
            |l| l.values.set_phi(&value, &l.values.load_value(field(at, 0), width)),
            |l| l.values.set_phi(&value, &l.values.zero(&target.ty)),
        );
        value.val()
    }
}
