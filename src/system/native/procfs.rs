//! Measures running threads and processes on Linux, which describes them under `/proc`.

use std::fs;
use std::time::Duration;

use rustix::param::clock_ticks_per_second;
use rustix::process::Pid;

use super::Usage;

/// Fields of a `stat` file, numbered as in proc_pid_stat(5).
const STATE: usize = 3;
const OWN_AND_REAPED_TIMES: [usize; 4] = [14, 15, 16, 17];

/// A parent is read before its children, so one that is reaped meanwhile is never counted twice.
pub(super) fn usage_of_tree(root: Pid) -> Usage {
    let (mut usage, mut pending) = (Usage::default(), vec![root.as_raw_pid().to_string()]);
    while let Some(process) = pending.pop() {
        let stat = fs::read(format!("/proc/{process}/stat")).unwrap_or_default();
        let number = |index| field(&stat, index).and_then(|it| it.parse().ok()).unwrap_or(0);
        let ticks: u64 = OWN_AND_REAPED_TIMES.into_iter().map(number).sum();
        let time = Duration::from_secs(ticks) / clock_ticks_per_second() as u32;
        let memory = peak_memory(&process).unwrap_or(0);
        let mut is_runnable = false;
        for thread in fs::read_dir(format!("/proc/{process}/task")).into_iter().flatten().flatten()
        {
            let read = |name| fs::read(thread.path().join(name)).unwrap_or_default();
            is_runnable = is_runnable || matches!(field(&read("stat"), STATE), Some("R" | "D"));
            let children = read("children");
            pending.extend(String::from_utf8_lossy(&children).split_whitespace().map(String::from));
        }
        usage.include(Usage { time, memory, is_runnable });
    }
    usage
}

/// The most bytes that a process has had resident since it started its present program.
fn peak_memory(process: &str) -> Option<usize> {
    let status = fs::read(format!("/proc/{process}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let kibibytes = status.split_once("\nVmHWM:")?.1.split_whitespace().next()?;
    Some(kibibytes.parse::<usize>().ok()? << 10)
}

/// The state comes after the program's name, which is in brackets and may hold any bytes.
fn field(stat: &[u8], index: usize) -> Option<&str> {
    let after_name = stat.rsplit(|&byte| byte == b')').next()?;
    str::from_utf8(after_name).ok()?.split_whitespace().nth(index - STATE)
}

/// The CPU time of one thread, which any other may read while that one lives.
pub(crate) struct ThreadClock(libc::clockid_t);

impl ThreadClock {
    pub fn of_this_thread() -> Self {
        let mut clock = 0;
        // SAFETY: the calling thread is alive, and the pointer is to the type that the call writes.
        unsafe { libc::pthread_getcpuclockid(libc::pthread_self(), &mut clock) };
        Self(clock)
    }

    pub fn read(&self) -> Duration {
        let mut time = libc::timespec::default();
        // SAFETY: the pointer is to a live value of the type that the call writes.
        unsafe { libc::clock_gettime(self.0, &mut time) };
        Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_with_brackets_and_spaces_does_not_shift_the_fields() {
        let stat = b"71 (a) R \xff (b) S 1 71 71 0 -1 4194304 98 0 0 0 12 3 0 0";
        assert_eq!(field(stat, STATE), Some("S"));
        assert_eq!(field(stat, OWN_AND_REAPED_TIMES[0]), Some("12"));
        assert_eq!(field(b"", STATE), None);
    }
}
