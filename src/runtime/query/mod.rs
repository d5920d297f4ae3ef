//! The working memory of searches and plans.

mod frontier;
mod plan;
pub(crate) mod search_record;
mod snapshot;

pub(crate) use frontier::FrontierOptions;
pub(crate) use snapshot::SnapshotScope;

use super::memory::Charge;

#[derive(Default)]
pub(super) struct Queries {
    /// One for each walk that has needed one.
    frontiers: Vec<frontier::Frontier>,
    /// The first `running` are in use, the innermost last. The others are kept for their vectors.
    plans: Vec<plan::Plan>,
    running: usize,
    /// A snapshot on its way to being compared.
    scratch: Vec<u8>,
    scratch_charge: Charge,
}
