//! `used`: the cells on which a layer does not hold its default.

use super::heap::Handle;
use super::schema::{LayerInfo, LayoutId};
use super::world::Slot;
use super::{Fallible, Runtime};
use crate::program::{LayerId, finds_the_default};

impl Runtime {
    /// The cells in use of an endless world, in reading order.
    pub fn used(&mut self, layer: LayerId) -> Fallible<Handle> {
        self.tidy_chunks(layer.into())?;
        let cells: Vec<i64> = self.used_slots(layer).map(|slot| self.cell_of(slot)).collect();
        self.heap.list_of(LayoutId::WORDS, &cells)
    }

    /// It is an error if `find` seeks the default in an endless world. `sought` is a list.
    pub fn refuse_default(&self, layer: LayerId, sought: Handle) -> Fallible<()> {
        // Slot 0 of an endless world holds the default.
        if self.holds_any(layer, 0, sought) {
            return Err(finds_the_default(&self.schema.program[layer]));
        }
        Ok(())
    }

    #[inline]
    pub(super) fn holds_default(&self, layer: LayerId, slot: Slot) -> bool {
        let info = &self.schema.layers[layer.index()];
        match info.xor_encoded {
            true => self.raw(self.word(info.base_at) + slot * info.size, info.size) == 0,
            false => self.equals_default(*info, slot),
        }
    }

    /// The same for a layer that is not xor-encoded.
    pub(super) fn equals_default(&self, info: LayerInfo, slot: Slot) -> bool {
        let (at, width) = (self.word(info.base_at) + slot * info.size, info.size as usize / 8);
        self.heap.compare_at(info.layout, width, at, info.default_at).is_eq()
    }
}
