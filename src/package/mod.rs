//! Lays a puzzle and its test set out as a problem package, in the legacy version of the Kattis
//! format, which is the one that DOMjudge reads.
//!
//! This file has the settings, the data and the validators. `statement` begins the statement, with
//! `forms` to describe the input, and `submissions` files the solutions.

mod forms;
mod latex;
mod statement;
mod submissions;

use std::borrow::Cow;

use unicode_width::UnicodeWidthChar;

use crate::judge::{Group, SAMPLES, TestSet, portable_name};
use crate::puzzle::Settings;
use crate::trace::Subject;

/// What the validators call the rules file.
const RULES_FILE: &str = "puzzle.rules";
/// The format's own limit on a solution's output, in MiB.
const USUAL_OUTPUT: usize = 8;

pub(crate) struct Package<'a> {
    /// Each file's path within the package, and what it holds.
    pub files: Vec<(String, Content<'a>)>,
    /// How many solutions it has.
    pub filed: usize,
    /// What the user still has to do, or should know.
    pub notes: Vec<String>,
    subject: Subject<'a>,
    tests: &'a TestSet,
    /// Whether its groups have points. Those of a default set are only for `judge`.
    is_scored: bool,
    /// Whether `accept` judges the answers, in the place of the format's own comparison.
    has_validator: bool,
}

pub(crate) enum Content<'a> {
    Text(Cow<'a, str>),
    Script(Cow<'a, str>),
    /// A copy of this program.
    Rulesim,
}

impl<'a> Package<'a> {
    /// `is_for_linux` says whether this program could run on a judge.
    pub fn new(
        subject: Subject<'a>,
        settings: Settings,
        tests: &'a TestSet,
        is_for_linux: bool,
    ) -> Self {
        let is_declared = !subject.puzzle.program().tests.groups.is_empty();
        let mut package = Self {
            files: Vec::new(),
            filed: 0,
            notes: Vec::new(),
            subject,
            tests,
            is_scored: is_declared && secret(tests).any(|group| group.points > 0),
            has_validator: subject.puzzle.acceptor(settings).is_some(),
        };
        let statement = package.statement(settings);
        package.add_settings(&statement.title);
        if statement.text.contains(|it: char| it.width() == Some(2)) {
            let note = "the statement has Korean or other wide letters, which the format's own font lacks. \
                        Choose one that has them in it, with `\\setmainfont`.";
            package.notes.push(note.into());
        }
        package.add("problem_statement/problem.en.tex", statement.text);
        package.add_data();
        package.add_validators(settings, is_for_linux);
        package
    }

    fn add(&mut self, path: impl Into<String>, text: impl Into<Cow<'a, str>>) {
        self.files.push((path.into(), Content::Text(text.into())));
    }

    fn add_settings(&mut self, title: &str) {
        // A string of JSON is one of YAML too.
        let mut yaml = format!("name: {}\n", serde_json::Value::from(title));
        if self.is_scored {
            yaml += "type: scoring\ngrading:\n  show_test_data_groups: true\n";
        }
        yaml += if self.has_validator {
            "validation: custom\n"
        } else {
            "validator_flags: case_sensitive\n"
        };
        yaml += &format!("limits:\n  memory: {}\n", self.tests.memory.div_ceil(1 << 20));
        let answers =
            self.tests.groups.iter().flat_map(|group| &group.tests).map(|it| it.answer.len());
        let output = (4 * answers.max().unwrap_or(0)).div_ceil(1 << 20);
        if output > USUAL_OUTPUT {
            yaml += &format!("  output: {output}\n");
        }
        self.add("problem.yaml", yaml);
        // The format itself has no place for a time limit.
        let seconds = self.tests.time.as_secs_f64();
        self.add(".timelimit", format!("{seconds}\n"));
        self.add("domjudge-problem.ini", format!("timelimit = {seconds}\n"));
    }

    fn add_data(&mut self) {
        let (tests, plans) = (self.tests, &self.subject.puzzle.program().tests.groups);
        let samples = tests.groups.iter().filter(|group| group.name == SAMPLES);
        let samples = samples.map(|group| (group, "data/sample".to_owned(), 0));
        let digits = tests.groups.len().to_string().len();
        let groups = (1..).zip(secret(tests)).map(|(number, group): (usize, _)| {
            let folder =
                format!("data/secret/{number:0digits$}-{}", portable_name(&group.name, "group"));
            (group, folder, group.points)
        });
        for (group, folder, points) in samples.chain(groups) {
            let mut yaml = String::new();
            if plans.iter().any(|plan| plan.name == group.name) {
                yaml += &format!("input_validator_flags: --group {}\n", group.name);
            }
            if self.is_scored {
                yaml += &format!(
                    "on_reject: break\naccept_score: {points}\nrange: 0 {points}\ngrader_flags: min\n"
                );
            }
            if !yaml.is_empty() {
                self.add(format!("{folder}/testdata.yaml"), yaml);
            }
            for test in &group.tests {
                self.add(format!("{folder}/{}.in", test.name), test.input.as_str());
                self.add(format!("{folder}/{}.ans", test.name), test.answer.as_str());
            }
        }
        if self.is_scored {
            let total: u64 = secret(tests).map(|group| u64::from(group.points)).sum();
            let yaml =
                |flags| format!("on_reject: continue\nrange: 0 {total}\ngrader_flags: {flags}\n");
            self.add("data/testdata.yaml", yaml("ignore_sample"));
            self.add("data/secret/testdata.yaml", yaml("first_error accept_if_any_accepted"));
        }
    }

    /// Each validator is a script that has rulesim read the rules file beside it.
    fn add_validators(&mut self, settings: Settings, is_for_linux: bool) {
        let part = settings.part.map(|part| format!(" --part {part}")).unwrap_or_default();
        let flags = format!("{}{part}", if settings.multi { " --multi" } else { "" });
        let input = ("input_validators/rulesim", include_str!("scripts/validate-input.sh"));
        let output = ("output_validators/rulesim", include_str!("scripts/validate-answer.sh"));
        for (folder, script) in [input].into_iter().chain(self.has_validator.then_some(output)) {
            let build = Content::Script(include_str!("scripts/build.sh").into());
            let run = Content::Script(script.replace(" $FLAGS", &flags).into());
            self.add(format!("{folder}/{RULES_FILE}"), self.subject.source);
            self.files.extend([(format!("{folder}/build"), build), (format!("{folder}/run"), run)]);
            self.files
                .extend(is_for_linux.then(|| (format!("{folder}/rulesim"), Content::Rulesim)));
            self.notes.extend((!is_for_linux).then(|| {
                format!(
                    "put a rulesim that is built for Linux in `{folder}`, or on the judge's PATH."
                )
            }));
        }
    }
}

/// The groups that a statement does not show.
fn secret(tests: &TestSet) -> impl Iterator<Item = &Group> {
    tests.groups.iter().filter(|group| group.name != SAMPLES)
}
