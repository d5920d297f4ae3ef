//! The tests that a `tests` declaration makes, and those of a file that has none.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use crate::support::{Scratch, assert_has, files_under, project};

const SUMS: &str = "input { N: 1..50; xs: N values of 0..999 }\nrun { print sum(xs) }\n";

/// The input and the answer of each secret test, by its folder.
type Groups = BTreeMap<String, Vec<(String, String)>>;

/// Makes the tests of `p.rules`.
fn groups_of(scratch: &Scratch, flags: &[&str]) -> Groups {
    scratch.run(&[&["pack", "p.rules", "--out", "out"], flags].concat()).success();
    let mut groups = Groups::new();
    for path in files_under(&scratch.path("out/data/secret"), "in") {
        let group = path.parent().unwrap().file_name().unwrap().to_string_lossy().into();
        let [input, answer] =
            [&path, &path.with_extension("ans")].map(|it| fs::read_to_string(it).unwrap());
        groups.entry(group).or_default().push((input, answer));
    }
    fs::remove_dir_all(scratch.path("out")).unwrap();
    groups
}

fn groups_in(rules: &str) -> Groups {
    groups_of(Scratch::new().write("p.rules", rules), &[])
}

fn numbers(text: &str) -> Vec<i64> {
    text.split_whitespace().filter_map(|word| word.parse().ok()).collect()
}

#[test]
fn the_same_file_gives_the_same_tests_and_a_group_depends_on_no_other() {
    let scratch = Scratch::new();
    let rules = |first| format!("{SUMS}tests {{ group a {{ {first} }}; group b {{ draw 7 }} }}");
    let once = groups_of(scratch.write("p.rules", rules("draw 5 mid")), &["--jobs", "1"]);
    assert_eq!(groups_of(&scratch, &["--jobs", "3", "--engine", "vm"]), once);
    assert_eq!((once["1-a"].len(), once["2-b"].len()), (5, 7));

    let reseeded = groups_in(&rules("draw 5 mid seed 1"));
    assert_ne!(reseeded["1-a"], once["1-a"]);
    assert_eq!(reseeded["2-b"], once["2-b"]);
}

#[test]
fn draws_keep_to_every_kind_of_limit_of_their_group() {
    let groups = groups_in(
        "cases T: 1..9
         input { N: 1..50; xs: N values of 0..999; moves: N lines { far: 1..N, cost: int } }
         run { print sum(xs) }
         tests {
           group tight { T: 2, N: 3..<6, xs: 7..8, moves.far: 2..100, moves.cost: -1; draw 4 max }
           group even { T: 1; assume N % 2 == 0 and xs[0] < 500; draw 6 }
         }",
    );
    for (input, _) in &groups["1-tight"] {
        let lines: Vec<_> = input.lines().map(numbers).collect();
        assert_eq!((lines.len(), &lines[0], &lines[1]), (15, &vec![2], &vec![5]), "{input}");
        assert!(lines[2].iter().all(|x| (7..=8).contains(x)), "{input}");
        assert!(lines[3..8].iter().all(|it| (2..=5).contains(&it[0]) && it[1] == -1), "{input}");
    }
    for (input, _) in &groups["2-even"] {
        let numbers = numbers(input);
        assert!(numbers[0] == 1 && numbers[1] % 2 == 0 && numbers[2] < 500, "{input}");
    }

    let groups = groups_in(
        "input { height: packed grid }
         world as read
         layer height: int
         run { print sum(height[world]) }
         tests { group strip { world.rows: 2, world.cols: 4..7, height: 0..1; draw 3 max } }",
    );
    for (input, _) in &groups["1-strip"] {
        assert_eq!(input.replace('1', "0"), "0000000\n0000000\n");
    }
}

#[test]
fn steering_goes_far_beyond_chance_by_what_the_run_has_left() {
    let groups = groups_in(
        "input { xs: 12 values of 0..99 }
         var rises = 0
         rule finish() { print rises; stop }
         run {
           for (a, b) in pairwise(xs) if b == a + 1 { rises += 1 }
           finish()
         }
         tests { group plain { draw 5 max }; group steered { draw 1 maximize rises } }",
    );
    let most =
        |group: &str| groups[group].iter().map(|(_, answer)| numbers(answer)[0]).max().unwrap();
    assert!(most("2-steered") >= 7 && most("2-steered") > most("1-plain"), "{groups:?}");
}

#[test]
fn a_common_answer_does_not_fill_the_default_set() {
    let rink = fs::read_to_string(project("examples/rink.rules")).unwrap();
    let groups = groups_in(rink.split("tests {").next().unwrap());
    assert_eq!(Vec::from_iter(groups.keys()), ["1-small", "2-mid", "3-max"]);
    let answers: Vec<_> = groups.values().flatten().map(|(_, answer)| numbers(answer)[0]).collect();
    let trivial = answers.iter().filter(|answer| answer.abs() == 1).count();
    assert!(answers.len() == 90 && 3 * trivial < answers.len(), "{answers:?}");
    assert!(BTreeSet::from_iter(&answers).len() >= 15, "{answers:?}");
    assert!(groups["3-max"].iter().all(|(input, _)| input.starts_with("100 100 5\n")));
}

#[test]
fn the_default_set_has_the_usable_golden_files_and_no_input_twice() {
    let scratch = Scratch::new();
    scratch.write("p.rules", "input { N: 1..3 }\nrun { print N }\n");
    scratch.write("p/two.in", "2").write("p/beyond.in", "7\n").write("p/._two.in", "junk");
    let groups = groups_of(&scratch, &[]);
    let inputs =
        |group: &str| Vec::from_iter(groups[group].iter().map(|(input, _)| input.as_str()));
    assert_eq!(groups.len(), 2);
    assert_eq!((inputs("1-golden"), inputs("2-small").len()), (vec!["2\n"], 2));
}

#[test]
fn files_of_ones_own_are_held_to_their_group_and_their_answers() {
    let scratch = Scratch::new();
    let tests = "tests { group own { N: 1..2; files \"data\"; files \"one.txt\" } }";
    scratch.write("p.rules", format!("{SUMS}{tests}")).write("data/한.in", "2\r\n3 4\r\n");
    let pack = || scratch.run(&["pack", "p.rules", "--out", "out"]).failure();
    assert_has(&pack(), "there is no test at `one.txt`");

    scratch.write("one.txt", "3\n1 1 1\n");
    assert_has(&pack(), "`N` is 3, outside its limits of 1..2");
    assert_has(&pack(), "`one.txt` is no valid input of the group `own`");
    let validate = |group| scratch.run(&["validate", "p.rules", "one.txt", "--group", group]).code;
    assert_eq!([validate("own"), validate("other")], [Some(1), Some(2)]);

    scratch.write("one.txt", "1\n5\n").write("data/한.out", "8\n");
    assert_has(&pack(), "error[disputed-answer]");
    assert!(!scratch.path("out").exists());

    scratch.write("data/한.out", "7\n");
    let own = [("2\n3 4\n", "7\n"), ("1\n5\n", "5\n")].map(|(a, b)| (a.into(), b.into()));
    assert_eq!(groups_of(&scratch, &[])["1-own"], own);
}

#[test]
fn a_group_that_no_draw_can_meet_is_named() {
    let scratch = Scratch::new();
    scratch.write("p.rules", format!("{SUMS}tests {{ group odd {{ assume N > 50; draw 1 }} }}"));
    let errors = scratch.run(&["pack", "p.rules", "--out", "out"]).failure();
    assert_has(&errors, "error[cannot-draw]");
    assert_has(&errors, "in this draw");
}

#[test]
fn a_small_grid_is_drawn_with_the_cell_that_a_search_looks_for() {
    let rink = fs::read_to_string(project("examples/rink.rules")).unwrap();
    let scratch = Scratch::new();
    let draw = [
        "gen", "p.rules", "--set", "R=3", "--set", "C=3", "--count", "60", "--seed", "1", "--out",
        "drawn",
    ];
    scratch.write("p.rules", rink).run(&draw).success();
    for path in files_under(&scratch.path("drawn"), "in") {
        assert_eq!(fs::read_to_string(path).unwrap().matches('E').count(), 1);
    }
}
