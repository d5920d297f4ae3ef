//! The codes of pieces: the input's, the legend's, or else their initials and numbers.

use std::collections::BTreeMap;

use crate::diagnostic::Span;
use crate::program::{
    Attribute, Condition, GlobalId, KindId, Part, PieceCode, PieceEntry, Shape, Spelling, Type,
    spell,
};
use crate::runtime::pieces::{Piece, record};
use crate::runtime::{Runtime, Style};

const ARROWS: [(&str, &str); 4] = [("north", "^"), ("east", ">"), ("south", "v"), ("west", "<")];

/// For each piece by kind and number, the entry of `placing` and the code that it was read from.
/// It is kept only in a run that shows its board, and only for kinds whose codes are ambiguous.
pub(crate) type CodesRead = BTreeMap<(KindId, i64), (Span, i64)>;

/// How one piece is written, as it now is.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct PieceCodes {
    /// Of the pieces on a cell, the one with the least of these is shown.
    pub rank: (bool, u32, i64),
    /// The codes of single cells, by their index among the piece's.
    parts: Vec<(usize, String)>,
    /// The codes that it has on these tiles.
    on_tiles: Vec<(String, String)>,
    code: String,
    /// The code of its first cell, if that differs.
    head: Option<String>,
    /// What follows the code, unless the board is packed.
    suffix: String,
}

impl PieceCodes {
    /// The code of the cell with this index, which lies on the value `under`.
    pub(super) fn code(&self, index: usize, under: Option<&str>, is_packed: bool) -> String {
        let tile = under.and_then(|value| value.split('(').next());
        let part = self.parts.iter().find(|(own, _)| *own == index).map(|(_, code)| code);
        let on_tile = self.on_tiles.iter().find(|(own, _)| Some(&**own) == tile);
        let own = self.head.as_ref().filter(|_| index == 0).unwrap_or(&self.code);
        match part.or(on_tile.map(|(_, code)| code)) {
            Some(code) => code.clone(),
            None if is_packed => own.clone(),
            None => format!("{own}{}", self.suffix),
        }
    }
}

impl Runtime {
    pub fn note_code_read(&mut self, piece: Piece, entry: Span, code: i64) {
        let key = (self.kind_of(piece), self.word(piece + record::NUMBER));
        self.codes_read.insert(key, (entry, code));
    }

    pub fn piece_codes(&self, piece: Piece) -> PieceCodes {
        let (program, kind) = (&self.schema.program, self.kind_of(piece));
        let (number, of_kind) = (self.word(piece + record::NUMBER), program.codes_of(kind));
        let mut codes = PieceCodes { rank: (!of_kind.moves, kind.0, number), ..Default::default() };
        let symbols = self.entries_for(piece).filter_map(|it| Some((it, it.symbol.as_ref()?)));
        let symbols = symbols.map(|(entry, symbol)| {
            (&entry.subject, spell(symbol, |attribute| self.attribute_text(piece, attribute)))
        });
        let (mut parts, whole): (Vec<_>, Vec<_>) = symbols.partition(|it| it.0.part.is_some());
        // A chain of one cell is its head.
        parts.sort_by_key(|(subject, _)| subject.part == Some(Part::Tail));
        let indexed = parts
            .into_iter()
            .filter_map(|(subject, symbol)| Some((self.part_index(piece, subject.part?), symbol)));
        codes.parts = indexed.collect();

        let fitting = self.fitting_codes(piece);
        let chosen = fitting.iter().min_by_key(|(code, _)| code.tile.is_some());
        let says_more = |conditions: &[Condition]| {
            chosen.is_none_or(|(code, _)| conditions.iter().any(|it| !code.conditions.contains(it)))
        };
        if let Some((_, symbol)) = whole.into_iter().find(|it| says_more(&it.0.conditions)) {
            codes.code = symbol;
        } else if let Some((_, text)) = chosen {
            codes.code = text.clone();
            let on_tiles =
                fitting.into_iter().filter_map(|(it, text)| Some((it.tile.clone()?, text)));
            codes.on_tiles = on_tiles.collect();
        } else {
            let is_chain = matches!(program[kind].shape, Shape::Chain);
            let is_alone = matches!(of_kind.names[..], [name] if self.is_named(piece, name));
            let needs_letter =
                is_chain || is_alone || program.kinds.len() > 1 || !program.layers.is_empty();
            let letter = if needs_letter { of_kind.initials.clone() } else { String::new() };
            codes.code = if is_chain { letter.to_lowercase() } else { letter.clone() };
            codes.head = is_chain.then_some(letter);
            codes.suffix = if is_alone { String::new() } else { number.to_string() };
        }
        codes
    }

    /// The input's codes that are nearest to the piece as it now is, each with its text. The one that
    /// it was read from comes first.
    pub fn fitting_codes(&self, piece: Piece) -> Vec<(&PieceCode, String)> {
        let kind = self.kind_of(piece);
        let all = &self.schema.program.codes_of(kind).codes;
        let read = self.codes_read.get(&(kind, self.word(piece + record::NUMBER)));
        let name = all.iter().filter_map(|code| code.name).find(|it| self.is_named(piece, *it));
        let misses = |code: &PieceCode| {
            code.conditions.iter().filter(|condition| !self.meets(piece, condition)).count()
        };
        let was_read = |code: &PieceCode| read.filter(|it| it.0 == code.span).map(|it| it.1);
        let spelt = all.iter().filter(|code| code.name == name).filter_map(|code| {
            let text = match &code.spelling {
                Spelling::Fixed(text) => self.turned_arrow(piece, code, text).into(),
                Spelling::Attribute(attribute) => self.attribute_text(piece, *attribute),
                Spelling::AsRead { is_character: false } => was_read(code)?.to_string(),
                Spelling::AsRead { .. } => char::from_u32(was_read(code)? as u32)?.into(),
            };
            Some((code, text))
        });
        let mut fitting: Vec<_> = spelt.collect();
        let fewest = fitting.iter().map(|(code, _)| misses(code)).min();
        fitting.retain(|(code, _)| Some(misses(code)) == fewest);
        fitting.sort_by_key(|(code, _)| was_read(code).is_none());
        fitting
    }

    /// A code that is an arrow for the way that it faces, such as `^`, turns with the piece.
    fn turned_arrow<'a>(&self, piece: Piece, code: &PieceCode, text: &'a str) -> &'a str {
        let arrow = |facing: &str| ARROWS.iter().find(|it| it.0 == facing).map(|it| it.1);
        let stated = code.conditions.iter().find(|it| it.0 == Attribute::Facing);
        match stated.and_then(|(_, facing)| arrow(facing)) {
            Some(own) if own == text => {
                arrow(&self.attribute_text(piece, Attribute::Facing)).unwrap_or(text)
            }
            _ => text,
        }
    }

    /// The entries of the legend that speak of a piece or of a part of it, by precedence.
    pub fn entries_for(&self, piece: Piece) -> impl Iterator<Item = &PieceEntry> {
        self.schema.program.legend.of_kind(self.kind_of(piece)).filter(move |entry| {
            entry.subject.name.is_none_or(|name| self.is_named(piece, name))
                && entry.subject.conditions.iter().all(|condition| self.meets(piece, condition))
        })
    }

    pub fn is_named(&self, piece: Piece, name: GlobalId) -> bool {
        self.word(self.schema.globals[name.index()].at) == piece
    }

    fn meets(&self, piece: Piece, (attribute, value): &Condition) -> bool {
        self.attribute_text(piece, *attribute) == *value
    }

    /// As `print` writes it.
    pub fn attribute_text(&self, piece: Piece, attribute: Attribute) -> String {
        let kind = self.kind_of(piece);
        let (ty, offset) = match attribute {
            Attribute::Number => (&Type::Int, record::NUMBER),
            Attribute::Facing => (&Type::Dir, record::FACING),
            Attribute::Field(index) => (
                &self.schema.program[kind].fields[index].ty,
                self.schema.kinds[kind.index()].fields[index],
            ),
        };
        self.show(ty, &[self.word(piece + offset)], Style::Output)
    }

    /// Which of a piece's cells a part is.
    pub fn part_index(&self, piece: Piece, part: Part) -> usize {
        match (part, &self.schema.program[self.kind_of(piece)].shape) {
            (Part::Mark(mark), Shape::Picture(picture)) => picture.marks[mark].1,
            (Part::Tail, _) => {
                let mut length = 0_usize;
                self.each_cell(piece, |_| length += 1);
                length.saturating_sub(1)
            }
            _ => 0,
        }
    }
}
