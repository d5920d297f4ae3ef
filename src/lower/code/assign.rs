//! Assignment: `=`, the operators such as `+=`, and `layer[cells] = values`.

use super::places::Target;
use crate::builtins::Builtin;
use crate::diagnostic::Diagnostic;
use crate::ir::{Address, Label, Structured, WORD_SIZE, Word, field_u32};
use crate::lower::Lowerer;
use crate::lower::context::{Context, IfNone};
use crate::lower::emit::edit_of;
use crate::lower::emit::{Binding, Known, Val};
use crate::lower::iteration::Pass;
use crate::program::{Expr, ExprKind, LayerId, Place, Resource, Stmt, StmtKind, Type};
use crate::runtime::heap::header;
use crate::runtime::journal::Intent;
use crate::runtime::places::Edit;

/// The right side of an assignment, with the operator of one such as `+=`.
pub(super) struct Change {
    pub operator: Option<Builtin>,
    pub value: Val,
    pub ty: Type,
}

impl Lowerer<'_> {
    pub(super) fn assign(&mut self, place: &Place, operator: Option<Builtin>, value: &Expr) {
        let target = self.at(place.span, |l| l.target(place));
        let is_direct = !self.defers(target.resource) && !matches!(target.ty, Type::Optional(_));
        let edit = match operator {
            Some(operator) => edit_of(operator).map(|edit| (edit, value)),
            None => spelt_out_edit(place, value),
        };
        if is_direct && let Some((edit, items)) = edit {
            return self.edit_in_place(&target, edit, items);
        }
        if let (None, Some((edit, items)), Some(_)) = (operator, edit, target.offset())
            && self.defers(target.resource)
            && !matches!(target.ty, Type::Optional(_))
        {
            let items = self.retained(items);
            return self.defer_edited_value(&target, edit, &items);
        }
        if let ExprKind::Builtin(cut @ (Builtin::Take | Builtin::Drop), arguments) = &value.kind
            && is_direct
            && operator.is_none()
            && place.is_read_by(&arguments[0])
        {
            return self.cut_in_place(&target, *cut, &arguments[1]);
        }
        let mut new = self.value(value);
        if operator.is_some() || target.offset().is_none() {
            new = self.values.retain(&value.ty, new);
        }
        self.apply_change(&target, Change { operator, value: new, ty: value.ty.clone() });
    }

    /// An assignment of a flat value to a whole cell, field or global, which the journal is not told
    /// of. It gives the words that it has overwritten, each with its address.
    pub(super) fn assign_unlogged(&mut self, stmt: &Stmt) -> Vec<(Address, Word)> {
        let StmtKind::Assign { place, operator, value } = &stmt.kind else {
            unreachable!("it is an assignment")
        };
        let target = self.at(place.span, |l| l.target(place));
        let change = Change { operator: *operator, value: self.value(value), ty: value.ty.clone() };
        let first = self.root_address(&target);
        let places = (0..self.values.width(&target.ty)).map(|word| first.words_on(word));
        let overwritten = places.map(|at| (at, self.ir.load(at))).collect();
        let cx = Context { journaled: false, ..self.cx };
        self.at(stmt.span, |l| l.within(cx, |l| l.apply_change(&target, change)));
        overwritten
    }

    /// Adds items to the collection at a target, or takes them out.
    fn edit_in_place(&mut self, target: &Target, edit: Edit, items: &Expr) {
        let layout = self.values.item_layout(&target.ty);
        // `xs += [x]` adds its items one by one, and never makes the list on the right.
        if let ExprKind::Collection(items) = &items.kind
            && !items.is_empty()
            && (edit != Edit::Prepend || items.len() == 1)
        {
            for item in self.values_before_writes(items, true) {
                self.block(|l, idle| {
                    l.jump_if_idle(target, edit, &item, idle);
                    l.log_change(target, &item.words, move |item| {
                        Intent::EditOne(layout, edit, item)
                    });
                    let at = l.resolve(target);
                    let collection = l.unshare(at, layout);
                    l.values.edit_one(collection, layout, edit, &item);
                });
            }
            return;
        }
        let items = self.retained(items).word();
        // With no items there is nothing to do, unless the path may lack an entry or an item.
        let has_work = if target.offset().is_some() { self.values.length(items) } else { 1.into() };
        self.when(has_work, |l| {
            l.log_change(target, &[items], move |items| Intent::EditAll(layout, edit, items[0]));
            let at = l.resolve(target);
            let collection = l.unshare(at, layout);
            l.ir.call_runtime("edit", [collection, items], move |rt, [to, items]| {
                rt.edit(to, edit, items)
            });
        });
    }

    /// Jumps if a variable's set is shared, and would be copied for an edit that changes nothing.
    /// Most steps of a search that carries a set make such an edit.
    fn jump_if_idle(&mut self, target: &Target, edit: Edit, item: &Val, idle: Label) {
        let is_variable = matches!(target.resource, Resource::Local(_) | Resource::Global(_))
            && target.offset().is_some();
        if !is_variable || !matches!(target.ty, Type::Set(_)) || self.is_tracing() {
            return;
        }
        let at = self.resolve(target);
        let set = self.ir.load(at);
        self.when(self.ir.ne(self.ir.load(field_u32(set, header::OWNERS)), 1), |l| {
            let layout = l.values.item_layout(&target.ty);
            let is_there = l.values.has_key(set, layout, item);
            l.ir.jump_if(l.ir.eq(is_there, i64::from(edit == Edit::Insert)), idle);
        });
    }

    fn apply_change(&mut self, target: &Target, change: Change) {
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
            self.world.note_written(layer, target.holder);
            self.add_to_footprint(layer, target.holder);
            let new =
                self.changed_value(&target.ty, change, |l| l.layer_value(layer, target.holder));
            return self.store_logged(
                self.layer_address(layer, target.holder),
                self.xor_with_default(layer, new.word()),
            );
        }
        let layout = self.values.layout_of(&target.ty);
        let is_plain = target.offset().is_some()
            && !self.schema().has_handles(&target.ty)
            && !matches!(target.resource, Resource::Local(_));
        if !is_plain {
            self.log_change(target, &[], move |_| Intent::Overwrite(layout));
        }
        let at = self.resolve(target);
        let new = self.changed_value(&target.ty, change, |l| l.values.load_value(at, width));
        if is_plain {
            let writes: Vec<_> = (0..).map(|index| at.words_on(index)).zip(new.words).collect();
            return self.store_all_logged(&writes);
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

    /// `layer[cells] = values`
    pub(super) fn spread(&mut self, stmt: &Stmt, layer: LayerId, cells: &Expr, values: &Expr) {
        let effects = self.program.effects_of(std::slice::from_ref(stmt));
        let (ty, pass) = (&self.program[layer].ty, Pass::running(&effects, u32::MAX));
        let list = self.stable_source(values, pass);
        let (values, index) = (self.stored_sequence(&list, ty), self.ir.variable(0));
        self.each(cells, pass, &mut |l, cell| {
            let slot = l.world.slot_or_error(&cell, Known::Inside);
            let next = |l: &mut Self, used_up| {
                l.ir.jump_unless(l.ir.lt(index, values.length), used_up);
                l.item_of(&values, index.into())
            };
            let value = l.choose(ty, next, |l| {
                l.layer_constant(layer, l.schema().layers[layer.index()].default_at)
            });
            l.apply_change(
                &Target::cell(layer, slot, ty),
                Change { operator: None, value, ty: ty.clone() },
            );
            l.ir.increase(index, 1);
        });
        self.when(self.ir.lt(index, values.length), |l| {
            l.ir.trap("too_many_values", &[values.length, index.into()], |_, counts| {
                let message = format!("{} values do not fit on {} cells", counts[0], counts[1]);
                Diagnostic::error("too-many-values", message)
                    .help("`take(values, n)` keeps the first n")
            });
        });
    }
}

/// The edit and the items of an assignment such as `xs = xs + [x]` or `xs = [x] + xs`.
fn spelt_out_edit<'e>(place: &Place, value: &'e Expr) -> Option<(Edit, &'e Expr)> {
    let ExprKind::Builtin(operator, operands) = &value.kind else { return None };
    match edit_of(*operator)? {
        edit if place.is_read_by(&operands[0]) => Some((edit, &operands[1])),
        Edit::Append if place.is_read_by(&operands[1]) => Some((Edit::Prepend, &operands[0])),
        _ => None,
    }
}
