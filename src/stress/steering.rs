//! Leans the draws toward those that make the rules do something new.
//!
//! The rules run far faster than most solutions start, so for one run of the solution several
//! candidates are drawn and answered, and the one with the rarest features is kept.
//!
//! The choices are made in the order of the schedule, and paid for in counted work and never in
//! time. So they follow from the seed, whichever threads make them and however fast.

use std::collections::BTreeMap;
use std::mem;
use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use super::novelty::{Novelty, Profile};
use super::schedule::{OPENING_RUNS, SEED_LIMIT};
use super::tester::{TestOptions, Tester};
use super::{Origin, Schedule};
use crate::input::Size;

/// The most candidates for one run.
const CANDIDATES: u64 = 16;
/// One run in this many keeps its plain draw, since a mistake may lie in what the rules find dull.
const PLAIN_EVERY: usize = 3;

/// The work that the candidates of each size may take in all, in passes of a loop. That is a second
/// or two, so a solution that is as quick as the rules loses few of its runs.
const BUDGET: u64 = 100_000_000;
/// Half of the budget is released by this run, since a slow language gets only a few hundred.
const HALF_RELEASED_AT: u64 = 150;
/// A run gets no further candidate once it has taken this much.
const WORK_PER_RUN: u64 = 3_000_000;

pub(super) struct Steering<'a> {
    schedule: &'a Schedule,
    choices: Mutex<Choices>,
}

#[derive(Default)]
struct Choices {
    /// Every input below this number has been decided.
    decided: usize,
    /// The seed of each of those that was steered.
    seeds: BTreeMap<usize, u64>,
    novelty: Novelty,
    spent_on_small: u64,
    spent_on_mid: u64,
    /// Whether a candidate has ended in an error, which will end the search too.
    has_met_error: bool,
}

impl<'a> Steering<'a> {
    pub fn new(schedule: &'a Schedule) -> Self {
        Self { schedule, choices: Mutex::default() }
    }

    /// Decides the inputs up to this one, and gives what takes the place of its plain origin.
    pub fn steer(
        &self,
        index: usize,
        plain: Origin,
        tester: &mut Tester,
        options: &TestOptions,
    ) -> Origin {
        // An input that is never steered does not wait for the choices before it.
        if self.steerable(index).is_none() {
            return plain;
        }
        let mut choices = self.choices();
        for index in choices.decided..=index {
            if let Some((run, first, size)) = self.steerable(index)
                && choices.can_afford(run, size)
            {
                let seed = choices.choose(first, size, |seed| profile(tester, seed, size, options));
                choices.seeds.insert(index, seed);
            }
            choices.decided = index + 1;
        }
        drop(choices);
        self.recall(index, plain)
    }

    /// What [`steer`](Self::steer) gave for this input.
    pub fn recall(&self, index: usize, plain: Origin) -> Origin {
        match (self.choices().seeds.get(&index), plain) {
            (Some(&seed), Origin::Drawn { size, .. }) => Origin::Drawn { seed, size },
            (_, plain) => plain,
        }
    }

    /// The number among the draws, the plain seed and the size of an input that may be steered.
    fn steerable(&self, index: usize) -> Option<(u64, u64, Size)> {
        let run = index.checked_sub(self.schedule.given.len())?;
        let Origin::Drawn { seed, size } = self.schedule.origin(index, Duration::ZERO)? else {
            return None;
        };
        let is_plain = run < OPENING_RUNS || run % PLAIN_EVERY == 0 || size == Size::Max;
        (!is_plain).then_some((run as u64, seed, size))
    }

    fn choices(&self) -> MutexGuard<'_, Choices> {
        self.choices.lock().expect("no holder panics")
    }
}

impl Choices {
    fn spent(&mut self, size: Size) -> &mut u64 {
        if size == Size::Small { &mut self.spent_on_small } else { &mut self.spent_on_mid }
    }

    /// Where candidates are dear, few runs are steered, rather than many with little to choose from.
    fn can_afford(&mut self, run: u64, size: Size) -> bool {
        let released = BUDGET - BUDGET * HALF_RELEASED_AT / (HALF_RELEASED_AT + run);
        !self.has_met_error && *self.spent(size) < released
    }

    /// Gives the seed of the best candidate. The first has the plain seed, and wins a tie.
    fn choose(
        &mut self,
        first: u64,
        size: Size,
        mut profile: impl FnMut(u64) -> Option<Profile>,
    ) -> u64 {
        let limit = *self.spent(size) + WORK_PER_RUN;
        let (mut best, mut best_rarity, mut best_features) = (first, 0.0, Vec::new());
        // No other run has any of these seeds, since the plain ones are all below the limit.
        for seed in (0..CANDIDATES).map(|candidate| first + candidate * SEED_LIMIT) {
            let Some(Profile { features, work }) = profile(seed) else {
                self.has_met_error = true;
                return seed;
            };
            *self.spent(size) += work;
            let rarity = self.novelty.of(&features);
            let is_all_new = rarity == features.len() as f64;
            if rarity > best_rarity {
                (best, best_rarity, best_features) = (seed, rarity, features);
            }
            if is_all_new || *self.spent(size) >= limit {
                break;
            }
        }
        self.novelty.note(&best_features);
        best
    }
}

/// Draws an input and runs the rules on it. There is no profile if either ends in an error.
fn profile(tester: &mut Tester, seed: u64, size: Size, options: &TestOptions) -> Option<Profile> {
    let work_before = tester.work();
    let input = tester.make(&Origin::Drawn { seed, size }, options).ok()?.ok()?;

    // The solution may never get this input, so what fires on it must not count as covered.
    let no_hits = vec![0; tester.runner.runtime.coverage.hits.len()];
    let covered = mem::replace(&mut tester.runner.runtime.coverage.hits, no_hits);
    let answer = tester.answer(&input, &TestOptions { tests_set_up: false, ..options.clone() });
    let hits = mem::replace(&mut tester.runner.runtime.coverage.hits, covered);

    Some(Profile::new(&input, &answer.ok()?, &hits, tester.work() - work_before))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The work that the candidates for so many small runs take, if each takes `work`.
    fn spent(runs: u64, work: u64) -> u64 {
        let mut choices = Choices::default();
        for run in 1..=runs {
            if choices.can_afford(run, Size::Small) {
                let profile = |_| Some(Profile::new("", "0", &[], work));
                choices.choose(run, Size::Small, profile);
            }
        }
        assert!(choices.can_afford(runs, Size::Mid), "each size has a budget of its own");
        choices.spent_on_small
    }

    #[test]
    fn candidates_keep_to_the_budget_and_take_most_of_it_early() {
        assert!((BUDGET / 2..BUDGET * 3 / 5).contains(&spent(HALF_RELEASED_AT, 100_000)));
        assert!(spent(100_000, 100_000) <= BUDGET + WORK_PER_RUN);
    }

    #[test]
    fn rules_that_are_too_slow_to_steer_by_get_one_candidate() {
        assert_eq!(spent(100_000, BUDGET), BUDGET);
    }
}
