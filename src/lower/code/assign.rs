//! Assignment, to a variable, a field or a cell, or to any part of one.

use super::optionals::IfNone;
use crate::builtins::Builtin;
use crate::ir::{Address, Structured, WORD_SIZE, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Known, Val};
use crate::program::{Expr, ExprKind, LayerId, PathStep, Place, Resource, Root, Type};
use crate::runtime::heap::header;
use crate::runtime::places::{Edit, Projection};
use crate::runtime::schema::LayoutId;

/// A place whose piece, cell, indices and keys have been evaluated.
pub(in crate::lower) struct Target {
    /// The variable, field or layer that is its root.
    pub(super) resource: Resource,
    /// The piece of a field, or the slot of a layer.
    pub(super) holder: Word,
    /// The path from the root to the part that is assigned.
    pub(super) projections: Vec<Projection>,
    /// The words of the indices and keys on that path, in order.
    pub(super) keys: Val,
    pub(super) ty: Type,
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
    pub(super) fn offset(&self) -> Option<i64> {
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

/// The right side of an assignment, with the operator of one such as `+=`.
pub(in crate::lower) struct Change {
    pub operator: Option<Builtin>,
    pub value: Val,
    pub ty: Type,
}

/// The change in place that an operator makes to a collection.
pub(in crate::lower) fn edit_of(operator: Builtin) -> Option<Edit> {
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
        // `xs += [x]` adds its items one by one, and never makes the list on the right.
        if let (Some(edit), ExprKind::Collection(items)) = (operator.and_then(edit_of), &value.kind)
            && is_direct
        {
            let (items, layout) =
                (self.values_before_writes(items, true), self.values.item_layout(&target.ty));
            let (at, logged) = self.resolve(&target);
            let collection = self.unshare(at, layout, logged);
            return items
                .iter()
                .for_each(|item| self.values.edit_one(collection, layout, edit, item));
        }
        let mut new = self.value(value);
        if operator.is_some() || target.offset().is_none() {
            new = self.values.retain(&value.ty, new);
        }
        self.apply_change(&target, Change { operator, value: new, ty: value.ty.clone() });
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
                (
                    Resource::Layer(*layer),
                    self.world.slot_or_error(&cell, Known::Inside),
                    &program[*layer].ty,
                )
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
            let layout = self.values.item_layout(&target.ty);
            let (projection, ty) = match (step, &target.ty) {
                (PathStep::Member(index), ty) => {
                    let (member, start) = self.values.member_place(ty, *index);
                    (Projection::Member(start as i64 * WORD_SIZE), member)
                }
                (PathStep::Present, ty) => (PAST_TAG, ty.plain().clone()),
                (PathStep::Key(_), Type::Map(key, value)) => {
                    let is_last = depth + 1 == place.path.len();
                    let starts_empty =
                        is_last || matches!(**value, Type::List(_) | Type::Set(_) | Type::Map(..));
                    (
                        Projection::Key(
                            layout,
                            key.clone(),
                            starts_empty.then(|| self.schema().zero(value)),
                        ),
                        (**value).clone(),
                    )
                }
                (_, list) => (Projection::Index(layout), list.item_type().clone()),
            };
            if let PathStep::Index(key) | PathStep::Key(key) = step {
                target.keys.words.extend(self.retained(key).words);
            }
            target.projections.push(projection);
            target.ty = ty;
        }
        target
    }

    pub fn apply_change(&mut self, target: &Target, change: Change) {
        if self.defers(target.resource) {
            return self.defer_change(target, change);
        }
        let width = self.values.width(&target.ty);
        if let Resource::Local(local) = target.resource
            && let Binding::Registers(registers) = self.locals.get(local).clone()
        {
            let registers =
                &registers[(target.offset().unwrap_or(0) / WORD_SIZE) as usize..][..width];
            let new = self
                .changed_value(&target.ty, change, |_| Val::from_words(registers.iter().copied()));
            return self.values.set_registers(registers, &new);
        }
        if let Resource::Layer(layer) = target.resource
            && self.schema().layers[layer.index()].xor_encoded
        {
            let new =
                self.changed_value(&target.ty, change, |l| l.layer_value(layer, target.holder));
            return self.store_logged(
                self.layer_address(layer, target.holder),
                self.unbias(layer, new.word()),
            );
        }
        let (at, logged) = self.resolve(target);
        if let Some(edit) = change.operator.and_then(edit_of).filter(|_| width == 1) {
            let layout = self.values.item_layout(&target.ty);
            let collection = self.unshare(at, layout, logged);
            self.ir.call_runtime(
                "edit",
                [collection, change.value.word()],
                move |rt, [to, items]| rt.edit(to, edit, items),
            );
            return;
        }
        let new = self.changed_value(&target.ty, change, |l| l.values.load_value(at, width));
        let layout = self.values.layout_of(&target.ty);
        if logged {
            self.ir.call_runtime("log_values", [self.ir.address_of(at)], move |rt, [at]| {
                rt.log_values(at, layout, 1)
            });
        }
        self.values.store_value(at, layout, &new);
    }

    /// The value that a change leaves in a place of the type `ty`. `old` is lowered only if the
    /// change has an operator.
    pub(super) fn changed_value(
        &mut self,
        ty: &Type,
        change: Change,
        old: impl FnOnce(&mut Self) -> Val,
    ) -> Val {
        let Some(operator) = change.operator else { return change.value };
        let mut old = old(self);
        if let Type::Optional(_) = ty {
            old = self.unwrap(&old, IfNone::Error(self.ir.location()));
        }
        let new = self.apply(operator, &[old, change.value], &[ty.plain(), &change.ty], ty.plain());
        if let Type::Optional(_) = ty { Val::joined([&Val::of(0), &new]) } else { new }
    }

    /// Where the root of a target lies in memory, and whether a write there must be logged.
    pub(super) fn root_address(&mut self, target: &Target) -> (Address, bool) {
        let at = match target.resource {
            Resource::Global(global) => field(self.schema().globals[global.index()].at, 0),
            Resource::Field(kind, index) => {
                field(target.holder, self.schema().kinds[kind.index()].fields[index])
            }
            Resource::Layer(layer) => self.layer_address(layer, target.holder),
            Resource::Local(local) => {
                let Binding::Boxed { object, at, .. } = *self.locals.get(local) else {
                    unreachable!("a variable in registers has no address")
                };
                let logged = self.locals.marks_at(local) != self.cx.marks;
                if logged {
                    self.ir.call_runtime("log_box", [object], |rt, [object]| rt.log_box(object));
                }
                return (field(at, 0), logged);
            }
            _ => unreachable!("nothing else is assigned"),
        };
        (at, self.cx.journaled)
    }

    /// Like [`root_address`](Self::root_address), for the target itself. Each collection on the path
    /// is copied first if it is shared, so that it can be changed in place.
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
                    self.values.check_index(index, self.values.length(list));
                    self.values.item_address(
                        self.values.data(list),
                        index,
                        self.values.layout_width(*layout),
                    )
                }
                Projection::Key(layout, ..) => {
                    let (key, rest) = keys.split_at(self.schema().layouts[layout.0 as usize].key);
                    let (projections, logs) = ([projection.clone()], std::mem::take(&mut logged));
                    keys = rest;
                    let args = [&[self.ir.address_of(at)], key].concat();
                    field(
                        self.ir.call_variadic("place_for_writing", &args, move |rt, words| {
                            rt.place_for_writing(words[0], &projections, &words[1..], logs)
                        }),
                        0,
                    )
                }
            };
        }
        (at, logged)
    }

    /// The collection at an address, which is replaced by a copy first if it is shared.
    fn unshare(&mut self, at: Address, layout: LayoutId, logged: bool) -> Word {
        let copy = |l: &mut Self| {
            l.ir.call_runtime("unshare", [l.ir.address_of(at)], move |rt, [at]| {
                rt.unshare(at, layout, logged)
            })
        };
        if self.cx.journaled {
            return copy(self);
        }
        let collection = self.ir.variable(self.ir.load(at));
        self.when(self.ir.ne(self.ir.load(field_u32(collection, header::OWNERS)), 1), |l| {
            let own = copy(l);
            l.ir.set(collection, own);
        });
        collection.into()
    }
}

/// Leads from an optional to the value in it.
pub(super) const PAST_TAG: Projection = Projection::Member(WORD_SIZE);
