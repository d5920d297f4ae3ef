//! A mirror: the claim that a view of a solution holds the truth, in a coding of its own, whenever
//! the solution and the rules have passed two points equally often.

use std::collections::BTreeSet;

use super::attribute::{Attribute, COLUMN, COUNT, Domain, FACING, ROW};
use super::coding::{Ballot, Class, Coding, Facts, MOST_ATTRIBUTES};
use super::columns::WHOLE;
use super::placement::Placement;
use super::recording::{Recording, View};
use super::table::{Datum, END, Key, Series, Shape, Table};
use super::truth::Truth;
use super::watched::MOST_ITEMS;
use crate::trace::history::Time;

/// Once so many right answers have borne a mirror out, its failing with a wrong one does not count.
const LEAST_TO_EXCUSE: usize = 4;

/// The rules and the solution on one case.
#[derive(Clone, Copy)]
pub(super) struct Pair<'a> {
    pub truth: &'a Truth,
    pub seen: &'a Recording,
    /// The cases that come before it in the run.
    pub earlier: &'a [Truth],
    /// Whether the solution's answer to the whole run is right.
    pub is_right: bool,
}

/// The two points that are passed in step.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Anchor {
    pub in_rules: String,
    pub in_solution: String,
}

impl Anchor {
    pub fn end() -> Self {
        Self { in_rules: END.into(), in_solution: END.into() }
    }

    pub fn shares_point(&self, other: &Self) -> bool {
        self.in_rules == other.in_rules || self.in_solution == other.in_solution
    }

    /// The times of the visits to the two points, for as long as both have them.
    pub fn visits<'a>(&self, pair: Pair<'a>) -> (&'a [Time], &'a [Time]) {
        let skipped = pair.earlier.iter().map(|case| case.visits(&self.in_rules).len()).sum();
        let in_rules = pair.truth.visits(&self.in_rules);
        let in_solution = pair.seen.visits(&self.in_solution).get(skipped..).unwrap_or_default();
        let both = in_rules.len().min(in_solution.len());
        (&in_rules[..both], &in_solution[..both])
    }

    /// Whether the two points were passed equally often in every run.
    pub fn is_exact(&self, runs: &[Pair]) -> bool {
        runs.iter().all(|Pair { truth, seen, .. }| {
            let in_rules = truth.points.get(&self.in_rules).and_then(|it| it.count);
            let in_solution = seen.point(&self.in_solution).and_then(|it| it.count);
            in_rules.zip(in_solution).is_none_or(|(one, other)| one == other)
        })
    }
}

/// What is compared with what.
#[derive(Clone, Debug)]
pub(super) struct Pairing {
    pub view: View,
    pub domain: Domain,
    pub attributes: Vec<Attribute>,
    /// The last points before either side changes again, and the first after it has changed.
    pub anchor: Anchor,
    pub earliest: Anchor,
    pub placement: Placement,
}

/// One key at one visit. It stands for the later visits too, up to the key's next sample.
#[derive(Clone, Copy)]
pub(super) struct Sample {
    pub visit: usize,
    pub key: Key,
    pub facts: Facts,
    pub class: Class,
    /// The facts at the visit before, or at the start.
    pub earlier: Facts,
    pub value: Datum,
}

/// The tables of a pairing on one case.
pub(super) struct Tables<'a> {
    attributes: Vec<&'a Table>,
    view: &'a Table,
    placement: Placement,
    size: Key,
}

impl<'a> Tables<'a> {
    pub fn facts(&self, key: Key, time: Time) -> Facts {
        std::array::from_fn(|index| {
            self.attributes.get(index).map_or(Datum::Absent, |table| table.get(key, time))
        })
    }

    /// When any of the facts of a key change, after one time and up to another.
    pub fn changes(&self, key: Key, after: Time, until: Time) -> Vec<Time> {
        let mut times = Vec::new();
        for table in &self.attributes {
            times.extend(table.series(key).during(after, until).iter().map(|it| it.0));
        }
        times.sort_unstable();
        times.dedup();
        times
    }

    pub fn view_key(&self, key: Key) -> Key {
        self.placement.place(key, self.size)
    }

    /// What the view holds for a true key.
    pub fn values(&self, key: Key) -> Series<'a> {
        self.view.series(self.view_key(key))
    }
}

impl Pairing {
    pub fn at_end(&self) -> Self {
        Self { anchor: Anchor::end(), earliest: Anchor::end(), ..self.clone() }
    }

    pub fn tables<'a>(&self, Pair { truth, seen, .. }: Pair<'a>) -> Tables<'a> {
        Tables {
            attributes: self.attributes.iter().map(|it| truth.table(&self.domain, it)).collect(),
            view: seen.table(&self.view),
            placement: self.placement,
            size: truth.size(&self.domain),
        }
    }

    /// Each key at the first visit, and at each at which either side has changed it, in the
    /// order of the visits.
    pub fn samples(&self, pair: Pair) -> Vec<Sample> {
        self.samples_at(self.anchor.visits(pair), pair)
    }

    /// The samples up to and with the first visit at which the subject has changed.
    pub fn opening(&self, pair: Pair) -> Vec<Sample> {
        let (in_rules, in_solution) = self.anchor.visits(pair);
        let change = pair.truth.table(&self.domain, &self.attributes[0]).first_change_after(0);
        let before = in_rules.partition_point(|time| change.is_none_or(|it| *time < it));
        let visits = in_rules.len().min(before + 1);
        self.samples_at((&in_rules[..visits], &in_solution[..visits]), pair)
    }

    fn samples_at(&self, (in_rules, in_solution): (&[Time], &[Time]), pair: Pair) -> Vec<Sample> {
        let (tables, mut samples, mut visits) = (self.tables(pair), Vec::new(), Vec::new());
        let mut series: Vec<Series> = Vec::new();
        for &key in pair.truth.keys(&self.domain) {
            if tables.view_key(key).iter().any(|number| *number >= MOST_ITEMS) {
                continue;
            }
            let values = tables.values(key);
            series.clear();
            series.extend(tables.attributes.iter().map(|table| table.series(key)));
            let facts_at = |time| {
                let mut facts = [Datum::Absent; MOST_ATTRIBUTES];
                facts.iter_mut().zip(&series).for_each(|(fact, series)| *fact = series.at(time));
                facts
            };
            visits.clear();
            visits.push(0);
            visits.extend(values.first_seen_at(in_solution));
            visits.extend(series.iter().flat_map(|it| it.first_seen_at(in_rules)));
            visits.sort_unstable();
            visits.dedup();
            let mut earlier = facts_at(0);
            for &visit in visits.iter().take_while(|visit| **visit < in_rules.len()) {
                let (facts, value) = (facts_at(in_rules[visit]), values.at(in_solution[visit]));
                if facts[0] == Datum::Unknown {
                    continue;
                }
                samples.push(Sample {
                    visit,
                    key,
                    facts,
                    class: Class::of(&facts, self.view.shape),
                    earlier,
                    value,
                });
                earlier = facts;
            }
        }
        samples.sort_by_cached_key(|sample| sample.visit);
        samples
    }

    /// Finds the coding that suits the runs best, and how well it does. Those with right answers
    /// come first.
    pub fn fit(self, runs: &[Pair]) -> Mirror {
        let samples: Vec<_> = runs.iter().map(|pair| self.samples(*pair)).collect();
        // Runs with wrong answers have no say in a class that the others have.
        let right = samples.iter().zip(runs).filter(|(_, run)| run.is_right);
        let mut coding = elect(self.view.shape, right.map(|(samples, _)| samples.as_slice()));
        // Once a mistake has struck, all that follows is wrong, and should not count against the
        // classes that it had nothing to do with.
        let failures: Vec<_> = samples.iter().map(|it| first_wrong(&coding, it)).collect();
        if failures.iter().any(Option::is_some) || runs.iter().any(|run| !run.is_right) {
            let sound = samples.iter().zip(failures).zip(runs).map(|((samples, failure), run)| {
                let end = failure.map_or(usize::MAX, |visit| visit + usize::from(run.is_right));
                &samples[..samples.partition_point(|it| it.visit < end)]
            });
            coding = elect(self.view.shape, sound);
        }
        let (mut record, mut borne_out) = (Record::default(), 0);
        for (samples, run) in samples.iter().zip(runs) {
            let Record { confirmed, refuted, .. } = record;
            record.add(&coding, self.view.shape, samples);
            if run.is_right {
                borne_out += record.confirmed - confirmed;
            } else if borne_out >= LEAST_TO_EXCUSE && self.view.shape != Shape::Single {
                record.refuted = refuted;
            }
        }
        if self.view.shape == Shape::Single {
            let is_right = |it: &&Sample| !it.is_wrong(&coding);
            let sound = samples.iter().flat_map(|run| run.iter().take_while(is_right));
            let followed = sound.filter(|it| it.is_followed(&coding, Shape::Single));
            record.distinct = BTreeSet::from_iter(followed.map(|it| (it.visit, it.facts[0]))).len();
        }
        Mirror { pairing: self, coding, record, basis: Basis::Exact }
    }
}

fn elect<'a>(shape: Shape, runs: impl Iterator<Item = &'a [Sample]>) -> Coding {
    let ballot = |samples: &[Sample]| {
        let mut ballot = Ballot::default();
        samples.iter().for_each(|it| ballot.add(it.visit, it.class, &it.facts, it.value));
        ballot
    };
    Coding::elect(&runs.map(ballot).collect::<Vec<_>>(), shape)
}

/// The first visit at which a sample is wrong.
pub(super) fn first_wrong(coding: &Coding, samples: &[Sample]) -> Option<usize> {
    samples.iter().find(|sample| sample.is_wrong(coding)).map(|sample| sample.visit)
}

impl Sample {
    pub fn is_wrong(&self, coding: &Coding) -> bool {
        coding.entry(self.class).is_some_and(|entry| !entry.allows(&self.facts, self.value))
    }

    /// Whether the mirror's subject differs from what it was at the visit before.
    pub fn has_changed(&self) -> bool {
        self.facts[0] != self.earlier[0]
    }

    /// Whether the truth has changed, and the coding foretold that the view would change with it.
    pub fn is_followed(&self, coding: &Coding, shape: Shape) -> bool {
        // The start is no visit, so the coding is not known to hold for all of its facts.
        let compared = if self.visit == 0 { 1 } else { MOST_ATTRIBUTES };
        let has_changed = self.facts[..compared] != self.earlier[..compared];
        let Some(entry) = coding.entry(self.class).filter(|_| has_changed) else {
            return false;
        };
        // Many a value is one thing in the first round and another ever after.
        let is_step = shape != Shape::Grid
            && self.has_changed()
            && !matches!(self.earlier[0], Datum::Word(_));
        (entry.is_linear() || !is_step)
            && coding.allows(&self.earlier, self.value).map_or(entry.is_linear(), |same| !same)
    }
}

#[derive(Clone, Debug)]
pub(super) struct Mirror {
    pub pairing: Pairing,
    pub coding: Coding,
    pub record: Record,
    pub basis: Basis,
}

/// On what grounds a mirror is taken, the firmest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Basis {
    /// It has held for every key, at many visits.
    Exact,
    /// It often fails or was never tried, but its view has an exact mirror at another anchor.
    Presumed,
    /// It has held for most keys, where each run opens.
    Rough,
}

impl Mirror {
    /// Whether it is of cells or pieces, and not just a counter.
    pub fn is_of_board(&self) -> bool {
        match &self.pairing.domain {
            Domain::Cells(_) | Domain::Pieces(..) => true,
            Domain::Value(attribute) => [ROW, COLUMN, FACING].contains(&attribute.aspect.as_str()),
            Domain::Items(_) => false,
        }
    }

    /// Whether it is of a lone number, such as a score, or of how many there are of something.
    pub fn is_of_counter(&self) -> bool {
        let aspect = self.subject().aspect.as_str();
        self.pairing.view.shape == Shape::Single
            && ([WHOLE, COUNT].contains(&aspect) || aspect.ends_with(')'))
    }

    /// When the truth first takes a value for which the coding has no formula.
    pub fn first_blind_spot(&self, pair: Pair) -> Option<Time> {
        self.first_change(pair, |it| self.coding.entry(it.class).is_none())
    }

    /// Whether it is of the values of a layer.
    pub fn is_of_layer(&self) -> bool {
        self.pairing.view.shape == Shape::Grid && self.subject().aspect == WHOLE
    }

    /// Whether the coding has a formula for most of what a case holds.
    pub fn covers(&self, pair: Pair) -> bool {
        let samples = self.pairing.samples(pair);
        let covered = samples.iter().filter(|it| self.coding.entry(it.class).is_some());
        2 * covered.count() >= samples.len()
    }

    /// When the truth first makes a change that the coding hides, by writing both values alike.
    pub fn first_hidden_change(&self, pair: Pair) -> Option<Time> {
        self.first_change(pair, |it| {
            let allows = |facts| self.coding.allows(facts, it.value) == Some(true);
            allows(&it.earlier) && allows(&it.facts)
        })
    }

    /// The rules' time at the first visit that sees a wanted change of the subject.
    fn first_change(&self, pair: Pair, is_wanted: impl Fn(&Sample) -> bool) -> Option<Time> {
        let samples = self.pairing.samples(pair);
        let change = samples.iter().find(|it| it.has_changed() && is_wanted(it))?;
        Some(self.pairing.anchor.visits(pair).0[change.visit])
    }

    /// Whether the two mirror the same part of the state.
    pub fn is_twin_of(&self, other: &Self) -> bool {
        self.pairing.domain == other.pairing.domain && self.subject() == other.subject()
    }

    /// The attribute that explains its view best.
    pub fn subject(&self) -> &Attribute {
        &self.pairing.attributes[0]
    }
}

/// How a mirror did on the runs that it was learnt from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Record {
    /// How many changes of the truth the view followed before it was first wrong, at how many
    /// visits, and in how many runs.
    pub followed: usize,
    pub visits: usize,
    pub confirmed: usize,
    /// For a single value, how many of those changes differ in their visit or their outcome. A loop's
    /// counter may follow the truth for as long as that opens alike in all runs.
    pub distinct: usize,
    /// The runs in which it was wrong at some visit, and those of them in which it came right again.
    pub refuted: usize,
    pub healed: usize,
    /// How many samples there were before that, and for how many the coding has a formula.
    pub samples: usize,
    pub covered: usize,
}

impl Record {
    pub fn uncovered(&self) -> usize {
        self.samples - self.covered
    }

    /// Whether the coding has a formula for nine samples in ten.
    pub fn is_mostly_covered(&self) -> bool {
        10 * self.uncovered() <= self.samples
    }

    fn add(&mut self, coding: &Coding, shape: Shape, samples: &[Sample]) {
        let failure = first_wrong(coding, samples);
        let (sound, rest) =
            samples.split_at(samples.partition_point(|it| failure.is_none_or(|at| it.visit < at)));
        let followed_before = self.followed;
        for visit in sound.chunk_by(|a, b| a.visit == b.visit) {
            let followed = visit.iter().filter(|sample| sample.is_followed(coding, shape)).count();
            self.followed += followed;
            self.visits += usize::from(followed > 0);
        }
        self.confirmed += usize::from(self.followed > followed_before);
        self.samples += sound.len();
        self.covered += sound.iter().filter(|it| coding.entry(it.class).is_some()).count();
        self.refuted += usize::from(failure.is_some());

        let mut wrong = BTreeSet::new();
        let mut visits = rest.chunk_by(|a, b| a.visit == b.visit);
        self.healed += usize::from(visits.any(|visit| {
            for sample in visit {
                _ = if sample.is_wrong(coding) {
                    wrong.insert(sample.key)
                } else {
                    wrong.remove(&sample.key)
                };
            }
            wrong.is_empty()
        }));
    }
}
