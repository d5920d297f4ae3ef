//! `rulesim stress`, on a solution in Rust that can be told how to go wrong.

use std::env::consts::EXE_SUFFIX;
use std::fs;
use std::process::Command;
use std::sync::LazyLock;

use crate::support::{Ran, Scratch, assert_has, project, rulesim, stored_in};

/// The least input that sets off a fault.
pub const SMALLEST: &str = "1\n500\n";

pub static SOLUTION: LazyLock<String> = LazyLock::new(|| built("sum"));

/// Builds a program of `tests/solutions/`, and gives its path.
pub fn built(name: &str) -> String {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let built = folder.path().join(name);
    let mut rustc = Command::new("rustc");
    rustc
        .args(["--edition=2024", "-o"])
        .arg(&built)
        .arg(project(&format!("tests/solutions/{name}.rs")));
    assert!(rustc.status().unwrap().success());
    // Tests may run in several processes. Where a program in use cannot be replaced, it will do.
    let path = format!("{}/{name}{EXE_SUFFIX}", env!("CARGO_TARGET_TMPDIR"));
    _ = fs::rename(built, &path);
    path
}

pub fn with_sum_rules() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("sum.rules", include_str!("../solutions/sum.rules"));
    scratch
}

pub fn stress(scratch: &Scratch, flags: &[&str], fault: &[&str]) -> Ran {
    scratch
        .run(&[&["stress", "sum.rules", "--seed", "1"], flags, &["--", &SOLUTION], fault].concat())
}

/// The report, which must be that of a counterexample.
#[track_caller]
pub fn caught(ran: Ran) -> String {
    assert_eq!((ran.code, ran.stderr.as_str()), (Some(1), ""), "{}", ran.stdout);
    ran.stdout
}

#[test]
fn a_right_solution_passes_from_either_source_of_input() {
    for fault in ["none", "file"] {
        let scratch = with_sum_rules();
        let report = stress(&scratch, &["--runs", "50"], &[fault]).success();
        assert!(report.starts_with("No difference on 50 inputs"), "{report}");
        assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1, "nothing is written here");
    }
}

#[test]
fn a_wrong_answer_is_shrunk_shown_and_saved() {
    let scratch = with_sum_rules();
    let report = caught(stress(&scratch, &["--out", "found"], &["wrong"]));
    assert!(report.starts_with("Wrong answer\n"), "{report}");
    assert_has(&report, "Input:\n  1\n  500\n\nExpected:\n  500\n\nActual:\n  501\n");
    assert_eq!(scratch.read("found/counterexample.in"), SMALLEST);
    assert_eq!(scratch.read("found/counterexample.out"), "500\n");
    scratch.run(&["replay", "sum.rules", "found/counterexample.in", "-o", "page.html"]).success();
    let page = scratch.read("found/counterexample.html");
    assert_eq!(stored_in(&page, "trace"), stored_in(&scratch.read("page.html"), "trace"));
    assert_has(&stored_in(&page, "stored-verdict"), r#""actual":"501"#);

    assert_has(&report, "Reproduce:   rulesim stress sum.rules --seed 1 --out found --input found");
    let again = ["--input", "found/counterexample.in"];
    assert_has(&caught(stress(&scratch, &again, &["wrong"])), "Actual:\n  501\n");
    assert_has(&stress(&scratch, &again, &["none"]).success(), "No difference on 1 input.");
}

#[test]
fn each_kind_of_failure_is_told_apart() {
    let mut kinds = vec![
        ("crash", ["--timeout", "30"], "Crash: the solution exited with code 101\n"),
        ("flood", ["--timeout", "30"], "Flood of output: the solution printed more than 1 MiB\n"),
    ];
    if cfg!(target_os = "linux") {
        kinds.push((
            "hoard",
            ["--max-memory", "32M"],
            "Out of memory: the solution used more than 32 MiB\n",
        ));
    }
    for (fault, flags, headline) in kinds {
        let scratch = with_sum_rules();
        let report = caught(stress(&scratch, &flags, &[fault]));
        assert!(report.starts_with(headline), "{report}");
        assert_eq!(report.contains("too large"), fault == "crash", "{report}");
        assert_eq!(scratch.read("counterexample.in"), SMALLEST);
    }
}

#[test]
fn a_time_out_is_shrunk_too() {
    let scratch = with_sum_rules();
    scratch.write("slow.in", "2\n1 500\n");
    let report = caught(stress(&scratch, &["--timeout", "2", "--input", "slow.in"], &["hang"]));
    assert!(report.starts_with("Time-out: the solution did not end within 2 s\n"), "{report}");
    assert_eq!(scratch.read("counterexample.in"), SMALLEST);
}

#[test]
fn shrinking_keeps_to_the_same_kind_of_failure() {
    let scratch = with_sum_rules();
    scratch.write("big.in", "5\n1 2 3 4 900\n");
    let report = caught(stress(&scratch, &["--input", "big.in"], &["two-faults"]));
    assert!(report.starts_with("Wrong answer\n"), "{report}");
    assert_eq!(scratch.read("counterexample.in"), "2\n0 500\n");
}

#[test]
fn a_shrunk_input_keeps_to_the_assumptions() {
    let scratch = with_sum_rules();
    scratch.write("sum.rules", scratch.read("sum.rules") + "assume N >= 3, \"there are three\"\n");
    caught(stress(&scratch, &[], &["wrong"]));
    assert_eq!(scratch.read("counterexample.out"), "500\n");
    assert!(scratch.read("counterexample.in").starts_with("3\n"));
}

#[test]
fn the_first_failure_does_not_depend_on_the_number_of_jobs() {
    let found = |jobs| {
        let report = caught(stress(&with_sum_rules(), &["--jobs", jobs], &["wrong"]));
        report.lines().take_while(|line| !line.starts_with("Saved:")).collect::<String>()
    };
    assert_eq!(found("1"), found("4"));
}

#[test]
fn valid_golden_inputs_come_first() {
    let scratch = with_sum_rules();
    scratch.write("sum/past-the-limits.in", "1\n5000\n").write("sum/valid.in", "3\n600 700 800\n");
    let report = caught(stress(&scratch, &[], &["wrong"]));
    assert_has(&report, "Found on run 1, in sum");
    assert_has(&report, "valid.in, and shrunk from 14 bytes to 6.");
    assert_has(&caught(stress(&scratch, &["--no-golden"], &["wrong"])), "in a drawn input");
}

#[test]
fn inputs_from_a_generator_are_shrunk() {
    let scratch = with_sum_rules();
    let generator = format!("\"{}\" generate {{seed}}", *SOLUTION);
    assert_has(&caught(stress(&scratch, &["--gen", &generator], &["wrong"])), "the output of `");
    assert_eq!(scratch.read("counterexample.in"), SMALLEST);
    assert_has(
        &stress(&scratch, &["--gen", "exit 3 {seed}"], &["none"]).failure(),
        "generator-failed",
    );
    let invalid = stress(&scratch, &["--gen", "echo x"], &["none"]).failure();
    assert_has(&invalid, "The input is not valid for this puzzle");
}

#[test]
fn an_earlier_counterexample_is_not_overwritten() {
    let scratch = with_sum_rules();
    scratch.write("counterexample.in", "mine");
    for _ in 0..2 {
        assert_has(&caught(stress(&scratch, &[], &["wrong"])), "Saved:       counterexample-2.in");
    }
    assert_eq!(scratch.read("counterexample.in"), "mine");
    assert_eq!(scratch.read("counterexample-2.in"), SMALLEST);
}

#[test]
fn finding_nothing_says_what_never_fired() {
    let scratch = with_sum_rules();
    let rules = scratch
        .read("sum.rules")
        .replace("run {", "rule odd() { when N > 50 }\nrun {\n  try odd()");
    scratch.write("sum.rules", rules);
    let report = stress(&scratch, &["--runs", "5"], &["none"]).success();
    assert_has(&report, "never fired (1 of 1):\n  sum.rules:8:");
}

#[test]
fn an_error_in_the_rules_is_not_blamed_on_the_solution() {
    let scratch = with_sum_rules();
    let rules =
        scratch.read("sum.rules").replace("print", "let rest = 1 / (3 - N)\n  print 0 * rest +");
    scratch.write("sum.rules", rules);
    let report = stress(&scratch, &[], &["none"]).failure();
    assert_has(&report, "sum.rules:9:");
    assert_has(&report, "the solution is not at fault");
    assert_eq!(scratch.read("unanswered.in"), "3\n0 0 0\n");
    assert!(
        scratch.path("unanswered.html").exists() && !scratch.path("counterexample.in").exists()
    );
}

#[test]
fn a_source_is_built_and_what_stops_that_is_named() {
    let scratch = with_sum_rules();
    scratch.write("my sum.rs", include_str!("../solutions/sum.rs"));
    scratch.write("broken.rs", "fn main() { missing() }").write("sum.hs", "");
    caught(scratch.run(&["stress", "sum.rules", "my sum.rs", "--seed", "1"]));
    assert_eq!(scratch.read("counterexample.in"), SMALLEST);

    let refusal =
        |solution: &[&str]| scratch.run(&[&["stress", "sum.rules"], solution].concat()).failure();
    assert_has(&refusal(&["broken.rs"]), "error[build-failed]: `broken.rs` does not build");
    assert_has(&refusal(&["broken.rs"]), "cannot find function `missing`");
    assert_has(&refusal(&["sum.hs"]), "error[unknown-language]");
    assert_has(&refusal(&["missing.py"]), "cannot read `missing.py`");
    assert_has(&refusal(&["--", "./missing"]), "error[cannot-start]");
    assert_has(&refusal(&["--", "sum.hs"]), "is written `./sum.hs`");
    assert_has(&refusal(&["--", "runghc sum.hs"]), "as a word of its own");
}

#[test]
fn a_missing_compiler_is_named() {
    let scratch = with_sum_rules();
    scratch.write("mine.cpp", "");
    let mut command = rulesim();
    command.current_dir(scratch.path("")).env("PATH", scratch.path("")).env_remove("CXX");
    let report = Ran::of(command.args(["stress", "sum.rules", "mine.cpp"])).failure();
    assert_has(&report, "error[missing-toolchain]: no C++ compiler was found");
}

#[test]
fn another_rules_file_can_be_the_solution() {
    let scratch = Scratch::new();
    scratch.run(&["new", "copy", "--from", "forest"]).success();
    let solution = ["--", env!("CARGO_BIN_EXE_rulesim"), "run", "copy.rules", "--multi"];
    let args =
        [&["stress", "forest", "--multi", "--seed", "1", "--runs", "5"][..], &solution].concat();
    assert_has(
        &scratch.run(&args).success(),
        "No difference on 35 inputs (30 from files, 5 small;",
    );
}
