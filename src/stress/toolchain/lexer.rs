//! Splits a source of the C family into tokens, well enough to find its names and its literals, and
//! edits it token by token.

use std::ops::Range;

/// The names, the literals and each character of punctuation, as parts of the text.
pub(super) fn tokens(mut rest: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    while let Some(first) = rest.chars().next() {
        if let Some(length) = comment_length(rest) {
            rest = &rest[length..];
            continue;
        }
        let name = || rest.find(|character| !in_name(character)).unwrap_or(rest.len());
        let length = literal_length(rest).unwrap_or_else(|| name().max(first.len_utf8()));
        let (token, others) = rest.split_at(length);
        if !first.is_whitespace() {
            tokens.push(token);
        }
        rest = others;
    }
    tokens
}

pub(super) fn is_name(token: &str) -> bool {
    token.chars().all(in_name)
}

/// Whether these tokens come one after another anywhere.
pub(super) fn has(tokens: &[&str], wanted: &[&str]) -> bool {
    tokens.windows(wanted.len()).any(|window| window == wanted)
}

/// Each suffix of the tokens, after the number of braces that are open before it.
pub(super) fn with_depth<'a, 't>(
    tokens: &'a [&'t str],
) -> impl Iterator<Item = (usize, &'a [&'t str])> {
    (0..tokens.len()).scan(0, move |open: &mut usize, at| {
        let depth = *open;
        match tokens[at] {
            "{" => *open += 1,
            "}" => *open = depth.saturating_sub(1),
            _ => {}
        }
        Some((depth, &tokens[at..]))
    })
}

/// What is between the quotes of a string literal, with its escapes as they are written.
pub(super) fn string_body(token: &str) -> Option<&str> {
    let (prefix, rest) = token.split_once(['"', '`']).filter(|_| !token.starts_with('\''))?;
    let (body, _) = rest.rsplit_once(['"', '`'])?;
    if prefix == "R" { Some(body.split_once('(')?.1.rsplit_once(')')?.0) } else { Some(body) }
}

fn in_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_' || character == '$'
}

fn comment_length(text: &str) -> Option<usize> {
    let (_, close) = [("//", "\n"), ("/*", "*/")].into_iter().find(|it| text.starts_with(it.0))?;
    Some(end_of(text, 2, close, false))
}

fn literal_length(text: &str) -> Option<usize> {
    if let Some(rest) = text.strip_prefix('\'') {
        // Any other apostrophe marks a lifetime or separates digits.
        let is_character = rest.starts_with('\\') || rest.chars().nth(1) == Some('\'');
        return is_character.then(|| end_of(text, 1, "'", true));
    }
    if let Some(rest) = text.strip_prefix("R\"") {
        let (delimiter, _) = rest.split_once('(')?;
        return Some(end_of(text, 2, &format!("){delimiter}\""), false));
    }
    if let Some(rest) = text.strip_prefix('r') {
        let hashes = rest.len() - rest.trim_start_matches('#').len();
        let end = || end_of(text, hashes + 2, &format!("\"{}", &rest[..hashes]), false);
        return rest[hashes..].starts_with('"').then(end);
    }
    let quotes = [("\"\"\"", "\"\"\""), ("\"", "\""), ("@\"", "\""), ("`", "`")];
    let (open, close) = quotes.into_iter().find(|(open, _)| text.starts_with(open))?;
    Some(end_of(text, open.len(), close, open == "\""))
}

/// Where the first `close` after `start` ends, or else where the text does.
fn end_of(text: &str, start: usize, close: &str, has_escapes: bool) -> usize {
    let mut characters = text[start..].chars();
    loop {
        if let Some(rest) = characters.as_str().strip_prefix(close) {
            return text.len() - rest.len();
        }
        match characters.next() {
            Some('\\') if has_escapes => _ = characters.next(),
            Some(_) => {}
            None => return text.len(),
        }
    }
}

/// Changes to a text. They keep every line at its number, so that errors point to the right one.
pub(super) struct Edits<'t> {
    text: &'t str,
    changes: Vec<(Range<usize>, String)>,
}

impl<'t> Edits<'t> {
    pub fn new(text: &'t str) -> Self {
        Self { text, changes: Vec::new() }
    }

    /// Replaces all from the first of these parts of the text to the last.
    pub fn replace(&mut self, parts: &[&'t str], with: impl Into<String>) {
        let (Some(first), Some(last)) = (parts.first(), parts.last()) else { return };
        let offset = |part: &str| part.as_ptr().addr() - self.text.as_ptr().addr();
        let range = offset(first)..offset(last) + last.len();
        let line_ends = "\n".repeat(self.text[range.clone()].matches('\n').count());
        self.changes.push((range, with.into() + &line_ends));
    }

    /// Of two changes that overlap, only the one that starts first is made.
    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(range, _)| range.start);
        let (mut edited, mut done) = (String::new(), 0);
        for (range, with) in &self.changes {
            if range.start >= done {
                edited.extend([&self.text[done..range.start], with]);
                done = range.end;
            }
        }
        edited + &self.text[done..]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_kind_of_string_is_found_and_nothing_else() {
        let text = r##"// "no"
            '"' '\'' 1'000 &'a "a\"b" /* "no" */ R"x(c")x" r#"d""# @"e\" `f` "cut short"##;
        let bodies: Vec<_> = tokens(text).into_iter().filter_map(string_body).collect();
        assert_eq!(bodies, ["a\\\"b", "c\"", "d\"", "e\\", "f"]);
    }

    #[test]
    fn an_edit_keeps_the_lines() {
        let text = "a b\nc d";
        let mut edits = Edits::new(text);
        edits.replace(&tokens(text)[1..3], "x");
        assert_eq!(edits.apply(), "a x\n d");
    }
}
