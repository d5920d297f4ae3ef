//! Job objects, thread times, Ctrl-C and short names.

use std::ffi::OsString;
use std::os::windows::ffi::{OsStrExt, OsStringExt};
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use std::{io, ptr};

use windows_sys::Wdk::System::SystemInformation::{
    NtQuerySystemInformation, SystemProcessInformation,
};
use windows_sys::Win32::Foundation::{FILETIME, HANDLE, NTSTATUS, STATUS_INFO_LENGTH_MISMATCH};
use windows_sys::Win32::Storage::FileSystem::GetShortPathNameW;
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION,
    JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE, JOBOBJECT_BASIC_ACCOUNTING_INFORMATION,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation,
    JobObjectBasicProcessIdList, JobObjectExtendedLimitInformation, QueryInformationJobObject,
    SetInformationJobObject, TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetCurrentProcess, GetCurrentThreadId,
    GetThreadTimes, OpenThread, THREAD_QUERY_LIMITED_INFORMATION,
};
use windows_sys::Win32::System::WindowsProgramming::{
    SYSTEM_PROCESS_INFORMATION, SYSTEM_THREAD_INFORMATION,
};

use super::Usage;

// The standard library keeps a child's first thread to itself, so `ResumeThread` is of no use.
windows_link::link!("ntdll.dll" "system" fn NtResumeProcess(process: HANDLE) -> NTSTATUS);

/// No more processes of one job than this are looked at.
const MAX_PROCESSES: usize = 256;
/// The states of a thread: ready, running, standby, transition and deferred ready.
const RUNNABLE_STATES: [u32; 5] = [1, 2, 3, 6, 7];

/// A process and all that it starts. They are a job, and a group that Ctrl-C does not reach.
pub(crate) struct ProcessTree {
    pub root: Child,
    job: Job,
}

impl ProcessTree {
    /// A job ends with rulesim, so the system need not be told the time limit.
    pub fn spawn(command: &mut Command, _time: Duration) -> io::Result<Self> {
        // Children are born into rulesim's own job, so none outlives it even if rulesim is killed
        // before the child has its own. They also inherit the mode that shows no error dialogs.
        static OWN_JOB: LazyLock<io::Result<Job>> = LazyLock::new(|| {
            // SAFETY: neither call takes a pointer.
            unsafe {
                SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
                Job::holding(GetCurrentProcess())
            }
        });
        LazyLock::force(&OWN_JOB);
        // It is suspended until it is in the job, so that it can start nothing outside.
        let mut root =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        let job = Job::holding(root.as_raw_handle()).inspect_err(|_| _ = root.kill())?;
        // SAFETY: the handle is open for as long as `root` lives.
        succeeded(unsafe { NtResumeProcess(root.as_raw_handle()) } >= 0)?;
        Ok(Self { root, job })
    }

    pub fn usage(&self) -> Usage {
        let members = self.job.members();
        let mut usage = Usage::default();
        for_each_process(|process, is_runnable| {
            if members.contains(&process.UniqueProcessId.addr()) {
                let (time, memory) = (time_of(process), process.PeakWorkingSetSize);
                usage.include(Usage { time, memory, is_runnable });
            }
        });
        // The job's own account also has the processes that have ended. Wine keeps none.
        usage.time = usage.time.max(self.job.time());
        usage
    }

    /// How the root ended, if it has. The time is that of the whole job.
    pub fn try_wait(&mut self) -> io::Result<Option<(ExitStatus, Usage)>> {
        Ok(self.root.try_wait()?.map(|status| {
            let mut counters = PROCESS_MEMORY_COUNTERS::default();
            let size = size_of_val(&counters) as u32;
            // SAFETY: the handle is open, and the call writes at most `size` bytes.
            unsafe { K32GetProcessMemoryInfo(self.root.as_raw_handle(), &mut counters, size) };
            let (time, memory) = (self.job.time(), counters.PeakWorkingSetSize);
            (status, Usage { time, memory, is_runnable: false })
        }))
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.job.0.as_raw_handle(), 1) };
    }
}

/// Its processes are killed when the handle is closed, as it is however rulesim ends.
struct Job(OwnedHandle);

impl Job {
    fn holding(process: HANDLE) -> io::Result<Self> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags =
            JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION;
        let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&limits) as u32);
        // SAFETY: the new handle has no other owner, and `limits` is of the class and size given.
        unsafe {
            let job = HandleOrNull::from_raw_handle(CreateJobObjectW(ptr::null(), ptr::null()));
            let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
            let handle = job.as_raw_handle();
            succeeded(
                SetInformationJobObject(handle, class, (&raw const limits).cast(), size) != 0,
            )?;
            succeeded(AssignProcessToJobObject(handle, process) != 0)?;
            Ok(Self(job))
        }
    }

    fn time(&self) -> Duration {
        let mut used = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: this is the type of the class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut used) };
        duration((used.TotalUserTime + used.TotalKernelTime) as u64)
    }

    fn members(&self) -> Vec<usize> {
        /// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for more than one.
        #[repr(C)]
        struct List {
            assigned: u32,
            listed: u32,
            ids: [usize; MAX_PROCESSES],
        }
        let mut list = List { assigned: 0, listed: 0, ids: [0; _] };
        // SAFETY: this has the layout of the class.
        unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        list.ids.into_iter().take(list.listed as usize).collect()
    }

    /// # Safety
    /// `T` must have the layout that `class` stands for.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) {
        let (job, answer) = (self.0.as_raw_handle(), ptr::from_mut(answer).cast());
        // SAFETY: the handle is open, and the call writes no more than the size of `T`.
        unsafe {
            QueryInformationJobObject(job, class, answer, size_of::<T>() as u32, ptr::null_mut())
        };
    }
}

/// Goes through every process of the system, and says whether any of its threads is runnable. Only
/// this list has the states of threads.
fn for_each_process(mut visit: impl FnMut(&SYSTEM_PROCESS_INFORMATION, bool)) {
    const FIRST_SIZE: usize = 512 << 10;
    // The system wants the list to start on a word.
    let mut list = vec![0_u64; FIRST_SIZE / size_of::<u64>()];
    loop {
        let (size, start) = (size_of_val(&list[..]) as u32, list.as_mut_ptr().cast());
        // SAFETY: the call writes at most `size` bytes.
        match unsafe { NtQuerySystemInformation(SystemProcessInformation, start, size, &mut 0) } {
            STATUS_INFO_LENGTH_MISMATCH => list = vec![0; 2 * list.len()],
            0.. => break,
            _ => return,
        }
    }
    let mut record = list.as_ptr().cast::<SYSTEM_PROCESS_INFORMATION>();
    loop {
        // SAFETY: the system has filled `list` with a chain of records, each followed by those of
        // its threads. The last has an offset of 0.
        unsafe {
            let process = record.read_unaligned();
            let threads = record.add(1).cast::<SYSTEM_THREAD_INFORMATION>();
            let mut states = (0..process.NumberOfThreads as usize)
                .map(|index| threads.add(index).read_unaligned().ThreadState);
            visit(&process, states.any(|state| RUNNABLE_STATES.contains(&state)));
            match process.NextEntryOffset {
                0 => return,
                offset => record = record.byte_add(offset as usize),
            }
        }
    }
}

/// The user time and the kernel time are the last two words of the record's unnamed part.
fn time_of(process: &SYSTEM_PROCESS_INFORMATION) -> Duration {
    let (words, _) = process.Reserved1.as_chunks();
    duration(words.iter().rev().take(2).map(|&word| u64::from_le_bytes(word)).sum())
}

/// The CPU time of one thread, which any other may read while that one lives.
pub(crate) struct ThreadClock(OwnedHandle);

impl ThreadClock {
    pub fn of_this_thread() -> Self {
        // SAFETY: the new handle has no other owner.
        let thread = unsafe {
            let thread = OpenThread(THREAD_QUERY_LIMITED_INFORMATION, 0, GetCurrentThreadId());
            HandleOrNull::from_raw_handle(thread)
        };
        Self(thread.try_into().expect("a thread may ask about itself"))
    }

    pub fn read(&self) -> Duration {
        let [mut start, mut end, mut kernel, mut user] = [FILETIME::default(); 4];
        let thread = self.0.as_raw_handle();
        // SAFETY: the handle is open, and the pointers are to the type that the call writes.
        unsafe { GetThreadTimes(thread, &mut start, &mut end, &mut kernel, &mut user) };
        let ticks =
            |time: FILETIME| u64::from(time.dwHighDateTime) << 32 | u64::from(time.dwLowDateTime);
        duration(ticks(kernel) + ticks(user))
    }
}

fn duration(ticks: u64) -> Duration {
    const TICK_NANOSECONDS: u64 = 100;
    Duration::from_nanos(ticks * TICK_NANOSECONDS)
}

fn succeeded(is_success: bool) -> io::Result<()> {
    if is_success { Ok(()) } else { Err(io::Error::last_os_error()) }
}

/// A path to the same folder that compilers can open. Many read their arguments in the system's code
/// page, which may have no Korean, so a path that is not ASCII is spelt with its short names, such
/// as `ABCD~1`. A disk that keeps none leaves it as it is.
pub(crate) fn path_for_tools(folder: &Path) -> PathBuf {
    const LONGEST_PATH: usize = 32_767;
    if folder.as_os_str().is_ascii() {
        return folder.into();
    }
    let long: Vec<_> = folder.as_os_str().encode_wide().chain([0]).collect();
    let mut short = vec![0; LONGEST_PATH];
    // SAFETY: `long` ends in a NUL, and the call writes no more than the length that it is given.
    let length =
        unsafe { GetShortPathNameW(long.as_ptr(), short.as_mut_ptr(), LONGEST_PATH as u32) };
    match length as usize {
        length @ 1..LONGEST_PATH => OsString::from_wide(&short[..length]).into(),
        _ => folder.into(),
    }
}

/// From now on Ctrl-C and Ctrl-Break only raise the flag.
pub(crate) fn catch_interrupts(flag: &Arc<AtomicBool>) {
    let flag = Arc::clone(flag);
    // Where no handler can be set, Ctrl-C still ends the process, only less tidily.
    _ = ctrlc::set_handler(move || flag.store(true, Ordering::Relaxed));
}
