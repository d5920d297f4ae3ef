//! Has a failing input made smaller, for as long as it fails in the same way and time allows.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::crew::{Crew, Swept};
use super::process::Errors;
use super::progress::Progress;
use super::tester::{Care, Verdict};
use super::{Counterexample, Fault, Finding, Origin, Stress, Text};
use crate::diagnostic::Diagnostic;
use crate::input;
use crate::puzzle::OUT_OF_TIME;
use crate::system::watchdog;

const BUDGET: Duration = Duration::from_secs(60);
/// While shrinking, a run counts as endless once it takes this many times the slowest so far.
const SLACK: u32 = 4;
const LEAST_SOLUTION_TIME: Duration = Duration::from_millis(250);
const RULES_TIME: Duration = Duration::from_secs(5);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Shrinking {
    /// From an input of this many bytes, until no smaller one failed.
    Finished { from: usize },
    /// The same, until time ran out or the user interrupted.
    CutShort { from: usize },
    /// The input breaks the puzzle's limits or assumptions, so there is no valid one to start from.
    NotValid,
    /// A smaller input might only be quicker.
    Pointless,
}

/// `slowest` is the longest that the solution has taken over a right answer.
pub(super) fn minimize(
    stress: &Stress,
    crew: &Crew,
    progress: &Progress,
    (found, origin): (Finding, Origin),
    slowest: Duration,
) -> Result<Counterexample, Diagnostic> {
    let full = Care { errors: Errors::KeepEnd, ..Care::searching(stress) };
    let solution_time = match found.fault {
        // With no right answer to go by, a short limit might fall within the program's start-up.
        Fault::Timeout(_) if slowest.is_zero() => stress.time_limit / SLACK,
        Fault::Timeout(_) => slowest * SLACK,
        _ => slowest.max(found.time) * SLACK,
    };
    let hasty = Care {
        rules_time: full.rules_time.min(RULES_TIME),
        solution_time: solution_time.max(LEAST_SOLUTION_TIME).min(stress.time_limit),
        errors: Errors::Discard,
    };
    let (small, shrinking) = shrink(stress, crew, progress, &found, &origin, hasty)?;
    if matches!(found.fault, Fault::Rules(_)) {
        return Ok(Counterexample { finding: small, origin, shrinking, repeats: true });
    }

    // One more run, with all its time, gets standard error and shows whether the fault repeats.
    progress.confirming();
    let again = first_alike(crew, vec![Arc::clone(&small.input)], &found.fault, full)?.finding;
    let (finding, shrinking, repeats) = match (again, &found.fault) {
        (Some(finding), _) => (finding, shrinking, true),
        (None, Fault::Timeout(_)) if small.input != found.input => {
            (found, Shrinking::Pointless, true)
        }
        (None, _) => (small, shrinking, watchdog::interrupted()),
    };
    Ok(Counterexample { finding, origin, shrinking, repeats })
}

fn shrink(
    stress: &Stress,
    crew: &Crew,
    progress: &Progress,
    found: &Finding,
    origin: &Origin,
    care: Care,
) -> Result<(Finding, Shrinking), Diagnostic> {
    let mut best = found.clone();
    if matches!(&found.fault, Fault::Rules(error) if error.code() == OUT_OF_TIME) {
        return Ok((best, Shrinking::Pointless));
    }
    let mut inputs = stress.puzzle.inputs(stress.settings);
    let stop = inputs.stop();
    let sample = watchdog::limit(stress.settings.timeout, inputs.stop(), || match *origin {
        Origin::Drawn { seed, size } => inputs.draw(seed, size, &[]).ok(),
        _ => inputs.sample_of(Arc::clone(&found.input)),
    });
    let (from, is_stopped) = (found.input.len(), || stop.load(Ordering::Relaxed));
    let Some(sample) = sample else {
        return Ok((
            best,
            if is_stopped() { Shrinking::CutShort { from } } else { Shrinking::NotValid },
        ));
    };

    let mut outcome = Ok(());
    let mut judge = |texts: &[&str]| {
        progress.shrinking(best.input.len());
        if is_stopped() {
            return input::Verdict::Stop;
        }
        let texts = texts.iter().map(|&text| Arc::new(text.to_owned())).collect();
        match first_alike(crew, texts, &found.fault, care) {
            Ok(Swept { finding: Some(finding), passed, .. }) => {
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
    let check = move || {
        flag.store(start.elapsed() >= BUDGET || watchdog::interrupted(), Ordering::Relaxed);
        Ok(())
    };
    watchdog::watch(check, || inputs.shrink(sample, stress.jobs, &mut judge));
    outcome?;
    Ok((
        best,
        if is_stopped() { Shrinking::CutShort { from } } else { Shrinking::Finished { from } },
    ))
}

/// Tests the texts up to the first with a fault like this one. Any other fault counts as a pass.
fn first_alike(
    crew: &Crew,
    texts: Vec<Text>,
    fault: &Fault,
    care: Care,
) -> Result<Swept, Diagnostic> {
    let fault = fault.clone();
    crew.sweep(move |tester, index| {
        let Some(text) = texts.get(index) else {
            return Ok(Verdict::Untested);
        };
        Ok(match tester.test(Arc::clone(text), care)? {
            Verdict::Failed(finding) if !finding.fault.is_like(&fault) => Verdict::Passed,
            verdict => verdict,
        })
    })
}
