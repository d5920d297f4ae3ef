//! Chooses the reading that a solution's runs give evidence for. The solution may be wrong on some
//! of them, so no reading has to explain them all.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use super::lines::{self, AnswerShape};
use super::places::{Place, Places, Tokens, tokens};
use super::{Extraction, Numbering, Reading};

/// Values are looked for one by one only in an answer that has at most this many.
const MOST_VALUES: usize = 6;
/// Matches are taken for more than chance once the different values have this many characters in
/// all, as `7036` has, or `12` and `37`...
const CONVINCING_CHARACTERS: usize = 4;
/// ...and at least one run in this many matches.
const RAREST_MATCH: usize = 4;
/// A reading that could hide a mistake must explain over this many times as much as a safe one.
const MARGIN: usize = 2;

/// What a solution printed in one run, and what it should have printed.
#[derive(Clone, Copy)]
pub(in crate::stress) struct Printed<'a> {
    pub expected: &'a str,
    pub output: &'a str,
}

pub(in crate::stress) struct Learned {
    pub reading: Reading,
    /// Whether the solution is right too often for chance, so that it evidently gets its input.
    pub is_convincing: bool,
    /// Whether most outputs have as many answer lines as they should, right or wrong.
    pub is_well_formed: bool,
}

pub(in crate::stress) fn learn(runs: &[Printed]) -> Learned {
    let numbering = numbering(runs);
    let has_colors = runs.iter().any(|run| run.output.contains("\x1b["));
    let texts: Vec<_> = runs.iter().map(|run| numbering.remove(run.expected, run.output)).collect();
    let runs: Vec<_> =
        texts.iter().map(|(expected, output)| Printed { expected, output }).collect();
    let evidence = Evidence::new(&runs);
    let shape = AnswerShape::of(runs.iter().map(|run| run.expected));
    let has_answer_lines = |run: &&Printed| {
        shape.lines_like(run.expected, run.output).len() == lines::count(run.expected)
    };
    let is_well_formed = 2 * runs.iter().filter(has_answer_lines).count() > runs.len();

    // These three overlook nothing that could be part of an answer. The strictest wins a tie.
    let safe = [Extraction::Whole, Extraction::Words, Extraction::AnswerLines(shape.clone())];
    let rated = safe.into_iter().map(|extraction| (evidence.of(&extraction), extraction));
    let (mut best, mut extraction) =
        rated.min_by_key(|(support, _)| Reverse(support.all)).expect("there are three");

    // A line that looks like an answer is taken for a debug line only if most runs have extra
    // lines. In a few runs it is a mistake, such as going on after printing -1.
    let bare = evidence.of(&Extraction::Words);
    let is_habit =
        |support: Support| support.is_convincing && support.telling > MARGIN * bare.telling;
    let has_debug_lines = is_habit(best);
    // This wins a tie, since a printed board looks like answers once shrinking has made it narrow.
    let last_lines = Extraction::LastLines(shape.clone());
    let support = evidence.of(&last_lines);
    if is_habit(support) && support >= best {
        (best, extraction) = (support, last_lines);
    }
    let first_lines = Extraction::FirstLines(shape);
    let support = evidence.of(&first_lines);
    if has_debug_lines && support > best {
        (best, extraction) = (support, first_lines);
    }

    let places = evidence.places();
    // The answers to two parts are read by a person, who minds no stray number however seldom it
    // comes, such as the first answer once for each route that ties.
    if let Some((_, places)) = places.as_ref().filter(|(_, places)| places.has_both_parts()) {
        let both_parts = Extraction::Places(places.clone());
        let support = evidence.of(&both_parts);
        if support.is_convincing && support.telling > best.telling {
            (best, extraction) = (support, both_parts);
        }
    }

    // A solution that ever prints the bare answer has no habit of printing labels.
    if let Some((support, places)) = places
        && evidence.of(&Extraction::Whole).telling == 0
        && support.telling > MARGIN * best.telling
    {
        // A bare line after the answer to the first part is a wrong answer to the second.
        let has_wrong_last_line = is_well_formed && places.0.last().is_some_and(Option::is_none);
        best = support;
        if !has_wrong_last_line {
            extraction = Extraction::Places(places);
        }
    }
    let reading = Reading { numbering, extraction, has_colors };
    Learned { reading, is_convincing: best.is_convincing, is_well_formed }
}

fn numbering(runs: &[Printed]) -> Numbering {
    let in_rules = runs.iter().any(|run| lines::has_case_numbers(run.expected));
    let in_solution = runs.iter().filter(|run| lines::has_case_numbers(run.output)).count();
    match (in_rules, in_solution) {
        (true, 0) => Numbering::RulesOnly,
        (false, count) if 2 * count > runs.len() => Numbering::SolutionOnly,
        _ => Numbering::Same,
    }
}

/// How well a reading explains the runs. More is better, in the order of the fields.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Support {
    is_convincing: bool,
    /// How many telling runs it gives the right answer for.
    telling: usize,
    all: usize,
}

struct Evidence<'a> {
    runs: &'a [Printed<'a>],
    /// Whether each run can tell one part from another. Where two parts have the same answer, as
    /// they often do on a small input, a solution to either seems to solve both.
    is_telling: Vec<bool>,
}

/// The runs in which a place holds the right value, each with the position of that value.
type Matches = BTreeSet<(usize, usize)>;

impl<'a> Evidence<'a> {
    fn new(runs: &'a [Printed<'a>]) -> Self {
        let parts_differ = |run: &Printed| {
            let lines: Vec<_> = run.expected.lines().collect();
            !matches!(lines[..], [first, second] if first == second)
        };
        let none_does = !runs.iter().any(parts_differ);
        Self { runs, is_telling: runs.iter().map(|run| none_does || parts_differ(run)).collect() }
    }

    fn of(&self, extraction: &Extraction) -> Support {
        let runs = self.runs.iter().enumerate();
        let right = runs.filter(|(_, run)| extraction.apply(run.expected, run.output).agree());
        self.support(right.map(|(index, run)| (index, run.expected.trim())).collect())
    }

    /// Takes the number of each run that matches, with the value that does.
    fn support(&self, matches: Vec<(usize, &str)>) -> Support {
        let telling: Vec<_> = matches.iter().filter(|(run, _)| self.is_telling[*run]).collect();
        let values: BTreeSet<_> = telling.iter().map(|(_, value)| value).collect();
        let characters: usize = values.iter().map(|value| value.len()).sum();
        let possible = self.is_telling.iter().filter(|is_telling| **is_telling).count();
        let is_beyond_chance =
            characters >= CONVINCING_CHARACTERS && telling.len() * RAREST_MATCH >= possible;
        let is_convincing = is_beyond_chance || !matches.is_empty() && telling.len() == possible;
        Support { is_convincing, telling: telling.len(), all: matches.len() }
    }

    /// Where the values of the answer are printed, and the support for the surest of them. Every
    /// answer must have the same few values on each line.
    fn places(&self) -> Option<(Support, Places)> {
        let layout = |run: &Printed| -> Vec<usize> {
            run.expected.trim_end().lines().map(|line| tokens(line).len()).collect()
        };
        let widths = layout(self.runs.first()?);
        let values: usize = widths.iter().sum();
        if values > MOST_VALUES || self.runs.iter().any(|run| layout(run) != widths) {
            return None;
        }
        let outputs: Vec<_> =
            self.runs.iter().map(|run| Tokens::of(run.output, run.expected)).collect();
        let (surest, found) = self.assign(&outputs, values)?;

        let mut found = found.into_iter();
        let mut lines = Vec::new();
        for (part, &width) in (1..).zip(&widths) {
            let line: Vec<_> = found.by_ref().take(width).collect();
            lines.push(match &line[..] {
                // A value that is labelled as this part is its answer, even if it is never right.
                [None] => outputs.iter().find_map(|it| it.place_named_for(part)).map(|it| vec![it]),
                _ => Some(line.into_iter().collect::<Option<_>>()?),
            });
        }
        let places = Places(lines);
        let is_complete = places.0.iter().all(Option::is_some);
        (is_complete || places.only_line().is_some()).then_some((surest, places))
    }

    /// Gives each value its best place, surest first, so that no two read the same token.
    fn assign(&self, outputs: &[Tokens], values: usize) -> Option<(Support, Vec<Option<Place>>)> {
        let mut candidates: BTreeMap<(usize, Place), Matches> = BTreeMap::new();
        for (run, output) in outputs.iter().enumerate() {
            let right = tokens(self.runs[run].expected);
            for (place, at) in output.places() {
                for value in (0..values).filter(|&value| output.all[at] == right[value]) {
                    candidates.entry((value, place.clone())).or_default().insert((run, at));
                }
            }
        }
        let rate = |((value, place), matches): ((usize, Place), Matches)| {
            let right = matches.iter().map(|&(run, at)| (run, outputs[run].all[at]));
            (self.support(right.collect()), value, place, matches)
        };
        let mut rated: Vec<_> = candidates.into_iter().map(rate).collect();
        rated.retain(|(support, ..)| support.is_convincing);
        // A label outlasts a position when the output grows, and an answer tends to come last.
        rated.sort_by_key(|(support, _, place, _)| {
            (Reverse((*support, place.label.len(), place.from_end)), place.index)
        });
        let surest = rated.first()?.0;
        let (mut found, mut taken) = (vec![None; values], Matches::new());
        for (_, value, place, matches) in rated {
            if found[value].is_none() && matches.is_disjoint(&taken) {
                found[value] = Some(place);
                taken.extend(matches);
            }
        }
        Some((surest, found))
    }
}
