//! Finds the first moment at which a solution's state leaves that of the rules.
//!
//! Both are first put into `table`s. The rules' history becomes the `truth`, and a `recording` of
//! the solution has its `watched` variables and its `printed` boards. Start reading at `mirror`: a
//! view of the solution that holds some `attribute`s of the truth, in a `placement` and a `coding`
//! of its own, at points that the two pass in step. The `inquiry` has `learn` find the mirrors from
//! other runs, by their `merit`, and `rough` those that the mistake always spoils. On the
//! counterexample, each view's first `mismatch` gets its `blame`, which may fall on one of the
//! `suspects`. Its `hearing` goes by its `precedence` in the other runs, and by any `overruling` view.
//! The `evidence` decides among those, and the `finding` says the result, with the two `boards` and
//! the lines of the solution's `writes`.
//!
//! Nothing here starts a program: `stress` makes the runs.

mod attribute;
mod blame;
mod boards;
mod candidates;
mod coding;
mod columns;
mod derived;
mod evidence;
mod finding;
mod hearing;
mod inquiry;
mod learn;
mod merit;
mod mirror;
mod mismatch;
mod overruling;
mod placement;
mod precedence;
mod printed;
mod pulse;
mod recording;
mod rough;
mod suspects;
mod table;
mod tabulate;
mod text;
mod truth;
mod watched;
mod writes;

pub(crate) use finding::Difference;
pub(crate) use recording::Recording;
pub(crate) use truth::Truth;

use inquiry::{Inquiry, Outcome};
use mirror::Pair;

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

/// Learns from `examples`, whose answers may be right or wrong. `right_lines` is how many lines at
/// the start of the `wrong` answer are right, if that is known. There is no difference where the
/// match is unsure, or if it `must_stop` while it learns.
pub(crate) fn first_difference(
    examples: &[Example],
    wrong: &Example,
    right_lines: Option<usize>,
    must_stop: impl Fn() -> bool,
) -> Option<Difference> {
    let mut inquiry = Inquiry::learn(examples.iter().filter_map(|it| it.pair(0)), &must_stop)?;
    for case in 0..wrong.cases.len() {
        let pair = wrong.pair(case)?;
        if case == 1 {
            inquiry.keep_those_in_step();
        }
        let mut outcome = inquiry.judge(pair, right_lines);
        if let (0, Outcome::Unsure(unmirrored)) = (case, &outcome) {
            inquiry.learn_roughly(unmirrored, &must_stop)?;
            outcome = inquiry.judge(pair, right_lines);
        }
        match outcome {
            Outcome::Found(difference) => return Some(*difference),
            Outcome::Unsure(_) => return None,
            Outcome::Agrees => {}
        }
    }
    None
}
