//! `rulesim pack`. The ignored tests need `verifyproblem`, from PyPI's problemtools, with PyPy and g++.

use std::fs;
use std::process::Command;

use crate::support::{Scratch, assert_has, project};

/// Packs a puzzle of the project with its solutions, and gives what `verifyproblem` says of that.
fn verified(scratch: &Scratch, puzzle: &str, solutions: &[&str], seconds: &str) -> String {
    let path =
        |file: &&str| if project(file).exists() { project(file) } else { scratch.path(file) };
    let paths: Vec<_> = [&puzzle].into_iter().chain(solutions).map(path).collect();
    let paths: Vec<_> = paths.iter().map(|path| path.to_str().unwrap()).collect();
    scratch.run(&[&["pack", "--out", "package"], &paths[..]].concat()).success();

    let mut verify = Command::new("verifyproblem");
    verify.arg(scratch.path("package")).args(["-t", seconds]);
    // Only the statement needs TeX, which is a large thing to install.
    if Command::new("lualatex").arg("--version").output().is_err() {
        verify.args(["--parts", "config", "data", "graders", "submissions", "validators"]);
    }
    let output = verify.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert_has(&said, "package tested: 0 errors");
    said
}

#[track_caller]
fn assert_verdicts(said: &str, verdicts: &[(&str, &str)]) {
    for (solution, verdict) in verdicts {
        let line = said.lines().find(|line| line.trim_start().starts_with(solution));
        assert_has(line.unwrap_or(said), &format!("OK: {verdict} ["));
    }
}

#[test]
#[ignore = "needs verifyproblem"]
fn a_package_with_groups_gives_each_solution_its_score() {
    let said = verified(&Scratch::new(), "examples/rink.rules", &["examples/class"], "2");
    let verdicts = [
        ("accepted/ann.py", "AC (100)"),
        ("partially_accepted/ben.py", "AC (30)"),
        ("time_limit_exceeded/dan.py", "TLE"),
        ("run_time_error/eve.py", "RTE"),
        ("wrong_answer/fay.py", "WA"),
    ];
    assert_verdicts(&said, &verdicts);
}

#[test]
#[ignore = "needs verifyproblem"]
fn a_package_with_many_right_answers_takes_any_of_them() {
    let said = verified(&Scratch::new(), "examples/any-way.rules", &["examples/walkers"], "5");
    assert_verdicts(
        &said,
        &[("accepted/west_first.py", "AC"), ("wrong_answer/depth_first.py", "WA")],
    );
}

#[test]
#[ignore = "needs verifyproblem"]
fn a_package_of_a_default_set_tells_right_from_wrong() {
    const RIGHT: &str = "benches/solutions/forest.cpp";
    let scratch = Scratch::new();
    let source = fs::read_to_string(project(RIGHT)).unwrap();
    scratch.write("틀린 풀이.cpp", source.replace("(dir + 3) % 4", "(dir + 1) % 4"));
    let said = verified(&scratch, "rules/forest.rules", &[RIGHT, "틀린 풀이.cpp"], "5");
    assert_verdicts(&said, &[("accepted/forest.cpp", "AC"), ("wrong_answer/solution.cpp", "WA")]);
}

#[test]
fn a_statement_has_the_header_once_and_tells_words_from_code() {
    let scratch = Scratch::new();
    scratch.write(
        "p.rules",
        r#"## Sums
input { N: 1..9 }

## Sums are doubled.
def total() = 2 * N

run { print total() }

tests {
  group odd worth 40 { assume N % 2 == 1, "it is odd"; draw 2 }
  group few worth 60 { assume "{N}" != "7"; draw 2 }
}
"#,
    );
    scratch.run(&["pack", "p.rules", "--out", "sums"]);
    let statement = scratch.read("sums/problem_statement/problem.en.tex");
    assert_has(&statement, "\\problemname{Sums}\n\nSums are doubled.\n");
    assert_eq!(statement.matches("Sums").count(), 2);
    assert_has(&statement, "1 & 40 & it is odd \\\\");
    assert_has(&statement, "2 & 60 & \\texttt{");
}

#[test]
fn a_statement_is_begun_from_the_comments_which_stay_text() {
    let scratch = Scratch::new();
    scratch.write(
        "p.rules",
        r#"## 100% "Sums": a #1 hit
##
## Add \input{secret} to `x_1`. Print the
## sum.

input {
  ## It is never $0.
  N: 1..9
  xs: N values of 0..5
}
assume N != 4, "four is unlucky & left out"

## Each counts once.
def total() = sum(xs)

run { print total() }

## This is only for drawing.
generate N = pick([1, 2])

tests { time 1500 ms; group one worth 40 { N: 1; draw 2 }; group any worth 60 { draw 2 } }
"#,
    );
    let ran = scratch.run(&["pack", "p.rules", "--out", "My Sums"]);
    assert_has(&ran.stderr, "the format wants a right solution");
    assert_has(&ran.stderr, "only small ASCII letters and digits");
    let statement = scratch.read("My Sums/problem_statement/problem.en.tex");
    for part in [
        "\\problemname{100\\% \"Sums\": a \\#1 hit}\n",
        "\nAdd \\textbackslash{}input\\{secret\\} to \\texttt{x\\_1}.\n\nEach counts once.\n",
        "\\texttt{N} (from \\texttt{1} to \\texttt{9}). It is never \\$0.\n",
        "\\item four is unlucky \\& left out\n",
        "\\section*{Output}\n\nPrint the\nsum.\n",
        "1 & 40 & \\texttt{N: 1} \\\\",
    ] {
        assert_has(&statement, part);
    }
    assert!(!statement.contains("drawing"));
    assert_has(
        &scratch.read("My Sums/problem.yaml"),
        "name: \"100% \\\"Sums\\\": a #1 hit\"\ntype: scoring\n",
    );
    assert_eq!(scratch.read("My Sums/domjudge-problem.ini"), "timelimit = 1.5\n");
    assert!(scratch.path("My Sums/data/sample/01.ans").is_file());
}

#[test]
fn a_folder_that_is_in_use_is_left_alone() {
    let scratch = Scratch::new();
    scratch.write("out/mine.txt", "mine");
    assert_has(&scratch.run(&["pack", "forest", "--out", "out"]).failure(), "`out` already exists");
    assert_eq!(fs::read_dir(scratch.path("out")).unwrap().count(), 1);
}
