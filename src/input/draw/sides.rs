//! Chooses the rows and the columns of a world `as read`. The linear assumptions give each side its
//! limits, and a choice within those then moves to a size that passes the other assumptions too.

use super::CaseGenerator;
use crate::diagnostic::Diagnostic;
use crate::input::messages::bad_setting;
use crate::input::size_constraints::narrowed;
use crate::input::spec::{FormSpec, GridSpec, Limits, Role, SizeAssumptions, WORLD_SIDES};
use crate::input::transcribe::OPEN_SIZE;

/// The sides of a grid whose size nothing limits. A smaller one would be all border.
const USUAL_EXTENT: Limits = Limits::new(3, 100);
/// How far above its lower limit a side is looked for.
const WIDEST_SEARCH: i64 = 5_000;
/// How many sizes are tested for one choice. If none passes, the assumptions refuse the draw.
const MOST_TESTED: usize = 1_000_000;

impl CaseGenerator {
    pub(super) fn choose_sides(
        &mut self,
        grid: &GridSpec,
        assumed: &SizeAssumptions,
    ) -> Result<[i64; 2], Diagnostic> {
        let specs = WORLD_SIDES.map(|name| FormSpec {
            name: name.into(),
            role: Role::Extent,
            ..grid.spec.clone()
        });
        if grid.net_blank.is_some() {
            return self.choose_net(grid, &specs, &assumed.linear);
        }
        // The rows leave room for the columns that a setting asks for.
        let possible = narrowed(&assumed.linear, [OPEN_SIZE; 2])[1];
        let wanted = self.setting(&specs[1]);
        if let Some(wanted) = wanted.filter(|wanted| wanted.overlap(possible).is_empty()) {
            return Err(bad_setting(&specs[1], wanted, possible));
        }
        let mut known = [Limits::ANY, wanted.unwrap_or(Limits::ANY)];
        let rows = self.choose_side(&specs[0], 0, assumed, known)?;
        known = [Limits::new(rows, rows), Limits::ANY];
        Ok([rows, self.choose_side(&specs[1], 1, assumed, known)?])
    }

    /// Chooses the rows or the columns, given what is `known` of both.
    fn choose_side(
        &mut self,
        spec: &FormSpec,
        axis: usize,
        assumed: &SizeAssumptions,
        known: [Limits; 2],
    ) -> Result<i64, Diagnostic> {
        let stated = narrowed(&assumed.linear, known)[axis];
        let mut sides = narrowed(&assumed.linear, known.map(|side| side.overlap(OPEN_SIZE)));
        let limits = sides[axis];
        let low =
            if stated.low == i64::MIN { limits.nearest(USUAL_EXTENT.low) } else { limits.low };
        let high = if limits.high == i64::MAX { USUAL_EXTENT.high.max(low) } else { limits.high };
        let wanted = self.choose(spec, Role::Extent, limits, Limits::new(low, high))?;
        sides[axis] = limits.overlap(self.setting(spec).unwrap_or(Limits::ANY));
        let side = feasible_side(assumed, axis, sides, wanted).unwrap_or(wanted);
        self.tape.amend_number(side);
        Ok(side)
    }
}

/// The greatest length of one side, up to `wanted`, with which some size passes every test; or else
/// the least above it.
fn feasible_side(
    assumed: &SizeAssumptions,
    axis: usize,
    sides: [Limits; 2],
    wanted: i64,
) -> Option<i64> {
    let with = |own, other| if axis == 0 { [own, other] } else { [other, own] };
    let Limits { low, high } = sides[axis].lowest(WIDEST_SEARCH);
    let lengths = (low..=wanted).rev().chain((wanted..=high).skip(1)).take(MOST_TESTED);
    let sizes = lengths.filter(|&own| assumed.allow(with(Some(own), None))).flat_map(|own| {
        let mut sides = sides;
        sides[axis] = Limits::new(own, own);
        let others = narrowed(&assumed.linear, sides)[1 - axis].lowest(WIDEST_SEARCH);
        (others.low..=others.high).map(move |other| with(Some(own), Some(other)))
    });
    sizes.take(MOST_TESTED).find(|&size| assumed.allow(size))?[axis]
}
