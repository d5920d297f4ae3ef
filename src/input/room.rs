//! Edits a tape so that values which must all differ have room to.

use super::draw::Random;
use super::spec::Limits;
use super::tape::{Entry, Tape};

/// A list or a grid `needed` more values that differ than it had `room` for.
#[derive(Clone, Copy, Debug)]
pub(super) struct Shortage {
    pub needed: i64,
    pub room: i64,
}

impl Shortage {
    /// Lowers a size on the tape, and cuts the tape off where the item that was short starts. It
    /// gives `false` if no size can fall.
    pub fn make_room(self, tape: &mut Tape, item_start: usize, random: &mut Random) -> bool {
        // A list with no stated count has its own as its first entry.
        let sizes: Vec<_> = tape.outer_sizes().take_while(|(at, _)| *at <= item_start).collect();
        let (at, lowered) = match sizes.iter().rfind(|(_, size)| size.value == self.needed) {
            Some(&(at, size)) if size.limits.holds(self.room) => (at, self.room),
            Some(_) => return false,
            // The need is some sum or product of the sizes. Going half way seldom overshoots.
            None => {
                let can_fall = sizes.iter().filter(|(_, size)| size.value > size.limits.low.max(1));
                let can_fall: Vec<_> = can_fall.collect();
                if can_fall.is_empty() {
                    return false;
                }
                let &(at, size) = random.one_of(&can_fall);
                let half_way =
                    size.value.saturating_mul(self.needed + self.room) / (2 * self.needed);
                (at, size.limits.nearest(half_way))
            }
        };
        if let Entry::Number(size) = &mut tape.entries[at] {
            size.value = lowered;
        }
        tape.truncate(item_start.max(at + 1));
        true
    }
}

/// Lowers different values as little as brings them under the upper limit in the same order, so
/// that what is left of a permutation is a permutation again.
pub(super) fn squeeze(values: &mut [i64], limits: Limits) {
    if values.iter().all(|&value| value <= limits.high) {
        return;
    }
    let mut ascending: Vec<&mut i64> = values.iter_mut().collect();
    ascending.sort();
    let mut ceiling = limits.high;
    for value in ascending.into_iter().rev() {
        *value = ceiling.min(*value);
        ceiling = value.saturating_sub(1);
    }
}
