//! Weighs the mismatches of all the views on one case, and decides which came first, if that is sure.

use std::collections::BTreeSet;

use super::attribute::{Attribute, COLUMN, COUNT, DISTANCE, Domain, ROW};
use super::blame::{self, Blame, Cause, Writers};
use super::mirror::{Pair, Pairing, Record};
use super::mismatch::{self, Mismatch, Trial, Trust};
use super::recording::Form;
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
        let deciding = self.mismatches.iter().filter(|(it, _)| !is_echo(it, self.trials));
        let first = deciding.clone().find_map(|(_, blame)| *blame);
        let first = first.filter(|blame| misprint.is_none_or(|print| blame.time <= print.time));
        let Some(blame) = first else {
            return misprint.filter(|print| self.agrees_until(print.time));
        };
        // A view that went wrong in an earlier round, at a moment that cannot be named, leaves this
        // one in doubt. So does a board that nothing mirrors, if only a counter is seen to be wrong.
        let round = blame.cause.activation().and_then(|it| self.pair.truth.history.round_of(it));
        let start = round.map_or(blame.time, |round| round.start);
        let is_preceded = deciding.clone().any(|(it, _)| it.at.in_rules < start);
        let end = round.and_then(|round| round.end).unwrap_or(blame.time);
        let is_on_board =
            |(it, blame): &Blamed| it.mirror.is_of_board() && time_of(it, *blame) <= end;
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
                let Pairing { attributes, domain: own, .. } = &trial.mirror.pairing;
                // Whatever a grid holds of a kind shows where its pieces are.
                let shows_cells = |it: &Attribute| {
                    own == *domain && attribute.aspect == COUNT && it.source == attribute.source
                };
                has_visit && attributes.iter().any(|it| it.tells_of(attribute) || shows_cells(it))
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
/// better one has gone wrong. Or it may be the best there is of its part of the state. Then it must
/// hold that at several points, and the board must not stay right for long after it.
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
    let is_outdone = trials.iter().any(|it| {
        let other = it[0].mirror;
        Trust::of(it) > Trust::Low && other.subject().tells_of(subject) && other.is_of_board()
    });
    let Record { confirmed, refuted, samples, covered, .. } = mismatch.mirror.record;
    let is_lasting = mismatch.mirrors > 2
        || !mismatch.mirror.pairing.view.is_variable()
        || subject.aspect == DISTANCE;
    let board_wrong_at =
        better.filter(|it| it.0.mirror.is_of_board()).map(|it| time_of(&it.0, it.1)).min();
    let is_borne_out = board_wrong_at.is_none_or(|later| {
        let rounds_after =
            |time| history.rounds().filter(|(_, it)| (time..later).contains(&it.start)).count();
        3 * refuted <= 2 * confirmed && blame.is_some_and(|it| rounds_after(it.time) <= 1)
    });
    let is_credible = is_lasting && 2 * covered > samples && is_borne_out;
    mismatch.trust > Trust::Low || fills_gap || !is_outdone && is_credible
}

/// Whether it only counts by cell the items of a list whose pieces are mirrored by number. Such a list
/// often keeps a piece that has left, so the count may show a difference but not decide one.
fn is_echo(mismatch: &Mismatch, trials: &[Vec<Trial>]) -> bool {
    let view = &mismatch.mirror.pairing.view;
    let is_by_number = |it: &Vec<Trial>| {
        let (pairing, aspect) = (&it[0].mirror.pairing, it[0].mirror.subject().aspect.as_str());
        pairing.view.origin == view.origin
            && [ROW, COLUMN].contains(&aspect)
            && Trust::of(it) > Trust::Low
    };
    matches!(view.form, Form::Count { .. }) && trials.iter().any(is_by_number)
}
