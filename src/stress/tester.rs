//! Tests one input: runs the rules, then the solution, and compares their answers.

use std::sync::Arc;
use std::time::Duration;

use super::execution::{ResourceLimits, StderrPolicy, Termination};
use super::exit::Exit;
use super::habits::Habits;
use super::solution::RunFolder;
use super::{Fault, Finding, Origin, Run, Stress, Text};
use crate::diagnostic::Diagnostic;
use crate::input::{Size, Undrawn};
use crate::puzzle::{Acceptor, Inputs, NO_SUCH_PART, Runner, Runs};
use crate::report;
use crate::system::watchdog;
use crate::trace::history::Detail;

/// A solution may print this many bytes, plus `OUTPUT_FACTOR` times the length of the right answer.
const SPARE_OUTPUT: usize = 1 << 20;
const OUTPUT_FACTOR: usize = 4;
/// Takes the place of `SPARE_OUTPUT` for a solution that is known to print debug lines.
const DEBUG_OUTPUT: usize = 16 << 20;

/// What one thread keeps from test to test.
pub(super) struct Tester<'a> {
    stress: &'a Stress<'a>,
    pub runner: Runner<'a>,
    /// Draws and validates inputs. It is made when it is first needed.
    inputs: Option<Inputs<'a>>,
    acceptor: Option<Acceptor<'a>>,
    run_folder: RunFolder,
    /// The longest that the solution has taken over a right answer.
    pub slowest: Duration,
}

/// How much time a test gets, and how much it finds out.
#[derive(Clone)]
pub(super) struct TestOptions {
    pub rules_time: Duration,
    pub solution_time: Duration,
    pub errors: StderrPolicy,
    /// Whether to validate the input first. That finds errors in the assumptions that use `after`,
    /// which an ordinary run skips.
    pub tests_set_up: bool,
    pub habits: Arc<Habits>,
    /// How closely the solution's variables are watched, if at all.
    pub watch: Option<Detail>,
    pub measures_memory: bool,
}

impl TestOptions {
    pub fn searching(stress: &Stress, habits: Arc<Habits>) -> Self {
        let rules_time = stress.settings.timeout;
        Self {
            rules_time,
            solution_time: stress.time_limit,
            errors: StderrPolicy::Discard,
            tests_set_up: true,
            habits,
            watch: None,
            measures_memory: false,
        }
    }
}

pub(super) enum Verdict {
    Passed,
    Failed(Box<Finding>),
    /// There was nothing left to test, or the user interrupted.
    Untested,
}

impl<'a> Tester<'a> {
    pub fn new(stress: &'a Stress<'a>, run_folder: RunFolder) -> Self {
        let runner =
            Runner::new(stress.subject.puzzle, stress.lowered, stress.settings, Runs::Many);
        let acceptor = stress.subject.puzzle.acceptor(stress.settings);
        Self { stress, runner, inputs: None, acceptor, run_folder, slowest: Duration::ZERO }
    }

    /// Makes the input that `origin` describes. If the rules end in an error on a draw, that is the
    /// verdict on it.
    pub fn make(
        &mut self,
        origin: &Origin,
        options: &TestOptions,
    ) -> Result<Result<Text, Verdict>, Diagnostic> {
        let (seed, size) = match origin {
            Origin::Given(given) => return Ok(Ok(Arc::clone(&given.text))),
            #[cfg(feature = "cli")]
            Origin::Command(line) => return Ok(Ok(Arc::new(super::generator::generate(line)?))),
            #[cfg(playground)]
            Origin::Command(_) => unreachable!("a browser's schedule has no generator"),
            Origin::Drawn { seed, size } => (*seed, *size),
        };
        match self.set_up(options, |inputs| inputs.draw(seed, size, &[])) {
            Ok(sample) => Ok(Ok(sample.shared_text())),
            Err(Undrawn::Untestable(error, sample)) => {
                Ok(Err(rules_failed(sample.shared_text(), error)))
            }
            Err(Undrawn::Refused(error)) => Err(undrawable(error, size)),
            Err(unfinished) => Err(report::undrawn(unfinished, seed)),
        }
    }

    /// What all its draws and runs of the rules have cost: see [`Runner::work`].
    pub fn work(&self) -> u64 {
        self.runner.work + self.inputs.as_ref().map_or(0, |inputs| inputs.set_up.work)
    }

    /// Does some work that runs the set-up alone, within the time that the rules have.
    fn set_up<T>(&mut self, options: &TestOptions, work: impl FnOnce(&mut Inputs) -> T) -> T {
        let Stress { subject, settings, .. } = self.stress;
        let inputs = self.inputs.get_or_insert_with(|| subject.puzzle.inputs(*settings));
        watchdog::limit(options.rules_time, inputs.stop(), || work(inputs))
    }

    pub async fn test(
        &mut self,
        input: Text,
        options: &TestOptions,
    ) -> Result<Verdict, Diagnostic> {
        let answered = self.answer(&input, options).and_then(|answer| {
            watchdog::judge_own_answer(self.acceptor.as_mut(), &input, &answer).map(|()| answer)
        });
        let expected = match answered {
            Ok(expected) => expected,
            Err(error) if error.code() == NO_SUCH_PART => return Err(error),
            Err(error) => return Ok(rules_failed(input, error)),
        };
        let Some(run) = self.run_solution(input, expected, options).await? else {
            return Ok(Verdict::Untested);
        };
        if let Some(fault) = options.habits.fault_in(&run) {
            return Ok(Verdict::Failed(Box::new(Finding { fault, run })));
        }
        self.slowest = self.slowest.max(run.time);
        Ok(Verdict::Passed)
    }

    /// Runs the rules.
    pub fn answer(&mut self, input: &Text, options: &TestOptions) -> Result<String, Diagnostic> {
        if options.tests_set_up {
            self.set_up(options, |inputs| inputs.is_valid(input))?;
        }
        self.runner.settings.timeout = options.rules_time;
        watchdog::run(&mut self.runner, input)?;
        Ok(self.runner.runtime.output.clone())
    }

    /// There is no run if the user interrupts.
    pub async fn run_solution(
        &mut self,
        input: Text,
        expected: String,
        options: &TestOptions,
    ) -> Result<Option<Run>, Diagnostic> {
        if watchdog::interrupted() {
            return Ok(None);
        }
        let spare = if options.habits.reading.skips_text() { DEBUG_OUTPUT } else { SPARE_OUTPUT };
        let limits = ResourceLimits {
            time: options.solution_time,
            memory: self.stress.memory_limit,
            output: spare + OUTPUT_FACTOR * expected.len(),
            errors: options.errors,
            measures_memory: options.measures_memory,
        };
        let finished =
            self.stress.solution.run(&self.run_folder, &input, limits, options.watch).await?;
        let abort = match finished.termination {
            Termination::Interrupted => return Ok(None),
            Termination::Runaway => return Err(runaway()),
            Termination::TimedOut => Some(Fault::Timeout(limits.time)),
            Termination::OutOfMemory => Some(Fault::Memory(limits.memory)),
            Termination::TooMuchOutput => Some(Fault::TooMuchOutput(limits.output)),
            Termination::Exited(Exit::SUCCESS) => None,
            Termination::Exited(exit) => Some(Fault::Crash(exit)),
        };
        let mut run = Run {
            input,
            expected,
            output: String::from_utf8_lossy(&finished.output).into_owned(),
            errors: String::from_utf8_lossy(&finished.errors).into_owned(),
            abort,
            time: finished.time,
            read_stdin: finished.read_stdin,
            read_input: finished.read_input,
            variables: finished.variables,
            memory: finished.memory,
            refusal: None,
            exhausts_accept: false,
        };
        match self.judge(&mut run, &options.habits) {
            Err(_) if watchdog::interrupted() => Ok(None),
            judged => judged.map(|()| Some(run)),
        }
    }

    /// Asks `accept` about an answer that is not the rules' own. If it is right, it becomes the
    /// expected one.
    fn judge(&mut self, run: &mut Run, habits: &Habits) -> Result<(), Diagnostic> {
        let Some(acceptor) = &mut self.acceptor else { return Ok(()) };
        if !matches!(habits.fault_in(run), Some(Fault::WrongAnswer)) {
            return Ok(());
        }
        let answer = habits.reading.answers(&run.expected, &run.output).actual;
        match watchdog::judge(acceptor, &run.input, &answer)? {
            Some(refusal) => {
                run.refusal = Some(refusal.summary(self.stress.subject.source, &answer));
                run.exhausts_accept = refusal.is_exhausting;
            }
            None => run.expected = answer,
        }
        Ok(())
    }
}

fn runaway() -> Diagnostic {
    let message = "the solution has started a process that outlives it, and holds its output open";
    Diagnostic::error("runaway-process", message)
        .help("that process left its group, as a daemon does, so it is still running")
}

/// The verdict on an input for which the rules end in an error, unless the user stopped them.
fn rules_failed(input: Text, error: Diagnostic) -> Verdict {
    if watchdog::interrupted() {
        return Verdict::Untested;
    }
    let run = Run { input, ..Run::default() };
    Verdict::Failed(Box::new(Finding { fault: Fault::Rules(error), run }))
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
