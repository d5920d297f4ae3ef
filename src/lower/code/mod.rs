//! Expressions, statements and calls.
//!
//! An expression is lowered in one of three ways, by what is wanted of it:
//!
//! - `value` gives its words;
//! - `branch` takes a condition, and jumps on it without ever making a bool;
//! - `unwrapped` takes an optional, and jumps on `none` without ever making a tag.
//!
//! The other groups also call `statements` and `attempt` for a body, `scoped` and the `bind`
//! methods for locals, `inline` for a call, `fail` and `catching` for failure, the `none` methods
//! of `optionals.rs`, and `store_logged` to write the state.

mod assign;
mod calls;
mod conditions;
mod cutting;
mod entry;
mod expressions;
mod failure;
mod idioms;
mod lifetimes;
mod loans;
mod locals;
mod memos;
mod optionals;
mod places;
mod statements;
mod tiles;
mod together;
mod undo;

pub(super) use calls::Instances;
pub(super) use entry::ENTRY;
pub(super) use loans::Loans;
pub(super) use locals::Locals;
pub(super) use together::Togethers;
