//! Gathers the reasons for one step: what fired within it, what failed, and what was searched.

use super::words::counted;
use crate::trace::event::{CallSort, Note};

/// Beyond this many in one step, notes are only counted.
const MOST_NOTES: usize = 60;
/// The same goes for a step whose searches have reached this many cells between them.
const MOST_REACHED: usize = 1_000_000;

/// A list of notes for the step, and one for each activity that is open within it.
#[derive(Default)]
pub(super) struct Notes {
    open: Vec<Vec<Note>>,
    kept: usize,
    reached: usize,
    dropped: i64,
    suppositions: i64,
}

impl Notes {
    pub fn is_full(&self) -> bool {
        self.kept + self.open.len() > MOST_NOTES || self.reached >= MOST_REACHED
    }

    pub fn open(&mut self) {
        self.open.push(Vec::new());
    }

    /// Counts a note that there was no room for.
    pub fn miss(&mut self) {
        self.dropped += 1;
    }

    pub fn suppose(&mut self) {
        self.suppositions += 1;
    }

    pub fn add(&mut self, note: Note) {
        self.kept += 1;
        if let Note::Search(search) | Note::Regions(search) = &note {
            self.reached += search.reached.iter().map(|strip| strip.values.len()).sum::<usize>();
        }
        self.hand_up(vec![note]);
    }

    fn hand_up(&mut self, notes: Vec<Note>) {
        if let Some(outer) = self.open.last_mut() {
            outer.extend(notes);
        }
    }

    /// Closes an activity that has no note of its own, and so leaves only those within it.
    pub fn dissolve(&mut self) {
        let notes = self.close();
        self.hand_up(notes);
    }

    /// Closes an activity, and gives the notes within it.
    pub fn close(&mut self) -> Vec<Note> {
        self.open.pop().unwrap_or_default()
    }

    /// The innermost activity has failed, and so has taken back what fired within it.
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
            self.hand_up(attempt.notes);
        }
    }

    /// Closes the step itself.
    pub fn finish(mut self) -> Vec<Note> {
        let mut notes = self.close();
        if self.dropped > 0 {
            notes.push(Note::Remark { text: format!("and {} more", self.dropped) });
        }
        if self.suppositions > 0 {
            let tried = counted(self.suppositions, "what-if");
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
