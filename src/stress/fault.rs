//! A run of the solution, and the ways in which a test can fail.

use std::time::Duration;

use super::Text;
use super::exit::Exit;
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::report;

#[derive(Clone, Debug)]
pub(crate) enum Fault {
    WrongAnswer,
    Crash(Exit),
    Timeout(Duration),
    /// The solution used more than this many bytes.
    Memory(usize),
    /// The solution printed more than this many bytes.
    TooMuchOutput(usize),
    /// The rules gave no answer, so the solution was never run.
    Rules(Diagnostic),
}

/// One run of the solution, before its output is judged.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub input: Text,
    /// The answer of the rules, or else the solution's if that is another right one.
    pub expected: String,
    pub output: String,
    /// The end of standard error, if that was kept.
    pub errors: String,
    /// What went wrong, unless the solution exited with 0 within its limits.
    pub abort: Option<Fault>,
    /// Its CPU time.
    pub time: Duration,
    /// The most bytes that it was seen to hold.
    pub memory: usize,
    /// Why `accept` has refused its answer.
    pub refusal: Option<String>,
    /// Whether that took it to a limit of time or memory.
    pub exhausts_accept: bool,
    pub read_stdin: bool,
    /// Whether it read its input by any means, or may have on a system that cannot tell.
    pub read_input: bool,
    /// The report of its variables, if it was watched and is in Python.
    pub variables: Vec<u8>,
}

/// A run that failed its test. If the fault is in the rules, the run has only its input.
#[derive(Clone, Debug)]
pub(crate) struct Finding {
    pub fault: Fault,
    pub run: Run,
}

impl Run {
    /// The last lines of standard error, if it has any.
    pub fn end_of_errors(&self) -> Option<String> {
        const LINES: usize = 15;
        let errors = self.errors.trim_end();
        (!errors.is_empty()).then(|| report::last_lines(errors, LINES).into())
    }

    /// Where the solution may have complained: standard error, and the end of its output.
    pub(super) fn all_printed(&self) -> String {
        const OUTPUT_LINES: usize = 50;
        format!("{}\n{}", self.errors, report::last_lines(&self.output, OUTPUT_LINES))
    }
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
            Self::Crash(exit) => format!("Crash: the solution {exit}"),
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
