//! Cases that have no count: a fixed number, or up to a sentinel or the end of the input.

use std::collections::BTreeSet;

use crate::generating::{draw_from, numbers};
use crate::reading::{as_saved, with_form};
use crate::stress::{built, caught};
use crate::support::{Scratch, assert_has};

const PAIRS: &str = "cases until \"0 0\"\ninput { A: 0..1, B: 0..1 }";

#[test]
fn a_sentinel_is_found_however_the_input_was_saved() {
    let scratch = with_form([PAIRS, "A + B", "", ""]);
    let others = [("a line a word", "0\n1\n1\n1\n0\n0"), ("other digits", "0 1\n1 1\n00 ０")];
    let others = others.map(|(way, text)| (way, text.into()));
    for (way, text) in as_saved("0 1\n1 1\n0 0\n").into_iter().chain(others) {
        assert_eq!(scratch.run_on(&["run", "form.rules"], text).success(), "1\n2\n", "{way}");
    }
}

#[test]
fn no_drawn_case_is_taken_for_the_sentinel() {
    for text in draw_from(PAIRS, 5, &["--set", "cases=60"]) {
        assert_eq!(text.lines().position(|line| line == "0 0"), Some(60));
    }
}

#[test]
fn the_number_of_cases_keeps_to_its_limits() {
    let counts = |cases: &str| -> BTreeSet<usize> {
        let drawn = draw_from(&format!("{cases}\ninput {{ A: 1..9 }}"), 20, &[]);
        drawn.iter().map(|text| numbers(text).len()).collect()
    };
    assert_eq!(counts("cases until end"), BTreeSet::from([1, 2, 3]));
    assert_eq!(counts("cases 2..50 until end"), BTreeSet::from([2, 3]));
    assert_eq!(counts("cases 10"), BTreeSet::from([10]));
}

#[test]
fn multi_numbers_the_answers_and_reads_no_count() {
    let scratch = with_form([PAIRS, "A + B", "", ""]);
    let ran = scratch.run_on(&["run", "form.rules", "--multi"], "0 1\n1 1\n0 0\n");
    assert_eq!(ran.success(), "#1 1\n#2 2\n");
    assert!(draw_from(PAIRS, 5, &["--multi"]).iter().all(|it| numbers(it).len().is_multiple_of(2)));
}

#[test]
fn a_trace_shows_each_case() {
    let scratch = with_form([PAIRS, "A + B", "", ""]);
    let ran = scratch.run_on(&["trace", "form.rules", "--format", "json"], "0 1\n1 1\n0 0\n");
    assert_has(&ran.success(), "\"case\":2");
}

#[test]
fn stress_keeps_the_cases_that_a_mistake_needs() {
    let solution = built("stale");
    for (cases, least) in
        [("until \"-1\"", "1\n0\n-1\n"), ("until end", "1\n0\n"), ("4", "0\n0\n1\n0\n")]
    {
        let scratch = Scratch::new();
        scratch
            .write("echo.rules", format!("cases {cases}\ninput {{ A: 0..99 }}\nrun {{ print A }}"));
        caught(scratch.run(&["stress", "echo.rules", "--seed", "1", "--", &solution]));
        let sorted = |text: &str| {
            let mut numbers = numbers(text);
            numbers.sort_unstable();
            numbers
        };
        assert_eq!(sorted(&scratch.read("counterexample.in")), sorted(least), "{cases}");
    }
}
