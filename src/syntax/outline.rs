//! What two spellings of one rules file have in common, for tests and fuzzers to compare.

use super::parse;

/// The tree of a text without its spans, for comparing two spellings.
pub(crate) fn outline(text: &str) -> String {
    let parsed = parse(text);
    assert_eq!(parsed.diagnostics, [], "in {text}");
    let tree = format!("{:?}", parsed.file);
    let mut pieces = tree.split("Span { start: ");
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |kept, piece| kept + piece.split_once('}').map_or(piece, |(_, rest)| rest))
}

pub(crate) fn comments(text: &str) -> Vec<&str> {
    parse(text).comments.iter().map(|comment| text[comment.range()].trim_end()).collect()
}
