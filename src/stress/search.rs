//! Goes through the schedule until a failure stands. After one that triage explains, or one that
//! only shows the solution to be slow, the search goes on from the same place.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::pool::{BatchOutcome, WorkerPool};
use super::steering::Steering;
use super::tally::Tally;
use super::tester::{TestOptions, Verdict};
use super::triage::{Diagnosis, Triage};
use super::{
    Conclusion, Counterexample, Ending, Fault, Finding, Origin, Shrinking, Stage, Stress, shrink,
    watching,
};
use crate::diagnostic::Diagnostic;
use crate::difference::Difference;
use crate::input::Size;
use crate::system::{Instant, watchdog};

/// The search ends once this many inputs have been too large for the solution.
const MOST_OVERRUNS: usize = 3;

pub(super) struct Search<'s, 'a> {
    stress: &'a Stress<'a>,
    pool: &'s WorkerPool<'a>,
    triage: Triage<'s, 'a>,
    steering: Arc<Steering<'a>>,
    /// The answers of the inputs that were made, and answered rightly.
    tally: Arc<Mutex<Tally>>,
    /// The number of the next input.
    next: usize,
    /// How long inputs have been tried for, which leaves out triage and shrinking.
    spent: Duration,
    /// The failures of inputs that were too large for the solution, each shorter than the last.
    overruns: Vec<(Finding, Origin)>,
    /// The numbers of those inputs, and of the ones that were left out for being about as long.
    skipped: Arc<Mutex<BTreeSet<usize>>>,
}

impl<'s, 'a> Search<'s, 'a> {
    pub fn new(stress: &'a Stress<'a>, pool: &'s WorkerPool<'a>) -> Self {
        let triage = Triage::new(stress, pool);
        let steering = Arc::new(Steering::new(&stress.schedule));
        let (tally, next, spent, overruns, skipped) = Default::default();
        Self { stress, pool, triage, steering, tally, next, spent, overruns, skipped }
    }

    pub async fn run(mut self) -> Result<Conclusion, Diagnostic> {
        loop {
            let mut outcome = self.resume().await?;
            let Some(found) = outcome.finding.take().zip(self.origin(self.next)) else {
                return Ok(self.conclude(outcome, None));
            };
            if let Diagnosis::Adapted =
                self.triage.diagnose(&found.0, self.passed().count()).await?
            {
                continue;
            }
            if let Some(mut example) = self.counterexample(&found, outcome.slowest).await? {
                example.first_difference = self.first_difference(&example).await.map(Box::new);
                return Ok(self.conclude(outcome, Some(example)));
            }
            self.overruns.push(found);
            self.skipped.lock().expect("no holder panics").insert(self.next);
            self.next += 1;
            if self.overruns.len() == MOST_OVERRUNS {
                return Ok(self.conclude(outcome, None));
            }
        }
    }

    /// Tries inputs up to the next that fails.
    async fn resume(&mut self) -> Result<BatchOutcome, Diagnostic> {
        let Self { stress, next: first, spent, .. } = *self;
        let options = TestOptions::searching(stress, Arc::clone(&self.triage.habits));
        let too_long = self.overruns.last().map_or(usize::MAX, |(it, _)| it.run.input.len() / 2);
        let (skipped, start) = (Arc::clone(&self.skipped), Instant::now());
        let (steering, tally) = (Arc::clone(&self.steering), Arc::clone(&self.tally));
        let outcome = self
            .pool
            .run_until_failure(async move |tester, offset| {
                let (index, elapsed) = (first + offset, spent + start.elapsed());
                let Some(origin) = stress.schedule.origin(index, elapsed) else {
                    return Ok(Verdict::Untested);
                };
                let done = stress.schedule.done(index, elapsed);
                (stress.progress)(Stage::Searching { input: index + 1, done });
                let origin = steering.steer(index, origin, tester, &options);
                let input = match tester.make(&origin, &options)? {
                    Ok(input) => input,
                    Err(verdict) => return Ok(verdict),
                };
                if input.len() >= too_long {
                    skipped.lock().expect("no holder panics").insert(index);
                    return Ok(Verdict::Passed);
                }
                // A draw has been through the set-up already.
                let tests_set_up = !matches!(origin, Origin::Drawn { .. });
                let verdict =
                    tester.test(input, &TestOptions { tests_set_up, ..options.clone() }).await?;
                if matches!(verdict, Verdict::Passed) && !matches!(origin, Origin::Given(_)) {
                    tally.lock().expect("no holder panics").add(tester.runner.last_answer());
                }
                Ok(verdict)
            })
            .await?;
        self.next += outcome.passed;
        self.spent += start.elapsed();
        Ok(outcome)
    }

    /// Shrinks a failure that stands. There is no counterexample if the input is merely too large
    /// for the solution to finish, or to print all its debug lines for.
    async fn counterexample(
        &self,
        found: &(Finding, Origin),
        slowest: Duration,
    ) -> Result<Option<Counterexample>, Diagnostic> {
        let (Finding { fault, .. }, origin) = found;
        let is_drawn = |at| matches!(*origin, Origin::Drawn { size, .. } if size == at);
        let is_overrun = match fault {
            Fault::Timeout(_) => is_drawn(Size::Max),
            Fault::TooMuchOutput(_) => {
                self.triage.habits.reading.skips_text() && !is_drawn(Size::Small)
            }
            _ => false,
        };
        if is_overrun && self.passed().next().is_some() {
            return Ok(None);
        }
        let options = TestOptions::searching(self.stress, Arc::clone(&self.triage.habits));
        let example = shrink::minimize(self.stress, self.pool, found, options, slowest).await?;
        // An endless loop survives shrinking to the end, whereas slowness fades with the input.
        let is_slowness = matches!(fault, Fault::Timeout(_))
            && match example.shrinking {
                Shrinking::NotWorthwhile => true,
                Shrinking::CutShort => !is_drawn(Size::Small) && !watchdog::interrupted(),
                Shrinking::Finished => !example.repeats,
                Shrinking::NotValid => false,
            };
        Ok((!is_slowness).then_some(example))
    }

    async fn first_difference(&self, example: &Counterexample) -> Option<Difference> {
        let Self { stress, pool, triage, .. } = self;
        let Finding { fault: Fault::WrongAnswer, run } = &example.finding else { return None };
        // Where many answers are right, a state that differs from the rules' need be no mistake.
        if !stress.watches || run.refusal.is_some() {
            return None;
        }
        watching::first_difference(stress, pool, &triage.habits, run).await
    }

    fn origin(&self, index: usize) -> Option<Origin> {
        Some(self.steering.recall(index, self.stress.schedule.origin(index, Duration::ZERO)?))
    }

    /// The numbers of the inputs that the solution has answered rightly.
    fn passed(&self) -> impl Iterator<Item = usize> {
        let skipped = self.skipped.lock().expect("no holder panics").clone();
        (0..self.next).filter(move |index| !skipped.contains(index))
    }

    fn conclude(self, outcome: BatchOutcome, example: Option<Counterexample>) -> Conclusion {
        let mut notes = self.triage.notes();
        let is_time_out = |(it, _): &&(Finding, Origin)| matches!(it.fault, Fault::Timeout(_));
        if let Some((flood, _)) = self.overruns.iter().rfind(|overrun| !is_time_out(overrun)) {
            let bytes = flood.run.input.len() / 2;
            notes.push(format!(
                "inputs of {bytes} bytes or more were left out, since the solution prints too much \
                 on them. Remove its debug lines to have those tried."
            ));
        }
        let ending = match (example, self.overruns.iter().rfind(is_time_out)) {
            (Some(example), _) => {
                notes.extend(self.triage.failed_throughout().map(|inputs| {
                    format!(
                        "the solution was wrong on all {inputs} inputs that it was given. Check \
                         that it solves this puzzle, and the part of it that is compared."
                    )
                }));
                Ending::Counterexample(example)
            }
            (None, Some((finding, origin))) => Ending::TooSlow(finding.clone(), origin.clone()),
            (None, None) => {
                notes.extend(self.tally.lock().expect("no holder panics").warning());
                Ending::NoDifference
            }
        };
        Conclusion {
            tried: self.passed().filter_map(|index| self.origin(index)).collect(),
            fired: outcome.fired,
            slowest: outcome.slowest,
            reading: self.triage.habits.reading.clone(),
            notes,
            ending,
        }
    }
}
