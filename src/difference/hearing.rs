//! Decides which mismatches count. Many a view differs from the truth for harmless reasons.

use std::cmp::Ordering;

use super::attribute::{COLUMN, DISTANCE, Domain, NUMBER, PART, ROW};
use super::blame::Blamed;
use super::mirror::{Basis, Pair, Record, Sample};
use super::mismatch::{Mismatch, Trial, Trust};
use super::precedence::Precedence;
use super::recording::Form;
use super::table::{Datum, Shape};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Standing {
    /// It may name the first difference.
    Deciding,
    /// It may be shown beside one that does.
    Supporting,
    /// It may or may not be harmless.
    Doubtful,
    Harmless,
}

/// All that bears on the mismatches of one case.
pub(super) struct Hearing<'a> {
    pub mismatches: &'a [Blamed<'a>],
    /// For each view, those of its mirrors.
    pub trials: &'a [Vec<Trial<'a>>],
    pub precedence: &'a Precedence<'a>,
    pub pair: Pair<'a>,
}

impl Hearing<'_> {
    pub fn standing(&self, blamed: &Blamed) -> Standing {
        let mismatch = &blamed.0;
        let is_heard = match mismatch.trust {
            Trust::High => true,
            Trust::Fair => !self.precedence.lead(mismatch).is_mostly_late(),
            Trust::Low => {
                self.fills_gap(blamed)
                    || self.is_frequent_mistake(blamed)
                    || self.is_printed_first(mismatch)
            }
        };
        // A number that is matched at one point only may be a temporary.
        let is_passing =
            mismatch.mirrors == 1 && mismatch.mirror.pairing.view.shape == Shape::Single;
        match is_heard {
            _ if self.is_overruled(mismatch) => Standing::Harmless,
            true if self.is_echo(mismatch) || is_passing || self.is_unrecorded(blamed) => {
                Standing::Supporting
            }
            true => Standing::Deciding,
            false if self.is_echo(mismatch) => Standing::Harmless,
            false => Standing::Doubtful,
        }
    }

    fn trusted(&self) -> impl Iterator<Item = &Mismatch<'_>> + Clone {
        self.mismatches.iter().map(|it| &it.0).filter(|it| it.trust > Trust::Low)
    }

    /// Whether it tells when a trusted view of the same thing, which is looked at less, went wrong.
    fn fills_gap(&self, (mismatch, blame): &Blamed) -> bool {
        self.trusted().any(|other| {
            let gap = other.since.in_rules + 1..=other.at.in_rules;
            other.mirror.pairing.domain == mismatch.mirror.pairing.domain
                && other.mirror.subject().tells_of(mismatch.mirror.subject())
                && blame.is_some_and(|it| gap.contains(&it.time))
        })
    }

    /// Whether it is a board that is printed ahead of a trusted one, which is wrong at the same point
    /// of the rules. What a user prints is meant to be the state, so it is no mere lookalike.
    fn is_printed_first(&self, Mismatch { mirror, at, .. }: &Mismatch) -> bool {
        let view = &mirror.pairing.view;
        !view.is_variable()
            && self.trusted().any(|other| {
                view.shares_clock(&other.mirror.pairing.view)
                    && at.in_rules == other.at.in_rules
                    && at.in_solution < other.at.in_solution
            })
    }

    /// Whether a view that often fails does so because the mistake often strikes without reaching
    /// the answer. Then it holds the state at several points, stays wrong once it is, and is the
    /// first to fail in the other runs whose answers are wrong.
    fn is_frequent_mistake(&self, (mismatch, blame): &Blamed) -> bool {
        let mirror = mismatch.mirror;
        let Record { samples, covered, confirmed, refuted, healed, .. } = mirror.record;
        let is_lasting = mismatch.mirrors > 2
            || mirror.basis != Basis::Exact
            || !mirror.pairing.view.is_variable()
            || mirror.subject().aspect == DISTANCE;
        // A presumed mirror has only the record of another.
        let stays_wrong = 4 * healed <= refuted || mirror.basis == Basis::Presumed && healed <= 1;
        let is_outdone = mirror.basis != Basis::Rough
            && self
                .trials
                .iter()
                .filter(|it| it[0].mirror.pairing.view != mirror.pairing.view)
                .any(|it| Trust::of(it) > Trust::Low && it[0].mirror.is_twin_of(mirror));
        let next = self.trusted().map(|it| it.at.in_rules).min();
        let rounds_between = next.map_or(0, |next| {
            let rounds = self.pair.truth.history.rounds();
            rounds.filter(|(_, it)| (mismatch.at.in_rules..next).contains(&it.start)).count()
        });
        // One that fails in nearly every run is the first in the wrong ones whatever the cause.
        let is_seldom = 3 * refuted <= 2 * confirmed
            && (mirror.basis != Basis::Rough || mirror.coding.is_linear());
        let seen_at = match (mirror.basis, blame) {
            (Basis::Rough, Some(blame)) => blame.time,
            _ => mismatch.at.in_rules,
        };
        let leads = self.precedence.lead(mismatch).is_mostly_first();
        is_lasting
            && !is_outdone
            && 2 * covered > samples
            && stays_wrong
            && next.is_none_or(|next| seen_at < next)
            && (is_seldom || rounds_between <= 2)
            && leads.unwrap_or(is_seldom && rounds_between <= 1)
    }

    /// Whether a better view of the same part of the state is still right when this one is wrong.
    /// Then this is a spare copy that the solution keeps loosely, or only resembles the state.
    fn is_overruled(&self, mismatch: &Mismatch) -> bool {
        let is_right = |view: &[Trial]| view.iter().any(|trial| trial.clears(mismatch.at.in_rules));
        mismatch.mirror.basis != Basis::Rough
            && self.trials.iter().any(|view| is_better(view, mismatch) && is_right(view))
    }

    /// Whether it only lacks a piece that has been placed and has moved since the view was last seen.
    /// A solution may note a piece once it has come to rest, so the placing is not known to be wrong.
    fn is_unrecorded(&self, (mismatch, blame): &Blamed) -> bool {
        let pairing = &mismatch.mirror.pairing;
        let tables = pairing.tables(self.pair);
        let (since, at) = (mismatch.since.in_rules, mismatch.at.in_rules);
        let is_new_and_moved = |it: &Sample| {
            let changes = tables.changes(it.key, since, at);
            it.value == Datum::Absent
                && tables.facts(it.key, since)[0] == Datum::Absent
                && changes.len() > 1
                && blame.is_some_and(|blame| blame.time == changes[0])
        };
        matches!(pairing.domain, Domain::Pieces(_)) && mismatch.wrong.iter().all(is_new_and_moved)
    }

    /// Whether it only counts by cell the items of a list whose pieces are mirrored by number, and
    /// has failed before. Such a list often keeps a piece that has left.
    fn is_echo(&self, mismatch: &Mismatch) -> bool {
        let view = &mismatch.mirror.pairing.view;
        let is_by_number = |it: &Vec<Trial>| {
            it[0].mirror.pairing.view.origin == view.origin
                && [ROW, COLUMN].contains(&it[0].mirror.subject().aspect.as_str())
                && Trust::of(it) > Trust::Low
        };
        matches!(view.form, Form::Count { .. })
            && mismatch.mirror.record.refuted > 0
            && self.trials.iter().any(is_by_number)
    }
}

/// Whether a view, given by its trials, tells of the same thing as the mismatch's and more surely.
fn is_better(view: &[Trial], mismatch: &Mismatch) -> bool {
    let (own, other) = (mismatch.mirror, view[0].mirror);
    let trust = Trust::of(view).cmp(&mismatch.trust);
    if other.is_twin_of(own) {
        let detail = other.coding.variety().cmp(&own.coding.variety());
        let is_steadier = trust.is_gt() || view.len() > 2 && mismatch.mirrors == 1;
        return trust.is_ge() && (detail.is_gt() || detail.is_eq() && is_steadier);
    }
    // A board of the pieces' numbers also tells where each is, and how many are on a cell.
    let subject = own.subject();
    let shows_pieces = other.subject().source == subject.source && other.subject().aspect == NUMBER;
    let is_count = matches!(own.pairing.view.form, Form::Count { .. }) && subject.aspect != PART;
    shows_pieces
        && match trust {
            Ordering::Less => false,
            Ordering::Equal => is_count && mismatch.trust == Trust::Fair,
            Ordering::Greater => is_count || [ROW, COLUMN].contains(&subject.aspect.as_str()),
        }
}
