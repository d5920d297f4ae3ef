//! Learns a solution's mirrors from its other runs, and holds each case of a counterexample to them.

use super::attribute::{Attribute, Domain};
use super::evidence::Evidence;
use super::finding::Difference;
use super::mirror::{Mirror, Pair};
use super::mismatch::{Trial, Trust};
use super::precedence::Precedence;
use super::recording::View;
use super::{learn, rough};
use crate::trace::history::Time;

/// Where there are fewer right answers than this to learn from, wrong ones make up the number.
const FEWEST_RUNS: usize = 20;
const MOST_FAILED_RUNS: usize = 24;

pub(super) struct Inquiry<'a> {
    /// The runs that the mirrors were learnt from, those with right answers first.
    runs: Vec<Pair<'a>>,
    /// Runs whose answers are wrong, learnt from or not.
    failed: Vec<Pair<'a>>,
    /// For each view, its mirrors, the best first.
    mirrors: Vec<Vec<Mirror>>,
}

pub(super) enum Outcome {
    Found(Box<Difference>),
    /// With the parts of the state that nothing mirrors.
    Unsure(Vec<(Domain, Attribute)>),
    /// The difference may be in a later case.
    Agrees,
}

impl<'a> Inquiry<'a> {
    pub fn learn(
        all: impl Iterator<Item = Pair<'a>>,
        must_stop: impl Fn() -> bool,
    ) -> Option<Self> {
        let (mut runs, mut failed): (Vec<_>, Vec<_>) = all.partition(|run| run.is_right);
        failed.truncate(MOST_FAILED_RUNS);
        runs.extend(failed.iter().take(FEWEST_RUNS.saturating_sub(runs.len())));
        let mirrors = learn::learn(&runs, must_stop)?;
        Some(Self { runs, failed, mirrors })
    }

    /// Adds rough mirrors of the `wanted` parts of the state, in place of any that are not trusted.
    pub fn learn_roughly(
        &mut self,
        wanted: &[(Domain, Attribute)],
        must_stop: impl Fn() -> bool,
    ) -> Option<()> {
        let runs: Vec<_> = self.all_runs().collect();
        let trusted = self.mirrors.iter().filter(|it| Trust::of_mirrors(it) > Trust::Low);
        let is_free = |view: &View| trusted.clone().all(|it| it[0].pairing.view != *view);
        let rough = rough::learn(wanted, is_free, &runs, must_stop)?;
        self.mirrors.retain(|old| rough.iter().all(|it| it[0].pairing.view != old[0].pairing.view));
        self.mirrors.extend(rough);
        Some(())
    }

    fn all_runs(&self) -> impl Iterator<Item = Pair<'a>> {
        self.runs.iter().filter(|run| run.is_right).chain(&self.failed).copied()
    }

    /// A case after the first is found by counting visits, so the counts must never drift apart.
    pub fn keep_those_in_step(&mut self) {
        for view in &mut self.mirrors {
            view.retain(|it| it.pairing.anchor.is_exact(&self.runs));
        }
        self.mirrors.retain(|view| !view.is_empty());
    }

    /// `right_lines` is how many lines at the start of the solution's answer are right.
    pub fn judge(&self, case: Pair, right_lines: Option<usize>) -> Outcome {
        let precedence = Precedence::of(&self.mirrors, self.all_runs());
        let trials: Vec<_> = self.mirrors.iter().map(|view| Trial::all(view, case)).collect();
        let evidence = Evidence::gather(&trials, case, &self.runs, &precedence);
        match evidence.verdict(right_lines) {
            Some(blame) => Outcome::Found(Box::new(Difference::new(blame, &evidence))),
            None if evidence.heard().next().is_none() && !case.truth.is_only_case() => {
                Outcome::Agrees
            }
            None => {
                let unmirrored = evidence.unmirrored(Time::MAX);
                Outcome::Unsure(unmirrored.map(|it| (it.0.clone(), it.1.clone())).collect())
            }
        }
    }
}
