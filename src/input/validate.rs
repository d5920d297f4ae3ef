//! Holds the text of a whole input to the rules, by running a puzzle's set-up on each case and part.

use std::ops::RangeInclusive;
use std::sync::Arc;

use super::conventions::BrokenConventions;
use super::sample::Sampler;
use super::trial::{SetUp, Trial, trial};
use super::{Cases, Source};
use crate::diagnostic::Diagnostic;

pub(crate) struct Validation {
    /// Every breach of the layout, the limits and the assumptions.
    pub breaches: Vec<Diagnostic>,
    /// A warning for each convention that the input breaks.
    pub unusual: Vec<Diagnostic>,
}

impl<S: SetUp> Sampler<S> {
    pub fn validate(&mut self, text: Arc<String>) -> Validation {
        let mut source = Source::validating(text);
        let outcome = read(&mut self.set_up, &mut source, self.cases.as_ref(), self.parts.clone());
        let unusual = std::mem::take(&mut source.broken_conventions).into_warnings();
        Validation { breaches: source.breaches(outcome), unusual }
    }

    /// Whether the input keeps to the layout, the limits and the assumptions. If the rules end in
    /// an error on the way and nothing refuses the input, this gives the error.
    pub fn is_valid(&mut self, text: &Arc<String>) -> Result<bool, Diagnostic> {
        self.examine(text).0.validity()
    }

    /// Validates an input, and gives the conventions that it breaks as well.
    pub(super) fn examine(&mut self, text: &Arc<String>) -> (Trial, BrokenConventions) {
        let (source, trial) =
            self.try_text(|| Source::validating(Arc::clone(text)), self.parts.clone());
        (trial, source.broken_conventions)
    }

    pub(super) fn try_text(
        &mut self,
        new_source: impl FnMut() -> Source,
        parts: RangeInclusive<u32>,
    ) -> (Source, Trial) {
        let cases = self.cases.as_ref();
        trial(&mut self.set_up, new_source, |set_up, source| {
            read(set_up, source, cases, parts.clone())
        })
    }
}

fn read(
    set_up: &mut impl SetUp,
    source: &mut Source,
    cases: Option<&Cases>,
    parts: RangeInclusive<u32>,
) -> Result<(), Diagnostic> {
    let count = source.begin_cases(cases)?;
    let mut case = 1;
    while source.start_case(case)? {
        for part in parts.clone() {
            source.rewind();
            set_up.run(source, (case, count.unwrap_or(case)), part)?;
        }
        case += 1;
    }
    source.finish()
}
