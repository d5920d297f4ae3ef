//! The arithmetic that is too long to spell out in IR, as services.

use crate::diagnostic::Diagnostic;
use crate::runtime::Fallible;
use crate::runtime::together::overflow;

pub(super) fn power(base: i64, exponent: i64) -> Fallible<i64> {
    if exponent < 0 {
        let message = format!("{base} ** {exponent} is not a whole number");
        return Err(Diagnostic::error("negative-exponent", message));
    }
    // Only 0, 1 and -1 do not overflow with a larger exponent, and for those its parity decides.
    let small = exponent.min(i64::from(i64::BITS) + exponent % 2);
    base.checked_pow(small as u32).ok_or_else(|| overflow(base, "**", exponent))
}

pub(super) fn gcd(a: i64, b: i64) -> Fallible<i64> {
    narrow(unsigned_gcd(a, b).into(), "gcd", a, b)
}

pub(super) fn lcm(a: i64, b: i64) -> Fallible<i64> {
    let product = u128::from(a.unsigned_abs()) * u128::from(b.unsigned_abs());
    narrow(product.checked_div(unsigned_gcd(a, b).into()).unwrap_or(0), "lcm", a, b)
}

fn unsigned_gcd(a: i64, b: i64) -> u64 {
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    while b != 0 {
        (a, b) = (b, a % b);
    }
    a
}

fn narrow(result: u128, name: &str, a: i64, b: i64) -> Fallible<i64> {
    let too_large =
        |_| Diagnostic::error("overflow", format!("{name}({a}, {b}) does not fit in 64 bits"));
    i64::try_from(result).map_err(too_large)
}
