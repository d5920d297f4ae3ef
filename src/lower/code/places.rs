//! The left side of an assignment: a variable, a field or a cell, or any part of one.

use crate::ir::{Address, Structured, WORD_SIZE, Word, field, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Binding, Known, Val};
use crate::program::{LayerId, PathStep, Place, Resource, Root, Type};
use crate::runtime::heap::header;
use crate::runtime::journal::Intent;
use crate::runtime::places::{Path, Projection};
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
        self.projections.iter().map(Projection::offset).sum()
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

    /// Where the root of a target lies in memory.
    pub(super) fn root_address(&self, target: &Target) -> Address {
        match target.resource {
            Resource::Global(global) => field(self.schema().globals[global.index()].at, 0),
            Resource::Field(kind, index) => {
                field(target.holder, self.schema().kinds[kind.index()].fields[index])
            }
            Resource::Layer(layer) => self.layer_address(layer, target.holder),
            Resource::Local(local) => match *self.locals.get(local) {
                Binding::Boxed { at, .. } => field(at, 0),
                _ => unreachable!("a variable in registers has no address"),
            },
            _ => unreachable!("nothing else is assigned"),
        }
    }

    /// Says whether a write to a target must be logged. If so, a local is kept alive for the undo.
    pub(super) fn prepare_to_log(&mut self, target: &Target) -> bool {
        let Resource::Local(local) = target.resource else { return self.cx.journaled };
        let logged = self.locals.marks_at(local) != self.cx.marks;
        if logged && let Binding::Boxed { object, .. } = *self.locals.get(local) {
            self.ir.call_runtime("log_box", [object], |rt, [object]| rt.log_box(object));
        }
        logged
    }

    /// Logs a change to a target, if it may have to be undone. `intent` is given the operands.
    pub(super) fn log_change(
        &mut self,
        target: &Target,
        operands: &[Word],
        intent: impl Fn(&[i64]) -> Intent + Send + Sync + 'static,
    ) {
        if !self.prepare_to_log(target) {
            return;
        }
        let (path, keys): (Path, _) = (target.projections[..].into(), target.keys.words.len());
        let root = self.ir.address_of(self.root_address(target));
        let args = [&[root], &target.keys.words[..], operands].concat();
        let is_lent = self.loans.includes(target.resource);
        self.ir.call_variadic("log_change", &args, move |rt, words| {
            let (keys, operands) = words[1..].split_at(keys);
            rt.log_change(words[0], &path, keys, intent(operands), is_lent)
        });
    }

    /// The address of a target that is about to be written. Each collection on the path is copied
    /// first if it is shared, so that it can be changed in place.
    pub(super) fn resolve(&mut self, target: &Target) -> Address {
        if let Resource::Layer(layer) = target.resource {
            self.world.note_written(layer, target.holder);
        }
        let mut at = self.root_address(target);
        self.observe_write(at);
        let mut keys = &target.keys.words[..];
        for projection in &target.projections {
            at = match projection {
                Projection::Member(offset) => Address { offset: at.offset + *offset as i32, ..at },
                Projection::Index(layout) => {
                    let list = self.unshare(at, *layout);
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
                    let (projections, map) = ([projection.clone()], self.unshare(at, *layout));
                    keys = rest;
                    let args = [&[self.ir.address_of(at)], key].concat();
                    let key_size = key.len() as i64 * WORD_SIZE;
                    let entry = self.values.probe_or(map, *layout, key, true, |e| {
                        e.ir().call_variadic("entry_for_writing", &args, move |rt, words| {
                            Ok(rt.place_for_writing(words[0], &projections, &words[1..])?
                                - key_size)
                        })
                    });
                    field(entry, key_size)
                }
            };
        }
        at
    }

    /// The collection at an address, which is replaced by a copy first if it is shared.
    pub(super) fn unshare(&mut self, at: Address, layout: LayoutId) -> Word {
        let collection = self.ir.variable(self.ir.load(at));
        self.when(self.ir.ne(self.ir.load(field_u32(collection, header::OWNERS)), 1), |l| {
            let own = l.ir.call_runtime("unshare", [l.ir.address_of(at)], move |rt, [at]| {
                rt.unshare(at, layout)
            });
            l.ir.set(collection, own);
        });
        collection.into()
    }
}
