//! Values in registers and in memory.

mod best;
mod collections;
mod compare;
mod tables;
mod variables;

use super::Builder;
use super::val::Val;
use crate::ir::{Address, Structured, WORD_SIZE, Word};
use crate::program::{KindId, LayerId, Type};
use crate::runtime::pieces::intent;
use crate::runtime::schema::{Cause, LayoutId, Schema, WordKind};
use crate::runtime::together::{Assignment, AssignmentId};
use crate::runtime::{Addr, Runtime};
pub(in crate::lower) use best::{Best, Order};
pub(in crate::lower) use collections::{Growing, edit_of};
pub(in crate::lower) use variables::Binding;

/// Emits code on flattened values.
///
/// It owns the [`Schema`] until lowering ends, and adds to it the layouts, constants and static
/// words that the code turns out to need.
pub(in crate::lower) struct ValueEmitter<'p> {
    ir: &'p Builder,
    schema: Schema,
    retained: u32,
}

impl Structured for ValueEmitter<'_> {
    type Host = Runtime;

    fn ir(&self) -> &Builder {
        self.ir
    }
}

impl<'p> ValueEmitter<'p> {
    pub fn new(ir: &'p Builder, schema: Schema) -> Self {
        Self { ir, schema, retained: 0 }
    }

    pub fn schema(&self) -> &Schema {
        &self.schema
    }

    pub fn into_schema(self) -> Schema {
        self.schema
    }

    /// How many words a value of the type takes.
    pub fn width(&self, ty: &Type) -> usize {
        self.schema.width(ty)
    }

    pub fn word_kinds(&self, ty: &Type) -> Vec<WordKind> {
        self.schema.words(ty)
    }

    /// The layout of one value of the type.
    pub fn layout_of(&mut self, ty: &Type) -> LayoutId {
        self.schema.layout_of(ty)
    }

    /// The layout of a value whose words are of these kinds.
    pub fn layout_of_words(&mut self, kinds: Vec<WordKind>) -> LayoutId {
        self.schema.layout(kinds, 0)
    }

    /// The layout of one item of a collection of this type.
    pub fn item_layout(&mut self, collection: &Type) -> LayoutId {
        self.schema.item_layout(collection)
    }

    pub fn layout_width(&self, layout: LayoutId) -> usize {
        self.schema.layouts[layout.0 as usize].words.len()
    }

    /// Sets words aside at a fixed address.
    pub fn reserve_static(&mut self, words: usize) -> Addr {
        self.schema.reserve(words)
    }

    /// Has the runtime make the copy of a layer to which a `together` writes.
    pub fn reserve_shadow(&mut self, layer: LayerId) {
        self.schema.layers[layer.index()].shadowed = true;
    }

    pub fn add_assignment(&mut self, assignment: Assignment) -> AssignmentId {
        self.schema.assignments.push(assignment);
        AssignmentId(self.schema.assignments.len() as u32 - 1)
    }

    /// Makes room in the records of a kind for the moves that a `together` puts off.
    pub fn reserve_intent(&mut self, kind: KindId) {
        let info = &mut self.schema.kinds[kind.index()];
        info.size = info.intent_start as usize + intent::SIZE;
    }

    /// Gives the number by which a failure or the tag of a `none` names its cause. It is never 0.
    pub fn number_cause(&mut self, cause: Cause) -> Word {
        self.schema.causes.push(cause);
        Word::Const(self.schema.causes.len() as i64)
    }

    pub fn zero(&self, ty: &Type) -> Val {
        Val::from_words(self.schema.zero(ty))
    }

    /// A `none` of the optional type `ty`. Its tag numbers its cause.
    pub fn none(&self, ty: &Type, tag: Word) -> Val {
        Val::from_words(
            std::iter::once(tag)
                .chain(std::iter::repeat_n(Word::Const(0), self.schema.width(ty) - 1)),
        )
    }

    /// The type of a member of a tuple or a record, and how many words come before it.
    pub fn member_place(&self, ty: &Type, index: usize) -> (Type, usize) {
        let mut members = self.schema.members(ty);
        let start = members[..index].iter().map(|member| self.schema.width(member)).sum();
        (members.swap_remove(index), start)
    }

    pub fn member(&self, ty: &Type, value: &Val, index: usize) -> (Type, Val) {
        let (member, start) = self.member_place(ty, index);
        let part = value.part(start, self.schema.width(&member));
        (member, part)
    }

    pub fn load_value(&self, at: Address, width: usize) -> Val {
        let words = (0..width).map(|word| self.ir.load(at.words_on(word)));
        Val::from_words(words).borrowed(true)
    }

    /// Loads a value that does not change once the set-up has written it.
    pub fn frozen_value(&self, at: Addr, width: usize) -> Val {
        Val::from_words((0..width as i64).map(|word| self.ir.frozen(at + word * WORD_SIZE)))
    }

    /// Writes a value over another, whose collections are released. The journal is not told.
    pub fn store_value(&mut self, at: Address, layout: LayoutId, value: &Val) {
        if self.schema.layouts[layout.0 as usize].has_handles {
            let args = [&[self.ir.address_of(at)], &value.words[..]].concat();
            self.ir.call_variadic("overwrite", &args, move |rt, words| {
                rt.heap.overwrite(words[0], layout, &words[1..]);
                Ok(())
            });
            return;
        }
        for (index, word) in value.words.iter().enumerate() {
            self.ir.store(at.words_on(index), *word);
        }
    }

    /// How many values have been retained so far.
    pub fn retained(&self) -> u32 {
        self.retained
    }

    /// Makes the pool of temporaries an owner of a borrowed value's collections, so that no
    /// assignment can free them, or change them in place, while the value is in use.
    pub fn retain(&mut self, ty: &Type, value: Val) -> Val {
        if value.borrowed && self.schema.has_handles(ty) {
            self.retained += 1;
            for (kind, word) in self.schema.words(ty).into_iter().zip(&value.words) {
                if kind == WordKind::Handle {
                    self.ir.call_allocating("add_temporary", [*word], |rt, [object]| {
                        rt.heap.add_temporary(object)
                    });
                }
            }
        }
        value.borrowed(false)
    }
}
