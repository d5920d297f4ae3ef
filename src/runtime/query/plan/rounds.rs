//! Iterative deepening: depth first finds the cheapest goal in rounds, each with a limit on the
//! cost. No goal is cheaper than the limit, so any that a round finds is among the cheapest.

/// Rounds are given up once they have taken this many times the work of the last.
const MOST_OVERHEAD: u64 = 8;

#[derive(Default)]
pub(super) struct Rounds {
    /// The most that a way may cost in this round. There is none before the first, or after they
    /// have been given up.
    limit: Option<i64>,
    /// The least cost that this round has turned away.
    least_refused: Option<i64>,
    /// The work of the last round, and of them all.
    last_work: u64,
    work: u64,
}

impl Rounds {
    /// Whether this round goes on with a way of this cost.
    pub fn affords(&mut self, cost: i64) -> bool {
        let is_refused = self.limit.is_some_and(|limit| limit < cost);
        if is_refused {
            self.least_refused = Some(self.least_refused.map_or(cost, |least| least.min(cost)));
        }
        !is_refused
    }

    pub fn start(&mut self, limit: Option<i64>) {
        (self.limit, self.least_refused) = (limit, None);
    }

    /// Starts the round after one that found no goal in so much work, unless it turned nothing away.
    pub fn start_next(&mut self, work: u64) -> bool {
        self.start(self.least_refused);
        (self.last_work, self.work) = (work, self.work + work);
        self.limit.is_some()
    }

    /// Whether they grow so slowly that most of their work is done over again.
    pub fn are_wasteful(&self) -> bool {
        self.work > MOST_OVERHEAD * self.last_work
    }
}
