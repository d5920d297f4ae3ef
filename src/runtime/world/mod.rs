//! The board: which cells there are, and the slot that each has in every table.
//!
//! A cell has two forms. As a value it is coordinates packed into a word (`geometry`). On the board
//! it is a [`Slot`], an index into tables in which the faces or levels lie one below another with
//! padding all round. A step to a neighbour is thus one addition to a slot and a look at the new
//! slot's flags, with no test of the edges.
//!
//! This file lays the tables out, and `topology` takes the steps that cross a wrap, a join or a
//! fence. The other files compute areas, shapes and lines of cells.

pub(crate) mod area;
pub(crate) mod geometry;
mod lines;
mod shapes;
mod topology;
mod unwrap;

use std::collections::BTreeMap;
use std::sync::Arc;

pub(crate) use area::Area;
use geometry::{Cell, Dir, FACE_SHIFT, PART_MASK, ROW_SHIFT, offset, pitch};
pub(crate) use lines::Lane;
pub(crate) use shapes::shape_of;
pub(crate) use topology::has_plain_wraps;

use super::heap::Handle;
use super::{Addr, Fallible, Runtime, WORD_SIZE, context};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, Program, Shape, World};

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
const LONGEST_SIDE: i64 = 4_000_000;
const MOST_FACES: usize = 15_000;
/// The bytes of an entry of `context::FACE_TABLE`.
const FACE_ENTRY_SIZE: Addr = 3 * WORD_SIZE;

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

impl Board {
    /// The slot of a cell that is in the world or its padding.
    #[inline]
    pub fn slot(&self, cell: Cell) -> Option<Slot> {
        let from_corner = cell.wrapping_sub(self.corner);
        let &(first, rows) = self.padded_faces.get((from_corner >> FACE_SHIFT) as usize)?;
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
    /// The slots of a row are [`geometry::pitch`] apart.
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
    /// The slot of a cell that has this flag.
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
        let [_, row, column] = geometry::coordinates(self.board.lattice, face.corner);
        let levels = match self.board.lattice {
            Lattice::Cubic => {
                format!("levels are {row} to {}, the rows", row + self.board.faces.len() as i64 - 1)
            }
            _ => "rows are".to_string(),
        };
        error.help(format!(
            "the {levels} {row} to {} and the columns {column} to {}",
            row + face.rows - 1,
            column + face.columns - 1
        ))
    }

    /// A zeroed table with `size` bytes for each slot.
    pub fn slot_table(&mut self, size: i64) -> Fallible<Addr> {
        self.heap.memory.zeroed(self.board.slots.saturating_mul(size) as usize)
    }

    /// Adds a face, or the next level, to the world that is being declared.
    pub fn add_face(&mut self, rows: i64, columns: i64) -> Fallible<Area> {
        let (lattice, origin) = (self.schema.lattice, self.declared_world().origin);
        let problem = if rows < 1 || columns < 1 {
            Some("it needs at least one cell".to_string())
        } else if rows > LONGEST_SIDE || columns > LONGEST_SIDE / pitch(lattice) {
            Some(format!("a side is at most {} cells long", LONGEST_SIDE / pitch(lattice)))
        } else if pitch(lattice) == 2 && self.declared_world().wraps[wrap::ROWS] && rows % 2 == 1 {
            Some("hexagons wrap from south to north only with an even number of rows".to_string())
        } else if self.board.faces.len() >= MOST_FACES {
            Some(format!("it has at most {MOST_FACES} faces or levels"))
        } else {
            None
        };
        if let Some(problem) = problem {
            let message = format!("a world of {rows} x {columns} cannot be made: {problem}");
            return Err(Diagnostic::error("world-size", message));
        }
        let face =
            self.board.faces.len() as i64 + if lattice == Lattice::Cubic { origin } else { 0 };
        let area = Area { corner: geometry::cell(lattice, face, origin, origin)?, rows, columns };
        self.board.faces.push(area);
        Ok(area)
    }

    /// Lays out the faces that have been added, and makes the tables of the pieces.
    pub fn finish_world(&mut self) -> Fallible<()> {
        let schema = Arc::clone(&self.schema);
        let Some(world) = &schema.program.world else { return Ok(()) };
        let Some(&first) = self.board.faces.first() else {
            return Err(Diagnostic::error("world-size", "a world needs at least one cell"));
        };
        let (margin, pitch) = (i64::from(world.margin), pitch(world.lattice));
        let room = world.open.map(|open| if open { OPEN_DEPTH.max(margin) } else { margin });
        let [north, east, south, west] = room.map(|room| room + padding(&schema.program));
        let spare_levels = if world.lattice == Lattice::Cubic { margin + 1 } else { 0 };

        let board = &mut self.board;
        (board.lattice, board.wraps) = (world.lattice, world.wraps);
        let widest = board.faces.iter().map(|face| face.columns).max().unwrap_or(0);
        board.stride = (west + widest + east) * pitch;
        let first_cell = first.corner & !(pitch - 1);
        board.corner = first_cell - offset(spare_levels, north, west * pitch);
        let spare = std::iter::repeat_n(first.rows, spare_levels as usize);
        for rows in spare.clone().chain(board.faces.iter().map(|face| face.rows)).chain(spare) {
            board.padded_faces.push((board.slots, north + rows + south));
            board.slots = board.slots.saturating_add((north + rows + south) * board.stride);
        }
        self.board.flags = self.slot_table(1)?;
        if schema.program.uses.fences {
            self.board.fences = self.slot_table(1)?;
        }
        self.publish_board(first_cell)?;
        self.set_flags(world, room);
        if has_plain_wraps(world) {
            self.tabulate_wraps()?;
        }
        self.make_piece_tables()
    }

    fn declared_world(&self) -> &World {
        self.schema.program.world.as_ref().expect("only a declared world is built")
    }

    /// Builds the row and face tables, and writes the words of `context` that describe the board.
    fn publish_board(&mut self, first_cell: Cell) -> Fallible<()> {
        let (board, memory) = (&mut self.board, &mut self.heap.memory);
        board.row_table =
            memory.zeroed((board.slots / board.stride) as usize * size_of::<i64>())?;
        for (face, &(first, rows)) in board.padded_faces.iter().enumerate() {
            for row in 0..rows {
                let (slot, cell) =
                    (first + row * board.stride, board.corner + offset(face as i64, row, 0));
                memory.set_word(board.row_table + slot / board.stride * WORD_SIZE, cell - slot);
            }
        }
        let face_table = memory.zeroed(board.faces.len() * FACE_ENTRY_SIZE as usize)?;
        for (index, face) in board.faces.iter().enumerate() {
            let first = board.slot(face.corner).unwrap_or_default();
            memory.set_words(
                face_table + index as i64 * FACE_ENTRY_SIZE,
                &[first, face.rows, face.columns],
            );
        }
        for (at, word) in [
            (context::STRIDE, board.stride),
            (context::RECIPROCAL, (u64::MAX / board.stride as u64 + 1) as i64),
            (context::LEVEL_STRIDE, board.padded_faces[0].1 * board.stride),
            (context::ROWS, board.faces[0].rows),
            (context::COLUMNS, board.faces[0].columns),
            (context::FACES, board.faces.len() as i64),
            (context::FIRST_SLOT, board.slot(first_cell).unwrap_or_default()),
            (context::CORNER, board.corner),
            (context::FACE_TABLE, face_table),
            (context::ROW_TABLE, board.row_table),
            (context::FLAGS, board.flags),
            (context::FENCES, board.fences),
        ] {
            memory.set_word(at, word);
        }
        Ok(())
    }

    /// `room` is how far beyond the north, east, south and west edges a piece can stand.
    fn set_flags(&mut self, world: &World, room: [i64; 4]) {
        let (margin, faces) = (i64::from(world.margin), self.board.faces.clone());
        let levels = if world.lattice == Lattice::Cubic { margin } else { 0 };
        let (first, last) = (faces[0], faces[faces.len() - 1]);
        for level in 1..=levels {
            for face in [first.shifted(-level * geometry::UP), last.shifted(level * geometry::UP)] {
                self.flag_area(face, [margin; 4], flag::STANDABLE | flag::WALKABLE);
            }
        }
        for face in &faces {
            if room != [margin; 4] {
                self.flag_area(*face, room, flag::STANDABLE);
            }
            if margin > 0 {
                self.flag_area(*face, [margin; 4], flag::STANDABLE | flag::WALKABLE);
            }
            self.flag_area(*face, [0; 4], flag::STANDABLE | flag::WALKABLE | flag::INSIDE);
        }
        // Narrowing an area by all but one of its rows or columns leaves an edge.
        for (index, face) in faces.iter().enumerate() {
            let (rows, columns) = (1 - face.rows, 1 - face.columns);
            let edges = [
                (world.wraps[wrap::ROWS], [0, 0, rows, 0]),
                (world.wraps[wrap::ROWS], [rows, 0, 0, 0]),
                (world.wraps[wrap::COLUMNS], [0, columns, 0, 0]),
                (world.wraps[wrap::COLUMNS], [0, 0, 0, columns]),
                (
                    world.wraps[wrap::LEVELS] && is_top_or_bottom_level(world, index, faces.len()),
                    [0; 4],
                ),
            ];
            for (_, edge) in edges.into_iter().filter(|(wraps, _)| *wraps) {
                self.flag_area(*face, edge, flag::SEAM);
            }
        }
    }

    /// Adds flags to an area that is widened to the north, east, south and west.
    fn flag_area(&mut self, area: Area, [north, east, south, west]: [i64; 4], flags: i64) {
        let pitch = pitch(self.board.lattice);
        let size = (west + area.columns + east) * pitch;
        for row in -north..area.rows + south {
            let first = (area.corner & !(pitch - 1)) + offset(0, row, -west * pitch);
            let Some(slot) = self.board.slot(first) else { continue };
            let bytes = self.heap.memory.bytes_mut(self.board.flags + slot, size as usize);
            bytes.iter_mut().for_each(|byte| *byte |= flags as u8);
        }
    }
}

fn is_top_or_bottom_level(world: &World, level: usize, levels: usize) -> bool {
    world.lattice == Lattice::Cubic && (level == 0 || level == levels - 1)
}
