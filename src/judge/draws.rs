//! Chooses drawn inputs for a test set, from many more candidates than it needs.
//!
//! Candidates are paid for in counted work and never in time, so the choice follows from the seed,
//! however fast the machine is.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use crate::diagnostic::Diagnostic;
use crate::input::{Sample, Size};
use crate::lower::Mode;
use crate::puzzle::{Inputs, NOT_ONE, Puzzle, Runner, Runs, Settings};
use crate::report;
use crate::stress::{Novelty, Profile, WORK_PER_BYTE};
use crate::system::watchdog;

/// The most candidates for each test that is chosen for its variety, and the work that they may take.
const CANDIDATES_PER_TEST: usize = 40;
const WORK_PER_TEST: u64 = 5_000_000;
/// Choosing goes through all the candidates for each test, so there are no more than this in all.
const MOST_CANDIDATES: usize = 4_000;

/// The most inputs that are tried for one test with a large value, and the work that they may take.
const STEERING_TRIES: u64 = 6_000;
const STEERING_WORK: u64 = 600_000_000;
/// One part in this many of those goes to fresh draws, the best of which is then improved.
const FRESH_SHARE: u64 = 5;

/// It needs a large stack.
pub(super) struct Drawer<'a> {
    puzzle: &'a Puzzle,
    settings: Settings,
    inputs: Inputs<'a>,
    size: Size,
    next_seed: u64,
}

impl<'a> Drawer<'a> {
    pub fn new(puzzle: &'a Puzzle, settings: Settings, size: Size, first_seed: u64) -> Self {
        Self { puzzle, settings, inputs: puzzle.inputs(settings), size, next_seed: first_seed }
    }

    /// Inputs that differ as far as possible in their answers, and in how often each part of the
    /// rules fires. There are as many as `count` allows if the rules are quick, and at least the
    /// fewest if the puzzle has that many inputs.
    pub fn varied(&mut self, count: RangeInclusive<usize>) -> Result<Vec<Arc<String>>, Diagnostic> {
        let (fewest, most) = count.into_inner();
        let lowered = self.puzzle.lower(Mode::Cover);
        let mut runner = Runner::new(self.puzzle, &lowered, self.settings, Runs::Many);
        let (mut candidates, mut seen, mut work) = (Vec::new(), BTreeSet::new(), 0);
        for _ in 0..MOST_CANDIDATES.min(CANDIDATES_PER_TEST * most) {
            if candidates.len() >= fewest && work >= WORK_PER_TEST * most as u64 {
                break;
            }
            let before = runner.work + self.inputs.set_up.work;
            let input = self.draw()?.shared_text();
            runner.runtime.coverage.hits.fill(0);
            run(&mut runner, &input)?;
            let passes = runner.work + self.inputs.set_up.work - before;
            let profile =
                Profile::new(&input, runner.last_answer(), &runner.runtime.coverage.hits, passes);
            work += profile.work;
            if seen.insert(Arc::clone(&input)) {
                candidates.push((input, profile));
            }
        }

        let (mut chosen, mut novelty) = (Vec::new(), Novelty::default());
        while chosen.len() < most {
            let rated = candidates.iter().map(|(_, it)| (novelty.of_test(it), it.work));
            // Of two that are as new, the longer run gives a mistake more chances to show.
            let best =
                rated.enumerate().max_by(|(_, a), (_, b)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
            let Some((index, _)) = best else { break };
            let (input, profile) = candidates.swap_remove(index);
            novelty.note(&profile.features);
            chosen.push(input);
        }
        chosen.sort_by_key(|input| input.len());
        Ok(chosen)
    }

    /// An input on which the score with this index is large. It is found by hill climbing: the best
    /// of some draws is changed at random, and each change that does no harm is kept.
    pub fn steered(&mut self, score: usize) -> Result<Arc<String>, Diagnostic> {
        let lowered = self.puzzle.lower(Mode::Score(score));
        let mut runner = Runner::new(self.puzzle, &lowered, self.settings, Runs::Many);
        let (start, mut bytes) = (self.inputs.set_up.work, 0);
        let mut best = self.draw()?;
        run(&mut runner, &best.shared_text())?;
        let mut best_score = runner.runtime.score;
        for tried in 1..STEERING_TRIES {
            bytes += best.text().len() as u64;
            let work = runner.work + self.inputs.set_up.work - start + WORK_PER_BYTE * bytes;
            if work >= STEERING_WORK || watchdog::interrupted() {
                break;
            }
            let is_fresh =
                FRESH_SHARE * tried < STEERING_TRIES && FRESH_SHARE * work < STEERING_WORK;
            let candidate = if is_fresh { Some(self.draw()?) } else { self.mutated(&best) };
            let Some(candidate) = candidate else { continue };
            match run(&mut runner, &candidate.shared_text()) {
                // A change may take away the one cell that a `find` looks for, or make a second.
                Err(error) if error.code() == NOT_ONE && !is_fresh => continue,
                ran => ran?,
            }
            if runner.runtime.score >= best_score {
                (best, best_score) = (candidate, runner.runtime.score);
            }
        }
        Ok(best.shared_text())
    }

    fn draw(&mut self) -> Result<Sample, Diagnostic> {
        let (seed, size) = (self.seed(), self.size);
        let inputs = &mut self.inputs;
        watchdog::limit(self.settings.timeout, inputs.stop(), || inputs.draw(seed, size, &[]))
            .map_err(|undrawn| report::undrawn(undrawn, seed))
    }

    fn mutated(&mut self, sample: &Sample) -> Option<Sample> {
        let seed = self.seed();
        let inputs = &mut self.inputs;
        watchdog::limit(self.settings.timeout, inputs.stop(), || inputs.mutated(sample, seed))
    }

    fn seed(&mut self) -> u64 {
        self.next_seed = self.next_seed.wrapping_add(1);
        self.next_seed
    }
}

fn run(runner: &mut Runner, input: &Arc<String>) -> Result<(), Diagnostic> {
    watchdog::run(runner, input).map_err(|error| on_drawn_input(error, input))
}

pub(super) fn on_drawn_input(error: Diagnostic, input: &str) -> Diagnostic {
    report::with_input(error, "the rules end in this error on a drawn input:", input)
}
