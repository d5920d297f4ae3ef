//! The `input` declaration while it is being checked. Its items are typed on demand, in any order,
//! and become steps of set-up in the order in which they were written.

use crate::diagnostic::Span;
use crate::program::{Block, Item, LocalId, Named, Setup, Target};
use crate::syntax::ast;

#[derive(Default)]
pub(in crate::check) struct Inputs<'a> {
    pub items: Vec<InputItem<'a>>,
    /// The names of the fields that have a `generate`.
    pub generated_fields: Vec<&'a str>,
    pub field_sites: Vec<FieldSite<'a>>,
    order: Vec<Entry>,
}

/// A named item that is directly in `input`.
pub(in crate::check) struct InputItem<'a> {
    pub name: &'a ast::Name,
    pub alias: Option<&'a ast::Name>,
    /// For `Kind.field`, the field. `name` is then the kind, or the name of one piece.
    pub field: Option<&'a ast::Name>,
    pub form: &'a ast::Form,
    pub target: Target,
    pub span: Span,
    /// `None` until it has been checked, and for good if it has an error.
    pub typed: Option<Named>,
    /// For `Kind.field`, the statements that hand its values to the pieces.
    pub assignments: Block,
}

/// A place where the input reads a field of a line, to which a `generate` may be attached.
pub(in crate::check) struct FieldSite<'a> {
    /// The index of the item of `input` that it lies in.
    pub item: usize,
    /// What `generate OWNER.field` may call it by: its item or field, its alias, or its record.
    pub owners: [Option<&'a ast::Name>; 3],
    pub local: LocalId,
    /// The earlier fields, which a generator can see. It is empty if the field has no generator.
    pub visible: Vec<(&'a str, LocalId)>,
}

enum Entry {
    /// An index into `Inputs::items`.
    Item(usize),
    Ready(Setup),
}

impl<'a> Inputs<'a> {
    pub fn push_item(&mut self, item: InputItem<'a>) {
        self.order.push(Entry::Item(self.items.len()));
        self.items.push(item);
    }

    /// Adds a step that needs no checking: a literal, a blank line or the end of a line.
    pub fn push_step(&mut self, step: Setup) {
        self.order.push(Entry::Ready(step));
    }

    pub fn into_steps(mut self) -> Vec<Setup> {
        let mut steps = Vec::new();
        for entry in self.order {
            match entry {
                Entry::Item(index) => {
                    let InputItem { typed, assignments, field, .. } = &mut self.items[index];
                    steps.extend(typed.take().map(|named| Setup::Read(Item::Value(named.into()))));
                    steps.extend(field.map(|_| Setup::Fields(std::mem::take(assignments))));
                }
                Entry::Ready(step) => steps.push(step),
            }
        }
        steps
    }
}
