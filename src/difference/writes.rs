//! Finds the lines of a Python solution that wrote where it is wrong.

use serde::Serialize;

use super::mirror::Pair;
use super::mismatch::Mismatch;
use super::table::{Key, Shape, Table};
use crate::trace::history::Time;

const MOST_LINES: usize = 8;

/// What was written since the views were last seen to be right.
#[derive(Serialize)]
pub(super) struct Writes {
    /// In the order in which they first wrote.
    pub lines: Vec<u32>,
    /// If no line wrote at a wrong key, they are those that wrote at the others.
    pub are_there: bool,
}

impl Writes {
    pub fn of(mismatches: &[&Mismatch], pair: Pair) -> Self {
        let watched = mismatches.iter().filter(|it| it.mirror.pairing.view.is_variable());
        let mut times: Vec<_> =
            watched.clone().flat_map(|it| at_wrong_keys(it, mismatches, pair)).collect();
        let are_there = !times.is_empty();
        for mismatch in watched.filter(|_| !are_there) {
            let table = pair.seen.table(&mismatch.mirror.pairing.view);
            times.extend(write_times(
                table,
                &Vec::from_iter(table.keys()),
                mismatch.view_since,
                mismatch.at.in_solution,
            ));
        }
        times.sort_unstable();
        let mut lines = Vec::new();
        for line in times.into_iter().filter_map(|time| pair.seen.line_at(time)) {
            if lines.len() < MOST_LINES && !lines.contains(&line) {
                lines.push(line);
            }
        }
        Self { lines, are_there }
    }
}

fn at_wrong_keys(mismatch: &Mismatch, all: &[&Mismatch], pair: Pair) -> Vec<Time> {
    let pairing = &mismatch.mirror.pairing;
    let (tables, own) = (pairing.tables(pair), pair.seen.table(&pairing.view));
    let keys: Vec<Key> = mismatch.wrong.iter().map(|it| tables.view_key(it.key)).collect();
    let mut times: Vec<_> =
        write_times(own, &keys, mismatch.view_since, mismatch.at.in_solution).collect();

    // A board that is worked out in a copy was really written there.
    let last = times.iter().max().filter(|_| pairing.view.shape == Shape::Grid);
    let Some(&copied_at) = last else { return times };
    let is_original = |other: &Table| {
        let mut cells = pair.truth.keys(&pairing.domain).iter().map(|key| tables.view_key(*key));
        cells.all(|key| other.get(key, copied_at) == own.get(key, mismatch.at.in_solution))
    };
    for (view, other) in &pair.seen.views {
        let is_mirror = all.iter().any(|it| it.mirror.pairing.view == *view);
        if view.is_variable() && view.shape == Shape::Grid && !is_mirror && is_original(other) {
            times.extend(write_times(other, &keys, mismatch.mirror_since, copied_at - 1));
        }
    }
    times
}

fn write_times(
    table: &Table,
    keys: &[Key],
    since: Time,
    until: Time,
) -> impl Iterator<Item = Time> {
    keys.iter().flat_map(move |key| table.series(*key).during(since, until)).map(|it| it.0)
}
