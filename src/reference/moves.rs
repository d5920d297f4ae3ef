//! "Pieces": the actions on a piece that is on the board, outside `together`.

use super::Interpreter;
use super::cells::{Cell, Dir};
use super::errors::{Exit, Flow, ensure};
use super::pieces::PieceId;
use super::poses::{Body, Pose, Turning, turns_bodily};
use super::world::{Arrival, NOWHERE};

/// What `move` is told.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum MoveOperand {
    By(Dir),
    To(Cell),
}

/// A piece and where it ends up, or `None` if it falls off.
pub(super) type Destination = (PieceId, Option<Pose>);

impl Interpreter<'_> {
    /// Fails if a fence stands in the way of any cell that takes the step, or if a join has cut off
    /// the anchor's.
    pub(super) fn ensure_unfenced(&self, body: &Body, operand: MoveOperand) -> Flow {
        let MoveOperand::By(dir) = operand else { return Ok(()) };
        ensure(self.world.step(body.at(), dir).cell != NOWHERE)?;
        let is_fenced =
            |part: &Arrival| self.is_fenced(part.cell, self.world.turned(dir, part.rotation));
        ensure(!self.world.leading(body).iter().any(is_fenced))
    }

    pub(super) fn moved_pose(&self, pose: &Pose, operand: MoveOperand) -> Pose {
        match operand {
            MoveOperand::By(dir) => self.world.stepped(pose, dir),
            MoveOperand::To(cell) => Pose { facing: pose.facing, body: pose.body.moved_to(cell) },
        }
    }

    /// The cells that a move or a turn takes a piece to, if it ends with this body.
    pub(super) fn entered_cells(&self, body: &Body) -> Vec<Cell> {
        self.world.leading(body).iter().map(|part| part.cell).collect()
    }

    /// Where a move takes a piece. It fails at a fence, and at an edge unless the piece falls off.
    fn destination(&self, id: PieceId, operand: MoveOperand) -> Flow<Destination> {
        let pose = self.pose(id)?;
        self.ensure_unfenced(&pose.body, operand)?;
        let moved = self.moved_pose(&pose, operand);
        let is_inside = self.world.holds_body(&moved.body);
        ensure(is_inside || self.program[id.kind].falls_off)?;
        Ok((id, is_inside.then_some(moved)))
    }

    /// Takes the pieces to their destinations at once. They arrive in this order.
    pub(super) fn relocate(&mut self, destinations: Vec<Destination>) -> Flow {
        destinations.iter().for_each(|&(id, _)| self.lift(id));
        let mut staying = destinations.into_iter().filter_map(|(id, pose)| Some((id, pose?)));
        staying.try_for_each(|(id, pose)| self.set_down(id, pose))
    }

    /// Relocates the pieces, and fails unless each of them fits.
    fn travel(&mut self, destinations: Vec<Destination>) -> Flow {
        let entered = destinations
            .iter()
            .filter_map(|(id, pose)| Some((*id, self.entered_cells(&pose.as_ref()?.body))));
        self.enter(&entered.collect::<Vec<_>>(), |this| this.relocate(destinations))
    }

    pub(super) fn move_piece(&mut self, id: PieceId, operand: MoveOperand) -> Flow {
        if self.state.pending.is_some() {
            return self.move_later(id, operand);
        }
        self.travel(vec![self.destination(id, operand)?])
    }

    pub(super) fn move_all(&mut self, pieces: Vec<PieceId>, dir: Dir) -> Flow {
        let (mut pieces, operand) = (pieces.into_iter(), MoveOperand::By(dir));
        if self.state.pending.is_some() {
            return pieces.try_for_each(|id| self.move_later(id, operand));
        }
        self.travel(pieces.map(|id| self.destination(id, operand)).collect::<Flow<_>>()?)
    }

    pub(super) fn turn_piece(&mut self, id: PieceId, turning: Turning) -> Flow {
        if self.state.pending.is_some() {
            return self.turn_later(id, turning);
        }
        let shape = &self.program[id.kind].shape;
        let turned = self.world.turned_pose(&self.pose(id)?, shape, turning)?;
        if !turns_bodily(shape) {
            self.pivot(id, turned);
            return Ok(());
        }
        ensure(self.world.holds_body(&turned.body))?;
        self.travel(vec![(id, Some(turned))])
    }

    /// Gives a piece a pose that covers the same cells. The marks of a picture go round.
    pub(super) fn pivot(&mut self, id: PieceId, pose: Pose) {
        let piece = self.piece_mut(id);
        (piece.facing, piece.body) = (pose.facing, Some(pose.body));
    }

    /// Gives the pieces that moved: the subject, then those that it touches, and so on.
    pub(super) fn push(&mut self, subject: PieceId, dir: Dir) -> Flow<Vec<PieceId>> {
        let (mut pushed, mut destinations) = (vec![(subject, dir)], Vec::new());
        while let Some(&(id, dir)) = pushed.get(destinations.len()) {
            let (_, pose) = self.destination(id, MoveOperand::By(dir))?;
            // A piece that falls off pushes nothing.
            let parts = pose.as_ref().map_or_else(Vec::new, |pose| self.world.lay(&pose.body));
            let anchor = self.world.step(self.pose(id)?.body.at(), dir);
            for Arrival { cell, rotation } in parts {
                if let Some(other) = self.solid_on(cell)
                    && pushed.iter().all(|&(id, _)| id != other)
                {
                    let heading = self.world.turned(dir, anchor.rotation + rotation);
                    pushed.push((other, self.heading_at_anchor(other, cell, heading)?));
                }
            }
            destinations.push((id, pose));
        }
        self.travel(destinations)?;
        Ok(pushed.into_iter().map(|(id, _)| id).collect())
    }

    /// The way that a piece must go for one of its cells, which may lie across a seam, to go so.
    fn heading_at_anchor(&self, id: PieceId, cell: Cell, heading: Dir) -> Flow<Dir> {
        let parts = self.world.lay(&self.pose(id)?.body);
        let part = parts.iter().find(|part| part.cell == cell).expect("the piece covers the cell");
        Ok(self.world.turned(heading, -part.rotation))
    }

    pub(super) fn remove(&mut self, id: PieceId) -> Flow {
        self.pose(id).map(|_| self.lift(id))
    }

    /// Fails if the chain has been removed.
    fn links(&self, id: PieceId) -> Flow<Vec<Cell>> {
        match self.pose(id)?.body {
            Body::Chain(cells) => Ok(cells),
            Body::Rigid { .. } => Err(Exit::Error("not-a-chain")),
        }
    }

    pub(super) fn grow(&mut self, id: PieceId, dir: Dir) -> Flow {
        let cells = self.links(id)?;
        let (_, moved) = self.destination(id, MoveOperand::By(dir))?;
        let Pose { facing, body } = moved.ok_or(Exit::Failure)?;
        let body = Body::Chain([vec![body.at()], cells].concat());
        self.travel(vec![(id, Some(Pose { facing, body }))])
    }

    pub(super) fn shrink(&mut self, id: PieceId) -> Flow {
        let mut cells = self.links(id)?;
        if let Some(tail) = cells.pop().filter(|tail| !cells.contains(tail)) {
            self.vacate(id, tail);
        }
        self.piece_mut(id).body = (!cells.is_empty()).then_some(Body::Chain(cells));
        Ok(())
    }

    /// A chain of one cell turns around.
    pub(super) fn reverse(&mut self, id: PieceId) -> Flow {
        let mut cells = self.links(id)?;
        cells.reverse();
        let facing = self.world.away_from_second(&cells).unwrap_or(-self.piece(id).facing);
        let chain = self.piece_mut(id);
        (chain.facing, chain.body) = (facing, Some(Body::Chain(cells)));
        Ok(())
    }
}
