//! Puzzles with many right answers: `accept`, and the commands that go by it.

use std::fs;

use crate::support::{ENGINES, Scratch, assert_has, project};

const MAZE: &str = "3 3\nS..\n.#.\n..E\n";

/// Any two numbers that add up to the input.
const HALVES: &str = "input { N: 2..99 }
run { print 1, N - 1 }
accept {
  answer { a: 1..N, b: 1..N }
  ensure a + b == N
}
";

fn with_way() -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", fs::read(project("examples/any-way.rules")).unwrap());
    scratch
}

/// The message with which every engine refuses an answer, or nothing if it is right.
fn refusal(scratch: &Scratch, input: &str, answer: impl AsRef<[u8]>, flags: &[&str]) -> String {
    scratch.write("1.in", input).write("1.ans", answer);
    let [first, others @ ..] = ENGINES.map(|engine| {
        let command = ["validate", "p.rules", "1.in", "--answer", "1.ans", "--engine", engine];
        scratch.run(&[&command, flags].concat())
    });
    assert!(others.iter().all(|other| *other == first));
    if first.code == Some(0) {
        assert_eq!(first.stdout, "1.ans is a right answer\n");
        return String::new();
    }
    let errors = first.failure();
    let message = errors.lines().find_map(|line| line.strip_prefix("error[wrong-answer]: "));
    message.unwrap_or_else(|| panic!("{errors}")).into()
}

fn assert_refusals(rules: &str, input: &str, flags: &[&str], answers: &[(&str, &str)]) {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    for (answer, reason) in answers {
        assert_eq!(refusal(&scratch, input, answer, flags), *reason, "{answer:?}");
    }
}

#[test]
fn any_shortest_way_is_right_and_each_other_answer_has_its_reason() {
    let rules = with_way().read("p.rules");
    let answers = [
        ("EESS", ""),
        ("SSEE \r\n\r\n", ""),
        ("\n  EESS", ""),
        ("EE SS", "this row should have no spaces"),
        ("SE", "the piece cannot move: (1, 1) is blocked"),
        ("N", "the piece cannot move: (-1, 0) is outside the world"),
        ("EE", "it does not hold that the way ends on the exit"),
        ("EEWESS", "it does not hold that the way is a shortest one"),
        ("-1", "`-` has no meaning for `moves`"),
        ("EESS\nEESS", "the answer has 1 line left over"),
    ];
    assert_refusals(&rules, MAZE, &[], &answers);
    let answers = [
        ("-1\n", ""),
        ("", "the answer is empty"),
        ("-12", "a line should end before `2`"),
        ("EE", "the answer should have `-1` here, but has `EE`"),
    ];
    assert_refusals(&rules, "2 3\nS#E\n.#.\n", &[], &answers);
}

#[test]
fn an_answer_may_be_saved_in_any_way_but_junk_is_wrong() {
    let scratch = with_way();
    assert_eq!(refusal(&scratch, MAZE, "\u{FEFF}EESS\r\n", &[]), "");
    assert_eq!(refusal(&scratch, MAZE, b"\xFF\xFEE\0E\0S\0S\0", &[]), "");
    assert_ne!(refusal(&scratch, MAZE, b"\x80\0\x01\xFF\0", &[]), "");
}

#[test]
fn limits_and_errors_refuse_an_answer() {
    let rules = "input { N: 1..9; xs: N values of int }
        run { print 1; print 0 }
        accept {
          answer { k: 0..N; picks: k distinct values of int }
          for i in picks { ensure xs[i] > 0 }
        }";
    let answers = [
        ("2\n2 0", ""),
        ("0", ""),
        ("2 2   0", ""),
        ("1\n+2", "a judge would write `+2` as `2`"),
        ("１\n2", "a judge would write `１` as `1`"),
        ("4\n0 1 2 3", "`k` is 4, outside its limits of 0..3"),
        ("2\n0", "the answer ends in `picks`, after 1 of 2 values"),
        ("1\n1", "this condition does not hold"),
    ];
    assert_refusals(rules, "3\n5 -5 5\n", &[], &answers);
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    assert_has(&refusal(&scratch, "3\n5 -5 5\n", "1\n7", &[]), "there is no item 7");
    assert_has(&refusal(&scratch, "3\n5 -5 5\n", "2\n0 0", &[]), "`picks`");
}

#[test]
fn a_grid_of_an_answer_fills_its_layer() {
    let rules = "input { R: 1..9, C: 1..9 }
        world R x C from 1
        tiles Color { Black = 'B', White = 'W' }
        layer paint: Color
        run { for c in world if (c.row + c.col) % 2 == 0 { paint[c] = White }; print board(paint) }
        accept {
          answer { paint: packed grid }
          ensure all(paint[c] != paint[n] for c in world for n in neighbors(c)), \"neighbours differ\"
        }";
    let answers = [
        ("BWB\nWBW\n", ""),
        ("WBW\nBWB\n", ""),
        ("BWBWBW\n", "a line should end before `WBW`"),
        ("B W B\nWBW\n", "this row should have no spaces"),
        ("BWB\nWBB\n", "it does not hold that neighbours differ"),
        ("BWB\n", "the answer ends in `paint`, after 0 of 3 values"),
    ];
    assert_refusals(rules, "2 3\n", &[], &answers);
}

#[test]
fn each_case_and_part_has_its_own_answer() {
    let answers = [
        ("#1 2 3\n#2 4 3\n", ""),
        ("#1 2 3\n#2 4 4\n", "this condition does not hold (in case 2 of 2)"),
        ("#1 2 3\n#21 6\n", "expected `#2`, found `#21`"),
    ];
    assert_refusals(HALVES, "2\n5\n7\n", &["--multi"], &answers);

    let numbered = HALVES
        .replace("print", "print \"#{case}\",")
        .replace("answer {", "answer { \"#\", _: case..case,");
    let numbered = format!("cases T: 1..9\n{numbered}");
    for flags in [&[][..], &["--multi"]] {
        assert_refusals(&numbered, "2\n5\n7\n", flags, &answers[..2]);
    }

    let parts = format!("parts 2\n{}", HALVES.replace("== N", "== N - part + 1"));
    let second = "this condition does not hold (in part 2 of 2)";
    assert_refusals(&parts, "5\n", &[], &[("2 3\n2 2", ""), ("2 3\n2 3", second)]);
    assert_refusals(&parts, "5\n", &["--part", "2"], &[("3 1", ""), ("3 2", second)]);
}

#[test]
fn a_blank_line_is_an_empty_list() {
    let rules = "cases T: 1..9
        input { N: 0..9 }
        run { print 1..N }
        accept { answer { xs: values of 1..9 }; ensure count(xs) == N }";
    assert_refusals(rules, "4\n0\n2\n0\n1\n", &[], &[("\n9 9\n\n4\n", "")]);
}

#[test]
fn without_accept_only_the_answer_of_the_rules_is_right() {
    let answers = [("1 4 \n", ""), ("2 3", "line 1 is `2 3`, and should be `1 4`")];
    assert_refusals(HALVES.split("accept").next().unwrap(), "5\n", &[], &answers);
}

#[test]
fn an_answer_that_exhausts_the_rules_is_wrong() {
    let rules = "run { print 1 }\naccept { answer { k: int }; let xs = [0] * k; ensure count(sorted(xs)) == 1 }";
    let scratch = Scratch::new();
    let reason =
        refusal(scratch.write("p.rules", rules), "", "900000000", &["--max-memory", "16M"]);
    assert_has(&reason, "in judging it, the run needs more than 16 MiB");
}

#[test]
fn a_bad_input_is_no_fault_of_the_answer() {
    let scratch = Scratch::new();
    scratch.write("p.rules", HALVES).write("1.in", "5 6\n").write("1.ans", "2 3\n");
    let errors = scratch.run(&["validate", "p.rules", "1.in", "--answer", "1.ans"]).failure();
    assert_has(&errors, "error[unread-input]");
}

#[test]
fn a_golden_file_may_hold_any_right_answer() {
    let scratch = Scratch::new();
    scratch.write("p.rules", HALVES).write("p/1.in", "5\n").write("p/1.out", "3 2\n");
    assert_eq!(scratch.run(&["test", "p.rules", "--bless"]).success(), "p: 1 passed\n");

    let ran = scratch.write("p/1.out", "3 3\n").run(&["test", "p.rules"]);
    assert_has(&ran.stdout, "is refused: `a + b == N` does not hold: `a + b` is 6, and `N` is 5");
    assert_has(&scratch.run(&["test", "p.rules", "--bless"]).success(), "1 blessed");
    assert_eq!(scratch.read("p/1.out"), "1 4\n");
}

#[test]
fn rules_whose_own_answer_is_refused_blame_no_solution() {
    let scratch = Scratch::new();
    scratch.write("p.rules", HALVES.replace("N - 1 }", "N }"));
    scratch.write("p/1.in", "5\n").write("p/1.out", "1 5\n");
    let solution = env!("CARGO_BIN_EXE_rulesim");
    for command in [
        &["test", "p.rules"][..],
        &["stress", "p.rules", solution],
        &["judge", "p.rules", solution],
    ] {
        let ran = scratch.run(command);
        assert_eq!(ran.code, Some(1));
        assert_has(&ran.stderr, "error[refuses-own-answer]");
    }
}

#[test]
fn stress_takes_other_right_answers_and_shrinks_a_wrong_one() {
    let scratch = Scratch::new();
    scratch.write("p.rules", HALVES);
    let stress = |prints: &str| {
        scratch.write("mine.rules", format!("input {{ N: int }}\nrun {{ print {prints} }}"));
        let solution = ["--", env!("CARGO_BIN_EXE_rulesim"), "run", "mine.rules"];
        scratch
            .run(&[&["stress", "p.rules", "--runs", "40", "--seed", "1"][..], &solution].concat())
    };
    assert_has(&stress("N / 2, N - N / 2").success(), "No difference on 40 inputs");
    let report = stress("N / 2, N / 2").stdout;
    assert_has(&report, "Input:\n  3\n\nOne right answer:\n  1 2\n\nActual:\n  1 1\n");
    assert_has(
        &report,
        "Refused because:\n  `a + b == N` does not hold: `a + b` is 2, and `N` is 3\n",
    );
}

#[test]
fn the_words_of_an_ensure_are_in_its_error() {
    let scratch = Scratch::new();
    scratch.write("p.rules", "var n = 1\nrun { n += 1; ensure n < 2, \"it is small\" }");
    assert_has(
        &scratch.run(&["run", "p.rules"]).failure(),
        "it does not hold that it is small, and nothing",
    );
}
