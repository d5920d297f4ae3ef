//! How a solution is started, and what is known of it before it has run.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use crate::diagnostic::Diagnostic;
use crate::system::files;

#[derive(Default)]
pub(in crate::stress) struct Launch {
    /// The program and its arguments, which work from any folder.
    pub command: Vec<OsString>,
    pub env: Vec<(OsString, OsString)>,
    /// The files that its source names.
    pub named_files: Vec<String>,
    /// Describes a file that it seems to open and that cannot be served, to explain why it reads no
    /// input if that comes about.
    pub unserved: Option<String>,
    /// Where the user's own files may be, nearest first.
    pub user_folders: Vec<PathBuf>,
    /// The name of each private copy of a source, and the name that the user knows it by.
    pub aliases: Vec<(String, String)>,
    /// What the user should know of how it was built.
    pub notes: Vec<String>,
    /// The path of its source as the user wrote it, and the text.
    pub source: Option<(String, String)>,
    /// Hold what was built, for as long as it is needed.
    pub folders: Vec<TempDir>,
}

impl Launch {
    pub(super) fn to_command(&self) -> Command {
        let mut command = Command::new(&self.command[0]);
        command.args(&self.command[1..]).envs(self.env.iter().cloned());
        command
    }

    pub(super) fn cannot_start(&self, error: &io::Error) -> Diagnostic {
        let program = self.command[0].to_string_lossy();
        let is_missing = error.kind() == ErrorKind::NotFound;
        let cause = if is_missing && !has_folder(&self.command[0]) {
            "it is not on the PATH".into()
        } else {
            files::cause(error)
        };
        let exists = Path::new(&self.command[0]).is_file();
        let help = if is_missing && exists && has_folder(&self.command[0]) {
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

pub(in crate::stress) fn has_folder(word: &OsStr) -> bool {
    word == "." || word == ".." || word.to_string_lossy().contains(path::is_separator)
}

/// Puts the user's names for the sources in place of those of their copies.
pub(in crate::stress) fn unalias(text: String, aliases: &[(String, String)]) -> String {
    aliases.iter().fold(text, |text, (copy, original)| text.replace(copy, original))
}
