//! Reads what stands round the cases of an input: a count before them, or a sentinel after them.

use std::sync::Arc;

use super::Reader;
use super::scan::{self, Scanner, any_number};
use crate::diagnostic::{Diagnostic, Span};
use crate::input::messages::{self, counted};
use crate::input::{Cases, FormSpec, Limits};
use crate::program::Framing;

#[derive(Debug)]
pub(super) struct CaseProgress {
    cases: Arc<Cases>,
    /// How many there are, if that is known before the last.
    count: Option<i64>,
    /// Whether no further case is to be read.
    is_over: bool,
}

impl Reader {
    /// Gives the number of cases, if that is known before the first.
    pub fn begin_cases(&mut self, cases: &Cases) -> Result<Option<i64>, Diagnostic> {
        let count = match cases.framing {
            Framing::Count => Some(self.read_count(cases)?),
            Framing::Fixed(count) => Some(count),
            Framing::Sentinel(_) | Framing::EndOfInput => None,
        };
        self.cases = Some(CaseProgress { cases: Arc::new(cases.clone()), count, is_over: false });
        if cases.framing == Framing::Count {
            self.end_line_of_count(cases)?;
        } else if self.spacing() > 1 && self.scanner.is_evenly_spaced() {
            // These are cases of one line, each ended by a blank one, and not double spacing.
            self.spacing = Some(1);
        }
        Ok(count)
    }

    /// Starts the case with this number, or gives `false` if the one before was the last.
    pub fn start_case(&mut self, case: i64) -> Result<bool, Diagnostic> {
        let has_case = match &self.cases {
            None => case == 1,
            Some(CaseProgress { cases, count, .. }) => {
                self.has_case(&Arc::clone(cases), case, *count)?
            }
        };
        if let Some(progress) = &mut self.cases {
            progress.is_over = !has_case || progress.count == Some(case);
        }
        if has_case {
            self.case_start = Some((self.scanner.clone(), self.layout.clone()));
            self.rewind();
        }
        Ok(has_case)
    }

    pub fn rewind(&mut self) {
        if let Some(start) = self.case_start.clone() {
            (self.scanner, self.layout) = start;
        }
        (self.seen, self.ending_blank) = Default::default();
    }

    /// After the last case, demands that nothing is left.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        if self.cases.as_ref().is_some_and(|progress| !progress.is_over) {
            return Ok(());
        }
        if !self.scanner.is_done() {
            if let Some(CaseProgress { cases, .. }) = &self.cases
                && let Framing::Fixed(_) = cases.framing
            {
                self.last_declared = cases.declared;
            }
            return Err(self.left_over());
        }
        self.refuse_special_space(self.scanner.last_end..self.scanner.at)
    }

    /// Adds a hint to an error in a case that starts on the last line, where the sentinel belongs.
    pub(super) fn suggest_sentinel(&self, error: Diagnostic) -> Diagnostic {
        let sentinel = self.cases.as_ref().filter(|it| !it.is_over).map(|it| it.cases.sentinel());
        let (Some(Some(sentinel)), Some((start, _))) = (sentinel, &self.case_start) else {
            return error;
        };
        if self.scanner.line_at(start.at).end < self.end_of_text() {
            return error;
        }
        error.help(format!("if the last line is meant to end the cases, it must be `{sentinel}`"))
    }

    fn read_count(&mut self, cases: &Cases) -> Result<i64, Diagnostic> {
        let (spec, start) = (cases.spec(), self.scanner.at);
        let count = self.read_int(&spec, cases.limits.unwrap_or(Limits::ANY))?;
        if count < 0 {
            let span = Span::new(start, self.scanner.last_end);
            return Err(messages::negative_count(&spec, count).at_input(span, "the count of cases"));
        }
        Ok(count)
    }

    fn end_line_of_count(&mut self, cases: &Cases) -> Result<(), Diagnostic> {
        // With all the input on one line, the count cannot have a line to itself.
        let line = self.scanner.line_at(self.first);
        let has_more_lines = scan::words(&self.scanner.text()[line.end..]).next().is_some();
        if self.scanner.breaks == 0 && has_more_lines {
            let message = "the input should start with a count of cases, on a line of its own";
            return Err(Diagnostic::error("case-count", message)
                .at_input(Span::new(line.start, line.end), "this is more than a count")
                .at(cases.spec().span, "declared here")
                .help("for a single case, add a line with `1` before this one"));
        }
        self.close_line()
    }

    fn has_case(
        &mut self,
        cases: &Cases,
        case: i64,
        count: Option<i64>,
    ) -> Result<bool, Diagnostic> {
        let has_read_all = self.scanner.is_done() && self.scanner.last_end > 0;
        if let Framing::Fixed(count) = cases.framing
            && case <= count
            && has_read_all
        {
            let cases_read = format!("{} of {}", case - 1, counted(count as usize, "case"));
            let error = self.at_the_end(format!("the input ends after {cases_read}"));
            return Err(self.blame(error.at(cases.spec().span, "declared here")));
        }
        if let Some(count) = count {
            return Ok(case <= count);
        }
        let is_at_end = match cases.sentinel() {
            Some(sentinel) => self.take_sentinel(cases, sentinel)?,
            // An empty input is read as a case, which finds what is missing from it.
            None => self.scanner.is_done() && (case > 1 || cases.drawable().holds(0)),
        };
        if is_at_end {
            self.check_number_of_cases(cases, case - 1)?;
        } else if self.case_start.as_ref().is_some_and(|(start, _)| start.at == self.scanner.at) {
            // The last case read nothing, and so would all the others.
            return Err(self.left_over());
        }
        Ok(!is_at_end)
    }

    /// Takes the sentinel if it comes next, and says whether it did.
    fn take_sentinel(&mut self, cases: &Cases, sentinel: &str) -> Result<bool, Diagnostic> {
        if self.scanner.is_done() {
            return Err(self.missing_sentinel(&cases.spec(), sentinel));
        }
        if !is_at_sentinel(self.scanner.clone(), sentinel) {
            return Ok(false);
        }
        let spec = cases.spec();
        for word in scan::words(sentinel) {
            self.enter_value(&spec, 1)?;
            if scan::plain_number(word.as_bytes()).is_some_and(|(_, length)| length == word.len()) {
                self.take_number(&spec)?;
            } else {
                self.refuse_indented_word(&spec)?;
                self.scanner.advance(self.scanner.token(false, &[]).len());
            }
        }
        self.close_line()?;
        if self.scanner.is_done() {
            return Ok(true);
        }
        let line = self.scanner.line_at(self.scanner.last_end);
        let error =
            self.left_over().at_input(Span::new(line.start, line.end), "this ends the cases");
        Err(error.help(format!("`{sentinel}` must be the last line, and stand only once")))
    }

    fn missing_sentinel(&self, spec: &FormSpec, sentinel: &str) -> Diagnostic {
        if self.scanner.last_end == 0 {
            return self.cut_short(spec);
        }
        let error = self.at_the_end(format!("the input ends without the line `{sentinel}`"));
        let last_line = &self.scanner.text()[self.scanner.line_at(self.end_of_text())];
        let help = match starts_with_sentinel(last_line, sentinel) {
            true => {
                "the last case has read that line; check its counts, or end its list with a blank line"
            }
            false => "add that line after the last case",
        };
        self.blame(error.at(spec.span, "declared here").help(help))
    }

    fn check_number_of_cases(&mut self, cases: &Cases, count: i64) -> Result<(), Diagnostic> {
        let Some(limits) = cases.limits.filter(|it| !it.holds(count) && self.checks_limits())
        else {
            return Ok(());
        };
        let cases_read = counted(count as usize, "case");
        let message = format!("the input has {cases_read}, outside its limits of {limits}");
        let line = self.scanner.line_at(self.end_of_text());
        self.note_beyond_limits(&cases.spec(), message, limits, Span::new(line.start, line.end))
    }
}

/// Whether a text would be taken for the end of the cases.
pub(in crate::input) fn starts_with_sentinel(text: &str, sentinel: &str) -> bool {
    scan::words(scan::first_line(text.trim_start())).eq(scan::words(sentinel))
}

/// Whether the rest of the line is the sentinel. At the very end it may be split over several.
fn is_at_sentinel(mut scanner: Scanner, sentinel: &str) -> bool {
    let mut is_split = false;
    for (index, word) in scan::words(sentinel).enumerate() {
        is_split |= index > 0 && scanner.breaks > 0;
        let token = scanner.token(false, &[]);
        if token != word && !any_number(token).is_ok_and(|number| number.to_string() == word) {
            return false;
        }
        scanner.advance(token.len());
    }
    scanner.is_done() || scanner.breaks > 0 && !is_split
}
