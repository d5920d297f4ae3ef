//! The anchors and placements at which a view changes when and where the truth does.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::attribute::Domain;
use super::mirror::{Anchor, Pair, Pairing};
use super::placement::Placement;
use super::pulse::{LEAST_COINCIDING, Pulse};
use super::recording::View;
use super::table::Shape;

/// A placement is tried on so many of the view's changes in each run.
const CHANGES_TRIED: usize = 4;
/// So many points of the solution are tried as the start of a round.
const POINTS_PER_LOOP: usize = 4;

/// The likeliest come first. They have no attributes yet.
pub(super) fn candidates(
    view: &View,
    own_pulses: &[Pulse],
    domain: &Domain,
    true_pulses: &[Pulse],
    runs: &[Pair],
) -> Vec<Pairing> {
    let pairs = own_pulses.iter().flat_map(|own| true_pulses.iter().map(move |it| (own, it)));
    let likely = pairs.filter(|(own, truth)| {
        own.changes_with(truth)
            && (view.shape != Shape::Single || truth.changes_with(own))
            && own.is_in_step_with(truth)
    });
    let mut likely: Vec<_> = likely.collect();
    likely.sort_by_cached_key(|(own, truth)| Reverse(own.likeness(truth)));

    let anchor = |in_rules: &str, in_solution: &str| Anchor {
        in_rules: in_rules.into(),
        in_solution: in_solution.into(),
    };
    let pairings = likely.into_iter().flat_map(|(own, truth)| {
        placements(own, truth, domain, runs).into_iter().map(move |placement| Pairing {
            view: view.clone(),
            domain: domain.clone(),
            attributes: Vec::new(),
            anchor: anchor(truth.latest, own.latest),
            earliest: anchor(truth.earliest, own.earliest),
            placement,
        })
    });
    pairings.collect()
}

/// Those that go by the number of rounds alone, for a view that seldom changes as it should.
/// `starts` are the points of the rules at which a round starts.
pub(super) fn by_rounds(
    view: &View,
    own_pulses: &[Pulse],
    domain: &Domain,
    starts: &BTreeSet<&String>,
    runs: &[Pair],
) -> Vec<Pairing> {
    let usual = Placement::usual(domain.shape());
    let mut found = Vec::new();
    for &start in starts {
        let rounds = |run: &Pair| run.truth.points.get(start).map_or(Some(0), |it| it.count);
        let mut likely: Vec<_> = own_pulses.iter().filter(|it| it.has_changes()).collect();
        likely.sort_by_cached_key(|own| {
            let alike = own.runs.iter().zip(runs).filter(|(own, run)| own.count == rounds(run));
            Reverse(alike.count())
        });
        for own in likely.into_iter().take(POINTS_PER_LOOP) {
            let anchor =
                |point: &str| Anchor { in_rules: start.clone(), in_solution: point.into() };
            found.extend(usual.iter().map(|&placement| Pairing {
                view: view.clone(),
                domain: domain.clone(),
                attributes: Vec::new(),
                anchor: anchor(own.latest),
                earliest: anchor(own.earliest),
                placement,
            }));
        }
    }
    found
}

/// The one or two under which the most changes of the view are at keys that the truth changed.
fn placements(own: &Pulse, truth: &Pulse, domain: &Domain, runs: &[Pair]) -> Vec<Placement> {
    let mut changes = Vec::new();
    for (run, (truth, own)) in runs.iter().zip(truth.runs.iter().zip(&own.runs)) {
        let size = run.truth.size(domain);
        let comparable = own.changes.iter().take_while(|(visit, _)| *visit < truth.seen);
        // Early ones, since a mistake may have struck later, but not neighbours.
        let early = comparable.step_by(3).take(CHANGES_TRIED);
        changes.extend(early.map(|change| (change, &truth.changes, size)));
    }
    let mut most_misses = (changes.len() as f64 * (1.0 - LEAST_COINCIDING)) as usize;
    let mut found = Vec::new();
    for placement in Placement::all(domain.shape()) {
        let misses = changes.iter().filter(|((visit, key), true_changes, size)| {
            true_changes.binary_search(&(*visit, placement.true_key(*key, *size))).is_err()
        });
        let misses = misses.take(most_misses + 1).count();
        if misses <= most_misses {
            found.push((misses, placement));
            most_misses = most_misses.min(misses + changes.len() / 20);
        }
    }
    found.retain(|(misses, _)| *misses <= most_misses);
    found.sort_by_key(|(misses, _)| *misses);
    found.into_iter().take(2).map(|(_, placement)| placement).collect()
}
