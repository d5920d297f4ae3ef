//! What `judge` and `pack` share: making a puzzle's test set, and marking solutions on it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::golden::Folder;
use super::load::{Input, Rules};
use super::options::{Jobs, RunOptions};
use super::progress::Progress;
use super::{Failure, Outcome, console};
use crate::diagnostic::{Diagnostic, Span};
use crate::judge::{self, Judge, OwnTest, Scorecard, Setter, Sources, TestSet, Unmade};
use crate::limits::{DEFAULT_MEMORY, DEFAULT_TIMEOUT};
use crate::lower::Mode;
use crate::program::TestSource;
use crate::puzzle::{Puzzle, Settings};
use crate::report::{Document, counted, printable, shortened};
use crate::stress::{Given, Stage, Test};
use crate::system::watchdog;
use crate::trace::Subject;

/// How many of the files that are passed over are named.
const MOST_NAMED: usize = 8;
/// The progress line must fit a narrow terminal.
const LONGEST_HEADING: usize = 12;

#[derive(clap::Args)]
#[command(mut_arg("timeout", |it| it.help(
    "Give a solution this many seconds of CPU time for a test [default: the puzzle's, or 5]"
)))]
#[command(mut_arg("max_memory", |it| it.help(
    "Give a solution this much memory, such as 256M [default: the puzzle's, or 2G]"
)))]
pub(super) struct SettingOptions {
    #[command(flatten)]
    jobs: Jobs,
    #[command(flatten)]
    pub run: RunOptions,
}

pub(super) struct Setting<'a> {
    pub rules: &'a Rules,
    pub subject: Subject<'a>,
    /// Those of the rules. The flags for limits are the solutions'.
    pub settings: Settings,
    options: &'a SettingOptions,
    progress: Progress,
}

impl<'a> Setting<'a> {
    pub fn new(rules: &'a Rules, puzzle: &'a Puzzle, options: &'a SettingOptions) -> Outcome<Self> {
        let given = options.run.settings(puzzle)?;
        let settings = Settings {
            timeout: given.timeout.max(DEFAULT_TIMEOUT),
            memory_limit: given.memory_limit.max(DEFAULT_MEMORY),
            ..given
        };
        let subject = Subject { puzzle, name: rules.stem(), source: &rules.text };
        Ok(Self { rules, subject, settings, options, progress: Progress::default() })
    }

    pub fn declares_groups(&self) -> bool {
        !self.subject.puzzle.program().tests.groups.is_empty()
    }

    pub fn test_set(&self) -> Outcome<TestSet> {
        let mut tests = if self.declares_groups() {
            let groups = &self.subject.puzzle.program().tests.groups;
            let mut files = BTreeMap::new();
            for source in groups.iter().flat_map(|group| &group.sources) {
                if let TestSource::Files(path, span) = source {
                    files.insert(path.as_str(), self.files_at(path, *span)?);
                }
            }
            self.set(|setter| setter.declared(&files))?
        } else {
            let mut golden = Vec::new();
            for folder in Folder::of(self.rules) {
                golden.extend(tests_in(&folder)?);
            }
            self.set(|setter| setter.by_default(golden))?
        };
        tests.time = self.options.run.timeout.unwrap_or(tests.time);
        tests.memory = self.options.run.max_memory.unwrap_or(tests.memory);
        Ok(tests)
    }

    pub fn drawn_sample(&self) -> Outcome<Vec<Test>> {
        self.set(|setter| setter.drawn_sample())
    }

    fn set<T>(&self, make: impl FnOnce(&Setter) -> Result<T, Unmade>) -> Outcome<T> {
        let progress = &|done| self.progress.show_bar(done, "drawing the tests");
        let (subject, settings, jobs) = (self.subject, self.settings, self.options.jobs.count());
        progress(0.0);
        let made = self.progress.during(|| make(&Setter { subject, settings, jobs, progress }));
        made.map_err(|Unmade { errors, input }| {
            let input = input.as_ref().map(|it| Document { name: &it.name, text: &it.text });
            self.rules.report(&errors, input);
            Failure::Reported
        })
    }

    /// The tests of a `files` line: one input, or those of a folder.
    fn files_at(&self, written: &str, span: Span) -> Outcome<Vec<OwnTest>> {
        let beside = self.rules.path.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        let path = beside.join(written.replace('\\', "/"));
        let (folder, stem) = (path.with_file_name(""), path.file_stem().unwrap_or_default());
        let tests = if path.is_dir() {
            tests_in(&Folder::Disk(path.clone()))?
        } else if path.is_file() {
            let input = Input::open(Some(&Path::new(".").join(&path)))?;
            let input = Input { name: path.display().to_string(), ..input };
            vec![own_test(&Folder::Disk(folder), stem.to_string_lossy().into(), input)?]
        } else {
            Vec::new()
        };
        if tests.is_empty() {
            let message = format!("there is no test at `{}`", path.display());
            let help = "name an input, or a folder of `.in` files, by its path from the rules file";
            self.rules
                .report(&[Diagnostic::error("no-tests", message).at(span, "").help(help)], None);
            return Err(Failure::Reported);
        }
        Ok(tests)
    }

    /// Marks one solution after another, until the user interrupts. `runs` is as in [`Judge`].
    pub fn mark(&self, solutions: &[PathBuf], tests: &TestSet, runs: usize) -> Vec<Scorecard> {
        // A solution has a process group of its own, which Ctrl-C does not reach.
        watchdog::catch_interrupts();
        let progress = &|stage, is_stressing: bool| match stage {
            Stage::Searching { input, done } => {
                let work = if is_stressing { "stress" } else { "test" };
                self.progress.show_bar(done, &format!("{work} {input}"))
            }
            _ => self.progress.say("looking into a failure under stress"),
        };
        let Self { subject, settings, .. } = *self;
        let (lowered, jobs) = (&subject.puzzle.lower(Mode::Cover), self.options.jobs.count());
        let judge = Judge { subject, lowered, settings, tests, runs, jobs, progress };
        let mark = |(number, path): (usize, &PathBuf)| {
            let name = one_line(&path.file_name().unwrap_or_default().to_string_lossy());
            let name = shortened(name, LONGEST_HEADING);
            self.progress.begin(format!("{number}/{} {name} ", solutions.len()));
            self.progress.say("building");
            judge.mark(path)
        };
        let wanted = (1..).zip(solutions).take_while(|_| !watchdog::interrupted());
        self.progress.during(|| wanted.map_while(mark).collect())
    }
}

fn tests_in(folder: &Folder) -> Outcome<Vec<OwnTest>> {
    let visible = folder.cases()?.into_iter().filter(|case| !case.starts_with('.'));
    visible.map(|case| own_test(folder, case.clone(), folder.input(&case)?)).collect()
}

fn own_test(folder: &Folder, stem: String, Input { name, text, .. }: Input) -> Outcome<OwnTest> {
    let answer = folder.answer_file(&stem).map(|file| folder.read(&file)).transpose()?;
    Ok(OwnTest { input: Given { name, text }, stem, answer: answer.map(|it| it.text) })
}

/// The solutions at these paths. The user is told of the files that are not taken for any.
pub(super) fn solutions_at(paths: &[PathBuf]) -> Outcome<Vec<PathBuf>> {
    let Sources { solutions, passed_over } = judge::find_sources(paths)?;
    if !passed_over.is_empty() {
        let names =
            passed_over.iter().take(MOST_NAMED).map(|path| one_line(&path.to_string_lossy()));
        let more = if passed_over.len() > MOST_NAMED { ", …" } else { "" };
        let (files, names) =
            (counted(passed_over.len(), "file"), names.collect::<Vec<_>>().join(", "));
        console::note(&format!("Passed over {files}, as no solution: {names}{more}"));
    }
    if solutions.is_empty() && !paths.is_empty() {
        let help = "a solution is a .py, .c, .cpp, .java, .kt, .cs, .go, .rs or .js file";
        return Err(Diagnostic::error("no-solutions", "no solution was found").help(help).into());
    }
    Ok(solutions)
}

/// A name or a reason, made fit for one line of a terminal.
pub(super) fn one_line(text: &str) -> String {
    printable(text).replace('\n', "␊").replace('\t', " ")
}
