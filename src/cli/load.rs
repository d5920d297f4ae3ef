//! Finds and reads the rules files and inputs that the command line names.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Failure, Outcome, console, library};
use crate::bundled::{self, Bundled, Match};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_INPUT_BYTES, MAX_SOURCE_BYTES};
use crate::puzzle::{Acceptor, Puzzle, Refusal, Runner};
use crate::report::{Document, Documents};
use crate::system::{files, watchdog};
use crate::text::{self, Quirk};

/// The text of a rules file.
pub(super) struct Rules {
    /// What diagnostics call the file.
    pub name: String,
    /// `None` for a bundled puzzle.
    pub path: Option<PathBuf>,
    pub text: String,
}

/// The text of an input.
pub(super) struct Input {
    pub name: String,
    pub text: Arc<String>,
    /// What was unusual in the way that it was saved.
    pub quirks: Vec<Quirk>,
}

impl Rules {
    /// Opens the file at that path, or `NAME.rules`, or the bundled puzzle of that name, id or
    /// title. A few bundled names come before the files.
    pub fn open(puzzle: &Path) -> Outcome<Self> {
        let mut with_extension = puzzle.to_owned();
        with_extension.add_extension("rules");
        let bundled = puzzle.to_str().and_then(bundled::puzzle);
        if let Some(reserved) = bundled.filter(|it| bundled::wins_over_a_file(it.name)) {
            if with_extension.is_file() {
                let file = with_extension.display();
                let message = format!("using the bundled `{}`, not `{file}`", puzzle.display());
                let warning = Diagnostic::warning("bundled-puzzle", message)
                    .help(format!("write `{file}` to use the file in this folder"));
                console::report(&[warning], Documents::default());
            }
            Ok(Self::bundled(reserved))
        } else if puzzle.exists() && !puzzle.is_dir() {
            Self::read(puzzle)
        } else if with_extension.is_file() {
            Self::read(&with_extension)
        } else if let Some(bundled) = bundled {
            Ok(Self::bundled(bundled))
        } else {
            let Match { puzzle, origin } = library::identify(puzzle)?;
            let mut rules = Self::bundled(puzzle);
            if let Some(origin) = origin {
                rules.text = bundled::with_limits_of(origin.judge, &rules.text);
            }
            Ok(rules)
        }
    }

    pub fn read(path: &Path) -> Outcome<Self> {
        let name = path.display().to_string();
        let (text, _) = decode(&name, files::read(path, MAX_SOURCE_BYTES)?, MAX_SOURCE_BYTES)?;
        Ok(Self { name, path: Some(path.to_owned()), text })
    }

    pub fn bundled(puzzle: Bundled) -> Self {
        Self { name: format!("{}.rules", puzzle.name), path: None, text: puzzle.source().into() }
    }

    /// The puzzle's name: that of its file, without the folder and the extension.
    pub fn stem(&self) -> &str {
        Path::new(&self.name).file_stem().and_then(|stem| stem.to_str()).unwrap_or(&self.name)
    }

    pub fn document(&self) -> Document<'_> {
        Document { name: &self.name, text: &self.text }
    }

    /// Shows the file's errors and warnings, and gives the puzzle if it has no errors.
    pub fn compile(&self) -> Outcome<Puzzle> {
        let compiled = Puzzle::check(&self.text);
        self.report(compiled.as_ref().map_or_else(Vec::as_slice, Puzzle::warnings), None);
        compiled.map_err(|_| Failure::Reported)
    }

    /// Runs the puzzle within its limits, shows any warnings or error, and gives its output.
    pub fn run<'r>(&self, runner: &'r mut Runner, input: &Input) -> Outcome<&'r str> {
        let error = watchdog::run(runner, &input.text).err();
        let failed = error.is_some();
        let mut diagnostics = runner.runtime.input.take_findings();
        diagnostics.extend(error);
        self.report(&diagnostics, Some(input.document()));
        if failed { Err(Failure::Reported) } else { Ok(&runner.runtime.output) }
    }

    /// Has `accept` judge an answer, and shows any error that is not the answer's fault.
    pub fn judge(
        &self,
        by: &mut Acceptor,
        input: &Input,
        answer: &str,
    ) -> Outcome<Option<Refusal>> {
        watchdog::judge(by, &input.text, answer).map_err(|error| {
            self.report(&[error], Some(input.document()));
            Failure::Reported
        })
    }

    pub fn report(&self, diagnostics: &[Diagnostic], input: Option<Document>) {
        console::report(diagnostics, Documents { rules: Some(self.document()), input });
    }
}

impl Input {
    /// Reads the file, or standard input if there is none or it is `-`.
    pub fn open(path: Option<&Path>) -> Outcome<Self> {
        let Some(path) = path.filter(|path| *path != "-") else {
            return Self::from_stdin();
        };
        Self::from_bytes(path.display().to_string(), files::read(path, MAX_INPUT_BYTES)?)
    }

    pub fn from_bytes(name: String, bytes: Vec<u8>) -> Outcome<Self> {
        let (text, quirks) = decode(&name, bytes, MAX_INPUT_BYTES)?;
        Ok(Self { name, text: Arc::new(text), quirks })
    }

    fn from_stdin() -> Outcome<Self> {
        /// Most inputs then arrive in one read.
        const USUAL_SIZE: usize = 64 << 10;
        if io::stdin().is_terminal() {
            let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
            console::note(&format!("Type or paste the input, then press {keys} on a new line."));
        }
        let bytes = files::read_up_to(io::stdin().lock(), USUAL_SIZE, MAX_INPUT_BYTES)
            .map_err(|error| files::cannot_read(Path::new("standard input"), &error))?;
        Self::from_bytes("<stdin>".into(), bytes)
    }

    pub fn document(&self) -> Document<'_> {
        Document { name: &self.name, text: &self.text }
    }
}

fn decode(name: &str, bytes: Vec<u8>, limit: usize) -> Result<(String, Vec<Quirk>), Diagnostic> {
    if bytes.len() > limit {
        let message = format!("`{name}` is larger than the limit of {} MiB", limit >> 20);
        return Err(Diagnostic::error("file-too-large", message));
    }
    let (text, quirks) = text::decode_with_quirks(bytes).map_err(|mut diagnostic| {
        let message = &mut diagnostic.details_mut().message;
        *message = format!("cannot read `{name}`: {message}");
        diagnostic
    })?;
    let warnings: Vec<_> = quirks.iter().filter_map(|quirk| quirk.warning(name, &text)).collect();
    let input = Some(Document { name, text: &text });
    console::report(&warnings, Documents { rules: None, input });
    Ok((text, quirks))
}
