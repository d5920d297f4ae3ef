//! Gathers the reasons for one step: what fired within it, what failed, and what was searched.

use super::describe::{SourceText, counted};
use super::memos::MemoLog;
use super::trials::Trials;
use crate::diagnostic::Span;
use crate::runtime::Runtime;
use crate::trace::event::{Attempt, Call, CallSort, Note, Strip};

/// Beyond this many in one step, or in one move, notes are only counted.
const MOST_NOTES: usize = 60;
const MOST_NOTES_OF_A_MOVE: usize = 16;
/// Notes are likewise only counted once they point at this many cells in all.
const MOST_CELLS: usize = 1_000_000;
/// Beyond this many in one step, cycles are only counted.
const MOST_CYCLES: usize = 5;
/// Aggregates have room of their own for this many notes.
const MOST_FINDINGS: usize = 30;
/// Code that is come to more often than this is taken to be the body of a loop.
const MOST_VISITS: usize = 4;

/// The notes of a step or a move, and a list for each activity that is running within it.
#[derive(Default)]
pub(super) struct Notes {
    own: Vec<Note>,
    open: Vec<Vec<Note>>,
    is_of_a_move: bool,
    /// How many notes there are at any depth: of aggregates, of what-ifs, and of anything else.
    findings: usize,
    what_ifs: i64,
    kept: usize,
    /// How many cells they point at.
    cells: usize,
    /// How many notes there was no room for.
    dropped: i64,
    afters: i64,
    /// What its loops say of their cycles. These come late in a step, so they have room of their own.
    cycles: Vec<String>,
    /// How often each piece of code has been come to, in each example.
    visits: Vec<((Span, usize), usize)>,
    trials: Option<Trials>,
    pub memos: Vec<MemoLog>,
}

impl Notes {
    pub fn of_a_move() -> Self {
        Self { is_of_a_move: true, ..Self::default() }
    }

    pub fn starting_with(notes: Vec<Note>) -> Self {
        let mut all = Self::default();
        notes.into_iter().for_each(|note| all.add(note));
        all
    }

    pub fn is_full(&self) -> bool {
        let most = if self.is_of_a_move { MOST_NOTES_OF_A_MOVE } else { MOST_NOTES };
        self.kept + self.open.len() >= most || self.cells >= MOST_CELLS
    }

    pub fn has_room_for_findings(&self) -> bool {
        self.findings < MOST_FINDINGS && self.cells < MOST_CELLS
    }

    pub fn count(&self) -> usize {
        self.kept + self.findings
    }

    pub fn cells(&self) -> usize {
        self.cells
    }

    /// How many notes there are outside any activity.
    pub fn own_count(&self) -> usize {
        self.own.len()
    }

    /// Counts a visit to some code in an example, or in none, and says whether it has had too many.
    pub fn recurs(&mut self, span: Span, example: usize) -> bool {
        let key = (span, example);
        let index = self.visits.iter().position(|(own, _)| *own == key).unwrap_or_else(|| {
            self.visits.push((key, 0));
            self.visits.len() - 1
        });
        self.visits[index].1 += 1;
        self.visits[index].1 > MOST_VISITS
    }

    /// Drops the notes on the aggregate at this place.
    pub fn drop_findings(&mut self, span: Span, source_text: &SourceText) {
        // A loop may come here very often, and only its first excess finds anything to drop.
        if self.visits.iter().any(|((own, _), count)| *own == span && *count == MOST_VISITS + 1) {
            let Call { name, lines, .. } = source_text.statement(span);
            let is_there = |call: &Call| call.name == name && call.lines == lines;
            for notes in self.open.iter_mut().chain([&mut self.own]) {
                notes.retain(|note| !matches!(note, Note::Aggregate(it) if is_there(&it.call)));
            }
        }
    }

    pub fn begin_trials(&mut self, example: usize) {
        self.trials.get_or_insert_with(|| Trials::new(example));
    }

    pub fn trials(&mut self, example: usize) -> Option<&mut Trials> {
        self.trials.as_mut().filter(|trials| trials.example == example)
    }

    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    /// Counts a note that there was no room for.
    pub fn count_dropped(&mut self) {
        self.dropped += 1;
    }

    pub fn count_after(&mut self) {
        self.afters += 1;
    }

    pub fn add_cycle(&mut self, text: String) {
        if self.cycles.len() < MOST_CYCLES { self.cycles.push(text) } else { self.count_dropped() }
    }

    pub fn add(&mut self, note: Note) {
        let cells = |strips: &[Strip]| strips.iter().map(|it| it.values.len()).sum::<usize>();
        match &note {
            Note::Aggregate(finding) | Note::Memo(finding) => {
                self.findings += 1;
                self.cells += cells(&finding.values) + finding.chosen.len();
            }
            Note::WhatIf(_) => self.what_ifs += 1,
            Note::Search(search) | Note::Regions(search) => {
                self.kept += 1;
                self.cells += cells(&search.reached);
            }
            _ => self.kept += 1,
        }
        self.innermost().push(note);
    }

    fn innermost(&mut self) -> &mut Vec<Note> {
        self.open.last_mut().unwrap_or(&mut self.own)
    }

    /// Closes an activity that has no note of its own. The notes within it go to the one that
    /// encloses it.
    pub fn close_and_hoist(&mut self) {
        let notes = self.close();
        self.innermost().extend(notes);
    }

    /// Closes an activity, and gives the notes within it.
    pub fn close(&mut self) -> Vec<Note> {
        self.open.pop().unwrap_or_default()
    }

    /// Marks what fired within the innermost activity as undone, since that has failed.
    pub fn undo(&mut self) {
        undo(self.innermost());
    }

    /// Drops the last note if it is a statement's failure, for which its rule is about to give
    /// the same reason.
    pub fn absorb_failure(&mut self) {
        let is_statement = |note: &mut Note| match note {
            Note::Failed { attempt, .. } => attempt.call.sort == CallSort::Statement,
            _ => false,
        };
        let last = self.innermost().pop_if(is_statement);
        if let Some(Note::Failed { attempt, .. }) = last {
            self.kept -= 1;
            self.innermost().extend(attempt.notes);
        }
    }

    /// If all that has happened is that one rule fired, puts the notes within it in its place.
    pub fn open_up_sole_rule(&mut self) {
        if let [Note::Fired(Attempt { notes, .. })] = &mut self.own[..] {
            self.own = std::mem::take(notes);
        }
    }

    /// Takes out the notes, without the remarks that end a step.
    pub fn take(&mut self, rt: &Runtime) -> Vec<Note> {
        let mut notes = std::mem::take(&mut self.own);
        notes.extend(self.memos.drain(..).map(|log| Note::Memo(log.finding(rt))));
        notes
    }

    /// Closes the step or the move itself.
    pub fn finish(mut self, rt: &Runtime) -> Vec<Note> {
        let trials = self.trials.take().map(Trials::into_notes);
        trials.into_iter().flatten().for_each(|note| self.add(note));
        let mut notes = self.take(rt);
        if self.dropped > 0 {
            notes.push(Note::Remark { text: format!("and {} more", self.dropped) });
        }
        notes.extend(self.cycles.into_iter().map(|text| Note::Remark { text }));
        if self.afters > self.what_ifs {
            let tried = counted(self.afters, "what-if");
            let text = format!("`after` tried {tried}, which a greater `--depth` shows");
            notes.push(Note::Remark { text });
        }
        notes
    }
}

fn undo(notes: &mut Vec<Note>) {
    let undone = notes.drain(..).map(|note| match note {
        Note::Fired(mut attempt) => {
            undo(&mut attempt.notes);
            Note::Undone(attempt)
        }
        other => other,
    });
    *notes = undone.collect();
}
