//! A view that is wrong while a better one of the same thing is right is a spare copy that the
//! solution keeps loosely, or only resembles the state.

use std::cmp::Ordering;

use super::attribute::{COLUMN, NUMBER, PART, ROW};
use super::mirror::Basis;
use super::mismatch::{Mismatch, Trial, Trust};
use super::recording::Form;
use super::table::Shape;

/// `views` has the trials of each view's mirrors.
pub(super) fn is_overruled(mismatch: &Mismatch, views: &[Vec<Trial>]) -> bool {
    let is_better = |view: &[Trial]| match view[0].mirror.is_twin_of(mismatch.mirror) {
        true => is_better_twin(view, mismatch),
        false => shows_misplaced_piece(view, mismatch) || shows_numbers(view, mismatch),
    };
    let is_right = |view: &[Trial]| view.iter().any(|trial| trial.clears(mismatch.at.in_rules));
    mismatch.mirror.basis != Basis::Rough && views.iter().any(|it| is_better(it) && is_right(it))
}

/// Whether a view of the same attribute is trusted no less, and tells more or holds more steadily.
fn is_better_twin(view: &[Trial], mismatch: &Mismatch) -> bool {
    let (own, other) = (mismatch.mirror, view[0].mirror);
    let trust = Trust::of(view).cmp(&mismatch.trust);
    let sees_less = other.pairing.attributes.len() < own.pairing.attributes.len()
        && !other.record.is_mostly_covered();
    let detail = other.coding.variety().cmp(&own.coding.variety());
    let is_steadier = trust.is_gt() || view.len() > 2 && mismatch.mirrors == 1;
    !sees_less && trust.is_ge() && (detail.is_gt() || detail.is_eq() && is_steadier)
}

/// Any board of a kind shows one piece that is out of place, though not two that are swapped.
fn shows_misplaced_piece(view: &[Trial], mismatch: &Mismatch) -> bool {
    let (own, other) = (mismatch.mirror, view[0].mirror);
    is_of_place(mismatch)
        && mismatch.wrong.len() == 1
        && other.pairing.view.shape == Shape::Grid
        && other.pairing.view.origin != own.pairing.view.origin
        && other.subject().tells_of(own.subject())
        && Trust::of(view) >= mismatch.trust.max(Trust::Fair)
}

/// A board of the pieces' numbers also tells where each is, and how many are on a cell.
fn shows_numbers(view: &[Trial], mismatch: &Mismatch) -> bool {
    let (own, other) = (mismatch.mirror.subject(), view[0].mirror.subject());
    let form = &mismatch.mirror.pairing.view.form;
    let is_count = matches!(form, Form::Count { .. }) && own.aspect != PART;
    other.source == own.source
        && other.aspect == NUMBER
        && match Trust::of(view).cmp(&mismatch.trust) {
            Ordering::Less => false,
            Ordering::Equal => is_count && mismatch.trust == Trust::Fair,
            Ordering::Greater => is_count || is_of_place(mismatch),
        }
}

fn is_of_place(mismatch: &Mismatch) -> bool {
    [ROW, COLUMN].contains(&mismatch.mirror.subject().aspect.as_str())
}
