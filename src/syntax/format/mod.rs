//! The formatter. It changes white space alone: indentation, spacing, alignment and blank lines.
//!
//! Where lines break is the author's choice, since a rules file is laid out to be read as prose. So
//! this works on tokens, a line at a time: `roles` says what the grammar made of each, `spacing`
//! decides what lies between two, and `align` then lines up neighbouring lines.

mod align;
mod roles;
mod spacing;
#[cfg(test)]
mod tests;

use self::align::Line;
use self::roles::Roles;
use super::tokens::{Bracket, Token, TokenKind, is_space, tokenize};
use super::{explain, parse};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_SOURCE_BYTES;

const INDENT: &str = "  ";

/// The text as it should be laid out, with the line ending of its first line, or its syntax errors.
pub(crate) fn format(text: &str) -> Result<String, Vec<Diagnostic>> {
    let mistakes = parse(text).diagnostics;
    if !mistakes.is_empty() {
        return Err(mistakes);
    }
    let tokens = tokenize(text);
    let mut printer =
        Printer { text, roles: Roles::of(text, &tokens), open: Vec::new(), levels: Vec::new() };
    let mut lines = printer.lines(&tokens);
    align::labels(&mut lines);
    align::comments(&mut lines);

    let first_break = tokens.iter().find(|token| token.kind == TokenKind::Newline);
    let line_ending = first_break.map_or("\n", |token| token.text(text));
    let mut formatted = String::with_capacity(text.len());
    for line in &lines {
        formatted.extend(std::iter::repeat_n(INDENT, line.level));
        formatted.extend([line.code.as_str(), line.comment, line_ending]);
    }
    // The result must itself be a file that can be read.
    if formatted.len() > MAX_SOURCE_BYTES {
        return Err(vec![explain::too_large(formatted.len())]);
    }
    if !parse(&formatted).diagnostics.is_empty() {
        return Err(vec![Diagnostic::internal("formatting would break this file")]);
    }
    Ok(formatted)
}

struct Printer<'a> {
    text: &'a str,
    roles: Roles,
    open: Vec<Opened>,
    /// Where each line of code so far starts, and its level of indentation.
    levels: Vec<(u32, usize)>,
}

/// A bracket that has not been closed yet.
#[derive(Clone, Copy)]
struct Opened {
    /// The level of its closing bracket, when that starts a line.
    level: usize,
    /// Whether it holds items of a line each, so that a line which continues an item is indented
    /// further.
    holds_lines: bool,
    /// Whether there is no space just inside it.
    tight: bool,
}

impl<'a> Printer<'a> {
    fn lines(&mut self, tokens: &[Token]) -> Vec<Line<'a>> {
        let mut lines: Vec<Line> = Vec::new();
        let (mut blank_above, mut may_be_blank) = (false, false);
        for tokens in tokens.split(|token| token.kind == TokenKind::Newline) {
            let Some(first) = tokens.first() else {
                blank_above = true;
                continue;
            };
            if blank_above && may_be_blank && !matches!(first.kind, TokenKind::Close(_)) {
                lines.push(Line::default());
            }
            let line = self.line(tokens);
            may_be_blank = !matches!(tokens[tokens.len() - 1].kind, TokenKind::Open(_));
            blank_above = false;
            // Comments on lines of their own are indented like the code that they speak of.
            if !line.code.is_empty() && !matches!(first.kind, TokenKind::Close(_)) {
                let comments = lines.iter_mut().rev().take_while(|above| above.is_only_comment());
                comments.for_each(|comment| comment.level = line.level);
            }
            lines.push(line);
        }
        lines
    }

    fn line(&mut self, tokens: &[Token]) -> Line<'a> {
        let (code, comment) = match tokens {
            [code @ .., last] if last.is_comment() => (code, last.text(self.text)),
            _ => (tokens, ""),
        };
        let mut line = Line {
            level: self.level(tokens[0]),
            comment: comment.trim_end_matches(is_space),
            ..Line::default()
        };
        self.levels.push((tokens[0].span.start, line.level));
        for (index, &token) in code.iter().enumerate() {
            if let Some(&before) = code[..index].last() {
                let written = &self.text[before.span.end as usize..token.span.start as usize];
                if before.text(self.text) == ":" && self.roles.is_labelled(code[0], before) {
                    line.label = Some((line.code.len(), written.chars().count() > 1));
                }
                let tight = self.open.last().is_some_and(|opened| opened.tight);
                if token.quoted {
                    line.code.push_str(written);
                } else if spacing::is_spaced(self.text, &self.roles, before, token, tight) {
                    line.code.push(' ');
                }
            }
            line.code.push_str(token.text(self.text));
            match token.kind {
                TokenKind::Open(bracket) => self.open.push(Opened {
                    level: self.anchored_level(token).unwrap_or(line.level),
                    holds_lines: bracket == Bracket::Curly && !self.roles.is_collection(token),
                    tight: bracket != Bracket::Curly || self.roles.is_tight(token),
                }),
                TokenKind::Close(_) => drop(self.open.pop()),
                _ => {}
            }
        }
        line
    }

    /// The level of indentation of a line that starts with `first`.
    fn level(&self, first: Token) -> usize {
        let inner = self.open.last().map_or(0, |opened| opened.level + 1);
        if let TokenKind::Close(_) = first.kind {
            return inner.saturating_sub(1);
        }
        let is_continuation = self.open.last().is_none_or(|opened| opened.holds_lines)
            && !first.is_comment()
            && first.text(self.text) != ";"
            && !self.roles.starts_item(first);
        self.anchored_level(first).unwrap_or(inner + usize::from(is_continuation))
    }

    /// For a block's `{` or an `else`: the level of the line on which its construct starts.
    fn anchored_level(&self, token: Token) -> Option<usize> {
        let anchor = self.roles.anchor(token)?;
        let line = self.levels.partition_point(|&(start, _)| start <= anchor).checked_sub(1)?;
        Some(self.levels[line].1)
    }
}
