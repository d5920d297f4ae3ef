//! Reads an old tape in step with a new draw, whose lists may have become shorter.

use super::room::squeeze;
use super::spec::Limits;
use super::tape::{Cut, Entry, Number, Tape, after, starts};

#[derive(Debug)]
pub(super) struct Replay {
    entries: Vec<Entry>,
    pub cut: Cut,
    current: Frame,
    outer: Vec<Frame>,
}

/// The part of the tape that one list or item has.
#[derive(Clone, Copy, Debug, Default)]
struct Frame {
    start: usize,
    at: usize,
    end: usize,
    /// In a list that has been shortened: how many more items are kept before the cut, and how many
    /// are dropped there.
    skip: (usize, usize),
}

impl Replay {
    pub fn new(tape: Tape, cut: Cut) -> Self {
        let current = Frame { end: tape.entries.len(), ..Frame::default() };
        Self { entries: tape.entries, cut, current, outer: Vec::new() }
    }

    pub fn peek(&self) -> Option<&Entry> {
        self.entries[..self.current.end.min(self.entries.len())].get(self.current.at)
    }

    pub fn next(&mut self) -> Option<&mut Entry> {
        let at = self.current.at;
        (at < self.current.end).then(|| {
            self.current.at = after(&self.entries, at);
            &mut self.entries[at]
        })
    }

    /// Enters a list that now has this many items.
    pub fn enter_list(&mut self, count: usize) {
        self.enter();
        let Frame { at, end, .. } = self.current;
        let items = starts(&self.entries, at, end).count();
        self.current.skip = (self.cut.row, items.saturating_sub(count));
    }

    pub fn enter_item(&mut self) {
        let (kept, dropped) = self.current.skip;
        if kept == 0 {
            for _ in 0..dropped {
                self.next();
            }
        }
        self.current.skip = if kept == 0 { (0, 0) } else { (kept - 1, dropped) };
        self.enter();
    }

    /// In the first of `count` items, brings the next number and its like in the other items within
    /// narrower limits, so that they still differ and keep their order.
    pub fn squeeze_field(&mut self, count: usize, limits: Limits) {
        let (Some(&Entry::Number(first)), Some(list)) = (self.peek(), self.outer.last()) else {
            return;
        };
        if first.limits.high <= limits.high {
            return;
        }
        let (offset, (kept, dropped)) = (self.current.at - self.current.start, list.skip);
        let later = starts(&self.entries, list.at, list.end).enumerate();
        let later =
            later.filter(|(index, _)| !(kept..kept.saturating_add(dropped)).contains(index));
        let places = std::iter::once(self.current.at).chain(later.map(|(_, at)| at + 1 + offset));
        let like = places.take(count).filter_map(|at| match self.entries.get(at) {
            Some(Entry::Number(it)) if it.limits == first.limits => Some((at, it.value)),
            _ => None,
        });
        let (places, mut values): (Vec<_>, Vec<_>) = like.unzip();
        squeeze(&mut values, limits);
        for (at, value) in places.into_iter().zip(values) {
            self.entries[at] = Entry::Number(Number { value, limits, ..first });
        }
    }

    /// Passes over the rest of the current group.
    pub fn exhaust(&mut self) {
        self.current.at = self.current.end;
    }

    pub fn leave(&mut self) {
        self.current = self.outer.pop().unwrap_or_default();
    }

    fn enter(&mut self) {
        let at = self.current.at + 1;
        let length = match self.next() {
            Some(&mut Entry::Group { length, forgotten: false }) => length,
            _ => 0,
        };
        self.outer.push(self.current);
        self.current = Frame { start: at, at, end: at + length, skip: (0, 0) };
    }
}
