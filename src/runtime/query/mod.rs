//! The working memory of searches and plans. Their loops are lowered code, which calls in here.
//!
//! A plain breadth-first search needs only a [`search_record`], which then serves as its `reach`.
//! One with costs or carried values has a `frontier`, and so does one over all `ways`. A `plan`
//! searches over whole states, each kept as a `snapshot`. A loop that looks for a cycle compares
//! its `loop_state`s, with a `history` for `until repeated` and as `laps` for `times`.

mod chunks;
mod frontier;
mod history;
mod laps;
mod loop_state;
mod plan;
mod reach;
pub(crate) mod search_record;
mod slot_map;
mod snapshot;
mod ways;

pub(crate) use frontier::layout;
pub(crate) use laps::LapPolicy;
pub(crate) use loop_state::LoopState;
pub(crate) use plan::{PlanOptions, STAYING};
pub(crate) use slot_map::HASH_MULTIPLIER;
pub(crate) use snapshot::SnapshotScope;
pub(crate) use ways::{Measure, Task, WaysOptions};

use super::heap::Handle;
use super::memory::Charge;

#[derive(Default)]
pub(super) struct Queries {
    /// The search records that have tables, in the order in which they got them.
    table_holders: Vec<Handle>,
    frontiers: frontier::Frontiers,
    /// What goes with each frontier in a search over all ways.
    ways: Vec<ways::Ways>,
    /// The first `running` are in use, the innermost last. The others are kept to reuse their
    /// buffers.
    plans: Vec<plan::Plan>,
    running: usize,
    histories: history::Histories,
    /// One for each `times` loop that is running, the innermost last.
    lap_finders: Vec<laps::LapFinder>,
    /// The buffer in which a snapshot is built before it is compared.
    scratch: Vec<u8>,
    scratch_charge: Charge,
}
