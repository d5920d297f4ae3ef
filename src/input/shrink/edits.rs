//! The ways in which an entry of a tape can be made simpler, the boldest first.

use std::ops::Range;

use crate::input::spec::placing_of;
use crate::input::tape::{Cut, Entry, GridSymbols, Number, Tape};

/// Up to this size, every combination of a row and a column is tried as the cut.
const FULLY_CUT: usize = 12;
/// The most parts into which a long list, grid or run of picks is divided at once.
const MOST_PARTS: usize = 256;

/// With how many of the sizes after it a size is lowered together.
const PARTNERS: usize = 3;

/// Lists the edits of one entry.
pub(super) type Pass = fn(&Tape, usize) -> Vec<Edit>;

pub(super) const SIZE_PASSES: [Pass; 2] = [sizes, pairs_of_sizes];
pub(super) const ALL_PASSES: [Pass; 3] = [values, sizes, pairs_of_sizes];

#[derive(Clone, Debug)]
pub(super) enum Edit {
    /// Lowers the sizes at these entries by an amount, dropping what lies at the cut.
    Lower(Vec<usize>, i64, Cut),
    Replace(usize, Entry),
    /// Gives some cells of a grid this symbol.
    Paint(usize, Range<usize>, i64),
    /// Gives some picks this index.
    Repick(usize, Range<usize>, usize),
    DropPicks(usize, Range<usize>),
}

impl Edit {
    pub fn apply(&self, tape: &Tape) -> (Tape, Cut) {
        let mut tape = tape.clone();
        match self {
            Self::Lower(entries, by, cut) => {
                entries.iter().for_each(|&at| lower(&mut tape.entries[at], *by));
                return (tape, *cut);
            }
            Self::Replace(at, entry) => tape.entries[*at] = entry.clone(),
            Self::Paint(at, cells, symbol) => {
                if let Entry::Grid(picture) = &mut tape.entries[*at] {
                    picture.symbols[cells.clone()].fill(*symbol);
                }
            }
            Self::Repick(at, range, index) => {
                if let Entry::Picks(picks) = &mut tape.entries[*at] {
                    picks.picks[range.clone()].iter_mut().for_each(|pick| pick.index = *index);
                }
            }
            Self::DropPicks(at, range) => {
                if let Entry::Picks(picks) = &mut tape.entries[*at] {
                    picks.picks.drain(range.clone());
                }
            }
        }
        (tape, Cut::END)
    }

    /// Whether it changes only a part of its entry, so that after it succeeds the edits before it
    /// need not be tried again at once.
    pub fn is_one_of_many(&self) -> bool {
        !matches!(self, Self::Lower(..) | Self::Replace(..))
    }
}

fn lower(entry: &mut Entry, by: i64) {
    match entry {
        Entry::Number(number) => number.value -= by,
        Entry::Picks(picks) => picks.picks.iter_mut().for_each(|pick| {
            pick.index = pick.index.saturating_sub(by as usize);
        }),
        _ => {}
    }
}

/// For an entry that is a size which can fall: about how many items it stands for, and how far it
/// can fall.
fn size_of(entry: &Entry) -> Option<(usize, i64)> {
    match entry {
        Entry::Number(Number { value, limits, is_size: true }) => {
            Some((*value.max(&0) as usize, value.saturating_sub(limits.low.max(0))))
        }
        Entry::Picks(picks) if picks.is_size => {
            let index = picks.picks.iter().map(|pick| pick.index).max()?;
            Some((index + FULLY_CUT / 2, index as i64))
        }
        _ => None,
    }
    .filter(|&(_, room)| room > 0)
}

/// Lowers one size, by as much as possible and then by ever less.
fn sizes(tape: &Tape, at: usize) -> Vec<Edit> {
    let Some((size, room)) = size_of(&tape.entries[at]) else { return Vec::new() };
    let steps = halvings(room).flat_map(|by| cuts(size, by as usize).map(move |cut| (by, cut)));
    steps.map(|(by, cut)| Edit::Lower(vec![at], by, cut)).collect()
}

/// Lowers a size together with one of the next few, since an assumption may tie the two.
fn pairs_of_sizes(tape: &Tape, at: usize) -> Vec<Edit> {
    let Some((size, _)) = size_of(&tape.entries[at]) else { return Vec::new() };
    let later = (at + 1..tape.entries.len()).filter(|&it| size_of(&tape.entries[it]).is_some());
    let pairs = later.take(PARTNERS).flat_map(|other| cuts(size, 1).map(move |cut| (other, cut)));
    // A size that must stay odd or even falls by two, which halving may step over.
    let by_two = cuts(size, 2).map(|cut| Edit::Lower(vec![at], 2, cut));
    pairs.map(|(other, cut)| Edit::Lower(vec![at, other], 1, cut)).chain(by_two).collect()
}

/// The cuts to try, for taking `by` of `size` items, rows or columns out.
fn cuts(size: usize, by: usize) -> impl Iterator<Item = Cut> {
    const END: usize = usize::MAX;
    let corners = [(END, END), (0, 0), (0, END), (END, 0)];
    let step = by.max(size / MOST_PARTS);
    let diagonal = (step..size.saturating_sub(by)).step_by(step).map(|at| (at, at));
    let side = if by == 1 && size <= FULLY_CUT { size } else { 0 };
    let others = (0..side).flat_map(move |row| (0..side).map(move |column| (row, column)));
    corners.into_iter().chain(diagonal).chain(others).map(|(row, column)| Cut { row, column })
}

/// Simplifies an entry that is not a size.
fn values(tape: &Tape, at: usize) -> Vec<Edit> {
    let replace = |entry| Edit::Replace(at, entry);
    match &tape.entries[at] {
        Entry::Number(number) if !number.is_size => nearer(number.value, number.simplest())
            .map(|value| replace(Entry::Number(Number { value, ..*number })))
            .collect(),
        &Entry::Cell { at: cell, extent } => {
            let along = |axis: usize| {
                nearer(cell[axis] as i64, 0).map(move |value| {
                    std::array::from_fn(|it| if it == axis { value as usize } else { cell[it] })
                })
            };
            (0..3).flat_map(along).map(|at| replace(Entry::Cell { at, extent })).collect()
        }
        Entry::Text(text) => {
            let characters: Vec<char> = text.chars().collect();
            let without = |part: Range<usize>| {
                characters[..part.start].iter().chain(&characters[part.end..]).collect()
            };
            let shorter = parts(characters.len()).filter(|part| part.len() < characters.len());
            shorter.map(|part| replace(Entry::Text(without(part)))).collect()
        }
        Entry::Grid(picture) => grid_edits(at, picture),
        Entry::Picks(picks) if !picks.is_size => {
            let picks = &picks.picks;
            let is_reducible =
                |part: &Range<usize>| picks[part.clone()].iter().any(|it| it.index > 0);
            let zeroed = parts(picks.len()).filter(is_reducible).map(|it| Edit::Repick(at, it, 0));
            let dropped = parts(picks.len()).filter(is_reducible).map(|it| Edit::DropPicks(at, it));
            let lowered = picks.iter().enumerate().take(MOST_PARTS).flat_map(|(which, pick)| {
                let indices = nearer(pick.index as i64, 0).skip(1);
                indices.map(move |index| Edit::Repick(at, which..which + 1, index as usize))
            });
            zeroed.chain(dropped).chain(lowered).collect()
        }
        _ => Vec::new(),
    }
}

fn grid_edits(at: usize, picture: &GridSymbols) -> Vec<Edit> {
    let GridSymbols { symbols, plain, numbers, .. } = picture;
    let is_reducible = |part: &Range<usize>| symbols[part.clone()].iter().any(|it| it != plain);
    let cleared = parts(symbols.len()).filter(is_reducible).map(|it| Edit::Paint(at, it, *plain));
    let is_number = |&(_, &symbol): &(usize, &i64)| {
        symbol != *plain && numbers.holds(symbol) && placing_of(symbol).is_none()
    };
    let cells = symbols.iter().enumerate().filter(is_number).take(MOST_PARTS);
    let lowered = cells.flat_map(|(cell, &symbol)| {
        nearer(symbol, *plain).skip(1).map(move |value| Edit::Paint(at, cell..cell + 1, value))
    });
    cleared.chain(lowered).collect()
}

/// Ranges that cover a length: the whole, its halves, their halves, and so on.
fn parts(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths = halvings(length as i64).map(|width| width as usize);
    widths.take_while(move |width| length / width <= MOST_PARTS).flat_map(move |width| {
        (0..length).step_by(width).map(move |start| start..length.min(start + width))
    })
}

/// Values to try in place of `value`: the target, its next few neighbours, and then ever nearer to
/// `value`.
fn nearer(value: i64, target: i64) -> impl Iterator<Item = i64> {
    const NEIGHBOURS: i64 = 3;
    let gap = value.saturating_sub(target);
    let (sign, distance) = (gap.signum(), gap.saturating_abs());
    let far = halvings(distance / 2).map(move |back| distance - back);
    let steps = (0..distance.min(NEIGHBOURS)).chain(far.filter(|&step| step >= NEIGHBOURS));
    steps.map(move |step| target + sign * step)
}

/// `first`, half of it, and so on down to 1.
fn halvings(first: i64) -> impl Iterator<Item = i64> {
    std::iter::successors(Some(first), |it| Some(it / 2)).take_while(|&it| it > 0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nearer_values_run_from_the_target_to_the_next_one_down() {
        assert_eq!(nearer(20, 1).collect::<Vec<_>>(), [1, 2, 3, 11, 16, 18, 19]);
        assert_eq!(nearer(-2, 0).collect::<Vec<_>>(), [0, -1]);
        assert_eq!(nearer(5, 5).count(), 0);
        assert!(nearer(i64::MIN, 0).all(|value| value > i64::MIN && value <= 0));
    }

    #[test]
    fn parts_end_with_every_single_item() {
        let all: Vec<_> = parts(5).collect();
        assert_eq!(all[..4], [0..5, 0..2, 2..4, 4..5]);
        assert_eq!(all[4..], [0..1, 1..2, 2..3, 3..4, 4..5]);
    }
}
