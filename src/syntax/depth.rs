//! Refuses runaway nesting that has no brackets, such as `try try try ...`, before it is parsed.
//!
//! The grammar recurses on such nesting, and pest can tell that the stack is running out only on
//! some platforms; WebAssembly is not among them. The exact limits are left to `build`.

use super::explain;
use super::layout::{continuation, ends_statement};
use super::tokens::{Token, TokenKind};
use crate::diagnostic::Diagnostic;
use crate::limits::{MAX_CHAIN_LENGTH, MAX_NESTING};

/// A nesting word may also be a name, or start an operand that has ended. The count therefore
/// allows for a whole chain of those, beside the nesting itself.
const MOST_NESTING_WORDS: usize = MAX_NESTING + MAX_CHAIN_LENGTH;

/// Counts the nesting words of each statement or list item, with those of the ones that enclose it.
/// `tokens` are one declaration's, and their brackets pair up.
pub(super) fn runaway_nesting(text: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let is_world = tokens[0].text(text) == "world";
    let (mut count, mut counts_at_open_brackets) = (0, Vec::new());
    for (index, &token) in tokens.iter().enumerate().skip(1) {
        let (previous, word) = (tokens[index - 1], token.text(text));
        let enclosing = counts_at_open_brackets.last().copied().unwrap_or(0);
        match (token.kind, word) {
            (TokenKind::Open(_), _) => counts_at_open_brackets.push(count),
            (TokenKind::Close(_), _) => count = counts_at_open_brackets.pop().unwrap_or(0),
            // The grammar reads a run of `else if`s in a loop, except in a world.
            (TokenKind::Word, "if") if previous.text(text) == "else" && !is_world => {}
            (
                TokenKind::Word,
                "if" | "match" | "try" | "together" | "repeat" | "of" | "packed" | "distinct",
            ) => {
                count += 1;
                if count > MOST_NESTING_WORDS {
                    return Some(explain::too_deep(token.span));
                }
            }
            (TokenKind::Newline, _)
                if previous.kind == TokenKind::Newline
                    || continuation(text, tokens, index).is_some() => {}
            _ if word == "," || ends_statement(text, token) => count = enclosing,
            _ => {}
        }
    }
    None
}
