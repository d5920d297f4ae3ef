//! Finds the mirrors that a mistake spoils in nearly every run, so that `learn` cannot.
//!
//! Such a view is right until the truth first changes, and then right for most keys but not all.
//! Only that much of each run is looked at, since all that comes later follows from the mistake.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::attribute::{Attribute, Domain};
use super::candidates::candidates;
use super::coding::Coding;
use super::learn::{lasting_views, with_end};
use super::mirror::{Basis, Mirror, Pair, Pairing, Record, Sample};
use super::pulse::{pulses_of_domain, pulses_of_view};
use super::recording::{Form, View};
use super::table::Shape;

const MOST_CANDIDATES: usize = 12;
/// The view must follow so many changes, in so many runs.
const LEAST_FOLLOWED: usize = 16;
const LEAST_CONFIRMED: usize = 8;

/// The mirrors of the best view of each of the `wanted` attributes, among those that are `free`.
pub(super) fn learn(
    wanted: &[(Domain, Attribute)],
    is_free: impl Fn(&View) -> bool,
    runs: &[Pair],
    must_stop: impl Fn() -> bool,
) -> Option<Vec<Vec<Mirror>>> {
    let views = lasting_views(runs).filter(|it| matches!(it.form, Form::Code(_)) && is_free(it));
    let views: Vec<_> = views.filter(|it| it.shape != Shape::Single).collect();
    let mut found = Vec::new();
    for domain in wanted.iter().map(|it| &it.0).collect::<BTreeSet<_>>() {
        let (true_pulses, choices) =
            (pulses_of_domain(domain, runs), choices(domain, wanted, runs));
        for view in views.iter().filter(|it| it.shape == domain.shape()) {
            if must_stop() {
                return None;
            }
            let likely = candidates(view, &pulses_of_view(view, runs), domain, &true_pulses, runs);
            for candidate in likely.iter().take(MOST_CANDIDATES) {
                let with = |it: &Vec<_>| Pairing { attributes: it.clone(), ..candidate.clone() };
                found.extend(choices.iter().filter_map(|it| fit(with(it), runs)));
            }
        }
    }
    found.sort_by_key(|(merit, _)| Reverse(*merit));
    let mut kept: Vec<Vec<Mirror>> = Vec::new();
    for (_, mirror) in found {
        let is_rival = |it: &&mut Vec<Mirror>| {
            it[0].pairing.view == mirror.pairing.view || it[0].subject().tells_of(mirror.subject())
        };
        match kept.iter_mut().find(is_rival) {
            None => kept.push(vec![mirror]),
            Some(mirrors) if adds_anchor(&mirror, mirrors) => mirrors.push(mirror),
            Some(_) => {}
        }
    }
    Some(kept.into_iter().map(with_end).collect())
}

/// Whether a mirror is the best of some others over again, at points that none of them has. Seen
/// only after the last of several rules, a board would put the blame for all on that one.
fn adds_anchor(Mirror { pairing: own, .. }: &Mirror, others: &[Mirror]) -> bool {
    let best = &others[0].pairing;
    (&own.view, &own.attributes, own.placement) == (&best.view, &best.attributes, best.placement)
        && others.iter().all(|it| !it.pairing.anchor.shares_point(&own.anchor))
}

/// The attributes that a view is tried with: each wanted one, as it is and as a countdown.
fn choices(domain: &Domain, wanted: &[(Domain, Attribute)], runs: &[Pair]) -> Vec<Vec<Attribute>> {
    let subjects = wanted.iter().filter(|it| it.0 == *domain).map(|it| &it.1);
    let forms = subjects.flat_map(|it| [it.as_countdown(), it.clone()]);
    let is_kept =
        |it: &Attribute| runs.iter().any(|run| run.truth.table(domain, it).keys().next().is_some());
    let choice = |it: Attribute| [it].into_iter().chain(domain.presence()).collect();
    forms.filter(is_kept).map(choice).collect()
}

/// The mirror, after its merit: twice the changes that it follows, less its wrong values.
fn fit(pairing: Pairing, runs: &[Pair]) -> Option<(usize, Mirror)> {
    let shape = pairing.view.shape;
    let openings: Vec<_> = runs.iter().map(|run| opening(pairing.samples(*run))).collect();
    let all = || openings.iter().flatten();
    let coding = Coding::by_majority(all().map(|it| (it.class, &it.facts, it.value)), shape);
    let is_followed = |it: &&Sample| !it.is_wrong(&coding) && it.is_followed(&coding, shape);
    let followed = all().filter(is_followed).count();
    let wrong = all().filter(|it| it.is_wrong(&coding)).count();
    let has =
        |test: &dyn Fn(&Sample) -> bool| openings.iter().filter(|it| it.iter().any(test)).count();
    let record = Record {
        followed,
        confirmed: has(&|it| is_followed(&it)),
        refuted: has(&|it| it.is_wrong(&coding)),
        samples: all().count(),
        covered: all().filter(|it| coding.entry(it.class).is_some()).count(),
        ..Record::default()
    };
    // A view that differs before anything has changed holds something besides, and is no mistake.
    let starts_right = openings.iter().all(|samples| {
        let first = samples.iter().take_while(|it| it.visit == 0);
        first.clone().any(Sample::has_changed) || first.clone().all(|it| !it.is_wrong(&coding))
    });
    let is_convincing = starts_right
        && followed >= LEAST_FOLLOWED
        && record.confirmed >= LEAST_CONFIRMED
        && record.is_mostly_covered();
    let merit = (2 * followed).checked_sub(wrong).filter(|_| is_convincing)?;
    Some((merit, Mirror { pairing, coding, record, basis: Basis::Rough }))
}

/// The samples up to and with the first visit at which the subject has changed.
fn opening(mut samples: Vec<Sample>) -> Vec<Sample> {
    let change = samples.iter().find(|it| it.has_changed()).map(|it| it.visit);
    samples.retain(|it| change.is_none_or(|visit| it.visit <= visit));
    samples
}
