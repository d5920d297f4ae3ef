//! Finds the first moment at which a solution's state leaves that of the rules.
//!
//! Both are first put into `table`s. The rules' history becomes the `truth`, and a `recording` of
//! the solution has its `watched` variables and its `printed` boards. Start reading at `mirror`: a
//! view of the solution that holds some `attribute`s of the truth, in a `placement` and a `coding`
//! of its own, at points that the two pass in step. `learn` finds the mirrors, from runs in which
//! the answer is right. On the counterexample, each view's first `mismatch` gets its `blame`. The
//! `evidence` decides among those, and the `finding` says the result, with the two `boards` and the
//! lines of the solution's `writes`.
//!
//! Nothing here starts a program: `stress` makes the runs.

mod attribute;
mod blame;
mod boards;
mod candidates;
mod coding;
mod columns;
mod evidence;
mod finding;
mod learn;
mod mirror;
mod mismatch;
mod placement;
mod printed;
mod pulse;
mod recording;
mod table;
mod tabulate;
mod text;
mod truth;
mod watched;
mod writes;

pub(crate) use finding::Difference;
pub(crate) use recording::Recording;
pub(crate) use truth::Truth;

use evidence::Evidence;
use mirror::Pair;
use mismatch::Trial;

/// The rules and a solution on one input.
pub(crate) struct Example {
    pub cases: Vec<Truth>,
    pub seen: Recording,
    pub is_right: bool,
}

impl Example {
    fn pair(&self, case: usize) -> Option<Pair<'_>> {
        Some(Pair { truth: self.cases.get(case)?, seen: &self.seen, earlier: &self.cases[..case] })
    }
}

/// Learns from `examples`, which should have right answers if the solution gives any. `right_lines`
/// is how many lines at the start of its wrong answer are right, if that is known. There is no
/// difference where the match is unsure, or if it `must_stop` while it learns.
pub(crate) fn first_difference(
    examples: &[Example],
    wrong: &Example,
    right_lines: Option<usize>,
    must_stop: impl Fn() -> bool,
) -> Option<Difference> {
    let runs: Vec<_> = examples.iter().filter_map(|example| example.pair(0)).collect();
    let mut mirrors = learn::learn(&runs, must_stop)?;
    if examples.iter().any(|example| !example.is_right) {
        // A mistake that strikes in every run would pass for the solution's way of doing things.
        mirrors.retain(|view| view[0].record.refuted == 0);
    }
    for case in 0..wrong.cases.len() {
        let pair = wrong.pair(case)?;
        if case == 1 {
            // A later case is found by counting visits, so the counts must never drift apart.
            mirrors.iter_mut().for_each(|view| view.retain(|it| it.pairing.anchor.is_exact(&runs)));
            mirrors.retain(|view| !view.is_empty());
        }
        let trials =
            mirrors.iter().map(|view| view.iter().map(|it| Trial::new(it, pair)).collect());
        let trials: Vec<Vec<_>> = trials.collect();
        let evidence = Evidence::gather(&trials, pair, &runs);
        let blame = evidence.verdict(right_lines);
        if blame.is_some() || evidence.has_mismatches() {
            return blame.map(|blame| Difference::new(blame, &evidence));
        }
    }
    None
}
