//! The forms in which values are written in the input.

use crate::builtins::Builtin;
use crate::check::Checker;
use crate::check::advice::Expected;
use crate::check::messages::error;
use crate::check::state::{Entity, Referent};
use crate::check::types::item_of;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_ORIGIN;
use crate::program::{
    Code, Codes, Count, Expr, ExprKind, Form, FormKind, KindId, Layout, TilesId, Type,
};
use crate::syntax::ast;

/// Where in the input a form stands.
#[derive(Clone, Copy)]
pub(super) struct FormContext<'a> {
    /// The index of the item of `input` that it lies in. There is none in an `answer`.
    pub item: Option<usize>,
    /// The name of the nearest item or field that it lies in.
    pub owner: &'a ast::Name,
    pub alias: Option<&'a ast::Name>,
    /// The kind of the pieces that it must give, if its item is named after one.
    pub kind: Option<KindId>,
    pub packed: bool,
    pub is_in_list: bool,
}

impl<'a> FormContext<'a> {
    /// That of an item which stands directly in an `answer`.
    pub fn of_answer(owner: &'a ast::Name) -> Self {
        Self { item: None, owner, alias: None, kind: None, packed: false, is_in_list: false }
    }
}

impl<'a> Checker<'a> {
    /// Checks any form but a grid. `None` means that an error has been reported.
    pub(super) fn form(&mut self, source: &'a ast::Form, context: FormContext<'a>) -> Option<Form> {
        let span = source.span;
        let form = match (&source.kind, context.kind) {
            (ast::FormKind::Packed(inner), _) => {
                return self.form(inner, FormContext { packed: true, ..context });
            }
            (ast::FormKind::Distinct { word, of }, _) => self.distinct_form(word, of, context),
            (ast::FormKind::Lines { count, of }, _) => {
                self.many(count.as_deref(), Layout::Lines, of, context, span)
            }
            (ast::FormKind::Values { count, of, separator }, _) => {
                let layout = Layout::Values(
                    separator
                        .as_ref()
                        .map(|literal| literal.text.to_owned())
                        .filter(|text| !text.trim().is_empty() || is_record(of)),
                );
                self.many(count.as_deref(), layout, of, context, span)
            }
            (ast::FormKind::Rest(of), _) => self.rest(of, context, span),
            (ast::FormKind::Record { name, lines }, _) => {
                self.record(name.as_ref(), lines, context, span)
            }
            (_, Some(kind)) if self.as_cell_form(source).is_some() => {
                let cell = self.form(source, FormContext { kind: None, ..context })?;
                Some(self.piece_at(kind, cell, context))
            }
            (_, Some(_)) => {
                let name = &context.owner.text;
                let help = format!(
                    "say where each stands: `{name}: N lines {{ at: cell }}`, or `{name} as NAME: {{ at: cell }}` for one"
                );
                self.report(
                    error(
                        "bad-form",
                        span,
                        format!("`{name}` is a kind of piece, and this does not give one"),
                    )
                    .help(help),
                );
                None
            }
            (_, None) => (self.single(source, &Type::Unknown, context.packed))
                .inspect(|form| self.check_packed_codes(form, None)),
        };
        form.filter(|form| !form.ty.has_hole() && self.is_within_limits(&form.ty, span))
    }

    /// Checks a form that is one word or one character, or the rest of a line.
    pub(super) fn single(
        &mut self,
        source: &'a ast::Form,
        hint: &Type,
        packed: bool,
    ) -> Option<Form> {
        let span = source.span;
        let (kind, ty) = match &source.kind {
            ast::FormKind::Packed(inner) => return self.single(inner, hint, true),
            ast::FormKind::Distinct { word, of } => {
                let form = self.single(of, hint, packed)?;
                return Some(self.after_distinct(word, of, form));
            }
            ast::FormKind::Int => (FormKind::Int(None), Type::Int),
            ast::FormKind::Range { low, high, inclusive } => {
                self.limits(low, high, *inclusive, span)?
            }
            _ if let Some(cell) = self.as_cell_form(source) => {
                (self.cell_form(cell, span), Type::Cell)
            }
            ast::FormKind::Codes(codes) => {
                let (codes, values) = self.codes(codes, hint)?;
                let ty = item_of(&values.ty);
                (FormKind::Codes { codes, values }, ty)
            }
            ast::FormKind::Word => (FormKind::Word, Type::Text),
            ast::FormKind::Char => (FormKind::Char, Type::Text),
            ast::FormKind::Text => (FormKind::Text, Type::Text),
            ast::FormKind::Named(name) => self.named_form(name)?,
            ast::FormKind::Grid(_) => {
                let help = "a grid fills a layer, and stands directly in `input`; read other tables as `N lines of values of int`";
                self.report(error("bad-form", span, "a grid cannot be read here").help(help));
                return None;
            }
            _ => {
                self.report(error(
                    "bad-form",
                    span,
                    "a cell of a grid holds one number, code or character",
                ));
                return None;
            }
        };
        if packed && matches!(kind, FormKind::Word | FormKind::Text) {
            self.report(
                error("bad-form", span, "a packed value is one character").help("write `char`"),
            );
        }
        Some(Form { kind, packed, distinct: false, ty, span })
    }

    /// Checks a form that is a range, of numbers or of characters.
    pub(super) fn limits(
        &mut self,
        low: &'a ast::Expr,
        high: &'a ast::Expr,
        inclusive: bool,
        span: Span,
    ) -> Option<(FormKind, Type)> {
        let range = self.range(low, high, inclusive, span);
        let (kind, ty, is_empty) = match range.kind {
            ExprKind::Range(low, high, _) => {
                let (end, one) = (high.span, Expr::int(1, high.span));
                let high = if inclusive {
                    *high
                } else {
                    Expr::builtin(Builtin::Subtract, vec![*high, one], Type::Int, end)
                };
                let is_empty = self
                    .fold_int(&low)
                    .zip(self.fold_int(&high))
                    .is_some_and(|(low, high)| low > high);
                (FormKind::Int(Some((*low, high))), Type::Int, is_empty)
            }
            ExprKind::Collection(ref characters) => {
                let (codes, is_empty) =
                    (Codes::Listed(own_codes(characters)), characters.is_empty());
                (FormKind::Codes { codes, values: range }, Type::Text, is_empty)
            }
            _ => return None,
        };
        if is_empty {
            self.report(
                error("bad-range", span, "this range is empty").help("write the least value first"),
            );
        }
        Some((kind, ty))
    }

    fn named_form(&mut self, name: &'a ast::Name) -> Option<(FormKind, Type)> {
        let entity = self.names.entity(&name.text);
        entity
            .into_iter()
            .for_each(|entity| self.mentions.add(name.span, Referent::Entity(entity)));
        match entity {
            Some(Entity::Tiles(id)) => return self.tile_form(id, name.span),
            Some(Entity::Kind(id)) => return Some((FormKind::PieceNumber, Type::Piece(Some(id)))),
            Some(Entity::Unreadable) => {}
            _ => self.report_unknown(name, Expected::Form),
        }
        None
    }

    pub(super) fn tile_form(&mut self, id: TilesId, span: Span) -> Option<(FormKind, Type)> {
        if self.sources.tiles[id.index()].tiles.iter().all(|tile| tile.code.is_none()) {
            let message =
                format!("no tile of `{}` has a code to read it by", self.program[id].name);
            self.report(
                error("bad-form", span, message)
                    .help("say how each is written, as in `Open = 0` or `Open = '.'`"),
            );
        }
        Some((FormKind::Tile(id), Type::Tile(id)))
    }

    /// Checks a `codes`, and gives the codes and a list with the value of each.
    pub(super) fn codes(&mut self, source: &'a ast::Codes, hint: &Type) -> Option<(Codes, Expr)> {
        let (codes, values) = match source {
            ast::Codes::List { values, from } => {
                let values = self.value(values, &Type::list(hint.clone()));
                if matches!(values.ty, Type::Map(..)) {
                    let message = "the codes are numbers that count through this map's entries";
                    let help =
                        "for its keys to be the codes, write it out here: `codes { 'L': left }`";
                    let warning = Diagnostic::warning("codes-of-a-map", message);
                    self.report(warning.at(values.span, "").help(help));
                }
                let first = from.as_ref().map_or(Some(0), |first| {
                    self.constant_int(first, "the first code", -MAX_ORIGIN..=MAX_ORIGIN)
                });
                (Codes::From(first?), self.listed(values))
            }
            ast::Codes::Map(entries) => {
                let mut seen = foldhash::HashMap::default();
                let codes: Vec<_> =
                    entries.iter().map(|(code, _)| self.new_code(code, &mut seen)).collect();
                let values = self.values_of_one_type(entries.iter().map(|(_, value)| value), hint);
                let span =
                    values.iter().map(|value| value.span).reduce(Span::to).unwrap_or_default();
                (
                    Codes::Listed(codes.into_iter().collect::<Option<_>>()?),
                    self.collection(values, Type::list, span),
                )
            }
        };
        if matches!(&values.kind, ExprKind::Collection(items) if items.is_empty()) {
            self.report(error("bad-code", values.span, "`codes` needs at least one code"));
            return None;
        }
        (!values.is_unknown()).then_some((codes, values))
    }

    /// Checks a code that must differ from those `seen`, and adds it to them.
    pub(super) fn new_code(
        &mut self,
        source: &'a ast::Expr,
        seen: &mut foldhash::HashMap<Code, Span>,
    ) -> Option<Code> {
        let code = self.code(source)?;
        if let Some(first) = seen.insert(code.clone(), source.span) {
            self.report(
                error("duplicate", source.span, "a code can have only one meaning")
                    .at(first, "it has one here"),
            );
        }
        Some(code)
    }

    /// Checks a form that repeats, as `N lines of` or `values of` does.
    fn many(
        &mut self,
        count: Option<&'a ast::Expr>,
        layout: Layout,
        of: &'a ast::Form,
        context: FormContext<'a>,
        span: Span,
    ) -> Option<Form> {
        let is_distinct = count.is_some_and(|count| self.is_distinct_keyword(count));
        let count = (count.filter(|_| !is_distinct))
            .map_or(Count::Open, |count| Count::Exactly(self.expect(count, &Type::Int)));
        let mut item = self.list_item(of, context)?;
        item.distinct |= is_distinct;
        self.refuse_too_few_values(&count, &item, span);
        Some(item.repeated(count, layout, span))
    }

    fn list_item(&mut self, of: &'a ast::Form, context: FormContext<'a>) -> Option<Form> {
        self.warn_of_record_named_distinct(of);
        self.form(of, FormContext { is_in_list: true, ..context })
    }

    fn rest(&mut self, of: &'a ast::Form, context: FormContext<'a>, span: Span) -> Option<Form> {
        let mut item = self.list_item(of, context)?;
        let layout = match &mut item.kind {
            FormKind::Many { count: count @ Count::Open, .. } => {
                *count = Count::Rest;
                return Some(Form { span, ..item });
            }
            FormKind::Many { .. } | FormKind::Record { .. } | FormKind::Text => Layout::Lines,
            _ => Layout::Values(None),
        };
        Some(item.repeated(Count::Rest, layout, span))
    }
}

/// Only records are made to touch by `separated by ""`, or kept apart by `separated by " "`. For
/// single values, `packed` decides that.
fn is_record(form: &ast::Form) -> bool {
    match &form.kind {
        ast::FormKind::Packed(of) | ast::FormKind::Distinct { of, .. } => is_record(of),
        kind => matches!(kind, ast::FormKind::Record { .. }),
    }
}

impl Form {
    /// A list of this form.
    pub(super) fn repeated(self, count: Count, layout: Layout, span: Span) -> Self {
        let ty = Type::list(self.ty.clone());
        let kind = FormKind::Many { count, layout, item: self.into() };
        Self { kind, packed: false, distinct: false, ty, span }
    }
}

/// The codes of characters that stand for themselves.
pub(super) fn own_codes(characters: &[Expr]) -> Vec<Code> {
    let codes = characters.iter().filter_map(|character| match &character.kind {
        ExprKind::Text(text) => Some(Code::Text(text.clone())),
        _ => None,
    });
    codes.collect()
}
