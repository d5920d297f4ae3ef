//! Stages a move, a turn or a push. Lowering spells the commonest moves out in IR, and calls these
//! for the rest.

use super::stage::Change;
use super::{Obstacle, Piece, Pose, SEAM_SPIN};
use crate::program::Lattice;
use crate::runtime::heap::Handle;
use crate::runtime::schema::ShapeKind;
use crate::runtime::world::flag;
use crate::runtime::world::geometry::{
    Cell, Dir, Turn, full_turn, side_index, turn_between, turned,
};
use crate::runtime::{Fallible, Runtime, context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    /// One step in a direction.
    By(Dir),
    To(Cell),
    Turn(Turn),
    Face(Dir),
    /// A step of a chain's head, which its tail does not follow.
    Grow(Dir),
}

impl Action {
    pub(super) fn is_turn(self) -> bool {
        matches!(self, Self::Turn(_) | Self::Face(_))
    }
}

impl Runtime {
    /// Stages one piece, and says whether it fits as far as the board and the solid pieces go.
    #[inline]
    pub fn stage(&mut self, piece: Piece, action: Action) -> Fallible<bool> {
        self.clear_stage();
        Ok(self.stage_action(piece, self.pose(piece), action, None)? && self.stage_has_room())
    }

    /// Stages a step for each of a list of different pieces, and says whether they all fit.
    pub fn stage_all(&mut self, pieces: Handle, dir: Dir) -> Fallible<bool> {
        self.clear_stage();
        for index in 0..self.heap.len(pieces) {
            let piece = self.word(self.heap.item_at(pieces, index));
            let (pose, links) = (self.pose(piece), self.links(piece));
            if !self.stage_action(piece, pose, Action::By(dir), Some(&links))? {
                return Ok(false);
            }
            self.charge_stage(0)?;
        }
        Ok(self.stage_has_room_to_slide())
    }

    /// Stages a piece, and every solid piece in its way, and says whether they all fit.
    pub fn stage_push(&mut self, piece: Piece, dir: Dir) -> Fallible<bool> {
        self.clear_stage();
        self.pieces.stage.headings.clear();
        if !self.stage_pushed(piece, dir)? {
            return Ok(false);
        }
        let mut index = 0;
        while index < self.pieces.stage.headings.len() && self.word(context::SOLIDS) != 0 {
            let other = self.solid_on(self.pieces.stage.slots[index]);
            if other != 0 && !self.is_staged(other) {
                let (cell, heading) =
                    (self.pieces.stage.cells[index], self.pieces.stage.headings[index]);
                if !self.stage_pushed(other, self.heading_at_anchor(other, cell, heading))? {
                    return Ok(false);
                }
            }
            index += 1;
        }
        Ok(self.stage_has_room_to_slide())
    }

    /// Stages one piece of a push, and records the heading with which it enters each of its cells.
    fn stage_pushed(&mut self, piece: Piece, dir: Dir) -> Fallible<bool> {
        let (pose, links) = (self.pose(piece), self.links(piece));
        let fits = self.stage_action(piece, pose, Action::By(dir), Some(&links))?;
        let heading = match self.board.joins.is_empty() {
            true => dir,
            false => self.cross(pose.at, dir).map_or(dir, |(_, heading)| heading),
        };
        let mut headings = std::mem::take(&mut self.pieces.stage.headings);
        if fits
            && !self.board.joins.is_empty()
            && let Some(staged) = self.pieces.stage.moves.last()
        {
            self.each_offset(piece, staged.pose, |offset| {
                headings.push(turned(
                    self.board.lattice,
                    heading,
                    self.cell_and_turn_at_offset(staged.pose.at, offset).1,
                ));
            });
        }
        headings.resize(self.pieces.stage.slots.len(), heading);
        self.pieces.stage.headings = headings;
        self.charge_stage(0)?;
        Ok(fits)
    }

    /// The direction in which a piece's anchor must move so that its `cell`, which may lie beyond a
    /// seam, moves toward `heading`.
    fn heading_at_anchor(&self, piece: Piece, cell: Cell, heading: Dir) -> Dir {
        if self.board.joins.is_empty() {
            return heading;
        }
        let (pose, mut seams) = (self.pose(piece), None);
        self.each_offset(piece, pose, |offset| {
            let (covered, turn) = self.cell_and_turn_at_offset(pose.at, offset);
            seams = seams.or((covered == cell).then_some(turn));
        });
        turned(self.board.lattice, heading, -seams.unwrap_or(0))
    }

    /// The cells of a chain from head to tail. For any other piece it is empty.
    fn links(&self, piece: Piece) -> Vec<Cell> {
        match self.info(piece).shape {
            ShapeKind::Chain => self.chain_cells(piece).collect(),
            _ => Vec::new(),
        }
    }

    /// Stages an action from a pose, if the piece can stand where it leads. See
    /// [`Self::stage_pose`] for `links`.
    #[inline]
    fn stage_action(
        &mut self,
        piece: Piece,
        from: Pose,
        action: Action,
        links: Option<&[Cell]>,
    ) -> Fallible<bool> {
        if !self.is_placed(piece) {
            return Ok(self.obstruct(Obstacle::Removed(piece)));
        }
        let Some(pose) = self.pose_after(piece, from, action)? else { return Ok(false) };
        self.claim_pose(piece, pose)?;
        Ok(self.stage_pose(piece, pose, action, links))
    }

    /// Where an action leaves a piece that is on the board, or `None` if a fence is in its way.
    #[inline]
    pub(super) fn pose_after(
        &mut self,
        piece: Piece,
        from: Pose,
        action: Action,
    ) -> Fallible<Option<Pose>> {
        Ok(match action {
            Action::To(cell) => Some(Pose { at: cell, ..from }),
            Action::By(dir) | Action::Grow(dir) => {
                let arrival = self.cross_whole(piece, from, dir);
                arrival.map(|arrival| self.stepped(piece, from, dir, arrival))
            }
            Action::Turn(turn) => Some(self.spun(piece, from, turn)),
            Action::Face(dir) => Some(self.faced(piece, from, dir)?),
        })
    }

    /// Stages a piece in the pose that an action has given it, if it can stand there. Of a chain,
    /// only the new head is staged, unless `links` gives the cells that it moves on from.
    #[inline]
    pub(super) fn stage_pose(
        &mut self,
        piece: Piece,
        pose: Pose,
        action: Action,
        links: Option<&[Cell]>,
    ) -> bool {
        if action.is_turn() && self.schema.program[self.kind_of(piece)].shape.turns_in_place() {
            return self.stage_cells(piece, pose, Change::Pivots, 0);
        }
        // Only a move or a push makes a piece fall off.
        if self.info(piece).falls_off
            && !matches!(action, Action::By(_) | Action::To(_))
            && let Some(cell) = self.rigid_cell_outside(piece, pose)
        {
            return self.obstruct(Obstacle::Outside(cell));
        }
        if self.info(piece).shape != ShapeKind::Chain {
            return self.stage_rigid(piece, pose, Change::Shifts);
        }
        self.pieces.stage.cells.push(pose.at);
        let change = match links {
            Some(links) => {
                self.pieces.stage.cells.extend(&links[..links.len() - 1]);
                Change::Shifts
            }
            None => Change::Advances { grows: matches!(action, Action::Grow(_)) },
        };
        self.stage_cells(piece, pose, change, 1)
    }

    /// The first cell of a pose on which no piece can stand. Of a chain, only the head is tested.
    pub(super) fn rigid_cell_outside(&self, piece: Piece, pose: Pose) -> Option<Cell> {
        let mut outside = None;
        self.each_rigid_cell(piece, pose, |cell| {
            outside = outside.or((!self.can_stand_on(cell)).then_some(cell));
        });
        outside
    }

    #[inline]
    pub(super) fn can_stand_on(&self, cell: Cell) -> bool {
        self.slot_with(cell, flag::STANDABLE).is_some()
    }

    /// The pose after a step toward `dir` that arrives on a cell with a heading, which a seam may
    /// have turned.
    #[inline]
    pub(super) fn stepped(
        &self,
        piece: Piece,
        from: Pose,
        dir: Dir,
        (at, heading): (Cell, Dir),
    ) -> Pose {
        match self.info(piece).shape {
            ShapeKind::Chain => Pose { at, facing: heading, ..from },
            _ if heading == dir => Pose { at, ..from },
            shape => {
                let turn = turn_between(self.board.lattice, dir, heading).unwrap_or(0);
                let mut pose = Pose { at, ..self.spun(piece, from, turn) };
                if shape == ShapeKind::Rect {
                    pose.spin =
                        (pose.spin + turn * SEAM_SPIN) % (full_turn(Lattice::Square) * SEAM_SPIN);
                }
                pose
            }
        }
    }

    /// The pose after turning to face `dir`.
    pub(super) fn faced(&self, piece: Piece, from: Pose, dir: Dir) -> Fallible<Pose> {
        match (turn_between(self.board.lattice, from.facing, dir), self.info(piece).shape) {
            (Some(turn), _) => Ok(self.spun(piece, from, turn)),
            (None, ShapeKind::Cells) => Err(self.not_a_side(dir)),
            (None, shape) => Ok(Pose { facing: self.checked_facing(shape, dir)?, ..from }),
        }
    }

    /// Where a step takes the anchor, if no cell of the piece meets a fence.
    #[inline]
    fn cross_whole(&mut self, piece: Piece, from: Pose, dir: Dir) -> Option<(Cell, Dir)> {
        let crossed = self.cross(from.at, dir);
        let mut cut = crossed.is_none().then_some((from.at, dir));
        if self.board.fences != 0 {
            self.each_offset(piece, from, |offset| {
                let (cell, turn) = self.cell_and_turn_at_offset(from.at, offset);
                let heading = turned(self.board.lattice, dir, turn);
                if self.board.slot(cell).is_some_and(|slot| self.fenced(slot, heading)) {
                    cut = cut.or(Some((cell, heading)));
                }
            });
        }
        crossed.filter(|_| cut.is_none()).or_else(|| {
            let (cell, heading) = cut?;
            self.obstruct(Obstacle::Cut(cell, heading));
            None
        })
    }

    /// The pose after a turn.
    pub(super) fn spun(&self, piece: Piece, pose: Pose, turn: Turn) -> Pose {
        let lattice = self.board.lattice;
        let spin = match self.info(piece).shape {
            ShapeKind::Cells => (pose.spin + turn).rem_euclid(full_turn(lattice)),
            _ => pose.spin,
        };
        Pose { facing: turned(lattice, pose.facing, turn), spin, ..pose }
    }

    /// Gives `facing` back, unless the piece is a picture and that is not one of the four sides.
    pub(super) fn checked_facing(&self, shape: ShapeKind, facing: Dir) -> Fallible<Dir> {
        if shape == ShapeKind::Picture && side_index(Lattice::Square, facing).is_none() {
            return Err(self.not_a_side(facing).help("a picture faces north, east, south or west"));
        }
        Ok(facing)
    }
}
