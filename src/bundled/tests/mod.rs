//! What every puzzle of the library is held to.

mod draws;
mod page;

use std::collections::BTreeSet;

use include_dir::DirEntry;

use super::*;
use crate::puzzle::Puzzle;

/// The puzzle for each of its judges whose limits differ, with the name that opens it.
fn variants(puzzle: Bundled) -> Vec<(String, String)> {
    let header = puzzle.header();
    let twins =
        header.origins().map(|it| (it.qualified_id(), with_limits_of(it.judge, puzzle.source())));
    let twins = twins.filter(|(_, source)| source != puzzle.source());
    [(puzzle.name.into(), puzzle.source().into())].into_iter().chain(twins).collect()
}

/// The first paragraph of the description.
fn summary(header: &Header) -> String {
    let lines = header.description.iter().copied().take_while(|line| !line.is_empty());
    lines.collect::<Vec<_>>().join(" ")
}

/// How many of something the evidence has, such as the 3 of `3 solutions`.
fn counted_in(evidence: &str, noun: &str) -> usize {
    let count = |part: &str| {
        let (count, rest) = part.split_once(' ')?;
        count.parse().ok().filter(|_| rest.starts_with(noun))
    };
    evidence.split(", ").find_map(count).unwrap_or(0)
}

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
    assert_eq!(puzzles_in(&FOLDER).map(|puzzle| puzzle.name).collect::<Vec<_>>(), ["maze"]);
}

#[test]
fn every_puzzle_has_an_origin_a_summary_and_its_evidence() {
    for puzzle in puzzles() {
        let (name, header) = (puzzle.name, puzzle.header());
        let has_no_judge = header.origin_lines == ["classic"];
        let judged = header.origins().count();
        assert!(has_no_judge || judged == header.origin_lines.len().max(1), "{name}: its origins");
        assert!(!summary(&header).is_empty(), "{name} has no summary");
        assert!(!header.evidence.is_empty(), "{name} has no evidence");
    }
}

#[test]
fn a_puzzle_is_less_sure_just_where_its_evidence_is_thin() {
    let is_wrong = |puzzle: &Bundled| {
        let Header { evidence, .. } = &puzzle.header();
        let is_strong = evidence.starts_with("statement") && counted_in(evidence, "solution") >= 3
            || counted_in(evidence, "judged input") > 0;
        puzzle.header().is_less_sure() == is_strong
    };
    assert_eq!(Vec::from_iter(puzzles().filter(is_wrong).map(|it| it.name)), [""; 0]);
}

#[test]
fn every_origin_is_found_by_its_id_and_its_title() {
    let names = |name: &str| Vec::from_iter(known_as(name).iter().map(|it| it.puzzle.name));
    for puzzle in puzzles() {
        for origin in puzzle.header().origins() {
            assert_eq!(names(&origin.qualified_id()), [puzzle.name]);
            assert!(origin.title.is_none_or(|title| names(title).contains(&puzzle.name)));
        }
    }
}

#[test]
fn a_twin_with_limits_of_its_own_checks_and_takes_its_golden_inputs() {
    let mut twins = BTreeSet::new();
    for puzzle in puzzles() {
        for (name, source) in variants(puzzle).into_iter().skip(1) {
            let twin = Puzzle::compile(&source).unwrap_or_else(|_| panic!("{name} has errors"));
            assert_eq!(twin.warnings(), [], "{name}");
            for (file, input) in golden_files(puzzle.name).filter(|it| it.0.ends_with(".in")) {
                assert!(twin.run(input).is_ok(), "{name} on {file}");
            }
            twins.insert(puzzle.name);
        }
    }
    let naming_a_judge = puzzles().filter(|puzzle| puzzle.source().contains("\nlet judge"));
    assert_eq!(twins, naming_a_judge.map(|puzzle| puzzle.name).collect());
}

#[test]
fn the_median_puzzle_is_short() {
    const MOST_LINES: usize = 30;
    let lines_of_rules = |puzzle: Bundled| {
        let lines = puzzle.source().lines().take_while(|it| !it.starts_with("# --- Guarantees"));
        lines.map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#')).count()
    };
    let mut lengths: Vec<_> = puzzles().map(lines_of_rules).collect();
    lengths.sort_unstable();
    assert!(lengths[lengths.len() / 2] <= MOST_LINES, "{lengths:?}");
}
