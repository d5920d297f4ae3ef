//! Tells the lines of an answer from the others that a solution prints.

use std::collections::BTreeSet;

/// What the lines of a puzzle's answers are made of.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct AnswerShape {
    /// The classes of their characters.
    alphabet: BTreeSet<char>,
    word_counts: BTreeSet<usize>,
}

impl AnswerShape {
    pub fn of<'a>(answers: impl IntoIterator<Item = &'a str>) -> Self {
        let mut shape = Self::default();
        answers.into_iter().for_each(|answer| shape.admit(answer));
        shape
    }

    /// The lines of the output that could belong to an answer, the expected one included.
    pub fn lines_like<'a>(&self, expected: &str, output: &'a str) -> Vec<&'a str> {
        let mut shape = self.clone();
        shape.admit(expected);
        let fits = |line: &&str| {
            shape.word_counts.contains(&line.split_whitespace().count())
                && classes(line).all(|class| shape.alphabet.contains(&class))
        };
        output.trim_end().lines().filter(fits).collect()
    }

    fn admit(&mut self, answer: &str) {
        for line in answer.trim_end().lines() {
            self.alphabet.extend(classes(line));
            self.word_counts.insert(line.split_whitespace().count());
        }
    }
}

/// Every character of an integer is of one class, and any other is a class of its own.
fn classes(line: &str) -> impl Iterator<Item = char> {
    let class = |it: char| if it.is_ascii_digit() || it == '-' { '0' } else { it };
    line.chars().filter(|it| !it.is_whitespace()).map(class)
}

pub(super) fn count(text: &str) -> usize {
    text.trim_end().lines().count()
}

/// What follows the `#t ` that starts a line, if one does.
fn after_case_number(line: &str) -> Option<&str> {
    let numbered = line.strip_prefix('#')?.trim_start();
    let rest = numbered.trim_start_matches(|it: char| it.is_ascii_digit());
    let is_whole_word = rest.is_empty() || rest.starts_with([' ', ':']);
    (rest.len() < numbered.len() && is_whole_word).then(|| rest.trim_start_matches([' ', ':']))
}

pub(super) fn has_case_numbers(text: &str) -> bool {
    text.lines().any(|line| after_case_number(line).is_some())
}

/// A line that holds only a case number goes with it.
pub(super) fn without_case_numbers(text: &str) -> String {
    let lines = text.lines().filter_map(|line| match after_case_number(line) {
        Some("") => None,
        rest => rest.or(Some(line)),
    });
    lines.flat_map(|line| [line, "\n"]).collect()
}
