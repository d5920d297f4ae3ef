//! Makes the note for a query: what a search reached and chose, or the moves of a plan.

use std::collections::BTreeMap;
use std::mem::take;

use super::describe::{bindings, cell, counted, value_text};
use crate::program::Type;
use crate::runtime::heap::Handle;
use crate::runtime::observer::{Activity, Value};
use crate::runtime::world::geometry::Cell;
use crate::runtime::{Addr, Runtime};
use crate::trace::event::{self, Binding, Call, Carried, Move, Note, Route, Search, Strip};

/// Beyond this many, the goals that lost a tie are only counted.
const MOST_RIVALS: usize = 4;

/// What the query in progress has signalled so far.
#[derive(Default)]
pub(super) struct QueryLog {
    /// The distance of each cell, or the number of its region.
    reached: BTreeMap<Cell, i64>,
    /// Whether the query is a search over all ways.
    is_over_all_ways: bool,
    /// The nearest goals, each with its keys.
    candidates: Vec<(Cell, Vec<Binding>)>,
    /// In a search with `carry`, the distance at each cell of the route, and what changes there.
    distances: Vec<event::Value>,
    carried: Vec<Carried>,
}

/// The moves that a plan chose, and the notes on its objective after them.
#[derive(Default)]
pub(super) struct BestWay {
    pub moves: Vec<Move>,
    pub notes: Vec<Note>,
}

impl QueryLog {
    pub fn add_search(&mut self, rt: &Runtime, search: Handle) {
        let distance = |slot| Some((rt.cell_of(slot), rt.reach_distance(search, slot)?));
        self.reached = rt.reached_slots(search).filter_map(distance).collect();
    }

    /// Where a cell is given twice, its first distance is shown.
    pub fn add_ways(&mut self, cells: &[(Cell, i64)]) {
        self.reached = cells.iter().rev().copied().collect();
        self.is_over_all_ways = true;
        // They are all the goals, and not only those that tie.
        self.candidates.clear();
    }

    pub fn add_candidate(&mut self, goal: Cell, keys: Vec<Binding>) {
        self.candidates.push((goal, keys));
    }

    /// Each state is its distance, and the address of the values of `carried`.
    pub fn add_route(&mut self, rt: &Runtime, carried: &Activity, states: &[(i64, Addr)]) {
        let width = carried.bindings.iter().map(|(_, ty)| rt.schema.width(ty)).sum();
        let mut held = Vec::new();
        for (index, &(distance, at)) in states.iter().enumerate() {
            let now = bindings(rt, carried, &rt.heap.memory.words(at, width).collect::<Vec<_>>());
            let values: Vec<_> = now.iter().filter(|it| !held.contains(*it)).cloned().collect();
            self.carried.extend((!values.is_empty()).then_some(Carried { index, values }));
            self.distances.push(event::Value::number(distance));
            held = now;
        }
    }

    /// The note for the query, given its result and, if it is a plan, its best way.
    pub fn note(mut self, rt: &Runtime, call: Call, outcome: Value, best_way: BestWay) -> Note {
        let Value { ty, words } = outcome;
        let found = !matches!(ty, Type::Optional(_)) || words[0] == 0;
        let cells = counted(self.reached.len() as i64, "cell");
        let (text, route) = match ty.plain() {
            Type::Outcome(best, _) => {
                let text =
                    if found { plan_text(rt, best, &words[1..]) } else { "finds no way".into() };
                let BestWay { moves, notes } = best_way;
                return Note::Plan { call, text, moves, notes };
            }
            Type::List(_) => {
                for (number, region) in (1..).zip(rt.heap.contents(words[0])) {
                    rt.heap
                        .contents(region)
                        .for_each(|at| _ = self.reached.entry(at).or_insert(number));
                }
                let text = format!("finds {}", counted(rt.heap.len(words[0]), "region"));
                return Note::Regions(Search {
                    call,
                    text,
                    reached: self.strips(rt),
                    route: None,
                    ways: None,
                });
            }
            Type::Route if found => {
                let [end, length, cost, path] = [words[1], words[2], words[3], words[4]];
                let (goal, steps) = (rt.cell_text(end), counted(length, "step"));
                let price =
                    if cost == length { String::new() } else { format!(" at a cost of {cost}") };
                let path = rt.heap.contents(path).map(|at| cell(rt, at)).collect();
                let tie_break = self.tie_break(rt, end);
                let (distances, carried) = (take(&mut self.distances), take(&mut self.carried));
                let route = Route { path, length, cost, tie_break, distances, carried };
                let text = match self.is_over_all_ways {
                    true => format!("the longest way ends at {goal} after {steps}{price}"),
                    false => format!("finds {goal} in {steps}{price}, having reached {cells}"),
                };
                (text, Some(route))
            }
            Type::Route if self.is_over_all_ways => ("finds no way".into(), None),
            Type::Int => {
                (format!("counts {}, having reached {cells}", counted(words[0], "way")), None)
            }
            Type::Route => (format!("reaches {cells}, and no goal"), None),
            _ => match self.reached.values().max() {
                Some(depth) => (format!("reaches {cells}, the farthest at distance {depth}"), None),
                None => ("has no cell to start from".into(), None),
            },
        };
        let ways = (*ty == Type::Int).then(|| event::Value::number(words[0]));
        Note::Search(Search { call, text, reached: self.strips(rt), route, ways })
    }

    fn strips(&self, rt: &Runtime) -> Vec<Strip> {
        let mut strips = Vec::new();
        for (&at, &value) in &self.reached {
            Strip::append(&mut strips, cell(rt, at), event::Value::number(value));
        }
        strips
    }

    /// Names, for each goal that was as near as the chosen one, the key that it lost on.
    fn tie_break(&self, rt: &Runtime, chosen: Cell) -> Option<String> {
        let (_, keys) = self.candidates.iter().find(|(goal, _)| *goal == chosen)?;
        let rivals: Vec<_> = self.candidates.iter().filter(|(goal, _)| *goal != chosen).collect();
        let defeat = |(goal, others): &&(Cell, Vec<Binding>)| {
            let goal = rt.cell_text(*goal);
            match keys.iter().zip(others).find(|(own, other)| own.value != other.value) {
                Some((own, other)) => {
                    format!("{goal} by {} ({} < {})", own.name, own.value, other.value)
                }
                None => format!("{goal} by being reached first"),
            }
        };
        let mut defeats: Vec<_> = rivals.iter().take(MOST_RIVALS).map(defeat).collect();
        if rivals.len() > MOST_RIVALS {
            defeats.push(format!("and {} more", rivals.len() - MOST_RIVALS));
        }
        (!rivals.is_empty())
            .then(|| format!("{} beats {}", rt.cell_text(chosen), defeats.join(", ")))
    }
}

/// Describes a plan's result from its words: its length, its cost and its best value.
fn plan_text(rt: &Runtime, best: &Type, words: &[i64]) -> String {
    let (length, cost) = (words[0], words[1]);
    let moves = counted(length, "move");
    let price = if cost == length { String::new() } else { format!(" at a cost of {cost}") };
    match best {
        Type::Unit => format!("reaches its goal in {moves}{price}"),
        ty => format!(
            "does best with {}, in {moves}{price}",
            value_text(rt, Value { ty, words: &words[2..][..rt.schema.width(ty)] })
        ),
    }
}
