//! Finds the solutions among the files and folders that a user names.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;
use crate::stress::is_source;
use crate::system::files;

/// The folders that archivers and tools leave beside a user's own files.
const CLUTTER: [&str; 3] = ["__MACOSX", "__pycache__", "node_modules"];
/// A source that has none of these does not start a program, nor read an input.
const SIGNS_OF_A_PROGRAM: [&str; 7] = ["main", "Main(", "input(", "stdin", "open(", "read", "Read"];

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

/// Whether a source is no program by itself, and another of its language beside it uses its name.
fn is_helper(path: &Path, neighbours: &[PathBuf]) -> bool {
    let text_of = |path: &Path| {
        String::from_utf8_lossy(&files::read(path, MAX_SOURCE_BYTES).unwrap_or_default())
            .into_owned()
    };
    let (text, stem) = (text_of(path), path.file_stem().unwrap_or_default().to_string_lossy());
    if text.trim().is_empty() || SIGNS_OF_A_PROGRAM.iter().any(|sign| text.contains(sign)) {
        return false;
    }
    let mut others =
        neighbours.iter().filter(|it| *it != path && it.extension() == path.extension());
    let is_separator = |it: char| !it.is_alphanumeric() && it != '_';
    stem.chars().count() > 1
        && others
            .any(|other| other.is_file() && text_of(other).split(is_separator).any(|it| it == stem))
}
