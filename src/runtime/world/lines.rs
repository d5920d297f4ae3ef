//! Lines of cells: rings, spirals and lanes.

use std::sync::Arc;

use super::geometry::{self, Cell, Dir, Turn, coordinates, parts, pitch, turned};
use super::{Area, Slot, flag};
use crate::diagnostic::Diagnostic;
use crate::program::Lattice;
use crate::runtime::heap::{EMPTY, Handle, header};
use crate::runtime::memory::size_of_items;
use crate::runtime::schema::LayoutId;
use crate::runtime::{Fallible, Runtime, WORD_SIZE};

/// A line across the world, from edge to edge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Lane {
    pub first: Slot,
    /// The difference between one slot and the next.
    pub step: i64,
    pub length: i64,
}

impl Runtime {
    /// The border of an area, clockwise from its north-west corner.
    pub fn ring(&mut self, area: Area) -> Fallible<Handle> {
        if area.rows == 0 {
            return Ok(EMPTY);
        }
        let (bottom, right) = (area.rows - 1, area.columns - 1);
        let lattice = self.board.lattice;
        let at = |row, column| area.cell(lattice, row, column);
        // An area of one row or one column has no way back.
        let [back, up] = if bottom > 0 && right > 0 { [0..right, 1..bottom] } else { [0..0, 0..0] };
        let length = area.columns + bottom + (back.end - back.start) + (up.end - up.start);
        let cells = (0..area.columns).map(|column| at(0, column));
        let cells = cells.chain((1..area.rows).map(|row| at(row, right)));
        let cells = cells.chain(back.rev().map(|column| at(bottom, column)));
        let cells = cells.chain(up.rev().map(|row| at(row, 0)));
        self.heap.list_from(length, cells.map(|cell| self.board.wrap(cell)))
    }

    /// The other cells of the centre's face, in the order of a square spiral out from it.
    pub fn spiral(&mut self, centre: Cell, mut heading: Dir, turn: Turn) -> Fallible<Handle> {
        self.inside(centre)?;
        self.check_spiral(heading, turn)?;
        let face = self.board.faces[self.board.face_index(centre).unwrap_or(0)];
        let count = face.rows * face.columns - 1;
        let cells = self.heap.create(LayoutId::WORDS, count)?;
        let [_, mut row, mut column] = parts(centre - face.corner);
        // The legs are 1, 1, 2, 2, 3, 3, ... cells long, which is `leg / 2`.
        let (mut leg, mut at) = (2, self.heap.data(cells));
        while at < self.heap.item_at(cells, count) {
            // Only the part of a leg that is on the face is walked, so a thin face costs no more.
            let [_, down, across] = parts(heading);
            let (along, size, beside) = match down {
                0 => (column, face.columns, (0..face.rows).contains(&row)),
                _ => (row, face.rows, (0..face.columns).contains(&column)),
            };
            let ahead = if down + across > 0 { along } else { size - 1 - along };
            for step in ((-ahead).max(1)..=(leg / 2).min(size - 1 - ahead)).take_while(|_| beside) {
                let cell = face.cell(Lattice::Square, row + down * step, column + across * step);
                self.set_word(at, cell);
                at += WORD_SIZE;
            }
            (row, column) = (row + down * (leg / 2), column + across * (leg / 2));
            (heading, leg) = (turned(Lattice::Square, heading, turn), leg + 1);
        }
        self.heap.memory.set_u32(cells + header::LENGTH, count);
        Ok(cells)
    }

    pub fn check_spiral(&self, heading: Dir, turn: Turn) -> Fallible<()> {
        if geometry::side_index(Lattice::Square, heading).is_none() {
            return Err(self.not_a_side(heading));
        }
        if turn % 2 == 0 {
            return Err(Diagnostic::error("bad-turn", "a spiral turns `left` or `right`"));
        }
        Ok(())
    }

    /// It is an error unless lanes can head this way.
    pub fn require_lane_heading(&self, dir: Dir) -> Fallible<()> {
        let lattice = self.board.lattice;
        let is_diagonal = pitch(lattice) == 1 && geometry::DIAGONALS.contains(&dir);
        let is_side = geometry::side_index(lattice, dir).is_some();
        if is_diagonal || is_side { Ok(()) } else { Err(self.not_a_side(dir)) }
    }

    /// The lines that head `dir`, the leftmost first.
    pub fn lanes(&mut self, dir: Dir) -> Fallible<Arc<[Lane]>> {
        if let Some((_, lanes)) = self.board.lanes.iter().find(|(known, _)| *known == dir) {
            return Ok(Arc::clone(lanes));
        }
        let (lattice, first) = (self.board.lattice, self.board.faces[0].corner);
        self.require_lane_heading(dir)?;
        let slot = |cell| self.board.slot(cell).unwrap_or_default();
        let step = slot(first + dir) - slot(first);
        let inside = |slot: &Slot| self.flags(*slot) & flag::INSIDE != 0;
        let slots = self
            .board
            .rows()
            .flat_map(|(first, count)| (0..count).map(move |i| first + i * pitch(lattice)));
        let starts = slots.filter(|slot| !inside(&(slot - step)));
        // The lanes take twice their size: sorting needs a buffer, and so does the copy into an
        // `Arc`.
        let room = self.heap.memory.room() / (2 * size_of::<Lane>());
        let mut lanes: Vec<Lane> = starts
            .take(room + 1)
            .map(|first| {
                let length = (0..).map(|i| first + i * step).take_while(inside).count() as i64;
                Lane { first, step, length }
            })
            .collect();
        self.heap.memory.afford(2 * size_of_val(&lanes[..]))?;
        self.heap.memory.charge(size_of_val(&lanes[..]))?;
        lanes.sort_by_key(|lane| lane_order(self.cell_of(lane.first), dir));
        let lanes: Arc<[Lane]> = lanes.into();
        self.board.lanes.push((dir, Arc::clone(&lanes)));
        Ok(lanes)
    }

    /// The lanes as lists of cells.
    pub fn lane_lists(&mut self, dir: Dir) -> Fallible<Handle> {
        if let Some((_, lists)) = self.board.lane_lists.iter().find(|(known, _)| *known == dir) {
            return Ok(*lists);
        }
        let lanes = self.lanes(dir)?;
        let lists = self.heap.create(LayoutId::HANDLES, lanes.len() as i64)?;
        for lane in lanes.iter() {
            let first = self.cell_of(lane.first);
            let cells = (0..lane.length).map(|index| first + index * dir);
            let list = self.heap.list_from(lane.length, cells)?;
            self.heap.push(lists, &[list])?;
        }
        self.heap.retain(lists);
        self.board.lane_lists.push((dir, lists));
        Ok(lists)
    }

    /// The lines of an area that head `dir`, the leftmost first: the first cell of each, not yet
    /// wrapped, and its length.
    fn lines_of_area(&self, area: Area, dir: Dir) -> Fallible<Vec<(Cell, i64)>> {
        self.require_lane_heading(dir)?;
        // Each cell may be a lane of its own, and callers make copies of the cells.
        self.heap.memory.afford(size_of_items(area.rows * area.columns, size_of::<[Cell; 8]>()))?;
        let lattice = self.board.lattice;
        let [face, top, left] = coordinates(lattice, area.corner);
        let is_inside = |cell: &Cell| {
            let [level, row, column] = coordinates(lattice, *cell);
            level == face
                && (0..area.rows).contains(&(row - top))
                && (0..area.columns).contains(&(column - left))
        };
        let at = |row, column| area.cell(lattice, row, column);
        let (bottom, right) = (area.rows - 1, area.columns - 1);
        Ok(match geometry::side_index(lattice, dir).filter(|_| pitch(lattice) == 1) {
            Some(0) => (0..=right).map(|column| (at(bottom, column), area.rows)).collect(),
            Some(1) => (0..=bottom).map(|row| (at(row, 0), area.columns)).collect(),
            Some(2) => (0..=right).rev().map(|column| (at(0, column), area.rows)).collect(),
            Some(3) => (0..=bottom).rev().map(|row| (at(row, right), area.columns)).collect(),
            _ => {
                let cells = (0..=bottom).flat_map(|row| (0..=right).map(move |it| at(row, it)));
                let length = |start| (0..).map(|it| start + it * dir).take_while(is_inside).count();
                let starts = cells.filter(|cell| !is_inside(&(cell - dir)));
                let mut lines: Vec<_> = starts.map(|it| (it, length(it) as i64)).collect();
                lines.sort_by_key(|(start, _)| lane_order(*start, dir));
                lines
            }
        })
    }

    /// The cells of each of those lines.
    pub fn lanes_of_area(&self, area: Area, dir: Dir) -> Fallible<Vec<Vec<Cell>>> {
        let lane =
            |(start, length)| (0..length).map(|it| self.board.wrap(start + it * dir)).collect();
        Ok(self.lines_of_area(area, dir)?.into_iter().map(lane).collect())
    }

    /// `lanes(area, dir)`
    pub fn area_lane_lists(&mut self, area: Area, dir: Dir) -> Fallible<Handle> {
        let lines = self.lines_of_area(area, dir)?;
        let lists = self.heap.create(LayoutId::HANDLES, lines.len() as i64)?;
        for (start, length) in lines {
            let cells = (0..length).map(|index| self.board.wrap(start + index * dir));
            let list = self.heap.list_from(length, cells)?;
            self.heap.push(lists, &[list])?;
        }
        Ok(lists)
    }
}

/// Orders the lanes that head `dir` by a cell of each: face by face, from the traveller's left.
fn lane_order(cell: Cell, dir: Dir) -> (i64, i64) {
    let ([level, row, column], [_, down, across]) = (parts(cell), parts(dir));
    (level, row * across - column * down)
}
