//! Plans over drawn graphs. Whichever order a plan takes its states in, and whatever it prunes or
//! forgets, it must give the moves that the reference interpreter finds breadth first.

use super::{Dice, outcome, output, spaced};

/// The walker's state is its node, and a trail that makes states recur less often the longer it is.
const GRAPH: &str = "
    cases T: 1..1000
    input {
      N: 1..99, depth: 0..9, memory: 0..9
      worth: N values of 0..9
      edges: N lines of 3 values of Edge { to: 0..99, price: 0..9 }
    }
    var at = 0
    var trail: [int] = []
    rule go(k: int) {
      at = edges[at][k].to
      trail = take([k] + trail, memory)
      ensure worth[at] != 4
    }
    def price(k: int) = edges[at][k].price
    def hope(moves: int) = max([worth[at]] + [worth[n] for n in ahead(moves)])
    def ahead(moves: int): {int} =
      if moves <= 0 { {at} } else { {edge.to for n in ahead(moves - 1) for edge in edges[n]} + {at} }
    def goal_is_near() = any(worth[n] == 9 for n in ahead(1))";

fn draw_graphs(cases: u64) -> String {
    let draw = |seed| {
        let dice = &mut Dice::new(seed);
        let (nodes, dearest) = (dice.between(3, 14), dice.pick(&[1, 1, 2, 9]));
        let head = spaced([nodes, dice.between(2, 5), dice.pick(&[0, 1, 2, 9])]);
        let worth = spaced((0..nodes).map(|_| dice.between(0, 9)));
        let edges =
            (0..nodes * 3).flat_map(|_| [dice.between(0, nodes - 1), dice.between(0, dearest)]);
        format!("{head}\n{worth}\n{}\n", spaced(edges))
    };
    format!("{cases}\n{}", (0..cases).map(draw).collect::<String>())
}

/// Runs a plan with these lines. `outcome` holds the engines to the reference.
fn holds_to_reference(step: &str, lines: &str, shown: &str) {
    let source = format!(
        "{GRAPH}
        plan walk() {{ step for k in 0..2 {step}: go(k); {lines} }}
        run {{ if let it = walk() {{ print it.length, it.cost, {shown} }} }}"
    );
    let printed = outcome(&source, &draw_graphs(30), 16 << 20).unwrap();
    assert!(printed.lines().count() >= 5, "{source}\nseldom finds a way");
}

#[test]
fn a_choice_for_each_item_is_the_same_depth_first() {
    for step in ["", "cost price(k)"] {
        for aim in [
            "goal when worth[at] >= 8",
            "goal when worth[at] == 9; within 6; bound at t: int(t > 6)",
            "maximize worth[at]",
            "maximize worth[at]; bound hope(depth - i)",
        ] {
            holds_to_reference(step, &format!("each i in 0..<depth; {aim}"), "it.moves");
        }
    }
    holds_to_reference("cost price(k)", "each _ in 1..depth; goal when worth[at] >= 8", "0");
}

#[test]
fn the_best_within_a_limit_is_the_same_depth_first() {
    for bound in ["", "; bound at t: hope(depth - t)"] {
        holds_to_reference("", &format!("maximize worth[at]; within depth{bound}"), "it.moves");
    }
}

#[test]
fn a_bound_on_the_cost_leaves_the_preferred_way() {
    let goal = "goal when worth[at] == 9; within depth";
    holds_to_reference("", &format!("{goal}; bound 2 - int(goal_is_near())"), "it.moves");
    let bound = "bound min(price(k) for k in 0..2) + 2 - int(goal_is_near())";
    holds_to_reference("cost price(k) + 1", &format!("{goal}; {bound}"), "it.moves");
    let uneven = "bound min(price(k) for k in 0..2) * (at % 2)";
    holds_to_reference("cost price(k)", &format!("{goal}; {uneven}"), "it.moves");
}

/// Every state is reached by many ways of one length, and the uneven bound takes them out of order.
#[test]
fn a_bound_leaves_the_preferred_one_of_many_long_ways() {
    let moves = |bound: &str| {
        let source = format!(
            "var x = 0
            var y = 0
            plan cross() {{
              step for k in 0..1 {{
                if (k + x * y / 3) % 2 == 0 {{ x += 1 }} else {{ y += 1 }}
                ensure x <= 20 and y <= 20 and (x * x + 3 * y) % 11 != 7
              }}
              goal when x == 20 and y == 20
              {bound}
            }}
            run {{ print cross().moves }}"
        );
        output(&source, "")
    };
    let preferred = moves("");
    assert_eq!(preferred.split(' ').count(), 40);
    for bound in ["40 - x - y", "20 - y", "(40 - x - y) * int((x + 2 * y) % 5 == 0)"] {
        assert_eq!(moves(&format!("bound {bound}")), preferred, "{bound}");
    }
}

/// The states alone would take several times the memory that `output` allows.
#[test]
fn a_tree_of_states_is_not_kept() {
    let source = "
        var digits: [int] = []
        plan odd() {
          each _ in 1..8
          step for digit in 0..2: digits += [digit]
          maximize sum(digits) % 11
        }
        run { print odd().moves }";
    assert_eq!(output(source, ""), "0 0 0 2 2 2 2 2\n");
}

/// With nothing kept, this would take 2 ** 60 steps.
#[test]
fn states_that_recur_are_kept() {
    let source = "
        var total = 0
        plan subset() {
          each n in 1..60
          step: total = (total + n * n) % 23
          step {}
          maximize total
        }
        run { print subset().best }";
    assert_eq!(output(source, ""), "22\n");
}
