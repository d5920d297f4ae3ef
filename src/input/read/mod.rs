//! Takes values from the text of an input: leniently for a run, or strictly to validate it.
//!
//! `scan` finds the tokens, and `values` and `grid` make values of them. `layout` compares the
//! lines of the text with the declared ones, and `strict` tests the spaces. When reading fails,
//! `explain` looks for the cause. A breach is a fault that a strict reader notes and reads on past.

mod explain;
mod fast_row;
mod grid;
mod layout;
mod scan;
mod strict;
mod values;

use std::sync::Arc;

pub(super) use self::explain::input_span;
use self::layout::{Layout, Repeat};
use self::scan::Scanner;
use super::messages;
use super::spec::{FormSpec, Limits, ListSpec};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_BREACHES, MAX_EMPTY_ITEMS};

#[derive(Debug, Default)]
pub(super) struct Reader {
    scanner: Scanner,
    layout: Layout,
    lists: Vec<OpenList>,
    strict: bool,
    /// Warnings, or in a strict reader the breaches.
    findings: Vec<Diagnostic>,
    /// Whether a stand-in was given for a bad value, after which a false assumption means nothing.
    used_stand_in: bool,
    /// The number of the current case, and how many there are.
    cases: Option<(i64, i64)>,
    /// The state at the start of the current case, which each part reads again.
    case_start: Option<(Scanner, Layout)>,
    /// Where the first token starts.
    first: usize,
    /// Whether the first value was beyond its limits, which hints that it is really a count of
    /// cases.
    starts_beyond_limits: bool,
    /// Whether the next grid was measured, and so ends at a blank line.
    sized_by_grid: bool,
    /// The declarations of the first and the latest value that were read, for messages.
    first_declared: Option<Span>,
    last_declared: Option<Span>,
    /// In a strict reader, the declaration of the last token if that was a value, and no list has
    /// ended since.
    last_value: Option<Span>,
    /// Where the last wrongly spaced row ends, so that each row is reported once.
    misspaced_row_end: usize,
    /// Caches of [`Scanner::spacing`] and [`Scanner::indentation`], which go through the whole
    /// text.
    spacing: Option<u32>,
    indentation: Option<usize>,
}

#[derive(Debug)]
struct OpenList {
    list: Arc<ListSpec>,
    count: Option<i64>,
    /// How many items have been begun.
    begun: i64,
    /// Where the list starts in the text.
    start: usize,
}

impl OpenList {
    /// For a list with a count: how many items are begun, that count in words, and its name.
    fn progress(&self) -> Option<(i64, String, &str)> {
        let unit = if self.list.lines { "line" } else { "value" };
        Some((self.begun, messages::counted(self.count? as usize, unit), &self.list.spec.name))
    }
}

impl Reader {
    pub fn new(text: Arc<String>, strict: bool) -> Self {
        let scanner = Scanner::new(text);
        Self { first: scanner.at, scanner, strict, ..Self::default() }
    }

    pub fn case_count(&mut self, spec: &FormSpec, limits: Limits) -> Result<i64, Diagnostic> {
        self.cases = None;
        let start = self.scanner.at;
        let count = self.read_int(spec, limits)?;
        let span = Span::new(start, self.scanner.last_end);
        let is_only_open_list = self.scanner.breaks > 0;
        if count < 0 {
            return Err(messages::negative_count(spec, count).at_input(span, "the count of cases"));
        }
        self.cases = Some((0, count));
        // With all the input on one line, the count cannot have a line to itself.
        let line = self.scanner.line_at(start);
        if !is_only_open_list && scan::words(&self.scanner.text()[line.end..]).next().is_some() {
            let message = "the input should start with a count of cases, on a line of its own";
            return Err(Diagnostic::error("case-count", message)
                .at_input(Span::new(line.start, line.end), "this is more than a count")
                .at(spec.span, "declared here")
                .help("for a single case, add a line with `1` before this one"));
        }
        self.close_line()?;
        Ok(count)
    }

    pub fn start_case(&mut self) {
        if let Some((case, _)) = &mut self.cases {
            *case += 1;
        }
        self.case_start = Some((self.scanner.clone(), self.layout.clone()));
    }

    pub fn rewind(&mut self) {
        if let Some(start) = self.case_start.clone() {
            (self.scanner, self.layout) = start;
        }
    }

    /// After the last case, demands that nothing is left.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        let more_cases = self.cases.is_some_and(|(case, count)| case < count);
        if more_cases {
            return Ok(());
        }
        if !self.scanner.is_done() {
            return Err(self.left_over());
        }
        self.refuse_special_space(self.scanner.last_end..self.scanner.at)
    }

    pub fn take_findings(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.findings)
    }

    pub fn has_findings(&self) -> bool {
        !self.findings.is_empty()
    }

    /// As much of a stretch of the text as lies on its first line.
    pub fn first_line_of(&self, span: Span) -> Span {
        let range = span.range();
        Span::new(range.start, range.end.min(self.scanner.line_at(range.start).end))
    }

    pub fn lines_left(&self) -> usize {
        self.scanner.rest().lines().count()
    }

    pub fn has_used_stand_in(&self) -> bool {
        self.used_stand_in
    }

    /// A strict reader notes the error and goes on. A lenient one fails with it.
    pub fn breach(&mut self, breach: Diagnostic) -> Result<(), Diagnostic> {
        if !self.strict {
            return Err(breach);
        }
        if self.findings.len() == MAX_BREACHES {
            let message = format!("stopped after {MAX_BREACHES} breaches");
            return Err(Diagnostic::error("too-many-breaches", message));
        }
        // Each part of a puzzle reads the same text.
        if !self.findings.contains(&breach) {
            self.findings.push(breach);
        }
        Ok(())
    }

    /// Prepares to take the next token, which counts as `values` values of the current line.
    #[inline]
    fn enter(&mut self, spec: &FormSpec, values: usize, repeat: Repeat) -> Result<(), Diagnostic> {
        if self.scanner.is_done() {
            return Err(self.cut_short(spec));
        }
        self.first_declared.get_or_insert(spec.span);
        self.last_declared = Some(spec.span);
        if self.strict {
            self.check_gap(spec, values)?;
        }
        if self.lists.last().is_some_and(|open| open.list.rest && !open.list.lines) {
            return Ok(());
        }
        self.layout.enter(&self.scanner, spec, repeat, values)
    }

    #[inline]
    fn enter_value(&mut self, spec: &FormSpec, values: usize) -> Result<(), Diagnostic> {
        if spec.packed && values > 0 {
            self.refuse_indentation(spec)?;
        }
        let repeated = self.lists.iter().any(|open| open.list.lines);
        self.enter(spec, values, if repeated { Repeat::Line } else { Repeat::Once })
    }

    fn close_line(&mut self) -> Result<(), Diagnostic> {
        match self.layout.end_line(&self.scanner)? {
            Some(deviation) if self.strict => self.breach(deviation.describe(&self.scanner)),
            _ => Ok(()),
        }
    }

    fn begin_list(&mut self, list: &Arc<ListSpec>, count: Option<i64>) -> Result<(), Diagnostic> {
        if let Some(count @ ..0) = count {
            return Err(messages::negative_count(&list.spec, count));
        }
        self.lists.push(OpenList { list: list.clone(), count, begun: 0, start: self.scanner.at });
        Ok(())
    }

    fn continue_list(&mut self, list: &ListSpec) -> Result<bool, Diagnostic> {
        let Some(&OpenList { count, begun, start, .. }) = self.lists.last() else {
            return Ok(false);
        };
        if list.lines && begun > 0 {
            self.close_line()?;
        }
        let more = match count {
            Some(count) => begun < count,
            None => self.has_more(list, begun == 0),
        };
        if !more {
            self.lists.pop();
            self.last_value = None;
            // An empty list that has a line to itself takes up one blank line.
            if begun == 0 && !list.lines && !self.layout.is_mid_line() && self.scanner.breaks > 1 {
                self.scanner.breaks -= 1;
            }
            return Ok(false);
        }
        // Items that take no text could otherwise go on for as long as the count says.
        if begun > MAX_EMPTY_ITEMS + (self.scanner.at - start) as i64 {
            return Err(self.cut_short(&list.spec));
        }
        if let Some(open) = self.lists.last_mut() {
            open.begun += 1;
        }
        if let Some(separator) = list.separator.as_ref().filter(|_| begun > 0) {
            self.read_literal(&list.spec, separator)?;
        }
        Ok(true)
    }

    /// Whether a list without a count has another item.
    fn has_more(&mut self, list: &ListSpec, first: bool) -> bool {
        if self.scanner.is_done() || list.rest {
            return !self.scanner.is_done();
        }
        if list.lines {
            return first || !self.take_blank_line(list.is_only_open_list);
        }
        let same_line = self.scanner.breaks == 0 || (first && !self.layout.is_mid_line());
        let rest = self.scanner.rest();
        match &list.separator {
            Some(separator) if !first => same_line && rest.starts_with(separator.trim()),
            _ => same_line && !scan::starts_with_any(rest, &list.spec.terminators),
        }
    }

    /// Skips a blank line if one comes next, and says whether it did.
    fn take_blank_line(&mut self, may_be_double_spaced: bool) -> bool {
        if self.scanner.breaks < 2 {
            return false;
        }
        let spacing = if may_be_double_spaced { self.spacing() } else { 1 };
        let is_blank = self.scanner.breaks > spacing;
        if is_blank {
            self.scanner.breaks -= spacing;
        }
        is_blank
    }

    fn spacing(&mut self) -> u32 {
        *self.spacing.get_or_insert_with(|| self.scanner.spacing())
    }
}
