//! Staging a move, a turn or a push, alone or as one of many that happen together.

use super::stage::Change;
use super::{Obstacle, Piece, Pose, SEAM_SPIN, record};
use crate::diagnostic::Diagnostic;
use crate::program::Lattice;
use crate::runtime::schema::{Build, Lookup};
use crate::runtime::world::geometry::{
    Cell, Dir, Turn, full_turn, side_index, turn_between, turned,
};
use crate::runtime::{Fallible, Runtime, context};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Action {
    By(Dir),
    To(Cell),
    Turn(Turn),
    Face(Dir),
    Grow(Dir),
}

/// Where a piece will be when a `together` ends.
pub(super) struct Deferred {
    piece: Piece,
    pose: Pose,
    /// Empty if it falls off.
    cells: Vec<Cell>,
    /// The last action that moved it, and the last that turned it.
    actions: [Option<Action>; 2],
}

impl Runtime {
    /// Stages one piece, and says whether it fits as far as the board and the solid pieces go.
    #[inline]
    pub fn stage(&mut self, piece: Piece, action: Action) -> Fallible<bool> {
        self.clear_stage();
        Ok(self.stage_action(piece, self.pose(piece), action, None)? && self.stage_has_room())
    }

    /// Stages a piece, and every solid piece in its way.
    pub fn stage_push(&mut self, piece: Piece, dir: Dir) -> Fallible<bool> {
        self.clear_stage();
        self.pieces.stage.headings.clear();
        if !self.stage_pushed(piece, dir)? {
            return Ok(false);
        }
        let mut index = 0;
        while index < self.pieces.stage.headings.len() && self.word(context::SOLIDS) != 0 {
            let other = self.solid_on(self.pieces.stage.slots[index]);
            if other != 0
                && !self.is_staged(other)
                && !self.stage_pushed(other, self.pieces.stage.headings[index])?
            {
                return Ok(false);
            }
            index += 1;
        }
        Ok(self.stage_has_room())
    }

    fn stage_pushed(&mut self, piece: Piece, dir: Dir) -> Fallible<bool> {
        let (pose, links) = (self.pose(piece), self.links(piece));
        let fits = self.stage_action(piece, pose, Action::By(dir), Some(&links))?;
        let heading = self.cross(pose.at, dir).map_or(dir, |(_, heading)| heading);
        let stage = &mut self.pieces.stage;
        stage.headings.resize(stage.slots.len(), heading);
        Ok(fits)
    }

    fn links(&self, piece: Piece) -> Vec<Cell> {
        match self.info(piece).build {
            Build::Chain => self.chain_cells(piece).collect(),
            _ => Vec::new(),
        }
    }

    /// With `links`, a chain is staged whole, as moving on from those cells.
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
        let (build, lattice) = (self.info(piece).build, self.board.lattice);
        let pose = match action {
            Action::To(cell) => Pose { at: cell, ..from },
            Action::By(dir) | Action::Grow(dir) => {
                let Some((at, heading)) = self.cross_whole(piece, from, dir) else {
                    return Ok(false);
                };
                match build {
                    Build::Chain => Pose { at, facing: heading, ..from },
                    _ if heading == dir => Pose { at, ..from },
                    _ => {
                        let turn = turn_between(lattice, dir, heading).unwrap_or(0);
                        let mut pose = Pose { at, ..self.spun(piece, from, turn) };
                        if build == Build::Rect {
                            pose.spin = (pose.spin + turn * SEAM_SPIN) % (4 * SEAM_SPIN);
                        }
                        pose
                    }
                }
            }
            Action::Turn(turn) => self.spun(piece, from, turn),
            Action::Face(dir) => match turn_between(lattice, from.facing, dir) {
                Some(turn) => self.spun(piece, from, turn),
                None if build == Build::Cells => return Err(self.not_a_side(dir)),
                None => Pose { facing: self.checked_facing(build, dir)?, ..from },
            },
        };
        let turns = matches!(action, Action::Turn(_) | Action::Face(_));
        if turns && self.schema.program[self.kind_of(piece)].shape.turns_in_place() {
            return Ok(self.stage_cells(piece, pose, Change::Pivots, 0));
        }
        if build != Build::Chain {
            return Ok(self.stage_rigid(piece, pose, Change::Shifts));
        }
        self.pieces.stage.cells.push(pose.at);
        let change = match links {
            Some(links) => {
                self.pieces.stage.cells.extend(&links[..links.len() - 1]);
                Change::Shifts
            }
            None => Change::Advances { grows: matches!(action, Action::Grow(_)) },
        };
        Ok(self.stage_cells(piece, pose, change, 1))
    }

    /// Where a step takes the anchor, if no cell of the piece meets a fence.
    #[inline]
    fn cross_whole(&mut self, piece: Piece, from: Pose, dir: Dir) -> Option<(Cell, Dir)> {
        let crossed = self.cross(from.at, dir);
        let mut cut = crossed.is_none().then_some(from.at);
        if self.board.fences != 0 {
            self.each_rigid_cell(piece, from, |cell| {
                if self.board.slot(cell).is_some_and(|slot| self.fenced(slot, dir)) {
                    cut = cut.or(Some(cell));
                }
            });
        }
        crossed.filter(|_| cut.is_none()).or_else(|| {
            self.obstruct(Obstacle::Cut(cut?, dir));
            None
        })
    }

    fn spun(&self, piece: Piece, pose: Pose, turn: Turn) -> Pose {
        let lattice = self.board.lattice;
        let spin = match self.info(piece).build {
            Build::Cells => (pose.spin + turn).rem_euclid(full_turn(lattice)),
            _ => pose.spin,
        };
        Pose { facing: turned(lattice, pose.facing, turn), spin, ..pose }
    }

    /// A picture can face only the four ways.
    pub(super) fn checked_facing(&self, build: Build, facing: Dir) -> Fallible<Dir> {
        if build == Build::Picture && side_index(Lattice::Square, facing).is_none() {
            return Err(self.not_a_side(facing).help("a picture faces north, east, south or west"));
        }
        Ok(facing)
    }

    /// Stages a piece in a `together`, from where its earlier actions there leave it.
    pub fn stage_later(&mut self, piece: Piece, action: Action) -> Fallible<bool> {
        self.clear_stage();
        let (pose, links) = match self.deferred(piece) {
            Some(it) if it.cells.is_empty() => return Ok(self.obstruct(Obstacle::Removed(piece))),
            Some(it) => (it.pose, it.cells.clone()),
            None => (self.pose(piece), self.links(piece)),
        };
        let earlier = self.deferred(piece).and_then(|it| it.actions[action.aspect()]);
        if earlier.is_some_and(|earlier| {
            earlier != action && (earlier.is_absolute() || action.is_absolute())
        }) {
            let message = format!("{} is sent two ways at once", self.piece_text(piece));
            return Err(Diagnostic::error("conflict", message).help(
                "in `together`, steps and turns add up, and any other two moves must agree",
            ));
        }
        self.stage_action(piece, pose, action, Some(&links))
    }

    fn deferred(&self, piece: Piece) -> Option<&Deferred> {
        let index = usize::try_from(self.word(piece + record::PENDING) - 1).ok()?;
        let live = &self.pieces.deferred[..self.word(context::PENDING_MOVES) as usize];
        live.get(index).filter(|it| it.piece == piece)
    }

    /// Puts off the move that `stage_later` has staged.
    pub fn defer(&mut self, action: Action) -> Fallible<()> {
        let staged = self.pieces.stage.moves[0].clone();
        let (piece, earlier) = (staged.piece, self.deferred(staged.piece));
        let mut actions = earlier.map_or([None; 2], |it| it.actions);
        actions[action.aspect()] = Some(action);
        let mut cells = self.pieces.stage.cells.clone();
        match earlier {
            _ if staged.change != Change::Pivots => {}
            Some(earlier) => cells.clone_from(&earlier.cells),
            None => self.each_cell(piece, |cell| cells.push(cell)),
        }
        let count = self.word(context::PENDING_MOVES);
        self.pieces.deferred.truncate(count as usize);
        self.heap.memory.reserve(&mut self.pieces.deferred, 1)?;
        self.pieces.deferred.push(Deferred { piece, pose: staged.pose, cells, actions });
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
            let stays = it.actions[0].is_none()
                && self.info(it.piece).lookup != Lookup::Solid
                && self.schema.program[self.kind_of(it.piece)].shape.turns_in_place();
            let change = match it.cells.len() {
                0 => Change::Falls,
                _ if stays => Change::Pivots,
                _ => Change::Shifts,
            };
            self.pieces.stage.cells.extend(&it.cells);
            self.stage_cells(it.piece, it.pose, change, 0);
        }
        self.pieces.deferred = deferred;
        let fits = self.stage_has_room();
        if fits {
            self.perform()?;
        }
        Ok(fits)
    }
}

impl Action {
    /// 0 for where a piece stands, and 1 for how it faces.
    fn aspect(self) -> usize {
        matches!(self, Self::Turn(_) | Self::Face(_)).into()
    }

    fn is_absolute(self) -> bool {
        matches!(self, Self::To(_) | Self::Face(_))
    }
}
