//! Decides how tiles, values and pieces look in a trace: as the file's `legend` says, and otherwise
//! as their `names`, their codes and their part in the rules suggest.

mod layers;
mod names;
mod pieces;

pub(super) use layers::{ground, of_tiles, of_values};
pub(super) use pieces::{of_kind, of_piece};
