//! Draws the values of lines. Each field keeps one habit through a draw, since repeats, clusters
//! and extremes fire rules that evenly spread values seldom reach.

use std::collections::BTreeSet;

use super::chance::Chance;
use crate::input::spec::{Extent, FormSpec, Limits, Role, TextKind};
use crate::input::tape::unflatten;

#[derive(Debug, Default)]
pub(super) struct Habits {
    by_form: Vec<Option<Habit>>,
    /// The cells drawn so far, in any field.
    cells: BTreeSet<Extent>,
    /// The labels drawn so far, each with its slot.
    labels: BTreeSet<(usize, i64)>,
}

#[derive(Clone, Copy, Debug)]
struct Habit {
    manner: Manner,
    /// Percentages of the way through the limits.
    favourites: [usize; 3],
    /// How far from the plainest value a small one strays.
    reach: i64,
    distinct: bool,
    last: Option<i64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Manner {
    Even,
    Small,
    Favourites,
    Boundaries,
    Ascending,
}

/// How often a cell is drawn again before the next free one is taken.
const TRIES_FOR_A_FREE_CELL: usize = 8;

impl Habits {
    /// `remaining` is how many lines are still to come, this one included.
    pub fn number(
        &mut self,
        chance: &mut Chance,
        spec: &FormSpec,
        limits: Limits,
        remaining: i64,
    ) -> i64 {
        if spec.role == Role::Label {
            return self.label(chance, spec, limits);
        }
        let habit = self.habit(chance, spec);
        let value = match (habit.manner, habit.last) {
            (Manner::Ascending, last) => {
                let low = limits.nearest(last.map_or(limits.low, |last| last.saturating_add(1)));
                let room = Limits::new(low, limits.high);
                // Past the top it starts again, lest a short range stick there.
                let room = if last == Some(limits.high) { limits } else { room };
                chance.within(room.lowest((room.width() / remaining.max(1)).min(2 * habit.reach)))
            }
            (Manner::Small, _) if chance.percent(90) => {
                let plain = limits.nearest(0);
                let near = [-habit.reach, habit.reach].map(|step| plain.saturating_add(step));
                chance.within(limits.overlap(Limits::new(near[0], near[1])))
            }
            (Manner::Favourites, _) if chance.percent(85) => {
                share(limits, chance.one_of(&habit.favourites))
            }
            (Manner::Boundaries, _) if chance.percent(60) => chance.boundary(limits),
            _ => chance.within(limits),
        };
        habit.last = Some(value);
        value
    }

    pub fn cell(&mut self, chance: &mut Chance, spec: &FormSpec, extent: Extent) -> Extent {
        let habit = *self.habit(chance, spec);
        let mut draw = || {
            [0, 1, 2].map(|axis| {
                let limits = Limits::counted(0, extent[axis] as i64);
                (match habit.manner {
                    Manner::Favourites => {
                        let stray = chance.within(Limits::new(-2, 2));
                        limits.nearest(share(limits, habit.favourites[axis]) + stray)
                    }
                    Manner::Boundaries if chance.percent(50) => chance.boundary(limits),
                    _ => chance.within(limits),
                }) as usize
            })
        };
        let tries = if habit.distinct { TRIES_FOR_A_FREE_CELL } else { 0 };
        let is_free = |cell: &Extent| !self.cells.contains(cell);
        if let Some(cell) = (0..tries).map(|_| draw()).find(is_free) {
            return cell;
        }
        let (cell, count) = (draw(), extent.iter().product::<usize>());
        if !habit.distinct || self.cells.len() >= count {
            return cell;
        }
        let start = chance.below(count);
        let mut onward = (start..count).chain(0..start).map(|index| unflatten(index, extent));
        onward.find(is_free).unwrap_or(cell)
    }

    pub fn text(&mut self, chance: &mut Chance, spec: &FormSpec, kind: TextKind) -> String {
        let reach = self.habit(chance, spec).reach.clamp(2, 26) as usize;
        let single = spec.packed || kind == TextKind::Character;
        let length = if single { 1 } else { 1 + chance.below(8) };
        (0..length).map(|_| char::from(b'a' + chance.below(reach) as u8)).collect()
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

    pub fn forget_manners(&mut self) {
        self.by_form.clear();
    }

    fn label(&mut self, chance: &mut Chance, spec: &FormSpec, limits: Limits) -> i64 {
        let in_order = self.habit(chance, spec).manner == Manner::Ascending;
        if in_order { limits.low } else { chance.within(limits) }
    }

    fn habit(&mut self, chance: &mut Chance, spec: &FormSpec) -> &mut Habit {
        if self.by_form.len() <= spec.id.0 {
            self.by_form.resize(spec.id.0 + 1, None);
        }
        self.by_form[spec.id.0].get_or_insert_with(|| {
            use Manner::{Ascending, Boundaries, Even, Favourites, Small};
            let manners = [Even, Even, Even, Small, Small, Favourites, Boundaries, Ascending];
            Habit {
                manner: chance.one_of(&manners),
                favourites: [(); 3].map(|()| chance.below(100)),
                reach: chance.one_of(&[2, 3, 5, 10, 30]),
                distinct: chance.percent(70),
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
