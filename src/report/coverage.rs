//! Says which parts of a rules file a set of inputs never reached.

use std::fmt::Write;

use super::{Document, printable};
use crate::program::Probe;

const PARTS: &str = "rules, alternatives, steps and branches";

/// `fired` has a flag for each probe.
pub(crate) fn coverage(probes: &[Probe], fired: &[bool], rules: Document) -> String {
    let missed: Vec<_> = probes.iter().zip(fired).filter(|(_, fired)| !**fired).collect();
    let mut report = match (missed.len(), probes.len()) {
        (_, 0) => "The run has no rule, alternative, step or branch to cover.\n".into(),
        (0, all) => format!("All of the {PARTS} fired ({all} of {all}).\n"),
        (missed, all) => format!("These {PARTS} never fired ({missed} of {all}):\n"),
    };
    for (probe, _) in missed {
        let place = rules.place(rules.position(probe.span.range().start));
        _ = writeln!(report, "  {}", printable(&format!("{place}: {}", probe.name)));
    }
    report
}
