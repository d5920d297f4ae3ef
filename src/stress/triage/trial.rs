//! Runs a solution on a few varied inputs, and keeps all that it does without judging it.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use crate::diagnostic::Diagnostic;
use crate::input::Size;
use crate::stress::pool::WorkerPool;
use crate::stress::process::StderrPolicy;
use crate::stress::tester::{TestOptions, Verdict};
use crate::stress::{Given, Origin, Run, Stress, Text};

const INPUTS: usize = 30;
/// At most this many of them are from files, the shortest first.
const GIVEN_INPUTS: usize = 10;
/// One drawn input in this many is of middle size, since small ones have few different answers.
const MID_EVERY: usize = 4;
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

pub(super) fn run<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    layout: Layout,
) -> Result<Vec<Run>, Diagnostic> {
    run_all(stress, pool, origins(stress), layout)
}

/// There is no run if the user interrupts.
pub(super) fn run_on<'a>(
    stress: &'a Stress<'a>,
    pool: &WorkerPool<'a>,
    input: &Text,
) -> Result<Option<Run>, Diagnostic> {
    let origin = Origin::Given(Given { name: String::new(), text: Arc::clone(input) });
    Ok(run_all(stress, pool, vec![origin], Layout::AsDeclared)?.pop())
}

/// Inputs are made even where the search has only the user's files, since a habit shows only in many.
fn origins(Stress { schedule, .. }: &Stress) -> Vec<Origin> {
    let given = schedule.given.iter().take(GIVEN_INPUTS).cloned().map(Origin::Given);
    let made = (1..).map(|number: usize| {
        let is_mid = number.is_multiple_of(MID_EVERY) && schedule.largest != Size::Small;
        schedule.made(number as u64, if is_mid { Size::Mid } else { Size::Small })
    });
    given.chain(made).take(INPUTS).collect()
}

/// An input that cannot be made or answered is left out. It is for the search to report that.
fn run_all<'a>(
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
    let runs = Arc::new(Mutex::new(BTreeMap::new()));
    let (collected, start) = (Arc::clone(&runs), Instant::now());
    pool.run_until_failure(move |tester, index| {
        let is_in_time = index < LEAST_INPUTS || start.elapsed() < BUDGET;
        let Some(origin) = origins.get(index).filter(|_| is_in_time) else {
            return Ok(Verdict::Untested);
        };
        let Ok(Ok(input)) = tester.make(origin, &options) else { return Ok(Verdict::Passed) };
        let Ok(expected) = tester.answer(&input, &options) else { return Ok(Verdict::Passed) };
        let input = match layout {
            Layout::AsDeclared => input,
            Layout::AfterCaseCount => Arc::new(format!("1\n{input}")),
        };
        let run = tester.run_solution(input, expected, &options)?;
        collected.lock().expect("no holder panics").extend(run.map(|run| (index, run)));
        Ok(Verdict::Passed)
    })?;
    let mut runs = runs.lock().expect("no holder panics");
    Ok(std::mem::take(&mut *runs).into_values().collect())
}
