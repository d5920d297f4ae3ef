//! The layers and fences of an endless world in a snapshot: the first slot and the values of each
//! chunk in use, in reading order, and then 0. Equal states give equal bytes, whatever other
//! chunks have been claimed meanwhile.

use super::snapshot::{Purpose, SnapshotScope, Values, put, take};
use crate::runtime::world::Slot;
use crate::runtime::world::endless::{CHUNK_SLOTS, Table};
use crate::runtime::{Fallible, Runtime};

impl Runtime {
    fn tables_in<'s>(&self, scope: &'s SnapshotScope) -> impl Iterator<Item = Table> + use<'s> {
        let fences = scope.fences.then(|| Table::fences(&self.schema));
        scope.layers.iter().map(|layer| Table::from(*layer)).chain(fences)
    }

    pub(super) fn save_chunks(
        &mut self,
        scope: &SnapshotScope,
        purpose: Purpose,
        out: &mut Vec<u8>,
    ) -> Fallible<()> {
        for table in self.tables_in(scope) {
            self.tidy_chunks(table)?;
            for first in self.listed_chunks(table).collect::<Vec<Slot>>() {
                let (at, size) = self.chunk_bytes(table, first);
                let Some(info) = self.wide_layer(table) else {
                    put(out, first);
                    out.extend_from_slice(self.heap.memory.bytes(at, size));
                    continue;
                };
                // A listed chunk may hold nothing but copies of the default, such as emptied lists.
                if !(first..first + CHUNK_SLOTS).all(|slot| self.equals_default(info, slot)) {
                    put(out, first);
                    let (layout, owner) = (info.layout, info.base_at);
                    self.save_values(
                        Values { at, layout, count: CHUNK_SLOTS, owner },
                        purpose,
                        out,
                    )?;
                }
            }
            put(out, 0);
        }
        Ok(())
    }

    pub(super) fn load_chunks(&mut self, scope: &SnapshotScope, bytes: &mut &[u8]) -> Fallible<()> {
        for table in self.tables_in(scope) {
            self.clear_chunks(table);
            while let first @ 1.. = take(bytes) {
                self.note_written(table, first)?;
                let (at, size) = self.chunk_bytes(table, first);
                match self.wide_layer(table) {
                    None => self.load_bytes((at, size), bytes),
                    Some(info) => self.load_values(at, info.layout, CHUNK_SLOTS, bytes),
                }
            }
        }
        Ok(())
    }

    /// The part of [`Self::log_scope`] that covers the chunks. A plan unlists chunks without
    /// logging it, so each is logged here as if it were about to be.
    pub(super) fn log_chunks(&mut self, scope: &SnapshotScope) -> Fallible<()> {
        for table in self.tables_in(scope) {
            for first in self.listed_chunks(table).collect::<Vec<Slot>>() {
                self.log_listing(table, first)?;
                if let Some(info) = self.wide_layer(table) {
                    self.log_values(self.chunk_bytes(table, first).0, info.layout, CHUNK_SLOTS)?;
                }
            }
        }
        Ok(())
    }
}
