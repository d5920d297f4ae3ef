//! Stress-tests a solution that the page runs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::json;

use super::job::{Job, Outcome};
use super::library::{self, Example};
use crate::bundled;
use crate::input::Size;
use crate::lower::Mode;
use crate::report::{self, Document};
use crate::stress::{
    Conclusion, Ending, Fault, Given, READS_CASE_COUNT, Schedule, Shrinking, Solution, Stress,
};
use crate::system::{browser, watchdog};
use crate::trace;

#[derive(Deserialize)]
pub(super) struct Source {
    name: String,
    text: String,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Report {
    #[serde(flatten)]
    ending: Summary,
    /// How many inputs the solution answered rightly.
    passed: usize,
    is_interrupted: bool,
    /// Whether the inputs start with a count of cases, as the job or else the solution wants.
    multi: bool,
    notes: Vec<String>,
}

#[derive(Serialize)]
#[serde(tag = "ending", rename_all = "camelCase")]
enum Summary {
    NoDifference {
        coverage: String,
    },
    TooSlow {
        input: String,
    },
    /// The verdict is packed, as the player takes it.
    Counterexample {
        input: String,
        verdict: String,
    },
    /// The rules end in an error, which is among the problems.
    Unanswered {
        input: String,
    },
}

pub(super) async fn run(mut job: Job, seed: u64, source: Source) -> Outcome<Report> {
    let puzzle = match job.compile() {
        Ok(puzzle) => puzzle,
        Err(errors) => return job.outcome(None, &errors, None),
    };
    let examples = match bundled::puzzle(&job.name) {
        Some(bundled) => library::load(bundled).await.examples,
        None => Vec::new(),
    };
    let golden = |settings| {
        let given = |Example { name, input }: &Example| Given {
            name: format!("the example {name}"),
            text: Arc::new(input.clone()),
        };
        Given::of_golden(examples.iter().map(given).collect(), &puzzle, settings)
    };
    let settings = job.settings();
    let mut stress = Stress {
        subject: job.subject(&puzzle),
        lowered: &puzzle.lower(Mode::Cover),
        settings,
        solution: &Solution::new(source.name, source.text),
        time_limit: settings.timeout,
        memory_limit: settings.memory_limit,
        watches: true,
        // A browser's speed says nothing of a judge's, so no input is drawn at the limits.
        schedule: Schedule {
            given: golden(settings),
            runs: None,
            seed,
            largest: Size::Mid,
            generator: None,
        },
        jobs: 1,
        progress: &|stage| browser::send(&json!({ "progress": stage })),
    };
    let mut outcome = stress.run().await;
    if outcome.as_ref().is_err_and(|error| error.code() == READS_CASE_COUNT) {
        stress.settings.multi = true;
        stress.schedule.given = golden(stress.settings);
        outcome = stress.run().await;
    }
    match outcome {
        Ok(conclusion) => summarize(&job, &stress, &conclusion),
        Err(error) => job.outcome(None, &[error], None),
    }
}

fn summarize(job: &Job, stress: &Stress, conclusion: &Conclusion) -> Outcome<Report> {
    let is_cut_short = matches!(&conclusion.ending, Ending::Counterexample(it) if matches!(it.shrinking, Shrinking::CutShort));
    let advice =
        is_cut_short.then(|| "shrinking was cut short, so a smaller input may fail too.".into());
    let notes = conclusion.notes(stress, advice.into_iter().collect());
    let finding = conclusion.ending.finding();
    let input = finding.map(|it| it.run.input.to_string()).unwrap_or_default();
    let ending = match &conclusion.ending {
        Ending::NoDifference => {
            let rules = Document { name: &job.file_name(), text: stress.subject.source };
            let coverage = report::coverage(&stress.lowered.probes, &conclusion.fired, rules);
            Summary::NoDifference { coverage }
        }
        Ending::TooSlow(..) => Summary::TooSlow { input },
        Ending::Counterexample(example) => match example.verdict(stress, conclusion, &notes) {
            Some(verdict) => Summary::Counterexample { input, verdict: trace::packed(&verdict) },
            None => Summary::Unanswered { input },
        },
    };
    let errors = match finding.map(|it| &it.fault) {
        Some(Fault::Rules(error)) => vec![error.clone()],
        _ => Vec::new(),
    };
    let report = Report {
        ending,
        passed: conclusion.tried.total(),
        is_interrupted: watchdog::interrupted(),
        multi: stress.settings.multi,
        notes,
    };
    job.outcome(Some(report), &errors, finding.map(|it| it.run.input.as_str()))
}
