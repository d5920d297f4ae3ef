//! Bounds on a word, which decide comparisons and show that arithmetic cannot overflow.

use crate::ir::{BinaryOp, CheckedOp, Width};

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Range {
    pub low: i64,
    pub high: i64,
}

impl Range {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);
    pub const BOOLEAN: Self = Self::new(0, 1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    pub const fn only(value: i64) -> Self {
        Self::new(value, value)
    }

    pub fn loaded(width: Width) -> Self {
        match width {
            Width::U8 => Self::new(0, u8::MAX.into()),
            Width::U32 => Self::new(0, u32::MAX.into()),
            Width::I64 => Self::ANY,
        }
    }

    pub fn constant(self) -> Option<i64> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn contains(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_within(self, other: Self) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn union(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Ranges that do not meet can only describe code that never runs, where any answer will do.
    pub fn intersection(self, other: Self) -> Self {
        let (low, high) = (self.low.max(other.low), self.high.min(other.high));
        if low <= high { Self::new(low, high) } else { self }
    }

    /// Leaves the value out if it is at either end, since a range cannot have a hole.
    pub fn without(self, value: i64) -> Self {
        match self.constant() {
            None if self.low == value => Self::new(value + 1, self.high),
            None if self.high == value => Self::new(self.low, value - 1),
            _ => self,
        }
    }

    pub fn binary(op: BinaryOp, a: Self, b: Self) -> Self {
        if let (Some(a), Some(b)) = (a.constant(), b.constant()) {
            return Self::only(op.apply(a, b));
        }
        let exact = |op| Self::exact(op, a, b).unwrap_or(Self::ANY);
        let natural = a.low >= 0 && b.low >= 0;
        let shift = b.constant().map(|count| count & 63);
        match op {
            BinaryOp::Add => exact(CheckedOp::Add),
            BinaryOp::Sub => exact(CheckedOp::Sub),
            BinaryOp::Mul => exact(CheckedOp::Mul),
            BinaryOp::And if natural => Self::new(0, a.high.min(b.high)),
            BinaryOp::And | BinaryOp::MulHigh if b.low >= 0 => Self::new(0, b.high),
            BinaryOp::And | BinaryOp::MulHigh if a.low >= 0 => Self::new(0, a.high),
            BinaryOp::Or | BinaryOp::Xor if natural => {
                Self::new(0, i64::MAX >> ((a.high | b.high).leading_zeros() - 1))
            }
            BinaryOp::And | BinaryOp::MulHigh | BinaryOp::Or | BinaryOp::Xor => Self::ANY,
            BinaryOp::Shl => shift
                .filter(|&count| count < 63)
                .and_then(|count| Self::exact(CheckedOp::Mul, a, Self::only(1 << count)))
                .unwrap_or(Self::ANY),
            BinaryOp::Shr => match shift {
                Some(count) => Self::new(a.low >> count, a.high >> count),
                None => a.union(Self::only(0)),
            },
            BinaryOp::Min => Self::new(a.low.min(b.low), a.high.min(b.high)),
            BinaryOp::Max => Self::new(a.low.max(b.low), a.high.max(b.high)),
            BinaryOp::Eq => Self::truth(false, a.high < b.low || b.high < a.low),
            BinaryOp::Ne => Self::truth(a.high < b.low || b.high < a.low, false),
            BinaryOp::Lt => Self::truth(a.high < b.low, b.high <= a.low),
            BinaryOp::Le => Self::truth(a.high <= b.low, b.high < a.low),
            BinaryOp::Below if natural => Self::binary(BinaryOp::Lt, a, b),
            BinaryOp::Below => Self::BOOLEAN,
        }
    }

    /// The result of a sum, difference or product that is sure not to overflow.
    pub fn exact(op: CheckedOp, a: Self, b: Self) -> Option<Self> {
        match op {
            CheckedOp::Add => {
                Some(Self::new(a.low.checked_add(b.low)?, a.high.checked_add(b.high)?))
            }
            CheckedOp::Sub => {
                Some(Self::new(a.low.checked_sub(b.high)?, a.high.checked_sub(b.low)?))
            }
            CheckedOp::Mul => {
                let times = |x: i64| {
                    Some(
                        Self::only(x.checked_mul(b.low)?).union(Self::only(x.checked_mul(b.high)?)),
                    )
                };
                Some(times(a.low)?.union(times(a.high)?))
            }
            CheckedOp::Div | CheckedOp::Rem => None,
        }
    }

    /// The result, given that the check has passed.
    pub fn checked(op: CheckedOp, a: Self, b: Self) -> Self {
        match op {
            CheckedOp::Add => Self::new(a.low.saturating_add(b.low), a.high.saturating_add(b.high)),
            CheckedOp::Sub => Self::new(a.low.saturating_sub(b.high), a.high.saturating_sub(b.low)),
            CheckedOp::Div if b.low > 0 => {
                Self::new(a.low.div_euclid(b.low).min(0), a.high.div_euclid(b.low).max(0))
            }
            CheckedOp::Rem if b.low >= 0 && b.high > 0 => Self::new(0, b.high - 1),
            CheckedOp::Rem => Self::new(0, i64::MAX),
            CheckedOp::Mul | CheckedOp::Div => Self::ANY,
        }
    }

    /// The range of a comparison that is known to hold always, or never, or neither.
    fn truth(always: bool, never: bool) -> Self {
        Self::new(i64::from(always), i64::from(!never))
    }
}
