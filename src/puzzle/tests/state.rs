//! Failure, `together` and collections, against models that copy their whole state.

use std::collections::{BTreeMap, BTreeSet};

use super::{SIDES, cells, holds_to_model, spaced, spaced_cells};

#[derive(Clone, Default)]
struct State {
    list: Vec<i64>,
    set: BTreeSet<i64>,
    map: BTreeMap<i64, Vec<i64>>,
    layer: [i64; 6],
    /// The column and the weight of each piece, until it is removed.
    pieces: Vec<Option<(i64, i64)>>,
    output: String,
}

/// Plays orders up to the one that ends this attempt, and says whether it fires.
fn attempt(state: &mut State, orders: &mut dyn Iterator<Item = (i64, i64)>) -> bool {
    while let Some((verb, n)) = orders.next() {
        let column = n % 6;
        let standing = state.pieces.iter().position(|it| it.is_some_and(|it| it.0 == column));
        match (verb, standing) {
            (OPEN, _) => {
                let mut copy = state.clone();
                if attempt(&mut copy, orders) {
                    *state = copy;
                }
            }
            (CLOSE, _) => return n % 2 == 0,
            (2, _) => state.list.push(n),
            (3, _) => state.list.iter_mut().take(1).for_each(|item| *item += n),
            (4 | 5, _) => _ = state.set.insert(n),
            (6, _) => _ = state.set.remove(&n),
            (7 | 8, _) => state.map.entry(n).or_default().push(column),
            (9, _) => _ = state.map.remove(&n),
            (10, _) => state.layer[column as usize] += n,
            (11, _) => state.layer.rotate_right(1),
            (12, None) => state.pieces.push(Some((column, n))),
            (12, Some(index)) => state.pieces[index] = None,
            (13, Some(index)) => state.pieces[index].iter_mut().for_each(|it| it.1 += 1),
            (14, _) => state.output += &format!("{n}\n"),
            _ => {}
        }
    }
    true
}

const OPEN: i64 = 0;
const CLOSE: i64 = 1;

#[test]
fn a_failed_rule_leaves_the_state_exactly_as_it_was() {
    // The input gives each attempt's length in place of its number, so that a rule can skip it.
    let source = "cases T: 1..1000
        input { N: 0..999, orders: N lines { verb: 0..14, n: 0..999 } }
        world 1 x 6
        layer heat: int
        piece Box { solid; weight: int }
        var list: [int] = []
        var seen: {int} = {}
        var map: {int: [int]} = {}
        rule play(index: int) {
          if index < N {
            let (verb, n) = orders[index]
            let c = cell(0, n % 6)
            match verb {
              0: try play(index + 1)
              1: ensure n % 2 == 0
              2: list += [n]
              3: if count(list) > 0 { list[0] += n }
              4, 5: seen += [n]
              6: seen -= [n]
              7, 8: map[n] += [c.col]
              9: map -= [n]
              10: heat[c] += n
              11: shift(heat, world)
              12: if let box = Box[c] { remove box } else { place Box at c with weight = n }
              13: if let box = Box[c] { box.weight += 1 }
              14: print n
            }
            if verb != 1 { play(index + 1 + if verb == 0 { n } else { 0 }) }
          }
        }
        run {
          play(0)
          print 0, list, seen, [(k, v) for (k, v) in map], heat
          print 0, [(box.number, box.at.col, box.weight) for box in Box]
        }";
    holds_to_model(source, 100, |dice| {
        let (mut orders, mut open) = (Vec::new(), Vec::new());
        while orders.len() < 100 || !open.is_empty() {
            let verb = if orders.len() < 100 { dice.between(0, 14) } else { CLOSE };
            match verb {
                OPEN => open.push(orders.len()),
                CLOSE => match open.pop() {
                    Some(start) => orders[start] = (OPEN, (orders.len() - start) as i64),
                    None => continue,
                },
                _ => {}
            }
            orders.push((verb, dice.between(0, 19)));
        }
        let mut state = State::default();
        attempt(&mut state, &mut orders.iter().copied());
        let State { list, set, map, layer, pieces, output } = state;
        let map = spaced(map.iter().map(|(key, items)| format!("{key} {}", spaced(items))));
        let pieces = pieces.iter().zip(1..).filter_map(|(piece, number)| {
            piece.map(|(column, weight)| spaced([number, column, weight]))
        });
        let first = spaced([spaced(list), spaced(set), map, spaced(layer)]);
        let input = format!("{} {}", orders.len(), spaced_cells(orders));
        (input, format!("{output}0 {first}\n0 {}", spaced(pieces)))
    });
}

#[test]
fn together_does_not_depend_on_the_order_of_its_loop() {
    // A loop over the whole world is lowered differently from one over a list.
    for sweep in ["order", "world by index(order, c) ?? 0"] {
        let source = format!(
            "cases T: 1..1000
            input {{
              heat: grid of 0..99
              order: 12 values of cell
              Car: 5 lines {{ at: cell, facing: codes sides }}
            }}
            world 3 x 4, wrap
            layer heat: int
            layer echo: [int]
            piece Car {{ solid }}
            var total = 0
            var tally: {{int: int}} = {{}}
            run {{
              together for c in {sweep} {{
                for b in neighbors(c) {{
                  try {{ heat[b] += heat[c] / 5; heat[c] -= heat[c] / 5; ensure heat[b] < 50 }}
                }}
                echo[c + east] = [heat[c] + total]
                total += heat[c]
                tally[heat[c] % 3] += 1
              }}
              print heat[world], [echo[c][0] for c in world], total, [tally[k] ?? 0 for k in 0..2]
              try together for c in order if let car = Car[c] {{ move car by car.facing }}
              print [car.at for car in Car]
            }}"
        );
        holds_to_model(&source, 60, |dice| {
            let mut order: Vec<_> = cells(3, 4).collect();
            let heat: Vec<i64> = order.iter().map(|_| dice.between(0, 99)).collect();
            let beside = |index: usize, side: usize| {
                let (row, column) =
                    (index as i64 / 4 + SIDES[side].0, index as i64 + SIDES[side].1);
                (row.rem_euclid(3) * 4 + column.rem_euclid(4)) as usize
            };
            let mut after = heat.clone();
            for (from, to) in (0..48).map(|pair| (pair / 4, beside(pair / 4, pair % 4))) {
                let flow = if heat[to] < 50 { heat[from] / 5 } else { 0 };
                after[from] -= flow;
                after[to] += flow;
            }
            let echo = (0..12).map(|index| heat[beside(index, 3)]);
            let tally = (0..3).map(|k| heat.iter().filter(|it| *it % 3 == k).count() as i64);
            let first =
                spaced(after.into_iter().chain(echo).chain([heat.iter().sum()]).chain(tally));

            let mut spots: Vec<usize> = (0..12).collect();
            dice.shuffle(&mut spots);
            let cars: Vec<_> = spots[..5].iter().map(|at| (*at, dice.below(4))).collect();
            let ends: Vec<_> = cars.iter().map(|(at, side)| beside(*at, *side)).collect();
            let crash = ends.iter().collect::<BTreeSet<_>>().len() < ends.len();
            let ends = if crash { &spots[..5] } else { &ends };
            let second = spaced(ends.iter().flat_map(|at| [at / 4, at % 4]));

            dice.shuffle(&mut order);
            let cars = spaced(cars.iter().flat_map(|(at, side)| [at / 4, at % 4, *side]));
            (spaced([spaced(&heat), spaced_cells(order), cars]), format!("{first}\n{second}"))
        });
    }
}
