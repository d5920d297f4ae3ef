//! A pool whose one worker is the caller's own thread.

use std::cell::Cell;

use crate::stress::Stress;
use crate::stress::solution::RunFolder;
use crate::stress::tester::Tester;

pub(in crate::stress) struct WorkerPool<'a> {
    /// Empty while a job has it.
    tester: Cell<Option<Tester<'a>>>,
}

impl<'a> WorkerPool<'a> {
    pub fn new(stress: &'a Stress<'a>) -> Self {
        Self { tester: Cell::new(Some(Tester::new(stress, RunFolder))) }
    }

    pub(super) async fn on_each_worker<T>(
        &self,
        job: impl AsyncFn(&mut Tester<'a>) -> T,
    ) -> Vec<T> {
        let mut tester = self.tester.take().expect("one job ends before the next starts");
        let result = job(&mut tester).await;
        self.tester.set(Some(tester));
        vec![result]
    }
}
