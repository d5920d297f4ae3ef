//! Runs a solution on a few varied inputs, and keeps all that it does without judging it.

use std::sync::Arc;
use std::time::Duration;

use crate::diagnostic::Diagnostic;
use crate::stress::execution::StderrPolicy;
use crate::stress::pool::{Attempt, WorkerPool};
use crate::stress::tester::TestOptions;
use crate::stress::{Given, Origin, Run, Stress, Text};
use crate::system::Instant;

const INPUTS: usize = 30;
/// At most this many of them are from files, the shortest first.
const GIVEN_INPUTS: usize = 10;
/// One drawn input in this many is of middle size, since small ones have few different answers.
const MID_EVERY: u64 = 4;
/// A slow solution's trial ends after this long, once it has had `LEAST_INPUTS`.
const BUDGET: Duration = Duration::from_secs(10);
const LEAST_INPUTS: usize = 4;
const RULES_TIME: Duration = Duration::from_secs(5);

/// How an input is laid out for the solution.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Layout {
    AsDeclared,
    /// After a line that says that there is one case.
    AfterCaseCount,
}

pub(super) async fn run<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    layout: Layout,
) -> Result<Vec<Run>, Diagnostic> {
    // Inputs are made even where the search has only the user's files, since a habit shows only in many.
    let origins = stress.schedule.samples(GIVEN_INPUTS, MID_EVERY).take(INPUTS).collect();
    run_all(stress, pool, origins, layout).await
}

/// There is no run if the user interrupts.
pub(super) async fn run_on<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    input: &Text,
) -> Result<Option<Run>, Diagnostic> {
    let origin = Origin::Given(Given { name: String::new(), text: Arc::clone(input) });
    Ok(run_all(stress, pool, vec![origin], Layout::AsDeclared).await?.pop())
}

/// An input that cannot be made or answered is left out. It is for the search to report that.
async fn run_all<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    origins: Vec<Origin>,
    layout: Layout,
) -> Result<Vec<Run>, Diagnostic> {
    let searching = TestOptions::searching(stress, Arc::default());
    let options = TestOptions {
        rules_time: searching.rules_time.min(RULES_TIME),
        errors: StderrPolicy::KeepEnd,
        tests_set_up: false,
        ..searching
    };
    let start = Instant::now();
    pool.gather(INPUTS, async move |tester, index| {
        let is_in_time = index < LEAST_INPUTS || start.elapsed() < BUDGET;
        let Some(origin) = origins.get(index).filter(|_| is_in_time) else {
            return Ok(Attempt::NothingLeft);
        };
        let Ok(Ok(input)) = tester.make(origin, &options) else { return Ok(Attempt::Made(None)) };
        let Ok(expected) = tester.answer(&input, &options) else { return Ok(Attempt::Made(None)) };
        let input = match layout {
            Layout::AsDeclared => input,
            Layout::AfterCaseCount => Arc::new(format!("1\n{input}")),
        };
        tester.run_solution(input, expected, &options).await.map(Attempt::Made)
    })
    .await
}
