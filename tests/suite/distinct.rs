//! `gen` keeps to `distinct` by construction, and a run keeps to its memory limit. Every draw here
//! is also held to `validate`.

use std::collections::BTreeSet;

use crate::generating::{draw_from, numbers};
use crate::reading::with_form;
use crate::support::{Scratch, assert_has};

const BOARD: &str = "world 4 x 4\nlayer heat: int\npiece Ant {}";

#[test]
fn a_range_can_be_used_up_exactly() {
    for items in [
        "xs: 2000 distinct values of -1000..999",
        "xs: 8 distinct values of codes compass",
        "xs: 40 distinct values of char",
        "xs: 500 distinct lines of word",
        "xs: 500 distinct values of int",
        "xs: 30 lines of 4 distinct values of 1..4",
        "xs: 24 distinct lines of 4 distinct values of 1..4",
        "xs: 55 distinct lines { a: 1..10, b: 1..a }",
        "xs: 14 distinct lines { n: 1..3, ys: n values of 0..1 }",
        "xs: 64 distinct lines { at: cell, way: codes sides }",
        "xs: 16 lines { at: distinct cell, id: distinct 1..16 }",
        "Ant: 16 lines { at: distinct cell }",
        "Ant: 16 distinct lines { row: 0..3, col: 0..3 }",
        "heat: grid of distinct 1..16",
    ] {
        let drawn = draw_from(&format!("input {{ {items} }}\n{BOARD}"), 6, &[]);
        assert!(BTreeSet::from_iter(drawn).len() > 2, "{items}");
    }
}

#[test]
fn cells_that_size_the_world_are_kept_apart() {
    draw_from("input { dots: 99 distinct lines of point }\nworld holding dots", 6, &[]);
}

#[test]
fn every_order_is_drawn() {
    let drawn = draw_from("input { xs: 4 distinct values of 1..4 }", 300, &[]);
    assert_eq!(BTreeSet::from_iter(drawn).len(), 24);
}

#[test]
fn sizes_leave_room() {
    let largest = |declarations| -> BTreeSet<usize> {
        let drawn = draw_from(declarations, 4, &["--size", "max"]);
        drawn.iter().map(|text| numbers(text.lines().last().unwrap()).len()).collect()
    };
    let counted = "input { K: 1..1000000, N: 1..50; xs: K distinct values of 1..N }";
    assert_eq!(largest(counted), BTreeSet::from([50]));
    assert_eq!(largest("input { xs: distinct values of 1..7 }"), BTreeSet::from([7]));
    let square = "input { N: 1..999; heat: grid of distinct 1..150 }\nworld N x N\nlayer heat: int";
    assert_eq!(largest(square), BTreeSet::from([12]));
    draw_from("input { xs: 200 lines { n: 1..9, ys: n distinct values of 1..3 } }", 4, &[]);
}

#[test]
fn a_line_is_drawn_again_if_its_generator_repeats_a_value() {
    let pieces = "input { Ant: 12 lines { at: distinct cell } }\ngenerate Ant.at = pick(world)";
    draw_from(&format!("{pieces}\n{BOARD}"), 6, &[]);
    draw_from("input { xs: 15 lines { a: distinct int } }\ngenerate xs.a = pick(1..20)", 6, &[]);
    let whole = "input { xs: distinct values of int }\ngenerate xs = [7, 7]";
    let ran = with_form([whole, "0", "", ""]).run(&["gen", "form.rules"]);
    assert_has(&ran.failure(), "a generator gives `xs` the same value twice");
}

#[test]
fn the_values_that_are_kept_count_toward_the_memory_limit() {
    let input = (0..200_000).map(|number| format!("{number} ")).collect::<String>();
    for declarations in [
        "input { xs: distinct values of int }",
        "input { xs: grid of distinct int }\nworld as read\nlayer xs: int",
    ] {
        let run = |declarations: &str| {
            let scratch = Scratch::new();
            scratch.write("it.rules", format!("{declarations}\nrun {{ print 1 }}"));
            scratch.run_on(&["run", "--max-memory", "9M", "it.rules"], input.clone())
        };
        assert_eq!(run(&declarations.replace("distinct ", "")).success(), "1\n");
        assert_has(&run(declarations).failure(), "memory-limit");
    }
}
