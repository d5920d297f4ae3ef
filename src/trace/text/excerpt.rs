//! Writes only the steps that explain one activation, and of their notes only those on the way to it.

use std::ops::RangeInclusive;

use super::board::Board;
use super::notes::{Drawn, failed_for};
use super::{EventPrinter, bracketed};
use crate::report::Colors;
use crate::trace::Writer;
use crate::trace::event::{Action, Call, CallSort, Event, Note};

/// A rule that is repeated is followed for so many steps.
const LATER_STEPS: u64 = 2;
const MOST_CODE_LINES: usize = 10;

#[derive(Clone, Debug, Default)]
pub(crate) struct Excerpt {
    /// The step that the activation is in, or the one after its failure; or 0 for the set-up.
    pub step: u64,
    pub round: Option<u64>,
    /// The activation and all that it is a part of. If there are none, the whole step is wanted.
    pub calls: Vec<Call>,
    /// Whether the board is drawn after each step.
    pub with_boards: bool,
}

impl Excerpt {
    /// The step before is among them, since it may be the `let` that made the choice.
    pub(in crate::trace) fn steps(&self) -> RangeInclusive<u64> {
        self.step.saturating_sub(1).max(1)..=self.step + LATER_STEPS
    }
}

pub(in crate::trace) struct ExcerptWriter {
    wanted: Excerpt,
    source: String,
    board: Board,
    /// The number of the next step.
    next: u64,
}

impl ExcerptWriter {
    pub fn new(wanted: Excerpt) -> Self {
        Self {
            next: *wanted.steps().start(),
            wanted,
            source: String::new(),
            board: Board::default(),
        }
    }

    fn is_wanted(&self, action: &Action) -> bool {
        let Excerpt { step, round, calls, .. } = &self.wanted;
        match calls[..] {
            [] => self.next == *step,
            _ => self.next >= *step && action.round == *round && calls.contains(&action.call),
        }
    }

    fn write_action(&self, printer: &mut EventPrinter, title: &str, action: &Action) {
        printer.heading(title, &bracketed(&action.loops, Some(&action.call)));
        printer.notes(&self.board, on_the_way(&action.notes, &self.wanted.calls));
        // A step that tries and chooses nothing has no reason but its code.
        if action.notes.is_empty() {
            let [first, last] = action.call.lines.map(|line| line as usize);
            // A rule's first line is in the heading, and so is a statement that has only one.
            let is_told = action.call.sort == CallSort::Rule || first == last;
            let code = self.source.lines().take(last).skip(first - usize::from(!is_told));
            code.take(MOST_CODE_LINES).for_each(|line| printer.marked_line("│", line));
        }
    }
}

impl Writer for ExcerptWriter {
    fn write(&mut self, event: &Event, out: &mut String) {
        let mut printer = EventPrinter::new(out, Colors::Off);
        printer.drawn = Drawn::without_findings();
        match event {
            Event::Header { source, .. } => self.source.clone_from(source),
            Event::Start(start) => {
                self.board = Board::empty(start);
                self.board.apply(&start.changes);
            }
            Event::Skip { changes } | Event::Undo { changes, .. } => self.board.apply(changes),
            Event::Setup(attempt) if self.wanted.step == 0 => {
                printer.heading(&format!("set-up: {}", attempt.call), "");
                printer.notes(&self.board, &attempt.notes);
            }
            Event::Step { step, action, alternative, changes } => {
                let is_choice = *step < self.wanted.step
                    && action.round == self.wanted.round
                    && changes.is_empty();
                if is_choice || self.is_wanted(action) {
                    let chosen =
                        alternative.as_ref().map(|it| format!(": {it}")).unwrap_or_default();
                    self.write_action(
                        &mut printer,
                        &format!("step {step}: {}{chosen}", action.call),
                        action,
                    );
                    if self.wanted.with_boards {
                        printer.changes(&mut self.board.clone(), changes);
                    } else {
                        printer
                            .change_lines(&self.board, changes)
                            .iter()
                            .for_each(|it| printer.line(it));
                    }
                }
                self.board.apply(changes);
                self.next = step + 1;
            }
            Event::Failure { action, reason }
                if !self.wanted.calls.is_empty() && self.is_wanted(action) =>
            {
                self.write_action(&mut printer, &format!("failed: {}", action.call), action);
                if !action.notes.last().is_some_and(|last| failed_for(last, &reason.text)) {
                    printer.marked_line("✗", &reason.text);
                }
            }
            _ => {}
        }
    }
}

/// If one of these notes is for one of the calls: that, and the searches, choices and failed tries
/// that lead up to it. Otherwise all of them.
fn on_the_way<'a>(notes: &'a [Note], calls: &[Call]) -> &'a [Note] {
    let is_wanted = |note: &Note| match note {
        Note::Fired(attempt) | Note::Failed { attempt, .. } => calls.contains(&attempt.call),
        _ => false,
    };
    let Some(last) = notes.iter().position(is_wanted) else { return notes };
    let first = notes[..last].iter().rposition(|note| matches!(note, Note::Fired(_)));
    &notes[first.map_or(0, |index| index + 1)..=last]
}
