//! Finds a solution's mirrors, from runs in which its answer is right, as far as there are such.
//!
//! Every view might mirror every domain of its shape, at every pair of points. The pairs whose
//! pulses agree are tried on a few short runs, and only the best of those on all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::attribute::{Attribute, COUNT, DISTANCE, Domain, Numbering, PLACED, RANK};
use super::candidates::candidates;
use super::coding::MOST_ATTRIBUTES;
use super::columns::{SUM, WHOLE, is_least};
use super::merit::{best_of, is_convincing, merit, tells_pieces_apart};
use super::mirror::{Anchor, Basis, Mirror, Pair, Pairing, Record};
use super::placement::{Placement, Turn};
use super::pulse::{Pulse, pulses_of_domain, pulses_of_view};
use super::recording::{Form, Origin, View};
use super::table::{Datum, Shape, Table};
use crate::trace::history::Time;

/// How many short runs the candidates are tried on, and how many of them go on to all the runs.
const SHORT_RUNS: usize = 8;
const MOST_FINALISTS: usize = 2;
/// So many pairs of a candidate and an attribute are tried, the likeliest candidates first.
const FITS_SCREENED: usize = 160;

/// The mirrors of each view that has any, the best first.
pub(super) fn learn(runs: &[Pair], must_stop: impl Fn() -> bool) -> Option<Vec<Vec<Mirror>>> {
    let domains: BTreeSet<_> = runs.iter().flat_map(|run| run.truth.domains.keys()).collect();
    let targets = domains.into_iter().filter(|domain| is_distinct(domain, runs));
    let targets: Vec<_> = targets.map(|domain| Target::new(domain, runs)).collect();

    let mut learnt: Vec<Vec<Mirror>> = Vec::new();
    for view in lasting_views(runs) {
        if must_stop() {
            return None;
        }
        if is_told_better(view, &learnt) {
            continue;
        }
        let own = pulses_of_view(view, runs);
        let targets = targets.iter().filter(|target| target.domain.shape() == view.shape);
        let found = targets.map(|target| best_of(target.mirrors(view, &own, runs)));
        let best = found.min_by_key(|it| Reverse(it.first().map(merit)));
        learnt.extend(best.filter(|mirrors| !mirrors.is_empty()).map(with_end));
    }
    Some(learnt)
}

/// The views that may hold some of the state.
pub(super) fn lasting_views<'a>(runs: &[Pair<'a>]) -> impl Iterator<Item = &'a View> {
    let views: BTreeSet<_> = runs.iter().flat_map(|run| run.seen.views.keys()).collect();
    views.into_iter().filter(|view| !is_temporary(view, runs) && !is_one_item_of_many(view, runs))
}

/// A mistake that strikes in every round leaves no run in which a view ends right. So one that lasts
/// is presumed to hold the state at the end as it does before.
pub(super) fn with_end(mut mirrors: Vec<Mirror>) -> Vec<Mirror> {
    let best = &mirrors[0];
    let view = &best.pairing.view;
    let is_lasting = view.shape == Shape::Grid || mirrors.len() > 2 || best.basis == Basis::Rough;
    let is_state = is_lasting && view.is_variable() && matches!(view.form, Form::Code(_));
    if is_state && mirrors.iter().all(|it| it.pairing.anchor != Anchor::end()) {
        let (pairing, basis) = (best.pairing.at_end(), best.basis.max(Basis::Presumed));
        mirrors.push(Mirror { pairing, basis, ..best.clone() });
    }
    mirrors
}

/// Whether a domain is worth trying. The first piece of a kind is not if there are others, nor is
/// a compact numbering if no piece ever leaves.
pub(super) fn is_distinct(domain: &Domain, runs: &[Pair]) -> bool {
    let pieces = |kind: &str| Domain::Pieces(kind.into(), Numbering::Fixed);
    match domain {
        Domain::Value(Attribute { source, aspect }) if aspect != COUNT => {
            runs.iter().all(|run| run.truth.keys(&pieces(source)).len() <= 1)
        }
        Domain::Pieces(kind, Numbering::Compact) => runs.iter().any(|run| {
            let placed = run.truth.table(&pieces(kind), &Attribute::new(kind, PLACED));
            placed.values().any(|it| it == Datum::Absent)
        }),
        _ => true,
    }
}

fn is_temporary(view: &View, runs: &[Pair]) -> bool {
    let Origin::Variable { function, .. } = &view.origin else { return false };
    runs.iter().any(|run| run.seen.inner_functions.contains(function))
}

/// Where a cell's list may have any length, the item at an index is no field of the cell.
fn is_one_item_of_many(view: &View, runs: &[Pair]) -> bool {
    matches!(&view.form, Form::Code(code) if code.starts_with("{}[r][c]["))
        && runs.iter().any(|run| run.seen.ragged.contains(&view.origin))
}

/// Whether this adds up by cell a part of some pieces that are known by their numbers.
fn is_told_better(view: &View, learnt: &[Vec<Mirror>]) -> bool {
    let mut pairings = learnt.iter().map(|mirrors| &mirrors[0].pairing);
    matches!(view.form, Form::Sum { .. })
        && pairings
            .any(|it| it.view.origin == view.origin && matches!(it.domain, Domain::Pieces(..)))
}

/// A domain that views are tried against.
struct Target<'a> {
    domain: &'a Domain,
    attributes: Vec<&'a Attribute>,
    pulses: Vec<Pulse<'a>>,
    short_runs: Vec<Pair<'a>>,
}

impl<'a> Target<'a> {
    fn new(domain: &'a Domain, runs: &[Pair<'a>]) -> Self {
        let pulses = pulses_of_domain(domain, runs);

        // What never changes can only be the background of a grid.
        let all =
            runs.iter().filter_map(|run| run.truth.domains.get(domain)).flat_map(BTreeMap::iter);
        let used = all.filter(|(attribute, it)| {
            !is_least(&attribute.aspect)
                && (domain.shape() == Shape::Grid || it.times().any(|time| time > 0))
        });
        let attributes: BTreeSet<_> = used.map(|(attribute, _)| attribute).collect();

        let mut short_runs = runs.to_vec();
        short_runs.sort_by_cached_key(|run| {
            let times: Vec<Time> = run.truth.tables(domain).flat_map(Table::times).collect();
            let is_dull = BTreeSet::from_iter(&times).len() < 5;
            (is_dull, times.len() + run.truth.keys(domain).len())
        });
        short_runs.truncate(SHORT_RUNS);
        Self { domain, attributes: attributes.into_iter().collect(), pulses, short_runs }
    }

    /// One choice of attributes and placement, at each anchor at which it holds.
    fn mirrors(&self, view: &View, own_pulses: &[Pulse], runs: &[Pair]) -> Vec<Mirror> {
        if self.attributes.iter().any(|it| it.aspect == DISTANCE) {
            return Vec::from_iter(self.mirror_of_search(view, runs));
        }
        if matches!(&view.form, Form::Code(code) if is_least(code)) {
            return Vec::new();
        }
        let candidates = candidates(view, own_pulses, self.domain, &self.pulses, runs);
        let mut screened: Vec<Mirror> = Vec::new();
        for candidate in candidates.iter().take(FITS_SCREENED / self.attributes.len().clamp(1, 20))
        {
            screened.extend(self.explain(candidate, &self.short_runs, 2));
        }
        screened.retain(|it| it.record.visits >= it.record.refuted.max(2));
        screened.sort_by_key(|mirror| Reverse(merit(mirror)));
        let finalists = screened.iter().take(MOST_FINALISTS);
        let finalists = finalists.filter_map(|it| self.explain(&it.pairing, runs, MOST_ATTRIBUTES));
        let is_apt = |it: &Mirror| match &view.form {
            Form::Rank { .. } => it.subject().aspect == RANK,
            // Where the rules keep a list too, its items tell more than its sum.
            Form::Code(code) if code == SUM => it.subject().aspect == WHOLE,
            _ => true,
        };
        let finalists = finalists.filter(is_convincing).filter(is_apt);
        let best =
            finalists.filter(|it| tells_pieces_apart(it, runs)).min_by_key(|it| Reverse(merit(it)));
        let Some(Mirror { pairing: best, .. }) = best else { return Vec::new() };

        let at_end = best.at_end();
        let likely = candidates.into_iter().filter(|it| it.placement == best.placement);
        let likely = likely.map(|it| Pairing { attributes: best.attributes.clone(), ..it });
        let likely = likely.filter(|it| {
            let Record { visits, refuted, healed, .. } = it.clone().fit(&self.short_runs).record;
            it.anchor == best.anchor || visits > refuted && healed < 3
        });
        likely.chain([at_end]).map(|it| it.fit(runs)).filter(is_convincing).collect()
    }

    /// A search is compared once, by what the view holds when the solution ends.
    fn mirror_of_search(&self, view: &View, runs: &[Pair]) -> Option<Mirror> {
        let placements = Placement::all(Shape::Grid).into_iter();
        let usual = placements
            .filter(|it| it.turn != Turn::UpsideDown && [[0, 0], [1, 1]].contains(&it.offset));
        let fitted = usual.filter_map(|placement| {
            let (view, domain) = (view.clone(), self.domain.clone());
            let (anchor, earliest) = (Anchor::end(), Anchor::end());
            let pairing =
                Pairing { view, domain, attributes: Vec::new(), anchor, earliest, placement };
            self.explain(&pairing, runs, 2)
        });
        let fitted = fitted.filter(|it| it.subject().aspect == DISTANCE && is_convincing(it));
        fitted.min_by_key(|it| Reverse(merit(it)))
    }

    /// Takes the attribute that explains the view best, and for a grid up to so many more as help.
    fn explain(&self, pairing: &Pairing, runs: &[Pair], most: usize) -> Option<Mirror> {
        let placed = self.domain.presence();
        let (mut best, mut latest): (Option<Mirror>, Option<Mirror>) = (None, None);
        for _ in 0..if self.domain.shape() == Shape::Grid { most } else { 1 } {
            let taken = latest.as_ref().map_or(&[][..], |it| &it.pairing.attributes);
            let is_new =
                |it: &&&Attribute| taken.is_empty() || it.is_plain() && !taken.contains(it);
            let widened = self.attributes.iter().filter(is_new).map(|added| {
                let more = [*added].into_iter().chain(placed.iter().filter(|it| it != added));
                let attributes = taken.iter().chain(more).cloned().collect();
                Pairing { attributes, ..pairing.clone() }.fit(runs)
            });
            let widened = widened.min_by_key(|mirror| Reverse(merit(mirror)));
            // Any attribute helps a little, by splitting a class in which a mistake shows.
            let old = best
                .as_ref()
                .map_or(Record { samples: usize::MAX, ..Record::default() }, |it| it.record);
            let is_better = |Mirror { record: new, .. }: &Mirror| {
                new.followed > old.followed + old.followed / 10
                    || new.followed > old.followed && new.confirmed > old.confirmed * 3 / 2
                    || new.followed >= old.followed && 2 * new.uncovered() < old.uncovered()
            };
            let Some(widened) = widened else { break };
            if !is_better(&widened) {
                // Two may help only together, where a board has both walls and timers in it.
                if best.is_none()
                    || old.is_mostly_covered()
                    || widened.record.covered <= old.covered
                {
                    break;
                }
                latest = Some(widened);
                continue;
            }
            let record = best.insert(latest.insert(widened).clone()).record;
            if record.uncovered() == 0 && record.refuted == 0 {
                break;
            }
        }
        best
    }
}
