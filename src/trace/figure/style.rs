//! How the values of a layer look. Its twin is `LayerStyle` in `player/palette.js`.

use std::collections::BTreeMap;

use super::moment::Range;
use super::palette::{PALETTE, Paint, Ramp, Rgb};
use crate::trace::event::{Layer, LayerSort, Role, Value, ValueLook};

/// A tile's value that is longer than this is shown by the tile's code.
const LONGEST_TILE_VALUE: usize = 3;
const ARROWS: [(&str, &str); 8] = [
    ("north", "↑"),
    ("north_east", "↗"),
    ("east", "→"),
    ("south_east", "↘"),
    ("south", "↓"),
    ("south_west", "↙"),
    ("west", "←"),
    ("north_west", "↖"),
];

#[derive(Clone)]
pub(super) struct CellLook {
    pub paint: Paint,
    /// Which of the pen's small shapes it has.
    pub shape: Option<i64>,
    /// What is written in place of that shape, where there is room.
    pub glyph: Option<String>,
}

impl From<Paint> for CellLook {
    fn from(paint: Paint) -> Self {
        Self { paint, shape: None, glyph: None }
    }
}

/// What earlier layers use, so that no two look alike.
#[derive(Default)]
struct Taken {
    shapes: i64,
    ramps: usize,
}

impl Taken {
    fn shape(&mut self) -> i64 {
        self.shapes += 1;
        self.shapes - 1
    }
}

pub(super) struct LayerStyle<'a> {
    /// Its place among the board's layers.
    pub index: usize,
    pub layer: &'a Layer,
    pub ground_tint: Option<Paint>,
    pub range: Range,
    pub ramp: Ramp,
    /// The look of a value that has none of its own, and is not on the ramp.
    pub other: CellLook,
    /// The values that have a look of their own, by their text.
    pub own: BTreeMap<String, CellLook>,
}

/// The styles of the layers, from the lowest. Tiles are the ground, so they lie under the others.
pub(super) fn styles<'a>(layers: &'a [Layer], ranges: &[Range]) -> Vec<LayerStyle<'a>> {
    let mut order: Vec<_> = layers.iter().enumerate().collect();
    order.sort_by_key(|(_, layer)| layer.sort != LayerSort::Tiles);
    let mut taken = Taken::default();
    let style = |(index, layer)| LayerStyle::new(index, layer, ranges[index], &mut taken);
    order.into_iter().map(style).collect()
}

impl<'a> LayerStyle<'a> {
    fn new(index: usize, layer: &'a Layer, mut range: Range, taken: &mut Taken) -> Self {
        let stated =
            |value: Option<&Value>| layer.looks.iter().rfind(|it| it.value.as_ref() == value);
        let general = stated(None);
        let glyph = general.and_then(|it| it.look.symbol.clone());
        let mut avoided: Vec<_> = layer.looks.iter().filter_map(|it| it.look.color).collect();
        avoided.sort_unstable();
        avoided.dedup();
        let ground = layer.ground.as_ref().and_then(|ground| stated(Some(ground)));
        if let (Value::Number(empty), false) = (&layer.empty, layer.is_ground(&layer.empty)) {
            let (least, most) = range.unwrap_or((*empty, *empty));
            range = Some((least.min(*empty), most.max(*empty)));
        }
        let shape = if layer.sort == LayerSort::Tiles { 0 } else { taken.shape() };
        let paint = general.and_then(|it| PALETTE.cell_fill(it));
        let paint = paint.unwrap_or(PALETTE.wash(shape, &avoided));
        let ramp = match Rgb::named(general.and_then(|it| it.look.color)) {
            Some(color) => PALETTE.shades(color),
            None => {
                taken.ramps += usize::from(layer.sort == LayerSort::Int);
                if taken.ramps % 2 == 1 { PALETTE.heat } else { PALETTE.cold }
            }
        };
        let own = match layer.sort {
            LayerSort::Tiles => tile_looks(layer, &avoided, taken),
            _ => (layer.looks.iter())
                .filter(|it| it.look.color.is_some() || it.look.symbol.is_some())
                .filter_map(|stated| {
                    let value = stated.value.as_ref()?.to_string();
                    let paint = PALETTE.cell_fill(stated).unwrap_or(paint);
                    let glyph = stated.look.symbol.clone().or(glyph.clone());
                    Some((value, CellLook { paint, shape: Some(taken.shape()), glyph }))
                })
                .collect(),
        };
        let ground_tint = ground.and_then(|it| PALETTE.cell_fill(it));
        let other = CellLook { paint, shape: Some(shape), glyph };
        Self { index, layer, ground_tint, range, ramp, other, own }
    }

    /// The look of a value that is not the ground.
    pub fn look(&self, value: &Value) -> CellLook {
        match (self.own.get(&value.to_string()), value) {
            (Some(own), _) => own.clone(),
            (None, Value::Text(text)) => self.owner_look(text).unwrap_or(self.other.clone()),
            (None, Value::Number(number)) => {
                let paint = self.ramp.along(self.share(*number));
                let is_signed = self.other.glyph.is_some();
                if is_signed { CellLook { paint, ..self.other.clone() } } else { paint.into() }
            }
        }
    }

    /// How far along the ramp a number is. The square root keeps small values apart when a few
    /// are very large.
    pub fn share(&self, number: i64) -> f64 {
        match self.range {
            Some((least, most)) if most > least => {
                ((number - least).max(0) as f64 / (most - least) as f64).sqrt()
            }
            _ => 0.5,
        }
    }

    /// If the value names a piece, a wash of the hue that goes with its number.
    fn owner_look(&self, value: &str) -> Option<CellLook> {
        let (kind, number) = value.split_once(' ').filter(|_| self.layer.looks.is_empty())?;
        let number = number.parse::<u32>().ok().filter(|_| kind.chars().all(is_in_word))?;
        let paint = PALETTE.wash(i64::from(number) - 2, &[]);
        Some(CellLook { paint, shape: self.other.shape, glyph: None })
    }

    /// What to write on the cell, if its look does not say it all.
    pub fn text(&self, value: &Value, look: &CellLook) -> Option<String> {
        match value {
            _ if look.glyph.is_some() || self.layer.sort == LayerSort::Tiles => None,
            Value::Number(number) => Some(number.to_string()),
            Value::Text(text) => (!matches!(&**text, "true" | "false")).then(|| brief(text)),
        }
    }
}

/// The values of a tile share its colour, unless they are letters or stand for colours.
fn tile_looks(layer: &Layer, avoided: &[&str], taken: &mut Taken) -> BTreeMap<String, CellLook> {
    let stated: BTreeMap<String, &ValueLook> =
        layer.looks.iter().filter_map(|it| Some((it.value.as_ref()?.to_string(), it))).collect();
    let ground = layer.ground.as_ref().map(Value::to_string);
    let (mut looks, mut shapes, mut has_plain_wall) = (BTreeMap::new(), BTreeMap::new(), false);
    for tile in layer.tiles.iter().filter(|tile| Some(&tile.name) != ground.as_ref()) {
        let (stated, code) = (stated.get(&tile.name), tile.code.as_deref().unwrap_or_default());
        let fill = stated.and_then(|it| PALETTE.cell_fill(it));
        let symbol = stated.and_then(|it| it.look.symbol.as_deref());
        if let (Some(fill), None, Some(role)) = (fill, symbol, stated.and_then(|it| it.role))
            && (role == Role::Void || !std::mem::replace(&mut has_plain_wall, true))
        {
            looks.insert(tile.name.clone(), fill.into());
            continue;
        }
        let (variant, value) = split_tile(&tile.name);
        let is_letter = code.chars().count() == 1 && code.chars().all(char::is_alphabetic);
        let is_color = ["color", "colour"].iter().any(|it| variant.to_lowercase().contains(it));
        let stands_alone = arrow(value).is_none() && (is_letter || is_color);
        let group = if stands_alone { tile.name.as_str() } else { variant };
        let shape = *shapes.entry(group).or_insert_with(|| taken.shape());
        // A number could be taken for a distance or an amount, and a full stop is hardly seen.
        let is_number =
            code.strip_prefix('-').unwrap_or(code).bytes().all(|it| it.is_ascii_digit());
        let sign = (code == "-" || !is_number && code != ".").then_some(code);
        let short = (1..=LONGEST_TILE_VALUE).contains(&value.chars().count()).then_some(value);
        let glyph = symbol.or(arrow(value)).or(sign).or(short).map(String::from);
        let paint = fill.unwrap_or_else(|| PALETTE.wash(shape, avoided));
        looks.insert(tile.name.clone(), CellLook { paint, shape: Some(shape), glyph });
    }
    looks
}

fn arrow(direction: &str) -> Option<&'static str> {
    ARROWS.iter().find(|(name, _)| *name == direction).map(|(_, arrow)| *arrow)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

/// A value in less room: `↑2 ←1` for `{north: 2, west: 1}`.
fn brief(value: &str) -> String {
    if let Some(quoted) = value.strip_prefix('"') {
        return quoted.strip_suffix('"').unwrap_or(quoted).into();
    }
    let inner = value.strip_prefix(['[', '{']).and_then(|it| it.strip_suffix([']', '}']));
    let items = inner.filter(|it| !it.is_empty()).unwrap_or(value).replace(", ", " ");
    let (mut text, mut rest) = (String::new(), items.as_str());
    while let Some(first) = rest.chars().next() {
        let end = rest.find(|it| !is_in_word(it)).unwrap_or(rest.len()).max(first.len_utf8());
        let (word, after) = rest.split_at(end);
        let sign = if word == "forever" { Some("∞") } else { arrow(word) };
        text += sign.unwrap_or(word);
        rest = sign.and(after.strip_prefix(": ")).unwrap_or(after);
    }
    text
}

/// `Key` and `3` for `Key(3)`. The value is empty if the tile has none.
pub(super) fn split_tile(name: &str) -> (&str, &str) {
    name.strip_suffix(')').and_then(|it| it.split_once('(')).unwrap_or((name, ""))
}
