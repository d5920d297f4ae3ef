//! Spreads numbered tests over workers, and gives the first that fails as if they had run in order.
//! The program's workers are `threads`, and a browser has a `single` one.

#[cfg(playground)]
mod single;
#[cfg(feature = "cli")]
mod threads;

#[cfg(playground)]
pub(super) use single::WorkerPool;
#[cfg(feature = "cli")]
pub(super) use threads::WorkerPool;

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::Finding;
use super::tester::{Tester, Verdict};
use crate::diagnostic::Diagnostic;
use crate::system::watchdog;

/// A series of tests, numbered from 0, from which the workers take one at a time.
struct Batch<T> {
    test: T,
    /// The number of the next test to be taken.
    next: AtomicUsize,
    /// The lowest number of a test that did not pass. None above it is started.
    end: AtomicUsize,
}

/// What one worker did of a batch.
struct BatchResult {
    /// The number of the last test that it took, which is the only one of them that did not pass.
    last: usize,
    finding: Result<Option<Finding>, Diagnostic>,
    fired: Vec<bool>,
    slowest: Duration,
}

/// The results of all the workers together.
pub(super) struct BatchOutcome {
    /// Every test below this number passed.
    pub passed: usize,
    /// How test number `passed` failed, or `None` if the tests ran out or were interrupted.
    pub finding: Option<Finding>,
    /// Whether each probe has fired, in this batch or before.
    pub fired: Vec<bool>,
    /// The longest that the solution has taken over a right answer.
    pub slowest: Duration,
}

/// One try of [`WorkerPool::gather`].
pub(super) enum Attempt<T> {
    /// It may have given no result.
    Made(Option<T>),
    NothingLeft,
}

impl<'a> WorkerPool<'a> {
    /// Runs tests 0, 1, 2 and so on, up to the first that does not pass.
    pub async fn run_until_failure(
        &self,
        test: impl AsyncFn(&mut Tester<'a>, usize) -> Result<Verdict, Diagnostic> + Send + Sync + 'a,
    ) -> Result<BatchOutcome, Diagnostic> {
        let batch = Batch { test, next: 0.into(), end: usize::MAX.into() };
        let results = self.on_each_worker(async move |tester| batch.work(tester).await).await;
        let probes = 0..results[0].fired.len();
        let fired = probes.map(|probe| results.iter().any(|result| result.fired[probe])).collect();
        let slowest = results.iter().map(|result| result.slowest).max().unwrap_or_default();
        let first =
            results.into_iter().min_by_key(|result| result.last).expect("a pool has a worker");
        Ok(BatchOutcome { passed: first.last, finding: first.finding?, fired, slowest })
    }

    /// Tries 0, 1, 2 and so on, and gives the first so many results in their order.
    pub async fn gather<T: Send + 'a>(
        &self,
        wanted: usize,
        attempt: impl AsyncFn(&mut Tester<'a>, usize) -> Result<Attempt<T>, Diagnostic>
        + Send
        + Sync
        + 'a,
    ) -> Result<Vec<T>, Diagnostic> {
        self.gather_counting(wanted, |_| true, attempt).await
    }

    /// As [`gather`](Self::gather), but only some results count. The others among them are kept.
    pub async fn gather_counting<T: Send + 'a>(
        &self,
        wanted: usize,
        counts: fn(&T) -> bool,
        attempt: impl AsyncFn(&mut Tester<'a>, usize) -> Result<Attempt<T>, Diagnostic>
        + Send
        + Sync
        + 'a,
    ) -> Result<Vec<T>, Diagnostic> {
        let results = Arc::new(Mutex::new(BTreeMap::new()));
        let gathered = Arc::clone(&results);
        let test = async move |tester: &mut Tester<'a>, index| {
            let lock = || gathered.lock().expect("no holder panics");
            // Only earlier tries count, so that the results do not depend on the threads' speed.
            if lock().range(..index).filter(|(_, it)| counts(it)).count() >= wanted {
                return Ok(Verdict::Untested);
            }
            let Attempt::Made(result) = attempt(tester, index).await? else {
                return Ok(Verdict::Untested);
            };
            lock().extend(result.map(|result| (index, result)));
            Ok(Verdict::Passed)
        };
        self.run_until_failure(test).await?;
        let results = mem::take(&mut *results.lock().expect("no holder panics"));
        let mut counted = 0;
        let is_wanted = |result: &T| {
            let earlier = counted;
            counted += usize::from(counts(result));
            earlier < wanted
        };
        Ok(results.into_values().take_while(is_wanted).collect())
    }
}

impl<'a, T: AsyncFn(&mut Tester<'a>, usize) -> Result<Verdict, Diagnostic>> Batch<T> {
    async fn work(&self, tester: &mut Tester<'a>) -> BatchResult {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let is_needed = index < self.end.load(Ordering::Relaxed) && !watchdog::interrupted();
            let verdict =
                if is_needed { (self.test)(tester, index).await } else { Ok(Verdict::Untested) };
            let finding = match verdict {
                Ok(Verdict::Passed) => continue,
                Ok(Verdict::Failed(finding)) => Ok(Some(*finding)),
                Err(problem) if !watchdog::interrupted() => Err(problem),
                Ok(Verdict::Untested) | Err(_) => Ok(None),
            };
            self.end.fetch_min(index, Ordering::Relaxed);
            let fired = tester.runner.fired();
            return BatchResult { last: index, finding, fired, slowest: tester.slowest };
        }
    }
}
