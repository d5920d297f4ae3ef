//! Steps across wraps, joins and fences. A wrap or a join is called a seam. Lowered code takes
//! plain steps by itself, and calls this slow path near a seam.

use super::endless::Table;
use super::geometry::{
    self, Cell, Dir, EAST, SOUTH, Turn, offset, parts, pitch, side_index, turned,
};
use super::{Area, Board, Slot, flag, wrap};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, World};
use crate::runtime::{Fallible, Runtime, U32_SIZE, context};

/// The bytes that an entry of `Board::joins` takes, since the nodes of a B-tree may be half empty.
const JOIN_SIZE: usize = 2 * size_of::<((Slot, Dir), Option<(Cell, Dir)>)>();

/// Whether a world wraps, and has nothing else beyond its edges.
pub(crate) fn has_plain_wraps(world: &World) -> bool {
    let is_enclosed = world.margin == 0 && world.open == [false; 4] && !world.is_endless();
    world.wraps != [false; 3] && !world.has_joins && is_enclosed
}

impl Board {
    /// Whether any edge wraps or is joined.
    pub fn has_seams(&self) -> bool {
        self.wraps != [false; 3] || !self.joins.is_empty()
    }

    /// Brings a cell back across the edges that wrap.
    #[inline(always)]
    pub fn wrap(&self, cell: Cell) -> Cell {
        if self.wraps == [false; 3] { cell } else { self.wrapped(cell) }
    }

    fn wrapped(&self, cell: Cell) -> Cell {
        let Some(first) = self.faces.first() else { return cell };
        let pitch = pitch(self.lattice);
        let corner = first.corner & !(pitch - 1);
        let [mut level, mut row, mut column] = parts(cell.wrapping_sub(corner));
        let around = |part: &mut i64, size: i64| {
            if !(0..size).contains(part) {
                *part = i64::from((*part as i32).rem_euclid(size as i32));
            }
        };
        if self.wraps[wrap::ROWS] {
            around(&mut row, first.rows);
        }
        if self.wraps[wrap::COLUMNS] {
            around(&mut column, first.columns * pitch);
        }
        if self.wraps[wrap::LEVELS] && self.lattice == Lattice::Cubic {
            around(&mut level, self.faces.len() as i64);
        }
        corner.wrapping_add(offset(level, row, column))
    }
}

impl Runtime {
    /// The cell that a step leads to and the heading there, or `None` if a fence or a join cuts the
    /// step off. Neither cell need be in the world.
    #[inline]
    pub fn cross(&self, from: Cell, dir: Dir) -> Option<(Cell, Dir)> {
        if (self.board.fences != 0 || !self.board.joins.is_empty())
            && let Some(slot) = self.board.slot(from)
        {
            if self.fenced(slot, dir) {
                return None;
            }
            if let Some(joined) = self.joined(slot, dir) {
                return joined;
            }
        }
        Some((self.board.wrap(from.wrapping_add(dir)), dir))
    }

    /// Where a step would lead, and the heading there, if nothing stood in its way.
    pub fn cross_unhindered(&self, from: Cell, dir: Dir) -> (Cell, Dir) {
        let joined = self.board.slot(from).and_then(|slot| self.joined(slot, dir)).flatten();
        joined.unwrap_or_else(|| (self.board.wrap(from.wrapping_add(dir)), dir))
    }

    /// Builds the table `context::WRAPS`.
    pub(super) fn tabulate_wraps(&mut self) -> Fallible<()> {
        let table = self.slot_table(U32_SIZE)?;
        self.set_word(context::WRAPS, table);
        for slot in 0..self.board.slots {
            if self.flags(slot) & flag::WALKABLE == 0 {
                let wrapped = self.slot_with(self.board.wrap(self.cell_of(slot)), flag::WALKABLE);
                self.heap.memory.set_u32(table + slot * U32_SIZE, wrapped.unwrap_or(0));
            }
        }
        Ok(())
    }

    /// As [`Self::cross`], but only to a walkable cell, whose slot it gives too.
    #[inline]
    pub fn step(&self, from: Cell, dir: Dir) -> Option<(Cell, Slot, Dir)> {
        let (cell, heading) = self.cross(from, dir)?;
        Some((cell, self.slot_with(cell, flag::WALKABLE)?, heading))
    }

    /// The entry of `Board::joins` for a step, or `None` if no join affects it.
    #[inline]
    fn joined(&self, slot: Slot, dir: Dir) -> Option<Option<(Cell, Dir)>> {
        if self.flags(slot) & flag::SEAM == 0 {
            return None;
        }
        self.board.joins.get(&(slot, dir)).copied()
    }

    #[inline]
    pub fn fenced(&self, slot: Slot, dir: Dir) -> bool {
        self.board.fences != 0
            && side_index(self.board.lattice, dir).is_some_and(|side| {
                self.heap.memory.byte(self.board.fences + slot) >> side & 1 != 0
            })
    }

    /// The cell of a rigid piece at an offset from its anchor. Over joins it is found by walking
    /// the rows and then the columns, so a piece folds round a seam.
    #[inline(always)]
    pub fn cell_at_offset(&self, anchor: Cell, offset: Dir) -> Cell {
        if self.board.joins.is_empty() {
            return self.board.wrap(anchor + offset);
        }
        self.cell_and_turn_at_offset(anchor, offset).0
    }

    /// As [`Self::cell_at_offset`], and also gives how far the seams on the way turn a heading.
    pub fn cell_and_turn_at_offset(&self, anchor: Cell, offset: Dir) -> (Cell, Turn) {
        if self.board.joins.is_empty() {
            return (self.cell_at_offset(anchor, offset), 0);
        }
        let [_, rows, columns] = parts(offset);
        let (mut cell, mut turn) = (anchor, 0);
        for (count, axis) in [(rows, SOUTH), (columns, EAST)] {
            for _ in 0..count.abs() {
                let way = axis * count.signum();
                let dir = turned(Lattice::Square, way, turn);
                match self.board.slot(cell).and_then(|slot| self.joined(slot, dir)).flatten() {
                    Some((next, heading)) => {
                        cell = next;
                        turn =
                            geometry::turn_between(Lattice::Square, way, heading).unwrap_or(turn);
                    }
                    None => cell = self.board.wrap(cell + dir),
                }
            }
        }
        (cell, turn)
    }

    /// Glues two edges. Seen from outside, one runs clockwise where the other runs anticlockwise.
    pub fn join(&mut self, (a, a_side): (Area, Dir), (b, b_side): (Area, Dir)) -> Fallible<()> {
        let (a_cells, b_cells) = (self.clockwise_edge(a, a_side)?, self.clockwise_edge(b, b_side)?);
        if a_cells.len() != b_cells.len() {
            let (a, b) = (a_cells.len(), b_cells.len());
            let message = format!("an edge of {a} cells cannot be joined to one of {b}");
            return Err(Diagnostic::error("join-lengths", message));
        }
        // Each pair of cells makes at least two entries.
        self.heap.memory.charge(a_cells.len() * 2 * JOIN_SIZE)?;
        for (&a, &b) in a_cells.iter().zip(b_cells.iter().rev()) {
            for (cell, side) in [(a, a_side), (b, b_side)] {
                // Whatever lay beyond this edge before can no longer step back across it.
                if let Some((_, slot, heading)) = self.step(cell, side) {
                    self.set_join(slot, -heading, None);
                }
            }
            self.set_join(self.inside(a)?, a_side, Some((b, -b_side)));
            self.set_join(self.inside(b)?, b_side, Some((a, -a_side)));
        }
        Ok(())
    }

    /// Makes one step from a cell of the world lead nowhere.
    pub(super) fn cut_step(&mut self, from: Cell, dir: Dir) -> Fallible<()> {
        self.heap.memory.charge(JOIN_SIZE)?;
        self.inside(from).map(|slot| self.set_join(slot, dir, None))
    }

    fn set_join(&mut self, slot: Slot, side: Dir, to: Option<(Cell, Dir)>) {
        self.heap.memory.set_byte(self.board.flags + slot, self.flags(slot) | flag::SEAM);
        self.board.joins.insert((slot, side), to);
    }

    fn clockwise_edge(&self, area: Area, side: Dir) -> Fallible<Vec<Cell>> {
        let mut cells = self.area_cells(self.edge(area, side)?)?;
        if side == SOUTH || side == -EAST {
            cells.reverse();
        }
        Ok(cells)
    }

    /// Puts up or takes down the fence on one side of a cell, and on the facing side of its
    /// neighbour.
    pub fn set_fence(&mut self, cell: Cell, side: Dir, standing: bool) -> Fallible<()> {
        self.claim(cell)?;
        self.claim(self.board.wrap(cell + side))?;
        let slot = self.slot_with(cell, flag::WALKABLE).ok_or_else(|| self.outside(cell))?;
        let beyond = self.joined(slot, side).unwrap_or(Some((self.board.wrap(cell + side), side)));
        self.set_fence_bit(slot, side, standing)?;
        match beyond.and_then(|(cell, heading)| Some((self.board.slot(cell)?, heading))) {
            Some((slot, heading)) => self.set_fence_bit(slot, -heading, standing),
            None => Ok(()),
        }
    }

    fn set_fence_bit(&mut self, slot: Slot, side: Dir, standing: bool) -> Fallible<()> {
        let bit = 1 << side_index(self.board.lattice, side).ok_or_else(|| self.not_a_side(side))?;
        self.note_written(Table::fences(&self.schema), slot)?;
        let at = self.board.fences + slot;
        let others = self.heap.memory.byte(at) & !bit;
        self.write_byte(at, if standing { others | bit } else { others })
    }

    #[cold]
    pub fn not_a_side(&self, dir: Dir) -> Diagnostic {
        let message = format!("this needs one of the `sides`, not {}", self.dir_text(dir));
        Diagnostic::error("not-a-side", message)
    }
}
