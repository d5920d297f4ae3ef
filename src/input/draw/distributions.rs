//! Makes the fresh choices for the values of lines. Each field keeps one distribution through a
//! draw, since repeats, clusters and extremes fire rules that evenly spread values seldom reach.
//!
//! The weights and percentages here are heuristics. Changing one changes what every seed draws.

use std::collections::BTreeSet;

use super::random::Random;
use crate::input::spec::{Extent, FormSpec, Limits, Role, TextKind};
use crate::input::tape::unflatten;

#[derive(Debug, Default)]
pub(super) struct Distributions {
    by_form: Vec<Option<Distribution>>,
    /// The cells drawn so far, in any field.
    cells: BTreeSet<Extent>,
    /// The labels drawn so far, each after the id of its form.
    labels: BTreeSet<(usize, i64)>,
}

#[derive(Clone, Copy, Debug)]
struct Distribution {
    strategy: Strategy,
    /// Three values that it keeps coming back to, as percentages of the way through the limits. For
    /// a cell they are the level, row and column of a cluster.
    favourites: [usize; 3],
    /// How far from zero a small value strays, and how many letters a text draws from.
    reach: i64,
    /// Whether a cell avoids those that have been drawn already.
    distinct: bool,
    last: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Strategy {
    Uniform,
    /// Mostly near zero.
    Small,
    /// Mostly one of `Distribution::favourites`.
    Favourites,
    /// Often at or next to an end of the limits.
    Boundaries,
    /// Each value a little above the last.
    Ascending,
}

/// How often a cell is drawn again before the next free one is taken.
const TRIES_FOR_A_FREE_CELL: usize = 8;
/// How far a cell of a cluster lies from its centre, along each axis.
const CLUSTER_RADIUS: i64 = 2;
const LETTERS: i64 = 26;
const LONGEST_WORD: usize = 8;

impl Distributions {
    /// Draws a number. `remaining` is how many lines are still to come, this one included.
    pub fn number(
        &mut self,
        random: &mut Random,
        spec: &FormSpec,
        limits: Limits,
        remaining: i64,
    ) -> i64 {
        if spec.role == Role::Label {
            return self.label(random, spec, limits);
        }
        let distribution = self.distribution(random, spec);
        let value = match (distribution.strategy, distribution.last) {
            (Strategy::Ascending, last) => {
                let low = limits.nearest(last.map_or(limits.low, |last| last.saturating_add(1)));
                let room = Limits::new(low, limits.high);
                // At the top it starts again, or a short range would stay there.
                let room = if last == Some(limits.high) { limits } else { room };
                random.within(
                    room.lowest((room.width() / remaining.max(1)).min(2 * distribution.reach)),
                )
            }
            (Strategy::Small, _) if random.percent(90) => {
                let plain = limits.nearest(0);
                let near = [-distribution.reach, distribution.reach]
                    .map(|step| plain.saturating_add(step));
                random.within(limits.overlap(Limits::new(near[0], near[1])))
            }
            (Strategy::Favourites, _) if random.percent(85) => {
                share(limits, random.one_of(&distribution.favourites))
            }
            (Strategy::Boundaries, _) if random.percent(60) => random.boundary(limits),
            _ => random.within(limits),
        };
        distribution.last = Some(value);
        value
    }

    /// Draws a cell. If the caller `finds_free_cell` itself, there is no long search for one.
    pub fn cell(
        &mut self,
        random: &mut Random,
        spec: &FormSpec,
        extent: Extent,
        finds_free_cell: bool,
    ) -> Extent {
        let distribution = *self.distribution(random, spec);
        let mut draw = || {
            [0, 1, 2].map(|axis| {
                let limits = Limits::counted(0, extent[axis] as i64);
                (match distribution.strategy {
                    Strategy::Favourites => {
                        let stray = random.within(Limits::new(-CLUSTER_RADIUS, CLUSTER_RADIUS));
                        limits.nearest(share(limits, distribution.favourites[axis]) + stray)
                    }
                    Strategy::Boundaries if random.percent(50) => random.boundary(limits),
                    _ => random.within(limits),
                }) as usize
            })
        };
        let tries = if distribution.distinct { TRIES_FOR_A_FREE_CELL } else { 0 };
        let is_free = |cell: &Extent| !self.cells.contains(cell);
        if let Some(cell) = (0..tries).map(|_| draw()).find(is_free) {
            return cell;
        }
        let (cell, count) = (draw(), extent.iter().product::<usize>());
        if !distribution.distinct || finds_free_cell || self.cells.len() >= count {
            return cell;
        }
        let start = random.below(count);
        let mut onward = (start..count).chain(0..start).map(|index| unflatten(index, extent));
        onward.find(is_free).unwrap_or(cell)
    }

    pub fn text(&mut self, random: &mut Random, spec: &FormSpec, kind: TextKind) -> String {
        let reach = self.distribution(random, spec).reach.clamp(2, LETTERS) as usize;
        let single = spec.packed || kind == TextKind::Character;
        let length = if single { 1 } else { 1 + random.below(LONGEST_WORD) };
        (0..length).map(|_| char::from(b'a' + random.below(reach) as u8)).collect()
    }

    /// Whether the form's values are spread evenly.
    pub fn is_even(&self, spec: &FormSpec) -> bool {
        let distribution = self.by_form.get(spec.id.0).copied().flatten();
        distribution.is_some_and(|it| it.strategy == Strategy::Uniform)
    }

    /// Notes a cell that the input holds, however it was chosen.
    pub fn note_cell(&mut self, cell: Extent) {
        self.cells.insert(cell);
    }

    /// Takes the first free label from `wanted` on, going round.
    pub fn take_label(&mut self, spec: &FormSpec, limits: Limits, wanted: i64) -> i64 {
        let start = limits.nearest(wanted);
        let mut onward = (start..=limits.high).chain(limits.low..start);
        onward.find(|&label| self.labels.insert((spec.id.0, label))).unwrap_or(wanted)
    }

    pub fn release_label(&mut self, label: (usize, i64)) {
        self.labels.remove(&label);
    }

    pub fn forget_strategies(&mut self) {
        self.by_form.clear();
    }

    fn label(&mut self, random: &mut Random, spec: &FormSpec, limits: Limits) -> i64 {
        let in_order = self.distribution(random, spec).strategy == Strategy::Ascending;
        if in_order { limits.low } else { random.within(limits) }
    }

    fn distribution(&mut self, random: &mut Random, spec: &FormSpec) -> &mut Distribution {
        if self.by_form.len() <= spec.id.0 {
            self.by_form.resize(spec.id.0 + 1, None);
        }
        self.by_form[spec.id.0].get_or_insert_with(|| {
            use Strategy::{Ascending, Boundaries, Favourites, Small, Uniform};
            let manners =
                [Uniform, Uniform, Uniform, Small, Small, Favourites, Boundaries, Ascending];
            Distribution {
                strategy: random.one_of(&manners),
                favourites: [(); 3].map(|()| random.below(100)),
                reach: random.one_of(&[2, 3, 5, 10, 30]),
                distinct: random.percent(70),
                last: None,
            }
        })
    }
}

/// The value that lies so many percent of the way through the limits.
fn share(limits: Limits, percent: usize) -> i64 {
    let count = u128::from(limits.high.abs_diff(limits.low)) + 1;
    limits.low.wrapping_add((count * percent as u128 / 100) as i64)
}
