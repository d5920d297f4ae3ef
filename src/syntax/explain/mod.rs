//! Says what is wrong with the syntax of a file, in the words of someone who is writing one.
//!
//! `brackets` explains what does not pair up. For any other mistake, `site` finds the token at
//! fault. Then `characters` and `foreign` (with `actions`) try to recognise it, and failing that
//! `expected` says what should have come.

mod actions;
mod brackets;
mod characters;
mod expected;
mod foreign;
mod site;

pub(super) use self::brackets::imbalance;
use self::site::Site;
use super::grammar::{self, ParseFailure};
use super::layout::normalize;
use super::tokens::Token;
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_CHAIN_LENGTH, MAX_NESTING, MAX_SOURCE_BYTES};

/// How many tokens of a declaration may be parsed again to find further mistakes in it. Each
/// mistake costs several slow parses.
const RECOVERY_BUDGET: usize = 10_000;

/// The mistakes in a declaration that the grammar refuses, of which there is at least one. After
/// each, its statement is left out and the rest is parsed again.
pub(super) fn mistakes(text: &str, tokens: &[Token]) -> Vec<Diagnostic> {
    let mut tokens = tokens.to_vec();
    let mut found = Vec::new();
    let mut budget = RECOVERY_BUDGET;
    loop {
        let site = Site::find(text, &tokens);
        found.push(
            characters::explain(&site)
                .or_else(|| foreign::explain(&site))
                .unwrap_or_else(|| expected::explain(&site)),
        );
        let (Some(statement), Some(left)) = (site.statement(), budget.checked_sub(tokens.len()))
        else {
            return found;
        };
        budget = left;
        tokens.drain(statement);
        if !matches!(grammar::read(&normalize(text, &tokens)), Err(ParseFailure::Mistake)) {
            return found;
        }
    }
}

pub(super) fn foreign_comment(text: &str, comment: Token) -> Diagnostic {
    let start = comment.span.start as usize;
    let opening = Span::new(start, start + 2);
    Diagnostic::error(
        "foreign-comment",
        format!("`{}` does not start a comment", &text[opening.range()]),
    )
    .at(opening, "")
    .help("a comment starts with `#` and runs to the end of its line")
}

pub(super) fn too_large(bytes: usize) -> Diagnostic {
    let limit = MAX_SOURCE_BYTES >> 20;
    let message = format!("this rules file has {bytes} bytes, and the limit is {limit} MiB");
    Diagnostic::error("file-too-large", message).help("data belongs in the input, not in the rules")
}

pub(super) fn too_deep(span: Span) -> Diagnostic {
    Diagnostic::error("nested-too-deep", format!("this is nested more than {MAX_NESTING} deep"))
        .at(span, "")
        .help("give the inner parts names, with `let`, `def` or `rule`")
}

pub(super) fn too_long(span: Span) -> Diagnostic {
    let message = format!("this chains more than {MAX_CHAIN_LENGTH} operations");
    Diagnostic::error("chain-too-long", message)
        .at(span, "")
        .help("part it with `let`, or put the items in a list for `sum`, `any`, `all` or `in`")
}
