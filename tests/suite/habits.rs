//! How `rulesim stress` tells a solution's habits, its set-up and its speed from its mistakes.

use std::fs;
use std::sync::LazyLock;

use crate::stress::{SMALLEST, built, caught, with_sum_rules};
use crate::support::{Ran, Scratch, assert_has};

static SOLUTION: LazyLock<String> = LazyLock::new(|| built("habits"));

/// Enough runs to reach an input at the limits.
const WITH_LARGEST: [&str; 2] = ["--runs", "100"];

fn stress(scratch: &Scratch, flags: &[&str], habit: &str, answer: &str) -> Ran {
    let command = ["--", &SOLUTION, habit, answer];
    scratch.run(&[&["stress", "sum.rules", "--seed", "1"], flags, &command].concat())
}

#[track_caller]
fn assert_saved_nothing(scratch: &Scratch) {
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1, "only the rules are here");
}

#[test]
fn a_habit_is_told_once_and_a_mistake_behind_it_is_still_found() {
    let habits = [
        ("debug", "prints more than its answer, such as `["),
        ("label", "prints more than its answer, such as `Day 1`"),
        ("numbered", "add `--multi`"),
        ("exit", "exited with code 3 after each answer"),
        ("argument", "takes the input's file name as an argument"),
    ];
    for (habit, note) in habits {
        let scratch = with_sum_rules();
        let report = stress(&scratch, &["--runs", "50"], habit, "right").success();
        assert!(report.starts_with("No difference on 50 inputs"), "{report}");
        assert_eq!(report.matches(note).count(), 1, "{report}");
        assert_saved_nothing(&scratch);
    }
    for (habit, note) in habits {
        let scratch = with_sum_rules();
        let report = caught(stress(&scratch, &[], habit, "wrong"));
        assert_has(&report, "Expected:\n  500\n\nActual:\n  501\n");
        assert_has(&report, note);
        assert_eq!(scratch.read("counterexample.in"), SMALLEST);
    }
}

#[test]
fn a_habit_is_seen_through_on_a_single_input() {
    let scratch = with_sum_rules();
    scratch.write("one.in", "2\n3 4\n");
    let report = stress(&scratch, &["--input", "one.in"], "debug", "right").success();
    assert!(report.starts_with("No difference on 1 input.\nNote: "), "{report}");
}

#[test]
fn a_solution_that_reads_a_count_of_cases_is_given_one() {
    let scratch = with_sum_rules();
    let report = stress(&scratch, &["--runs", "20"], "count", "right").success();
    assert_has(&report, "No difference on 20 inputs");
    assert_has(&report, "as with `--multi`");

    let report = caught(stress(&scratch, &[], "count", "wrong"));
    assert_has(&report, "--seed 1 --multi --input counterexample.in");
    assert_eq!(scratch.read("counterexample.in"), format!("1\n{SMALLEST}"));

    scratch.write("single.in", SMALLEST);
    let refusal = stress(&scratch, &["--input", "single.in"], "count", "right").failure();
    assert_has(&refusal, "error[reads-case-count]");
}

#[test]
fn a_solution_that_cannot_be_tested_is_not_given_a_counterexample() {
    let problems = [
        ("own-input", "error[reads-nothing]"),
        ("always-crash", "error[fails-on-everything]"),
        ("always-crash", "no such thing"),
        ("always-zero", "the same each time"),
        ("other-puzzle", "does not look like an answer"),
    ];
    for (habit, message) in problems {
        let scratch = with_sum_rules();
        let report = stress(&scratch, &[], habit, "right").failure();
        assert_has(&report.split_whitespace().collect::<Vec<_>>().join(" "), message);
        assert_saved_nothing(&scratch);
    }
}

#[test]
fn an_answer_that_is_always_a_little_off_is_a_mistake() {
    let report = caught(stress(&with_sum_rules(), &[], "always-wrong", "right"));
    assert_has(&report, "Expected:\n  0\n\nActual:\n  1\n");
    assert_has(&report, "Note: the solution was wrong on all ");
}

#[test]
fn a_second_answer_on_some_inputs_is_a_mistake() {
    let report = caught(stress(&with_sum_rules(), &[], "second-answer", "right"));
    assert_has(&report, "Actual:\n  -1\n  0\n");
    assert_has(&report, "Note: the output ends with the right answer");
}

#[test]
fn a_right_solution_that_is_slow_at_the_limits_has_a_verdict_of_its_own() {
    let scratch = with_sum_rules();
    let flags = [WITH_LARGEST, ["--timeout", "0.3"]].concat();
    let report = caught(stress(&scratch, &flags, "slow", "right"));
    assert!(
        report.starts_with("Too slow: no answer was wrong, but one took over 0.3 s"),
        "{report}"
    );
    assert_has(&report, "The solution was right on ");
    assert!(scratch.read("slow.in").starts_with("50\n"));
    assert!(!scratch.path("counterexample.in").exists());
}

#[test]
fn debug_lines_that_flood_only_large_inputs_are_no_failure() {
    let report = stress(&with_sum_rules(), &WITH_LARGEST, "chatter", "right").success();
    assert_has(&report, "were left out, since the solution prints too much");
}

#[test]
fn a_report_says_that_it_has_shrunk_an_input_that_kept_its_length() {
    let scratch = with_sum_rules();
    scratch.write("one.in", "1\n777\n");
    let report = caught(stress(&scratch, &["--input", "one.in"], "numbered", "wrong"));
    assert_has(&report, "Found on run 1, in one.in, and shrunk to simpler values.");
}

#[test]
fn a_source_gets_the_arguments_that_follow_it() {
    let scratch = with_sum_rules();
    scratch.write("mine.rs", include_str!("../solutions/habits.rs"));
    let search = ["stress", "sum.rules", "mine.rs", "--runs", "5", "--"];
    let report = scratch.run(&[&search[..], &["argument", "right", "input.txt"]].concat());
    assert!(report.success().starts_with("No difference on 5 inputs"));
}
