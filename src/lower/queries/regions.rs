//! Regions. One table serves them all: each stamps its cells with a number of its own.

use crate::lower::Lowerer;
use crate::lower::cells::{Known, spotted};
use crate::lower::emit::half;
use crate::lower::lists::{Sequence, Store};
use crate::lower::pass::Pass;
use crate::lower::sources::Visit;
use crate::lower::value::Val;
use crate::program::Regions;
use crate::runtime::places::Edit;
use crate::runtime::query::search_record;
use crate::runtime::schema::LayoutId;

impl<'p> Lowerer<'p> {
    pub(in crate::lower) fn region_list(&mut self, regions: &Regions) -> Val {
        let list = self.new_collection(LayoutId::HANDLES);
        self.each_region(regions, Pass::HEAVY, &mut |l, region| {
            let region = l.stored(region);
            l.edit_one(list, LayoutId::HANDLES, Edit::Append, &region);
        });
        Val::of(list)
    }

    pub(in crate::lower) fn each_region(
        &mut self,
        regions: &Regions,
        pass: Pass<'_>,
        visit: Visit<'_, 'p>,
    ) {
        let (walk, cells) = (self.open_search(), self.shelf(LayoutId::WORDS));
        let count = self.variable(0);
        self.each(&regions.from, pass.with_weight(u32::MAX), &mut |l, start| {
            l.labelled(|l, next| {
                l.scoped(|l| {
                    let slot = l.at(regions.from.span, |l| l.require_or_error(&start, Known::Walk));
                    l.jump_unless(l.lt(l.stamp(walk, slot), walk.base), next);
                    l.fix(regions.start, spotted(start.word(), slot, Known::Walk));
                    if let Some(filter) = &regions.filter {
                        l.branch(filter, false, next);
                    }
                    let stamp = l.add(walk.base, count);
                    l.increase(count, 1);
                    // The next search counts on from here, even if this loop is left early.
                    l.store(half(walk.object, search_record::LENGTH), count);
                    l.set(walk.tail, 0);
                    l.enqueue(walk, slot, stamp);
                    l.each_queued(walk, |l, slot, _| {
                        let from = l.cell_at(slot, Known::Walk);
                        let is_new = |l: &mut Self, to, seen| {
                            l.jump_if(l.eq(l.stamp(walk, to), stamp), seen)
                        };
                        for step in &regions.steps {
                            l.each_target(step, &from, &is_new, &mut |l, to, skip| {
                                l.test_step(step, skip);
                                l.enqueue(walk, to, stamp);
                            });
                        }
                    });
                });
                let region = Sequence { length: walk.tail.into(), store: Store::Queue(walk.queue) };
                let region = l.view(region, cells);
                visit(l, region);
            });
        });
    }
}
