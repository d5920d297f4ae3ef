//! Divides the draws of a test set into batches, each with a seed of its own, and spreads those over
//! threads.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use super::Setter;
use super::draws::Drawer;
use crate::diagnostic::{Diagnostic, Span};
use crate::input::Size;
use crate::platform;
use crate::program::{Draws, GroupPlan, TestSource};
use crate::puzzle::{self, Puzzle, Settings};

/// Draws that one thread makes.
pub(super) struct Batch<'p> {
    pub puzzle: &'p Puzzle,
    pub size: Size,
    pub seed: u64,
    pub count: RangeInclusive<usize>,
    pub score: Option<usize>,
    /// The `draw` that asks for it.
    pub span: Option<Span>,
}

type Drawn = Result<Vec<Arc<String>>, Diagnostic>;

impl Batch<'_> {
    fn draw(&self, settings: Settings) -> Drawn {
        let mut drawer = Drawer::new(self.puzzle, settings, self.size, self.seed);
        let drawn = match self.score {
            Some(score) => drawer.steered(score).map(|input| vec![input]),
            None => drawer.varied(self.count.clone()),
        };
        drawn.map_err(|error| match self.span {
            Some(span) => error.at(span, "in this draw"),
            None => error,
        })
    }
}

/// A steered test is a batch of its own, since each takes long.
pub(super) fn batches_of<'p>(plan: &GroupPlan, puzzle: &'p Puzzle) -> Vec<Batch<'p>> {
    let draws = plan.sources.iter().filter_map(|source| match source {
        TestSource::Draws(draws) => Some(*draws),
        TestSource::Files(..) => None,
    });
    let mut batches = Vec::new();
    for (line, Draws { count, size, seed, score, span }) in (0..).zip(draws) {
        let parts = match (size, score) {
            (_, Some(_)) => vec![(size.unwrap_or(Size::Max), 1); count],
            (Some(size), None) => vec![(size, count)],
            (None, None) => {
                let max = count.div_ceil(5);
                let mid = (count - max) / 2;
                vec![(Size::Small, count - max - mid), (Size::Mid, mid), (Size::Max, max)]
            }
        };
        for (part, (size, count)) in (0..).zip(parts).filter(|(_, (_, count))| *count > 0) {
            let seed = seed_of(&plan.name, &[line, seed, part]);
            batches.push(Batch {
                puzzle,
                size,
                seed,
                count: count..=count,
                score,
                span: Some(span),
            });
        }
    }
    batches
}

/// FNV-1a, so that an edit of one group leaves the tests of the others as they were.
pub(super) fn seed_of(name: &str, numbers: &[u64]) -> u64 {
    let bytes = name.bytes().chain(numbers.iter().flat_map(|number| number.to_le_bytes()));
    bytes.fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
    })
}

/// Gives the inputs of each batch, or the error of the first that has one.
pub(super) fn draw_all(
    setter: &Setter,
    batches: &[&Batch],
) -> Result<Vec<Vec<Arc<String>>>, Diagnostic> {
    let results: Vec<OnceLock<Drawn>> = batches.iter().map(|_| OnceLock::new()).collect();
    let (next, done) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let work = || {
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(batch) = batches.get(index) else { break };
            if results[index].get_or_init(|| batch.draw(setter.settings)).is_err() {
                next.store(batches.len(), Ordering::Relaxed);
            }
            (setter.progress)(
                (done.fetch_add(1, Ordering::Relaxed) + 1) as f64 / batches.len() as f64,
            );
        }
    };
    thread::scope(|scope| {
        (0..setter.jobs).try_for_each(|_| puzzle::worker().spawn_scoped(scope, work).map(drop))
    })
    .map_err(|error| platform::cannot_start_thread(&error))?;
    results.into_iter().map_while(OnceLock::into_inner).collect()
}
