//! "Maps with blanks": `fold cube` and `wrap over blanks`, cell by cell.

use std::collections::{BTreeMap, BTreeSet};

use super::Interpreter;
use super::cells::{Cell, Dir};
use super::errors::{Flow, require};
use super::values::Value;
use super::world::{Arrival, NOWHERE, World};
use crate::program::{Folding, LayerId};

type Vector = [i64; 3];

/// A traveller on the cube, whose centre is the origin. Lengths are in half cells.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Traveller {
    at: Vector,
    ahead: Vector,
    up: Vector,
}

impl Traveller {
    fn turned_right(self) -> Self {
        let (a, b) = (self.ahead, self.up);
        let right =
            [0, 1, 2].map(|i| a[(i + 1) % 3] * b[(i + 2) % 3] - a[(i + 2) % 3] * b[(i + 1) % 3]);
        Self { ahead: right, ..self }
    }

    /// One cell on, over the edge if the face ends here.
    fn stepped(self, side: i64) -> Self {
        let Self { at, ahead, up } = self;
        let straight = [0, 1, 2].map(|i| at[i] + 2 * ahead[i]);
        if straight.iter().all(|part| part.abs() <= side) {
            return Self { at: straight, ..self };
        }
        Self { at: [0, 1, 2].map(|i| at[i] + ahead[i] - up[i]), ahead: up.map(|it| -it), up: ahead }
    }
}

/// For a cell of the map and a side, the cell that a step leads to and the heading there.
type Steps = BTreeMap<(Cell, Dir), (Cell, Dir)>;

impl Interpreter<'_> {
    pub(super) fn fold(&mut self, folding: Folding, layer: LayerId, blank: i64) -> Flow {
        self.spend(self.world.cell_count())?;
        let mut map = BTreeSet::new();
        for cell in self.world.cells() {
            let value = self.read_layer(layer, cell)?;
            if !matches!(value, Value::Tile(_, tile) if i64::from(tile) == blank) {
                map.insert(cell);
            }
        }
        let world = &mut self.world;
        let steps = match folding {
            Folding::Cube => world.steps_on_cube(&map)?,
            Folding::Wrap => world.steps_over_blanks(&map),
        };
        let beyond_the_map = |&(from, dir): &(Cell, Dir)| !map.contains(&world.add(from, dir));
        let edges: Vec<_> = steps.into_iter().filter(|step| beyond_the_map(&step.0)).collect();
        for &((from, dir), _) in &edges {
            world.cut_off_neighbor(from, dir);
        }
        for ((from, dir), (cell, heading)) in edges {
            let rotation = world.rotation_between(dir, heading)?;
            world.seams.insert((from, dir), Arrival { cell, rotation });
        }
        for &from in &map {
            for dir in world.diagonals() {
                let to = world.add(from, dir);
                if world.contains(to) && !map.contains(&to) {
                    world.seams.insert((from, dir), Arrival { cell: NOWHERE, rotation: 0 });
                }
            }
        }
        Ok(())
    }
}

impl World {
    fn steps_over_blanks(&self, map: &BTreeSet<Cell>) -> Steps {
        let face = self.faces[0];
        let onward = |cell: Cell, dir: Dir| Cell {
            row: face.corner.row + (cell.row + dir.row - face.corner.row).rem_euclid(face.rows),
            col: face.corner.col + (cell.col + dir.col - face.corner.col).rem_euclid(face.cols),
            ..cell
        };
        let mut steps = Steps::new();
        for &from in map {
            for dir in self.sides() {
                let mut to = onward(from, dir);
                while !map.contains(&to) {
                    to = onward(to, dir);
                }
                steps.insert((from, dir), (to, dir));
            }
        }
        steps
    }

    /// Walks the map and the cube side by side, from a corner of each.
    fn steps_on_cube(&self, map: &BTreeSet<Cell>) -> Flow<Steps> {
        let side = (map.len() as i64 / 6).isqrt();
        require(side > 0 && map.len() as i64 == 6 * side * side, "not-a-net")?;
        let corner = Traveller { at: [1 - side, side - 1, side], ahead: [0, 1, 0], up: [0, 0, 1] };
        let mut pending = Vec::from_iter(map.first().map(|&first| ((first, Dir::NORTH), corner)));
        let (mut on_cube, mut on_map) = (BTreeMap::new(), BTreeMap::new());
        while let Some(((cell, dir), traveller)) = pending.pop() {
            require(*on_map.entry(traveller).or_insert((cell, dir)) == (cell, dir), "not-a-net")?;
            if let Some(earlier) = on_cube.insert((cell, dir), traveller) {
                require(earlier == traveller, "not-a-net")?;
                continue;
            }
            pending.push(((cell, self.turned(dir, 1)), traveller.turned_right()));
            if map.contains(&self.add(cell, dir)) {
                pending.push(((self.add(cell, dir), dir), traveller.stepped(side)));
            }
        }
        require(on_cube.len() == 4 * map.len(), "not-a-net")?;
        // The paper may be cut only along the edges of the cube.
        let is_cut_on_a_face = |(&(cell, dir), traveller): (&(Cell, Dir), &Traveller)| {
            traveller.stepped(side).up == traveller.up && !map.contains(&self.add(cell, dir))
        };
        require(!on_cube.iter().any(is_cut_on_a_face), "not-a-net")?;
        Ok(on_cube.into_iter().map(|(from, it)| (from, on_map[&it.stepped(side)])).collect())
    }
}
