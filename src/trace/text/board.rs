//! The board as the events so far have left it.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::RangeInclusive;

use super::grid::EMPTY;
use crate::trace::event::{
    Cell, Changes, Layer, LayerSort, Piece, PieceName, Start, Tile, Value, World,
};

/// If a side is longer than this, a drawing leaves out its empty ends.
const LONGEST_WHOLE_SIDE: i32 = 40;

#[derive(Clone, Default)]
pub(crate) struct Board {
    pub start: Start,
    /// For each layer and each face, the values in reading order.
    layers: Vec<Vec<Vec<Value>>>,
    /// For each layer of an endless world, the values other than its default beyond the faces.
    beyond: Vec<BTreeMap<Cell, Value>>,
    pub pieces: BTreeMap<PieceName, Piece>,
    pub variables: BTreeMap<String, String>,
    pub fences: BTreeSet<(Cell, &'static str)>,
}

/// The rows and columns of one face that are drawn.
#[derive(Clone)]
pub(crate) struct Extent {
    pub face: i32,
    pub rows: RangeInclusive<i32>,
    pub columns: RangeInclusive<i32>,
}

impl Extent {
    /// Crops each long side to these cells, and one more at either end.
    pub fn cropped(self, cells: impl Iterator<Item = Cell> + Clone) -> Self {
        let crop = |side: RangeInclusive<i32>, place: fn(Cell) -> i32| {
            let (start, end) = (*side.start(), *side.end());
            if end - start < LONGEST_WHOLE_SIDE {
                return side;
            }
            let places = cells.clone().filter(|cell| cell.face == self.face).map(place);
            let (first, last) = places.clone().min().zip(places.max()).unwrap_or((start, start));
            (first - 1).clamp(start, end)..=(last + 1).clamp(start, end)
        };
        let (rows, columns) = (crop(self.rows, |it| it.row), crop(self.columns, |it| it.column));
        Self { face: self.face, rows, columns }
    }
}

impl Board {
    /// The board with every layer at its default, before the changes of `start` are applied.
    pub fn empty(start: &Start) -> Self {
        let faces = start.world.as_ref().map_or(&[][..], |world| &world.faces);
        let filled = |layer: &Layer| {
            faces
                .iter()
                .map(|face| vec![layer.empty.clone(); (face.rows * face.columns) as usize])
                .collect()
        };
        let start = Start { changes: Changes::default(), ..start.clone() };
        let beyond = vec![BTreeMap::new(); start.layers.len()];
        Self { layers: start.layers.iter().map(filled).collect(), beyond, start, ..Self::default() }
    }

    pub fn apply(&mut self, changes: &Changes) {
        for change in &changes.layers {
            let Some(layer) = self.layer_named(&change.layer) else { continue };
            for (cell, value) in change.strips.iter().flat_map(|strip| strip.cells()) {
                if let Some(index) = self.index(cell) {
                    self.layers[layer][cell.face as usize][index] = value.clone();
                } else if *value == self.start.layers[layer].empty {
                    self.beyond[layer].remove(&cell);
                } else {
                    self.beyond[layer].insert(cell, value.clone());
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
        let Some(index) = self.index(cell) else {
            let empty = self.contains(cell).then(|| &self.start.layers[layer].empty);
            return self.beyond[layer].get(&cell).or(empty);
        };
        Some(&self.layers[layer][cell.face as usize][index])
    }

    pub fn contains(&self, cell: Cell) -> bool {
        let Some(world) = self.start.world.as_ref().filter(|_| self.is_endless()) else {
            return self.index(cell).is_some();
        };
        let is_within = |number: i32, first: i64, count: i64, [before, after]: [&str; 2]| {
            (i64::from(number) >= first || world.endless.contains(&before))
                && (i64::from(number) < first + count || world.endless.contains(&after))
        };
        is_within(cell.face, 0, world.faces.len() as i64, ["down", "up"])
            && is_within(cell.row, world.origin, world.faces[0].rows, ["north", "south"])
            && is_within(cell.column, world.origin, world.faces[0].columns, ["west", "east"])
    }

    pub fn is_endless(&self) -> bool {
        self.start.world.as_ref().is_some_and(|world| !world.endless.is_empty())
    }

    /// The title of a face's drawing, which is empty if the world can have no other.
    pub fn face_name(&self, face: i32) -> String {
        match &self.start.world {
            Some(world) if self.is_endless() && world.lattice == "cubic" => {
                format!("level {}", world.level(face))
            }
            Some(world) if world.faces.len() > 1 => world.faces[face as usize].name.clone(),
            _ => String::new(),
        }
    }

    /// The cells beyond the faces on which a layer does not hold its default.
    pub fn used_beyond(&self, layer: usize) -> impl Iterator<Item = Cell> {
        self.beyond[layer].keys().copied()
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

    /// The cells that have a fence, or a value other than the default on some layer.
    pub fn filled_cells(&self) -> Vec<Cell> {
        let mut cells: Vec<Cell> = self.fences.iter().map(|fence| fence.0).collect();
        cells.extend(self.beyond.iter().flat_map(BTreeMap::keys));
        for Extent { face, rows, columns } in self.extents(std::iter::empty()) {
            let all =
                rows.flat_map(|row| columns.clone().map(move |column| Cell { face, row, column }));
            let is_filled = |index: usize| {
                let mut layers = self.layers.iter().zip(&self.start.layers);
                layers.any(|(values, layer)| values[face as usize][index] != layer.empty)
            };
            cells.extend(all.enumerate().filter(|it| is_filled(it.0)).map(|it| it.1));
        }
        cells
    }

    /// The numbers that the rules file gives a row and a column.
    pub fn numbers(&self, row: i32, column: i32) -> [i64; 2] {
        let (row, column) = (i64::from(row), i64::from(column));
        let Some(World { origin, labels: Some(labels), .. }) = &self.start.world else {
            return [row, column];
        };
        let down = if labels.y_up { origin - row } else { row - origin };
        [labels.row + down, labels.column + column - origin]
    }

    pub fn cell_name(&self, Cell { face, row, column }: Cell) -> String {
        let [row, column] = self.numbers(row, column);
        let Some(world) = &self.start.world else { return format!("({row}, {column})") };
        let is_point = world.labels.is_some_and(|labels| labels.points);
        let flat =
            if is_point { format!("x: {column}, y: {row}") } else { format!("{row}, {column}") };
        match (world.lattice, world.level(face)) {
            ("cubic", level) if is_point => format!("({flat}, z: {level})"),
            ("cubic", level) => format!("({level}, {flat})"),
            _ if world.faces.len() > 1 => {
                let name = world.faces.get(face as usize).map_or("", |face| &face.name);
                format!("({flat}) on {name}")
            }
            _ => format!("({flat})"),
        }
    }

    pub fn turns(&self, piece: &PieceName) -> bool {
        self.start.kinds.iter().any(|kind| kind.name == piece.kind && kind.turns)
    }
}

impl World {
    /// The number that the rules file gives a level.
    fn level(&self, face: i32) -> i64 {
        i64::from(face) + self.labels.map_or(self.origin, |labels| labels.level)
    }
}

impl Layer {
    /// The value as the input would write it, or else by its name.
    pub(super) fn code(&self, value: &Value) -> String {
        let name = value.to_string();
        let tile = self.tiles.iter().find(|tile| tile.name == name);
        tile.and_then(|tile| tile.code.clone()).unwrap_or_else(|| self.codes.unquoted(&name).into())
    }

    /// Whether a cell that holds the value is drawn as an empty one.
    pub(in crate::trace) fn is_ground(&self, value: &Value) -> bool {
        self.ground.as_ref() == Some(value)
    }

    /// For a layer of bools that the input has no codes for: the value that is not the default, and
    /// the letter that it is drawn as.
    fn lettered_truth(&self) -> Option<(&'static str, &'static str)> {
        match &self.empty {
            Value::Text(empty) if self.tiles.is_empty() && &**empty == "false" => {
                Some(("true", "T"))
            }
            Value::Text(empty) if self.tiles.is_empty() && &**empty == "true" => {
                Some(("false", "F"))
            }
            _ => None,
        }
    }

    /// The text of a value that is not the ground: its code, or else its symbol, or else its name.
    pub(super) fn drawn(&self, value: &Value) -> String {
        let name = value.to_string();
        if self.tiles.iter().any(|tile| tile.name == name && tile.code.is_some()) {
            return self.codes.code(&name).into();
        }
        let code = self.code(value);
        let own = self.looks.iter().find(|it| it.value.as_ref() == Some(value));
        let general = self.looks.iter().find(|it| it.value.is_none() && *value != self.empty);
        let symbol = own.into_iter().chain(general).find_map(|it| it.look.symbol.clone());
        let letter = self.lettered_truth().filter(|it| it.0 == code).map(|it| it.1.into());
        symbol.filter(|_| self.sort != LayerSort::Int).or(letter).unwrap_or(code)
    }

    /// A line that says what the layer's signs stand for, unless they all speak for themselves.
    pub(super) fn key(&self) -> Option<String> {
        let ground = self.ground.as_ref().map(Value::to_string);
        let drawn = |name: &str| self.drawn(&Value::Text(name.into()));
        let tiles = self.tiles.iter().map(|Tile { name, code }| match code {
            Some(_) => (self.codes.code(name).into_owned(), name.as_str()),
            None => (drawn(name), name.as_str()),
        });
        let truth = self.lettered_truth().map(|(truth, _)| (drawn(truth), truth));
        let others = tiles
            .chain(truth)
            .filter(|(sign, name)| sign != name && Some(*name) != ground.as_deref());
        let signs = ground.iter().map(|name| (EMPTY.into(), name.as_str())).chain(others);
        let signs = signs.map(|(sign, name): (String, _)| {
            format!("{} is {name}", if sign == " " { "a space" } else { &sign })
        });
        let signs: Vec<_> = signs.collect();
        (!signs.is_empty()).then(|| format!("{}: {}", self.name, signs.join(", ")))
    }
}
