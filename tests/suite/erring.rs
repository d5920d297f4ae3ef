//! An error in the rules is reported wherever it happens, and never taken for a refused input.

use crate::support::{ENGINES, Ran, Scratch, assert_has};

const INPUT: &str = "input {\n N: 1..5\n M: 1..9\n}";
const PLAY: &str = "var x = 0\nrule play() { x = 0 / (N - 3) }\nassume true after play()";

fn with_rules(declarations: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", format!("{declarations}\nrun {{ print 0 }}\n"));
    scratch.write("zero.rules", "input { _: rest of int }\nrun { print 0 }\n");
    scratch
}

/// The solution is rulesim itself, on the rules of this file.
fn stress(scratch: &Scratch, solution: &str, flags: &[&str]) -> Ran {
    let command = ["stress", "p.rules", "--seed", "1", "--runs", "40"];
    let solution = ["--", env!("CARGO_BIN_EXE_rulesim"), "run", solution];
    scratch.run(&[&command, flags, &solution].concat())
}

fn draw_many(scratch: &Scratch, flags: &[&str]) -> Ran {
    let command = ["gen", "p.rules", "--seed", "1", "--count", "40", "--out", "drawn"];
    scratch.run(&[&command, flags].concat())
}

#[test]
fn an_error_in_an_assumption_or_a_constant_comes_with_a_whole_shrunk_input() {
    for (code, declarations) in [
        ("division-by-zero", PLAY),
        ("division-by-zero", "let part = 6 / (N - 3)\nassume part < 9"),
        ("index-out-of-range", "def item(n: int) = [7, 7][n - 1]\nassume item(N) == 7"),
        ("unexpected-none", "assume first(n for n in 1..2 if n == N) > 0"),
        ("too-deep", "def f(n: int): int = if n == 3 { f(n) + 1 } else { 1 }\nassume f(N) > 0"),
    ] {
        let scratch = with_rules(&format!("{INPUT}\n{declarations}"));
        let code = format!("error[{code}]");
        assert_has(&stress(&scratch, "zero.rules", &[]).failure(), &code);
        assert_eq!(scratch.read("unanswered.in"), "3\n1\n", "{declarations}");
        assert_has(&stress(&scratch, "zero.rules", &["--input", "unanswered.in"]).failure(), &code);

        let report = scratch.run(&["validate", "p.rules", "unanswered.in"]).failure();
        assert_has(&report, &code);
        assert_has(&report, "this error on unanswered.in");
        for engine in ENGINES {
            let flags = ["--set", "N=2..3", "--set", "M=8", "--engine", engine];
            let report = draw_many(&scratch, &flags).failure();
            assert_has(&report, &code);
            assert_has(&report, "  3\n          8\n");
        }
    }
}

#[test]
fn an_error_in_a_limit_or_a_generator_comes_with_what_was_drawn() {
    for declarations in [
        "input { N: 1..5, M: 1..10 + 6 / (N - 3) }",
        "input { N: 1..5, xs: 7 + 6 / (N - 3) values of 1..9 }",
        "input { N: 1..5, M: int }\ngenerate M = 6 / (N - 3)",
        "input { N: 1..5, M: int }\nlet part = 6 / (N - 3)\ngenerate M = part",
    ] {
        let scratch = with_rules(declarations);
        for ran in [draw_many(&scratch, &[]), stress(&scratch, "zero.rules", &[])] {
            let report = ran.failure();
            assert_has(&report, "error[division-by-zero]");
            assert_has(&report, "had drawn this much:\n          3\n");
        }
    }
}

#[test]
fn an_error_on_a_golden_input_is_reported() {
    let scratch = with_rules(&format!("{INPUT}\n{PLAY}"));
    scratch.write("p/three.in", "3\n4\n");
    let solution = env!("CARGO_BIN_EXE_rulesim");
    let ran =
        scratch.run(&["stress", "p.rules", "--runs", "0", "--", solution, "run", "zero.rules"]);
    assert_has(&ran.failure(), "error[division-by-zero]");
}

#[test]
fn an_error_on_an_input_that_something_else_refuses_is_no_fault() {
    let crate_on_wall = "input {\n N: 2..2\n wall: grid of 0..1\n Crate: 1 lines { at: cell }\n}\n\
        world N x N\nlayer wall: int\npiece Crate { blocked c when wall[c] == 1 }\n\
        assume all(1 / (1 - wall[it.at]) == 1 for it in Crate)";
    let one_door = "input { N: 1..3, room: grid of codes [5, 6] }\nworld N x N\nlayer room: int\n\
        let door = find(room, 6)\nassume door in world";
    for declarations in [
        &format!("{INPUT}\n{PLAY}\nassume N * M % 3 != 0"),
        &format!("{INPUT}\nlet part = 6 / (N - 3)\nassume part != 0\nassume N * M % 3 != 0"),
        "input { N: 0..3, xs: N - 1 values of 1..9 }\nworld N - 1 x 1",
        crate_on_wall,
        one_door,
    ] {
        assert_eq!(draw_many(&with_rules(declarations), &[]).success().lines().count(), 40);
    }
}

#[test]
fn an_error_met_while_shrinking_is_reported_beside_the_counterexample() {
    let scratch = with_rules("input { N: 0..999 }\nassume 999 / N > 0");
    scratch.write("one.rules", "input { _: int }\nrun { print 1 }\n").write("large.in", "500\n");
    let ran = stress(&scratch, "one.rules", &["--input", "large.in"]);
    assert_eq!((ran.code, scratch.read("counterexample.in").as_str()), (Some(1), "1\n"));
    assert_has(&ran.stderr, "error[division-by-zero]");
    assert_has(&ran.stderr, "tried while shrinking:\n          0\n");
}
