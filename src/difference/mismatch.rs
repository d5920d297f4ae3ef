//! Holds the mirrors to a counterexample, and finds where each view first leaves the truth.

use std::cmp::Ordering;

use super::mirror::{Basis, Mirror, Pair, Record, Sample};
use super::table::{END, Shape};
use crate::trace::history::Time;

/// A time of the rules, and the solution's time that goes with it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Moment {
    pub in_rules: Time,
    pub in_solution: Time,
}

/// How far a view's word is taken, by how often it failed in runs whose answer was right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Trust {
    /// It may well fail for harmless reasons, but a mistake that strikes often looks the same.
    Low,
    Fair,
    High,
}

impl Trust {
    /// The trials are those of one view's mirrors, the best first.
    pub fn of(trials: &[Trial]) -> Self {
        Self::of_best(trials[0].mirror, count_exact(trials.iter().map(|it| it.mirror)))
    }

    /// The mirrors are those of one view, the best first.
    pub fn of_mirrors(mirrors: &[Mirror]) -> Self {
        Self::of_best(&mirrors[0], count_exact(mirrors.iter()))
    }

    fn of_best(best: &Mirror, mirrors: usize) -> Self {
        let Mirror { pairing, record, .. } = best;
        let Record { confirmed, refuted, .. } = record;
        // A variable that holds the state does so at several points. A temporary may at one.
        let is_fleeting =
            mirrors == 1 && pairing.view.is_variable() && pairing.anchor.in_rules != END;
        match refuted {
            _ if best.basis == Basis::Rough => Self::Low,
            0 | 1 => Self::High,
            // It has a formula for so little that it may have matched by chance.
            _ if record.uncovered() > 9 * record.covered => Self::Low,
            _ if 3 * refuted <= *confirmed && !is_fleeting => Self::Fair,
            _ => Self::Low,
        }
    }
}

fn count_exact<'a>(mirrors: impl Iterator<Item = &'a Mirror>) -> usize {
    mirrors.filter(|it| it.basis == Basis::Exact).count()
}

/// A mirror as it does on one case.
pub(super) struct Trial<'a> {
    pub mirror: &'a Mirror,
    /// Each visit up to the first at which the view is wrong.
    pub agreements: Vec<Moment>,
    /// That visit, and the samples that are wrong at it.
    pub failure: Option<(Moment, Vec<Sample>)>,
    /// Whether the solution has visits left when the rules have ended.
    runs_on: bool,
    /// The time of the first visit of the rules for which the solution has none.
    first_unmatched: Option<Time>,
}

pub(super) struct Mismatch<'a> {
    pub mirror: &'a Mirror,
    pub trust: Trust,
    /// How many exact mirrors its view has.
    pub mirrors: usize,
    /// When the view was last seen to be right, and first seen to be wrong.
    pub since: Moment,
    pub at: Moment,
    /// The solution's times at which the view itself, and this mirror of it, were last right.
    pub view_since: Time,
    pub mirror_since: Time,
    pub wrong: &'a [Sample],
    /// Whether the solution has visits of the view's anchors left at the end, or has run out of them
    /// before the mismatch.
    pub pace: Ordering,
}

impl Mismatch<'_> {
    /// Whether this is a single value that the solution wrote only after the other was seen wrong.
    pub fn follows(&self, other: &Self, pair: Pair) -> bool {
        let (view, tables) = (&self.mirror.pairing.view, self.mirror.pairing.tables(pair));
        let (since, at) = (self.since.in_solution, self.at.in_solution);
        let is_later = |sample: &Sample| {
            let writes = tables.values(sample.key).during(since, at);
            writes.last().is_some_and(|(time, _)| *time > other.at.in_solution)
        };
        view.shares_clock(&other.mirror.pairing.view)
            && view.shape == Shape::Single
            && self.wrong.iter().all(is_later)
    }
}

impl<'a> Trial<'a> {
    pub fn all(mirrors: &'a [Mirror], pair: Pair) -> Vec<Self> {
        mirrors.iter().map(|mirror| Self::new(mirror, pair)).collect()
    }

    fn new(mirror: &'a Mirror, pair: Pair) -> Self {
        let mut wrong = mirror.pairing.samples(pair);
        wrong.retain(|sample| sample.is_wrong(&mirror.coding));
        let first = wrong.iter().map(|sample| sample.visit).min();
        wrong.retain(|sample| Some(sample.visit) == first);
        let (in_rules, in_solution) = mirror.pairing.anchor.visits(pair);
        let moment =
            |visit: usize| Moment { in_rules: in_rules[visit], in_solution: in_solution[visit] };
        let agreements = (0..first.unwrap_or(in_rules.len())).map(moment).collect();
        let failure = first.map(|visit| (moment(visit), wrong));
        let runs_on = pair.seen.visits(&mirror.pairing.anchor.in_solution).len() > in_rules.len();
        let first_unmatched =
            pair.truth.visits(&mirror.pairing.anchor.in_rules).get(in_rules.len()).copied();
        Self { mirror, agreements, failure, runs_on, first_unmatched }
    }

    /// The moments at which the two sides were in step, as far as this view shows.
    pub fn in_step(&self, pair: Pair) -> Vec<Moment> {
        let (in_rules, in_solution) = self.mirror.pairing.earliest.visits(pair);
        let earliest = in_rules.iter().zip(in_solution).zip(&self.agreements);
        let earliest =
            earliest.map(|((&in_rules, &in_solution), _)| Moment { in_rules, in_solution });
        let is_sure = self.mirror.record.refuted <= 1 && self.mirror.pairing.view.is_variable();
        earliest.chain(self.agreements.iter().copied()).filter(|_| is_sure).collect()
    }

    /// Whether it sees nothing wrong at its first visit from this time on.
    pub fn clears(&self, time: Time) -> bool {
        self.agreements.last().is_some_and(|it| it.in_rules >= time)
    }
}

/// The first mismatch of one view, given the trials of its mirrors with the best first, and those of
/// every view.
pub(super) fn first_mismatch<'a>(
    trials: &'a [Trial<'a>],
    all: &[Vec<Trial>],
) -> Option<Mismatch<'a>> {
    let failures = trials.iter().enumerate().filter_map(|(rank, trial)| {
        let (at, wrong) = trial.failure.as_ref()?;
        // Midway through a round, a solution may be free to differ in ways that were never seen.
        let is_harmless = trials[..rank].iter().any(|better| better.clears(at.in_rules));
        (!is_harmless).then_some((trial, *at, wrong))
    });
    let (trial, at, wrong) =
        failures.min_by_key(|(it, at, _)| (it.mirror.basis == Basis::Presumed, at.in_rules))?;
    let mirror = trial.mirror;
    // A view that is looked at seldom, such as a spare copy, is as late as its twins show.
    let is_twin = |it: &&Trial| {
        let other = &it.mirror.pairing;
        other.view == mirror.pairing.view
            || it.mirror.is_twin_of(mirror)
                && mirror.basis != Basis::Rough
                && it.mirror.record.refuted <= mirror.record.refuted + 1
                && other.view.shares_clock(&mirror.pairing.view)
    };
    let last_right = |trials: &mut dyn Iterator<Item = &Trial>| {
        let trials = trials.filter(|it| it.mirror.basis != Basis::Presumed);
        let agreements = trials.flat_map(|trial| &trial.agreements);
        let earlier =
            agreements.filter(|it| it.in_rules < at.in_rules && it.in_solution < at.in_solution);
        earlier.max().copied().unwrap_or_default()
    };
    let is_short = |it: &Trial| it.first_unmatched.is_some_and(|time| time < at.in_rules);
    let pace = trials.iter().any(|it| it.runs_on).cmp(&trials.iter().any(is_short));
    Some(Mismatch {
        mirror,
        trust: if mirror.basis == Basis::Exact { Trust::of(trials) } else { Trust::Low },
        mirrors: count_exact(trials.iter().map(|it| it.mirror)),
        since: last_right(&mut all.iter().flatten().filter(is_twin)),
        at,
        view_since: last_right(&mut trials.iter()).in_solution,
        mirror_since: trial.agreements.last().map_or(0, |it| it.in_solution),
        wrong,
        pace,
    })
}
