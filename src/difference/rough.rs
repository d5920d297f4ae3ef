//! Finds the mirrors that a mistake spoils in nearly every run, so that `learn` cannot.
//!
//! Such a view is right until the truth first changes, and then right for most keys but not all.
//! Only that much of each run is looked at, since all that comes later follows from the mistake.

use std::collections::{BTreeMap, BTreeSet};

use super::attribute::{Attribute, Domain, PLACED};
use super::candidates::candidates;
use super::coding::Coding;
use super::learn::{lasting_views, with_end};
use super::mirror::{Basis, Mirror, Pair, Pairing, Record, Sample};
use super::pulse::{pulses_of_domain, pulses_of_view};
use super::recording::Form;
use super::table::Shape;

const MOST_CANDIDATES: usize = 12;
/// The view must follow so many changes, in so many runs.
const LEAST_FOLLOWED: usize = 16;
const LEAST_CONFIRMED: usize = 8;

/// The best mirror of each of the `wanted` attributes that has one.
pub(super) fn learn(
    wanted: &[(Domain, Attribute)],
    runs: &[Pair],
    must_stop: impl Fn() -> bool,
) -> Option<Vec<Vec<Mirror>>> {
    let domains: BTreeSet<_> = wanted.iter().map(|it| &it.0).collect();
    let domains = domains.into_iter().filter(|it| it.shape() != Shape::Single);
    let domains: Vec<_> = domains.map(|it| (it, pulses_of_domain(it, runs))).collect();
    let mut best: BTreeMap<_, (usize, Mirror)> = BTreeMap::new();
    for view in lasting_views(runs).filter(|it| matches!(it.form, Form::Code(_))) {
        for (domain, pulses) in domains.iter().filter(|it| it.0.shape() == view.shape) {
            if must_stop() {
                return None;
            }
            let found = candidates(view, &pulses_of_view(view, runs), domain, pulses, runs);
            for candidate in found.iter().take(MOST_CANDIDATES) {
                for (_, subject) in wanted.iter().filter(|it| it.0 == **domain) {
                    let forms = runs
                        .iter()
                        .filter_map(|run| run.truth.domains.get(*domain))
                        .flat_map(BTreeMap::keys);
                    let forms: BTreeSet<_> = forms
                        .filter(|it| {
                            it.source == subject.source && it.aspect.starts_with(&subject.aspect)
                        })
                        .collect();
                    for form in forms {
                        let placed = matches!(domain, Domain::Pieces(_))
                            .then(|| Attribute::new(&subject.source, PLACED));
                        let attributes = [form.clone()].into_iter().chain(placed).collect();
                        let Some(fitted) = fit(Pairing { attributes, ..candidate.clone() }, runs)
                        else {
                            continue;
                        };
                        if best.get(&(*domain, subject)).is_none_or(|it| it.0 < fitted.0) {
                            best.insert((*domain, subject), fitted);
                        }
                    }
                }
            }
        }
    }
    Some(best.into_values().map(|(_, mirror)| with_end(vec![mirror])).collect())
}

/// The mirror, after by how many its right changes outnumber its wrong values.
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
    let starts_right = openings.iter().all(|samples| {
        let change = samples.iter().find(|it| it.facts[0] != it.earlier[0]).map(|it| it.visit);
        samples
            .iter()
            .all(|it| change.is_none_or(|visit| visit == it.visit) || !it.is_wrong(&coding))
    });
    let is_convincing = starts_right
        && followed >= LEAST_FOLLOWED
        && record.confirmed >= LEAST_CONFIRMED
        && 10 * record.uncovered() <= record.samples;
    let margin = (2 * followed).checked_sub(wrong).filter(|_| is_convincing)?;
    Some((margin, Mirror { pairing, coding, record, basis: Basis::Rough }))
}

/// The samples up to and with the first visit at which the subject has changed.
fn opening(mut samples: Vec<Sample>) -> Vec<Sample> {
    let change = samples.iter().find(|it| it.facts[0] != it.earlier[0]).map(|it| it.visit);
    samples.retain(|it| change.is_none_or(|visit| it.visit <= visit));
    samples
}
