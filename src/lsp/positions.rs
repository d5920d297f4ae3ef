//! Converts between byte offsets and the protocol's positions.

use gen_lsp_types::{Position, Range};

use crate::diagnostic::Span;

/// The encoding whose code units a column counts.
#[derive(Clone, Copy, Default)]
pub(super) enum Encoding {
    Utf8,
    #[default]
    Utf16,
    Utf32,
}

impl Encoding {
    pub fn named(name: &str) -> Option<Self> {
        [Self::Utf8, Self::Utf16, Self::Utf32].into_iter().find(|it| it.name() == name)
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16 => "utf-16",
            Self::Utf32 => "utf-32",
        }
    }

    fn units(self, character: char) -> u32 {
        match self {
            Self::Utf8 => character.len_utf8() as u32,
            Self::Utf16 => character.len_utf16() as u32,
            Self::Utf32 => 1,
        }
    }
}

pub(super) struct Lines<'a> {
    text: &'a str,
    encoding: Encoding,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str, encoding: Encoding) -> Self {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let starts = breaks.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        Self { text, encoding, starts: [0].into_iter().chain(starts).collect() }
    }

    /// A position past the end of its line stands for that end, as the protocol asks.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let passes = |character: char| {
            units += self.encoding.units(character);
            units > position.character || matches!(character, '\n' | '\r')
        };
        self.text[start..].find(passes).map_or(self.text.len(), |length| start + length)
    }

    pub fn range(&self, span: Span) -> Range {
        Range::new(self.position(span.start), self.position(span.end))
    }

    fn position(&self, offset: u32) -> Position {
        let offset = self.text.floor_char_boundary(offset as usize);
        let line = self.starts.partition_point(|&start| start <= offset) - 1;
        let before = self.text[self.starts[line]..offset].chars();
        Position::new(line as u32, before.map(|it| self.encoding.units(it)).sum())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_ending() {
        let text = "a\r\n가😀b\rc\n";
        let lines = Lines::of(text, Encoding::Utf16);
        for (letter, line, column) in [('a', 0, 0), ('😀', 1, 1), ('b', 1, 3), ('c', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position::new(line, column));
            assert_eq!((lines.position(offset as u32), lines.offset(position)), (position, offset));
        }
        assert_eq!(lines.offset(Position::new(0, 9)), 1);
        assert_eq!(lines.offset(Position::new(9, 0)), text.len());
    }
}
