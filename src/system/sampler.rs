//! Looks in on some work at very short intervals, for a profile.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::native::ThreadClock;
use crate::diagnostic::Diagnostic;
use crate::platform;

const INTERVAL: Duration = Duration::from_micros(250);

/// Does the work, while another thread calls `sample` again and again with the CPU time that the work
/// has used since the last call.
pub(crate) fn sampling<T>(
    sample: impl Fn(Duration) + Send,
    work: impl FnOnce() -> T,
) -> Result<T, Diagnostic> {
    let clock = ThreadClock::of_this_thread();
    let mut last = clock.read();
    let (working, done) = mpsc::channel::<()>();
    let keep_sampling = move || {
        let mut is_working = true;
        while is_working {
            is_working = done.recv_timeout(INTERVAL) == Err(RecvTimeoutError::Timeout);
            let now = clock.read();
            sample(now.saturating_sub(last));
            last = now;
        }
    };
    thread::scope(|scope| {
        let _until_done = working;
        let sampler = thread::Builder::new().spawn_scoped(scope, keep_sampling);
        sampler.map(|_| work()).map_err(|error| platform::cannot_start_thread(&error))
    })
}
