//! The board: which cells there are, and the slot that each has in every table.
//!
//! A cell has two forms. As a value it is coordinates packed into a word (`geometry`). On the board
//! it is a [`Slot`], an index into tables in which the faces or levels lie one below another with
//! padding all round. A step to a neighbour is thus one addition to a slot and a look at the new
//! slot's flags, with no test of the edges.
//!
//! `construction` makes the tables, and `topology` takes the steps that cross a wrap, a join or a
//! fence. [`endless`] hands out slots in another way, for a world without edges. `folding` joins
//! the edges of a map by its blanks, and `numbering` gives the coordinates that a file sees. The
//! other files compute areas, shapes and lines of cells.

pub(crate) mod area;
mod construction;
pub(crate) mod endless;
mod folding;
pub(crate) mod geometry;
mod lines;
mod numbering;
mod shapes;
mod topology;
mod unwrap;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use area::Area;
pub(crate) use folding::NOT_A_NET;
use geometry::{Cell, Dir, FACE_SHIFT, PART_MASK, ROW_SHIFT};
pub(crate) use lines::Lane;
pub(crate) use shapes::shape_of;
pub(crate) use topology::has_plain_wraps;

use super::heap::Handle;
use super::memory::size_of_items;
use super::{Addr, Fallible, Runtime, WORD_SIZE};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, Program, Shape};

/// An index into the tables that have an entry for each cell. No cell has slot 0.
pub(crate) type Slot = i64;

/// The bits of a slot's byte in the table of flags. A slot of mere padding has none of the first
/// three.
pub(crate) mod flag {
    /// A step can reach it: it is in the world or its margin.
    pub const WALKABLE: i64 = 1;
    /// It is in the world proper, where layers have values.
    pub const INSIDE: i64 = 2;
    /// A piece can stand on it: it is walkable, or beyond an open edge.
    pub const STANDABLE: i64 = 4;
    /// Some step from it crosses a wrap or a join.
    pub const SEAM: i64 = 8;
}

/// The indices of `wraps`, which says along which axes a world wraps.
mod wrap {
    /// North and south are joined.
    pub const ROWS: usize = 0;
    /// East and west are joined.
    pub const COLUMNS: usize = 1;
    pub const LEVELS: usize = 2;
}

/// How many cells of room there are beyond an open edge.
pub(super) const OPEN_DEPTH: i64 = 64;

#[derive(Default)]
pub(crate) struct Board {
    pub lattice: Lattice,
    /// The faces, or the levels.
    pub faces: Vec<Area>,
    /// What the file calls each face, if it declares them.
    pub face_names: Vec<String>,
    /// How many slots one row of the tables has.
    pub stride: i64,
    /// How many slots there are.
    pub slots: i64,
    /// The addresses of the tables of flags and of fences. `fences` is 0 if the program has none.
    pub flags: Addr,
    pub fences: Addr,
    /// For a step from a slot toward a side that a join affects: the cell that it leads to and the
    /// heading there, or `None` if the join has cut that step off.
    pub joins: BTreeMap<(Slot, Dir), Option<(Cell, Dir)>>,
    pub is_endless: bool,
    pub chunks: endless::Chunks,
    wraps: [bool; 3],
    /// The cell of slot 0.
    corner: Cell,
    /// The first slot and the number of rows of each face or level, padding included.
    padded_faces: Vec<(Slot, i64)>,
    /// See `context::ROW_TABLE`.
    row_table: Addr,
    /// The lanes in each direction that has been asked for.
    lanes: Vec<(Dir, Arc<[Lane]>)>,
    /// The same lanes as lists of cells, cached likewise.
    lane_lists: Vec<(Dir, Handle)>,
}

/// A face whose cells are one slot apart in each row, and so are quick to find.
#[derive(Clone, Copy)]
pub(super) struct PlainFace {
    area: Area,
    first_slot: Slot,
    stride: i64,
}

impl PlainFace {
    /// The slot of a cell that is on the face.
    #[inline]
    pub fn slot(self, cell: Cell) -> Option<Slot> {
        let from_corner = cell.wrapping_sub(self.area.corner);
        let (row, column) = (from_corner >> ROW_SHIFT, from_corner & PART_MASK);
        ((0..self.area.rows).contains(&row) && column < self.area.columns)
            .then(|| self.first_slot + row * self.stride + column)
    }
}

impl Board {
    /// The first face, unless the world is endless or of hexagons.
    pub(super) fn plain_face(&self) -> Option<PlainFace> {
        let is_plain = !self.is_endless && geometry::pitch(self.lattice) == 1;
        let area = *self.faces.first().filter(|_| is_plain)?;
        Some(PlainFace { area, first_slot: self.slot(area.corner)?, stride: self.stride })
    }

    /// The slot of a cell that is in the world or its padding, or whose chunk has been claimed.
    #[inline]
    pub fn slot(&self, cell: Cell) -> Option<Slot> {
        let from_corner = cell.wrapping_sub(self.corner);
        let Some(&(first, rows)) = self.padded_faces.get((from_corner >> FACE_SHIFT) as usize)
        else {
            return self.chunks.slot(cell);
        };
        let (row, column) = (from_corner >> ROW_SHIFT & PART_MASK, from_corner & PART_MASK);
        (row < rows && column < self.stride).then_some(first + row * self.stride + column)
    }

    /// The number of the face or level that a cell is on, from 0.
    pub fn face_index(&self, cell: Cell) -> Option<usize> {
        let first = geometry::parts(self.faces.first()?.corner)[0];
        usize::try_from(geometry::parts(cell)[0] - first)
            .ok()
            .filter(|face| *face < self.faces.len())
    }

    /// The first slot and the number of cells of each row of the world, in reading order.
    /// The slots of a row are [`geometry::pitch`] apart. The world must be finite.
    pub fn rows(&self) -> impl Iterator<Item = (Slot, i64)> + '_ {
        self.faces.iter().flat_map(move |face| {
            (0..face.rows).filter_map(move |row| {
                Some((self.slot(face.cell(self.lattice, row, 0))?, face.columns))
            })
        })
    }
}

/// How many cells of padding a world has on each side. It is enough that a piece which steps off
/// the last cell where it can stand is still wholly within the tables.
pub(crate) fn padding(program: &Program) -> i64 {
    let radii = program.kinds.iter().filter_map(|kind| match &kind.shape {
        Shape::Picture(picture) => picture.cells.iter().map(|(r, c)| r.abs().max(c.abs())).max(),
        _ => None,
    });
    1 + radii.max().unwrap_or(0)
}

impl Runtime {
    /// The slot of a cell that has this flag. In an endless world, [`Self::claim`] comes first.
    #[inline]
    pub fn slot_with(&self, cell: Cell, flag: i64) -> Option<Slot> {
        self.board.slot(cell).filter(|slot| self.flags(*slot) & flag != 0)
    }

    #[inline]
    pub fn flags(&self, slot: Slot) -> i64 {
        self.heap.memory.byte(self.board.flags + slot)
    }

    #[inline]
    pub fn cell_of(&self, slot: Slot) -> Cell {
        slot + self.word(
            self.board.row_table + i64::from(slot as u32 / self.board.stride as u32) * WORD_SIZE,
        )
    }

    /// The slot of a cell that must be in the world.
    #[inline]
    pub fn inside(&self, cell: Cell) -> Fallible<Slot> {
        self.slot_with(cell, flag::INSIDE).ok_or_else(|| self.outside(cell))
    }

    #[cold]
    pub fn outside(&self, cell: Cell) -> Diagnostic {
        let message = format!("{} is outside the world", self.cell_text(cell));
        let error = Diagnostic::error("outside-world", message);
        let Some(face) = self.board.faces.get(self.board.face_index(cell).unwrap_or(0)) else {
            return error;
        };
        if self.board.is_endless {
            return error.help(self.endless_extent_text());
        }
        let way_out = if self.has_guessed_size() { "; `endless` lets a world go on" } else { "" };
        error.help(self.extent_text(*face) + way_out)
    }

    /// Whether the world's size looks like a stand-in for no edges: it has a margin, or is written
    /// as one cell or as a large number of them.
    pub(super) fn has_guessed_size(&self) -> bool {
        const LARGE_SIDE: i64 = 100;
        let is_guess = |sizes: Vec<i64>| {
            sizes.iter().all(|size| *size == 1) || sizes.iter().any(|size| *size >= LARGE_SIDE)
        };
        self.schema.program.world_is(|world| {
            !world.is_endless() && (world.margin > 0 || world.written_sizes().is_some_and(is_guess))
        })
    }

    /// A zeroed table with `size` bytes for each slot.
    pub fn slot_table(&mut self, size: i64) -> Fallible<Addr> {
        self.heap.memory.zeroed(size_of_items(self.board.slots, size as usize))
    }
}
