//! Finishes the line that is being typed, just enough for its declaration to parse.

use std::ops::Range;

use crate::syntax::ast::{DeclarationKind, File};
use crate::syntax::parse;
use crate::syntax::tokens::{Bracket, TokenKind, is_line_break, is_name_character, tokenize};

/// Stands for the word at the cursor, which may be empty or a keyword so far.
const PLACEHOLDER: &str = "__";

/// What a line may still lack after the word, as in `if x`, `move x`, or `if x` used as a value.
const ENDINGS: [&str; 5] = ["", " {}", " by __", ": __", " { __ } else { __ }"];

/// Parses the text with a placeholder for the word, and gives the tree and the placeholder's
/// offset. It tries one repair of the line after another, and if none helps the tree still has the
/// other declarations.
pub(super) fn repaired(text: &str, word: Range<usize>) -> (File, u32) {
    let line_start = text[..word.start].rfind(is_line_break).map_or(0, |at| at + 1);
    let line_end = text[word.end..].find(is_line_break).map_or(text.len(), |at| word.end + at);
    let (above, typed) = (&text[..line_start], &text[line_start..word.start]);
    let (rest, below) = (&text[word.end..line_end], &text[line_end..]);
    // A line that opens a block must go on opening it, since a later line closes it.
    let opening = if rest.trim_end().ends_with('{') { " {" } else { "" };

    let closers = closers(typed);
    let (inner, outer) = closers.split_at(closers.find('}').unwrap_or(closers.len()));
    let mut lines = vec![(typed, rest.to_owned()), (typed, format!("{inner}{rest}"))];
    for ending in ENDINGS {
        lines.push((typed, format!("{ending}{rest}")));
        lines.push((typed, format!("{inner}{ending}{outer}{opening}")));
    }
    lines.push((subject(typed), String::new()));

    let unclosed = "\n}".repeat(self::closers(above).matches('}').count());
    let attempts = ["", &unclosed].into_iter().flat_map(|blocks| {
        lines.iter().map(move |(before, after)| {
            let patched = [above, before, PLACEHOLDER, after, blocks, below].concat();
            (parse(&patched).file, (above.len() + before.len()) as u32)
        })
    });
    let mut attempts = attempts.peekable();
    let unrepaired = attempts.peek().cloned().unwrap_or_default();
    attempts.find(|(file, at)| is_read(file, *at)).unwrap_or(unrepaired)
}

/// Whether the declaration at an offset has parsed.
fn is_read(file: &File, offset: u32) -> bool {
    file.declarations.iter().any(|declaration| {
        declaration.span.range().contains(&(offset as usize))
            && !matches!(declaration.kind, DeclarationKind::Error { .. })
    })
}

/// The brackets that would close all those left open in the text.
fn closers(text: &str) -> String {
    let mut open = Vec::new();
    for token in tokenize(text) {
        match token.kind {
            TokenKind::Open(Bracket::Round) => open.push(')'),
            TokenKind::Open(Bracket::Square) => open.push(']'),
            TokenKind::Open(Bracket::Curly) => open.push('}'),
            TokenKind::Close(_) => drop(open.pop()),
            _ => {}
        }
    }
    open.iter().rev().collect()
}

/// The name, with its properties, calls and indices, that the text ends in: `a.b[c].`
fn subject(text: &str) -> &str {
    let mut depth = 0;
    let belongs = |character: char| {
        depth +=
            i32::from(matches!(character, ')' | ']')) - i32::from(matches!(character, '(' | '['));
        depth > 0 || depth == 0 && (is_name_character(character) || ".([".contains(character))
    };
    &text[text.trim_end_matches(belongs).len()..]
}
