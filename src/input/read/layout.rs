//! Compares the lines of an input with the lines of its declaration.
//!
//! Text may join whole declared lines or split one up, and mean the same. But a line of text that
//! starts or ends in the middle of one declared line and holds part of another has lost or gained
//! a value, and all that follows it would be misread.

use super::scan::{Scanner, count_values};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::counted;
use crate::input::spec::FormSpec;

#[derive(Clone, Debug, Default)]
pub(super) struct Layout {
    /// The declared line that is being read, if one has begun.
    line: Option<DeclaredLine>,
    /// The first declared line that ended within the current line of text.
    joined: Option<Deviation>,
    first_deviation: Option<Deviation>,
    pub deviations: usize,
    /// The length and the kind of the first two declared lines, from which `explain` recognises a
    /// count of cases in front of them.
    pub opening: Vec<(usize, Repeat)>,
}

/// Whether a declared line is one of many that are alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Repeat {
    #[default]
    Once,
    /// An item of a list of lines.
    Line,
    /// A row of a grid.
    Row,
}

#[derive(Clone, Copy, Debug)]
struct DeclaredLine {
    values: usize,
    declared: Span,
    repeat: Repeat,
    packed: bool,
    /// Where a line of text first ended within it.
    split: Option<Deviation>,
}

/// A line of text that ends before its declared line does, or after it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Deviation {
    /// The end of the last value that fitted.
    at: usize,
    /// How many values had been read by then.
    values: usize,
    /// How many the declared line has, where that is known.
    needed: Option<usize>,
    declared: Span,
    repeat: Repeat,
    packed: bool,
}

impl Layout {
    /// Notes that the scanner's next token belongs to the current declared line.
    #[inline]
    pub fn enter(
        &mut self,
        scanner: &Scanner,
        spec: &FormSpec,
        repeat: Repeat,
        values: usize,
    ) -> Result<(), Diagnostic> {
        let Some(line) = &mut self.line else {
            if scanner.breaks > 0 {
                self.joined = None;
            }
            let (declared, packed) = (spec.span, spec.packed);
            self.line = Some(DeclaredLine { values, declared, repeat, packed, split: None });
            return Ok(());
        };
        if scanner.breaks > 0 && line.split.is_none() {
            if let Some(joined) = self.joined {
                return Err(joined.describe(scanner));
            }
            line.split = Some(line.deviation(scanner, None, spec.span));
        }
        line.values += values;
        line.declared = line.declared.to(spec.span);
        Ok(())
    }

    /// Ends the declared line, and gives its deviation if that has not been given before.
    pub fn end_line(&mut self, scanner: &Scanner) -> Result<Option<Deviation>, Diagnostic> {
        let Some(line) = self.line.take() else { return Ok(None) };
        if self.opening.len() < 2 {
            self.opening.push((line.values, line.repeat));
        }
        let needed = Some(line.values);
        let deviation = match (line.split, scanner.breaks) {
            (None, 1..) => return Ok(None),
            (Some(split), 0) => return Err(Deviation { needed, ..split }.describe(scanner)),
            (Some(split), _) => Deviation { needed, ..split },
            (None, 0) => line.deviation(scanner, needed, line.declared),
        };
        self.deviations += 1;
        self.first_deviation.get_or_insert(deviation);
        if line.split.is_none() {
            if self.joined.is_some() {
                return Ok(None);
            }
            self.joined = Some(deviation);
        }
        Ok(Some(deviation))
    }

    pub fn is_mid_line(&self) -> bool {
        self.line.is_some()
    }

    /// The deviation of the only line so far that has one, which may explain a later error.
    pub fn suspect(&self) -> Option<Deviation> {
        match (self.deviations, self.line.and_then(|line| line.split)) {
            (0, split) => split,
            (1, None) => self.first_deviation,
            _ => None,
        }
    }

    /// The current line, as one that ends before it has the `needed` values.
    pub fn short_line(&self, scanner: &Scanner, needed: usize) -> Option<Deviation> {
        let line = self.line?;
        let short = line.split.unwrap_or_else(|| line.deviation(scanner, None, line.declared));
        Some(Deviation { needed: Some(needed), ..short }).filter(|_| self.deviations == 0)
    }
}

impl DeclaredLine {
    fn deviation(&self, scanner: &Scanner, needed: Option<usize>, declared: Span) -> Deviation {
        let Self { values, repeat, packed, .. } = *self;
        Deviation { at: scanner.last_end, values, needed, declared, repeat, packed }
    }
}

impl Deviation {
    pub fn is_repeated(&self) -> bool {
        self.repeat != Repeat::Once
    }

    pub fn describe(&self, scanner: &Scanner) -> Diagnostic {
        let line = scanner.line_at(self.at);
        let extra = count_values(&scanner.text()[self.at.min(line.end)..line.end], self.packed);
        let noun = if self.repeat == Repeat::Row { "row" } else { "line" };
        let unit = if self.packed { "character" } else { "value" };
        let found = counted(self.values + extra, unit);
        let (code, label) = match extra {
            0 => ("line-too-short", format!("this {noun} ends too soon")),
            _ => ("line-too-long", format!("{} too many", counted(extra, unit))),
        };
        let message = match self.needed {
            Some(needed) => format!("this {noun} has {found}, but should have {needed}"),
            None => format!("this {noun} has only {found}"),
        };
        let declared = if extra == 0 && self.repeat != Repeat::Row {
            "this is missing from it"
        } else {
            "declared here"
        };
        Diagnostic::error(code, message)
            .at_input(Span::new(line.start, line.end), label)
            .at(self.declared, declared)
    }
}
