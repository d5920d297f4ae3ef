//! What is done to a whole layer of an endless world, and so must go by its cells in use.

use std::ops::RangeInclusive;

use super::CHUNK_SLOTS;
use crate::diagnostic::Diagnostic;
use crate::program::LayerId;
use crate::runtime::heap::Handle;
use crate::runtime::memory::size_of_items;
use crate::runtime::world::Slot;
use crate::runtime::world::geometry::{self, Cell, Dir, coordinates, parts};
use crate::runtime::{Fallible, Runtime, Style};

impl Runtime {
    /// The slots on which a layer does not hold its default. After [`Self::tidy_chunks`] they are
    /// in reading order.
    pub fn used_slots(&self, layer: LayerId) -> impl Iterator<Item = Slot> + '_ {
        let slots = self.listed_chunks(layer.into()).flat_map(|first| first..first + CHUNK_SLOTS);
        slots.filter(move |slot| !self.holds_default(layer, *slot))
    }

    /// The levels, rows and columns of the smallest box that holds the given cells and these. It is an
    /// error if there is not this much memory for each of its cells.
    pub(in crate::runtime) fn enclosing_box(
        &self,
        cells: impl Iterator<Item = Cell>,
        cell_size: usize,
        remedy: &str,
    ) -> Fallible<[RangeInclusive<i64>; 3]> {
        let (lattice, given) = (self.board.lattice, self.board.faces[0]);
        let mut low = coordinates(lattice, given.corner);
        let sizes = [self.board.faces.len() as i64, given.rows, given.columns];
        let mut high = [0, 1, 2].map(|axis| low[axis] + sizes[axis] - 1);
        for cell in cells.map(|cell| coordinates(lattice, cell)) {
            low = [0, 1, 2].map(|axis| low[axis].min(cell[axis]));
            high = [0, 1, 2].map(|axis| high[axis].max(cell[axis]));
        }
        let [levels, rows, columns] = [0, 1, 2].map(|axis| high[axis] - low[axis] + 1);
        let count = levels.saturating_mul(rows * columns);
        self.heap.memory.afford(size_of_items(count, cell_size)).map_err(|error| {
            error.help(format!("the cells in use spread over {rows} x {columns}; {remedy}"))
        })?;
        Ok([0, 1, 2].map(|axis| low[axis]..=high[axis]))
    }

    /// A layer as a grid, over the smallest box that holds the given cells and those in use.
    pub(in crate::runtime) fn endless_layer_text(&self, layer: LayerId) -> Fallible<String> {
        let used = self.used_slots(layer).map(|slot| self.cell_of(slot));
        let remedy = format!("`used({})` lists only those", self.schema.program[layer].name);
        let [levels, rows, columns] = self.enclosing_box(used, 1, &remedy)?;

        let (ty, mut text) = (&self.schema.program[layer].ty, String::new());
        let between = if self.is_packed(layer) { "" } else { " " };
        for level in levels.clone() {
            text += if level > *levels.start() { "\n" } else { "" };
            for row in rows.clone() {
                for column in columns.clone() {
                    text += if column > *columns.start() { between } else { "" };
                    let cell = geometry::cell(self.board.lattice, level, row, column)?;
                    let value = self.layer_value(layer, self.board.slot(cell).unwrap_or(0));
                    self.write_shown(&mut text, ty, &value, Style::Output);
                }
                text.push('\n');
                self.heap.memory.afford(text.len())?;
            }
        }
        text.pop();
        Ok(text)
    }

    /// [`Self::settle`], which needs an edge for the values to come to rest against.
    pub(in crate::runtime) fn settle_endless(
        &mut self,
        layer: LayerId,
        toward: Dir,
        fixed: Handle,
    ) -> Fallible<()> {
        self.require_lane_heading(toward)?;
        if self.steps_to_edge(self.board.faces[0].corner, toward).is_none() {
            let message = format!("this world is endless to the {}", self.dir_text(toward));
            let help = "`settle` needs an edge to stop at, as in `world 1 x 7, endless north`";
            return Err(Diagnostic::error("endless-world", message).help(help));
        }
        // Slot 0 holds the default. If that is fixed, nothing has room to fall.
        if self.holds_any(layer, 0, fixed) {
            return Ok(());
        }

        // For each value: the last cell of its lane, how many steps it lies before that, its slot.
        self.tidy_chunks(layer.into())?;
        let mut values = self.heap.memory.scratch(self.used_slots(layer).count())?;
        values.extend(self.used_slots(layer).map(|slot| {
            let cell = self.cell_of(slot);
            let height = self.steps_to_edge(cell, toward).unwrap_or(0);
            (cell + height * toward, height, slot)
        }));
        values.sort_unstable();
        for lane in values.chunk_by(|a, b| a.0 == b.0) {
            let mut free = 0;
            for &(floor, height, slot) in lane {
                if self.holds_any(layer, slot, fixed) {
                    free = height;
                } else if height != free {
                    let rest = self.claim_inside(floor - free * toward)?;
                    self.permute(layer, &[slot, rest], &[rest, slot])?;
                }
                free += 1;
            }
        }
        Ok(())
    }

    /// Whether the cells have passed all that a layer holds, and have no edge ahead.
    pub(in crate::runtime) fn falls_freely(
        &self,
        layer: LayerId,
        cells: &[Cell],
        dir: Dir,
    ) -> bool {
        let along = |cell| parts(cell).iter().zip(parts(dir)).map(|(a, b)| a * b).sum::<i64>();
        let rearmost = cells.iter().map(|cell| along(*cell)).min();
        self.steps_to_edge(self.board.faces[0].corner, dir).is_none()
            && self.used_slots(layer).all(|slot| Some(along(self.cell_of(slot))) <= rearmost)
    }

    /// How far a body slides that nothing stops: to its limit, if its cells can be so far away.
    pub(in crate::runtime) fn free_fall(
        &self,
        body: &[Cell],
        dir: Dir,
        limit: i64,
    ) -> Fallible<i64> {
        let step = parts(dir);
        let can_land = |cell: &Cell| {
            let at = parts(*cell);
            let [level, row, column] =
                [0, 1, 2].map(|axis| step[axis].saturating_mul(limit).saturating_add(at[axis]));
            geometry::checked_offset(level, row, column).is_ok()
        };
        if body.iter().all(can_land) {
            return Ok(limit);
        }
        let message =
            format!("nothing stops this, in a world that is endless to the {}", self.dir_text(dir));
        Err(Diagnostic::error("endless-world", message)
            .help("say how far it may go, as in `limit: 10`"))
    }

    /// How many steps can be taken from a cell, if they end at an edge.
    fn steps_to_edge(&self, cell: Cell, dir: Dir) -> Option<i64> {
        let (at, step) = (parts(cell), parts(dir));
        let on_axis = |axis: usize| {
            let limits = self.limits(axis);
            let edge = if step[axis] < 0 { *limits.start() } else { *limits.end() };
            let is_met = step[axis] != 0 && edge != i64::MIN && edge != i64::MAX;
            is_met.then(|| (edge - at[axis]) / step[axis])
        };
        (0..3).filter_map(on_axis).min()
    }
}
