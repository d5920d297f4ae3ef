//! Lays out the text of an input as a judge would.

use std::fmt::Write;

use crate::program::Code;

#[derive(Clone, Debug, Default)]
pub(in crate::input) struct Writer {
    pub text: String,
    pub state: State,
}

/// What is needed, with the length of the text, to go back to an earlier point.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::input) struct State {
    /// How many values have been written.
    pub values: usize,
    /// Whether the current line has begun, if only with an empty list.
    pub mid_line: bool,
    wants_space: bool,
    /// Blank lines that end lists, and are written only if more follows.
    pub blank_lines: usize,
}

impl Writer {
    pub fn number(&mut self, number: i64, packed: bool) {
        self.begin_value(packed);
        match u8::try_from(number) {
            Ok(digit @ 0..=9) => self.text.push(char::from(b'0' + digit)),
            // Writing to a string cannot fail.
            _ => drop(write!(self.text, "{number}")),
        }
    }

    pub fn word(&mut self, word: &str, packed: bool) {
        self.begin_value(packed);
        self.text.push_str(word);
    }

    pub fn code(&mut self, code: &Code, packed: bool) {
        match code {
            Code::Int(number) => self.number(*number, packed),
            Code::Text(text) => self.word(text, packed),
        }
    }

    /// Writes a literal. It touches its neighbours, unless it is a word, which has spaces round it.
    pub fn literal(&mut self, literal: &str) {
        let is_long = literal.chars().nth(1).is_some();
        self.state.wants_space &= is_long && literal.starts_with(char::is_alphabetic);
        self.begin();
        self.text.push_str(literal);
        self.state.wants_space = is_long && literal.ends_with(char::is_alphabetic);
    }

    /// Ends a list of `count` values on one line. What follows is set apart even if they were
    /// packed.
    pub fn end_values(&mut self, count: i64) {
        self.state.wants_space |= count > 0;
        self.state.mid_line = true;
    }

    /// Takes back the spaces at the end of the line.
    pub fn trim_line(&mut self) {
        self.text.truncate(self.text.trim_end_matches(' ').len());
    }

    pub fn end_line(&mut self) {
        if std::mem::take(&mut self.state.mid_line) {
            self.text.push('\n');
        }
        self.state.wants_space = false;
    }

    /// Writes a declared blank line, which also serves as one that a list has left to be written.
    pub fn blank_line(&mut self) {
        self.end_line();
        self.state.blank_lines = self.state.blank_lines.saturating_sub(1);
        self.text.push('\n');
    }

    pub fn go_back(&mut self, length: usize, state: State) {
        self.text.truncate(length);
        self.state = state;
    }

    fn begin_value(&mut self, packed: bool) {
        self.begin();
        self.state.values += 1;
        self.state.wants_space = !packed;
    }

    #[inline]
    fn begin(&mut self) {
        for _ in 0..std::mem::take(&mut self.state.blank_lines) {
            self.text.push('\n');
        }
        if self.state.wants_space {
            self.text.push(' ');
        }
        self.state.mid_line = true;
    }
}
