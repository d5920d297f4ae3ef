//! "The codes of a board" in `docs/boards.md`.

use std::collections::BTreeMap;

use super::Interpreter;
use super::cells::Cell;
use super::errors::{Exit, Flow};
use super::pieces::PieceId;
use super::printing::spelling;
use super::values::Value;
use crate::program::{
    Attribute, Code, Codes, Condition, FormKind, GlobalId, LayerId, Part, PieceCode, Shape,
    Spelling, SymbolPart, TilesId, Type, initials,
};

impl<'a> Interpreter<'a> {
    pub(super) fn show_board(&mut self, layer: Option<LayerId>) -> Flow<String> {
        let program = self.program;
        let mut kinds: Vec<_> = self.kinds().collect();
        kinds.sort_by_key(|kind| !program.codes_of(*kind).moves);
        let mut tops = BTreeMap::new();
        for piece in kinds.into_iter().flat_map(|kind| self.roster(kind).on_board()) {
            for (index, cell) in self.cells_of_piece(piece.id).into_iter().enumerate() {
                tops.entry(cell).or_insert((piece.id, index));
            }
        }
        let mut shown: Vec<Cell> = tops.keys().copied().collect();
        shown.extend(layer.iter().flat_map(|it| self.state.board.layers[it.index()].keys()));

        // Each cell has a code, and a number that follows it unless the board is packed.
        let mut faces = Vec::new();
        for face in self.faces_holding(shown) {
            let mut codes = Vec::new();
            for cell in self.list_area(face)? {
                let value = layer.map(|layer| self.read_layer(layer, cell)).transpose()?;
                codes.push(match (tops.get(&cell), layer.zip(value.as_ref())) {
                    (Some(&(piece, index)), _) => self.piece_code(piece, index, value.as_ref())?,
                    (None, Some((layer, value))) => (self.value_code(layer, value)?, None),
                    (None, None) => ("0".into(), None),
                });
            }
            faces.push((face.cols as usize, codes));
        }
        let is_packed = layer.is_some_and(|layer| self.has_packed_board(layer))
            && faces.iter().flat_map(|it| &it.1).all(|(code, _)| code.chars().count() == 1);
        let written = |(code, number): &(String, Option<i64>)| match number {
            Some(number) if !is_packed => format!("{code}{number}"),
            _ => code.clone(),
        };
        let between = if is_packed { "" } else { " " };
        let row = |row: &[_]| row.iter().map(written).collect::<Vec<_>>().join(between);
        let faces = faces.iter().map(|(cols, codes)| codes.chunks(*cols).map(row).collect());
        Ok(faces.map(|rows: Vec<_>| rows.join("\n")).collect::<Vec<_>>().join("\n\n"))
    }

    fn has_packed_board(&self, layer: LayerId) -> bool {
        let program = self.program;
        match (program.grids().find(|(_, grid)| grid.layer == layer), &program[layer].ty) {
            (Some((item, _)), _) => item.form.packed,
            (None, Type::Tile(tiles)) => {
                program[*tiles].codes.iter().flatten().all(|code| matches!(code, Code::Text(_)))
            }
            (None, _) => false,
        }
    }

    fn value_code(&mut self, layer: LayerId, value: &Value) -> Flow<String> {
        let program = self.program;
        let grid = program.grids().find(|(_, grid)| grid.layer == layer);
        let form = grid.map(|(_, grid)| &grid.cell.kind);
        if let Some(FormKind::Codes { codes, values }) = form {
            for (index, coded) in self.evaluate(values)?.list().iter().enumerate() {
                let code = match codes {
                    Codes::From(first) => Code::Int(first + index as i64),
                    Codes::Listed(codes) => codes[index].clone(),
                };
                if coded == value && !program.places_piece(layer, &code) {
                    return Ok(spelling(&code));
                }
            }
        }
        if let Value::Tile(tiles, place) = *value {
            return Ok(self.tile_code(layer, tiles, place));
        }
        let (printed, is_default) =
            (self.show(value)?, *value == self.backgrounds[layer.index()].default);
        let symbol = program.legend.of_layer(layer).find_map(|(meant, entry)| {
            entry.symbol.clone().filter(|_| meant.map_or(!is_default, |meant| meant == printed))
        });
        let has_code = matches!(form, Some(FormKind::Int(_) | FormKind::Char));
        Ok(match (symbol.filter(|_| !has_code), value) {
            (Some(symbol), _) => symbol,
            (None, Value::Bool(truth)) => u8::from(*truth).to_string(),
            (None, Value::Int(_) | Value::Dir(_)) => printed.replace(' ', ""),
            (None, Value::Text(text)) if text.is_empty() => ".".into(),
            (None, Value::Text(text)) if text.chars().all(|it| it.is_ascii_graphic()) => printed,
            // The manual leaves the text of other values to the trace.
            _ => return Err(Exit::Unspecified),
        })
    }

    fn tile_code(&self, layer: LayerId, id: TilesId, place: u32) -> String {
        let (program, variant) = (self.program, self.variant_of(id, place));
        let codes = &program[id].codes;
        let own = [place].into_iter().chain(variant.places.clone());
        let mut own = own.filter_map(|place| codes[place as usize].as_ref());
        let code = own.find(|code| !program.places_piece(layer, code)).map(spelling);
        let symbol = || program.legend.of_tile(id, place).find_map(|entry| entry.symbol.clone());
        let default = self.backgrounds[layer.index()].default.tile();
        code.or_else(symbol).unwrap_or_else(|| {
            if codes[place as usize].is_some() && place != default {
                return self.tile_code(layer, id, default);
            }
            let uncoded = program[id].variants.iter();
            let uncoded = uncoded.filter(|it| codes[it.places.start as usize].is_none());
            let taken: Vec<_> = uncoded
                .map(|it| it.name.clone())
                .chain(codes.iter().flatten().map(spelling))
                .collect();
            initials(&variant.name, taken.iter().map(String::as_str)).into()
        })
    }

    /// The code of the cell of a piece that has this index.
    fn piece_code(
        &mut self,
        id: PieceId,
        index: usize,
        under: Option<&Value>,
    ) -> Flow<(String, Option<i64>)> {
        let program = self.program;
        let (shape, of_kind) = (&program[id.kind].shape, program.codes_of(id.kind));
        let mut parts = match shape {
            Shape::Chain => vec![(Part::Head, 0), (Part::Tail, self.cells_of_piece(id).len() - 1)],
            Shape::Picture(it) => {
                (0..).map(Part::Mark).zip(it.marks.iter().map(|it| it.1)).collect()
            }
            _ => Vec::new(),
        };
        parts.retain(|(_, own)| *own == index);
        let code = self.input_code(id, under)?;
        for part in parts.into_iter().map(|(part, _)| Some(part)).chain([None]) {
            for entry in program.legend.of_kind(id.kind).filter(|it| it.subject.part == part) {
                let (Some(symbol), conditions) = (&entry.symbol, &entry.subject.conditions) else {
                    continue;
                };
                let is_said = |(code, _): &(&PieceCode, _)| {
                    part.is_none() && conditions.iter().all(|it| code.conditions.contains(it))
                };
                if entry.subject.name.is_none_or(|name| self.has_name(id, name))
                    && self.misses(id, conditions)? == 0
                    && !code.as_ref().is_some_and(is_said)
                {
                    let parts = symbol.iter().map(|part| match part {
                        SymbolPart::Text(text) => Ok(text.clone()),
                        SymbolPart::Attribute(attribute) => self.attribute(id, *attribute),
                    });
                    return Ok((parts.collect::<Flow<_>>()?, None));
                }
            }
        }
        let is_alone = matches!(of_kind.names[..], [name] if self.has_name(id, name));
        let number = Some(id.number).filter(|_| !is_alone);
        Ok(match (code, shape) {
            (Some((_, text)), _) => (text, None),
            (None, Shape::Chain) if index > 0 => (of_kind.initials.to_lowercase(), number),
            (None, Shape::Chain) => (of_kind.initials.clone(), number),
            _ if !is_alone && program.layers.is_empty() && program.kinds.len() == 1 => {
                (String::new(), number)
            }
            _ => (of_kind.initials.clone(), number),
        })
    }

    /// The entry of `placing` that is nearest to a piece, and the code that it gives.
    fn input_code(
        &mut self,
        id: PieceId,
        under: Option<&Value>,
    ) -> Flow<Option<(&'a PieceCode, String)>> {
        const ARROWS: [(&str, &str); 4] =
            [("north", "^"), ("east", ">"), ("south", "v"), ("west", "<")];
        let codes = &self.program.codes_of(id.kind).codes;
        let name = codes.iter().filter_map(|code| code.name).find(|name| self.has_name(id, *name));
        let tile = match under {
            Some(Value::Tile(tiles, place)) => Some(&self.variant_of(*tiles, *place).name),
            _ => None,
        };
        let (facing, mut ranked) = (self.attribute(id, Attribute::Facing)?, Vec::new());
        for code in codes.iter().filter(|code| code.name == name) {
            let read =
                self.codes_read.get(&id).filter(|it| it.0 == code.span).map(|it| it.1.clone());
            let is_arrow = |text: &str| {
                let states = |way: &str| code.conditions.contains(&(Attribute::Facing, way.into()));
                ARROWS.iter().any(|&(way, arrow)| arrow == text && states(way))
            };
            let text = match (&code.spelling, &read) {
                (Spelling::Fixed(text), _) => {
                    let turned = ARROWS.iter().find(|it| it.0 == facing && is_arrow(text));
                    turned.map_or(text.clone(), |it| it.1.into())
                }
                (Spelling::Attribute(attribute), _) => self.attribute(id, *attribute)?,
                (Spelling::AsRead { .. }, Some(token)) => token.clone(),
                (Spelling::AsRead { .. }, None) => continue,
            };
            let ground = code.tile.as_ref().map_or(1, |own| if Some(own) == tile { 0 } else { 2 });
            ranked.push(((self.misses(id, &code.conditions)?, ground, read.is_none()), code, text));
        }
        Ok(ranked.into_iter().min_by_key(|it| it.0).map(|(_, code, text)| (code, text)))
    }

    fn has_name(&self, id: PieceId, name: GlobalId) -> bool {
        self.global(name) == Value::Piece(id)
    }

    /// How many of the conditions a piece does not meet.
    fn misses(&mut self, id: PieceId, conditions: &[Condition]) -> Flow<usize> {
        let missed = conditions
            .iter()
            .map(|(attribute, value)| Ok(usize::from(self.attribute(id, *attribute)? != *value)));
        missed.sum()
    }

    fn attribute(&mut self, id: PieceId, attribute: Attribute) -> Flow<String> {
        let value = match attribute {
            Attribute::Number => Value::Int(id.number),
            Attribute::Facing => Value::Dir(self.piece(id).facing),
            Attribute::Field(index) => self.piece(id).fields[index].clone(),
        };
        self.show(&value)
    }
}
