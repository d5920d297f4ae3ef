//! The lines of `input`, and the names that they declare.

use super::forms::Reading;
use super::generators::FieldSite;
use crate::check::declare::{Declared, Entity, GlobalSource};
use crate::check::index::Referent;
use crate::check::{Checker, error};
use crate::diagnostic::Span;
use crate::program::{Item, Named, Setup, Target, Type};
use crate::syntax::ast;

#[derive(Default)]
pub(in crate::check) struct Inputs<'a> {
    pub items: Vec<InputItem<'a>>,
    order: Vec<Entry>,
    /// The fields that some `generate` names.
    pub(super) generated_fields: Vec<&'a str>,
    pub(super) field_sites: Vec<FieldSite<'a>>,
}

/// A named item that is directly in `input`.
pub(in crate::check) struct InputItem<'a> {
    pub name: &'a ast::Name,
    pub(super) alias: Option<&'a ast::Name>,
    pub(super) form: &'a ast::Form,
    target: Target,
    span: Span,
    pub(super) typed: Option<Named>,
}

enum Entry {
    Item(usize),
    Ready(Setup),
}

impl Inputs<'_> {
    pub fn into_steps(mut self) -> Vec<Setup> {
        let steps = self.order.into_iter().filter_map(|entry| match entry {
            Entry::Item(place) => {
                Some(Setup::Read(Item::Value(self.items[place].typed.take()?.into())))
            }
            Entry::Ready(step) => Some(step),
        });
        steps.collect()
    }
}

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_input(&mut self, lines: &'a [ast::InputLine]) {
        for line in lines {
            for item in &line.items {
                let entry = match item {
                    ast::InputItem::Literal(literal) => {
                        Entry::Ready(Setup::Read(Item::Literal(literal.text.clone(), literal.span)))
                    }
                    ast::InputItem::Named { name, alias, form, span } => {
                        let (place, alias) = (self.inputs.items.len(), alias.as_ref());
                        let target = self.declare_item(name, alias, form, line.doc.as_deref());
                        self.declare_within(form, place);
                        self.inputs.items.push(InputItem {
                            name,
                            alias,
                            form,
                            target,
                            span: *span,
                            typed: None,
                        });
                        Entry::Item(place)
                    }
                };
                self.inputs.order.push(entry);
            }
            self.inputs.order.push(Entry::Ready(Setup::EndLine));
        }
    }

    fn declare_item(
        &mut self,
        name: &'a ast::Name,
        alias: Option<&'a ast::Name>,
        form: &ast::Form,
        doc: Option<&'a str>,
    ) -> Target {
        let own_name = match (self.entity(&name.text), &form.kind) {
            (Some(entity @ (Entity::Kind(_) | Entity::Layer(_))), _) => {
                self.note(name.span, Referent::Entity(entity));
                alias
            }
            (Some(Entity::Unreadable), _) => alias,
            (None, ast::FormKind::Grid(_)) => {
                self.missing_layer(name);
                self.names.insert(
                    &name.text,
                    Declared { entity: Entity::Unreadable, span: name.span, doc },
                );
                alias
            }
            _ => alias.or(Some(name)).filter(|name| name.text != "_"),
        };
        let source = GlobalSource::Input(self.inputs.items.len());
        own_name.map_or(Target::Nothing, |name| {
            Target::Global(self.add_global(name, doc, source, Type::Unknown))
        })
    }

    /// Declares the records and the pieces that a form names.
    fn declare_within(&mut self, form: &'a ast::Form, item: usize) {
        match &form.kind {
            ast::FormKind::Record { name, lines } => {
                if let Some(name) = name.as_ref().filter(|name| {
                    !matches!(
                        self.entity(&name.text),
                        Some(Entity::Record(_) | Entity::Kind(_) | Entity::Unreadable)
                    )
                }) {
                    let id = self.add_record(&name.text, Some(item));
                    self.add_name(name, None, Entity::Record(id));
                }
                for field in lines.iter().flat_map(|line| &line.items) {
                    if let ast::InputItem::Named { form, .. } = field {
                        self.declare_within(form, item);
                    }
                }
            }
            ast::FormKind::Lines { of, .. }
            | ast::FormKind::Values { of, .. }
            | ast::FormKind::Rest(of)
            | ast::FormKind::Packed(of) => {
                self.declare_within(of, item);
            }
            ast::FormKind::Grid(grid) => {
                for (place, placing) in grid.placings.iter().enumerate() {
                    let Some(alias) = &placing.alias else { continue };
                    // Several codes may place the one piece, each facing its own way.
                    let is_same = |other: &ast::Placing| {
                        other.kind.text == placing.kind.text
                            && other.alias.as_ref().is_some_and(|other| other.text == alias.text)
                    };
                    if !grid.placings[..place].iter().any(is_same) {
                        self.add_global(alias, None, GlobalSource::Input(item), Type::Unknown);
                    }
                }
            }
            _ => {}
        }
    }

    pub(in crate::check) fn define_input_item(&mut self, place: usize) {
        let InputItem { name, alias, form, target, span, .. } = self.inputs.items[place];
        let mut reading = Reading { item: place, owner: name, alias, kind: None, packed: false };
        let form = match (self.entity(&name.text), &form.kind, alias) {
            (Some(Entity::Unreadable), ..) => None,
            (Some(Entity::Kind(kind)), ..) => {
                reading.kind = Some(kind);
                self.form(form, reading)
            }
            (.., Some(_)) => {
                self.unknown_kind(name);
                None
            }
            (Some(Entity::Layer(layer)), ast::FormKind::Grid(grid), _) => {
                self.grid(layer, grid, reading, form.span)
            }
            (Some(Entity::Layer(_)), ..) => {
                let help =
                    "write `grid`, or `packed grid` if there are no spaces between the cells";
                self.report(
                    error(
                        "bad-form",
                        form.span,
                        format!("`{}` is a layer, so it is read as a grid", name.text),
                    )
                    .help(help),
                );
                None
            }
            _ => self.form(form, reading),
        };
        let Some(form) = form else { return };
        if let Target::Global(id) = target {
            self.program.globals[id.index()].ty = form.ty.clone();
        }
        self.inputs.items[place].typed =
            Some(Named { name: name.text.clone(), target, form, generator: None, span });
    }
}
