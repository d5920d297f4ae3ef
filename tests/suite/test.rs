//! `rulesim test`: finding golden files, comparing answers, `--bless` and `--coverage`.

use crate::support::{Scratch, assert_has};

const SIGN: &str = "\
input { N: -9..9 }
priority describe() {
  positive: when N > 0; print \"plus\"
  negative: when N < 0; print \"minus\"
}
run { describe() }
";

fn with_files(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sign.rules", SIGN);
    for (file, content) in files {
        scratch.write(file, content);
    }
    scratch
}

#[test]
fn golden_files_are_found_in_both_places_under_both_names() {
    let scratch = with_files(&[
        ("sign/a.in", "1"),
        ("sign/a.out", "plus \r\n\r\n"),
        ("tests/golden/sign/b.in", "-1"),
        ("tests/golden/sign/b.ans", "\u{feff}minus"),
    ]);
    assert_eq!(scratch.run(&["test", "sign.rules"]).success(), "sign: 2 passed\n");
    assert_eq!(scratch.run(&["test"]).success(), "sign: 2 passed\n");
}

#[test]
fn dir_takes_the_place_of_the_usual_folders() {
    let scratch =
        with_files(&[("sign/a.in", "1"), ("more/sign/b.in", "2"), ("more/sign/b.out", "plus")]);
    for dir in ["more", "more/sign"] {
        assert_eq!(scratch.run(&["test", "sign", "--dir", dir]).success(), "sign: 1 passed\n");
    }
}

#[test]
fn every_case_runs_and_each_failure_is_shown() {
    let scratch = with_files(&[
        ("sign/a.in", "1"),
        ("sign/a.out", "minus"),
        ("sign/b.in", "0"),
        ("sign/b.out", ""),
        ("sign/c.in", "2"),
        ("sign/d.in", "-2"),
        ("sign/d.out", "minus"),
    ]);
    let ran = scratch.run(&["test", "sign.rules"]);
    assert_eq!(ran.code, Some(1));
    assert_has(&ran.stdout, "a.in: - expected, + actual\n     1 - minus\n     1 + plus\n");
    assert_has(&ran.stdout, "b.in: the run ended in an error\n");
    assert_has(&ran.stdout, "c.in: it has no c.out or c.ans");
    assert_has(&ran.stdout, "sign: 1 passed, 3 failed\n");
    assert_has(&ran.stderr, "sign.rules:6:");
}

#[test]
fn bless_writes_only_answers_that_are_missing_or_differ() {
    let scratch = with_files(&[
        ("sign/missing.in", "1"),
        ("sign/stale.in", "-1"),
        ("sign/stale.ans", "plus"),
        ("sign/same.in", "1"),
        ("sign/same.out", "plus\r\n"),
        ("sign/error.in", "0"),
        ("sign/error.out", "kept"),
    ]);
    let ran = scratch.run(&["test", "sign.rules", "--bless"]);
    assert_has(&ran.stdout, "sign: 1 passed, 2 blessed, 1 failed\n");
    let answers = ["missing.out", "stale.ans", "same.out", "error.out"];
    let answers = answers.map(|file| scratch.read(&format!("sign/{file}")));
    assert_eq!(answers, ["plus\n", "minus\n", "plus\r\n", "kept"]);
    assert_eq!(scratch.run(&["test", "forest", "--bless"]).code, Some(2));
}

#[test]
fn coverage_names_what_no_golden_file_reaches() {
    let scratch = with_files(&[("sign/a.in", "1"), ("sign/a.out", "plus")]);
    let report = scratch.run(&["test", "sign.rules", "--coverage"]).success();
    assert_has(&report, "never fired (1 of ");
    assert_has(&report, "sign.rules:4:3: ");
    assert!(report.contains("negative") && !report.contains("positive"), "{report}");

    scratch.write("sign/b.in", "-1").write("sign/b.out", "minus");
    assert_has(&scratch.run(&["test", "sign.rules", "--coverage"]).success(), "All of the ");
}

#[test]
fn coverage_takes_in_branches_and_leaves_out_generators() {
    let scratch = with_files(&[("parity/a.in", "1\n1"), ("parity/a.out", "odd\nsmall\nfits")]);
    let rules = "\
input { N: 1..9; marks: grid of 0..1 }
rule fit() { when N < 5 }
rule only_drawn() { if N > 0 { marks[cell(0, 0)] = 1 } }
run {
  if N % 2 == 1 { print \"odd\" } else if N == 2 { print \"two\" }
  match N { 1..4: print \"small\"; _: print \"large\" }
  try { fit(); print \"fits\" } else { print \"too big\" }
}
world 1 x 1
layer marks: int = 0
generate marks { only_drawn() }
";
    let report =
        scratch.write("parity.rules", rules).run(&["test", "parity", "--coverage"]).success();
    let missed =
        ["5:50", "6:37", "7:38"].map(|at| format!("  parity.rules:{at}: a branch in run\n"));
    assert_has(&report, &format!("never fired (3 of 6):\n{}", missed.concat()));
}

#[test]
fn a_puzzle_with_no_golden_files_does_not_pass() {
    assert_has(&with_files(&[]).run(&["test", "sign.rules"]).failure(), "has no golden files");
}

#[test]
fn a_broken_puzzle_does_not_keep_the_others_from_running() {
    let scratch = with_files(&[("a.rules", "run {"), ("sign/a.in", "1"), ("sign/a.out", "plus")]);
    let ran = scratch.run(&["test"]);
    assert_eq!(
        (ran.code, ran.stdout.as_str()),
        (Some(1), "sign: 1 passed\n\n1 passed, 1 failed\n")
    );
    assert_has(&ran.stderr, "a.rules:1:");
}

#[test]
fn a_bundled_puzzle_brings_its_golden_files() {
    assert_eq!(Scratch::new().run(&["test", "tail"]).success(), "tail: 29 passed\n");
}
