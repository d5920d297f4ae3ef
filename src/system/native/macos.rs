//! Measures running threads and processes on macOS.

use std::mem;
use std::time::Duration;

use mach2::mach_time::mach_timebase_info;
use rustix::process::Pid;

use super::Usage;

/// No more processes of one group than this are measured.
const MAX_PROCESSES: usize = 256;

pub(super) fn usage_of_tree(root: Pid) -> Usage {
    let mut processes: [libc::pid_t; MAX_PROCESSES] = [0; _];
    let size = size_of_val(&processes) as libc::c_int;
    // SAFETY: the call writes at most `size` bytes.
    unsafe { libc::proc_listpgrppids(root.as_raw_pid(), processes.as_mut_ptr().cast(), size) };
    // Parents come first, so that a child which is reaped meanwhile is not counted twice.
    processes.sort_unstable();
    let mut usage = Usage::default();
    for process in processes.into_iter().filter(|&process| process != 0) {
        usage.include(usage_of_process(process));
    }
    usage
}

/// All is zero for a process that has gone.
fn usage_of_process(process: libc::pid_t) -> Usage {
    // SAFETY: both types are plain integers, and each call is told which of them it writes.
    let (used, task) = unsafe {
        let (mut used, mut task): (libc::rusage_info_v2, libc::proc_taskinfo) = mem::zeroed();
        let size = size_of_val(&task) as libc::c_int;
        libc::proc_pid_rusage(process, libc::RUSAGE_INFO_V2, (&raw mut used).cast());
        libc::proc_pidinfo(process, libc::PROC_PIDTASKINFO, 0, (&raw mut task).cast(), size);
        (used, task)
    };
    let mut tick = mach_timebase_info { numer: 1, denom: 1 };
    // SAFETY: the pointer is to a live value of the type that the call writes.
    unsafe { mach_timebase_info(&mut tick) };
    let own = used.ri_user_time + used.ri_system_time;
    let reaped = used.ri_child_user_time + used.ri_child_system_time;
    Usage {
        time: Duration::from_nanos(own + reaped) * tick.numer / tick.denom,
        memory: used.ri_resident_size as usize,
        is_runnable: task.pti_numrunning > 0,
    }
}

/// The CPU time of one thread, which any other may read while that one lives.
pub(crate) struct ThreadClock(libc::mach_port_t);

impl ThreadClock {
    pub fn of_this_thread() -> Self {
        // SAFETY: the calling thread is alive.
        Self(unsafe { libc::pthread_mach_thread_np(libc::pthread_self()) })
    }

    pub fn read(&self) -> Duration {
        let (flavor, mut count) = (libc::THREAD_BASIC_INFO as _, libc::THREAD_BASIC_INFO_COUNT);
        // SAFETY: the type is plain integers, and the call writes at most `count` of them.
        let used = unsafe {
            let mut used: libc::thread_basic_info = mem::zeroed();
            libc::thread_info(self.0, flavor, (&raw mut used).cast(), &mut count);
            used
        };
        let duration = |time: libc::time_value_t| {
            Duration::from_secs(time.seconds as u64)
                + Duration::from_micros(time.microseconds as u64)
        };
        duration(used.user_time) + duration(used.system_time)
    }
}
