//! The moves and turns of a `together`, which add up and are made when it ends.
//!
//! Until then every piece stays where it is, even one that is going to fall off.

use super::stage::Change;
use super::{Action, Obstacle, Piece, Pose, record};
use crate::diagnostic::Diagnostic;
use crate::runtime::schema::{Lookup, ShapeKind};

use crate::runtime::world::geometry::{self, Cell, Dir, Turn};
use crate::runtime::{Fallible, Runtime, context};

/// Where a piece's actions so far will leave it, which may be off the board.
#[derive(Clone, Copy)]
pub(super) struct Deferred {
    piece: Piece,
    pose: Pose,
    /// Whether the piece is a chain, and this action gives it a new head at `pose.at`.
    adds_head: bool,
    /// The index of the latest earlier action that gave the chain a new head.
    previous_head: Option<usize>,
    /// The last action that moved it.
    movement: Option<Action>,
    turning: Option<Turning>,
}

/// The sum of a piece's turns. They count from the heading that its steps leave it with, so that
/// the order of turns and steps does not matter.
#[derive(Clone, Copy)]
enum Turning {
    By(Turn),
    Toward(Dir),
}

impl Deferred {
    /// Adds an action to those before it. Gives `false` if they contradict each other.
    fn note(&mut self, action: Action) -> bool {
        match (action, self.turning) {
            (Action::Turn(turn), None) => self.turning = Some(Turning::By(turn)),
            (Action::Turn(turn), Some(Turning::By(sum))) => {
                self.turning = Some(Turning::By(sum + turn));
            }
            (Action::Face(dir), None) => self.turning = Some(Turning::Toward(dir)),
            (Action::Face(dir), Some(Turning::Toward(earlier))) => return dir == earlier,
            (Action::Turn(_) | Action::Face(_), _) => return false,
            (Action::By(_) | Action::Grow(_) | Action::To(_), _) => {
                let earlier = self.movement.replace(action).unwrap_or(action);
                return earlier == action
                    || matches!((earlier, action), (Action::By(_), Action::By(_)));
            }
        }
        true
    }
}

impl Runtime {
    /// Stages an action in a `together`, from where the piece's earlier actions there leave it.
    pub fn stage_later(&mut self, piece: Piece, action: Action) -> Fallible<bool> {
        self.clear_stage();
        let mut next = self.next_deferred(piece);
        if !self.is_placed(piece) {
            return Ok(self.obstruct(Obstacle::Removed(piece)));
        }
        if matches!(action, Action::To(_)) && next.movement == Some(action) {
            // Two writes that agree count as one, so a chain's tail does not follow twice.
            self.pieces.proposed = Some(next);
            return Ok(true);
        }
        if !next.note(action) {
            let message = format!("{} is sent two ways at once", self.piece_text(piece));
            return Err(Diagnostic::error("conflict", message).help(
                "in `together`, steps and turns add up, and any other two moves must agree",
            ));
        }
        let is_off_board = self.is_off_board(&next);
        let pose = match action {
            Action::By(dir) if is_off_board => {
                // Off the board, nothing else bounds how far its steps can take it.
                geometry::sum(next.pose.at, dir)?;
                let arrival = self.cross_unhindered(next.pose.at, dir);
                Some(self.stepped(piece, next.pose, dir, arrival))
            }
            _ => self.pose_after(piece, next.pose, action)?,
        };
        let Some(pose) = pose else { return Ok(false) };
        let is_chain = self.info(piece).shape == ShapeKind::Chain;
        next.pose = match (action, next.turning) {
            // A step gives a chain a new heading, and a seam may turn any piece.
            (Action::By(_), Some(Turning::By(turn))) if is_chain => self.spun(piece, pose, turn),
            (Action::By(_), Some(Turning::Toward(dir))) => self.faced(piece, pose, dir)?,
            _ => pose,
        };
        self.claim_pose(piece, next.pose)?;
        let fits = if is_off_board && action.is_turn() && self.is_off_board(&next) {
            true
        } else {
            self.stage_deferred(&next, action)
        };
        next.adds_head = is_chain && !action.is_turn();
        self.pieces.proposed = Some(next);
        Ok(fits)
    }

    /// The entry that a piece's next action is added to: where its actions so far leave it.
    fn next_deferred(&self, piece: Piece) -> Deferred {
        let live = &self.pieces.deferred[..self.word(context::PENDING_MOVES) as usize];
        let index = usize::try_from(self.word(piece + record::LAST_DEFERRED) - 1).ok();
        match index.and_then(|index| live.get(index)).filter(|last| last.piece == piece) {
            Some(last) if last.adds_head => {
                Deferred { adds_head: false, previous_head: index, ..*last }
            }
            Some(last) => *last,
            None => Deferred {
                piece,
                pose: self.pose(piece),
                adds_head: false,
                previous_head: None,
                movement: None,
                turning: None,
            },
        }
    }

    /// Stages a piece in its deferred pose. A chain that steps moves on from its deferred cells.
    fn stage_deferred(&mut self, it: &Deferred, action: Action) -> bool {
        let mut links = std::mem::take(&mut self.pieces.scratch);
        links.clear();
        if self.info(it.piece).shape == ShapeKind::Chain {
            links.extend(self.deferred_links(it));
        }
        let fits = self.stage_pose(it.piece, it.pose, action, Some(&links));
        self.pieces.scratch = links;
        fits
    }

    /// The cells that a chain would have: the heads that its steps add, the latest first, and then
    /// as many of its present cells as keep its length.
    fn deferred_links(&self, it: &Deferred) -> impl Iterator<Item = Cell> {
        let entry = |index: Option<usize>| index.map(|index| &self.pieces.deferred[index]);
        let earlier =
            std::iter::successors(entry(it.previous_head), move |step| entry(step.previous_head));
        let heads =
            it.adds_head.then_some(it.pose.at).into_iter().chain(earlier.map(|step| step.pose.at));
        heads.chain(self.chain_cells(it.piece)).take(self.chain_length(it.piece) as usize)
    }

    /// Whether a piece would fall off the board, if the `together` ended now.
    fn is_off_board(&self, it: &Deferred) -> bool {
        let info = self.info(it.piece);
        info.falls_off
            && match info.shape {
                ShapeKind::Chain => !self.deferred_links(it).all(|cell| self.can_stand_on(cell)),
                _ => self.rigid_cell_outside(it.piece, it.pose).is_some(),
            }
    }

    /// Defers the action that `stage_later` has staged.
    pub fn defer(&mut self) -> Fallible<()> {
        let next = self.pieces.proposed.take().expect("an action is staged before it is deferred");
        let (piece, count) = (next.piece, self.word(context::PENDING_MOVES));
        self.pieces.deferred.truncate(count as usize);
        self.heap.memory.reserve(&mut self.pieces.deferred, 1)?;
        self.pieces.deferred.push(next);
        self.write_word(piece + record::LAST_DEFERRED, count + 1)?;
        self.write_word(context::PENDING_MOVES, count + 1)
    }

    /// Makes all the deferred moves, if the solid pieces then have room.
    pub fn perform_deferred(&mut self) -> Fallible<bool> {
        self.clear_stage();
        let piece = |index: &usize| self.pieces.deferred[*index].piece;
        let is_last =
            |index: &usize| self.word(piece(index) + record::LAST_DEFERRED) == *index as i64 + 1;
        let mut last: Vec<usize> =
            (0..self.word(context::PENDING_MOVES) as usize).filter(is_last).collect();
        // Pieces arrive in order of number, whatever the order of the loop that moved them.
        last.sort_by_key(|index| self.word(piece(index) + record::NUMBER));
        for index in last {
            let it = self.pieces.deferred[index];
            let stays = it.movement.is_none()
                && self.info(it.piece).lookup != Lookup::Solid
                && self.schema.program[self.kind_of(it.piece)].shape.turns_in_place();
            let mut cells = std::mem::take(&mut self.pieces.stage.cells);
            match self.info(it.piece).shape {
                ShapeKind::Chain => cells.extend(self.deferred_links(&it)),
                _ => self.each_rigid_cell(it.piece, it.pose, |cell| cells.push(cell)),
            }
            self.pieces.stage.cells = cells;
            self.charge_stage(0)?;
            self.stage_cells(
                it.piece,
                it.pose,
                if stays { Change::Pivots } else { Change::Shifts },
                0,
            );
        }

        let fits = self.stage_has_room();
        if fits {
            self.perform()?;
        }
        Ok(fits)
    }
}
