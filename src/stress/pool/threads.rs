//! A pool with a thread for each worker.

use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread::Scope;

use crate::diagnostic::Diagnostic;
use crate::platform::{self, block_on};
use crate::puzzle;
use crate::stress::Stress;
use crate::stress::solution::RunFolder;
use crate::stress::tester::Tester;

type Job<'a> = Box<dyn FnOnce(&mut Tester<'a>) + Send + 'a>;

/// Its threads serve one job after another, since each owns an engine with compiled code, which
/// cannot move to another thread.
pub(in crate::stress) struct WorkerPool<'a> {
    workers: Vec<Sender<Job<'a>>>,
}

impl<'a> WorkerPool<'a> {
    pub fn start(scope: &'a Scope<'a, '_>, stress: &'a Stress<'a>) -> Result<Self, Diagnostic> {
        let spawn = |_| {
            let (sender, jobs) = mpsc::channel::<Job>();
            let run_folder = RunFolder::new()?;
            let work = move || {
                let mut tester = Tester::new(stress, run_folder);
                jobs.iter().for_each(|job| job(&mut tester));
            };
            let started = puzzle::worker().spawn_scoped(scope, work);
            started.map_err(|error| platform::cannot_start_thread(&error))?;
            Ok(sender)
        };
        Ok(Self { workers: (0..stress.jobs).map(spawn).collect::<Result<_, Diagnostic>>()? })
    }

    pub(super) async fn on_each_worker<T: Send + 'a>(
        &self,
        job: impl AsyncFn(&mut Tester<'a>) -> T + Send + Sync + 'a,
    ) -> Vec<T> {
        let job = Arc::new(job);
        let start = |worker: &Sender<Job<'a>>| {
            let (job, (sender, result)) = (Arc::clone(&job), mpsc::channel());
            let job: Job<'a> = Box::new(move |tester| _ = sender.send(block_on(job(tester))));
            worker.send(job).expect("a worker waits for a job");
            result
        };
        let results: Vec<_> = self.workers.iter().map(start).collect();
        results.iter().map(|result| result.recv().expect("a worker reports on each job")).collect()
    }
}
