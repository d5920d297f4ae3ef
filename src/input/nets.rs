//! The nets of a cube: finding one in a map, folding it, and listing them all for a draw.

use std::collections::{BTreeMap, BTreeSet};

/// A row and a column, from 0.
pub(crate) type Position = [usize; 2];

pub(super) const FACES: usize = 6;

/// The steps to the north, east, south and west. A side is an index into this.
const SIDES: [[isize; 2]; 4] = [[-1, 0], [0, 1], [1, 0], [0, -1]];

/// The eleven nets, row by row.
const PICTURES: [&str; 11] = [
    "#/####/#",
    "#/####/.#",
    "#/####/..#",
    "#/####/...#",
    ".#/####/.#",
    ".#/####/..#",
    "##/.###/.#",
    "##/.###/..#",
    "##/.###/...#",
    "##/.##/..##",
    "###/..###",
];

/// A net as it lies in a map.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Net {
    pub shape: NetShape,
    /// The length of an edge of the cube.
    pub side: usize,
    /// The north-west corner of its bounds.
    pub corner: Position,
}

/// Where the faces of a net lie, in reading order. Each counts as one row and one column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct NetShape([Position; FACES]);

/// Why a map is no net. A face is given by its north-west cell.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum NoNet {
    /// It has this many cells, which is not six times a square.
    Area(usize),
    /// The square of this side, where a face would lie, is partly blank.
    PartlyBlank(Position, usize),
    /// No chain of whole edges leads from the first of these faces to the second.
    Apart(Position, Position),
    /// These faces fold onto the same side of the cube.
    Overlap(Position, Position),
}

/// How a face lies on the cube. Each number is an axis of space, negated for the opposite way.
#[derive(Clone, Copy)]
struct Orientation {
    outward: i8,
    sides: [i8; 4],
}

impl Orientation {
    /// That of the face across a side, once the edge between the two is folded.
    fn across(self, side: usize) -> Self {
        let mut sides = self.sides;
        (sides[side], sides[(side + 2) % 4]) = (-self.outward, self.outward);
        Self { outward: self.sides[side], sides }
    }
}

impl Net {
    /// Finds the net that these cells make.
    pub fn of(cells: impl Iterator<Item = Position> + Clone) -> Result<Self, NoNet> {
        let area = cells.clone().count();
        let side = (area / FACES).isqrt();
        if area == 0 || area != FACES * side * side {
            return Err(NoNet::Area(area));
        }
        let corner = [0, 1].map(|axis| cells.clone().map(|cell| cell[axis]).min().unwrap_or(0));
        let mut squares: BTreeMap<Position, usize> = BTreeMap::new();
        for cell in cells {
            *squares.entry([0, 1].map(|axis| (cell[axis] - corner[axis]) / side)).or_default() += 1;
        }
        if let Some((square, _)) = squares.iter().find(|(_, cells)| **cells < side * side) {
            let first = [0, 1].map(|axis| corner[axis] + square[axis] * side);
            return Err(NoNet::PartlyBlank(first, side));
        }
        let mut squares = squares.into_keys();
        let shape = NetShape([(); FACES].map(|()| squares.next().unwrap_or_default()));
        let net = Self { shape, side, corner };
        net.folded().map(|_| net)
    }

    /// The net in a grid of symbols, if those that are not `blank` make one.
    pub(super) fn of_map(symbols: &[i64], columns: usize, blank: i64) -> Option<Self> {
        let places = (0..symbols.len()).filter(|&place| symbols[place] != blank);
        Self::of(places.map(|place| [place / columns, place % columns])).ok()
    }

    /// The north-west cell of a face.
    pub fn face(&self, face: usize) -> Position {
        [0, 1].map(|axis| self.corner[axis] + self.shape.0[face][axis] * self.side)
    }

    /// The cells of each face in turn, in reading order.
    pub(super) fn cells(self) -> impl Iterator<Item = Position> {
        (0..FACES).map(move |face| self.face(face)).flat_map(move |[top, left]| {
            (0..self.side * self.side).map(move |at| [top + at / self.side, left + at % self.side])
        })
    }

    /// The seven pairs of edges that are glued. An edge is a face and one of its sides, counted
    /// clockwise from north.
    pub fn seams(&self) -> Vec<[(usize, usize); 2]> {
        let faces = self.folded().unwrap_or_default();
        let side_toward = |from: usize, to: usize| {
            faces[from].sides.iter().position(|axis| *axis == faces[to].outward)
        };
        let pairs = (0..faces.len()).flat_map(|one| (0..one).map(move |other| (one, other)));
        let edges = pairs.filter_map(|(one, other)| {
            Some([(one, side_toward(one, other)?), (other, side_toward(other, one)?)])
        });
        edges.filter(|[(face, side), _]| self.shape.neighbor(*face, *side).is_none()).collect()
    }

    /// Folds outward from the first face, and gives the orientation of each.
    fn folded(&self) -> Result<Vec<Orientation>, NoNet> {
        let mut faces = [None; FACES];
        let mut pending = vec![(0, Orientation { outward: 3, sides: [1, 2, -1, -2] })];
        while let Some((face, lies)) = pending.pop() {
            if faces[face].is_some() {
                continue;
            }
            let is_taken =
                |it: &Option<Orientation>| it.is_some_and(|it| it.outward == lies.outward);
            if let Some(other) = faces.iter().position(is_taken) {
                return Err(NoNet::Overlap(self.face(face.min(other)), self.face(face.max(other))));
            }
            faces[face] = Some(lies);
            let across = |side| Some((self.shape.neighbor(face, side)?, lies.across(side)));
            pending.extend((0..SIDES.len()).filter_map(across));
        }
        match faces.iter().position(Option::is_none) {
            Some(loose) => Err(NoNet::Apart(self.face(0), self.face(loose))),
            None => Ok(faces.into_iter().flatten().collect()),
        }
    }
}

impl NetShape {
    /// The eleven nets in every turn and mirror image, ascending.
    pub(super) fn all() -> Vec<Self> {
        let mut shapes = BTreeSet::new();
        for picture in PICTURES {
            let mut squares = picture.split('/').enumerate().flat_map(|(row, text)| {
                text.match_indices('#').map(move |(column, _)| [row, column])
            });
            let mut shape = Self([(); FACES].map(|()| squares.next().unwrap_or_default()));
            // Each flip and transposition together make a quarter turn.
            for _ in 0..4 {
                let last_row = shape.size()[0] - 1;
                let flipped = shape.moved(|[row, column]| [last_row - row, column]);
                shape = flipped.moved(|[row, column]| [column, row]);
                shapes.extend([flipped, shape]);
            }
        }
        shapes.into_iter().collect()
    }

    /// How many faces it has from north to south, and from west to east.
    pub(super) fn size(self) -> [usize; 2] {
        [0, 1].map(|axis| self.0.iter().map(|square| square[axis] + 1).max().unwrap_or(0))
    }

    fn moved(self, to: impl Fn(Position) -> Position) -> Self {
        let mut squares = self.0.map(to);
        squares.sort_unstable();
        Self(squares)
    }

    /// The face that lies beside another in the flat map.
    fn neighbor(self, face: usize, side: usize) -> Option<usize> {
        let beside = [0, 1].map(|axis| self.0[face][axis].wrapping_add_signed(SIDES[side][axis]));
        self.0.iter().position(|square| *square == beside)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_listed_shapes_are_all_that_fold() {
        let mut folding = BTreeSet::new();
        for [rows, columns] in [[3, 4], [4, 3], [2, 5], [5, 2], [4, 4]] {
            for bits in (0_u32..1 << (rows * columns)).filter(|bits| bits.count_ones() == 6) {
                let places = (0..rows * columns).filter(|place| bits >> place & 1 == 1);
                if let Ok(net) = Net::of(places.map(|place| [place / columns, place % columns])) {
                    assert_eq!(net.seams().len(), 7);
                    folding.insert(net.shape);
                }
            }
        }
        assert_eq!(folding.len(), 64);
        assert_eq!(NetShape::all(), Vec::from_iter(folding));
    }
}
