//! Finds a route among the notes of a step: the path of a search, or where a plan takes the pieces.

use std::collections::BTreeMap;

use super::WantedRoute;
use crate::trace::Board;
use crate::trace::event::{
    Binding, Call, Cell, Changes, Move, Note, PieceName, Route, Search, Strip, Value,
};

pub(super) struct Found {
    pub call: Call,
    pub step: u64,
    /// A search has one path, and a plan has one for each piece that it moves.
    pub paths: Vec<Way>,
    /// The board that it was found on, if that lies within a what-if or a plan.
    pub imagined: Option<Board>,
}

pub(super) struct Way {
    /// The piece that a plan takes along it.
    pub piece: Option<PieceName>,
    pub stops: Vec<Stop>,
}

pub(super) struct Stop {
    pub cell: Cell,
    /// How far along the route it is.
    pub distance: Option<Value>,
    /// The carried values that are new here, in words.
    pub carried: Option<String>,
}

/// The moves that a note imagines, and the notes that it holds, which come after those.
pub(super) fn contents(note: &Note) -> (&[Move], &[Note]) {
    match note {
        Note::Fired(attempt) | Note::Undone(attempt) | Note::Failed { attempt, .. } => {
            (&[], &attempt.notes)
        }
        Note::Plan { moves, notes, .. } => (moves, notes),
        Note::WhatIf(what_if) => (&what_if.moves, &what_if.notes),
        _ => (&[], &[]),
    }
}

/// A search or a plan, and the imagined changes that lead to the board that it ran on.
type Query<'a> = (&'a Note, Vec<&'a Changes>);

/// The last route among the notes, as the player chooses. A real one comes before any imagined one.
/// `before` is the board before the step.
pub(super) fn find(
    notes: &[Note],
    wanted: &WantedRoute,
    before: &Board,
    step: u64,
) -> Option<Found> {
    let mut queries = queries(notes, wanted);
    queries.sort_by_key(|(_, changes)| changes.is_empty());
    queries.into_iter().rev().find_map(|(note, changes)| {
        let imagine = || {
            let mut board = (!changes.is_empty()).then(|| before.clone())?;
            changes.iter().for_each(|changes| board.apply(changes));
            Some(board)
        };
        let (call, paths, imagined) = match note {
            Note::Search(Search { call, reached, route: Some(route), .. }) => {
                (call, vec![Way { piece: None, stops: stops(route, reached) }], imagine())
            }
            Note::Plan { call, moves, .. } => {
                let imagined = imagine();
                (call, ways_of_pieces(moves, imagined.as_ref().unwrap_or(before)), imagined)
            }
            _ => return None,
        };
        (!paths.is_empty()).then(|| Found { call: call.clone(), step, paths, imagined })
    })
}

/// What the last search or plan came to, in words that explain why it gave no route.
pub(super) fn miss(notes: &[Note], wanted: &WantedRoute) -> Option<String> {
    match queries(notes, wanted).pop()?.0 {
        Note::Plan { call, text, moves, .. } if !moves.is_empty() => {
            Some(format!("`{call}` {text}, but moves no piece"))
        }
        Note::Search(Search { call, text, route: None, .. }) | Note::Plan { call, text, .. } => {
            Some(format!("`{call}` {text}"))
        }
        _ => None,
    }
}

fn queries<'a>(notes: &'a [Note], wanted: &WantedRoute) -> Vec<Query<'a>> {
    let mut found = Vec::new();
    gather(notes, wanted, &mut Vec::new(), &mut found);
    found
}

fn gather<'a>(
    notes: &'a [Note],
    wanted: &WantedRoute,
    imagined: &mut Vec<&'a Changes>,
    found: &mut Vec<Query<'a>>,
) {
    for note in notes {
        let outer = imagined.len();
        match note {
            Note::Search(Search { call, .. }) | Note::Plan { call, .. } => match wanted {
                WantedRoute::Of(name) if *name != call.name => {}
                _ => found.push((note, imagined.clone())),
            },
            Note::WhatIf(what_if) => imagined.push(&what_if.before),
            _ => {}
        }
        let (moves, inner) = contents(note);
        for made in moves {
            gather(&made.notes, wanted, imagined, found);
            imagined.push(&made.changes);
        }
        gather(inner, wanted, imagined, found);
        imagined.truncate(outer);
    }
}

fn stops(route: &Route, reached: &[Strip]) -> Vec<Stop> {
    let nearest: BTreeMap<_, _> = reached.iter().flat_map(Strip::cells).collect();
    let stop = |(index, &cell): (usize, &Cell)| {
        let distance = route.distances.get(index).or(nearest.get(&cell).copied()).cloned();
        Stop { cell, distance, carried: None }
    };
    let mut stops: Vec<_> = route.path.iter().enumerate().map(stop).collect();
    for carried in &route.carried {
        if let Some(stop) = stops.get_mut(carried.index) {
            stop.carried = Some(Binding::list(&carried.values));
        }
    }
    stops
}

/// Each stop is numbered by the move that brings the piece there.
fn ways_of_pieces(moves: &[Move], board: &Board) -> Vec<Way> {
    let stop = |cell, number| Stop { cell, distance: Some(Value::Number(number)), carried: None };
    let mut ways = BTreeMap::new();
    for (number, Move { changes, .. }) in (1..).zip(moves) {
        let last_states = changes.last_states.iter().map(|it| (&it.name, it.at));
        for (name, at) in changes.pieces.iter().map(|it| (&it.name, it.at)).chain(last_states) {
            let first = || board.pieces.get(name).map(|it| stop(it.at, 0)).into_iter().collect();
            let way: &mut Vec<Stop> = ways.entry(name).or_insert_with(first);
            if way.last().is_none_or(|last| last.cell != at) {
                way.push(stop(at, number));
            }
        }
    }
    ways.retain(|_, stops| stops.len() > 1);
    ways.into_iter().map(|(name, stops)| Way { piece: Some(name.clone()), stops }).collect()
}
