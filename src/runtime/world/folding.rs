//! Joins the edges of a map that has blanks: `fold cube` and `wrap over blanks`.

use super::Area;
use super::geometry::{Cell, DIAGONALS, EAST, SOUTH, sides};
use crate::diagnostic::Diagnostic;
use crate::input::nets::{Net, NoNet, Position};
use crate::program::{Folding, Lattice, LayerId};
use crate::runtime::{Fallible, Runtime};

pub(crate) const NOT_A_NET: &str = "not-a-net";

/// Which cells of the world are not blank.
struct Map {
    area: Area,
    /// In reading order.
    is_paper: Vec<bool>,
}

impl Map {
    fn cell(&self, [row, column]: Position) -> Cell {
        self.area.cell(Lattice::Square, row as i64, column as i64)
    }

    fn holds(&self, [row, column]: Position) -> bool {
        self.is_paper[row * self.area.columns as usize + column]
    }

    fn positions(&self) -> impl Iterator<Item = Position> + Clone {
        let columns = self.area.columns as usize;
        let all = (0..self.is_paper.len()).map(move |place| [place / columns, place % columns]);
        all.filter(|position| self.holds(*position))
    }

    fn square(&self, corner: Position, side: usize) -> Area {
        Area { corner: self.cell(corner), rows: side as i64, columns: side as i64 }
    }
}

impl Runtime {
    /// Joins every edge of the cells on which the layer does not hold the tile `blank`.
    pub fn fold(&mut self, folding: Folding, layer: LayerId, blank: i64) -> Fallible<()> {
        let slots = self.board.rows().flat_map(|(first, count)| first..first + count);
        let is_paper = slots.map(|slot| self.layer_value(layer, slot)[0] != blank).collect();
        let map = Map { area: self.board.faces[0], is_paper };
        match folding {
            Folding::Cube => self.fold_cube(&map)?,
            Folding::Wrap => self.wrap_over_blanks(&map)?,
        }
        self.cut_diagonals(&map)
    }

    fn fold_cube(&mut self, map: &Map) -> Fallible<()> {
        let net = Net::of(map.positions()).map_err(|reason| self.not_a_net(map, reason))?;
        for seam in net.seams() {
            let [one, other] = seam.map(|(face, side)| {
                (map.square(net.face(face), net.side), sides(Lattice::Square)[side])
            });
            self.join(one, other)?;
        }
        Ok(())
    }

    /// In each row and column, joins the cells on the two sides of each gap, and the last to the
    /// first.
    fn wrap_over_blanks(&mut self, map: &Map) -> Fallible<()> {
        let (rows, columns) = (map.area.rows as usize, map.area.columns as usize);
        for (way, lines, length) in [(EAST, rows, columns), (SOUTH, columns, rows)] {
            for line in 0..lines {
                let at = |along| if way == EAST { [line, along] } else { [along, line] };
                let paper = (0..length).filter(|&along| map.holds(at(along)));
                let pairs = paper.clone().zip(paper.cycle().skip(1));
                for (from, to) in pairs.filter(|(from, to)| from + 1 != *to) {
                    self.join((map.square(at(from), 1), way), (map.square(at(to), 1), -way))?;
                }
            }
        }
        Ok(())
    }

    /// Cuts each diagonal step from the map onto a blank. The joins have replaced the other steps.
    fn cut_diagonals(&mut self, map: &Map) -> Fallible<()> {
        for from in map.positions().map(|position| map.cell(position)) {
            for way in DIAGONALS {
                let to = self.place_in_area(map.area, from + way);
                if to.is_some_and(|(row, column)| !map.holds([row as usize, column as usize])) {
                    self.cut_step(from, way)?;
                }
            }
        }
        Ok(())
    }

    fn not_a_net(&self, map: &Map, reason: NoNet) -> Diagnostic {
        let name = |position| self.cell_text(map.cell(position));
        let reason = match reason {
            NoNet::Area(cells) => {
                let side = (cells / 6).isqrt().max(1);
                let [less, more] = [side, side + 1].map(|side| 6 * side * side);
                format!("it has {cells} cells, and the nearest cubes have {less} and {more}")
            }
            NoNet::PartlyBlank(corner, side) => format!(
                "its faces would be {side} x {side}, and the one at {} is partly blank",
                name(corner)
            ),
            NoNet::Apart(one, other) => {
                format!(
                    "no whole edges lead from the face at {} to that at {}",
                    name(one),
                    name(other)
                )
            }
            NoNet::Overlap(one, other) => {
                format!("the faces at {} and {} fold onto each other", name(one), name(other))
            }
        };
        Diagnostic::error(NOT_A_NET, format!("the map is not the net of a cube: {reason}"))
    }
}
