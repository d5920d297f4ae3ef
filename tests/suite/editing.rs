//! A puzzle is its rules file: an edit changes the answers, with no rebuild. Each expected answer
//! is worked out in the comment above it.

use std::fs;

use crate::support::{ENGINES, Scratch, project};

/// Holds the puzzle's answers to an input, before and after each `(old, new)` is replaced.
#[track_caller]
fn assert_changes(puzzle: &str, edits: &[(&str, &str)], input: &str, answers: [i32; 2]) {
    let original = fs::read_to_string(project(&format!("rules/{puzzle}.rules"))).unwrap();
    let edited = edits.iter().fold(original.clone(), |text, (old, new)| {
        assert_eq!(text.matches(old).count(), 1, "{old:?} stands once in {puzzle}.rules");
        text.replace(old, new)
    });
    let scratch = Scratch::new();
    for (rules, answer) in [original, edited].iter().zip(answers) {
        scratch.write("puzzle.rules", rules);
        for engine in ENGINES {
            let ran = scratch.run_on(&["run", "puzzle.rules", "--engine", engine], input);
            assert_eq!(ran.success(), format!("{answer}\n"));
        }
    }
}

#[test]
fn another_order_of_priorities() {
    let west = "  roll_west: move golem by west, south; turn golem left\n";
    let east = "  roll_east: move golem by east, south; turn golem right\n";
    // The first golem scores 7. The second lands on it, and can roll either way. Westward it goes
    // on to the floor, for 7. Eastward the wall stops it with its exit facing the wall, for 5.
    let edits = [(west, ""), (east, &format!("{east}{west}") as &str)];
    assert_changes("forest", &edits, "7 7 2\n5 0\n5 0\n", [14, 12]);
}

#[test]
fn another_shape() {
    // The first golem scores 5. The second rolls east off it and leaves by its exit, for 5 more.
    // With no south arm it has no room to roll, and stays on top with its feet on row 3.
    assert_changes("forest", &[("| . # .", "| . . .")], "5 5 2\n2 0\n2 0\n", [10, 8]);
}

#[test]
fn other_joins() {
    let input = "\
        5 2 1\n\
        1 1 1 1 0\n1 3 3 0 4\n1 3 3 1 0\n1 1 1 1 0\n0 0 0 0 0\n\
        1 1\n0 0\n\
        1 1\n1 1\n\
        0 0\n0 0\n\
        1 1\n1 1\n\
        1 1\n1 2\n\
        4 0 1 1000\n";
    // The east side is walled off from the top, so the way is down the south side (2 steps), round
    // the corner and along the east side (2), off the cube (1) and to the exit (1). With the sides
    // no longer joined to each other, there is no way.
    let corners = "    join side[d].edge(east) to side[d.left].edge(west)\n";
    assert_changes("escape", &[(corners, "")], input, [6, -1]);
}
