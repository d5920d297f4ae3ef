//! Shrinks a failing input, for as long as it fails in the same way and time allows. The edits are
//! those of `input::shrink`, and this file judges each candidate.

use std::sync::atomic::Ordering;
use std::sync::{Arc, OnceLock};
use std::time::Duration;

use super::execution::StderrPolicy;
use super::pool::{BatchOutcome, WorkerPool};
use super::tester::{TestOptions, Verdict};
use super::{Counterexample, Fault, Finding, Origin, Stage, Stress, Text};
use crate::diagnostic::Diagnostic;
use crate::input::{self, Undrawn, is_refusal};
use crate::puzzle::{NOT_ONE, OUT_OF_TIME};
use crate::system::Instant;
use crate::system::watchdog::{self, Watch};

/// How long shrinking may take in all.
const BUDGET: Duration = Duration::from_secs(60);
/// The same for a time-out. If that is mere slowness, shrinking would use all its time for nothing.
const TIMEOUT_BUDGET: Duration = Duration::from_secs(20);
/// While shrinking, a run of the solution times out after this many times the slowest so far.
const TIMEOUT_FACTOR: u32 = 4;
const LEAST_SOLUTION_TIME: Duration = Duration::from_millis(250);
const RULES_TIME: Duration = Duration::from_secs(5);

/// How shrinking ended.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Shrinking {
    /// It went on until no smaller input failed.
    Finished,
    /// Time ran out, or the user interrupted.
    CutShort,
    /// The input breaks the puzzle's limits or assumptions, so there is no valid one to start from.
    NotValid,
    /// The failure is a time-out, which a smaller input would merely avoid.
    NotWorthwhile,
}

/// The first error in the rules that shrinking meets on the way, with the text that led to it.
type StrayError = Arc<OnceLock<(Diagnostic, String)>>;

/// Shrinks the input of a finding, and confirms the result. `searching` are the options that it was
/// found with, and `slowest` is the longest that the solution has taken over a right answer.
pub(super) async fn minimize(
    stress: &Stress<'_>,
    pool: &WorkerPool<'_>,
    (found, origin): &(Finding, Origin),
    searching: TestOptions,
    slowest: Duration,
) -> Result<Counterexample, Diagnostic> {
    let tests_set_up = matches!(found.fault, Fault::Rules(_));
    let full = TestOptions { errors: StderrPolicy::KeepEnd, tests_set_up, ..searching };
    let solution_time = match found.fault {
        // With no right answer to go by, a short limit might fall within the program's start-up.
        Fault::Timeout(_) if slowest.is_zero() => stress.time_limit / TIMEOUT_FACTOR,
        Fault::Timeout(_) => slowest * TIMEOUT_FACTOR,
        _ => slowest.max(found.run.time) * TIMEOUT_FACTOR,
    };
    let quick = TestOptions {
        rules_time: full.rules_time.min(RULES_TIME),
        solution_time: solution_time.max(LEAST_SOLUTION_TIME).min(stress.time_limit),
        errors: StderrPolicy::Discard,
        ..full.clone()
    };
    let stray = StrayError::default();
    let (small, shrinking) = shrink(stress, pool, (found, origin), &quick, &stray).await?;
    let stray_error = stray.get().cloned();
    let (finding, shrinking, repeats) = if matches!(found.fault, Fault::Rules(_)) {
        (small, shrinking, true)
    } else {
        // One more run, with all its time, gets standard error and shows whether the fault repeats.
        (stress.progress)(Stage::Confirming);
        let texts = vec![Arc::clone(&small.run.input)];
        let again = first_similar_failure(pool, texts, &found.fault, &full, &stray).await?.finding;
        match (again, &found.fault) {
            (Some(finding), _) => (finding, shrinking, true),
            (None, Fault::Timeout(_)) if small.run.input != found.run.input => {
                (found.clone(), Shrinking::NotWorthwhile, true)
            }
            (None, _) => (small, shrinking, watchdog::interrupted()),
        }
    };
    let shrunk_from = (finding.run.input != found.run.input).then(|| found.run.input.len());
    let origin = origin.clone();
    Ok(Counterexample {
        finding,
        origin,
        shrunk_from,
        shrinking,
        repeats,
        stray_error,
        first_difference: None,
    })
}

async fn shrink(
    stress: &Stress<'_>,
    pool: &WorkerPool<'_>,
    (found, origin): (&Finding, &Origin),
    options: &TestOptions,
    stray: &StrayError,
) -> Result<(Finding, Shrinking), Diagnostic> {
    let mut best = found.clone();
    if matches!(&found.fault, Fault::Rules(error) if error.code() == OUT_OF_TIME) {
        return Ok((best, Shrinking::NotWorthwhile));
    }
    let mut inputs = stress.subject.puzzle.inputs(stress.settings);
    let stop = inputs.stop();
    let sample = watchdog::limit(stress.settings.timeout, inputs.stop(), || match *origin {
        Origin::Drawn { seed, size } => match inputs.draw(seed, size, &[]) {
            Ok(sample) | Err(Undrawn::Untestable(_, sample)) => Some(sample),
            Err(_) => None,
        },
        _ => inputs.sample_of(Arc::clone(&found.run.input)),
    });
    let is_stopped = || stop.load(Ordering::Relaxed);
    let Some(sample) = sample else {
        return Ok((best, if is_stopped() { Shrinking::CutShort } else { Shrinking::NotValid }));
    };

    let mut outcome = Ok(());
    let judge = async |texts: &[&str]| {
        (stress.progress)(Stage::Shrinking { bytes: best.run.input.len() });
        if is_stopped() {
            return input::Verdict::Stop;
        }
        let texts = texts.iter().map(|&text| Arc::new(text.to_owned())).collect();
        match first_similar_failure(pool, texts, &found.fault, options, stray).await {
            Ok(BatchOutcome { finding: Some(finding), passed, .. }) => {
                best = finding;
                input::Verdict::Fails(passed)
            }
            Ok(_) => input::Verdict::AllPass,
            Err(problem) => {
                outcome = Err(problem);
                input::Verdict::Stop
            }
        }
    };
    // A run of the solution that is under way when the budget ends may take its own time.
    let (start, flag) = (Instant::now(), Arc::clone(&stop));
    let budget = if matches!(found.fault, Fault::Timeout(_)) { TIMEOUT_BUDGET } else { BUDGET };
    let watch = Watch::start(move || {
        flag.store(start.elapsed() >= budget || watchdog::interrupted(), Ordering::Relaxed);
        Ok(())
    });
    if let Some((error, text)) = inputs.shrink(sample, stress.jobs, judge).await {
        note_stray(stray, &error, &text);
    }
    drop(watch);
    outcome?;
    Ok((best, if is_stopped() { Shrinking::CutShort } else { Shrinking::Finished }))
}

/// Tests the texts up to the first with a fault like this one. Any other fault counts as a pass.
async fn first_similar_failure(
    pool: &WorkerPool<'_>,
    texts: Vec<Text>,
    fault: &Fault,
    options: &TestOptions,
    stray: &StrayError,
) -> Result<BatchOutcome, Diagnostic> {
    let (fault, options, stray) = (fault.clone(), options.clone(), Arc::clone(stray));
    pool.run_until_failure(async move |tester, index| {
        let Some(text) = texts.get(index) else {
            return Ok(Verdict::Untested);
        };
        Ok(match tester.test(Arc::clone(text), &options).await? {
            Verdict::Failed(finding) if !finding.fault.is_like(&fault) => {
                if let Fault::Rules(error) = &finding.fault {
                    note_stray(&stray, error, text);
                }
                Verdict::Passed
            }
            verdict => verdict,
        })
    })
    .await
}

/// Keeps an error in the rules for the report, unless shrinking itself may have caused it: it gives
/// the rules little time, and freely removes the cell that a `find` looks for.
fn note_stray(stray: &StrayError, error: &Diagnostic, text: &str) {
    if !matches!(error.code(), OUT_OF_TIME | NOT_ONE) && !is_refusal(error) {
        stray.get_or_init(|| (error.clone(), text.into()));
    }
}
