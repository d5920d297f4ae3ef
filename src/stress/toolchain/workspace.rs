//! The temporary folder in which a solution is built, so that nothing is written beside its source.

use std::env::{self, consts::EXE_SUFFIX};
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::tool::Installed;
use super::{paths, templates};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_INPUT_BYTES;
use crate::stress::solution::{Launch, Solution, absolute, temporary_folder};
use crate::system::files;
use crate::system::native::path_for_tools;
use crate::text;

/// How many folders, from the source's own upwards, may be part of its project.
const PROJECT_DEPTH: usize = 10;
/// Each guess at a name costs a file in every run.
const MOST_GUESSES: usize = 10;

/// A program and its arguments, or what keeps a source from becoming one.
pub(super) type Built = Result<Vec<OsString>, Diagnostic>;

pub(super) struct Source {
    pub path: PathBuf,
    pub text: String,
    /// Whether the file is in UTF-8, and so needed no decoding.
    pub is_utf8: bool,
}

impl Source {
    pub fn read(path: &Path) -> Result<Self, Diagnostic> {
        let bytes = files::read(path, MAX_INPUT_BYTES)?;
        // Damage is nearly always in a comment, so the compiler is left to judge it.
        let text =
            text::decode(bytes.clone()).unwrap_or_else(|_| String::from_utf8_lossy(&bytes).into());
        Ok(Self { path: path.into(), text, is_utf8: str::from_utf8(&bytes).is_ok() })
    }

    /// The absolute path of its folder.
    pub fn folder(&self) -> PathBuf {
        folder_of(&self.path)
    }

    pub fn file_name(&self) -> String {
        self.path.file_name().unwrap_or_default().to_string_lossy().into()
    }

    /// The sources in a folder that have this one's extension, apart from this one.
    pub fn others_in(&self, folder: &Path) -> Vec<Self> {
        let own = self.folder().join(self.file_name());
        let paths = files::list(folder).unwrap_or_default().into_iter();
        let others = paths.filter(|it| it.extension() == own.extension() && *it != own);
        others.filter(|path| path.is_file()).filter_map(|path| Self::read(&path).ok()).collect()
    }
}

pub(super) struct Workspace {
    /// The solution's source, as the user wrote its path.
    pub source: PathBuf,
    pub launch: Launch,
    folder: TempDir,
}

impl Workspace {
    pub fn new(source: &Path) -> Result<Self, Diagnostic> {
        let launch = Launch { user_folders: user_folders(source), ..Launch::default() };
        Ok(Self { source: source.into(), launch, folder: temporary_folder()? })
    }

    pub fn path(&self, name: &str) -> PathBuf {
        path_for_tools(self.folder.path()).join(name)
    }

    pub fn executable(&self) -> PathBuf {
        self.path(&format!("solution{EXE_SUFFIX}"))
    }

    pub fn write(&self, name: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.path(name);
        files::replace(&path, text.as_bytes()).map(|()| path)
    }

    /// Writes a text that stands in for a source, and is called by that source's path in messages.
    pub fn stand_in(&mut self, of: &Source, name: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let path = self.write(name, text)?;
        self.launch.aliases.push((path.display().to_string(), of.path.display().to_string()));
        Ok(path)
    }

    /// Like [`Self::stand_in`], and has the input served at the paths that the text names.
    pub fn copy(&mut self, of: &Source, name: &str, text: &str) -> Result<PathBuf, Diagnostic> {
        let text = self.serve_paths(text);
        self.stand_in(of, name, &text)
    }

    /// Has the input served at the paths that a text names, and gives the text that opens those.
    pub fn serve_paths(&mut self, text: &str) -> String {
        let (text, named) = paths::relocate(text);
        self.launch.named_files.extend(named);
        if let Some(guesses) = templates::guesses(&text, Path::new(&absolute(&self.source))) {
            self.launch.named_files.extend(guesses.into_iter().take(MOST_GUESSES));
            self.launch.unserved.get_or_insert("a file whose name it computes".into());
        }
        text
    }

    pub fn run(&self, tool: &Installed, args: &[OsString]) -> Result<String, Diagnostic> {
        tool.run(args, &self.source, &self.launch.aliases)
    }

    /// Compiles a source alone, as a judge does, and if that fails with the helpers that it may need.
    pub fn compile_alone_first<T>(
        &mut self,
        compile: impl Fn(&mut Self, &[Source]) -> Result<T, Diagnostic>,
        find_helpers: impl FnOnce(&Self) -> Vec<Source>,
    ) -> Result<T, Diagnostic> {
        compile(self, &[]).or_else(|error| {
            let helpers = find_helpers(self);
            if helpers.is_empty() { Err(error) } else { compile(self, &helpers) }
        })
    }

    pub fn into_solution(mut self, command: Vec<OsString>) -> Solution {
        self.launch.folders.push(self.folder);
        Solution::new(Launch { command, ..self.launch })
    }
}

fn folder_of(file: &Path) -> PathBuf {
    let folder = PathBuf::from(absolute(file)).with_file_name("");
    // The folders above one whose path has `..` in it cannot be read off that path.
    folder.canonicalize().ok().filter(|_| cfg!(unix)).unwrap_or(folder)
}

/// The source's folder and those above it, up to the root of its repository, and then the current
/// one. A folder that is shared by many projects, as the home folder is, ends the climb.
fn user_folders(source: &Path) -> Vec<PathBuf> {
    let shared = [env::home_dir(), Some(env::temp_dir())].map(|it| it?.canonicalize().ok());
    let is_shared = |it: &Path| it.parent().is_none() || shared.contains(&it.canonicalize().ok());
    let mut folders = Vec::new();
    for folder in folder_of(source).ancestors().take(PROJECT_DEPTH) {
        if !folders.is_empty() && is_shared(folder) {
            break;
        }
        folders.push(folder.to_owned());
        if files::is_taken(&folder.join(".git")) {
            break;
        }
    }
    folders.extend(env::current_dir().ok().filter(|current| !folders.contains(current)));
    folders
}
