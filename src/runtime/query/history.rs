//! `until repeated`: every state that a loop has been in.
//!
//! A state is kept as its hash, and the chunks in which it differs from the one before. So a pass
//! takes memory in proportion to what it changes, however large the board. When a hash comes again,
//! the earlier state is rebuilt and compared, which as a rule happens once, as the loop ends.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use super::LoopState;
use crate::runtime::memory::Charge;
use crate::runtime::{Fallible, Runtime};

const CHUNK_SIZE: usize = 32;
type Chunk = [u8; CHUNK_SIZE];

/// A history with room for more states than this is dropped when its loop ends, since emptying it
/// again and again would slow the short loops that follow.
const MOST_REUSED: usize = 1 << 16;

/// The first `running` are in use, the innermost last. The others are kept to reuse their buffers.
#[derive(Default)]
pub(super) struct Histories {
    all: Vec<History>,
    running: usize,
}

#[derive(Default)]
struct History {
    visits: HashTable<Visit>,
    /// The chunks that each state changed, with their indices, in the order of the passes.
    changes: Vec<(u32, Chunk)>,
    latest: Vec<u8>,
    charge: Charge,
}

struct Visit {
    hash: u64,
    pass: u32,
    /// How many of the changes lead up to this state.
    changes: u32,
}

impl Histories {
    pub fn is_recording(&self) -> bool {
        self.running > 0
    }
}

impl History {
    /// Gives the pass after which the state was the same. If there is none, it keeps the state, and
    /// leaves another buffer in its place.
    #[inline]
    fn visit(&mut self, state: &mut Vec<u8>) -> Option<u32> {
        let hash = FixedState::default().hash_one(&state[..]);
        state.resize(state.len().next_multiple_of(CHUNK_SIZE), 0);
        let is_same = |visit: &Visit| visit.hash == hash && self.was(visit, state);
        if let Some(earlier) = self.visits.find(hash, is_same) {
            return Some(earlier.pass);
        }
        let before = self.latest.as_chunks().0;
        for (index, chunk) in state.as_chunks().0.iter().enumerate() {
            if before.get(index) != Some(chunk) {
                self.changes.push((index as u32, *chunk));
            }
        }
        let (pass, changes) = (self.visits.len() as u32, self.changes.len() as u32);
        self.visits.insert_unique(hash, Visit { hash, pass, changes }, |visit| visit.hash);
        std::mem::swap(&mut self.latest, state);
        None
    }

    /// Whether a visit was to this state. Their lengths need no test, as no state starts with
    /// another.
    #[cold]
    fn was(&self, visit: &Visit, state: &[u8]) -> bool {
        let mut rebuilt = vec![[0; CHUNK_SIZE]; state.len() / CHUNK_SIZE];
        for (index, chunk) in &self.changes[..visit.changes as usize] {
            if let Some(place) = rebuilt.get_mut(*index as usize) {
                *place = *chunk;
            }
        }
        rebuilt.as_flattened() == state
    }

    /// The bytes that it takes. A hash table has spare buckets, and holds two tables as it grows.
    fn size(&self) -> usize {
        let table = 2 * self.visits.capacity() * size_of::<Visit>();
        table + size_of_val(&self.changes[..]) + self.latest.len()
    }
}

impl Runtime {
    pub fn open_history(&mut self) {
        let Histories { all, running } = &mut self.queries.histories;
        *running += 1;
        if all.len() < *running {
            all.push(History::default());
        }
    }

    /// Whether the innermost `until repeated` has been in this state before. It is asked once at
    /// the start, and once after each pass.
    pub fn has_repeated(&mut self, state: &LoopState) -> Fallible<bool> {
        let mut bytes = self.pack_loop_state(state)?;
        let Histories { all, running } = &mut self.queries.histories;
        let history = &mut all[*running - 1];
        let (passes, earlier) = (history.visits.len(), history.visit(&mut bytes));
        let size = history.size();
        self.heap.memory.raise_charge(&mut history.charge, size).map_err(|error| {
            error.help(format!(
                "no state has come round in {passes} passes; if something only counts on, \
                 name it in `adding`, or name what matters in `alike`"
            ))
        })?;
        self.queries.scratch = bytes;
        if let Some(earlier) = earlier {
            self.report_cycle(state, [earlier.into(), passes as i64], 0)?;
        }
        Ok(earlier.is_some())
    }

    pub fn close_history(&mut self) {
        let Histories { all, running } = &mut self.queries.histories;
        *running -= 1;
        let history = &mut all[*running];
        if history.visits.capacity().max(history.changes.len()) > MOST_REUSED {
            self.heap.memory.refund(&mut history.charge);
            *history = History::default();
        }
        history.visits.clear();
        history.changes.clear();
        history.latest.clear();
    }
}
