//! Which mirrors have a good enough record to be kept, and which of them is the best.

use std::cmp::Reverse;

use super::attribute::{COUNT, Domain};
use super::mirror::{Basis, Mirror, Pair, Record, first_wrong};
use super::recording::Form;
use super::table::Shape;

/// A mirror must follow changes at this many visits, in this many runs.
const LEAST_VISITS: usize = 8;
const LEAST_CONFIRMED: usize = 4;
/// A single value that often fails must also follow so many different ones.
const LEAST_DISTINCT: usize = 6;

/// A mirror may fail in some runs, since a mistake need not reach the answer. But what a mistake
/// has changed mostly stays wrong, whereas a variable that only resembles the truth comes right.
pub(super) fn is_convincing(mirror: &Mirror) -> bool {
    let Record { visits, confirmed, distinct, refuted, healed, .. } = mirror.record;
    // It has followed little but the opening of each run.
    let is_narrow = distinct < LEAST_DISTINCT || 4 * visits < 5 * confirmed;
    let is_steady = match mirror.pairing.domain {
        Domain::Value(_) if 3 * refuted > confirmed && is_narrow => false,
        // A counter is so little that many a temporary mirrors one nearly always.
        _ if mirror.subject().aspect == COUNT && mirror.pairing.view.shape == Shape::Single => {
            let is_length =
                matches!(&mirror.pairing.view.form, Form::Code(it) if it.starts_with("len("));
            healed <= 1 && if is_length { 4 * refuted <= confirmed } else { refuted == 0 }
        }
        // A wrong row, or a wrong face of a die, soon comes right by chance.
        Domain::Value(_) if !mirror.is_of_counter() && 2 * refuted <= visits => true,
        Domain::Value(_) if !mirror.is_of_board() => {
            healed <= 1.max(refuted / 4) && refuted <= confirmed
        }
        _ => healed <= confirmed / 4 && refuted <= visits,
    };
    is_steady && visits >= LEAST_VISITS && confirmed >= LEAST_CONFIRMED
}

/// A pair of coordinates or a queue may start with a value of the first piece. A list of pieces
/// follows others too.
pub(super) fn tells_pieces_apart(mirror: &Mirror, runs: &[Pair]) -> bool {
    let Mirror { pairing, coding, .. } = mirror;
    let follows_another = |run: &&Pair| {
        let samples = pairing.samples(**run);
        let failure = first_wrong(coding, &samples);
        let mut sound = samples.iter().take_while(|it| failure.is_none_or(|at| it.visit < at));
        sound.any(|it| it.key[1] > 1 && it.is_followed(coding, Shape::List))
    };
    !matches!(pairing.domain, Domain::Pieces(..))
        || runs.iter().filter(follows_another).nth(LEAST_CONFIRMED - 1).is_some()
}

/// Each further attribute costs a tenth. With enough of them, a board that is seen after a rule can
/// be explained by the truth before it.
pub(super) fn merit(Mirror { pairing, record, .. }: &Mirror) -> (usize, usize) {
    let followed = record.followed * (11 - pairing.attributes.len());
    // A list may follow a piece's arrival and departure by any of its fields, and nothing between.
    let is_partial = pairing.view.shape == Shape::List && !record.is_mostly_covered();
    (if is_partial { followed * record.covered / record.samples } else { followed }, record.covered)
}

/// The best of a view's mirrors first, and then each that has other points. One that shares a point
/// with a better one holds only in rounds in which little happens. One that fails more often, but
/// seldom comes right, may be the only one to see a mistake in the last round.
pub(super) fn best_of(mut mirrors: Vec<Mirror>) -> Vec<Mirror> {
    mirrors.sort_by_key(|mirror| (Reverse(merit(mirror)), mirror.record.refuted));
    let best = mirrors.first().map(|it| it.record).unwrap_or_default();
    let mut kept: Vec<Mirror> = Vec::new();
    for mirror in mirrors {
        if kept.iter().any(|better| better.pairing.anchor.shares_point(&mirror.pairing.anchor)) {
            continue;
        }
        if mirror.record.refuted <= best.refuted + 2 {
            kept.push(mirror);
        } else if mirror.record.healed <= best.healed + 1 {
            kept.push(Mirror { basis: Basis::Presumed, ..mirror });
        }
    }
    kept
}
