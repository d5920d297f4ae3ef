//! Cuts small windows out of a text for miette to draw, since it never clips a line itself.

use miette::{
    GraphicalReportHandler, LabeledSpan, MietteError, MietteSpanContents, SourceCode, SourceSpan,
    SpanContents,
};

use super::plain::printable_char;
use super::{Document, Position};
use crate::diagnostic::Label;

/// How many characters of a line are shown.
const WIDTH: usize = 120;
/// How many characters are kept before a label that lies far along its line.
const LEAD: usize = 30;
/// A label over more lines than this marks only its first.
const TALLEST_LABEL: usize = 4;
/// How many lines are shown above and below a label.
const CONTEXT: usize = 1;

/// Draws the labels, which all point into the document. The excerpt with the first comes first.
pub(super) fn draw(
    handler: &GraphicalReportHandler,
    document: Document,
    labels: &[&Label],
) -> String {
    let mut marks: Vec<_> =
        labels.iter().enumerate().map(|(rank, label)| Mark::new(document, rank, label)).collect();
    marks.sort_by_key(|mark| mark.start);
    let mut groups: Vec<Group> = Vec::new();
    for mark in marks {
        match groups.last_mut() {
            Some(group) if group.can_show(&mark) => group.marks.push(mark),
            _ => groups.push(Group::new(mark)),
        }
    }
    groups.sort_by_key(|group| group.chief().rank);
    groups.iter().map(|group| Excerpt::new(document, group).draw(handler)).collect()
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

#[derive(Debug)]
struct Excerpt {
    heading: String,
    first_line: usize,
    text: String,
    labels: Vec<LabeledSpan>,
}

impl Excerpt {
    fn new(document: Document, group: &Group) -> Self {
        let first_line = group.first_line();
        let lines = document.text.trim_end().split('\n').take(group.last_line() + 1);
        let mut text = String::new();
        // For each line, the offset in `text` of each character shown, and of their end.
        let offsets: Vec<_> =
            lines.skip(first_line).map(|line| append_window(&mut text, line, group.skip)).collect();
        let offset = |position: Position| {
            let line = &offsets[position.line - first_line];
            line[position.column.saturating_sub(group.skip).min(line.len() - 1)]
        };
        let labels = group.marks.iter().map(|mark| {
            let label = (!mark.text.is_empty()).then(|| super::printable(mark.text));
            LabeledSpan::new_with_span(label, offset(mark.start)..offset(mark.end))
        });
        let heading = super::printable(&document.place(group.chief().start));
        Self { heading, first_line, labels: labels.collect(), text }
    }

    fn draw(&self, handler: &GraphicalReportHandler) -> String {
        let mut report = String::new();
        handler.render_report(&mut report, self).expect("every label lies in the excerpt");
        // The first line is where miette puts a message, and an excerpt has none.
        report.lines().skip(1).flat_map(|line| [line.trim_end(), "\n"]).collect()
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

impl SourceCode for Excerpt {
    /// An excerpt already is its labels with their context, so it is always drawn whole.
    fn read_span<'a>(
        &'a self,
        _: &SourceSpan,
        _: usize,
        _: usize,
    ) -> Result<Box<dyn SpanContents<'a> + 'a>, MietteError> {
        Ok(Box::new(MietteSpanContents::new_named(
            self.heading.clone(),
            self.text.as_bytes(),
            (0..self.text.len()).into(),
            self.first_line,
            0,
            self.text.lines().count(),
        )))
    }
}

impl miette::Diagnostic for Excerpt {
    fn source_code(&self) -> Option<&dyn SourceCode> {
        Some(self)
    }

    fn labels(&self) -> Option<Box<dyn Iterator<Item = LabeledSpan> + '_>> {
        Some(Box::new(self.labels.iter().cloned()))
    }
}

impl std::error::Error for Excerpt {}

impl std::fmt::Display for Excerpt {
    fn fmt(&self, _: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        Ok(())
    }
}
