//! "Moving parts of a layer": `slide`, and `settle` and `shift` within an area.

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir};
use super::errors::{Flow, require};
use super::values::Value;
use crate::program::LayerId;

impl Interpreter<'_> {
    pub(super) fn slide(&mut self, layer: LayerId, cells: &[Cell], dir: Dir, limit: i64) -> Flow {
        self.require_lane_heading(dir)?;
        let default = self.backgrounds[layer.index()].default.clone();
        let mut body = Vec::new();
        for &cell in cells {
            require(self.world.contains(cell), "outside-world")?;
            body.push((cell, self.read_layer(layer, cell)?));
        }
        body.retain(|(_, value)| *value != default);
        body.iter().try_for_each(|&(cell, _)| self.write_layer(layer, cell, default.clone()))?;
        for _ in (0..limit).take(if body.is_empty() { 0 } else { usize::MAX }) {
            self.spend(body.len())?;
            let has_room = body.iter().all(|&(cell, _)| {
                let ahead = self.world.add_unwrapped(cell, dir);
                self.world.contains(ahead) && self.read_layer(layer, ahead).as_ref() == Ok(&default)
            });
            if !has_room {
                break;
            }
            body.iter_mut().for_each(|(cell, _)| *cell = self.world.add_unwrapped(*cell, dir));
        }
        body.into_iter().try_for_each(|(cell, value)| self.write_layer(layer, cell, value))
    }

    pub(super) fn settle_area(
        &mut self,
        layer: LayerId,
        area: Area,
        toward: Dir,
        fixed: &[Value],
    ) -> Flow {
        let lanes = self.lanes_of_area(area, toward)?;
        let cells = self.list_area(area)?;
        self.require_distinct_cells(&cells)?;
        self.settle_lanes(layer, lanes, fixed)
    }

    pub(super) fn shift_area(&mut self, layer: LayerId, area: Area, dir: Dir, by: i64) -> Flow {
        require(dir.level == 0, "not-flat")?;
        let moved = |place: i64, step: i64, size: i64| {
            (i128::from(place) + i128::from(step) * i128::from(by)).rem_euclid(size.into()) as i64
        };
        let permutation = self.permutation_of(area, |(row, col)| {
            (moved(row, dir.row, area.rows), moved(col, dir.col, area.cols))
        })?;
        self.permute(layer, &permutation)
    }
}
