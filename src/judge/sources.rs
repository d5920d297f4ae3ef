//! Finds the solutions among the files and folders that a user names.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;
use crate::stress::is_source;
use crate::system::files;

/// The folders that archivers and tools leave beside a user's own files.
const CLUTTER: [&str; 3] = ["__MACOSX", "__pycache__", "node_modules"];
/// A source that has none of these neither starts a program nor prints an answer.
const SIGNS_OF_A_PROGRAM: [&str; 7] =
    ["main(", "main (", "Main(", "print(", "stdout", "console.log", "write("];

#[derive(Default)]
pub(crate) struct Sources {
    pub solutions: Vec<PathBuf>,
    /// The other files of the folders, hidden ones aside.
    pub passed_over: Vec<PathBuf>,
}

/// A file that is named is a solution. So is each source at any depth of a folder that is named,
/// unless it is only a helper of one beside it.
pub(crate) fn find_sources(paths: &[PathBuf]) -> Result<Sources, Diagnostic> {
    let mut sources = Sources::default();
    for path in paths {
        if path.is_dir() {
            sources.search(path)?;
        } else {
            files::read(path, 0)?;
            sources.add(path.clone());
        }
    }
    Ok(sources)
}

impl Sources {
    fn add(&mut self, path: PathBuf) {
        if !self.solutions.contains(&path) {
            self.solutions.push(path);
        }
    }

    fn search(&mut self, folder: &Path) -> Result<(), Diagnostic> {
        let mut paths = files::list(folder)?;
        paths.retain(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            !name.starts_with('.') && !CLUTTER.contains(&&*name)
        });
        for path in &paths {
            // A link to a folder could lead round in a circle.
            if path.is_dir() && !path.is_symlink() {
                self.search(path)?;
            } else if path.is_file() && is_source(path) && !is_helper(path, &paths) {
                self.add(path.clone());
            } else {
                self.passed_over.push(path.clone());
            }
        }
        Ok(())
    }
}

/// Whether a solution uses a helper that lies beside it.
pub(crate) fn has_helper(solution: &Path) -> bool {
    let neighbours = files::list(&Path::new(".").join(solution).with_file_name(""));
    neighbours.unwrap_or_default().iter().any(|other| helps(other, solution))
}

fn is_helper(path: &Path, neighbours: &[PathBuf]) -> bool {
    !is_program(path) && neighbours.iter().any(|other| helps(path, other))
}

/// Whether a source is no program by itself, and another of its language uses its name.
fn helps(helper: &Path, user: &Path) -> bool {
    let stem = helper.file_stem().unwrap_or_default().to_string_lossy();
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    helper.extension() == user.extension()
        && helper.file_name() != user.file_name()
        && stem.chars().count() > 1
        && !is_program(helper)
        && text_of(user).split(is_separator).any(|word| word == stem)
}

/// An empty file is somebody's answer, and no helper.
fn is_program(path: &Path) -> bool {
    let text = text_of(path);
    text.trim().is_empty() || SIGNS_OF_A_PROGRAM.iter().any(|sign| text.contains(sign))
}

fn text_of(path: &Path) -> String {
    let bytes = path.is_file().then(|| files::read(path, MAX_SOURCE_BYTES).ok()).flatten();
    String::from_utf8_lossy(&bytes.unwrap_or_default()).into_owned()
}
