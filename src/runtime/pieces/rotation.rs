//! Carrying pieces round with an area that `rotate` turns.

use foldhash::HashMap;

use super::stage::Change;
use super::{Obstacle, Piece, Pose, SEAM_SPIN, kind_header, record};
use crate::program::{KindId, Lattice};
use crate::runtime::rearranging::turned_place;
use crate::runtime::schema::{LayoutId, Lookup, ShapeKind};
use crate::runtime::world::geometry::{Cell, Turn, offset, sides, turned};
use crate::runtime::world::{Area, flag};
use crate::runtime::{Fallible, Runtime};

/// A piece within the area. They are set down in this order, so each cell keeps its order of arrival.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Carried {
    rank: usize,
    kind: KindId,
    number: i64,
    piece: Piece,
}

impl Runtime {
    /// Turns the pieces within an area, unless one lies only partly there or would be torn.
    pub fn rotate_pieces(&mut self, area: Area, turn: Turn) -> Fallible<bool> {
        self.check_rotation(area, turn)?;
        let mut carried = Vec::new();
        for kind in (0..self.schema.kinds.len() as u32).map(KindId) {
            if let Err(piece) = self.find_carried(kind, area, &mut carried) {
                return Ok(self.obstruct(Obstacle::Straddles(piece)));
            }
        }
        if carried.is_empty() {
            return Ok(true);
        }
        carried.sort_unstable();
        self.clear_stage();
        let (mut cells, mut images, mut reshaped) = (Vec::new(), Vec::new(), Vec::new());
        for Carried { piece, .. } in carried {
            cells.clear();
            self.each_cell(piece, |cell| cells.push(cell));
            for &cell in &cells {
                let image = self.image_in(area, turn, cell);
                self.claim(image)?;
                self.slot_with(image, flag::STANDABLE).ok_or_else(|| self.outside(image))?;
                images.push(image);
            }
            let mut pose = self.rotated_pose(piece, area, turn);
            let is_whole = match self.info(piece).shape {
                ShapeKind::Single => true,
                ShapeKind::Chain => {
                    (cells.windows(2).zip(images.windows(2))).all(|(before, after)| {
                        self.touch(after[0], after[1]) || !self.touch(before[0], before[1])
                    })
                }
                _ if self.covers_exactly(piece, pose, &images) => true,
                ShapeKind::Picture | ShapeKind::Rect => false,
                // A gap between its cells lay across a wrap, outside the area, so it needs new
                // offsets.
                ShapeKind::Cells => {
                    pose.spin = 0;
                    reshaped.push((piece, images.clone()));
                    self.keeps_neighbours(&cells, &images)
                }
            };
            if !is_whole {
                return Ok(self.obstruct(Obstacle::Straddles(piece)));
            }
            self.charge_stage(images.len())?;
            self.pieces.stage.cells.append(&mut images);
            self.stage_cells(piece, pose, Change::Shifts, 0);
        }
        self.lift_staged()?;
        for (piece, mut cells) in reshaped {
            self.log_values(piece + record::FORM, LayoutId::HANDLES, 1)?;
            self.set_offsets(piece, &mut cells)?;
        }
        self.land_staged()?;
        Ok(true)
    }

    /// Adds the pieces of a kind within an area to `carried`. The error is the first piece that lies
    /// only partly there.
    fn find_carried(
        &mut self,
        kind: KindId,
        area: Area,
        carried: &mut Vec<Carried>,
    ) -> Result<(), Piece> {
        let mut pieces = std::mem::take(&mut self.pieces.scratch);
        self.find_pieces_in(kind, area, &mut pieces);
        let straddler = pieces.iter().copied().find(|piece| self.cells_in(area, *piece).1 > 0);
        let mut carry = |(rank, piece): (usize, Piece)| {
            carried.push(Carried { rank, kind, number: self.word(piece + record::NUMBER), piece })
        };
        let info = &self.schema.kinds[kind.index()];
        if !info.shows_arrivals {
            pieces.iter().for_each(|piece| carry((0, *piece)));
        } else if info.lookup == Lookup::Linked {
            let is_first =
                |it: &&Piece| self.first_in_line(kind, self.word(*it + record::SLOT)) == **it;
            for first in pieces.iter().filter(is_first) {
                self.linked(*first, record::NEXT_ON_CELL).enumerate().for_each(&mut carry);
            }
        } else {
            pieces.sort_unstable_by_key(|piece| self.word(piece + record::TIMESTAMP));
            pieces.iter().copied().enumerate().for_each(carry);
        }
        self.pieces.scratch = pieces;
        straddler.map_or(Ok(()), Err)
    }

    /// Fills `pieces` with those of a kind that have a cell in an area, by number. It goes through
    /// the pieces or through the area, whichever is less work.
    fn find_pieces_in(&self, kind: KindId, area: Area, pieces: &mut Vec<Piece>) {
        pieces.clear();
        let (count, size) =
            (self.word(self.kind_word(kind, kind_header::COUNT)), area.rows * area.columns);
        let are_small = self.schema.kinds[kind.index()].shape == ShapeKind::Single;
        if count == 0 || are_small && count <= size || size > self.board.slots {
            return pieces.extend(self.on_board(kind).filter(|it| self.cells_in(area, *it).0 > 0));
        }
        for row in 0..area.rows {
            for column in 0..area.columns {
                let cell = self.board.wrap(area.cell(self.board.lattice, row, column));
                if let Some(slot) = self.board.slot(cell)
                    && self.place_in_area(area, cell).is_some()
                {
                    self.find_pieces_on(kind, slot, pieces);
                }
            }
        }
        pieces.sort_unstable_by_key(|piece| (self.word(piece + record::NUMBER), *piece));
        pieces.dedup();
    }

    /// How many cells of a piece lie inside an area, and how many outside.
    fn cells_in(&self, area: Area, piece: Piece) -> (usize, usize) {
        let (mut inside, mut outside) = (0, 0);
        self.each_cell(piece, |cell| match self.place_in_area(area, cell) {
            Some(_) => inside += 1,
            None => outside += 1,
        });
        (inside, outside)
    }

    /// The cell to which turning an area takes one of its cells.
    fn image_in(&self, area: Area, turn: Turn, cell: Cell) -> Cell {
        let (row, column) = self.place_in_area(area, cell).unwrap_or_default();
        let (row, column) = turned_place(area, turn, row, column);
        self.board.wrap(area.cell(Lattice::Square, row, column))
    }

    fn rotated_pose(&self, piece: Piece, area: Area, turn: Turn) -> Pose {
        let (pose, shape) = (self.pose(piece), self.info(piece).shape);
        let spin_added = pose.spin / SEAM_SPIN + turn;
        let mut at = self.image_in(area, turn, pose.at);
        if shape == ShapeKind::Rect {
            // Its anchor becomes whichever corner ends up in the north-west.
            let [bottom, right] = self.rect_size(piece, pose.spin).map(|side| side - 1);
            let corners = [(0, 0), (0, right), (bottom, 0), (bottom, right)]
                .map(|(row, column)| turned(Lattice::Square, offset(0, row, column), spin_added));
            at = self.board.wrap(at + corners.into_iter().fold(0, i64::min));
        }
        let spins = matches!(shape, ShapeKind::Rect | ShapeKind::Cells);
        let spin = if spins { (pose.spin + spin_added).rem_euclid(4) } else { 0 };
        Pose { at, facing: turned(Lattice::Square, pose.facing, turn), spin }
    }

    /// Whether a piece that is no chain would cover just these cells in a pose.
    fn covers_exactly(&self, piece: Piece, pose: Pose, cells: &[Cell]) -> bool {
        let (mut covered, mut expected) = (Vec::new(), cells.to_vec());
        self.each_rigid_cell(piece, pose, |cell| covered.push(cell));
        // Only a rectangle lists its cells in an order that does not turn with it.
        if self.info(piece).shape == ShapeKind::Rect {
            covered.sort_unstable();
            expected.sort_unstable();
        }
        covered == expected
    }

    /// Whether the images of any two cells that are side by side are so too.
    fn keeps_neighbours(&self, cells: &[Cell], images: &[Cell]) -> bool {
        let image_of: HashMap<Cell, Cell> =
            cells.iter().copied().zip(images.iter().copied()).collect();
        cells.iter().zip(images).all(|(cell, image)| {
            let mut neighbours = self.beside(*cell).filter_map(|other| image_of.get(&other));
            neighbours.all(|other| other == image || self.touch(*image, *other))
        })
    }

    fn touch(&self, a: Cell, b: Cell) -> bool {
        self.beside(a).any(|cell| cell == b)
    }

    /// The cells on each side of one, across wraps and joins, whatever fences there are.
    fn beside(&self, cell: Cell) -> impl Iterator<Item = Cell> {
        sides(self.board.lattice).iter().map(move |side| self.cross_unhindered(cell, *side).0)
    }
}
