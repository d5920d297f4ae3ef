//! Tests one input after another: the rules, then the solution, then their answers side by side.

use std::sync::Arc;
use std::time::Duration;

use super::process::{Bounds, Ending, Errors};
use super::solution::Scratch;
use super::{Fault, Finding, Origin, Stress, Text, generator};
use crate::diagnostic::Diagnostic;
use crate::input::{Size, Undrawn};
use crate::puzzle::{Inputs, Runner, Runs};
use crate::report;
use crate::system::watchdog;

/// A solution may print this much, and four times the right answer besides.
const SPARE_OUTPUT: usize = 1 << 20;

/// What one thread keeps from test to test.
pub(super) struct Tester<'a> {
    stress: &'a Stress<'a>,
    pub runner: Runner<'a>,
    /// Made when it is first needed.
    inputs: Option<Inputs<'a>>,
    scratch: Scratch,
    /// The longest that the solution has taken over a right answer.
    pub slowest: Duration,
}

/// How patient and thorough a test is.
#[derive(Clone, Copy)]
pub(super) struct Care {
    pub rules_time: Duration,
    pub solution_time: Duration,
    pub errors: Errors,
    /// Whether to look for an error in the assumptions that play the rules, which a run leaves out.
    pub tests_set_up: bool,
}

impl Care {
    pub fn searching(stress: &Stress) -> Self {
        let rules_time = stress.settings.timeout;
        Self {
            rules_time,
            solution_time: stress.time_limit,
            errors: Errors::Discard,
            tests_set_up: true,
        }
    }
}

pub(super) enum Verdict {
    Passed,
    Failed(Finding),
    /// There was nothing left to test, or the user interrupted.
    Untested,
}

impl<'a> Tester<'a> {
    pub fn new(stress: &'a Stress<'a>, scratch: Scratch) -> Self {
        let runner = Runner::new(stress.puzzle, stress.lowered, stress.settings, Runs::Many);
        Self { stress, runner, inputs: None, scratch, slowest: Duration::ZERO }
    }

    /// Makes an input and tests it.
    pub fn search(&mut self, origin: &Origin) -> Result<Verdict, Diagnostic> {
        let care = Care::searching(self.stress);
        let (seed, size) = match origin {
            Origin::Given(given) => return self.test(Arc::clone(&given.text), care),
            Origin::Command(line) => return self.test(Arc::new(generator::generate(line)?), care),
            Origin::Drawn { seed, size } => (*seed, *size),
        };
        match self.set_up(care, |inputs| inputs.draw(seed, size, &[])) {
            Ok(sample) => self.test(sample.shared_text(), Care { tests_set_up: false, ..care }),
            Err(Undrawn::Untestable(error, sample)) => Ok(unanswered(sample.shared_text(), error)),
            Err(Undrawn::Refused(error)) => Err(undrawable(error, size)),
            Err(unfinished) => Err(report::undrawn(unfinished, seed)),
        }
    }

    /// Does some work that runs the set-up alone, within the time that the rules have.
    fn set_up<T>(&mut self, care: Care, work: impl FnOnce(&mut Inputs) -> T) -> T {
        let Stress { puzzle, settings, .. } = self.stress;
        let inputs = self.inputs.get_or_insert_with(|| puzzle.inputs(*settings));
        watchdog::limit(care.rules_time, inputs.stop(), || work(inputs))
    }

    pub fn test(&mut self, input: Text, care: Care) -> Result<Verdict, Diagnostic> {
        if care.tests_set_up
            && let Err(error) = self.set_up(care, |inputs| inputs.is_valid(&input))
        {
            return Ok(unanswered(input, error));
        }
        self.runner.settings.timeout = care.rules_time;
        if let Err(error) = watchdog::run(&mut self.runner, &input) {
            return Ok(unanswered(input, error));
        }
        if watchdog::interrupted() {
            return Ok(Verdict::Untested);
        }

        let expected = &self.runner.runtime.output;
        let output = SPARE_OUTPUT + 4 * expected.len();
        let memory = self.stress.settings.memory_limit;
        let bounds = Bounds { time: care.solution_time, memory, output, errors: care.errors };
        let finished = self.stress.solution.run(&self.scratch, &input, bounds)?;
        let actual = String::from_utf8_lossy(&finished.output);
        let fault = match finished.ending {
            Ending::Interrupted => return Ok(Verdict::Untested),
            Ending::TimedOut => Fault::Timeout(bounds.time),
            Ending::OutOfMemory => Fault::Memory(bounds.memory),
            Ending::Flooded => Fault::Flood(bounds.output),
            Ending::Exited(status) if !status.success() => Fault::Crash(status),
            Ending::Exited(_) if !report::same_answer(expected, &actual) => Fault::WrongAnswer,
            Ending::Exited(_) => {
                self.slowest = self.slowest.max(finished.time);
                return Ok(Verdict::Passed);
            }
        };
        Ok(Verdict::Failed(Finding {
            input,
            fault,
            expected: expected.clone(),
            actual: actual.into_owned(),
            errors: String::from_utf8_lossy(&finished.errors).into_owned(),
            time: finished.time,
        }))
    }
}

/// The verdict on an input for which the rules end in an error, unless the user stopped them.
fn unanswered(input: Text, error: Diagnostic) -> Verdict {
    if watchdog::interrupted() {
        return Verdict::Untested;
    }
    let (fault, [expected, actual, errors]) = (Fault::Rules(error), Default::default());
    Verdict::Failed(Finding { input, fault, expected, actual, errors, time: Duration::ZERO })
}

fn undrawable(mut error: Diagnostic, size: Size) -> Diagnostic {
    if size != Size::Small {
        let help = error.details_mut().help.get_or_insert_default();
        *help = format!("{help}\nsmall inputs could be drawn: `--size small` keeps to those")
            .trim()
            .into();
    }
    error
}
