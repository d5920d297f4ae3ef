//! What the fuzzer starts from: the bundled puzzles, the manual's programs and those of the tests.

use std::fs;
use std::path::{Path, PathBuf};

use crate::{bundled, text};

/// Larger cases cost more time than they find faults.
const MOST_INPUT_BYTES: usize = 400;
const MOST_RULES_BYTES: usize = 8_000;
const INPUTS_PER_PUZZLE: usize = 4;

#[derive(Clone)]
pub(super) struct Case {
    pub rules: String,
    pub input: Vec<u8>,
}

impl Case {
    pub fn is_small(&self) -> bool {
        self.input.len() <= MOST_INPUT_BYTES && self.rules.len() <= MOST_RULES_BYTES
    }
}

/// Programs that run, each with an input.
pub(super) fn programs() -> Vec<Case> {
    let puzzles = bundled::puzzles().flat_map(|puzzle| {
        let rules = puzzle.source().to_owned();
        let inputs = bundled::golden_files(puzzle.name).filter(|(file, _)| file.ends_with(".in"));
        let cases = inputs.map(|(_, input)| Case { rules: rules.clone(), input: input.into() });
        let small: Vec<_> = cases.filter(Case::is_small).collect();
        small.into_iter().rev().take(INPUTS_PER_PUZZLE)
    });
    let pages = files("docs", "md").into_iter().flat_map(|page| examples(&page));
    puzzles.chain(pages).chain(cases_in("tests/language")).collect()
}

/// The programs, and those of the tests that have mistakes or an odd layout.
pub(super) fn everything() -> Vec<Case> {
    [programs(), cases_in("tests/diagnostics"), cases_in("tests/format"), cases_in("examples")]
        .concat()
}

fn cases_in(folder: &str) -> Vec<Case> {
    let cases = files(folder, "rules").into_iter().filter_map(|path| {
        let rules = text::decode(fs::read(&path).unwrap()).ok()?;
        Some(Case { rules, input: fs::read(path.with_extension("in")).unwrap_or_default() })
    });
    cases.filter(Case::is_small).collect()
}

/// The programs of a page that are followed by their input or their output.
fn examples(page: &Path) -> Vec<Case> {
    let text = fs::read_to_string(page).unwrap().replace("\r\n", "\n");
    let blocks: Vec<_> = text.split("```").skip(1).step_by(2).collect();
    let cases = blocks.windows(2).filter_map(|pair| {
        let rules = pair[0].strip_prefix("rules\n")?.to_owned();
        let no_input = pair[1].starts_with("output").then_some("");
        Some(Case { rules, input: pair[1].strip_prefix("input\n").or(no_input)?.into() })
    });
    cases.collect()
}

/// Every file with this extension in a folder of the project or below it, in order.
fn files(folder: impl AsRef<Path>, extension: &str) -> Vec<PathBuf> {
    let entries = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder).read_dir().unwrap();
    let mut paths: Vec<_> = entries.map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    let below = |path: PathBuf| if path.is_dir() { files(path, extension) } else { vec![path] };
    let found = paths.into_iter().flat_map(below);
    found.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}
