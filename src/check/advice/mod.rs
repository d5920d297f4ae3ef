//! Writes the messages for the commonest mistakes, with a guess at what was meant.

mod foreign_names;
mod members;
mod names;
mod values;

pub(super) use self::names::Expected;
use crate::check::state::{Inputs, Names, Scope, Sources};
use crate::program::Program;

/// A read-only view of what the checker knows. It builds diagnostics, and the checker reports them.
pub(super) struct Advisor<'c> {
    pub program: &'c Program,
    pub names: &'c Names<'c>,
    pub sources: &'c Sources<'c>,
    pub inputs: &'c Inputs<'c>,
    pub scope: &'c Scope<'c>,
}
