//! `assume` and `usually` inside rules: guarantees that only playing the game can test.

use std::collections::BTreeSet;

use crate::generating::{draw, numbers};
use crate::support::{Scratch, assert_has};

/// The sum of the rides so far is never negative, and usually never 0.
const LIFT: &str = r#"input { rides: 4 values of -3..3 }
var floor = 0
rule ride(change: int) {
  floor += change
  assume floor >= 0, "the lift stays above ground"
  usually floor != 0, "the lift leaves the ground"
}
run { for change in rides { try ride(change) }; print floor }"#;

fn with_rules(rules: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    scratch
}

fn lowest_floor(input: &str) -> i64 {
    let rides = numbers(input);
    (1..=rides.len()).map(|count| rides[..count].iter().sum()).min().unwrap()
}

#[test]
fn nothing_catches_a_false_assumption() {
    for command in ["run", "validate"] {
        let report = with_rules(LIFT).run_on(&[command, "p"], "1 -2 3 3\n").failure();
        assert_has(&report, "breaks the assumption that the lift stays above ground");
        assert_has(&report, "this is -1");
    }
    let what_if = LIFT.replace("print floor", "print (floor after ride(-20)) ?? 0");
    assert_has(
        &with_rules(&what_if).run_on(&["run", "p"], "1 1 1 1\n").failure(),
        "false-assumption",
    );
}

#[test]
fn only_validate_speaks_of_an_unusual_play_and_only_once() {
    let scratch = with_rules(LIFT);
    let ran = scratch.run_on(&["run", "p"], "0 0 0 2\n");
    assert_eq!((ran.stdout.as_str(), ran.stderr.as_str()), ("2\n", ""));
    let ran = scratch.run_on(&["validate", "p"], "0 0 0 2\n");
    assert_eq!(ran.stderr.matches("the lift leaves the ground\n").count(), 1, "{}", ran.stderr);
    assert_eq!(ran.success(), "<stdin> is valid\n");
}

#[test]
fn a_draw_keeps_to_the_play() {
    let lowest = |flags| -> BTreeSet<_> {
        draw(&with_rules(LIFT), "p.rules", 40, flags).iter().map(|it| lowest_floor(it)).collect()
    };
    assert_eq!(lowest(&[]).first(), Some(&1));
    assert_eq!(lowest(&["--unusual"]).first(), Some(&0));
}

#[test]
fn a_guarantee_ends_a_game_that_would_go_on_for_ever() {
    let scratch = with_rules(
        "input { step: 0..3 }
        run { var n = 0; var rounds = 0
          repeat { n += step; rounds += 1; assume rounds <= 9 } until n >= 10
          print rounds }",
    );
    let drawn = BTreeSet::from_iter(numbers(&draw(&scratch, "p.rules", 30, &[]).concat()));
    assert_eq!(drawn, [2, 3].into());
}

#[test]
fn an_input_that_breaks_another_guarantee_is_not_played() {
    let scratch = with_rules("input { N: 1..9 }\nrun { assume 9 / N > 1; print N }");
    let report = scratch.run_on(&["validate", "p"], "0\n").failure();
    assert_eq!(report.matches("error[").count(), 1, "{report}");
    assert_has(&report, "beyond-limits");
}

#[test]
fn the_case_or_the_part_is_named() {
    let run = "input { N: 1..9 }\nrun { assume N != ROUND; print N; stop }";
    for (declaration, round, input, place) in [
        ("cases T: 1..9", "case", "3\n5\n2\n5\n", "(in case 2 of 3)"),
        ("parts 2", "part", "2\n", "(in part 2 of 2)"),
    ] {
        let scratch = with_rules(&format!("{declaration}\n{}", run.replace("ROUND", round)));
        assert_has(&scratch.run_on(&["validate", "p"], input).failure(), place);
        draw(&scratch, "p.rules", 20, &[]);
    }
}

#[test]
fn an_error_in_the_play_is_the_fault_of_the_rules() {
    let scratch = with_rules("input { N: 3..3 }\nrun { assume N > 0; print 1 / (N - 3) }");
    let report = scratch.run(&["gen", "p", "--seed", "1"]).failure();
    assert_has(&report, "division-by-zero");
    assert_has(&report, "the rules end in this error on the input of seed 1");
}
