//! Makes the note for an aggregate: what was counted or added up, or which item won and by what.

use std::sync::Arc;

use super::describe::{SourceText, counted, value_text, values};
use super::places::{CellValues, drawn_cell, has_cells, list_cells};
use crate::program::{Aggregate, Type};
use crate::runtime::Runtime;
use crate::runtime::observer::{AggregateSite, Choice};
use crate::trace::event::{Binding, Call, Cell, Finding};

/// A count or a sum lists so many of its items, or fewer if their text reaches this length.
const MOST_TERMS: usize = 8;
const LONGEST_TERMS: usize = 80;

/// What an aggregate in progress has signalled so far.
pub(super) struct AggregateLog {
    site: Arc<AggregateSite>,
    pub arguments: Vec<Binding>,
    items: i64,
    /// The first items of a count, or the first terms of a sum.
    terms: Vec<String>,
    /// Which of the locals says where on the board an item is.
    place: Option<usize>,
    values: CellValues,
    most_cells: usize,
}

/// The winner or the runner-up, in words.
struct Entrant {
    /// The locals that tell it from the other items: `a = 1, b = 2`.
    bindings: String,
    /// The same for the subject of a sentence. A lone local is just its value.
    name: String,
    keys: Vec<String>,
}

impl AggregateLog {
    /// The note points at no cells if there are more than `most_cells`.
    pub fn new(site: &Arc<AggregateSite>, most_cells: usize) -> Self {
        let (site, values) = (Arc::clone(site), CellValues::new(most_cells));
        Self {
            site,
            arguments: Vec::new(),
            items: 0,
            terms: Vec::new(),
            place: None,
            values,
            most_cells,
        }
    }

    pub fn add_item(&mut self, rt: &Runtime, locals: &[i64], amount: i64) {
        if self.items == 0 {
            self.place = place_of_items(rt, &self.site);
        }
        self.items += 1;
        let merge = match self.site.aggregate {
            Aggregate::Count | Aggregate::Sum => i64::saturating_add,
            Aggregate::Min => i64::min,
            _ => i64::max,
        };
        if let Some(place) = self.place.and_then(|at| values(rt, &self.site.locals, locals).nth(at))
        {
            self.values.add(rt, place, amount, merge);
        }
        if self.terms.len() < MOST_TERMS
            && self.terms.iter().map(String::len).sum::<usize>() < LONGEST_TERMS
        {
            match self.site.aggregate {
                Aggregate::Count => self.terms.push(self.names(rt, locals)[1].clone()),
                Aggregate::Sum => self.terms.push(amount.to_string()),
                _ => {}
            }
        }
    }

    pub fn total(self, rt: &Runtime, source_text: &SourceText, total: i64) -> Finding {
        let between = if self.site.aggregate == Aggregate::Sum { " + " } else { ", " };
        let text = match self.items - self.terms.len() as i64 {
            _ if self.terms.iter().all(String::is_empty) => format!("is {total}"),
            0 => format!("is {total}: {}", self.terms.join(between)),
            more => format!("is {total}: {} and {more} more", self.terms.join(between)),
        };
        self.finding(rt, source_text, text)
    }

    pub fn choice(self, rt: &Runtime, source_text: &SourceText, choice: Choice) -> Finding {
        let Some(row) = choice.winner else {
            return self.finding(rt, source_text, self.undecided_text());
        };
        let winner = self.entrant(rt, row);
        let tie_break = choice.runner_up.map(|rival| {
            self.tie_break(source_text, [&winner, &self.entrant(rt, rival)], choice.tied_keys)
        });
        let finding = self.finding(rt, source_text, self.winner_text(&winner));
        Finding { tie_break, chosen: self.cells_of(rt, self.locals_in(rt, row)), ..finding }
    }

    fn finding(&self, rt: &Runtime, source_text: &SourceText, text: String) -> Finding {
        let call =
            Call { arguments: self.arguments.clone(), ..source_text.statement(self.site.span) };
        Finding { call, text, tie_break: None, chosen: Vec::new(), values: self.values.strips(rt) }
    }

    fn undecided_text(&self) -> String {
        match (self.site.aggregate, counted(self.items, "item")) {
            (Aggregate::Any, items) => format!("is false, having tried {items}"),
            (Aggregate::All, items) => format!("is true, having tried {items}"),
            _ => "has no item".into(),
        }
    }

    fn winner_text(&self, Entrant { bindings, name, keys }: &Entrant) -> String {
        let which = if bindings.is_empty() { String::new() } else { format!(" for {bindings}") };
        let extreme = if self.site.aggregate == Aggregate::Min { "least" } else { "greatest" };
        match (self.site.aggregate, self.items) {
            (Aggregate::Any, _) => format!("is true{which}"),
            (Aggregate::All, _) => format!("is false{which}"),
            (Aggregate::First, _) => format!("finds {bindings}"),
            (_, 1) if self.site.has_by => format!("chooses {name}, the only item"),
            (_, items) if self.site.has_by => format!("chooses {name} of {items} items"),
            (_, 1) => format!("is {}{which}, the only item", keys[0]),
            (_, items) => format!("is {}{which}, the {extreme} of {items} items", keys[0]),
        }
    }

    /// Names the runner-up, and the first key on which it is worse.
    fn tie_break(
        &self,
        source_text: &SourceText,
        [winner, rival]: [&Entrant; 2],
        tied_keys: usize,
    ) -> String {
        let AggregateSite { aggregate, keys, has_by, .. } = &*self.site;
        let code = |index: usize| source_text.code(keys[index].0);
        let ties =
            (0..tied_keys).map(|index| format!("`{}` ({})", code(index), winner.keys[index]));
        let (ties, own, other) =
            (ties.collect::<Vec<_>>().join(" and "), &winner.name, &rival.name);
        let order = if *aggregate == Aggregate::Last { "last" } else { "first" };
        let sign = if *aggregate == Aggregate::Min { '<' } else { '>' };
        match (has_by, tied_keys == keys.len()) {
            (false, _) if rival.bindings.is_empty() => format!("the next is {}", rival.keys[0]),
            (false, false) => format!("the next is {}, for {}", rival.keys[0], rival.bindings),
            (false, true) => format!("it is the same for {}", rival.bindings),
            (true, true) => format!("{own} beats {other} by coming {order}, after a tie on {ties}"),
            (true, false) => {
                let (key, [a, b]) =
                    (code(tied_keys), [winner, rival].map(|it| &it.keys[tied_keys]));
                let after = if ties.is_empty() { ties } else { format!(", after a tie on {ties}") };
                format!("{own} beats {other} by `{key}` ({a} {sign} {b}){after}")
            }
        }
    }

    fn entrant(&self, rt: &Runtime, row: &[i64]) -> Entrant {
        let [bindings, name] = self.names(rt, self.locals_in(rt, row));
        let keys = values(rt, &self.site.keys, row).map(|key| value_text(rt, key));
        Entrant { bindings, name, keys: keys.collect() }
    }

    fn locals_in<'a>(&self, rt: &Runtime, row: &'a [i64]) -> &'a [i64] {
        &row[self.site.keys.iter().map(|(_, ty)| rt.schema.width(ty)).sum()..]
    }

    /// An item's bindings and its name: see [`Entrant`]. If the file names no local, those that
    /// the checker made stand in.
    fn names(&self, rt: &Runtime, words: &[i64]) -> [String; 2] {
        let locals = &self.site.locals;
        let has_names = locals.iter().any(|(name, _)| !name.is_empty());
        let shown = locals.iter().zip(values(rt, locals, words)).filter(|((name, ty), _)| {
            if has_names { !name.is_empty() } else { self.site.has_by || has_cells(rt, ty) }
        });
        let shown: Vec<_> = shown.map(|((name, _), value)| (name, value_text(rt, value))).collect();
        let each = shown.iter().map(|(name, value)| match has_names {
            true => format!("{name} = {value}"),
            false => value.clone(),
        });
        let bindings = each.collect::<Vec<_>>().join(", ");
        let name = match &shown[..] {
            [] => String::new(),
            [(_, only)] => only.clone(),
            _ => format!("[{bindings}]"),
        };
        [bindings, name]
    }

    fn cells_of(&self, rt: &Runtime, locals: &[i64]) -> Vec<Cell> {
        let mut cells = Vec::new();
        for local in values(rt, &self.site.locals, locals) {
            list_cells(rt, local, self.most_cells, &mut cells);
        }
        if cells.len() > self.most_cells {
            return Vec::new();
        }
        cells.sort_unstable();
        cells.dedup();
        cells.into_iter().filter_map(|at| drawn_cell(rt, at)).collect()
    }
}

/// The local on whose cells each item's number is shown. A count may mark any cells, but an amount or
/// a key makes sense only on the one cell or piece that it belongs to.
fn place_of_items(rt: &Runtime, site: &AggregateSite) -> Option<usize> {
    let on_board = |(_, ty): &(String, Type)| has_cells(rt, ty);
    let last = site.locals.iter().rposition(on_board)?;
    let is_single = matches!(site.locals[last].1, Type::Cell | Type::Piece(_));
    let fits = match (site.aggregate, site.keys.first()) {
        (Aggregate::Count, _) => true,
        (Aggregate::Sum, _) => is_single,
        (_, Some((_, Type::Int))) => is_single && !site.locals[..last].iter().any(on_board),
        _ => false,
    };
    fits.then_some(last)
}
