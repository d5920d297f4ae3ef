//! Searches over all ways. The reference interpreter goes along every way, so mazes with corridors,
//! forks and one-way doors test the components and the contraction against it.

use super::{Dice, outcome, output, spaced};

const MAZES: &str = "
    cases T: 1..1000
    input {
      R: 1..5, C: 1..5, start: cell, end: cell
      toll: grid of 0..3
      door: grid of 0..9
    }
    world R x C
    layer toll: int
    layer door: int

    def passes(a: cell, b: cell) = toll[b] > 0 and (door[a] > 1 or b > a)

    search crossings() {
      from start; step a -> b when passes(a, b); goal c when c == end; count ways
    }
    search doubled() {
      from [start, end]
      step a -> b when passes(a, b)
      step a -> b when door[b] == 9 and passes(a, b)
      goal c when door[c] == 5
      count ways modulo 1009
    }
    search scenic() {
      from start; step a -> b when passes(a, b) cost toll[b] - 1; goal c when c == end; longest way
    }
    search chosen() {
      from [end, start]
      step a -> b when passes(a, b)
      goal c when door[c] > 6 by toll[c]
      longest way
    }
    search spelling() {
      from start
      step a -> b when passes(a, b)
      distinct c by if door[c] > 7 { end } else { c }
      goal c when c.row == end.row
      longest way
    }
    search paying() {
      from start
      carry paid = 0
      step a -> b when passes(a, b) { paid += toll[b] / 3 }
      goal _ when paid == 2
      count ways
    }

    run {
      print crossings(), doubled(), paying()
      for found in [scenic(), chosen(), spelling()] { print found.cost ?? -1, found.path ?? [] }
    }";

fn draw_maze(dice: &mut Dice) -> String {
    let (rows, columns) = (dice.between(2, 5), dice.between(2, 5));
    let ends = [rows, columns, rows, columns].map(|size| dice.between(0, size - 1));
    let mut text = format!("{rows} {columns} {}\n", spaced(ends));
    for most in [3, 9] {
        for _ in 0..rows {
            text += &(spaced((0..columns).map(|_| dice.between(0, most))) + "\n");
        }
    }
    text
}

#[test]
fn mazes_agree_with_going_along_every_way() {
    const CASES: u64 = 60;
    let mazes: String = (0..CASES).map(|seed| draw_maze(&mut Dice::new(seed))).collect();
    let printed = outcome(MAZES, &format!("{CASES}\n{mazes}"), 16 << 20).unwrap();
    let with_choices = printed.lines().step_by(4).filter(|line| !line.starts_with("0 ")).count();
    assert!(with_choices > 20, "too few mazes can be crossed:\n{printed}");
}

#[test]
fn a_finished_search_leaves_its_memory_to_the_next() {
    let calls = "total += crossings(total) + stroll(total).length\n".repeat(20);
    let source = format!(
        "world 2 x 2
        search crossings(_n: int) {{ from world; step a -> b; count ways }}
        search stroll(_n: int) {{ from world; step a -> b; longest way }}
        run {{ var total = 0\n{calls}print total }}"
    );
    assert_eq!(output(&source, ""), "620\n");
}
