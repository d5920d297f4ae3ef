//! Gives a solution its scorecard: it is built, run on the tests and, if it passes them, stress-tested.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::TestSet;
use crate::diagnostic::Diagnostic;
use crate::input::Size;
use crate::lower::Lowered;
use crate::puzzle::Settings;
use crate::stress::{self, Fault, Mark, Run, Schedule, Stage, Stress, Test, Verdict};
use crate::system::watchdog;
use crate::trace::Subject;

/// Every solution meets the same inputs under `stress`.
const STRESS_SEED: u64 = 1;

pub(crate) struct Judge<'a> {
    pub subject: Subject<'a>,
    /// The puzzle, lowered with coverage probes.
    pub lowered: &'a Lowered,
    pub settings: Settings,
    pub tests: &'a TestSet,
    /// How many further inputs a solution gets once it has passed every test.
    pub runs: usize,
    pub jobs: usize,
    /// Is told of each step, and whether that belongs to the stress test.
    pub progress: &'a (dyn Fn(Stage, bool) + Sync),
}

pub(crate) struct Scorecard {
    pub path: PathBuf,
    /// Its decoded text, unless it is a program that was built already.
    pub source: Option<String>,
    /// For each group, the marks of as many of its tests as were run.
    pub marks: Vec<Vec<Mark>>,
    /// Why it could not be tested.
    pub problem: Option<Diagnostic>,
    /// The allowances that were made for it, and that a real judge would not make.
    pub notes: Vec<String>,
    /// What `stress` came to, if that was run. An error is no fault of the solution.
    pub stressed: Option<Result<Option<Slip>, Diagnostic>>,
}

/// An input outside the tests on which a solution fails.
pub(crate) struct Slip {
    pub run: Run,
    pub verdict: Verdict,
    pub reason: String,
}

impl Judge<'_> {
    /// There is no scorecard if the user interrupts the tests.
    pub fn mark(&self, path: &Path) -> Option<Scorecard> {
        let mut card = Scorecard {
            path: path.into(),
            source: None,
            marks: self.tests.groups.iter().map(|_| Vec::new()).collect(),
            problem: None,
            notes: Vec::new(),
            stressed: None,
        };
        card.problem = self.fill_in(&mut card).err();
        (card.stressed.is_some() || !watchdog::interrupted()).then_some(card)
    }

    fn fill_in(&self, card: &mut Scorecard) -> Result<(), Diagnostic> {
        let mut solution = stress::build(&card.path, &[])?;
        let memory_limit = solution.limit_memory(self.tests.memory);
        card.source = solution.source().map(|source| source.text.into());
        let (runs, given) = (Some(self.runs), Vec::new());
        let testing = Stress {
            subject: self.subject,
            lowered: self.lowered,
            settings: self.settings,
            solution: &solution,
            time_limit: self.tests.time,
            memory_limit,
            schedule: Schedule {
                given,
                runs,
                seed: STRESS_SEED,
                largest: Size::Max,
                generator: None,
            },
            watches: false,
            jobs: self.jobs,
            progress: &|stage| (self.progress)(stage, false),
        };
        let groups: Vec<_> = self.tests.groups.iter().map(|group| &group.tests[..]).collect();
        card.marks = testing.mark(&groups)?;
        card.notes = solution.notes();
        if card.notes.is_empty() && card.opens_usual_file() {
            let note = "the solution opens `input.txt`, so it got each input there. A judge has no such file.";
            card.notes.push(note.into());
        }
        if card.verdict() == Verdict::Accepted && self.runs > 0 && !watchdog::interrupted() {
            let stressing = Stress { progress: &|stage| (self.progress)(stage, true), ..testing };
            card.stressed = Some(slip_under(&stressing));
        }
        Ok(())
    }
}

fn slip_under(stress: &Stress) -> Result<Option<Slip>, Diagnostic> {
    let conclusion = stress.run()?;
    let Some(finding) = conclusion.ending.finding() else {
        let interrupted = Diagnostic::error("interrupted", "it was interrupted");
        return if watchdog::interrupted() { Err(interrupted) } else { Ok(None) };
    };
    if let Fault::Rules(error) = &finding.fault {
        return Err(error.clone());
    }
    let (verdict, reason) = finding.run.explain(&finding.fault);
    Ok(Some(Slip { run: finding.run.clone(), verdict, reason }))
}

impl Scorecard {
    /// That file is standard input too, so only the source can tell which of the two was opened.
    fn opens_usual_file(&self) -> bool {
        let source = self.source.as_deref().unwrap_or_default();
        source.contains("input.txt")
            && !["/dev/stdin", "mmap"].iter().any(|way| source.contains(way))
            && self.marks.iter().flatten().all(|mark| !mark.read_stdin)
    }

    /// That of the first test that it failed.
    pub fn verdict(&self) -> Verdict {
        match self.problem {
            Some(_) => Verdict::NotRun,
            None => verdict_of(self.marks.iter().flatten()),
        }
    }

    pub fn verdict_in(&self, group: usize) -> Verdict {
        if self.problem.is_some() { Verdict::NotRun } else { verdict_of(&self.marks[group]) }
    }

    pub fn score_in(&self, group: usize, tests: &TestSet) -> u32 {
        if self.verdict_in(group) == Verdict::Accepted { tests.groups[group].points } else { 0 }
    }

    pub fn score(&self, tests: &TestSet) -> u32 {
        (0..self.marks.len()).fold(0, |sum, group| sum.saturating_add(self.score_in(group, tests)))
    }

    /// The most CPU time of any one test.
    pub fn time(&self) -> Option<Duration> {
        self.marks.iter().flatten().map(|mark| mark.time).max()
    }

    /// The most bytes of any one test.
    pub fn memory(&self) -> Option<usize> {
        self.marks.iter().flatten().filter_map(|mark| mark.memory).max()
    }

    pub fn slip(&self) -> Option<&Slip> {
        self.stressed.as_ref()?.as_ref().ok()?.as_ref()
    }

    /// Each test that it failed, with its full name, such as `small/03`.
    pub fn failures<'s>(&'s self, tests: &'s TestSet) -> Vec<(String, &'s Test, &'s Mark)> {
        let each = tests.groups.iter().zip(&self.marks).flat_map(|(group, marks)| {
            let marked = group.tests.iter().zip(marks);
            marked.map(|(test, mark)| (format!("{}/{}", group.name, test.name), test, mark))
        });
        each.filter(|(.., mark)| mark.verdict != Verdict::Accepted).collect()
    }
}

fn verdict_of<'m>(marks: impl IntoIterator<Item = &'m Mark>) -> Verdict {
    let mut verdicts = marks.into_iter().map(|mark| mark.verdict);
    verdicts.find(|verdict| *verdict != Verdict::Accepted).unwrap_or(Verdict::Accepted)
}
