//! What the assumptions say of the rows and columns of a world `as read`, for a draw to keep to.

use super::spec::Limits;
use crate::program::guarantees::SizeConstraint;

/// Contradictory constraints, such as `rows < cols` and `cols < rows`, would narrow the limits for
/// ever.
const MOST_PASSES: usize = 8;

/// Narrows the limits of the rows and the columns by interval propagation. An end at the extreme of
/// `i64` means that there is no limit.
pub(super) fn narrowed(rules: &[SizeConstraint], mut sides: [Limits; 2]) -> [Limits; 2] {
    for _ in 0..MOST_PASSES {
        for rule in rules {
            for axis in 0..2 {
                sides[axis] = sides[axis].overlap(rule.limits_of(axis, sides[1 - axis]));
            }
        }
    }
    sides
}

impl SizeConstraint {
    /// The limits that this puts on one side, given those of the other.
    fn limits_of(self, axis: usize, other: Limits) -> Limits {
        let (own, others) = (self.factors[axis], self.factors[1 - axis]);
        if own == 0 || (others != 0 && other.is_empty()) {
            return Limits::ANY;
        }
        let [low, high] = times(ends(self.limits), own.signum());
        let [least, most] = times(ends(other), others.saturating_mul(own.signum()));
        let divisor = i128::from(own).abs();
        let low = low.zip(most).map(|(low, most)| -(most - low).div_euclid(divisor));
        let high = high.zip(least).map(|(high, least)| (high - least).div_euclid(divisor));
        let fitted =
            |end: Option<i128>, none| end.and_then(|end| end.try_into().ok()).unwrap_or(none);
        Limits::new(fitted(low, i64::MIN), fitted(high, i64::MAX))
    }
}

/// The two ends of a range, with `None` for no limit.
fn ends(Limits { low, high }: Limits) -> [Option<i128>; 2] {
    [(low != i64::MIN).then_some(low.into()), (high != i64::MAX).then_some(high.into())]
}

fn times(ends: [Option<i128>; 2], factor: i64) -> [Option<i128>; 2] {
    let [low, high] = ends.map(|end| end.map(|end| end * i128::from(factor)));
    match factor {
        0 => [Some(0); 2],
        1.. => [low, high],
        _ => [high, low],
    }
}
