//! Spreads numbered tests over threads, and gives the first that fails as if they had run in order.

use std::collections::BTreeMap;
use std::mem;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::sync::{Arc, Mutex};
use std::thread::Scope;
use std::time::Duration;

use super::solution::RunFolder;
use super::tester::{Tester, Verdict};
use super::{Finding, Stress};
use crate::diagnostic::Diagnostic;
use crate::puzzle;
use crate::system::watchdog;

/// Its threads serve one batch of tests after another, since each owns an engine with compiled
/// code, which cannot move to another thread.
pub(super) struct WorkerPool<'a> {
    workers: Vec<Worker<'a>>,
}

struct Worker<'a> {
    batch_sender: Sender<Arc<Batch<'a>>>,
    results: Receiver<BatchResult>,
}

type Test<'a> = dyn Fn(&mut Tester, usize) -> Result<Verdict, Diagnostic> + Send + Sync + 'a;

/// A series of tests, numbered from 0, from which the workers take one at a time.
struct Batch<'a> {
    test: Box<Test<'a>>,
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

impl<'a> WorkerPool<'a> {
    pub fn start(scope: &'a Scope<'a, '_>, stress: &'a Stress<'a>) -> Result<Self, Diagnostic> {
        let spawn = |_| {
            let (batch_sender, batches) = mpsc::channel::<Arc<Batch>>();
            let (result_sender, results) = mpsc::channel();
            let run_folder = RunFolder::new()?;
            let work = move || {
                let mut tester = Tester::new(stress, run_folder);
                batches
                    .iter()
                    .try_for_each(|batch| result_sender.send(batch.work(&mut tester)).ok())
            };
            let started = puzzle::worker().spawn_scoped(scope, work);
            started.map_err(|error| crate::platform::cannot_start_thread(&error))?;
            Ok(Worker { batch_sender, results })
        };
        Ok(Self { workers: (0..stress.jobs).map(spawn).collect::<Result<_, Diagnostic>>()? })
    }

    /// Runs tests 0, 1, 2 and so on, up to the first that does not pass.
    pub fn run_until_failure(
        &self,
        test: impl Fn(&mut Tester, usize) -> Result<Verdict, Diagnostic> + Send + Sync + 'a,
    ) -> Result<BatchOutcome, Diagnostic> {
        let batch =
            Arc::new(Batch { test: Box::new(test), next: 0.into(), end: usize::MAX.into() });
        for worker in &self.workers {
            worker.batch_sender.send(Arc::clone(&batch)).expect("a worker waits for a batch");
        }
        let report =
            |worker: &Worker| worker.results.recv().expect("a worker reports on each batch");
        let results: Vec<_> = self.workers.iter().map(report).collect();
        let probes = 0..results[0].fired.len();
        let fired = probes.map(|probe| results.iter().any(|result| result.fired[probe])).collect();
        let slowest = results.iter().map(|result| result.slowest).max().unwrap_or_default();
        let first =
            results.into_iter().min_by_key(|result| result.last).expect("a pool has a worker");
        Ok(BatchOutcome { passed: first.last, finding: first.finding?, fired, slowest })
    }
}

impl<'a> WorkerPool<'a> {
    /// Tries 0, 1, 2 and so on, and gives the first so many results in their order. A try gives
    /// `None` once there is nothing left to try, and `Some(None)` if it has no result.
    pub fn gather<T: Send + 'a>(
        &self,
        wanted: usize,
        attempt: impl Fn(&mut Tester, usize) -> Option<Option<T>> + Send + Sync + 'a,
    ) -> Vec<T> {
        let results = Arc::new(Mutex::new(BTreeMap::new()));
        let gathered = Arc::clone(&results);
        // No try ends in an error.
        _ = self.run_until_failure(move |tester, index| {
            let lock = || gathered.lock().expect("no holder panics");
            // Only earlier tries count, so that the results do not depend on the threads' speed.
            let has_enough = lock().range(..index).count() >= wanted;
            let Some(result) = (!has_enough).then(|| attempt(tester, index)).flatten() else {
                return Ok(Verdict::Untested);
            };
            lock().extend(result.map(|result| (index, result)));
            Ok(Verdict::Passed)
        });
        let results = mem::take(&mut *results.lock().expect("no holder panics"));
        results.into_values().take(wanted).collect()
    }
}

impl Batch<'_> {
    fn work(&self, tester: &mut Tester) -> BatchResult {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let is_needed = index < self.end.load(Ordering::Relaxed) && !watchdog::interrupted();
            let verdict =
                if is_needed { (self.test)(tester, index) } else { Ok(Verdict::Untested) };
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
