//! The order in which inputs are tried. It depends on the seed alone, however many threads work.

use std::fmt;
use std::time::Duration;

use super::Text;
use crate::input::Size;
use crate::puzzle::{Puzzle, Settings};
use crate::system::watchdog;

/// Without `--runs`, the search ends after this many inputs or this long, whichever comes first.
const DEFAULT_RUNS: usize = 10_000;
const DEFAULT_TIME: Duration = Duration::from_secs(30);
/// The first so many inputs that are made are small, and are not steered. Most mistakes show there.
pub(super) const OPENING_RUNS: usize = 20;
/// A generator in any language can read a seed of 31 bits.
pub(super) const SEED_LIMIT: u64 = 1 << 31;

/// An input from a file.
#[derive(Clone, Debug)]
pub(crate) struct Given {
    pub name: String,
    pub text: Text,
}

impl Given {
    /// Those of a puzzle's golden inputs that the judge might give, the shortest first. Any other
    /// would prove nothing against a solution.
    pub fn of_golden(golden: Vec<Self>, puzzle: &Puzzle, settings: Settings) -> Vec<Self> {
        let mut inputs = puzzle.inputs(settings);
        // An input on which the rules end in an error is kept, so that the search reports it.
        let mut is_valid = |text: &Text| {
            watchdog::limit(settings.timeout, inputs.stop(), || inputs.is_in_domain(text))
                .unwrap_or(true)
        };
        let usable = golden.into_iter().filter_map(|Self { name, text }| {
            let as_one_case = settings.multi.then(|| Text::new(format!("1\n{text}")));
            let valid = [text].into_iter().chain(as_one_case).find(&mut is_valid);
            valid.map(|text| Self { name, text })
        });
        let mut given: Vec<_> = usable.collect();
        given.sort_by_key(|given| given.text.len());
        given
    }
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
        let Some(run) = index.checked_sub(self.given.len()) else {
            return Some(Origin::Given(self.given[index].clone()));
        };
        if self.done(index, elapsed) >= 1.0 {
            return None;
        }

        let seed = self.seed.wrapping_mul(STRIDE).wrapping_add(run as u64) % SEED_LIMIT;
        Some(self.made(seed, size_of(run, self.largest)))
    }

    /// The input that the generator makes for this seed and size, or else the one that is drawn.
    fn made(&self, seed: u64, size: Size) -> Origin {
        match &self.generator {
            Some(template) => Origin::Command(command_line(template, seed, size.name())),
            None => Origin::Drawn { seed, size },
        }
    }

    /// Inputs to try a solution on outside the search: the first `given` of the files, and then
    /// small made ones, of which one in `mid_every` is of middle size.
    pub(super) fn samples(&self, given: usize, mid_every: u64) -> impl Iterator<Item = Origin> {
        let made = (1..).map(move |seed: u64| {
            let is_mid = seed.is_multiple_of(mid_every) && self.largest != Size::Small;
            self.made(seed, if is_mid { Size::Mid } else { Size::Small })
        });
        self.given.iter().take(given).cloned().map(Origin::Given).chain(made)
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

/// The shell command: the template with `{seed}` and `{size}` filled in. If it has no `{seed}`, the
/// seed is added as the last argument.
fn command_line(template: &str, seed: u64, size: &str) -> String {
    let line = template.trim_end().replace("{size}", size);
    if line.contains("{seed}") {
        line.replace("{seed}", &seed.to_string())
    } else {
        format!("{line} {seed}")
    }
}

/// Small inputs come first, since a failure on one is quick to shrink. Then they take turns with
/// middle ones: the small crowd their pieces into corner cases, and the middle have long histories.
///
/// One input at the limits can cost as much as hundreds of others, and what it shows it mostly
/// shows at once. So those come at the even squares, 36, 64, 100 and on: several within the few
/// runs that a slow language gets, and ever more seldom in a long search.
fn size_of(run: usize, largest: Size) -> Size {
    match run + 1 {
        count if count <= OPENING_RUNS || count % 2 == 1 || largest == Size::Small => Size::Small,
        count if count.isqrt().pow(2) == count => largest,
        _ => Size::Mid,
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Given(given) => f.write_str(&given.name),
            Self::Drawn { size, .. } => write!(f, "a drawn input of size {}", size.name()),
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
                Origin::Drawn { size, .. } => size.name(),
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
