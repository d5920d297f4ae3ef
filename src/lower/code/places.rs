//! The left side of an assignment: a variable, a field or a cell, or any part of one.

use crate::ir::{Address, Structured, WORD_SIZE, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Known, Val};
use crate::program::{LayerId, PathStep, Place, Resource, Root, Type};
use crate::runtime::heap::header;
use crate::runtime::places::Projection;
use crate::runtime::schema::LayoutId;

/// Leads from an optional to the value in it.
pub(super) const PAST_TAG: Projection = Projection::Member(WORD_SIZE);

/// A place whose piece, cell, indices and keys have been evaluated.
pub(super) struct Target {
    /// The variable, field or layer that is its root.
    pub resource: Resource,
    /// The piece of a field, or the slot of a layer.
    pub holder: Word,
    /// The path from the root to the part that is assigned.
    pub projections: Vec<Projection>,
    /// The words of the indices and keys on that path, in order.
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
        let offset = |projection: &Projection| match projection {
            Projection::Member(offset) => Some(*offset),
            _ => None,
        };
        self.projections.iter().map(offset).sum()
    }
}

impl Lowerer<'_> {
    /// Evaluates what a place depends on, from left to right.
    pub(super) fn target(&mut self, place: &Place) -> Target {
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

    /// Like [`root_address`](Self::root_address), for the target itself. Each collection on the
    /// path is copied first if it is shared, so that it can be changed in place.
    pub(super) fn resolve(&mut self, target: &Target) -> (Address, bool) {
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
    pub(super) fn unshare(&mut self, at: Address, layout: LayoutId, logged: bool) -> Word {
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
