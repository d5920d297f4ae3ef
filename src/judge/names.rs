//! Names for the files of tests and solutions.

use std::iter;
use std::path::Path;

/// What to call a solution: by its file, and by its folder too if another's file has that name, as
/// when each student hands in a `main.py`.
pub(crate) fn short_name<'p>(path: &Path, all: impl Iterator<Item = &'p Path>) -> String {
    let stem = path.file_stem().unwrap_or_default();
    let mut others = all.filter(|other| other.parent() != path.parent());
    let folder = path.parent().and_then(Path::file_name);
    match folder.filter(|_| others.any(|other| other.file_stem() == Some(stem))) {
        Some(folder) => format!("{}-{}", folder.display(), stem.display()),
        None => stem.to_string_lossy().into(),
    }
}

/// The ASCII words of a name, joined by `-`, or else `fallback`.
pub(crate) fn portable_name(name: &str, fallback: &str) -> String {
    const LONGEST: usize = 60;
    let words = name.split(|it: char| !it.is_ascii_alphanumeric() && it != '_');
    let mut name = words.filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    name.truncate(LONGEST);
    if name.is_empty() { fallback.into() } else { name }
}

/// The first of `NAME`, `NAME-2`, `NAME-3` and so on that is free.
pub(crate) fn free_name(name: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    let mut names =
        iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}-{number}")));
    names.find(|name| is_free(name)).expect("only so many names are taken")
}
