//! Reads the report of a Python solution's variables, which `stress/toolchain/support/watch.py`
//! writes, and sees each variable in every way in which it might mirror the rules.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::columns::{Column, SUM, WHOLE, columns, parts, plain};
use super::placement::MOST_PADDING;
use super::recording::{Form, Origin, Recording, View};
use super::table::{Datum, END, Key, ONLY, Shape, Table, Visits};
use super::truth::Truth;
use crate::trace::history::Time;

/// The watcher sees only so many items of a collection.
pub(super) const MOST_ITEMS: i32 = 128;
/// The first items of a list are also single values, since it may be a position or a die.
const FIRST_ITEMS: i32 = 7;
/// A position may start at any of the first so many parts of a record.
const POSITIONS: usize = 3;

#[derive(Deserialize)]
struct Report {
    probes: Vec<Probe>,
    /// The probe at each time from 1, or `None` at the end of the run.
    looks: Vec<Option<usize>>,
    changes: Vec<Change>,
    /// After this time, only the boundaries were looked at.
    exact_until: Option<usize>,
}

/// Its line, whether it is a boundary, the function that it ends, and how often it was passed.
#[derive(Deserialize)]
struct Probe(u32, bool, Option<String>, usize);

/// A time, a function and its variable, the keys and items that are new, and the keys that are gone.
#[derive(Deserialize)]
struct Change(Time, String, String, Vec<(Value, Value)>, Vec<Value>);

impl Recording {
    /// A report that was cut short adds nothing.
    pub fn add_variables(&mut self, report: &[u8], cases: &[Truth]) {
        let Ok(Report { probes, looks, changes, exact_until }) = serde_json::from_slice(report)
        else {
            return;
        };
        for (time, look) in (1..).zip(&looks) {
            let (point, count) = match look.map(|number| (number, probes.get(number))) {
                None => (END.into(), 1),
                Some((number, Some(&Probe(_, true, _, count)))) => (number.to_string(), count),
                Some(_) => continue,
            };
            let unvisited = || Visits { times: Vec::new(), count: Some(count) };
            self.probes.entry(point).or_insert_with(unvisited).times.push(time);
        }
        let exact = looks.iter().take(exact_until.unwrap_or(usize::MAX));
        self.lines = exact.map(|look| Some(probes.get((*look)?)?.0)).collect();

        let repeated = probes.into_iter().filter(|Probe(.., calls)| *calls > cases.len());
        self.inner_functions = repeated.filter_map(|Probe(_, _, function, _)| function).collect();

        let bounds = Bounds::of(cases);
        let mut variables: BTreeMap<_, Variable> = BTreeMap::new();
        for Change(time, function, name, changed, removed) in changes {
            let variable = variables.entry((function, name)).or_default();
            let removed = removed.into_iter().map(|key| (key, None));
            for (key, item) in removed.chain(changed.into_iter().map(|it| (it.0, Some(it.1)))) {
                variable.set(time, &key, item, bounds);
            }
        }
        for ((function, name), variable) in variables {
            let origin = Origin::Variable { function, name };
            self.ragged.extend(variable.is_ragged().then(|| origin.clone()));
            for ((shape, form), table) in variable.tables {
                self.views.insert(View { shape, origin: origin.clone(), form }, table);
            }
        }
    }
}

type Tables = BTreeMap<(Shape, Form), Table>;

/// How much of a grid can lie on the world.
#[derive(Clone, Copy)]
struct Bounds {
    side: i32,
    has_faces: bool,
}

impl Bounds {
    fn of(cases: &[Truth]) -> Self {
        let worlds = cases.iter().filter_map(|case| case.history.start.world.as_ref());
        let sides = worlds.clone().flat_map(|world| &world.faces);
        let side = sides.map(|face| face.rows.max(face.columns) as i32 + MOST_PADDING).max();
        let is_endless = worlds.clone().any(|world| !world.endless.is_empty());
        let side = if is_endless { MOST_ITEMS } else { side.unwrap_or(0) };
        Self { side, has_faces: worlds.clone().any(|world| world.faces.len() > 1) }
    }
}

#[derive(Default)]
struct Variable {
    /// By their keys in JSON.
    items: BTreeMap<String, Value>,
    tables: Tables,
}

impl Variable {
    /// Whether it is a grid of lists that are not all of one length.
    fn is_ragged(&self) -> bool {
        let lengths = self.tables.get(&(Shape::Grid, Form::Code("len({}[r][c])".into())));
        let lengths = lengths.into_iter().flat_map(Table::values).filter_map(Datum::number);
        lengths.filter(|length| *length > 0).collect::<BTreeSet<_>>().len() > 1
    }

    fn set(&mut self, time: Time, key: &Value, item: Option<Value>, bounds: Bounds) {
        let old = self.items.remove(&key.to_string());
        let [lost, gained] = [&old, &item].map(|it| it.as_ref().and_then(Value::as_i64));
        for (item, sign) in [(old.as_ref(), -1), (item.as_ref(), 1)] {
            let Some(item) = item else { continue };
            let mut writer = Writer { tables: &mut self.tables, time, sign, bounds };
            writer.write_item(key, item);
        }
        self.items.extend(item.map(|item| (key.to_string(), item)));
        if !key.is_null() {
            let length =
                self.tables.entry((Shape::Single, Form::Code("len({})".into()))).or_default();
            length.default = Datum::Number(0);
            length.set(ONLY, time, Datum::Number(self.items.len() as i64));
        }
        // A solution may keep what each round scores, and add it up at the end.
        if !key.is_null() && (gained.is_some() || lost.is_some()) {
            let sum = self.tables.entry((Shape::Single, Form::Code(SUM.into()))).or_default();
            sum.default = Datum::Number(0);
            let before = sum.get(ONLY, time).number().unwrap_or(0);
            let after = before.wrapping_add(gained.unwrap_or(0)).wrapping_sub(lost.unwrap_or(0));
            sum.set(ONLY, time, Datum::Number(after));
        }
    }
}

/// Enters one item of a variable in the tables, or with a sign of -1 takes it out.
struct Writer<'a> {
    tables: &'a mut Tables,
    time: Time,
    sign: i64,
    bounds: Bounds,
}

impl Writer<'_> {
    fn write_item(&mut self, key: &Value, item: &Value) {
        match (position(key), number(key)) {
            _ if key.is_null() => self.write(Shape::Single, WHOLE, ONLY, columns(item)),
            (Some(cell), _) => self.write(Shape::Grid, "{}[r, c]", cell, columns(item)),
            (_, Some(index)) => {
                self.write(Shape::List, "{}[i]", [0, index], columns(item));
                self.write_row("{}[r][c]", index, item);
                self.write_position(item);
                self.write_chain(index, item);
                if (0..FIRST_ITEMS).contains(&index) {
                    let code = format!("{{}}[{index}]");
                    let single = plain(item).map(|datum| (WHOLE.into(), datum));
                    self.write(Shape::Single, &code, ONLY, single.into_iter().collect());
                    let rows = item.as_array().filter(|_| self.bounds.has_faces);
                    for (row, cells) in (0..).zip(rows.into_iter().flatten()) {
                        self.write_row(&format!("{code}[r][c]"), row, cells);
                    }
                }
            }
            _ => {}
        }
    }

    fn write(&mut self, shape: Shape, code: &str, key: Key, columns: Vec<Column>) {
        for (name, datum) in columns {
            let table =
                self.tables.entry((shape, Form::Code(name.replace(WHOLE, code)))).or_default();
            table.set(key, self.time, if self.sign > 0 { datum } else { Datum::Absent });
        }
    }

    fn write_row(&mut self, code: &str, row: i32, cells: &Value) {
        let side = if row < self.bounds.side { self.bounds.side } else { 0 };
        let keys = (0..side).map(|column| [row, column]);
        let values: Option<Vec<Datum>> = match cells {
            Value::Array(cells) => cells.iter().take(side as usize).map(plain).collect(),
            Value::String(text) => Some(text.chars().map(Datum::of_character).collect()),
            _ => return,
        };
        if let Some(values) = values {
            let table = self.tables.entry((Shape::Grid, Form::Code(code.into()))).or_default();
            for (key, datum) in keys.zip(values) {
                table.set(key, self.time, if self.sign > 0 { datum } else { Datum::Absent });
            }
        } else {
            for (key, cell) in keys.zip(cells.as_array().into_iter().flatten()) {
                self.write(Shape::Grid, code, key, columns(cell));
            }
        }
    }

    /// Sees a collection of positions, or of records that hold one, as a grid of how many are on
    /// each cell, and of the sums of their other parts.
    fn write_position(&mut self, item: &Value) {
        let numbers: Vec<_> = parts(item)
            .into_iter()
            .filter_map(|(name, datum)| Some((name.replace(WHOLE, "x"), datum.number()?)))
            .collect();
        let pairs: Vec<_> = match item {
            // The fields of an object come in no telling order.
            Value::Object(_) => (0..numbers.len())
                .flat_map(|row| (row + 1..numbers.len()).map(move |column| (row, column)))
                .filter(|(row, column)| are_coordinates(&numbers[*row].0, &numbers[*column].0))
                .collect(),
            _ => (1..numbers.len()).take(POSITIONS).map(|column| (column - 1, column)).collect(),
        };
        for (row, column) in pairs {
            let ((row_code, row), (column_code, column)) = (&numbers[row], &numbers[column]);
            let (Ok(row), Ok(column)) = (i32::try_from(*row), i32::try_from(*column)) else {
                continue;
            };
            let others = numbers.iter().filter(|(code, _)| code != row_code && code != column_code);
            let position = format!("{row_code}, {column_code}");
            let sums = others.map(|(part, amount)| {
                (Form::Sum { position: position.clone(), part: part.clone() }, *amount)
            });
            for (form, amount) in sums.chain([(Form::Count { position: position.clone() }, 1)]) {
                self.add(form, [row, column], amount);
            }
        }
    }

    /// Sees a list of positions as a chain, and a list of such lists as several chains or shapes.
    fn write_chain(&mut self, index: i32, item: &Value) {
        if let Some(key) = position(item) {
            self.add(Form::Rank { position: "x".into() }, key, i64::from(index) + 1);
        }
        let positions = item.as_array().into_iter().flatten().map_while(position);
        for (rank, key) in (1..).zip(positions) {
            self.add(Form::Rank { position: "x[j]".into() }, key, rank);
            self.add(Form::Count { position: "x[j]".into() }, key, 1);
        }
    }

    fn add(&mut self, form: Form, key: Key, amount: i64) {
        let table = self.tables.entry((Shape::Grid, form)).or_default();
        table.add(key, self.time, amount.wrapping_mul(self.sign));
    }
}

fn number(value: &Value) -> Option<i32> {
    i32::try_from(value.as_i64()?).ok()
}

fn position(value: &Value) -> Option<Key> {
    match &value.as_array()?[..] {
        [row, column] => Some([number(row)?, number(column)?]),
        _ => None,
    }
}

/// Whether two fields, in the order of the alphabet, are named as a position's parts are.
fn are_coordinates(first: &str, second: &str) -> bool {
    const ENDINGS: [(&str, &str); 6] =
        [("x", "y"), ("c", "r"), ("col", "row"), ("column", "row"), ("i", "j"), ("[0]", "[1]")];
    ENDINGS.iter().any(|(one, other)| {
        first.strip_suffix(one).is_some_and(|stem| second.strip_suffix(other) == Some(stem))
    })
}
