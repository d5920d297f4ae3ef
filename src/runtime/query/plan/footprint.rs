//! The cells of large layers that differ from what they held when a plan started. A snapshot holds
//! those in place of the layers, so it costs nothing for the cells that its way has not changed.

use super::Plan;
use crate::program::LayerId;
use crate::runtime::query::snapshot::{SnapshotScope, put, take};
use crate::runtime::schema::LayerInfo;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// A layer of no more bytes than this is quicker to copy whole.
const SMALL_LAYER: i64 = if cfg!(test) { 0 } else { 8192 };
/// In a snapshot, a cell's address and its size share a word.
const SIZE_BITS: u32 = 8;

#[derive(Default)]
pub(super) struct Footprint {
    layers: Vec<LayerId>,
    /// The cells of the last snapshot that was made or restored, and then an entry for each write.
    cells: Vec<Written>,
}

#[derive(Clone, Copy)]
struct Written {
    at: Addr,
    size: i64,
    /// What was stored there. In a cell's first entry, that is what the plan started with.
    before: i64,
}

impl Runtime {
    /// Whether the running plans keep a footprint of a layer. Lowered code tests this too.
    #[inline]
    pub(in crate::runtime::query) fn is_tracked(&self, layer: LayerInfo) -> bool {
        layer.trackers_at.is_some_and(|at| self.word(at) != 0)
    }

    /// Chooses the layers of the innermost plan's footprint. One that an outer plan tracks is
    /// among them, since that plan's code, which includes this one's, writes few of its cells.
    pub(super) fn open_footprint(&mut self, scope: &SnapshotScope) {
        for &layer in &scope.layers {
            let info = self.schema.layers[layer.index()];
            let is_large = self.board.slots * info.size > SMALL_LAYER;
            if is_large && scope.trackable.contains(&layer) || self.is_tracked(info) {
                self.plan().footprint.layers.push(layer);
                self.count_tracker(layer, 1);
            }
        }
    }

    /// The state that the plan started in must have been restored.
    pub(super) fn close_footprint(&mut self) {
        while let Some(layer) = self.plan().footprint.layers.pop() {
            self.count_tracker(layer, -1);
        }
    }

    fn count_tracker(&mut self, layer: LayerId, change: i64) {
        let at = self.schema.layers[layer.index()].trackers_at.expect("the layer is trackable");
        self.set_word(at, self.word(at) + change);
    }

    /// Comes before a write to a layer that is tracked. Outer plans need not know of it, since the
    /// innermost one takes it back.
    pub fn add_to_footprint(&mut self, layer: LayerId, slot: Slot) -> Fallible<()> {
        let LayerInfo { base_at, size, .. } = self.schema.layers[layer.index()];
        let at = self.word(base_at) + slot * size;
        let cell = Written { at, size, before: self.raw(at, size) };
        let (Plan { footprint, .. }, heap) = self.plan_and_heap();
        if footprint.layers.contains(&layer) {
            heap.memory.push(&mut footprint.cells, cell)?;
        }
        Ok(())
    }

    /// Ends a snapshot of the innermost plan.
    #[inline]
    pub(super) fn save_footprint(&mut self, out: &mut Vec<u8>) {
        if self.plan().footprint.cells.is_empty() {
            return;
        }
        let mut cells = std::mem::take(&mut self.plan().footprint.cells);
        cells.sort_by_key(|cell| cell.at);
        cells.dedup_by_key(|cell| cell.at);
        cells.retain(|cell| self.raw(cell.at, cell.size) != cell.before);
        for &Written { at, size, .. } in &cells {
            put(out, at << SIZE_BITS | size);
            put(out, self.raw(at, size));
        }
        self.plan().footprint.cells = cells;
    }

    #[inline]
    pub(super) fn restore_footprint(&mut self, mut bytes: &[u8]) {
        while let Some(Written { at, size, before }) = self.plan().footprint.cells.pop() {
            self.put_back(at, size, before);
        }
        while let place @ 1.. = take(&mut bytes) {
            let (at, size) = (place >> SIZE_BITS, place % (1 << SIZE_BITS));
            let cell = Written { at, size, before: self.raw(at, size) };
            // There is room, since the list held these cells when the snapshot was made.
            self.plan().footprint.cells.push(cell);
            self.put_back(at, size, take(&mut bytes));
        }
    }

    #[inline]
    fn put_back(&mut self, at: Addr, size: i64, value: i64) {
        match size {
            1 => self.heap.memory.set_byte(at, value),
            _ => self.heap.memory.set_word(at, value),
        }
    }
}
