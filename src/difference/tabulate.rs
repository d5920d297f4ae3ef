//! Turns the updates of a history into a table for each attribute, in every form in which a solution
//! might keep it.

use std::collections::BTreeMap;

use serde_json::Value;

use super::attribute::{
    Attribute, COLUMN, COUNT, DISTANCE, Domain, FACING, NUMBER, Numbering, PART, PLACED, RANK, ROW,
};
use super::columns::{self, WHOLE, columns};
use super::derived::{add_compact_numberings, add_countdowns};
use super::table::{Datum, Key, ONLY, Table};
use crate::trace::event::{Cell, Changes, Piece, PieceName};
use crate::trace::history::{History, Reach, Time};

pub(super) type Domains = BTreeMap<Domain, BTreeMap<Attribute, Table>>;

pub(super) fn tabulate(history: &History) -> Domains {
    let (domains, pieces, facings, written) = Default::default();
    let mut builder = Builder { history, domains, pieces, facings, written, time: 0 };
    builder.add_layers();
    for update in &history.updates {
        builder.time = update.time;
        builder.apply(&update.changes);
    }
    history.searches.iter().for_each(|search| builder.add_search(search));
    add_countdowns(&mut builder.domains, history);
    add_compact_numberings(&mut builder.domains, history);
    builder.domains
}

struct Builder<'a> {
    history: &'a History,
    domains: Domains,
    pieces: BTreeMap<&'a PieceName, &'a Piece>,
    /// How the pieces of a kind that are on a cell face, sorted.
    facings: BTreeMap<(&'a str, Cell), Vec<&'a str>>,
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
        [cell.row, cell.column].map(|number| number - self.history.origin())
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
    fn cover(&mut self, piece: &'a Piece, sign: i64) {
        let (kind, time) = (&piece.name.kind, self.time);
        let mut kinds = self.history.start.kinds.iter();
        let declared = kinds.find(|it| it.name == *kind);
        let (is_chain, turns) = declared.map_or((false, false), |it| (it.chain, it.turns));
        let shown = |datum| if sign > 0 { datum } else { Datum::Absent };
        for (rank, cell) in (1..).zip(&piece.cells) {
            let (domain, key) = (Domain::Cells(cell.face), self.key(*cell));
            self.table(domain.clone(), kind, COUNT).add(key, time, sign);
            self.table(domain.clone(), kind, NUMBER).add(key, time, sign * piece.name.number);
            for field in &piece.fields {
                if let Ok(number) = field.value.parse::<i64>() {
                    let amount = number.wrapping_mul(sign);
                    self.table(domain.clone(), kind, &field.name).add(key, time, amount);
                }
            }
            if is_chain {
                self.table(domain.clone(), kind, RANK).add(key, time, sign * rank);
            }
            if turns {
                let facings = self.facings.entry((kind, *cell)).or_default();
                match facings.binary_search(&piece.facing.as_str()) {
                    Ok(index) if sign < 0 => _ = facings.remove(index),
                    Ok(index) | Err(index) => facings.insert(index, &piece.facing),
                }
                let together = one_word(facings);
                self.table(domain.clone(), kind, FACING).set(key, time, together);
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
        let (domain, key) =
            (Domain::Pieces(kind.clone(), Numbering::Fixed), [0, piece.name.number as i32]);
        let placed = if is_placed { Datum::of_text("yes") } else { Datum::Absent };
        self.table(domain.clone(), kind, PLACED).set(key, time, placed);
        for (aspect, datum) in aspects {
            // A piece that has left keeps its fields. A solution need not have made its last move.
            let is_lost = !is_placed && [ROW, COLUMN, FACING].contains(&aspect.as_str());
            let datum = if is_lost { Datum::Unknown } else { datum };
            self.table(domain.clone(), kind, &aspect).set(key, time, datum);
            if piece.name.number == 1 && is_placed {
                self.set_single(kind, &aspect, datum);
            }
        }
    }
}

/// The facings of all the pieces on a cell, as one value. Several go by their initials.
fn one_word(facings: &[&str]) -> Datum {
    const MOST_FACINGS: usize = 4;
    let initials = |name: &&str| name.split('_').flat_map(|it| it.chars().next()).collect();
    match facings {
        [] => Datum::Absent,
        [only] => Datum::of_text(only),
        _ if facings.len() > MOST_FACINGS => Datum::Unknown,
        _ => Datum::of_text(&facings.iter().map(initials).collect::<Vec<String>>().join(" ")),
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;
    use crate::lower::Mode;
    use crate::puzzle::{Puzzle, Settings};
    use crate::system::watchdog;
    use crate::trace::Subject;
    use crate::trace::history::{Detail, histories};

    #[test]
    fn a_piece_has_no_undone_moves_and_no_place_once_it_has_left() {
        let source = "
            world 1 x 3
            piece Pawn { worth: int = 2 }
            run {
              let pawn = place Pawn at cell(0, 0)
              move pawn by east
              try { move pawn by east; move pawn by east }
              remove pawn
            }";
        let puzzle = Puzzle::compile(source).unwrap();
        let (subject, input) = (Subject { puzzle: &puzzle, name: "", source }, Default::default());
        let run = |runner: &mut crate::puzzle::Runner| watchdog::run(runner, &input);
        let lowered = puzzle.lower(Mode::Trace);
        let all = histories(subject, &lowered, Settings::default(), Detail::Brief, run);
        let pawns = &tabulate(&all[0])[&Domain::Pieces("Pawn".into(), Numbering::Fixed)];
        let values = |aspect| Vec::from_iter(pawns[&Attribute::new("Pawn", aspect)].values());
        assert_eq!(values(COLUMN), [Datum::Number(0), Datum::Number(1), Datum::Unknown]);
        assert_eq!(values("worth"), [Datum::Number(2)]);
    }
}
