//! Picks, of the what-ifs that a loop tries, those that it goes on to use.

use std::mem;

use crate::trace::event::{Note, WhatIf};

/// The what-ifs of a loop that may keep the best of them in a variable.
#[derive(Default)]
pub(super) struct Trials {
    /// The example that the loop is in, or 0.
    pub example: usize,
    /// It stands for them all, if none changes a variable.
    first: Option<WhatIf>,
    latest: Option<WhatIf>,
    /// Whether the latest has been kept already, and a second variable may yet change for it.
    is_kept: bool,
    /// For each variable, the last what-if that was followed by a change to it.
    kept: Vec<(String, WhatIf)>,
}

impl Trials {
    pub fn new(example: usize) -> Self {
        Self { example, ..Self::default() }
    }

    /// Another what-if begins, which may not be recorded.
    pub fn forget_latest(&mut self) {
        let latest = self.latest.take();
        (self.first, self.is_kept) = (self.first.take().or(latest), false);
    }

    pub fn add(&mut self, what_if: WhatIf) {
        self.latest = Some(what_if);
    }

    pub fn keep(&mut self, variable: &str) {
        if !mem::replace(&mut self.is_kept, true) {
            self.kept.retain(|(name, _)| name != variable);
            self.kept.extend(self.latest.take().map(|what_if| (variable.into(), what_if)));
        }
    }

    pub fn into_notes(self) -> Vec<Note> {
        if self.kept.is_empty() {
            return self.first.or(self.latest).map(Note::WhatIf).into_iter().collect();
        }
        let note = |(name, what_if): (String, WhatIf)| {
            let text = format!("{}, and is the last to change `{name}`", what_if.text);
            Note::WhatIf(WhatIf { text, ..what_if })
        };
        self.kept.into_iter().map(note).collect()
    }
}

/// Takes the what-ifs out of the notes of a step that changed nothing, so that a loop shows only those
/// that lead to a change. The step's own, after the `inherited`, leave their results as remarks.
pub(super) fn put_off_what_ifs(notes: &mut Vec<Note>, inherited: usize) -> Vec<Note> {
    let mut what_ifs = Vec::new();
    for (index, note) in mem::take(notes).into_iter().enumerate() {
        let Note::WhatIf(WhatIf { call, text, .. }) = &note else {
            notes.push(note);
            continue;
        };
        if index >= inherited {
            notes.push(Note::Remark { text: format!("`{}` {text}", call.name) });
        }
        what_ifs.push(note);
    }
    what_ifs
}
