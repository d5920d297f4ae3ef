//! Splits a file into its declarations, and normalises the text of each, so that the grammar need
//! not deal with comments, unusual spaces, or line breaks inside brackets.

use super::explain;
use super::keywords::DECLARATIONS;
use super::tokens::{Bracket, Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NESTING;

/// The tokens of one declaration, of which there is at least one.
pub(super) struct Chunk<'a> {
    pub tokens: &'a [Token],
    /// What is wrong with its brackets or quotes. If nothing is, they pair up within the nesting
    /// limit.
    pub fault: Option<Diagnostic>,
}

/// Splits tokens, which must not include comments, into declarations.
pub(super) fn split_declarations<'a>(
    text: &'a str,
    mut tokens: &'a [Token],
) -> impl Iterator<Item = Chunk<'a>> {
    std::iter::from_fn(move || {
        let start = tokens.iter().position(|&token| !ends_statement(text, token))?;
        tokens = &tokens[start..];
        let (length, fault) = match balanced_length(text, tokens) {
            Ok(length) => (length, None),
            Err(seen) => {
                let length = length_by_margin(text, tokens);
                let fault = explain::imbalance(text, &tokens[..length])
                    .or_else(|| explain::imbalance(text, &tokens[..seen]));
                (length, fault)
            }
        };
        let (chunk, rest) = tokens.split_at(length);
        tokens = rest;
        Some(Chunk { tokens: chunk, fault })
    })
}

/// The text from the first token to the last, with only spaces and `\n` between tokens. Each token
/// keeps its offset from the first, so spans carry over. A line break directly inside `( )` or `[
/// ]` becomes a space.
pub(super) fn normalize(text: &str, tokens: &[Token]) -> String {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return String::new() };
    let mut normalized = String::with_capacity((last.span.end - first.span.start) as usize);
    let mut open = Vec::new();
    for token in tokens {
        while normalized.len() < (token.span.start - first.span.start) as usize {
            normalized.push(' ');
        }
        match token.kind {
            TokenKind::Open(bracket) => open.push(bracket),
            TokenKind::Close(_) => drop(open.pop()),
            _ => {}
        }
        if token.kind != TokenKind::Newline {
            normalized.push_str(token.text(text));
        } else if matches!(open.last(), None | Some(Bracket::Curly)) {
            normalized.push('\n');
        }
    }
    normalized
}

pub(super) fn ends_statement(text: &str, token: Token) -> bool {
    token.kind == TokenKind::Newline || token.kind == TokenKind::Symbol && token.text(text) == ";"
}

/// Whether a line that ends in `token` seems unfinished. This is a guess for a word, which may be a
/// name, as in `let x = after`.
pub(super) fn leaves_line_open(text: &str, token: Token) -> bool {
    match token.kind {
        TokenKind::Symbol => !matches!(token.text(text), ";" | "?" | ":" | "++"),
        TokenKind::Word => matches!(token.text(text), "and" | "or" | "in" | "is" | "after"),
        _ => false,
    }
}

/// How many tokens the first declaration has. If its brackets or quotes do not pair up, the error
/// is how many tokens it took to see that.
fn balanced_length(text: &str, tokens: &[Token]) -> Result<usize, usize> {
    let mut open = Vec::new();
    let mut joined_until = 0;
    for (index, &token) in tokens.iter().enumerate() {
        match token.kind {
            TokenKind::Open(_) if open.len() == MAX_NESTING => return Err(index + 1),
            TokenKind::Open(bracket) => open.push(bracket),
            TokenKind::Close(bracket) if open.pop() != Some(bracket) => return Err(index + 1),
            TokenKind::UnclosedText => return Err(index + 1),
            _ if !open.is_empty() || index < joined_until => {}
            TokenKind::Newline => match continuation(text, tokens, index) {
                Some(next) => joined_until = next,
                None => return Ok(index),
            },
            _ if ends_statement(text, token) => return Ok(index),
            _ => {}
        }
    }
    if open.is_empty() { Ok(tokens.len()) } else { Err(tokens.len()) }
}

/// Where the declaration goes on after the line break at `index`, if it does.
fn continuation(text: &str, tokens: &[Token], index: usize) -> Option<usize> {
    let next = (index..tokens.len()).find(|&next| tokens[next].kind != TokenKind::Newline)?;
    let (last, word) = (tokens[index - 1], tokens[next].text(text));
    let indented = tokens[next].span.start > tokens[next - 1].span.end;
    let continues = if last.text(text) == ":" {
        // No valid declaration continues after a colon. But a body indented as in Python is kept
        // with it, so that it causes only one error.
        indented
    } else {
        // A file may have these as names, and go on with one after an operator.
        let is_declaration = !matches!(word, "usually" | "legend" | "accept" | "tests")
            && opens_declaration(text, &tokens[next..]);
        leaves_line_open(text, last) && !is_declaration || matches!(word, "{" | "else")
    };
    continues.then_some(next)
}

fn opens_declaration(text: &str, tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return false };
    if first.text(text) == "memo" {
        return second.text(text) == "def";
    }
    DECLARATIONS.contains(&first.text(text))
        && match second.kind {
            TokenKind::Word => !matches!(second.text(text), "and" | "or" | "in" | "is" | "after"),
            kind => matches!(kind, TokenKind::Number | TokenKind::Open(Bracket::Curly)),
        }
}

/// The length of a declaration whose brackets do not pair up: it ends before the next declaration
/// that starts in the first column.
fn length_by_margin(text: &str, tokens: &[Token]) -> usize {
    // In a file with no indentation at all, a `let` at the margin may be a local one.
    let has_locals =
        !matches!(tokens[0].text(text), "let" | "var" | "assume" | "usually" | "layer" | "world");
    let may_be_inner =
        |token: Token| matches!(token.text(text), "let" | "var" | "shape" | "assume" | "usually");
    let starts_here = |&index: &usize| {
        let (before, token) = (tokens[index - 1], tokens[index]);
        let set_apart = tokens[index - 2].kind == TokenKind::Newline;
        before.kind == TokenKind::Newline
            && before.span.end == token.span.start
            && opens_declaration(text, &tokens[index..])
            && (set_apart || !has_locals || !may_be_inner(token))
    };
    (2..tokens.len()).find(starts_here).unwrap_or(tokens.len())
}
