//! Carries out the writes to a layer that lowered code has kept: in a shadow copy if it sweeps the
//! world, and otherwise in a list of the layer's own.

use std::sync::Arc;

use super::{AssignmentId, Update, overflow};
use crate::program::LayerId;
use crate::runtime::heap::{EMPTY, Handle, header};
use crate::runtime::schema::{LayoutId, Schema};
use crate::runtime::{Addr, Fallible, Runtime, WORD_SIZE};

/// An item of such a list is a slot, an operand, and the number of an assignment.
pub(crate) const WRITE_WORDS: usize = 3;
const WRITE_SIZE: i64 = WRITE_WORDS as i64 * WORD_SIZE;

impl Runtime {
    /// Copies a layer to its shadow. With `marks`, also marks every slot as not yet written.
    pub fn copy_to_shadow(&mut self, layer: LayerId, marks: bool) {
        let (info, slots) = (self.schema.layers[layer.index()], self.board.slots as usize);
        self.heap.memory.copy(
            self.word(info.base_at),
            self.word(info.shadow_at),
            slots * info.size as usize,
        );
        if marks {
            let marks = self.word(info.shadow_at + WORD_SIZE);
            self.heap.memory.bytes_mut(marks, slots * info.words() as usize).fill(0);
        }
    }

    /// Copies a layer's shadow back to the layer.
    pub fn commit_shadow(&mut self, layer: LayerId) -> Fallible<()> {
        let info = self.schema.layers[layer.index()];
        let (base, shadow, size) =
            (self.word(info.base_at), self.word(info.shadow_at), self.board.slots * info.size);
        if !self.logs_writes() {
            self.heap.memory.copy(shadow, base, size as usize);
            return Ok(());
        }
        self.copy_changes(shadow, base, size as usize)
    }

    /// Leaves an empty list of writes in the word at `holder`. It lasts as long as the run.
    pub fn open_layer_writes(&mut self, holder: Addr, layout: LayoutId) -> Fallible<()> {
        if self.word(holder) == EMPTY {
            self.heap.renew(holder, layout, 0)?;
        }
        self.heap.memory.set_u32(self.word(holder) + header::LENGTH, 0);
        Ok(())
    }

    /// Applies a list of writes to an xor-encoded layer, or reports two that conflict. No other
    /// write may be pending.
    pub fn commit_layer_writes(&mut self, layer: LayerId, list: Handle) -> Fallible<()> {
        let schema = Arc::clone(&self.schema);
        let (first, count) = (self.heap.data(list), self.heap.len(list));
        let places = (0..count).map(|index| first + index * WRITE_SIZE);
        if !self.all_agree(&schema, first, count)? {
            self.begin_together();
            for at in places {
                let [slot, operand, number] = self.heap.memory.array_of(at);
                self.write_later(AssignmentId(number as u32), [slot; 2], &[operand])?;
            }
            return self.finish_writes();
        }
        for at in places {
            let [slot, mut new, number] = self.heap.memory.array_of(at);
            let assignment = &schema[AssignmentId(number as u32)];
            if assignment.update == Update::Add {
                let old = self.xor_encoded_value(layer, slot);
                let too_large = || overflow(old, "+", new).at(assignment.span, "");
                new = old.checked_add(new).ok_or_else(too_large)?;
            }
            self.set_layer_value(layer, slot, &[new])?;
        }
        Ok(())
    }

    /// Whether the writes to each slot all add, or all set one value.
    fn all_agree(&mut self, schema: &Schema, first: Addr, count: i64) -> Fallible<bool> {
        let (memory, last_writes) = (&mut self.heap.memory, &mut self.together.last_writes);
        memory.lengthen(last_writes, self.board.slots as usize, 0)?;
        let write = |index: i64| memory.array_of::<WRITE_WORDS>(first + index * WRITE_SIZE);
        let effect = |[_, operand, number]: [i64; WRITE_WORDS]| {
            let assignment = &schema[AssignmentId(number as u32)];
            (assignment.projections.len(), assignment.update.is_set().then_some(operand))
        };
        let agree = (0..count).all(|index| {
            let earlier = &mut last_writes[write(index)[0] as usize];
            match std::mem::replace(earlier, index as u32 + 1) {
                0 => true,
                other => effect(write(i64::from(other) - 1)) == effect(write(index)),
            }
        });
        (0..count).for_each(|index| last_writes[write(index)[0] as usize] = 0);
        Ok(agree)
    }
}
