//! Where the values of an input come from: its text, random choices, or a recording of either.
//!
//! The lowered set-up of a puzzle asks a [`Source`] for one value after another, describing each
//! with a type from `spec`, so the one declaration reads, validates, generates and shrinks. Start
//! with the trait [`Supply`], which has three implementations:
//!
//! - `read` takes the values from a text.
//! - `draw` makes them up and writes the text. It records its choices on a `tape`, and can
//!   `replay` one.
//! - `transcribe` reads a text onto a tape.
//!
//! Above them, `trial` runs the set-up once, and `validate` does so on a text. `sample` repeats it
//! until it has a valid input, and `shrink` edits the tape of a failing input to make it smaller.
//! `mutate` edits one at random. Those three keep to the `conventions` of the judge. `cases` says
//! what stands round the cases.

mod cases;
mod codebook;
mod conventions;
mod draw;
mod failures;
mod messages;
mod mutate;
pub(crate) mod nets;
mod read;
mod replay;
mod room;
mod sample;
mod shrink;
mod size_constraints;
mod source;
mod spec;
mod tape;
mod transcribe;
mod trial;
mod validate;

use std::sync::Arc;

pub(crate) use self::cases::Cases;
pub(crate) use self::conventions::UNUSUAL;
pub(crate) use self::draw::{Setting, Size};
pub(crate) use self::read::DISTINCT_VALUE_SIZE;
pub(crate) use self::sample::{Sample, Sampler, Undrawn};
pub(crate) use self::shrink::Verdict;
pub(crate) use self::source::{PendingPlacement, Source};
pub(crate) use self::spec::*;
pub(crate) use self::trial::{SetUp, is_refusal};
use crate::diagnostic::{Diagnostic, Span};

/// Gives the values that a declaration asks for, in its order.
pub(crate) trait Supply {
    /// A number that should be within the limits. A run only warns of one that is not.
    fn int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic>;

    /// A number that must be within the limits, since it stands for something, such as a piece.
    fn bounded_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic>;

    /// The symbol of a code.
    fn code(&mut self, spec: &FormSpec, codebook: &Codebook) -> Result<i64, Diagnostic>;

    /// A level, a row and a column. With only two axes, the level is 0. Before there is a world,
    /// each axis is [`ANY_COORDINATE`].
    fn cell(&mut self, spec: &FormSpec, axes: &[Limits]) -> Result<[i64; 3], Diagnostic>;

    fn text(&mut self, spec: &FormSpec, kind: TextKind) -> Result<String, Diagnostic>;

    fn literal(&mut self, spec: &FormSpec) -> Result<(), Diagnostic>;

    /// Starts a list, with its count if the declaration states one.
    fn open_list(&mut self, list: &Arc<ListSpec>, count: Option<i64>) -> Result<(), Diagnostic>;

    /// Ends the item before, if any. Then begins another and gives `true`, or else closes the list.
    fn next_item(&mut self, list: &ListSpec) -> Result<bool, Diagnostic>;

    /// Ends the current line, unless it has ended already.
    fn end_line(&mut self) -> Result<(), Diagnostic>;

    /// A blank line. If one has just ended a list or a grid, that is it.
    fn blank_line(&mut self, declared: Span) -> Result<(), Diagnostic>;

    /// The values from here to `end_distinct` must not be the same as at any earlier time that the
    /// innermost list came to this form. A grid sees to its own cells.
    fn begin_distinct(&mut self, form: FormId);

    fn end_distinct(&mut self, spec: &FormSpec) -> Result<(), Diagnostic>;

    /// The rows and columns of the grid that comes next, for a world `as read`. A draw keeps to
    /// what is `assumed` of them.
    fn grid_size(
        &mut self,
        grid: &GridSpec,
        assumed: &SizeAssumptions,
    ) -> Result<[i64; 2], Diagnostic>;

    /// Gives one face of a grid to `sink`, row by row, and returns the codes of `placing` in it.
    fn grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic>;

    /// Where in the text the last value ends, and where the next starts.
    fn position(&self) -> (usize, usize);
}
