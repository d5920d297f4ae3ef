//! A range of whole numbers.

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Limits {
    pub low: i64,
    pub high: i64,
}

impl Limits {
    pub const ANY: Self = Self::new(i64::MIN, i64::MAX);

    pub const NONE: Self = Self::new(0, -1);

    pub const fn new(low: i64, high: i64) -> Self {
        Self { low, high }
    }

    /// The `count` numbers from `first` on.
    pub fn counted(first: i64, count: i64) -> Self {
        Self::new(first, first.saturating_add(count - 1))
    }

    pub fn holds(self, value: i64) -> bool {
        self.low <= value && value <= self.high
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    /// How far the high end lies above the low one.
    pub fn width(self) -> i64 {
        self.high.saturating_sub(self.low)
    }

    pub fn nearest(self, value: i64) -> i64 {
        value.min(self.high).max(self.low)
    }

    /// The part that lies at most `width` above the low end.
    pub fn lowest(self, width: i64) -> Self {
        Self::new(self.low, self.high.min(self.low.saturating_add(width)))
    }

    pub fn overlap(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }
}

impl std::fmt::Display for Limits {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}..{}", self.low, self.high)
    }
}
