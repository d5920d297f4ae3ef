//! Runs a puzzle's set-up on one input, and tells a refusal of the input from an error in the rules.
//!
//! A step of set-up runs as soon as what it reads is there, so it may end in an error on an input
//! that a later assumption refuses. Such an error is no fault of the rules. To find out, the set-up
//! is run again without that step, which also lets a draw finish the input that causes the error.

use super::Source;
use super::conventions::UNUSUAL;
use super::messages::BAD_SETTING;
use super::read::input_span;
use crate::diagnostic::Diagnostic;

/// Runs the set-up of a puzzle. Its steps are numbered from 0, in the order in which they run.
pub(crate) trait SetUp {
    /// Runs it for one case and one part. `case` is the number of the case and the count of cases.
    /// Both cases and parts count from 1.
    fn run(&mut self, source: &mut Source, case: (i64, i64), part: u32) -> Result<(), Diagnostic>;

    /// Whether time has run out, so that an error is not the input's fault.
    fn is_stopped(&self) -> bool;

    /// Whether this error of this step means that the input is invalid, although no `assume` says
    /// so.
    fn is_demand(&self, step: usize, error: &Diagnostic) -> bool;

    /// The step and those that need its result, or `None` if the input cannot be read without them.
    fn with_dependents(&self, step: usize) -> Option<Vec<usize>>;
}

/// What came of running the set-up on one input.
pub(super) enum Trial {
    Passed,
    /// The input is invalid.
    Refused(Diagnostic),
    /// The rules ended in this error. With the steps that did so left out, nothing refuses the input.
    Untestable(Diagnostic),
    /// The rules ended in this error, and the set-up could not go on past it.
    Unfinished(Diagnostic),
}

impl Trial {
    /// Whether the input is valid, or else the error in the rules that leaves that unknown.
    pub fn validity(self) -> Result<bool, Diagnostic> {
        match self {
            Self::Passed => Ok(true),
            Self::Refused(_) => Ok(false),
            Self::Untestable(error) | Self::Unfinished(error) => Err(error),
        }
    }
}

/// Runs the set-up, and again without each step that ends in an error. Every source that
/// `new_source` makes must give the same values. The last of them is given back.
pub(super) fn trial<S: SetUp>(
    set_up: &mut S,
    mut new_source: impl FnMut() -> Source,
    run: impl Fn(&mut S, &mut Source) -> Result<(), Diagnostic>,
) -> (Source, Trial) {
    let (mut skipped, mut first_error) = (Vec::new(), None);
    loop {
        let mut source = new_source();
        source.skipped_steps.clone_from(&skipped);
        let outcome = run(set_up, &mut source);
        let step = source.step.filter(|step| !skipped.contains(step));
        let is_demand = |error: &_| step.is_some_and(|step| set_up.is_demand(step, error));
        let trial = match (source.take_first_refusal(), outcome) {
            (Some(refusal), _) => Trial::Refused(refusal),
            (None, Ok(())) => first_error.map_or(Trial::Passed, Trial::Untestable),
            (None, Err(error)) if is_refusal(&error) || is_demand(&error) => Trial::Refused(error),
            (None, Err(error)) => {
                let error = first_error.unwrap_or(error);
                let step = step.filter(|_| !set_up.is_stopped());
                if let Some(steps) = step.and_then(|step| set_up.with_dependents(step)) {
                    skipped.extend(steps);
                    first_error = Some(error);
                    continue;
                }
                Trial::Unfinished(error)
            }
        };
        return (source, trial);
    }
}

/// Whether an error finds fault with the input, rather than with the rules.
pub(crate) fn is_refusal(error: &Diagnostic) -> bool {
    const OF_VALUES: [&str; 7] = [
        "false-assumption",
        "not-a-net",
        "piece-does-not-fit",
        "missing-piece",
        "cannot-draw",
        BAD_SETTING,
        UNUSUAL,
    ];
    const OF_TEXT: [&str; 2] = ["empty-input", "too-many-breaches"];
    /// No input can be written for sizes that make no list, world or grid.
    const OF_SIZES: [&str; 3] = ["negative-count", "world-size", "bad-scale"];
    input_span(error).is_some()
        || OF_VALUES.iter().chain(&OF_TEXT).chain(&OF_SIZES).any(|code| *code == error.code())
}
