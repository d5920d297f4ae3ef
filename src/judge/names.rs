//! Names for tests and solutions that every file system and contest system takes.

use std::iter;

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
