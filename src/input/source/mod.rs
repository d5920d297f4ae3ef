//! The input as a run sees it, whether the values are being read, transcribed or drawn.

mod pieces;

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

pub(crate) use self::pieces::PendingPlacement;
use self::pieces::PlacedPiece;
use super::conventions::{BrokenConventions, UNUSUAL};
use super::draw::CaseGenerator;
use super::read::{Reader, input_span};
use super::spec::{CodeChoice, Domain, FormSpec};
use super::tape::Tape;
use super::transcribe::Transcriber;
use super::{Cases, Supply};
use crate::diagnostic::{Diagnostic, Origin, Span};

/// Supplies the values of an input, and remembers where they were so that errors can point there.
#[derive(Debug, Default)]
pub(crate) struct Source {
    mode: Mode,
    /// Where each top-level item of the current case lies in the text.
    items: Vec<Span>,
    /// The pieces that the input has placed, and that are still to be tested against `blocked`.
    pieces: Vec<PlacedPiece>,
    /// The codes of `placing` whose pieces are still to be placed.
    pending: VecDeque<PendingPlacement>,
    /// The pieces that a generator has placed, each with a code that could stand for it.
    fitting_codes: BTreeSet<(i64, CodeChoice)>,
    /// The text of the piece that is being placed.
    piece_span: Span,
    /// The names and numbers that pieces have been given, and where.
    names: BTreeMap<String, Span>,
    /// Whether the current case has been read, so that an error is no longer the input's.
    is_read: bool,
    /// Whether the game is being played on a text, to test the assumptions in its rules.
    pub is_played: bool,
    /// The step of set-up that is running. Only code lowered to draw or validate sets it.
    pub(super) step: Option<usize>,
    /// The steps of set-up that are not to run: see `trial`.
    pub(super) skipped_steps: Vec<usize>,
    /// The conventions that the text breaks, in any case or part so far.
    pub(super) broken_conventions: BrokenConventions,
    /// The cause with which the action of the last `after` failed, or 0 if it fired.
    pub failed_action: i64,
}

#[derive(Debug)]
enum Mode {
    Reading(Box<Reader>),
    Transcribing(Box<Transcriber>),
    Drawing(Box<CaseGenerator>),
    /// Each case of the input is read from the first, and then its answer from the second.
    Judging(Box<Reader>, Box<Reader>),
}

impl Default for Mode {
    fn default() -> Self {
        Self::Reading(Box::default())
    }
}

impl Source {
    /// Reads leniently: the text may be laid out in any way whose meaning is plain.
    pub fn reading(text: Arc<String>) -> Self {
        Self::new(Mode::Reading(Box::new(Reader::new(text, false))))
    }

    /// Reads an input, and an answer to it for `accept`.
    pub fn judging(input: Arc<String>, answer: Arc<String>) -> Self {
        Self::new(Mode::Judging(Reader::new(input, false).into(), Reader::of_answer(answer).into()))
    }

    /// Reads strictly, and collects every breach of the layout, the limits and the assumptions.
    pub(super) fn validating(text: Arc<String>) -> Self {
        Self::new(Mode::Reading(Box::new(Reader::new(text, true))))
    }

    pub(super) fn transcribing(text: Arc<String>) -> Self {
        Self::new(Mode::Transcribing(Box::new(Transcriber::new(Reader::new(text, false)))))
    }

    pub(super) fn drawing(case_generator: CaseGenerator) -> Self {
        Self::new(Mode::Drawing(Box::new(case_generator)))
    }

    fn new(mode: Mode) -> Self {
        Self { mode, ..Self::default() }
    }

    #[inline]
    pub fn supply(&mut self) -> &mut dyn Supply {
        match &mut self.mode {
            Mode::Reading(reader) => &mut **reader,
            Mode::Transcribing(transcriber) => &mut **transcriber,
            Mode::Drawing(case_generator) => &mut **case_generator,
            Mode::Judging(_, answer) if self.is_read => &mut **answer,
            Mode::Judging(input, _) => &mut **input,
        }
    }

    #[inline]
    pub fn case_generator(&mut self) -> Option<&mut CaseGenerator> {
        match &mut self.mode {
            Mode::Drawing(case_generator) => Some(case_generator),
            _ => None,
        }
    }

    /// The inputs that a draw aims at. A reader takes any valid one.
    pub fn domain(&self) -> Domain {
        match &self.mode {
            Mode::Drawing(case_generator) => case_generator.manner.domain,
            _ => Domain::Valid,
        }
    }

    /// The bytes that a reader keeps to find the repeats of `distinct` forms.
    pub fn distinct_size(&mut self) -> usize {
        self.reader().map_or(0, |reader| reader.distinct_size())
    }

    fn reader(&mut self) -> Option<&mut Reader> {
        match &mut self.mode {
            Mode::Reading(reader) | Mode::Judging(reader, _) => Some(reader),
            Mode::Transcribing(transcriber) => Some(&mut transcriber.reader),
            Mode::Drawing(_) => None,
        }
    }

    /// Reads what comes before the first case, and gives the number of cases if that is known.
    pub fn begin_cases(&mut self, cases: Option<&Cases>) -> Result<Option<i64>, Diagnostic> {
        let Some((reader, cases)) = self.reader().zip(cases) else { return Ok(Some(1)) };
        reader.begin_cases(cases).map_err(|error| {
            let mut error = reader.explain(error);
            let labels = &mut error.details_mut().labels;
            labels.retain(|label| cases.declared.is_some() || label.origin == Origin::Input);
            error
        })
    }

    /// Starts the case with this number, or gives `false` if the one before was the last.
    pub fn start_case(&mut self, case: i64) -> Result<bool, Diagnostic> {
        if !self.reader().map_or(Ok(case == 1), |reader| reader.start_case(case))? {
            return Ok(false);
        }
        if let Mode::Transcribing(transcriber) = &mut self.mode {
            transcriber.tapes.push(Tape::default());
        }
        self.forget_case();
        Ok(true)
    }

    /// Goes back to the start of the case, for another part.
    pub fn rewind(&mut self) {
        self.reader().map(Reader::rewind);
        self.forget_case();
    }

    fn forget_case(&mut self) {
        self.items.clear();
        self.pieces.clear();
        self.pending.clear();
        self.names.clear();
        self.fitting_codes.clear();
        (self.is_read, self.is_played, self.step) = (false, false, None);
    }

    /// Notes that a step of set-up comes next, and says whether it is to run.
    pub fn begin_step(&mut self, step: usize) -> bool {
        (self.step, self.failed_action) = (Some(step), 0);
        !self.skipped_steps.contains(&step)
    }

    /// As [`Self::begin_step`], for the play. The rules may rely on every other guarantee, so an
    /// input that has broken one is not played.
    pub fn begin_play(&mut self, step: usize) -> bool {
        let is_refused = match self.case_generator() {
            Some(case_generator) => case_generator.first_blocked.is_some(),
            None => self.reader().is_some_and(|reader| reader.has_findings()),
        };
        self.is_played = self.reader().is_some();
        self.begin_step(step) && !is_refused
    }

    /// Ends a case. After the last, nothing may be left.
    pub fn finish(&mut self) -> Result<(), Diagnostic> {
        if let Some(reader) = self.reader() {
            reader.finish().map_err(|error| reader.explain(error))?;
        }
        self.is_read = true;
        Ok(())
    }

    /// Whether the current case has been read, so that an error is no longer the input's.
    pub fn is_read(&self) -> bool {
        self.is_read
    }

    /// Takes the `#t` of a case from the answer that is being judged.
    pub fn read_case_number(&mut self, case: i64) -> Result<(), Diagnostic> {
        let Mode::Judging(_, answer) = &mut self.mode else { return Ok(()) };
        answer.read_case_number(&FormSpec { name: format!("#{case}"), ..FormSpec::default() })
    }

    /// Demands that nothing is left of the answer that is being judged.
    pub fn finish_answer(&mut self) -> Result<(), Diagnostic> {
        let Mode::Judging(_, answer) = &mut self.mode else { return Ok(()) };
        answer.finish()
    }

    /// Replaces an error that came up while the input was read by its likely cause, if there is
    /// one.
    pub fn explain(&mut self, error: Diagnostic) -> Diagnostic {
        let is_read = self.is_read;
        match self.reader() {
            Some(reader) if !is_read => reader.explain(error),
            _ => error,
        }
    }

    /// The warnings so far.
    pub fn take_findings(&mut self) -> Vec<Diagnostic> {
        self.reader().map(Reader::take_findings).unwrap_or_default()
    }

    /// Where in the text the next value starts.
    pub fn mark(&mut self) -> usize {
        self.supply().position().1
    }

    /// The text from a mark to the end of the last value.
    pub fn since(&mut self, mark: usize) -> Span {
        Span::new(mark, self.supply().position().0.max(mark))
    }

    pub fn begin_item(&mut self) {
        self.case_generator().map(CaseGenerator::begin_item);
        let mark = self.mark();
        self.items.push(Span::new(mark, mark));
    }

    pub fn end_item(&mut self) {
        if let Some(begun) = self.items.pop() {
            let item = self.since(begun.range().start);
            self.items.push(item);
        }
    }

    /// Makes a draw give these words as its next values, which is how a generator supplies its
    /// result.
    pub fn force(&mut self, words: impl IntoIterator<Item = i64>) {
        if let Some(case_generator) = self.case_generator() {
            case_generator.force(words);
        }
    }

    /// Reports a false `assume` or `usually`. `items` are the index and the name of each item of
    /// the input that it reads, which the error then points at.
    pub fn report_false_assumption(
        &mut self,
        mut error: Diagnostic,
        items: &[(usize, String)],
    ) -> Result<(), Diagnostic> {
        for (index, name) in items {
            let span = self.items.get(*index).copied().filter(|span| span.start < span.end);
            if let Some((span, reader)) = span.zip(self.reader()) {
                let line = reader.first_line_of(span);
                let place = if line == span { "is" } else { "starts" };
                error = error.at_input(line, format!("`{name}` {place} here"));
            }
        }
        // The input's labels lead, since a breach is reported where it stands in the text.
        error.details_mut().labels.sort_by_key(|label| label.origin != Origin::Input);
        if error.code() != UNUSUAL {
            return self.breach(error);
        }
        if self.domain() == Domain::Usual {
            return Err(error);
        }
        self.broken_conventions.note(error);
        Ok(())
    }

    /// Fails with the error, unless the input is being validated, which notes it and reads on.
    fn breach(&mut self, error: Diagnostic) -> Result<(), Diagnostic> {
        match self.reader() {
            Some(reader) if reader.has_used_stand_in() => Ok(()),
            Some(reader) => reader.breach(error),
            None => Err(error),
        }
    }

    /// The first fault of the input that was noted without ending the set-up.
    pub(super) fn take_first_refusal(&mut self) -> Option<Diagnostic> {
        match self.case_generator() {
            Some(case_generator) => case_generator.first_blocked.take(),
            None => self.take_findings().into_iter().next(),
        }
    }

    /// Everything that a strict reading found, given the `outcome` of its set-up.
    pub(super) fn breaches(mut self, outcome: Result<(), Diagnostic>) -> Vec<Diagnostic> {
        let mut breaches = self.take_findings();
        // Rules rely on their assumptions, so an error in the rules after a breach is only its
        // consequence.
        let is_independent = |error: &Diagnostic| {
            breaches.is_empty() || input_span(error).is_some() || error.details().labels.is_empty()
        };
        if let Some(error) = outcome.err().filter(is_independent) {
            if matches!(error.code(), "case-count" | "title-in-front") {
                breaches.clear();
            }
            // A line of the wrong length is noted when it ends, and may be blamed again for a later
            // error.
            breaches.retain(|breach| *breach != error);
            breaches.push(error);
        }
        breaches
    }

    pub(super) fn into_tapes(self) -> Vec<Tape> {
        match self.mode {
            Mode::Transcribing(transcriber) => transcriber.tapes,
            _ => Vec::new(),
        }
    }

    pub(super) fn into_case_generator(self) -> CaseGenerator {
        match self.mode {
            Mode::Drawing(case_generator) => *case_generator,
            _ => unreachable!("a source keeps its mode"),
        }
    }
}
