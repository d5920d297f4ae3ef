//! Solutions to bundled puzzles that print more than the answer, or only a part of it.

use std::fs;

use crate::stress::caught;
use crate::support::{Ran, Scratch, assert_has, project};

/// Tests a solution of `tests/solutions/`, with one text in it replaced by another.
fn stress(puzzle: &str, file: &str, (old, new): (&str, &str), flags: &[&str]) -> Ran {
    let source = fs::read_to_string(project("tests/solutions").join(file)).unwrap();
    assert_has(&source, old);
    let scratch = Scratch::new();
    scratch.write("mine.py", source.replace(old, new));
    scratch.run(&[&["stress", puzzle, "mine.py", "--seed", "1", "--size", "small"], flags].concat())
}

const UNCHANGED: (&str, &str) = ("", "");
const FEW_RUNS: [&str; 2] = ["--runs", "20"];

#[test]
#[ignore = "needs Python"]
fn labelled_parts_are_compared() {
    let labels = "aoc-output/labels.py";
    let report = stress("seating", labels, UNCHANGED, &FEW_RUNS).success();
    assert!(report.starts_with("No difference on "), "{report}");
    assert_has(&report, "such as `Part 1: ");
    let report = caught(stress("seating", labels, ("[0]), 5)", "[0]), 4)"), &[]));
    assert!(report.starts_with("Wrong answer\n"), "{report}");
}

#[test]
#[ignore = "needs Python"]
fn a_solution_to_one_part_is_held_to_that_part() {
    let part1 = |flags: &[&str]| {
        stress("seating", "aoc-output/part1.py", UNCHANGED, &[&FEW_RUNS, flags].concat())
    };
    assert_has(&part1(&[]).success(), "No difference in part 1 on ");
    assert!(!part1(&["--part", "1"]).success().contains("Note:"));
    assert_has(&caught(part1(&["--part", "2"])), "Wrong answer\n");
}

#[test]
#[ignore = "needs Python"]
fn a_debug_line_does_not_stop_the_search() {
    let file = "debug-prints/right.py";
    let report = stress("wall-break", file, UNCHANGED, &FEW_RUNS).success();
    assert_has(&report, "such as `states: ");
    let report = caught(stress("wall-break", file, ("state[2] < 2", "state[2] < 1"), &[]));
    assert_has(&report, "Expected:\n  3\n\nActual:\n  -1\n\nEnd of the output:\n  states: 1\n");
}
