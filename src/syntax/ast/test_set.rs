//! The tree of a `tests` declaration.

use super::{Assumption, Expr, Name};
use crate::diagnostic::Span;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TestsItem {
    /// `time 2 s`, whose unit is this many milliseconds.
    Time {
        amount: Expr,
        unit: i64,
    },
    /// `memory 256 MiB`
    Memory(Expr),
    Group(TestGroup),
}

/// `group NAME worth POINTS { ... }`
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct TestGroup {
    pub name: Name,
    pub points: Option<Expr>,
    pub items: Vec<GroupItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum GroupItem {
    /// `N: 1..10` or `moves.far: 1`
    Limit {
        item: Name,
        field: Option<Name>,
        values: Expr,
    },
    Assume(Assumption),
    /// `files "maze/example.in"`
    Files(Expr),
    /// `draw COUNT SIZE seed SEED maximize VALUE`
    Draw {
        count: Expr,
        size: Option<Name>,
        seed: Option<Expr>,
        score: Option<Expr>,
        span: Span,
    },
}
