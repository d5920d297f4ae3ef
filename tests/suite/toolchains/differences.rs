//! The first difference, on right solutions with one mistake planted. Most of the mistakes strike in
//! one round only, so the test knows the round whatever the counterexample is.

use std::fs;

use crate::support::{Scratch, assert_has, project};

const HERD: &str = "tests/solutions/herd/herd.rules";

/// The section of the report on a solution in which each right text has given way to a wrong one.
#[track_caller]
fn section(rules: &str, source: &str, edits: &[(&str, &str)], flags: &[&str]) -> Option<String> {
    let mut text = fs::read_to_string(project(source)).unwrap();
    for (right, wrong) in edits {
        assert_eq!(text.matches(right).count(), 1, "{right}");
        text = text.replace(right, wrong);
    }
    let (scratch, name) = (Scratch::new(), source.rsplit('/').next().unwrap());
    scratch.write(name, text);
    let rules = project(rules);
    let args = ["stress", rules.to_str().unwrap(), name, "--seed", "1", "--size", "mid"];
    let ran = scratch.run(&[&args, flags].concat());
    assert!(ran.stdout.starts_with("Wrong answer\n"), "{ran:?}");
    let (_, section) = ran.stdout.split_once("\nFirst difference:\n")?;
    let lines = section.lines().take_while(|line| line.is_empty() || line.starts_with("  "));
    Some(lines.map(|line| format!("{}\n", line.get(2..).unwrap_or(""))).collect())
}

#[track_caller]
fn herd(solution: &str, right: &str, wrong: &str) -> String {
    let source = format!("tests/solutions/herd/{solution}");
    section(HERD, &source, &[(right, wrong)], &[]).expect("a first difference is named")
}

#[track_caller]
fn pond(solution: &str, edits: &[(&str, &str)]) -> String {
    let source = format!("tests/solutions/pond/{solution}");
    section("tests/solutions/pond/pond.rules", &source, edits, &[]).expect("a difference is named")
}

#[track_caller]
fn assert_names(section: &str, headline: &str) {
    assert_eq!(section.lines().next(), Some(headline), "{section}");
}

#[test]
fn boards_printed_on_one_line() {
    let found =
        herd("prints.rs", "grass[*r][*c] = 0;", "if t != 3 || n != 4 { grass[*r][*c] = 0 }");
    assert_names(&found, "`graze`, in round 3");
    assert_has(&found, "Yours: line 3 of standard error");
    assert_has(&found, "`grass[sheep.at] = 0`");
    assert_has(&found, "[0]");
    assert!(!found.contains("wrote"), "{found}");
}

#[test]
fn nothing_is_said_of_a_solution_that_shows_no_state() {
    let mistake = ("grass[*r][*c] = 0;", "if t != 3 { grass[*r][*c] = 0 }");
    let source = "tests/solutions/herd/prints.rs";
    for print in ["", "eprintln!(\"{:?}\", vec![vec![t; n]; n]);"] {
        let edits = [mistake, ("eprintln!(\"round {t}: {grass:?}\");", print)];
        assert_eq!(section(HERD, source, &edits, &[]), None);
    }
}

#[test]
#[ignore = "needs a C++ compiler"]
fn labelled_boards_with_a_border_in_cpp() {
    let found = herd("prints.cpp", "else r[i] = y", "else if (t != 4 || i != 1) r[i] = y");
    assert_names(&found, "`wander`, in round 4");
    assert_has(&found, "wander(sheep = Sheep 2): onward");
    let found =
        herd("prints.cpp", "grass[r[i]][c[i]] = 0;", "grass[r[i]][c[i]] *= t == 2 && i == 1;");
    assert_names(&found, "`graze`, in round 2");
}

#[test]
#[ignore = "needs a JDK"]
fn unlabelled_boards_among_the_answer_in_java() {
    let found = herd("Prints.java", "else { s[0]", "else if (t != 3 || s[2] != 1) { s[0]");
    assert_names(&found, "`wander`, in round 3");
    assert_has(&found, "of standard output");
    assert_has(&found, "[S]");
}

#[test]
#[ignore = "needs Python"]
fn fields_of_objects_in_python() {
    let wrong = "sheep.way = 'U' if t == 3 else BACK[sheep.way]";
    let found = herd("objects.py", "sheep.way = BACK[sheep.way]", wrong);
    assert_names(&found, "`wander`, in round 3");
    assert_has(&found, ".way` in `main` is U, and should be ");
    assert_has(&found, "✗ onward: ");
    assert_has(&found, &format!("Lines of objects.py that wrote there:\n  23  {wrong}\n"));

    let found = herd("objects.py", "[sheep.c] = 0", "[sheep.c] = int(t == 4)");
    assert_names(&found, "`graze`, in round 4");
    assert_has(&found, "Yours: `farm.field`");
}

#[test]
#[ignore = "needs Python"]
fn globals_in_codes_of_their_own_in_python() {
    let found =
        herd("tables.py", "ys[i], xs[i] = y, x", "if t != 2 or i != 1: ys[i], xs[i] = y, x");
    assert_names(&found, "`wander`, in round 2");
    assert_has(&found, "s[1]` is ");

    let found = herd("tables.py", "hunger[i] -= ", "hunger[i] -= (t == 5 and i == 0) + ");
    assert_names(&found, "`graze`, in round 5");
    assert_has(&found, "Sheep 1's fed.");
}

#[test]
#[ignore = "needs Python"]
fn looking_at_an_object_may_run_its_own_code() {
    let edits = [
        ("        self.flock = [", "        self.flock = [None] * m\n        self.flock[:] = ["),
        ("        return self.r ==", "        len(STEPS)\n        return self.r =="),
        ("[sheep.c] = 0", "[sheep.c] = int(t == 4)"),
    ];
    let found = section(HERD, "tests/solutions/herd/objects.py", &edits, &[]).unwrap();
    assert_names(&found, "`graze`, in round 4");
}

#[test]
#[ignore = "needs Python"]
fn a_list_from_which_pieces_are_deleted_as_they_leave() {
    let found =
        pond("deleting.py", &[("[r, c, way,", "[r - (t == 3 and len(frogs) < m), c, way,")]);
    assert_names(&found, "`hop`, in round 3");
    assert_has(&found, ": the row of number 1 among the pieces of `Frog` that are left.");
}

#[test]
#[ignore = "needs Python"]
fn a_score_that_is_kept_as_a_list_of_its_parts() {
    let found = pond("deleting.py", &[("[1] - 1])", "[1] - 1] + (t == 3))")]);
    assert_names(&found, "`catch`, in round 3");
    assert_has(&found, "`sum(catches)` is ");
}

#[test]
#[ignore = "needs Python"]
fn a_piece_that_plays_on_was_not_removed() {
    // A frog that leaves to the west in round 3 is taken to be in the pond still.
    let edits = [(
        "if is_in(frogs[i]):",
        "if is_in(frogs[i]) or t == 3 and frogs[i][1] == 0 and hops[i] == 2:",
    )];
    assert_names(&pond("numbering.py", &edits), "`hop`, in round 3");
}

#[test]
#[ignore = "needs Python"]
fn pieces_that_seldom_move_rightly_are_known_by_where_they_start() {
    let found = herd("tables.py", "ys[i], xs[i] = y, x", "if m == 1: ys[i], xs[i] = y, x");
    assert_names(&found, "`wander`, in round 1");
    assert_has(&found, "s[0]` is ");
}

#[test]
#[ignore = "needs Python"]
fn mistakes_outside_the_rounds_in_python() {
    let found = herd(
        "tables.py",
        "grass[x, y] = amount",
        "grass[x, y] = amount + (n == 6 and rounds == 2)",
    );
    assert_names(&found, "the set-up, before round 1");

    let found = herd("tables.py", "t < rounds:", "t < rounds + (rounds == 3 and m == 3):");
    assert_names(&found, "the end of `for _ in 1..T { … }`, at round 3");

    for wrong in ["min(100 - it, 6) for", "101 - it for"] {
        let found = herd("tables.py", "100 - it for", wrong);
        assert_has(&found, "`print [sheep.fed for sheep in Sheep]`, after round ");
    }
}

#[test]
#[ignore = "needs Python"]
fn state_that_is_left_over_from_an_earlier_case_in_python() {
    let edits = [
        (
            "\nmain()\n",
            "\nfor case in range(1, int(input()) + 1):\n    print(f'#{case}', end=' ')\n    main()\n",
        ),
        ("sheep.fed += ", "sheep.fed += (case == 2 and t == 2) + "),
    ];
    let found = section(HERD, "tests/solutions/herd/objects.py", &edits, &["--multi"]).unwrap();
    assert_names(&found, "`graze`, in round 2, in case 2");
}

#[test]
#[ignore = "needs Python"]
fn plausible_mistakes_in_bundled_puzzles() {
    let found = |puzzle: &str, edit| {
        let (rules, source) =
            (format!("rules/{puzzle}.rules"), format!("benches/solutions/{puzzle}.py"));
        section(&rules, &source, &[edit], &[]).expect("a first difference is named")
    };
    // The board is worked out in a copy, whose lines are the ones to look at.
    let dust = found("dust", ("share <= 0", "share <= 0 or share == 3"));
    assert!(dust.starts_with("`spread`, in round "), "{dust}");
    assert!(!dust.contains("carried"), "{dust}");
    let dust = found("dust", ("after[r][c] -= share", "after[r][c] -= share - (share == 3)"));
    assert_has(&dust, "after[r][c] -= share - (share == 3)\n");

    let tail = found(
        "tail",
        ("teams.append(team)", "teams.append(team if len(team) != 5 else deque(reversed(team)))"),
    );
    assert!(tail.starts_with("`form_team`, in round 1 "), "{tail}");
    assert_has(&tail, "Yours: `team");

    // The exits go wrong at one golem, and the score only at a later one.
    let forest = found("forest", ("c + 1, (way + 1) % 4", "c + 1, (way - 1) % 4"));
    assert!(forest.starts_with("`descend`, in round "), "{forest}");
}

#[test]
#[ignore = "needs Python"]
fn a_piece_that_is_noted_once_it_rests_is_not_missed_when_it_is_placed() {
    let edits = [
        ("elif fits(r, c + 1) and", "elif r > SKY and fits(r, c + 1) and"),
        ("    total = 0\n", "    total = 0\n    rests = {}\n"),
        (
            "        grid[r][c] = golem\n",
            "        grid[r][c] = golem\n        rests[golem] = (r, c)\n",
        ),
    ];
    let found = section("rules/forest.rules", "benches/solutions/forest.py", &edits, &[]).unwrap();
    assert!(found.starts_with("`descend`, in round "), "{found}");
    assert_has(&found, "`move golem by east, south`");

    // It loses the others too, when the forest is wrongly emptied.
    let edits = [edits.as_slice(), &[("exits.clear()", "exits.clear(); rests.clear()")]].concat();
    let found = section("rules/forest.rules", "benches/solutions/forest.py", &edits, &[]).unwrap();
    assert!(found.starts_with("`descend`, in round "), "{found}");
}

/// Each of these spoils the very variable that would show it, and the next to fail does so a round
/// or more too late.
#[test]
#[ignore = "needs Python"]
fn no_later_difference_is_named_for_a_mistake_that_always_strikes() {
    let found = herd("objects.py", "[sheep.c] = 0", "[sheep.c] //= 2");
    assert_names(&found, "`graze`, in round 2");
    assert_has(&found, "0  0 [0]      1  0  0 [1]");
    for mistake in [("[sheep.c] = 0", "[sheep.c] *= 1"), ("\"DLUR\"", "\"RDLU\"")] {
        assert_eq!(section(HERD, "tests/solutions/herd/objects.py", &[mistake], &[]), None);
    }
}

#[test]
#[ignore = "needs Python"]
fn a_board_that_could_not_be_compared_does_not_put_the_blame_on_printing() {
    let edits = [("carried = 0", "carried = 1")];
    assert_eq!(section("rules/dust.rules", "benches/solutions/dust.py", &edits, &[]), None);
}
