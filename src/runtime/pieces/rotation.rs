//! Carrying pieces round with an area that `rotate` turns.

use foldhash::HashMap;

use super::stage::Change;
use super::{Obstacle, Piece, Pose, SEAM_SPIN, record};
use crate::program::{KindId, Lattice};
use crate::runtime::rearranging::turned_place;
use crate::runtime::schema::{LayoutId, ShapeKind};
use crate::runtime::world::geometry::{Cell, Turn, offset, sides, turned};
use crate::runtime::world::{Area, flag};
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    /// Turns the pieces within an area, unless one lies only partly there or would be torn.
    pub fn rotate_pieces(&mut self, area: Area, turn: Turn) -> Fallible<bool> {
        /// Stands for the arrival rank of a piece that is partly inside, and sorts first.
        const STRADDLES: i64 = -1;
        self.check_rotation(area, turn)?;
        self.clear_stage();
        let kinds = (0..self.schema.kinds.len() as u32).map(KindId);
        let mut pieces = Vec::new();
        for piece in kinds.flat_map(|kind| self.on_board(kind)) {
            // How many of its cells lie outside the area, and how many inside.
            let mut counts = [0; 2];
            self.each_cell(piece, |cell| {
                counts[usize::from(self.place_in_area(area, cell).is_some())] += 1
            });
            match counts {
                [_, 0] => {}
                [0, _] => pieces.push((self.arrival_rank(piece), piece)),
                _ => pieces.push((STRADDLES, piece)),
            }
        }
        pieces.sort_by_key(|(rank, _)| *rank);
        if let Some(&(STRADDLES, piece)) = pieces.first() {
            return Ok(self.obstruct(Obstacle::Straddles(piece)));
        }
        let mut reshaped = Vec::new();
        for (_, piece) in pieces {
            let (mut cells, mut images) = (Vec::new(), Vec::new());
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
            self.pieces.stage.cells.extend(images);
            self.stage_cells(piece, pose, Change::Shifts, 0);
        }
        self.lift_staged()?;
        for (piece, cells) in reshaped {
            self.log_values(piece + record::FORM, LayoutId::HANDLES, 1)?;
            self.set_offsets(piece, &cells)?;
        }
        self.land_staged()?;
        Ok(true)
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
