//! Lists the calls that led to a run-time error, with deep recursion folded.

use super::Document;
use crate::diagnostic::Frame;

/// The longest cycle of calls that is recognised as recursion.
const LONGEST_CYCLE: usize = 8;
/// A cycle is folded once it has come this many times in a row.
const FEWEST_REPEATS: usize = 3;
/// How many entries are kept at each end of a stack that is still too long once folded.
const KEPT_AT_EACH_END: usize = 8;

#[derive(Debug, PartialEq)]
enum Entry<'a> {
    Call(&'a Frame),
    /// The last `calls` calls come `times` more times.
    Repeat {
        calls: usize,
        times: usize,
    },
    Omitted(usize),
}

/// A line for each call, the innermost first, or `None` if there was no call.
pub(super) fn describe(frames: &[Frame], rules: Option<Document>) -> Option<String> {
    let lines: Vec<_> = fold(frames).iter().map(|entry| entry.describe(rules)).collect();
    (!lines.is_empty()).then(|| lines.join("\n"))
}

fn fold(mut frames: &[Frame]) -> Vec<Entry<'_>> {
    let mut entries = Vec::new();
    while !frames.is_empty() {
        let (calls, repeats) = leading_cycle(frames).unwrap_or((1, 1));
        entries.extend(frames[..calls].iter().map(Entry::Call));
        if repeats > 1 {
            entries.push(Entry::Repeat { calls, times: repeats - 1 });
        }
        frames = &frames[calls * repeats..];
    }
    if entries.len() > 2 * KEPT_AT_EACH_END + 1 {
        let middle = KEPT_AT_EACH_END..entries.len() - KEPT_AT_EACH_END;
        let omitted = entries[middle.clone()].iter().map(Entry::calls).sum();
        entries.splice(middle, [Entry::Omitted(omitted)]);
    }
    entries
}

/// The length of the shortest cycle that the frames start with, and how often it comes.
fn leading_cycle(frames: &[Frame]) -> Option<(usize, usize)> {
    (1..=LONGEST_CYCLE.min(frames.len())).find_map(|length| {
        let repeats = frames.chunks(length).take_while(|chunk| *chunk == &frames[..length]).count();
        (repeats >= FEWEST_REPEATS).then_some((length, repeats))
    })
}

impl Entry<'_> {
    fn calls(&self) -> usize {
        match *self {
            Self::Call(_) => 1,
            Self::Repeat { calls, times } => calls * times,
            Self::Omitted(calls) => calls,
        }
    }

    fn describe(&self, rules: Option<Document>) -> String {
        match (self, rules) {
            (Self::Call(frame), Some(rules)) => {
                let place = rules.place(rules.position(frame.span.range().start));
                format!("in {}, called at {place}", frame.callee)
            }
            (Self::Call(frame), None) => format!("in {}", frame.callee),
            (Self::Repeat { calls: 1, times }, _) => format!("… that call {times} more times"),
            (Self::Repeat { calls, times }, _) => {
                format!("… those {calls} calls {times} more times")
            }
            (Self::Omitted(calls), _) => format!("… {calls} more calls"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Span;

    fn described(callees: impl Iterator<Item = usize>) -> Vec<String> {
        let frame = |callee| Frame { callee: format!("def f{callee}"), span: Span::default() };
        let frames: Vec<_> = callees.map(frame).collect();
        assert_eq!(fold(&frames).iter().map(Entry::calls).sum::<usize>(), frames.len());
        fold(&frames).iter().map(|entry| entry.describe(None)).collect()
    }

    #[test]
    fn mutual_recursion_folds() {
        let lines = described((0..1000).map(|call| call % 2).chain([7]));
        assert_eq!(
            lines,
            ["in def f0", "in def f1", "… those 2 calls 499 more times", "in def f7"]
        );
    }

    #[test]
    fn a_long_stack_without_a_cycle_keeps_its_ends() {
        let lines = described(0..100);
        assert_eq!(lines[7..10], ["in def f7", "… 84 more calls", "in def f92"]);
    }
}
