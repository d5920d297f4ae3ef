//! Tests one input: runs the rules, then the solution, and compares their answers.

use std::sync::Arc;
use std::time::Duration;

use super::process::{ResourceLimits, StderrPolicy, Termination};
use super::solution::RunFolder;
use super::{Fault, Finding, Origin, Stress, Text, generator};
use crate::diagnostic::Diagnostic;
use crate::input::{Size, Undrawn};
use crate::puzzle::{Inputs, Runner, Runs};
use crate::report;
use crate::system::watchdog;

/// A solution may print this many bytes, plus `OUTPUT_FACTOR` times the length of the right answer.
const SPARE_OUTPUT: usize = 1 << 20;
const OUTPUT_FACTOR: usize = 4;

/// What one thread keeps from test to test.
pub(super) struct Tester<'a> {
    stress: &'a Stress<'a>,
    pub runner: Runner<'a>,
    /// Draws and validates inputs. It is made when it is first needed.
    inputs: Option<Inputs<'a>>,
    run_folder: RunFolder,
    /// The longest that the solution has taken over a right answer.
    pub slowest: Duration,
}

/// How much time a test gets, and how much it finds out.
#[derive(Clone, Copy)]
pub(super) struct TestOptions {
    pub rules_time: Duration,
    pub solution_time: Duration,
    pub errors: StderrPolicy,
    /// Whether to validate the input first. That finds errors in the assumptions that use `after`,
    /// which an ordinary run skips.
    pub tests_set_up: bool,
}

impl TestOptions {
    pub fn searching(stress: &Stress) -> Self {
        let rules_time = stress.settings.timeout;
        Self {
            rules_time,
            solution_time: stress.time_limit,
            errors: StderrPolicy::Discard,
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
    pub fn new(stress: &'a Stress<'a>, run_folder: RunFolder) -> Self {
        let runner = Runner::new(stress.puzzle, stress.lowered, stress.settings, Runs::Many);
        Self { stress, runner, inputs: None, run_folder, slowest: Duration::ZERO }
    }

    /// Makes the input that `origin` describes, and tests it.
    pub fn search(&mut self, origin: &Origin) -> Result<Verdict, Diagnostic> {
        let options = TestOptions::searching(self.stress);
        let (seed, size) = match origin {
            Origin::Given(given) => return self.test(Arc::clone(&given.text), options),
            Origin::Command(line) => {
                return self.test(Arc::new(generator::generate(line)?), options);
            }
            Origin::Drawn { seed, size } => (*seed, *size),
        };
        match self.set_up(options, |inputs| inputs.draw(seed, size, &[])) {
            Ok(sample) => {
                self.test(sample.shared_text(), TestOptions { tests_set_up: false, ..options })
            }
            Err(Undrawn::Untestable(error, sample)) => {
                Ok(rules_failed(sample.shared_text(), error))
            }
            Err(Undrawn::Refused(error)) => Err(undrawable(error, size)),
            Err(unfinished) => Err(report::undrawn(unfinished, seed)),
        }
    }

    /// Does some work that runs the set-up alone, within the time that the rules have.
    fn set_up<T>(&mut self, options: TestOptions, work: impl FnOnce(&mut Inputs) -> T) -> T {
        let Stress { puzzle, settings, .. } = self.stress;
        let inputs = self.inputs.get_or_insert_with(|| puzzle.inputs(*settings));
        watchdog::limit(options.rules_time, inputs.stop(), || work(inputs))
    }

    pub fn test(&mut self, input: Text, options: TestOptions) -> Result<Verdict, Diagnostic> {
        if options.tests_set_up
            && let Err(error) = self.set_up(options, |inputs| inputs.is_valid(&input))
        {
            return Ok(rules_failed(input, error));
        }
        self.runner.settings.timeout = options.rules_time;
        if let Err(error) = watchdog::run(&mut self.runner, &input) {
            return Ok(rules_failed(input, error));
        }
        if watchdog::interrupted() {
            return Ok(Verdict::Untested);
        }

        let expected = &self.runner.runtime.output;
        let output = SPARE_OUTPUT + OUTPUT_FACTOR * expected.len();
        let memory = self.stress.settings.memory_limit;
        let limits =
            ResourceLimits { time: options.solution_time, memory, output, errors: options.errors };
        let finished = self.stress.solution.run(&self.run_folder, &input, limits)?;
        let actual = String::from_utf8_lossy(&finished.output);
        let fault = match finished.termination {
            Termination::Interrupted => return Ok(Verdict::Untested),
            Termination::TimedOut => Fault::Timeout(limits.time),
            Termination::OutOfMemory => Fault::Memory(limits.memory),
            Termination::TooMuchOutput => Fault::TooMuchOutput(limits.output),
            Termination::Exited(status) if !status.success() => Fault::Crash(status),
            Termination::Exited(_) if !report::same_answer(expected, &actual) => Fault::WrongAnswer,
            Termination::Exited(_) => {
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
fn rules_failed(input: Text, error: Diagnostic) -> Verdict {
    if watchdog::interrupted() {
        return Verdict::Untested;
    }
    let (fault, [expected, actual, errors]) = (Fault::Rules(error), Default::default());
    Verdict::Failed(Finding { input, fault, expected, actual, errors, time: Duration::ZERO })
}

/// Adds to the error of a draw that failed a hint that smaller sizes may work.
fn undrawable(mut error: Diagnostic, size: Size) -> Diagnostic {
    if size != Size::Small {
        let help = error.details_mut().help.get_or_insert_default();
        *help = format!("{help}\nsmall inputs could be drawn: `--size small` keeps to those")
            .trim()
            .into();
    }
    error
}
