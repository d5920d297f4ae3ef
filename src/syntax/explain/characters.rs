//! Explains characters that look like the language's, or cannot be seen, and are not.

use super::site::Site;
use crate::diagnostic::{Diagnostic, Span};
use crate::syntax::tokens::{Token, TokenKind, is_invisible, is_line_break};

pub(super) fn explain(site: &Site) -> Option<Diagnostic> {
    let found = *site.tokens.get(site.at)?;
    match found.kind {
        TokenKind::Stray => Some(stray(site.text, found)),
        TokenKind::Picture if site.kind(site.at.checked_sub(1)?) == TokenKind::Picture => {
            Some(picture(site))
        }
        _ => invisible(site, found),
    }
}

pub(super) fn is_curly_quote(character: char) -> bool {
    matches!(character, '\u{2018}'..='\u{201f}')
}

pub(super) fn stray(text: &str, token: Token) -> Diagnostic {
    let character = token.text(text).chars().next().unwrap_or_default();
    let number = format!("U+{:04X}", u32::from(character));
    if is_curly_quote(character) {
        let plain = if character < '\u{201c}' { '\'' } else { '"' };
        return Diagnostic::error("curly-quote", format!("`{character}` is a curly quote"))
            .at(token.span, format!("write `{plain}`"))
            .help(
                "word processors and web pages curl quotes; text needs straight ones at both ends",
            );
    }
    let line = text[..token.span.start as usize].rsplit(is_line_break).next().unwrap_or_default();
    if let Some(plain) = lookalike(character, line.starts_with("world")) {
        return Diagnostic::error(
            "lookalike-character",
            format!("`{character}` ({number}) is not `{plain}`"),
        )
        .at(token.span, format!("write `{plain}`"));
    }
    let fault = |shown: String| {
        Diagnostic::error("stray-character", format!("{shown} has no meaning outside quotes"))
            .at(token.span, "")
    };
    if character == char::REPLACEMENT_CHARACTER {
        fault(number)
            .help("it stands for text that was lost when the file was saved in another encoding")
    } else if character.escape_debug().len() > 1 {
        fault(format!("the invisible character {number}")).help("delete it, or type the line again")
    } else {
        fault(format!("`{character}` ({number})"))
    }
}

/// The ASCII that a character is likely meant for. In a `world` line, `×` is the `x` between sizes.
fn lookalike(character: char, in_world: bool) -> Option<String> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;
    let plain = match character {
        '\u{ff01}'..='\u{ff5e}' => {
            return char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET).map(String::from);
        }
        '\u{2010}'..='\u{2015}' | '\u{2212}' => "-",
        '×' if in_world => "x",
        '×' => "*",
        '÷' => "/",
        '≤' => "<=",
        '≥' => ">=",
        '≠' => "!=",
        '…' | '‥' => "..",
        '→' => "->",
        '、' => ",",
        _ => return None,
    };
    Some(plain.to_owned())
}

/// Recognises an invisible character that splits a name, or parts a call from its bracket. Between
/// other tokens it does no harm.
fn invisible(site: &Site, found: Token) -> Option<Diagnostic> {
    let before = site.tokens[site.at.checked_sub(1)?];
    let gap = Span { start: before.span.end, end: found.span.start };
    let between = &site.text[gap.range()];
    let first = between.chars().next().filter(|_| between.chars().all(is_invisible))?;
    let message = format!("an invisible character (U+{:04X}) splits this in two", u32::from(first));
    let splits = before.kind != TokenKind::Newline && found.kind != TokenKind::Newline;
    splits.then(|| {
        Diagnostic::error("stray-character", message)
            .at(before.span.to(found.span), "")
            .help("delete it, or type the line again")
    })
}

fn picture(site: &Site) -> Diagnostic {
    Diagnostic::error("picture-row", "each cell of a picture is one character, with spaces between")
        .at(site.span(), "")
        .help(
            "write a row as `| . # .`; `#` is a cell there, so a comment goes on a line of its own",
        )
}
