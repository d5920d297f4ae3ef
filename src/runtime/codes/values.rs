//! The codes of the values of a layer.

use std::borrow::Cow;

use super::PieceCodes;
use crate::builtins::FOREVER;
use crate::program::{Code, Codes, FormKind, LayerId, TilesId, Type, initials};
use crate::runtime::heap::Handle;
use crate::runtime::{Runtime, Style};

/// What an empty cell is written as, in a file that has no layer.
const BARE_CELL: &str = "0";
/// What an empty text is written as.
const NO_TEXT: &str = ".";

/// How the values of one layer are written. A value is known by its text in [`Style::Long`].
#[derive(Clone, Debug, Default)]
pub(crate) struct ValueCodes {
    listed: foldhash::HashMap<String, String>,
    /// The symbol of every value that is not listed, if the legend gives one.
    other: Option<String>,
    is_text: bool,
    is_packed: bool,
}

impl ValueCodes {
    pub fn code<'a>(&'a self, value: &'a str) -> Cow<'a, str> {
        match self.listed.get(value).or(self.other.as_ref()) {
            Some(code) => code.into(),
            None => self.own_text(value),
        }
    }

    /// A value as one word: a text without its quotes, and anything else without its spaces.
    fn own_text<'a>(&self, value: &'a str) -> Cow<'a, str> {
        if self.is_text { self.unquoted(value) } else { value.replace(' ', "").into() }
    }

    /// A text without its quotes. Any other value is unchanged.
    pub fn unquoted<'a>(&self, value: &'a str) -> Cow<'a, str> {
        let inner = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        match inner.filter(|_| self.is_text) {
            Some("") => NO_TEXT.into(),
            Some(text) => text.replace("\\\"", "\"").replace("\\\\", "\\").into(),
            None => value.into(),
        }
    }

    /// Whether a board is written without spaces. `codes` are those of its cells if it is.
    pub fn packs<'a>(&self, mut codes: impl Iterator<Item = Cow<'a, str>>) -> bool {
        self.is_packed && codes.all(|code| code.chars().count() == 1)
    }

    /// The code of a cell. `top` is the piece that is shown there, and which of its cells that is.
    pub fn cell(
        &self,
        value: Option<&str>,
        top: Option<(&PieceCodes, usize)>,
        is_packed: bool,
    ) -> Cow<'static, str> {
        match (top, value) {
            (Some((piece, index)), _) => piece.code(index, value, is_packed).into(),
            (None, Some(value)) => self.code(value).into_owned().into(),
            (None, None) => BARE_CELL.into(),
        }
    }
}

impl Runtime {
    /// `coded` lists the values of the layer's grid, if that is a `grid of codes`.
    pub fn value_codes(&self, layer: LayerId, coded: Option<Handle>) -> ValueCodes {
        let program = &self.schema.program;
        let ty = &program[layer].ty;
        let (is_text, is_packed) = (*ty == Type::Text, self.has_packed_board(layer));
        let mut codes = ValueCodes { is_text, is_packed, ..ValueCodes::default() };
        let shown = |words: &[i64]| self.show(ty, words, Style::Long);
        let mut list = |value: String, code: String| _ = codes.listed.entry(value).or_insert(code);

        let mut grids = program.grids().map(|(_, grid)| grid).filter(|grid| grid.layer == layer);
        let form = grids.next().map(|grid| &grid.cell.kind);
        if let (Some(FormKind::Codes { codes: written, .. }), Some(values)) = (form, coded) {
            for index in 0..self.heap.len(values) {
                let code = match written {
                    Codes::From(first) => Code::Int(first.saturating_add(index)),
                    Codes::Listed(all) => all[index as usize].clone(),
                };
                let at = self.heap.item_at(values, index);
                let words: Vec<_> = self.heap.memory.words(at, self.heap.width(values)).collect();
                if !program.places_piece(layer, &code) {
                    list(shown(&words), code.to_string());
                }
            }
        }
        let default = self.default_value(layer);
        if let Type::Tile(tiles) = *ty {
            let all = self.tile_codes(layer, tiles, default[0] as usize);
            (0..).zip(all).for_each(|(place, code)| list(shown(&[place]), code));
        }
        // Such a grid spells out every value, so each has a code.
        let is_spelt_out = matches!(form, Some(FormKind::Int(_) | FormKind::Char));
        for (value, entry) in program.legend.of_layer(layer).filter(|_| !is_spelt_out) {
            match (value, entry.symbol.clone()) {
                (_, None) => {}
                (Some(value), Some(symbol)) if is_text => list(format!("{value:?}"), symbol),
                (Some(value), Some(symbol)) => list(value.into(), symbol),
                (None, symbol) => codes.other = symbol,
            }
        }

        // The symbol of a whole layer is not for its default, and truth values are read as digits.
        let (default, other) = (shown(&default), codes.other.clone());
        for (truth, digit) in
            [("false", "0"), ("true", "1")].into_iter().filter(|_| *ty == Type::Bool)
        {
            let code = other.clone().filter(|_| truth != default).unwrap_or(digit.into());
            codes.listed.entry(truth.into()).or_insert(code);
        }
        let own = codes.own_text(&default).into_owned();
        codes.listed.entry(default).or_insert(own);
        if *ty == Type::Int {
            // A trace gives this number by its name.
            let code = codes.code(&FOREVER.to_string()).into_owned();
            codes.listed.insert("forever".into(), code);
        }
        codes
    }

    /// As `is_packed`, but a tile with no code does not count, since a board gives it one.
    fn has_packed_board(&self, layer: LayerId) -> bool {
        let program = &self.schema.program;
        match program[layer].ty {
            Type::Tile(tiles) if program.grids().all(|(_, grid)| grid.layer != layer) => {
                program[tiles].codes.iter().flatten().all(|code| matches!(code, Code::Text(_)))
            }
            _ => self.is_packed(layer),
        }
    }

    /// The words of a layer's default.
    fn default_value(&self, layer: LayerId) -> Vec<i64> {
        let info = self.schema.layers[layer.index()];
        self.heap.memory.words(info.default_at, self.heap.layout(info.layout).words.len()).collect()
    }

    /// The code of each tile where no piece stands on it. A code that places a piece is never that.
    fn tile_codes(&self, layer: LayerId, id: TilesId, default: usize) -> Vec<String> {
        let program = &self.schema.program;
        let tiles = &program[id];
        let free_code = |place: u32| {
            let code = tiles.codes[place as usize].as_ref();
            code.filter(|code| !program.places_piece(layer, code)).map(Code::to_string)
        };
        let uncoded =
            tiles.variants.iter().filter(|it| tiles.codes[it.places.start as usize].is_none());
        let written: Vec<_> = tiles.codes.iter().flatten().map(Code::to_string).collect();
        let taken = uncoded.map(|it| it.name.as_str()).chain(written.iter().map(String::as_str));
        let mut codes = Vec::new();
        for variant in &tiles.variants {
            let sibling = variant.places.clone().find_map(free_code);
            codes.extend(variant.places.clone().map(|place| {
                let symbol = || program.legend.of_tile(id, place).find_map(|it| it.symbol.clone());
                let name = || {
                    let is_uncoded = tiles.codes[place as usize].is_none();
                    let is_last_resort = is_uncoded || place as usize == default;
                    is_last_resort.then(|| initials(&variant.name, taken.clone()).to_owned())
                };
                free_code(place).or_else(|| sibling.clone()).or_else(symbol).or_else(name)
            }));
        }
        let ground = codes[default].clone().unwrap_or_default();
        codes.into_iter().map(|code| code.unwrap_or_else(|| ground.clone())).collect()
    }
}
