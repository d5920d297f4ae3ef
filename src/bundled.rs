//! The puzzles and golden files that are built into the program. `build.rs` names the same folders.

use include_dir::{Dir, include_dir};

static RULES: Dir = include_dir!("$CARGO_MANIFEST_DIR/rules");
static GOLDEN: Dir = include_dir!("$CARGO_MANIFEST_DIR/tests/golden");

/// The names that win over a user's file, one to a line.
const RESERVED_NAMES: &str = include_str!("../reserved-names.txt");

/// A file's name within its folder, and its content.
pub(crate) type File = (&'static str, &'static [u8]);

/// Each puzzle's name and source, in the order of their names.
pub(crate) fn puzzles() -> impl Iterator<Item = File> {
    puzzles_in(&RULES)
}

pub(crate) fn puzzle(name: &str) -> Option<File> {
    puzzles().find(|&(candidate, _)| candidate == name)
}

pub(crate) fn wins_over_a_file(name: &str) -> bool {
    RESERVED_NAMES.lines().any(|reserved| reserved == name)
}

/// The files in a puzzle's folder of inputs and answers, in the order of their names.
pub(crate) fn golden_files(puzzle: &str) -> impl Iterator<Item = File> + use<> {
    GOLDEN.dirs().find(|folder| folder.path() == puzzle).into_iter().flat_map(visible_files)
}

fn puzzles_in(folder: &'static Dir) -> impl Iterator<Item = File> {
    visible_files(folder).filter_map(|(name, text)| Some((name.strip_suffix(".rules")?, text)))
}

/// Editors and file managers leave hidden files, such as `._maze.rules`, beside the real ones.
fn visible_files(folder: &'static Dir) -> impl Iterator<Item = File> {
    let files = folder.files();
    let named =
        files.filter_map(|file| Some((file.path().file_name()?.to_str()?, file.contents())));
    named.filter(|(name, _)| !name.starts_with('.'))
}

#[cfg(test)]
mod tests {
    use include_dir::DirEntry;

    use super::*;

    #[test]
    fn a_stray_file_is_no_puzzle() {
        const fn file(path: &'static str) -> DirEntry<'static> {
            DirEntry::File(include_dir::File::new(path, b""))
        }
        static FOLDER: Dir = Dir::new(
            "",
            &[
                file("._maze.rules"),
                DirEntry::Dir(Dir::new("drafts", &[file("drafts/old.rules")])),
                file("maze.rules"),
                file("maze.rules~"),
                file("notes.txt"),
            ],
        );
        assert_eq!(puzzles_in(&FOLDER).map(|(name, _)| name).collect::<Vec<_>>(), ["maze"]);
    }
}
