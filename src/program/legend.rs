//! The typed `legend`: the colours and symbols that a file gives its tiles, values and pieces.

use std::ops::Range;

use super::{GlobalId, KindId, LayerId, TilesId};

/// Each list is in the order of precedence. A colour and a symbol are looked up apart, so they may
/// come from different entries.
#[derive(Debug, Default)]
pub(crate) struct Legend {
    pub values: Vec<ValueEntry>,
    pub pieces: Vec<PieceEntry>,
}

#[derive(Debug)]
pub(crate) struct ValueEntry {
    pub subject: Values,
    pub color: Option<Color>,
    pub symbol: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Values {
    /// The tiles with these places.
    Tiles(TilesId, Range<u32>),
    /// One value of a layer that is not of tiles, as `print` writes it; or all but its default.
    Layer(LayerId, Option<String>),
}

#[derive(Debug)]
pub(crate) struct PieceEntry {
    pub subject: Pieces,
    pub color: Option<Color>,
    pub symbol: Option<Vec<SymbolPart>>,
}

/// The pieces of a kind that pass some tests, or one cell of each.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Pieces {
    pub kind: KindId,
    /// A constant that holds the one piece that is meant.
    pub name: Option<GlobalId>,
    pub conditions: Vec<Condition>,
    pub part: Option<Part>,
}

/// An attribute of a piece and a value for it, as `print` writes that.
pub(crate) type Condition = (Attribute, String);

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Attribute {
    Number,
    Facing,
    Field(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Head,
    Tail,
    /// By its index among the marks of the kind's picture.
    Mark(usize),
}

#[derive(Clone, Debug)]
pub(crate) enum SymbolPart {
    Text(String),
    Attribute(Attribute),
}

/// One of [`Color::NAMES`]. Each has a shade for light pages and one for dark, in `looks.css`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Color(&'static str);

impl Color {
    pub const NAMES: [&str; 12] = [
        "red", "orange", "yellow", "green", "cyan", "blue", "purple", "pink", "brown", "grey",
        "black", "white",
    ];

    pub fn named(word: &str) -> Option<Self> {
        let word = if word == "gray" { "grey" } else { word };
        Self::NAMES.into_iter().find(|name| *name == word).map(Self)
    }

    pub fn name(self) -> &'static str {
        self.0
    }
}

impl Legend {
    pub fn of_tile(&self, tiles: TilesId, place: u32) -> impl Iterator<Item = &ValueEntry> {
        self.values.iter().filter(move |entry| {
            matches!(&entry.subject, Values::Tiles(id, places) if *id == tiles && places.contains(&place))
        })
    }

    /// The entries for a layer that is not of tiles, each with its value if it is for just one.
    pub fn of_layer(&self, layer: LayerId) -> impl Iterator<Item = (Option<&str>, &ValueEntry)> {
        self.values.iter().filter_map(move |entry| match &entry.subject {
            Values::Layer(id, value) if *id == layer => Some((value.as_deref(), entry)),
            _ => None,
        })
    }

    pub fn of_kind(&self, kind: KindId) -> impl Iterator<Item = &PieceEntry> {
        self.pieces.iter().filter(move |entry| entry.subject.kind == kind)
    }
}

/// The text of a symbol, given that of each attribute in it.
pub(crate) fn spell(symbol: &[SymbolPart], attribute: impl Fn(Attribute) -> String) -> String {
    let parts = symbol.iter().map(|part| match part {
        SymbolPart::Text(text) => text.clone(),
        SymbolPart::Attribute(wanted) => attribute(*wanted),
    });
    parts.collect()
}
