//! Lines of named fields in the input, which make a record or place a piece.

use super::forms::FormContext;
use crate::check::Checker;
use crate::check::messages::{declared_twice, error, listing};
use crate::check::state::{Entity, FieldDecl, FieldSite, Referent, UNNAMED_RECORD};
use crate::diagnostic::Span;
use crate::limits::MAX_TYPE_WIDTH;
use crate::program::{
    Build, Expr, ExprKind, Form, FormKind, Item, KindId, LocalId, Named, Placement, RecordId,
    Target, Type,
};
use crate::syntax::ast;

/// A field that has been read, and the expression for its value.
pub(super) type Given<'a> = (&'a ast::Name, Expr);

impl<'a> Checker<'a> {
    pub(super) fn record(
        &mut self,
        name: Option<&'a ast::Name>,
        source: &'a [ast::InputLine],
        context: FormContext<'a>,
        span: Span,
    ) -> Option<Form> {
        if source.is_empty() {
            self.report(
                error("bad-form", span, "these braces read nothing")
                    .help("name what each line holds, as in `{ at: cell, size: int }`"),
            );
            return None;
        }
        let mut given = Vec::new();
        let lines: Vec<Vec<_>> = self.scoped(span, |checker| {
            let lines = source.iter().map(|line| {
                line.items
                    .iter()
                    .map(|item| checker.field(item, name, context, &mut given))
                    .collect()
            });
            lines.collect()
        });
        let lines =
            lines.into_iter().map(|line| line.into_iter().collect()).collect::<Option<_>>()?;
        let entity = name.and_then(|name| self.names.entity(&name.text));
        name.zip(entity)
            .into_iter()
            .for_each(|(name, entity)| self.mentions.add(name.span, Referent::Entity(entity)));
        let site = name.unwrap_or(context.owner);
        let (build, ty) = match (context.kind, entity) {
            (Some(kind), _) | (None, Some(Entity::Kind(kind))) => {
                (self.read_piece(kind, site, given, context)?, Type::Piece(Some(kind)))
            }
            (None, Some(Entity::Record(id))) => {
                (self.read_record(id, site, given, span), Type::Record(id))
            }
            (None, Some(_)) => return None,
            (None, None) => {
                let id = self.add_record(&format!("{UNNAMED_RECORD}{}", site.text), context.item);
                (self.read_record(id, site, given, span), Type::Record(id))
            }
        };
        Some(Form {
            kind: FormKind::Record { lines, build },
            packed: false,
            distinct: false,
            ty,
            span,
        })
    }

    pub(super) fn field(
        &mut self,
        source: &'a ast::InputItem,
        record: Option<&'a ast::Name>,
        context: FormContext<'a>,
        given: &mut Vec<Given<'a>>,
    ) -> Option<Item> {
        let (name, alias, form, span) = match source {
            ast::InputItem::Literal(literal) => {
                return Some(Item::Literal(literal.text.clone(), literal.span));
            }
            ast::InputItem::Field { owner, field, .. } => {
                let message =
                    "a field of pieces that are placed already is read directly in `input`";
                let help = format!("in the piece's own braces, write `{}` alone", field.text);
                self.report(error("misplaced", owner.span.to(field.span), message).help(help));
                return None;
            }
            ast::InputItem::BlankLine(span) => return Some(Item::BlankLine(*span)),
            ast::InputItem::Named { name, alias, form, span } => (name, alias, form, *span),
        };
        if let Some(alias) = alias {
            self.report(error(
                "misplaced",
                alias.span,
                "only a piece that is directly in `input` can be named with `as`",
            ));
        }
        if given.len() == MAX_TYPE_WIDTH {
            self.report(error(
                "limit",
                name.span,
                format!("there can be at most {MAX_TYPE_WIDTH} fields"),
            ));
            return None;
        }
        if let Some((first, _)) = given.iter().find(|(first, _)| first.text == name.text) {
            self.report(declared_twice(name, first.span));
            return None;
        }
        let form = self.form(form, FormContext { owner: name, alias: None, kind: None, ..context });
        let visible = self
            .inputs
            .generated_fields
            .contains(&name.text.as_str())
            .then(|| self.scope.locals().to_vec());
        let local =
            self.bind(name, form.as_ref().map_or(Type::Unknown, |form| form.ty.clone()), false);
        let owners = [Some(context.owner), context.alias, record];
        let visible = visible.unwrap_or_default();
        self.inputs.field_sites.extend(context.item.map(|item| FieldSite {
            item,
            owners,
            local,
            visible,
        }));
        if name.text != "_" {
            given.push((name, self.read_local(local, name.span)));
        }
        Some(Item::Value(
            Named {
                name: name.text.clone(),
                target: Target::Local(local),
                form: form?,
                generator: None,
                span,
            }
            .into(),
        ))
    }

    /// Builds a record from the fields that were read. If this form is what declares the record,
    /// they become its fields.
    fn read_record(
        &mut self,
        id: RecordId,
        site: &ast::Name,
        given: Vec<Given<'a>>,
        span: Span,
    ) -> Build {
        let is_declaration = self.names.declared_at(site) == Some(Entity::Record(id))
            || self.names.entity(&site.text) != Some(Entity::Record(id));
        let members = if is_declaration {
            let decls = given.iter().map(|(name, value)| FieldDecl {
                name,
                ty: value.ty.clone(),
                default: None,
                doc: None,
            });
            self.set_record_fields(id, decls.collect());
            if !self.is_within_limits(&Type::Record(id), span) {
                self.program.records[id.index()].fields.clear();
            }
            given.into_iter().map(|(_, value)| value).collect()
        } else {
            self.record_fields(id, site.span);
            self.field_values(Entity::Record(id), site, given, "read `FIELD` here")
        };
        Build::Value(Expr::new(ExprKind::Compound(members), Type::Record(id), span))
    }

    /// Places a piece by the fields `at` (or its coordinates, or `cells`), `facing` and `number`.
    fn read_piece(
        &mut self,
        kind: KindId,
        site: &ast::Name,
        mut given: Vec<Given<'a>>,
        context: FormContext<'a>,
    ) -> Option<Build> {
        let own = self.sources.kinds[kind.index()].clone();
        let is_given = |name: &&str| given.iter().any(|(given, _)| given.text == *name);
        let ways = self.coordinate_items();
        let coordinates = ways.into_iter().find(|(names, _)| names.iter().all(is_given));
        let mut take = |name: &str| {
            let position = given.iter().position(|(given, _)| given.text == name)?;
            let is_field = own.iter().any(|decl| decl.name.text == name);
            Some(if is_field { given[position].1.clone() } else { given.remove(position).1 })
        };
        let (facing, number) = (take("facing"), take("number"));
        let at = match take("at").or_else(|| take("cells")) {
            Some(at) => at,
            None if let Some((names, make)) = coordinates => {
                self.cell_of_items(make, names.iter().filter_map(|name| take(name)).collect())
            }
            None => {
                let message =
                    format!("this does not say where a `{}` stands", self.program[kind].name);
                let [cell, point] = ways.map(|(names, _)| listing(names, "and"));
                let help = format!("read `at: cell`, or numbers named {cell}, or {point}");
                self.report(error("missing-field", site.span, message).help(help));
                return None;
            }
        };
        let at = match (self.lies_along(kind), &at.ty) {
            (true, Type::Cell) => at.singleton_list(),
            (true, _) => self.coerce(at, &Type::list(Type::Cell)),
            (false, _) => self.coerce(at, &Type::Cell),
        };
        let facing = facing.map(|facing| self.coerce(facing, &Type::Dir));
        let number = number.and_then(|number| match self.coerce(number, &Type::Int).kind {
            ExprKind::Local(local) => Some(local),
            _ => None,
        });
        self.add_placeholders(kind, &at, &mut given, context);
        let fields = self.field_values(Entity::Kind(kind), site, given, "read `FIELD` here");
        Some(Build::Piece(Placement { kind, at, facing, fields }.into(), number))
    }

    /// Checks `Kind: cell`, which is short for `Kind: { at: cell }`.
    pub(super) fn piece_at(&mut self, kind: KindId, cell: Form, context: FormContext<'a>) -> Form {
        let (span, name) = (cell.span, ast::Name { text: "at".into(), span: cell.span });
        let local = self.new_local(&name, Type::Cell, false);
        let owners = [Some(context.owner), context.alias, None];
        let site = |item| FieldSite { item, owners, local, visible: Vec::new() };
        self.inputs.field_sites.extend(context.item.map(site));
        let remedy = "read it too, as in `{ at: cell, FIELD: int }`";
        let placement = self.placement_on(kind, local, Vec::new(), context, remedy);
        let at = Named {
            name: name.text,
            target: Target::Local(local),
            form: cell,
            generator: None,
            span,
        };
        let kind_of_form = FormKind::Record {
            lines: vec![vec![Item::Value(at.into())]],
            build: Build::Piece(placement.into(), None),
        };
        Form {
            kind: kind_of_form,
            packed: false,
            distinct: false,
            ty: Type::Piece(Some(kind)),
            span,
        }
    }

    /// Places a piece on the cell that a local holds. `remedy` is as for [`Self::field_values`].
    pub(super) fn placement_on(
        &mut self,
        kind: KindId,
        cell: LocalId,
        mut given: Vec<Given<'a>>,
        context: FormContext<'a>,
        remedy: &str,
    ) -> Placement {
        let cell = self.read_local(cell, context.owner.span);
        let at = if self.lies_along(kind) { cell.singleton_list() } else { cell };
        self.add_placeholders(kind, &at, &mut given, context);
        let fields = self.field_values(Entity::Kind(kind), context.owner, given, remedy);
        Placement { kind, at, facing: None, fields }
    }
}
