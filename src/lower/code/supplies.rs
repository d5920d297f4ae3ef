//! `take from`, which removes the first item of a list where it lies, and gives it.

use super::places::Target;
use crate::ir::{Structured, Word};
use crate::lower::Lowerer;
use crate::lower::emit::Val;
use crate::program::{Place, Resource};
use crate::runtime::heap::EMPTY;
use crate::runtime::pieces::Obstacle;

impl Lowerer<'_> {
    pub(super) fn take_from(&mut self, place: &Place) -> Val {
        let target = self.at(place.span, |l| l.target(place));
        let list = self.list_at(&target);
        self.unless(self.values.length(list), |l| {
            l.ir.call_infallible("obstruct", [], |rt, []| rt.obstruct(Obstacle::EmptyList));
            let cause = l.obstacle_cause("nothing can be taken");
            l.fail(cause);
        });

        let ty = target.ty.item_type();
        let first = self.values.item(self.values.data(list), 0.into(), ty);
        let first = self.values.retain(ty, first);
        if let Resource::Layer(layer) = target.resource {
            self.world.note_written(layer, target.holder);
        }
        let (at, logged) = self.resolve(&target);
        self.ir.call_runtime("drop_first", [self.ir.address_of(at)], move |rt, [at]| {
            rt.drop_first(at, logged)
        });
        first
    }

    /// Reads the list at a target without writing anything. A missing entry of a map is empty.
    fn list_at(&mut self, target: &Target) -> Word {
        let (root, _) = self.root_address(target);
        if target.projections.is_empty() {
            return self.ir.load(root);
        }
        let projections = target.projections.clone();
        let args = [&[self.ir.address_of(root)], &target.keys.words[..]].concat();
        self.ir.call_variadic("place_for_reading", &args, move |rt, words| {
            let at = rt.place_for_reading(words[0], &projections, &words[1..])?;
            Ok(at.map_or(EMPTY, |at| rt.word(at)))
        })
    }
}
