//! What makes "No difference" mean more: coverage, the warning of one answer, and steered draws.

use crate::stress::{SOLUTION, caught};
use crate::support::{ENGINES, Ran, Scratch, assert_has};

/// What `test --coverage` says never fired on an input, as `line:column: name`, on every engine.
fn never_fired(rules: &str, input: &str) -> Vec<String> {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules).write("p/a.in", input);
    let [first, others @ ..] = ENGINES.map(|engine| {
        let report = scratch
            .run(&["test", "p.rules", "--coverage", "--bless", "--engine", engine])
            .success();
        let missed = report.lines().filter_map(|line| line.strip_prefix("  p.rules:"));
        missed.map(String::from).collect::<Vec<_>>()
    });
    assert!(others.iter().all(|other| *other == first), "{first:?} {others:?}");
    first
}

const ROW: &str = "input { row: grid of 0..9 }\nworld 1 x 3\nlayer row: int\n";

#[test]
fn coverage_counts_the_steps_and_the_goal_of_a_search() {
    // With `carry` the runtime keeps the frontier, and without it the search is spelt out.
    for carry in ["", "carry spare = 0"] {
        let rules = format!(
            "{ROW}search walk() {{
  from cell(0, 0)
  step a -> b when row[b] == 1
  step a -> b when row[b] == 2
  goal c when c.col == 2
  {carry}
}}
run {{ print walk().length ?? -1 }}"
        );
        let arrives = ["7:3: step 2 of walk", "11:30: the fallback of a `??` in run"];
        assert_eq!(never_fired(&rules, "0 1 1"), arrives);
        assert_eq!(never_fired(&rules, "0 2 0"), ["6:3: step 1 of walk", "8:15: the goal of walk"]);
    }
}

#[test]
fn coverage_counts_the_steps_of_regions_and_plans() {
    let rules = format!(
        "{ROW}regions plots() {{
  from start in world
  step a -> b when row[a] == row[b]
}}
var at = 0
rule hop(length: int) {{ at += length; ensure at <= row[cell(0, 0)] }}
plan climb() {{
  step: hop(1)
  step: hop(5)
  goal when at == 6
}}
run {{ print count(plots()), climb() != none }}"
    );
    let missed = ["6:3: the step of plots", "12:3: step 2 of climb", "13:13: the goal of climb"];
    assert_eq!(never_fired(&rules, "3 2 1"), missed);
    assert_eq!(never_fired(&rules, "6 6 1"), [""; 0]);
}

#[test]
fn coverage_counts_the_arms_of_values() {
    let rules = "input { N: 1..9 }
let SAME = 7
def worth(n: int) = match n {
  1: SAME
  2: SAME
  3: if N > 5 { 1 } else if N > 3 { 2 } else { 3 }
}
run { print sum(worth(N) for _ in 1..3) }";
    let missed = |places: [&str; 4]| places.map(|place| format!("{place}: a branch in worth"));
    assert_eq!(never_fired(rules, "1"), missed(["5:6", "6:17", "6:37", "6:48"]));
    assert_eq!(never_fired(rules, "3"), missed(["4:6", "5:6", "6:17", "6:37"]));
}

#[test]
fn coverage_takes_in_top_level_lets_and_blocked_but_no_assumption() {
    let rules = format!(
        "{ROW}def sign(n: int) = if n > 0 {{ 1 }} else {{ 0 }}
let first = sign(row[cell(0, 0)])
let checked = sign(0) + if first > 5 {{ 1 }} else {{ 0 }}
assume sign(0) == checked
piece Cart {{ blocked c when if c.col == 0 {{ false }} else {{ row[c] > first }} }}
run {{ place Cart at cell(0, 0); print first }}"
    );
    assert_eq!(never_fired(&rules, "1 1 1"), ["4:42: a branch in sign", "8:60: a branch in Cart"]);
}

#[test]
fn what_a_loop_of_no_passes_holds_does_not_fire() {
    let rules = "input { N: 0..9 }
def dear() = sum(if k > N { 1 } else { 2 } for k in 1..3)
run { print sum(dear() + k for k in 1..N) }";
    assert_eq!(never_fired(rules, "0"), ["2:29: a branch in dear", "2:40: a branch in dear"]);
}

/// Sets the rules against a solution that prints `A`, whatever `K` is.
fn stress(code: &str, flags: &[&str]) -> Ran {
    let scratch = Scratch::new();
    let input = "input { K: 0..199, A: 0..99 }\ngenerate K = pick(0..199)";
    scratch.write("p.rules", format!("{input}\n{code}"));
    scratch.run(&[&["stress", "p.rules"], flags, &["--", &SOLUTION, "none"]].concat())
}

const RARE_BRANCH: &str = "generate A = pick(0..1)
run { if K == 199 { print 1 - A } else { print A } }";

/// Plain draws would find this `K` in 150 runs for only half of the seeds.
fn assert_always_found(code: &str) {
    for seed in ["1", "2", "3", "4", "5", "6"] {
        let report = caught(stress(code, &["--runs", "150", "--seed", seed]));
        assert_has(&report, "Input:\n  199 ");
    }
}

#[test]
fn draws_lean_toward_a_rare_branch() {
    assert_always_found(RARE_BRANCH);
}

#[test]
fn draws_lean_toward_a_new_answer() {
    assert_always_found("generate A = 0\nrun { print A + K / 199 }");
}

#[test]
fn the_seed_fixes_the_steered_inputs_on_any_jobs_and_engine() {
    for seed in ["1", "2"] {
        let found = |jobs, engine| {
            let flags = ["--runs", "150", "--seed", seed, "--jobs", jobs, "--engine", engine];
            let report = caught(stress(RARE_BRANCH, &flags));
            report.lines().find(|line| line.starts_with("Found on run")).unwrap().to_owned()
        };
        let alone = found("1", ENGINES[0]);
        assert_eq!(ENGINES.map(|engine| found("5", engine)), ENGINES.map(|_| alone.clone()));
    }
}

#[test]
fn a_candidate_that_the_solution_never_gets_covers_nothing() {
    let arms: String = (0..100).map(|arm| format!("  {arm}: A\n")).collect();
    let code = format!("generate A = 0\nrun {{ print match K / 2 {{\n{arms}}} }}");
    let report = stress(&code, &["--runs", "40", "--seed", "1"]).success();
    let missed = report.lines().filter(|line| line.ends_with("a branch in run")).count();
    assert!((60..100).contains(&missed), "each input takes one arm: {report}");
}

#[test]
fn an_error_of_the_rules_on_a_candidate_is_reported() {
    let code = "generate A = 0\nrun { print A / (K - 199) }";
    let ran = stress(code, &["--runs", "150", "--seed", "1"]);
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stderr, "divides by zero");
    assert_has(&ran.stderr, "Input:\n  199 0\n");
}

#[test]
fn a_short_search_has_inputs_of_every_size() {
    for (size, kinds) in [
        ("max", "(60 small, 37 mid, 3 max;"),
        ("mid", "(60 small, 40 mid;"),
        ("small", "(100 small;"),
    ] {
        assert_has(&stress("run { print A }", &["--runs", "100", "--size", size]).success(), kinds);
    }
}

#[test]
fn one_answer_to_most_inputs_draws_a_warning() {
    let report = |values: &str, runs| {
        let code = format!("generate A = pick({values})\nrun {{ print A }}");
        stress(&code, &["--runs", runs, "--seed", "1"]).success()
    };
    assert_has(&report("[7]", "20"), "100% of the cases that were made have the answer `7`");
    // Too few inputs, two answers that are as common, and draws that steering makes up for.
    for (values, runs) in
        [("[7]", "19"), ("0..1", "100"), ("[0] * 200 + [n for n in 1..50]", "100")]
    {
        let report = report(values, runs);
        assert!(!report.contains('%'), "{report}");
    }
}
