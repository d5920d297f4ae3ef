//! The history of the rules on one case, as tables and points.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::columns::{self, WHOLE, columns};
use super::table::{Datum, EMPTY, END, Key, ONLY, Shape, Table, Visits};
use crate::runtime::observer::Role;
use crate::trace::event::{Cell, Changes, Piece, PieceName};
use crate::trace::history::{History, Reach, Time};

/// What the keys of some attributes stand for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Domain {
    /// A single value, which is a domain by itself.
    Value(Attribute),
    /// The items of this variable.
    Items(String),
    /// The pieces of this kind, by number.
    Pieces(String),
    /// The cells of this face or level.
    Cells(i32),
}

impl Domain {
    pub fn shape(&self) -> Shape {
        match self {
            Self::Value(_) => Shape::Single,
            Self::Items(_) | Self::Pieces(_) => Shape::List,
            Self::Cells(_) => Shape::Grid,
        }
    }
}

/// One thing that is true of each key of a domain.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Attribute {
    /// The layer, kind or variable that it tells of.
    pub source: String,
    /// Which part of that. It is a column's name, or one of the constants here.
    pub aspect: String,
}

impl Attribute {
    pub fn new(source: &str, aspect: &str) -> Self {
        Self { source: source.into(), aspect: aspect.into() }
    }

    /// Whether a view that follows it follows the other as well, in some form.
    pub fn tells_of(&self, other: &Self) -> bool {
        let is_place = |it: &Self| [ROW, COLUMN, NUMBER, COUNT, PART].contains(&it.aspect.as_str());
        let is_whole = other.aspect.contains(WHOLE);
        self.source == other.source
            && (is_whole
                || is_place(self) && is_place(other)
                || self.aspect.contains(&other.aspect))
    }

    /// Whether it tells what is on a cell, rather than a detail of that.
    pub fn is_plain(&self) -> bool {
        [WHOLE, "len({})", NUMBER, COUNT, PART].contains(&self.aspect.as_str())
    }
}

pub(super) const ROW: &str = "row";
pub(super) const COLUMN: &str = "column";
pub(super) const FACING: &str = "facing";
pub(super) const PLACED: &str = "being on the board";
pub(super) const NUMBER: &str = "number";
pub(super) const COUNT: &str = "count";
/// Which of its cells a piece has there: a mark, an end of a chain, or its anchor.
pub(super) const PART: &str = "part";
/// How far a search finds a cell to be.
pub(super) const DISTANCE: &str = "distance";
/// Ends the aspect of a countdown to the round that another attribute holds.
pub(super) const COUNTDOWN: &str = ", as a countdown";

pub(crate) struct Truth {
    pub(super) history: History,
    pub(super) domains: BTreeMap<Domain, BTreeMap<Attribute, Table>>,
    pub(super) points: BTreeMap<String, Visits>,
    keys: BTreeMap<Domain, Vec<Key>>,
}

impl Truth {
    /// One for each case. A point's count is that of all the cases together, as in a solution.
    pub fn of_cases(histories: Vec<History>) -> Vec<Self> {
        let is_whole = histories.iter().all(|history| history.is_complete);
        let mut cases: Vec<_> = histories.into_iter().map(Self::new).collect();
        let mut counts: BTreeMap<String, usize> = BTreeMap::new();
        for (point, visits) in cases.iter().flat_map(|case| &case.points) {
            *counts.entry(point.clone()).or_default() += visits.times.len();
        }
        let has_one_end = cases.len() == 1;
        for case in &mut cases {
            case.points.retain(|point, _| point != END || has_one_end);
            for (point, visits) in &mut case.points {
                visits.count = is_whole.then_some(counts[point]);
            }
        }
        cases
    }

    fn new(history: History) -> Self {
        let mut builder = Builder {
            history: &history,
            domains: BTreeMap::new(),
            pieces: BTreeMap::new(),
            written: BTreeMap::new(),
            time: 0,
        };
        builder.add_layers();
        for update in &history.updates {
            builder.time = update.time;
            builder.apply(&update.changes);
        }
        history.searches.iter().for_each(|search| builder.add_search(search));
        let (domains, points) = (builder.domains, points(&history));
        let mut truth = Self { history, domains, points, keys: BTreeMap::new() };
        truth.add_countdowns();
        truth.keys = truth.domains.keys().map(|it| (it.clone(), truth.list_keys(it))).collect();
        truth
    }

    /// Where the rules keep the round in which something ends, a solution may count down to it.
    fn add_countdowns(&mut self) {
        let rounds: Vec<_> =
            self.history.rounds().filter_map(|(_, it)| Some((it.start, it.pass? as i64))).collect();
        for tables in
            self.domains.iter_mut().filter(|it| it.0.shape() != Shape::Single).map(|it| it.1)
        {
            let is_numeric =
                |it: &Attribute| ![ROW, COLUMN, NUMBER, COUNT].contains(&it.aspect.as_str());
            let countdowns =
                tables.iter().filter(|it| is_numeric(it.0)).filter_map(|(attribute, table)| {
                    let aspect = format!("{}{COUNTDOWN}", attribute.aspect);
                    Some((Attribute::new(&attribute.source, &aspect), countdown(table, &rounds)?))
                });
            tables.extend(countdowns.collect::<Vec<_>>());
        }
    }

    pub(super) fn table(&self, domain: &Domain, attribute: &Attribute) -> &Table {
        self.domains.get(domain).and_then(|tables| tables.get(attribute)).unwrap_or(&EMPTY)
    }

    pub(super) fn tables(&self, domain: &Domain) -> impl Iterator<Item = &Table> {
        self.domains.get(domain).into_iter().flat_map(BTreeMap::values)
    }

    pub(super) fn visits(&self, point: &str) -> &[Time] {
        self.points.get(point).map_or(&[], |visits| &visits.times)
    }

    /// The rows and the columns of a face.
    pub(super) fn size(&self, domain: &Domain) -> Key {
        let (Domain::Cells(face), Some(world)) = (domain, &self.history.start.world) else {
            return [0, 0];
        };
        let face = world.faces.get(*face as usize);
        face.map_or([0, 0], |face| [face.rows as i32, face.columns as i32])
    }

    pub(super) fn keys(&self, domain: &Domain) -> &[Key] {
        self.keys.get(domain).map_or(&[], Vec::as_slice)
    }

    /// The keys that are compared. A margin is not, since each solution has its own; nor is the far
    /// part of a large world that the rules never use.
    fn list_keys(&self, domain: &Domain) -> Vec<Key> {
        const ALWAYS_COMPARED: i32 = 12;
        let mut keys: BTreeSet<Key> = self.tables(domain).flat_map(Table::keys).collect();
        let size = self.size(domain);
        let [rows, columns] = [0, 1].map(|axis| {
            let used = keys.iter().map(|key| key[axis] + 2).max().unwrap_or(0);
            size[axis].min(used.max(ALWAYS_COMPARED))
        });
        let world = self.history.start.world.as_ref();
        if domain.shape() == Shape::Grid && world.is_some_and(|it| it.endless.is_empty()) {
            keys.clear();
        }
        keys.extend((0..rows).flat_map(|row| (0..columns).map(move |column| [row, column])));
        keys.extend((domain.shape() == Shape::Single).then_some(ONLY));
        keys.into_iter().collect()
    }

    /// Each layer, variable, field, search and kind's cells that changes, in one of its forms.
    pub(super) fn changing(&self) -> impl Iterator<Item = (&Domain, &Attribute)> {
        let tables = self
            .domains
            .iter()
            .flat_map(|(domain, tables)| tables.iter().map(move |it| (domain, it)));
        let changing = tables.filter(|(_, (_, table))| table.times().any(|time| time > 0));
        changing.map(|(domain, (attribute, _))| (domain, attribute)).filter(
            |(domain, attribute)| {
                let aspect = attribute.aspect.as_str();
                let is_field = aspect.chars().all(|it| it.is_alphanumeric() || it == '_')
                    && ![ROW, COLUMN, FACING].contains(&aspect);
                match domain {
                    Domain::Pieces(_) => is_field,
                    Domain::Cells(_) if [COUNT, DISTANCE].contains(&aspect) => true,
                    _ => aspect.contains(WHOLE) && !aspect.ends_with(COUNTDOWN),
                }
            },
        )
    }

    /// When anything changes, in no order.
    pub(super) fn change_times(&self) -> impl Iterator<Item = Time> {
        self.domains.values().flat_map(BTreeMap::values).flat_map(Table::times)
    }

    pub(super) fn is_only_case(&self) -> bool {
        self.points.contains_key(END)
    }

    pub(super) fn origin(&self) -> i32 {
        origin(&self.history)
    }

    /// Whether anything happens that a solution could be seen to follow.
    pub fn has_changes(&self) -> bool {
        self.change_times().any(|time| time > 0) || self.history.rounds().next().is_some()
    }
}

/// For a table that starts at 0 and is only ever set to a round to come: how many rounds are left,
/// and two more, since a solution may let the last one run out later than the rules do.
fn countdown(deadlines: &Table, rounds: &[(Time, i64)]) -> Option<Table> {
    let round_at = |time| rounds[..rounds.partition_point(|it| it.0 <= time)].last().map(|it| it.1);
    let mut left = Table::default();
    left.default = deadlines.default;
    let mut is_used = false;
    for key in deadlines.keys() {
        let series = deadlines.series(key);
        let is_sound = |&(time, deadline): &(Time, Datum)| {
            deadline == Datum::Number(0)
                || deadline
                    .number()
                    .zip(round_at(time))
                    .is_some_and(|(deadline, round)| deadline >= round)
        };
        if !series.changes.iter().all(is_sound) {
            return None;
        }
        let times: BTreeSet<_> =
            series.changes.iter().map(|it| it.0).chain(rounds.iter().map(|it| it.0)).collect();
        for time in times {
            let Some(deadline) = series.at(time).number() else { continue };
            let rounds_left =
                deadline.saturating_sub(round_at(time).unwrap_or(0)).saturating_add(2);
            left.set(key, time, Datum::Number(if deadline == 0 { 0 } else { rounds_left.max(0) }));
            is_used |= deadline != 0;
        }
    }
    is_used.then_some(left)
}

fn origin(history: &History) -> i32 {
    history.start.world.as_ref().map_or(0, |world| world.origin as i32)
}

/// The start and the end of each activity that a later failure has not undone.
fn points(history: &History) -> BTreeMap<String, Visits> {
    let mut points: BTreeMap<_, Vec<Time>> = BTreeMap::new();
    let mut is_undone = Vec::new();
    for activation in &history.activations {
        let parent = activation.parent.map(|it| (is_undone[it], &history.activations[it]));
        is_undone.push(parent.is_some_and(|(is_undone, it)| is_undone || it.has_failed));
        if is_undone.last() == Some(&true) {
            continue;
        }
        let (span, role) = (activation.activity.span, activation.activity.role);
        let mut visit = |edge, time| {
            points.entry((span.start, span.end, role as u8, edge)).or_default().extend(time);
        };
        visit("start", Some(activation.start));
        visit("end", activation.end);
        if role == Role::Pass {
            visit("success", activation.end.filter(|_| !activation.has_failed));
        }
    }
    let named = points.into_iter().map(|(point, mut times)| {
        // The calls of a recursive rule end in another order than they start.
        times.sort_unstable();
        (format!("{point:?}"), Visits { times, count: None })
    });
    let end =
        history.is_complete.then(|| (END.into(), Visits { times: vec![Time::MAX], count: None }));
    named.chain(end).collect()
}

struct Builder<'a> {
    history: &'a History,
    domains: BTreeMap<Domain, BTreeMap<Attribute, Table>>,
    pieces: BTreeMap<&'a PieceName, &'a Piece>,
    /// The columns that the last value of each place had.
    written: BTreeMap<(Domain, String, Key), Vec<String>>,
    time: Time,
}

impl<'a> Builder<'a> {
    /// Gives each layer its default on each face, where it may never be written.
    fn add_layers(&mut self) {
        let start = &self.history.start;
        for face in 0..start.world.as_ref().map_or(0, |world| world.faces.len() as i32) {
            for layer in &start.layers {
                for (name, datum) in columns(&columns::parse(&layer.empty.to_string())) {
                    self.table(Domain::Cells(face), &layer.name, &name).default = datum;
                }
            }
        }
    }

    /// A search that has found its goal has stopped, and a solution may stop a little sooner or
    /// later. So nothing is said of the cells that are as far as the goal, or were not reached.
    fn add_search(&mut self, search: &Reach) {
        let farthest =
            search.distances.iter().map(|it| it.1).max().filter(|_| search.has_found_goal);
        let unknown = farthest.map_or(Datum::Absent, |_| Datum::Unknown);
        for &(cell, distance) in &search.distances {
            let key = self.key(cell);
            let table = self.table(Domain::Cells(cell.face), &search.call.name, DISTANCE);
            table.default = unknown;
            table.set(
                key,
                1,
                if Some(distance) == farthest { unknown } else { Datum::Number(distance) },
            );
        }
    }

    fn apply(&mut self, changes: &'a Changes) {
        for change in &changes.layers {
            let mut layers = self.history.start.layers.iter();
            let layer = layers.find(|layer| layer.name == change.layer);
            let empty = layer.map(|layer| columns::parse(&layer.empty.to_string()));
            for (cell, value) in change.strips.iter().flat_map(|strip| strip.cells()) {
                let domain = Domain::Cells(cell.face);
                let value = columns::parse(&value.to_string());
                self.set_columns(domain, &change.layer, self.key(cell), &value, empty.as_ref());
            }
        }
        for name in &changes.removed {
            if let Some(piece) = self.pieces.remove(name) {
                self.cover(piece, -1);
                self.describe(piece, false);
            }
        }
        // All are lifted before any is set down, since one may move to where another was.
        for piece in &changes.pieces {
            if let Some(old) = self.pieces.insert(&piece.name, piece) {
                self.cover(old, -1);
            }
        }
        for piece in &changes.pieces {
            self.cover(piece, 1);
            self.describe(piece, true);
        }
        for variable in &changes.variables {
            self.set_variable(&variable.name, &variable.value);
        }
    }

    fn key(&self, cell: Cell) -> Key {
        [cell.row, cell.column].map(|number| number - origin(self.history))
    }

    fn table(&mut self, domain: Domain, source: &str, aspect: &str) -> &mut Table {
        let attribute = Attribute::new(source, aspect);
        self.domains.entry(domain).or_default().entry(attribute).or_default()
    }

    /// Sets an attribute for each column of a value, and clears those that it no longer has.
    fn set_columns(
        &mut self,
        domain: Domain,
        source: &str,
        key: Key,
        value: &Value,
        empty: Option<&Value>,
    ) {
        let (time, now) = (self.time, columns(value));
        let names = now.iter().map(|(name, _)| name.clone()).collect();
        let old = self.written.insert((domain.clone(), source.into(), key), names);
        let old =
            old.unwrap_or_else(|| empty.into_iter().flat_map(columns).map(|it| it.0).collect());
        for (name, datum) in old.into_iter().map(|name| (name, Datum::Absent)).chain(now) {
            self.table(domain.clone(), source, &name).set(key, time, datum);
        }
    }

    fn set_single(&mut self, source: &str, aspect: &str, datum: Datum) {
        let (domain, time) = (Domain::Value(Attribute::new(source, aspect)), self.time);
        self.table(domain, source, aspect).set(ONLY, time, datum);
    }

    fn set_variable(&mut self, name: &str, text: &str) {
        let value = &columns::parse(text);
        for (column, datum) in columns(value) {
            // An item of a list is an item of that domain.
            if !(text.starts_with(['[', '{']) && column.starts_with("{}[")) {
                self.set_single(name, &column, datum);
            }
        }
        let Value::Array(items) = value else { return };
        let domain = Domain::Items(name.into());
        let old = self.domains.get(&domain).into_iter().flat_map(BTreeMap::values);
        let length = old.flat_map(Table::keys).map(|[_, index]| index + 1).max().unwrap_or(0);
        for index in 0..length.max(items.len() as i32) {
            let nothing = Value::Object(Default::default());
            let item = items.get(index as usize).unwrap_or(&nothing);
            self.set_columns(domain.clone(), name, [0, index], item, None);
        }
    }

    /// Sets a piece down on its cells, or with a sign of -1 lifts it.
    fn cover(&mut self, piece: &Piece, sign: i64) {
        let (kind, time) = (&piece.name.kind, self.time);
        let mut kinds = self.history.start.kinds.iter();
        let declared = kinds.find(|it| it.name == *kind);
        let (is_chain, turns) = declared.map_or((false, false), |it| (it.chain, it.turns));
        let shown = |datum| if sign > 0 { datum } else { Datum::Absent };
        for cell in &piece.cells {
            let (domain, key) = (Domain::Cells(cell.face), self.key(*cell));
            self.table(domain.clone(), kind, COUNT).add(key, time, sign);
            self.table(domain.clone(), kind, NUMBER).add(key, time, sign * piece.name.number);
            for field in &piece.fields {
                if let Ok(number) = field.value.parse::<i64>() {
                    let amount = number.wrapping_mul(sign);
                    self.table(domain.clone(), kind, &field.name).add(key, time, amount);
                }
            }
            if turns {
                let facing = shown(Datum::of_text(&piece.facing));
                self.table(domain.clone(), kind, FACING).set(key, time, facing);
            }
            let part = match piece.marks.iter().find(|mark| mark.at == *cell) {
                Some(mark) => &mark.name,
                None if *cell == piece.at => "anchor",
                None if is_chain && piece.cells.last() == Some(cell) => "tail",
                None => "body",
            };
            if is_chain || piece.cells.len() > 1 {
                self.table(domain, kind, PART).set(key, time, shown(Datum::of_text(part)));
            }
        }
        let domain = Domain::Value(Attribute::new(kind, COUNT));
        let table = self.table(domain, kind, COUNT);
        table.default = Datum::Number(0);
        let count = table.get(ONLY, time).number().unwrap_or(0) + sign;
        table.set(ONLY, time, Datum::Number(count));
    }

    /// Sets what is known of a piece by its number. That of the first is also a single value, since
    /// it may be the only one.
    fn describe(&mut self, piece: &Piece, is_placed: bool) {
        let (kind, time) = (&piece.name.kind, self.time);
        let [row, column] = self.key(piece.at).map(|number| Datum::Number(number.into()));
        let mut aspects = vec![
            (ROW.to_owned(), row),
            (COLUMN.into(), column),
            (FACING.into(), Datum::of_text(&piece.facing)),
        ];
        for field in &piece.fields {
            let parts = columns(&columns::parse(&field.value)).into_iter();
            aspects.extend(parts.map(|(name, datum)| (name.replace(WHOLE, &field.name), datum)));
        }
        // Where the rules count the damage, a solution may count down the health.
        let numbers =
            piece.fields.iter().filter_map(|it| Some((&it.name, it.value.parse::<i64>().ok()?)));
        for (index, (name, number)) in numbers.clone().enumerate() {
            aspects.extend(numbers.clone().skip(index + 1).map(|(other, taken)| {
                (format!("{name} - {other}"), Datum::Number(number.wrapping_sub(taken)))
            }));
        }
        let (domain, key) = (Domain::Pieces(kind.clone()), [0, piece.name.number as i32]);
        let placed = if is_placed { Datum::of_text("yes") } else { Datum::Absent };
        self.table(domain.clone(), kind, PLACED).set(key, time, placed);
        for (aspect, datum) in aspects.into_iter().filter(|_| is_placed) {
            self.table(domain.clone(), kind, &aspect).set(key, time, datum);
            if piece.name.number == 1 {
                self.set_single(kind, &aspect, datum);
            }
        }
    }
}
