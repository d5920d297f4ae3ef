//! "Tiles and layers", and the built-ins that change a layer in bulk.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir};
use super::errors::{Exit, Flow, require};
use super::values::Value;
use crate::program::{Layer, LayerId, TilesId, Variant};

/// What a layer holds where nothing has been written.
pub(super) struct Background {
    pub default: Value,
    outside: Option<Value>,
}

/// Where the value on each of some cells goes.
pub(super) type Permutation = Vec<(Cell, Cell)>;

impl<'a> Interpreter<'a> {
    pub(super) fn variant_of(&self, tiles: TilesId, place: u32) -> &'a Variant {
        let mut variants = self.program[tiles].variants.iter();
        variants.find(|variant| variant.places.contains(&place)).expect("every tile has a name")
    }

    /// `tile.value`
    pub(super) fn tile_value(&mut self, tiles: TilesId, place: u32) -> Flow<Value> {
        let variant = self.variant_of(tiles, place);
        let values = self.evaluate(variant.values.as_ref().ok_or(Exit::Error("no-tile-value"))?)?;
        Ok(values.list()[(place - variant.places.start) as usize].clone())
    }

    /// `Camera(3)`
    pub(super) fn make_tile(&mut self, tiles: TilesId, name: usize, value: &Value) -> Flow<Value> {
        let variant = &self.program[tiles].variants[name];
        let values = self.evaluate(variant.values.as_ref().expect("the tile has values"))?;
        let mut places = variant.places.clone().zip(values.list());
        let (place, _) = places.find(|it| it.1 == value).ok_or(Exit::Error("no-such-tile"))?;
        Ok(Value::Tile(tiles, place))
    }

    pub(super) fn make_layer(&mut self, layer: &Layer) -> Flow {
        let default = self.evaluate_if_given(layer.default.as_ref())?;
        let default = default.unwrap_or_else(|| Value::zero(self.program, &layer.ty));
        let outside = self.evaluate_if_given(layer.outside.as_ref())?;
        self.state.board.layers.push(Rc::default());
        self.backgrounds.push(Background { default, outside });
        Ok(())
    }

    pub(super) fn read_layer(&self, layer: LayerId, cell: Cell) -> Flow<Value> {
        let Background { default, outside } = &self.backgrounds[layer.index()];
        let value = match self.world.contains(cell) {
            true => self.state.board.layers[layer.index()].get(&cell).or(Some(default)),
            false => outside.as_ref(),
        };
        value.cloned().ok_or(Exit::Error("outside-world"))
    }

    pub(super) fn write_layer(&mut self, layer: LayerId, cell: Cell, value: Value) -> Flow {
        require(self.world.contains(cell), "outside-world")?;
        let values = Rc::make_mut(&mut self.state.board.layers[layer.index()]);
        if value == self.backgrounds[layer.index()].default {
            values.remove(&cell);
        } else {
            values.insert(cell, value);
        }
        Ok(())
    }

    /// `used`. For `find` in an endless world, it is told what is sought.
    pub(super) fn used(&self, layer: LayerId, sought: &Value) -> Flow<Vec<Cell>> {
        let default = &self.backgrounds[layer.index()].default;
        require(*sought == Value::None || !sought.list().contains(default), "endless-world")?;
        Ok(self.state.board.layers[layer.index()].keys().copied().collect())
    }

    /// Refuses cells whose values cannot be permuted.
    pub(super) fn require_distinct_cells(&self, cells: &[Cell]) -> Flow {
        let mut seen = BTreeSet::new();
        cells.iter().try_for_each(|&cell| {
            require(self.world.contains(cell), "outside-world")?;
            require(seen.insert(cell), "repeated-cell")
        })
    }

    pub(super) fn permute(&mut self, layer: LayerId, permutation: &Permutation) -> Flow {
        self.spend(permutation.len())?;
        let values = permutation.iter().map(|&(from, _)| self.read_layer(layer, from));
        let values: Vec<_> = values.collect::<Flow<_>>()?;
        for (&(_, to), value) in permutation.iter().zip(values) {
            self.write_layer(layer, to, value)?;
        }
        Ok(())
    }

    pub(super) fn settle(&mut self, layer: LayerId, toward: Dir, fixed: &[Value]) -> Flow {
        if self.world.is_endless() {
            return self.settle_endless(layer, toward, fixed);
        }
        let lanes = self.lanes(toward)?;
        self.settle_lanes(layer, lanes, fixed)
    }

    /// Lets the values fall toward the end of each lane.
    pub(super) fn settle_lanes(
        &mut self,
        layer: LayerId,
        lanes: Vec<Vec<Cell>>,
        fixed: &[Value],
    ) -> Flow {
        let mut permutation = Permutation::new();
        for lane in lanes {
            let holds = |&cell: &Cell| self.read_layer(layer, cell).expect("a lane is inside");
            for stretch in lane.split(|cell| fixed.contains(&holds(cell))) {
                let mut sources = stretch.to_vec();
                sources.sort_by_key(|cell| holds(cell) != self.backgrounds[layer.index()].default);
                permutation.extend(sources.into_iter().zip(stretch.iter().copied()));
            }
        }
        self.permute(layer, &permutation)
    }

    pub(super) fn shift(&mut self, layer: LayerId, cells: &[Cell], by: i64) -> Flow {
        self.require_distinct_cells(cells)?;
        let mut targets = cells.to_vec();
        targets.rotate_left(by.checked_rem_euclid(cells.len() as i64).unwrap_or(0) as usize);
        self.permute(layer, &cells.iter().copied().zip(targets).collect())
    }

    pub(super) fn flip(&mut self, layer: LayerId, area: Area, side: Dir) -> Flow {
        let (south, _) = self.world.side_of_area(side)?;
        let permutation = self.permutation_of(area, |(row, col)| {
            if south == 0 { (row, area.cols - 1 - col) } else { (area.rows - 1 - row, col) }
        })?;
        self.permute(layer, &permutation)
    }

    /// Sends each cell of an area to another, both being counted from its corner.
    pub(super) fn permutation_of(
        &mut self,
        area: Area,
        image: impl Fn((i64, i64)) -> (i64, i64),
    ) -> Flow<Permutation> {
        let cells = self.list_area(area)?;
        self.require_distinct_cells(&cells)?;
        let images = area.places().map(|place| self.world.cell_from(area.corner, image(place)));
        Ok(cells.into_iter().zip(images).collect())
    }
}
