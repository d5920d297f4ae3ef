//! Searches and regions, against a plain breadth-first search and Dijkstra's algorithm.

use std::collections::{BTreeMap, BTreeSet};

use super::{Cell, Dice, SIDES, cells, holds_to_model, spaced, spaced_cells};

/// A board whose cells each have a toll, 0 being a wall.
struct Maze {
    size: Cell,
    wraps: bool,
    tolls: BTreeMap<Cell, i64>,
    /// Indices into `SIDES`, in order of preference.
    order: [usize; 4],
    start: Cell,
    end: Cell,
}

/// The cost of a way and its cells.
type Way = (i64, Vec<Cell>);

impl Maze {
    fn draw(dice: &mut Dice, wraps: bool) -> Self {
        let size = (dice.between(1, 6), dice.between(1, 6));
        let all: Vec<Cell> = cells(size.0, size.1).collect();
        let tolls = all.iter().map(|cell| (*cell, dice.between(0, 3))).collect();
        let mut order = [0, 1, 2, 3];
        dice.shuffle(&mut order);
        Self { size, wraps, tolls, order, start: dice.pick(&all), end: dice.pick(&all) }
    }

    fn program(wraps: bool, rest: &str) -> String {
        let wrap = if wraps { ", wrap" } else { "" };
        format!(
            "cases T: 1..1000
            input {{
              R: 1..6, C: 1..6, start: cell, end: cell, order: 4 values of codes sides
              toll: grid of 0..3
            }}
            world R x C{wrap}
            layer toll: int
            {rest}"
        )
    }

    fn input(&self) -> String {
        let head = spaced_cells([self.size, self.start, self.end]);
        format!("{head} {}\n{}", spaced(self.order), spaced(self.tolls.values()))
    }

    fn neighbors(&self, (row, column): Cell) -> impl Iterator<Item = Cell> {
        let (rows, columns) = self.size;
        let ahead = self.order.map(|side| (row + SIDES[side].0, column + SIDES[side].1));
        let wrapped = ahead.map(|(r, c)| (r.rem_euclid(rows), c.rem_euclid(columns)));
        if self.wraps { wrapped } else { ahead }.into_iter().filter(|c| self.tolls.contains_key(c))
    }

    /// The best way to each state, nearest first. A state is a cell and the walls broken so far.
    /// Of two ways as good, the one that was offered first is taken.
    fn explore(&self, start: Cell, hammers: i64, weighted: bool) -> Vec<(Cell, Way)> {
        let (mut waiting, mut seen) = (vec![(start, 0, (0, vec![start]))], BTreeSet::new());
        let mut found = Vec::new();
        while let Some(index) = (0..waiting.len()).min_by_key(|index| waiting[*index].2.0) {
            let (cell, broken, (cost, path)) = waiting.remove(index);
            if !seen.insert((cell, broken)) {
                continue;
            }
            for next in self.neighbors(cell) {
                let toll = self.tolls[&next];
                let (broken, price) =
                    (broken + i64::from(toll == 0), if weighted { toll } else { 1 });
                if broken <= hammers {
                    waiting.push((next, broken, (cost + price, [&path[..], &[next]].concat())));
                }
            }
            found.push((cell, (cost, path)));
        }
        found
    }

    fn way(&self, from: Cell, to: Cell, hammers: i64, weighted: bool) -> Option<Way> {
        let mut found = self.explore(from, hammers, weighted).into_iter();
        found.find(|(cell, _)| *cell == to).map(|(_, way)| way)
    }
}

/// Runs the declarations on flat and on wrapped mazes.
fn holds_on_mazes(rest: &str, model: impl Fn(&Maze) -> String) {
    for wraps in [false, true] {
        holds_to_model(&Maze::program(wraps, rest), 100, |dice| {
            let maze = Maze::draw(dice, wraps);
            (maze.input(), model(&maze))
        });
    }
}

#[test]
fn a_reach_has_the_order_distances_and_paths_of_the_model() {
    for (cost, weighted) in [("", false), ("cost toll[b]", true)] {
        let rest = format!(
            "search flood() {{ from start; step a -> b via order when toll[b] > 0 {cost} }}
            run {{
              let reach = flood()
              print count(reach), reach.depth
              for c in reach {{ print reach.distance(c), reach.path(c) }}
            }}"
        );
        holds_on_mazes(&rest, |maze| {
            let found = maze.explore(maze.start, 0, weighted);
            let head = format!("{} {}\n", found.len(), found[found.len() - 1].1.0);
            found.into_iter().fold(head, |text, (_, (cost, path))| {
                text + &format!("{cost} {}\n", spaced_cells(path))
            })
        });
    }
}

#[test]
fn a_route_that_carries_a_value_is_that_of_the_model() {
    for (cost, weighted) in [("", false), ("cost toll[b]", true)] {
        let rest = format!(
            "search cross() {{
              from start
              carry broken = 0
              step a -> b via order {cost} {{ broken += int(toll[b] == 0); ensure broken <= 2 }}
              goal c when c == end
            }}
            run {{ if let r = cross() {{ print r.cost, r.length, r.path }} else {{ print -1 }} }}"
        );
        holds_on_mazes(&rest, |maze| match maze.way(maze.start, maze.end, 2, weighted) {
            Some((cost, path)) => format!("{cost} {} {}", path.len() - 1, spaced_cells(path)),
            None => "-1".to_string(),
        });
    }
}

#[test]
fn the_cells_of_a_route_are_those_on_any_best_way() {
    for (cost, weighted) in [("", false), ("cost toll[b]", true)] {
        let rest = format!(
            "search cross() {{
              from start; step a -> b when toll[b] > 0 {cost}; goal c when c == end
            }}
            run {{ print 0, cross().cells ?? [] }}"
        );
        holds_on_mazes(&rest, |maze| {
            let cost = |from, to| Some(maze.way(from, to, 0, weighted)?.0);
            let best = cost(maze.start, maze.end);
            let through = |cell| Some(cost(maze.start, cell)? + cost(cell, maze.end)?);
            let on_way = maze.tolls.keys().filter(|cell| best.is_some() && through(**cell) == best);
            format!("0 {}", spaced_cells(on_way.copied()))
        });
    }
}

#[test]
fn a_goal_is_chosen_among_the_nearest_by_its_keys() {
    for carry in ["", "carry nothing = 0"] {
        let rest = format!(
            "search hunt() {{
              from start; step a -> b when toll[b] > 0; goal c when toll[c] == 3 by -c.col, c.row
              within 3; {carry}
            }}
            run {{ print hunt().end ?? cell(0, 0), hunt().length ?? -1 }}"
        );
        holds_on_mazes(&rest, |maze| {
            let found = maze.explore(maze.start, 0, false).into_iter();
            let goals = found.filter(|(cell, way)| maze.tolls[cell] == 3 && way.0 <= 3);
            let best = goals.map(|((row, column), way)| (way.0, -column, row)).min();
            let (length, column, row) = best.unwrap_or((-1, 0, 0));
            spaced([row, -column, length])
        });
    }
}

#[test]
fn regions_are_the_reaches_of_the_starts_that_no_earlier_one_holds() {
    let rest = "regions rooms() {
          from s in world if toll[s] > 0; step a -> b via order when toll[b] > 0
        }
        run { print count(rooms()); for room in rooms() { print room } }";
    holds_on_mazes(rest, |maze| {
        let mut rooms: Vec<Vec<Cell>> = Vec::new();
        for (start, toll) in &maze.tolls {
            if *toll > 0 && !rooms.iter().any(|room| room.contains(start)) {
                rooms.push(maze.explore(*start, 0, false).iter().map(|it| it.0).collect());
            }
        }
        let count = rooms.len().to_string();
        rooms.into_iter().fold(count, |text, room| text + "\n" + &spaced_cells(room))
    });
}
