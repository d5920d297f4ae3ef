//! Tells how unlike the others a run of the rules is, so that the draws which do something new can be
//! chosen.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use foldhash::HashMap;

/// The work of drawing, validating and reading a byte of input, most of which is in no counted loop.
pub(crate) const WORK_PER_BYTE: u64 = 20;

/// Something that tells one run of the rules from another.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum Feature {
    /// A probe fired a number of times that has this many bits: 0, 1, 2 to 3, 4 to 7 and so on.
    Hits { probe: usize, bits: u32 },
    /// The hash of the output.
    Answer(u64),
}

/// What the rules did on one draw.
pub(crate) struct Profile {
    /// The last is its answer.
    pub features: Vec<Feature>,
    /// In passes of a loop.
    pub work: u64,
}

impl Profile {
    /// `hits` says how often each probe fired, and `passes` what the draw and the run counted.
    pub fn new(input: &str, answer: &str, hits: &[u64], passes: u64) -> Self {
        let bucket = |(probe, hits): (usize, &u64)| Feature::Hits {
            probe,
            bits: u64::BITS - hits.leading_zeros(),
        };
        let answer = Feature::Answer(fingerprint(answer));
        Self {
            features: hits.iter().enumerate().map(bucket).chain([answer]).collect(),
            // A recursion makes no passes, but it fires probes.
            work: passes + hits.iter().sum::<u64>() + WORK_PER_BYTE * input.len() as u64,
        }
    }
}

/// How many of the chosen draws have had each feature.
#[derive(Default)]
pub(crate) struct Novelty(HashMap<Feature, u32>);

impl Novelty {
    /// A new feature counts 1. That falls steeply, so that one rare feature outweighs many common ones.
    pub fn of(&self, features: &[Feature]) -> f64 {
        let times = |feature| f64::from(self.0.get(feature).map_or(1, |seen| seen + 1));
        features.iter().map(times).map(|times| 1.0 / (times * times)).sum()
    }

    /// The same for a test, which is worth less for each other that has its answer: a solution that
    /// prints the commonest answer whatever it reads should not pass most of a set.
    #[cfg(feature = "cli")]
    pub fn of_test(&self, profile: &Profile) -> f64 {
        let answer = profile.features.last().and_then(|answer| self.0.get(answer));
        self.of(&profile.features) / f64::from(answer.map_or(1, |times| times + 1))
    }

    pub fn note(&mut self, features: &[Feature]) {
        features.iter().for_each(|feature| *self.0.entry(*feature).or_default() += 1);
    }
}

/// Stands for an answer, which may be too long to keep.
pub(super) fn fingerprint(answer: &str) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(answer)
}
