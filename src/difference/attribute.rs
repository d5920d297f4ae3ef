//! The names of the parts of the true state.

use super::columns::WHOLE;
use super::table::Shape;

/// What the keys of some attributes stand for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Domain {
    /// A single value, which is a domain by itself.
    Value(Attribute),
    /// The items of this variable.
    Items(String),
    /// The pieces of this kind.
    Pieces(String, Numbering),
    /// The cells of this face or level.
    Cells(i32),
}

/// How pieces are numbered, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Numbering {
    /// As in the rules, where each keeps its number.
    Fixed,
    /// As in a list from which those that leave are deleted.
    Compact,
}

impl Domain {
    /// What a mirror of pieces needs beside its subject, since what a solution keeps of a piece that
    /// has left is its own affair.
    pub fn presence(&self) -> Option<Attribute> {
        match self {
            Self::Pieces(kind, _) => Some(Attribute::new(kind, PLACED)),
            _ => None,
        }
    }

    pub fn shape(&self) -> Shape {
        match self {
            Self::Value(_) => Shape::Single,
            Self::Items(_) | Self::Pieces(..) => Shape::List,
            Self::Cells(_) => Shape::Grid,
        }
    }
}

/// One thing that is true of each key of a domain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Attribute {
    /// The layer, kind or variable that it tells of.
    pub source: String,
    /// Which part of that. It is a column's name, or one of the constants here.
    pub aspect: String,
}

impl Attribute {
    pub fn new(source: &str, aspect: &str) -> Self {
        Self { source: source.into(), aspect: aspect.into() }
    }

    pub fn as_countdown(&self) -> Self {
        Self::new(&self.source, &format!("{}{COUNTDOWN}", self.aspect))
    }

    /// Whether a view that follows it follows the other as well, in some form.
    pub fn tells_of(&self, other: &Self) -> bool {
        let is_place = |it: &Self| [ROW, COLUMN, NUMBER, COUNT, PART].contains(&it.aspect.as_str());
        let is_whole = other.aspect.contains(WHOLE);
        self.source == other.source
            && (is_whole
                || is_place(self) && is_place(other)
                || self.aspect == PART && other.aspect == FACING
                || self.aspect.contains(&other.aspect))
    }

    /// Whether it tells what is on a cell, rather than a detail of that.
    pub fn is_plain(&self) -> bool {
        let aspect = self.aspect.strip_suffix(COUNTDOWN).filter(|it| *it == WHOLE);
        [WHOLE, "len({})", NUMBER, COUNT, PART].contains(&aspect.unwrap_or(&self.aspect))
    }
}

pub(super) const ROW: &str = "row";
pub(super) const COLUMN: &str = "column";
pub(super) const FACING: &str = "facing";
pub(super) const PLACED: &str = "being on the board";
pub(super) const NUMBER: &str = "number";
pub(super) const COUNT: &str = "count";
/// Which of its cells a piece has there: a mark, an end of a chain, or its anchor.
pub(super) const PART: &str = "part";
/// How far along a chain a cell is, from 1.
pub(super) const RANK: &str = "rank";
/// How far a search finds a cell to be.
pub(super) const DISTANCE: &str = "distance";
/// Ends the aspect of a countdown to the round that another attribute holds.
pub(super) const COUNTDOWN: &str = ", as a countdown";
