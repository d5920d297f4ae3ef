//! Emits the IR that works on values and on the board. This knows how the runtime lays them out in
//! memory, and never sees an expression or a statement.
//!
//! - [`Val`] is a value as words, with what is known of it.
//! - [`ValueEmitter`] loads, stores and compares values, variables and collections.
//! - [`WorldEmitter`] does the arithmetic of cells, slots and directions.
//! - [`journal`] opens and closes marks, and logs words.
//! - [`Loops`] makes the loops and scopes that release temporaries.
//!
//! Closures name an emitter `e`.

pub(super) mod journal;
mod loops;
mod val;
mod values;
mod world;

use crate::diagnostic::Diagnostic;
use crate::ir::{self, CheckedOp, Word, nth_word};
use crate::runtime::together::overflow;
use crate::runtime::{Runtime, context};
pub(super) use loops::{Loops, TripCount, pool_top, release_to};
pub(super) use val::{CellSlot, Hint, Known, Val, ViewId};
pub(super) use values::{Best, Binding, Growing, Order, ValueEmitter, edit_of};
pub(super) use world::{Origin, Ring, WorldEmitter};

pub(super) type Builder = ir::Builder<Runtime>;

pub(super) fn new_builder(counts_passes: bool) -> Builder {
    let builder = Builder::new(arithmetic_error);
    if counts_passes { builder.counting_passes(context::PASSES) } else { builder }
}

/// Loads one of the further results of the last service, which it left with
/// `Runtime::return_extra`.
pub(super) fn extra_result(ir: &Builder, index: usize) -> Word {
    ir.load(nth_word(context::EXTRA_RESULTS, index))
}

fn arithmetic_error(op: CheckedOp, left: i64, right: i64) -> Diagnostic {
    let sign = match op {
        CheckedOp::Add => "+",
        CheckedOp::Sub => "-",
        CheckedOp::Mul => "*",
        CheckedOp::Div => "/",
        CheckedOp::Rem => "%",
    };
    if right == 0 && matches!(op, CheckedOp::Div | CheckedOp::Rem) {
        return Diagnostic::error("division-by-zero", format!("{left} {sign} 0 divides by zero"));
    }
    overflow(left, sign, right)
}
