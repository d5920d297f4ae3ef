//! Decides what a failed test means before the solution is blamed for it.
//!
//! One failure cannot tell a mistake from a habit, such as printing `Part 1:`, or from a solution
//! that never got its input. So unless the case is plain, the solution is given a `trial` on some
//! thirty inputs. If that shows that it cannot be tested at all, `unusable` says why.

mod trial;
mod unusable;

pub(crate) use unusable::READS_CASE_COUNT;

use std::sync::Arc;

use super::habits::{Assessment, Habits};
use super::output;
use super::pool::WorkerPool;
use super::{Fault, Finding, Run, Stage, Stress};
use crate::diagnostic::Diagnostic;
use crate::program::Repetition;
use crate::system::watchdog;
use trial::Layout;

/// How often the way of running or reading a solution may change in one search.
const MOST_ADAPTATIONS: usize = 12;
/// A solution that has answered this many inputs from standard input is set up properly.
const PROVING_PASSES: usize = 3;

pub(super) enum Diagnosis {
    /// The failure stands.
    Mistake,
    /// The solution is now run or read in another way, so the input is to be tried again.
    Adapted,
}

pub(super) struct Triage<'t, 'a> {
    stress: &'a Stress<'a>,
    pool: &'t WorkerPool<'a>,
    pub habits: Arc<Habits>,
    /// The runs of the trial and the failures since. It is empty until a trial is needed.
    runs: Vec<Run>,
    takes_argument: bool,
    adaptations: usize,
}

impl<'t, 'a> Triage<'t, 'a> {
    pub fn new(stress: &'a Stress<'a>, pool: &'t WorkerPool<'a>) -> Self {
        let (habits, runs) = Default::default();
        Self { stress, pool, habits, runs, takes_argument: false, adaptations: 0 }
    }

    /// `passed` inputs were answered rightly before this one. An error says that the solution cannot
    /// be tested as it is set up.
    pub async fn diagnose(
        &mut self,
        finding: &Finding,
        passed: usize,
    ) -> Result<Diagnosis, Diagnostic> {
        if self.adaptations == MOST_ADAPTATIONS || self.is_plain_mistake(finding, passed) {
            return Ok(Diagnosis::Mistake);
        }
        (self.stress.progress)(Stage::Diagnosing);
        let is_adapted = self.adapt(finding, passed).await?;
        self.adaptations += usize::from(is_adapted);
        // After an interruption the evidence is incomplete. The search ends as soon as it goes on.
        Ok(if is_adapted || watchdog::interrupted() {
            Diagnosis::Adapted
        } else {
            Diagnosis::Mistake
        })
    }

    /// What the user should know of how the solution was run and read.
    pub fn notes(&self) -> Vec<String> {
        let argument = "the solution takes the input's file name as an argument, so it got one.";
        let mut notes = self.stress.solution.notes();
        notes.extend(self.takes_argument.then(|| argument.into()));
        notes.extend(self.habits.notes(&self.runs));
        notes
    }

    /// How many inputs the trial had, if the solution got none of them right.
    pub fn failed_throughout(&self) -> Option<usize> {
        let is_never_right = self.runs.iter().all(|run| self.habits.fault_in(run).is_some());
        (is_never_right && self.runs.len() > 1).then_some(self.runs.len())
    }

    fn is_plain_mistake(&self, Finding { fault, run }: &Finding, passed: usize) -> bool {
        match fault {
            Fault::Rules(_) => true,
            Fault::Timeout(_) | Fault::Memory(_) => passed > 0,
            Fault::WrongAnswer => {
                is_proven(run, passed)
                    && self.habits.reading.is_strict()
                    && output::is_other_answer(&run.expected, &run.output)
            }
            Fault::Crash(_) | Fault::TooMuchOutput(_) => false,
        }
    }

    /// Whether anything has changed that may cure the failure.
    async fn adapt(&mut self, finding: &Finding, passed: usize) -> Result<bool, Diagnostic> {
        let solution = self.stress.solution;
        let run = self.with_errors(finding).await?;
        if solution.serve_missing_file(&run.all_printed()) {
            self.runs.clear();
            return Ok(true);
        }
        if let Fault::Crash(_) = finding.fault {
            if let Some(problem) = solution.missing(&run.all_printed()) {
                return Err(problem);
            }
            if is_proven(&run, passed) {
                return Ok(false);
            }
        }

        if self.runs.is_empty() {
            self.runs = trial::run(self.stress, self.pool, Layout::AsDeclared).await?;
        }
        if self.runs.iter().all(|other| other.input != run.input) {
            self.runs.push(run);
        }
        let Assessment { habits, works, is_well_formed } = Habits::assess(&self.runs);
        if !works && !watchdog::interrupted() {
            if self.try_argument().await? {
                return Ok(true);
            }
            self.try_case_count().await?;
            unusable::check(solution, &self.runs, &habits, is_well_formed)?;
        }
        let is_new = habits != *self.habits && !watchdog::interrupted();
        if is_new {
            self.habits = Arc::new(habits);
        }
        Ok(is_new)
    }

    /// The failed run, made again to hear its standard error, which a search discards.
    async fn with_errors(&self, Finding { fault, run }: &Finding) -> Result<Run, Diagnostic> {
        let again = match fault {
            Fault::Timeout(_) => None,
            _ => trial::run_on(self.stress, self.pool, &run.input).await?,
        };
        Ok(Run { errors: again.map(|again| again.errors).unwrap_or_default(), ..run.clone() })
    }

    /// Gives the solution its input's file name as an argument, and keeps to that if it helps.
    async fn try_argument(&mut self) -> Result<bool, Diagnostic> {
        // One that lacks an argument would give up at once.
        let needs_none = |run: &Run| run.read_stdin || matches!(run.abort, Some(Fault::Timeout(_)));
        if self.takes_argument || self.runs.iter().any(needs_none) {
            return Ok(false);
        }
        let solution = self.stress.solution;
        solution.pass_input_as_argument(true);
        let runs = trial::run(self.stress, self.pool, Layout::AsDeclared).await?;
        let complete = |runs: &[Run]| runs.iter().filter(|run| run.abort.is_none()).count();
        // Even a wrong solution shows that it wanted one, if only now it runs to its end.
        let is_cured = complete(&self.runs) == 0 && complete(&runs) > 0;
        self.takes_argument =
            Habits::assess(&runs).works || is_cured && unusable::output_varies(&runs);
        solution.pass_input_as_argument(self.takes_argument);
        if self.takes_argument {
            self.runs = runs;
        }
        Ok(self.takes_argument)
    }

    /// Fails if the solution works once a count of cases comes before its input.
    async fn try_case_count(&self) -> Result<(), Diagnostic> {
        let Stress { subject, settings, .. } = self.stress;
        if settings.multi || matches!(subject.puzzle.program().repetition, Repetition::Cases { .. })
        {
            return Ok(());
        }
        let runs = trial::run(self.stress, self.pool, Layout::AfterCaseCount).await?;
        if Habits::assess(&runs).works { Err(unusable::reads_case_count()) } else { Ok(()) }
    }
}

fn is_proven(run: &Run, passed: usize) -> bool {
    passed >= PROVING_PASSES && run.read_stdin
}
