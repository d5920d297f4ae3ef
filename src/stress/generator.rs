//! Takes inputs from a command of the user's.

use std::process::{Command, Stdio};

use super::execution::{ResourceLimits, StderrPolicy, Termination};
use super::exit::Exit;
use super::process;
use crate::diagnostic::Diagnostic;
use crate::limits::{DEFAULT_MEMORY, DEFAULT_TIMEOUT, MAX_INPUT_BYTES};
use crate::{report, text};

const LIMITS: ResourceLimits = ResourceLimits {
    time: DEFAULT_TIMEOUT,
    memory: DEFAULT_MEMORY,
    output: MAX_INPUT_BYTES,
    errors: StderrPolicy::KeepEnd,
    measures_memory: false,
};

pub(super) fn generate(line: &str) -> Result<String, Diagnostic> {
    let failed =
        |how: &str| Diagnostic::error("generator-failed", format!("the generator `{line}` {how}"));
    let mut command = shell(line);
    command.stdin(Stdio::null());
    let finished =
        process::run(command, LIMITS).map_err(|error| failed(&format!("cannot start: {error}")))?;
    let failure = match finished.termination {
        Termination::Exited(Exit::SUCCESS) => return text::decode(finished.output),
        Termination::Exited(exit) => failed(&exit.to_string()),
        Termination::TimedOut => failed(&format!("did not end in {} s", LIMITS.time.as_secs())),
        Termination::OutOfMemory => failed(&format!("used more than {} MiB", LIMITS.memory >> 20)),
        Termination::TooMuchOutput => {
            failed(&format!("printed more than {} MiB", LIMITS.output >> 20))
        }
        Termination::Runaway => failed("left a process behind that holds its output open"),
        Termination::Interrupted => failed("was interrupted"),
    };
    let said = report::quoted(&String::from_utf8_lossy(&finished.errors));
    Err(failure.help(format!("on standard error it printed:\n{}", said.trim_end())))
}

#[cfg(not(windows))]
fn shell(line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", line]);
    command
}

#[cfg(windows)]
fn shell(line: &str) -> Command {
    use std::os::windows::process::CommandExt;
    // `cmd` has its own rules of quoting: with /S it takes all between the outer quotes as it is.
    let mut command = Command::new("cmd");
    command.args(["/D", "/S", "/C"]).raw_arg(format!("\"{line}\""));
    command
}
