//! An offline judge: it makes a puzzle's test set, and marks solutions on it.
//!
//! Start with `test_set`, which follows the `tests` declaration or else a default plan. Its inputs are
//! the user's own files, and those that `draws` chooses, in `batches`. `marking` then gives a solution its
//! scorecard, and `sources` finds the solutions in a folder.

mod batches;
mod draws;
mod marking;
mod names;
mod sources;
mod test_set;

pub(crate) use marking::{Judge, Scorecard};
pub(crate) use names::{free_name, portable_name, short_name};
pub(crate) use sources::{Sources, find_sources, has_helper};
pub(crate) use test_set::{Group, OwnTest, SAMPLES, Setter, TestSet, Unmade};
