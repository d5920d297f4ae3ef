//! The working memory of searches and plans. Their loops are lowered code, which calls in here.
//!
//! Every search has a [`search_record`], and that is all a plain breadth-first search needs. One
//! with costs or carried values also has a `frontier`, and so does one over all `ways`.
//! A `plan` searches over whole states, each
//! kept as a `snapshot`.

mod frontier;
mod plan;
pub(crate) mod search_record;
mod snapshot;
mod ways;

pub(crate) use frontier::FrontierOptions;
pub(crate) use snapshot::SnapshotScope;
pub(crate) use ways::{Measure, Task, WaysOptions};

use super::memory::Charge;

#[derive(Default)]
pub(super) struct Queries {
    /// One for each search record that has needed one.
    frontiers: Vec<frontier::Frontier>,
    /// What goes with each frontier in a search over all ways.
    ways: Vec<ways::Ways>,
    /// The first `running` are in use, the innermost last. The others are kept to reuse their
    /// buffers.
    plans: Vec<plan::Plan>,
    running: usize,
    /// The buffer in which a snapshot is built before it is compared.
    scratch: Vec<u8>,
    scratch_charge: Charge,
}
