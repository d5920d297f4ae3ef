//! Finds the `##` comments that belong to a file, a declaration or a member.

use super::tokens::{is_line_break, is_space};
use crate::diagnostic::Span;

#[derive(Clone, Copy)]
pub(super) struct Docs<'a> {
    pub text: &'a str,
    pub comments: &'a [Span],
}

impl Docs<'_> {
    /// The doc comment on the lines just above the line that `start` opens.
    pub fn above(self, start: u32) -> Option<String> {
        let end = self.comments.partition_point(|comment| comment.start < start);
        let (mut first, mut next) = (end, start);
        while let Some(&comment) = self.comments[..first].last()
            && self.line_breaks_between(comment.end, next) == Some(1)
            && self.is_doc(comment)
        {
            (first, next) = (first - 1, comment.start);
        }
        self.joined(&self.comments[first..end])
    }

    /// The file's own doc comment: the first one, if it comes before the code at `code_start` and
    /// is not directly above it.
    pub fn opening(self, code_start: Option<u32>) -> Option<String> {
        let count = self.comments.partition_point(|c| code_start.is_none_or(|code| c.start < code));
        let first = self.comments[..count].iter().position(|&comment| self.is_doc(comment))?;
        let comments = &self.comments[first..count];
        let adjacent = |end, start| self.line_breaks_between(end, start) == Some(1);
        let further = comments
            .windows(2)
            .take_while(|pair| self.is_doc(pair[1]) && adjacent(pair[0].end, pair[1].start))
            .count();
        if code_start.is_some_and(|code| adjacent(comments[further].end, code)) {
            return None;
        }
        self.joined(&comments[..=further])
    }

    fn is_doc(self, comment: Span) -> bool {
        let before = self.text[..comment.start as usize].trim_end_matches(is_space);
        self.text[comment.range()].starts_with("##")
            && before.chars().next_back().is_none_or(is_line_break)
    }

    /// How many line breaks lie between two offsets, or `None` if anything but white space does.
    fn line_breaks_between(self, start: u32, end: u32) -> Option<usize> {
        let between = &self.text[start as usize..end as usize];
        between
            .chars()
            .all(|character| is_space(character) || is_line_break(character))
            .then(|| between.matches(is_line_break).count() - between.matches("\r\n").count())
    }

    fn joined(self, comments: &[Span]) -> Option<String> {
        let lines = comments.iter().map(|comment| {
            let line = self.text[comment.range()][2..].trim_end_matches(is_space);
            line.strip_prefix(is_space).unwrap_or(line)
        });
        (!comments.is_empty()).then(|| lines.collect::<Vec<_>>().join("\n"))
    }
}
