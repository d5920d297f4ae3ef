use super::*;

/// Answers to a puzzle in two parts. As on small inputs, the two are often the same.
const ANSWERS: [(i64, i64); 10] =
    [(1, 1), (4, 4), (0, 0), (2, 2), (6, 6), (37, 26), (12, 9), (8, 7), (15, 14), (120, 98)];
/// One that the reading was not learned from.
const UNSEEN: (i64, i64) = (2321, 2102);

type Print = fn(i64, i64) -> String;

const BOTH: Print = |a, b| format!("{a}\n{b}\n");
const FIRST: Print = |a, _| format!("{a}\n");

fn with_runs<T>(rules: Print, solution: Print, work: impl FnOnce(&[Printed]) -> T) -> T {
    let texts = ANSWERS.map(|(a, b)| (rules(a, b), solution(a, b)));
    work(&texts.each_ref().map(|(expected, output)| Printed { expected, output }))
}

fn reading(rules: Print, solution: Print) -> Reading {
    with_runs(rules, solution, learn).reading
}

/// Whether the reading that is learned from a solution accepts it on every input.
fn accepts(rules: Print, solution: Print) -> bool {
    let reading = reading(rules, solution);
    let mut answers = ANSWERS.into_iter().chain([UNSEEN]);
    answers.all(|(a, b)| reading.answers(&rules(a, b), &solution(a, b)).agree())
}

#[test]
fn a_bare_answer_is_read_strictly() {
    assert!(reading(BOTH, BOTH).is_strict());
    assert!(reading(FIRST, |a, _| format!("{}\n", a % 100)).is_strict());
}

#[test]
fn each_way_of_printing_both_parts_is_read_and_a_wrong_part_is_still_seen() {
    let habits: [Print; 15] = [
        |a, b| format!("Part 1: {a}\nPart 2: {b}\n"),
        |a, b| format!("Part 2: {b}\nPart 1: {a}\n"),
        |a, b| format!("--- Day 11 ---\nPart One:\n{a}\nPart Two:\n{b}\nTook 0.{a}1 s\n"),
        |a, b| format!("p1={a} ({} ms)\np2={b} ({} ms)\n", a * 7 % 5, b * 3 % 11),
        |a, b| format!("There are {a} seats taken.\nThere are {b} seats taken.\n"),
        |a, b| format!("\x1b[32m{a}\x1b[0m\n\x1b[1;33m{b}\x1b[0m\n"),
        |a, b| format!("(np.int64({a}), {b}.0)\n"),
        |a, b| format!("{a} {b}\n"),
        |a, b| format!("Part 1: 37\nPart 2: 26\nPart 1: {a}\nPart 2: {b}\n"),
        |a, b| format!("{}{a}\n#.L\n{b}\n", "L.#\n".repeat(a as usize % 4)),
        |a, b| format!("{}\n{a}\n{}\n{b}\n", a % 3, b % 5),
        |a, b| format!("정답: {a}, {b}\n"),
        |a, b| format!("#1 {a}\n{b}\n"),
        |a, b| format!("{}{b}\n", format!("{a}\n").repeat(if a == 15 { 2 } else { 1 })),
        |a, b| format!("{}{a}\n#O#\n{b}\n", if a == 15 { "99\n" } else { "" }),
    ];
    let (a, b) = UNSEEN;
    for habit in habits {
        assert!(accepts(BOTH, habit), "{}", habit(a, b));
        let reading = reading(BOTH, habit);
        for wrong in [habit(a + 1, b), habit(a, b + 1), habit(b, a)] {
            assert!(!reading.answers(&BOTH(a, b), &wrong).agree(), "{wrong}");
        }
    }
}

#[test]
fn a_solution_to_one_part_is_held_to_that_part() {
    let habits: [(usize, Print); 6] = [
        (1, FIRST),
        (2, |_, b| format!("{b}\n")),
        (2, |_, b| format!("Part 2: {b}\nTime: {} ms\n", b % 7)),
        (1, |a, _| format!("{}\n{a}\n{a}\n", a / 2)),
        (2, |a, b| format!("{}\n{b}\n", a % 3 + 200)),
        (1, |a, _| format!("Part 1: {a}\nPart 2: None\n")),
    ];
    for (part, habit) in habits {
        assert_eq!(reading(BOTH, habit).only_part(), Some(part), "{}", habit(37, 26));
        assert!(accepts(BOTH, habit), "{}", habit(37, 26));
    }
}

#[test]
fn a_part_that_is_always_wrong_is_not_taken_for_a_missing_one() {
    assert!(!accepts(BOTH, |a, b| format!("{a}\n{}\n", b + 1)));
    assert!(!accepts(BOTH, |a, b| format!("Part 1: {a}\nPart 2: {}\n", b + 1)));
    assert!(!accepts(BOTH, |a, b| format!("part_one is {}\npart_two is {b}\n", a + 1)));
}

#[test]
fn debug_lines_are_skipped_however_seldom_they_come() {
    assert!(accepts(FIRST, |a, b| format!("states: {b}\n{a}\n")));
    assert!(accepts(FIRST, |a, b| format!("{b}\n{b} {b}\n\n{a}\ndone\n")));
    assert!(accepts(FIRST, |a, _| format!("{}{a}\n", if a == 8 { "[0, 1]\n" } else { "" })));
    let cases: Print = |a, b| format!("#1 {a}\n#2 {b}\n");
    assert!(accepts(cases, |a, b| format!("0 1\n#1 {a}\n{b}\n#2 {b}\n")));
}

#[test]
fn a_board_that_is_printed_is_skipped_even_where_it_has_one_column() {
    fn board(columns: i64) -> String {
        format!("{}\n", "0 ".repeat(columns as usize)).repeat(2)
    }
    assert!(accepts(FIRST, |a, _| format!("{}{a}\n", board(a))));
    assert!(accepts(FIRST, |a, _| format!("{a}\n{}", board(a))));
    let learned_from_wide = reading(FIRST, |a, _| format!("{}{a}\n", board(3)));
    assert!(learned_from_wide.answers("7\n", &format!("{}7\n", board(1))).agree());
}

#[test]
fn a_second_answer_in_some_runs_is_a_mistake() {
    assert!(!accepts(FIRST, |a, _| format!("{}{a}\n", if a < 2 { "-1\n" } else { "" })));
    assert!(!accepts(FIRST, |a, _| format!("{a}\n{}", if a > 0 { "0\n" } else { "" })));
    assert!(ends_with_answer("1\n", "-1\n1\n") && !ends_with_answer("1\n", "1\n0\n"));
}

#[test]
fn a_few_matches_by_chance_convince_of_nothing() {
    assert!(!with_runs(FIRST, |_, _| "0 1 2\n3 4 5\n".into(), learn).is_convincing);
    assert!(with_runs(FIRST, |a, _| format!("{}\n", a % 100), learn).is_convincing);
}

#[test]
fn the_notes_say_what_was_overlooked() {
    let notes = |rules, solution| {
        with_runs(rules, solution, |runs| learn(runs).reading.notes(runs)).join("\n")
    };
    assert!(notes(FIRST, |a, _| format!("states: 5\n{a}\n")).contains("such as `states: 5`"));
    assert!(notes(FIRST, |a, _| format!("#1 {a}\n")).contains("add `--multi`"));
    assert!(notes(|a, _| format!("#1 {a}\n"), FIRST).contains("lack the `#1`"));
    assert!(notes(BOTH, FIRST).starts_with("only the answer to part 1"));
    assert_eq!(notes(BOTH, BOTH), "");
}
