//! Asks a reach about its cells.

use crate::ir::{Label, Structured, Width, Word, element, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Hint, Known, Loops, Val};
use crate::lower::iteration::Visit;
use crate::program::Body;
use crate::runtime::query::search_record;

impl<'p> Lowerer<'p> {
    pub fn each_reached(&mut self, reach: Word, visit: Visit<'_, 'p>) {
        self.count_up(0, self.values.length(reach), |l, index| {
            // A search in the pass may make the reach compact, which moves its queue.
            let queue = l.ir.load(field_u32(reach, search_record::QUEUE));
            let slot = l.ir.load(element(queue, index, Width::U32));
            visit(l, l.world.cell_at(slot, Known::Walkable));
        });
    }

    /// The slot of a cell and its entry in the reach's table, or a jump if it was not reached.
    pub fn reached(&mut self, reach: Word, cell: &Val, missed: Label) -> (Word, Word) {
        let slot = match cell.hint {
            Hint::Cell(hint) => hint.slot,
            _ => self.world.slot_to_read(cell, Known::Walkable, missed),
        };
        let ir = self.ir;
        let table = ir.load(field_u32(reach, search_record::TABLE));
        // A compact reach has no table. A load from address 0 on is harmless, and saves a jump.
        let stamp = ir.variable(ir.load(element(table, slot, Width::U32)));
        self.unless(table, |_| {
            let found = ir.call_infallible("reach_stamp", [reach, slot], |rt, [record, slot]| {
                rt.reach_stamp(record, slot)
            });
            ir.set(stamp, found);
        });
        let base = self.ir.load(field_u32(reach, search_record::BASE));
        self.ir.jump_if(self.ir.lt(stamp, base), missed);
        (slot, self.ir.sub(stamp, base))
    }

    /// The distance of a slot with this entry. The entry is the distance, unless a frontier made
    /// the reach, which need be tested only in a program that has such a search.
    pub fn reach_distance(&mut self, reach: Word, entry: Word) -> Word {
        let explores = |body: &Body| matches!(body, Body::Search(it) if it.goal.is_none() && self.needs_frontier(it));
        if !self.program.functions.iter().any(|function| explores(&function.body)) {
            return entry;
        }
        let distance = self.ir.variable(entry);
        let arrivals = self.ir.load(field_u32(reach, search_record::ARRIVALS));
        self.when(arrivals, |l| {
            l.ir.set(distance, l.ir.load(l.values.item_address(l.values.data(arrivals), entry, 2)));
        });
        distance.into()
    }
}
