//! Tests the white space of an input, so that a valid input is one that any usual solution can
//! read.
//!
//! A plain solution splits a line of numbers at ASCII white space, and takes any other line as it
//! stands, by the positions of its characters. Only a strict reader makes these tests.

use std::ops::Range;

use super::Reader;
use super::scan::{any_number, first_line, is_blank, words};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::quoted;
use crate::input::spec::FormSpec;

impl Reader {
    /// Tests the space before a token that counts as `values` values. A literal counts as none.
    pub(super) fn check_gap(&mut self, spec: &FormSpec, values: usize) -> Result<(), Diagnostic> {
        self.refuse_special_space(self.scanner.last_end..self.scanner.at)?;
        if self.scanner.breaks > 1 && !self.lists.iter().any(|open| open.list.rest) {
            let breach = Diagnostic::error("blank-line", "the layout has no blank line here");
            let breach = breach.at_input(self.next_line(), "before this line");
            self.breach(breach.help("remove it, or declare it in `input` as `blank line`"))?;
        }
        let value = Some(spec.span).filter(|_| values > 0);
        let follows_same_form = std::mem::replace(&mut self.last_value, value) == value;
        // The space between two whole rows is reported as a line that is too long.
        let is_mid_row = self.layout.is_mid_line()
            || self.lists.iter().any(|open| open.list.rest && !open.list.lines);
        // An answer may break its lines anywhere, but not within a word.
        let is_one_row = self.scanner.breaks == 0 || self.is_answer && self.layout.is_mid_line();
        if value.is_some() && follows_same_form && is_mid_row && is_one_row {
            self.check_spacing_of_row(spec)?;
        }
        Ok(())
    }

    /// Tests the space between two values of one row or list. A line is reported only once.
    fn check_spacing_of_row(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        let gap = self.scanner.gap();
        let is_wrong = if spec.packed { gap.contains([' ', '\t', '\n']) } else { gap.is_empty() };
        if !is_wrong || self.scanner.at < self.misspaced_row_end {
            return Ok(());
        }
        let row = self.next_line();
        self.misspaced_row_end = row.range().end;
        self.breach(if spec.packed {
            Diagnostic::error("spaces-in-row", "this row should have no spaces")
                .at_input(row, "")
                .at(spec.span, "declared as packed here")
                .help("write its characters side by side")
        } else {
            Diagnostic::error("missing-space", "this row should have spaces between its values")
                .at_input(row, "")
                .at(spec.span, "declared with spaces here")
                .help("put spaces between the values, or declare them `packed`")
        })
    }

    pub(super) fn refuse_missing_blank_line(&mut self, declared: Span) -> Result<(), Diagnostic> {
        if !self.strict {
            return Ok(());
        }
        let breach = Diagnostic::error("blank-line", "a blank line is missing")
            .at_input(self.next_line(), "before this line")
            .at(declared, "declared here");
        self.breach(breach.help("put it in"))
    }

    /// Refuses a space here, where `""` says that two values touch. A line is reported only once.
    pub(super) fn refuse_space(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        let is_apart = self.scanner.breaks == 0 && !self.scanner.gap().is_empty();
        if !self.strict || !is_apart || self.scanner.at < self.misspaced_row_end {
            return Ok(());
        }
        self.misspaced_row_end = self.next_line().range().end;
        let breach = Diagnostic::error("spaces-in-row", "these values should touch")
            .at_input(Span::new(self.scanner.last_end, self.scanner.at), "")
            .at(spec.span, "declared here");
        self.breach(breach.help("write them side by side"))
    }

    /// Demands a space here, where a literal or a separator has one.
    pub(super) fn demand_space(
        &mut self,
        spec: &FormSpec,
        literal: &str,
    ) -> Result<(), Diagnostic> {
        if !self.strict || self.scanner.breaks > 0 || !self.scanner.gap().is_empty() {
            return Ok(());
        }
        let message = format!("a space of {} is missing", quoted(literal));
        let breach = Diagnostic::error("missing-space", message)
            .at_input(Span::new(self.scanner.at, self.scanner.at), "")
            .at(spec.span, "declared here");
        self.breach(breach.help("put the space in, or take it out of the declaration"))
    }

    /// Refuses the next token if it is indented and has a line to itself, since a solution may take
    /// it by reading the line. Every way of reading a number passes over spaces.
    pub(super) fn refuse_indented_word(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        if !self.strict || self.scanner.margin() == 0 {
            return Ok(());
        }
        let line: Vec<_> = words(first_line(self.scanner.rest())).take(2).collect();
        if matches!(line[..], [word] if any_number(word).is_err()) {
            self.refuse_indentation(spec)
        } else {
            Ok(())
        }
    }

    /// Refuses a line that starts with the next token, if it is indented.
    pub(super) fn refuse_indentation(&mut self, spec: &FormSpec) -> Result<(), Diagnostic> {
        if !self.strict || self.scanner.margin() == 0 {
            return Ok(());
        }
        let message = format!(
            "this line is indented, and a solution would take the spaces for a part of `{}`",
            spec.name
        );
        let breach = Diagnostic::error("indented-line", message)
            .at_input(self.next_line(), "")
            .at(spec.span, "declared here");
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
