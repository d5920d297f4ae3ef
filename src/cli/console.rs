//! Standard output, which holds results alone, and standard error, which holds all the rest.

use std::env;
use std::io::{self, IsTerminal, Write};
use std::path::Path;

use super::Outcome;
use crate::diagnostic::Diagnostic;
use crate::report::{self, Colors, Documents};
use crate::system::files;

/// Past this many, more diagnostics would only push the first ones off the screen.
const MOST_SHOWN: usize = 50;

/// A reader that has closed the pipe wants no more output. The command still does the rest of its
/// work, so that its files and its exit code do not depend on who is reading.
pub(super) fn print(result: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = io::stdout().lock();
    let written = stdout.write_all(result.as_ref()).and_then(|()| stdout.flush());
    files::ignore_closed_pipe(written)
        .map_err(|error| files::cannot_write(Path::new("standard output"), &error).into())
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub(super) fn note(line: &str) {
    _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

pub(super) fn report(diagnostics: &[Diagnostic], documents: Documents) {
    if diagnostics.is_empty() {
        return;
    }
    let colors = error_colors();
    let render = |diagnostic| report::text(diagnostic, documents, colors);
    let mut reports: Vec<_> = diagnostics.iter().take(MOST_SHOWN).map(render).collect();
    if diagnostics.len() > MOST_SHOWN {
        reports.push(format!("… and {} more", diagnostics.len() - MOST_SHOWN));
    }
    note(reports.join("\n").trim_end());
}

pub(super) fn output_colors() -> Colors {
    colors(&io::stdout())
}

pub(super) fn error_colors() -> Colors {
    colors(&io::stderr())
}

fn colors(stream: &impl IsTerminal) -> Colors {
    let refused = env::var_os("NO_COLOR").is_some_and(|value| !value.is_empty());
    // An old Windows console prints colour codes as they are; the newer terminals name themselves.
    let capable = match env::var_os("TERM") {
        Some(terminal) => terminal != "dumb",
        None => env::var_os("WT_SESSION").is_some() || env::var_os("TERM_PROGRAM").is_some(),
    };
    if capable && !refused && stream.is_terminal() { Colors::On } else { Colors::Off }
}
