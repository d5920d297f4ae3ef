//! Tables that the rules do not keep, but that follow from theirs and that a solution may keep.

use std::collections::{BTreeMap, BTreeSet};

use super::attribute::{Attribute, COLUMN, COUNT, Domain, NUMBER, Numbering, PLACED, RANK, ROW};
use super::table::{Datum, Key, Shape, Table};
use super::tabulate::Domains;
use super::watched::MOST_ITEMS;
use crate::trace::history::{History, Time};

pub(super) fn add_compact_numberings(domains: &mut Domains, history: &History) {
    for kind in &history.start.kinds {
        let domain = |numbering| Domain::Pieces(kind.name.clone(), numbering);
        if let Some(tables) = domains.get(&domain(Numbering::Fixed)) {
            let compact = compacted(tables, &tables[&Attribute::new(&kind.name, PLACED)]);
            domains.insert(domain(Numbering::Compact), compact);
        }
    }
}

/// Where the rules keep the round in which something ends, a solution may count down to it.
pub(super) fn add_countdowns(domains: &mut Domains, history: &History) {
    let rounds: Vec<_> =
        history.rounds().filter_map(|(_, it)| Some((it.start, it.pass? as i64))).collect();
    for tables in domains.iter_mut().filter(|it| it.0.shape() != Shape::Single).map(|it| it.1) {
        let is_numeric =
            |it: &Attribute| ![ROW, COLUMN, NUMBER, COUNT, RANK].contains(&it.aspect.as_str());
        let countdowns =
            tables.iter().filter(|it| is_numeric(it.0)).filter_map(|(attribute, table)| {
                Some((attribute.as_countdown(), countdown(table, &rounds)?))
            });
        tables.extend(countdowns.collect::<Vec<_>>());
    }
}

/// The tables of a kind's pieces, with those that are on the board numbered afresh at each time.
fn compacted(tables: &BTreeMap<Attribute, Table>, placed: &Table) -> BTreeMap<Attribute, Table> {
    let times: BTreeSet<Time> = placed.times().collect();
    let mut compact = BTreeMap::<_, Table>::new();
    let mut before: Vec<Key> = Vec::new();
    for &time in &times {
        let until = times.range(time + 1..).next().map_or(Time::MAX, |next| next - 1);
        let left = placed.keys().filter(|key| placed.get(*key, time) != Datum::Absent);
        let left: Vec<_> = left.take(MOST_ITEMS as usize).collect();
        for (attribute, table) in tables {
            let own = compact.entry(attribute.clone()).or_default();
            for index in 0..left.len().max(before.len()) {
                let key = [0, index as i32 + 1];
                let series = left.get(index).map(|it| table.series(*it));
                own.set(key, time, series.map_or(Datum::Absent, |it| it.at(time)));
                for &(time, datum) in series.map_or(&[][..], |it| it.during(time, until)) {
                    own.set(key, time, datum);
                }
            }
        }
        before = left;
    }
    compact
}

/// For a table that starts at 0 and is only ever set to a round to come: how many rounds are left,
/// and two more, since a solution may let the last one run out later than the rules do.
fn countdown(deadlines: &Table, rounds: &[(Time, i64)]) -> Option<Table> {
    let round_at = |time| rounds[..rounds.partition_point(|it| it.0 <= time)].last().map(|it| it.1);
    let mut left = Table::default();
    left.default = deadlines.default;
    let mut is_used = false;
    for key in deadlines.keys() {
        let series = deadlines.series(key);
        let is_sound = |&(time, deadline): &(Time, Datum)| {
            deadline == Datum::Number(0)
                || deadline
                    .number()
                    .zip(round_at(time))
                    .is_some_and(|(deadline, round)| deadline >= round)
        };
        if !series.changes.iter().all(is_sound) {
            return None;
        }
        let times: BTreeSet<_> =
            series.changes.iter().map(|it| it.0).chain(rounds.iter().map(|it| it.0)).collect();
        for time in times {
            let Some(deadline) = series.at(time).number() else { continue };
            let rounds_left =
                deadline.saturating_sub(round_at(time).unwrap_or(0)).saturating_add(2);
            left.set(key, time, Datum::Number(if deadline == 0 { 0 } else { rounds_left.max(0) }));
            is_used |= deadline != 0;
        }
    }
    is_used.then_some(left)
}
