//! Cuts a program down for as long as it keeps some property.

use std::ops::Range;

/// What may stand in for a bracketed expression. One of the wrong type simply does not check.
const CONSTANTS: [&str; 4] = ["1", "true", "false", "east"];

/// Tries every cut, from the end of the text to its start, until none is kept.
pub(super) fn reduce(source: &str, mut keeps: impl FnMut(&str) -> bool) -> String {
    let mut best = source.to_string();
    loop {
        let length = best.len();
        for cuts in [line_cuts, expression_cuts] {
            for at in (0..best.len()).rev() {
                let candidates = if at < best.len() { cuts(&best, at) } else { Vec::new() };
                if let Some(smaller) = candidates.into_iter().find(|it| keeps(it)) {
                    best = smaller;
                }
            }
        }
        if best.len() == length {
            return best;
        }
    }
}

/// The text without the line that starts here, with any block that it opens, or with only what the
/// block holds.
fn line_cuts(text: &str, start: usize) -> Vec<String> {
    if start > 0 && text.as_bytes()[start - 1] != b'\n' {
        return Vec::new();
    }
    let line_end = |from: usize| text[from..].find('\n').map_or(text.len(), |at| from + at + 1);
    let (mut end, mut blocks) = (line_end(start), Vec::new());
    while text[..end].ends_with("{\n") {
        let close = closing(text, end - 2);
        blocks.push(end..text[..close].rfind('\n').map_or(close, |at| at + 1));
        end = line_end(close);
    }
    let unindented = |block: Range<usize>| {
        let lines = text[block].split_inclusive('\n');
        lines.map(|line| line.strip_prefix("  ").unwrap_or(line)).collect::<String>()
    };
    let substitutes = [String::new()].into_iter().chain(blocks.into_iter().map(unindented));
    substitutes.map(|substitute| spliced(text, start..end, &substitute)).collect()
}

/// The text with the brackets that open here, and any name before them, replaced by a constant or
/// by something that they hold, or with one of the items or statements in them left out.
fn expression_cuts(text: &str, open: usize) -> Vec<String> {
    let bytes = text.as_bytes();
    if !b"([{".contains(&bytes[open]) || bytes.get(open + 1) == Some(&b'\n') {
        return Vec::new();
    }
    let close = closing(text, open);
    let whole = name_start(text, open)..close + 1;
    let (mut parts, mut inner) = (Vec::new(), Vec::new());
    let (mut at, mut part_start) = (open + 1, open + 1);
    while at <= close {
        if b"([{".contains(&bytes[at]) {
            let end = closing(text, at);
            let is_block = bytes[at] == b'{' && bytes[at + 1] == b' ';
            inner.push(if is_block { at + 1..end } else { name_start(text, at)..end + 1 });
            at = end;
        } else if b",;".contains(&bytes[at]) || at == close {
            parts.push(part_start..at);
            part_start = at + 1;
        }
        at += 1;
    }
    let held = inner.iter().chain(&parts).map(|range| text[range.clone()].trim());
    let shorter = CONSTANTS.into_iter().chain(held).filter(|it| it.len() < whole.len());
    let mut cuts: Vec<_> = shorter.map(|it| spliced(text, whole.clone(), it)).collect();
    for pair in parts.windows(2) {
        cuts.push(spliced(text, pair[0].start..pair[1].start, ""));
        cuts.push(spliced(text, pair[0].end..pair[1].end, ""));
    }
    cuts
}

fn name_start(text: &str, end: usize) -> usize {
    text[..end].trim_end_matches(|it: char| it.is_ascii_alphanumeric() || it == '_').len()
}

/// Where the bracket that opens here is closed. No text in a random program holds a lone bracket.
fn closing(text: &str, open: usize) -> usize {
    let mut depth = 0;
    let is_closed = |byte: &u8| {
        depth += i32::from(b"([{".contains(byte)) - i32::from(b")]}".contains(byte));
        depth == 0
    };
    open + text.as_bytes()[open..].iter().position(is_closed).expect("the brackets are balanced")
}

fn spliced(text: &str, range: Range<usize>, substitute: &str) -> String {
    [&text[..range.start], substitute, &text[range.end..]].concat()
}

#[test]
fn a_program_is_cut_down_to_what_matters() {
    let source = "var a = 1\nvar b = 2\nrun {\n  a += 1\n  if a > b {\n    print b\n  } \
        else {\n    print max(a, abs(b - 7))\n  }\n}\n";
    let keeps = |it: &str| it.contains("b - 7") && crate::Puzzle::compile(it).is_ok();
    assert_eq!(reduce(source, keeps), "var b = 2\nrun {\n  print b - 7\n}\n");
}
