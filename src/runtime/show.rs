//! Values as text.

use std::fmt::Write;

use super::pieces::{Piece, record};
use super::world::geometry::{self, Dir, Turn};
use super::{Fallible, Runtime, WORD_SIZE};
use crate::program::{Code, LayerId, TilesId, Type};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Style {
    /// As `print` writes it: bare numbers between spaces, and tiles by their codes.
    Output,
    /// As a rules file would spell it, and cut short if it is long.
    Source,
    /// As `Source`, but cut short only after `LONG_TEXT` bytes.
    Long,
}

/// How many items of a collection `Style::Source` shows.
const SHOWN_ITEMS: usize = 12;
/// `Style::Long` starts no item after this many bytes.
const LONG_TEXT: usize = 1000;

impl Runtime {
    pub fn show(&self, ty: &Type, words: &[i64], style: Style) -> String {
        let mut text = String::new();
        self.write_shown(&mut text, ty, words, style);
        text
    }

    /// Adds a value to the output.
    pub fn print_value(&mut self, ty: &Type, words: &[i64]) -> Fallible<()> {
        // `write_shown` tests the whole output against the limit, so it must not be charged as
        // well.
        self.heap.memory.refund(&mut self.output_charge);
        let mut output = std::mem::take(&mut self.output);
        self.write_shown(&mut output, ty, words, Style::Output);
        self.output = output;
        self.charge_output(0)
    }

    /// Appends a value to `out`. It stops early once `out` is past the memory limit, so the caller
    /// must charge for the text, which reports the error.
    pub fn write_shown(&self, out: &mut String, ty: &Type, words: &[i64], style: Style) {
        // Lists can share their items, so the text may be far larger than the value.
        if self.heap.memory.afford(out.len()).is_err() {
            return;
        }
        let (word, plain) = (words.first().copied().unwrap_or(0), style == Style::Output);
        let _ = match ty {
            Type::Int if let Some(digit @ 0..10) = u8::try_from(word).ok() => {
                out.write_char((b'0' + digit).into())
            }
            Type::Int => write!(out, "{word}"),
            Type::Bool => write!(out, "{}", word != 0),
            Type::Text if plain => return out.extend(self.heap.characters_of(word)),
            Type::Text => write!(out, "{:?}", self.heap.string(word)),
            Type::Cell if plain => out.write_str(&self.coordinates_text(word, " ")),
            Type::Cell => out.write_str(&self.cell_text(word)),
            Type::Dir => out.write_str(&self.dir_text(word)),
            Type::Turn => out.write_str(self.turn_name(word)),
            Type::Area if plain => {
                let corner = self.with_face(&self.coordinates_text(word, ", "), word);
                write!(out, "rect({corner}, {}, {})", words[1], words[2])
            }
            Type::Area => write!(out, "rect({}, {}, {})", self.cell_text(word), words[1], words[2]),
            Type::Tile(tiles) => out.write_str(&self.tile_text(*tiles, word, style)),
            Type::Piece(_) => out.write_str(&self.piece_text(word)),
            Type::Optional(_) if word != 0 => out.write_str("none"),
            Type::Optional(inner) => return self.write_shown(out, inner, &words[1..], style),
            Type::Shape => out.write_str(&self.shape_text(word, if plain { "\n" } else { "/" })),
            Type::List(_) | Type::Set(_) | Type::Map(..) => {
                return self.write_collection(out, ty, word, style);
            }
            Type::Tuple(_) | Type::Record(_) => return self.write_members(out, ty, words, style),
            Type::Reach => write!(out, "a reach of {} cells", self.heap.len(word)),
            Type::Route => write!(out, "a route of {} steps to {}", words[1], self.cell_text(word)),
            Type::Outcome(..) => write!(out, "a plan of {word} steps"),
            Type::Unit | Type::World | Type::Layer | Type::Unknown => {
                out.write_str(&self.schema.program.type_name(ty))
            }
        };
    }

    fn write_members(&self, out: &mut String, ty: &Type, mut words: &[i64], style: Style) {
        let [open, between, close] =
            if style == Style::Output { ["", " ", ""] } else { ["(", ", ", ")"] };
        let mut labels = &[][..];
        if let (Type::Record(record), Style::Source | Style::Long) = (ty, style) {
            // An unnamed record of the input has a description for its name, such as "line of
            // moves", so its fields are labelled instead.
            match &self.schema.program[*record] {
                record if record.name.contains(' ') => labels = &record.fields,
                record => *out += &record.name,
            }
        }
        *out += open;
        for (index, member) in self.schema.members(ty).iter().enumerate() {
            *out += if index > 0 { between } else { "" };
            if let Some(label) = labels.get(index) {
                let _ = write!(out, "{}: ", label.name);
            }
            self.write_shown(out, member, words, style);
            words = &words[self.schema.width(member)..];
        }
        *out += close;
    }

    fn write_collection(&self, out: &mut String, ty: &Type, object: i64, style: Style) {
        let (item, value) = match ty {
            Type::Map(key, value) => (key, Some(value)),
            Type::List(item) | Type::Set(item) => (item, None),
            _ => return,
        };
        let by_lines =
            value.is_some() || matches!(**item, Type::List(_) | Type::Set(_) | Type::Shape);
        let [open, between, colon, close] = match (style, ty) {
            (Style::Output, _) => ["", if by_lines { "\n" } else { " " }, " ", ""],
            (_, Type::List(_)) => ["[", ", ", "", "]"],
            _ => ["{", ", ", ": ", "}"],
        };
        let mut words = Vec::new();
        *out += open;
        for (index, at) in self.heap.ascending(object).enumerate() {
            *out += if index > 0 { between } else { "" };
            if style == Style::Source && index == SHOWN_ITEMS
                || style == Style::Long && out.len() > LONG_TEXT
            {
                let _ = write!(out, "and {} more", self.heap.len(object) as usize - index);
                break;
            }
            words.clear();
            words.extend(self.heap.memory.words(at, self.heap.width(object)));
            self.write_shown(out, item, &words, style);
            if let Some(value) = value {
                *out += colon;
                self.write_shown(out, value, &words[self.schema.width(item)..], style);
            }
        }
        *out += close;
    }

    pub fn dir_text(&self, dir: Dir) -> String {
        let [levels, rows, columns] = geometry::parts(dir);
        let rows = rows * self.schema.program.row_sign();
        match geometry::dir_name(self.schema.lattice, dir) {
            Some(name) => name.to_string(),
            None if levels == 0 => format!("dir({rows}, {columns})"),
            None => format!("dir({levels}, {rows}, {columns})"),
        }
    }

    fn turn_name(&self, turn: Turn) -> &'static str {
        match turn {
            0 => "straight",
            1 => "right",
            _ if 2 * turn == geometry::full_turn(self.schema.lattice) => "around",
            _ => "left",
        }
    }

    pub fn piece_text(&self, piece: Piece) -> String {
        format!(
            "{} {}",
            self.schema.program[self.kind_of(piece)].name,
            self.word(piece + record::NUMBER)
        )
    }

    fn tile_text(&self, id: TilesId, place: i64, style: Style) -> String {
        let tiles = &self.schema.program[id];
        match (style, tiles.codes.get(place as usize)) {
            (Style::Output, Some(Some(Code::Int(code)))) => return code.to_string(),
            (Style::Output, Some(Some(Code::Text(code)))) => return code.clone(),
            _ => {}
        }
        let found =
            tiles.variants.iter().zip(0..).find(|(it, _)| it.places.contains(&(place as u32)));
        let Some((variant, index)) = found else { return tiles.name.clone() };
        let Some(Type::List(item)) = variant.values.as_ref().map(|values| &values.ty) else {
            return variant.name.clone();
        };
        let values = self.word(self.schema.tile_values[id.index()] + index * WORD_SIZE);
        let at = self.heap.item_at(values, place - i64::from(variant.places.start));
        let value: Vec<i64> = self.heap.memory.words(at, self.heap.width(values)).collect();
        format!("{}({})", variant.name, self.show(item, &value, Style::Source))
    }

    fn shape_text(&self, shape: i64, between: &str) -> String {
        let [rows, columns] = self.shape_size(shape);
        let cells: Vec<Dir> = self.heap.contents(shape).collect();
        let row = |row| -> String {
            let holds = |column| cells.binary_search(&geometry::offset(0, row, column)).is_ok();
            (0..columns).map(|column| if holds(column) { '#' } else { '.' }).collect()
        };
        (0..rows).map(row).collect::<Vec<_>>().join(between)
    }

    /// A layer as a grid, with a blank line between faces or levels. It is packed if the input
    /// gives it so, or if all its tiles are written as single characters.
    pub fn layer_text(&self, layer: LayerId) -> Fallible<String> {
        if self.board.is_endless {
            return self.endless_layer_text(layer);
        }
        let (ty, between) =
            (&self.schema.program[layer].ty, if self.is_packed(layer) { "" } else { " " });
        let (mut rows, mut text) = (self.board.rows(), String::new());
        for face in &self.board.faces {
            text += if text.is_empty() { "" } else { "\n" };
            for (first, count) in rows.by_ref().take(face.rows as usize) {
                for column in 0..count {
                    text += if column > 0 { between } else { "" };
                    let slot = first + column * geometry::pitch(self.board.lattice);
                    self.write_shown(&mut text, ty, &self.layer_value(layer, slot), Style::Output);
                }
                text.push('\n');
            }
        }
        text.pop();
        Ok(text)
    }

    /// Whether a layer is printed without spaces between its cells.
    pub fn is_packed(&self, layer: LayerId) -> bool {
        let program = &self.schema.program;
        let grid = program.grids().find(|(_, grid)| grid.layer == layer);
        let as_read = grid.map(|(item, grid)| item.form.packed || grid.cell.packed);
        let is_character = |code: &Option<Code>| matches!(code, Some(Code::Text(text)) if text.chars().count() == 1);
        as_read.unwrap_or_else(|| {
            matches!(program[layer].ty, Type::Tile(tiles) if program[tiles].codes.iter().all(is_character))
        })
    }
}
