//! Explains brackets and quotes that do not pair up, pointing at the one that opened.

use super::{characters, too_deep};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::MAX_NESTING;
use crate::syntax::tokens::{Bracket, Token, TokenKind, is_line_break, is_space};

/// The first fault in the brackets and quotes of a declaration, if it has one.
pub(in crate::syntax) fn imbalance(text: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let fault = unpaired(text, tokens)?;
    // A full-width bracket or a curly quote is the cause, and what is left unpaired only its effect.
    let stray = tokens.iter().find(|token| token.kind == TokenKind::Stray);
    Some(stray.map_or(fault, |&stray| characters::stray(text, stray)))
}

fn unpaired(text: &str, tokens: &[Token]) -> Option<Diagnostic> {
    let mut open: Vec<Token> = Vec::new();
    // The first pair of braces whose indentation says that they do not belong together.
    let mut misaligned = None;
    let mut indentation = 0;
    let mut indentations = Vec::new();
    for (index, &token) in tokens.iter().enumerate() {
        let opens_line = index > 0 && tokens[index - 1].kind == TokenKind::Newline;
        if opens_line {
            indentation = token.span.start - tokens[index - 1].span.end;
        }
        match token.kind {
            TokenKind::UnclosedText => return Some(unclosed_text(text, token)),
            TokenKind::Open(_) if open.len() == MAX_NESTING => return Some(too_deep(token.span)),
            TokenKind::Open(_) => {
                open.push(token);
                indentations.push(indentation);
            }
            TokenKind::Close(bracket) => {
                let Some(opener) = open.pop() else { return Some(unopened(text, tokens, token)) };
                if opener.kind != TokenKind::Open(bracket) {
                    let has_opener =
                        open.iter().any(|outer| outer.kind == TokenKind::Open(bracket));
                    return Some(mismatched(text, opener, token, has_opener));
                }
                if indentations.pop().is_some_and(|opened| opens_line && indentation < opened) {
                    misaligned = misaligned.or(Some(opener));
                }
            }
            _ => {}
        }
    }
    let innermost = *open.last()?;
    let is_brace = innermost.kind == TokenKind::Open(Bracket::Curly);
    let blamed = misaligned.filter(|_| is_brace).unwrap_or(innermost);
    let fault = unclosed(text, blamed);
    let commented = rest_of_line(text, blamed.span)
        .split_once('#')
        .is_some_and(|(_, after)| after.contains('}'));
    Some(if commented {
        fault.help("`#` starts a comment; as a character, it needs quotes: `'#'`")
    } else {
        fault
    })
}

fn rest_of_line(text: &str, from: Span) -> &str {
    text[from.start as usize..].split(is_line_break).next().unwrap_or_default()
}

fn closer(opener: &str) -> char {
    match opener {
        "(" => ')',
        "[" => ']',
        _ => '}',
    }
}

fn unclosed(text: &str, opener: Token) -> Diagnostic {
    let written = opener.text(text);
    Diagnostic::error("unclosed-bracket", format!("this `{written}` is never closed"))
        .at(opener.span, format!("it needs a `{}`", closer(written)))
}

fn mismatched(text: &str, opener: Token, found: Token, has_opener: bool) -> Diagnostic {
    let (written, closing) = (opener.text(text), found.text(text));
    let same_line = !text[opener.span.to(found.span).range()].contains(is_line_break);
    if has_opener {
        let fault = unclosed(text, opener);
        return if same_line { fault.at(found.span, "before this") } else { fault };
    }
    if opener.kind == TokenKind::Open(Bracket::Curly) && !same_line {
        return unopened(text, &[], found);
    }
    Diagnostic::error("mismatched-bracket", format!("`{closing}` does not close `{written}`"))
        .at(found.span, format!("expected `{}`", closer(written)))
        .at(opener.span, "opened here")
}

fn unopened(text: &str, tokens: &[Token], found: Token) -> Diagnostic {
    let written = found.text(text);
    let fault = Diagnostic::error("unopened-bracket", format!("this `{written}` closes nothing"))
        .at(found.span, "");
    if written == "}" && !tokens.is_empty() {
        return fault.help("remove it, or add the `{` that is missing above it");
    }
    fault
}

fn unclosed_text(text: &str, token: Token) -> Diagnostic {
    let written = token.text(text).trim_end_matches(is_space);
    let (quote, start) = (&written[..1], token.span.start as usize);
    let at = |offset: usize, length: usize| Span::new(start + offset, start + offset + length);
    if let Some((offset, curly)) = written.match_indices(characters::is_curly_quote).next_back() {
        return characters::stray(text, Token { span: at(offset, curly.len()), ..token });
    }
    if quote == "\"" && text[..start].ends_with("\"\"") {
        return Diagnostic::error("foreign-text", "this language has no triple quotes")
            .at(Span::new(start - 2, start + 1), "")
            .help("document a declaration with `##` lines above it; text ends on its own line");
    }
    let brace = written.rfind('{').filter(|&brace| !written[brace..].contains('}'));
    if let Some(brace) = brace.filter(|&brace| quote == "\"" && written[brace..].contains('"')) {
        return Diagnostic::error("unclosed-bracket", "this `{` in text is never closed")
            .at(at(brace, 1), "it needs a `}`")
            .help("braces in double quotes hold a value; for a brace itself, write `\\{`");
    }
    let fault = Diagnostic::error("unclosed-text", format!("this `{quote}` is never closed"))
        .at(at(0, 1), format!("it needs a `{quote}` on the same line"));
    if written.contains(&format!("\\{quote}")) {
        fault.help("a backslash escapes the quote after it; for a backslash itself, write `\\\\`")
    } else {
        fault
    }
}
