//! Makes a failing input smaller, by editing the choices behind it and replaying them.
//!
//! A candidate is judged only if it is valid, and breaks no convention that the best so far keeps.
//! The result depends only on the verdicts, not on how many are asked for at once.

mod cases;
mod edits;

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use self::edits::{ALL_PASSES, Edit, Pass, SIZE_PASSES};
use super::conventions::BrokenConventions;
use super::draw::Manner;
use super::sample::{Sample, Sampler, Undrawn};
use super::trial::SetUp;
use crate::diagnostic::Diagnostic;

/// At most this many small cases are drawn afresh, in the hope of an input that fails too.
const FRESH_DRAWS: u64 = 1_000;
/// At most this many of those are judged.
const FRESH_TRIALS: usize = 200;
/// Bounds those trials further for a tiny input, since it has little to gain and each trial runs
/// the solution.
const TRIALS_FOR_EACH_VALUE: usize = 3;

/// Says which of some inputs is the first to fail in the way that matters. In a browser it has to
/// await the solution.
pub(crate) trait Judge: AsyncFnMut(&[&str]) -> Verdict {}

impl<F: AsyncFnMut(&[&str]) -> Verdict> Judge for F {}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    /// The input with this index is the first that fails.
    Fails(usize),
    AllPass,
    /// No more will be judged.
    Stop,
}

struct Stopped;

struct Shrinker<'a, S, J> {
    sampler: &'a mut Sampler<S>,
    judge: J,
    /// How many candidates the judge is given at once.
    batch: usize,
    /// How many more inputs may be judged.
    budget: usize,
    best: Sample,
    /// The conventions that `best` breaks, and so the only ones that a candidate may.
    tolerated: BrokenConventions,
    /// The hashes of the texts that are known to pass, or to be invalid.
    rejected: BTreeSet<u64>,
    /// Whether the failure being shrunk is an error in the set-up, so that candidates with one
    /// count as valid.
    seeks_error: bool,
    /// The first error in the rules that was met and not sought, with the text that led to it.
    stray_error: Option<(Diagnostic, String)>,
}

impl<S: SetUp> Sampler<S> {
    /// Gives the judge ever smaller inputs, `batch` at a time. The last that it finds to fail is
    /// the result. If the set-up of a candidate ends in an unrelated error, this returns that error
    /// and the text.
    pub async fn shrink(
        &mut self,
        sample: Sample,
        batch: usize,
        judge: impl Judge,
    ) -> Option<(Diagnostic, String)> {
        let mut shrinker = Shrinker::new(self, sample, batch, judge);
        _ = shrinker.run().await;
        shrinker.stray_error
    }
}

impl<'a, S: SetUp, J: Judge> Shrinker<'a, S, J> {
    fn new(sampler: &'a mut Sampler<S>, sample: Sample, batch: usize, judge: J) -> Self {
        let (trial, tolerated) = sampler.examine(&sample.shared_text());
        Self {
            seeks_error: trial.validity().is_err(),
            tolerated,
            sampler,
            judge,
            batch,
            budget: usize::MAX,
            best: sample,
            rejected: BTreeSet::new(),
            stray_error: None,
        }
    }

    /// Lowers the sizes first, since each that falls saves many edits of the values.
    async fn run(&mut self) -> Result<(), Stopped> {
        self.lower_sizes().await?;
        // Edits get stuck where a size and its contents must change together, and a fresh draw may
        // not.
        let (mut seeds, mut trials) = (0..FRESH_DRAWS / self.fewest_cases() as u64, FRESH_TRIALS);
        loop {
            self.budget = trials.min(TRIALS_FOR_EACH_VALUE * self.best.values());
            let found = self.first_failing(&mut seeds, Self::fresh).await?;
            trials = std::mem::replace(&mut self.budget, usize::MAX);
            if !found {
                return self.edit_to_a_fixed_point(&ALL_PASSES).await;
            }
            self.lower_sizes().await?;
        }
    }

    /// Drops cases and lowers sizes. Then, where that is sound, it switches from editing the picks
    /// of generators to editing the values that they made.
    async fn lower_sizes(&mut self) -> Result<(), Stopped> {
        self.drop_cases().await?;
        self.hollow_out_cases().await?;
        self.edit_to_a_fixed_point(&SIZE_PASSES).await?;
        if self.best.follows_generators
            && self.sampler.may_edit_generated
            && let Some(plain) = self.sampler.sample_of(self.best.shared_text())
        {
            self.best = plain;
            self.hollow_out_cases().await?;
            self.edit_to_a_fixed_point(&SIZE_PASSES).await?;
        }
        Ok(())
    }

    fn fresh(&mut self, seed: u64) -> Option<Sample> {
        let fresh = match self.sampler.draw_briefly(seed, self.tolerated.domain()) {
            Ok(fresh) | Err(Undrawn::Untestable(_, fresh)) => fresh,
            Err(undrawn) => return self.pass_over(undrawn),
        };
        (fresh.values() < self.best.values()).then_some(fresh)
    }

    async fn edit_to_a_fixed_point(&mut self, passes: &[Pass]) -> Result<(), Stopped> {
        loop {
            let mut progress = false;
            for case in 0..self.best.cases.len() {
                for &pass in passes {
                    progress |= self.run_pass(case, pass).await?;
                }
            }
            if !progress {
                return Ok(());
            }
        }
    }

    /// Works along the tape, staying at an entry for as long as some edit of it helps.
    async fn run_pass(&mut self, case: usize, pass: Pass) -> Result<bool, Stopped> {
        let (mut entry, mut done, mut progress) = (0, 0, false);
        while entry < self.best.cases[case].tape.entries.len() {
            let edits = pass(&self.best.cases[case].tape, entry);
            // After a success the same place in the new list is the next to try. The next round
            // of passes comes back to those before it.
            let mut indices = done..edits.len();
            let edited = |shrinker: &mut Self, index: usize| shrinker.edited(case, &edits[index]);
            if self.first_failing(&mut indices, edited).await? {
                let resumes = edits[indices.start - 1].is_one_of_many();
                (done, progress) = (if resumes { indices.start - 1 } else { 0 }, true);
            } else {
                (entry, done) = (entry + 1, 0);
            }
        }
        Ok(progress)
    }

    fn manner(&self) -> Manner {
        Manner { follows_generators: self.best.follows_generators, domain: self.tolerated.domain() }
    }

    /// The input with an edit made to one case, if that makes it simpler.
    fn edited(&mut self, index: usize, edit: &Edit) -> Option<Sample> {
        let Sample { cases, follows_generators, .. } = &self.best;
        let (old, place) = (&cases[index], (index as i64 + 1, cases.len() as i64));
        let manner = self.manner();
        let new = match self.sampler.replay(place, edit.apply(&old.tape), manner) {
            Ok(new) => new,
            Err(undrawn) => return self.pass_over(undrawn),
        };
        if new.size() >= old.size() {
            return None;
        }
        let mut cases = cases.clone();
        cases[index] = Arc::new(new);
        Some(self.sampler.assemble(cases, *follows_generators))
    }

    /// Makes a candidate for each key, and takes the first that fails as the new best. Says whether
    /// there was one, and leaves `keys` just after its key.
    async fn first_failing<K: Copy>(
        &mut self,
        keys: &mut (impl Iterator<Item = K> + Clone),
        mut candidate: impl FnMut(&mut Self, K) -> Option<Sample>,
    ) -> Result<bool, Stopped> {
        loop {
            let mut batch: Vec<(Sample, BrokenConventions, _)> = Vec::new();
            let mut is_exhausted = false;
            while batch.len() < self.batch.min(self.budget) && !is_exhausted {
                if self.sampler.set_up.is_stopped() {
                    return Err(Stopped);
                }
                let Some(key) = keys.next() else {
                    is_exhausted = true;
                    continue;
                };
                if let Some(sample) = candidate(self, key)
                    && let Some(broken) = self.admit(&sample)
                {
                    batch.push((sample, broken, keys.clone()));
                }
            }
            let texts: Vec<&str> = batch.iter().map(|(sample, ..)| sample.text()).collect();
            let verdict =
                if texts.is_empty() { Verdict::AllPass } else { (self.judge)(&texts).await };
            let passed = match verdict {
                Verdict::Stop => return Err(Stopped),
                Verdict::Fails(index) => index,
                Verdict::AllPass => texts.len(),
            };
            self.budget -= texts.len().min(passed + 1);
            self.rejected.extend(texts[..passed].iter().map(|text| hash(text)));
            if passed < batch.len() {
                (self.best, self.tolerated, *keys) = batch.swap_remove(passed);
                return Ok(true);
            }
            if is_exhausted || self.budget == 0 {
                return Ok(false);
            }
        }
    }

    /// If a candidate is worth judging, gives the conventions that it breaks.
    fn admit(&mut self, sample: &Sample) -> Option<BrokenConventions> {
        let key = hash(sample.text());
        if self.rejected.contains(&key) || sample.text() == self.best.text() {
            return None;
        }
        let (trial, broken) = self.sampler.examine(&sample.shared_text());
        let is_admitted = broken.is_subset(&self.tolerated)
            && trial.validity().unwrap_or_else(|error| {
                if !self.seeks_error {
                    self.note_stray(error, sample.text());
                }
                self.seeks_error
            });
        if !is_admitted {
            self.rejected.insert(key);
        }
        is_admitted.then_some(broken)
    }

    /// Gives no candidate for a draw that failed, but keeps any error in the rules that it met.
    fn pass_over(&mut self, undrawn: Undrawn) -> Option<Sample> {
        if let Undrawn::Unfinished(error, text) = undrawn {
            self.note_stray(error, &text);
        }
        None
    }

    fn note_stray(&mut self, error: Diagnostic, text: &str) {
        if self.stray_error.is_none() && !self.sampler.set_up.is_stopped() {
            self.stray_error = Some((error, text.into()));
        }
    }
}

fn hash(text: &str) -> u64 {
    let mut hasher = DefaultHasher::new();
    text.hash(&mut hasher);
    hasher.finish()
}
