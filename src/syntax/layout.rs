//! Parts a file into its declarations, and lays each out as the plain text that the grammar reads.

use super::explain;
use super::keywords::DECLARATIONS;
use super::tokens::{Bracket, Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::limits::MAX_NESTING;

/// The tokens of one declaration: never none.
pub(super) struct Section<'a> {
    pub tokens: &'a [Token],
    /// What is wrong with its brackets or quotes. With none, they pair up, within the nesting limit.
    pub fault: Option<Diagnostic>,
}

/// `tokens` holds no comments.
pub(super) fn sections<'a>(
    text: &'a str,
    mut tokens: &'a [Token],
) -> impl Iterator<Item = Section<'a>> {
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
        let (section, rest) = tokens.split_at(length);
        tokens = rest;
        Some(Section { tokens: section, fault })
    })
}

/// The text from the first token to the last, each at its own offset from the first, with only
/// spaces and `\n` between them. A line break directly inside `( )` or `[ ]` is a space.
pub(super) fn lay_out(text: &str, tokens: &[Token]) -> String {
    let (Some(first), Some(last)) = (tokens.first(), tokens.last()) else { return String::new() };
    let mut laid_out = String::with_capacity((last.span.end - first.span.start) as usize);
    let mut open = Vec::new();
    for token in tokens {
        while laid_out.len() < (token.span.start - first.span.start) as usize {
            laid_out.push(' ');
        }
        match token.kind {
            TokenKind::Open(bracket) => open.push(bracket),
            TokenKind::Close(_) => drop(open.pop()),
            _ => {}
        }
        if token.kind != TokenKind::Newline {
            laid_out.push_str(token.text(text));
        } else if matches!(open.last(), None | Some(Bracket::Curly)) {
            laid_out.push('\n');
        }
    }
    laid_out
}

pub(super) fn ends_statement(text: &str, token: Token) -> bool {
    token.kind == TokenKind::Newline || token.kind == TokenKind::Symbol && token.text(text) == ";"
}

/// Whether a line that ends in `token` asks for more. A word may yet be a name: `let x = after`.
pub(super) fn leaves_line_open(text: &str, token: Token) -> bool {
    match token.kind {
        TokenKind::Symbol => !matches!(token.text(text), ";" | "?" | ":" | "++"),
        TokenKind::Word => matches!(token.text(text), "and" | "or" | "in" | "is" | "after"),
        _ => false,
    }
}

/// How many tokens the first declaration has, or how many it took to see that its brackets or
/// quotes are wrong.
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
        // No declaration goes on after a colon, but the body that Python puts there is one mistake.
        indented
    } else {
        leaves_line_open(text, last) && !opens_declaration(text, &tokens[next..])
            || matches!(word, "{" | "else")
    };
    continues.then_some(next)
}

fn opens_declaration(text: &str, tokens: &[Token]) -> bool {
    let [first, second, ..] = tokens else { return false };
    DECLARATIONS.contains(&first.text(text))
        && match second.kind {
            TokenKind::Word => !matches!(second.text(text), "and" | "or" | "in" | "is" | "after"),
            kind => matches!(kind, TokenKind::Number | TokenKind::Open(Bracket::Curly)),
        }
}

/// Where brackets cannot tell, a declaration ends before the next one that starts at the margin.
fn length_by_margin(text: &str, tokens: &[Token]) -> usize {
    // In a file with no indentation at all, a `let` at the margin may be a local one.
    let has_locals = !matches!(tokens[0].text(text), "let" | "var" | "assume" | "layer" | "world");
    let starts_here = |&index: &usize| {
        let (before, token) = (tokens[index - 1], tokens[index]);
        let set_apart = tokens[index - 2].kind == TokenKind::Newline;
        before.kind == TokenKind::Newline
            && before.span.end == token.span.start
            && opens_declaration(text, &tokens[index..])
            && (set_apart || !has_locals || !matches!(token.text(text), "let" | "var" | "shape"))
    };
    (2..tokens.len()).find(starts_here).unwrap_or(tokens.len())
}
