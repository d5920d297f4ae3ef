//! `--part`, on every command that runs a puzzle.

use crate::support::{Scratch, assert_has};

const DECLARED: &str = "\
parts 2
input { N: 1..100 }
assume part == 1 or N > 50, \"part 2 needs a large number\"
run { print N * 10 ** part }
";
const BY_LINE: &str = "input { N: 1..100 }\nrun {\n  print N * 10\n  print N * 100\n}\n";

fn with_rules(rules: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    scratch
}

#[test]
fn a_part_is_a_declared_one_or_a_line_of_the_answer() {
    for rules in [DECLARED, BY_LINE] {
        let scratch = with_rules(rules);
        let run = |flags: &[&str], input| scratch.run_on(&[&["run", "p"], flags].concat(), input);
        assert_eq!(run(&["--part", "1"], "7").success(), "70\n");
        assert_eq!(run(&["--part", "2"], "60").success(), "6000\n");
        assert_eq!(run(&["--part", "2", "--multi"], "2 60 70").success(), "#1 6000\n#2 7000\n");
        assert_has(&run(&["--part", "3"], "60").failure(), "there is no part 3");
        assert_eq!(run(&["--part", "0"], "60").code, Some(2));
    }
}

#[test]
fn an_input_need_be_valid_only_for_the_chosen_part() {
    let scratch = with_rules(DECLARED);
    scratch.run_on(&["validate", "p", "--part", "1"], "7\n").success();
    assert_has(&scratch.run_on(&["validate", "p"], "7\n").failure(), "needs a large number");
    assert_eq!(scratch.run(&["gen", "p", "--part", "1", "--set", "N=7"]).success(), "7\n");
}

#[test]
fn a_golden_file_holds_the_chosen_part_or_a_line_for_each() {
    let scratch = with_rules(DECLARED);
    scratch.write("p/both.in", "60\n").write("p/both.out", "600\n6000\n");
    scratch.write("p/second.in", "70\n").write("p/second.out", "7000\n");
    assert_eq!(scratch.run(&["test", "p", "--part", "2"]).success(), "p: 2 passed\n");
    assert_has(&scratch.run(&["test", "p", "--part", "1"]).stdout, "p: 1 passed, 1 failed");
    assert_eq!(scratch.run(&["test", "p", "--part", "1", "--bless"]).code, Some(2));
}

#[test]
fn a_trace_shows_the_chosen_part_alone() {
    let args = ["trace", "p", "--part", "2", "--multi", "--format", "json"];
    let trace = with_rules(DECLARED).run_on(&args, "2 60 70").success();
    assert_has(&trace, r#""case":1,"part":2"#);
    assert_has(&trace, r#""case":2,"part":2"#);
    assert!(!trace.contains(r#""part":1"#), "{trace}");
}
