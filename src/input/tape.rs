//! A tape is the sequence of choices behind one case of an input, kept in the shape of its
//! declaration. Replaying it draws that case again.
//!
//! Because a list keeps its items apart and a grid its rows and columns, a tape still makes sense
//! after a size on it is lowered: replaying it drops what no longer fits, at a chosen [`Cut`].

use super::spec::{Extent, GridFace, GridSpec, Limits};

// Indices into an `Extent`.
const ROW_AXIS: usize = 1;
const COLUMN_AXIS: usize = 2;

#[derive(Clone, Debug, Default)]
pub(super) struct Tape {
    pub entries: Vec<Entry>,
    /// The indices of the groups that are still being recorded.
    open: Vec<usize>,
}

#[derive(Clone, Debug)]
pub(super) enum Entry {
    Number(Number),
    /// A cell's level, row and column counted from 0, and the extent of the face that it was chosen
    /// on.
    Cell {
        at: Extent,
        extent: Extent,
    },
    Text(String),
    Grid(Box<GridSymbols>),
    Picks(Box<Picks>),
    /// A list, or an item of one, which consists of the next `length` entries. One that is
    /// `forgotten` is drawn afresh when the tape is replayed.
    Group {
        length: usize,
        forgotten: bool,
    },
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Number {
    pub value: i64,
    pub limits: Limits,
    /// Whether the size of the world or the length of a list depends on it.
    pub is_size: bool,
}

#[derive(Clone, Debug)]
pub(super) struct GridSymbols {
    pub extent: Extent,
    pub symbols: Vec<i64>,
    /// The symbol of an empty cell, toward which cells are shrunk.
    pub plain: i64,
    /// The other symbols that a cell may be lowered to.
    pub numbers: Limits,
}

/// What one run of a generator picked.
#[derive(Clone, Debug, Default)]
pub(super) struct Picks {
    /// The extent of the world's first face at the time, or zero if there was no world yet.
    pub extent: Extent,
    pub picks: Vec<Pick>,
    pub is_size: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Pick {
    /// The offset of the `pick` in the rules file.
    pub site: u32,
    /// Which item was picked, of the `of` that there were.
    pub index: usize,
    pub of: usize,
}

/// The row and the column at which a replay drops what no longer fits. Levels and the items of
/// lists are cut as rows are. An offset that is too large means that the end is dropped.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cut {
    pub row: usize,
    pub column: usize,
}

impl Cut {
    pub const END: Self = Self { row: usize::MAX, column: usize::MAX };

    /// The old index of what is now at `index`, along an axis whose length went from `old` to
    /// `new`.
    pub fn source(self, axis: usize, index: usize, old: usize, new: usize) -> usize {
        if index < self.offset(axis) { index } else { index + old.saturating_sub(new) }
    }

    /// The new index of what was at `index`, or of its neighbour if it was dropped.
    pub fn target(self, axis: usize, index: usize, old: usize, new: usize) -> usize {
        let moved = index.saturating_sub(old.saturating_sub(new)).max(self.offset(axis).min(index));
        moved.min(new.saturating_sub(1))
    }

    /// For each cell of the new extent in reading order, its index in the old, if it has one.
    pub fn crop(self, old: Extent, new: Extent) -> impl Iterator<Item = Option<usize>> {
        (0..new.iter().product()).map(move |index| {
            let at = unflatten(index, new);
            let from = [0, 1, 2].map(|axis| self.source(axis, at[axis], old[axis], new[axis]));
            (0..3).all(|axis| from[axis] < old[axis]).then(|| flatten(from, old))
        })
    }

    pub fn moved(self, at: Extent, old: Extent, new: Extent) -> Extent {
        [0, 1, 2].map(|axis| self.target(axis, at[axis], old[axis], new[axis]))
    }

    fn offset(self, axis: usize) -> usize {
        if axis == COLUMN_AXIS { self.column } else { self.row }
    }
}

pub(super) fn flatten([level, row, column]: Extent, extent: Extent) -> usize {
    (level * extent[1] + row) * extent[2] + column
}

pub(super) fn unflatten(index: usize, [_, rows, columns]: Extent) -> Extent {
    [index / columns / rows, index / columns % rows, index % columns]
}

impl Number {
    pub fn simplest(self) -> i64 {
        self.limits.nearest(0)
    }

    /// The value under new limits. Where those have shrunk, the numbers above the cut move down,
    /// so that one which stands for a column or a piece still stands for it.
    pub fn refitted(self, limits: Limits, cut: Cut) -> i64 {
        if self.is_size || limits.low != self.limits.low || limits.high >= self.limits.high {
            return limits.nearest(self.value);
        }
        let above = |value: i64| value.abs_diff(limits.low) as usize;
        let (old, new) = (above(self.limits.high), above(limits.high));
        let index = cut.target(ROW_AXIS, above(self.value), old.saturating_add(1), new + 1);
        limits.low.wrapping_add(index as i64)
    }
}

impl GridSymbols {
    pub fn new(grid: &GridSpec, face: &GridFace, symbols: Vec<i64>) -> Self {
        let numbers = if grid.alphabet.has_numbers() { face.limits } else { Limits::NONE };
        Self { extent: face.extent, symbols, plain: grid.plain(face.limits), numbers }
    }
}

impl Entry {
    fn weight(&self) -> u128 {
        match self {
            Self::Number(number) => number.value.abs_diff(number.simplest()).into(),
            Self::Cell { at, .. } => at.iter().sum::<usize>() as u128,
            Self::Text(text) => text.len() as u128,
            Self::Grid(picture) => {
                picture.symbols.iter().map(|it| u128::from(it.abs_diff(picture.plain))).sum()
            }
            Self::Picks(picks) => picks.picks.iter().map(|pick| pick.index as u128).sum(),
            Self::Group { .. } => 0,
        }
    }
}

impl Tape {
    /// How far its choices are from the simplest ones.
    pub fn weight(&self) -> u128 {
        self.entries.iter().map(Entry::weight).sum()
    }

    /// The sizes that lie in no list, each after its index.
    pub fn outer_sizes(&self) -> impl Iterator<Item = (usize, Number)> {
        starts(&self.entries, 0, self.entries.len()).filter_map(|at| match self.entries[at] {
            Entry::Number(number) if number.is_size => Some((at, number)),
            _ => None,
        })
    }

    /// Changes the number that has just been recorded.
    pub fn amend_number(&mut self, value: i64) {
        if let Some(Entry::Number(number)) = self.entries.last_mut() {
            number.value = value;
        }
    }

    pub fn begin_group(&mut self) {
        self.open.push(self.entries.len());
        self.entries.push(Entry::Group { length: 0, forgotten: false });
    }

    pub fn end_group(&mut self) {
        if let Some(start) = self.open.pop() {
            let length = self.entries.len() - start - 1;
            self.entries[start] = Entry::Group { length, forgotten: false };
        }
    }

    /// The group that is being recorded.
    pub fn current_group(&self) -> Option<usize> {
        self.open.last().copied()
    }

    /// Empties the group that is being recorded.
    pub fn restart_group(&mut self) {
        self.entries.truncate(self.open.last().map_or(0, |start| start + 1));
    }

    pub fn forget_group(&mut self, start: usize) {
        if let Some(Entry::Group { forgotten, .. }) = self.entries.get_mut(start) {
            *forgotten = true;
        }
    }

    /// Drops the entries from `start` on. That entry must not be inside a group.
    pub fn truncate(&mut self, start: usize) {
        self.entries.truncate(start);
        self.open.clear();
    }
}

/// The indices of the entries from `start` up to `end`, but not of those in their groups.
pub(super) fn starts(entries: &[Entry], start: usize, end: usize) -> impl Iterator<Item = usize> {
    let within = move |at: usize| Some(at).filter(|_| at < end);
    std::iter::successors(within(start), move |&at| within(after(entries, at)))
}

/// The index of the next entry that is not in this one's group.
pub(super) fn after(entries: &[Entry], at: usize) -> usize {
    match entries[at] {
        Entry::Group { length, .. } => at + 1 + length,
        _ => at + 1,
    }
}
