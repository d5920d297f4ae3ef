//! Puts a verdict into words, boards and line numbers.

use std::collections::BTreeSet;

use serde::Serialize;

use super::attribute::{Attribute, COUNT, Domain, Numbering, PLACED};
use super::blame::{Blame, Cause};
use super::boards::Boards;
use super::columns::WHOLE;
use super::evidence::Evidence;
use super::mirror::{Pair, Sample};
use super::mismatch::Mismatch;
use super::recording::{Form, Origin, View};
use super::table::{Datum, Shape};
use super::writes::Writes;
use crate::trace::Excerpt;
use crate::trace::event::Binding;
use crate::trace::history::{Activation, History};

const MOST_VALUES: usize = 6;

/// The counterexample's page gets it as JSON, which `trace/player/verdict.js` defines.
#[derive(Serialize)]
pub(crate) struct Difference {
    /// The rule and the round.
    pub headline: String,
    pub(super) explanation: String,
    pub(super) caveat: Option<String>,
    pub(super) boards: Option<Boards>,
    /// A sentence for each wrong value that is on no board.
    pub(super) values: Vec<String>,
    pub(super) writes: Writes,
    /// The place in the replay, as what follows `#` in the page's address.
    address: String,
    /// What a trace must show to say why the rules did what they did. The caller makes that trace,
    /// and puts it in `reasons`.
    #[serde(skip)]
    pub excerpt: Option<Excerpt>,
    pub reasons: String,
}

impl Difference {
    pub(super) fn new(blame: Blame, evidence: &Evidence) -> Self {
        let (pair, history) = (evidence.pair, &evidence.pair.truth.history);
        let mismatches = concerned(blame, evidence);
        let boards = Boards::best(&mismatches, blame, evidence);
        let is_listed = |it: &&&Mismatch| it.mirror.pairing.view.shape != Shape::Grid;
        let sentences = mismatches.iter().filter(is_listed).flat_map(|mismatch| {
            mismatch.wrong.iter().map(move |sample| (subject(mismatch, sample), mismatch, sample))
        });
        let mut values: Vec<(String, String)> = Vec::new();
        for (subject, mismatch, sample) in sentences {
            if values.len() < MOST_VALUES && values.iter().all(|it| it.0 != subject) {
                values.push((subject.clone(), sentence(&subject, mismatch, sample, pair)));
            }
        }
        let excerpt = excerpt(blame, history, boards.is_none());
        let has_failed =
            blame.cause.activation().is_some_and(|it| history.lineage(it).any(|it| it.has_failed));
        let before = blame.cause.activation().map_or(0, |it| history.activations[it].steps_before);
        let address = match excerpt.as_ref().map_or(before, |it| it.step) {
            step if has_failed => format!("{}+1", step.saturating_sub(1)),
            step => step.to_string(),
        };
        Self {
            headline: headline(blame.cause, history),
            explanation: explanation(blame.cause, history),
            caveat: caveat(blame, evidence),
            boards,
            values: values.into_iter().map(|it| it.1).collect(),
            writes: Writes::of(&mismatches, pair),
            address,
            excerpt,
            reasons: String::new(),
        }
    }
}

/// The mismatches that came about in the same step as the first.
fn concerned<'a>(first: Blame, evidence: &'a Evidence) -> Vec<&'a Mismatch<'a>> {
    let history = &evidence.pair.truth.history;
    let step = |blame: Blame| {
        blame.cause.activation().and_then(|it| history.step_of(it)).map(|it| it.start)
    };
    let is_concerned =
        |blame: Blame| blame == first || step(blame).is_some_and(|it| Some(it) == step(first));
    let mismatches = evidence.heard().filter(|(_, blame)| blame.is_some_and(is_concerned));
    mismatches.map(|(mismatch, _)| mismatch).collect()
}

fn name(activation: &Activation) -> &str {
    activation.call.as_ref().map_or("", |call| &call.name)
}

fn headline(cause: Cause, history: &History) -> String {
    let place = match (cause, cause.activation()) {
        (Cause::Search { index, distance }, _) => {
            format!("`{}`, at distance {distance}", history.searches[index].call.name)
        }
        (Cause::Overrun(_), Some(index)) => {
            let last = &history.activations[index];
            format!("the end of `{}`, at round {}", name(last), last.pass.unwrap_or(1))
        }
        (_, Some(index)) => format!("{}, {}", rules(index, history), round(index, history)),
        (_, None) => "the set-up, before round 1".into(),
    };
    let case = history.start.case.map(|case| format!(", in case {case}")).unwrap_or_default();
    let part = history.start.part.map(|part| format!(", in part {part}")).unwrap_or_default();
    place + &case + &part
}

/// The rules that an activation is in, the outermost first; or in `run`, its own code.
fn rules(index: usize, history: &History) -> String {
    let rules = history.lineage(index).filter(|it| it.activity.role.is_rule());
    let mut names: Vec<_> = rules.map(|rule| format!("`{}`", name(rule))).collect();
    names.dedup();
    names.reverse();
    if names.is_empty() {
        format!("`{}`", name(&history.activations[index]))
    } else {
        names.join(" › ")
    }
}

fn round(index: usize, history: &History) -> String {
    let start = history.activations[index].start;
    let earlier = history.rounds().filter(|(_, it)| it.start < start).last();
    match (history.round_of(index), earlier) {
        (Some(round), _) => {
            let variables = round.call.iter().flat_map(|call| &call.arguments);
            let number = round.pass.unwrap_or(1);
            let telling: Vec<_> =
                variables.filter(|it| it.value != number.to_string()).cloned().collect();
            let aside = if telling.is_empty() {
                String::new()
            } else {
                format!(" [{}]", Binding::list(&telling))
            };
            format!("in round {number}{aside}")
        }
        (None, Some((_, last))) => format!("after round {}", last.pass.unwrap_or(1)),
        (None, None) if history.rounds().next().is_some() => "before round 1".into(),
        (None, None) => "in `run`".into(),
    }
}

fn explanation(cause: Cause, history: &History) -> String {
    let activation = cause.activation().map(|index| &history.activations[index]);
    let line = activation.and_then(|it| it.call.as_ref()).map_or(0, |call| call.lines[0]);
    let code = format!("line {line} of the rules, `{}`", activation.map_or("", name));
    match cause {
        Cause::SetUp => "Your state is wrong before any rule has changed it.".into(),
        Cause::Missed(_) => format!("The first change that you lack is made by {code}."),
        Cause::Extra(_) => format!("You make a change that is not made by {code}."),
        Cause::Overrun(_) => "The rules stop here, and your solution plays on.".into(),
        Cause::Answer(_) => {
            format!("All that was matched is right up to {code}, but not what you print.")
        }
        Cause::Search { .. } => {
            "At every shorter distance, you reach the cells that it does.".into()
        }
    }
}

/// Names what the rules had changed by then, and nothing in the solution was matched with.
fn caveat(blame: Blame, evidence: &Evidence) -> Option<String> {
    let truth = evidence.pair.truth;
    let unseen = evidence.unmirrored(blame.time).filter(|(domain, attribute)| {
        truth.table(domain, attribute).times().any(|time| (1..blame.time).contains(&time))
    });
    let names = unseen.map(|(domain, Attribute { source, aspect })| match domain {
        Domain::Pieces(..) => format!("`{source}.{aspect}`"),
        _ => format!("`{source}`"),
    });
    let names = Vec::from_iter(names.collect::<BTreeSet<_>>()).join(", ");
    (!names.is_empty())
        .then(|| format!("Nothing of yours was matched with {names}, so the cause may lie there."))
}

fn excerpt(blame: Blame, history: &History, with_boards: bool) -> Option<Excerpt> {
    if let Cause::Search { index, .. } = blame.cause {
        return Some(Excerpt { step: history.searches[index].step, ..Excerpt::default() });
    }
    let mut index = blame.cause.activation()?;
    if let Cause::Overrun(round) = blame.cause {
        // What ends the last round is the last thing in it.
        let end = history.activations[round].end?;
        let is_within = |it: &usize| history.activations[*it].start < end;
        index = (round..history.activations.len()).take_while(is_within).last()?;
    }
    Some(Excerpt {
        step: history.step_of(index)?.steps_before + 1,
        round: history.round_of(index).and_then(|it| it.pass),
        calls: history.lineage(index).filter_map(|it| it.call.clone()).collect(),
        with_boards,
    })
}

/// What a sample is of, in the terms of the rules.
fn subject(mismatch: &Mismatch, sample: &Sample) -> String {
    let Attribute { source, aspect } = mismatch.mirror.subject();
    let index = sample.key[1];
    match &mismatch.mirror.pairing.domain {
        Domain::Items(_) => format!("`{}`", aspect.replace(WHOLE, &format!("{source}[{index}]"))),
        _ if aspect.contains(WHOLE) => format!("`{}`", aspect.replace(WHOLE, source)),
        Domain::Pieces(_, Numbering::Compact) => {
            format!("the {aspect} of number {index} among the pieces of `{source}` that are left")
        }
        Domain::Pieces(..) => {
            let placed =
                mismatch.mirror.pairing.attributes.iter().position(|it| it.aspect == PLACED);
            let is_placed = placed.is_some_and(|it| sample.facts[it] != Datum::Absent);
            match is_placed {
                false => format!("{source} {index}, which is not on the board"),
                true if aspect == PLACED => format!("{source} {index}, which is on the board"),
                true => format!("{source} {index}'s {aspect}"),
            }
        }
        _ if aspect == COUNT => format!("`count({source})`"),
        _ => format!("the {source}'s {aspect}"),
    }
}

fn sentence(subject: &str, mismatch: &Mismatch, sample: &Sample, pair: Pair) -> String {
    let pairing = &mismatch.mirror.pairing;
    let index = pairing.tables(pair).view_key(sample.key)[1];
    let View { origin: Origin::Variable { function, name }, form: Form::Code(code), .. } =
        &pairing.view
    else {
        unreachable!("only a grid is made in another way")
    };
    let code = code.replace("[i]", &format!("[{index}]")).replace(WHOLE, name);
    let place = if function.is_empty() { String::new() } else { format!(" in `{function}`") };
    let text =
        |datum: Datum| if datum == Datum::Absent { "missing".into() } else { datum.to_string() };
    let expected = text(mismatch.mirror.coding.expected(&sample.facts).unwrap_or_default());
    format!("`{code}`{place} is {}, and should be {expected}: {subject}.", text(sample.value))
}
