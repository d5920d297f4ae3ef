//! Makes an input that is much like another, by changing a few of the choices behind it. Its sizes stay.

use std::sync::Arc;

use super::draw::{Manner, Random};
use super::sample::{Sample, Sampler};
use super::spec::placing_of;
use super::tape::{Cut, Entry, GridSymbols, Tape};
use super::trial::SetUp;

impl<S: SetUp> Sampler<S> {
    /// The mutation with this seed, if it is an input of the domain.
    pub fn mutated(&mut self, sample: &Sample, seed: u64) -> Option<Sample> {
        let random = &mut Random::new(seed);
        let (mut cases, follows_generators) = (sample.cases.clone(), sample.follows_generators);
        let index = random.below(cases.len());
        let mut tape = cases.get(index)?.tape.clone();
        mutate(&mut tape, random);
        let manner = Manner { follows_generators, domain: self.domain };
        let place = (index as i64 + 1, cases.len() as i64);
        cases[index] = Arc::new(self.replay(place, (tape, Cut::END), manner).ok()?);
        let mutant = self.assemble(cases, follows_generators);
        self.is_in_domain(&mutant.shared_text()).ok()?.then_some(mutant)
    }
}

/// A small tape gets a change or two. A large one may get many, since each seldom matters there.
fn mutate(tape: &mut Tape, random: &mut Random) {
    /// How often an entry is chosen without regard to its size, so that a lone number has its turn.
    const EVEN_PERCENT: usize = 15;
    let mut total = 0;
    let running_totals = tape.entries.iter().map(|entry| {
        total += choices_in(entry);
        total
    });
    let running_totals: Vec<_> = running_totals.collect();
    if total == 0 {
        return;
    }
    for _ in 0..mostly_few(total.isqrt(), random) {
        let choice = random.below(total);
        let at = match random.percent(EVEN_PERCENT) {
            true => random.below(tape.entries.len()),
            false => running_totals.partition_point(|&total| total <= choice),
        };
        change(&mut tape.entries[at], random);
    }
}

/// A number from 1 to `most`, in which each count of digits is as likely as any other.
fn mostly_few(most: usize, random: &mut Random) -> usize {
    let bits = random.below(most.max(1).ilog2() as usize + 1);
    1 + random.below(1 << bits)
}

fn choices_in(entry: &Entry) -> usize {
    match entry {
        Entry::Number(number) => usize::from(!number.is_size),
        Entry::Cell { .. } => 1,
        Entry::Text(text) => text.len(),
        Entry::Grid(grid) => grid.symbols.len(),
        Entry::Picks(picks) if !picks.is_size => picks.picks.len(),
        Entry::Picks(_) | Entry::Group { .. } => 0,
    }
}

fn change(entry: &mut Entry, random: &mut Random) {
    if choices_in(entry) == 0 {
        return;
    }
    match entry {
        Entry::Number(number) => {
            number.value = match random.below(3) {
                0 => random.within(number.limits),
                1 => random.boundary(number.limits),
                _ => number.limits.nearest(number.value.saturating_add(random.one_of(&[-1, 1]))),
            }
        }
        Entry::Cell { at, extent } => *at = extent.map(|length| random.below(length)),
        Entry::Text(text) => {
            let mut characters: Vec<char> = text.chars().collect();
            let at = random.below(characters.len());
            characters[at] = random.one_of(&characters);
            *text = characters.into_iter().collect();
        }
        Entry::Grid(grid) => repaint(grid, random),
        Entry::Picks(picks) => {
            let at = random.below(picks.picks.len());
            picks.picks[at].index = random.below(picks.picks[at].of);
        }
        Entry::Group { .. } => {}
    }
}

/// Swaps two cells, or gives one value to a cell or to a stretch of a row or a column.
fn repaint(grid: &mut GridSymbols, random: &mut Random) {
    let GridSymbols { extent: [_, rows, columns], symbols, plain, numbers } = grid;
    let (at, other) = (random.below(symbols.len()), random.below(symbols.len()));
    // A cell whose value stands only a few times, such as the start, is seldom met by chance.
    let unlike = |symbol: i64| (at..symbols.len()).chain(0..at).find(|&it| symbols[it] != symbol);
    let symbol = match random.below(5) {
        0 => return symbols.swap(at, other),
        1 => {
            let common = [symbols[other], *plain, symbols[random.below(symbols.len())]];
            let rare = (at..symbols.len()).chain(0..at).find(|&it| !common.contains(&symbols[it]));
            return symbols.swap(rare.unwrap_or(at), other);
        }
        2 if !numbers.is_empty() => random.within(*numbers),
        2 | 3 => unlike(*plain).map_or(*plain, |it| symbols[it]),
        _ => *plain,
    };
    let (stride, room) = if random.percent(50) { (1, *columns) } else { (*columns, *rows) };
    let length = if random.percent(25) { mostly_few(room, random) } else { 1 };
    for cell in symbols[at..].iter_mut().step_by(stride).take(length) {
        if placing_of(*cell).is_none() {
            *cell = symbol;
        }
    }
}
