//! Which rule or statement stands for a change that the solution makes and the rules do not.

use std::collections::BTreeSet;

use super::attribute::{Domain, Numbering};
use super::mirror::{Mirror, Pair};
use super::mismatch::Mismatch;
use crate::trace::history::{Activation, History, Time};

/// The places in the rules file of all that was running when a mirror's attributes changed.
#[derive(Debug, Default)]
pub(super) struct Writers(BTreeSet<(u32, u32)>);

impl Writers {
    pub fn of<'a>(mirror: &Mirror, runs: impl Iterator<Item = Pair<'a>>) -> Self {
        let mut writers = Self::default();
        for Pair { truth, .. } in runs {
            let attributes = mirror.pairing.attributes.iter();
            let tables = attributes.map(|it| truth.table(&mirror.pairing.domain, it));
            let times: BTreeSet<Time> = tables.flat_map(|table| table.times()).collect();
            for index in times.into_iter().filter_map(|time| truth.history.writer_at(time)) {
                writers.0.extend(truth.history.lineage(index).map(place));
            }
        }
        writers
    }

    pub fn include(&self, activation: &Activation) -> bool {
        self.0.contains(&place(activation))
    }
}

fn place(activation: &Activation) -> (u32, u32) {
    (activation.activity.span.start, activation.activity.span.end)
}

/// A loop within a round that is all that runs between two times, and that makes no pass although it
/// is known to write the view's attributes.
pub(super) fn idle_loop(
    history: &History,
    [since, until]: [Time; 2],
    writers: &Writers,
) -> Option<usize> {
    let mut between =
        history.activations.iter().enumerate().filter(|(_, it)| (since..until).contains(&it.start));
    let (index, only) = between.find(|(_, it)| it.pass.is_none() && writers.include(it))?;
    let is_alone = between.all(|(_, it)| !writers.include(it));
    (is_alone && !only.is_named() && only.round.is_some() && only.end == Some(only.start + 1))
        .then_some(index)
}

/// The innermost rule or statement that alone, between two times, is known to write the view's
/// attributes; or without `writers`, the innermost rule that alone runs then. Of several runs of it,
/// that for a piece that is wrong is taken, or else the first.
pub(super) fn suspect(
    mismatch: &Mismatch,
    history: &History,
    [since, until]: [Time; 2],
    writers: Option<&Writers>,
) -> Option<usize> {
    let is_suspect = |(_, it): &(usize, &Activation)| {
        let is_between = since < until && it.start < until && it.end.is_none_or(|end| end > since);
        let may_write = writers.map_or(it.activity.role.is_rule(), |known| known.include(it));
        is_between && may_write && it.is_named()
    };
    let mut suspects: Vec<_> = history.activations.iter().enumerate().filter(is_suspect).collect();
    // One that is only partly between the times must have a suspect in that part.
    let is_within = |it: &Activation| it.start >= since && it.end.is_some_and(|end| end <= until);
    let within = suspects.iter().filter(|(_, it)| is_within(it));
    let holders: BTreeSet<_> =
        within.flat_map(|it| history.lineage(it.0)).map(|it| it.start).collect();
    if !holders.is_empty() {
        suspects.retain(|(_, it)| holders.contains(&it.start));
    }
    let pieces: Vec<_> = match &mismatch.mirror.pairing.domain {
        Domain::Pieces(kind, Numbering::Fixed) => {
            mismatch.wrong.iter().map(|it| format!("{kind} {}", it.key[1])).collect()
        }
        _ => Vec::new(),
    };
    let is_for_piece = |index: usize| {
        let calls = history.lineage(index).filter_map(|it| it.call.as_ref());
        calls.flat_map(|call| &call.arguments).any(|argument| pieces.contains(&argument.value))
    };
    let owner = |index| history.lineage(index).skip(1).find(|it| it.is_named()).map(|it| it.start);
    let round = |index| history.round_of(index).map(|it| it.start);

    let mut found: Option<(usize, &Activation)> = None;
    loop {
        let outer = found.map(|(_, it)| it.start);
        let inner: Vec<_> = suspects.iter().filter(|(index, _)| owner(*index) == outer).collect();
        let distinct: BTreeSet<_> =
            inner.iter().map(|(index, it)| (place(it), round(*index))).collect();
        if distinct.len() != 1 {
            return found.map(|(index, _)| index);
        }
        found =
            inner.iter().find(|(index, _)| is_for_piece(*index)).or(inner.first()).map(|it| **it);
    }
}

/// The step that ends just before two times or runs through them, if it writes the view's attributes.
/// The solution has done more for that step than was seen at first.
pub(super) fn latest_writer(
    history: &History,
    [since, until]: [Time; 2],
    writers: &Writers,
) -> Option<usize> {
    let (index, step) = history.activations.iter().enumerate().rfind(|(index, it)| {
        it.start <= until && history.step_of(*index).is_some_and(|step| step.start == it.start)
    })?;
    // It may as well be ahead of the rules, if a round has started since.
    let end = step.end?;
    let is_over = history.rounds_in(end..=since) > 0;
    (writers.include(step) && step.start <= since + 1 && !is_over).then_some(index)
}
