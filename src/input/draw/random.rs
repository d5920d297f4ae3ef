//! Random numbers that are the same on every platform, and how large a draw makes its sizes.

use rand_pcg::Pcg64Mcg;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::input::spec::{Limits, Role};
use crate::program::Size;

/// After this many restarts a small draw tries larger sizes too, since the assumptions may need
/// room.
const RESTARTS_BEFORE_GROWING: u32 = 24;

#[derive(Clone, Debug)]
pub(in crate::input) struct Random(Pcg64Mcg);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg64Mcg::seed_from_u64(seed))
    }

    /// A number in `0..count`. The bias, at most `count` in 2^64, does not matter here.
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.0.next_u64()) * count as u128) >> 64) as usize
    }

    pub fn within(&mut self, limits: Limits) -> i64 {
        let count = u128::from(limits.high.abs_diff(limits.low)) + 1;
        limits.low.wrapping_add(((u128::from(self.0.next_u64()) * count) >> 64) as i64)
    }

    /// Is true this many times in a hundred.
    pub fn percent(&mut self, percent: usize) -> bool {
        self.below(100) < percent
    }

    pub fn one_of<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// A number at an end of the limits, next to one, or nearest to 0.
    pub fn boundary(&mut self, limits: Limits) -> i64 {
        let Limits { low, high } = limits;
        let ends = [low, low, low.saturating_add(1), high.saturating_sub(1), high, high, 0];
        limits.nearest(self.one_of(&ends))
    }

    /// Draws a size or a parameter. The more often the draw has had to restart, the further it
    /// strays from the size that was asked for.
    pub fn scaled(&mut self, role: Role, limits: Limits, size: Size, restarts: u32) -> i64 {
        // How far above its lower limit the number may be: for `Small` one of several, for `Mid`,
        // and for `Max`.
        let (small, mid, most): (&[i64], _, _) = match role {
            Role::Extent => (&[2, 4, 6], 30, 5_000),
            Role::Count => (&[3, 8, 20], 300, 1_000_000),
            _ => (&[3, 10, 30, 100, 1_000], 5_000, i64::MAX),
        };
        let grows = restarts > RESTARTS_BEFORE_GROWING && self.percent(50);
        match size {
            Size::Small if !grows => {
                let range = limits.lowest(self.one_of(small));
                let (first, second) = (self.within(range), self.within(range));
                if self.percent(50) { first } else { first.max(second) }
            }
            Size::Small if restarts > 4 * RESTARTS_BEFORE_GROWING => {
                self.within(limits.lowest(most.min(10 * mid)))
            }
            Size::Small | Size::Mid if self.percent(20) => self.boundary(limits.lowest(mid)),
            Size::Small | Size::Mid => self.within(limits.lowest(mid)),
            Size::Max => {
                let range = limits.lowest(most);
                match self.below(restarts as usize + 2) {
                    0 | 1 => range.high,
                    2 | 3 => range.nearest(range.high.saturating_sub(self.one_of(&[1, 1, 2, 3]))),
                    _ => self.within(range),
                }
            }
        }
    }
}

/// The limits to draw from, for a number that has none.
pub(super) fn default_limits(role: Role) -> Limits {
    match role {
        Role::Extent | Role::Parameter => Limits::new(1, 100),
        Role::Count | Role::Label => Limits::new(1, 1_000),
        Role::Value => Limits::new(0, 100),
    }
}
