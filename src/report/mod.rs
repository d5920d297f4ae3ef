//! Renders diagnostics, differences and coverage, for people and for programs.

mod answers;
mod coverage;
mod excerpt;
mod json;
mod plain;
mod stack;
mod terminal;

pub(crate) use answers::{difference, first_wrong_line, last_lines, quoted, same_answer};
pub(crate) use coverage::coverage;
pub(crate) use json::json;
pub(crate) use plain::text;
pub(crate) use terminal::{Colors, printable};

use std::ops::Range;

use crate::diagnostic::{Diagnostic, Origin};
use crate::input::Undrawn;

/// "1 line" or "2 lines".
pub(crate) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The text, cut to `longest` characters and an ellipsis if it is longer.
pub(crate) fn shortened(text: String, longest: usize) -> String {
    match text.char_indices().nth(longest) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

/// Adds to an error's help the input that led to it, for when the user has no file of that.
pub(crate) fn with_input(mut error: Diagnostic, heading: &str, input: &str) -> Diagnostic {
    let help = error.details_mut().help.take().map(|help| help + "\n").unwrap_or_default();
    error.help(format!("{help}{heading}\n{}", quoted(input).trim_end()))
}

/// Why a draw with this seed gave no input, as one error.
pub(crate) fn undrawn(undrawn: Undrawn, seed: u64) -> Diagnostic {
    match undrawn {
        Undrawn::Refused(error) => error,
        Undrawn::Untestable(error, sample) => {
            let heading = format!("the rules end in this error on the input of seed {seed}:");
            with_input(error, &heading, sample.text())
        }
        Undrawn::Unfinished(error, start) => {
            let heading =
                format!("the rules ended in this error when seed {seed} had drawn this much:");
            with_input(error, &heading, &start)
        }
    }
}

/// A decoded text that labels point into, under the name that the user knows it by.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Document<'a> {
    pub name: &'a str,
    pub text: &'a str,
}

/// The texts of one run. A label that points into a missing one is left out.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Documents<'a> {
    pub rules: Option<Document<'a>>,
    pub input: Option<Document<'a>>,
}

impl<'a> Documents<'a> {
    fn get(&self, origin: Origin) -> Option<Document<'a>> {
        match origin {
            Origin::Rules => self.rules,
            Origin::Input => self.input,
        }
    }
}

/// A place in a text. Both count from 0, and the column counts characters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
struct Position {
    line: usize,
    column: usize,
}

impl Document<'_> {
    fn position(&self, offset: usize) -> Position {
        let before = &self.text[..self.text.floor_char_boundary(offset)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        Position {
            line: before.bytes().filter(|&byte| byte == b'\n').count(),
            column: before[line_start..].chars().count(),
        }
    }

    /// `name:line:column`, as editors and terminals link it.
    fn place(&self, position: Position) -> String {
        format!("{}:{}:{}", self.name, position.line + 1, position.column + 1)
    }

    /// The part of a range that can be shown. One that lies in the white space at the end of the
    /// text moves to just after the last word, since there is nothing to see where it is.
    fn visible(&self, range: Range<usize>) -> Range<usize> {
        let text = self.text.trim_end();
        let start = text.floor_char_boundary(range.start);
        let end = text.floor_char_boundary(range.end).max(start);
        start..start + text[start..end].trim_end_matches(['\r', '\n']).len()
    }
}
