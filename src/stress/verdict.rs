//! What a counterexample's page says before its replay.

use serde_json::json;

use super::{Answers, Conclusion, Counterexample, Fault, Finding, Stress};
use crate::report::{printable, shortened};

/// A longer text is cut. The input and the right answer are saved whole beside the page.
const LONGEST_TEXT: usize = 200_000;

impl Counterexample {
    /// The verdict as JSON, which `trace/player/verdict.js` defines. There is none if the fault is
    /// in the rules.
    pub fn verdict(
        &self,
        stress: &Stress,
        conclusion: &Conclusion,
        notes: &[String],
    ) -> Option<String> {
        let Finding { fault, run } = &self.finding;
        let Answers { expected, actual } = conclusion.reading.answers(&run.expected, &run.output);
        let text = |text: &str| shortened(text.into(), LONGEST_TEXT);
        let source = stress.solution.source();
        let kind = match fault {
            Fault::WrongAnswer => "wrongAnswer",
            Fault::Crash(_) => "crash",
            Fault::Timeout(_) => "timeout",
            Fault::Memory(_) => "memory",
            Fault::TooMuchOutput(_) => "tooMuchOutput",
            Fault::Rules(_) => return None,
        };
        let refusal = run.refusal.iter().map(|reason| {
            format!("the expected answer is one of several right ones, and in this one, {reason}.")
        });
        let notes: Vec<_> = refusal.chain(notes.iter().cloned()).collect();
        let verdict = json!({
            "fault": kind,
            "headline": fault.headline(),
            "history": self.history(conclusion),
            "input": text(&run.input),
            "expected": text(&expected),
            "actual": text(&actual),
            "errors": run.end_of_errors(),
            "notes": notes,
            "source": source.map(|it| json!({ "name": it.name, "text": text(it.text) })),
            "difference": self.first_difference,
        });
        Some(verdict.to_string())
    }

    /// Where it was found, and how far it was shrunk.
    pub fn history(&self, conclusion: &Conclusion) -> String {
        let size = self.finding.run.input.len();
        let shrunk = match self.shrunk_from {
            Some(from) if from > size => format!(", and shrunk from {from} bytes to {size}"),
            Some(_) => ", and shrunk to simpler values".into(),
            None => String::new(),
        };
        let run = conclusion.tried.total() + 1;
        printable(&format!("Found on run {run}, in {}{shrunk}.", self.origin))
    }
}
