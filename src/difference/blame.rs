//! Finds what the rules were doing when a mismatch came about.

use std::collections::BTreeSet;

use super::attribute::{DISTANCE, Domain};
use super::coding::Class;
use super::mirror::{Basis, Mirror, Pair, Sample};
use super::mismatch::{Mismatch, Moment, Trust};
use super::table::{Datum, Key};
use crate::trace::history::{Activation, History, Time};

pub(super) type Blamed<'a> = (Mismatch<'a>, Option<Blame>);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Blame {
    pub time: Time,
    pub cause: Cause,
}

/// A bare number is the index of an activation.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Cause {
    /// The solution's state is wrong before any rule has changed it.
    SetUp,
    /// This statement makes a change that the solution does not.
    Missed(usize),
    /// The solution makes a change that this rule or statement could have made, and does not.
    Extra(usize),
    /// The solution plays on after this, the last round.
    Overrun(usize),
    /// All agrees up to this statement, which prints what the solution does not.
    Answer(usize),
    /// The search of this index gives some cell a distance that the solution does not.
    Search { index: usize, distance: i64 },
}

impl Cause {
    pub fn activation(self) -> Option<usize> {
        match self {
            Self::SetUp | Self::Search { .. } => None,
            Self::Missed(it) | Self::Extra(it) | Self::Overrun(it) | Self::Answer(it) => Some(it),
        }
    }
}

/// The places in the rules file of all that was running when a mirror's attributes changed.
#[derive(Debug, Default)]
pub(super) struct Writers(BTreeSet<(u32, u32)>);

impl Writers {
    pub fn of<'a>(mirror: &Mirror, runs: impl Iterator<Item = Pair<'a>>) -> Self {
        let mut writers = Self::default();
        for Pair { truth, .. } in runs {
            let attributes = mirror.pairing.attributes.iter();
            let tables = attributes.map(|it| truth.table(&mirror.pairing.domain, it));
            let times: BTreeSet<Time> = tables.flat_map(|table| table.times()).collect();
            for index in times.into_iter().filter_map(|time| truth.history.writer_at(time)) {
                writers.0.extend(truth.history.lineage(index).map(place));
            }
        }
        writers
    }
}

fn place(activation: &Activation) -> (u32, u32) {
    (activation.activity.span.start, activation.activity.span.end)
}

/// There is none if the mismatch may have come about in several rounds or rules. The `timeline` has
/// moments at which the two sides are known to have been in step.
pub(super) fn blame(
    mismatch: &Mismatch,
    pair: Pair,
    writers: &Writers,
    timeline: &[Moment],
) -> Option<Blame> {
    let history = &pair.truth.history;
    if mismatch.mirror.subject().aspect == DISTANCE {
        return search(mismatch, pair);
    }
    if mismatch.wrong.iter().all(|it| may_be_older(mismatch, it, pair)) {
        return None;
    }
    let missed = mismatch.wrong.iter().filter_map(|it| first_missed(mismatch, it.key, pair)).min();
    if let Some(time) = missed {
        // A solution that stops early has gone wrong in some way that this view does not show.
        let has_rounds_left = history.rounds().any(|(_, it)| it.start > time);
        if mismatch.mirror.basis == Basis::Presumed && has_rounds_left {
            return None;
        }
        return Some(Blame { time, cause: Cause::Missed(history.writer_at(time)?) });
    }
    let (since, until) = (mismatch.since.in_rules, mismatch.at.in_rules);
    let ((_, first), (last_index, last)) = history.rounds().next().zip(history.rounds().last())?;
    let narrow = when_written(mismatch, pair, timeline);
    let (earliest, _) = mismatch.mirror.pairing.earliest.visits(pair);
    let seen_at = earliest.get(mismatch.wrong[0].visit).map_or(until, |time| *time);
    if seen_at.min(narrow[1]) <= first.start {
        return (mismatch.trust == Trust::High).then_some(Blame { time: 0, cause: Cause::SetUp });
    }
    let suspect = suspect(mismatch, history, narrow, Some(writers))
        .or_else(|| suspect(mismatch, history, narrow, None))
        .or_else(|| suspect(mismatch, history, [since, until], Some(writers)))
        .or_else(|| idle_loop(history, [since, until], writers));
    if let Some(index) = suspect {
        let time = history.activations[index].end?.min(until);
        return Some(Blame { time, cause: Cause::Extra(index) });
    }
    let end = last.end?;
    let has_stopped = until > last.start
        && pair.truth.change_times().all(|time| !(since + 1..=end).contains(&time))
        && history.rounds().all(|(index, it)| index == last_index || it.start <= since);
    has_stopped.then_some(Blame { time: since.min(end), cause: Cause::Overrun(last_index) })
}

/// Whether a wrong value has only come to light, because the cell's class has become one that is
/// compared.
fn may_be_older(mismatch: &Mismatch, sample: &Sample, pair: Pair) -> bool {
    let Mismatch { mirror, since, .. } = mismatch;
    let earlier = mirror.pairing.tables(pair).facts(sample.key, since.in_rules);
    sample.visit > 0 && earlier[0] == sample.facts[0] && mirror.coding.expected(&earlier).is_none()
}

/// The least distance at which the solution and a search disagree, by the count of either.
fn search(mismatch: &Mismatch, pair: Pair) -> Option<Blame> {
    let Mismatch { mirror, wrong, .. } = mismatch;
    let distances = wrong.iter().flat_map(|Sample { facts, value, .. }| {
        let mut neighbour = *facts;
        neighbour[0] = Datum::Number(1);
        let one_step = mirror.coding.expected(&neighbour).and_then(Datum::number);
        let own = value
            .number()
            .zip(one_step)
            .map(|(value, one)| value.wrapping_sub(one).wrapping_add(1));
        [facts[0].number(), own.filter(|distance| *distance > 0)]
    });
    let distance = distances.flatten().min()?;
    let mut searches = pair.truth.history.searches.iter();
    let index = searches.position(|search| search.call.name == mirror.subject().source)?;
    Some(Blame { time: index as Time, cause: Cause::Search { index, distance } })
}

/// The times of the rules between which the solution wrote the first of its wrong values.
fn when_written(mismatch: &Mismatch, pair: Pair, timeline: &[Moment]) -> [Time; 2] {
    let Mismatch { mirror, since, at, wrong, .. } = mismatch;
    let tables = mirror.pairing.tables(pair);
    let written = wrong.iter().filter_map(|sample| {
        Some(tables.values(sample.key).during(since.in_solution, at.in_solution).last()?.0)
    });
    let written = written.min().unwrap_or(at.in_solution);
    let between = timeline.iter().filter(|it| {
        mirror.pairing.view.is_variable() && (since.in_rules..=at.in_rules).contains(&it.in_rules)
    });
    let (before, after): (Vec<&Moment>, Vec<_>) = between.partition(|it| it.in_solution < written);
    [
        before.iter().map(|it| it.in_rules).max().unwrap_or(since.in_rules),
        after.iter().map(|it| it.in_rules).min().unwrap_or(at.in_rules),
    ]
}

/// The first true change of a key that the view does not follow, after the last that it does.
fn first_missed(mismatch: &Mismatch, key: Key, pair: Pair) -> Option<Time> {
    let Mismatch { mirror, since, at, .. } = mismatch;
    let tables = mirror.pairing.tables(pair);
    let series = tables.values(key);
    let (mut held, mut later) =
        (series.at(since.in_solution), series.during(since.in_solution, at.in_solution));
    let mut missed = None;
    for time in tables.changes(key, since.in_rules, at.in_rules) {
        let facts = tables.facts(key, time);
        let Some(entry) = mirror.coding.entry(Class::of(&facts, mirror.pairing.view.shape)) else {
            continue;
        };
        // A countdown also runs down as each round starts, which is no statement's doing.
        if pair.truth.history.writer_at(time).is_none() {
            continue;
        }
        if missed.is_none() && entry.allows(&facts, held) {
            continue;
        }
        match later.iter().position(|(_, value)| entry.allows(&facts, *value)) {
            Some(index) => (held, later, missed) = (later[index].1, &later[index + 1..], None),
            None if entry.allows(&facts, held) => missed = None,
            None => missed = missed.or(Some(time)),
        }
    }
    missed
}

/// A loop within a round that is all that runs between two times, and that makes no pass although it
/// is known to write the view's attributes.
fn idle_loop(history: &History, [since, until]: [Time; 2], writers: &Writers) -> Option<usize> {
    let mut between =
        history.activations.iter().enumerate().filter(|(_, it)| (since..until).contains(&it.start));
    let (index, only) =
        between.find(|(_, it)| it.pass.is_none() && writers.0.contains(&place(it)))?;
    let is_alone = between.all(|(_, it)| !writers.0.contains(&place(it)));
    (is_alone && !only.is_named() && only.round.is_some() && only.end == Some(only.start + 1))
        .then_some(index)
}

/// The innermost rule or statement that alone, between two times, is known to write the view's
/// attributes; or without `writers`, the innermost rule that alone runs then. Of several runs of it,
/// that for a piece that is wrong is taken, or else the first.
fn suspect(
    mismatch: &Mismatch,
    history: &History,
    [since, until]: [Time; 2],
    writers: Option<&Writers>,
) -> Option<usize> {
    let is_suspect = |(_, it): &(usize, &Activation)| {
        let is_between = since < until && it.start < until && it.end.is_none_or(|end| end > since);
        let may_write =
            writers.map_or(it.activity.role.is_rule(), |known| known.0.contains(&place(it)));
        is_between && may_write && it.is_named()
    };
    let mut suspects: Vec<_> = history.activations.iter().enumerate().filter(is_suspect).collect();
    // One that is only partly between the times must have a suspect in that part.
    let is_within = |it: &Activation| it.start >= since && it.end.is_some_and(|end| end <= until);
    let within = suspects.iter().filter(|(_, it)| is_within(it));
    let holders: BTreeSet<_> =
        within.flat_map(|it| history.lineage(it.0)).map(|it| it.start).collect();
    if !holders.is_empty() {
        suspects.retain(|(_, it)| holders.contains(&it.start));
    }
    let pieces: Vec<_> = match &mismatch.mirror.pairing.domain {
        Domain::Pieces(kind) => {
            mismatch.wrong.iter().map(|it| format!("{kind} {}", it.key[1])).collect()
        }
        _ => Vec::new(),
    };
    let is_for_piece = |index: usize| {
        let calls = history.lineage(index).filter_map(|it| it.call.as_ref());
        calls.flat_map(|call| &call.arguments).any(|argument| pieces.contains(&argument.value))
    };
    let owner = |index| history.lineage(index).skip(1).find(|it| it.is_named()).map(|it| it.start);
    let round = |index| history.round_of(index).map(|it| it.start);

    let mut found: Option<(usize, &Activation)> = None;
    loop {
        let outer = found.map(|(_, it)| it.start);
        let inner: Vec<_> = suspects.iter().filter(|(index, _)| owner(*index) == outer).collect();
        let distinct: BTreeSet<_> =
            inner.iter().map(|(index, it)| (place(it), round(*index))).collect();
        if distinct.len() != 1 {
            return found.map(|(index, _)| index);
        }
        found =
            inner.iter().find(|(index, _)| is_for_piece(*index)).or(inner.first()).map(|it| **it);
    }
}
