//! Finds the answer in what a solution prints: among debug lines, behind labels, or one part alone.
//!
//! A [`Reading`] starts as strict as a judge. `learn` chooses a looser one only on the evidence of
//! many runs, so that a stray line from a real mistake is not explained away. `lines` tells lines
//! of an answer from others, and `places` picks single values out of a text.

mod learn;
mod lines;
mod places;
#[cfg(test)]
mod tests;

pub(super) use learn::{Learned, Printed, learn};

use std::borrow::Cow;

use lines::AnswerShape;
use places::Places;

use crate::report::same_answer;

/// How a solution's output is compared with the right answer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Reading {
    numbering: Numbering,
    extraction: Extraction,
    /// Whether the output has a terminal's codes for colours. Every reading but the strict one
    /// drops them.
    has_colors: bool,
}

/// Whether the solution and the rules agree on starting each answer with `#t `.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Numbering {
    #[default]
    Same,
    SolutionOnly,
    RulesOnly,
}

#[derive(Clone, Debug, Default, PartialEq)]
enum Extraction {
    /// All of the output, as a judge reads it.
    #[default]
    Whole,
    /// All of its words, however they are spaced.
    Words,
    /// The lines that look like those of an answer.
    AnswerLines(AnswerShape),
    /// The last of those, as many as the right answer has.
    LastLines(AnswerShape),
    /// The first of those.
    FirstLines(AnswerShape),
    /// Single values, each known by the words before it.
    Places(Places),
}

/// What a reading leaves of the right answer and of a solution's output.
pub(crate) struct Answers {
    pub expected: String,
    pub actual: String,
}

impl Answers {
    pub fn agree(&self) -> bool {
        same_answer(&self.expected, &self.actual)
    }
}

impl Reading {
    pub fn answers(&self, expected: &str, output: &str) -> Answers {
        if self.is_strict() {
            return Answers { expected: expected.into(), actual: output.into() };
        }
        let (expected, output) = self.numbering.remove(expected, output);
        self.extraction.apply(&expected, &output)
    }

    pub fn is_strict(&self) -> bool {
        *self == Self::default()
    }

    /// Whether the solution prints more than its answer.
    pub fn skips_text(&self) -> bool {
        !matches!(self.extraction, Extraction::Whole | Extraction::Words)
    }

    /// The part that the solution answers, counted from 1, if it answers just one of several.
    pub fn only_part(&self) -> Option<usize> {
        match &self.extraction {
            Extraction::Places(places) => places.only_line().map(|line| line + 1),
            _ => None,
        }
    }

    /// Tells the user what this reading overlooks, with an example from one of these runs.
    pub(super) fn notes(&self, runs: &[Printed]) -> Vec<String> {
        let numbering = match self.numbering {
            Numbering::Same => None,
            Numbering::SolutionOnly => Some(
                "the `#1` before the solution's answer was not compared. If the judge gives a \
                 count of cases first, add `--multi`.",
            ),
            Numbering::RulesOnly => {
                Some("the solution's answers lack the `#1`, `#2` and so on that the judge expects.")
            }
        };
        let spacing = (self.extraction == Extraction::Words).then_some(
            "the solution's spaces or line breaks differ from the right answer's, so only the words \
             were compared. A judge may refuse that.",
        );
        let colors = self.has_colors.then_some("the colours of the output were not compared.");
        let mut notes: Vec<String> =
            [numbering, spacing, colors].into_iter().flatten().map(Into::into).collect();
        if let Some(line) = runs.iter().find_map(|run| self.first_skipped_line(run)) {
            let answer = match self.extraction {
                Extraction::Places(_) => "the numbers of its answer were",
                _ => "the lines of its answer were",
            };
            notes.push(format!(
                "the solution prints more than its answer, such as `{line}`. Only {answer} \
                 compared. A judge that reads the output would refuse the rest."
            ));
        }
        notes.extend(self.only_part().map(|part| {
            format!("only the answer to part {part} was found in the output. `--part N` chooses.")
        }));
        notes
    }

    fn first_skipped_line(&self, run: &Printed) -> Option<String> {
        const LONGEST_EXAMPLE: usize = 60;
        let (expected, output) = self.numbering.remove(run.expected, run.output);
        let kept = self.skips_text().then(|| self.extraction.apply(&expected, &output).actual)?;
        let mut kept = kept.lines().rev().peekable();
        let mut skipped = None;
        for line in output.lines().map(str::trim).rev().filter(|line| !line.is_empty()) {
            if kept.next_if(|kept| kept.trim() == line).is_none() {
                skipped = Some(line);
            }
        }
        skipped.map(|line| line.chars().take(LONGEST_EXAMPLE).collect())
    }
}

impl Numbering {
    /// Both texts without the case numbers that only one has, and the output without colours.
    fn remove<'a>(self, expected: &'a str, output: &str) -> (Cow<'a, str>, String) {
        let output = anstream::adapter::strip_str(output).to_string();
        match self {
            Self::Same => (expected.into(), output),
            Self::SolutionOnly => (expected.into(), lines::without_case_numbers(&output)),
            Self::RulesOnly => (lines::without_case_numbers(expected).into(), output),
        }
    }
}

impl Extraction {
    fn apply(&self, expected: &str, output: &str) -> Answers {
        let actual = match self {
            Self::Words if expected.split_whitespace().eq(output.split_whitespace()) => {
                expected.into()
            }
            Self::Whole | Self::Words => output.into(),
            Self::AnswerLines(shape) => shape.lines_like(expected, output).join("\n"),
            Self::LastLines(shape) => {
                let lines = shape.lines_like(expected, output);
                lines[lines.len().saturating_sub(lines::count(expected))..].join("\n")
            }
            Self::FirstLines(shape) => {
                let lines = shape.lines_like(expected, output);
                lines[..lines.len().min(lines::count(expected))].join("\n")
            }
            Self::Places(places) => return places.answers(expected, output),
        };
        Answers { expected: expected.into(), actual }
    }
}

/// Whether an output that is wrong as a whole has the right answer for its last lines.
pub(crate) fn ends_with_answer(expected: &str, output: &str) -> bool {
    Extraction::LastLines(AnswerShape::default()).apply(expected, output).agree()
}

/// Whether an output has the form of the right answer: as many lines, made of the same characters.
pub(super) fn is_other_answer(expected: &str, output: &str) -> bool {
    let count = lines::count(expected);
    lines::count(output) == count
        && AnswerShape::default().lines_like(expected, output).len() == count
}
