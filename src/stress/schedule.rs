//! The order in which inputs are tried. It depends on the seed alone, however many threads work.

use std::fmt;
use std::time::Duration;

use super::{Text, generator};
use crate::input::Size;

/// Without `--runs`, the search ends after this many inputs or this long, whichever comes first.
const DEFAULT_RUNS: usize = 10_000;
const DEFAULT_TIME: Duration = Duration::from_secs(30);

/// An input from a file.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub name: String,
    pub text: Text,
}

pub(crate) struct Schedule {
    /// The inputs from files, which are tried first.
    pub given: Vec<Given>,
    /// How many inputs are made after those.
    pub runs: Option<usize>,
    pub seed: u64,
    pub largest: Size,
    /// The user's command that makes the inputs, in place of the `input` declaration.
    pub generator: Option<String>,
}

#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Given(Given),
    Drawn {
        seed: u64,
        size: Size,
    },
    /// The output of this shell command.
    Command(String),
}

impl Schedule {
    /// Where the input of this number comes from, or `None` if the search is over.
    pub(super) fn origin(&self, index: usize, elapsed: Duration) -> Option<Origin> {
        /// The seeds of the inputs start this far apart for neighbouring values of `--seed`.
        const STRIDE: u64 = 1_000_003;
        /// A generator in any language can read a seed of 31 bits.
        const SEED_LIMIT: u64 = 1 << 31;
        let Some(run) = index.checked_sub(self.given.len()) else {
            return Some(Origin::Given(self.given[index].clone()));
        };
        if self.done(index, elapsed) >= 1.0 {
            return None;
        }

        let seed = self.seed.wrapping_mul(STRIDE).wrapping_add(run as u64) % SEED_LIMIT;
        let size = size_of(run, self.largest);
        Some(match &self.generator {
            Some(template) => Origin::Command(generator::command_line(template, seed, name(size))),
            None => Origin::Drawn { seed, size },
        })
    }

    /// The share of the search that is over when this input starts.
    pub(super) fn done(&self, index: usize, elapsed: Duration) -> f64 {
        let by_count = |runs: usize| index as f64 / self.given.len().saturating_add(runs) as f64;
        match self.runs {
            Some(runs) => by_count(runs),
            None => by_count(DEFAULT_RUNS).max(elapsed.div_duration_f64(DEFAULT_TIME)),
        }
    }
}

/// Small inputs come first, and stay the most common: they are quick, and crowd their pieces into
/// the corner cases. One input at the limits can cost as much as hundreds of them.
fn size_of(run: usize, largest: Size) -> Size {
    const SMALL_AT_FIRST: usize = 40;
    const MID_EVERY: usize = 4;
    const FIRST_MAX: usize = 100;
    const MAX_EVERY: usize = 250;
    match (run + 1, largest) {
        (..=SMALL_AT_FIRST, _) | (_, Size::Small) => Size::Small,
        (count, Size::Max) if count % MAX_EVERY == FIRST_MAX => Size::Max,
        (count, _) if count % MID_EVERY == 0 => Size::Mid,
        _ => Size::Small,
    }
}

fn name(size: Size) -> &'static str {
    match size {
        Size::Small => "small",
        Size::Mid => "mid",
        Size::Max => "max",
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(given) => f.write_str(&given.name),
            Self::Drawn { size, .. } => write!(f, "a drawn input of size {}", name(*size)),
            Self::Command(line) => write!(f, "the output of `{line}`"),
        }
    }
}

/// How many inputs of each kind were tried, in the order in which the kinds first came.
#[derive(Debug, Default)]
pub(crate) struct Tried(Vec<(&'static str, usize)>);

impl Tried {
    pub fn total(&self) -> usize {
        self.0.iter().map(|(_, count)| count).sum()
    }
}

impl FromIterator<Origin> for Tried {
    fn from_iter<I: IntoIterator<Item = Origin>>(origins: I) -> Self {
        let mut counts: Vec<(&str, usize)> = Vec::new();
        for origin in origins {
            let kind = match origin {
                Origin::Given(_) => "from files",
                Origin::Drawn { size, .. } => name(size),
                Origin::Command(_) => "from the generator",
            };
            match counts.iter_mut().find(|(other, _)| *other == kind) {
                Some((_, count)) => *count += 1,
                None => counts.push((kind, 1)),
            }
        }
        Self(counts)
    }
}

impl fmt::Display for Tried {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kinds: Vec<_> = self.0.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
        f.write_str(&kinds.join(", "))
    }
}
