//! Converts between byte offsets and the protocol's positions, whose columns count UTF-16 units.

use gen_lsp_types::{Position, Range};

use crate::diagnostic::Span;

pub(super) struct Lines<'a> {
    text: &'a str,
    starts: Vec<usize>,
}

impl<'a> Lines<'a> {
    pub fn of(text: &'a str) -> Self {
        let breaks = text.match_indices(['\n', '\r']).map(|(at, _)| at);
        let starts = breaks.filter(|&at| !text[at..].starts_with("\r\n")).map(|at| at + 1);
        Self { text, starts: [0].into_iter().chain(starts).collect() }
    }

    /// A position past the end of its line stands for that end, as the protocol asks.
    pub fn offset(&self, position: Position) -> usize {
        let Some(&start) = self.starts.get(position.line as usize) else { return self.text.len() };
        let mut units = 0;
        let passes = |character: char| {
            units += character.len_utf16() as u32;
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
        let column = self.text[self.starts[line]..offset].encode_utf16().count();
        Position::new(line as u32, column as u32)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_ending() {
        let text = "a\r\n가😀b\rc\n";
        let lines = Lines::of(text);
        for (letter, line, column) in [('a', 0, 0), ('😀', 1, 1), ('b', 1, 3), ('c', 2, 0)] {
            let (offset, position) = (text.find(letter).unwrap(), Position::new(line, column));
            assert_eq!((lines.position(offset as u32), lines.offset(position)), (position, offset));
        }
        assert_eq!(lines.offset(Position::new(0, 9)), 1);
        assert_eq!(lines.offset(Position::new(9, 0)), text.len());
    }
}
