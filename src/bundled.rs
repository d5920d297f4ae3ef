//! The puzzles and golden files that are built into the program.

static ARCHIVE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/bundled.bin"));

/// For each file: where its path starts, where its content starts, and where that ends. These are
/// offsets rather than slices because the loader would relocate every pointer at start-up.
static INDEX: &[[usize; 3]] = &include!(concat!(env!("OUT_DIR"), "/bundled_index.rs"));

/// A file's name within its folder, and its content.
pub(crate) type File = (&'static str, &'static [u8]);

/// Each puzzle's name and source, in the order of their names.
pub(crate) fn puzzles() -> impl Iterator<Item = File> {
    files_in("rules/".into()).filter_map(|(name, text)| Some((name.strip_suffix(".rules")?, text)))
}

pub(crate) fn puzzle(name: &str) -> Option<File> {
    puzzles().find(|&(candidate, _)| candidate == name)
}

pub(crate) fn golden_files(puzzle: &str) -> impl Iterator<Item = File> + use<> {
    files_in(format!("tests/golden/{puzzle}/"))
}

fn files_in(folder: String) -> impl Iterator<Item = File> {
    INDEX.iter().filter_map(move |&[start, middle, end]| {
        let path = str::from_utf8(&ARCHIVE[start..middle]).ok()?;
        Some((path.strip_prefix(&folder)?, &ARCHIVE[middle..end]))
    })
}
