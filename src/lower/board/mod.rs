//! The board: making the world, reading layers, and placing and moving pieces.
//!
//! Each construct has one method, which `code` calls. `input` also calls `place` and
//! `check_blocked`, and `iteration` calls `first_piece_on`.

mod fast_moves;
mod layers;
mod moves;
mod pieces;
mod world;

pub(super) use moves::Motion;
