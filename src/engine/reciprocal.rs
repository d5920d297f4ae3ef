//! Division by a constant, as a multiplication and a shift.

/// For `0 <= n < 2^63`, `n / divisor` is the upper 64 bits of `n * factor`, shifted right by
/// `shift`.
///
/// Machine code complements a negative dividend before this and the quotient after it. That brings
/// the dividend into range and makes the division round down.
pub(super) struct Reciprocal {
    pub factor: i64,
    pub shift: u32,
}

impl Reciprocal {
    /// The divisor must be at least 2.
    pub fn of(divisor: i64) -> Self {
        let shift = (divisor - 1).ilog2();
        let factor = (1u128 << (u64::BITS + shift)) / divisor as u128 + 1;
        Self { factor: factor as i64, shift }
    }
}
