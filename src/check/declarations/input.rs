//! The lines of `input`, and the names that they declare.

use super::forms::FormContext;
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, GlobalSource, InputItem, Referent};

use crate::program::{Item, Named, Setup, Target, Type};
use crate::syntax::ast;

impl<'a> Checker<'a> {
    pub(in crate::check) fn declare_input(&mut self, lines: &'a [ast::InputLine]) {
        for line in lines {
            for item in &line.items {
                match item {
                    ast::InputItem::Literal(literal) => {
                        self.inputs.push_step(Setup::Read(Item::Literal(
                            literal.text.clone(),
                            literal.span,
                        )));
                    }
                    ast::InputItem::Field { owner, field, form, span } => {
                        self.declare_within(form, self.inputs.items.len());
                        self.declare_later_field(owner, field, form, *span);
                    }
                    ast::InputItem::BlankLine(span) => {
                        self.inputs.push_step(Setup::Read(Item::BlankLine(*span)));
                    }
                    ast::InputItem::Named { name, alias, form, span } => {
                        let (alias, span) = (alias.as_ref(), *span);
                        let target = self.declare_item(name, alias, form, line.doc.as_deref());
                        self.declare_within(form, self.inputs.items.len());
                        self.inputs.push_item(InputItem {
                            name,
                            alias,
                            form,
                            target,
                            span,
                            field: None,
                            typed: None,
                            assignments: Vec::new(),
                        });
                    }
                }
            }
            self.inputs.push_step(Setup::EndLine);
        }
    }

    /// Declares the global that an item is read into, if any. An item that fills a layer or places
    /// pieces has one only through its alias.
    fn declare_item(
        &mut self,
        name: &'a ast::Name,
        alias: Option<&'a ast::Name>,
        form: &ast::Form,
        doc: Option<&'a str>,
    ) -> Target {
        let own_name = match (self.names.entity(&name.text), &form.kind) {
            (Some(entity @ (Entity::Kind(_) | Entity::Layer(_))), _) => {
                self.mentions.add(name.span, Referent::Entity(entity));
                alias
            }
            (Some(Entity::Unreadable), _) => alias,
            (None, ast::FormKind::Grid(_)) => {
                self.report_unknown(name, Expected::GridLayer);
                self.names.declare(name, doc, Entity::Unreadable);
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
                        self.names.entity(&name.text),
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
            | ast::FormKind::Distinct { of, .. }
            | ast::FormKind::Packed(of) => {
                self.declare_within(of, item);
            }
            ast::FormKind::Grid(grid) => {
                for (position, placing) in grid.placings.iter().enumerate() {
                    let Some(alias) = &placing.alias else { continue };
                    // Several codes may place the one piece, each facing its own way.
                    let is_same = |other: &ast::Placing| {
                        other.kind.text == placing.kind.text
                            && other.alias.as_ref().is_some_and(|other| other.text == alias.text)
                    };
                    if !grid.placings[..position].iter().any(is_same) {
                        self.add_global(alias, None, GlobalSource::Input(item), Type::Unknown);
                    }
                }
            }
            _ => {}
        }
    }

    pub(in crate::check) fn define_input_item(&mut self, position: usize) {
        let InputItem { name, alias, field, form, target, span, .. } = self.inputs.items[position];
        if let Some(field) = field {
            return self.define_later_field(position, field);
        }
        let mut context = FormContext {
            item: Some(position),
            owner: name,
            alias,
            kind: None,
            packed: false,
            is_in_list: false,
        };
        let form = match (self.names.entity(&name.text), &form.kind, alias) {
            (Some(Entity::Unreadable), ..) => None,
            (Some(Entity::Kind(kind)), ..) => {
                context.kind = Some(kind);
                self.form(form, context)
            }
            (.., Some(_)) => {
                self.report_unknown(name, Expected::Kind);
                None
            }
            (Some(Entity::Layer(layer)), ast::FormKind::Grid(grid), _) => {
                self.grid(layer, grid, context, form.span)
            }
            (Some(Entity::Layer(_)), ..) => {
                let help = match form.kind {
                    ast::FormKind::Distinct { .. } => "write `grid of distinct 1..9`",
                    _ => "write `grid`, or `packed grid` if there are no spaces between the cells",
                };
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
            _ => self.form(form, context),
        };
        let Some(form) = form else { return };
        if let Target::Global(id) = target {
            self.program.globals[id.index()].ty = form.ty.clone();
        }
        self.inputs.items[position].typed =
            Some(Named { name: name.text.clone(), target, form, generator: None, span });
    }
}
