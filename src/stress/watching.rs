//! Watches a solution on its counterexample and on other inputs, for `difference`.

use std::sync::Arc;
use std::time::Duration;

use super::execution::{KEPT_STDERR, StderrPolicy};
use super::habits::Habits;
use super::pool::{Attempt, WorkerPool};
use super::tester::{TestOptions, Tester};
use super::{Answers, Fault, Origin, Run, Stage, Stress, Text};
use crate::difference::{self, Difference, Example, Recording, Truth};
use crate::lower::{Lowered, Mode};
use crate::puzzle::{Runner, Settings};
use crate::report;
use crate::system::{Instant, watchdog};
use crate::trace::history::{self, Detail};
use crate::trace::{self, Excerpt};

/// How many right answers are sought, and how many inputs are tried for them at most.
const EXAMPLES: usize = 32;
const MOST_INPUTS: usize = 90;
/// No input is started after this long, and learning is given up after as long again.
const BUDGET: Duration = Duration::from_secs(15);
/// So many of the inputs are from files, the shortest first. They meet the rules' rare cases.
const GIVEN_INPUTS: usize = 12;
/// Of the others, one in this many is of middle size.
const MID_EVERY: u64 = 5;
/// A longer input takes long to watch, and shows no more.
const LONGEST_INPUT: usize = 2_000;
/// Added to the time limit of a solution that is watched. `watch.py` stops looking before then.
const WATCHING_TIME: Duration = Duration::from_secs(5);
/// A short input gets this long, and so many times what the counterexample took. A solution that
/// often loops for ever would otherwise use up the budget on a few inputs.
const EXAMPLE_TIME: Duration = Duration::from_secs(1);
const EXAMPLE_SLOWDOWN: u32 = 10;
const RULES_TIME: Duration = Duration::from_secs(5);

/// There is none if the solution's state cannot be seen, or the match is unsure.
pub(super) async fn first_difference<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    habits: &Arc<Habits>,
    failed: &Run,
) -> Option<Difference> {
    (stress.progress)(Stage::Watching);
    let Answers { expected, actual } = habits.reading.answers(&failed.expected, &failed.output);
    let watcher = Arc::new(Watcher::new(stress, habits));
    let (run, wrong) = watcher.counterexample(pool, failed).await?;
    let is_same = habits.reading.answers(&run.expected, &run.output).actual == actual;
    if !is_same || wrong.seen.is_empty() {
        return None;
    }
    let examples = watcher.examples(pool, EXAMPLE_TIME + EXAMPLE_SLOWDOWN * failed.time).await;
    let lines = expected.lines().zip(actual.lines());
    // Where only a part of the answer is compared, its lines are not those that the rules print.
    let right_lines = report::same_answer(&expected, &failed.expected)
        .then(|| lines.take_while(|(one, other)| report::same_answer(one, other)).count());
    let start = Instant::now();
    let must_stop = || watchdog::interrupted() || start.elapsed() > BUDGET;
    let mut found = difference::first_difference(&examples, &wrong, right_lines, must_stop)?;
    found.reasons =
        found.excerpt.as_ref().map(|it| watcher.excerpt(&failed.input, it)).unwrap_or_default();
    Some(found)
}

struct Watcher<'a> {
    stress: &'a Stress<'a>,
    /// The puzzle, lowered for a trace.
    lowered: Lowered,
    options: TestOptions,
}

impl<'a> Watcher<'a> {
    fn new(stress: &'a Stress<'a>, habits: &Arc<Habits>) -> Self {
        let searching = TestOptions::searching(stress, Arc::clone(habits));
        let options = TestOptions {
            rules_time: searching.rules_time.min(RULES_TIME),
            solution_time: searching.solution_time + WATCHING_TIME,
            errors: StderrPolicy::KeepStart,
            tests_set_up: false,
            ..searching
        };
        Self { stress, lowered: stress.subject.puzzle.lower(Mode::Trace), options }
    }

    async fn counterexample(
        self: &Arc<Self>,
        pool: &WorkerPool<'a>,
        failed: &Run,
    ) -> Option<(Run, Example)> {
        let (watcher, failed) = (Arc::clone(self), failed.clone());
        let watched = pool.gather(1, async move |tester, index| match index {
            0 => Ok(Attempt::Made(watcher.in_full(tester, &failed).await)),
            _ => Ok(Attempt::NothingLeft),
        });
        watched.await.ok()?.pop()
    }

    async fn in_full(&self, tester: &mut Tester<'a>, failed: &Run) -> Option<(Run, Example)> {
        let cases = self.truth(&failed.input, Detail::Full);
        cases.iter().find(|case| case.has_changes())?;
        let options = TestOptions { watch: Some(Detail::Full), ..self.options.clone() };
        let (input, expected) = (Arc::clone(&failed.input), failed.expected.clone());
        let run = tester.run_solution(input, expected, &options).await.ok()??;
        let example = example_of(&run, cases, false);
        Some((run, example))
    }

    async fn examples(self: &Arc<Self>, pool: &WorkerPool<'a>, time: Duration) -> Vec<Example> {
        let origins = self.stress.schedule.samples(GIVEN_INPUTS, MID_EVERY);
        let origins: Vec<_> = origins.take(MOST_INPUTS).collect();
        let (watcher, start) = (Arc::clone(self), Instant::now());
        let is_right = |example: &Example| example.is_right;
        let examples = pool.gather_counting(EXAMPLES, is_right, async move |tester, index| {
            Ok(match origins.get(index).filter(|_| start.elapsed() < BUDGET) {
                Some(origin) => Attempt::Made(watcher.example(tester, origin, time).await),
                None => Attempt::NothingLeft,
            })
        });
        examples.await.unwrap_or_default()
    }

    async fn example(
        &self,
        tester: &mut Tester<'a>,
        origin: &Origin,
        time: Duration,
    ) -> Option<Example> {
        let input = tester.make(origin, &self.options).ok()?.ok()?;
        if input.len() > LONGEST_INPUT {
            return None;
        }
        let expected = tester.answer(&input, &self.options).ok()?;
        let solution_time = time.min(self.options.solution_time);
        let options =
            TestOptions { watch: Some(Detail::Brief), solution_time, ..self.options.clone() };
        let run = tester.run_solution(Arc::clone(&input), expected, &options).await.ok()??;
        let is_right = match self.options.habits.fault_in(&run) {
            None => true,
            Some(Fault::WrongAnswer) => false,
            Some(_) => return None,
        };
        Some(example_of(&run, self.truth(&input, Detail::Brief), is_right))
    }

    fn settings(&self) -> Settings {
        Settings { timeout: self.options.rules_time, ..self.stress.settings }
    }

    fn truth(&self, input: &Text, detail: Detail) -> Vec<Truth> {
        let run = |runner: &mut Runner| watchdog::run(runner, input);
        let subject = self.stress.subject;
        Truth::of_cases(history::histories(subject, &self.lowered, self.settings(), detail, run))
    }

    fn excerpt(&self, input: &Text, wanted: &Excerpt) -> String {
        let run = |runner: &mut Runner| watchdog::run(runner, input);
        trace::excerpt(self.stress.subject, &self.lowered, self.settings(), wanted, run)
    }
}

fn example_of(run: &Run, cases: Vec<Truth>, is_right: bool) -> Example {
    let mut seen = Recording::default();
    seen.add_variables(&run.variables, &cases);
    seen.add_prints(&run.output, &run.errors, run.errors.len() < KEPT_STDERR, &cases);
    Example { cases, seen, is_right }
}
