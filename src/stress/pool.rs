//! Spreads numbered tests over threads, and gives the first that fails as if they ran in order.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::Scope;
use std::time::Duration;

use super::solution::Scratch;
use super::tester::{Tester, Verdict};
use super::{Finding, Stress};
use crate::diagnostic::Diagnostic;
use crate::puzzle;
use crate::system::watchdog;

/// The threads last as long as this does, since an engine cannot leave the one that made it.
pub(super) struct Crew<'a> {
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    orders: Sender<Arc<Batch<'a>>>,
    shifts: Receiver<Shift>,
}

type Test<'a> = dyn Fn(&mut Tester, usize) -> Result<Verdict, Diagnostic> + Send + Sync + 'a;

struct Batch<'a> {
    test: Box<Test<'a>>,
    next: AtomicUsize,
    /// The lowest number of a test that did not pass. None above it is started.
    end: AtomicUsize,
}

/// What one thread did of a batch.
struct Shift {
    /// The number of its last test, which is the only one that did not pass.
    last: usize,
    finding: Result<Option<Finding>, Diagnostic>,
    fired: Vec<bool>,
    slowest: Duration,
}

pub(super) struct Swept {
    /// Every test below this number passed.
    pub passed: usize,
    /// That of the next test, if it failed.
    pub finding: Option<Finding>,
    /// Whether each probe has fired, in this batch or before.
    pub fired: Vec<bool>,
    /// The longest that the solution has taken over a right answer.
    pub slowest: Duration,
}

impl<'a> Crew<'a> {
    pub fn start(scope: &'a Scope<'a, '_>, stress: &'a Stress<'a>) -> Result<Self, Diagnostic> {
        let hire = |_| {
            let (orders, batches) = mpsc::channel::<Arc<Batch>>();
            let (reports, shifts) = mpsc::channel();
            let scratch = Scratch::new()?;
            let work = move || {
                let mut tester = Tester::new(stress, scratch);
                batches.iter().try_for_each(|batch| reports.send(batch.work(&mut tester)).ok())
            };
            let started = puzzle::worker().spawn_scoped(scope, work);
            started.map_err(|error| crate::platform::cannot_start_thread(&error))?;
            Ok(Member { orders, shifts })
        };
        Ok(Self { members: (0..stress.jobs).map(hire).collect::<Result<_, Diagnostic>>()? })
    }

    /// Runs tests 0, 1, 2 and so on, up to the first that does not pass.
    pub fn sweep(
        &self,
        test: impl Fn(&mut Tester, usize) -> Result<Verdict, Diagnostic> + Send + Sync + 'a,
    ) -> Result<Swept, Diagnostic> {
        let batch =
            Arc::new(Batch { test: Box::new(test), next: 0.into(), end: usize::MAX.into() });
        for member in &self.members {
            member.orders.send(Arc::clone(&batch)).expect("a tester waits for orders");
        }
        let report = |member: &Member| member.shifts.recv().expect("a tester reports its shift");
        let shifts: Vec<_> = self.members.iter().map(report).collect();
        let probes = 0..shifts[0].fired.len();
        let fired = probes.map(|probe| shifts.iter().any(|shift| shift.fired[probe])).collect();
        let slowest = shifts.iter().map(|shift| shift.slowest).max().unwrap_or_default();
        let first = shifts.into_iter().min_by_key(|shift| shift.last).expect("a crew has a member");
        Ok(Swept { passed: first.last, finding: first.finding?, fired, slowest })
    }
}

impl Batch<'_> {
    fn work(&self, tester: &mut Tester) -> Shift {
        loop {
            let index = self.next.fetch_add(1, Ordering::Relaxed);
            let is_needed = index < self.end.load(Ordering::Relaxed) && !watchdog::interrupted();
            let verdict =
                if is_needed { (self.test)(tester, index) } else { Ok(Verdict::Untested) };
            let finding = match verdict {
                Ok(Verdict::Passed) => continue,
                Ok(Verdict::Failed(finding)) => Ok(Some(finding)),
                Err(problem) if !watchdog::interrupted() => Err(problem),
                Ok(Verdict::Untested) | Err(_) => Ok(None),
            };
            self.end.fetch_min(index, Ordering::Relaxed);
            let fired = tester.runner.fired().to_vec();
            return Shift { last: index, finding, fired, slowest: tester.slowest };
        }
    }
}
