//! Moving, pushing and turning, and steps across seams.

use std::collections::BTreeSet;

use super::{Cell, SIDES, cells, holds_to_model, spaced, spaced_cells};

#[test]
fn a_push_moves_every_rectangle_in_the_way_or_none() {
    for (wrap, wraps) in [("", false), (", wrap", true)] {
        let source = format!(
            "cases T: 1..1000
            input {{
              wall: cell
              boxes: 8 lines {{ at: cell, h: 1..2, w: 1..2 }}
              orders: 12 lines {{ who: 0..7, way: codes sides }}
            }}
            world 5 x 6{wrap}
            piece Box {{ solid; shape rect(h, w); blocked c when c == wall; h: int; w: int }}
            run {{
              for box in boxes {{ try place Box at box.at with h = box.h, w = box.w }}
              for order in orders if order.who < count(Box) {{
                let box = [b for b in Box][order.who]
                try push box by order.way
              }}
              print [Box[c].number ?? 0 for c in world]
            }}"
        );
        holds_to_model(&source, 100, |dice| {
            let board: Vec<Cell> = cells(5, 6).collect();
            let wall = dice.pick(&board);
            let add = |(row, column): Cell, (down, across): Cell| match wraps {
                true => ((row + down).rem_euclid(5), (column + across).rem_euclid(6)),
                false => (row + down, column + across),
            };
            let is_open = |cell: &Cell| *cell != wall && board.contains(cell);
            let owner = |boxes: &[Vec<Cell>], cell: &Cell| {
                boxes.iter().position(|covered| covered.contains(cell))
            };
            let (mut input, mut boxes) = (vec![wall], Vec::<Vec<Cell>>::new());
            for _ in 0..8 {
                let (at, size) = (dice.pick(&board), (dice.between(1, 2), dice.between(1, 2)));
                input.extend([at, size]);
                let covered: Vec<Cell> = cells(size.0, size.1).map(|it| add(at, it)).collect();
                if covered.iter().all(|cell| is_open(cell) && owner(&boxes, cell).is_none()) {
                    boxes.push(covered);
                }
            }
            for _ in 0..12 {
                let (who, side) = (dice.below(8), dice.below(4));
                input.push((who as i64, side as i64));
                let mut moved = boxes.clone();
                let (mut pushed, mut waiting) = (BTreeSet::new(), vec![who]);
                while let Some(index) = waiting.pop() {
                    if index < boxes.len() && pushed.insert(index) {
                        moved[index].iter_mut().for_each(|cell| *cell = add(*cell, SIDES[side]));
                        waiting.extend(moved[index].iter().filter_map(|it| owner(&boxes, it)));
                    }
                }
                if moved.iter().flatten().all(is_open) {
                    boxes = moved;
                }
            }
            let owners = board.iter().map(|cell| owner(&boxes, cell).map_or(0, |index| index + 1));
            (spaced_cells(input), spaced(owners))
        });
    }
}

#[test]
fn a_chain_is_a_queue_of_cells() {
    for solid in [true, false] {
        let source = format!(
            "cases T: 1..1000
            input {{ orders: 60 lines {{ verb: 0..9, way: codes sides }} }}
            world 5 x 5
            piece Snake {{ shape chain; {} }}
            run {{
              let snake = place Snake along [cell(2, 2)]
              for order in orders {{
                try match order.verb {{
                  0: reverse(snake)
                  1: if count(snake.cells) > 1 {{ shrink(snake) }}
                  2: {{ grow(snake, order.way); reverse(snake); shrink(snake); ensure false }}
                  3..5: move snake by order.way
                  _: grow(snake, order.way)
                }}
              }}
              print snake.cells
              print [c for c in world if Snake[c]]
            }}",
            if solid { "solid" } else { "" }
        );
        holds_to_model(&source, 60, |dice| {
            let (mut input, mut snake) = (Vec::new(), vec![(2, 2)]);
            for _ in 0..60 {
                let (verb, side) = (dice.below(10), dice.below(4));
                input.extend([verb, side]);
                let head = (snake[0].0 + SIDES[side].0, snake[0].1 + SIDES[side].1);
                let kept = &snake[..snake.len() - usize::from(verb <= 5)];
                let fits = cells(5, 5).any(|cell| cell == head) && !(solid && kept.contains(&head));
                match verb {
                    0 => snake.reverse(),
                    1 if snake.len() > 1 => snake = kept.to_vec(),
                    3.. if fits => snake = [&[head], kept].concat(),
                    _ => {}
                }
            }
            let covered: BTreeSet<Cell> = snake.iter().copied().collect();
            (spaced(input), format!("{}\n{}", spaced_cells(snake), spaced_cells(covered)))
        });
    }
}

/// Any way of gluing the edges of three squares, some of them left free.
#[test]
fn crossing_seams_and_coming_back_returns_to_the_start() {
    let source = "cases T: 1..1000
        input {
          N: 1..4, J: 0..6
          seams: J lines { a: 0..2, a_side: codes sides, b: 0..2, b_side: codes sides }
          turns: 12 values of codes [straight, straight, left, right]
        }
        world {
          face[k in 0..2]: N x N
          for s in seams { join face[s.a].edge(s.a_side) to face[s.b].edge(s.b_side) }
        }
        piece Ant {}
        def returns(start: cell, heading: dir) = (Ant[start].facing after {
          let ant = place Ant at start facing heading
          var taken: [turn] = []
          for t in turns { try { turn ant t; move ant by ant.facing; taken += [t] } }
          for all t in reversed(taken) {
            move ant by -ant.facing
            turn ant t; turn ant t; turn ant t
          }
        }) == heading
        run {
          print count(c for c in world for d in sides if c.next(d))
          print all(c in neighbors(b) for c in world for b in neighbors(c))
          print all(returns(c, d) for c in take(world, 3) for d in sides)
        }";
    holds_to_model(source, 40, |dice| {
        let (size, seams) = (dice.between(1, 4), dice.between(0, 6));
        let mut edges: Vec<Cell> = cells(3, 4).collect();
        dice.shuffle(&mut edges);
        let joined = spaced_cells(edges.into_iter().take(2 * seams as usize));
        let turns = spaced((0..12).map(|_| dice.below(4)));
        let steps = 3 * 4 * size * (size - 1) + 2 * seams * size;
        (format!("{size} {seams} {joined} {turns}"), format!("{steps}\ntrue\ntrue"))
    });
}

#[test]
fn a_quarter_turn_is_that_of_the_model_and_four_change_nothing() {
    let source = "cases T: 1..1000
        input { corner: cell, size: 1..5, spots: 8 values of cell }
        world 5 x 5
        layer label: [int]
        layer n: int
        piece Fly {}
        piece Slab { shape rect(1, 2) }
        piece Worm { solid; shape chain }
        piece Blob { solid; shape cells }
        piece Flag { shape facing north { | # # | @ . } }
        def things() {
          var all: [piece] = []
          for p in Fly { all += [p] }
          for p in Slab { all += [p] }
          for p in Worm { all += [p] }
          for p in Blob { all += [p] }
          for p in Flag { all += [p] }
          all
        }
        def state() = ([(p.at, p.facing, p.cells) for p in things()], label[world], n[world],
          [(Fly.on(c), Slab.on(c), Worm.on(c), Blob.on(c), Flag.on(c)) for c in world])
        rule can_turn(a: area) { rotate(a, left); rotate(a, right) }
        def marks() = [set(n[p.cells]) for p in things()]
        run {
          let square = rect(corner, size, size)
          n[world] = 0..24
          for c in world { label[c] = [n[c]] }
          for c in spots {
            place Fly at c
            try { place Slab at c; can_turn(square) }
            try { place Worm along [c, c + west]; can_turn(square) }
            try { place Blob along [c, c + south_east]; can_turn(square) }
            try { place Flag at c; can_turn(square) }
          }
          let before = state()
          let marked = marks()
          rotate(square, right)
          print n[world], all(label[c] == [n[c]] for c in world), marks() == marked
          for _ in 1..3 { rotate(square, right) }
          print state() == before
        }";
    holds_to_model(source, 30, |dice| {
        let size = dice.between(1, 5);
        let (top, left) = (dice.between(0, 5 - size), dice.between(0, 5 - size));
        let spots = spaced((0..16).map(|_| dice.below(5)));
        let origin = |(row, column): Cell| {
            let inside = (top..top + size).contains(&row) && (left..left + size).contains(&column);
            if inside {
                (top + size - 1 - (column - left), left + row - top)
            } else {
                (row, column)
            }
        };
        let turned = spaced(cells(5, 5).map(origin).map(|(row, column)| 5 * row + column));
        (format!("{top} {left} {size} {spots}"), format!("{turned} true true\ntrue"))
    });
}
