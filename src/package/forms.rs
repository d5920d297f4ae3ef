//! Describes the lines of an `input` declaration in a statement's words.

use super::latex::{code, prose};
use crate::diagnostic::Span;
use crate::program::{Code, Program, Tiles, Type, Variant};
use crate::syntax::ast::{Codes, Expr, Form, FormKind, Grid, InputItem, InputLine};

pub(super) struct Describer<'a> {
    pub source: &'a str,
    pub program: &'a Program,
}

impl Describer<'_> {
    /// A sentence for one declared line, and its doc comment.
    pub fn line(&self, line: &InputLine) -> String {
        let takes_lines = |item: &InputItem| match item {
            InputItem::Named { form, .. } | InputItem::Field { form, .. } => takes_lines(form),
            InputItem::Literal(_) => false,
            InputItem::BlankLine(_) => true,
        };
        let start = if line.items.iter().all(takes_lines) { "Then" } else { "A line has" };
        let verb = if start == "Then" { " comes" } else { "" };
        let doc = line.doc.as_deref().map(|doc| format!(" {}", prose(doc))).unwrap_or_default();
        format!("{start}{verb} {}.{doc}", self.items(&line.items))
    }

    fn items(&self, items: &[InputItem]) -> String {
        let each = items.iter().map(|item| match item {
            InputItem::Named { name, form, .. } | InputItem::Field { field: name, form, .. } => {
                format!("{} ({})", code(&name.text), self.form(form, &name.text))
            }
            InputItem::Literal(literal) => format!("the text {}", code(&literal.text)),
            InputItem::BlankLine(_) => "a blank line".into(),
        });
        listing(each.collect())
    }

    /// `name` is that of the item which it is or lies in.
    pub fn form(&self, form: &Form, name: &str) -> String {
        let count = |count: &Option<Box<Expr>>| {
            count.as_ref().map_or("some".into(), |it| self.written(it.span))
        };
        match &form.kind {
            FormKind::Int => "an integer".into(),
            FormKind::Range { low, high, inclusive } => {
                if &self.source[high.span.range()] == "forever" {
                    return format!("at least {}", self.written(low.span));
                }
                let to = if *inclusive { "to" } else { "to just below" };
                format!("from {} {to} {}", self.written(low.span), self.written(high.span))
            }
            FormKind::Cell(cell) => {
                let first = self.program.world.as_ref().map_or(0, |world| world.origin);
                let axes = if cell.is_point { "x and y" } else { "a row and a column" };
                format!("{axes}, counted from {first}")
            }
            FormKind::Codes(Codes::Map(codes)) => {
                let meaning = |(key, value): &(Expr, Expr)| {
                    format!("{} for {}", self.unquoted(key.span), self.written(value.span))
                };
                listing(codes.iter().map(meaning).collect())
            }
            FormKind::Codes(Codes::List { values, from }) => {
                let first = from.as_ref().map_or("0".into(), |from| self.written(from.span));
                format!("a number from {first} on, for {} in turn", self.written(values.span))
            }
            FormKind::Word => "a word".into(),
            FormKind::Char => "a character".into(),
            FormKind::Text => "text, to the end of the line".into(),
            FormKind::Named(kind) => {
                match self.program.tiles.iter().find(|it| it.name == kind.text) {
                    Some(tiles) => listing(meanings(tiles)),
                    None => format!("a {}", code(&kind.text)),
                }
            }
            FormKind::Record { lines, .. } => {
                let lines: Vec<_> = lines.iter().map(|line| self.items(&line.items)).collect();
                lines.join(", and on the next line ")
            }
            FormKind::Lines { count: lines, of } => {
                format!("{} lines, each with {}", count(lines), self.form(of, name))
            }
            FormKind::Values { count: values, of, separator } => {
                let separator =
                    separator.as_ref().map(|it| format!(" parted by {}", code(&it.text)));
                format!(
                    "{} values{}, each {}",
                    count(values),
                    separator.unwrap_or_default(),
                    self.form(of, name)
                )
            }
            FormKind::Rest(of) => format!("to the end of the input: {}", self.form(of, name)),
            FormKind::Packed(of) => format!("{}, with no spaces", self.form(of, name)),
            FormKind::Distinct { of, .. } => format!("{}, no two the same", self.form(of, name)),
            FormKind::Grid(grid) => self.grid(grid, name),
        }
    }

    fn grid(&self, grid: &Grid, name: &str) -> String {
        let layer = self.program.layers.iter().find(|layer| layer.name == name);
        let mut cells = match (&grid.of, layer.map(|layer| &layer.ty)) {
            (Some(form), _) => vec![self.form(form, name)],
            (None, Some(Type::Tile(tiles))) => meanings(&self.program[*tiles]),
            (None, Some(Type::Bool)) => vec!["0 or 1".into()],
            (None, Some(Type::Text)) => vec!["a character".into()],
            (None, _) => vec!["an integer".into()],
        };
        let placed = grid.placings.iter();
        cells.extend(
            placed.map(|it| format!("{} for {}", self.unquoted(it.code.span), code(&it.kind.text))),
        );
        let spaces = if grid.packed { "no spaces" } else { "spaces" };
        format!(
            "a line for each row of the board, with {spaces} between its cells: {}",
            listing(cells)
        )
    }

    fn written(&self, span: Span) -> String {
        let written = &self.source[span.range()];
        let is_number = written.bytes().all(|byte| byte.is_ascii_digit() || byte == b'_');
        code(&if is_number { written.replace('_', "") } else { written.into() })
    }

    fn unquoted(&self, span: Span) -> String {
        let written = &self.source[span.range()];
        let within = |quote| written.strip_prefix(quote)?.strip_suffix(quote);
        code(within('\'').or(within('"')).unwrap_or(written))
    }
}

fn takes_lines(form: &Form) -> bool {
    match &form.kind {
        FormKind::Packed(of) | FormKind::Distinct { of, .. } => takes_lines(of),
        kind => matches!(kind, FormKind::Grid(_) | FormKind::Lines { .. } | FormKind::Rest(_)),
    }
}

/// What each code of some tiles stands for.
fn meanings(tiles: &Tiles) -> Vec<String> {
    let spelt = |place: u32| match tiles.codes[place as usize].as_ref()? {
        Code::Int(number) => Some(code(&number.to_string())),
        Code::Text(text) => Some(code(text)),
    };
    let meaning = |variant: &Variant| {
        let (first, last) = (spelt(variant.places.start)?, spelt(variant.places.end - 1)?);
        let codes = if first == last { first } else { format!("{first} to {last}") };
        Some(format!("{codes} for {}", code(&variant.name)))
    };
    tiles.variants.iter().filter_map(meaning).collect()
}

/// "a, b and c".
pub(super) fn listing(mut items: Vec<String>) -> String {
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} and {last}", items.join(", ")) }
}
