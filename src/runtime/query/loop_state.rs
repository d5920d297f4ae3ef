//! The state of a loop that looks for a cycle, as bytes that are equal when the states are alike.

use super::snapshot::{Purpose, SnapshotScope, put};
use crate::diagnostic::Span;
use crate::program::KindId;
use crate::runtime::observer::{Cycle, Signal};
use crate::runtime::pieces::record;
use crate::runtime::schema::{Lookup, Static};
use crate::runtime::{Fallible, Runtime};

/// What a loop compares. No packed state starts with another, since every list in one comes with
/// its length or its end.
pub(crate) struct LoopState {
    pub scope: SnapshotScope,
    /// Where lowered code has just put the locals that the loop writes, or the keys of its `alike`.
    /// These words own no collections.
    pub values: Static,
    pub has_keys: bool,
    /// The loop, if a trace is to tell of its cycle.
    pub traced: Option<Span>,
}

impl Runtime {
    /// Packs the state into the shared buffer, which the caller must put back.
    #[inline]
    pub(super) fn pack_loop_state(&mut self, state: &LoopState) -> Fallible<Vec<u8>> {
        let mut bytes = std::mem::take(&mut self.queries.scratch);
        bytes.clear();
        self.save_value(state.values.at, state.values.layout, &mut bytes)?;
        self.snapshot(&state.scope, Purpose::Comparing, &mut bytes)?;
        state.scope.kinds.iter().for_each(|kind| self.save_arrivals(*kind, &mut bytes));
        self.heap.memory.raise_charge(&mut self.queries.scratch_charge, bytes.len())?;
        Ok(bytes)
    }

    /// Appends the order in which the pieces of a kind stand on each cell, if a rule can see it.
    #[inline]
    fn save_arrivals(&self, kind: KindId, out: &mut Vec<u8>) {
        let info = &self.schema.kinds[kind.index()];
        match info.lookup {
            _ if !info.shows_arrivals => {}
            Lookup::Linked => {
                self.on_board(kind).for_each(|it| put(out, self.word(it + record::NEXT_ON_CELL)))
            }
            _ => {
                let mut covered = Vec::new();
                for piece in self.on_board(kind) {
                    let arrival = self.word(piece + record::TIMESTAMP);
                    self.each_cell(piece, |cell| covered.push((cell, arrival, piece)));
                }
                covered.sort_unstable();
                covered.into_iter().for_each(|(.., piece)| put(out, piece));
            }
        }
    }

    /// Tells a trace that the states after these passes are alike, and how many laps are skipped.
    pub(super) fn report_cycle(
        &mut self,
        state: &LoopState,
        passes: [i64; 2],
        skipped_laps: i64,
    ) -> Fallible<()> {
        let Some(span) = state.traced else { return Ok(()) };
        self.notify(Signal::Cycle(Cycle { span, passes, skipped_laps, by_keys: state.has_keys }))
    }

    /// Whether some loop is waiting for its state to come round.
    pub fn awaits_cycle(&self) -> bool {
        self.queries.histories.is_recording()
            || self.queries.lap_finders.iter().any(|finder| !finder.has_skipped())
    }
}
