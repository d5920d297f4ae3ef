//! Tells the user what a stress test found, and saves it.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::super::load::Rules;
use super::super::{Failure, Outcome, console, save};
use super::{Args, notes, rerun};
use crate::diagnostic::Diagnostic;
use crate::puzzle::Settings;
use crate::report::{self, Document, counted, printable, quoted};
use crate::stress::{
    Answers, Conclusion, Counterexample, Ending, Fault, Finding, Origin, Run, Shrinking, Stress,
};
use crate::system::watchdog;
use crate::trace::{self, Format, Options};

/// Answers longer than this are shown by their difference as well.
const SHORT_ANSWER: usize = 5;
/// How many lines are shown from the end of an output that holds more than the answer.
const LAST_OUTPUT_LINES: usize = 10;
/// The report waits for the replay, which shows a longer run only this far.
const REPLAY_TIME: Duration = Duration::from_secs(5);

pub(super) struct Summary<'a> {
    pub args: &'a Args,
    pub rules: &'a Rules,
    pub stress: &'a Stress<'a>,
    pub conclusion: &'a Conclusion,
    /// Whether the search took `--multi` for granted, since the solution needs it.
    pub adds_multi: bool,
}

impl Summary<'_> {
    pub fn present(&self) -> Outcome {
        let example = match &self.conclusion.ending {
            Ending::NoDifference => return self.agreement(),
            Ending::TooSlow(finding, origin) => return self.too_slow(&finding.run, origin),
            Ending::Counterexample(example) => example,
        };
        let outcome = match &example.finding.fault {
            Fault::Rules(error) => self.rules_error(example, error),
            _ => self.counterexample(example),
        };
        if let Some((error, input)) = &example.stray_error {
            let heading = "the rules ended in this error on another input, tried while shrinking:";
            console::note("");
            self.rules.report(&[report::with_input(error.clone(), heading, input)], None);
        }
        outcome
    }

    fn agreement(&self) -> Outcome {
        let Conclusion { tried, fired, reading, .. } = self.conclusion;
        let inputs = counted(tried.total(), "input");
        if watchdog::interrupted() {
            console::note(&format!("Interrupted, with no difference on {inputs} so far."));
            return Err(Failure::Interrupted);
        }
        let part = reading.only_part().map(|part| format!(" in part {part}")).unwrap_or_default();
        let headline = console::output_colors().green(&format!("No difference{part} on {inputs}"));
        let coverage = report::coverage(&self.stress.lowered.probes, fired, self.rules.document());
        console::print(format!("{headline}{}.\n{}{coverage}", self.kinds_tried(), self.notes()))
    }

    fn kinds_tried(&self) -> String {
        match self.stress.schedule.runs {
            Some(0) => String::new(),
            _ => format!(" ({}; seed {})", self.conclusion.tried, self.stress.schedule.seed),
        }
    }

    fn too_slow(&self, run: &Run, origin: &Origin) -> Outcome {
        let seconds = self.stress.time_limit.as_secs_f64();
        let headline = format!("Too slow: no answer was wrong, but one took over {seconds} s");
        let mut text = format!(
            "{}\nThat was on {}, of {} bytes.\n",
            console::output_colors().red(&headline),
            printable(&origin.to_string()),
            run.input.len(),
        );
        if let passed @ 1.. = self.conclusion.tried.total() {
            let inputs = counted(passed, "input");
            _ = writeln!(text, "The solution was right on {inputs}{}.", self.kinds_tried());
        }
        self.finish(
            text,
            save::save(self.folder(), "slow", &[("in", &run.input), ("out", &run.expected)]),
        )
    }

    fn counterexample(&self, example: &Counterexample) -> Outcome {
        let Finding { fault, run } = &example.finding;
        let reading = &self.conclusion.reading;
        let colors = console::output_colors();
        let history = example.history(self.conclusion);
        let mut text = format!("{}\n{history}\n", colors.red(&fault.headline()));
        let mut section = |title: &str, body: String| {
            _ = write!(text, "\n{}\n{body}", colors.bold(title));
        };
        let Answers { expected, actual } = &reading.answers(&run.expected, &run.output);
        section("Input:", quoted(&run.input));
        let has_many = self.stress.subject.puzzle.program().accept.is_some();
        section(if has_many { "One right answer:" } else { "Expected:" }, quoted(expected));
        section("Actual:", quoted(actual));
        if let Some(reason) = &run.refusal {
            section("Refused because:", format!("  {}\n", printable(reason)));
        } else if matches!(fault, Fault::WrongAnswer) && expected.lines().count() > SHORT_ANSWER {
            let difference = report::difference(expected, actual, colors);
            section("Difference (- expected, + actual):", difference);
        }
        if reading.skips_text() && !report::same_answer(actual, &run.output) {
            section(
                "End of the output:",
                quoted(report::last_lines(&run.output, LAST_OUTPUT_LINES)),
            );
        }
        if let Some(errors) = run.end_of_errors() {
            section("End of standard error:", quoted(&errors));
        }
        if let Some(difference) = &example.first_difference {
            section("First difference:", difference.text(self.stress.solution.source(), colors));
        }
        let verdict = example.verdict(self.stress, self.conclusion, &notes::all(self));
        let page = self.page(&run.input, verdict.as_deref());
        self.finish(text, self.save("counterexample", &run.input, Some(&run.expected), page))
    }

    /// Prints the report of a failure, with its notes and what to do next.
    fn finish(&self, report: String, saved: Result<Vec<PathBuf>, Diagnostic>) -> Outcome {
        // Whichever of saving and printing fails, the other still keeps the input.
        let steps = saved.as_ref().map(|paths| self.next_steps(paths)).unwrap_or_default();
        _ = console::print(format!("{report}\n{}{steps}", self.notes()));
        saved.map_err(Failure::from).and(Err(Failure::Reported))
    }

    fn notes(&self) -> String {
        let label = console::output_colors().yellow("Note:");
        notes::all(self).iter().map(|note| format!("{label} {}\n", printable(note))).collect()
    }

    fn folder(&self) -> &Path {
        self.args.out.as_deref().unwrap_or(Path::new(""))
    }

    fn rules_error(&self, example: &Counterexample, error: &Diagnostic) -> Outcome {
        let Finding { fault, run: Run { input, .. } } = &example.finding;
        let saved = self.save("unanswered", input, None, self.page(input, None));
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

    /// Saves the input, its answer and its page.
    fn save(
        &self,
        name: &str,
        input: &Arc<String>,
        answer: Option<&str>,
        page: Option<String>,
    ) -> Result<Vec<PathBuf>, Diagnostic> {
        let pair = [("in", Some(input.as_str())), ("out", answer)];
        let mut contents: Vec<_> =
            pair.into_iter().filter_map(|(ending, text)| Some((ending, text?))).collect();
        contents.extend(page.as_deref().map(|page| ("html", page)));
        save::save(self.folder(), name, &contents)
    }

    /// A replay of the rules on the input, after the verdict if there is one. There is no page if
    /// the rules cannot read the input, or the user has interrupted.
    fn page(&self, input: &Arc<String>, verdict: Option<&str>) -> Option<String> {
        if watchdog::interrupted() {
            return None;
        }
        let Stress { subject, settings, .. } = *self.stress;
        let settings = Settings { timeout: settings.timeout.min(REPLAY_TIME), ..settings };
        let options = Options { format: Format::Json, ..Options::replay() };
        let traced =
            trace::trace(subject, settings, &options, |runner| watchdog::run(runner, input));
        Some(trace::page(&traced.text?, verdict))
    }

    /// The first path is that of the input.
    fn next_steps(&self, saved: &[PathBuf]) -> String {
        let names: Vec<_> = saved.iter().map(|path| path.display().to_string()).collect();
        let multi = self.adds_multi.then_some("--multi");
        let mut steps = format!("Saved:       {}\n", names.join(", "));
        _ = writeln!(steps, "Reproduce:   {}", rerun::with(multi, "--input", &names[0]));
        if self.args.input.is_empty() {
            let seed = self.stress.schedule.seed.to_string();
            _ = writeln!(steps, "Same search: {}", rerun::with(multi, "--seed", &seed));
        }
        printable(&steps)
    }
}
