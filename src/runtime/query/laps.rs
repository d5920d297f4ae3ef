//! `times`: finds a lap, which is a run of passes that brings the state back, and skips its repeats.
//!
//! A *look* packs the whole state, which may cost far more than a pass does. So the looks follow
//! the baby-step giant-step method: `w` looks in a row, and then `w` more that are `w` passes apart.
//! Two of those are a lap apart for any lap up to `w * w`, so `n` passes take about `5 √n` looks.
//! Only their hashes are kept. When one comes again, the state itself is kept for one more lap, and
//! nothing is skipped unless it then comes back byte for byte.

use std::hash::BuildHasher;

use foldhash::HashMap;
use foldhash::fast::FixedState;

use super::LoopState;
use super::snapshot::put;
use crate::diagnostic::Diagnostic;
use crate::program::KindId;
use crate::runtime::memory::Charge;
use crate::runtime::pieces::{kind_header, record};
use crate::runtime::{Addr, Fallible, Runtime};

/// In place of the pass after which to look next: there will be no more looks.
const NEVER: i64 = -1;

/// Most laps are short, so at first there is a look after every pass, within these bounds.
const DENSE_PASSES: i64 = 4096;
const DENSE_BYTES: i64 = 32 << 20;
/// What a look costs besides its bytes, counted as bytes.
const LOOK_COST: i64 = 32;

/// What one `times` loop compares, and what it may spend on that.
pub(crate) struct LapPolicy {
    pub state: LoopState,
    /// The kinds whose numbers or removed pieces the loop can see, so that those are compared too.
    pub numbered: Vec<KindId>,
    /// The other kinds. A lap may place and remove these, which only uses numbers up.
    pub anonymous: Vec<KindId>,
    /// How many bytes can be packed in about the time of a pass. The looks stop once they have
    /// cost as much as all the passes will.
    pub pass_cost: i64,
}

#[derive(Default)]
pub(super) struct LapFinder {
    /// The hash of each state that was looked at, and the last pass after which it was so.
    seen: HashMap<u64, i64>,
    schedule: Schedule,
    trial: Option<Trial>,
    /// What each counter gains in the laps that were skipped, once some were.
    gains: Option<Vec<i128>>,
    charge: Charge,
}

/// A lap that is being run once more, to be sure of it.
struct Trial {
    start: i64,
    state: Vec<u8>,
    counters: Vec<i64>,
}

/// Decides when to look.
#[derive(Default)]
struct Schedule {
    /// What all the looks may cost, and what they have, in bytes.
    budget: i64,
    spent: i64,
    /// The `w` of the present round, and how many of its `2 * w` looks are left.
    width: i64,
    left: i64,
}

impl Schedule {
    /// The pass after which to look next, given a look after this one.
    fn next(&mut self, passes: i64) -> i64 {
        if self.spent > self.budget {
            return NEVER;
        }
        if passes < DENSE_PASSES && self.spent < DENSE_BYTES.min(self.budget / 4) {
            return passes + 1;
        }
        if self.left == 0 {
            self.width = passes.isqrt() + 1;
            self.left = 2 * self.width;
        }
        self.left -= 1;
        passes + if self.left >= self.width { 1 } else { self.width }
    }
}

impl LapFinder {
    pub fn has_skipped(&self) -> bool {
        self.gains.is_some()
    }
}

impl Runtime {
    fn lap_finder(&mut self) -> &mut LapFinder {
        self.queries.lap_finders.last_mut().expect("a `times` loop is running")
    }

    /// Starts a loop of `limit` passes, and gives the pass after which to look first.
    pub fn open_laps(&mut self, policy: &LapPolicy, limit: i64) -> i64 {
        let schedule =
            Schedule { budget: limit.saturating_mul(policy.pass_cost), ..<_>::default() };
        let least_cost = LOOK_COST + policy.state.scope.layers.len() as i64 * self.board.slots;
        // It takes three looks to skip anything.
        let first = if 3 * least_cost <= schedule.budget { 1 } else { NEVER };
        self.queries.lap_finders.push(LapFinder { schedule, ..LapFinder::default() });
        first
    }

    /// Looks at the state after so many passes, when the loop's counters have these values. It gives
    /// the pass after which to look next. The extra result is how many passes it has skipped.
    pub fn look_for_lap(
        &mut self,
        policy: &LapPolicy,
        [passes, limit]: [i64; 2],
        counters: &[i64],
    ) -> Fallible<i64> {
        let state = self.pack_for_skipping(policy)?;
        let numbers = policy.anonymous.iter().map(|kind| self.word(self.highest_number_at(*kind)));
        let counters: Vec<i64> = numbers.chain(counters.iter().copied()).collect();
        if let Some(trial) = self.lap_finder().trial.take().filter(|trial| trial.state == state) {
            self.queries.scratch = state;
            return self.skip_laps(policy, &trial, [passes, limit], &counters).map(|()| NEVER);
        }
        let finder = self.queries.lap_finders.last_mut().expect("a `times` loop is running");
        finder.schedule.spent += LOOK_COST + state.len() as i64;
        let next = match finder.seen.insert(FixedState::default().hash_one(&state), passes) {
            None => finder.schedule.next(passes),
            // There is no room for one lap to be tried and another to be skipped.
            Some(earlier) if (limit - passes) / 2 < passes - earlier => NEVER,
            Some(earlier) => {
                finder.trial = Some(Trial { start: passes, state: state.clone(), counters });
                passes + (passes - earlier)
            }
        };
        let kept = finder.trial.as_ref().map_or(0, |trial| trial.state.len());
        let size = kept + finder.seen.capacity() * size_of::<(u64, i64)>();
        self.heap.memory.raise_charge(&mut finder.charge, size)?;
        self.queries.scratch = state;
        self.return_extra(&[0]);
        Ok(next)
    }

    /// The loop's state, with all else that must be the same for a skip to go unseen. The length of
    /// the output is part of that, so a lap that prints is never skipped.
    fn pack_for_skipping(&mut self, policy: &LapPolicy) -> Fallible<Vec<u8>> {
        let mut bytes = self.pack_loop_state(&policy.state)?;
        put(&mut bytes, self.output.len() as i64);
        for &kind in &policy.numbered {
            put(&mut bytes, self.word(self.highest_number_at(kind)));
            let info = &self.schema.kinds[kind.index()];
            let (fields, layout) = (info.fields_start, info.layout);
            for index in 0..self.records_used(kind) {
                let piece = self.record_at(kind, index);
                if !self.is_placed(piece) {
                    put(&mut bytes, self.word(piece + record::NUMBER));
                    self.save_value(piece + fields, layout, &mut bytes)?;
                }
            }
        }
        Ok(bytes)
    }

    fn highest_number_at(&self, kind: KindId) -> Addr {
        self.schema.kinds[kind.index()].header_at + kind_header::HIGHEST_NUMBER
    }

    /// Skips as many repeats of the trial's lap as fit. The pieces' numbers are used up at once, for
    /// the passes that remain to go on from. The counters must wait for [`Self::add_gain`].
    fn skip_laps(
        &mut self,
        policy: &LapPolicy,
        trial: &Trial,
        [passes, limit]: [i64; 2],
        counters: &[i64],
    ) -> Fallible<()> {
        let length = passes - trial.start;
        let laps = (limit - passes) / length;
        let mut gains = (counters.iter().zip(&trial.counters))
            .map(|(now, then)| (i128::from(*now) - i128::from(*then)) * i128::from(laps));
        for (kind, gain) in policy.anonymous.iter().zip(&mut gains) {
            let at = self.highest_number_at(*kind);
            self.write_word(at, with_gain(self.word(at), gain)?)?;
        }
        self.lap_finder().gains = Some(gains.collect());
        self.return_extra(&[laps * length]);
        self.report_cycle(&policy.state, [trial.start, passes], laps)
    }

    /// The value of the loop's counter with this index, once it has what the skipped laps add.
    pub fn add_gain(&mut self, counter: usize, value: i64) -> Fallible<i64> {
        with_gain(value, self.lap_finder().gains.as_ref().map_or(0, |gains| gains[counter]))
    }

    pub fn close_laps(&mut self) {
        if let Some(mut finder) = self.queries.lap_finders.pop() {
            self.heap.memory.refund(&mut finder.charge);
        }
    }
}

fn with_gain(value: i64, gain: i128) -> Fallible<i64> {
    i64::try_from(i128::from(value) + gain).map_err(|_| {
        let message = format!("the laps add {gain} to {value}, which does not fit in 64 bits");
        Diagnostic::error("overflow", message)
    })
}

#[cfg(test)]
mod tests {
    use super::Schedule;

    /// The passes after which there is a look, with the dense start used up.
    fn looks() -> impl Iterator<Item = i64> {
        let mut schedule = Schedule { budget: i64::MAX, spent: i64::MAX / 2, ..<_>::default() };
        std::iter::successors(Some(1), move |passes| Some(schedule.next(*passes)))
    }

    #[test]
    fn a_lap_is_seen_soon_after_it_has_first_been_run() {
        for (start, lap) in [(0, 1), (5, 7), (1_000, 3), (3, 9_973), (70_000, 101), (999, 65_537)] {
            let mut seen = std::collections::BTreeSet::new();
            let found = looks().find(|pass| *pass >= start && !seen.insert(pass % lap));
            assert!(found.unwrap() <= 5 * (start + lap), "{found:?} for {start} and {lap}");
        }
    }

    #[test]
    fn the_looks_grow_as_the_root_of_the_passes() {
        assert!(looks().take_while(|pass| *pass < 100_000_000).count() < 70_000);
    }
}
