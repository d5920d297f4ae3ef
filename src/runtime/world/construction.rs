//! Builds the board: adds the faces, lays them out in slots, and sets the flags.

use std::sync::Arc;

use super::area::several_faces;
use super::geometry::{self, Cell, offset, pitch};
use super::{Area, OPEN_DEPTH, flag, has_plain_wraps, padding, wrap};
use crate::diagnostic::Diagnostic;
use crate::program::{Lattice, World};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE, context};

const LONGEST_SIDE: i64 = 4_000_000;
const MOST_FACES: usize = 15_000;
/// The bytes of an entry of `context::FACE_TABLE`.
const FACE_ENTRY_SIZE: Addr = 3 * WORD_SIZE;

impl Runtime {
    /// Adds a face, or the next level, to the world that is being declared.
    pub fn add_face(&mut self, rows: i64, columns: i64) -> Fallible<Area> {
        self.check_face(rows, columns)?;
        let (lattice, origin) = (self.schema.lattice, self.declared_world().origin);
        let face =
            self.board.faces.len() as i64 + if lattice == Lattice::Cubic { origin } else { 0 };
        let top = if self.schema.program.row_sign() > 0 { origin } else { 1 - origin - rows };
        let area = Area { corner: geometry::cell(lattice, face, top, origin)?, rows, columns };
        self.board.faces.push(area);
        Ok(area)
    }

    /// Makes a box the world that is being declared: an area, and so many levels from it upward.
    pub fn hold(&mut self, (area, levels): (Area, i64)) -> Fallible<()> {
        if area.rows == 0 {
            let message = "there are no cells for the world to hold";
            return Err(Diagnostic::error("world-size", message));
        }
        if levels > 1 && self.schema.lattice != Lattice::Cubic {
            return Err(several_faces());
        }
        for level in 0..levels {
            self.check_face(area.rows, area.columns)?;
            self.board.faces.push(area.shifted(level * geometry::UP));
        }
        Ok(())
    }

    fn check_face(&self, rows: i64, columns: i64) -> Fallible<()> {
        let lattice = self.schema.lattice;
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
        Ok(())
    }

    /// Lays out the faces that have been added, and makes the tables of the pieces.
    pub fn finish_world(&mut self) -> Fallible<()> {
        let schema = Arc::clone(&self.schema);
        let Some(world) = &schema.program.world else { return Ok(()) };
        let Some(&first) = self.board.faces.first() else {
            return Err(Diagnostic::error("world-size", "a world needs at least one cell"));
        };
        if world.is_endless() {
            return self.finish_endless_world(world);
        }
        let (margin, pitch) = (i64::from(world.margin), pitch(world.lattice));
        let room = world.open.map(|open| if open { OPEN_DEPTH.max(margin) } else { margin });
        let [north, east, south, west] = room.map(|room| room + padding(&schema.program));
        let spare_levels = if world.lattice == Lattice::Cubic { margin + 1 } else { 0 };

        let board = &mut self.board;
        board.wraps = world.wraps;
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
    pub(super) fn publish_board(&mut self, first_cell: Cell) -> Fallible<()> {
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
            (context::LEVEL_STRIDE, board.padded_faces.first().map_or(0, |it| it.1) * board.stride),
            (context::ROWS, board.faces[0].rows),
            (context::COLUMNS, board.faces[0].columns),
            (context::FACES, board.faces.len() as i64),
            (context::FIRST_SLOT, board.slot(first_cell).unwrap_or_default()),
            (context::FIRST_CELL, first_cell),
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
