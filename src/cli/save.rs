//! Saves the files of a counterexample under one name, without replacing those of an earlier one.

use std::path::{Path, PathBuf};

use crate::diagnostic::Diagnostic;
use crate::judge::free_name;
use crate::system::files::{self, NewFiles};

/// Takes an extension and a content for each file, and gives their paths: `NAME.in` and so on, or
/// `NAME-2.in` if that is taken. A file that already has the right content counts as saved.
pub(super) fn save(
    folder: &Path,
    name: &str,
    contents: &[(&str, &str)],
) -> Result<Vec<PathBuf>, Diagnostic> {
    let paths = |stem: &str| -> Vec<PathBuf> {
        contents.iter().map(|(extension, _)| folder.join(format!("{stem}.{extension}"))).collect()
    };
    let is_absent = |path: &Path| !files::is_taken(path);
    let is_free = |(path, (_, content)): (&PathBuf, &(&str, &str))| {
        is_absent(path)
            || path.is_file()
                && files::read(path, content.len()).is_ok_and(|old| old == content.as_bytes())
    };
    let paths = paths(&free_name(name, |stem| paths(stem).iter().zip(contents).all(is_free)));
    let mut new_files = NewFiles::default();
    for (path, (_, content)) in paths.iter().zip(contents) {
        if is_absent(path) {
            new_files.create(path, content.as_bytes())?;
        }
    }
    new_files.keep();
    Ok(paths)
}
