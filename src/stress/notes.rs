//! What qualifies the verdict of a stress test, wherever that is shown.

use super::output::ends_with_answer;
use super::{Conclusion, Ending, Fault, Finding, Stress};
use crate::bundled::Header;
use crate::report::printable;
use crate::system::watchdog;

impl Conclusion {
    /// `advice` is the caller's own, on the options that it has.
    pub fn notes(&self, stress: &Stress, advice: Vec<String>) -> Vec<String> {
        let mut notes = self.notes.clone();
        notes.extend(unusual(stress, &self.ending));
        notes.extend(idle(&self.ending).map(Into::into));
        notes.extend(advice);
        notes.extend(extra_output(&self.ending).map(Into::into));
        notes.extend(unsteady(&self.ending).map(Into::into));
        notes.extend(less_sure(stress.subject.source));
        notes
    }
}

/// Passes on the doubt that the rules file has of itself.
fn less_sure(rules: &str) -> Option<String> {
    let header = Header::of(rules);
    header.is_less_sure().then(|| {
        let doubt = printable(header.doubt.trim_end_matches('.'));
        format!("these rules are less sure than most, so the judge may differ from them: {doubt}.")
    })
}

fn idle(ending: &Ending) -> Option<&'static str> {
    let Finding { fault, run } = ending.finding()?;
    matches!(fault, Fault::Timeout(limit) if run.time < *limit)
        .then_some("the solution was stopped while it was waiting, as in a sleep or a deadlock.")
}

/// A note for each `usually` that the failing input breaks.
fn unusual(stress: &Stress, ending: &Ending) -> Vec<String> {
    let finding = ending.finding().filter(|_| stress.subject.puzzle.has_conventions());
    let Some(finding) = finding else { return Vec::new() };
    let mut inputs = stress.subject.puzzle.inputs(stress.settings);
    watchdog::limit(stress.settings.timeout, inputs.stop(), || inputs.unusual(&finding.run.input))
}

fn extra_output(ending: &Ending) -> Option<&'static str> {
    let Finding { fault, run } = ending.finding()?;
    (matches!(fault, Fault::WrongAnswer) && ends_with_answer(&run.expected, &run.output))
        .then_some("the output ends with the right answer, but has more before it.")
}

fn unsteady(ending: &Ending) -> Option<&'static str> {
    matches!(ending, Ending::Counterexample(example) if !example.repeats).then_some(
        "a second run on this input went differently. Look for memory that is never set, \
         an index out of range, or chance.",
    )
}
