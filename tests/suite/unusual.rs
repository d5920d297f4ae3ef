//! `usually` marks inputs that are valid, but that the judge does not use.

use std::sync::LazyLock;

use crate::generating::{draw, draw_from, numbers};
use crate::reading::with_form;
use crate::stress::{built, caught, stress, with_sum_rules};
use crate::support::{Ran, Scratch, assert_has};

const THREE: &str = "usually N >= 3, \"there are three numbers\"\n";
const SMALL: &str = "usually max(numbers) < 500, \"the numbers are small\"\n";
const NOTE: &str = "the input is unusual: in the judge's inputs, there are three numbers";
const ROOM: &str = "input { room: packed grid }\nworld as read\nlayer room: Ground\n\
    tiles Ground { Open = '.', Wall = '#', Key = 'K' }";

fn with_conventions(conventions: &str) -> Scratch {
    let scratch = with_sum_rules();
    scratch.write("sum.rules", scratch.read("sum.rules") + conventions);
    scratch
}

#[test]
fn a_run_answers_an_unusual_input_and_has_no_code_to_test_it() {
    let (plain, marked) = (with_sum_rules(), with_conventions(THREE));
    let ran = marked.run_on(&["run", "sum.rules"], "1\n7\n");
    assert_eq!((ran.code, ran.stdout.as_str(), ran.stderr.as_str()), (Some(0), "7\n", ""));
    let dump = ["run", "--dump-ir", "sum.rules"];
    assert_eq!(marked.run(&dump).success(), plain.run(&dump).success());
}

#[test]
fn validate_accepts_an_unusual_input_and_warns_once_of_each_convention() {
    let scratch = with_conventions(&format!("{THREE}usually min(numbers) > 0\n"));
    let ran = scratch.run_on(&["validate", "sum.rules", "--multi"], "2\n1\n7\n2\n0 0\n");
    assert_eq!(ran.stderr.matches("warning[unusual-input]").count(), 2, "{}", ran.stderr);
    assert_has(&ran.stderr, NOTE);
    assert_has(&ran.success(), "is valid\n");

    let ran = scratch.run_on(&["validate", "sum.rules"], "3\n1 2 3\n");
    assert_eq!(ran.stderr, "");
    assert_has(&ran.success(), "is valid\n");
    assert_has(&scratch.run_on(&["validate", "sum.rules"], "1\n1001\n").failure(), "beyond-limits");
}

#[test]
fn gen_keeps_to_conventions_unless_asked() {
    let in_play = "var x = 0\nrule play() { x = N }\nusually (x after play()) != 2";
    for convention in ["usually N != 2", in_play, "parts 2\nusually N != part or N == 1"] {
        let declarations = format!("input {{ N: 1..3 }}\n{convention}");
        let draws_two = |flags| numbers(&draw_from(&declarations, 30, flags).concat()).contains(&2);
        assert!(!draws_two(&[]), "{convention}");
        assert!(draws_two(&["--unusual"]), "{convention}");
    }
    let declarations = "input { N: 1..3 }\nusually N != 2";
    assert_eq!(draw_from(declarations, 1, &["--set", "N=2"]), ["2\n"]);
}

#[test]
fn conventions_guide_the_size_of_a_world_and_the_count_of_a_tile() {
    let declarations =
        format!("{ROOM}\nusually world.rows == world.cols == 70 and count(find_all(Key)) == 2");
    let is_usual = |text: &String| text.len() == 70 * 71 && text.matches('K').count() == 2;
    assert!(draw_from(&declarations, 5, &[]).iter().all(is_usual));
    assert!(draw_from(&declarations, 5, &["--unusual"]).iter().all(|text| text.len() < 200));

    let scaled = ROOM.replace("grid", "grid scaled 1 x 2");
    let declarations = format!("{scaled}\nusually world.rows == world.cols == 70");
    assert_eq!(draw_from(&declarations, 1, &[])[0].len(), 70 * 36);
}

#[test]
fn a_convention_that_no_input_meets_is_named() {
    let scratch = with_form(["input { N: 1..9 }\nusually N > 9, \"N is large\"", "N", "", ""]);
    let report = scratch.run(&["gen", "form.rules"]).failure();
    assert_has(&report, "error[cannot-draw]: no usual input came of");
    assert_has(&report, "N is large");
    assert_has(&report, "`--unusual`");
    scratch.run(&["gen", "form.rules", "--unusual"]).success();

    let scratch =
        with_form(["parts 2\ninput { N: 1..9 }\nusually N > 0 and part == 1", "N", "", ""]);
    assert_has(&scratch.run(&["gen", "form.rules"]).failure(), "no usual input came of");
}

#[test]
fn shrinking_breaks_no_convention_that_the_input_keeps() {
    for (conventions, flags) in [
        (THREE, &[][..]),
        (THREE, &["--input", "four.in", "--unusual"]),
        (&format!("{THREE}{SMALL}"), &["--input", "four.in"]),
    ] {
        let scratch = with_conventions(conventions);
        scratch.write("four.in", "4\n9 9 9 600\n");
        let report = caught(stress(&scratch, flags, &["wrong"]));
        let mut found = numbers(&scratch.read("counterexample.in"));
        found.sort_unstable();
        assert_eq!(found, [0, 0, 3, 500], "{report}");
        assert!(!report.contains(NOTE), "{report}");
    }
}

#[test]
fn stress_tries_unusual_inputs_only_when_asked_and_then_says_so() {
    let scratch = with_conventions(SMALL);
    scratch.write("sum/large.in", "1\n600\n").write("sum/large.out", "600\n");
    assert_has(&stress(&scratch, &["--runs", "30"], &["wrong"]).success(), "No difference on 30 ");
    for flags in [
        &["--unusual", "--runs", "0"][..],
        &["--unusual", "--no-golden"],
        &["--input", "sum/large.in"],
    ] {
        let report = caught(stress(&scratch, flags, &["wrong"]));
        assert_has(&report, "the input is unusual: in the judge's inputs, the numbers are small");
    }
}

#[test]
fn a_packed_rest_list_is_drawn_on_several_lines() {
    let declarations = "input { digits: rest of packed 0..9 }\nassume count(digits) > 2";
    let generated = format!("{declarations}\ngenerate digits = [1, 2, pick(3..9)]");
    for text in [declarations, &generated].map(|it| draw_from(it, 10, &[])).concat() {
        assert!(matches!(text.lines().count(), 2 | 3), "{text}");
    }
}

/// Sets a bundled puzzle on `tests/solutions/misreading.rs`.
fn stress_habit(scratch: &Scratch, puzzle: &str, flags: &[&str], habit: &str) -> Ran {
    static SOLUTION: LazyLock<String> = LazyLock::new(|| built("misreading"));
    let command = ["--", &SOLUTION, env!("CARGO_BIN_EXE_rulesim"), habit];
    scratch.run(&[&["stress", puzzle, "--seed", "1"], flags, &command].concat())
}

#[test]
fn a_mistake_in_escape_is_not_shrunk_into_a_case_that_the_statement_leaves_open() {
    let scratch = Scratch::new();
    let report = caught(stress_habit(&scratch, "escape", &[], "slow-anomalies"));
    assert_has(&report, "escape/21-anomalies-grow-while-on-cube.in");
    let shrunk = scratch.read("counterexample.in");
    let validated = scratch.run_on(&["validate", "escape"], shrunk);
    assert_eq!((validated.code, validated.stderr.as_str()), (Some(0), ""));
    let again = ["--input", "counterexample.in"];
    assert_has(&stress_habit(&scratch, "escape", &again, "open-cases").success(), "No difference");
}

#[test]
fn a_solution_of_escape_may_differ_on_the_cases_that_the_statement_leaves_open() {
    let scratch = Scratch::new();
    let report = stress_habit(&scratch, "escape", &["--runs", "10"], "open-cases").success();
    assert_has(&report, "No difference");
    let report = caught(stress_habit(&scratch, "escape", &["--unusual"], "open-cases"));
    assert_has(&report, "in the judge's inputs, the exit is not on the passage");
}

#[test]
fn a_solution_of_reindeer_may_take_the_corners_for_granted() {
    let scratch = Scratch::new();
    let report = stress_habit(&scratch, "reindeer", &["--runs", "20"], "corners").success();
    assert_has(&report, "No difference");
    let report = caught(stress_habit(&scratch, "reindeer", &["--unusual"], "corners"));
    assert_has(&report, "S is bottom left, E top right");
}

#[test]
fn a_solution_of_warehouse_that_reads_one_line_of_moves_is_caught() {
    let scratch = Scratch::new();
    let flags = ["--no-golden", "--runs", "110"];
    assert_has(&caught(stress_habit(&scratch, "warehouse", &flags, "first-line")), "Wrong answer");
    let shrunk = scratch.read("counterexample.in");
    assert_eq!(shrunk.split_once("\n\n").unwrap().1.lines().count(), 2, "{shrunk}");

    // An input from a file keeps a line break too.
    scratch.write("long.in", shrunk + "<\n>\n");
    let report = caught(stress_habit(
        &scratch,
        "warehouse",
        &["--input", "long.in", "--out", "long"],
        "first-line",
    ));
    let shrunk = scratch.read("long/counterexample.in");
    assert_eq!(shrunk.split_once("\n\n").unwrap().1.lines().count(), 2, "{report}");
}

#[test]
fn the_largest_maze_is_like_the_real_ones() {
    let maze = draw(&Scratch::new(), "reindeer", 1, &["--size", "max"]).remove(0);
    let rows: Vec<&str> = maze.lines().collect();
    assert_eq!((rows.len(), rows[0].len()), (141, 141));
    assert!(rows[1].ends_with("E#") && rows[139].starts_with("#S"));
}

#[test]
fn usually_is_a_name_wherever_it_declares_nothing() {
    let declarations = "let usually = 2\nworld 1 +\n  usually x 4\nusually usually > 1";
    let scratch = with_form([declarations, "usually * count(world)", "", ""]);
    assert_eq!(scratch.run(&["run", "form.rules"]).success(), "24\n");
}
