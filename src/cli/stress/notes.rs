//! The notes of a stress test, with advice on the options that help to act on it.

use std::time::Duration;

use super::summary::Summary;
use crate::input::Size;
use crate::stress::{Conclusion, Counterexample, Ending, Fault, Origin, Shrinking};

/// Few judges allow less than this.
const TIGHT_TIME_LIMIT: Duration = Duration::from_secs(1);

pub(super) fn all(summary: &Summary) -> Vec<String> {
    let Conclusion { ending, slowest, .. } = summary.conclusion;
    let multi = summary.adds_multi.then(|| {
        "the solution reads a count of cases first, so the inputs were made as with `--multi`."
            .into()
    });
    let advice = match ending {
        Ending::NoDifference => near_the_limit(*slowest).into_iter().collect(),
        Ending::TooSlow(..) => vec![too_slow(summary)],
        Ending::Counterexample(example) => on_counterexample(example).map(Into::into).collect(),
    };
    multi.into_iter().chain(summary.conclusion.notes(summary.stress, advice)).collect()
}

fn near_the_limit(slowest: Duration) -> Option<String> {
    (slowest > TIGHT_TIME_LIMIT).then(|| {
        let seconds = slowest.as_secs_f64();
        format!("the slowest run took {seconds:.1} s of CPU time, which a judge may not allow.")
    })
}

fn too_slow(summary: &Summary) -> String {
    let extension = summary.args.source.as_ref().and_then(|source| source.extension());
    let pypy = match extension {
        Some(extension) if extension == "py" => " If the judge runs PyPy, set `PYTHON=pypy3`.",
        _ => "",
    };
    let printing = if summary.conclusion.reading.skips_text() {
        " Debug lines may be what takes the time."
    } else {
        ""
    };
    format!(
        "the judge's own inputs may be lighter than the limits allow. `--timeout` gives it longer, \
         and `--size mid` leaves out the largest.{printing}{pypy}"
    )
}

fn on_counterexample(example: &Counterexample) -> impl Iterator<Item = &'static str> {
    let shrinking = match example.shrinking {
        Shrinking::CutShort => Some("shrinking was cut short; `--input` carries on from here."),
        Shrinking::NotValid => {
            Some("this input is not one that the judge would give: `rulesim validate` says why.")
        }
        Shrinking::Finished | Shrinking::NotWorthwhile => None,
    };
    let is_small = matches!(example.origin, Origin::Drawn { size: Size::Small, .. });
    let slow = (matches!(example.finding.fault, Fault::Timeout(_)) && !is_small)
        .then_some("if the solution is only slow, raise `--timeout` or lower `--size`.");
    [shrinking, slow].into_iter().flatten()
}
