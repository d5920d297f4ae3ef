//! Gravity on a part of a layer: `slide` for one body, and `settle` within an area.

use super::heap::Handle;
use super::memory::size_of_items;
use super::world::geometry::{self, Cell, Dir};
use super::world::{Area, Slot, flag};
use super::{Fallible, Runtime};
use crate::program::LayerId;

/// How far a body falls before it is first asked whether anything could ever stop it.
const LONG_FALL: u64 = 256;

impl Runtime {
    /// Moves the values on some cells as one body, by as many steps as they have room for.
    pub fn slide(&mut self, layer: LayerId, cells: Handle, dir: Dir, limit: i64) -> Fallible<()> {
        self.require_lane_heading(dir)?;
        // Besides the body there are its front, and the slots and values of where it is and goes.
        self.heap.memory.afford(size_of_items(self.heap.len(cells), size_of::<[Cell; 8]>()))?;
        self.claim_each(|rt| Ok(rt.heap.contents(cells).collect()))?;
        let mut body = Vec::new();
        for cell in self.heap.contents(cells) {
            body.extend((!self.holds_default(layer, self.inside(cell)?)).then_some(cell));
        }
        body.sort_unstable();
        body.dedup();
        let offset = dir * self.fall_distance(layer, &body, dir, limit)?;
        // The empty cells that the body comes to change places with those that it leaves.
        let is_outside = |cell: &Cell| body.binary_search(cell).is_err();
        let landing = body.iter().map(|cell| cell + offset);
        let entered = landing.clone().filter(is_outside);
        let left = body.iter().copied().filter(|cell| is_outside(&cell.wrapping_sub(offset)));
        let from = self.claim_all(body.iter().copied().chain(entered))?;
        let to = self.claim_all(landing.chain(left))?;
        self.permute(layer, &from, &to)
    }

    /// How many steps a body can take. Its cells are in ascending order.
    fn fall_distance(&self, layer: LayerId, body: &[Cell], dir: Dir, limit: i64) -> Fallible<i64> {
        let is_own = |cell: Cell| body.binary_search(&cell).is_ok();
        // Any other cell only follows one of these.
        let mut front: Vec<Cell> =
            body.iter().copied().filter(|cell| !is_own(cell + dir)).collect();
        let mut distance = 0;
        while distance < limit && !front.is_empty() {
            for cell in &mut front {
                *cell = geometry::sum(*cell, dir)?;
                if !self.is_vacant(layer, *cell) && !is_own(*cell) {
                    return Ok(distance);
                }
            }
            distance += 1;
            // The test goes through the whole layer, so it is made ever more rarely.
            let is_due = distance as u64 >= LONG_FALL && (distance as u64).is_power_of_two();
            if is_due && self.board.is_endless && self.falls_freely(layer, &front, dir) {
                return self.free_fall(body, dir, limit);
            }
        }
        Ok(distance)
    }

    /// Whether a cell is in the world and holds the layer's default.
    fn is_vacant(&self, layer: LayerId, cell: Cell) -> bool {
        match self.board.slot(cell) {
            Some(slot) => self.flags(slot) & flag::INSIDE != 0 && self.holds_default(layer, slot),
            None => self.board.is_endless && self.exists(cell),
        }
    }

    /// As [`Self::settle`], but nothing falls into the area or out of it.
    pub fn settle_area(
        &mut self,
        layer: LayerId,
        area: Area,
        dir: Dir,
        fixed: Handle,
    ) -> Fallible<()> {
        self.require_lane_heading(dir)?;
        let lanes = self.lanes_of_area(area, -dir)?;
        self.claim_each(|_| Ok(lanes.concat()))?;
        let slots = self.distinct_slots(lanes.concat().into_iter())?;
        let (mut from, mut to, mut rest) = (Vec::new(), Vec::new(), &slots[..]);
        for lane in &lanes {
            let lane = rest.split_off(..lane.len()).unwrap_or_default();
            for stretch in lane.split(|slot| self.holds_any(layer, *slot, fixed)) {
                let is_empty = |slot: &&Slot| self.holds_default(layer, **slot);
                from.extend(stretch.iter().filter(|slot| !is_empty(slot)));
                from.extend(stretch.iter().filter(is_empty));
                to.extend(stretch);
            }
        }
        self.permute(layer, &from, &to)
    }

    /// Whether the value on a slot is one of a list.
    pub(super) fn holds_any(&self, layer: LayerId, slot: Slot, values: Handle) -> bool {
        let layout = self.schema.layers[layer.index()].layout;
        self.heap.ascending(values).any(|at| {
            let own = self.layer_value(layer, slot);
            let other = self.heap.memory.words(at, own.len());
            self.heap.compare(layout, own.into_iter(), other).is_eq()
        })
    }

    fn claim_all(&mut self, cells: impl Iterator<Item = Cell>) -> Fallible<Vec<Slot>> {
        cells.map(|cell| self.claim_inside(cell)).collect()
    }
}
