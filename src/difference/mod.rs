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
mod hearing;
mod learn;
mod mirror;
mod mismatch;
mod placement;
mod precedence;
mod printed;
mod pulse;
mod recording;
mod rough;
mod table;
mod tabulate;
mod text;
mod truth;
mod watched;
mod writes;

pub(crate) use finding::Difference;
pub(crate) use recording::Recording;
pub(crate) use truth::Truth;

use attribute::{Attribute, Domain};
use evidence::Evidence;
use mirror::{Mirror, Pair};
use mismatch::{Trial, Trust};
use precedence::Precedence;
use recording::View;

use crate::trace::history::Time;

/// Where there are fewer right answers than this to learn from, wrong ones make up the number.
const FEWEST_RUNS: usize = 20;
const MOST_FAILED_RUNS: usize = 24;

/// The rules and a solution on one input.
pub(crate) struct Example {
    pub cases: Vec<Truth>,
    pub seen: Recording,
    pub is_right: bool,
}

impl Example {
    fn pair(&self, case: usize) -> Option<Pair<'_>> {
        let (truth, earlier) = (self.cases.get(case)?, &self.cases[..case]);
        Some(Pair { truth, seen: &self.seen, earlier, is_right: self.is_right })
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
    let all: Vec<_> = examples.iter().filter_map(|example| example.pair(0)).collect();
    let (mut runs, mut failed): (Vec<Pair>, Vec<_>) = all.iter().partition(|run| run.is_right);
    failed.truncate(MOST_FAILED_RUNS);
    runs.extend(failed.iter().take(FEWEST_RUNS.saturating_sub(runs.len())));
    let mut mirrors = learn::learn(&runs, &must_stop)?;
    let inquiry = Inquiry { runs: &runs, failed: &failed, right_lines };
    for case in 0..wrong.cases.len() {
        let pair = wrong.pair(case)?;
        if case == 1 {
            // A later case is found by counting visits, so the counts must never drift apart.
            mirrors.iter_mut().for_each(|view| view.retain(|it| it.pairing.anchor.is_exact(&runs)));
            mirrors.retain(|view| !view.is_empty());
        }
        let mut outcome = inquiry.judge(&mirrors, pair);
        if let (0, Outcome::Unsure(unmirrored)) = (case, &outcome) {
            let wide: Vec<_> =
                runs.iter().filter(|it| it.is_right).chain(&failed).copied().collect();
            let is_free = |view: &View| {
                mirrors
                    .iter()
                    .all(|it| it[0].pairing.view != *view || Trust::of_mirrors(it) == Trust::Low)
            };
            let rough = rough::learn(unmirrored, is_free, &wide, &must_stop)?;
            let is_replaced = |view: &Vec<Mirror>| {
                rough.iter().any(|it| it[0].pairing.view == view[0].pairing.view)
            };
            mirrors.retain(|view| !is_replaced(view));
            mirrors.extend(rough);
            outcome = inquiry.judge(&mirrors, pair);
        }
        match outcome {
            Outcome::Found(difference) => return Some(*difference),
            Outcome::Unsure(_) => return None,
            Outcome::Agrees => {}
        }
    }
    None
}

/// What a counterexample is judged by, besides the mirrors.
struct Inquiry<'a> {
    /// The runs that the mirrors were learnt from, and others whose answers are wrong.
    runs: &'a [Pair<'a>],
    failed: &'a [Pair<'a>],
    right_lines: Option<usize>,
}

enum Outcome {
    Found(Box<Difference>),
    /// With the parts of the state that nothing mirrors.
    Unsure(Vec<(Domain, Attribute)>),
    /// The difference may be in a later case.
    Agrees,
}

impl Inquiry<'_> {
    fn judge(&self, mirrors: &[Vec<Mirror>], pair: Pair) -> Outcome {
        let precedence = Precedence::of(mirrors, self.failed);
        let trials =
            mirrors.iter().map(|view| view.iter().map(|it| Trial::new(it, pair)).collect());
        let trials: Vec<Vec<_>> = trials.collect();
        let evidence = Evidence::gather(&trials, pair, self.runs, &precedence);
        match evidence.verdict(self.right_lines) {
            Some(blame) => Outcome::Found(Box::new(Difference::new(blame, &evidence))),
            None if evidence.heard().next().is_none() && !pair.truth.is_only_case() => {
                Outcome::Agrees
            }
            None => {
                let unmirrored = evidence.unmirrored(Time::MAX);
                Outcome::Unsure(unmirrored.map(|it| (it.0.clone(), it.1.clone())).collect())
            }
        }
    }
}
