//! Where the values of an input come from: its text, or chance, or a recording of either.
//!
//! The lowered set-up of a puzzle asks a [`Source`] for one value after another, so the one
//! declaration reads, validates, generates and shrinks.

mod draw;
mod failures;
mod mistakes;
mod read;
mod sample;
mod shrink;
mod sides;
mod source;
mod spec;
mod tape;
mod transcribe;
mod trial;

use std::sync::Arc;

pub(crate) use self::draw::{Setting, Size};
pub(crate) use self::sample::{Cases, Undrawn, Workshop};
pub(crate) use self::shrink::Verdict;
pub(crate) use self::source::{PendingPlacement, Source};
pub(crate) use self::spec::*;
pub(crate) use self::trial::{SetUp, is_refusal};
use crate::diagnostic::Diagnostic;

/// Gives the values that a declaration asks for, in its order.
pub(crate) trait Supply {
    /// A number whose limits are the judge's, which a run may pass.
    fn int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic>;

    /// A number that means nothing beyond its limits.
    fn bounded_int(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic>;

    /// The symbol of a code.
    fn code(&mut self, spec: &FormSpec, codebook: &Codebook) -> Result<i64, Diagnostic>;

    /// A level, a row and a column. With only two axes, the level is 0.
    fn cell(&mut self, spec: &FormSpec, axes: &[Limits]) -> Result<[i64; 3], Diagnostic>;

    fn text(&mut self, spec: &FormSpec, kind: TextKind) -> Result<String, Diagnostic>;

    fn literal(&mut self, spec: &FormSpec) -> Result<(), Diagnostic>;

    fn open_list(&mut self, list: &Arc<ListSpec>, count: Option<i64>) -> Result<(), Diagnostic>;

    /// Ends the item before, if any, and begins another or else closes the list.
    fn next_item(&mut self, list: &ListSpec) -> Result<bool, Diagnostic>;

    /// Does nothing if the line has already ended.
    fn end_line(&mut self) -> Result<(), Diagnostic>;

    /// The rows and columns of the grid that comes next, in a world that is sized by it.
    /// A draw keeps to what is `assumed` of them.
    fn grid_size(
        &mut self,
        grid: &GridSpec,
        assumed: &[SizeConstraint],
    ) -> Result<[i64; 2], Diagnostic>;

    /// One face of a grid, row by row.
    fn grid(
        &mut self,
        grid: &GridSpec,
        face: &GridFace,
        sink: RowSink<'_>,
    ) -> Result<Vec<Placed>, Diagnostic>;

    /// Where in the text the last value ends, and where the next starts.
    fn position(&self) -> (usize, usize);
}
