//! What a plan asks for, and so the orders in which its states may be taken.

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PlanOptions {
    /// Whether steps have costs.
    pub weighted: bool,
    /// Whether it has `each`. Equal states then differ unless their ways are as long.
    pub staged: bool,
    pub has_objective: bool,
    pub has_within: bool,
    pub has_bound: bool,
    /// Whether the moves to the best state are looked at, so that it matters which of the ways
    /// that are as long and as dear is taken.
    pub is_replayed: bool,
}

impl PlanOptions {
    /// Whether it may go depth first. Its ways must be of limited length, and it must not meet a
    /// state, and perhaps an error, that lies further than breadth first would look.
    pub fn may_backtrack(self) -> bool {
        self.staged && !self.is_guided() || self.has_objective && self.has_within && !self.weighted
    }

    /// Whether it does so from the start. With stages and no costs that repeats no work, and a
    /// bound on an objective prunes little until some whole ways have been seen.
    pub(super) fn starts_depth_first(self) -> bool {
        self.staged && !self.weighted
            || self.may_backtrack() && self.has_objective && self.has_bound
    }

    /// Whether a way may have to take the place of one that is as dear and was found before it.
    /// Without costs, depth first finds the ways of one length in the same order as breadth first.
    pub(super) fn compares_ways(self) -> bool {
        self.is_guided() || self.weighted && self.staged && self.is_replayed
    }

    /// Whether it may look for its goal in [rounds](super::rounds).
    pub fn has_rounds(self) -> bool {
        self.staged && self.weighted && !self.has_objective && !self.has_bound
    }

    /// Whether its bound [guides](super::guide) it to its goal. With stages and no costs, all goals
    /// are as near.
    pub fn is_guided(self) -> bool {
        self.has_bound && !self.has_objective && (self.weighted || !self.staged)
    }
}
