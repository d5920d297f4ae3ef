//! "Cells" in `docs/builtins.md`: the lines of cells that `ray`, `spiral` and `lanes` give.

use std::collections::BTreeMap;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir, Turn};
use super::errors::{Flow, require};

impl Interpreter<'_> {
    pub(super) fn ray(&mut self, start: Cell, dir: Dir) -> Flow<Vec<Cell>> {
        let (mut cells, mut traveller) = (Vec::new(), (start, dir));
        while let Some(ahead) = self.next(traveller.0, traveller.1)
            && ahead != (start, dir)
        {
            self.spend(1)?;
            cells.push(ahead.0);
            traveller = ahead;
        }
        Ok(cells)
    }

    pub(super) fn check_spiral(&self, start: Cell, heading: Dir, turn: Turn) -> Flow {
        require(self.world.contains(start), "outside-world")?;
        require(self.world.flat_sides().contains(&heading), "not-a-side")?;
        require(matches!(turn, Turn::Left | Turn::Right), "bad-turn")
    }

    pub(super) fn spiral(&mut self, start: Cell, mut heading: Dir, turn: Turn) -> Flow<Vec<Cell>> {
        self.check_spiral(start, heading, turn)?;
        // All of an endless spiral is more than any fuel.
        self.spend(if self.world.is_endless() { u64::MAX } else { 0 })?;
        let face = self.world.faces[(start.level - self.world.first_level()) as usize];
        let (mut cells, mut cell) = (Vec::new(), start);
        let mut legs = (1..).flat_map(|length| [length, length]);
        while (cells.len() as i64) < face.cell_count() - 1
            && let Some(length) = legs.next()
        {
            self.spend(length)?;
            for _ in 0..length {
                // A spiral does not wrap.
                cell = Cell { row: cell.row + heading.row, col: cell.col + heading.col, ..cell };
                cells.extend(self.world.contains(cell).then_some(cell));
            }
            heading = self.world.turned(heading, self.world.rotation(turn));
        }
        Ok(cells)
    }

    pub(super) fn require_lane_heading(&self, heading: Dir) -> Flow {
        let headings = [self.world.sides(), self.world.diagonals()].concat();
        require(headings.contains(&heading), "not-a-side")
    }

    /// Lanes keep to one face or level, unless they lead up or down, and do not wrap.
    pub(super) fn lanes(&mut self, heading: Dir) -> Flow<Vec<Vec<Cell>>> {
        self.require_lane_heading(heading)?;
        self.spend(self.world.cell_count())?;
        Ok(self.group_by_lane(self.world.cells(), heading))
    }

    /// An area's lanes go on across a wrap that it lies over.
    pub(super) fn lanes_of_area(&mut self, area: Area, heading: Dir) -> Flow<Vec<Vec<Cell>>> {
        self.require_lane_heading(heading)?;
        self.spend(area.cell_count())?;
        let Cell { level, row, col } = area.corner;
        let cells =
            area.places().map(|place| Cell { level, row: row + place.0, col: col + place.1 });
        let mut lanes = self.group_by_lane(cells, heading);
        lanes.iter_mut().flatten().for_each(|cell| *cell = self.world.wrapped(*cell));
        Ok(lanes)
    }

    /// The cells come in reading order.
    fn group_by_lane(&self, cells: impl IntoIterator<Item = Cell>, heading: Dir) -> Vec<Vec<Cell>> {
        let mut lanes = BTreeMap::<_, Vec<Cell>>::new();
        for cell in cells {
            let Dir { level, row, col } = self.world.position(cell);
            let rightward = row * heading.col - col * heading.row;
            let lane = if heading.level == 0 { (level, rightward) } else { (row, col) };
            lanes.entry(lane).or_default().push(cell);
        }
        let mut lanes: Vec<_> = lanes.into_values().collect();
        if heading < Dir::HERE {
            lanes.iter_mut().for_each(|lane| lane.reverse());
        }
        lanes
    }
}
