//! A solution that runs as a process.
//!
//! Each run gets a `folder` with the input in it, under every name that is `served`. Those names
//! come from the source, from a launcher that sees what the program opens, and from its
//! `complaints`.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::fs::File;
use std::io::Seek;
use std::path::{self, Path};
use std::sync::{Mutex, MutexGuard, PoisonError};

use tempfile::TempDir;

use super::folder::{Layout, RunFolder};
use super::launch::{Launch, unalias};
use super::served::{self, ServedFiles};
use super::{complaints, names};
use crate::diagnostic::Diagnostic;
use crate::report::Document;
use crate::stress::execution::{Finished, ResourceLimits, Termination};
use crate::stress::exit::Exit;
use crate::stress::process;
use crate::system::files;
use crate::trace::history::Detail;

/// A program that many threads may run at once.
pub(crate) struct Solution {
    launch: Launch,
    learned: Mutex<Learned>,
}

/// What the runs so far have shown.
#[derive(Default)]
struct Learned {
    served: ServedFiles,
    notes: BTreeSet<String>,
    has_read_input: bool,
}

impl Solution {
    pub(in crate::stress) fn new(launch: Launch) -> Self {
        let mut learned = Learned::default();
        // Room is left for the names that runs will show.
        for name in launch.named_files.iter().take(served::MOST_FILES * 3 / 4) {
            learned.served.add(name, &launch.user_folders);
        }
        Self { launch, learned: Mutex::new(learned) }
    }

    /// Runs it on an input. A run that shows that it looks for its input in a new place does not
    /// count, and is repeated with the input there.
    pub(in crate::stress) async fn run(
        &self,
        run_folder: &RunFolder,
        input: &str,
        limits: ResourceLimits,
        watch: Option<Detail>,
    ) -> Result<Finished, Diagnostic> {
        loop {
            let served = self.learned().served.clone();
            let layout = run_folder.prepare(input, &served)?;
            let mut finished = self.run_in(&layout, &served, limits, watch)?;
            if finished.termination == Termination::Interrupted {
                return Ok(finished);
            }
            let opened = layout.opened();
            let mut learned = self.learned();
            for name in opened {
                learned.served.add(&name, &self.launch.user_folders);
            }
            // After a crash it may not have come to its input yet, and what it said will tell.
            let crashed =
                matches!(finished.termination, Termination::Exited(it) if it != Exit::SUCCESS);
            if learned.served == served && !finished.read_input && !crashed {
                learned.served.replace_more();
            }
            // Another thread may have been the one to learn something.
            if learned.served == served {
                learned.has_read_input |= finished.read_input;
                drop(learned);
                self.note_files(&layout, &mut finished, limits);
                return Ok(finished);
            }
        }
    }

    fn run_in(
        &self,
        layout: &Layout,
        served: &ServedFiles,
        limits: ResourceLimits,
        watch: Option<Detail>,
    ) -> Result<Finished, Diagnostic> {
        let unreadable = |error| files::cannot_read(&layout.input, &error);
        // Unlike a pipe, a file never blocks its writer, and the solution can map or measure it as
        // on a judge. The two handles share one offset, which shows whether it was read.
        let mut stdin = File::open(&layout.input).map_err(unreadable)?;
        let mut command = self.launch.to_command();
        command.args(served.as_argument.then_some(&layout.input)).envs(layout.launcher_env());
        command.envs(watch.into_iter().flat_map(|detail| layout.watcher_env(detail)));
        command.current_dir(&layout.working).stdin(stdin.try_clone().map_err(unreadable)?);
        let mut finished =
            process::run(command, limits).map_err(|error| self.launch.cannot_start(&error))?;
        finished.read_stdin = stdin.stream_position().map_err(unreadable)? > 0;
        finished.read_input = finished.read_stdin || layout.input_was_read();
        finished.variables = watch.map(|_| layout.watcher_report()).unwrap_or_default();
        let errors = String::from_utf8_lossy(&finished.errors);
        let errors = errors.replace(&layout.working.join("").display().to_string(), "");
        finished.errors = unalias(errors, &self.launch.aliases).into();
        Ok(finished)
    }

    /// Notes which files the run used, and takes its output from one if it printed nothing.
    fn note_files(&self, layout: &Layout, finished: &mut Finished, limits: ResourceLimits) {
        let mut notes = Vec::new();
        if !finished.read_stdin {
            notes.extend(layout.inputs_read().map(names::original).map(|name| {
                format!(
                    "the solution opens `{name}`, so it got each input there. A judge has no \
                     such file."
                )
            }));
        }
        if finished.output.trim_ascii().is_empty()
            && let Some((name, output)) = layout.written_output(limits.output)
        {
            notes.push(format!(
                "the solution writes to `{name}`, so that was taken as its output. A judge reads \
                 no such file."
            ));
            if output.len() > limits.output {
                finished.termination = Termination::TooMuchOutput;
            }
            finished.output = output;
        }
        self.learned().notes.extend(notes);
    }

    fn learned(&self) -> MutexGuard<'_, Learned> {
        self.learned.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Given all that a failed run said, serves the input from now on where that run looked for it
    /// in vain. Returns whether anything has changed, so that another try is worth while.
    pub(crate) fn serve_missing_file(&self, said: &str) -> bool {
        let Learned { served, has_read_input, .. } = &mut *self.learned();
        let mut names = complaints::missing_files(said).filter(|name| names::depth(name).is_some());
        names.any(|name| served.add(&name, &self.launch.user_folders))
            || !*has_read_input && served.replace_more()
    }

    /// Whether the path of the input is also given as the last argument.
    pub(crate) fn pass_input_as_argument(&self, on: bool) {
        self.learned().served.pass_as_argument(on);
    }

    /// The problem of set-up, if any, that shows in what a failed run said.
    pub(crate) fn missing(&self, said: &str) -> Option<Diagnostic> {
        let unserved = self.launch.unserved.as_ref().filter(|_| !self.learned().has_read_input);
        complaints::set_up_problem(said).or_else(|| unserved.map(|it| complaints::unservable(it)))
    }

    /// Tells a JVM the limit, since it would otherwise grow its heap rather than collect garbage. This
    /// gives the limit for the whole process, in which the JVM's own needs are free.
    pub(crate) fn limit_memory(&mut self, bytes: usize) -> usize {
        const JVM_BYTES: usize = 128 << 20;
        const LEAST_HEAP_KIB: usize = 8 << 10;
        let command = &mut self.launch.command;
        let Some(at) = command.iter().position(|word| word == process::JAVA_STACK_FLAG) else {
            return bytes;
        };
        command.insert(at, format!("-Xmx{}k", (bytes >> 10).max(LEAST_HEAP_KIB)).into());
        bytes.saturating_add(JVM_BYTES)
    }

    /// There is none for a program that is already built.
    pub(crate) fn source(&self) -> Option<Document<'_>> {
        self.launch.source.as_ref().map(|(name, text)| Document { name, text })
    }

    /// What the user should be told once about how it was built and run.
    pub(crate) fn notes(&self) -> Vec<String> {
        self.launch.notes.iter().chain(&self.learned().notes).cloned().collect()
    }
}

pub(in crate::stress) fn absolute(path: impl AsRef<Path>) -> OsString {
    path::absolute(&path).unwrap_or_else(|_| path.as_ref().into()).into()
}

pub(in crate::stress) fn temporary_folder() -> Result<TempDir, Diagnostic> {
    TempDir::with_prefix("rulesim-")
        .map_err(|error| files::cannot_write(&tempfile::env::temp_dir(), &error))
}
