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

/// In how many of the runs a variable fails before all the trusted others, with them, or after them.
#[derive(Default)]
pub(super) struct Lead {
    first: usize,
    level: usize,
    late: usize,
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
        let held = self.right.iter().filter(|(_, it)| it.iter().all(|it| it.view != view));
        5 * held.count() > self.right.len()
    }

    /// Whether the answer is wrong in an eighth of the runs in which a view fails, or nearly so.
    pub fn often_matters(&self, view: &View) -> bool {
        let [right, wrong] = [&self.right, &self.wrong]
            .map(|runs| runs.iter().filter(|(_, it)| it.iter().any(|it| it.view == view)).count());
        right < 7 * wrong + 3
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
            let last_right = own.clone().map(|it| it.since).min();
            let own = if is_rough { last_right } else { own.map(|it| it.at).min() };
            let others = failures.iter().filter(|it| !is_own(it) && it.trust > Trust::Low);
            let other = others.map(|it| (it.at, it.since)).min();
            // What never fails comes after all that does.
            match (own.is_none(), own).cmp(&(other.is_none(), other.map(|it| it.0))) {
                Ordering::Less => lead.first += 1,
                Ordering::Equal => lead.level += usize::from(own.is_some()),
                // One that is looked at seldom may have gone wrong unseen.
                Ordering::Greater if last_right.zip(other).is_some_and(|(own, it)| own < it.1) => {}
                Ordering::Greater => lead.late += 1,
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

impl Lead {
    /// It is not known if there are too few runs.
    pub fn is_mostly_first(&self) -> Option<bool> {
        let Self { first, level, runs, .. } = *self;
        (runs >= RUNS_FOR_FIRST).then_some(4 * (first + level) >= 3 * runs && 2 * first > runs)
    }
}
