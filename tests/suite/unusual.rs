//! `usually` marks inputs that are valid, but that the judge does not use.

use crate::generating::{draw_from, numbers};
use crate::reading::with_form;
use crate::stress::{caught, stress, with_sum_rules};
use crate::support::{Scratch, assert_has};

const THREE: &str = "usually N >= 3, \"there are three numbers\"\n";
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
    assert_has(&ran.success(), "is valid, but unusual\n");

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
        assert!(draws_two(&["--set", "N=2"]), "{convention}");
    }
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
}

#[test]
fn shrinking_breaks_no_convention_that_the_input_keeps() {
    let scratch = with_conventions(&format!("{THREE}usually min(numbers) > 0\n"));
    scratch.write("usual.in", "4\n9 9 9 600\n").write("zero.in", "4\n0 9 9 600\n");
    for (folder, flags, shrunk) in [
        ("drawn", &[][..], [1, 1, 3, 500]),
        ("usual", &["--input", "usual.in", "--unusual"], [1, 1, 3, 500]),
        ("zero", &["--input", "zero.in"], [0, 0, 3, 500]),
    ] {
        let report = caught(stress(&scratch, &[flags, &["--out", folder]].concat(), &["wrong"]));
        let mut found = numbers(&scratch.read(&format!("{folder}/counterexample.in")));
        found.sort_unstable();
        assert_eq!(found, shrunk, "{report}");
        assert_eq!(report.contains("the input is unusual"), folder == "zero", "{report}");
    }
}

#[test]
fn stress_tries_unusual_inputs_only_when_asked_and_then_says_so() {
    let small = "usually max(numbers) < 500, \"the numbers are small\"\n";
    let scratch = with_conventions(small);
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
