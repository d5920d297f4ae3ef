//! The notes that explain a step.

use serde::Serialize;

use super::{Binding, Call, Cell, Changes, Reason, Strip, Value};

/// Something that happened within a step, and helps to explain it.
#[derive(Debug, Serialize)]
#[serde(tag = "note", rename_all = "snake_case")]
pub(crate) enum Note {
    Fired(Attempt),
    /// It fired, but was undone when something that encloses it failed.
    Undone(Attempt),
    Failed {
        #[serde(flatten)]
        attempt: Attempt,
        reason: Reason,
    },
    Search(Search),
    Regions(Search),
    Plan {
        #[serde(flatten)]
        call: Call,
        text: String,
        moves: Vec<Move>,
        /// How its objective is worked out after the last move.
        #[serde(skip_serializing_if = "Vec::is_empty")]
        notes: Vec<Note>,
    },
    WhatIf(WhatIf),
    Aggregate(Finding),
    Memo(Finding),
    Remark {
        text: String,
    },
}

#[derive(Debug, Serialize)]
pub(crate) struct Attempt {
    #[serde(flatten)]
    pub call: Call,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

#[derive(Debug, Serialize)]
pub(crate) struct Search {
    #[serde(flatten)]
    pub call: Call,
    pub text: String,
    /// The distance of each cell, or the number of its region.
    pub reached: Vec<Strip>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub route: Option<Route>,
    /// The result of `count ways`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ways: Option<Value>,
}

#[derive(Debug, Default, Serialize)]
pub(crate) struct Route {
    pub path: Vec<Cell>,
    pub length: i64,
    pub cost: i64,
    /// Says why this goal was chosen over others that were as near.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie_break: Option<String>,
    /// In a search with `carry`, how far along the route each cell of its path is. A cell may be
    /// nearer than that with other values carried.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub distances: Vec<Value>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub carried: Vec<Carried>,
}

/// The carried values that are new at a cell of a route's path. At the first, all are.
#[derive(Debug, Serialize)]
pub(crate) struct Carried {
    pub index: usize,
    pub values: Vec<Binding>,
}

/// What an aggregate came to, or the results that a `memo def` worked out.
#[derive(Debug, Serialize)]
pub(crate) struct Finding {
    #[serde(flatten)]
    pub call: Call,
    pub text: String,
    /// Says what parted the item that won from the runner-up.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tie_break: Option<String>,
    /// The cells of the item that decided.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub chosen: Vec<Cell>,
    /// For each cell that is an item: its first key, what it adds, or its result.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub values: Vec<Strip>,
}

/// One `after`, move by move.
#[derive(Debug, Serialize)]
pub(crate) struct WhatIf {
    #[serde(flatten)]
    pub call: Call,
    pub text: String,
    /// What had changed when it began, since the state before whatever holds this note.
    #[serde(skip_serializing_if = "Changes::is_empty")]
    pub before: Changes,
    pub moves: Vec<Move>,
    /// What came after the last move: how the value was worked out, or why the action failed.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
}

/// A step of a what-if or of a plan's best solution, which the run never really takes. The changes of
/// a plan's first are relative to the state before whatever holds its note.
#[derive(Debug, Serialize)]
pub(crate) struct Move {
    #[serde(flatten)]
    pub call: Call,
    /// The variables of the what-if's loops that it is inside.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub loops: Vec<Binding>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<Note>,
    pub changes: Changes,
}
