//! Weighs the mismatches of all the views on one case, and decides which came first, if that is sure.

use std::collections::BTreeSet;

use super::attribute::{Attribute, COLUMN, COUNT, Domain, ROW};
use super::blame::{self, Blame, Cause, Writers};
use super::mirror::{Pair, Record};
use super::mismatch::{self, Mismatch, Trial, Trust};
use super::table::Shape;
use crate::trace::history::{History, Time};

pub(super) type Blamed<'a> = (Mismatch<'a>, Option<Blame>);

pub(super) struct Evidence<'a> {
    pub pair: Pair<'a>,
    /// For each view, those of its mirrors.
    pub trials: &'a [Vec<Trial<'a>>],
    /// The earliest first. One that has no blame is put at the time at which it was seen.
    pub mismatches: Vec<Blamed<'a>>,
    /// The parts of the state that the rules change in any run.
    changing: BTreeSet<(&'a Domain, &'a Attribute)>,
}

impl<'a> Evidence<'a> {
    /// `runs` are those that the mirrors were learnt from.
    pub fn gather(trials: &'a [Vec<Trial<'a>>], pair: Pair<'a>, runs: &[Pair<'a>]) -> Self {
        let timeline: Vec<_> = trials.iter().flatten().flat_map(|it| it.in_step(pair)).collect();
        let mut mismatches = Vec::new();
        for own in trials {
            let found = mismatch::first_mismatch(own, trials);
            let blame = found.as_ref().and_then(|mismatch| {
                let writers = Writers::of(mismatch.mirror, runs.iter().copied().chain([pair]));
                blame::blame(mismatch, pair, &writers, &timeline)
            });
            mismatches.extend(found.map(|mismatch| (mismatch, blame)));
        }
        mismatches.sort_by_key(|(it, blame)| (time_of(it, *blame), blame.is_none(), *blame));

        let is_heard: Vec<_> = mismatches
            .iter()
            .map(|it| is_heard(it, &mismatches, trials, &pair.truth.history))
            .collect();
        let mismatches =
            mismatches.into_iter().zip(is_heard).filter(|it| it.1).map(|it| it.0).collect();

        let changing = runs.iter().chain([&pair]).flat_map(|run| run.truth.changing()).collect();
        Self { pair, trials, mismatches, changing }
    }

    pub fn has_mismatches(&self) -> bool {
        !self.mismatches.is_empty()
    }

    /// `right_lines` is how many lines at the start of the solution's answer are right.
    pub fn verdict(&self, right_lines: Option<usize>) -> Option<Blame> {
        let misprint = right_lines.and_then(|lines| self.misprint(lines));
        let first = self.mismatches.iter().find_map(|(_, blame)| *blame);
        let first = first.filter(|blame| misprint.is_none_or(|print| blame.time <= print.time));
        let Some(blame) = first else {
            return misprint.filter(|print| self.agrees_until(print.time));
        };
        // A view that went wrong in an earlier round, at a moment that cannot be named, leaves this
        // one in doubt. So does a board that nothing mirrors, if only a counter is seen to be wrong.
        let round = blame.cause.activation().and_then(|it| self.pair.truth.history.round_of(it));
        let start = round.map_or(blame.time, |round| round.start);
        let is_preceded = self.mismatches.iter().any(|(it, _)| it.at.in_rules < start);
        let end = round.and_then(|round| round.end).unwrap_or(blame.time);
        let is_on_board = |(it, blame): &Blamed| is_of_board(it) && time_of(it, *blame) <= end;
        let is_blind = !self.mismatches.iter().any(is_on_board)
            && self.unmirrored(blame.time).any(|it| self.is_main(it));
        (!is_preceded && !is_blind).then_some(blame)
    }

    /// Whether the solution is seen to hold the whole of the true state up to a time.
    fn agrees_until(&self, time: Time) -> bool {
        !self.trials.is_empty()
            && self.mismatches.iter().all(|(it, _)| it.since.in_rules >= time)
            && self.unmirrored(time).next().is_none()
    }

    /// The statement that prints the first line that the solution gets wrong.
    fn misprint(&self, right_lines: usize) -> Option<Blame> {
        let mut lines = 0;
        let update = self.pair.truth.history.updates.iter().find(|update| {
            lines += update.changes.printed.lines().count();
            lines > right_lines
        });
        let update = update.filter(|_| self.pair.truth.is_only_case())?;
        Some(Blame { time: update.time, cause: Cause::Answer(update.activation?) })
    }

    /// The parts of the state that no view is seen to follow up to a time.
    pub fn unmirrored(&self, time: Time) -> impl Iterator<Item = (&Domain, &Attribute)> {
        self.changing.iter().copied().filter(move |(domain, attribute)| {
            let times = self.pair.truth.table(domain, attribute).times();
            let last_change = times.filter(|it| *it < time).max().unwrap_or(0);
            !self.trials.iter().flatten().any(|trial| {
                let has_visit = trial.clears(last_change) || trial.failure.is_some();
                has_visit && trial.mirror.pairing.attributes.iter().any(|it| it.tells_of(attribute))
            })
        })
    }

    /// Whether it is where pieces are, or a layer that the input gives. Others are often a means
    /// that a solution does without.
    fn is_main(&self, (domain, attribute): (&Domain, &Attribute)) -> bool {
        let is_given = self.pair.truth.table(domain, attribute).times().any(|time| time == 0);
        domain.shape() == Shape::Grid && (attribute.aspect == COUNT || is_given)
    }
}

fn time_of(mismatch: &Mismatch, blame: Option<Blame>) -> Time {
    blame.map_or(mismatch.at.in_rules, |blame| blame.time)
}

/// A view that often fails is heard only where no better one can tell. It may fill a gap in which a
/// better one has gone wrong. Or it may be the best there is of its part of the state, and then it must
/// hold that at several points and in many runs, and the board must not stay right for long after it.
fn is_heard(
    (mismatch, blame): &Blamed,
    all: &[Blamed],
    trials: &[Vec<Trial>],
    history: &History,
) -> bool {
    let subject = mismatch.mirror.subject();
    let better = all.iter().filter(|it| it.0.trust > Trust::Low);
    let fills_gap = better.clone().any(|(other, _)| {
        let gap = other.since.in_rules + 1..=other.at.in_rules;
        other.mirror.pairing.domain == mismatch.mirror.pairing.domain
            && other.mirror.subject().tells_of(subject)
            && blame.is_some_and(|it| gap.contains(&it.time))
    });
    let is_outdone = trials
        .iter()
        .any(|it| Trust::of(it) > Trust::Low && it[0].mirror.subject().tells_of(subject));
    let board_wrong_at =
        better.filter(|it| is_of_board(&it.0)).map(|it| time_of(&it.0, it.1)).min();
    let is_borne_out = board_wrong_at.is_none_or(|later| {
        let is_soon = |time| {
            history.rounds().filter(|(_, it)| (time..later).contains(&it.start)).count() <= 1
        };
        let Record { confirmed, refuted, .. } = mismatch.mirror.record;
        mismatch.mirrors > 2
            && 3 * refuted <= 2 * confirmed
            && blame.is_some_and(|it| is_soon(it.time))
    });
    mismatch.trust > Trust::Low || fills_gap || !is_outdone && is_borne_out
}

/// Whether it is of cells or pieces, and not just a counter.
fn is_of_board(mismatch: &Mismatch) -> bool {
    match &mismatch.mirror.pairing.domain {
        Domain::Cells(_) | Domain::Pieces(_) => true,
        Domain::Value(attribute) => [ROW, COLUMN].contains(&attribute.aspect.as_str()),
        Domain::Items(_) => false,
    }
}
