//! How a solution writes the truth: a formula for each class of true value, found by a vote of runs.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::table::{Datum, Shape};

/// The most attributes that one view may be made from.
pub(super) const MOST_ATTRIBUTES: usize = 4;
/// A formula is taken if it holds at first in this many runs, and in this share of those that have
/// its class. It must also hold at so many visits for each run in which it comes to fail.
const LEAST_RUNS: usize = 2;
const LEAST_SHARE: f64 = 0.5;
const LEAST_VISITS_PER_FAILURE: usize = 1;

/// What some attributes hold for one key.
pub(super) type Facts = [Datum; MOST_ATTRIBUTES];

/// A hash of some facts that takes in only the sign of each number. An empty cell, a ruin or a piece
/// that has left may so each be written in a way of its own. A single number has just one class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Class(u64);

impl Class {
    pub fn of(facts: &Facts, shape: Shape) -> Self {
        let mut hasher = FixedState::default().build_hasher();
        for datum in facts {
            match datum {
                Datum::Absent => hasher.write_i64(2),
                Datum::Unknown => hasher.write_i64(3),
                Datum::Number(_) if shape == Shape::Single => hasher.write_i64(1),
                Datum::Number(number) => hasher.write_i64(number.signum()),
                Datum::Word(word) => word.hash(&mut hasher),
            }
        }
        Self(hasher.finish())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Formula {
    /// The number in this one of the facts, or its negative, plus a constant.
    Linear {
        fact: usize,
        is_negated: bool,
        constant: i64,
    },
    /// The number plus a constant, but never below a floor, as a timer that stops. One that shares
    /// a board with other numbers is often negated.
    Floored {
        fact: usize,
        is_negated: bool,
        constant: i64,
        floor: i64,
    },
    Constant(Datum),
}

impl Formula {
    /// Each formula that gives this value for these facts.
    fn all_giving(value: Datum, facts: &Facts) -> Vec<Self> {
        let mut found = vec![Self::Constant(value)];
        for (fact, datum) in facts.iter().enumerate() {
            let Some((value, number)) = value.number().zip(datum.number()) else { continue };
            let linear = |is_negated, constant| Self::Linear { fact, is_negated, constant };
            let constant = value.wrapping_sub(number);
            found.extend([linear(false, constant), linear(true, value.wrapping_add(number))]);
            for (is_negated, value) in [(false, value), (true, value.wrapping_neg())] {
                let constant = value.wrapping_sub(number);
                let floors = (0..=value.min(1)).filter(|floor| constant < *floor);
                found.extend(floors.map(|floor| Self::Floored {
                    fact,
                    is_negated,
                    constant,
                    floor,
                }));
            }
        }
        found
    }

    fn apply(self, facts: &Facts) -> Datum {
        match self {
            Self::Constant(datum) => datum,
            Self::Floored { fact, is_negated, constant, floor } => {
                let timer = constant.wrapping_add(facts[fact].number().unwrap_or(0)).max(floor);
                Datum::Number(if is_negated { -timer } else { timer })
            }
            Self::Linear { fact, is_negated, constant } => {
                let number = facts[fact].number().unwrap_or(0);
                let term = if is_negated { number.wrapping_neg() } else { number };
                Datum::Number(constant.wrapping_add(term))
            }
        }
    }
}

/// How long each formula holds in one run, for each class that the run has.
#[derive(Default)]
pub(super) struct Ballot(BTreeMap<Class, Votes>);

struct Votes {
    /// The latest visit that had the class, and how many before it did.
    visit: usize,
    earlier_visits: usize,
    standing: Vec<Formula>,
    /// Each with the number of visits at which it held.
    fallen: Vec<(Formula, usize)>,
}

impl Ballot {
    /// The visits must come in order.
    pub fn add(&mut self, visit: usize, class: Class, facts: &Facts, value: Datum) {
        let votes = self.0.entry(class).or_insert_with(|| {
            let standing = Formula::all_giving(value, facts);
            Votes { visit, earlier_visits: 0, standing, fallen: Vec::new() }
        });
        votes.earlier_visits += usize::from(std::mem::replace(&mut votes.visit, visit) != visit);
        let fallen = votes.standing.extract_if(.., |formula| formula.apply(facts) != value);
        votes.fallen.extend(fallen.map(|formula| (formula, votes.earlier_visits)));
    }
}

/// A class that is not here may be written as anything.
#[derive(Clone, Debug)]
pub(super) struct Coding {
    shape: Shape,
    entries: BTreeMap<Class, Entry>,
}

#[derive(Clone, Debug)]
pub(super) struct Entry {
    /// All that did equally well. A value is wrong only if none of them gives it.
    formulas: Vec<Formula>,
}

/// What a formula has got from all the ballots.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    visits: usize,
    /// The runs in which it held at first, and those in which it held to the end.
    opened: usize,
    held: usize,
}

impl Coding {
    pub fn elect(ballots: &[Ballot], shape: Shape) -> Self {
        let mut tally: BTreeMap<Class, (usize, BTreeMap<Formula, Support>)> = BTreeMap::new();
        for (class, votes) in ballots.iter().flat_map(|ballot| &ballot.0) {
            let (runs, supports) = tally.entry(*class).or_default();
            *runs += 1;
            let standing = votes.standing.iter().map(|it| (*it, votes.earlier_visits + 1, 1));
            let fallen = votes.fallen.iter().map(|(formula, visits)| (*formula, *visits, 0));
            for (formula, visits, held) in standing.chain(fallen).filter(|it| it.1 > 0) {
                let support = supports.entry(formula).or_default();
                support.visits += visits;
                support.opened += 1;
                support.held += held;
            }
        }
        let entries = tally.into_iter().filter_map(|(class, (runs, supports))| {
            let best = *supports.values().max()?;
            let formulas = supports.into_iter().filter(|it| it.1 == best).map(|it| it.0).collect();
            let broken = runs - best.held;
            let is_taken = best.opened >= LEAST_RUNS
                && best.opened as f64 >= LEAST_SHARE * runs as f64
                && best.visits >= LEAST_VISITS_PER_FAILURE * broken;
            is_taken.then_some((class, Entry { formulas }))
        });
        Self { shape, entries: entries.collect() }
    }

    /// For each class, the formulas that give the most of some values, if that is over half.
    pub fn by_majority<'a>(
        samples: impl Iterator<Item = (Class, &'a Facts, Datum)>,
        shape: Shape,
    ) -> Self {
        let mut tally: BTreeMap<Class, (usize, BTreeMap<Formula, usize>)> = BTreeMap::new();
        for (class, facts, value) in samples {
            let (count, votes) = tally.entry(class).or_default();
            *count += 1;
            for formula in Formula::all_giving(value, facts) {
                *votes.entry(formula).or_default() += 1;
            }
        }
        let entries = tally.into_iter().filter_map(|(class, (count, votes))| {
            let most = *votes.values().max()?;
            let formulas = votes.into_iter().filter(|it| it.1 == most).map(|it| it.0).collect();
            (most >= LEAST_RUNS && 2 * most > count).then_some((class, Entry { formulas }))
        });
        Self { shape, entries: entries.collect() }
    }

    /// Whether it writes some class of values as a number that goes with the true one.
    pub fn is_linear(&self) -> bool {
        self.entries.values().any(Entry::is_linear)
    }

    /// How many different things it writes. A coding that loses information has fewer.
    pub fn variety(&self) -> usize {
        if self.is_linear() {
            return usize::MAX;
        }
        self.entries.values().map(|entry| entry.formulas[0]).collect::<BTreeSet<_>>().len()
    }

    pub fn entry(&self, class: Class) -> Option<&Entry> {
        self.entries.get(&class)
    }

    /// What the solution should hold, if that is known.
    pub fn expected(&self, facts: &Facts) -> Option<Datum> {
        self.entry(Class::of(facts, self.shape)).map(|entry| entry.formulas[0].apply(facts))
    }

    /// Whether the solution may hold a value, if that is known.
    pub fn allows(&self, facts: &Facts, value: Datum) -> Option<bool> {
        self.entry(Class::of(facts, self.shape)).map(|entry| entry.allows(facts, value))
    }
}

impl Entry {
    pub fn allows(&self, facts: &Facts, value: Datum) -> bool {
        self.formulas.iter().any(|formula| formula.apply(facts) == value)
    }

    /// Whether it writes different numbers differently.
    pub fn is_linear(&self) -> bool {
        !self.formulas.iter().any(|formula| matches!(formula, Formula::Constant(_)))
    }
}
