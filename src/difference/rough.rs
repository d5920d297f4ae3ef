//! Finds the mirrors that a mistake spoils in nearly every run, so that `learn` cannot.
//!
//! Such a view is right until the truth first changes, and then right for most keys but not all.
//! Only that much of each run is looked at, since all that comes later follows from the mistake. A
//! view that starts with what the input gives need hardly ever follow.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::attribute::{Attribute, COLUMN, COUNT, Domain, Numbering, ROW};
use super::candidates::{by_rounds, candidates};
use super::coding::Coding;
use super::columns::is_least;
use super::learn::{is_distinct, lasting_views, with_end};
use super::mirror::{Basis, Mirror, Pair, Pairing, Record, Sample, first_wrong};
use super::pulse::{pulses_of_domain, pulses_of_view};
use super::recording::{Form, View};
use super::table::{Datum, Shape};

const MOST_CANDIDATES: usize = 12;
/// The view must follow so many changes, in so many runs.
const LEAST_FOLLOWED: usize = 16;
const LEAST_CONFIRMED: usize = 8;
/// So many runs will do if the view starts as the input has it.
const LEAST_IF_GIVEN: usize = 3;
/// A pairing is tried on so many runs before it is on all.
const RUNS_SCREENED: usize = 10;

/// The mirrors of the best view of each of the `wanted` attributes, among those that are `free`.
pub(super) fn learn(
    wanted: &[(Domain, Attribute)],
    is_free: impl Fn(&View) -> bool,
    runs: &[Pair],
    must_stop: impl Fn() -> bool,
) -> Option<Vec<Vec<Mirror>>> {
    let is_plain = |view: &View| matches!(&view.form, Form::Code(code) if !is_least(code));
    let views = lasting_views(runs).filter(|it| is_plain(it) && is_free(it));
    let choices = choices(wanted, runs);
    let targets: Vec<_> =
        choices.iter().map(|(domain, it)| (domain, it, pulses_of_domain(domain, runs))).collect();
    let starts = runs.iter().flat_map(|run| run.truth.round_points()).collect();
    let mut found = Vec::new();
    for view in views.filter(|view| choices.keys().any(|it| it.shape() == view.shape)) {
        if must_stop() {
            return None;
        }
        let own = pulses_of_view(view, runs);
        for (domain, choices, pulses) in targets.iter().filter(|it| it.0.shape() == view.shape) {
            let mut likely = candidates(view, &own, domain, pulses, runs);
            likely.truncate(MOST_CANDIDATES);
            likely.extend(by_rounds(view, &own, domain, &starts, runs));
            for candidate in likely {
                let with = |it: &Vec<_>| Pairing { attributes: it.clone(), ..candidate.clone() };
                found.extend(choices.iter().filter_map(|it| fit(with(it), runs)));
            }
        }
    }
    found.sort_by_key(|(merit, _)| Reverse(*merit));
    let mut kept: Vec<Vec<Mirror>> = Vec::new();
    for (_, mirror) in found {
        let is_rival = |it: &&mut Vec<Mirror>| {
            it[0].pairing.view == mirror.pairing.view || is_alike(it[0].subject(), mirror.subject())
        };
        match kept.iter_mut().find(is_rival) {
            None => kept.push(vec![mirror]),
            Some(mirrors) if adds_anchor(&mirror, mirrors) => mirrors.push(mirror),
            Some(_) => {}
        }
    }
    Some(kept.into_iter().map(with_end).collect())
}

/// Whether one mirror would do for both. A row does not for a column.
fn is_alike(one: &Attribute, other: &Attribute) -> bool {
    let aspects = BTreeSet::from([one.aspect.as_str(), &other.aspect]);
    one.tells_of(other) && aspects != BTreeSet::from([ROW, COLUMN])
}

/// Whether a mirror is the best of some others over again, at points that none of them has. Seen
/// only after the last of several rules, a board would put the blame for all on that one.
fn adds_anchor(Mirror { pairing: own, .. }: &Mirror, others: &[Mirror]) -> bool {
    let best = &others[0].pairing;
    (&own.view, &own.attributes, own.placement) == (&best.view, &best.attributes, best.placement)
        && others.iter().all(|it| !it.pairing.anchor.shares_point(&own.anchor))
}

/// The attributes that the views of each domain are tried with: every form of each wanted one.
fn choices(wanted: &[(Domain, Attribute)], runs: &[Pair]) -> BTreeMap<Domain, Vec<Vec<Attribute>>> {
    let is_form = |domain: &Domain, form: &Attribute, (own, it): &(Domain, Attribute)| {
        let is_by_piece = matches!(domain, Domain::Pieces(_, Numbering::Fixed) | Domain::Value(_));
        match own {
            _ if form.source != it.source => false,
            Domain::Cells(_) if is_by_piece => {
                it.aspect == COUNT && [ROW, COLUMN].contains(&form.aspect.as_str())
            }
            Domain::Pieces(..) => is_by_piece && form.tells_of(it),
            _ => domain == own && (form == it || *form == it.as_countdown()),
        }
    };
    let domains = runs.iter().flat_map(|run| &run.truth.domains);
    let all = domains.flat_map(|(domain, tables)| tables.keys().map(move |it| (domain, it)));
    let mut choices = BTreeMap::<_, Vec<_>>::new();
    for (domain, form) in all.collect::<BTreeSet<_>>() {
        if wanted.iter().any(|it| is_form(domain, form, it)) && is_distinct(domain, runs) {
            let choice = [form.clone()].into_iter().chain(domain.presence()).collect();
            choices.entry(domain.clone()).or_default().push(choice);
        }
    }
    choices
}

/// The mirror, after its merit.
fn fit(pairing: Pairing, runs: &[Pair]) -> Option<(isize, Mirror)> {
    let shape = pairing.view.shape;
    let mut openings: Vec<_> =
        runs.iter().take(RUNS_SCREENED).map(|it| pairing.opening(*it)).collect();
    let coding = majority(openings.iter().flatten(), shape);
    let follows = openings.iter().flatten().any(|it| is_followed(it, &coding, shape));
    if !starts_right(&openings, &coding) || !follows && !is_given(&openings, shape) {
        return None;
    }

    openings.extend(runs.iter().skip(RUNS_SCREENED).map(|it| pairing.opening(*it)));
    let all = || openings.iter().flatten();
    let coding = majority(all(), shape);
    let followed = all().filter(|it| is_followed(it, &coding, shape)).count();
    let wrong = all().filter(|it| it.is_wrong(&coding)).count();
    let has =
        |test: &dyn Fn(&Sample) -> bool| openings.iter().filter(|it| it.iter().any(test)).count();
    let record = Record {
        followed,
        confirmed: has(&|it| is_followed(it, &coding, shape)),
        refuted: has(&|it| it.is_wrong(&coding)),
        samples: all().count(),
        covered: all().filter(|it| coding.entry(it.class).is_some()).count(),
        ..Record::default()
    };
    let follows_mostly = shape != Shape::Single
        && followed >= LEAST_FOLLOWED
        && record.confirmed >= LEAST_CONFIRMED
        && 2 * followed >= wrong;
    // Any list may hold a value of the first piece by chance.
    let is_of_another =
        |it: &Sample| it.key[1] > 1 && it.value != Datum::Absent && !it.is_wrong(&coding);
    let is_convincing = starts_right(&openings, &coding)
        && record.is_mostly_covered()
        && (follows_mostly || record.confirmed >= LEAST_IF_GIVEN && is_given(&openings, shape))
        && (!matches!(pairing.domain, Domain::Pieces(..))
            || has(&is_of_another) >= LEAST_CONFIRMED);
    if !is_convincing {
        return None;
    }

    // Of two anchors that open equally well, the true one goes on for longer.
    let sequels = runs.iter().zip(&openings).map(|(run, opening)| {
        let samples = pairing.samples(*run);
        let failure = first_wrong(&coding, &samples).unwrap_or(usize::MAX);
        let sound = samples[opening.len()..].iter().take_while(|it| it.visit < failure);
        sound.filter(|it| is_followed(it, &coding, shape)).count()
    });
    let merit = (2 * followed + sequels.sum::<usize>()) as isize - wrong as isize;
    Some((merit, Mirror { pairing, coding, record, basis: Basis::Rough }))
}

fn majority<'a>(samples: impl Iterator<Item = &'a Sample>, shape: Shape) -> Coding {
    Coding::by_majority(samples.map(|it| (it.class, &it.facts, it.value)), shape)
}

fn is_followed(sample: &Sample, coding: &Coding, shape: Shape) -> bool {
    !sample.is_wrong(coding) && sample.is_followed(coding, shape)
}

/// The samples of the first visit, if that comes before any change.
fn start(opening: &[Sample]) -> &[Sample] {
    let first = &opening[..opening.partition_point(|it| it.visit == 0)];
    if first.iter().any(Sample::has_changed) { &[] } else { first }
}

/// A view that differs before anything has changed holds something besides, and is no mistake.
fn starts_right(openings: &[Vec<Sample>], coding: &Coding) -> bool {
    openings.iter().flat_map(|it| start(it)).all(|it| !it.is_wrong(coding))
}

/// Whether the view starts with what each input gives. That tells what it is for, however seldom it
/// goes on rightly.
fn is_given(openings: &[Vec<Sample>], shape: Shape) -> bool {
    let starts = || openings.iter().flat_map(|it| start(it));
    let coding = majority(starts(), shape);
    let seen = openings.iter().filter(|it| !start(it).is_empty()).count();
    let is_right = |it: &&Sample| coding.allows(&it.facts, it.value) == Some(true);
    2 * seen > openings.len()
        && coding.variety() > if shape == Shape::Grid { 1 } else { 2 }
        && 10 * starts().filter(is_right).count() >= 9 * starts().count()
}
