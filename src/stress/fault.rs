//! The ways in which a test can fail.

use std::process::ExitStatus;
use std::time::Duration;

use super::{Text, process};
use crate::diagnostic::{Diagnostic, Origin, Span};

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    WrongAnswer,
    Crash(ExitStatus),
    Timeout(Duration),
    /// The solution used more than this many bytes.
    Memory(usize),
    /// The solution printed more than this many bytes.
    TooMuchOutput(usize),
    /// The rules gave no answer, so the solution was never run.
    Rules(Diagnostic),
}

/// An input on which a test failed.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub input: Text,
    pub fault: Fault,
    pub expected: String,
    pub actual: String,
    /// The end of the solution's standard error, if that was kept.
    pub errors: String,
    /// How long the solution ran.
    pub time: Duration,
}

impl Fault {
    /// Whether the two are likely to have one cause, so that shrinking may go from one to the other.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Crash(status), Self::Crash(other)) => status == other,
            (Self::Rules(error), Self::Rules(other)) => {
                error.code() == other.code() && place_in_rules(error) == place_in_rules(other)
            }
            _ => std::mem::discriminant(self) == std::mem::discriminant(other),
        }
    }

    /// What went wrong, as the heading of a report.
    pub fn headline(&self) -> String {
        match self {
            Self::WrongAnswer => "Wrong answer".into(),
            Self::Crash(status) => format!("Crash: the solution {}", process::describe(*status)),
            Self::Timeout(limit) => {
                format!("Time-out: the solution did not end within {} s", limit.as_secs_f64())
            }
            Self::Memory(limit) => {
                format!("Out of memory: the solution used more than {} MiB", limit >> 20)
            }
            Self::TooMuchOutput(limit) => {
                format!("Flood of output: the solution printed more than {} MiB", limit >> 20)
            }
            Self::Rules(_) => "The rules file gives no answer; the solution is not at fault".into(),
        }
    }
}

fn place_in_rules(error: &Diagnostic) -> Option<Span> {
    let labels = &error.details().labels;
    labels.iter().find(|label| label.origin == Origin::Rules).map(|label| label.span)
}
