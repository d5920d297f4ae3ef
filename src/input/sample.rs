//! Draws, validates and replays whole inputs, by running a puzzle's set-up on one source or another.

use std::sync::Arc;

use super::Source;
use super::draw::{Chance, Drawer, Setting, Size, Wish};
use super::mistakes::BAD_SETTING;
use super::spec::Limits;
use super::tape::{Cut, Tape};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::limits::{MAX_DRAW_ATTEMPTS, MAX_DRAW_WORK};

/// The most cases that a draw holds, unless the limits or a setting ask for more.
const USUAL_CASES: i64 = 3;
/// After so many failures in a row a draw goes back further than the item that failed...
const FAILURES_BEFORE_BACKING_UP: u32 = 4;
/// ...and after so many, to the start.
const FAILURES_BEFORE_RESTART: u32 = 16;

/// Runs the set-up of a puzzle.
pub(crate) trait SetUp {
    /// For a case of so many, and a part, all counted from 1.
    fn run(&mut self, source: &mut Source, case: (i64, i64), part: u32) -> Result<(), Diagnostic>;

    /// Whether time has run out, so that an error is not the input's fault.
    fn is_stopped(&self) -> bool;
}

/// How an input states its count of cases.
#[derive(Clone, Debug)]
pub(crate) struct Cases {
    pub name: String,
    pub limits: Option<(i64, i64)>,
    pub declared: Option<Span>,
}

/// Makes and judges the inputs of one puzzle.
pub(crate) struct Workshop<S> {
    pub set_up: S,
    pub cases: Option<Cases>,
    pub parts: u32,
    /// Whether there are generators, and assumptions that say what their work must be like.
    pub may_edit_generated: bool,
}

/// A valid input, with the choices that make it.
#[derive(Clone, Debug)]
pub(crate) struct Sample {
    text: Arc<String>,
    pub(super) cases: Vec<Arc<Case>>,
    pub(super) follows_generators: bool,
}

#[derive(Debug)]
pub(super) struct Case {
    pub tape: Tape,
    pub values: usize,
    text: String,
    /// How many blank lines must part it from the next.
    blank_lines: usize,
}

impl Sample {
    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn shared_text(&self) -> Arc<String> {
        Arc::clone(&self.text)
    }

    pub(super) fn values(&self) -> usize {
        self.cases.iter().map(|case| case.values).sum()
    }
}

/// What has gone wrong in the attempts at one draw.
#[derive(Default)]
struct Failures {
    /// How many there may be.
    patience: u32,
    /// One of each kind, and how often it came.
    kinds: Vec<(Diagnostic, u32)>,
    count: u32,
    work: usize,
}

impl<S: SetUp> Workshop<S> {
    /// Every breach of the layout, the limits and the assumptions.
    pub fn validate(&mut self, text: Arc<String>) -> Vec<Diagnostic> {
        let mut source = Source::validating(text);
        let outcome = self.read(&mut source, self.parts);
        source.breaches(outcome)
    }

    /// The same seed gives the same input.
    pub fn draw(
        &mut self,
        seed: u64,
        size: Size,
        settings: &[Setting],
    ) -> Result<Sample, Diagnostic> {
        self.draw_within(MAX_DRAW_ATTEMPTS, seed, size, settings)
    }

    /// Gives up early, for a caller who can as well try another seed.
    pub(super) fn draw_briefly(&mut self, seed: u64, size: Size) -> Option<Sample> {
        self.draw_within(FAILURES_BEFORE_RESTART, seed, size, &[]).ok()
    }

    fn draw_within(
        &mut self,
        patience: u32,
        seed: u64,
        size: Size,
        settings: &[Setting],
    ) -> Result<Sample, Diagnostic> {
        let mut wish = Wish { chance: Chance::new(seed), size, restarts: 0 };
        let mut failures = Failures { patience, ..Failures::default() };
        loop {
            let count = self.draw_count(&mut wish, settings)?;
            let cases = (1..=count)
                .map(|case| self.draw_case((case, count), &mut wish, settings, &mut failures))
                .collect::<Result<_, _>>()?;
            let sample = self.assemble(cases, true);
            // A generator may paint what its codes cannot say, and later parts have yet to run.
            match self.validate(sample.shared_text()).into_iter().next() {
                None => return Ok(sample),
                Some(breach) => self.note_failure(&mut failures, breach, sample.text.len())?,
            }
        }
    }

    /// The choices behind an input that was not drawn, if it keeps to the limits and assumptions.
    pub fn sample_of(&mut self, text: Arc<String>) -> Option<Sample> {
        let mut source = Source::transcribing(Arc::clone(&text));
        self.read(&mut source, 1).ok()?;
        // A replay would bring a value that is past its limits within them, and so hide the breach.
        if !source.take_findings().is_empty() {
            return None;
        }
        let tapes = source.into_tapes();
        let count = tapes.len() as i64;
        let cases = (1..)
            .zip(tapes)
            .map(|(case, tape)| self.replay((case, count), (tape, Cut::END), false).map(Arc::new));
        let cases = cases.collect::<Option<_>>()?;
        let tidy = self.assemble(cases, false);
        // It keeps its own text, as that is what is known to fail.
        self.is_valid(&tidy).then_some(Sample { text, ..tidy })
    }

    pub(super) fn is_valid(&mut self, sample: &Sample) -> bool {
        self.validate(sample.shared_text()).is_empty()
    }

    pub(super) fn replay(
        &mut self,
        case: (i64, i64),
        recording: (Tape, Cut),
        follows_generators: bool,
    ) -> Option<Case> {
        let (drawer, outcome) =
            self.attempt(Drawer::new(None, recording, &[], follows_generators), case);
        outcome.ok().map(|()| Case::from(drawer))
    }

    pub(super) fn assemble(&self, cases: Vec<Arc<Case>>, follows_generators: bool) -> Sample {
        let mut text =
            self.cases.as_ref().map_or_else(String::new, |_| format!("{}\n", cases.len()));
        let mut blank_lines = 0;
        for case in &cases {
            text.extend(std::iter::repeat_n('\n', blank_lines));
            text.push_str(&case.text);
            blank_lines = case.blank_lines;
        }
        Sample { text: Arc::new(text), cases, follows_generators }
    }

    fn read(&mut self, source: &mut Source, parts: u32) -> Result<(), Diagnostic> {
        let count = match &self.cases {
            Some(cases) => source.case_count(cases.limits, cases.declared)?,
            None => 1,
        };
        for case in 1..=count {
            source.start_case();
            for part in 1..=parts {
                source.rewind();
                self.set_up.run(source, (case, count), part)?;
            }
        }
        source.finish()
    }

    fn draw_count(&self, wish: &mut Wish, settings: &[Setting]) -> Result<i64, Diagnostic> {
        let Some(cases) = &self.cases else { return Ok(1) };
        let (low, high) = cases.limits.unwrap_or((1, i64::MAX));
        let declared = Limits::new(low.max(0), high);
        let limits = match settings.iter().rfind(|setting| setting.name == cases.name) {
            Some(setting) => declared.overlap(setting.limits),
            None => Limits::new(declared.nearest(1), declared.nearest(USUAL_CASES)),
        };
        if limits.is_empty() {
            let message = format!("`{}` must be within its limits of {declared}", cases.name);
            return Err(Diagnostic::error(BAD_SETTING, message));
        }
        Ok(wish.chance.within(limits))
    }

    fn draw_case(
        &mut self,
        case: (i64, i64),
        wish: &mut Wish,
        settings: &[Setting],
        failures: &mut Failures,
    ) -> Result<Arc<Case>, Diagnostic> {
        let mut kept = Tape::default();
        for failure in 1_u32.. {
            let drawer = Drawer::new(Some(wish.clone()), (kept, Cut::END), settings, true);
            let (mut drawer, outcome) = self.attempt(drawer, case);
            *wish = drawer.wish.take().unwrap_or_else(|| wish.clone());
            let Err(error) = outcome else {
                (wish.restarts, failures.count, failures.work) = (0, failures.count / 2, 0);
                return Ok(Arc::new(Case::from(drawer)));
            };
            self.note_failure(failures, error, drawer.writer.text.len())?;
            // An assumption is tested as soon as it can be, so the last item is the one to blame.
            let starts = &drawer.item_starts;
            kept = drawer.tape;
            if failure % FAILURES_BEFORE_RESTART == 0 || starts.is_empty() {
                wish.restarts += 1;
                kept.truncate(0);
            } else if failure % FAILURES_BEFORE_BACKING_UP == 0 {
                kept.truncate(wish.chance.one_of(starts));
            } else if drawer.misfits.is_empty() {
                kept.truncate(starts[starts.len() - 1]);
            } else {
                drawer.misfits.iter().for_each(|&line| kept.forget_group(line));
            }
        }
        unreachable!("the attempts are limited")
    }

    fn attempt(&mut self, drawer: Drawer, case: (i64, i64)) -> (Drawer, Result<(), Diagnostic>) {
        let mut source = Source::drawing(drawer);
        let outcome = self.set_up.run(&mut source, case, 1);
        let mut drawer = source.into_drawer();
        let outcome = drawer.first_misfit.take().map_or(outcome, Err);
        (drawer, outcome)
    }

    /// Gives up, naming the commonest failure, once there have been too many or time is up.
    fn note_failure(
        &self,
        failures: &mut Failures,
        mut error: Diagnostic,
        work: usize,
    ) -> Result<(), Diagnostic> {
        error.details_mut().labels.retain(|label| label.origin == Origin::Rules);
        let is_stopped = self.set_up.is_stopped();
        if is_stopped && failures.count < FAILURES_BEFORE_RESTART {
            return Err(error);
        }
        let place =
            |it: &Diagnostic| (it.details().code, it.details().labels.first().map(|it| it.span));
        match failures.kinds.iter_mut().find(|kind| place(&kind.0) == place(&error)) {
            Some(kind) => kind.1 += 1,
            None => failures.kinds.push((error, 1)),
        }
        failures.count += 1;
        failures.work += work;
        if failures.count < failures.patience && failures.work < MAX_DRAW_WORK && !is_stopped {
            return Ok(());
        }
        let total: u32 = failures.kinds.iter().map(|kind| kind.1).sum();
        failures.kinds.sort_by_key(|kind| kind.1);
        let (mut commonest, times) = failures.kinds.pop().expect("one was just noted");
        if commonest.code() == BAD_SETTING {
            return Err(commonest);
        }
        let is_unlucky = matches!(commonest.code(), "false-assumption" | "piece-does-not-fit");
        let details = commonest.details_mut();
        let often = if times == total { "each time".into() } else { format!("{times} times") };
        details.message =
            format!("no valid input came of {total} draws: {often}, {}", details.message);
        details.code = "cannot-draw";
        if is_unlucky {
            details.help = Some("a `generate` can build an item that chance seldom gives".into());
        }
        Err(commonest)
    }
}

impl From<Drawer> for Case {
    fn from(Drawer { tape, writer, .. }: Drawer) -> Self {
        let (values, blank_lines) = (writer.state.values, writer.state.blank_lines);
        Self { tape, values, text: writer.text, blank_lines }
    }
}
