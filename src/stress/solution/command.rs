//! A solution that is given as a command.

use std::ffi::{OsStr, OsString};
use std::io::{self, ErrorKind};
use std::path::{self, Path};

use super::folder::INPUT_FILE;
use super::{Launch, Solution, absolute};
use crate::diagnostic::Diagnostic;
use crate::stress::process;
use crate::system::files;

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
        let _built = process::enlarge_stack(&mut program, &mut args);
        Self::new(Launch { program, args, _built, ..Launch::default() })
    }
}

impl Launch {
    pub(super) fn cannot_start(&self, error: &io::Error) -> Diagnostic {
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
