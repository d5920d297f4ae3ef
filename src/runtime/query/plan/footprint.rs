//! The cells of large layers that a plan has written. A snapshot holds those in place of the layers,
//! so it costs nothing for the cells that no step comes to.
//!
//! Each value is held xor what its cell started with, and zeros at the end are left out. So a state
//! has the same snapshot however many cells are added to the footprint later.

use foldhash::HashSet;

use crate::program::LayerId;
use crate::runtime::query::snapshot::{SnapshotScope, put, take};
use crate::runtime::schema::LayerInfo;
use crate::runtime::world::Slot;
use crate::runtime::{Addr, Fallible, Runtime};

/// A layer of no more bytes than this is quicker to copy whole.
const SMALL_LAYER: i64 = if cfg!(test) { 0 } else { 8192 };

#[derive(Default)]
pub(super) struct Footprint {
    layers: Vec<LayerId>,
    /// In the order in which they were first written.
    cells: Vec<Written>,
    places: HashSet<Addr>,
}

#[derive(Clone, Copy)]
struct Written {
    at: Addr,
    size: i64,
    /// What was stored there when the plan started.
    start: i64,
}

impl Runtime {
    /// Whether the running plans keep a footprint of a layer. Lowered code tests this too.
    #[inline]
    pub(in crate::runtime::query) fn is_tracked(&self, layer: LayerInfo) -> bool {
        layer.trackers_at.is_some_and(|at| self.word(at) != 0)
    }

    /// Chooses the layers of the innermost plan's footprint. One that an outer plan tracks is
    /// among them, since that plan's code, which includes this one's, writes it cell by cell.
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

    pub(super) fn close_footprint(&mut self) {
        let Footprint { cells, places, .. } = &mut self.plan().footprint;
        cells.drain(..).for_each(|cell| _ = places.remove(&cell.at));
        while let Some(layer) = self.plan().footprint.layers.pop() {
            self.count_tracker(layer, -1);
        }
    }

    fn count_tracker(&mut self, layer: LayerId, change: i64) {
        let at = self.schema.layers[layer.index()].trackers_at.expect("the layer is trackable");
        self.set_word(at, self.word(at) + change);
    }

    /// Comes before a write to a layer that is tracked.
    pub fn add_to_footprints(&mut self, layer: LayerId, slot: Slot) -> Fallible<()> {
        let LayerInfo { base_at, size, .. } = self.schema.layers[layer.index()];
        let at = self.word(base_at) + slot * size;
        let (cell, memory) =
            (Written { at, size, start: self.raw(at, size) }, &mut self.heap.memory);
        for plan in &mut self.queries.plans[..self.queries.running] {
            let Footprint { layers, cells, places } = &mut plan.footprint;
            if layers.contains(&layer) && !places.contains(&at) {
                memory.charge_table::<Addr>(places.len(), places.capacity())?;
                places.insert(at);
                memory.push(cells, cell)?;
            }
        }
        Ok(())
    }

    /// Ends a snapshot of the innermost plan.
    #[inline]
    pub(super) fn save_footprint(&self, out: &mut Vec<u8>) {
        let mut end = out.len();
        for cell in &self.queries.plans[self.queries.running - 1].footprint.cells {
            let change = self.raw(cell.at, cell.size) ^ cell.start;
            put(out, change);
            if change != 0 {
                end = out.len();
            }
        }
        out.truncate(end);
    }

    #[inline]
    pub(super) fn restore_footprint(&mut self, mut bytes: &[u8]) {
        let (plan, heap) = self.plan_and_heap();
        for &Written { at, size, start } in &plan.footprint.cells {
            match (size, start ^ take(&mut bytes)) {
                (1, value) => heap.memory.set_byte(at, value),
                (_, value) => heap.memory.set_word(at, value),
            }
        }
    }
}
