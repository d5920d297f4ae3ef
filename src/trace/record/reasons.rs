//! Says why something failed.

use std::collections::BTreeSet;

use super::describe::{SourceText, cell, layer_value};
use crate::diagnostic::Span;
use crate::program::Resource;
use crate::runtime::Runtime;
use crate::runtime::observer::Activity;
use crate::runtime::pieces::Obstacle;
use crate::runtime::world::flag;
use crate::trace::event::{Binding, Reason};

/// Fragments of code and their values, gathered to explain a condition or a tie.
#[derive(Default)]
pub(super) struct Facts(Vec<Binding>);

impl Facts {
    pub fn add(&mut self, code: String, value: String) {
        self.0.push(Binding { name: code, value });
    }

    pub fn take(&mut self) -> Vec<Binding> {
        std::mem::take(&mut self.0)
    }

    /// Makes a reason of the facts so far, such as "`a < b` is false: a is 3, b is 2".
    pub fn explain_false_condition(&mut self, source_text: &SourceText, condition: Span) -> Reason {
        let code = source_text.code(condition);
        let (mut verdict, mut values) = ("false".to_string(), Vec::new());
        // A constant is its own value, and says nothing.
        for Binding { name, value } in self.take().into_iter().filter(|it| it.name != it.value) {
            let sentence = format!("{name} is {value}");
            if name == code {
                verdict = value;
            } else if !values.contains(&sentence) {
                values.push(sentence);
            }
        }
        let text = format!("`{code}` is {verdict}{}", elaboration(&values));
        Reason { text, line: source_text.line(condition), cell: None }
    }
}

/// Why a statement that is not a `when` failed.
pub(super) fn of_action(rt: &Runtime, source_text: &SourceText, statement: &Activity) -> Reason {
    let in_the_way = match rt.obstacle() {
        Obstacle::Outside(at)
        | Obstacle::Cut(at, _)
        | Obstacle::Taken(at, _)
        | Obstacle::Blocked(at)
        | Obstacle::Contested(at) => Some(at),
        Obstacle::None | Obstacle::Removed(_) | Obstacle::Straddles(_) | Obstacle::EmptyList => {
            None
        }
    };
    let in_the_way = in_the_way.filter(|at| rt.board.face_index(*at).is_some());
    Reason {
        text: rt.obstacle_text() + &blocking_values(rt),
        line: source_text.line(statement.span),
        cell: in_the_way.map(|at| cell(rt, at)),
    }
}

/// What a blocked cell holds, on the layers that some `blocked` looks at.
fn blocking_values(rt: &Runtime) -> String {
    let Obstacle::Blocked(at) = rt.obstacle() else { return String::new() };
    let Some(slot) = rt.slot_with(at, flag::INSIDE) else { return String::new() };
    let program = &rt.schema.program;
    let tests = program.kinds.iter().filter_map(|kind| kind.blocked.as_ref());
    let read: BTreeSet<_> =
        tests.flat_map(|(_, test)| program.effects_of_expr(test).reads).collect();
    let values = read.into_iter().filter_map(|resource| match resource {
        Resource::Layer(layer) => {
            let value = layer_value(rt, layer, &rt.layer_value(layer, slot));
            Some(format!("{} is {value}", program[layer].name))
        }
        _ => None,
    });
    elaboration(&values.collect::<Vec<_>>())
}

fn elaboration(values: &[String]) -> String {
    if values.is_empty() { String::new() } else { format!(": {}", values.join(", ")) }
}

pub(super) fn no_alternative(source_text: &SourceText, priority: &Activity) -> Reason {
    Reason {
        text: "no alternative fires".into(),
        line: source_text.line(priority.span),
        cell: None,
    }
}
