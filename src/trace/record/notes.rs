//! Gathers the reasons for one step: what fired within it, what failed, and what was searched.

use super::describe::counted;
use crate::trace::event::{CallSort, Note};

/// Beyond this many in one step, notes are only counted.
const MOST_NOTES: usize = 60;
/// Notes are likewise only counted once the searches of a step have reached this many cells in all.
const MOST_REACHED: usize = 1_000_000;
/// Beyond this many in one step, cycles are only counted.
const MOST_CYCLES: usize = 5;

/// A stack of lists of notes: one for the step, and one for each activity that is running within
/// it.
#[derive(Default)]
pub(super) struct Notes {
    open: Vec<Vec<Note>>,
    /// How many notes there are, at any depth.
    kept: usize,
    /// How many cells the searches among them have reached.
    reached: usize,
    /// How many notes there was no room for.
    dropped: i64,
    afters: i64,
    /// What its loops say of their cycles. These come late in a step, so they have room of their own.
    cycles: Vec<String>,
}

impl Notes {
    pub fn is_full(&self) -> bool {
        self.kept + self.open.len() > MOST_NOTES || self.reached >= MOST_REACHED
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
        self.kept += 1;
        if let Note::Search(search) | Note::Regions(search) = &note {
            self.reached += search.reached.iter().map(|strip| strip.values.len()).sum::<usize>();
        }
        self.extend_innermost(vec![note]);
    }

    fn extend_innermost(&mut self, notes: Vec<Note>) {
        if let Some(outer) = self.open.last_mut() {
            outer.extend(notes);
        }
    }

    /// Closes an activity that has no note of its own. The notes within it go to the one that
    /// encloses it.
    pub fn close_and_hoist(&mut self) {
        let notes = self.close();
        self.extend_innermost(notes);
    }

    /// Closes an activity, and gives the notes within it.
    pub fn close(&mut self) -> Vec<Note> {
        self.open.pop().unwrap_or_default()
    }

    /// Marks what fired within the innermost activity as undone, since that has failed.
    pub fn undo(&mut self) {
        self.open.last_mut().into_iter().for_each(undo);
    }

    /// Drops the last note if it is a statement's failure, for which its rule is about to give
    /// the same reason.
    pub fn absorb_failure(&mut self) {
        let is_statement = |note: &mut Note| match note {
            Note::Failed { attempt, .. } => attempt.call.sort == CallSort::Statement,
            _ => false,
        };
        let last = self.open.last_mut().and_then(|notes| notes.pop_if(is_statement));
        if let Some(Note::Failed { attempt, .. }) = last {
            self.kept -= 1;
            self.extend_innermost(attempt.notes);
        }
    }

    /// Closes the step itself.
    pub fn finish(mut self) -> Vec<Note> {
        let mut notes = self.close();
        if self.dropped > 0 {
            notes.push(Note::Remark { text: format!("and {} more", self.dropped) });
        }
        notes.extend(self.cycles.into_iter().map(|text| Note::Remark { text }));
        if self.afters > 0 {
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
