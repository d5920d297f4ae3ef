//! Keeps time for every thread: the main thread looks in on long work at short intervals, so
//! that starting and finishing a piece of work costs no thread and no sleep.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const INTERVAL: Duration = Duration::from_millis(20);

type Check = Arc<dyn Fn() + Send + Sync>;

static CHECKS: Mutex<Vec<Check>> = Mutex::new(Vec::new());
static ADDED: Condvar = Condvar::new();
static INTERRUPTED: AtomicBool = AtomicBool::new(false);

/// Runs the checks for as long as the process lives.
pub(crate) fn patrol() -> ! {
    loop {
        thread::sleep(INTERVAL);
        let checks = ADDED.wait_while(checks(), |checks| checks.is_empty());
        checks.unwrap_or_else(PoisonError::into_inner).iter().for_each(|check| check());
    }
}

/// Does the work, and calls `check` now and then meanwhile, but never after it returns.
pub(crate) fn watch<T>(check: impl Fn() + Send + Sync + 'static, work: impl FnOnce() -> T) -> T {
    let check: Check = Arc::new(check);
    checks().push(Arc::clone(&check));
    ADDED.notify_one();
    let result = work();
    checks().retain(|other| !Arc::ptr_eq(other, &check));
    result
}

/// Does the work, and raises the flag if the time runs out or the user interrupts.
pub(crate) fn limit<T>(time: Duration, stop: Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    stop.store(false, Ordering::Relaxed);
    let check = move || {
        if start.elapsed() >= time || interrupted() {
            stop.store(true, Ordering::Relaxed);
        }
    };
    watch(check, work)
}

/// From now on Ctrl-C does not end the process, but asks its work to wind up.
pub(crate) fn catch_interrupts() {
    // Where no handler can be set, Ctrl-C still ends the process, only less tidily.
    _ = ctrlc::set_handler(|| INTERRUPTED.store(true, Ordering::Relaxed));
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

fn checks() -> MutexGuard<'static, Vec<Check>> {
    CHECKS.lock().unwrap_or_else(PoisonError::into_inner)
}
