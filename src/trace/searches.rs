//! Picks the searches out of the default replay of a run that has no rounds.

use std::sync::mpsc::{self, Sender};

use super::event::{Event, Note, Search, Strip, Value};
use super::history::Reach;
use super::{Options, Subject, Writer, record};
use crate::diagnostic::Diagnostic;
use crate::lower::Lowered;
use crate::puzzle::{Runner, Settings};

/// Each search that is made just once, outside any what-if or plan.
pub(super) fn searches(
    subject: Subject,
    lowered: &Lowered,
    settings: Settings,
    run: impl FnOnce(&mut Runner) -> Result<(), Diagnostic>,
) -> Vec<Reach> {
    let (sender, found) = mpsc::channel();
    record(subject, lowered, settings, &Options::replay(), Box::new(Picker(sender)), run);
    let mut found: Vec<Reach> = found.try_iter().collect();
    let names: Vec<_> = found.iter().map(|it| it.call.name.clone()).collect();
    found.retain(|search| names.iter().filter(|name| **name == search.call.name).count() == 1);
    found
}

struct Picker(Sender<Reach>);

impl Writer for Picker {
    fn write(&mut self, event: &Event, _: &mut String) {
        match event {
            Event::Setup(attempt) => self.pick(&attempt.notes, 0),
            Event::Step { step, action, .. } => self.pick(&action.notes, *step),
            _ => {}
        }
    }
}

impl Picker {
    fn pick(&self, notes: &[Note], step: u64) {
        for note in notes {
            match note {
                Note::Fired(attempt) => self.pick(&attempt.notes, step),
                Note::Search(Search { call, reached, route, ways: None, .. }) => {
                    let cells = reached.iter().flat_map(Strip::cells);
                    let distances = cells.filter_map(|(cell, value)| match value {
                        Value::Number(distance) => Some((cell, *distance)),
                        Value::Text(_) => None,
                    });
                    let (call, distances) = (call.clone(), distances.collect());
                    let reach = Reach { call, step, distances, has_found_goal: route.is_some() };
                    self.0.send(reach).expect("the receiver outlives the run");
                }
                _ => {}
            }
        }
    }
}
