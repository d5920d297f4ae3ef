//! Spells out the ranges of a grid's `placing` as single codes, once their ends are known.

use std::borrow::Cow;

use super::grids::GridSchema;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::{CodeChoice, PlacingSpec};
use crate::limits::MAX_PLACING_CODES;
use crate::program::Code;
use crate::runtime::Fallible;

#[derive(Clone)]
pub(crate) struct RangeSchema {
    /// Its index among the entries of `placing`.
    pub entry: usize,
    pub is_of_characters: bool,
    /// The name of the one piece that it places, if it has one.
    pub name: Option<String>,
    /// The name of the kind, if each code is the number of exactly one piece.
    pub numbered_kind: Option<String>,
    pub span: Span,
}

impl GridSchema {
    /// The grid with every code of its ranges, given the two ends of each.
    pub fn with_ranges(&self, ends: &[i64]) -> Fallible<Cow<'_, Self>> {
        if self.ranges.is_empty() {
            return Ok(Cow::Borrowed(self));
        }
        let mut placings = Vec::new();
        for (range, &[low, high]) in self.ranges.iter().zip(ends.as_chunks().0) {
            range.check([low, high], self.grid.spec.packed)?;
            placings.extend((low..=high).filter_map(|value| range.placing(value)));
        }
        let schema = self.clone();
        Ok(Cow::Owned(Self { grid: schema.grid.with_placings(placings), ..schema }))
    }
}

impl RangeSchema {
    fn check(&self, [low, high]: [i64; 2], is_packed: bool) -> Fallible<()> {
        let problem = if high.saturating_sub(low) >= MAX_PLACING_CODES {
            format!("a range of `placing` has at most {MAX_PLACING_CODES} codes")
        } else if is_packed && !self.is_of_characters && low <= high && (low < 0 || high > 9) {
            "a number in a packed grid is one digit".into()
        } else {
            return Ok(());
        };
        let message = format!("the codes {low} to {high} cannot be read: {problem}");
        Err(Diagnostic::error("bad-range", message).at(self.span, ""))
    }

    fn placing(&self, value: i64) -> Option<PlacingSpec> {
        let code = match self.is_of_characters {
            true => Code::Text(char::from_u32(value as u32)?.into()),
            false => Code::Int(value),
        };
        let numbered = self.numbered_kind.as_ref().map(|kind| format!("{kind} {value}"));
        let choice = CodeChoice { entry: self.entry, value };
        Some(PlacingSpec { code, choice, name: self.name.clone().or(numbered), span: self.span })
    }
}
