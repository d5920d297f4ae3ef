//! Iterative deepening: a plan may look for its goal in rounds, each with a limit on the cost.
//!
//! That is how a depth-first search finds the cheapest goal, and how a `bound` steers a search
//! without changing the order in which the ways that it leaves are found.

/// Depth-first rounds are given up once they have taken this many times the work of the last.
const MOST_OVERHEAD: u64 = 8;

#[derive(Default)]
pub(super) struct Rounds {
    /// The most that a way may cost in any round, and in this one.
    within: i64,
    limit: i64,
    /// No goal is cheaper than this.
    floor: i64,
    /// The least cost that this round has turned away.
    least_refused: Option<i64>,
    /// How far the limit of a breadth-first round rises, at least.
    stride: i64,
    /// The work of the last round, and of all the depth-first ones.
    last_work: u64,
    depth_first_work: u64,
}

impl Rounds {
    pub fn new(within: i64, is_limited: bool) -> Self {
        Self { within, limit: if is_limited { 0 } else { i64::MAX }, stride: 1, ..Self::default() }
    }

    /// Whether this round goes on with a way that will cost at least so much.
    pub fn affords(&mut self, cost: i64) -> bool {
        if self.limit < cost && cost <= self.within {
            self.least_refused = Some(self.least_refused.map_or(cost, |least| least.min(cost)));
        }
        cost <= self.limit.min(self.within)
    }

    /// Starts a round whose limit no goal is cheaper than, given one such cost. Any goal that the
    /// round finds is then among the cheapest, in whatever order it looks.
    pub fn start_tight(&mut self, floor: i64) {
        self.floor = self.floor.max(floor);
        (self.limit, self.least_refused) = (self.floor, None);
    }

    /// Starts a round that is the last, since it has no limit.
    pub fn start_unlimited(&mut self) {
        (self.limit, self.least_refused) = (i64::MAX, None);
    }

    /// Starts the round after one that found no goal in so much work, unless it turned nothing away.
    pub fn start_next(&mut self, work: u64, is_depth_first: bool) -> bool {
        let (Some(floor), limit) = (self.least_refused, self.limit) else { return false };
        self.start_tight(floor);
        if is_depth_first {
            self.depth_first_work += work;
        } else {
            // Breadth first finds the cheapest goal under any limit, so the limit rises ever faster
            // until the work doubles from round to round.
            if work < 2 * self.last_work {
                self.stride = self.stride.saturating_mul(2);
            }
            self.limit = self.limit.max(limit.saturating_add(self.stride));
        }
        self.last_work = work;
        true
    }

    /// Whether the depth-first rounds grow so slowly that most of their work is done over again.
    pub fn are_wasteful(&self) -> bool {
        self.depth_first_work > MOST_OVERHEAD * self.last_work
    }
}
