//! Assignment, to a variable, a field or a cell, or to any part of one.

use super::Lowerer;
use super::emit::{field, half};
use super::optionals::IfNone;
use super::value::{Binding, Val};
use crate::builtins::Builtin;
use crate::ir::{Address, Word};
use crate::program::{Expr, ExprKind, LayerId, PathStep, Place, Resource, Root, Type};
use crate::runtime::heap::header;
use crate::runtime::places::{Edit, Projection};
use crate::runtime::schema::LayoutId;

/// A place whose piece, cell, indices and keys have been evaluated.
pub(super) struct Target {
    pub resource: Resource,
    /// The piece of a field, or the slot of a layer.
    pub holder: Word,
    pub projections: Vec<Projection>,
    pub keys: Val,
    pub ty: Type,
}

impl Target {
    pub fn cell(layer: LayerId, slot: Word, ty: &Type) -> Self {
        Self {
            resource: Resource::Layer(layer),
            holder: slot,
            projections: Vec::new(),
            keys: Val::default(),
            ty: ty.clone(),
        }
    }

    /// How many bytes into its root it lies, unless it is inside a collection.
    pub fn offset(&self) -> Option<i64> {
        self.projections
            .iter()
            .map(
                |projection| {
                    if let Projection::Member(offset) = projection { Some(*offset) } else { None }
                },
            )
            .sum()
    }
}

/// An operator and its right side, or with no operator the new value.
pub(super) struct Change {
    pub operator: Option<Builtin>,
    pub value: Val,
    pub ty: Type,
}

/// The change in place that an operator makes to a collection.
pub(super) fn edit_of(operator: Builtin) -> Option<Edit> {
    match operator {
        Builtin::Concat | Builtin::TextConcat => Some(Edit::Append),
        Builtin::Union | Builtin::Merge => Some(Edit::Insert),
        Builtin::Difference | Builtin::MapWithout => Some(Edit::Delete),
        _ => None,
    }
}

impl Lowerer<'_> {
    pub(super) fn assign(&mut self, place: &Place, operator: Option<Builtin>, value: &Expr) {
        let target = self.at(place.span, |l| l.target(place));
        let is_direct = !self.defers(target.resource) && !matches!(target.ty, Type::Optional(_));
        if let (Some(edit), ExprKind::Collection(items)) = (operator.and_then(edit_of), &value.kind)
            && is_direct
        {
            let (items, layout) =
                (self.arguments(items, true), self.schema.item_layout(&target.ty));
            let (at, logged) = self.resolve(&target);
            let collection = self.unshare(at, layout, logged);
            return items.iter().for_each(|item| self.edit_one(collection, layout, edit, item));
        }
        let mut new = self.value(value);
        if operator.is_some() || target.offset().is_none() {
            new = self.keep(&value.ty, new);
        }
        self.change(&target, Change { operator, value: new, ty: value.ty.clone() });
    }

    fn target(&mut self, place: &Place) -> Target {
        let program = self.program;
        let (resource, holder, ty) = match &place.root {
            Root::Local(local) => (Resource::Local(*local), 0.into(), &program[*local].ty),
            Root::Global(global) => (Resource::Global(*global), 0.into(), &program[*global].ty),
            Root::Field(piece, kind, index) => (
                Resource::Field(*kind, *index),
                self.word(piece),
                &program[*kind].fields[*index].ty,
            ),
            Root::Layer(layer, cell) => {
                let cell = self.value(cell);
                (Resource::Layer(*layer), self.inside_or_error(&cell), &program[*layer].ty)
            }
        };
        let mut target = Target {
            resource,
            holder,
            projections: Vec::new(),
            keys: Val::default(),
            ty: ty.clone(),
        };
        for (depth, step) in place.path.iter().enumerate() {
            let layout = self.schema.item_layout(&target.ty);
            let (projection, ty) = match (step, &target.ty) {
                (PathStep::Member(index), ty) => {
                    let (member, start) = self.member_place(ty, *index);
                    (Projection::Member(start as i64 * 8), member)
                }
                (PathStep::Present, ty) => (Projection::Member(8), ty.plain().clone()),
                (PathStep::Key(_), Type::Map(key, value)) => {
                    let is_last = depth + 1 == place.path.len();
                    let starts_empty =
                        is_last || matches!(**value, Type::List(_) | Type::Set(_) | Type::Map(..));
                    (
                        Projection::Key(
                            layout,
                            key.clone(),
                            starts_empty.then(|| self.schema.zero(value)),
                        ),
                        (**value).clone(),
                    )
                }
                (_, list) => (Projection::Index(layout), super::survey::item_type(list).clone()),
            };
            if let PathStep::Index(key) | PathStep::Key(key) = step {
                let value = self.value(key);
                target.keys.words.extend(self.keep(&key.ty, value).words);
            }
            target.projections.push(projection);
            target.ty = ty;
        }
        target
    }

    pub(super) fn change(&mut self, target: &Target, change: Change) {
        if self.defers(target.resource) {
            return self.change_later(target, change);
        }
        let width = self.schema.width(&target.ty);
        if let Resource::Local(local) = target.resource
            && let Binding::Registers(registers) = self.scope.get(local).clone()
        {
            let registers = &registers[target.offset().unwrap_or(0) as usize / 8..][..width];
            let new =
                self.changed(&target.ty, change, |_| Val::from_words(registers.iter().copied()));
            return self.set_all(registers, &new);
        }
        if let Resource::Layer(layer) = target.resource
            && self.schema.layers[layer.index()].xor_encoded
        {
            let new = self.changed(&target.ty, change, |l| l.layer_value(layer, target.holder));
            return self
                .write(self.layer_address(layer, target.holder), self.unbias(layer, new.word()));
        }
        let (at, logged) = self.resolve(target);
        if let Some(edit) = change.operator.and_then(edit_of).filter(|_| width == 1) {
            let layout = self.schema.item_layout(&target.ty);
            let collection = self.unshare(at, layout, logged);
            self.host([collection, change.value.word()], move |rt, [to, items]| {
                rt.edit(to, edit, items)
            });
            return;
        }
        let new = self.changed(&target.ty, change, |l| l.load_value(at, width));
        let layout = self.schema.layout_of(&target.ty);
        if logged {
            self.host([self.address_word(at)], move |rt, [at]| rt.log_values(at, layout, 1));
        }
        self.store_value(at, layout, &new);
    }

    /// The value that a change leaves in a place of the type `ty`.
    pub(super) fn changed(
        &mut self,
        ty: &Type,
        change: Change,
        old: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let Some(operator) = change.operator else { return change.value };
        let mut old = old(self);
        if let Type::Optional(_) = ty {
            old = self.unwrap(&old, IfNone::Error(self.cx.span, self.cx.frame));
        }
        let new = self.apply(operator, &[old, change.value], &[ty.plain(), &change.ty], ty.plain());
        if let Type::Optional(_) = ty { Val::joined([&Val::of(0), &new]) } else { new }
    }

    /// Where the root of a target lies in memory, and whether a write there must be logged.
    pub(super) fn root_address(&mut self, target: &Target) -> (Address, bool) {
        let at = match target.resource {
            Resource::Global(global) => field(self.schema.globals[global.index()].at, 0),
            Resource::Field(kind, index) => {
                field(target.holder, self.schema.kinds[kind.index()].fields[index])
            }
            Resource::Layer(layer) => self.layer_address(layer, target.holder),
            Resource::Local(local) => {
                let Binding::Boxed { object, at, marks, .. } = *self.scope.get(local) else {
                    unreachable!("a variable in registers has no address")
                };
                if marks != self.cx.marks {
                    self.host([object], |rt, [object]| rt.log_box(object));
                }
                return (field(at, 0), marks != self.cx.marks);
            }
            _ => unreachable!("nothing else is assigned"),
        };
        (at, self.cx.journaled)
    }

    /// The same for the target itself, once the collections on the way may be changed in place.
    fn resolve(&mut self, target: &Target) -> (Address, bool) {
        let (mut at, mut logged) = self.root_address(target);
        let mut keys = &target.keys.words[..];
        for projection in &target.projections {
            at = match projection {
                Projection::Member(offset) => Address { offset: at.offset + *offset as i32, ..at },
                Projection::Index(layout) => {
                    let list = self.unshare(at, *layout, std::mem::take(&mut logged));
                    let index = keys[0];
                    keys = &keys[1..];
                    self.check_index(index, self.length(list));
                    self.item_address(self.data(list), index, self.layout_width(*layout))
                }
                Projection::Key(layout, ..) => {
                    let (key, rest) = keys.split_at(self.schema.layouts[layout.0 as usize].key);
                    let (projections, logs) = ([projection.clone()], std::mem::take(&mut logged));
                    keys = rest;
                    let args = [&[self.address_word(at)], key].concat();
                    field(
                        self.host_all(&args, move |rt, words| {
                            rt.place_for_writing(words[0], &projections, &words[1..], logs)
                        }),
                        0,
                    )
                }
            };
        }
        (at, logged)
    }

    /// The collection at an address, copied first if anything else may see it.
    fn unshare(&mut self, at: Address, layout: LayoutId, logged: bool) -> Word {
        let copy = |l: &mut Self| {
            l.host([l.address_word(at)], move |rt, [at]| rt.unshare(at, layout, logged))
        };
        if self.cx.journaled {
            return copy(self);
        }
        let collection = self.variable(self.load(at));
        self.when(self.ne(self.load(half(collection, header::OWNERS)), 1), |l| {
            let own = copy(l);
            l.set(collection, own);
        });
        collection.into()
    }
}
