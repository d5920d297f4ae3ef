//! The tables of a breadth-first search, as `runtime::query::search_record` lays them out.
//!
//! A table is reused and never cleared. Each search *stamps* a slot with its own base plus the
//! slot's distance, so a stamp below the base is left from an earlier search and means "not
//! reached".

use crate::ir::{Label, Reg, Width, Word, element, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Builder, Loops, TripCount};
use crate::program::Program;
use crate::runtime::query::search_record;

#[derive(Clone, Copy)]
pub(super) struct SearchTables {
    /// The handle, which is also that of the reach.
    pub object: Word,
    /// The addresses of the table and of the queue, unless they move as an endless world grows.
    fixed: Option<[Word; 2]>,
    pub base: Word,
    /// How many slots are in the queue.
    pub tail: Reg,
}

impl SearchTables {
    /// The tables of a search that has reached nothing.
    pub fn open(ir: &Builder, program: &Program) -> Self {
        let object = ir.call_allocating("open_search", [], |rt, []| rt.open_search());
        let [table, queue, base] =
            [search_record::TABLE, search_record::QUEUE, search_record::BASE]
                .map(|word| ir.load(field_u32(object, word)));
        let fixed = (!program.is_endless()).then_some([table, queue]);
        Self { object, fixed, base, tail: ir.variable(0) }
    }

    /// The address of a stamp for each slot.
    fn table(self, ir: &Builder) -> Word {
        self.fixed.map_or_else(|| ir.load(field_u32(self.object, search_record::TABLE)), |it| it[0])
    }

    /// The address of the slots that have been reached, in order.
    pub fn queue(self, ir: &Builder) -> Word {
        self.fixed.map_or_else(|| ir.load(field_u32(self.object, search_record::QUEUE)), |it| it[1])
    }

    pub fn stamp(self, ir: &Builder, slot: Word) -> Word {
        ir.load(element(self.table(ir), slot, Width::U32))
    }

    pub fn is_unreached(self, ir: &Builder, slot: Word) -> Word {
        ir.lt(self.stamp(ir, slot), self.base)
    }

    pub fn enqueue(self, ir: &Builder, slot: Word, stamp: Word) {
        ir.store(element(self.table(ir), slot, Width::U32), stamp);
        ir.store(element(self.queue(ir), self.tail, Width::U32), slot);
        ir.increase(self.tail, 1);
    }
}

impl Lowerer<'_> {
    /// Goes through the slots of the queue as it grows. A jump to the label ends that.
    pub(super) fn each_queued(
        &mut self,
        tables: SearchTables,
        visit: impl FnOnce(&mut Self, Word, Label),
    ) {
        let head = self.ir.variable(0);
        self.in_loop(&[], |l| {
            l.emit_loop(TripCount::Bounded, |l, done| {
                l.ir.jump_unless(l.ir.lt(head, tables.tail), done);
                let slot = l.ir.load(element(tables.queue(l.ir), head, Width::U32));
                l.ir.increase(head, 1);
                visit(l, slot, done);
            })
        });
    }
}
