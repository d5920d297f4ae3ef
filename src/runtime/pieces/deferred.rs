//! The moves and turns of a `together`, which add up and are made when it ends.
//!
//! Until then every piece stays where it is, even one that is going to fall off.

use super::stage::Change;
use super::{Action, Obstacle, Piece, Pose, record};
use crate::diagnostic::Diagnostic;
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::flag;
use crate::runtime::world::geometry::{self, Cell, Dir, Turn};
use crate::runtime::{Fallible, Runtime, context};

/// Where a piece's actions so far will leave it, which may be off the board.
#[derive(Clone)]
pub(super) struct Deferred {
    piece: Piece,
    pose: Pose,
    /// The cells of a chain.
    links: Vec<Cell>,
    /// The bytes of its links, and of those of every action that was put off before it.
    links_size: usize,
    /// The last action that moved it.
    movement: Option<Action>,
    turning: Option<Turning>,
}

/// What a piece's turns come to. They count from the heading that its steps leave it with, so that
/// it does not matter which were written first.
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
        let mut next = self.deferred(piece).cloned().unwrap_or_else(|| {
            let (pose, links) = (self.pose(piece), self.links(piece));
            Deferred { piece, pose, links, links_size: 0, movement: None, turning: None }
        });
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
        let fits = if is_off_board && action.is_turn() && self.is_off_board(&next) {
            true
        } else {
            self.stage_pose(piece, next.pose, action, Some(&next.links))
        };
        if is_chain && !action.is_turn() {
            next.links.pop();
            next.links.insert(0, next.pose.at);
        }
        self.pieces.proposed = Some(next);
        Ok(fits)
    }

    fn deferred(&self, piece: Piece) -> Option<&Deferred> {
        let index = usize::try_from(self.word(piece + record::PENDING) - 1).ok()?;
        let live = &self.pieces.deferred[..self.word(context::PENDING_MOVES) as usize];
        live.get(index).filter(|it| it.piece == piece)
    }

    /// Whether any of a piece's cells would be outside, if the `together` ended now.
    fn is_off_board(&self, it: &Deferred) -> bool {
        let mut is_off = false;
        if self.info(it.piece).falls_off {
            self.each_deferred_cell(it, |cell| {
                is_off |= self.slot_with(cell, flag::STANDABLE).is_none()
            });
        }
        is_off
    }

    fn each_deferred_cell(&self, it: &Deferred, visit: impl FnMut(Cell)) {
        match self.info(it.piece).shape {
            ShapeKind::Chain => it.links.iter().copied().for_each(visit),
            _ => self.each_rigid_cell(it.piece, it.pose, visit),
        }
    }

    /// Puts off the action that `stage_later` has staged.
    pub fn defer(&mut self) -> Fallible<()> {
        let mut next =
            self.pieces.proposed.take().expect("an action is staged before it is put off");
        let (piece, count) = (next.piece, self.word(context::PENDING_MOVES));
        self.pieces.deferred.truncate(count as usize);
        self.heap.memory.reserve(&mut self.pieces.deferred, 1)?;
        let earlier = self.pieces.deferred.last().map_or(0, |it| it.links_size);
        next.links_size = earlier + size_of_val(&next.links[..]);
        self.heap.memory.raise_charge(&mut self.pieces.links_charge, next.links_size)?;
        self.pieces.deferred.push(next);
        self.write_word(piece + record::PENDING, count + 1)?;
        self.write_word(context::PENDING_MOVES, count + 1)
    }

    /// Makes all the moves that were put off, if the solid pieces then have room.
    pub fn perform_deferred(&mut self) -> Fallible<bool> {
        self.clear_stage();
        let mut deferred = std::mem::take(&mut self.pieces.deferred);
        deferred.truncate(self.word(context::PENDING_MOVES) as usize);
        let mut last: Vec<&Deferred> = (deferred.iter().zip(1..))
            .filter_map(|(it, index)| {
                (self.word(it.piece + record::PENDING) == index).then_some(it)
            })
            .collect();
        // They arrive by number, whatever the order of the loop that moved them.
        last.sort_by_key(|it| self.word(it.piece + record::NUMBER));
        for it in last {
            let stays = it.movement.is_none()
                && self.info(it.piece).lookup != Lookup::Solid
                && self.schema.program[self.kind_of(it.piece)].shape.turns_in_place();
            let mut cells = std::mem::take(&mut self.pieces.stage.cells);
            self.each_deferred_cell(it, |cell| cells.push(cell));
            self.pieces.stage.cells = cells;
            self.charge_stage(0)?;
            self.stage_cells(
                it.piece,
                it.pose,
                if stays { Change::Pivots } else { Change::Shifts },
                0,
            );
        }
        self.pieces.deferred = deferred;
        let fits = self.stage_has_room();
        if fits {
            self.perform()?;
        }
        Ok(fits)
    }
}
