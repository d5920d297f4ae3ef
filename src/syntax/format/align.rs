//! Lines up the labelled bodies and the comments of neighbouring lines.

use unicode_width::UnicodeWidthStr;

use super::INDENT;

/// The least space between code and the comment after it.
const COMMENT_GAP: usize = 2;

#[derive(Default)]
pub(super) struct Line<'a> {
    pub level: usize,
    pub code: String,
    pub comment: &'a str,
    /// For a line `name: body`, the length of the code up to the colon's end, and whether the
    /// author put more than one space there.
    pub label: Option<(usize, bool)>,
}

impl Line<'_> {
    pub fn is_only_comment(&self) -> bool {
        self.code.is_empty() && !self.comment.is_empty()
    }

    fn width(&self) -> usize {
        self.level * INDENT.len() + self.code.width()
    }
}

/// Aligns the bodies of consecutive `name: body` lines, if the author has padded any one of them.
pub(super) fn labels(lines: &mut [Line]) {
    let in_run = |line: &Line| line.label.is_some() || line.is_only_comment();
    for run in lines.chunk_by_mut(|a, b| in_run(a) && in_run(b) && a.level == b.level) {
        if !run.iter().any(|line| line.label.is_some_and(|(_, padded)| padded)) {
            continue;
        }
        let width = |line: &Line| line.label.map(|(length, _)| line.code[..length].width());
        let widest = run.iter().filter_map(width).max().unwrap_or_default();
        for line in run {
            if let (Some((length, _)), Some(width)) = (line.label, width(line)) {
                line.code.insert_str(length, &" ".repeat(widest - width));
            }
        }
    }
}

/// The comments that end neighbouring lines start in one column.
pub(super) fn comments(lines: &mut [Line]) {
    let is_commented = |line: &Line| !line.code.is_empty() && !line.comment.is_empty();
    for run in lines.chunk_by_mut(|a, b| is_commented(a) && is_commented(b)) {
        let column = run.iter().map(Line::width).max().unwrap_or_default() + COMMENT_GAP;
        for line in run.iter_mut().filter(|line| is_commented(line)) {
            line.code += &" ".repeat(column - line.width());
        }
    }
}
