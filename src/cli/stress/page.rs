//! What a counterexample's page says before its replay.

use serde_json::json;

use crate::difference::Difference;
use crate::report::{Document, shortened};
use crate::stress::Finding;

/// A longer text is cut. The input and the right answer are saved whole beside the page.
const LONGEST_TEXT: usize = 200_000;

/// The verdict as JSON, which `trace/player/verdict.js` defines. The answers are the right one and
/// the solution's, as they were compared.
pub(super) fn verdict(
    Finding { fault, run }: &Finding,
    [expected, actual]: [&str; 2],
    source: Option<Document>,
    difference: Option<&Difference>,
) -> String {
    let text = |text: &str| shortened(text.into(), LONGEST_TEXT);
    let verdict = json!({
        "headline": fault.headline(),
        "input": text(&run.input),
        "expected": text(expected),
        "actual": text(actual),
        "errors": run.end_of_errors(),
        "source": source.map(|it| json!({ "name": it.name, "text": text(it.text) })),
        "difference": difference,
    });
    verdict.to_string()
}
