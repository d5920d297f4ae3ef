//! The true board and the solution's, cell by cell, both in the solution's own codes.

use std::cmp::Reverse;
use std::ops::Range;

use serde::Serialize;

use super::attribute::Domain;
use super::blame::{Blame, Cause};
use super::columns::WHOLE;
use super::evidence::Evidence;
use super::mirror::{Mirror, Pair};
use super::mismatch::{Mismatch, Moment};
use super::recording::{Form, Origin, View};
use super::table::{Datum, Key, Shape};
use crate::trace::Board;

/// Of a larger board, this many rows and columns round the first wrong cell are kept.
const LONGEST_SIDE: i32 = 40;

#[derive(Serialize)]
pub(super) struct Boards {
    /// What the solution's board is.
    pub title: String,
    /// The numbers that the rules file gives them.
    pub rows: Vec<i64>,
    pub columns: Vec<i64>,
    /// By row.
    pub cells: Vec<Vec<Comparison>>,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    /// `?` if it is not known how the solution would write it.
    pub expected: String,
    pub actual: String,
    pub differs: bool,
}

impl Boards {
    /// The plainest grid that is wrong. If only other things are, one that is still right.
    pub fn best(mismatches: &[&Mismatch], blame: Blame, evidence: &Evidence) -> Option<Self> {
        let is_grid = |mirror: &Mirror| mirror.pairing.view.shape == Shape::Grid;
        // The board itself has more mirrors than a copy that holds the state for a moment.
        let rank = |mirror: &Mirror| {
            let view = &mirror.pairing.view;
            let all = evidence.trials.iter().flatten().filter(|it| it.mirror.pairing.view == *view);
            (
                !matches!(&view.form, Form::Code(code) if !code.ends_with(')')),
                Reverse((all.count(), mirror.record.followed)),
            )
        };
        let wrong = mismatches.iter().filter(|it| is_grid(it.mirror));
        if let Some(mismatch) = wrong.min_by_key(|it| rank(it.mirror)) {
            let first = mismatch.wrong.first().map_or([0, 0], |sample| sample.key);
            return Some(Self::new(mismatch.mirror, mismatch.at, first, evidence.pair));
        }
        let trials = evidence.trials.iter().flatten().filter(|it| is_grid(it.mirror));
        let right = trials.filter_map(|trial| {
            let next = trial.agreements.iter().find(|it| it.in_rules >= blame.time)?;
            Some((trial.mirror, *next))
        });
        let (mirror, at) =
            right.min_by_key(|(mirror, at)| (rank(mirror).0, at.in_rules, rank(mirror)))?;
        (blame.cause != Cause::SetUp).then(|| Self::new(mirror, at, [0, 0], evidence.pair))
    }

    fn new(mirror: &Mirror, at: Moment, centre: Key, pair: Pair) -> Self {
        let (pairing, truth) = (&mirror.pairing, pair.truth);
        let keys = truth.keys(&pairing.domain);
        let side = |axis: usize| {
            let numbers = keys.iter().map(|key| key[axis]);
            let whole = numbers.clone().min().unwrap_or(0)..numbers.max().unwrap_or(-1) + 1;
            window(whole, centre[axis], LONGEST_SIDE)
        };
        let tables = pairing.tables(pair);
        let compare = |key: Key| {
            let (facts, actual) =
                (tables.facts(key, at.in_rules), tables.values(key).at(at.in_solution));
            let allows =
                mirror.coding.allows(&facts, actual).filter(|_| facts[0] != Datum::Unknown);
            let (expected, differs) = match allows {
                Some(true) => (actual, false),
                Some(false) => (mirror.coding.expected(&facts).unwrap_or_default(), true),
                None => (Datum::Unknown, false),
            };
            Comparison { expected: expected.to_string(), actual: actual.to_string(), differs }
        };
        let (board, origin) = (Board::empty(&truth.history.start), truth.history.origin());
        let face = match pairing.domain {
            Domain::Cells(face) => board.face_name(face),
            _ => String::new(),
        };
        let face = if face.is_empty() { face } else { format!(", {face}") };
        Self {
            title: title(&pairing.view, at) + &face,
            rows: side(0).map(|row| board.numbers(row + origin, origin)[0]).collect(),
            columns: side(1).map(|column| board.numbers(origin, column + origin)[1]).collect(),
            cells: side(0)
                .map(|row| side(1).map(|column| compare([row, column])).collect())
                .collect(),
        }
    }
}

/// At most so many of some numbers, as nearly round one of them as can be.
pub(super) fn window(whole: Range<i32>, centre: i32, most: i32) -> Range<i32> {
    let start = (centre - most / 2).min(whole.end - most).max(whole.start);
    start..whole.end.min(start + most)
}

fn title(view: &View, at: Moment) -> String {
    let name = match &view.origin {
        Origin::Printed(stream) => return format!("line {} of {stream}", at.in_solution),
        Origin::Variable { name, .. } => name,
    };
    match &view.form {
        Form::Count { .. } => format!("`{name}`, counted by cell"),
        Form::Sum { part, .. } => format!("`{part}` for `x` in `{name}`, added up by cell"),
        Form::Rank { .. } => format!("`{name}`, numbered in order"),
        Form::Code(code) => {
            let whole = code.strip_suffix("[r][c]").or(code.strip_suffix("[r, c]"));
            format!("`{}`", whole.unwrap_or(code).replace(WHOLE, name))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_stays_within_the_whole() {
        assert_eq!(window(0..5, 4, 10), 0..5);
        assert_eq!(window(0..50, 1, 10), 0..10);
        assert_eq!(window(0..50, 20, 10), 15..25);
        assert_eq!(window(-3..50, 49, 10), 40..50);
    }
}
