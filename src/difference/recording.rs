//! What was seen of one run of a solution.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use super::table::{EMPTY, Shape, Table, Visits};
use crate::trace::history::Time;

/// One way of seeing a variable as a table, or a series of printed boards.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct View {
    pub shape: Shape,
    pub origin: Origin,
    pub form: Form,
}

/// How a table is made from a variable.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Form {
    /// This Python code gives a value. It has `{}` for the variable, and `i`, or `r` and `c`, for the
    /// key. For printed boards it is what tells the series from the others.
    Code(String),
    /// Of the items whose position, which this code gives, is each cell: how many there are, or the
    /// sum of a part of them.
    Count {
        position: String,
    },
    Sum {
        position: String,
        part: String,
    },
    /// How far along a list of positions each cell is, from 1.
    Rank {
        position: String,
    },
}

impl View {
    pub fn is_variable(&self) -> bool {
        matches!(self.origin, Origin::Variable { .. })
    }

    /// Whether its times can be compared with those of the other.
    pub fn shares_clock(&self, other: &Self) -> bool {
        self.is_variable() && other.is_variable() || self.origin == other.origin
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Origin {
    /// The function is empty for a global.
    Variable { function: String, name: String },
    /// A stream's times are the numbers of its lines, and each series has its code as its one point.
    Printed(Stream),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stream {
    Output,
    Errors,
}

impl fmt::Display for Stream {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Output { "standard output" } else { "standard error" })
    }
}

#[derive(Default)]
pub(crate) struct Recording {
    pub(super) views: BTreeMap<View, Table>,
    /// The points of the source, at which variables were looked at.
    pub(super) probes: BTreeMap<String, Visits>,
    /// When each series of boards was printed.
    pub(super) prints: BTreeMap<String, Visits>,
    /// The functions that were called more than once a case. Their locals hold no lasting state.
    pub(super) inner_functions: BTreeSet<String>,
    /// The grids whose cells hold lists of several lengths.
    pub(super) ragged: BTreeSet<Origin>,
    /// For each time from 1, the line that had just run, for as long as every line was followed.
    pub(super) lines: Vec<Option<u32>>,
}

impl Recording {
    pub fn is_empty(&self) -> bool {
        self.views.is_empty()
    }

    pub(super) fn table(&self, view: &View) -> &Table {
        self.views.get(view).unwrap_or(&EMPTY)
    }

    pub(super) fn points(&self, view: &View) -> impl Iterator<Item = &String> {
        let (probes, prints) = match view.origin {
            Origin::Variable { .. } => (Some(self.probes.keys()), None),
            Origin::Printed(_) => (
                None,
                self.prints
                    .iter()
                    .find(|it| matches!(&view.form, Form::Code(code) if code == it.0)),
            ),
        };
        probes.into_iter().flatten().chain(prints.map(|(point, _)| point))
    }

    pub(super) fn point(&self, point: &str) -> Option<&Visits> {
        self.probes.get(point).or_else(|| self.prints.get(point))
    }

    pub(super) fn visits(&self, point: &str) -> &[Time] {
        self.point(point).map_or(&[], |visits| &visits.times)
    }

    pub(super) fn line_at(&self, time: Time) -> Option<u32> {
        *self.lines.get(time.checked_sub(1)? as usize)?
    }
}
