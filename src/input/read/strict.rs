//! Holds the spaces of an input to what any solution's way of reading would get through.
//!
//! A plain solution splits a line of numbers at ASCII white space, and takes any other line as it
//! stands, by the positions of its characters. Only a strict reader makes these tests.

use std::ops::Range;

use super::Reader;
use super::scan::is_blank;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::spec::Slot;

impl Reader {
    /// Tests the space before a token that counts as so many values. A literal counts as none.
    pub(super) fn judge_gap(&mut self, slot: &Slot, values: usize) -> Result<(), Diagnostic> {
        self.refuse_special_space(self.scanner.last_end..self.scanner.at)?;
        if self.scanner.breaks > 1 && !self.lists.iter().any(|open| open.list.rest) {
            let breach = Diagnostic::error("blank-line", "the layout has no blank line here");
            let breach = breach.at_input(self.next_line(), "before this line");
            self.breach(breach.help("remove the blank line"))?;
        }
        let packed = Some(slot.span).filter(|_| slot.packed && values > 0);
        let continues_row = std::mem::replace(&mut self.last_packed, packed) == packed;
        let is_spaced = self.scanner.breaks == 0 && self.scanner.gap().contains([' ', '\t']);
        // The space between two whole rows is reported as a line that is too long.
        let is_mid_row = self.layout.is_mid_line()
            || self.lists.iter().any(|open| open.list.rest && !open.list.lines);
        // Finding the line takes as long as the line is, so it is found only once.
        let is_new_line = self.scanner.at >= self.spaced_row_end;
        if packed.is_some() && continues_row && is_spaced && is_mid_row && is_new_line {
            let row = self.next_line();
            self.spaced_row_end = row.range().end;
            let breach = Diagnostic::error("spaces-in-row", "this row should have no spaces")
                .at_input(row, "")
                .at(slot.span, "declared as packed here");
            self.breach(breach.help("write its characters side by side"))?;
        }
        Ok(())
    }

    /// Refuses a line that starts with the next token, if it is indented.
    pub(super) fn refuse_indentation(&mut self, slot: &Slot) -> Result<(), Diagnostic> {
        if !self.strict || self.scanner.margin() == 0 {
            return Ok(());
        }
        let message = format!(
            "this line is indented, and a solution would take the spaces for a part of `{}`",
            slot.name
        );
        let breach = Diagnostic::error("indented-line", message)
            .at_input(self.next_line(), "")
            .at(slot.span, "declared here");
        self.breach(breach.help("remove the spaces at the start of the line"))
    }

    /// Refuses the first space in a stretch of the text that is not ASCII white space.
    pub(super) fn refuse_special_space(&mut self, stretch: Range<usize>) -> Result<(), Diagnostic> {
        if !self.strict {
            return Ok(());
        }
        let is_special = |&(_, it): &(usize, char)| is_blank(it) && !it.is_ascii_whitespace();
        let mut characters = self.scanner.text()[stretch.clone()].char_indices();
        let Some((offset, special)) = characters.find(is_special) else { return Ok(()) };
        let message = format!("the input holds the special space U+{:04X}", u32::from(special));
        let at = stretch.start + offset;
        let breach = Diagnostic::error("special-space", message)
            .at_input(Span::new(at, at + special.len_utf8()), "here");
        self.breach(breach.help("remove it, or put a plain space in its place"))
    }

    /// The line that holds the next token.
    fn next_line(&self) -> Span {
        let line = self.scanner.line_at(self.scanner.at);
        Span::new(line.start, line.end)
    }
}
