//! Standard output, which holds results alone, and standard error, which holds all the rest.
//!
//! anstream decides whether a stream gets colour, and text is painted only if it does. The text is
//! then written with `AutoStream::always`, which makes a Windows console show the colours but never
//! strips anything, so that an answer arrives byte for byte.

use std::io::{self, Write};
use std::path::Path;

use anstream::stream::RawStream;
use anstream::{AutoStream, ColorChoice};

use super::Outcome;
use crate::diagnostic::Diagnostic;
use crate::report::{self, Colors, Documents};
use crate::system::files;

/// Past this many, more diagnostics would only push the first ones off the screen.
const MOST_SHOWN: usize = 50;

/// A reader that has closed the pipe wants no more output. The command still does the rest of its
/// work, so that its files and its exit code do not depend on who is reading.
pub(super) fn print(result: impl AsRef<[u8]>) -> Outcome {
    let mut stdout = AutoStream::always(io::stdout().lock());
    let written = stdout.write_all(result.as_ref()).and_then(|()| stdout.flush());
    files::ignore_closed_pipe(written)
        .map_err(|error| files::cannot_write(Path::new("standard output"), &error).into())
}

/// Writes a line to standard error. If that is closed, there is nobody left to tell.
pub(super) fn note(line: &str) {
    _ = AutoStream::always(io::stderr()).write_all(format!("{line}\n").as_bytes());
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

fn colors(stream: &impl RawStream) -> Colors {
    if AutoStream::choice(stream) == ColorChoice::Never { Colors::Off } else { Colors::On }
}
