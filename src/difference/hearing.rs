//! Decides which mismatches count. Many a view differs from the truth for harmless reasons.

use super::attribute::{COLUMN, DISTANCE, Domain, ROW};
use super::blame::Blamed;
use super::mirror::{Basis, Pair, Record, Sample};
use super::mismatch::{Mismatch, Trial, Trust};
use super::overruling::is_overruled;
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
    /// In the order of the mismatches. If none may decide, the sounder of those that support do.
    pub fn standings(&self) -> Vec<Standing> {
        let mut standings: Vec<_> = self.mismatches.iter().map(|it| self.standing(it)).collect();
        if !standings.contains(&Standing::Deciding) {
            for (standing, (it, _)) in standings.iter_mut().zip(self.mismatches) {
                let is_sound =
                    it.trust == Trust::High || it.mirror.is_of_counter() && it.mirrors > 1;
                if *standing == Standing::Supporting && is_sound {
                    *standing = Standing::Deciding;
                }
            }
        }
        standings
    }

    fn standing(&self, blamed: &Blamed) -> Standing {
        let mismatch = &blamed.0;
        let is_credible = mismatch.trust > Trust::Low || self.is_frequent_mistake(blamed);
        let is_heard = is_credible
            || self.fills_gap(blamed)
            || self.is_occasional_mistake(mismatch)
            || self.is_printed_first(mismatch);
        // A lone number may be a temporary, or a count that the solution brings up to date later.
        let is_single = mismatch.mirror.pairing.view.shape == Shape::Single;
        let is_slight = is_single && self.is_fleeting(mismatch)
            || mismatch.mirror.is_of_counter() && !is_credible;
        match is_heard {
            _ if is_overruled(mismatch, self.trials) => Standing::Harmless,
            true if self.is_echo(mismatch) || is_slight || self.is_unrecorded(blamed) => {
                Standing::Supporting
            }
            true => Standing::Deciding,
            false if self.is_echo(mismatch) => Standing::Harmless,
            false => Standing::Doubtful,
        }
    }

    /// Whether it is matched at one point only, and so may be a temporary. A value that changes once
    /// a round has no more, and is taken for the state if nothing else is.
    fn is_fleeting(&self, Mismatch { mirror, mirrors, .. }: &Mismatch) -> bool {
        let twins = self.trials.iter().filter(|it| it[0].mirror.is_twin_of(mirror));
        let is_sole = mirror.pairing.view.shape == Shape::Single
            && !mirror.is_of_counter()
            && twins.map(|it| it.len()).max() == Some(1);
        *mirrors == 1 && !is_sole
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

    /// Whether a view holds to the end of a fair share of the runs, and its failing tends to come with
    /// a wrong answer. One that only resembles the state does neither.
    fn is_occasional_mistake(&self, mismatch: &Mismatch) -> bool {
        let view = &mismatch.mirror.pairing.view;
        !self.is_fleeting(mismatch)
            && self.precedence.often_holds(view)
            && self.precedence.often_matters(view)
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
        let rounds_between =
            next.map_or(0, |next| self.pair.truth.history.rounds_in(mismatch.at.in_rules..next));
        // One that fails in nearly every run is the first in the wrong ones whatever the cause.
        let is_seldom = 3 * refuted <= 2 * confirmed
            && (mirror.basis != Basis::Rough || mirror.coding.is_linear());
        let seen_at = match (mirror.basis, blame) {
            (Basis::Rough, Some(blame)) => blame.time,
            _ => mismatch.at.in_rules,
        };
        let leads = self.precedence.lead(mismatch).is_mostly_first();
        let is_habit =
            mirror.basis == Basis::Exact && self.precedence.hardly_holds(&mirror.pairing.view);
        is_lasting
            && !is_habit
            && !is_outdone
            && 2 * covered > samples
            && stays_wrong
            && next.is_none_or(|next| seen_at < next)
            && (is_seldom || rounds_between <= 2)
            && leads.unwrap_or(is_seldom && rounds_between <= 1)
    }

    /// Whether it only lacks pieces, and first one that was placed and has moved since it was last seen.
    /// A solution may note a piece once it has come to rest, so the placing is not known to be wrong.
    fn is_unrecorded(&self, (mismatch, blame): &Blamed) -> bool {
        let pairing = &mismatch.mirror.pairing;
        let tables = pairing.tables(self.pair);
        let (since, at) = (mismatch.since.in_rules, mismatch.at.in_rules);
        let is_new_and_moved = |it: &Sample| {
            let changes = tables.changes(it.key, since, at);
            tables.facts(it.key, since)[0] == Datum::Absent
                && changes.len() > 1
                && blame.is_some_and(|blame| blame.time == changes[0])
        };
        matches!(pairing.domain, Domain::Pieces(..))
            && mismatch.wrong.iter().all(|it| it.value == Datum::Absent)
            && mismatch.wrong.iter().any(is_new_and_moved)
    }

    /// Whether it only counts by cell the items of a list whose pieces are mirrored by number, has
    /// failed before, and counts too many. Such a list often keeps a piece that has left.
    fn is_echo(&self, mismatch: &Mismatch) -> bool {
        let view = &mismatch.mirror.pairing.view;
        let is_by_number = |it: &Vec<Trial>| {
            it[0].mirror.pairing.view.origin == view.origin
                && [ROW, COLUMN].contains(&it[0].mirror.subject().aspect.as_str())
                && Trust::of(it) > Trust::Low
        };
        matches!(view.form, Form::Count { .. })
            && mismatch.mirror.record.refuted > 0
            && mismatch.wrong.iter().all(|it| it.value != Datum::Absent)
            && self.trials.iter().any(is_by_number)
    }
}
