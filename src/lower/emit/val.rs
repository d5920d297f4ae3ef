//! A value during lowering: its words, and what is known of it.

use smallvec::{SmallVec, smallvec};

use crate::ir::Word;
use crate::runtime::world::flag;

/// A value, flattened into words as `runtime::schema` says. No later statement changes its words.
#[derive(Clone, Debug, Default)]
pub(in crate::lower) struct Val {
    pub words: SmallVec<[Word; 3]>,
    pub hint: Hint,
    /// Whether a collection in it is kept alive only by a variable, a field or a cell. Such a value
    /// must be retained before any assignment, which might free it.
    pub borrowed: bool,
}

/// What is known of a value beyond its words.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::lower) enum Hint {
    #[default]
    None,
    /// A cell whose slot has been worked out already.
    Cell(CellSlot),
    /// A direction that leads no further than a neighbour, with what it adds to a slot.
    Unit(Word),
    /// A list that has not been stored, and so has no words.
    View(ViewId),
    /// The same for a list that is written out, whose items are kept by this index.
    WrittenOut(usize),
}

/// Numbers the views, which `iteration` keeps.
#[derive(Clone, Copy, Debug)]
pub(in crate::lower) struct ViewId(pub usize);

#[derive(Clone, Copy, Debug)]
pub(in crate::lower) struct CellSlot {
    pub slot: Word,
    pub known: Known,
}

/// Where a cell is sure to lie. Each variant implies those before it.
///
/// This decides which bounds tests are left out, so to claim too much is to read the wrong memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::lower) enum Known {
    /// Its slot is within the board's tables, but may be padding, so only the flags can be trusted.
    InTables,
    /// A piece may stand on it: it is walkable, or beyond an open edge. The padding gives each of
    /// its neighbours a slot, so a step from it is an addition with no test.
    Standable,
    /// A search or a ray may enter it: it is in the world or in the margin.
    Walkable,
    /// It is in the world, so a layer is read or written there with no test.
    Inside,
}

impl Known {
    /// The bit of a slot's flags that proves it.
    pub(super) fn flag(self) -> i64 {
        match self {
            Self::InTables | Self::Standable => flag::STANDABLE,
            Self::Walkable => flag::WALKABLE,
            Self::Inside => flag::INSIDE,
        }
    }
}

impl Val {
    pub fn of(word: impl Into<Word>) -> Self {
        Self { words: smallvec![word.into()], ..Self::default() }
    }

    /// A cell that brings its slot along.
    pub fn cell(cell: Word, slot: Word, known: Known) -> Self {
        Self::of(cell).hinted(Hint::Cell(CellSlot { slot, known }))
    }

    pub fn from_words(words: impl IntoIterator<Item = impl Into<Word>>) -> Self {
        Self { words: words.into_iter().map(Into::into).collect(), ..Self::default() }
    }

    /// Values side by side, as in a tuple.
    pub fn joined<'a>(parts: impl IntoIterator<Item = &'a Self>) -> Self {
        parts.into_iter().fold(Self::default(), |mut whole, part| {
            whole.words.extend_from_slice(&part.words);
            whole.borrowed |= part.borrowed;
            whole
        })
    }

    /// The first word, which is all of a number, a cell, a piece or a collection.
    pub fn word(&self) -> Word {
        self.words[0]
    }

    /// The member that takes `width` words from `start` on.
    pub fn part(&self, start: usize, width: usize) -> Self {
        Self {
            words: self.words[start..start + width].into(),
            hint: Hint::None,
            borrowed: self.borrowed,
        }
    }

    pub fn hinted(self, hint: Hint) -> Self {
        Self { hint, ..self }
    }

    pub fn borrowed(self, borrowed: bool) -> Self {
        Self { borrowed, ..self }
    }
}
