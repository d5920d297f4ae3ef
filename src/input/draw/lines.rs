//! Spreads a packed `rest` list over several lines, since one that the judge always gave on a single
//! line would be declared with `values of`.

use super::{CaseGenerator, FreshChoices, OpenList, Size};
use crate::input::spec::{Limits, ListSpec};
use crate::input::tape::{Entry, Number};
use crate::input::transcribe::OPEN_SIZE;

/// How many lines the list has in a small input, and in a larger one.
const FEW_LINES: Limits = Limits::new(2, 3);
const MANY_LINES: Limits = Limits::new(2, 20);

impl CaseGenerator {
    /// The choice goes on the tape, so shrinking joins the lines unless the failure needs a break.
    pub(super) fn choose_lines(&mut self, list: &ListSpec) -> i64 {
        if !list.is_wrapped {
            return 1;
        }
        let value = match (self.replay.next(), &mut self.fresh_choices) {
            (Some(Entry::Number(old)), _) => OPEN_SIZE.nearest(old.value),
            (_, Some(FreshChoices { random, size, .. })) => match size {
                Size::Small => random.within(FEW_LINES),
                Size::Mid => random.within(MANY_LINES),
                Size::Max => MANY_LINES.high,
            },
            (_, None) => 1,
        };
        self.tape.entries.push(Entry::Number(Number { value, limits: OPEN_SIZE, is_size: false }));
        value
    }
}

impl OpenList {
    /// Whether the next item, which is not the first, starts a line.
    pub(super) fn is_at_line_break(&self) -> bool {
        let line_of = |item: i64| item * self.lines / self.count;
        line_of(self.begun) > line_of(self.begun - 1)
    }
}
