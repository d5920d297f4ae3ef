//! Regions. One table serves them all: each stamps its cells with a number of its own.

use super::tables::SearchTables;
use crate::ir::{Structured, field_u32};
use crate::lower::Lowerer;
use crate::lower::emit::{Known, Val};
use crate::lower::iteration::{Pass, Sequence, Storage, Visit};
use crate::program::Regions;
use crate::runtime::places::Edit;
use crate::runtime::query::search_record;
use crate::runtime::schema::LayoutId;

impl<'p> Lowerer<'p> {
    pub fn region_list(&mut self, regions: &Regions) -> Val {
        let list = self.values.new_collection(LayoutId::HANDLES);
        self.each_region(regions, Pass::HEAVY, &mut |l, region| {
            let region = l.materialize(region);
            l.values.edit_one(list, LayoutId::HANDLES, Edit::Append, &region);
        });
        Val::of(list)
    }

    /// Gives each region as a view of the queue.
    pub fn each_region(&mut self, regions: &Regions, pass: Pass<'_>, visit: Visit<'_, 'p>) {
        let (tables, cells) =
            (SearchTables::open(self.ir, self.program), self.view_buffer(LayoutId::WORDS));
        let count = self.ir.variable(0);
        self.each(&regions.from, pass.with_weight(u32::MAX), &mut |l, start| {
            l.block(|l, next| {
                l.scoped(|l| {
                    let slot =
                        l.at(regions.from.span, |l| l.world.slot_or_error(&start, Known::Walkable));
                    l.ir.jump_unless(tables.is_unreached(l.ir, slot), next);
                    l.bind_fixed(regions.start, Val::cell(start.word(), slot, Known::Walkable));
                    if let Some(filter) = &regions.filter {
                        l.branch(filter, false, next);
                    }
                    let stamp = l.ir.add(tables.base, count);
                    l.ir.increase(count, 1);
                    // The next search takes its base from the length, even if this loop is left
                    // early.
                    l.ir.store(field_u32(tables.object, search_record::LENGTH), count);
                    l.ir.set(tables.tail, 0);
                    tables.enqueue(l.ir, slot, stamp);
                    l.each_queued(tables, |l, slot, _| {
                        let from = l.world.cell_at(slot, Known::Walkable);
                        let is_new = |l: &mut Self, to, seen| {
                            l.ir.jump_if(l.ir.eq(tables.stamp(l.ir, to), stamp), seen)
                        };
                        for step in &regions.steps {
                            l.each_target(step, &from, &is_new, &mut |l, to, skip| {
                                l.test_step(step, skip);
                                l.note_fired(step.span);
                                tables.enqueue(l.ir, to, stamp);
                            });
                        }
                    });
                });
                let region = Sequence {
                    length: tables.tail.into(),
                    store: Storage::Queue(tables.queue(l.ir)),
                };
                let region = l.view(region, cells);
                visit(l, region);
            });
        });
    }
}
