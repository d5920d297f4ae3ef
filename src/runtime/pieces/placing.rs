//! Putting pieces on the board.

use super::stage::Change;
use super::{Obstacle, Piece, Pose, kind_header, record};
use crate::diagnostic::Diagnostic;
use crate::program::{KindId, Lattice, Shape};
use crate::runtime::heap::Handle;
use crate::runtime::schema::{LayoutId, ShapeKind};
use crate::runtime::world::geometry::{self, Cell, Dir, offset, parts};
use crate::runtime::world::{Area, flag};
use crate::runtime::{Fallible, Runtime};

/// Where a new piece goes.
#[derive(Clone, Copy)]
pub(crate) enum Position {
    At(Cell),
    Rect { corner: Cell, rows: i64, columns: i64 },
    Along(Handle),
}

impl Runtime {
    /// Writes the fields of the next piece of a kind into a spare record, so that its size can be
    /// worked out from them. The piece exists only once its placement is performed.
    #[inline]
    pub fn draft_piece(&mut self, kind: KindId, fields: &[i64]) -> Fallible<Piece> {
        let piece = self.spare_record(kind)?;
        let info = &self.schema.kinds[kind.index()];
        let (kind_at, start, layout) = (info.header_at, info.fields_start, info.layout);
        self.set_word(piece + record::NUMBER, self.word(kind_at + kind_header::HIGHEST_NUMBER) + 1);
        self.set_word(piece + record::SLOT, 0);
        self.heap.overwrite(piece + start, layout, fields);
        Ok(piece)
    }

    /// The fast path for placing a piece of one cell that has no `blocked` to test. Gives the
    /// piece, or 0 if the cell is outside or taken.
    pub fn place_single(
        &mut self,
        kind: KindId,
        cell: Cell,
        facing: Dir,
        fields: &[i64],
    ) -> Fallible<Piece> {
        self.claim(cell)?;
        let Some(slot) = self.slot_with(cell, flag::STANDABLE) else {
            return Ok(self.obstruct(Obstacle::Outside(cell)).into());
        };
        if self.schema.program[kind].solid
            && let other @ 1.. = self.solid_on(slot)
        {
            return Ok(self.obstruct(Obstacle::Taken(cell, other)).into());
        }
        let piece = self.draft_piece(kind, fields)?;
        self.set_word(piece + record::AT, cell);
        self.set_word(piece + record::FACING, facing);
        self.write_word(piece + record::SLOT, slot)?;
        self.register(piece)?;
        self.set_down(piece)?;
        Ok(piece)
    }

    /// Stages the placing of a piece from [`Self::draft_piece`], and says whether it fits.
    #[inline]
    pub fn stage_placement(
        &mut self,
        piece: Piece,
        position: Position,
        facing: Option<Dir>,
    ) -> Fallible<bool> {
        self.clear_stage();
        let (shape, sides) = (self.info(piece).shape, geometry::sides(self.board.lattice));
        let mut natural = match &self.schema.program[self.kind_of(piece)].shape {
            Shape::Picture(picture) => sides[usize::from(picture.facing)],
            _ => sides[0],
        };
        let at = match position {
            Position::At(cell) => cell,
            Position::Rect { corner, rows, columns } => {
                if rows < 1 || columns < 1 {
                    let message = format!("a piece of {rows} x {columns} has no cells");
                    return Err(Diagnostic::error("no-cells", message));
                }
                let area = Area::new(Lattice::Square, corner, rows, columns)?;
                if rows * columns > self.board.slots && !self.board.is_endless {
                    return Ok(self.obstruct(Obstacle::Outside(area.cell(
                        Lattice::Square,
                        rows - 1,
                        columns - 1,
                    ))));
                }
                self.charge_stage((rows * columns) as usize)?;
                self.set_word(piece + record::FORM, offset(0, rows, columns));
                corner
            }
            Position::Along(list) => {
                self.charge_stage(self.heap.len(list) as usize)?;
                let mut cells = std::mem::take(&mut self.pieces.stage.cells);
                cells.extend(self.heap.contents(list));
                let Some(&first) = cells.first() else {
                    return Err(Diagnostic::error("no-cells", "a piece needs at least one cell"));
                };
                if let (ShapeKind::Chain, Some(&second)) = (shape, cells.get(1)) {
                    natural = self.away_from(first, second);
                }
                cells.iter().try_for_each(|cell| self.claim(*cell))?;
                if shape != ShapeKind::Chain {
                    self.set_offsets(piece, &mut cells)?;
                    cells.clear();
                }
                self.pieces.stage.cells = cells;
                first
            }
        };
        let pose =
            Pose { at, facing: self.checked_facing(shape, facing.unwrap_or(natural))?, spin: 0 };
        self.claim_pose(piece, pose)?;
        let stands = match shape {
            ShapeKind::Chain => self.stage_cells(piece, pose, Change::Enters, usize::MAX),
            _ => self.stage_rigid(piece, pose, Change::Enters),
        };
        Ok(stands && self.stage_has_room())
    }

    /// Gives a piece of `shape cells` the offsets of these cells from the first. It uses the vector
    /// to work them out.
    pub(super) fn set_offsets(&mut self, piece: Piece, cells: &mut Vec<Cell>) -> Fallible<()> {
        let first = cells[0];
        if self.board.lattice != Lattice::Cubic
            && cells.iter().any(|cell| parts(cell - first)[0] != 0)
        {
            return Err(Diagnostic::error("several-faces", "the cells lie on more than one face"));
        }
        if may_repeat(cells) {
            let mut seen = foldhash::HashSet::default();
            cells.retain(|cell| seen.insert(*cell));
        }
        self.board.replace_with_offsets(cells);
        let mark = self.heap.pool_top();
        let form = self.heap.list_of(LayoutId::WORDS, cells)?;
        self.heap.overwrite(piece + record::FORM, LayoutId::HANDLES, &[form]);
        self.heap.release_to(mark);
        Ok(())
    }
}

/// Gives `false` if it is quick to see that the cells all differ.
fn may_repeat(cells: &[Cell]) -> bool {
    const FEW: usize = 16;
    let repeats = |index: usize| cells[..index].contains(&cells[index]);
    !cells.is_sorted_by(|a, b| a < b) && (cells.len() > FEW || (1..cells.len()).any(repeats))
}
