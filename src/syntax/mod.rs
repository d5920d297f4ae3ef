//! From the text of a rules file to its tree, with syntax errors in a person's words.
//!
//! [`parse`] gives the order. `tokens` cuts the text up, and `layout` splits it into declarations.
//! `grammar` parses each with `grammar/rules.pest`, and `build` turns the match into an [`ast`].
//! Where the grammar fails, `explain` says why, and the next declaration is read anyway. `format`
//! is the formatter.

pub(crate) mod ast;
mod build;
mod docs;
mod explain;
mod format;
mod grammar;
pub(crate) mod keywords;
mod layout;
#[cfg(any(test, fuzzing))]
pub(crate) mod outline;
#[cfg(test)]
pub(crate) mod tests;
pub(crate) mod tokens;

use self::ast::{Declaration, DeclarationKind, Name};
use self::docs::Docs;
pub(crate) use self::format::format;
use self::grammar::ParseFailure;
use self::layout::Chunk;
use self::tokens::{Token, TokenKind};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_SOURCE_BYTES, MAX_SYNTAX_ERRORS};

/// All that a text says, as far as it could be read.
#[derive(Debug, Default)]
pub(crate) struct Parsed {
    /// Has an error node for each declaration that could not be read.
    pub file: ast::File,
    /// Every comment in order, from its `#` to the end of its line.
    pub comments: Vec<Span>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads a rules file. Spans are byte offsets into `text`, and the depth of the tree is bounded.
pub(crate) fn parse(text: &str) -> Parsed {
    let mut parsed = Parsed::default();
    if text.len() > MAX_SOURCE_BYTES {
        parsed.diagnostics.push(explain::too_large(text.len()));
        return parsed;
    }
    let mut tokens = tokens::tokenize(text);
    tokens.retain(|token| {
        match token.kind {
            TokenKind::Comment => parsed.comments.push(token.span),
            TokenKind::ForeignComment if parsed.diagnostics.len() < MAX_SYNTAX_ERRORS => {
                parsed.diagnostics.push(explain::foreign_comment(text, *token));
            }
            _ => {}
        }
        !token.is_comment()
    });

    let docs = Docs { text, comments: &parsed.comments };
    for chunk in layout::split_declarations(text, &tokens) {
        let tokens = chunk.tokens;
        let span = tokens[0].span.to(tokens[tokens.len() - 1].span);
        let kind = declaration(docs, chunk, &mut parsed.diagnostics)
            .unwrap_or_else(|| unreadable(text, tokens));
        parsed.file.declarations.push(Declaration { doc: docs.above(span.start), kind, span });
        if parsed.diagnostics.len() >= MAX_SYNTAX_ERRORS {
            let (kind, span) = (unreadable(text, &[]), Span::new(span.end as usize, text.len()));
            parsed.file.declarations.push(Declaration { doc: None, kind, span });
            break;
        }
    }
    parsed.file.doc = docs.opening(parsed.file.declarations.first().map(|first| first.span.start));
    parsed.diagnostics.sort_by_key(|found| found.details().labels.first().map(|label| label.span));
    parsed.diagnostics.truncate(MAX_SYNTAX_ERRORS);
    parsed
}

fn declaration(
    docs: Docs,
    chunk: Chunk,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<DeclarationKind> {
    if let Some(fault) = chunk.fault {
        diagnostics.push(fault);
        return None;
    }
    let first = chunk.tokens[0].span;
    let normalized = layout::normalize(docs.text, chunk.tokens);
    match grammar::read(&normalized).map(|pair| build::declaration(docs, first.start, pair)) {
        Ok(Ok(kind)) => return Some(kind),
        Ok(Err(mistake)) => diagnostics.push(mistake),
        Err(ParseFailure::TooDeep) => diagnostics.push(explain::too_deep(first)),
        Err(ParseFailure::Mistake) => {
            diagnostics.extend(explain::mistakes(docs.text, chunk.tokens))
        }
    }
    None
}

/// The error node for a declaration that could not be read.
fn unreadable(text: &str, tokens: &[Token]) -> DeclarationKind {
    let mut words = tokens
        .iter()
        .skip_while(|token| token.text(text) == "memo")
        .take_while(|token| token.kind == TokenKind::Word)
        .map(|token| Name { text: token.text(text).to_owned(), span: token.span });
    DeclarationKind::Error { keyword: words.next(), name: words.next() }
}
