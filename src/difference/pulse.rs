//! When and where some tables change, as seen from each point of the code. Comparing the pulses of
//! the rules and of a solution rules out nearly every pair of points before any value is looked at.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::attribute::Domain;
use super::mirror::Pair;
use super::recording::View;
use super::table::{END, Key, Table, Visits};
use crate::trace::history::Time;

/// Two points are in step if their counts are within one of each other in most runs. Fewer will do
/// if one side only ever idles on after the other has stopped.
const MOSTLY: f64 = 0.75;
const SOMETIMES: f64 = 0.3;
/// This share of a view's changes must come with changes of the truth.
pub(super) const LEAST_COINCIDING: f64 = 0.6;

/// A set of points that no change of the tables ever comes between.
pub(super) struct Pulse<'a> {
    pub earliest: &'a str,
    pub latest: &'a str,
    pub runs: Vec<Beats>,
}

pub(super) struct Beats {
    /// How many visits there were, and how many of them were seen.
    pub count: Option<usize>,
    pub seen: usize,
    /// Each visit with each key that has changed since the one before, sorted.
    pub changes: Vec<(usize, Key)>,
    /// A bit for each of the first visits, which says whether anything had changed.
    mask: u64,
}

pub(super) fn pulses_of_domain<'a>(domain: &Domain, runs: &[Pair<'a>]) -> Vec<Pulse<'a>> {
    let points = runs.iter().flat_map(|run| run.truth.points.keys()).collect();
    let tables: Vec<_> = runs.iter().map(|run| run.truth.tables(domain).collect()).collect();
    pulses(&points, &tables, |run, point| runs[run].truth.points.get(point))
}

pub(super) fn pulses_of_view<'a>(view: &'a View, runs: &[Pair<'a>]) -> Vec<Pulse<'a>> {
    let points = runs.iter().flat_map(|run| run.seen.points(view)).collect();
    let tables: Vec<_> = runs.iter().map(|run| vec![run.seen.table(view)]).collect();
    pulses(&points, &tables, |run, point| runs[run].seen.point(point))
}

/// The pulses of some tables in each run, the latest first.
fn pulses<'a>(
    points: &BTreeSet<&'a String>,
    tables: &[Vec<&Table>],
    visits: impl Fn(usize, &str) -> Option<&'a Visits>,
) -> Vec<Pulse<'a>> {
    let change_times = tables.iter().map(|tables| {
        let times: BTreeSet<Time> = tables.iter().flat_map(|table| table.times()).collect();
        Vec::from_iter(times)
    });
    let change_times: Vec<_> = change_times.collect();
    let times = |run, point| visits(run, point).map_or(&[][..], |it| &it.times);
    let mut sets: BTreeMap<_, BTreeSet<_>> = BTreeMap::new();
    for point in points.iter().filter(|point| **point != END) {
        let (mut signature, mut lateness) = (Vec::new(), 0);
        for (run, changes) in change_times.iter().enumerate() {
            signature.push(times(run, point).len());
            signature.extend(visits(run, point).and_then(|it| it.count));
            for time in times(run, point) {
                signature.push(changes.partition_point(|at| at <= time));
                lateness += u64::from(*time);
            }
        }
        sets.entry(signature).or_default().insert((lateness, point.as_str()));
    }
    let ends = sets.into_values().filter_map(|set| Some((*set.last()?, set.first()?.1)));
    let mut ends: Vec<_> = ends.collect();
    ends.sort_by_key(|it| Reverse(*it));
    let pulse = |((_, latest), earliest)| {
        let beats = tables.iter().enumerate().map(|(run, tables)| {
            let count = visits(run, latest).map_or(Some(0), |it| it.count);
            Beats::new(tables, times(run, latest), count)
        });
        Pulse { earliest, latest, runs: beats.collect() }
    };
    ends.into_iter().map(pulse).collect()
}

impl Beats {
    fn new(tables: &[&Table], times: &[Time], count: Option<usize>) -> Self {
        let mut changes: Vec<_> = tables.iter().flat_map(|it| it.changes_between(times)).collect();
        changes.sort_unstable();
        changes.dedup();
        let mask = changes.iter().fold(0, |mask, it| mask | 1_u64.unbounded_shl(it.0 as u32));
        Self { count, seen: times.len(), changes, mask }
    }
}

impl Pulse<'_> {
    /// Whether anything changes between its visits.
    pub fn has_changes(&self) -> bool {
        self.runs.iter().any(|it| it.mask != 0)
    }

    pub fn is_in_step_with(&self, other: &Self) -> bool {
        let counts = self.runs.iter().zip(&other.runs).filter_map(|(a, b)| a.count.zip(b.count));
        let (mut near, mut fewer, mut more) = (0.0, 0.0, 0.0);
        for (own, others) in counts.filter(|(a, b)| *a.max(b) > 2) {
            match own.abs_diff(others) {
                0 | 1 => near += 1.0,
                _ if own < others => fewer += 1.0,
                _ => more += 1.0,
            }
        }
        near >= (near + fewer + more) * if fewer * more == 0.0 { SOMETIMES } else { MOSTLY }
    }

    /// In how many runs the two are passed equally often, and this one changes only with the other.
    pub fn likeness(&self, other: &Self) -> usize {
        let is_alike =
            |(a, b): &(&Beats, &Beats)| a.count == b.count && a.mask != 0 && a.mask & !b.mask == 0;
        self.runs.iter().zip(&other.runs).filter(is_alike).count()
    }

    /// Whether it changes at all, and mostly at visits at which the other does.
    pub fn changes_with(&self, other: &Self) -> bool {
        let (mut own, mut shared) = (0, 0);
        for (a, b) in self.runs.iter().zip(&other.runs) {
            let changed = a.mask & !u64::MAX.unbounded_shl(b.seen as u32);
            own += changed.count_ones();
            shared += (changed & b.mask).count_ones();
        }
        own > 1 && f64::from(shared) >= LEAST_COINCIDING * f64::from(own)
    }
}
