//! The program under test: how it is started, and the folder that each run of it gets.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path};
use std::process::Command;

use tempfile::TempDir;

use super::process::{self, Finished, ResourceLimits};
use crate::diagnostic::Diagnostic;
use crate::system::files;

/// Many solutions read this file rather than standard input.
const INPUT_FILE: &str = "input.txt";

/// A command that works from any folder.
pub(crate) struct Solution {
    program: OsString,
    args: Vec<OsString>,
    /// Holds what was built, for as long as it is needed.
    _built: Option<TempDir>,
}

impl Solution {
    /// Makes each word that names a file absolute, since the command will run in another folder.
    pub fn from_command(program: &OsStr, args: &[OsString]) -> Self {
        let mut program = if has_folder(program) { absolute(program) } else { program.into() };
        let anchored = |word: &OsString| {
            let path = Path::new(word);
            // A bare word is more likely a subcommand than the folder that shares its name.
            let is_path = path.is_file() || path.is_dir() && has_folder(word);
            let is_input_file = path.strip_prefix(".").unwrap_or(path) == INPUT_FILE;
            if is_path && !is_input_file { absolute(word) } else { word.clone() }
        };
        let mut args = args.iter().map(anchored).collect();
        let copy = process::enlarge_stack(&mut program, &mut args);
        Self { program, args, _built: copy }
    }

    pub(super) fn built(program: OsString, args: Vec<OsString>, folder: TempDir) -> Self {
        Self { program, args, _built: Some(folder) }
    }

    pub(super) fn run(
        &self,
        run_folder: &RunFolder,
        input: &str,
        limits: ResourceLimits,
    ) -> Result<Finished, Diagnostic> {
        let folder = run_folder.0.path();
        let stdin =
            run_folder.prepare(input).map_err(|error| files::cannot_write(folder, &error))?;
        let mut command = Command::new(&self.program);
        command.args(&self.args).current_dir(folder).stdin(stdin);
        process::run(command, limits).map_err(|error| self.cannot_start(&error))
    }

    fn cannot_start(&self, error: &io::Error) -> Diagnostic {
        let program = self.program.to_string_lossy();
        let is_missing = error.kind() == ErrorKind::NotFound;
        let cause = if is_missing && !has_folder(&self.program) {
            "it is not on the PATH".into()
        } else {
            files::cause(error)
        };
        let exists = Path::new(&self.program).is_file();
        let help = if is_missing && exists && has_folder(&self.program) {
            "the file exists, so check the interpreter on its `#!` line, and that line's end".into()
        } else if is_missing && exists {
            format!("a program in this folder is written `./{program}`")
        } else if is_missing && program.contains(' ') {
            "after `--`, give the program and each argument as a word of its own".into()
        } else if is_missing {
            "check its spelling".into()
        } else {
            "to have a source file built, give it without `--`".into()
        };
        let message = format!("cannot start `{program}`: {cause}");
        Diagnostic::error("cannot-start", message).help(help)
    }
}

fn has_folder(word: &OsStr) -> bool {
    word == "." || word == ".." || word.to_string_lossy().contains(path::is_separator)
}

pub(super) fn absolute(path: impl AsRef<Path>) -> OsString {
    path::absolute(&path).unwrap_or_else(|_| path.as_ref().into()).into()
}

pub(super) fn temporary_folder() -> Result<TempDir, Diagnostic> {
    TempDir::with_prefix("rulesim-")
        .map_err(|error| files::cannot_write(&tempfile::env::temp_dir(), &error))
}

/// A temporary folder that is the working directory of one run of the solution after another.
pub(super) struct RunFolder(TempDir);

impl RunFolder {
    pub fn new() -> Result<Self, Diagnostic> {
        temporary_folder().map(Self)
    }

    /// Leaves the input as the only file in the folder, and opens it to be standard input. Unlike a
    /// pipe, a file never blocks its writer, and the solution can map or measure it as on a judge.
    fn prepare(&self, input: &str) -> io::Result<File> {
        for entry in fs::read_dir(self.0.path())? {
            let entry = entry?;
            if entry.file_type()?.is_dir() {
                fs::remove_dir_all(entry.path())?;
            } else {
                fs::remove_file(entry.path())?;
            }
        }
        let path = self.0.path().join(INPUT_FILE);
        fs::write(&path, input)?;
        File::open(path)
    }
}
