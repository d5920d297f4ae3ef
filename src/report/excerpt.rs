//! Cuts small windows out of the texts for miette to draw, since it never clips a line itself.

use std::ops::Range;

use miette::{LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan, SpanContents};

use super::terminal::{printable, printable_char};
use super::{Document, Documents, Position};
use crate::diagnostic::{Label, Origin};

/// How many characters of a line are shown.
const WIDTH: usize = 120;
/// How many characters are kept before a label that lies far along its line.
const LEAD: usize = 30;
/// A label over more lines than this marks only its first.
const TALLEST_LABEL: usize = 4;
/// How many lines are shown above and below a label.
const CONTEXT: usize = 1;

/// The excerpts of one report. miette draws from a single source, in the order of its offsets, so
/// they are laid end to end in one text, and the labels point into that.
#[derive(Debug, Default)]
pub(super) struct Excerpts {
    text: String,
    excerpts: Vec<Excerpt>,
    labels: Vec<LabeledSpan>,
}

#[derive(Debug)]
struct Excerpt {
    /// The place of its chief label in its document.
    heading: String,
    first_line: usize,
    /// Where it lies in the text of all the excerpts.
    range: Range<usize>,
}

impl Excerpts {
    /// The excerpt with the first label comes first, and then the others of its document.
    pub fn new(labels: &[Label], documents: Documents) -> Self {
        let origins = match labels.first().map(|label| label.origin) {
            Some(Origin::Input) => [Origin::Input, Origin::Rules],
            _ => [Origin::Rules, Origin::Input],
        };
        let mut excerpts = Self::default();
        for origin in origins {
            let Some(document) = documents.get(origin) else { continue };
            for group in groups(document, labels.iter().filter(|label| label.origin == origin)) {
                excerpts.push(document, &group);
            }
        }
        excerpts
    }

    pub fn labels(&self) -> &[LabeledSpan] {
        &self.labels
    }

    fn push(&mut self, document: Document, group: &Group) {
        let (start, first_line) = (self.text.len(), group.first_line());
        let lines = document.text.trim_end().split('\n').take(group.last_line() + 1);
        // For each line, the offset in `self.text` of each character shown, and of their end.
        let offsets: Vec<_> = (lines.skip(first_line))
            .map(|line| append_window(&mut self.text, line, group.skip))
            .collect();
        let offset = |position: Position| {
            let line = &offsets[position.line - first_line];
            line[position.column.saturating_sub(group.skip).min(line.len() - 1)]
        };
        self.labels.extend(group.marks.iter().map(|mark| {
            let label = (!mark.text.is_empty()).then(|| printable(mark.text));
            LabeledSpan::new_with_span(label, offset(mark.start)..offset(mark.end))
        }));
        let heading = printable(&document.place(group.chief().start));
        self.excerpts.push(Excerpt { heading, first_line, range: start..self.text.len() });
    }
}

impl SourceCode for Excerpts {
    /// Gives the whole excerpt that holds the span, since that already is its labels with their
    /// context. A span over several is refused, which is how miette learns to draw them apart.
    fn read_span<'a>(
        &'a self,
        span: &SourceSpan,
        _lines_before: usize,
        _lines_after: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        let ends = [span.offset(), span.offset() + span.len()];
        let holds_span = |excerpt: &&Excerpt| ends.iter().all(|end| excerpt.range.contains(end));
        let excerpt = self.excerpts.iter().find(holds_span).ok_or(MietteError::OutOfBounds)?;
        let text = &self.text[excerpt.range.clone()];
        Ok(Box::new(MietteSpanContents::new_named(
            excerpt.heading.clone(),
            text.as_bytes(),
            excerpt.range.clone().into(),
            excerpt.first_line,
            0,
            text.lines().count(),
        )))
    }
}

/// Parts labels that all point into the document. The group with the first label comes first.
fn groups<'a>(document: Document, labels: impl Iterator<Item = &'a Label>) -> Vec<Group<'a>> {
    let mut marks: Vec<_> =
        labels.enumerate().map(|(rank, label)| Mark::new(document, rank, label)).collect();
    marks.sort_by_key(|mark| mark.start);
    let mut groups: Vec<Group> = Vec::new();
    for mark in marks {
        match groups.last_mut() {
            Some(group) if group.can_show(&mark) => group.marks.push(mark),
            _ => groups.push(Group::new(mark)),
        }
    }
    groups.sort_by_key(|group| group.chief().rank);
    groups
}

struct Mark<'a> {
    /// Its place among the diagnostic's labels.
    rank: usize,
    start: Position,
    end: Position,
    text: &'a str,
}

impl<'a> Mark<'a> {
    fn new(document: Document, rank: usize, label: &'a Label) -> Self {
        let range = document.visible(label.span.range());
        let start = document.position(range.start);
        let mut end = document.position(range.end);
        if end.line - start.line >= TALLEST_LABEL {
            end = Position { line: start.line, column: usize::MAX };
        }
        Self { rank, start, end, text: &label.text }
    }
}

/// Marks that lie close enough to share a window.
struct Group<'a> {
    /// How many characters are cut from the start of every line, so that columns stay aligned.
    skip: usize,
    marks: Vec<Mark<'a>>,
}

impl<'a> Group<'a> {
    fn new(mark: Mark<'a>) -> Self {
        let column = mark.start.column;
        let skip = if column + LEAD / 2 < WIDTH { 0 } else { column - LEAD };
        Self { skip, marks: vec![mark] }
    }

    fn can_show(&self, mark: &Mark) -> bool {
        mark.start.line <= self.last_line() + CONTEXT + 1
            && (self.skip..self.skip + WIDTH).contains(&mark.start.column)
    }

    fn first_line(&self) -> usize {
        self.marks[0].start.line.saturating_sub(CONTEXT)
    }

    fn last_line(&self) -> usize {
        self.marks.iter().map(|mark| mark.end.line).max().unwrap_or(0) + CONTEXT
    }

    fn chief(&self) -> &Mark<'a> {
        self.marks.iter().min_by_key(|mark| mark.rank).expect("a group has a mark")
    }
}

fn append_window(text: &mut String, line: &str, skip: usize) -> Vec<usize> {
    let line = line.trim_end_matches('\r');
    if skip > 0 && !line.is_empty() {
        text.push('…');
    }
    let mut characters = line.chars().skip(skip);
    let mut offsets = vec![text.len()];
    for character in characters.by_ref().take(WIDTH) {
        text.push(printable_char(character));
        offsets.push(text.len());
    }
    // The space gives an empty label at the end of the line something to point at.
    text.push_str(if characters.next().is_some() { "…\n" } else { " \n" });
    offsets
}
