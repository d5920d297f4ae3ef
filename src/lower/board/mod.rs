//! The board: making the world, reading layers, and placing and moving pieces.
//!
//! Each construct has one method, which `code` calls. `input` also calls `place` and
//! `check_blocked`, and `iteration` calls on `lookups` and `forms`.

mod deferred_moves;
mod fast_moves;
mod forms;
mod layers;
mod lookups;
mod moves;
mod pieces;
mod rigid_moves;
mod world;

pub(super) use moves::{Guard, Motion};
