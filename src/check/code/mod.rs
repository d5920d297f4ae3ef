//! Types statements and expressions, which call each other as the syntax nests.
//!
//! `expressions` and `statements` send each node to the file for its kind, so start there. Typing
//! is bidirectional: a hint goes down, a typed expression comes back, and `conversions` makes it
//! the type that was needed.

mod actions;
mod aggregates;
mod annotations;
mod arguments;
mod assignments;
mod assumptions;
mod branches;
mod builtins;
mod calls;
mod collections;
mod constants;
mod conversions;
mod endless;
mod expressions;
mod indexing;
mod locals;
mod members;
mod names;
mod open_types;
mod operators;
mod overloads;
mod patterns;
mod repeats;
mod statements;
mod supplies;
