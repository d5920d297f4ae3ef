//! Asking a reach about its cells.

use crate::ir::{Label, Width, Word};
use crate::lower::Lowerer;
use crate::lower::cells::Known;
use crate::lower::emit::{element, field, half};
use crate::lower::sources::Visit;
use crate::lower::value::{Hint, Val};
use crate::program::Body;
use crate::runtime::query::search_record;

impl<'p> Lowerer<'p> {
    pub(in crate::lower) fn each_reached(&mut self, reach: Word, visit: Visit<'_, 'p>) {
        let queue = self.load(half(reach, search_record::QUEUE));
        self.count_up(0, self.length(reach), |l, index| {
            visit(l, l.cell_at(l.load(element(queue, index, Width::U32)), Known::Walk));
        });
    }

    /// The slot of a cell and what the reach's table says of it, or a jump if it was not reached.
    pub(in crate::lower) fn reached(
        &mut self,
        reach: Word,
        cell: &Val,
        missed: Label,
    ) -> (Word, Word) {
        let slot = match cell.hint {
            Hint::Cell(spot) => spot.slot,
            _ => self.require(cell, Known::Walk, missed),
        };
        let stamp =
            self.load(element(self.load(half(reach, search_record::TABLE)), slot, Width::U32));
        let base = self.load(half(reach, search_record::BASE));
        self.jump_if(self.lt(stamp, base), missed);
        (slot, self.sub(stamp, base))
    }

    pub(in crate::lower) fn reach_distance(
        &mut self,
        reach: Word,
        slot: Word,
        entry: Word,
    ) -> Word {
        let explores = |body: &Body| matches!(body, Body::Search(it) if it.goal.is_none() && self.needs_frontier(it));
        if !self.program.functions.iter().any(|function| explores(&function.body)) {
            return entry;
        }
        let distance = self.variable(entry);
        self.when(self.load(field(reach, search_record::USES_FRONTIER)), |l| {
            let cost =
                l.act([reach, slot], |rt, [walk, slot]| rt.reach_distance(walk, slot).unwrap_or(0));
            l.set(distance, cost);
        });
        distance.into()
    }
}
