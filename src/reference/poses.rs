//! "Pieces": how a piece lies, and how a step or a turn changes that, whether it fits or not.

use std::collections::BTreeSet;

use super::cells::{Cell, Dir, Rotation};
use super::errors::{Flow, require};
use super::world::{Arrival, NOWHERE, World};
use crate::program::Shape;

#[derive(Clone)]
pub(super) struct Pose {
    pub facing: Dir,
    pub body: Body,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Body {
    /// The offsets are in the order of `.cells`, and point as the piece is now turned.
    Rigid { anchor: Cell, offsets: Vec<Dir> },
    /// From head to tail.
    Chain(Vec<Cell>),
}

/// What `turn` is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Turning {
    By(Rotation),
    ToFace(Dir),
}

impl Body {
    /// `piece.at`
    pub fn at(&self) -> Cell {
        match self {
            Self::Rigid { anchor, .. } => *anchor,
            Self::Chain(cells) => cells[0],
        }
    }

    /// The body with its anchor on a cell. A chain's head goes there, and the rest follows.
    pub fn moved_to(&self, cell: Cell) -> Self {
        match self {
            Self::Rigid { offsets, .. } => Self::Rigid { anchor: cell, offsets: offsets.clone() },
            Self::Chain(cells) => Self::Chain([&[cell], &cells[..cells.len() - 1]].concat()),
        }
    }
}

/// Whether `turn` takes such a piece to cells, and does not only turn it where it stands.
pub(super) fn turns_bodily(shape: &Shape) -> bool {
    match shape {
        Shape::Picture(picture) => {
            picture.cells.iter().any(|&(row, col)| !picture.cells.contains(&(col, -row)))
        }
        Shape::Cells => true,
        Shape::Single | Shape::Rect(..) | Shape::Chain => false,
    }
}

impl World {
    /// The cells of a body, each with the rotation of the seams between it and the anchor.
    pub fn lay(&self, body: &Body) -> Vec<Arrival> {
        match body {
            Body::Rigid { anchor, offsets } => {
                offsets.iter().map(|&offset| self.reach_out(*anchor, offset)).collect()
            }
            Body::Chain(cells) => cells.iter().map(|&cell| Arrival { cell, rotation: 0 }).collect(),
        }
    }

    pub fn covered(&self, body: &Body) -> Vec<Cell> {
        self.lay(body).iter().map(|arrival| arrival.cell).collect()
    }

    /// The part of `lay` that takes a step when the piece does: all of it, or a chain's head.
    pub fn leading(&self, body: &Body) -> Vec<Arrival> {
        match body {
            Body::Rigid { .. } => self.lay(body),
            Body::Chain(cells) => vec![Arrival { cell: cells[0], rotation: 0 }],
        }
    }

    pub fn holds_body(&self, body: &Body) -> bool {
        self.lay(body).iter().all(|arrival| self.holds_pieces(arrival.cell))
    }

    /// Across seams, a cell is found by stepping from the anchor: north or south, then east or west.
    /// A piece may lie across a side that a join has cut off, as it may across a fence.
    pub fn reach_out(&self, anchor: Cell, offset: Dir) -> Arrival {
        if !self.has_seams() {
            return Arrival { cell: self.add(anchor, offset), rotation: 0 };
        }
        let rows = (0..offset.row.abs()).map(|_| Dir::flat(offset.row.signum(), 0));
        let cols = (0..offset.col.abs()).map(|_| Dir::flat(0, offset.col.signum()));
        rows.chain(cols).fold(Arrival { cell: anchor, rotation: 0 }, |so_far, side| {
            let side = self.turned(side, so_far.rotation);
            let Arrival { cell, rotation } = self.step_unhindered(so_far.cell, side);
            Arrival { cell, rotation: so_far.rotation + rotation }
        })
    }

    /// As `step`, but it goes straight on where a join has cut the step off.
    pub fn step_unhindered(&self, from: Cell, dir: Dir) -> Arrival {
        match self.step(from, dir) {
            Arrival { cell: NOWHERE, .. } => Arrival { cell: self.add(from, dir), rotation: 0 },
            arrival => arrival,
        }
    }

    /// A chain faces the way that it went. Any other piece turns only as a seam turns it.
    pub fn stepped(&self, pose: &Pose, dir: Dir) -> Pose {
        let Arrival { cell, rotation } = self.step_unhindered(pose.body.at(), dir);
        let facing = match pose.body {
            Body::Rigid { .. } => pose.facing,
            Body::Chain(_) => dir,
        };
        let body = self.turned_body(&pose.body.moved_to(cell), rotation);
        Pose { facing: self.turned(facing, rotation), body }
    }

    pub fn turned_pose(&self, pose: &Pose, shape: &Shape, turning: Turning) -> Flow<Pose> {
        let facing = match turning {
            Turning::By(rotation) => self.turned(pose.facing, rotation),
            Turning::ToFace(dir) => dir,
        };
        let rotation = match turning {
            _ if !matches!(shape, Shape::Picture(_) | Shape::Cells) => 0,
            Turning::By(rotation) => rotation,
            Turning::ToFace(dir) => self.rotation_between(pose.facing, dir)?,
        };
        Ok(Pose { facing, body: self.turned_body(&pose.body, rotation) })
    }

    /// Turns a rigid body about its anchor.
    pub fn turned_body(&self, body: &Body, rotation: Rotation) -> Body {
        match body {
            Body::Rigid { anchor, offsets } => {
                let offsets = offsets.iter().map(|&offset| self.turned(offset, rotation)).collect();
                Body::Rigid { anchor: *anchor, offsets }
            }
            Body::Chain(_) => body.clone(),
        }
    }

    /// The side on which one cell touches another, across wraps and joins.
    pub fn side_toward(&self, from: Cell, to: Cell) -> Option<Dir> {
        self.sides().into_iter().find(|&side| self.step(from, side).cell == to)
    }

    /// The heading of a chain that "faces away from its second cell".
    pub fn away_from_second(&self, cells: &[Cell]) -> Option<Dir> {
        let &[head, second, ..] = cells else { return None };
        let plain = self.offset(second, head);
        if self.sides().contains(&plain) && self.step(head, -plain).cell == second {
            return Some(plain);
        }
        Some(self.side_toward(head, second).map_or(plain, |side| -side))
    }

    /// The body of a `shape cells` piece. The first cell is the anchor, and a repeat counts once.
    pub fn body_along(&self, cells: &[Cell]) -> Flow<Body> {
        let anchor = cells[0];
        let is_on_one_face = self.is_cubic() || cells.iter().all(|it| it.level == anchor.level);
        require(is_on_one_face, "several-faces")?;
        let mut seen = BTreeSet::new();
        let cells: Vec<_> = cells.iter().copied().filter(|&cell| seen.insert(cell)).collect();
        let mut offsets: Vec<_> = cells.iter().map(|&cell| self.offset(anchor, cell)).collect();
        if self.wraps[0] {
            let rows = self.cut(&cells, self.faces[0].rows, |dir| dir.row);
            offsets.iter_mut().zip(rows).for_each(|(offset, row)| offset.row = row);
        }
        if self.wraps[1] {
            let cols = self.cut(&cells, self.faces[0].cols * self.east().col, |dir| dir.col);
            offsets.iter_mut().zip(cols).for_each(|(offset, col)| offset.col = col);
        }
        Ok(Body::Rigid { anchor, offsets })
    }

    /// The offset of each cell from the first, along an axis that wraps. The axis is cut where the
    /// fewest touching cells are parted, then at the widest gap, then nearest behind the anchor.
    fn cut(&self, cells: &[Cell], size: i64, along: fn(Dir) -> i64) -> Vec<i64> {
        let offset = |cell: Cell, behind: i64| {
            (along(self.offset(cells[0], cell)) + behind).rem_euclid(size) - behind
        };
        let touching = self.touching(cells);
        let badness = |&behind: &i64| {
            let is_parted = |&&(from, side, to): &&(usize, Dir, usize)| {
                offset(cells[to], behind) - offset(cells[from], behind) != along(side)
            };
            let offsets = cells.iter().map(|&cell| offset(cell, behind));
            let span = offsets.clone().max().unwrap_or(0) - offsets.min().unwrap_or(0);
            (touching.iter().filter(is_parted).count(), span)
        };
        let behind = (0..size).min_by_key(badness).unwrap_or(0);
        cells.iter().map(|&cell| offset(cell, behind)).collect()
    }

    /// Each pair of the cells that lie side by side, by their indices, with the side between them.
    pub fn touching(&self, cells: &[Cell]) -> Vec<(usize, Dir, usize)> {
        let mut pairs = Vec::new();
        for side in self.sides() {
            for (from, &cell) in cells.iter().enumerate() {
                let neighbor = self.step(cell, side).cell;
                let to = cells.iter().position(|&other| other == neighbor);
                pairs.extend(to.map(|to| (from, side, to)));
            }
        }
        pairs
    }
}
