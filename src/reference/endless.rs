//! "Worlds without end": the lists that never end there, and what is done to a whole layer.

use std::iter::{repeat_n, successors};

use super::Interpreter;
use super::areas::Area;
use super::cells::{Cell, Dir};
use super::errors::{Flow, require};
use super::values::Value;
use crate::builtins::Builtin;
use crate::program::{Expr, ExprKind, LayerId};

type Cells = Box<dyn Iterator<Item = Cell>>;

impl Interpreter<'_> {
    /// The cells of a `ray` or a `spiral` in an endless world, each made when it is asked for.
    pub(super) fn evaluate_if_endless(&mut self, list: &Expr) -> Flow<Option<Cells>> {
        let ExprKind::Builtin(builtin @ (Builtin::Ray | Builtin::Spiral), arguments) = &list.kind
        else {
            return Ok(None);
        };
        if !self.world.is_endless() {
            return Ok(None);
        }
        let values = self.evaluate_all(arguments)?;
        let (start, dir, world) = (values[0].cell(), values[1].dir(), self.world.clone());
        if *builtin == Builtin::Ray {
            let fences = self.state.board.fences.clone();
            let next = move |&cell: &Cell| {
                let next = world.add(cell, dir);
                let is_open = !fences.contains(&(cell, dir)) && world.exists(next);
                (is_open && next != start).then_some(next)
            };
            return Ok(Some(Box::new(successors(Some(start), next).skip(1))));
        }
        self.check_spiral(start, dir, values[2].turn())?;
        let rotation = world.rotation(values[2].turn());
        let steps = (0..).flat_map(move |leg: i64| {
            repeat_n(world.turned(dir, leg * rotation), leg as usize / 2 + 1)
        });
        Ok(Some(Box::new(steps.scan(start, |cell, step| {
            *cell = Cell { row: cell.row + step.row, col: cell.col + step.col, ..*cell };
            Some(*cell)
        }))))
    }

    /// Lets the values fall a cell at a time, until none can.
    pub(super) fn settle_endless(&mut self, layer: LayerId, toward: Dir, fixed: &[Value]) -> Flow {
        let headings = [self.world.sides(), self.world.diagonals()].concat();
        require(headings.contains(&toward), "not-a-side")?;
        // Lanes do not wrap.
        let mut flat = self.world.clone();
        flat.wraps = [false; 3];
        let far_away = flat.add(flat.faces[0].corner, toward.times(i32::MAX.into()));
        require(!flat.contains(far_away), "endless-world")?;

        let default = self.backgrounds[layer.index()].default.clone();
        while !fixed.contains(&default) {
            let values = self.state.board.layers[layer.index()].clone();
            self.spend(values.len())?;
            let mut loose = values.iter().filter(|(_, value)| !fixed.contains(value));
            let has_room = |cell| flat.contains(cell) && !values.contains_key(&cell);
            let Some((&cell, value)) = loose.find(|it| has_room(flat.add(*it.0, toward))) else {
                break;
            };
            self.write_layer(layer, cell, default.clone())?;
            self.write_layer(layer, flat.add(cell, toward), value.clone())?;
        }
        Ok(())
    }

    /// The faces or levels that `print` writes: in an endless world, those of the smallest box that
    /// holds the given cells and those in use.
    pub(super) fn faces_holding(&self, used: Vec<Cell>) -> Vec<Area> {
        if !self.world.is_endless() {
            return self.world.faces.clone();
        }
        let mut cells = self.world.cells();
        cells.extend(used);
        let levels = cells.iter().map(|cell| cell.level);
        let levels = levels.clone().min().unwrap_or(0)..=levels.max().unwrap_or(0);
        let bounds_on = |level| {
            let flattened: Vec<Cell> = cells.iter().map(|&cell| Cell { level, ..cell }).collect();
            Area::bounds(&flattened).expect("a world has cells")
        };
        levels.map(bounds_on).collect()
    }
}
