//! Keeps count of what a running program has used, and says when that is too much.
//!
//! The time limit is on CPU time. A program that sleeps or deadlocks uses none, so there is also a
//! limit on idle time: wall-clock time in which it neither runs nor waits for a core. Load on the
//! machine adds to neither.
//!
//! Threads that run side by side, such as a JVM's collectors and compilers, use more CPU time the
//! more cores there are. So a program is never charged more than the time that it has lasted.

use std::time::Duration;

use super::{ResourceLimits, Termination};
use crate::system::native::Usage;

/// A program may be idle for this many times its limit of CPU time.
const IDLE_FACTOR: u32 = 3;
/// Idle time is estimated from samples, so its limit must span many of them.
const LEAST_IDLE_LIMIT: Duration = Duration::from_millis(750);

#[derive(Default)]
pub(super) struct Meter {
    cpu_time: Duration,
    age: Duration,
    peak_memory: usize,
    idle: Duration,
}

impl Meter {
    /// Takes in a sample, which stands for the `interval` since the one before. `age` is the
    /// wall-clock time since the program was started.
    pub fn record(&mut self, usage: Usage, interval: Duration, age: Duration) {
        if !usage.is_runnable {
            self.idle += interval.saturating_sub(usage.time.saturating_sub(self.cpu_time));
        }
        // A sample misses a process that has ended and that nobody has waited for.
        self.cpu_time = self.cpu_time.max(usage.time);
        self.age = age;
        self.record_memory(usage.memory);
    }

    /// The time that counts against the limit.
    pub fn time(&self) -> Duration {
        self.cpu_time.min(self.age)
    }

    /// Takes in a sample of the memory alone.
    pub fn record_memory(&mut self, bytes: usize) {
        self.peak_memory = self.peak_memory.max(bytes);
    }

    pub fn peak_memory(&self) -> usize {
        self.peak_memory
    }

    pub fn excess(&self, limits: ResourceLimits) -> Option<Termination> {
        let idle_limit = limits.time.saturating_mul(IDLE_FACTOR).max(LEAST_IDLE_LIMIT);
        if self.peak_memory > limits.memory {
            Some(Termination::OutOfMemory)
        } else if self.time() >= limits.time || self.idle >= idle_limit {
            Some(Termination::TimedOut)
        } else {
            None
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::stress::execution::StderrPolicy;

    const INTERVAL: Duration = Duration::from_millis(50);

    /// How many samples pass before a limit of 1 s ends a program that uses `step` in each.
    fn samples_until_time_out(step: Duration, is_runnable: bool) -> Option<u32> {
        let (time, errors) = (Duration::from_secs(1), StderrPolicy::Discard);
        let limits = ResourceLimits { time, memory: 0, output: 0, errors, measures_memory: false };
        let mut meter = Meter::default();
        (1..10_000).find(|&count| {
            let usage = Usage { time: step * count, memory: 0, is_runnable };
            meter.record(usage, INTERVAL, INTERVAL * count);
            meter.excess(limits) == Some(Termination::TimedOut)
        })
    }

    #[test]
    fn waiting_for_a_core_is_not_counted() {
        assert_eq!(samples_until_time_out(INTERVAL, true), Some(20));
        assert_eq!(samples_until_time_out(INTERVAL / 20, true), Some(400));
        assert_eq!(samples_until_time_out(Duration::ZERO, true), None);
    }

    #[test]
    fn threads_that_run_side_by_side_are_counted_once() {
        assert_eq!(samples_until_time_out(INTERVAL * 8, true), Some(20));
    }

    #[test]
    fn sleeping_is_counted_even_if_the_program_wakes_now_and_then() {
        assert_eq!(samples_until_time_out(Duration::ZERO, false), Some(60));
        assert_eq!(samples_until_time_out(INTERVAL / 50, false), Some(62));
    }
}
