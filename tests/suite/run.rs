//! `rulesim run`: where the rules and the input come from, and what goes to which stream.

use std::io::Read;
use std::process::{Command, Stdio};

use crate::support::{Scratch, assert_has, files_under, project};

const DOUBLE: &str = "input { N: 1..100 }\nrun { print 2 * N }\n";

fn with_rules(rules: impl AsRef<[u8]>) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    scratch
}

#[test]
fn the_input_is_a_file_or_standard_input() {
    let scratch = with_rules(DOUBLE);
    scratch.write("input.txt", "4\n");
    assert_eq!(scratch.run_on(&["run", "p.rules", "input.txt"], "5").success(), "8\n");
    assert_eq!(scratch.run_on(&["run", "p.rules", "-"], "5").success(), "10\n");
    assert_eq!(scratch.run_on(&["run", "p"], "6").success(), "12\n");
}

#[test]
fn a_bundled_puzzle_runs_in_an_empty_folder() {
    let golden = |file| std::fs::read_to_string(project("tests/golden/forest").join(file)).unwrap();
    let ran = Scratch::new().run_on(&["run", "forest"], golden("27-random-small.in"));
    assert_eq!(ran.stderr, "");
    assert_eq!(ran.success(), golden("27-random-small.out"));
}

#[test]
fn a_file_hidden_by_a_bundled_name_is_pointed_out() {
    let scratch = Scratch::new();
    scratch.write("forest.rules", DOUBLE);
    let ran = scratch.run_on(&["run", "forest"], "5 5 1\n3 0\n");
    assert_has(&ran.stderr, "using the bundled `forest`, not `forest.rules`");
    assert_eq!(ran.success(), "5\n");
    assert_eq!(scratch.run_on(&["run", "forest.rules"], "3").success(), "6\n");
}

#[test]
fn a_file_wins_over_every_bundled_name_that_the_first_release_lacked() {
    // That release had these files, but did not bundle them.
    let examples = ["falling-sand", "medusa", "sokoban", "stacking-game", "teen-shark"];
    let scratch = Scratch::new();
    for rules in files_under(&project("rules"), "rules") {
        let [file, name] =
            [rules.file_name(), rules.file_stem()].map(|it| it.unwrap().to_str().unwrap());
        scratch.write(file, "run { print 'mine' }");
        let is_mine = scratch.run(&["run", name]).stdout == "mine\n";
        let was_released = project("tests/released/efd672d").join(file).exists();
        assert_eq!(is_mine, !was_released || examples.contains(&name), "{name}");
    }
}

#[test]
fn what_cannot_be_read_is_named() {
    let scratch = with_rules(DOUBLE);
    scratch.write("folder/x", "");
    for (args, message) in [
        (&["run", "forrest"][..], "did you mean the bundled `forest`?"),
        (&["run", "벽돌"], "did you mean the bundled `bricks`?"),
        (&["run", "missing.rules"], "no file or bundled puzzle named `missing.rules`"),
        (&["run", "folder"], "`folder` is a folder"),
        (&["run", "p.rules", "missing.txt"], "cannot read `missing.txt`: it does not exist"),
        (&["run", "p.rules", "folder"], "cannot read `folder`"),
    ] {
        assert_has(&scratch.run(args).failure(), message);
    }
}

#[test]
fn a_run_that_ends_in_an_error_prints_nothing() {
    let scratch = with_rules("input { N: 0..9 }\nrun {\n  print 1\n  print 1 / N\n}\n");
    assert_has(&scratch.run_on(&["run", "p.rules"], "0").failure(), "p.rules:4:");
    assert_has(&scratch.run_on(&["run", "p.rules"], "1 2").failure(), "<stdin>:1:3");
}

#[test]
fn a_value_past_the_judges_limits_is_only_a_warning() {
    let ran = with_rules(DOUBLE).run_on(&["run", "p.rules"], "500");
    assert!(ran.stderr.starts_with("warning["), "{}", ran.stderr);
    assert_eq!(ran.success(), "1000\n");
}

#[test]
fn each_case_starts_afresh() {
    let scratch = with_rules(
        "cases T: 1..9\ninput { N: 0..9 }\nvar total = 10\n\
         run { total += 10 / N; print case, T, total }\n",
    );
    assert_eq!(scratch.run_on(&["run", "p.rules"], "2\n1\n5\n").success(), "1 2 20\n2 2 12\n");
    assert_has(&scratch.run_on(&["run", "p.rules"], "3\n1\n0\n1\n").failure(), "(in case 2 of 3)");
}

#[test]
fn each_part_reads_the_same_input() {
    let scratch = with_rules("parts 2\ninput { N: 1..9 }\nrun { print part * N }\n");
    assert_eq!(scratch.run_on(&["run", "p.rules"], "7").success(), "7\n14\n");
    let multi = scratch.run_on(&["run", "p.rules", "--multi"], "2\n3\n4\n");
    assert_eq!(multi.success(), "#1 3\n6\n#2 4\n8\n");
}

#[test]
fn multi_numbers_each_answer_once() {
    for (rules, answers) in [
        (DOUBLE, "#1 6\n#2 8\n"),
        ("input { N: 1..9 }\nrun { if N == 4 { print N } }\n", "#1\n#2 4\n"),
        ("cases T: 1..9\ninput { N: 1..9 }\nrun { print N }\n", "#1 3\n#2 4\n"),
        ("cases T: 1..9\ninput { N: 1..9 }\nrun { print \"#{case} {N}\" }\n", "#1 3\n#2 4\n"),
    ] {
        let ran = with_rules(rules).run_on(&["run", "p.rules", "--multi"], "2\n3\n4\n");
        assert_eq!(ran.success(), answers, "{rules}");
    }
}

#[test]
fn a_closed_pipe_ends_the_program_quietly() {
    let scratch = with_rules("run { for i in 1..300000 { print i } }\n");
    let mut command = Command::new(env!("CARGO_BIN_EXE_rulesim"));
    command.arg("run").arg(scratch.path("p.rules"));
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let ended = child.wait_with_output().unwrap();
    assert_eq!((ended.status.code(), ended.stderr.as_slice()), (Some(0), &[][..]));
}

#[test]
fn a_profile_goes_to_standard_error() {
    let ran = with_rules(DOUBLE).run_on(&["run", "p.rules", "--profile"], "4");
    assert_has(&ran.stderr, "The run took ");
    assert_has(&ran.stderr, "reading the input");
    assert_eq!(ran.success(), "8\n");
}

#[test]
fn a_run_that_times_out_still_has_its_profile() {
    let scratch = with_rules("var n = 0\nrun { repeat { n = 1 - n } until n == 2 }\n");
    let errors =
        scratch.run_on(&["run", "p.rules", "--profile", "--timeout", "0.05"], "").failure();
    assert_has(&errors, "error[time-limit]");
    assert_has(&errors, "The run took ");
}
