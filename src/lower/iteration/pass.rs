//! What a source of items needs to know of the code that runs for each of them.

use crate::program::{Effects, KindId, Resource};

/// The weight of adding an item to a collection.
pub(super) const APPEND_WEIGHT: u32 = 20;
/// A loop over a literal list is unrolled if its passes together weigh no more than this.
pub(super) const UNROLLED_WEIGHT: u32 = 260;

/// One pass of a loop, as its source sees it.
///
/// A source is fused with its consumer only where the pass writes nothing that the source reads, so
/// a write that is left out here is a wrong answer. That is why the writes cannot be listed by
/// hand: they are the checker's [`Effects`] of some statements, or none for an expression.
#[derive(Clone, Copy)]
pub(in crate::lower) struct Pass<'a> {
    writes: &'a [Resource],
    /// About how much code the pass lowers to, which decides whether the loop is unrolled.
    weight: u32,
    /// Whether the loop's items are skipped once they are removed. Those of a comprehension that is
    /// fused into the loop are not: its list is as it would have been before the first pass.
    skips_removed: bool,
    /// Whether the loop is likely to end after a few items.
    pub ends_early: bool,
}

impl<'a> Pass<'a> {
    /// A few instructions that write nothing.
    pub const LIGHT: Self = Self::reading(4);
    /// Adds the item to a collection.
    pub const APPENDING: Self = Self::reading(APPEND_WEIGHT);
    /// Writes nothing, and is too large to copy.
    pub const HEAVY: Self = Self::reading(u32::MAX);

    /// A pass that only works out expressions.
    pub const fn reading(weight: u32) -> Self {
        Self { writes: &[], weight, skips_removed: false, ends_early: false }
    }

    /// A pass that runs statements with these effects.
    pub fn running(effects: &'a Effects, weight: u32) -> Self {
        Self { writes: &effects.writes, weight, skips_removed: true, ends_early: false }
    }

    /// The same pass, for the loops that make its items.
    pub fn within_source(self) -> Self {
        Self { skips_removed: false, ..self }
    }

    /// Whether it may remove a piece of this kind, whose own pass is then skipped.
    pub fn may_skip(self, kind: KindId) -> bool {
        self.skips_removed && self.disturbs(&[Resource::Pieces(kind)])
    }

    pub fn writes(self) -> &'a [Resource] {
        self.writes
    }

    pub fn is_read_only(self) -> bool {
        self.writes.is_empty()
    }

    pub fn disturbs(self, reads: &[Resource]) -> bool {
        self.writes.iter().any(|resource| reads.contains(resource))
    }

    pub fn weight(self) -> u32 {
        self.weight
    }

    /// The same pass, with more code around it.
    pub fn heavier_by(self, weight: u32) -> Self {
        self.with_weight(self.weight.saturating_add(weight))
    }

    pub fn ending_early(self) -> Self {
        Self { ends_early: true, ..self }
    }

    pub fn with_weight(self, weight: u32) -> Self {
        Self { weight, ..self }
    }
}
