//! Which views go wrong in the other runs, and which first. A solution mostly has one mistake, so the
//! view that shows it does so in all the runs whose answers are wrong.

use std::cmp::Ordering;

use super::mirror::{Basis, Mirror, Pair};
use super::mismatch::{Mismatch, Trial, Trust, first_mismatch};
use super::recording::View;
use crate::trace::history::Time;

/// It takes so many runs to say that a view is mostly first, and that something always or
/// hardly ever happens.
const RUNS_FOR_FIRST: usize = 3;
const RUNS_FOR_ALWAYS: usize = 12;

pub(super) struct Precedence<'a> {
    /// Each run whose answer is right or wrong, with the views that fail in it.
    right: Vec<(Pair<'a>, Vec<Failure<'a>>)>,
    wrong: Vec<(Pair<'a>, Vec<Failure<'a>>)>,
}

struct Failure<'a> {
    view: &'a View,
    trust: Trust,
    since: Time,
    at: Time,
}

/// In how many of the runs a variable fails before all the trusted others, or with them.
#[derive(Default)]
pub(super) struct Lead {
    first: usize,
    level: usize,
    runs: usize,
}

impl<'a> Precedence<'a> {
    pub fn of(mirrors: &'a [Vec<Mirror>], runs: impl Iterator<Item = Pair<'a>>) -> Self {
        let with_failures = |run| {
            let failure = |view: &'a Vec<Mirror>| {
                let trials = [Trial::all(view, run)];
                let Mismatch { trust, since, at, .. } = first_mismatch(&trials[0], &trials)?;
                let view = &view[0].pairing.view;
                Some(Failure { view, trust, since: since.in_rules, at: at.in_rules })
            };
            (run, mirrors.iter().filter_map(failure).collect())
        };
        let (right, wrong) = runs.map(with_failures).partition(|it: &(Pair, _)| it.0.is_right);
        Self { right, wrong }
    }

    /// Whether a view is right throughout over a fifth of the runs whose answers are right.
    pub fn often_holds(&self, view: &View) -> bool {
        5 * (self.right.len() - count_failures(view, &self.right)) > self.right.len()
    }

    /// Whether the answer is wrong in an eighth of the runs in which a view fails, or nearly so.
    pub fn often_matters(&self, view: &View) -> bool {
        count_failures(view, &self.right) < 7 * count_failures(view, &self.wrong) + 3
    }

    /// Whether many answers are right, and yet a view fails in most of their runs.
    pub fn hardly_holds(&self, view: &View) -> bool {
        self.right.len() >= RUNS_FOR_ALWAYS && !self.often_holds(view)
    }

    /// The views of one variable go together, since a mistake may show in a row or in a column.
    pub fn lead(&self, mismatch: &Mismatch) -> Lead {
        let view = &mismatch.mirror.pairing.view;
        let is_own = |it: &Failure| {
            it.view == view || it.view.origin == view.origin && it.trust <= mismatch.trust
        };
        let mut lead = Lead { runs: self.wrong.len(), ..Lead::default() };
        // A rough mirror is looked at seldom, so it is given the benefit of the doubt.
        let is_rough = mismatch.mirror.basis == Basis::Rough;
        for (_, failures) in &self.wrong {
            let own = failures.iter().filter(|it| is_own(it));
            let own = own.map(|it| if is_rough { it.since } else { it.at }).min();
            let others = failures.iter().filter(|it| !is_own(it) && it.trust > Trust::Low);
            let other = others.map(|it| it.at).min();
            // What never fails comes after all that does.
            match (own.is_none(), own).cmp(&(other.is_none(), other)) {
                Ordering::Less => lead.first += 1,
                Ordering::Equal => lead.level += usize::from(own.is_some()),
                Ordering::Greater => {}
            }
        }
        lead
    }

    /// Whether there are many runs, and no trusted view fails in any before a moment of that run.
    pub fn always_follows(&self, moment: impl Fn(&Pair) -> Option<Time>) -> bool {
        let follows = |(run, failures): &(Pair, Vec<Failure>)| {
            let failure = failures.iter().filter(|it| it.trust > Trust::Low).map(|it| it.at).min();
            failure.is_none_or(|failure| moment(run).is_some_and(|it| it <= failure))
        };
        self.wrong.len() >= RUNS_FOR_ALWAYS && self.wrong.iter().all(follows)
    }
}

fn count_failures(view: &View, runs: &[(Pair, Vec<Failure>)]) -> usize {
    runs.iter().filter(|(_, failures)| failures.iter().any(|it| it.view == view)).count()
}

impl Lead {
    /// It is not known if there are too few runs.
    pub fn is_mostly_first(&self) -> Option<bool> {
        let Self { first, level, runs } = *self;
        (runs >= RUNS_FOR_FIRST).then_some(4 * (first + level) >= 3 * runs && 2 * first > runs)
    }
}
