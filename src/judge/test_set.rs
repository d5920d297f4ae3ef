//! Makes the tests of a puzzle. The same rules and files give the same tests.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use super::batches::{Batch, batches_of, draw_all, seed_of};
use super::draws::{Drawer, on_drawn_input};
use super::names::{free_name, portable_name};
use crate::diagnostic::Diagnostic;
use crate::input::Size;
use crate::limits::{DEFAULT_MEMORY, SOLUTION_TIME};
use crate::lower::{Lowered, Mode};
use crate::program::TestSource;
use crate::puzzle::{Inputs, Puzzle, Runner, Runs, Settings};
use crate::report;
use crate::stress::{Given, Test};
use crate::system::watchdog;
use crate::trace::Subject;

/// The name of the group that a statement shows.
pub(crate) const SAMPLES: &str = "sample";
/// How many inputs of each size the default set has. Where the rules are slow it has fewer, but no
/// fewer than `FEWEST_DRAWS`.
const DEFAULT_DRAWS: [(Size, usize); 3] = [(Size::Small, 40), (Size::Mid, 40), (Size::Max, 10)];
const FEWEST_DRAWS: usize = 3;
const DEFAULT_POINTS: u32 = 100;

pub(crate) struct TestSet {
    pub groups: Vec<Group>,
    /// The CPU time that a solution may take over one test.
    pub time: Duration,
    /// The bytes that it may hold.
    pub memory: usize,
}

pub(crate) struct Group {
    pub name: String,
    /// What a solution gets for passing all of its tests.
    pub points: u32,
    /// In the order of their names, which are fit for files on any system.
    pub tests: Vec<Test>,
}

/// An input from a file, with the answer that lies beside it.
#[derive(Clone)]
pub(crate) struct OwnTest {
    pub input: Given,
    /// The name of its file, without the folder and the ending.
    pub stem: String,
    pub answer: Option<Arc<String>>,
}

/// Why there is no test set.
pub(crate) struct Unmade {
    pub errors: Vec<Diagnostic>,
    /// The file that they point into.
    pub input: Option<Given>,
}

impl From<Diagnostic> for Unmade {
    fn from(error: Diagnostic) -> Self {
        Self { errors: vec![error], input: None }
    }
}

pub(crate) struct Setter<'a> {
    pub subject: Subject<'a>,
    pub settings: Settings,
    /// How many threads draw.
    pub jobs: usize,
    /// Is told the share of the draws that is done.
    pub progress: &'a (dyn Fn(f64) + Sync),
}

impl Setter<'_> {
    /// The set of a file that declares groups. `files` holds the tests of each path that it names.
    pub fn declared(&self, files: &BTreeMap<&str, Vec<OwnTest>>) -> Result<TestSet, Unmade> {
        let plans = &self.subject.puzzle.program().tests.groups;
        let puzzles = (0..plans.len()).map(|group| Puzzle::of_group(self.subject.source, group));
        let puzzles: Vec<_> =
            puzzles.collect::<Result<_, _>>().map_err(|errors| Unmade { errors, input: None })?;
        let mut own = Vec::new();
        for (plan, puzzle) in plans.iter().zip(&puzzles) {
            let listed = plan.sources.iter().flat_map(|source| match source {
                TestSource::Files(path, _) => files[path.as_str()].clone(),
                TestSource::Draws(_) => Vec::new(),
            });
            let mut inputs = puzzle.inputs(self.settings);
            let valid = listed.map(|test| self.validated(test, &mut inputs, &plan.name));
            own.push(valid.collect::<Result<Vec<_>, _>>()?);
        }
        let batches: Vec<_> =
            plans.iter().zip(&puzzles).map(|(plan, it)| batches_of(plan, it)).collect();
        let mut drawn = draw_all(self, &batches.iter().flatten().collect::<Vec<_>>())?.into_iter();

        let lowered = self.subject.puzzle.lower(Mode::Run);
        let groups = plans.iter().zip(own).zip(&batches).map(|((plan, own), batches)| {
            let drawn = drawn.by_ref().take(batches.len()).flatten().collect();
            let tests = self.answered(&lowered, own, drawn, &mut BTreeSet::new())?;
            Ok(Group { name: plan.name.clone(), points: plan.points, tests })
        });
        Ok(self.with_limits(groups.collect::<Result<_, Unmade>>()?))
    }

    /// The set of a file that declares none: those of its golden files that a judge might use, and
    /// draws of every size.
    pub fn by_default(&self, golden: Vec<OwnTest>) -> Result<TestSet, Unmade> {
        let puzzle = self.subject.puzzle;
        let usable = golden.into_iter().filter_map(|test| {
            let input = Given::of_golden(vec![test.input.clone()], puzzle, self.settings).pop()?;
            let answer = test.answer.filter(|_| !self.settings.multi);
            Some(OwnTest { input, stem: test.stem, answer })
        });
        let is_sample =
            |test: &OwnTest| ["sample", "example"].iter().any(|it| test.stem.contains(it));
        let (samples, others) = usable.partition(is_sample);
        let batches = DEFAULT_DRAWS.map(|(size, most)| {
            let (seed, count) = (seed_of(size.name(), &[]), FEWEST_DRAWS..=most);
            Batch { puzzle, size, seed, count, score: None, span: None }
        });
        let drawn = draw_all(self, &batches.each_ref())?;

        let own =
            [(SAMPLES, samples), ("golden", others)].map(|(name, own)| (name, own, Vec::new()));
        let drawn =
            batches.iter().zip(drawn).map(|(it, drawn)| (it.size.name(), Vec::new(), drawn));
        let (lowered, mut seen, mut groups) =
            (puzzle.lower(Mode::Run), BTreeSet::new(), Vec::new());
        for (name, own, drawn) in own.into_iter().chain(drawn) {
            let tests = self.answered(&lowered, own, drawn, &mut seen)?;
            groups.extend((!tests.is_empty()).then(|| Group {
                name: name.into(),
                points: 0,
                tests,
            }));
        }
        let mut scored: Vec<_> = groups.iter_mut().filter(|group| group.name != SAMPLES).collect();
        let count = scored.len() as u32;
        for (index, group) in (0..).zip(&mut scored) {
            group.points = (DEFAULT_POINTS + index) / count;
        }
        Ok(self.with_limits(groups))
    }

    /// A small test for a statement that has no sample.
    pub fn drawn_sample(&self) -> Result<Vec<Test>, Unmade> {
        let puzzle = self.subject.puzzle;
        let drawn =
            Drawer::new(puzzle, self.settings, Size::Small, seed_of(SAMPLES, &[])).varied(1..=5)?;
        // They are in the order of their lengths, and a reader wants neither extreme.
        let drawn = Vec::from_iter(drawn.get(drawn.len() / 2).cloned());
        self.answered(&puzzle.lower(Mode::Run), Vec::new(), drawn, &mut BTreeSet::new())
    }

    fn with_limits(&self, groups: Vec<Group>) -> TestSet {
        let plan = &self.subject.puzzle.program().tests;
        let memory = plan.memory.map_or(DEFAULT_MEMORY, |bytes| bytes as usize);
        TestSet { groups, time: plan.time.unwrap_or(SOLUTION_TIME), memory }
    }

    fn validated(
        &self,
        test: OwnTest,
        inputs: &mut Inputs,
        group: &str,
    ) -> Result<OwnTest, Unmade> {
        let text = Arc::clone(&test.input.text);
        let found = watchdog::limit(self.settings.timeout, inputs.stop(), || inputs.validate(text));
        if found.breaches.is_empty() {
            return Ok(test);
        }
        let message = format!("`{}` is no valid input of the group `{group}`", test.input.name);
        let errors = [found.breaches, vec![Diagnostic::error("invalid-test", message)]].concat();
        Err(Unmade { errors, input: Some(test.input) })
    }

    /// Names the inputs that are not among those `seen`, and has the rules answer them.
    fn answered(
        &self,
        lowered: &Lowered,
        own: Vec<OwnTest>,
        drawn: Vec<Arc<String>>,
        seen: &mut BTreeSet<Arc<String>>,
    ) -> Result<Vec<Test>, Unmade> {
        let mut runner = Runner::new(self.subject.puzzle, lowered, self.settings, Runs::Many);
        let mut acceptor = self.subject.puzzle.acceptor(self.settings);
        let mut answer_to = |input: &Arc<String>, claimed: Option<&Arc<String>>| {
            watchdog::run(&mut runner, input)?;
            let answer = runner.runtime.output.clone();
            watchdog::judge_own_answer(acceptor.as_mut(), input, &answer)?;
            let is_disputed =
                match (claimed.filter(|_| self.settings.part.is_none()), &mut acceptor) {
                    (None, _) => false,
                    (Some(claimed), None) => !report::same_answer(claimed, &answer),
                    (Some(claimed), Some(acceptor)) => {
                        watchdog::judge(acceptor, input, claimed)?.is_some()
                    }
                };
            if is_disputed { Err(disputed()) } else { Ok(answer) }
        };

        let mut tests = BTreeMap::new();
        let mut add = |name: String, input, answer| {
            let file = |name: &str| format!("{}.in", name.to_lowercase());
            let name = free_name(&name, |name| !tests.contains_key(&file(name)));
            tests.insert(file(&name), Test { name, input, answer });
        };
        for OwnTest { input, stem, answer } in own {
            // Solutions get plain line ends, whatever system the file was saved on.
            let text =
                Arc::new(input.text.lines().flat_map(|line| [line, "\n"]).collect::<String>());
            if seen.insert(Arc::clone(&text)) {
                let unmade = |mut error: Diagnostic| {
                    error.details_mut().message += &format!(" (on `{}`)", input.name);
                    Unmade { errors: vec![error], input: Some(input.clone()) }
                };
                let answer = answer_to(&text, answer.as_ref()).map_err(unmade)?;
                add(portable_name(&stem, "file"), text, answer);
            }
        }
        let digits = drawn.len().to_string().len().max(2);
        for (number, input) in (1..).zip(drawn.into_iter().filter(|it| seen.insert(Arc::clone(it))))
        {
            let answer = answer_to(&input, None).map_err(|error| on_drawn_input(error, &input))?;
            add(format!("{number:0digits$}"), input, answer);
        }
        Ok(tests.into_values().collect())
    }
}

impl TestSet {
    pub fn count(&self) -> usize {
        self.groups.iter().map(|group| group.tests.len()).sum()
    }

    pub fn points(&self) -> u32 {
        self.groups.iter().fold(0, |sum, group| sum.saturating_add(group.points))
    }
}

fn disputed() -> Diagnostic {
    Diagnostic::error("disputed-answer", "the rules do not agree with the answer beside this test")
        .help("`rulesim test` shows how they differ; mend the rules, or remove that answer")
}
