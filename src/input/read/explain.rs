//! Looks behind an error in reading for its cause, which often lies lines before it.

use super::Reader;
use super::layout::Repeat;
use super::scan::{any_number, first_line, words};
use crate::diagnostic::{Diagnostic, Origin, Span};
use crate::input::messages::counted;
use crate::input::spec::FormSpec;
use crate::input::trial::is_refusal;

/// A number up to this, alone on the first line, may be a count of cases however short the input is.
const LIKELY_CASES: usize = 1000;

impl Reader {
    /// Replaces an error by its likely cause, if that is a title or a count of cases in front of
    /// the input.
    pub fn explain(&self, error: Diagnostic) -> Diagnostic {
        let is_explained = matches!(error.code(), "title-in-front" | "case-count");
        if is_explained || self.is_answer || self.scanner.text().is_empty() {
            return error;
        }
        self.something_in_front(&error).unwrap_or_else(|| self.suggest_sentinel(error))
    }

    /// If exactly one line so far has had the wrong length, it is the likely cause of this error.
    /// It then replaces the error if it is one of many lines alike, and otherwise is added as a
    /// note.
    pub fn blame(&self, error: Diagnostic) -> Diagnostic {
        let Some(suspect) = self.layout.suspect() else { return error };
        let cause = suspect.describe(&self.scanner);
        let Some(line) = input_span(&cause) else { return error };
        if self.scanner.line_at(self.first).end == self.end_of_text() {
            error
        } else if suspect.is_repeated() {
            cause
        } else {
            error.at_input(line, format!("note that {}", cause.message()))
        }
    }

    /// The error for an input that ends before this form.
    pub(super) fn cut_short(&self, spec: &FormSpec) -> Diagnostic {
        let expected = "this is still to be read";
        if self.first == self.scanner.text().len() {
            return Diagnostic::error("empty-input", "the input is empty")
                .at(spec.span, expected)
                .help("give the input as a file, or on standard input");
        }
        let mut message = format!("the input ends before `{}`", spec.name);
        if let Some((index, count, name)) = self.lists.iter().rev().find_map(|it| it.progress()) {
            let done = format!("{} of {count}", index - 1);
            message = format!("the input ends in `{name}`, after {done}");
        }
        self.blame(self.at_the_end(message).at(spec.span, expected))
    }

    pub(super) fn at_the_end(&self, message: String) -> Diagnostic {
        let end = self.end_of_text();
        let last = words(&self.scanner.text()[self.scanner.line_at(end)]).last().unwrap_or("");
        Diagnostic::error("input-cut-short", message)
            .at_input(Span::new(end - last.len(), end), "nothing comes after this")
    }

    pub(super) fn left_over(&self) -> Diagnostic {
        let rest = self.scanner.rest();
        let lines = rest.split(['\n', '\r']).filter(|line| words(line).next().is_some()).count();
        let amount = match self.scanner.breaks {
            0 => counted(words(rest).count(), "value"),
            _ => counted(lines, "line"),
        };
        let span = Span::new(self.scanner.at, self.scanner.line_at(self.scanner.at).end);
        let error = Diagnostic::error("unread-input", format!("the input has {amount} left over"))
            .at_input(span, "nothing reads this")
            .help("check the counts and sizes before it, or remove it");
        self.blame(match self.last_declared {
            Some(declared) => error.at(declared, "the input should end after this"),
            None => error.help("the rules declare no input"),
        })
    }

    pub(super) fn end_of_text(&self) -> usize {
        self.scanner.text().trim_end_matches(super::scan::is_blank).len()
    }

    fn something_in_front(&self, error: &Diagnostic) -> Option<Diagnostic> {
        let range = self.scanner.line_at(self.first);
        let span = Span::new(range.start, range.end);
        let (line, after) = self.scanner.text()[range.start..].split_at(range.len());
        let second = first_line(after.trim_start_matches(super::scan::is_blank));
        let unreadable = matches!(error.code(), "not-a-number" | "unknown-code" | "missing-text")
            && input_span(error)?.start == span.start;
        let declared = error.details().labels.iter().find(|label| label.origin == Origin::Rules);
        // A pasted input may have been cut after its first case, so a small count is likely
        // whatever follows.
        let likely_cases = 1..=after.len().max(LIKELY_CASES) as i64;
        let cause = if second.is_empty() {
            return None;
        } else if any_number(line).is_ok_and(|count| likely_cases.contains(&count)) {
            let cases =
                self.cases.is_none() && (unreadable || self.fits_after_a_count(second, error));
            cases.then(|| {
                Diagnostic::error("case-count", "the input seems to start with a count of cases")
                    .at_input(span, "the rules read one case, with no count before it")
                    .help("pass `--multi` to read a count of cases, or remove this line")
            })?
        } else if unreadable && line.chars().filter(|it| it.is_alphabetic()).count() > 1 {
            Diagnostic::error("title-in-front", "the input seems to start with a title")
                .at_input(span, "this is not part of the input")
                .help("remove this line")
        } else {
            return None;
        };
        Some(match declared.filter(|_| unreadable).map(|it| it.span).or(self.first_declared) {
            Some(declared) => cause.at(declared, "the input should start with this"),
            None => cause,
        })
    }

    /// Whether the second line of text looks more like the first declared line than the first does.
    fn fits_after_a_count(&self, second: &str, error: &Diagnostic) -> bool {
        let Some(&(needed, _)) = self.layout.opening.first() else { return false };
        let is_row = matches!(self.layout.opening.get(1), None | Some((_, Repeat::Row)));
        // An error in the rules stops the reading of any input, and so says nothing of its layout.
        let unread = is_refusal(error) && !self.scanner.is_done() && self.scanner.breaks > 0;
        let report_blocked_piece =
            self.layout.deviations > 0 || self.layout.suspect().is_some() || unread;
        words(second).count() == needed
            && (needed > 1 || self.starts_beyond_limits || (is_row && report_blocked_piece))
    }
}

/// The first place in the input that a diagnostic points at.
pub(in crate::input) fn input_span(diagnostic: &Diagnostic) -> Option<Span> {
    let labels = &diagnostic.details().labels;
    labels.iter().find(|label| label.origin == Origin::Input).map(|label| label.span)
}
