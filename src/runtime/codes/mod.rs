//! The code that each of a layer's `values` and each of the `pieces` has on a printed board. `board`
//! and `trace --board` both write from these.

mod board;
mod pieces;
mod values;

pub(crate) use pieces::{CodesRead, PieceCodes};
pub(crate) use values::ValueCodes;
