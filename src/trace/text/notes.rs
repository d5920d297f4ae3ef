//! Writes the notes of a step.

use std::collections::BTreeMap;

use super::board::Board;
use super::{EventPrinter, bracketed, grid};
use crate::trace::event::{
    Attempt, Binding, Call, Cell, Finding, Move, Note, Route, Search, Strip, Value, WhatIf,
};

/// Beyond this many in one step or move, searches are shown without their grids. So are aggregates.
const MOST_SEARCHES_DRAWN: usize = 3;
const MOST_FINDINGS_DRAWN: usize = 2;
/// Of a longer route only the two ends are shown.
const MOST_ROUTE_CELLS: usize = 40;

/// How many grids the notes of a step or a move have drawn.
#[derive(Default)]
pub(super) struct Drawn {
    searches: usize,
    findings: usize,
}

impl Drawn {
    /// Leaves room for the grids of searches alone.
    pub fn without_findings() -> Self {
        Self { searches: 0, findings: MOST_FINDINGS_DRAWN }
    }
}

impl EventPrinter<'_> {
    /// `board` is the state before the step or the move that has these notes.
    pub(super) fn notes(&mut self, board: &Board, notes: &[Note]) {
        let colors = self.colors;
        for note in notes {
            match note {
                Note::Fired(attempt) => self.attempt(board, &colors.green("✓"), attempt, ""),
                Note::Undone(attempt) => {
                    self.attempt(board, "↶", attempt, ": fired, and was undone")
                }
                Note::Failed { attempt, reason } => {
                    self.failure(board, attempt, &reason.text, true);
                }
                Note::Search(search) | Note::Regions(search) => self.search(board, search),
                Note::Plan { call, text, moves, notes } => {
                    self.imagined(board.clone(), &format!("{call}: {text}"), moves, notes)
                }
                Note::WhatIf(WhatIf { call, text, before, moves, notes }) => {
                    let mut board = board.clone();
                    board.apply(before);
                    self.imagined(board, &format!("{call}: {text}"), moves, notes)
                }
                Note::Aggregate(finding) | Note::Memo(finding) => self.finding(board, finding),
                Note::Remark { text } => self.marked_line("…", text),
            }
        }
    }

    fn attempt(&mut self, board: &Board, sign: &str, attempt: &Attempt, outcome: &str) {
        self.marked_line(sign, &format!("{}{outcome}", attempt.call));
        self.indent += 2;
        self.notes(board, &attempt.notes);
        self.indent -= 2;
    }

    /// Writes a failed attempt. A failure passes outward with one reason, which is written only for
    /// the outermost attempt.
    fn failure(&mut self, board: &Board, attempt: &Attempt, reason: &str, is_unreported: bool) {
        let outcome = if is_unreported { format!(": {reason}") } else { String::new() };
        self.marked_line(&self.colors.red("✗"), &format!("{}{outcome}", attempt.call));
        self.indent += 2;
        match attempt.notes.split_last() {
            Some((last @ Note::Failed { attempt: inner, .. }, earlier))
                if failed_for(last, reason) =>
            {
                self.notes(board, earlier);
                let is_echo = inner.call.name == attempt.call.name
                    && inner.call.arguments.is_empty()
                    && inner.notes.is_empty();
                if !is_echo {
                    self.failure(board, inner, reason, false);
                }
            }
            _ => self.notes(board, &attempt.notes),
        }
        self.indent -= 2;
    }

    fn search(&mut self, board: &Board, search: &Search) {
        self.marked_line(&self.colors.cyan("◎"), &format!("{}: {}", search.call, search.text));
        self.indent += 2;
        let mut values: BTreeMap<_, _> = cells(&search.reached).collect();
        let path = search.route.as_ref().map_or(&[][..], |route| &route.path);
        if let Some(route) = &search.route {
            self.line(&format!("route: {}", route_text(board, route)));
            route.tie_break.iter().for_each(|text| self.line(text));
            values.extend(distances_along(route));
        }
        if self.drawn.searches < MOST_SEARCHES_DRAWN && !values.is_empty() {
            self.drawn.searches += 1;
            self.grid(board, &search.call, values, path);
        }
        self.indent -= 2;
    }

    fn finding(&mut self, board: &Board, finding: &Finding) {
        let Finding { call, text, tie_break, chosen, values } = finding;
        // A memo's note is on all its calls, so it has no parentheses.
        let title = if call.arguments.is_empty() { call.name.clone() } else { call.to_string() };
        self.marked_line(&self.colors.cyan("★"), &format!("{title}: {text}"));
        self.indent += 2;
        tie_break.iter().for_each(|text| self.line(text));
        let marked = chosen.iter().map(|cell| (*cell, Value::Text("*".into())));
        let values: BTreeMap<_, _> = marked.chain(cells(values)).collect();
        // After a search, an aggregate mostly goes over the cells that have just been drawn.
        let Drawn { searches, findings } = self.drawn;
        if searches == 0 && findings < MOST_FINDINGS_DRAWN && values.len() > 1 {
            self.drawn.findings += 1;
            self.grid(board, call, values, chosen);
        }
        self.indent -= 2;
    }

    /// Draws a value on each of some cells, as for a search whose route is the `marked` ones.
    fn grid(&mut self, board: &Board, call: &Call, values: BTreeMap<Cell, Value>, marked: &[Cell]) {
        if !self.has_room_to_draw() {
            return;
        }
        let mut reached = Vec::new();
        values.into_iter().for_each(|(cell, value)| Strip::append(&mut reached, cell, value));
        let route = Some(Route { path: marked.to_vec(), ..Route::default() });
        let search = Search { call: call.clone(), text: String::new(), reached, route, ways: None };
        grid::draw_search(board, &search, self.colors).iter().for_each(|line| self.raw(line));
    }

    /// Writes the moves of a what-if or a plan, and then the notes on the state that they lead to.
    fn imagined(&mut self, mut board: Board, title: &str, moves: &[Move], last_notes: &[Note]) {
        self.marked_line(&self.colors.cyan("◇"), title);
        self.indent += 2;
        for (number, Move { call, loops, notes, changes }) in (1..).zip(moves) {
            self.line(&format!("move {number}: {call}  {}", bracketed(loops, Some(call))));
            self.indent += 2;
            self.notes_apart(&board, notes);
            self.changes(&mut board, changes);
            self.indent -= 2;
        }
        self.notes_apart(&board, last_notes);
        self.indent -= 2;
    }

    /// Writes notes that may draw as many grids as a step's.
    fn notes_apart(&mut self, board: &Board, notes: &[Note]) {
        let outer = std::mem::take(&mut self.drawn);
        self.notes(board, notes);
        self.drawn = outer;
    }
}

pub(super) fn failed_for(note: &Note, text: &str) -> bool {
    matches!(note, Note::Failed { reason, .. } if reason.text == text)
}

fn cells(strips: &[Strip]) -> impl Iterator<Item = (Cell, Value)> {
    strips.iter().flat_map(Strip::cells).map(|(cell, value)| (cell, value.clone()))
}

/// The cells of a route, each with the carried values that are new there.
fn route_text(board: &Board, Route { path, carried, .. }: &Route) -> String {
    let mut cells: Vec<_> = path.iter().map(|cell| board.cell_name(*cell)).collect();
    for change in carried {
        cells[change.index] += &format!(" [{}]", Binding::list(&change.values));
    }
    if cells.len() > MOST_ROUTE_CELLS {
        let kept = MOST_ROUTE_CELLS / 2;
        cells.splice(kept..cells.len() - kept, ["…".into()]);
    }
    cells.join(" → ")
}

/// How far along a route each of its cells is: `3`, or `3,7` if it comes back, or `3…9` if it does so
/// more than once.
fn distances_along(route: &Route) -> impl Iterator<Item = (Cell, Value)> {
    let mut visits: BTreeMap<Cell, Vec<&Value>> = BTreeMap::new();
    for (cell, distance) in route.path.iter().zip(&route.distances) {
        visits.entry(*cell).or_default().push(distance);
    }
    visits.into_iter().map(|(cell, visits)| match visits[..] {
        [first, second] => (cell, Value::Text(format!("{first},{second}").into())),
        [first, .., last] => (cell, Value::Text(format!("{first}…{last}").into())),
        _ => (cell, visits[0].clone()),
    })
}
