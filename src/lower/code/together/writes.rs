//! The writes inside a `together`. Additions add up, and other writes to one place must agree.

use std::sync::Arc;

use super::Shadow;
use crate::builtins::Builtin;
use crate::ir::{Address, CheckedOp, Structured, WORD_SIZE, Width, Word, element, field, nth_word};
use crate::lower::Lowerer;
use crate::lower::code::assign::Change;
use crate::lower::code::places::{PAST_TAG, Target};
use crate::lower::context::IfNone;
use crate::lower::emit::Val;
use crate::lower::emit::edit_of;
use crate::program::{Resource, Type};
use crate::runtime::together::{Assignment, Update, mixed_writes, written};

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
                self.write_shadow(
                    field(at, 0),
                    Some(nth_word(at, 1)),
                    0.into(),
                    target,
                    update,
                    operand.word(),
                );
            }
            (Shadow::Layer { marks }, Resource::Layer(layer)) => {
                let info = self.schema().layers[layer.index()];
                let at = Address {
                    base: self.ir.frozen(info.shadow_at),
                    ..self.layer_address(layer, target.holder)
                };
                let mark = marks.then(|| {
                    element(self.ir.frozen(info.shadow_at + WORD_SIZE), target.holder, Width::U8)
                });
                self.write_shadow(
                    at,
                    mark,
                    self.xor_with_default(layer, 0.into()),
                    target,
                    update,
                    operand.word(),
                );
            }
            _ => self.list_write(target, shadow, update, &operand),
        }
    }

    /// Writes a word of a shadow, which holds its value xor `default`. `mark` is where it is noted
    /// how the word has been written, so that a clash is found.
    fn write_shadow(
        &mut self,
        at: Address,
        mark: Option<Address>,
        default: Word,
        target: &Target,
        update: Update,
        operand: Word,
    ) {
        let old = self.ir.xor(self.ir.load(at), default);
        if let Some(mark) = mark {
            let (how, before) = (
                if update == Update::Add { written::ADDED } else { written::SET },
                self.ir.load(mark),
            );
            self.when(before, |l| {
                let (resource, ty) = (target.resource, target.ty.clone());
                l.when(l.ir.ne(before, how), |l| {
                    l.ir.trap("mixed_writes", &[target.holder], move |rt, holder| {
                        mixed_writes(&rt.place_text(resource, holder[0]))
                    })
                });
                if update == Update::Set {
                    l.when(l.ir.ne(old, operand), |l| {
                        l.ir.trap(
                            "disagreement",
                            &[old, operand, target.holder],
                            move |rt, words| {
                                let place = rt.place_text(resource, words[2]);
                                rt.disagreement(&place, &ty, &words[..1], &words[1..2])
                            },
                        );
                    });
                }
            });
            self.store_logged(mark, how);
        }
        let new = if update == Update::Add {
            self.ir.checked(CheckedOp::Add, old, operand)
        } else {
            operand
        };
        self.store_logged(at, self.ir.xor(new, default));
    }

    /// Adds a write to the runtime's list.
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
                let (at, logged) = self.root_address(target);
                // The write is made outside the `together`, where a mark may be open.
                (self.ir.address_of(at), logged || !matches!(target.resource, Resource::Local(_)))
            }
        };
        let mut kinds = Vec::new();
        for projection in &target.projections {
            kinds.extend(projection.key_kinds(&self.schema().layouts));
        }
        kinds.extend(self.values.word_kinds(&target.ty));
        let assignment = Arc::new(Assignment {
            resource: target.resource,
            projections: target.projections.clone(),
            update,
            ty: target.ty.clone(),
            value: self.values.layout_of(&target.ty),
            operands: self.values.layout_of_words(kinds),
            xor_encoded,
            logged,
            span: self.ir.span(),
        });
        let args = [&[root, target.holder], &target.keys.words[..], &operand.words[..]].concat();
        self.ir.call_variadic("write_later", &args, move |rt, words| {
            rt.write_later(&assignment, [words[0], words[1]], &words[2..])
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
        let (root, projections) = (self.root_address(target).0, target.projections.clone());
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
