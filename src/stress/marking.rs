//! Runs a solution on fixed tests, and marks each as a judge would: no habit is overlooked.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::Duration;
use std::{mem, thread};

use super::execution::StderrPolicy;
use super::habits::Habits;
use super::pool::WorkerPool;
use super::tester::{self, TestOptions};
use super::{Fault, Run, Stage, Stress, Text};
use crate::diagnostic::Diagnostic;
use crate::platform::block_on;
use crate::report::{self, shortened};

/// How many characters a reason may have.
const LONGEST_REASON: usize = 240;

/// An input, and the answer of the rules to it.
pub(crate) struct Test {
    pub name: String,
    pub input: Text,
    pub answer: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    Accepted,
    WrongAnswer,
    /// The words of the answer are right, but not the spaces between them.
    WrongSpacing,
    Crash,
    Timeout,
    OutOfMemory,
    TooMuchOutput,
    /// It does not build, or cannot be started.
    NotRun,
}

/// How a solution did on one test.
pub(crate) struct Mark {
    pub verdict: Verdict,
    /// What went wrong, on one line. It is empty for an accepted run.
    pub reason: String,
    pub time: Duration,
    /// A run may be over before its memory is first measured.
    pub memory: Option<usize>,
    pub read_stdin: bool,
    /// Its output, if `accept` refused that and it is short.
    pub refused: Option<String>,
}

impl Verdict {
    /// Its name, and the code that judges have for it.
    pub fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("accepted", "AC"),
            Self::WrongAnswer => ("wrong answer", "WA"),
            Self::WrongSpacing => ("wrong spacing", "PE"),
            Self::Crash => ("crash", "RTE"),
            Self::Timeout => ("time-out", "TLE"),
            Self::OutOfMemory => ("out of memory", "MLE"),
            Self::TooMuchOutput => ("too much output", "OLE"),
            Self::NotRun => ("not run", "CE"),
        }
    }
}

impl<'a> Stress<'a> {
    /// Marks the tests of each group in their order. Those after one on which the solution passes a
    /// limit are left out, since each might take as long. So are those after an interruption.
    pub fn mark(&self, groups: &[&'a [Test]]) -> Result<Vec<Vec<Mark>>, Diagnostic> {
        let total: usize = groups.iter().map(|tests| tests.len()).sum();
        let options = TestOptions {
            errors: StderrPolicy::KeepEnd,
            measures_memory: true,
            ..TestOptions::searching(self, Arc::default())
        };
        let marks = Mutex::new(BTreeMap::new());
        thread::scope(|scope| {
            let pool = WorkerPool::start(scope, self)?;
            let (options, marks, mut before) = (&options, &marks, 0);
            let mark_group = |&tests: &&'a [Test]| {
                let first = before;
                before += tests.len();
                let outcome = block_on(pool.run_until_failure(async move |tester, index| {
                    let Some(Test { input, answer, .. }) = tests.get(index) else {
                        return Ok(tester::Verdict::Untested);
                    };
                    let done = (first + index) as f64 / total as f64;
                    (self.progress)(Stage::Searching { input: first + index + 1, done });
                    let ran =
                        tester.run_solution(Arc::clone(input), answer.clone(), options).await?;
                    let Some(run) = ran else { return Ok(tester::Verdict::Untested) };
                    marks.lock().expect("no holder panics").insert(index, Mark::of(&run));
                    let goes_on =
                        matches!(run.abort, None | Some(Fault::Crash(_))) && !run.exhausts_accept;
                    Ok(if goes_on { tester::Verdict::Passed } else { tester::Verdict::Untested })
                }))?;
                // Other threads may have gone further, which would make the marks depend on chance.
                let marks = mem::take(&mut *marks.lock().expect("no holder panics"));
                let kept = marks.into_iter().take_while(|(index, _)| *index <= outcome.passed);
                Ok(kept.map(|(_, mark)| mark).collect())
            };
            groups.iter().map(mark_group).collect()
        })
    }
}

impl Mark {
    fn of(run: &Run) -> Self {
        let fault = Habits::default().fault_in(run);
        let (verdict, reason) =
            fault.map_or((Verdict::Accepted, String::new()), |fault| run.explain(&fault));
        let is_shown = run.refusal.is_some() && run.output.len() <= LONGEST_REASON;
        Self {
            verdict,
            reason,
            time: run.time,
            memory: Some(run.memory).filter(|bytes| *bytes > 0),
            read_stdin: run.read_stdin,
            refused: is_shown.then(|| run.output.clone()),
        }
    }
}

impl Run {
    /// The verdict for a fault of the solution in this run, and the reason on one line.
    pub fn explain(&self, fault: &Fault) -> (Verdict, String) {
        let words_agree = || self.expected.split_whitespace().eq(self.output.split_whitespace());
        let difference = || report::first_wrong_line(&self.expected, &self.output);
        let (verdict, reason) = match fault {
            Fault::WrongAnswer => match &self.refusal {
                Some(reason) => (Verdict::WrongAnswer, reason.clone()),
                None if words_agree() => (Verdict::WrongSpacing, difference()),
                None => (Verdict::WrongAnswer, difference()),
            },
            Fault::Crash(_) if self.errors.contains("java.lang.OutOfMemoryError") => {
                (Verdict::OutOfMemory, "it filled its heap".into())
            }
            Fault::Crash(exit) => {
                let said = self.complaint().map(|line| format!(": {line}")).unwrap_or_default();
                (Verdict::Crash, format!("it {exit}{said}"))
            }
            Fault::Timeout(limit) if self.time < *limit => {
                (Verdict::Timeout, "it was waiting, as in a sleep or a deadlock".into())
            }
            Fault::Timeout(limit) => {
                (Verdict::Timeout, format!("it did not end within {} s", limit.as_secs_f64()))
            }
            Fault::Memory(limit) => {
                (Verdict::OutOfMemory, format!("it used more than {} MiB", limit >> 20))
            }
            Fault::TooMuchOutput(limit) => {
                (Verdict::TooMuchOutput, format!("it printed more than {} MiB", limit >> 20))
            }
            Fault::Rules(error) => (Verdict::NotRun, error.message().into()),
        };
        (verdict, shortened(reason, LONGEST_REASON))
    }

    /// The line of standard error that names a crash. The frames of a stack trace are indented.
    fn complaint(&self) -> Option<&str> {
        let mut lines = self.errors.lines().filter(|line| line.starts_with(|it| it > ' '));
        let names_error =
            |line: &&str| ["Error", "Exception", "panic"].iter().any(|it| line.contains(it));
        lines.clone().rfind(names_error).or_else(|| lines.next_back())
    }
}
