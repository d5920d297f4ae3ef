//! Compiles the rules of a request, and answers, replays or draws an input with them.

use std::mem;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::diagnostic::Diagnostic;
use crate::input::Size;
use crate::limits::MAX_SOURCE_BYTES;
use crate::lower::Mode;
use crate::puzzle::{Puzzle, Runner, Runs, Settings};
use crate::report::{self, Colors, Document, Documents};
use crate::system::watchdog;
use crate::text;
use crate::trace::{self, Format, Options, Subject};

/// A phone's browser ends a page that takes much more.
const MEMORY: usize = 1 << 30;
/// A replay is made anew at each edit, so it is cut sooner than `rulesim replay` cuts one.
const TRACE_BYTES: usize = 8 << 20;

/// The rules, and how they are run.
#[derive(Deserialize)]
pub(super) struct Job {
    pub name: String,
    rules: String,
    multi: bool,
    seconds: u64,
}

/// What came of a job. If there is no value, some problem is an error.
#[derive(Serialize)]
pub(super) struct Outcome<T> {
    pub value: Option<T>,
    pub problems: Vec<Problem>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Problem {
    is_error: bool,
    /// As the command line shows it.
    text: String,
}

impl Job {
    pub fn answer(mut self, input: String) -> Outcome<String> {
        self.on_input(input, |job, puzzle, input| {
            let lowered = puzzle.lower(Mode::Run);
            let mut runner = Runner::new(puzzle, &lowered, job.settings(), Runs::One);
            let error = watchdog::run(&mut runner, input).err();
            let output = error.is_none().then(|| mem::take(&mut runner.runtime.output));
            (output, runner.runtime.input.take_findings().into_iter().chain(error).collect())
        })
    }

    /// The trace, packed as the player takes it. A run that ends in an error has one too.
    pub fn replay(mut self, input: String) -> Outcome<String> {
        self.on_input(input, |job, puzzle, input| {
            let options =
                Options { format: Format::Json, max_size: TRACE_BYTES, ..Options::replay() };
            let run = |runner: &mut Runner| watchdog::run(runner, input);
            let traced = trace::trace(job.subject(puzzle), job.settings(), &options, run);
            (traced.text.as_deref().map(trace::packed), traced.diagnostics)
        })
    }

    pub fn draw(mut self, seed: u64, size: Size) -> Outcome<String> {
        let puzzle = match self.compile() {
            Ok(puzzle) => puzzle,
            Err(errors) => return self.outcome(None, &errors, None),
        };
        let settings = self.settings();
        let mut inputs = puzzle.inputs(settings);
        match watchdog::limit(settings.timeout, inputs.stop(), || inputs.draw(seed, size, &[])) {
            Ok(sample) => self.outcome(Some(sample.text().into()), &[], None),
            Err(undrawn) => self.outcome(None, &[report::undrawn(undrawn, seed)], None),
        }
    }

    pub fn compile(&mut self) -> Result<Puzzle, Vec<Diagnostic>> {
        if self.rules.len() > MAX_SOURCE_BYTES {
            let limit = MAX_SOURCE_BYTES >> 20;
            let message = format!("the rules are larger than the limit of {limit} MiB");
            return Err(vec![Diagnostic::error("file-too-large", message)]);
        }
        self.rules = tidy(mem::take(&mut self.rules)).map_err(|error| vec![error])?;
        Puzzle::check(&self.rules)
    }

    pub fn settings(&self) -> Settings {
        let timeout = Duration::from_secs(self.seconds);
        Settings { multi: self.multi, timeout, memory_limit: MEMORY, ..Settings::default() }
    }

    pub fn subject<'a>(&'a self, puzzle: &'a Puzzle) -> Subject<'a> {
        Subject { puzzle, name: &self.name, source: &self.rules }
    }

    pub fn outcome<T>(
        &self,
        value: Option<T>,
        found: &[Diagnostic],
        input: Option<&str>,
    ) -> Outcome<T> {
        let file = self.file_name();
        let documents = Documents {
            rules: Some(Document { name: &file, text: &self.rules }),
            input: input.map(|text| Document { name: "input", text }),
        };
        let problem = |found: &Diagnostic| Problem {
            is_error: found.is_error(),
            text: report::text(found, documents, Colors::Off),
        };
        Outcome { value, problems: found.iter().map(problem).collect() }
    }

    pub fn file_name(&self) -> String {
        format!("{}.rules", self.name)
    }

    fn on_input<T>(
        &mut self,
        input: String,
        work: impl FnOnce(&Self, &Puzzle, &Arc<String>) -> (Option<T>, Vec<Diagnostic>),
    ) -> Outcome<T> {
        match (self.compile(), tidy(input).map(Arc::new)) {
            (Ok(puzzle), Ok(input)) => {
                let (value, found) = work(self, &puzzle, &input);
                self.outcome(value, &[puzzle.warnings(), &found].concat(), Some(&input))
            }
            (Err(errors), _) => self.outcome(None, &errors, None),
            (_, Err(error)) => self.outcome(None, &[error], None),
        }
    }
}

/// The browser has decoded the text, but a paste may still have a file's quirks.
fn tidy(text: String) -> Result<String, Diagnostic> {
    text::tidy(text, Vec::new()).map(|(text, _)| text)
}
