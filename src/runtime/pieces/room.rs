//! Whether the solid pieces on the stage have their cells to themselves, once all have moved.

use std::collections::BTreeSet;

use super::stage::{Change, Move};
use super::{Obstacle, Piece};
use crate::runtime::Runtime;
use crate::runtime::schema::{Lookup, ShapeKind};
use crate::runtime::world::Slot;

impl Runtime {
    #[inline]
    pub(super) fn solid_on(&self, slot: Slot) -> Piece {
        self.heap.memory.u32_at(self.solid_at(slot))
    }

    #[inline]
    pub(super) fn stage_has_room(&mut self) -> bool {
        let clash = self.taken_cell().or_else(|| self.contested_cell());
        clash.is_none_or(|obstacle| self.obstruct(obstacle))
    }

    /// The same, for pieces that all take the same step. Away from seams, rigid ones stay apart.
    #[inline]
    pub(super) fn stage_has_room_to_slide(&mut self) -> bool {
        let is_chain = |it: &Move| self.info(it.piece).shape == ShapeKind::Chain;
        if self.board.has_seams() || self.staged_solids().any(is_chain) {
            return self.stage_has_room();
        }
        self.taken_cell().is_none_or(|obstacle| self.obstruct(obstacle))
    }

    /// The same, where any piece may enter the cells that a chain gives up by `Change::Follows`.
    pub(super) fn stage_has_room_behind_tails(&mut self) -> bool {
        self.mark_tails(|_| 0);
        let has_room = self.stage_has_room();
        self.mark_tails(|chain| chain);
        has_room
    }

    /// Writes to the table of solid pieces, on the cells that following chains give up.
    fn mark_tails(&mut self, occupant: impl Fn(Piece) -> Piece) {
        for it in self.pieces.stage.moves.iter().filter(|it| it.change == Change::Follows) {
            if self.info(it.piece).lookup == Lookup::Solid {
                let length = self.chain_length(it.piece);
                for index in length - it.cells.len() as i64..length {
                    let slot =
                        self.board.slot(self.chain_cell(it.piece, index)).unwrap_or_default();
                    self.heap.memory.set_u32(self.solid_at(slot), occupant(it.piece));
                }
            }
        }
    }

    #[inline]
    fn staged_solids(&self) -> impl Iterator<Item = &Move> {
        self.pieces.stage.moves.iter().filter(|it| self.info(it.piece).lookup == Lookup::Solid)
    }

    /// The first staged cell on which a solid piece stands and stays.
    #[inline]
    fn taken_cell(&self) -> Option<Obstacle> {
        let stage = &self.pieces.stage;
        for it in self.staged_solids() {
            for index in it.cells.clone() {
                let (cell, other) = (stage.cells[index], self.solid_on(stage.slots[index]));
                let vacated = other == 0
                    || match it.change {
                        Change::Advances { grows } => {
                            other == it.piece && !grows && cell == self.chain_tail(other)
                        }
                        _ => self.is_staged(other),
                    };
                if !vacated {
                    return Some(Obstacle::Taken(cell, other));
                }
            }
        }
        None
    }

    /// The least cell that is staged twice for solid pieces.
    #[inline]
    fn contested_cell(&mut self) -> Option<Obstacle> {
        let is_rigid = |rt: &Self, it: &Move| rt.info(it.piece).shape != ShapeKind::Chain;
        if let [only] = &self.pieces.stage.moves[..]
            && (only.cells.len() <= 1 || is_rigid(self, only))
        {
            return None;
        }
        let mut cells = std::mem::take(&mut self.pieces.scratch);
        cells.clear();
        for it in self.staged_solids() {
            let own = &self.pieces.stage.cells[it.cells.clone()];
            // A rigid piece may reach round a small world to its own cells, which is no clash.
            if own.len() > 1 && self.board.has_seams() && is_rigid(self, it) {
                cells.extend(own.iter().collect::<BTreeSet<_>>());
            } else {
                cells.extend(own);
            }
        }
        cells.sort_unstable();
        let contested = cells.windows(2).find(|two| two[0] == two[1]).map(|two| two[0]);
        self.pieces.scratch = cells;
        contested.map(Obstacle::Contested)
    }
}
