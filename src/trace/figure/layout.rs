//! Lays the faces of a world out on a plane: joined faces unfolded, the rest side by side. Its twin
//! is `player/layout.js`.

use std::f64::consts::PI;

use super::svg::{Bounds, Point};
use super::view::View;
use crate::trace::event::{Cell, Edge};
use crate::trace::text::Extent;

/// The width of a cell, in the units of the drawing.
pub(super) const CELL: f64 = 48.0;
/// From the middle of a hexagon that is one unit wide to its corners.
pub(super) const HEX_RADIUS: f64 = 0.577_350_269_189_625_8;
/// The room between two unfolded faces, in cells.
pub(super) const HINGE: f64 = 1.0;
pub(super) const SIDES: [&str; 4] = ["north", "east", "south", "west"];
const COMPASS: [&str; 8] =
    ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"];
const HEX_COMPASS: [&str; 6] =
    ["north_east", "east", "south_east", "south_west", "west", "north_west"];
/// The width over the height that faces are packed toward.
const ASPECT: f64 = 1.6;

/// A face in its place.
pub(super) struct Panel {
    pub extent: Extent,
    /// On a hex grid, the parity of the rows that are shifted east.
    east_rows: Option<i32>,
    origin: Point,
    /// Quarter turns clockwise.
    pub turns: usize,
}

fn turned([x, y]: Point, turns: usize) -> Point {
    [[x, y], [-y, x], [-x, -y], [y, -x]][turns % 4]
}

fn side_number(edge: &Edge) -> usize {
    SIDES.iter().position(|side| *side == edge.side).unwrap_or_default()
}

impl Panel {
    pub fn centre(&self, row: i32, column: i32) -> Point {
        let indent = if self.east_rows == Some(row & 1) { 0.5 } else { 0.0 };
        let pitch = if self.east_rows.is_some() { 1.5 * HEX_RADIUS } else { 1.0 };
        let down = f64::from(row - self.extent.rows.start()) * pitch;
        let across = f64::from(column - self.extent.columns.start()) + indent;
        let [x, y] = turned([across, down], self.turns);
        [self.origin[0] + x * CELL, self.origin[1] + y * CELL]
    }

    /// The room that some rows and columns take.
    pub fn bounds_of(&self, Extent { rows, columns, .. }: &Extent) -> Bounds {
        let (top, bottom) = (*rows.start(), *rows.end());
        let (left, right) = (*columns.start(), *columns.end());
        // On a hex grid, the second row lies farther east or west than the first.
        let corners = [top, (top + 1).min(bottom), bottom].map(|row| [(row, left), (row, right)]);
        let centres = corners.as_flattened().iter().map(|it| Bounds::at(self.centre(it.0, it.1)));
        let bounds = centres.fold(Bounds::default(), Bounds::union).grown(CELL / 2.0);
        let tip = if self.east_rows.is_some() { (HEX_RADIUS - 0.5) * CELL } else { 0.0 };
        Bounds { top: bounds.top - tip, bottom: bounds.bottom + tip, ..bounds }
    }

    pub fn bounds(&self) -> Bounds {
        self.bounds_of(&self.extent)
    }

    /// Clockwise from up on the page, if the direction lies in the plane and has a name.
    pub fn angle(&self, direction: &str) -> Option<f64> {
        let index = |compass: &[&str]| compass.iter().position(|it| *it == direction);
        Some(match self.east_rows {
            Some(_) => (index(&HEX_COMPASS)? as f64 + 0.5) * PI / 3.0,
            None => (index(&COMPASS)? + 2 * self.turns) as f64 * PI / 4.0,
        })
    }

    pub fn ends_at(&self, edge: &Edge) -> bool {
        let (Extent { rows, columns, .. }, Cell { row, column, .. }) = (&self.extent, edge.first);
        [
            row == *rows.start(),
            column == *columns.end(),
            row == *rows.end(),
            column == *columns.start(),
        ][side_number(edge)]
    }

    /// One unit out across the edge.
    pub fn outward(&self, edge: &Edge) -> Point {
        turned([0.0, -1.0], side_number(edge) + self.turns)
    }

    fn shift(&mut self, [x, y]: Point) {
        self.origin = [self.origin[0] + x, self.origin[1] + y];
    }
}

pub(super) struct Layout {
    pub panels: Vec<Panel>,
    /// The joins whose edges lie side by side, and those that could not be laid flat.
    pub hinges: Vec<[Edge; 2]>,
    pub seams: Vec<[Edge; 2]>,
}

impl Layout {
    /// `gap` is the least room between faces that are not joined.
    pub fn new(view: &View, gap: f64) -> Self {
        let world = view.world;
        let east_rows = (world.lattice == "hex").then_some((world.east_rows == Some("odd")).into());
        let panel = |extent: &Extent| Panel {
            extent: extent.clone(),
            east_rows,
            origin: [0.0; 2],
            turns: 0,
        };
        let panels: Vec<_> = view.extents.iter().map(panel).collect();
        let mut is_placed = vec![false; panels.len()];
        let mut layout = Self { panels, hinges: Vec::new(), seams: world.joins.clone() };
        let mut groups = Vec::new();
        for root in 0..is_placed.len() {
            if !is_placed[root] {
                groups.push(layout.unfold(root, &mut is_placed));
            }
        }
        layout.arrange(&groups, gap);
        layout
    }

    fn index_of(&self, cell: Cell) -> usize {
        (cell.face - self.panels[0].extent.face) as usize
    }

    pub fn panel_of(&self, cell: Cell) -> &Panel {
        &self.panels[self.index_of(cell)]
    }

    pub fn centre(&self, cell: Cell) -> Point {
        self.panel_of(cell).centre(cell.row, cell.column)
    }

    pub fn bounds(&self) -> Bounds {
        self.panels.iter().map(Panel::bounds).fold(Bounds::default(), Bounds::union)
    }

    /// Unfolds, breadth first, every face not yet placed that joins lead to from `root`.
    fn unfold(&mut self, root: usize, is_placed: &mut [bool]) -> Vec<usize> {
        is_placed[root] = true;
        let (mut group, mut done) = (vec![root], 0);
        while let Some(&fixed) = group.get(done) {
            for join in std::mem::take(&mut self.seams) {
                let is_first = self.index_of(join[0].first) == fixed;
                let [near, far] = if is_first { join } else { [join[1], join[0]] };
                let free = self.index_of(far.first);
                let is_next = self.index_of(near.first) == fixed && !is_placed[free];
                if is_next && self.hinge(&near, &far, &group) {
                    is_placed[free] = true;
                    group.push(free);
                    self.hinges.push(join);
                } else {
                    self.seams.push(join);
                }
            }
            done += 1;
        }
        group
    }

    /// Puts the face of `far` beside that of `near`, and says whether it can lie there.
    fn hinge(&mut self, near: &Edge, far: &Edge, placed: &[usize]) -> bool {
        let (fixed, free) = (self.panel_of(near.first), self.index_of(far.first));
        if !fixed.ends_at(near) || !self.panels[free].ends_at(far) {
            return false;
        }
        let (from, out) = (self.centre(near.first), fixed.outward(near));
        self.panels[free].turns = (side_number(near) + fixed.turns + 6 - side_number(far)) % 4;
        let now = self.centre(far.first);
        self.panels[free].shift([0, 1].map(|i| from[i] + out[i] * (1.0 + HINGE) * CELL - now[i]));
        let bounds = self.panels[free].bounds();
        let fits = !placed.iter().any(|other| self.panels[*other].bounds().overlaps(bounds));
        if !fits {
            self.panels[free].turns = 0;
        }
        fits
    }

    /// Packs groups of faces into rows, choosing the length of row that lets them be drawn largest.
    fn arrange(&mut self, groups: &[Vec<usize>], gap: f64) {
        let enclosing = |group: &Vec<usize>| {
            group.iter().map(|it| self.panels[*it].bounds()).fold(Bounds::default(), Bounds::union)
        };
        let boxes: Vec<_> = groups.iter().map(enclosing).collect();
        let tallest = |boxes: &[Bounds]| boxes.iter().map(|it| it.size()[1]).fold(0.0, f64::max);
        let gap = gap.max(0.04 * (groups.len() as f64).sqrt() * tallest(&boxes)).round();
        let mut best = (f64::MAX, Vec::new());
        for per_row in 1..=groups.len().min(200) {
            let (mut corners, mut width, mut y) = (Vec::new(), 0.0_f64, 0.0);
            for row in boxes.chunks(per_row) {
                let (height, mut x) = (tallest(row), 0.0);
                for size in row.iter().map(|it| it.size()) {
                    corners.push([x, y + (height - size[1]) / 2.0]);
                    x += size[0] + gap;
                }
                (width, y) = (width.max(x - gap), y + height + gap);
            }
            let span = (width / ASPECT).max(y - gap);
            if span < best.0 {
                best = (span, corners);
            }
        }
        for ((group, bounds), [x, y]) in groups.iter().zip(boxes).zip(best.1) {
            group.iter().for_each(|it| self.panels[*it].shift([x - bounds.left, y - bounds.top]));
        }
    }
}
