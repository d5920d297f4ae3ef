//! Tells the user what a stress test found, and saves it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::super::load::Rules;
use super::super::{Failure, Outcome, console};
use super::{Args, rerun, save};
use crate::diagnostic::Diagnostic;
use crate::input::Size;
use crate::puzzle::Settings;
use crate::report::{self, Document, counted, printable, quoted};
use crate::stress::{Conclusion, Counterexample, Fault, Finding, Origin, Shrinking, Stress};
use crate::system::watchdog;
use crate::trace::{self, Options, Subject};

/// Answers longer than this are shown by their difference as well.
const SHORT_ANSWER: usize = 5;
/// How many lines are shown from the end of the solution's standard error.
const LAST_ERROR_LINES: usize = 15;
/// The report waits for the replay, which shows a longer run only this far.
const REPLAY_TIME: Duration = Duration::from_secs(5);

pub(super) struct Summary<'a> {
    pub args: &'a Args,
    pub rules: &'a Rules,
    pub stress: &'a Stress<'a>,
}

impl Summary<'_> {
    pub fn present(&self, conclusion: &Conclusion) -> Outcome {
        let Some(example) = &conclusion.counterexample else {
            return self.agreement(conclusion);
        };
        let outcome = match &example.finding.fault {
            Fault::Rules(error) => self.rules_error(example, error),
            _ => self.counterexample(example, conclusion.tried.total()),
        };
        if let Some((error, input)) = &example.stray_error {
            let heading = "the rules ended in this error on another input, tried while shrinking:";
            console::note("");
            self.rules.report(&[report::with_input(error.clone(), heading, input)], None);
        }
        outcome
    }

    fn agreement(&self, Conclusion { tried, fired, .. }: &Conclusion) -> Outcome {
        let inputs = counted(tried.total(), "input");
        if watchdog::interrupted() {
            console::note(&format!("Interrupted, with no difference on {inputs} so far."));
            return Err(Failure::Interrupted);
        }
        let headline = console::output_colors().green(&format!("No difference on {inputs}"));
        let details = match self.stress.schedule.runs {
            Some(0) => String::new(),
            _ => format!(" ({tried}; seed {})", self.stress.schedule.seed),
        };
        let coverage = report::coverage(&self.stress.lowered.probes, fired, self.rules.document());
        console::print(format!("{headline}{details}.\n{coverage}"))
    }

    fn counterexample(&self, example: &Counterexample, passed: usize) -> Outcome {
        let Finding { input, fault, expected, actual, errors, .. } = &example.finding;
        let colors = console::output_colors();
        let mut text = format!("{}\n{}\n", colors.red(&fault.headline()), history(example, passed));
        let mut section = |title: &str, body: String| {
            _ = write!(text, "\n{}\n{body}", colors.bold(title));
        };
        section("Input:", quoted(input));
        section("Expected:", quoted(expected));
        section("Actual:", quoted(actual));
        if matches!(fault, Fault::WrongAnswer) && expected.lines().count() > SHORT_ANSWER {
            let difference = report::difference(expected, actual, colors);
            section("Difference (- expected, + actual):", difference);
        }
        if !errors.trim().is_empty() {
            let lines: Vec<_> = errors.trim_end().lines().collect();
            let last = &lines[lines.len().saturating_sub(LAST_ERROR_LINES)..];
            section("End of standard error:", quoted(&last.join("\n")));
        }
        text += "\n";
        for note in notes(example) {
            _ = writeln!(text, "{} {note}", colors.yellow("Note:"));
        }

        // Whichever of saving and printing fails, the other still keeps the counterexample.
        let saved = self.save("counterexample", input, Some(expected));
        if let Ok(paths) = &saved {
            text += &self.next_steps(paths);
        }
        _ = console::print(text);
        saved.map_err(Failure::from).and(Err(Failure::Reported))
    }

    fn rules_error(&self, example: &Counterexample, error: &Diagnostic) -> Outcome {
        let Finding { input, fault, .. } = &example.finding;
        let saved = self.save("unanswered", input, None);
        let name = saved.as_ref().map_or("input".into(), |paths| paths[0].display().to_string());
        self.rules.report(std::slice::from_ref(error), Some(Document { name: &name, text: input }));
        let headline = match (example.shrinking, &example.origin) {
            (Shrinking::NotValid, origin) => {
                format!("The input is not valid for this puzzle: it is {origin}")
            }
            _ => fault.headline(),
        };
        let steps = saved.as_ref().map(|paths| self.next_steps(paths)).unwrap_or_default();
        let headline = console::error_colors().red(&printable(&headline));
        console::note(format!("\n{headline}\n\nInput:\n{}\n{steps}", quoted(input)).trim_end());
        saved.map_err(Failure::from).and(Err(Failure::Reported))
    }

    /// Saves the input, its answer, and a replay of the rules on it.
    fn save(
        &self,
        name: &str,
        input: &Arc<String>,
        answer: Option<&str>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let folder = self.args.out.as_deref().unwrap_or(Path::new(""));
        let pair = [("in", Some(input.as_str())), ("out", answer)];
        let mut contents: Vec<_> =
            pair.into_iter().filter_map(|(ending, text)| Some((ending, text?))).collect();
        let page = self.replay(input);
        contents.extend(page.as_deref().map(|page| ("html", page)));
        save::save(folder, name, &contents)
    }

    /// There is none if the rules cannot read the input, or the user has interrupted.
    fn replay(&self, input: &Arc<String>) -> Option<String> {
        if watchdog::interrupted() {
            return None;
        }
        let Stress { puzzle, settings, .. } = *self.stress;
        let subject = Subject { puzzle, name: self.rules.stem(), source: &self.rules.text };
        let settings = Settings { timeout: settings.timeout.min(REPLAY_TIME), ..settings };
        trace::trace(subject, settings, &Options::replay(), |runner| watchdog::run(runner, input))
            .text
    }

    /// The first path is that of the input.
    fn next_steps(&self, saved: &[PathBuf]) -> String {
        let names: Vec<_> = saved.iter().map(|path| path.display().to_string()).collect();
        let mut steps = format!("Saved:       {}\n", names.join(", "));
        _ = writeln!(steps, "Reproduce:   {}", rerun::with("--input", &names[0]));
        if self.args.input.is_empty() {
            let seed = self.stress.schedule.seed.to_string();
            _ = writeln!(steps, "Same search: {}", rerun::with("--seed", &seed));
        }
        printable(&steps)
    }
}

fn history(example: &Counterexample, passed: usize) -> String {
    let size = example.finding.input.len();
    let shrunk = match example.shrinking {
        Shrinking::Finished { from } | Shrinking::CutShort { from } if from > size => {
            format!(", and shrunk from {from} bytes to {size}")
        }
        _ => String::new(),
    };
    printable(&format!("Found on run {}, in {}{shrunk}.", passed + 1, example.origin))
}

fn notes(example: &Counterexample) -> impl Iterator<Item = &'static str> {
    let shrinking = match example.shrinking {
        Shrinking::CutShort { .. } => {
            Some("shrinking was cut short; `--input` carries on from here.")
        }
        Shrinking::NotValid => {
            Some("this input is not one that the judge would give: `rulesim validate` says why.")
        }
        Shrinking::Finished { .. } | Shrinking::NotWorthwhile => None,
    };
    let is_small = matches!(example.origin, Origin::Drawn { size: Size::Small, .. });
    let slow = (matches!(example.finding.fault, Fault::Timeout(_)) && !is_small)
        .then_some("if the solution is only slow, raise `--timeout` or lower `--size`.");
    let unsteady = (!example.repeats).then_some(
        "a second run on this input went differently. Look for memory that is never set, \
         an index out of range, or chance.",
    );
    [shrinking, slow, unsteady].into_iter().flatten()
}
