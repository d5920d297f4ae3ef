//! The one form in which both the rules' state and a solution's are compared: tables of plain
//! values that change in time, and points in the code with the times at which they are passed.

use std::collections::BTreeMap;
use std::fmt;

use crate::trace::history::Time;

/// A row and a column from 0; or 0 and an index; or [`ONLY`].
pub(super) type Key = [i32; 2];

/// The key of a table that holds a single value.
pub(super) const ONLY: Key = [0, 0];

/// What a table's keys are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Shape {
    Single,
    List,
    Grid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Datum {
    #[default]
    Absent,
    /// The truth leaves it open.
    Unknown,
    Number(i64),
    Word(Word),
}

/// The start of a text, padded with zeros.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Word([u8; 15]);

impl Datum {
    /// A number, if the text is one.
    pub fn of_text(text: &str) -> Self {
        text.parse().map_or_else(|_| Self::word(text), Self::Number)
    }

    pub fn of_character(character: char) -> Self {
        Self::of_text(character.encode_utf8(&mut [0; 4]))
    }

    fn word(text: &str) -> Self {
        let mut bytes = [0; 15];
        let kept = text.floor_char_boundary(bytes.len());
        bytes[..kept].copy_from_slice(&text.as_bytes()[..kept]);
        Self::Word(Word(bytes))
    }

    pub fn number(self) -> Option<i64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }
}

impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Absent => f.write_str("·"),
            Self::Unknown => f.write_str("?"),
            Self::Number(number) => number.fmt(f),
            Self::Word(Word(bytes)) => String::from_utf8_lossy(bytes).trim_end_matches('\0').fmt(f),
        }
    }
}

/// The value of each key at each time.
#[derive(Clone, Debug, Default)]
pub(super) struct Table {
    /// The value of a key until it is first set.
    pub default: Datum,
    /// In the order of time. Each value differs from the one before it.
    changes: BTreeMap<Key, Vec<(Time, Datum)>>,
}

/// A table that a run does not have.
pub(super) static EMPTY: Table = Table { default: Datum::Absent, changes: BTreeMap::new() };

impl Table {
    /// The time must be no earlier than that of the key's last change.
    pub fn set(&mut self, key: Key, time: Time, datum: Datum) {
        let changes = self.changes.entry(key).or_default();
        changes.pop_if(|(last, _)| *last == time);
        if changes.last().map_or(self.default, |it| it.1) != datum {
            changes.push((time, datum));
        }
    }

    /// Adds to a key's number. A sum of 0 is absent.
    pub fn add(&mut self, key: Key, time: Time, amount: i64) {
        let sum = self.get(key, time).number().unwrap_or(0).wrapping_add(amount);
        self.set(key, time, if sum == 0 { Datum::Absent } else { Datum::Number(sum) });
    }

    pub fn get(&self, key: Key, time: Time) -> Datum {
        self.series(key).at(time)
    }

    pub fn series(&self, key: Key) -> Series<'_> {
        Series { default: self.default, changes: self.changes.get(&key).map_or(&[], Vec::as_slice) }
    }

    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.changes.iter().filter(|(_, changes)| !changes.is_empty()).map(|(key, _)| *key)
    }

    /// Every value that a key has been set to.
    pub fn values(&self) -> impl Iterator<Item = Datum> {
        self.changes.values().flatten().map(|(_, datum)| *datum)
    }

    /// The time of every change, in no order.
    pub fn times(&self) -> impl Iterator<Item = Time> {
        self.changes.values().flatten().map(|(time, _)| *time)
    }

    pub fn first_change_after(&self, time: Time) -> Option<Time> {
        let firsts = self.changes.values().filter_map(|it| it.iter().find(|(at, _)| *at > time));
        firsts.map(|(at, _)| *at).min()
    }

    /// Each key that differs between two neighbours in a list of times, after the index of the
    /// later one.
    pub fn changes_between(&self, times: &[Time]) -> Vec<(usize, Key)> {
        let mut found = Vec::new();
        for key in self.keys() {
            let series = self.series(key);
            let differs = |index: &usize| {
                (1..times.len()).contains(index)
                    && series.at(times[*index]) != series.at(times[*index - 1])
            };
            found.extend(series.first_seen_at(times).filter(differs).map(|index| (index, key)));
        }
        found.dedup();
        found
    }
}

/// The values of one key.
#[derive(Clone, Copy)]
pub(super) struct Series<'a> {
    default: Datum,
    pub changes: &'a [(Time, Datum)],
}

impl<'a> Series<'a> {
    pub fn at(&self, time: Time) -> Datum {
        let made = self.changes.partition_point(|(at, _)| *at <= time);
        self.changes[..made].last().map_or(self.default, |it| it.1)
    }

    /// For each change, the index of the first of these times that is not before it.
    pub fn first_seen_at(&self, times: &[Time]) -> impl Iterator<Item = usize> {
        self.changes.iter().map(|(at, _)| times.partition_point(|time| time < at))
    }

    /// The changes after one time, up to and with another.
    pub fn during(self, after: Time, until: Time) -> &'a [(Time, Datum)] {
        let made = |time| self.changes.partition_point(|(at, _)| *at <= time);
        &self.changes[made(after.min(until))..made(until)]
    }
}

/// When a point in the code was passed.
#[derive(Clone, Debug, Default)]
pub(super) struct Visits {
    /// The times of the first visits, or of all.
    pub times: Vec<Time>,
    /// How many there were in the whole run, if that is known.
    pub count: Option<usize>,
}

/// The name of the point at which the rules, or a solution, end.
pub(super) const END: &str = "end";
