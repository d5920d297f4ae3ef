//! Compares two answers as a judge does, and shows where they differ.

use std::fmt::Write;

use similar::{ChangeTag, TextDiff};

use super::{Colors, printable};

/// How many lines of a text or a difference are shown.
const MOST_LINES: usize = 40;
/// How many characters of a line are shown.
const WIDEST_LINE: usize = 160;
const CONTEXT: usize = 2;

/// White space at the end of a line or of the text does not count.
pub(crate) fn same_answer(expected: &str, actual: &str) -> bool {
    lines(expected).eq(lines(actual))
}

/// The first line that differs, counted from 0.
fn first_difference(expected: &str, actual: &str) -> usize {
    lines(expected).zip(lines(actual)).take_while(|(expected, actual)| expected == actual).count()
}

/// Says in one sentence where an answer first differs from the expected one.
pub(crate) fn first_wrong_line(expected: &str, actual: &str) -> String {
    const SHOWN: usize = 40;
    let index = first_difference(expected, actual);
    let [wanted, found] = [expected, actual].map(|text| lines(text).nth(index));
    // A long line is shown from a little before the difference.
    let same = wanted.unwrap_or("").chars().zip(found.unwrap_or("").chars());
    let skipped = same.take_while(|(a, b)| a == b).count().saturating_sub(SHOWN / 2);
    let shown = |line: &str| {
        let rest = super::shortened(line.chars().skip(skipped).collect(), SHOWN);
        format!("`{}{rest}`", if skipped > 0 { "…" } else { "" })
    };
    let number = index + 1;
    match (wanted.map(shown), found.map(shown)) {
        (Some(wanted), Some(found)) => format!("line {number} is {found}, and should be {wanted}"),
        (Some(wanted), None) => format!("line {number} is missing, and should be {wanted}"),
        (None, found) => format!("line {number}, {}, is one too many", found.unwrap_or_default()),
    }
}

/// The lines round the first difference, indented: `-` for expected, `+` for actual.
pub(crate) fn difference(expected: &str, actual: &str, colors: Colors) -> String {
    let skipped = first_difference(expected, actual).saturating_sub(CONTEXT);
    // Comparing a window keeps this quick however long the answers are.
    let window = |text| lines(text).skip(skipped).take(2 * MOST_LINES).collect::<Vec<_>>();
    let (expected, actual) = (window(expected), window(actual));
    let diff = TextDiff::from_slices(&expected, &actual);
    let groups = diff.grouped_ops(CONTEXT);
    let mut changes = groups.iter().flatten().flat_map(|op| diff.iter_changes(op));
    let mut shown = String::new();
    for change in changes.by_ref().take(MOST_LINES) {
        let number = skipped + 1 + change.old_index().or(change.new_index()).unwrap_or(0);
        let line = format!("{} {}", change.tag(), clipped(change.value()));
        let line = match change.tag() {
            ChangeTag::Equal => line,
            ChangeTag::Delete => colors.red(&line),
            ChangeTag::Insert => colors.green(&line),
        };
        _ = writeln!(shown, "{number:>6} {}", line.trim_end());
    }
    if changes.next().is_some() {
        shown += "       …\n";
    }
    shown
}

/// The start of a text, indented.
pub(crate) fn quoted(text: &str) -> String {
    let mut lines = lines(text);
    let mut shown = String::new();
    for line in lines.by_ref().take(MOST_LINES) {
        _ = writeln!(shown, "  {}", clipped(line));
    }
    match lines.count() {
        0 if shown.is_empty() => "  (nothing)\n".into(),
        0 => shown,
        more => shown + &format!("  … and {}\n", super::counted(more, "more line")),
    }
}

/// The end of a text, white space aside.
pub(crate) fn last_lines(text: &str, count: usize) -> &str {
    let text = text.trim_end();
    text.rmatch_indices('\n').nth(count - 1).map_or(text, |(at, _)| &text[at + 1..])
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.trim_end().lines().map(str::trim_end)
}

fn clipped(line: &str) -> String {
    match line.char_indices().nth(WIDEST_LINE) {
        Some((end, _)) => printable(&line[..end]) + "…",
        None => printable(line),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_trailing_white_space_is_ignored() {
        assert!(same_answer("1 2\n3\n", "1 2 \r\n3\r\n\n"));
        for other in [" 1 2\n3", "1  2\n3", "1 2\n\n3", "1 2 3", "1 2"] {
            assert!(!same_answer("1 2\n3\n", other), "{other:?}");
        }
    }

    #[test]
    fn a_difference_far_down_is_numbered() {
        let same = "0\n".repeat(1000);
        let shown = difference(&format!("{same}1\n"), &format!("{same}2\n"), Colors::Off);
        assert_eq!(shown, "   999   0\n  1000   0\n  1001 - 1\n  1001 + 2\n");
    }
}
