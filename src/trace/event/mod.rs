//! The events of a trace. Their JSON form is a stored format, which `docs/tracing.md` defines:
//! a field may be added, but none may change its meaning without a new [`VERSION`].

mod notes;
mod start;

use std::sync::Arc;

use serde::{Serialize, Serializer};

pub(crate) use notes::*;
pub(crate) use start::*;

pub(crate) const VERSION: u32 = 1;

#[derive(Debug, Serialize)]
#[serde(tag = "event", rename_all = "snake_case")]
pub(crate) enum Event {
    Header {
        version: u32,
        puzzle: String,
        source: String,
    },
    Start(Box<Start>),
    /// How a top-level `let` or `var` came by its value.
    Setup(Attempt),
    /// Something that succeeded. If it is a priority, `alternative` is the one that fired.
    Step {
        step: u64,
        #[serde(flatten)]
        action: Action,
        #[serde(skip_serializing_if = "Option::is_none")]
        alternative: Option<Call>,
        changes: Changes,
    },
    Failure {
        #[serde(flatten)]
        action: Action,
        reason: Reason,
    },
    /// Takes back the steps from the first of these numbers to the second.
    Undo {
        steps: [u64; 2],
        text: String,
        changes: Changes,
    },
    /// A loop's state is alike after these two passes, and so many laps are skipped.
    Cycle {
        passes: [i64; 2],
        laps: Value,
        line: u32,
        text: String,
    },
    /// The changes made by steps that are not shown.
    Skip {
        changes: Changes,
    },
    /// The trace stops here, because it has reached a limit.
    Cut {
        message: String,
    },
    /// The run has ended in an error.
    Error {
        code: String,
        message: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        line: Option<u32>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        within: Vec<Call>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        loops: Vec<Binding>,
        changes: Changes,
    },
    End {
        steps: u64,
        finished: bool,
    },
}

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Changes {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub layers: Vec<LayerChange>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub pieces: Vec<Piece>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<PieceName>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub last_states: Vec<LastState>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub variables: Vec<Binding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fences: Vec<Fence>,
    /// The end of the output, which a failure has taken back.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub unprinted: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub printed: String,
}

impl Changes {
    pub fn touch_the_board(&self) -> bool {
        let Self { layers, pieces, removed, fences, .. } = self;
        !(layers.is_empty() && pieces.is_empty() && removed.is_empty() && fences.is_empty())
    }

    pub fn is_empty(&self) -> bool {
        let silent = self.printed.is_empty() && self.unprinted.is_empty();
        silent && !self.touch_the_board() && self.variables.is_empty()
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct LayerChange {
    pub layer: String,
    pub strips: Vec<Strip>,
}

/// The values of a run of cells that starts at `at` and goes east.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Strip {
    pub at: Cell,
    pub values: Vec<Value>,
}

impl Strip {
    /// Adds a value to the last strip if its cell comes next there, and else starts a strip.
    pub fn append(strips: &mut Vec<Self>, cell: Cell, value: Value) {
        match strips.last_mut() {
            Some(last) if last.at.east(last.values.len()) == cell => last.values.push(value),
            _ => strips.push(Self { at: cell, values: vec![value] }),
        }
    }

    pub fn cells(&self) -> impl Iterator<Item = (Cell, &Value)> {
        self.values.iter().enumerate().map(|(index, value)| (self.at.east(index), value))
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub(crate) struct PieceName {
    pub kind: String,
    pub number: i64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Piece {
    #[serde(flatten)]
    pub name: PieceName,
    pub at: Cell,
    pub cells: Vec<Cell>,
    pub facing: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Binding>,
    #[serde(flatten)]
    pub look: PieceLook,
}

/// What a piece that is removed had become by then, if that differs from what was last shown.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct LastState {
    #[serde(flatten)]
    pub name: PieceName,
    pub at: Cell,
    pub facing: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub fields: Vec<Binding>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct Mark {
    pub name: String,
    pub at: Cell,
}

/// One side of one cell. A fence between two cells is listed for each.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Fence {
    pub at: Cell,
    pub side: &'static str,
    pub standing: bool,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Binding {
    pub name: String,
    pub value: String,
}

/// A rule, an alternative, a query or a statement, with the first and last of its lines.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub(crate) struct Call {
    #[serde(rename = "type")]
    pub sort: CallSort,
    /// For a statement, the start of its code.
    pub name: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub arguments: Vec<Binding>,
    pub lines: [u32; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum CallSort {
    Rule,
    Alternative,
    Query,
    Statement,
}

/// What a step and a failure share.
#[derive(Debug, Serialize)]
pub(crate) struct Action {
    #[serde(flatten)]
    pub call: Call,
    /// The rules and alternatives that it is a part of, the outermost first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub within: Vec<Call>,
    /// For a rule, the line that calls it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub called_at: Option<u32>,
    /// The variables of the loops that it is inside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loops: Vec<Binding>,
    /// The number, from 1, of the pass of the outermost of those loops.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub round: Option<u64>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Reason {
    pub text: String,
    pub line: u32,
    /// The cell that was in the way.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cell: Option<Cell>,
}

/// The row and the column are as the world numbers them; faces and levels count from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Cell {
    pub face: i32,
    pub row: i32,
    pub column: i32,
}

impl Cell {
    pub fn east(self, columns: usize) -> Self {
        Self { column: self.column + columns as i32, ..self }
    }
}

impl Serialize for Cell {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.face {
            0 => [self.row, self.column].serialize(serializer),
            face => [self.row, self.column, face].serialize(serializer),
        }
    }
}

/// What a layer holds on a cell.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Value {
    /// A number that any reader of JSON can hold exactly. A larger one is given as text.
    Number(i64),
    Text(Arc<str>),
}

impl Value {
    pub fn number(number: i64) -> Self {
        const LARGEST_EXACT: u64 = 1 << 53;
        match number.unsigned_abs() <= LARGEST_EXACT {
            true => Self::Number(number),
            false => Self::Text(number.to_string().into()),
        }
    }
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number) => serializer.serialize_i64(*number),
            Self::Text(text) => serializer.serialize_str(text),
        }
    }
}

impl std::fmt::Display for Value {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => text.fmt(f),
        }
    }
}

impl std::fmt::Display for PieceName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} {}", self.kind, self.number)
    }
}

impl std::fmt::Display for Call {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let (name, arguments) = (&self.name, Binding::list(&self.arguments));
        match self.sort {
            CallSort::Rule | CallSort::Query => write!(f, "{name}({arguments})"),
            _ if arguments.is_empty() => f.write_str(name),
            _ => write!(f, "{name} [{arguments}]"),
        }
    }
}

impl Binding {
    /// `a = 1, b = 2`
    pub fn list(bindings: &[Self]) -> String {
        let each: Vec<_> =
            bindings.iter().map(|it| format!("{} = {}", it.name, it.value)).collect();
        each.join(", ")
    }
}
