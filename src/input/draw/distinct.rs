//! Keeps the values of `distinct` forms apart, by moving each choice to the next that is free.
//!
//! That leaves a repeat only where a generator forces one, or where nothing is free. The item is
//! then drawn again, and if that does not help, the sizes are lowered: see [`Shortage`].

use std::hash::BuildHasher;

use foldhash::quality::FixedState;

use super::CaseGenerator;
use super::taken::Taken;
use crate::diagnostic::Diagnostic;
use crate::input::messages::undrawable;
use crate::input::room::Shortage;
use crate::input::spec::{FormId, FormSpec, Limits};

/// How often an even draw is made again before the next free choice is taken, which favours those
/// that follow a run of taken ones.
const TRIES_FOR_A_FREE_CHOICE: usize = 8;
/// The characters that stand in for one that is taken.
const SPARE_CHARACTERS: &str = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";

#[derive(Debug)]
pub(super) struct DistinctForm {
    id: FormId,
    /// How many lists it lies in.
    depth: usize,
    /// Whether a value of it is being drawn, and if so whether that repeats another.
    is_open: bool,
    is_repeat: bool,
    taken: Taken,
}

/// Why the current item of a list must be drawn again.
#[derive(Debug)]
pub(super) struct Repeat {
    spec: FormSpec,
    /// Whether it is a list within the item that has no room.
    is_inner: bool,
}

impl CaseGenerator {
    pub(super) fn open_distinct(&mut self, id: FormId) {
        if self.distinct.iter().all(|form| form.id != id) {
            let (depth, taken) = (self.lists.len(), Taken::default());
            self.distinct.push(DistinctForm { id, depth, is_open: false, is_repeat: false, taken });
        }
        for form in self.distinct.iter_mut().filter(|form| form.id == id) {
            form.taken.restart();
            (form.is_open, form.is_repeat) = (true, false);
        }
    }

    /// Says whether the value repeats another.
    pub(super) fn close_distinct(&mut self, spec: &FormSpec) -> bool {
        let Some(form) = self.distinct.iter_mut().find(|it| it.id == spec.id) else { return false };
        form.is_open = false;
        if let Some(list) = self.lists.last_mut().filter(|_| form.is_repeat) {
            list.repeat = Some(Repeat { spec: spec.clone(), is_inner: false });
        }
        form.is_repeat
    }

    /// Takes the values of the innermost list's item for good. After its last item they are free.
    pub(super) fn commit_distinct(&mut self, has_more: bool) {
        let depth = self.lists.len();
        self.distinct.retain(|form| has_more || form.depth < depth);
        self.distinct.iter_mut().filter(|it| it.depth == depth).for_each(|it| it.taken.commit());
    }

    pub(super) fn is_in_distinct(&self) -> bool {
        self.distinct.iter().any(|form| form.is_open)
    }

    /// Makes the choice that is `wanted`, or another within the limits if that one is spent.
    /// `usual` is the range that it was drawn from.
    pub(super) fn choose_free(
        &mut self,
        spec: &FormSpec,
        mut wanted: i64,
        limits: Limits,
        usual: Limits,
    ) -> i64 {
        if !self.is_in_distinct() {
            return wanted;
        }
        let tries = if self.distributions.is_even(spec) { TRIES_FOR_A_FREE_CHOICE } else { 0 };
        for _ in 0..tries {
            let is_spent = self.is_spent(wanted);
            let Some(fresh) = self.fresh_choices.as_mut().filter(|_| is_spent) else { break };
            wanted = fresh.random.within(usual);
        }
        let free = self.first_free(wanted, limits.high);
        let choice = free.or_else(|| self.first_free(limits.low, wanted)).unwrap_or(wanted);
        // It matters only after an earlier choice, which is spent with its last continuation.
        let is_last = self.distinct.iter().any(|form| form.is_open && form.taken.has_begun())
            && self.first_free(limits.low, limits.high) == Some(choice)
            && choice.checked_add(1).and_then(|next| self.first_free(next, limits.high)).is_none();
        self.record_choice(choice, is_last);
        choice
    }

    /// Notes a choice that a generator has made.
    pub(super) fn note_forced(&mut self, choice: i64) {
        self.record_choice(choice, false);
    }

    /// As [`Self::choose_free`]. A character gives way to another, and a longer text grows.
    pub(super) fn choose_free_text(&mut self, mut text: String, is_character: bool) -> String {
        let mut spares = SPARE_CHARACTERS.chars();
        while self.is_spent(choice_of(&text)) {
            if is_character {
                let Some(spare) = spares.next() else { break };
                text = spare.into();
            } else {
                let letter = self.fresh_choices.as_mut().map_or(0, |it| it.random.below(26));
                text.push(char::from(b'a' + letter as u8));
            }
        }
        self.note_forced_text(&text);
        text
    }

    pub(super) fn note_forced_text(&mut self, text: &str) {
        self.note_forced(choice_of(text));
    }

    /// Ends an item of the innermost list, and says whether it is taken back to be drawn again.
    pub fn redraw_if_repeated(&mut self) -> Result<bool, Diagnostic> {
        let Some(repeat) = self.lists.last_mut().and_then(|list| list.repeat.take()) else {
            return Ok(false);
        };
        // A line that holds this list has noted its choices, or is to be drawn again anyway.
        let is_left_to_outer =
            self.is_in_distinct() || self.lists.iter().any(|list| list.repeat.is_some());
        if !is_left_to_outer && self.redraw_line() {
            return Ok(true);
        }
        match &mut self.lists[..] {
            [.., outer, _] => {
                outer.repeat.get_or_insert(Repeat { is_inner: true, ..repeat });
                Ok(false)
            }
            [list] if !list.is_forced => {
                let shortage = Shortage { needed: list.count, room: list.begun - 1 };
                self.shortage = Some(shortage).filter(|_| !repeat.is_inner);
                Err(no_room(&repeat.spec))
            }
            _ => Err(repeated_by_generator(&repeat.spec)),
        }
    }

    fn is_spent(&self, choice: i64) -> bool {
        self.distinct.iter().any(|form| form.is_open && form.taken.is_spent(choice))
    }

    /// The least choice from `low` to `high` that is free for every form that is being drawn.
    fn first_free(&mut self, low: i64, high: i64) -> Option<i64> {
        let mut choice = low;
        while choice <= high {
            let mut open = self.distinct.iter_mut().filter(|form| form.is_open);
            let free = open.try_fold(choice, |choice, form| form.taken.free_from(choice))?;
            if std::mem::replace(&mut choice, free) == free {
                return Some(free);
            }
        }
        None
    }

    fn record_choice(&mut self, choice: i64, is_last: bool) {
        for form in self.distinct.iter_mut().filter(|form| form.is_open) {
            form.is_repeat |= form.taken.is_spent(choice);
            form.taken.choose(choice, is_last);
        }
    }
}

fn choice_of(text: &str) -> i64 {
    FixedState::default().hash_one(text) as i64
}

pub(super) fn no_room(spec: &FormSpec) -> Diagnostic {
    undrawable(spec, format!("`{}` runs out of values that differ", spec.name))
}

fn repeated_by_generator(spec: &FormSpec) -> Diagnostic {
    undrawable(spec, format!("a generator gives `{}` the same value twice", spec.name))
}
