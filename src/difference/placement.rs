//! The ways in which a solution may number its cells and pieces.

use super::table::{Key, Shape};

/// The most rows or columns that a solution's grid may have before the world's.
pub(super) const MOST_PADDING: i32 = 4;

/// Where a view keeps each true key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Placement {
    pub turn: Turn,
    pub offset: Key,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Turn {
    None,
    Transposed,
    UpsideDown,
    /// Numbered from 1 and taken modulo the size, so that the last row and column come first.
    Wrapped,
}

impl Placement {
    /// Those that are tried, the plainest first.
    pub fn all(shape: Shape) -> Vec<Self> {
        let unturned = |offset| Self { turn: Turn::None, offset };
        match shape {
            Shape::Single => vec![unturned([0, 0])],
            Shape::List => [[0, 0], [0, -1], [0, 1]].map(unturned).into(),
            Shape::Grid => {
                let paddings = || 0..=MOST_PADDING;
                let offsets = paddings().flat_map(|row| paddings().map(move |it| [row, it]));
                let turns = [Turn::None, Turn::Transposed, Turn::UpsideDown].into_iter();
                let padded =
                    turns.flat_map(|turn| offsets.clone().map(move |offset| Self { turn, offset }));
                padded.chain([Self { turn: Turn::Wrapped, offset: [0, 0] }]).collect()
            }
        }
    }

    /// Those that number from 0 or from 1, and turn nothing.
    pub fn usual(shape: Shape) -> Vec<Self> {
        let mut all = Self::all(shape);
        all.retain(|it| it.turn == Turn::None && [[0, 0], [0, -1], [1, 1]].contains(&it.offset));
        all
    }

    /// The view's key for a true one, on a face of this size.
    pub fn place(self, key: Key, size: Key) -> Key {
        let [row, column] = self.turn.apply(key, size, 1);
        [row + self.offset[0], column + self.offset[1]]
    }

    pub fn true_key(self, key: Key, size: Key) -> Key {
        let unmoved = [key[0].wrapping_sub(self.offset[0]), key[1].wrapping_sub(self.offset[1])];
        self.turn.apply(unmoved, size, -1)
    }
}

impl Turn {
    /// Does the turn, or with a sign of -1 undoes it.
    fn apply(self, [row, column]: Key, [rows, columns]: Key, sign: i32) -> Key {
        let wrapped = |number: i32, size: i32| number.wrapping_add(sign).rem_euclid(size.max(1));
        match self {
            Self::None => [row, column],
            Self::Transposed => [column, row],
            Self::UpsideDown => [(rows - 1).wrapping_sub(row), column],
            Self::Wrapped => [wrapped(row, rows), wrapped(column, columns)],
        }
    }
}
