//! The library: the puzzles and golden files that are built into the program. All that is known of a
//! puzzle is in its `header`, which `search` looks through.

mod header;
mod origin;
mod search;
#[cfg(test)]
mod tests;

#[cfg(not(playground))]
use include_dir::{Dir, include_dir};

pub(crate) use self::header::Header;
pub(crate) use self::origin::{Judge, Origin};
pub(crate) use self::search::{Match, known_as, with_words};

#[cfg(not(playground))]
static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");
/// All of `tests/golden/`, as `build.rs` has joined it.
static GOLDEN: &str = include_str!(concat!(env!("OUT_DIR"), "/golden-files"));

/// The names that win over a user's file, one to a line.
const RESERVED_NAMES: &str = include_str!("../../reserved-names.txt");

/// A puzzle of the library.
#[derive(Clone, Copy)]
pub(crate) struct Bundled {
    pub name: &'static str,
    bytes: &'static [u8],
}

impl Bundled {
    pub fn source(self) -> &'static str {
        str::from_utf8(self.bytes).expect("the tests read every bundled file")
    }

    pub fn header(self) -> Header<'static> {
        Header::of(self.source())
    }
}

/// The source with that judge's limits. A file whose twins differ in their limits has a line such
/// as `let judge = "boj"`, which its limits refer to.
pub(crate) fn with_limits_of(judge: Judge, source: &str) -> String {
    let line = |judge: Judge| format!("\nlet judge = \"{}\"", judge.key());
    let first = Header::of(source).origins().next().map_or(judge, |origin| origin.judge);
    source.replacen(&line(first), &line(judge), 1)
}

/// Every puzzle, in the order of their files' names.
#[cfg(not(playground))]
pub(crate) fn puzzles() -> impl Iterator<Item = Bundled> {
    puzzles_in(&RULES)
}

/// The playground has only each puzzle's header as its source, and downloads the rest at need.
#[cfg(playground)]
pub(crate) fn puzzles() -> impl Iterator<Item = Bundled> {
    include_str!(concat!(env!("OUT_DIR"), "/headers")).split('\0').filter_map(|file| {
        let (name, header) = file.split_once(".rules\n")?;
        Some(Bundled { name, bytes: header.as_bytes() })
    })
}

pub(crate) fn puzzle(name: &str) -> Option<Bundled> {
    puzzles().find(|puzzle| puzzle.name == name)
}

pub(crate) fn wins_over_a_file(name: &str) -> bool {
    RESERVED_NAMES.lines().any(|reserved| reserved == name)
}

/// The name and the content of each of a puzzle's inputs and answers, in the order of their names.
pub(crate) fn golden_files(puzzle: &str) -> impl Iterator<Item = (&'static str, &'static str)> {
    let files = GOLDEN.split('\0');
    files.filter_map(move |file| file.strip_prefix(puzzle)?.strip_prefix('/')?.split_once('\n'))
}

/// Editors and file managers leave hidden files, such as `._maze.rules`, beside the real ones.
#[cfg(not(playground))]
fn puzzles_in(folder: &'static Dir) -> impl Iterator<Item = Bundled> {
    folder.files().filter_map(|file| {
        let name = file.path().to_str()?.strip_suffix(".rules")?;
        (!name.starts_with('.')).then_some(Bundled { name, bytes: file.contents() })
    })
}
