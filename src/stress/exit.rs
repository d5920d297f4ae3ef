//! Says what the exit status of a process means.

use std::fmt;

/// Windows ends a process that faults with an `NTSTATUS` as its exit code.
const STACK_OVERFLOW: u32 = 0xC000_00FD;
const CONTROL_C_EXIT: u32 = 0xC000_013A;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Exit {
    Code(i32),
    #[cfg(unix)]
    Signal(i32),
}

impl Exit {
    pub const SUCCESS: Self = Self::Code(0);

    /// Whether the console ended the process. Ctrl-Break reaches every process of a console, whatever
    /// its group, and may end one before rulesim hears of it.
    pub(super) fn is_console_interrupt(self) -> bool {
        self == Self::Code(CONTROL_C_EXIT.cast_signed())
    }
}

impl From<std::process::ExitStatus> for Exit {
    fn from(status: std::process::ExitStatus) -> Self {
        #[cfg(unix)]
        if let Some(signal) = std::os::unix::process::ExitStatusExt::signal(&status) {
            return Self::Signal(signal);
        }
        Self::Code(status.code().expect("a process ends with a code, or else by a signal"))
    }
}

/// The rest of a sentence whose subject is the process.
impl fmt::Display for Exit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (what, meaning) = match *self {
            #[cfg(unix)]
            Self::Signal(signal) => (format!("died of signal {signal}"), meaning_of_signal(signal)),
            // A fault has the top bit set, and is known by its hexadecimal.
            Self::Code(code @ ..0) => {
                (format!("exited with code {code:#X}"), meaning_of_fault(code.cast_unsigned()))
            }
            Self::Code(code) => (format!("exited with code {code}"), None),
        };
        f.write_str(&what)?;
        meaning.map_or(Ok(()), |meaning| write!(f, " ({meaning})"))
    }
}

#[cfg(unix)]
fn meaning_of_signal(signal: i32) -> Option<&'static str> {
    Some(match signal {
        libc::SIGILL | libc::SIGTRAP => "an illegal instruction",
        libc::SIGABRT => "an abort, as from a failed assertion or an uncaught exception",
        libc::SIGBUS => "a bus error: a bad index or pointer",
        libc::SIGFPE => "an arithmetic error, such as a division by zero",
        libc::SIGKILL => "killed from outside, perhaps for want of memory",
        libc::SIGSEGV => "a segmentation fault: a bad index or pointer, or too deep a recursion",
        _ => return None,
    })
}

fn meaning_of_fault(code: u32) -> Option<&'static str> {
    Some(match code {
        0x8000_0003 => "a breakpoint, as from a failed check in a debug build",
        0xC000_0005 => "an access violation: a bad index or pointer",
        0xC000_0017 => "no memory was left",
        0xC000_001D | 0xC000_0096 => "an illegal instruction",
        0xC000_007B | 0xC000_0139 => "a DLL on the PATH is not the one that it was built for",
        0xC000_0094 => "a division by zero",
        0xC000_0095 => "a division that overflows",
        STACK_OVERFLOW => {
            "a stack overflow: if the recursion does end, link with `-Wl,--stack,268435456` \
             for MinGW or `/STACK:268435456` for MSVC"
        }
        0xC000_0135 => "a DLL that it needs is not on the PATH",
        0xC000_0374 => "a corrupted heap: a write out of bounds, or a double free",
        0xC000_0409 => "an abort, as from a failed assertion, or a write past a local array",
        0xE043_4352 | 0xE06D_7363 => "an uncaught exception",
        _ => return None,
    })
}
