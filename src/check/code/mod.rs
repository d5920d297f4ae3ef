//! Types statements and expressions.

mod aggregates;
mod assignments;
mod branches;
mod calls;
pub(super) mod collections;
mod constants;
pub(super) mod conversions;
mod expressions;
pub(super) mod members;
mod names;
mod operators;
mod overloads;
mod statements;
