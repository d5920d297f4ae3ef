//! The `input` declaration, which reads, validates and generates.

use super::Lowerer;
use super::value::Val;
use crate::ir::Word;
use crate::program::{Expr, Setup};

impl Lowerer<'_> {
    pub(super) fn input_step(&mut self, _step: &Setup) {}

    /// The rows and columns of the first grid.
    pub(super) fn measure_world(&mut self) -> [Word; 2] {
        [1.into(); 2]
    }

    pub(super) fn end_of_input(&mut self) {}

    pub(super) fn pick(&mut self, _items: &Expr) -> Val {
        Val::default()
    }
}
