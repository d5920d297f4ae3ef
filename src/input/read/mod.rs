//! Takes values from the text of an input: leniently for a run, or strictly to validate it.
//!
//! `supply` is the way in. `scan` finds the tokens, and `values` and `grid` make values of them.
//! `cases` and `answer` read what stands round the cases, and `distinct` finds the values that
//! repeat. `layout` compares the lines of the text with the declared ones, and `strict` tests the
//! spaces. When reading fails, `explain` looks for the cause. A breach is a fault that a strict
//! reader notes and reads on past.

mod answer;
mod cases;
mod distinct;
mod explain;
mod fast_row;
mod grid;
mod layout;
mod scan;
mod strict;
mod supply;
mod values;

use std::sync::Arc;

use self::cases::CaseProgress;
pub(super) use self::cases::starts_with_sentinel;
pub(crate) use self::distinct::DISTINCT_VALUE_SIZE;
use self::distinct::SeenValues;
pub(super) use self::explain::input_span;
use self::layout::{Layout, Repeat};
use self::scan::Scanner;
use super::messages;
use super::spec::{FormSpec, ListSpec};
use crate::diagnostic::{Diagnostic, Span};
use crate::limits::{MAX_BREACHES, MAX_EMPTY_ITEMS};

#[derive(Debug, Default)]
pub(super) struct Reader {
    scanner: Scanner,
    layout: Layout,
    lists: Vec<OpenList>,
    strict: bool,
    /// Whether the text is an answer: see [`Self::of_answer`].
    is_answer: bool,
    /// Warnings, or in a strict reader the breaches.
    findings: Vec<Diagnostic>,
    /// Whether a stand-in was given for a bad value, after which a false assumption means nothing.
    used_stand_in: bool,
    cases: Option<CaseProgress>,
    seen: SeenValues,
    /// Where the token starts that follows the last blank line to end a list or a grid.
    ending_blank: Option<usize>,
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
        if self.is_answer {
            return Self::breach_in_answer(breach);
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
        self.refuse_run_on()?;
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
        self.seen.note([more.into()]);
        if !more {
            self.lists.pop();
            self.seen.forget_deeper_than(self.lists.len());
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
        // In an answer, a blank line stands for an empty list.
        let is_left_empty = self.is_answer && self.scanner.breaks > 1;
        let starts_line = first && !self.layout.is_mid_line() && !is_left_empty;
        let same_line = self.scanner.breaks == 0 || starts_line;
        let rest = self.scanner.rest();
        match &list.separator {
            Some(separator) if !first && !separator.trim().is_empty() => {
                same_line && rest.starts_with(separator.trim())
            }
            _ => same_line && !scan::starts_with_any(rest, &list.spec.terminators),
        }
    }

    /// Takes a declared blank line. None is needed at the end of the input, or by a lenient reader.
    fn read_blank_line(&mut self, declared: Span) -> Result<(), Diagnostic> {
        self.close_line()?;
        // Where the layout has blank lines of its own, none can be put down to double spacing.
        self.spacing = Some(1);
        if self.ending_blank.take() == Some(self.scanner.at) || self.scanner.is_done() {
            return Ok(());
        }
        if self.scanner.breaks > 1 {
            self.scanner.breaks -= 1;
            return Ok(());
        }
        self.refuse_missing_blank_line(declared)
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
            self.ending_blank = Some(self.scanner.at);
        }
        is_blank
    }

    fn spacing(&mut self) -> u32 {
        *self.spacing.get_or_insert_with(|| self.scanner.spacing())
    }
}
