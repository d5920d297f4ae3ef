//! The `start` event: the world, the layers and the kinds of piece that the other events speak of.

use serde::Serialize;

use super::{Binding, Cell, Changes, Value};
use crate::program::Color;
use crate::runtime::codes::{PieceCodes, ValueCodes};

/// The state of a case or a part once its input has been read.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Start {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub case: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub part: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub world: Option<World>,
    pub layers: Vec<Layer>,
    pub kinds: Vec<Kind>,
    pub constants: Vec<Binding>,
    pub changes: Changes,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct World {
    pub lattice: &'static str,
    pub origin: i64,
    pub faces: Vec<Face>,
    pub margin: u32,
    /// On a hex grid, which rows are shifted east: `odd` or `even`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub east_rows: Option<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wraps: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub open: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub endless: Vec<&'static str>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub joins: Vec<[Edge; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub labels: Option<Labels>,
}

/// What the rules file calls the cells, if that is not their rows and columns in the trace.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Labels {
    /// The file's numbers for the first face, and for the row and the column `origin` of the trace.
    pub level: i64,
    pub row: i64,
    pub column: i64,
    /// Whether the file's rows rise toward the north.
    pub y_up: bool,
    /// Whether the file speaks of x and y.
    pub points: bool,
}

/// A face, or a level.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Face {
    pub name: String,
    pub rows: i64,
    pub columns: i64,
}

/// One side of a straight run of cells. In a join, the two `first` cells meet.
#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) struct Edge {
    pub first: Cell,
    pub last: Cell,
    pub side: &'static str,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Layer {
    pub name: String,
    #[serde(rename = "type")]
    pub sort: LayerSort,
    /// The layer's default value.
    pub empty: Value,
    /// In a layer of tiles, every tile. In any other, each value that the input has a code for.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiles: Vec<Tile>,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub packed: bool,
    /// The default is the ground unless it is here, and any other value is drawn.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<ValueLook>,
    /// The value that `looks` makes the ground, if any is.
    #[serde(skip)]
    pub ground: Option<Value>,
    #[serde(skip)]
    pub codes: ValueCodes,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum LayerSort {
    Tiles,
    Int,
    Other,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tile {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<String>,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Kind {
    pub name: String,
    pub chain: bool,
    /// Whether the file cares which way its pieces face.
    pub turns: bool,
    /// A key to its pieces, unless none has a look of its own.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub looks: Vec<KindLook>,
}

/// What is missing here is for the reader to choose.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct Look {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub symbol: Option<String>,
}

impl Look {
    pub fn new(color: Option<Color>, symbol: Option<String>) -> Self {
        Self { color: color.map(Color::name), symbol }
    }

    /// Fills in what is missing.
    pub fn or(self, fallback: Self) -> Self {
        Self { color: self.color.or(fallback.color), symbol: self.symbol.or(fallback.symbol) }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct ValueLook {
    /// Without one, this is the look of every value but the default.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub value: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub role: Option<Role>,
    #[serde(flatten)]
    pub look: Look,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Role {
    /// What an empty cell holds.
    Ground,
    Wall,
    /// A cell that is no part of the map.
    Void,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct KindLook {
    /// Which pieces look so, in words. It is empty for all the others.
    pub name: String,
    #[serde(flatten)]
    pub look: Look,
}

/// How one piece looks, as it now is.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
pub(crate) struct PieceLook {
    #[serde(flatten)]
    pub look: Look,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<PartLook>,
    #[serde(skip)]
    pub codes: PieceCodes,
}

/// A cell of a piece that differs from the others.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct PartLook {
    pub at: Cell,
    #[serde(flatten)]
    pub look: Look,
}
