//! Weighs the mismatches of all the views on one case, and decides which came first, if that is sure.

use std::collections::BTreeSet;

use super::attribute::{Attribute, COLUMN, COUNT, Domain, ROW};
use super::blame::{self, Blame, Blamed, Cause};
use super::columns::WHOLE;
use super::hearing::{Hearing, Standing};
use super::mirror::{Mirror, Pair, Pairing};
use super::mismatch::{self, Mismatch, Trial, Trust};
use super::precedence::Precedence;
use super::suspects::Writers;
use super::table::Shape;
use crate::trace::history::{Activation, Time};

pub(super) struct Evidence<'a> {
    pub pair: Pair<'a>,
    /// For each view, those of its mirrors.
    pub trials: &'a [Vec<Trial<'a>>],
    precedence: &'a Precedence<'a>,
    /// The earliest first. One that has no blame is put at the time at which it was seen.
    mismatches: Vec<(Blamed<'a>, Standing)>,
    /// The parts of the state that the rules change in any run.
    changing: BTreeSet<(&'a Domain, &'a Attribute)>,
}

impl<'a> Evidence<'a> {
    /// `runs` are those that the mirrors were learnt from.
    pub fn gather(
        trials: &'a [Vec<Trial<'a>>],
        pair: Pair<'a>,
        runs: &[Pair<'a>],
        precedence: &'a Precedence,
    ) -> Self {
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
        mismatches.sort_by_key(|it| (time_of(it), it.1.is_none(), it.1));

        let hearing = Hearing { mismatches: &mismatches, trials, precedence, pair };
        let standings = hearing.standings();
        let mismatches = mismatches.into_iter().zip(standings).collect();

        let changing = runs.iter().chain([&pair]).flat_map(|run| run.truth.changing()).collect();
        Self { pair, trials, precedence, mismatches, changing }
    }

    fn with_standing(
        &self,
        wanted: &'static [Standing],
    ) -> impl Iterator<Item = &Blamed<'a>> + Clone {
        self.mismatches.iter().filter(|it| wanted.contains(&it.1)).map(|it| &it.0)
    }

    /// The mismatches that count.
    pub fn heard(&self) -> impl Iterator<Item = &Blamed<'a>> {
        self.with_standing(&[Standing::Deciding, Standing::Supporting])
    }

    /// `right_lines` is how many lines at the start of the solution's answer are right.
    pub fn verdict(&self, right_lines: Option<usize>) -> Option<Blame> {
        let misprint = right_lines.and_then(|lines| self.misprint(lines));
        let deciding = self.with_standing(&[Standing::Deciding]);
        let blamed = deciding.filter_map(|(it, blame)| Some((it, (*blame)?)));
        let is_consequence =
            |it: &Mismatch| blamed.clone().any(|(other, _)| it.follows(other, self.pair));
        let first = blamed.clone().find(|(it, _)| !is_consequence(it));
        match first.filter(|(_, blame)| misprint.is_none_or(|print| blame.time <= print.time)) {
            Some((mismatch, blame)) => self.is_sure(mismatch, blame).then_some(blame),
            None => misprint.filter(|print| self.agrees_until(print.time)),
        }
    }

    /// Whether nothing suggests that the solution went wrong in an earlier step.
    fn is_sure(&self, first: &Mismatch, blame: Blame) -> bool {
        let history = &self.pair.truth.history;
        let step = blame.cause.activation().and_then(|it| history.step_of(it));
        let start = step.map_or(blame.time, |step| step.start);
        let round = blame.cause.activation().and_then(|it| history.round_of(it));
        // Only a counter is seen to be wrong, and a board has no mirror.
        let end = round.and_then(|round| round.end).unwrap_or(blame.time);
        let is_on_board = |it: &Blamed| it.0.mirror.is_of_board() && time_of(it) <= end;
        let is_blind = !self.heard().any(is_on_board)
            && self.unmirrored(blame.time).any(|it| self.is_main(it));
        let has_suspect = self.unmirrored(start).any(|it| self.is_suspect(it, start, round))
            || self.has_blind_spot(start)
            || self.has_hidden_change(start);
        !self.is_preceded(first, start) && !is_blind && !has_suspect
    }

    /// Whether another view went wrong before a time, or may have at a moment that cannot be named.
    fn is_preceded(&self, first: &Mismatch, time: Time) -> bool {
        self.mismatches.iter().any(|(blamed, standing)| {
            let (it, blame) = blamed;
            let is_rival = blame.is_none()
                && it.mirror.is_of_board()
                && it.trust >= first.trust
                && (it.at.in_rules < Time::MAX || first.at.in_rules == Time::MAX)
                && it.since.in_rules < first.since.in_rules;
            match standing {
                Standing::Deciding if is_rival => it.since.in_rules + 1 < time,
                Standing::Deciding => it.at.in_rules < time,
                Standing::Doubtful => {
                    it.mirror.is_of_board() && it.mirrors > 2 && time_of(blamed) < time
                }
                Standing::Supporting | Standing::Harmless => false,
            }
        })
    }

    /// Whether a part of the state that nothing mirrors may well hold the cause of what is seen at
    /// a time. A mistake that strikes often is just what keeps a mirror from being learnt.
    fn is_suspect(
        &self,
        (domain, attribute): (&Domain, &Attribute),
        time: Time,
        round: Option<&Activation>,
    ) -> bool {
        let first_change = |pair: &Pair| {
            // What an earlier loop has set up is not at play.
            let rounds = pair.truth.history.rounds().map(|it| it.1);
            let mut own = rounds
                .filter(|it| round.is_some_and(|round| it.activity.span == round.activity.span));
            let start = own.next().map_or(0, |it| it.start);
            pair.truth.table(domain, attribute).first_change_after(start)
        };
        let is_counter = domain.shape() == Shape::Single && attribute.aspect == WHOLE;
        !is_counter
            && first_change(&self.pair).is_some_and(|it| it < time)
            && self.precedence.always_follows(first_change)
    }

    /// The same for a class of values that a board is not known to write in any one way.
    fn has_blind_spot(&self, time: Time) -> bool {
        let boards =
            self.trials.iter().filter(|it| Trust::of(it) > Trust::Low).map(|it| it[0].mirror);
        boards.filter(|it| it.is_of_board() && it.record.is_mostly_covered()).any(|mirror| {
            mirror.first_blind_spot(self.pair).is_some_and(|it| it <= time)
                && self.precedence.always_follows(|run| mirror.first_blind_spot(*run))
        })
    }

    /// Whether a layer has changed by a time in a way that none of its trusted views shows. A write
    /// that a solution always leaves out is learnt as part of its coding.
    fn has_hidden_change(&self, time: Time) -> bool {
        let trusted = self.trials.iter().filter(|it| Trust::of(it) > Trust::Low);
        let mirrors = trusted.map(|it| it[0].mirror);
        mirrors.clone().filter(|it| it.is_of_layer()).any(|mirror| {
            let mut others = mirrors.clone().filter(|it| it.subject().tells_of(mirror.subject()));
            mirror.first_hidden_change(self.pair).is_some_and(|it| it <= time)
                && others.all(|it| it.first_hidden_change(self.pair).is_some())
        })
    }

    /// Whether the solution is seen to hold the whole of the true state up to a time.
    fn agrees_until(&self, time: Time) -> bool {
        let doubtful = self.with_standing(&[Standing::Doubtful]);
        let mut wrong = self.heard().chain(doubtful.filter(|it| it.0.mirror.is_of_board()));
        let layers = self.trials.iter().map(|it| it[0].mirror).filter(|it| it.is_of_layer());
        let is_compared =
            |layer: &Mirror| layers.clone().any(|it| it.is_twin_of(layer) && it.covers(self.pair));
        // A score that is always out by the same amount has a mirror too, but a poor one.
        let counters = self.trials.iter().filter(|it| it[0].mirror.is_of_counter());
        let is_trusted = |counter: &Vec<Trial>| {
            let mut twins =
                counters.clone().filter(|it| it[0].mirror.is_twin_of(counter[0].mirror));
            twins.any(|it| Trust::of(it) > Trust::Low)
        };
        !self.trials.is_empty()
            && layers.clone().all(is_compared)
            && !self.has_hidden_change(time)
            && counters.clone().all(is_trusted)
            && wrong.all(|(it, _)| it.since.in_rules >= time)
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
    pub fn unmirrored(&self, time: Time) -> impl Iterator<Item = (&'a Domain, &'a Attribute)> {
        let views = self.trials.iter().filter(|view| !self.is_in_doubt(view, time));
        let trials: Vec<_> = views.flatten().collect();
        self.changing.iter().copied().filter(move |(domain, attribute)| {
            let times = self.pair.truth.table(domain, attribute).times();
            let last_change = times.filter(|it| *it < time).max().unwrap_or(0);
            let seen = trials.iter().filter(|it| it.clears(last_change) || it.failure.is_some());
            let mut telling = seen.flat_map(|trial| {
                let Pairing { attributes, domain: own, .. } = &trial.mirror.pairing;
                // Whatever a grid holds of a kind shows where its pieces are.
                let shows_cells = move |it: &Attribute| {
                    own == *domain && attribute.aspect == COUNT && it.source == attribute.source
                };
                attributes.iter().filter(move |it| it.tells_of(attribute) || shows_cells(it))
            });
            // A row tells of a place only with a column.
            let lacks = |axis| telling.clone().all(|it| it.aspect == axis);
            let is_half = attribute.aspect == COUNT && (lacks(ROW) || lacks(COLUMN));
            is_half || telling.next().is_none()
        })
    }

    /// Whether a view vouches for nothing at a time: it is not trusted, and has failed by then or is
    /// mostly in no known coding.
    fn is_in_doubt(&self, view: &[Trial], time: Time) -> bool {
        let Mirror { pairing, record, .. } = view[0].mirror;
        let has_failed = self.with_standing(&[Standing::Doubtful]).any(|(it, _)| {
            it.trust == Trust::Low
                && it.mirror.pairing.view == pairing.view
                && it.since.in_rules < time
        });
        has_failed || Trust::of(view) == Trust::Low && record.uncovered() > record.covered
    }

    /// Whether it is where pieces are, or a layer that the input gives. Others are often a means
    /// that a solution does without.
    fn is_main(&self, (domain, attribute): (&Domain, &Attribute)) -> bool {
        let is_given = self.pair.truth.table(domain, attribute).times().any(|time| time == 0);
        domain.shape() == Shape::Grid && (attribute.aspect == COUNT || is_given)
    }
}

fn time_of((mismatch, blame): &Blamed) -> Time {
    blame.map_or(mismatch.at.in_rules, |blame| blame.time)
}
