//! The stage: moves that are worked out in full before any of them is made.

use std::ops::Range;

use super::{Obstacle, Piece, Pose, record};
use crate::runtime::heap::{EMPTY, Handle, header};
use crate::runtime::memory::Charge;
use crate::runtime::schema::{LayoutId, Lookup, ShapeKind};
use crate::runtime::world::geometry::{Cell, Dir};
use crate::runtime::world::{Slot, flag};
use crate::runtime::{Fallible, Runtime, WORD_SIZE};

#[derive(Default)]
pub(super) struct Stage {
    pub moves: Vec<Move>,
    /// The cells of all the moves, end to end.
    pub cells: Vec<Cell>,
    /// The slot of each of those cells.
    pub slots: Vec<Slot>,
    /// In a push, the heading with which each cell is entered.
    pub headings: Vec<Dir>,
    /// Goes up whenever the stage is cleared, so no piece's `record::STAGE_SERIAL` need be reset.
    serial: i64,
    charge: Charge,
    /// The list that `staged_cells_to_test` fills.
    tests: Handle,
}

#[derive(Clone)]
pub(super) struct Move {
    pub piece: Piece,
    pub pose: Pose,
    pub change: Change,
    /// Its part of `Stage::cells`.
    pub cells: Range<usize>,
    /// How many of its cells, from the first, must be tested against `blocked`.
    pub tested: usize,
}

/// What a staged move does to a piece.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// It comes onto the board.
    Enters,
    /// It leaves its cells for the staged ones.
    Shifts,
    /// It turns, and keeps its cells.
    Pivots,
    /// A chain takes the one staged cell for its head, and unless it grows gives up its tail.
    Advances { grows: bool },
    /// A chain takes the staged cells for its first ones, and gives up as many at its tail, but
    /// not all that it has. It does not count as staged, since it stays on its other cells.
    Follows,
    /// It falls off the board, and is removed.
    Falls,
}

impl Runtime {
    #[inline]
    pub(super) fn clear_stage(&mut self) {
        let stage = &mut self.pieces.stage;
        stage.moves.clear();
        stage.cells.clear();
        stage.slots.clear();
        stage.serial += 1;
    }

    /// Counts what is staged, and `more` cells besides, toward the memory limit.
    #[inline]
    pub(super) fn charge_stage(&mut self, more: usize) -> Fallible<()> {
        /// The cell, its slot, and the copy in which solid pieces are tested for overlap.
        const CELL_SIZE: usize = 3 * size_of::<Cell>();
        let stage = &mut self.pieces.stage;
        let size = (stage.cells.len() + more)
            .saturating_mul(CELL_SIZE)
            .saturating_add(size_of_val(&stage.moves[..]));
        self.heap.memory.raise_charge(&mut stage.charge, size)
    }

    #[inline]
    pub(super) fn is_staged(&self, piece: Piece) -> bool {
        self.word(piece + record::STAGE_SERIAL) == self.pieces.stage.serial
    }

    /// In an endless world, claims the cells of a pose before it is staged; of a chain, the head.
    #[inline]
    pub(super) fn claim_pose(&mut self, piece: Piece, pose: Pose) -> Fallible<()> {
        if !self.board.is_endless {
            return Ok(());
        }
        let mut cells = std::mem::take(&mut self.pieces.scratch);
        cells.clear();
        self.each_rigid_cell(piece, pose, |cell| cells.push(cell));
        let claimed = cells.iter().try_for_each(|cell| self.claim(*cell));
        self.pieces.scratch = cells;
        claimed
    }

    /// Stages a piece that is no chain, if it can stand in the pose.
    #[inline]
    pub(super) fn stage_rigid(&mut self, piece: Piece, pose: Pose, change: Change) -> bool {
        let mut cells = std::mem::take(&mut self.pieces.stage.cells);
        self.each_rigid_cell(piece, pose, |cell| cells.push(cell));
        self.pieces.stage.cells = cells;
        self.stage_cells(piece, pose, change, usize::MAX)
    }

    /// Stages a piece on the cells that have been added since the last move, if it can stand there.
    #[inline]
    pub(super) fn stage_cells(
        &mut self,
        piece: Piece,
        pose: Pose,
        mut change: Change,
        tested: usize,
    ) -> bool {
        let start = self.pieces.stage.slots.len();
        for index in start..self.pieces.stage.cells.len() {
            let cell = self.pieces.stage.cells[index];
            if let Some(slot) = self.slot_with(cell, flag::STANDABLE) {
                self.pieces.stage.slots.push(slot);
            } else if change != Change::Enters && self.info(piece).falls_off {
                self.pieces.stage.cells.truncate(start);
                self.pieces.stage.slots.truncate(start);
                change = Change::Falls;
                break;
            } else {
                return self.obstruct(Obstacle::Outside(cell));
            }
        }
        if change != Change::Follows {
            self.set_word(piece + record::STAGE_SERIAL, self.pieces.stage.serial);
        }
        let cells = start..self.pieces.stage.cells.len();
        self.pieces.stage.moves.push(Move {
            piece,
            pose,
            change,
            tested: tested.min(cells.len()),
            cells,
        });
        true
    }

    /// A list with three words for each staged cell that `blocked` must allow: the piece, the cell
    /// and its slot. Its handle is never 0, and the next call overwrites it.
    #[inline]
    pub fn staged_cells_to_test(&mut self) -> Fallible<Handle> {
        const WORDS_PER_TEST: i64 = 3;
        if self.pieces.stage.tests == EMPTY {
            self.pieces.stage.tests = self.heap.create(LayoutId::WORDS, 0)?;
            self.heap.retain(self.pieces.stage.tests);
        }
        let (stage, heap) = (&self.pieces.stage, &mut self.heap);
        heap.memory.set_u32(stage.tests + header::LENGTH, 0);
        heap.reserve(stage.tests, stage.cells.len() as i64 * WORDS_PER_TEST)?;
        let (data, mut length) = (heap.data(stage.tests), 0);
        for it in &stage.moves {
            if self.schema.kinds[heap.memory.word(it.piece + record::KIND) as usize].has_blocked {
                for index in it.cells.clone().take(it.tested) {
                    heap.memory.set_words(
                        data + length * WORD_SIZE,
                        &[it.piece, stage.cells[index], stage.slots[index]],
                    );
                    length += WORDS_PER_TEST;
                }
            }
        }
        heap.memory.set_u32(stage.tests + header::LENGTH, length);
        Ok(stage.tests)
    }

    /// Stages a piece where it already stands, so that it can be tested against its `blocked`.
    pub fn stage_standing(&mut self, piece: Piece) {
        self.clear_stage();
        let mut cells = std::mem::take(&mut self.pieces.stage.cells);
        self.each_cell(piece, |cell| cells.push(cell));
        self.pieces.stage.cells = cells;
        self.stage_cells(piece, self.pose(piece), Change::Pivots, usize::MAX);
    }

    pub fn staged_pieces(&mut self) -> Fallible<Handle> {
        let list = self.heap.create(LayoutId::PIECES, self.pieces.stage.moves.len() as i64)?;
        self.pieces.stage.moves.iter().try_for_each(|it| self.heap.push(list, &[it.piece]))?;
        Ok(list)
    }

    /// Makes the staged moves.
    #[inline]
    pub fn perform(&mut self) -> Fallible<()> {
        self.lift_staged()?;
        self.land_staged()
    }

    /// Takes every piece that leaves its cells out of the tables, before any arrives.
    #[inline]
    pub(super) fn lift_staged(&mut self) -> Fallible<()> {
        for index in 0..self.pieces.stage.moves.len() {
            let Move { piece, change, ref cells, .. } = self.pieces.stage.moves[index];
            match change {
                Change::Shifts | Change::Falls => self.lift(piece)?,
                Change::Advances { grows: false } | Change::Follows => {
                    cells.clone().try_for_each(|_| self.drop_tail(piece))?
                }
                Change::Enters | Change::Pivots | Change::Advances { grows: true } => {}
            }
        }
        Ok(())
    }

    /// Writes each staged piece's new pose to its record, and enters it in the tables.
    #[inline]
    pub(super) fn land_staged(&mut self) -> Fallible<()> {
        (0..self.pieces.stage.moves.len())
            .try_for_each(|index| self.land(self.pieces.stage.moves[index].clone()))
    }

    #[inline]
    fn land(&mut self, Move { piece, pose, change, cells, .. }: Move) -> Fallible<()> {
        if change == Change::Falls {
            return self.unregister(piece);
        }
        self.update_word(piece + record::FACING, pose.facing)?;
        self.update_word(piece + record::SPIN, pose.spin)?;
        if change == Change::Pivots {
            return Ok(());
        }
        let slot = self.board.slot(pose.at).unwrap_or_default();
        self.write_word(piece + record::AT, pose.at)?;
        self.write_word(piece + record::SLOT, slot)?;
        if matches!(change, Change::Advances { .. } | Change::Follows) {
            return cells.rev().try_for_each(|index| {
                let Stage { cells, slots, .. } = &self.pieces.stage;
                self.add_head(piece, cells[index], slots[index])
            });
        }
        if self.info(piece).shape == ShapeKind::Chain {
            let staged = std::mem::take(&mut self.pieces.stage.cells);
            self.lay_chain(piece, &staged[cells.clone()])?;
            self.pieces.stage.cells = staged;
        }
        if change == Change::Enters {
            self.register(piece)?;
        }
        if self.info(piece).lookup != Lookup::Solid {
            return self.set_down(piece);
        }
        // This does what `set_down` would, with the slots that are at hand.
        cells.into_iter().try_for_each(|index| {
            self.write_half(self.solid_at(self.pieces.stage.slots[index]), piece)
        })
    }
}
