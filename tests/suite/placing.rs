//! A grid's `placing` with fields, ranges and numbers, and fields that the input gives later.

use std::collections::BTreeSet;

use crate::generating::{draw, numbers};
use crate::support::{Scratch, assert_has};

const SHARKS: &str = "input {
  N: 2..20, M: 1..N * N
  sea: grid placing { 1..M: Shark with number = code }
  Shark.facing: M values of codes sides
  Shark.size: M values of 1..9
}
world N x N
tiles Water { Open = 0 }
layer sea: Water
piece Shark { size: int }
let total = sum(shark.size for shark in Shark)
run { print total; for it in Shark { print it.number, it.at, it.facing, it.size } }
";

const PODS: &str = "input {
  hall: packed grid placing { 'A'..'C': Pod with kind = code, 'B': Pod with kind = 'B', big = true }
}
world 1 x 3
tiles Ground { Open = '.' }
layer hall: Ground
piece Pod { kind: text; big: bool = false }
run { for pod in Pod { print pod.kind, pod.big } }
";

fn with_rules(rules: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("p.rules", rules);
    scratch
}

#[test]
fn pieces_take_their_codes_as_numbers_and_later_values_in_that_order() {
    let printed =
        with_rules(SHARKS).run_on(&["run", "p"], "2 3\n3 0\n1 2\n0 1 2\n7 8 9\n").success();
    assert_eq!(printed, "24\n1 1 0 north 7\n2 1 1 east 8\n3 0 0 south 9\n");
}

#[test]
fn each_number_stands_exactly_once() {
    for (grid, message) in [
        ("1 1\n2 0", "the input has `Shark 1` twice"),
        ("1 0\n0 0", "`sea` has no `Shark 2`"),
        ("1 2\n3 0", "unknown-code"),
    ] {
        let input = format!("2 2\n{grid}\n0 0\n1 1\n");
        assert_has(&with_rules(SHARKS).run_on(&["run", "p"], input).failure(), message);
    }
}

#[test]
fn a_code_cannot_take_the_number_of_an_earlier_piece() {
    let rules =
        "input { Ant: 1 lines of cell; hill: grid placing { 1..1: Ant with number = code } }
        world 1 x 2\nlayer hill: int\npiece Ant {}\nrun { print Ant }";
    let refusal = with_rules(rules).run_on(&["run", "p"], "0 0\n0 1\n").failure();
    assert_has(&refusal, "the input has `Ant 1` twice");
    let apart = with_rules(&rules.replace("1..1", "2..2"));
    assert_eq!(apart.run_on(&["run", "p"], "0 0\n0 2\n").success(), "Ant 1 Ant 2\n");
}

#[test]
fn numbered_pieces_are_drawn_at_every_size() {
    for size in ["small", "mid", "max"] {
        let drawn = draw(&with_rules(SHARKS), "p.rules", 10, &["--size", size]);
        assert!(drawn.iter().any(|input| numbers(input)[1] > 3), "{drawn:?}");
    }
}

#[test]
fn a_generated_piece_gets_its_number_as_its_code() {
    let generators = "generate sea { place Shark at cell(1, 1) with size = 0; place Shark at cell(0, 0) with size = 0 }
        generate Shark.size = 5";
    let scratch = with_rules(&format!("{SHARKS}{generators}"));
    let input = &draw(&scratch, "p.rules", 1, &["--set", "N=2", "--set", "M=2"])[0];
    assert!(input.starts_with("2 2\n2 0\n0 1\n") && input.ends_with("\n5 5\n"), "{input}");
}

#[test]
fn a_single_code_comes_before_a_range() {
    let printed = with_rules(PODS).run_on(&["run", "p"], "CBA\n").success();
    assert_eq!(printed, "C false\nB true\nA false\n");
    let letters = BTreeSet::from_iter(draw(&with_rules(PODS), "p.rules", 30, &[]).concat().chars());
    assert_eq!(String::from_iter(letters), "\n.ABC");
}

#[test]
fn a_generated_piece_gets_the_code_that_gives_its_fields() {
    let generator = "generate hall {
      place Pod at cell(0, 0) with kind = 'C'
      place Pod at cell(0, 2) with kind = 'B', big = true
    }";
    assert_eq!(draw(&with_rules(&format!("{PODS}{generator}")), "p.rules", 1, &[]), ["C.B\n"]);
    let scratch = with_rules(&format!("{PODS}{}", generator.replace("'C'", "'Z'")));
    assert_has(&scratch.run(&["gen", "p"]).failure(), "`hall` has no code for Pod 1");
}
