//! Makes the note for a `memo def`: the results that it worked out within a step.

use super::describe::{SourceText, counted, value_text, values};
use super::places::CellValues;
use crate::program::Type;
use crate::runtime::Runtime;
use crate::runtime::observer::{Activity, Value};
use crate::trace::event::{Call, Finding};

/// The note lists so many results, which in a recursion are its base cases.
const MOST_RESULTS: usize = 4;

pub(super) struct MemoLog {
    pub call: Call,
    count: i64,
    first_results: Vec<String>,
    /// Its table, if it gives an int for a cell.
    values: CellValues,
}

impl MemoLog {
    pub fn new(source_text: &SourceText, function: &Activity, most_cells: usize) -> Self {
        let (call, values) = (source_text.call(function, Vec::new()), CellValues::new(most_cells));
        Self { call, count: 0, first_results: Vec::new(), values }
    }

    pub fn add(&mut self, rt: &Runtime, function: &Activity, arguments: &[i64], result: Value) {
        self.count += 1;
        if let ([(_, ty @ Type::Cell)], Type::Int) = (&function.bindings[..], result.ty) {
            self.values.add(rt, Value { ty, words: arguments }, result.words[0], |_, new| new);
        }
        if self.first_results.len() < MOST_RESULTS {
            let arguments = values(rt, &function.bindings, arguments).map(|it| value_text(rt, it));
            let (arguments, result) = (arguments.collect::<Vec<_>>(), value_text(rt, result));
            self.first_results.push(format!("{result} for {}", arguments.join(", ")));
        }
    }

    pub fn finding(self, rt: &Runtime) -> Finding {
        let rest = if self.count > MOST_RESULTS as i64 { "; …" } else { "" };
        let (results, first) = (counted(self.count, "result"), self.first_results.join("; "));
        let (text, values) =
            (format!("works out {results}: {first}{rest}"), self.values.strips(rt));
        Finding { call: self.call, text, tie_break: None, chosen: Vec::new(), values }
    }
}
