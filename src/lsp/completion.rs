//! Offers the names and keywords that can stand at the cursor.

use gen_lsp_types::{CompletionItem, CompletionItemKind, MarkupContent, MarkupKind};

use super::repair::repaired;
use crate::check::{self, Symbol, SymbolKind};
use crate::program::Color;
use crate::syntax::keywords;
use crate::syntax::tokens::{Token, TokenKind, is_name_character, tokenize};

pub(super) fn completions(text: &str, cursor: usize) -> Vec<CompletionItem> {
    let start = text[..cursor].trim_end_matches(is_name_character).len();
    let end = text.len() - text[cursor..].trim_start_matches(is_name_character).len();
    // With `_` in place of the word being typed, the last token is a word, unless the cursor is in
    // a comment, a text or a picture.
    let probe = format!("{}_", &text[..start]);
    let tokens = tokenize(&probe);
    let Some((word, before)) = tokens.split_last() else { return Vec::new() };
    if word.kind != TokenKind::Word && !is_in_interpolation(text, start) {
        return Vec::new();
    }

    let previous = before.last().map(|token| token.text(&probe));
    let opens_line = previous.is_none_or(|token| matches!(token, "\n" | "\r\n" | "\r" | ";" | "{"));
    let blocks = enclosing_blocks(&probe, before);
    let only_keywords = match blocks[..] {
        [] => Some(keywords::DECLARATIONS),
        [declaration] => keywords::items_of(declaration),
        _ => None,
    };
    if let Some(words) = only_keywords.filter(|_| opens_line) {
        return words.iter().map(|word| keyword(word)).collect();
    }

    if blocks == ["legend"] && previous == Some(":") {
        return Color::NAMES.map(|name| item(name, CompletionItemKind::Color, None)).into();
    }

    let (file, at) = repaired(text, start..end);
    let index = check::check_for_editor(&file).index;
    let mut items: Vec<_> = if text[..start].ends_with('.') && !text[..start].ends_with("..") {
        index.members_at(at - 1).iter().map(name).collect()
    } else {
        let holds_code =
            !matches!(blocks[..], ["input" | "legend" | "record" | "tiles" | "world", ..]);
        let words = match blocks[..] {
            _ if !opens_line || !holds_code => Vec::new(),
            ["tests", ..] => vec!["assume", "draw", "files"],
            ["accept", ..] => [&["answer"], keywords::STATEMENTS].concat(),
            _ => keywords::STATEMENTS.to_vec(),
        };
        index.in_scope(at).into_iter().map(name).chain(words.iter().map(|it| keyword(it))).collect()
    };
    // Overloads share a label, and so do a name and those that it shadows. The first of each is
    // kept.
    let mut seen = std::collections::BTreeSet::new();
    items.retain(|item| seen.insert(item.label.clone()));
    items
}

/// Whether an offset is in the code of an interpolation. Unclosed text is a single token, so this
/// must tokenize past the cursor.
fn is_in_interpolation(text: &str, offset: usize) -> bool {
    let patched = [&text[..offset], "_", &text[offset..]].concat();
    let is_word =
        |token: &Token| token.span.start as usize == offset && token.kind == TokenKind::Word;
    tokenize(&patched).iter().any(is_word)
}

/// For each bracket that is open after the tokens, the keyword of the declaration that it is in.
fn enclosing_blocks<'a>(text: &'a str, tokens: &[Token]) -> Vec<&'a str> {
    let (mut open, mut declaration) = (Vec::new(), "");
    for token in tokens {
        let word = token.text(text);
        match token.kind {
            TokenKind::Open(_) => open.push(declaration),
            TokenKind::Close(_) => drop(open.pop()),
            TokenKind::Word if open.is_empty() && keywords::DECLARATIONS.contains(&word) => {
                declaration = word;
            }
            _ => {}
        }
    }
    open
}

fn name(symbol: &Symbol) -> CompletionItem {
    let kind = match symbol.kind {
        SymbolKind::Variable | SymbolKind::Layer => CompletionItemKind::Variable,
        SymbolKind::Constant => CompletionItemKind::Constant,
        SymbolKind::Function => CompletionItemKind::Function,
        SymbolKind::Field => CompletionItemKind::Field,
        SymbolKind::Type => CompletionItemKind::Class,
        SymbolKind::Tile => CompletionItemKind::EnumMember,
    };
    let item = item(&symbol.name, kind, symbol.doc.as_deref());
    CompletionItem { detail: Some(symbol.detail.clone()), ..item }
}

fn keyword(word: &str) -> CompletionItem {
    item(word, CompletionItemKind::Keyword, keywords::usage(word))
}

fn item(label: &str, kind: CompletionItemKind, doc: Option<&str>) -> CompletionItem {
    let documentation = doc.map(|doc| MarkupContent::new(MarkupKind::Markdown, doc.into()).into());
    CompletionItem { label: label.into(), kind: Some(kind), documentation, ..Default::default() }
}
