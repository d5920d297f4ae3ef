//! Process groups, resource limits and signals.

use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Once};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::process::{Pid, Resource, Rlimit, Signal, getrlimit, kill_process_group, setrlimit};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use super::Usage;
#[cfg(target_os = "macos")]
pub(crate) use super::macos::ThreadClock;
#[cfg(target_os = "macos")]
use super::macos::usage_of_tree;
#[cfg(not(target_os = "macos"))]
pub(crate) use super::procfs::ThreadClock;
#[cfg(not(target_os = "macos"))]
use super::procfs::usage_of_tree;

/// As much as a judge gives, and yet an endless recursion crashes well within the memory limit.
const STACK_SIZE: u64 = 512 << 20;
/// glibc reserves the stack limit for every thread that does not choose its own size. So where
/// address space is limited, one stack gets only this fraction of it.
const STACKS_IN_ADDRESS_SPACE: u64 = 32;
/// The unit of `ru_maxrss`, in bytes.
const RESIDENT_UNIT: usize = if cfg!(target_os = "macos") { 1 } else { 1024 };

/// A process and all that it starts. They are a group of their own, which the terminal's signals do
/// not reach.
pub(crate) struct ProcessTree {
    pub root: Child,
}

impl ProcessTree {
    /// Should rulesim be killed or stopped, Linux kills the root once it has surely used up `time`.
    /// No other system can set a limit on another process.
    pub fn spawn(command: &mut Command, time: Duration) -> io::Result<Self> {
        static INHERITED_LIMITS: Once = Once::new();
        INHERITED_LIMITS.call_once(set_inherited_limits);
        let tree = Self { root: command.process_group(0).spawn()? };
        #[cfg(target_os = "linux")]
        let _ = rustix::process::prlimit(Some(tree.id()), Resource::Cpu, limit_on_all_cores(time));
        #[cfg(not(target_os = "linux"))]
        let _ = time;
        Ok(tree)
    }

    pub fn usage(&self) -> Usage {
        usage_of_tree(self.id())
    }

    /// Reaps the root if it has ended. Its usage includes the processes that it waited for.
    pub fn try_wait(&mut self) -> io::Result<Option<(ExitStatus, Usage)>> {
        let (mut status, mut used) = (0, libc::rusage::default());
        // SAFETY: both pointers are to live values of the types that the call writes.
        match unsafe { libc::wait4(self.id().as_raw_pid(), &mut status, libc::WNOHANG, &mut used) }
        {
            -1 => return Err(io::Error::last_os_error()),
            0 => return Ok(None),
            _ => {}
        }
        let mut own = libc::rusage::default();
        // SAFETY: the pointer is to a live value of the type that the call writes.
        unsafe { libc::getrusage(libc::RUSAGE_SELF, &mut own) };
        // A child's peak starts out as its parent's, so only one well above that is surely its own.
        let is_own = used.ru_maxrss > own.ru_maxrss + own.ru_maxrss / 8;
        let peak = if is_own { used.ru_maxrss as usize } else { 0 };
        let time = duration(used.ru_utime) + duration(used.ru_stime);
        let usage = Usage { time, memory: peak.saturating_mul(RESIDENT_UNIT), is_runnable: false };
        Ok(Some((ExitStatus::from_raw(status), usage)))
    }

    pub fn kill(&self) {
        // This fails if nothing is left to kill, as is usual.
        _ = kill_process_group(self.id(), Signal::KILL);
    }

    fn id(&self) -> Pid {
        Pid::from_child(&self.root)
    }
}

fn duration(time: libc::timeval) -> Duration {
    Duration::from_secs(time.tv_sec as u64) + Duration::from_micros(time.tv_usec as u64)
}

/// More CPU time than a process can use within `time`, however many threads it has.
#[cfg(target_os = "linux")]
fn limit_on_all_cores(time: Duration) -> Rlimit {
    const SPARE_SECONDS: u64 = 2;
    static CORES: std::sync::LazyLock<u32> = std::sync::LazyLock::new(|| {
        std::thread::available_parallelism().map_or(1, |cores| cores.get() as u32)
    });
    let seconds = Some(time.saturating_mul(*CORES).as_secs().saturating_add(SPARE_SECONDS));
    Rlimit { current: seconds, maximum: seconds }
}

/// Gives children a large stack and no core dumps. The limits are set on rulesim itself, since
/// setting them in each child would need a `fork`, which is slow in a process with large mappings.
fn set_inherited_limits() {
    let room = [Resource::As, Resource::Data].map(|resource| getrlimit(resource).current);
    let shares = room.into_iter().flatten().map(|bytes| bytes / STACKS_IN_ADDRESS_SPACE);
    let stack = shares.fold(STACK_SIZE, u64::min);
    // A larger limit of the user's is kept, unless it is none at all: glibc then gives threads
    // small stacks, and an endless recursion fills the memory.
    set_soft_limit(Resource::Stack, stack.max(getrlimit(Resource::Stack).current.unwrap_or(0)));
    // One byte holds no dump. Unlike 0, it also stops Linux from piping one to a crash reporter.
    set_soft_limit(Resource::Core, cfg!(target_os = "linux").into());
}

/// Goes as near to `wanted` as the hard limit allows.
fn set_soft_limit(resource: Resource, wanted: u64) {
    let maximum = getrlimit(resource).maximum;
    let current = Some(wanted.min(maximum.unwrap_or(u64::MAX)));
    // Where the system refuses, children run with the limit that they would have had.
    _ = setrlimit(resource, Rlimit { current, maximum });
}

/// From now on the signals that ask a process to end only raise the flag. A hang-up that is being
/// ignored, as under `nohup`, stays so.
pub(crate) fn catch_interrupts(flag: &Arc<AtomicBool>) {
    let hang_up = (!is_ignored(SIGHUP)).then_some(SIGHUP);
    for signal in [SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up) {
        // Where no handler can be set, the signal still ends the process, only less tidily.
        _ = signal_hook::flag::register(signal, Arc::clone(flag));
    }
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid action, and with no new action the call only writes the old one.
    unsafe {
        let mut action: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut action);
        action.sa_sigaction == libc::SIG_IGN
    }
}

/// A path to the same folder that compilers can open, which here is any.
pub(crate) fn path_for_tools(folder: &Path) -> PathBuf {
    folder.into()
}
