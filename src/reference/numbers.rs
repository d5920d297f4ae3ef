//! "Numbers" in `docs/builtins.md`. Each result is worked out in 128 bits, and must fit in 64.

use super::errors::{Exit, Flow, require};

pub(super) fn fitting(number: i128) -> Flow<i64> {
    number.try_into().map_err(|_| Exit::Error("overflow"))
}

pub(super) fn add(a: i64, b: i64) -> Flow<i64> {
    fitting(i128::from(a) + i128::from(b))
}

pub(super) fn subtract(a: i64, b: i64) -> Flow<i64> {
    fitting(i128::from(a) - i128::from(b))
}

pub(super) fn multiply(a: i64, b: i64) -> Flow<i64> {
    fitting(i128::from(a) * i128::from(b))
}

/// It rounds down.
pub(super) fn divide(a: i64, b: i64) -> Flow<i64> {
    require(b != 0, "division-by-zero")?;
    let (a, b) = (i128::from(a), i128::from(b));
    fitting((a * b.signum()).div_euclid(b.abs()))
}

/// It is never negative.
pub(super) fn remainder(a: i64, b: i64) -> Flow<i64> {
    require(b != 0, "division-by-zero")?;
    fitting(i128::from(a).rem_euclid(b.into()))
}

pub(super) fn power(base: i64, exponent: i64) -> Flow<i64> {
    require(exponent >= 0, "negative-exponent")?;
    // Past 64, only the powers of -1, 0 and 1 fit, and those depend on the parity alone.
    (0..exponent.min(64 + exponent % 2)).try_fold(1, |product, _| multiply(product, base))
}

pub(super) fn gcd(a: i64, b: i64) -> Flow<i64> {
    fitting(euclid(a.into(), b.into()))
}

pub(super) fn lcm(a: i64, b: i64) -> Flow<i64> {
    let (a, b) = (i128::from(a), i128::from(b));
    fitting((a * b).abs().checked_div(euclid(a, b)).unwrap_or(0))
}

fn euclid(a: i128, b: i128) -> i128 {
    if b == 0 { a.abs() } else { euclid(b, a % b) }
}
