//! Finds what the rules were doing when a mismatch came about.

use std::cmp::Ordering;

use super::attribute::DISTANCE;
use super::coding::Class;
use super::mirror::{Basis, Pair, Sample};
use super::mismatch::{Mismatch, Moment, Trust};
use super::suspects::{Writers, idle_loop, latest_writer, suspect};
use super::table::{Datum, Key};
use crate::trace::history::{History, Time};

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
    match first_missed_of_all(mismatch, pair) {
        Some(time) if is_in_sight(mismatch, time, history) => {
            Some(Blame { time, cause: Cause::Missed(history.writer_at(time)?) })
        }
        Some(_) => None,
        None => extra_change(mismatch, pair, writers, timeline),
    }
}

/// The first true change of any key that the view does not follow.
fn first_missed_of_all(mismatch: &Mismatch, pair: Pair) -> Option<Time> {
    // After a solution has stopped, a key that it misses may come right by chance.
    let keys = match mismatch.pace {
        Ordering::Less => pair.truth.keys(&mismatch.mirror.pairing.domain).to_vec(),
        _ => mismatch.wrong.iter().map(|it| it.key).collect(),
    };
    keys.into_iter().filter_map(|key| first_missed(mismatch, key, pair)).min()
}

/// Whether the view was looked at closely enough to say that it first missed the change at a time.
fn is_in_sight(mismatch: &Mismatch, time: Time, history: &History) -> bool {
    // A solution that stops early has gone wrong in some way that its last state does not show.
    let has_rounds_left = history.rounds().any(|(_, it)| it.start > time);
    let unseen_rounds = |until| history.rounds_in(mismatch.since.in_rules..until);
    (mismatch.mirror.basis != Basis::Presumed || !has_rounds_left)
        && (unseen_rounds(mismatch.at.in_rules) <= 1 || unseen_rounds(time) == 1)
}

/// The blame for a value that is wrong although the view has missed no true change.
fn extra_change(
    mismatch: &Mismatch,
    pair: Pair,
    writers: &Writers,
    timeline: &[Moment],
) -> Option<Blame> {
    let history = &pair.truth.history;
    let removals = mismatch.wrong.iter().filter_map(|it| unmade_removal(mismatch, it, pair));
    if let Some(time) = removals.min() {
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

    let extra = |index: usize| {
        // A rule that is not known to write the view yields to any change that is missed meanwhile.
        let activation = &history.activations[index];
        let end = if writers.include(activation) { activation.end? } else { narrow[1] };
        Some(Blame { time: end.min(until), cause: Cause::Extra(index) })
    };
    let suspect = suspect(mismatch, history, narrow, Some(writers))
        .or_else(|| suspect(mismatch, history, narrow, None))
        .or_else(|| suspect(mismatch, history, [since, until], Some(writers)))
        .or_else(|| idle_loop(history, [since, until], writers));
    if let Some(index) = suspect {
        return extra(index);
    }

    let end = last.end?;
    let has_stopped = until > last.start
        && pair.truth.change_times().all(|time| !(since + 1..=end).contains(&time))
        && history.rounds().all(|(index, it)| index == last_index || it.start <= since);
    if has_stopped && mismatch.pace.is_gt() {
        return Some(Blame { time: since.min(end), cause: Cause::Overrun(last_index) });
    }
    latest_writer(history, [since, until], writers).and_then(extra)
}

/// When a piece has left, if the solution still changes it within that round.
fn unmade_removal(mismatch: &Mismatch, sample: &Sample, pair: Pair) -> Option<Time> {
    let domain = &mismatch.mirror.pairing.domain;
    let placed = pair.truth.table(domain, &domain.presence()?).series(sample.key);
    let &(time, last) = placed.during(0, mismatch.at.in_rules).last()?;
    let is_recent = pair.truth.history.rounds_in(time..mismatch.since.in_rules) == 0;
    (last == Datum::Absent && is_recent).then_some(time)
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
            None if entry.allows(&facts, held) && mismatch.pace.is_ge() => missed = None,
            None => missed = missed.or(Some(time)),
        }
    }
    missed
}
