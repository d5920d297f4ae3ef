//! Keeps time for every thread: the main thread looks in on long work at short intervals, so
//! that starting and finishing a piece of work costs no thread and no sleep.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;
use std::time::Duration;

use super::ThreadClock;
use crate::diagnostic::Diagnostic;
use crate::input::Source;
use crate::puzzle::{self, Acceptor, Refusal, Runner};

const INTERVAL: Duration = Duration::from_millis(20);
/// The CPU time that work gets to end once it is told to. One step of a run, such as a sort, may
/// never look.
const GRACE: Duration = Duration::from_secs(1);

/// An error says that the work cannot be stopped, short of ending the process.
type Check = Arc<dyn Fn() -> Result<(), Diagnostic> + Send + Sync>;

static CHECKS: Mutex<Vec<Check>> = Mutex::new(Vec::new());
static ADDED: Condvar = Condvar::new();
static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

/// Runs the checks until one finds work that will not stop. It gives the reason, unless that is
/// only that the user interrupted.
pub(crate) fn patrol() -> Option<Diagnostic> {
    loop {
        thread::sleep(INTERVAL);
        let checks = ADDED.wait_while(checks(), |checks| checks.is_empty());
        let checks = checks.unwrap_or_else(PoisonError::into_inner);
        if let Err(problem) = checks.iter().try_for_each(|check| check()) {
            // A last round, as if on Ctrl-C, kills whatever processes are being watched.
            let by_user = INTERRUPTED.swap(true, Ordering::Relaxed);
            checks.iter().for_each(|check| _ = check());
            return (!by_user).then_some(problem);
        }
    }
}

/// Runs each check once. A browser has no thread to patrol, and calls this from within the work.
#[cfg(playground)]
pub(crate) fn look() {
    checks().iter().for_each(|check| _ = check());
}

/// A check that is called now and then, until this is dropped.
pub(crate) struct Watch(Check);

impl Watch {
    pub fn start(check: impl Fn() -> Result<(), Diagnostic> + Send + Sync + 'static) -> Self {
        let check: Check = Arc::new(check);
        checks().push(Arc::clone(&check));
        ADDED.notify_one();
        Self(check)
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        checks().retain(|other| !Arc::ptr_eq(other, &self.0));
    }
}

/// Does the work, and calls `check` now and then meanwhile, but never after it returns.
pub(crate) fn watch<T>(
    check: impl Fn() -> Result<(), Diagnostic> + Send + Sync + 'static,
    work: impl FnOnce() -> T,
) -> T {
    let _watch = Watch::start(check);
    work()
}

/// Does the work, and raises the flag if the time runs out or the user interrupts. The time is the
/// CPU time of this thread, so neither a busy machine nor a suspension uses it up.
pub(crate) fn limit<T>(time: Duration, stop: Arc<AtomicBool>, work: impl FnOnce() -> T) -> T {
    let clock = ThreadClock::of_this_thread();
    let (start, stopped_at) = (clock.read(), OnceLock::new());
    stop.store(false, Ordering::Relaxed);
    let check = move || {
        let used = clock.read().saturating_sub(start);
        if used < time && !interrupted() {
            return Ok(());
        }
        stop.store(true, Ordering::Relaxed);
        let is_grace_over = used >= *stopped_at.get_or_init(|| used) + GRACE;
        if is_grace_over { Err(puzzle::out_of_time(time)) } else { Ok(()) }
    };
    watch(check, work)
}

/// Runs the rules on a text, within the runner's time limit.
pub(crate) fn run(runner: &mut Runner, input: &Arc<String>) -> Result<(), Diagnostic> {
    let (time, stop) = (runner.settings.timeout, Arc::clone(&runner.stop));
    limit(time, stop, || runner.run(Source::reading(Arc::clone(input))))
}

/// Judges an answer, within the time limit of the rules.
pub(crate) fn judge(
    acceptor: &mut Acceptor,
    input: &Arc<String>,
    answer: &str,
) -> Result<Option<Refusal>, Diagnostic> {
    let (time, stop) = (acceptor.settings().timeout, acceptor.stop());
    let judged = limit(time, stop, || acceptor.judge(input, answer));
    // A judgement that was cut short says nothing of the answer.
    if interrupted() { Err(puzzle::out_of_time(time)) } else { judged }
}

/// Demands that `accept`, if there is one, takes the answer that the rules have given.
pub(crate) fn judge_own_answer(
    acceptor: Option<&mut Acceptor>,
    input: &Arc<String>,
    answer: &str,
) -> Result<(), Diagnostic> {
    let refusal = acceptor.map(|it| judge(it, input, answer)).transpose()?.flatten();
    refusal.map_or(Ok(()), |refusal| Err(refusal.of_own_answer(answer)))
}

/// From now on Ctrl-C and its like do not end the process, but ask its work to wind up.
#[cfg(feature = "cli")]
pub(crate) fn catch_interrupts() {
    super::native::catch_interrupts(&INTERRUPTED);
}

/// Asks all work to wind up, as Ctrl-C does.
pub(crate) fn interrupt() {
    INTERRUPTED.store(true, Ordering::Relaxed);
}

pub(crate) fn interrupted() -> bool {
    INTERRUPTED.load(Ordering::Relaxed)
}

fn checks() -> MutexGuard<'static, Vec<Check>> {
    CHECKS.lock().unwrap_or_else(PoisonError::into_inner)
}
