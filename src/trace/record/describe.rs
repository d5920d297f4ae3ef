//! Puts code and values into the words of a trace.

use crate::builtins::FOREVER;
use crate::diagnostic::Span;
use crate::program::{LayerId, Type};
use crate::report::shortened;
use crate::runtime::observer::{Activity, Role, Value};
use crate::runtime::world::geometry;
use crate::runtime::{Runtime, Style};
use crate::trace::event::{self, Binding, Call, CallSort};

// Code and values are cut short after this many characters.
const LONGEST_CODE: usize = 72;
const LONGEST_VALUE: usize = 400;
const LONGEST_STATE: usize = 1200;

/// The text of the rules file.
pub(super) struct SourceText {
    text: String,
    line_starts: Vec<usize>,
}

impl SourceText {
    pub fn new(text: &str) -> Self {
        let later = text.match_indices('\n').map(|(at, _)| at + 1);
        Self { text: text.into(), line_starts: [0].into_iter().chain(later).collect() }
    }

    pub fn line(&self, span: Span) -> u32 {
        self.line_starts.partition_point(|start| *start <= span.start as usize) as u32
    }

    /// The code on one line, cut short if it is long.
    pub fn code(&self, span: Span) -> String {
        let lines = self.text[span.range()].lines().map(str::trim);
        let mut code = String::new();
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            // A line that has a comment or opens a block cannot be joined to the next.
            if !code.is_empty() && (code.ends_with('{') || code.contains('#')) {
                return code.clone() + if code.ends_with('{') { " … }" } else { " …" };
            }
            code += if code.is_empty() { "" } else { " " };
            code += line;
            if code.chars().count() > LONGEST_CODE {
                break;
            }
        }
        shortened(code, LONGEST_CODE)
    }

    pub fn call(&self, activity: &Activity, arguments: Vec<Binding>) -> Call {
        let Activity { role, name, span, .. } = activity;
        let sort = match role {
            Role::Rule | Role::Priority => CallSort::Rule,
            Role::Alternative => CallSort::Alternative,
            Role::Query => CallSort::Query,
            _ => CallSort::Statement,
        };
        let name = if name.is_empty() { self.code(*span) } else { name.clone() };
        Call { sort, name, arguments, lines: self.lines(*span) }
    }

    /// A statement or an expression, which is named by its code.
    pub fn statement(&self, span: Span) -> Call {
        let (name, lines) = (self.code(span), self.lines(span));
        Call { sort: CallSort::Statement, name, arguments: Vec::new(), lines }
    }

    fn lines(&self, span: Span) -> [u32; 2] {
        let end = Span { start: span.end.saturating_sub(1).max(span.start), ..span };
        [self.line(span), self.line(end)]
    }
}

pub(super) fn bindings(rt: &Runtime, activity: &Activity, words: &[i64]) -> Vec<Binding> {
    let bound = activity.bindings.iter().zip(values(rt, &activity.bindings, words));
    bound.map(|((name, _), it)| Binding { name: name.clone(), value: value_text(rt, it) }).collect()
}

/// Cuts some words into the values of these labelled types.
pub(super) fn values<'a, Label>(
    rt: &'a Runtime,
    types: &'a [(Label, Type)],
    mut words: &'a [i64],
) -> impl Iterator<Item = Value<'a>> {
    types.iter().map(move |(_, ty)| {
        let (own, rest) = words.split_at(rt.schema.width(ty));
        words = rest;
        Value { ty, words: own }
    })
}

/// A value in a heading or a sentence.
pub(super) fn value_text(rt: &Runtime, value: Value) -> String {
    styled(rt, value, Style::Source, LONGEST_VALUE)
}

/// The value of a variable or a field, where a change to any item should be seen.
pub(super) fn state_text(rt: &Runtime, value: Value) -> String {
    styled(rt, value, Style::Long, LONGEST_STATE)
}

fn styled(rt: &Runtime, value: Value, style: Style, longest: usize) -> String {
    if *value.ty == Type::Int && value.words == [FOREVER] {
        return "forever".into();
    }
    shortened(rt.show(value.ty, value.words, style), longest)
}

pub(super) fn layer_value(rt: &Runtime, layer: LayerId, words: &[i64]) -> event::Value {
    match &rt.schema.program[layer].ty {
        Type::Int if words != [FOREVER] => event::Value::number(words[0]),
        ty => event::Value::Text(state_text(rt, Value { ty, words }).into()),
    }
}

/// In a trace, the world's north-west cell is always in the row and the column `origin`.
pub(super) fn cell(rt: &Runtime, cell: geometry::Cell) -> event::Cell {
    let parts = |cell| geometry::coordinates(rt.board.lattice, cell).map(|part| part as i32);
    let [face, row, column] = parts(cell);
    let [first_face, top, left] = rt.board.faces.first().map_or([0; 3], |it| parts(it.corner));
    let origin = rt.schema.program.world.as_ref().map_or(0, |world| world.origin as i32);
    event::Cell { face: face - first_face, row: row - top + origin, column: column - left + origin }
}

/// A count and its noun: `1 cell`, `2 cells`.
pub(super) fn counted(count: i64, noun: &str) -> String {
    match count {
        1 => format!("1 {noun}"),
        count => format!("{count} {noun}s"),
    }
}
