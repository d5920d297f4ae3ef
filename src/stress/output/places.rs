//! Picks the values of a short answer out of a text such as `Part 1: 37 (took 2 ms)`.

use std::collections::BTreeMap;

use super::Answers;

/// The most tokens of a label.
const LONGEST_LABEL: usize = 3;
/// How many values with one label are told apart, from either end of the output.
const FARTHEST_INDEX: usize = 8;

/// For each line of the answer, where each of its values is printed. A line that the solution does
/// not answer has `None`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Places(pub Vec<Option<Vec<Place>>>);

/// One of the values that follow a label. Every value follows the empty label.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place {
    pub label: Vec<String>,
    pub from_end: bool,
    pub index: usize,
}

impl Places {
    pub fn answers(&self, expected: &str, output: &str) -> Answers {
        let lines: Vec<_> = expected.trim_end().lines().map(tokens).collect();
        let fits = |(line, places): (&Vec<_>, &Option<Vec<_>>)| {
            places.as_ref().is_none_or(|places| places.len() == line.len())
        };
        if lines.len() != self.0.len() || !lines.iter().zip(&self.0).all(fits) {
            return Answers { expected: expected.into(), actual: output.into() };
        }
        let text = Tokens::of(output, expected);
        let mut answers = Answers { expected: String::new(), actual: String::new() };
        for (line, places) in lines.iter().zip(&self.0) {
            let Some(places) = places else { continue };
            let values: Vec<_> =
                places.iter().filter_map(|place| Some(text.all[text.find(place)?])).collect();
            answers.expected += &(line.join(" ") + "\n");
            answers.actual += &(values.join(" ") + "\n");
        }
        answers
    }

    /// Whether the answer is two lines of one value each, and the solution prints both.
    pub fn has_both_parts(&self) -> bool {
        matches!(&self.0[..], [Some(first), Some(second)] if first.len() == 1 && second.len() == 1)
    }

    /// The line that the solution answers, if it answers just one of several.
    pub fn only_line(&self) -> Option<usize> {
        let answered: Vec<_> = (0..self.0.len()).filter(|&line| self.0[line].is_some()).collect();
        (answered.len() == 1 && self.0.len() > 1).then(|| answered[0])
    }
}

/// The words and numbers of an output.
pub(super) struct Tokens<'a> {
    pub all: Vec<&'a str>,
    /// The positions of those that may be values: the integers, and the right answer's words.
    values: Vec<usize>,
}

impl<'a> Tokens<'a> {
    pub fn of(output: &'a str, expected: &str) -> Self {
        let (all, words) = (tokens(output), tokens(expected));
        let values = (0..all.len()).filter(|&at| is_integer(all[at]) || words.contains(&all[at]));
        Self { values: values.collect(), all }
    }

    fn find(&self, place: &Place) -> Option<usize> {
        let has_label = |&at: &usize| {
            at.checked_sub(place.label.len())
                .is_some_and(|start| self.all[start..at] == place.label)
        };
        let mut labelled = self.values.iter().copied().filter(has_label);
        if place.from_end { labelled.nth_back(place.index) } else { labelled.nth(place.index) }
    }

    /// Every place that the output has, with the position of its value.
    pub fn places(&self) -> Vec<(Place, usize)> {
        let mut by_label: BTreeMap<&[&str], Vec<usize>> = BTreeMap::new();
        for &at in &self.values {
            let labels = (0..=LONGEST_LABEL.min(at)).map(|length| &self.all[at - length..at]);
            for label in labels.filter(|label| is_label(label)) {
                by_label.entry(label).or_default().push(at);
            }
        }
        let mut places = Vec::new();
        for (label, positions) in by_label {
            for index in 0..positions.len().min(FARTHEST_INDEX) {
                let place = |from_end| Place { label: owned(label), from_end, index };
                places.push((place(false), positions[index]));
                places.push((place(true), positions[positions.len() - 1 - index]));
            }
        }
        places
    }

    /// The first value after the last mention of a part, such as `Part 2` or `p2`.
    pub fn place_named_for(&self, part: usize) -> Option<Place> {
        const NOUNS: [&str; 6] = ["part", "p", "star", "task", "answer", "solution"];
        const NAMES: [[&str; 3]; 2] = [["1", "one", "a"], ["2", "two", "b"]];
        let names = NAMES.get(part - 1)?;
        let is_mention = |words: &[&str]| {
            let joined = words.concat().to_lowercase();
            NOUNS.iter().filter_map(|noun| joined.strip_prefix(noun)).any(|it| names.contains(&it))
        };
        let mention_before = |end: usize| {
            (1..=end.min(2)).map(|length| end - length).find(|&at| is_mention(&self.all[at..end]))
        };
        let (start, end) =
            (1..=self.all.len()).rev().find_map(|end| mention_before(end).zip(Some(end)))?;
        let value = *self.values.iter().find(|&&at| at >= end)?;
        Some(Place { label: owned(&self.all[start..value]), from_end: true, index: 0 })
    }
}

fn owned(label: &[&str]) -> Vec<String> {
    label.iter().map(|&token| token.into()).collect()
}

/// A label has a word, and no number but a single digit, as in `Part 2`.
fn is_label(tokens: &[&str]) -> bool {
    let is_word = |token: &&str| token.starts_with(char::is_alphabetic);
    tokens.is_empty()
        || tokens.iter().any(is_word) && tokens.iter().all(|it| is_word(it) || it.len() == 1)
}

fn is_integer(token: &str) -> bool {
    token.trim_start_matches('-').bytes().all(|byte| byte.is_ascii_digit())
}

/// The runs of letters and digits. A number keeps its sign and its fraction, unless that is `.0`.
pub(super) fn tokens(text: &str) -> Vec<&str> {
    let (mut tokens, mut start, mut previous) = (Vec::new(), None, ' ');
    for (at, character) in text.char_indices().chain([(text.len(), ' ')]) {
        let precedes_digit = text.as_bytes().get(at + 1).is_some_and(u8::is_ascii_digit);
        let belongs = match character {
            '-' => precedes_digit && !previous.is_alphanumeric() && previous != '-',
            '.' => precedes_digit && previous.is_ascii_digit(),
            _ => character.is_alphanumeric(),
        };
        if belongs {
            start.get_or_insert(at);
        } else if let Some(start) = start.take() {
            let token = &text[start..at];
            tokens.push(token.strip_suffix(".0").unwrap_or(token));
        }
        previous = character;
    }
    tokens
}
