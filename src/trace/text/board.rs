//! The board as the events so far have left it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use crate::trace::event::{Cell, Changes, Layer, Piece, PieceName, Start, Value, World};

#[derive(Clone, Default)]
pub(super) struct Board {
    pub start: Start,
    /// For each layer and each face, the values in reading order.
    layers: Vec<Vec<Vec<Value>>>,
    pub pieces: BTreeMap<PieceName, Piece>,
    pub variables: BTreeMap<String, String>,
    pub fences: BTreeSet<(Cell, &'static str)>,
}

/// The rows and columns of one face that are drawn.
pub(super) struct Extent {
    pub face: i32,
    pub rows: RangeInclusive<i32>,
    pub columns: RangeInclusive<i32>,
}

impl Board {
    /// The board before the changes of its start.
    pub fn empty(start: &Start) -> Self {
        let faces = start.world.as_ref().map_or(&[][..], |world| &world.faces);
        let filled = |layer: &Layer| {
            faces
                .iter()
                .map(|face| vec![layer.empty.clone(); (face.rows * face.columns) as usize])
                .collect()
        };
        let start = Start { changes: Changes::default(), ..start.clone() };
        Self { layers: start.layers.iter().map(filled).collect(), start, ..Self::default() }
    }

    pub fn apply(&mut self, changes: &Changes) {
        for change in &changes.layers {
            let Some(layer) = self.layer_named(&change.layer) else { continue };
            for (cell, value) in change.strips.iter().flat_map(|strip| strip.cells()) {
                if let Some(index) = self.index(cell) {
                    self.layers[layer][cell.face as usize][index] = value.clone();
                }
            }
        }
        for name in &changes.removed {
            self.pieces.remove(name);
        }
        self.pieces.extend(changes.pieces.iter().map(|piece| (piece.name.clone(), piece.clone())));
        self.variables
            .extend(changes.variables.iter().map(|it| (it.name.clone(), it.value.clone())));
        for fence in &changes.fences {
            if fence.standing {
                self.fences.insert((fence.at, fence.side));
            } else {
                self.fences.remove(&(fence.at, fence.side));
            }
        }
    }

    pub fn layer_named(&self, name: &str) -> Option<usize> {
        self.start.layers.iter().position(|layer| layer.name == name)
    }

    /// `None` outside the world.
    pub fn value(&self, layer: usize, cell: Cell) -> Option<&Value> {
        let index = self.index(cell)?;
        Some(&self.layers[layer][cell.face as usize][index])
    }

    pub fn contains(&self, cell: Cell) -> bool {
        self.index(cell).is_some()
    }

    fn index(&self, cell: Cell) -> Option<usize> {
        let World { origin, faces, .. } = self.start.world.as_ref()?;
        let face = faces.get(usize::try_from(cell.face).ok()?)?;
        let (row, column) = (i64::from(cell.row) - origin, i64::from(cell.column) - origin);
        ((0..face.rows).contains(&row) && (0..face.columns).contains(&column))
            .then_some((row * face.columns + column) as usize)
    }

    /// Each face, widened to take in these cells.
    pub fn extents(&self, cells: impl Iterator<Item = Cell>) -> Vec<Extent> {
        let Some(world) = &self.start.world else { return Vec::new() };
        let span = |count: i64| world.origin as i32..=(world.origin + count - 1) as i32;
        let mut extents: Vec<_> = (0..)
            .zip(&world.faces)
            .map(|(face, size)| Extent { face, rows: span(size.rows), columns: span(size.columns) })
            .collect();
        let widened =
            |range: &RangeInclusive<i32>, to: i32| to.min(*range.start())..=to.max(*range.end());
        for cell in cells {
            if let Some(extent) = extents.get_mut(cell.face as usize) {
                extent.rows = widened(&extent.rows, cell.row);
                extent.columns = widened(&extent.columns, cell.column);
            }
        }
        extents
    }

    pub fn cell_name(&self, Cell { face, row, column }: Cell) -> String {
        match &self.start.world {
            Some(world) if world.lattice == "cubic" => {
                format!("({}, {row}, {column})", i64::from(face) + world.origin)
            }
            Some(world) if world.faces.len() > 1 => {
                let name = world.faces.get(face as usize).map_or("", |face| &face.name);
                format!("({row}, {column}) on {name}")
            }
            _ => format!("({row}, {column})"),
        }
    }

    pub fn turns(&self, piece: &PieceName) -> bool {
        self.start.kinds.iter().any(|kind| kind.name == piece.kind && kind.turns)
    }
}

impl Layer {
    /// The value as the input would write it, or else by its name.
    pub(super) fn code(&self, value: &Value) -> String {
        let name = value.to_string();
        let tile = self.tiles.iter().find(|tile| tile.name == name);
        tile.and_then(|tile| tile.code.clone()).unwrap_or(name)
    }
}
