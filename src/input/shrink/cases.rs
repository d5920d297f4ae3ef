//! Gets rid of the cases that a failure does not need: drops them, or where their number cannot
//! fall, puts the simplest valid case in their place.

use std::sync::Arc;

use super::edits::{ALL_PASSES, SIZE_PASSES};
use super::{Judge, Shrinker, Stopped, Verdict};
use crate::input::sample::{Case, Sample};
use crate::input::tape::Cut;
use crate::input::trial::SetUp;

impl<S: SetUp, J: Judge> Shrinker<'_, S, J> {
    pub(super) fn fewest_cases(&self) -> usize {
        let fewest = self.sampler.cases.as_ref().map_or(1, |cases| cases.drawable().low.max(1));
        fewest.try_into().unwrap_or(usize::MAX)
    }

    /// Tries each case alone, and then the input without each, since a failure may need an earlier
    /// case.
    pub(super) async fn drop_cases(&mut self) -> Result<(), Stopped> {
        for is_alone in [true, false] {
            while self.best.cases.len() > self.fewest_cases() {
                let without = |shrinker: &mut Self, index: usize| {
                    let mut cases = shrinker.best.cases.clone();
                    let case = cases.remove(index);
                    shrinker.arranged(if is_alone { vec![case] } else { cases })
                };
                if !self.first_failing(&mut (0..self.best.cases.len()), without).await? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Tries each case first among the simplest ones, and then the simplest in place of each.
    pub(super) async fn hollow_out_cases(&mut self) -> Result<(), Stopped> {
        let count = self.best.cases.len();
        if count < 2 || count > self.fewest_cases() {
            return Ok(());
        }
        let simplest = self.simplest_case().await?;
        let alone = |shrinker: &mut Self, index: usize| {
            let mut cases = vec![Arc::clone(&simplest); count];
            cases[0] = Arc::clone(&shrinker.best.cases[index]);
            shrinker.arranged_if_smaller(cases)
        };
        if self.first_failing(&mut (0..count), alone).await? {
            return Ok(());
        }
        let without = |shrinker: &mut Self, index: usize| {
            let mut cases = shrinker.best.cases.clone();
            cases[index] = Arc::clone(&simplest);
            shrinker.arranged_if_smaller(cases)
        };
        let mut indices = 0..count;
        while self.first_failing(&mut indices, without).await? {}
        Ok(())
    }

    /// Shrinks the smallest case by itself, for as long as it stays valid. No solution is run.
    async fn simplest_case(&mut self) -> Result<Arc<Case>, Stopped> {
        let smallest = self.best.cases.iter().min_by_key(|case| case.size()).ok_or(Stopped)?;
        let smallest = Arc::clone(smallest);
        let cases = self.sampler.cases.take();
        let simplest = match self.arranged(vec![Arc::clone(&smallest)]) {
            Some(alone) => {
                let always_fails = async |_: &[&str]| Verdict::Fails(0);
                Shrinker::new(self.sampler, alone, 1, always_fails).into_first_case().await
            }
            None => Ok(smallest),
        };
        self.sampler.cases = cases;
        simplest
    }

    async fn into_first_case(mut self) -> Result<Arc<Case>, Stopped> {
        self.edit_to_a_fixed_point(&SIZE_PASSES).await?;
        self.edit_to_a_fixed_point(&ALL_PASSES).await?;
        Ok(self.best.cases.swap_remove(0))
    }

    fn arranged_if_smaller(&mut self, cases: Vec<Arc<Case>>) -> Option<Sample> {
        let size = |cases: &[Arc<Case>]| {
            let sizes = cases.iter().map(|case| case.size());
            sizes.fold((0, 0), |sum, size| (sum.0 + size.0, sum.1 + size.1))
        };
        if size(&cases) < size(&self.best.cases) { self.arranged(cases) } else { None }
    }

    /// An input of these cases. Each is replayed in its new place, since it may hold its own number.
    fn arranged(&mut self, cases: Vec<Arc<Case>>) -> Option<Sample> {
        let (count, manner) = (cases.len() as i64, self.manner());
        let replayed = (1..).zip(cases).map(|(number, case)| {
            self.sampler
                .replay((number, count), (case.tape.clone(), Cut::END), manner)
                .map(Arc::new)
        });
        match replayed.collect() {
            Ok(cases) => Some(self.sampler.assemble(cases, manner.follows_generators)),
            Err(undrawn) => self.pass_over(undrawn),
        }
    }
}
